// SPDX-License-Identifier: MIT
/* Dispatches in a job. */
#include <string.h>

#include <loonggpu-encode/dispatch.h>

#include "bo.h"
#include "device.h"
#include "job.h"
#include "kernel.h"

#define STORE_BYTES	0x10000
#define SLOT_ALIGNMENT	64

/* What one kernel reads. It is written once, since a job that was submitted may be reading it. */
struct slot {
	uint32_t descriptor[LGPU_DESCRIPTOR_DWORDS];
	uint8_t arguments[] __attribute__((aligned(SLOT_ALIGNMENT)));
};

/* A kernel may load more than it was given, so there is always room for the most. */
static int make_room(struct lgpu_job *job)
{
	struct lgpu_argument_store *store = &job->arguments;
	struct lgpu_argument_store fresh = { .used = LGPU_SIGNAL_BYTES };
	int ret;

	if (store->bo && store->used + sizeof(struct slot) + LGPU_MAX_ARGUMENT_BYTES <= STORE_BYTES)
		return 0;
	ret = lgpu_bo_create(job->device, STORE_BYTES, LOONGGPU_GEM_DOMAIN_GTT,
			     LOONGGPU_GEM_CREATE_EXPLICIT_SYNC, &fresh.bo);
	if (!ret)
		ret = lgpu_bo_map(fresh.bo, &fresh.memory);
	lgpu_bo_free(ret ? fresh.bo : store->bo);
	if (!ret)
		*store = fresh;
	return ret;
}

int lgpu_job_dispatch(struct lgpu_job *job, struct lgpu_kernel *kernel,
		      const struct lgpu_grid *grid, const void *arguments, size_t size)
{
	struct lgpu_argument_store *store = &job->arguments;
	uint32_t stream[LGPU_DISPATCH_DWORDS];
	struct lgpu_dispatch dispatch;
	struct slot *slot;

	if (job->engine != LOONGGPU_HW_IP_DISPATCH)
		return lgpu_job_fail(job, -EINVAL);
	if (size > LGPU_MAX_ARGUMENT_BYTES)
		return lgpu_job_fail(job, -E2BIG);
	if (lgpu_job_use(job, kernel->code) || lgpu_job_fail(job, make_room(job)) ||
	    lgpu_job_use(job, store->bo))
		return job->error;

	slot = (struct slot *)((char *)store->memory + store->used);
	dispatch = (struct lgpu_dispatch){
		.grid = *grid,
		.resources = kernel->resources,
		.code = kernel->code->address,
		.descriptor = store->bo->address + store->used,
		.arguments = store->bo->address + store->used + sizeof(*slot),
		/* Nobody reads it, but silicon has never run a dispatch without one. */
		.signal = store->bo->address,
	};
	if (lgpu_job_fail(job, lgpu_dispatch_encode(&dispatch, stream, slot->descriptor)) ||
	    !grid->global[0] || !grid->global[1] || !grid->global[2])
		return job->error;

	if (size)
		memcpy(slot->arguments, arguments, size);
	store->used += sizeof(*slot) + align_up(size, SLOT_ALIGNMENT);
	return lgpu_job_emit(job, stream, LGPU_DISPATCH_DWORDS);
}
