/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A decoded transfer, and the modes that carry it out a slice at a time. */
#ifndef LGM_XDMA_TRANSFER_H
#define LGM_XDMA_TRANSFER_H

#include <loonggpu-encode/formats.h>

#include "core/engine.h"

struct lgm_xdma_operand {
	uint64_t address;	/* a fill's source holds the value here */
	unsigned int vmid;
	uint32_t pitch;
};

struct lgm_xdma_transfer {
	const struct lgpu_packing *format;
	unsigned int mode, submode;
	uint32_t width, height;	/* not 0 */
	struct lgm_xdma_operand src, dst;
};

enum lgm_outcome lgm_xdma_copy(struct lgm_packet *packet, const struct lgm_xdma_transfer *job);
enum lgm_outcome lgm_xdma_fill(struct lgm_packet *packet, const struct lgm_xdma_transfer *job);
/* Tile, untile, resolve and mip level. */
enum lgm_outcome lgm_xdma_tiled(struct lgm_packet *packet, const struct lgm_xdma_transfer *job);

#endif
