// SPDX-License-Identifier: MIT
/* Jobs: collecting packets, buffers and ordering, and turning them into chunks. */

#include <stdlib.h>
#include <string.h>

#include "bo.h"
#include "context.h"
#include "device.h"
#include "hw/packets.h"
#include "job.h"

#define MAX_PACKET_BYTES (LGPU_IB_DWORDS * sizeof(uint32_t) - LGPU_JOB_TAIL_BYTES)
#define CHUNK_KINDS 6

int lgpu_job_create(struct lgpu_context *context, uint32_t engine, struct lgpu_job **job)
{
	struct lgpu_job *made;

	if (lgpu_is_inherited(context->device))
		return -ESTALE;
	if (engine >= LOONGGPU_HW_IP_NUM || engine == LOONGGPU_HW_IP_COMPUTE)
		return -EINVAL;
	if (!(context->device->info.engines & 1U << engine))
		return -ENODEV;
	made = calloc(1, sizeof(*made));
	if (!made)
		return -ENOMEM;
	atomic_fetch_add(&context->references, 1);
	made->context = context;
	made->device = context->device;
	made->engine = engine;
	*job = made;
	return 0;
}

void lgpu_job_reset(struct lgpu_job *job)
{
	struct lgpu_bo **bos = (struct lgpu_bo **)job->bos.data;

	for (size_t i = 0; i < job->bos.size / sizeof(struct lgpu_bo *); i++)
		((bool *)job->listed.data)[bos[i]->handle] = false;
	lgpu_release_bos(&job->bos);
	memset(&job->blit, 0, sizeof(job->blit));
	job->packets.size = 0;
	job->entries.size = 0;
	job->dependencies.size = 0;
	job->waits.size = 0;
	job->signals.size = 0;
	job->user_fence.size = 0;
	job->error = 0;
}

void lgpu_job_free(struct lgpu_job *job)
{
	if (!job)
		return;
	lgpu_release_bos(&job->bos);
	lgpu_bo_free(job->arguments.bo);
	lgpu_context_free(job->context);
	free(job->packets.data);
	free(job->bos.data);
	free(job->listed.data);
	free(job->entries.data);
	free(job->dependencies.data);
	free(job->waits.data);
	free(job->signals.data);
	free(job->user_fence.data);
	free(job);
}

int lgpu_job_fail(struct lgpu_job *job, int error)
{
	if (lgpu_is_inherited(job->device))
		job->error = -ESTALE;
	else if (!job->error)
		job->error = error;
	return job->error;
}

static int append(struct lgpu_job *job, struct lgpu_array *array, const void *data, size_t size)
{
	if (lgpu_job_fail(job, 0))
		return job->error;
	return lgpu_job_fail(job, lgpu_array_append(array, data, size));
}

int lgpu_job_emit(struct lgpu_job *job, const uint32_t *dwords, size_t count)
{
	if (count > (MAX_PACKET_BYTES - job->packets.size) / sizeof(*dwords))
		return lgpu_job_fail(job, -E2BIG);
	return append(job, &job->packets, dwords, count * sizeof(*dwords));
}

int lgpu_job_use(struct lgpu_job *job, struct lgpu_bo *bo)
{
	struct drm_loonggpu_bo_list_entry entry = { .bo_handle = bo->handle };
	bool *listed;

	if (lgpu_job_fail(job, lgpu_check_same_device(job->device, bo->device)) ||
	    lgpu_job_fail(job, lgpu_array_extend(&job->listed, (bo->handle + 1UL) * sizeof(bool))))
		return job->error;
	listed = (bool *)job->listed.data + bo->handle;
	if (*listed)
		return 0;
	if (append(job, &job->entries, &entry, sizeof(entry)) ||
	    lgpu_job_fail(job, lgpu_hold_bo(&job->bos, bo)))
		return job->error;
	*listed = true;
	return 0;
}

int lgpu_job_after(struct lgpu_job *job, const struct lgpu_fence *fence)
{
	struct drm_loonggpu_cs_chunk_dep dependency = {
		.ip_type = fence->engine,
		.ctx_id = fence->context->id,
		.handle = fence->sequence,
	};

	lgpu_job_fail(job, lgpu_check_same_device(job->device, fence->context->device));
	return append(job, &job->dependencies, &dependency, sizeof(dependency));
}

int lgpu_job_after_syncobj(struct lgpu_job *job, uint32_t syncobj, uint64_t point, uint32_t flags)
{
	struct drm_loonggpu_cs_chunk_syncobj wait = { syncobj, flags, point };

	return append(job, &job->waits, &wait, sizeof(wait));
}

int lgpu_job_signal_syncobj(struct lgpu_job *job, uint32_t syncobj, uint64_t point)
{
	struct drm_loonggpu_cs_chunk_syncobj signal = { syncobj, 0, point };

	return append(job, &job->signals, &signal, sizeof(signal));
}

int lgpu_job_user_fence(struct lgpu_job *job, struct lgpu_bo *bo, uint32_t offset)
{
	struct drm_loonggpu_cs_chunk_fence fence = { bo->handle, offset };

	if (job->user_fence.size || offset % sizeof(uint64_t) || offset >= bo->size)
		return lgpu_job_fail(job, -EINVAL);
	lgpu_job_use(job, bo);
	return append(job, &job->user_fence, &fence, sizeof(fence));
}

static void add_chunk(struct drm_loonggpu_cs_chunk *chunks, uint32_t *count, uint32_t id,
		      const void *payload, size_t size)
{
	if (size)
		chunks[(*count)++] = (struct drm_loonggpu_cs_chunk){
			.chunk_id = id,
			.length_dw = size / sizeof(uint32_t),
			.chunk_data = (uintptr_t)payload,
		};
}

/* The job's list entries already end with the batch's IB. */
static int submit_chunks(const struct lgpu_job *job, const struct lgpu_batch *batch, size_t dwords,
			 struct lgpu_fence *fence)
{
	struct drm_loonggpu_bo_list_in list = {
		.bo_number = job->entries.size / sizeof(struct drm_loonggpu_bo_list_entry),
		.bo_info_size = sizeof(struct drm_loonggpu_bo_list_entry),
		.bo_info_ptr = (uintptr_t)job->entries.data,
	};
	struct drm_loonggpu_cs_chunk_ib ib = {
		.va_start = batch->ib->address,
		.ib_bytes = dwords * sizeof(uint32_t),
		.ip_type = job->engine,
	};
	struct drm_loonggpu_cs_chunk chunks[CHUNK_KINDS];
	uint32_t count = 0;

	add_chunk(chunks, &count, LOONGGPU_CHUNK_ID_BO_HANDLES, &list, sizeof(list));
	add_chunk(chunks, &count, LOONGGPU_CHUNK_ID_IB, &ib, sizeof(ib));
	add_chunk(chunks, &count, LOONGGPU_CHUNK_ID_FENCE, job->user_fence.data,
		  job->user_fence.size);
	add_chunk(chunks, &count, LOONGGPU_CHUNK_ID_DEPENDENCIES, job->dependencies.data,
		  job->dependencies.size);
	add_chunk(chunks, &count, LOONGGPU_CHUNK_ID_SYNCOBJ_TIMELINE_WAIT, job->waits.data,
		  job->waits.size);
	add_chunk(chunks, &count, LOONGGPU_CHUNK_ID_SYNCOBJ_TIMELINE_SIGNAL, job->signals.data,
		  job->signals.size);
	return lgpu_submit(job->context, NULL, chunks, count, fence);
}

static int submit_batch(struct lgpu_job *job, struct lgpu_batch *batch, struct lgpu_fence *fence)
{
	struct drm_loonggpu_bo_list_entry entry = { .bo_handle = batch->ib->handle };
	struct lgpu_bo **bos = (struct lgpu_bo **)job->bos.data;
	size_t dwords = job->packets.size / sizeof(uint32_t);
	int ret = lgpu_array_append(&batch->bos, job->bos.data, job->bos.size);

	if (ret)
		return ret;
	for (size_t i = 0; i < job->bos.size / sizeof(struct lgpu_bo *); i++)
		lgpu_bo_ref(bos[i]);
	if (dwords)
		memcpy(batch->packets, job->packets.data, job->packets.size);
	dwords = lgpu_packets_finish(job, batch->packets, dwords);

	ret = lgpu_array_append(&job->entries, &entry, sizeof(entry));
	if (ret)
		return ret;
	ret = submit_chunks(job, batch, dwords, fence);
	job->entries.size -= sizeof(entry);
	return ret;
}

int lgpu_job_submit(struct lgpu_job *job, struct lgpu_fence *fence)
{
	struct lgpu_batch *batch;
	struct lgpu_fence submitted;
	int ret = lgpu_job_fail(job, 0);

	if (!ret)
		ret = lgpu_batch_get(job->context, job->engine,
				     job->packets.size + LGPU_JOB_TAIL_BYTES, &batch);
	if (ret)
		return ret;
	ret = submit_batch(job, batch, &submitted);
	lgpu_batch_put(job->context, batch, ret ? NULL : &submitted);
	if (!ret && fence)
		*fence = submitted;
	return ret;
}
