// SPDX-License-Identifier: GPL-2.0-or-later
/* The VRAM and GTT heaps: their sizes, their figures, and VRAM across a suspend. */

#include <linux/dma-mapping.h>
#include <linux/mm.h>

#include <drm/drm_cache.h>
#include <drm/drm_managed.h>
#include <drm/ttm/ttm_range_manager.h>

#include "compat.h"
#include "mem/bo.h"
#include "mem/heaps.h"
#include "mem/move.h"

/* The video BIOS lives in the last MiB, and the next load reads it again. */
#define VRAM_RESERVED			SZ_1M
#define GTT_MIN_WANTED			(3ULL * SZ_1G)
#define PROMOTION_BYTES_PER_SECOND	SZ_64M

static int gtt_alloc(struct ttm_resource_manager *man, struct ttm_buffer_object *tbo,
		     const struct ttm_place *place, struct ttm_resource **out)
{
	struct ttm_resource *res = kzalloc(sizeof(*res), GFP_KERNEL);

	if (!res)
		return -ENOMEM;
	ttm_resource_init(tbo, place, res);
	if (ttm_resource_manager_usage(man) > man->size) {
		man->func->free(man, res);
		return -ENOSPC;
	}
	*out = res;
	return 0;
}

static void gtt_free(struct ttm_resource_manager *man, struct ttm_resource *res)
{
	ttm_resource_fini(man, res);
	kfree(res);
}

/* Clients' page tables point straight at system pages, so GTT has no addresses to manage. */
static const struct ttm_resource_manager_func gtt_funcs = {
	.alloc = gtt_alloc,
	.free = gtt_free,
};

struct loonggpu_heap loonggpu_mem_heap(struct loonggpu_device *ldev, u32 mem_type)
{
	struct ttm_resource_manager *man = ttm_manager_type(&ldev->mem->ttm, mem_type);
	u64 reserved = mem_type == TTM_PL_VRAM ? VRAM_RESERVED + ldev->vram.spared : 0;
	u64 total = mem_type == TTM_PL_VRAM ? ldev->vram.size : man->size;

	return (struct loonggpu_heap) {
		.total = total,
		.usable = total - reserved - atomic64_read(&ldev->mem->pinned[mem_type]),
		.used = reserved + ttm_resource_manager_usage(man),
	};
}

/**
 * loonggpu_mem_may_promote() - ration the evictions that bring a buffer back to VRAM
 * @ldev: the device
 * @bytes: the buffer's size
 *
 * Clients that together want more VRAM than there is would otherwise swap it
 * on every job. They are better off leaving some buffers in GTT.
 *
 * Return: whether the buffer may evict others.
 */
bool loonggpu_mem_may_promote(struct loonggpu_device *ldev, u64 bytes)
{
	struct loonggpu_mem *mem = ldev->mem;
	unsigned long now = jiffies;
	u64 earned;

	guard(mutex)(&mem->lock);
	earned = (u64)(now - mem->promotion_time) * (PROMOTION_BYTES_PER_SECOND / HZ);
	mem->promotion_time = now;
	mem->promotion_credit = min(mem->promotion_credit + earned, 2 * ldev->vram.size);
	if (mem->promotion_credit < bytes)
		return false;
	mem->promotion_credit -= bytes;
	return true;
}

/* Moves all that is not pinned out of a heap. */
int loonggpu_mem_evict(struct loonggpu_device *ldev, u32 mem_type)
{
	struct ttm_device *ttm = &ldev->mem->ttm;

	return ttm_resource_manager_evict_all(ttm, ttm_manager_type(ttm, mem_type));
}

/*
 * Copies all buffers in VRAM to system memory. The GPU must be stopped. Unlike
 * eviction this waits for no queued job, and leaves every page table true.
 */
int loonggpu_mem_save_vram(struct loonggpu_device *ldev)
{
	struct loonggpu_bo *bo;

	guard(mutex)(&ldev->mem->lock);
	list_for_each_entry(bo, &ldev->mem->vram_bos, vram_link) {
		struct iosys_map from = IOSYS_MAP_INIT_VADDR_IOMEM(loonggpu_bo_vram_map(bo));
		struct iosys_map to;

		bo->backup = kvmalloc(bo->tbo.base.size, GFP_KERNEL);
		if (!bo->backup)
			return -ENOMEM;
		iosys_map_set_vaddr(&to, bo->backup);
		drm_memcpy_from_wc(&to, &from, bo->tbo.base.size);
	}
	return 0;
}

/* Undoes loonggpu_mem_save_vram(), even if that failed half-way. */
void loonggpu_mem_restore_vram(struct loonggpu_device *ldev)
{
	struct loonggpu_bo *bo;

	guard(mutex)(&ldev->mem->lock);
	list_for_each_entry(bo, &ldev->mem->vram_bos, vram_link) {
		if (bo->backup)
			memcpy_toio(loonggpu_bo_vram_map(bo), bo->backup, bo->tbo.base.size);
		kvfree(bo->backup);
		bo->backup = NULL;
	}
}

static void mem_fini(struct drm_device *drm, void *data)
{
	struct loonggpu_mem *mem = data;

	/* Buffers whose destruction was put off still hold resources. */
	drain_workqueue(mem->ttm.wq);
	ttm_resource_manager_set_used(&mem->gtt, false);
	ttm_resource_manager_cleanup(&mem->gtt);
	ttm_set_driver_manager(&mem->ttm, TTM_PL_TT, NULL);
	ttm_range_man_fini(&mem->ttm, TTM_PL_VRAM);
	ttm_device_fini(&mem->ttm);
}

int loonggpu_mem_init(struct loonggpu_device *ldev)
{
	u64 ram = (u64)totalram_pages() << PAGE_SHIFT;
	u64 gtt_size = min(max(GTT_MIN_WANTED, ldev->vram.size), ram / 4 * 3) & PAGE_MASK;
	struct drm_device *drm = &ldev->drm;
	struct loonggpu_mem *mem;
	int ret;

	mem = drmm_kzalloc(drm, sizeof(*mem), GFP_KERNEL);
	if (!mem)
		return -ENOMEM;
	ldev->mem = mem;
	INIT_LIST_HEAD(&mem->vram_bos);
	mem->promotion_credit = 2 * ldev->vram.size;
	mem->promotion_time = jiffies;

	ret = drmm_mutex_init(drm, &mem->lock) ?:
	      loonggpu_ttm_device_init(&mem->ttm, &loonggpu_ttm_funcs, ldev->dma_dev,
				       drm->anon_inode->i_mapping, drm->vma_offset_manager,
				       dma_addressing_limited(ldev->dma_dev));
	if (ret)
		return ret;

	mem->gtt.use_tt = true;
	mem->gtt.func = &gtt_funcs;
	ttm_resource_manager_init(&mem->gtt, &mem->ttm, gtt_size);
	ttm_set_driver_manager(&mem->ttm, TTM_PL_TT, &mem->gtt);
	ttm_resource_manager_set_used(&mem->gtt, true);

	return drmm_add_action_or_reset(drm, mem_fini, mem) ?:
	       ttm_range_man_init(&mem->ttm, TTM_PL_VRAM, false,
				  (ldev->vram.size - VRAM_RESERVED) >> PAGE_SHIFT);
}
