// SPDX-License-Identifier: MIT
/* Asking about jobs: WAIT_FENCES, FENCE_TO_HANDLE and FENCE_STATUS. */

#include "igt.h"

#define HISTORY		32
#define MAX_FENCES	65536
#define TIMED_OUT	(-EBUSY)

static struct igt_gpu *gpu;
static struct igt_job *held, *done;

static void open_with_jobs(void)
{
	gpu = igt_gpu_open();
	done = igt_job_create(gpu, IGT_DMA);
	igt_job_run(done);
	held = igt_job_create_gated(gpu, IGT_GFX);
	igt_job_submit(held);
}

/* Waits for any if there is a @first, else for all. */
static int wait_fences(const struct drm_loonggpu_fence *fences, uint32_t count, uint64_t timeout,
		       uint32_t *first)
{
	union drm_loonggpu_wait_fences args = {
		.in = { to_user_pointer(fences), count, !first, timeout ? igt_now() + timeout : 0 },
	};
	int result = igt_try(gpu->fd, WAIT_FENCES, &args);

	if (first)
		*first = args.out.first_signaled;
	return !result && !args.out.status ? TIMED_OUT : result;
}

static void test_wait_fences(void)
{
	struct drm_loonggpu_fence fences[2];
	uint32_t first;

	open_with_jobs();
	fences[0] = igt_job_fence(held);
	fences[1] = igt_job_fence(done);
	igt_assert_eq(wait_fences(fences, 2, 0, NULL), TIMED_OUT);
	igt_assert_eq(wait_fences(fences, 2, 10 * NSEC_PER_MSEC, NULL), TIMED_OUT);
	igt_assert_eq(wait_fences(fences, 1, 10 * NSEC_PER_MSEC, &first), TIMED_OUT);
	igt_assert_eq_u32(first, UINT32_MAX);
	igt_assert_ok(wait_fences(fences, 2, 0, &first));
	igt_assert_eq(first, 1);

	igt_job_release(held);
	igt_assert_ok(wait_fences(fences, 1, IGT_PATIENCE, &first));
	igt_assert_eq(first, 0);
	igt_assert_ok(wait_fences(fences, 2, 0, NULL));
}

static void test_bad_wait_fences(void)
{
	struct drm_loonggpu_fence fences[2];
	uint32_t first;

	open_with_jobs();
	igt_job_release(held);
	fences[0] = igt_job_fence(done);
	fences[1] = (struct drm_loonggpu_fence){ .ctx_id = IGT_BAD_HANDLE };
	igt_assert_err(wait_fences(fences, 2, 0, NULL), EINVAL);
	fences[1] = (struct drm_loonggpu_fence){ .ctx_id = gpu->ctx, .seq_no = 2 };
	igt_assert_err(wait_fences(fences, 2, 0, NULL), EINVAL);
	fences[1] = (struct drm_loonggpu_fence){ .ctx_id = gpu->ctx, .ip_type = 11 };
	igt_assert_err(wait_fences(fences, 2, 0, &first), EINVAL);
	igt_assert_err(wait_fences((void *)IGT_BAD_POINTER, 1, 0, NULL), EFAULT);
	if (gpu->ours) {
		igt_assert_err(wait_fences(fences, 0, 0, NULL), EINVAL);
		igt_assert_err(wait_fences(fences, MAX_FENCES + 1, 0, NULL), E2BIG);
		igt_assert_err(wait_fences(fences, UINT32_MAX, 0, &first), E2BIG);
	}
}

static int wait_syncobj(uint32_t syncobj, uint64_t timeout)
{
	return drmSyncobjWait(gpu->fd, &syncobj, 1, timeout ? igt_now() + timeout : 0, 0, NULL);
}

static void test_to_handle(void)
{
	uint32_t syncobj, imported;
	int syncobj_fd, sync_file;

	open_with_jobs();
	syncobj = igt_job_export(held, LOONGGPU_FENCE_TO_HANDLE_GET_SYNCOBJ);
	syncobj_fd = igt_job_export(held, LOONGGPU_FENCE_TO_HANDLE_GET_SYNCOBJ_FD);
	sync_file = igt_job_export(held, LOONGGPU_FENCE_TO_HANDLE_GET_SYNC_FILE_FD);
	igt_assert_eq(fcntl(syncobj_fd, F_GETFD), FD_CLOEXEC);
	igt_assert_eq(fcntl(sync_file, F_GETFD), FD_CLOEXEC);
	igt_assert_sys(drmSyncobjFDToHandle(gpu->fd, syncobj_fd, &imported));

	igt_assert_err(wait_syncobj(syncobj, 0), ETIME);
	igt_assert_err(wait_syncobj(imported, 0), ETIME);
	igt_assert(!igt_poll(sync_file, POLLIN, 0));
	igt_job_release(held);
	igt_assert_ok(wait_syncobj(syncobj, IGT_PATIENCE));
	igt_assert_ok(wait_syncobj(imported, 0));
	igt_assert(igt_poll(sync_file, POLLIN, 0));
}

static void forget_first_job(void)
{
	for (int i = 0; i < HISTORY; i++)
		igt_job_submit(done);
	igt_job_wait(done);
	done->seq = 1;
}

static void test_forgotten_to_handle(void)
{
	open_with_jobs();
	igt_job_release(held);
	igt_require_ours(gpu);
	forget_first_job();
	igt_assert_ok(wait_syncobj(igt_job_export(done, LOONGGPU_FENCE_TO_HANDLE_GET_SYNCOBJ), 0));
	igt_assert(igt_poll(igt_job_export(done, LOONGGPU_FENCE_TO_HANDLE_GET_SYNC_FILE_FD), POLLIN,
			    0));
}

static void test_bad_to_handle(void)
{
	union drm_loonggpu_fence_to_handle args = {};

	open_with_jobs();
	igt_job_release(held);
	args.in.fence = igt_job_fence(done);
	args.in.what = 3;
	igt_assert_err(igt_try(gpu->fd, FENCE_TO_HANDLE, &args), EINVAL);
	args.in.what = LOONGGPU_FENCE_TO_HANDLE_GET_SYNCOBJ;
	args.in.fence.seq_no++;
	igt_assert_err(igt_try(gpu->fd, FENCE_TO_HANDLE, &args), EINVAL);
	args.in.fence = (struct drm_loonggpu_fence){ .ctx_id = IGT_BAD_HANDLE };
	igt_assert_err(igt_try(gpu->fd, FENCE_TO_HANDLE, &args), EINVAL);
	igt_assert_eq(igt_syncobj_create(gpu->fd), 1);
}

static void test_status(void)
{
	struct drm_loonggpu_fence_status_out status;

	igt_require_feature(igt_gpu_open(), LOONGGPU_FEATURE_FENCE_STATUS);
	open_with_jobs();
	status = igt_job_status(held);
	igt_assert_eq(status.flags, 0);
	igt_assert_eq(status.confirmed, 0);
	igt_assert_eq(status.seq_epoch, status.current_epoch);

	igt_job_release(held);
	igt_job_wait(held);
	held->seq = ~0ULL;
	status = igt_job_status(held);
	igt_assert_eq(status.flags, LOONGGPU_FENCE_RETIRED);
	igt_assert_eq(status.error, 0);
	igt_assert_eq(status.confirmed, 1);

	forget_first_job();
	status = igt_job_status(done);
	igt_assert_eq(status.flags, LOONGGPU_FENCE_RETIRED | LOONGGPU_FENCE_HISTORY_EVICTED);
	igt_assert_eq(status.confirmed, HISTORY + 1);
}

static void test_status_without_buffers(void)
{
	struct igt_job *job;

	gpu = igt_gpu_open_ours();
	job = igt_job_create(gpu, IGT_DMA);
	igt_job_run(job);
	job->buffer_count = 0;
	igt_job_run(job);
	igt_assert_eq(igt_job_status(job).flags, 0);
	igt_assert_eq(igt_job_status(job).confirmed, 2);
}

static void test_bad_status(void)
{
	const struct drm_loonggpu_fence_status_in cases[] = {
		{ .ctx_id = IGT_BAD_HANDLE }, { 1, .ip_type = 11 }, { 1, .ip_instance = 1 },
		{ 1, .ring = 1 }, { 1, .seq_no = 1 }, { 1, .flags = 1 }, { 1, .flags = 1ULL << 63 },
	};

	gpu = igt_gpu_open();
	igt_require_feature(gpu, LOONGGPU_FEATURE_FENCE_STATUS);
	igt_assert_eq(gpu->ctx, 1);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		union drm_loonggpu_fence_status args = { .in = cases[i] };

		igt_assert_err(igt_try(gpu->fd, FENCE_STATUS, &args), EINVAL);
		igt_assert_memeq(&args.in, &cases[i], sizeof(args.in));
	}
}

igt_main
{
	igt_subtest("wait-fences")
		test_wait_fences();
	igt_subtest("bad-wait-fences")
		test_bad_wait_fences();
	igt_subtest("to-handle")
		test_to_handle();
	igt_subtest("forgotten-to-handle")
		test_forgotten_to_handle();
	igt_subtest("bad-to-handle")
		test_bad_to_handle();
	igt_subtest("status")
		test_status();
	igt_subtest("status-without-buffers")
		test_status_without_buffers();
	igt_subtest("bad-status")
		test_bad_status();
}
