// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Where a buffer goes, what may be evicted for it, and how long that is waited for.
 * Buffers are reserved here, and -EINPROGRESS is for loonggpu_retry().
 */

#include "compat.h"
#include "mem/heaps.h"
#include "mem/place.h"
#include "mem/request.h"
#include "mem/share.h"
#include "mem/transfer.h"
#include "mem/vm_bo.h"
#include "mem/wait.h"
#include "params.h"
#include "refuse.h"

/* The wait for what is nice to have, and the pause before a buffer is promoted again. */
#define BRIEF_PATIENCE	msecs_to_jiffies(50)
#define PROMOTION_PAUSE	HZ
/* How long a victim that was in use may then stay locked, and so hidden from eviction. */
#define LOCK_PATIENCE	HZ

enum vram_need {
	VRAM_IF_FREE,
	VRAM_IF_EVICTABLE,
	VRAM_ONLY,
};

/* Outlasts a job that hangs. */
static long long_patience(void)
{
	return loonggpu_patience() + HZ;
}

static void request_init(struct loonggpu_request *request, struct loonggpu_bo *bo, u32 mem_type,
			 struct loonggpu_wait *wait)
{
	*request = (struct loonggpu_request) {
		.ctx = { .interruptible = true, .gfp_retry_mayfail = true },
		.placement = { .num_placement = 1, .placement = request->places },
		.places[0] = { .mem_type = mem_type, .flags = LOONGGPU_PL_FLAG_REQUEST },
		.wait = wait,
		.size = bo->tbo.base.size,
	};
}

static void request_vram(struct loonggpu_request *request, struct loonggpu_bo *bo,
			 enum vram_need need, struct loonggpu_wait *wait)
{
	struct loonggpu_device *ldev = loonggpu_bo_device(bo);
	struct ttm_place *place = &request->places[0];

	request_init(request, bo, TTM_PL_VRAM, wait);
	request->keep_free = loonggpu_vram_table_reserve(ldev);
	request->scanout = bo->scanned_out;
	if (need == VRAM_IF_FREE)
		place->flags |= TTM_PL_FLAG_DESIRED;

	if (bo->kernel) {
		place->flags |= TTM_PL_FLAG_CONTIGUOUS | TTM_PL_FLAG_TOPDOWN;
		if (need != VRAM_ONLY)
			place->fpfn = PHYS_PFN(loonggpu_vram_common_bytes(ldev)) / 4 * 3;
		if (bo->owner && !loonggpu_owner_is_new_user(bo->owner))
			request->keep_free /= 2;
		else
			request->keep_free = 0;
	} else if (bo->scanned_out) {
		place->flags |= TTM_PL_FLAG_CONTIGUOUS;
	}
	request->urgent = need == VRAM_ONLY && (bo->kernel || bo->scanned_out);
}

static int request_run(struct loonggpu_request *request, struct loonggpu_bo *bo)
{
	return ttm_bo_validate(&bo->tbo, &request->placement, &request->ctx);
}

/* For a failed request with nowhere else to go. TTM passes over locked victims without a word. */
static long last_resort_patience(const struct loonggpu_request *request)
{
	struct loonggpu_wait *wait = request->wait;

	if (loonggpu_wait_has_blocker(wait) || request->coming) {
		wait->last_blocked = jiffies ?: 1;
		return long_patience();
	}
	if (!wait->last_blocked)
		return BRIEF_PATIENCE;
	return wait->last_blocked + LOCK_PATIENCE - wait->since;
}

/* Gives -ENOMEM once it is not worth waiting any longer. */
static int place_in_vram(struct loonggpu_bo *bo, enum vram_need need, struct loonggpu_wait *wait)
{
	struct loonggpu_device *ldev = loonggpu_bo_device(bo);
	struct loonggpu_request request;
	long patience = 0;
	int ret;

	if (bo->tbo.base.size > loonggpu_mem_heap(ldev, TTM_PL_VRAM).usable && !bo->kernel &&
	    !bo->scanned_out)
		return -ENOMEM;

	request_vram(&request, bo, need, wait);
	/* A job that brings back an always-valid buffer needs all the others too. */
	request.ctx.allow_res_evict = bo->resv_obj && bo->is_new;
	request.ctx.resv = bo->tbo.base.resv;
	ret = request_run(&request, bo);
	if (ret != -ENOMEM && ret != -EINPROGRESS) {
		loonggpu_wait_forget(wait);
		return ret;
	}

	if (need == VRAM_ONLY)
		patience = last_resort_patience(&request);
	else if (request.coming || ret == -EINPROGRESS)
		patience = BRIEF_PATIENCE;
	return loonggpu_wait_for_room(wait, patience);
}

/* To %TTM_PL_TT or, for a user pointer, %TTM_PL_SYSTEM. The wait for its jobs has no limit. */
int loonggpu_bo_place_system(struct loonggpu_bo *bo, u32 mem_type, struct loonggpu_wait *wait)
{
	struct loonggpu_request request;

	if (bo->tbo.resource->mem_type == mem_type)
		return 0;
	request_init(&request, bo, mem_type, wait);
	return (loonggpu_bo_is_resident(bo) ? loonggpu_vm_bo_check_unused(bo, wait) : 0) ?:
	       request_run(&request, bo);
}

static int move_to_gtt(struct loonggpu_bo *bo, struct loonggpu_wait *wait)
{
	int ret = loonggpu_bo_place_system(bo, TTM_PL_TT, wait);

	return ret == -EINPROGRESS ? loonggpu_wait_for_room(wait, long_patience()) : ret;
}

/* Whether others may be evicted for it. One that names both heaps takes what is free. */
static bool insists_on_vram(const struct loonggpu_bo *bo)
{
	return bo->scanned_out || !(bo->domains & LOONGGPU_GEM_DOMAIN_GTT);
}

/* For a buffer that is out of the GPU's reach. */
static int bring_in(struct loonggpu_bo *bo, struct loonggpu_wait *wait)
{
	int ret = -ENOMEM;

	if (loonggpu_bo_compression(bo))
		return place_in_vram(bo, VRAM_ONLY, wait);
	if (loonggpu_bo_wants_vram(bo))
		ret = place_in_vram(bo, insists_on_vram(bo) ? VRAM_IF_EVICTABLE : VRAM_IF_FREE,
				    wait);
	if (ret != -ENOMEM)
		return ret;
	return bo->kernel ? place_in_vram(bo, VRAM_ONLY, wait) : move_to_gtt(bo, wait);
}

/* From GTT back to VRAM, if that is to be had cheaply. */
static int promote(struct loonggpu_bo *bo, struct loonggpu_wait *wait)
{
	struct loonggpu_device *ldev = loonggpu_bo_device(bo);
	bool has_room = loonggpu_vram_has_room(ldev, bo->tbo.base.size);
	int ret;

	if ((!has_room && !insists_on_vram(bo)) ||
	    (bo->promoted_in_vain && time_before(jiffies, bo->promoted_in_vain + PROMOTION_PAUSE)))
		return 0;

	if (loonggpu_vm_bo_check_unused(bo, wait))
		ret = loonggpu_wait_for_room(wait, has_room ? BRIEF_PATIENCE : 0);
	else if (has_room)
		ret = place_in_vram(bo, VRAM_IF_FREE, wait);
	else if (loonggpu_mem_may_promote(ldev, bo->tbo.base.size))
		ret = place_in_vram(bo, VRAM_IF_EVICTABLE, wait);
	else
		return 0;
	if (ret == -ENOMEM)
		bo->promoted_in_vain = jiffies;
	return ret;
}

/**
 * loonggpu_bo_validate() - put a reserved buffer where the GPU can use it, and enter it
 * @bo: the buffer
 * @wait: for loonggpu_retry()
 *
 * Return: 0, after which it is entered unless @wait has its transfer; -EAGAIN if
 * a user pointer needs loonggpu_userptr_refresh() first; or another error.
 */
int loonggpu_bo_validate(struct loonggpu_bo *bo, struct loonggpu_wait *wait)
{
	bool movable = bo->tbo.type != ttm_bo_type_sg && !bo->tbo.pin_count;
	int ret = 0;

	dma_resv_assert_held(bo->tbo.base.resv);

	if (!loonggpu_bo_is_resident(bo)) {
		ret = bo->userptr ? -EAGAIN : bring_in(bo, wait);
	} else if (movable && loonggpu_bo_in_vram(bo) != loonggpu_bo_wants_vram(bo)) {
		ret = loonggpu_bo_in_vram(bo) ? move_to_gtt(bo, wait) : promote(bo, wait);
		/* It will do where it is. */
		if (ret == -ENOMEM)
			ret = 0;
	}
	if (!ret && !loonggpu_vm_bo_enter(bo))
		loonggpu_wait_for_transfer(wait, bo->transfer);
	return ret;
}

/* Where a new buffer goes if that is free. One for VRAM otherwise starts out with no memory. */
void loonggpu_request_first(struct loonggpu_request *request, struct loonggpu_bo *bo,
			    struct loonggpu_wait *wait)
{
	if (!loonggpu_bo_wants_vram(bo)) {
		bool gtt = bo->domains & LOONGGPU_GEM_DOMAIN_GTT;

		request_init(request, bo, gtt ? TTM_PL_TT : TTM_PL_SYSTEM, wait);
		return;
	}
	request_vram(request, bo, VRAM_IF_FREE, wait);
	request->places[1] = (struct ttm_place){ .mem_type = TTM_PL_SYSTEM,
						 .flags = TTM_PL_FLAG_FALLBACK };
	request->placement.num_placement = 2;
}

/* Follows loonggpu_request_first(). */
int loonggpu_bo_place_new(struct loonggpu_bo *bo, struct loonggpu_wait *wait)
{
	return loonggpu_bo_wants_vram(bo) && !loonggpu_bo_in_vram(bo) ? bring_in(bo, wait) : 0;
}

static bool is_whole_in_vram(const struct loonggpu_bo *bo)
{
	return loonggpu_bo_in_vram(bo) && bo->tbo.resource->placement & TTM_PL_FLAG_CONTIGUOUS;
}

typedef int (*place_fn)(struct loonggpu_bo *bo, struct loonggpu_wait *wait);

static int try_pin(struct loonggpu_bo *bo, place_fn place, struct dma_fence **transfer,
		   struct loonggpu_wait *wait)
{
	int ret = ttm_bo_reserve(&bo->tbo, true, false, NULL);

	if (ret)
		return ret;
	ret = place(bo, wait);
	if (!ret) {
		loonggpu_bo_pin_locked(bo);
		*transfer = dma_fence_get(loonggpu_bo_transfer(bo));
	}
	ttm_bo_unreserve(&bo->tbo);
	return ret;
}

/* Pins an unreserved buffer where @place puts it, and returns once its contents are there. */
static int pin_filled(struct loonggpu_bo *bo, place_fn place)
{
	struct dma_fence *transfer = NULL;
	int ret = loonggpu_retry(wait, try_pin(bo, place, &transfer, &wait));

	if (ret)
		return ret;
	ret = loonggpu_transfer_wait(loonggpu_bo_device(bo), transfer);
	dma_fence_put(transfer);
	if (ret)
		loonggpu_bo_unpin(bo);
	return ret;
}

static int place_for_display(struct loonggpu_bo *bo, struct loonggpu_wait *wait)
{
	bool was_scanned_out = bo->scanned_out;
	int ret;

	bo->scanned_out = true;
	if (is_whole_in_vram(bo))
		ret = 0;
	else if (bo->tbo.pin_count)
		ret = -EINVAL;
	else if (loonggpu_bo_is_resident(bo) && loonggpu_vm_bo_check_unused(bo, wait))
		ret = loonggpu_wait_for_room(wait, long_patience());
	else
		ret = place_in_vram(bo, VRAM_ONLY, wait);

	if (ret)
		bo->scanned_out = was_scanned_out;
	return ret;
}

/**
 * loonggpu_bo_pin_vram() - pin a buffer in one piece of VRAM, for the display
 * @bo: the buffer, not reserved
 *
 * Return: 0, -EINVAL if the buffer is bound to system memory, or another error.
 */
int loonggpu_bo_pin_vram(struct loonggpu_bo *bo)
{
	if (bo->tbo.type == ttm_bo_type_sg)
		return loonggpu_refuse(bo->tbo.base.dev, -EINVAL,
				       "the buffer cannot leave system memory");
	return pin_filled(bo, place_for_display);
}

static int check_not_compressed(struct loonggpu_bo *bo)
{
	if (loonggpu_bo_compression(bo))
		return loonggpu_refuse(bo->tbo.base.dev, -EINVAL,
				       "a compressed buffer is of use only to its GPU");
	return 0;
}

static int place_for_others(struct loonggpu_bo *bo, struct loonggpu_wait *wait)
{
	if (bo->tbo.pin_count && loonggpu_bo_in_vram(bo))
		return loonggpu_refuse(bo->tbo.base.dev, -EBUSY, "the buffer is pinned in VRAM");
	return move_to_gtt(bo, wait);
}

/**
 * loonggpu_bo_pin_gtt() - pin a buffer in system memory, for another device
 * @bo: the buffer, not reserved
 *
 * Return: 0, -EBUSY if it is pinned in VRAM, -EINVAL if it is compressed, or another error.
 */
int loonggpu_bo_pin_gtt(struct loonggpu_bo *bo)
{
	return check_not_compressed(bo) ?: pin_filled(bo, place_for_others);
}

/**
 * loonggpu_bo_pin_mappable() - pin a buffer for a kernel mapping
 * @bo: the buffer, whose reservation the DRM core or dma-buf holds throughout
 *
 * So no job is waited for, only the driver's own copy of the buffer. One that another
 * device has attached to needs none, and neither does one that is on the screen.
 *
 * Return: 0, -EBUSY if it is scattered over VRAM and in use, or another error.
 */
int loonggpu_bo_pin_mappable(struct loonggpu_bo *bo)
{
	struct loonggpu_wait once = {};
	int ret = check_not_compressed(bo);

	if (!ret && !is_whole_in_vram(bo))
		ret = place_for_others(bo, &once);
	loonggpu_wait_fini(&once);
	if (ret == -EINPROGRESS)
		return loonggpu_refuse(bo->tbo.base.dev, -EBUSY, "the buffer is in use");

	ret = ret ?: loonggpu_transfer_wait(loonggpu_bo_device(bo), bo->transfer);
	if (!ret)
		loonggpu_bo_pin_locked(bo);
	return ret;
}

static int try_evict(struct loonggpu_bo *evictor, u32 mem_type, struct loonggpu_wait *wait)
{
	struct loonggpu_request request;
	int ret = ttm_bo_reserve(&evictor->tbo, true, false, NULL);

	if (ret)
		return ret;
	request_init(&request, evictor, mem_type, wait);
	request.insatiable = true;
	request.urgent = true;
	ret = request_run(&request, evictor);
	ttm_bo_unreserve(&evictor->tbo);

	if (ret == -ENOMEM && loonggpu_wait_has_blocker(wait))
		ret = loonggpu_wait_for_room(wait, long_patience());
	return ret == -ENOMEM ? 0 : ret;
}

/* Moves all that is not pinned out of a heap, but for what stays in use for a time-out. */
int loonggpu_mem_evict(struct loonggpu_device *ldev, u32 mem_type)
{
	struct loonggpu_bo *evictor;
	int ret;

	evictor = loonggpu_bo_create(ldev, &(struct loonggpu_bo_args){ .size = PAGE_SIZE });
	if (IS_ERR(evictor))
		return PTR_ERR(evictor);
	ret = loonggpu_retry(wait, try_evict(evictor, mem_type, &wait));
	loonggpu_bo_put(evictor);
	return ret;
}
