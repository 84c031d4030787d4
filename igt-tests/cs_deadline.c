// SPDX-License-Identifier: MIT
/* No wait gives up before its time, however often a profiler's timer interrupts it. */

#include <signal.h>
#include <sys/time.h>

#include "igt_compute.h"

#define WAITS		16
#define TIMEOUT		(20 * NSEC_PER_MSEC)
#define TIMER_USEC	2000

static volatile sig_atomic_t signals;

static void count_signal(int number)
{
	signals++;
}

static void set_timer(long usec)
{
	const struct itimerval timer = { { 0, usec }, { 0, usec } };

	igt_assert_sys(setitimer(ITIMER_REAL, &timer, NULL));
}

/* @wait gives up after TIMEOUT, with -EBUSY. */
static void assert_never_early(int (*wait)(void *object), void *object)
{
	const struct sigaction action = { .sa_handler = count_signal };
	unsigned int early = 0;

	igt_assert_sys(sigaction(SIGALRM, &action, NULL));
	set_timer(TIMER_USEC);
	for (int i = 0; i < WAITS; i++) {
		uint64_t start = igt_now();

		igt_assert_err(wait(object), EBUSY);
		early += igt_now() - start < TIMEOUT;
	}
	set_timer(0);
	igt_assert(signals);
	igt_assert_f(!early, "%u of %u waits ended early", early, WAITS);
}

static int wait_cs(void *object)
{
	const struct igt_job *job = object;

	return igt_try_wait_cs(job->gpu->fd, job->ctx, job->engine, job->seq, TIMEOUT);
}

static int wait_fences(const struct igt_job *job, bool all)
{
	struct drm_loonggpu_fence fence = igt_job_fence(job);
	union drm_loonggpu_wait_fences args = {
		.in.fences = to_user_pointer(&fence),
		.in.fence_count = 1,
		.in.wait_all = all,
		.in.timeout_ns = igt_now() + TIMEOUT,
	};
	int ret = igt_try(job->gpu->fd, WAIT_FENCES, &args);

	return !ret && !args.out.status ? -EBUSY : ret;
}

static int wait_all_fences(void *job)
{
	return wait_fences(job, true);
}

static int wait_any_fence(void *job)
{
	return wait_fences(job, false);
}

static int wait_idle(void *object)
{
	const struct igt_job *job = object;
	union drm_loonggpu_gem_wait_idle args = {
		.in.handle = job->buffers[0].bo_handle,
		.in.timeout = igt_now() + TIMEOUT,
	};
	int ret = igt_try(job->gpu->fd, GEM_WAIT_IDLE, &args);

	return !ret && args.out.status ? -EBUSY : ret;
}

static struct igt_job *hold_engine(void)
{
	struct igt_gpu *gpu = igt_gpu_open_ours();
	struct igt_buf buf = igt_buf_create(gpu, IGT_PAGE, IGT_GTT);
	struct igt_job *job = igt_job_create_gated(gpu, IGT_DMA);

	igt_job_write(job, igt_job_use(job, &buf), 1);
	igt_job_submit(job);
	return job;
}

static int library_fence(void *fence)
{
	return lgpu_fence_wait(fence, TIMEOUT);
}

static int library_fences(void *fence)
{
	uint32_t first;

	return lgpu_fence_wait_many(fence, 1, TIMEOUT, &first);
}

static int library_bo(void *bo)
{
	return lgpu_bo_wait(bo, TIMEOUT);
}

static int library_queue(void *queue)
{
	return lgpu_queue_wait(queue, TIMEOUT);
}

static void test_library(void)
{
	struct lgpu_device *device = igt_lgpu_open();
	struct lgpu_job *job = igt_lgpu_job(igt_lgpu_context(device), IGT_DMA);
	struct lgpu_bo *bo = igt_lgpu_bo(device, IGT_PAGE, IGT_GTT, NULL);
	struct lgpu_fence fence;

	lgpu_job_fill(job, bo, 0, IGT_PAGE, 1);
	igt_job_wait_at_gate(hold_engine());
	igt_assert_ok(lgpu_job_submit(job, &fence));
	assert_never_early(library_fence, &fence);
	assert_never_early(library_fences, &fence);
	assert_never_early(library_bo, bo);
}

static void test_queue(void)
{
	struct igt_compute client = igt_compute_open(0, IGT_GTT);

	igt_require_emulator();
	igt_compute_hold(&client);
	assert_never_early(library_queue, client.queue);
	client.words[0] = 0;
	igt_compute_wait(&client);
}

igt_main
{
	igt_subtest("wait-cs")
		assert_never_early(wait_cs, hold_engine());
	igt_subtest("wait-all-fences")
		assert_never_early(wait_all_fences, hold_engine());
	igt_subtest("wait-any-fence")
		assert_never_early(wait_any_fence, hold_engine());
	igt_subtest("wait-idle")
		assert_never_early(wait_idle, hold_engine());
	igt_subtest("library")
		test_library();
	igt_subtest("queue")
		test_queue();
}
