// SPDX-License-Identifier: GPL-2.0-or-later
/* Clears and copies of VRAM for the memory manager: by XDMA if possible, else by the CPU. */

#include <linux/highmem.h>

#include <drm/drm_cache.h>
#include <drm/drm_drv.h>
#include <drm/drm_managed.h>
#include <drm/drm_print.h>
#include <drm/ttm/ttm_tt.h>

#include "hw/cp.h"
#include "hw/mmu.h"
#include "hw/xdma.h"
#include "mem/bo.h"
#include "mem/mmu.h"
#include "mem/transfer.h"
#include "recovery.h"
#include "submit/job.h"
#include "submit/packets.h"
#include "submit/ring.h"

#define WINDOW_BYTES		SZ_32M
#define PACKET_BYTES		SZ_2M
/* Up to here the CPU clears faster than a job makes its round trip. */
#define CPU_CLEAR_BYTES		SZ_64K
#define SELF_TEST_TIMEOUT	(5 * HZ)
#define SELF_TEST_PATTERN	0x5aa5c33cU

static_assert(PACKET_BYTES <= LGPU_XDMA_MAX_BYTES);
static_assert((WINDOW_BYTES / PACKET_BYTES * LGPU_LG2_XDMA_DWORDS + LGPU_IB_ALIGN_DWORDS) *
	      sizeof(u32) <= PAGE_SIZE);

/**
 * struct loonggpu_transfer - the kernel's use of XDMA
 * @lock: guards all below, and is held until the job has finished
 * @entity: the kernel's queue on the DMA ring
 * @ib: the job's packets
 * @window: GART address at which system pages are shown to XDMA
 */
struct loonggpu_transfer {
	struct mutex lock; /* see above */
	struct drm_sched_entity entity;
	struct loonggpu_sysmem ib;
	u64 window;
};

static u64 physical(struct loonggpu_device *ldev, u64 vram_offset)
{
	return LGPU_ADDR_PHYSICAL | (ldev->vram.gpu_base + vram_offset);
}

/* Runs @op over @size bytes as one job. After a time-out the job is still queued. */
static int run(struct loonggpu_device *ldev, struct loonggpu_xdma_op op, size_t size, long timeout)
{
	struct loonggpu_ring *ring = ldev->rings[LOONGGPU_ENGINE_DMA];
	struct loonggpu_transfer *transfer = ldev->transfer;
	struct loonggpu_stream ib = { .words = transfer->ib.cpu, .mask = U32_MAX };
	struct loonggpu_job *job;
	struct dma_fence *done;
	int idx, ret;

	lockdep_assert_held(&transfer->lock);

	if (!drm_dev_enter(&ldev->drm, &idx))
		return -ENODEV;
	for (size_t offset = 0; offset < size; offset += PACKET_BYTES) {
		op.pages = min_t(size_t, size - offset, PACKET_BYTES) >> PAGE_SHIFT;
		ring->packets->xdma(&ib, &op);
		op.dst += PACKET_BYTES;
		if (!op.fill)
			op.src += PACKET_BYTES;
	}
	loonggpu_stream_pad(&ib, ring->packets->nop, LGPU_IB_ALIGN_DWORDS);
	drm_dev_exit(idx);

	job = loonggpu_job_create(ring, &transfer->entity, NULL, 1);
	if (IS_ERR(job))
		return PTR_ERR(job);
	job->ibs[0] = (struct loonggpu_ib){ transfer->ib.gart, ib.pos };
	done = loonggpu_job_arm(job);
	loonggpu_job_push(job);

	ret = dma_fence_wait_timeout(done, false, timeout) ? done->error : -ETIMEDOUT;
	dma_fence_put(done);
	return ret;
}

static int by_xdma(struct loonggpu_device *ldev, enum loonggpu_transfer_kind kind,
		   u64 vram_offset, struct ttm_tt *tt, size_t offset, size_t size)
{
	struct loonggpu_transfer *transfer = ldev->transfer;
	struct loonggpu_xdma_op op = { .dst = physical(ldev, vram_offset + offset) };
	int ret;

	guard(mutex)(&transfer->lock);
	if (kind == LOONGGPU_TRANSFER_CLEAR) {
		op.fill = true;
	} else {
		ret = loonggpu_gart_bind(ldev, transfer->window,
					 tt->dma_address + (offset >> PAGE_SHIFT),
					 size >> PAGE_SHIFT);
		if (ret)
			return ret;
		op.src = transfer->window;
		if (kind == LOONGGPU_TRANSFER_FROM_VRAM)
			swap(op.src, op.dst);
	}
	return run(ldev, op, size, MAX_SCHEDULE_TIMEOUT);
}

static void copy_page_by_cpu(void __iomem *vram, struct ttm_tt *tt, size_t offset, bool to_vram)
{
	struct iosys_map io = IOSYS_MAP_INIT_VADDR_IOMEM(vram);
	void *page = kmap_local_page(tt->pages[offset >> PAGE_SHIFT]);
	struct iosys_map ram = IOSYS_MAP_INIT_VADDR(page);

	drm_memcpy_from_wc(to_vram ? &io : &ram, to_vram ? &ram : &io, PAGE_SIZE);
	kunmap_local(page);
}

static int by_cpu(struct loonggpu_device *ldev, enum loonggpu_transfer_kind kind,
		  u64 vram_offset, struct ttm_tt *tt, size_t offset, size_t size)
{
	void __iomem *vram = ldev->vram.map + vram_offset;
	int idx;

	if (!drm_dev_enter(&ldev->drm, &idx))
		return -ENODEV;
	for (size_t end = offset + size; offset < end; offset += PAGE_SIZE) {
		if (kind == LOONGGPU_TRANSFER_CLEAR)
			memset_io(vram + offset, 0, PAGE_SIZE);
		else
			copy_page_by_cpu(vram + offset, tt, offset,
					 kind == LOONGGPU_TRANSFER_TO_VRAM);
		cond_resched();
	}
	/* Nothing stays in the write-combining buffers once the GPU may look. */
	wmb();
	drm_dev_exit(idx);
	return 0;
}

/**
 * loonggpu_transfer() - clear VRAM, or copy between it and system pages, and wait
 * @ldev: the device
 * @kind: which
 * @vram_offset: the VRAM side
 * @tt: the system side, populated; NULL for a clear
 * @size: bytes, a multiple of the page size
 *
 * What XDMA fails to do, as when a reset cuts its job short, the CPU does.
 *
 * Return: 0, or -ENODEV after an unbind.
 */
int loonggpu_transfer(struct loonggpu_device *ldev, enum loonggpu_transfer_kind kind,
		      u64 vram_offset, struct ttm_tt *tt, size_t size)
{
	bool small_clear = kind == LOONGGPU_TRANSFER_CLEAR && size <= CPU_CLEAR_BYTES;

	for (size_t offset = 0; offset < size; offset += WINDOW_BYTES) {
		size_t part = min_t(size_t, size - offset, WINDOW_BYTES);
		int ret;

		if (!small_clear && !loonggpu_gpu_check(ldev) &&
		    !by_xdma(ldev, kind, vram_offset, tt, offset, part))
			continue;
		ret = by_cpu(ldev, kind, vram_offset, tt, offset, part);
		if (ret)
			return ret;
	}
	return 0;
}

/* Proves the whole path of a job: scheduler, ring, GART, XDMA, fence and interrupt. */
int loonggpu_transfer_self_test(struct loonggpu_device *ldev)
{
	struct loonggpu_bo *bo = loonggpu_bo_create_managed(ldev, PAGE_SIZE, 0);
	struct loonggpu_xdma_op op = { .fill = true, .src = SELF_TEST_PATTERN };
	bool filled;
	int ret;

	if (IS_ERR(bo))
		return PTR_ERR(bo);
	op.dst = physical(ldev, loonggpu_bo_vram_offset(bo));
	scoped_guard(mutex, &ldev->transfer->lock)
		ret = run(ldev, op, PAGE_SIZE, SELF_TEST_TIMEOUT);

	filled = readl(loonggpu_bo_vram_map(bo) + PAGE_SIZE - sizeof(u32)) == SELF_TEST_PATTERN;
	if (!ret && filled)
		return 0;
	if (ret != -ENOMEM)
		drm_err(&ldev->drm, "self-test failed: %s\n",
			filled ? "the job ran, but its interrupt never came" :
				 "XDMA did not fill VRAM");
	return ret ?: -EIO;
}

static void transfer_fini(struct drm_device *drm, void *entity)
{
	drm_sched_entity_destroy(entity);
}

int loonggpu_transfer_init(struct loonggpu_device *ldev)
{
	struct drm_gpu_scheduler *sched = &ldev->rings[LOONGGPU_ENGINE_DMA]->sched;
	struct loonggpu_transfer *transfer;

	transfer = drmm_kzalloc(&ldev->drm, sizeof(*transfer), GFP_KERNEL);
	if (!transfer)
		return -ENOMEM;
	ldev->transfer = transfer;
	transfer->window = loonggpu_gart_reserve(ldev, WINDOW_BYTES);

	return drmm_mutex_init(&ldev->drm, &transfer->lock) ?:
	       loonggpu_gart_alloc(ldev, PAGE_SIZE, &transfer->ib) ?:
	       drm_sched_entity_init(&transfer->entity, DRM_SCHED_PRIORITY_KERNEL, &sched, 1,
				     NULL) ?:
	       drmm_add_action_or_reset(&ldev->drm, transfer_fini, &transfer->entity);
}
