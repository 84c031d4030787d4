// SPDX-License-Identifier: GPL-2.0-or-later
/* The kernel's own XDMA jobs, which clear and copy VRAM for the memory manager. */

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
#include "submit/xdma.h"

#define WINDOW_BYTES		LOONGGPU_TRANSFER_MAX_BYTES
#define PACKET_BYTES		SZ_2M
#define SELF_TEST_TIMEOUT	(5 * HZ)
#define SELF_TEST_PATTERN	0x5aa5c33cU

static_assert(PACKET_BYTES <= LGPU_XDMA_MAX_BYTES);
static_assert((WINDOW_BYTES / PACKET_BYTES * LGPU_LG2_XDMA_DWORDS + LGPU_IB_ALIGN_DWORDS) *
	      sizeof(u32) <= PAGE_SIZE);

/**
 * struct loonggpu_xdma - the kernel's use of XDMA
 * @lock: guards all below, and is held until the job has finished
 * @entity: the kernel's queue on the DMA ring
 * @ib: the job's packets
 * @window: GART address at which system pages are shown to XDMA
 */
struct loonggpu_xdma {
	struct mutex lock; /* see above */
	struct drm_sched_entity entity;
	struct loonggpu_sysmem ib;
	u64 window;
};

static u64 xdma_vram_address(struct loonggpu_device *ldev, u64 vram_offset)
{
	return LGPU_ADDR_PHYSICAL | (ldev->vram.gpu_base + vram_offset);
}

/* Runs @op over @size bytes as one job. After a time-out the job is still queued. */
static int xdma_run_job(struct loonggpu_device *ldev, struct loonggpu_xdma_op op, size_t size,
			long timeout)
{
	struct loonggpu_ring *ring = ldev->rings[LOONGGPU_ENGINE_DMA];
	struct loonggpu_xdma *xdma = ldev->xdma;
	struct loonggpu_stream ib = { .words = xdma->ib.cpu, .mask = U32_MAX };
	struct loonggpu_job *job;
	struct dma_fence *done;
	int idx, ret;

	lockdep_assert_held(&xdma->lock);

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

	job = loonggpu_job_create(ring, &xdma->entity, NULL, 1);
	if (IS_ERR(job))
		return PTR_ERR(job);
	job->ibs[0] = (struct loonggpu_ib){ xdma->ib.gart, ib.pos };
	done = loonggpu_job_arm(job);
	loonggpu_job_push(job);

	ret = dma_fence_wait_timeout(done, false, timeout) ? done->error : -ETIMEDOUT;
	dma_fence_put(done);
	return ret;
}

static int xdma_transfer(struct loonggpu_device *ldev, enum loonggpu_transfer_kind kind,
			 u64 vram_offset, struct ttm_tt *tt, size_t offset, size_t size)
{
	struct loonggpu_xdma *xdma = ldev->xdma;
	struct loonggpu_xdma_op op = { .dst = xdma_vram_address(ldev, vram_offset + offset) };
	int ret;

	ret = loonggpu_gpu_check(ldev);
	if (ret)
		return ret;

	guard(mutex)(&xdma->lock);
	if (kind == LOONGGPU_TRANSFER_CLEAR) {
		op.fill = true;
	} else {
		ret = loonggpu_gart_bind(ldev, xdma->window,
					 tt->dma_address + (offset >> PAGE_SHIFT),
					 size >> PAGE_SHIFT);
		if (ret)
			return ret;
		op.src = xdma->window;
		if (kind == LOONGGPU_TRANSFER_FROM_VRAM)
			swap(op.src, op.dst);
	}
	return xdma_run_job(ldev, op, size, MAX_SCHEDULE_TIMEOUT);
}

static const struct loonggpu_transfer_ops xdma_transfer_ops = {
	.transfer = xdma_transfer,
};

/* Proves the whole path of a job: scheduler, ring, GART, XDMA, fence and interrupt. */
int loonggpu_xdma_self_test(struct loonggpu_device *ldev)
{
	struct loonggpu_bo *bo = loonggpu_bo_create_managed(ldev, PAGE_SIZE, 0);
	struct loonggpu_xdma_op op = { .fill = true, .src = SELF_TEST_PATTERN };
	bool filled;
	int ret;

	if (IS_ERR(bo))
		return PTR_ERR(bo);
	op.dst = xdma_vram_address(ldev, loonggpu_bo_vram_offset(bo));
	scoped_guard(mutex, &ldev->xdma->lock)
		ret = xdma_run_job(ldev, op, PAGE_SIZE, SELF_TEST_TIMEOUT);

	filled = readl(loonggpu_bo_vram_map(bo) + PAGE_SIZE - sizeof(u32)) == SELF_TEST_PATTERN;
	if (!ret && filled)
		return 0;
	if (ret != -ENOMEM)
		drm_err(&ldev->drm, "self-test failed: %s\n",
			filled ? "the job ran, but its interrupt never came" :
				 "XDMA did not fill VRAM");
	return ret ?: -EIO;
}

static void xdma_fini(struct drm_device *drm, void *entity)
{
	drm_sched_entity_destroy(entity);
}

int loonggpu_xdma_init(struct loonggpu_device *ldev)
{
	struct drm_gpu_scheduler *sched = &ldev->rings[LOONGGPU_ENGINE_DMA]->sched;
	struct loonggpu_xdma *xdma;

	xdma = drmm_kzalloc(&ldev->drm, sizeof(*xdma), GFP_KERNEL);
	if (!xdma)
		return -ENOMEM;
	ldev->xdma = xdma;
	ldev->transfer_ops = &xdma_transfer_ops;
	xdma->window = loonggpu_gart_reserve(ldev, WINDOW_BYTES);

	return drmm_mutex_init(&ldev->drm, &xdma->lock) ?:
	       loonggpu_gart_alloc(ldev, PAGE_SIZE, &xdma->ib) ?:
	       drm_sched_entity_init(&xdma->entity, DRM_SCHED_PRIORITY_KERNEL, &sched, 1,
				     NULL) ?:
	       drmm_add_action_or_reset(&ldev->drm, xdma_fini, &xdma->entity);
}
