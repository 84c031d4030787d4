/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_FENCE_H
#define LOONGGPU_FENCE_H

#include <linux/dma-fence.h>

struct dma_fence *loonggpu_fence_alloc(const char *timeline, gfp_t gfp);
void loonggpu_fence_init(struct dma_fence *fence, u64 context, u64 seqno);
void loonggpu_fence_signal(struct dma_fence *fence, int error);
void loonggpu_fence_discard(struct dma_fence *fence);

/* Whether a fence from loonggpu_fence_alloc(), not yet discarded, is set up. */
static inline bool loonggpu_fence_is_set_up(struct dma_fence *fence)
{
	return kref_read(&fence->refcount);
}

#endif
