/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_TRANSFER_H
#define LOONGGPU_TRANSFER_H

#include <linux/sizes.h>
#include <linux/types.h>

struct loonggpu_device;
struct ttm_tt;

enum loonggpu_transfer_kind {
	LOONGGPU_TRANSFER_CLEAR,
	LOONGGPU_TRANSFER_TO_VRAM,
	LOONGGPU_TRANSFER_FROM_VRAM,
};

#define LOONGGPU_TRANSFER_MAX_BYTES	SZ_32M

/**
 * struct loonggpu_transfer_ops - an engine that spares the CPU its transfers
 * @transfer: does the part of a loonggpu_transfer() that starts at offset, of
 *	at most %LOONGGPU_TRANSFER_MAX_BYTES, and waits. After an error the engine
 *	no longer touches that part.
 */
struct loonggpu_transfer_ops {
	int (*transfer)(struct loonggpu_device *ldev, enum loonggpu_transfer_kind kind,
			u64 vram_offset, struct ttm_tt *tt, size_t offset, size_t size);
};

int loonggpu_transfer(struct loonggpu_device *ldev, enum loonggpu_transfer_kind kind,
		      u64 vram_offset, struct ttm_tt *tt, size_t size);

#endif
