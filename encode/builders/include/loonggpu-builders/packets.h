/* SPDX-License-Identifier: MIT */
/* Builds the small packets and XDMA transfers. Counts that are returned are of dwords. */
#ifndef LOONGGPU_BUILDERS_PACKETS_H
#define LOONGGPU_BUILDERS_PACKETS_H

#include <stdbool.h>
#include <stddef.h>

#include <loonggpu-encode/formats.h>

/* Room for any one of the packets. */
#define LGENC_PACKET_DWORDS	LGPU_LG2_XDMA_DWORDS
#define LGENC_IB_ALIGN_DWORDS	8

enum lgenc_generation { LGENC_LG1, LGENC_LG2 };

size_t lgenc_write32(enum lgenc_generation generation, uint64_t address, uint32_t value,
		     uint32_t *words);
/* LG2xx only, on the graphics engine. */
size_t lgenc_timestamp(uint64_t address, uint32_t *words);
/* LG2xx only: writes back every cache. */
size_t lgenc_flush(uint32_t *words);
/* Pads the @count dwords at @ib to a length that the engines accept, and returns that. */
size_t lgenc_pad(enum lgenc_generation generation, uint32_t *ib, size_t count);

/* The fields of hw/xdma.h. */
struct lgenc_xdma {
	uint32_t mode;
	enum lgpu_surface_format format;
	uint32_t width, height;
	uint64_t src, dst;	/* a fill's source is its value */
	uint32_t src_pitch, dst_pitch;
};

/* The count, or -EINVAL for an unknown format or a value beyond its field. */
int lgenc_xdma(enum lgenc_generation generation, const struct lgenc_xdma *xdma, uint32_t *words);

/*
 * Builds the next packet of a plain copy or fill of *@size bytes, and advances @run and *@size
 * past it. Only the mode, format and addresses of @run need be set. Returns as lgenc_xdma();
 * *@size must be whole elements, and not 0.
 */
int lgenc_xdma_run(enum lgenc_generation generation, struct lgenc_xdma *run, uint64_t *size,
		   uint32_t *words);

#endif
