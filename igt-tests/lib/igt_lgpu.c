// SPDX-License-Identifier: MIT

#include "igt_lgpu.h"

struct lgpu_device *igt_lgpu_open(void)
{
	struct lgpu_device *device;
	int fd = igt_open_render();

	igt_require_switched_on("accel");
	igt_assert_ok(lgpu_device_from_fd(fd, &device));
	close(fd);
	return device;
}

struct lgpu_context *igt_lgpu_context(struct lgpu_device *device)
{
	struct lgpu_context *context;

	igt_assert_ok(lgpu_context_create(device, LOONGGPU_CTX_PRIORITY_NORMAL, &context));
	return context;
}

struct lgpu_job *igt_lgpu_job(struct lgpu_context *context, uint32_t engine)
{
	struct lgpu_job *job;

	igt_assert_ok(lgpu_job_create(context, engine, &job));
	return job;
}

struct lgpu_bo *igt_lgpu_bo(struct lgpu_device *device, uint64_t size, uint32_t domains,
			    uint32_t **memory)
{
	struct lgpu_bo *bo;

	igt_assert_ok(lgpu_bo_create(device, size, domains, 0, &bo));
	if (memory)
		igt_assert_ok(lgpu_bo_map(bo, (void **)memory));
	return bo;
}

int igt_lgpu_try_run(struct lgpu_job *job)
{
	struct lgpu_fence fence;
	int result = lgpu_job_submit(job, &fence);

	lgpu_job_reset(job);
	return result ? result : lgpu_fence_wait(&fence, IGT_PATIENCE);
}
