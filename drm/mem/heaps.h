/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_HEAPS_H
#define LOONGGPU_HEAPS_H

#include <linux/atomic.h>
#include <linux/mutex.h>

#include <drm/ttm/ttm_device.h>

struct loonggpu_device;

/**
 * struct loonggpu_mem - the VRAM and GTT heaps
 * @ttm: the TTM device
 * @gtt: counts the system memory that the GPU can reach
 * @pinned: pinned bytes, by TTM memory type
 * @table_bytes: VRAM that clients' page tables take
 * @bytes_moved: bytes copied into or out of VRAM
 * @evictions: buffers pushed out of a heap
 * @vram_cpu_faults: CPU page faults on VRAM
 * @lock: guards what follows. Nothing is locked inside it.
 * @vram_bos: the buffers in VRAM
 * @promotion_credit: bytes that may yet be brought back to VRAM by evicting others
 * @promotion_time: when @promotion_credit was last topped up, in jiffies
 */
struct loonggpu_mem {
	struct ttm_device ttm;
	struct ttm_resource_manager gtt;
	atomic64_t pinned[TTM_NUM_MEM_TYPES];
	atomic64_t table_bytes;
	atomic64_t bytes_moved;
	atomic64_t evictions;
	atomic64_t vram_cpu_faults;
	struct mutex lock; /* see above */
	struct list_head vram_bos;
	u64 promotion_credit;
	unsigned long promotion_time;
};

/**
 * struct loonggpu_heap - a heap's figures, in bytes
 * @total: its size
 * @usable: what is neither pinned nor reserved
 * @used: what is allocated or reserved
 */
struct loonggpu_heap {
	u64 total;
	u64 usable;
	u64 used;
};

int loonggpu_mem_init(struct loonggpu_device *ldev);
struct loonggpu_heap loonggpu_mem_heap(struct loonggpu_device *ldev, u32 mem_type);
bool loonggpu_mem_may_promote(struct loonggpu_device *ldev, u64 bytes);
int loonggpu_mem_evict(struct loonggpu_device *ldev, u32 mem_type);
int loonggpu_mem_save_vram(struct loonggpu_device *ldev);
void loonggpu_mem_restore_vram(struct loonggpu_device *ldev);

#endif
