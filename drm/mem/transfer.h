/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_TRANSFER_H
#define LOONGGPU_TRANSFER_H

#include <linux/types.h>

struct loonggpu_device;
struct ttm_tt;

enum loonggpu_transfer_kind {
	LOONGGPU_TRANSFER_CLEAR,
	LOONGGPU_TRANSFER_TO_VRAM,
	LOONGGPU_TRANSFER_FROM_VRAM,
};

int loonggpu_transfer_init(struct loonggpu_device *ldev);
int loonggpu_transfer_self_test(struct loonggpu_device *ldev);
int loonggpu_transfer(struct loonggpu_device *ldev, enum loonggpu_transfer_kind kind,
		      u64 vram_offset, struct ttm_tt *tt, size_t size);

#endif
