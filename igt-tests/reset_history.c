// SPDX-License-Identifier: MIT
/* A job's outcome stays the same however many jobs follow it. */

#include <linux/sync_file.h>

#include "igt_recovery.h"

#define HISTORY		32
#define MAX_FAILURES	1024

static struct igt_gpu *gpu;

/* Returns the sequence number of a job that a reset has cut short. */
static uint64_t cut_short(struct igt_job *job)
{
	igt_job_reset(job);
	igt_job_gate(job);
	igt_job_submit(job);
	igt_job_wait_at_gate(job);
	igt_assert_ok(igt_write("1", "%s/reset", igt_debugfs()));
	igt_assert_err(igt_job_try_wait(job), ECANCELED);
	igt_job_reset(job);
	return job->seq;
}

static void run_jobs(struct igt_job *job, unsigned int count)
{
	while (count--)
		igt_job_submit(job);
	igt_job_wait(job);
}

static int wait_fences(const struct igt_job *job, bool all)
{
	struct drm_loonggpu_fence fence = igt_job_fence(job);
	union drm_loonggpu_wait_fences args = { .in = { to_user_pointer(&fence), 1, all } };
	int result = igt_try(gpu->fd, WAIT_FENCES, &args);

	igt_assert(result || args.out.status);
	return result;
}

static int sync_file_error(int file)
{
	struct sync_file_info info = {};

	igt_assert_ok(igt_try_ioctl(file, SYNC_IOC_FILE_INFO, &info));
	igt_assert(info.status);
	close(file);
	return info.status < 0 ? info.status : 0;
}

static int syncobj_error(uint32_t syncobj)
{
	int file;

	igt_assert_sys(drmSyncobjExportSyncFile(gpu->fd, syncobj, &file));
	return sync_file_error(file);
}

static void assert_outcome(const struct igt_job *latest, uint64_t seq, int error)
{
	struct igt_job job = *latest;
	uint32_t syncobj;

	job.seq = seq;
	igt_assert_eq(igt_job_try_wait(&job), error);
	igt_assert_eq(wait_fences(&job, true), error);
	igt_assert_eq(wait_fences(&job, false), error);
	igt_assert_eq(igt_job_status(&job).error, error);
	igt_assert_eq(igt_job_status(&job).flags & LOONGGPU_FENCE_ERROR,
		      error ? LOONGGPU_FENCE_ERROR : 0);

	igt_assert_eq(sync_file_error(igt_job_export(&job,
						     LOONGGPU_FENCE_TO_HANDLE_GET_SYNC_FILE_FD)),
		      error);
	igt_assert_eq(syncobj_error(igt_job_export(&job, LOONGGPU_FENCE_TO_HANDLE_GET_SYNCOBJ)),
		      error);
	igt_assert_sys(drmSyncobjFDToHandle(gpu->fd,
					    igt_job_export(&job,
							   LOONGGPU_FENCE_TO_HANDLE_GET_SYNCOBJ_FD),
					    &syncobj));
	igt_assert_eq(syncobj_error(syncobj), error);
}

/* A job whose dependency failed still runs. */
static void assert_dependent_runs(const struct igt_job *failed, uint64_t seq)
{
	struct drm_loonggpu_cs_chunk_dep dep = {
		.ip_type = failed->engine, .ctx_id = failed->ctx, .handle = seq,
	};
	struct igt_buf buf = igt_buf_create(gpu, IGT_PAGE, IGT_GTT);
	struct igt_job *job = igt_job_create(gpu, IGT_DMA);

	igt_job_chunk(job, LOONGGPU_CHUNK_ID_DEPENDENCIES, &dep, sizeof(dep));
	igt_job_write(job, igt_job_use(job, &buf), 1);
	igt_job_run(job);
	igt_assert_eq(buf.cpu[0], 1);
}

static void test_old_errors(void)
{
	struct igt_job *job, *other;
	uint64_t first, second;

	gpu = igt_gpu_open_for_hangs();
	job = igt_job_create(gpu, IGT_GFX);
	other = igt_job_create(gpu, IGT_DMA);
	run_jobs(job, 1);
	first = cut_short(job);
	assert_outcome(job, first, -ECANCELED);
	assert_dependent_runs(job, first);
	run_jobs(job, 1);
	second = cut_short(job);
	run_jobs(job, 100);
	run_jobs(other, 2 * HISTORY);

	for (uint64_t seq = 0; seq <= second + 1; seq++) {
		assert_outcome(job, seq, seq == first || seq == second ? -ECANCELED : 0);
		assert_outcome(other, seq, 0);
	}
	assert_dependent_runs(job, first);
}

/* Rather than forget an error, a context takes no more jobs. */
static void test_limit(void)
{
	struct igt_job *job;

	gpu = igt_gpu_open_for_hangs();
	job = igt_job_create(gpu, IGT_GFX);
	for (int i = 0; i <= MAX_FAILURES; i++)
		cut_short(job);
	run_jobs(job, HISTORY - 1);
	igt_assert_err(igt_job_try_submit(job), ECANCELED);
	for (uint64_t seq = 1; seq <= job->seq; seq++)
		igt_assert_eq(igt_try_wait_cs(gpu->fd, job->ctx, IGT_GFX, seq, 0),
			      seq <= MAX_FAILURES + 1 ? -ECANCELED : 0);
	job->ctx = igt_ctx_create(gpu->fd);
	igt_job_run(job);
}

igt_main
{
	igt_subtest("old-errors")
		test_old_errors();
	igt_slow_subtest("1025-errors")
		test_limit();
}
