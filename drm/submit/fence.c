// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The only fences that leave the driver.
 *
 * Sync files, sync objects and other drivers' buffers keep a fence for as long
 * as they like, and nothing makes them keep its device or module. So once one
 * of these is signalled, it points to neither. The scheduler's fences do, and
 * to the scheduler's module too: they must never be handed out.
 */

#include <linux/slab.h>

#include "compat.h"
#include "submit/fence.h"

/**
 * struct loonggpu_fence - a fence that may outlive the module
 * @base: must come first, since the default release frees it
 * @lock: for kernels whose fences have none of their own
 * @ops: what @base is to be set up with
 * @timeline: the ring's name
 */
struct loonggpu_fence {
	struct dma_fence base;
	spinlock_t lock; /* see above */
	const struct dma_fence_ops *ops;
	const char *timeline;
};

#define to_fence(fence) container_of(fence, struct loonggpu_fence, base)

static const char *fence_driver_name(struct dma_fence *fence)
{
	return KBUILD_MODNAME;
}

static const char *fence_timeline_name(struct dma_fence *fence)
{
	return to_fence(fence)->timeline;
}

/* A release or wait callback would keep the kernel from dropping these at the signal. */
static const struct dma_fence_ops fence_ops = {
	.get_driver_name = fence_driver_name,
	.get_timeline_name = fence_timeline_name,
};

/* Memory for a fence, or NULL. Setting it up later cannot fail. */
struct dma_fence *loonggpu_fence_alloc(const char *timeline, gfp_t gfp)
{
	struct loonggpu_fence *fence = kzalloc(sizeof(*fence), gfp);

	if (!fence)
		return NULL;
	fence->ops = loonggpu_fence_prepare(&fence_ops, &fence->lock);
	fence->timeline = timeline;
	return &fence->base;
}

void loonggpu_fence_init(struct dma_fence *fence, u64 context, u64 seqno)
{
	dma_fence_init(fence, to_fence(fence)->ops, loonggpu_fence_lock(&to_fence(fence)->lock),
		       context, seqno);
}

/* Not from another such fence's callback: their locks are of one class. */
void loonggpu_fence_signal(struct dma_fence *fence, int error)
{
	if (error)
		dma_fence_set_error(fence, error);
	dma_fence_signal(fence);
}

/* Gives up what loonggpu_fence_alloc() returned, be it set up, not set up or NULL. */
void loonggpu_fence_discard(struct dma_fence *fence)
{
	if (fence && loonggpu_fence_is_set_up(fence))
		dma_fence_put(fence);
	else
		kfree(fence);
}
