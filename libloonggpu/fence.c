// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "context.h"
#include "device.h"

static struct drm_loonggpu_fence kernel_fence(const struct lgpu_fence *fence)
{
	return (struct drm_loonggpu_fence){
		.ctx_id = fence->context->id,
		.ip_type = fence->engine,
		.seq_no = fence->sequence,
	};
}

int lgpu_fence_wait(const struct lgpu_fence *fence, uint64_t timeout)
{
	int ret = lgpu_context_wait(fence->context, fence->engine, fence->sequence, timeout);

	if (!ret)
		lgpu_batch_retire(fence);
	return ret;
}

int lgpu_fence_wait_many(const struct lgpu_fence *fences, uint32_t count, uint64_t timeout,
			 uint32_t *first)
{
	union drm_loonggpu_wait_fences request = {
		.in.fence_count = count,
		.in.wait_all = !first,
		.in.timeout_ns = lgpu_deadline(timeout),
	};
	union drm_loonggpu_wait_fences args;
	struct drm_loonggpu_fence *list;
	int ret;

	if (!count)
		return -EINVAL;
	for (uint32_t i = 1; i < count; i++) {
		ret = lgpu_check_same_device(fences[0].context->device, fences[i].context->device);
		if (ret)
			return ret;
	}
	list = calloc(count, sizeof(*list));
	if (!list)
		return -ENOMEM;
	for (uint32_t i = 0; i < count; i++)
		list[i] = kernel_fence(&fences[i]);
	request.in.fences = (uintptr_t)list;
	do {
		args = request;
		ret = lgpu_ioctl(fences[0].context->device, WAIT_FENCES, &args);
	} while (!ret && !args.out.status && lgpu_is_before(request.in.timeout_ns));
	free(list);
	if (ret || !args.out.status)
		return ret ? ret : -EBUSY;

	if (first)
		*first = args.out.first_signaled;
	for (uint32_t i = 0; i < count; i++)
		if (!first || i == *first)
			lgpu_batch_retire(&fences[i]);
	return 0;
}

int lgpu_fence_status(const struct lgpu_fence *fence, struct drm_loonggpu_fence_status_out *status)
{
	union drm_loonggpu_fence_status args = {
		.in.ctx_id = fence->context->id,
		.in.ip_type = fence->engine,
		.in.seq_no = fence->sequence,
	};
	int ret;

	if (lgpu_is_inherited(fence->context->device))
		return -ESTALE;
	/* Other drivers run something else under this number. */
	if (!(fence->context->device->gpu.features & LOONGGPU_FEATURE_FENCE_STATUS))
		return -EOPNOTSUPP;
	ret = lgpu_ioctl(fence->context->device, FENCE_STATUS, &args);
	if (!ret)
		*status = args.out;
	return ret;
}

static int convert(const struct lgpu_fence *fence, uint32_t what, uint32_t *handle)
{
	union drm_loonggpu_fence_to_handle args = {
		.in.fence = kernel_fence(fence),
		.in.what = what,
	};
	int ret = lgpu_ioctl(fence->context->device, FENCE_TO_HANDLE, &args);

	if (!ret)
		*handle = args.out.handle;
	return ret;
}

int lgpu_fence_to_syncobj(const struct lgpu_fence *fence, uint32_t *syncobj)
{
	return convert(fence, LOONGGPU_FENCE_TO_HANDLE_GET_SYNCOBJ, syncobj);
}

int lgpu_fence_to_sync_file(const struct lgpu_fence *fence, int *sync_file)
{
	return convert(fence, LOONGGPU_FENCE_TO_HANDLE_GET_SYNC_FILE_FD, (uint32_t *)sync_file);
}
