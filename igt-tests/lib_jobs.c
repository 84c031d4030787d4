// SPDX-License-Identifier: MIT
/* libloonggpu's jobs, fences and threads. */

#include <pthread.h>

#include "igt_lgpu.h"

#define THREADS 4

static struct lgpu_device *device;
static struct lgpu_context *context;
static struct lgpu_job *dma, *gfx;

static void open_jobs(void)
{
	device = igt_lgpu_open();
	context = igt_lgpu_context(device);
	dma = igt_lgpu_job(context, IGT_DMA);
	gfx = igt_lgpu_job(context, IGT_GFX);
}

/* Odd numbers of words, and runs that need several rows and several packets. */
static void test_copy_and_fill(void)
{
	static const uint64_t sizes[] = { 0, 4, 12, 4096, 0x20000, 0x20004, 0x7fff8, 4 * MIB + 20 };
	const uint64_t total = 4 * MIB + IGT_PAGE;
	struct lgpu_bo *src, *dst;
	uint32_t *from, *to;

	open_jobs();
	src = igt_lgpu_bo(device, total, IGT_GTT, &from);
	dst = igt_lgpu_bo(device, total, IGT_VRAM, &to);
	igt_pattern_fill(from, total, 1);
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		uint64_t start = 1 + i % 2, words = sizes[i] / 4;

		lgpu_job_fill(dma, dst, 0, 4 * (start + words + 1), 0xfeed0000 + i);
		igt_lgpu_run(dma);
		igt_assert_filled(to, 4 * (start + words + 1), 0xfeed0000 + i);
		igt_assert_eq(to[start + words + 1], 0);

		lgpu_job_copy(dma, dst, 4 * start, src, 8, sizes[i]);
		igt_lgpu_run(dma);
		igt_assert_memeq(to + start, from + 2, sizes[i]);
		igt_assert_eq_u32(to[start - 1], 0xfeed0000 + i);
		igt_assert_eq_u32(to[start + words], 0xfeed0000 + i);
		to[start + words] = 0;
		to[start + words + 1] = 0;
	}
}

#define assert_refused(job, call, error) do { \
	igt_assert_err(call, error); \
	igt_assert_err(igt_lgpu_try_run(job), error); \
} while (0)

static void test_refusals(void)
{
	struct lgpu_bo *bo, *unplaced;
	struct lgpu_job *job;
	uint32_t *words;

	open_jobs();
	bo = igt_lgpu_bo(device, IGT_PAGE, IGT_GTT, &words);
	igt_assert_ok(lgpu_bo_alloc(device, 1, 0, IGT_GTT, 0, &unplaced));
	igt_assert_err(lgpu_job_create(context, LOONGGPU_HW_IP_NUM, &job), EINVAL);
	igt_assert_err(lgpu_job_create(context, LOONGGPU_HW_IP_DPIPE, &job), ENODEV);

	lgpu_job_write(dma, bo, 0, 1);
	assert_refused(dma, lgpu_job_write(dma, bo, IGT_PAGE, 1), EINVAL);
	assert_refused(dma, lgpu_job_write(dma, bo, 2, 1), EINVAL);
	assert_refused(dma, lgpu_job_write(dma, unplaced, 0, 1), EINVAL);
	assert_refused(dma, lgpu_job_fill(dma, bo, 8, -8ULL, 1), EINVAL);
	assert_refused(dma, lgpu_job_fill(dma, bo, 0, 6, 1), EINVAL);
	assert_refused(dma, lgpu_job_copy(dma, bo, 4, bo, 0, 8), EINVAL);
	assert_refused(gfx, lgpu_job_fill(gfx, bo, 0, 4, 1), EINVAL);
	assert_refused(dma, lgpu_job_emit(dma, words, 1 << 24), E2BIG);
	assert_refused(dma, lgpu_job_timestamp(dma, bo, 0), EOPNOTSUPP);
	assert_refused(dma, lgpu_job_user_fence(dma, bo, 4), EINVAL);
	igt_lgpu_run(dma);
	igt_assert_filled(words, IGT_PAGE, 0);
}

/* A raw job that holds the graphics engine, so that the library's queue up behind it. */
static struct igt_job *hold_gfx(void)
{
	struct igt_job *gate = igt_job_create_gated(igt_gpu_open_ours(), IGT_GFX);

	igt_job_submit(gate);
	igt_job_wait_at_gate(gate);
	return gate;
}

static void test_queued_jobs_keep_their_packets(void)
{
	struct lgpu_fence fence;
	struct igt_job *gate;
	struct lgpu_bo *bo;
	uint32_t *words;

	open_jobs();
	bo = igt_lgpu_bo(device, IGT_PAGE, IGT_GTT, &words);
	gate = hold_gfx();
	for (uint32_t i = 0; i < 100; i++) {
		lgpu_job_reset(gfx);
		lgpu_job_write(gfx, bo, 4 * i, i + 1);
		igt_assert_ok(lgpu_job_submit(gfx, &fence));
		if (i == 20) {
			igt_assert_err(lgpu_bo_wait(bo, 0), EBUSY);
			igt_assert_err(lgpu_fence_wait(&fence, NSEC_PER_MSEC), EBUSY);
			igt_job_release(gate);
		}
	}
	igt_assert_ok(lgpu_bo_wait(bo, LGPU_FOREVER));
	for (uint32_t i = 0; i < 100; i++)
		igt_assert_eq(words[i], i + 1);
}

static void test_ordering(bool by_syncobj)
{
	struct lgpu_fence fences[2];
	uint32_t syncobj, first, *words;
	struct igt_job *gate;
	int sync_file;

	open_jobs();
	syncobj = igt_syncobj_create(lgpu_device_fd(device));
	lgpu_job_user_fence(dma, igt_lgpu_bo(device, IGT_PAGE, IGT_GTT, &words), 8);
	gate = hold_gfx();
	lgpu_job_signal_syncobj(gfx, syncobj, 4);
	igt_assert_ok(lgpu_job_submit(gfx, &fences[0]));
	if (by_syncobj)
		lgpu_job_after_syncobj(dma, syncobj, 4, 0);
	else
		lgpu_job_after(dma, &fences[0]);
	igt_assert_ok(lgpu_job_submit(dma, &fences[1]));
	igt_assert_ok(lgpu_fence_to_sync_file(&fences[1], &sync_file));
	igt_assert_ok(lgpu_fence_to_syncobj(&fences[1], &syncobj));
	igt_assert_err(lgpu_fence_wait_many(fences, 2, 30 * NSEC_PER_MSEC, &first), EBUSY);
	igt_assert(!igt_poll(sync_file, POLLIN, 0));

	igt_job_release(gate);
	igt_assert_ok(lgpu_fence_wait_many(fences, 2, LGPU_FOREVER, NULL));
	igt_assert_ok(drmSyncobjWait(lgpu_device_fd(device), &syncobj, 1, 0, 0, NULL));
	igt_assert_eq(words[2], fences[1].sequence);
}

static void test_state_and_status(void)
{
	struct drm_loonggpu_fence_status_out status;
	struct drm_loonggpu_ctx_state3 state;
	struct lgpu_fence fence;
	bool extended;

	open_jobs();
	extended = !igt_foreign_driver();
	igt_assert_ok(lgpu_job_submit(gfx, &fence));
	igt_assert_ok(lgpu_fence_wait(&fence, LGPU_FOREVER));
	igt_assert_ok(lgpu_context_state(context, &state));
	igt_assert(state.ctx_id == lgpu_context_id(context) && !state.flags);
	igt_assert_err(lgpu_fence_status(&fence, &status), extended ? 0 : EOPNOTSUPP);
	if (extended)
		igt_assert_eq(status.flags, LOONGGPU_FENCE_RETIRED);
}

static void test_timestamps(void)
{
	uint64_t before, after, *stamps;
	struct lgpu_bo *bo;

	open_jobs();
	bo = igt_lgpu_bo(device, IGT_PAGE, IGT_GTT, (uint32_t **)&stamps);
	if (!igt_is_lg2(igt_device())) {
		igt_assert_err(lgpu_job_timestamp(gfx, bo, 0), EOPNOTSUPP);
		return;
	}
	igt_require_f(!igt_foreign_driver() || igt_device()->gpu_id == 0x7a35,
		      "Loongson's driver does not read this GPU's counter");
	igt_assert_ok(lgpu_query(device, LOONGGPU_INFO_TIMESTAMP, 0, &before, sizeof(before)));
	igt_assert_neq(before, 0);
	lgpu_job_timestamp(gfx, bo, 0);
	lgpu_job_timestamp(gfx, bo, 8);
	igt_lgpu_run(gfx);
	igt_assert_ok(lgpu_query(device, LOONGGPU_INFO_TIMESTAMP, 0, &after, sizeof(after)));
	igt_assert(before < stamps[0] && stamps[0] <= stamps[1] && stamps[1] < after);
}

static void test_own_command_buffers(void)
{
	struct drm_loonggpu_cs_chunk_ib ib = { .ib_bytes = 16 };
	struct drm_loonggpu_cs_chunk chunk = { LOONGGPU_CHUNK_ID_IB, 8, to_user_pointer(&ib) };
	struct lgpu_bo_list *list;
	struct lgpu_fence fence;
	uint32_t *packet, *words;
	struct lgpu_bo *bos[2];
	struct lgpu_va *va;

	open_jobs();
	bos[0] = igt_lgpu_bo(device, 2 * IGT_PAGE, IGT_GTT, &packet);
	igt_assert_ok(lgpu_bo_alloc(device, IGT_PAGE, 0, IGT_VRAM, 0, &bos[1]));
	igt_assert_ok(lgpu_bo_map(bos[1], (void **)&words));
	igt_assert_ok(lgpu_va_alloc(device, IGT_PAGE, 0, LGPU_VA_32BIT, &va));
	igt_assert_ok(lgpu_va_op(device, LOONGGPU_VA_OP_MAP, lgpu_va_address(va), IGT_PAGE,
				 bos[1], 0, IGT_READ_WRITE));
	packet[0] = igt_is_lg2(igt_device()) ? 0x10 : 0x38181;
	memcpy(packet + 1, (uint32_t[]){ lgpu_va_address(va), 0, 9 }, 12);
	ib.va_start = lgpu_bo_address(bos[0]);

	igt_assert_ok(lgpu_bo_list_create(device, bos, 1, &list));
	igt_assert_ok(lgpu_bo_list_update(list, bos, 2));
	igt_assert_err(lgpu_submit(context, list, &chunk, 0, &fence), EINVAL);
	igt_assert_ok(lgpu_submit(context, list, &chunk, 1, &fence));
	lgpu_bo_list_free(list);
	igt_assert_ok(lgpu_fence_wait(&fence, LGPU_FOREVER));
	igt_assert_eq(words[0], 9);
}

/* All threads share the device, the context and one dma-buf, whose object comes and goes. */
static void *work(void *dmabuf)
{
	struct lgpu_job *job = igt_lgpu_job(context, IGT_DMA);

	for (uint32_t round = 0; round < 25; round++) {
		uint32_t *words;
		struct lgpu_bo *own = igt_lgpu_bo(device, IGT_PAGE, IGT_GTT, &words), *shared;

		igt_assert_ok(lgpu_bo_import(device, *(int *)dmabuf, &shared));
		lgpu_job_copy(job, own, 0, shared, 0, IGT_PAGE);
		lgpu_job_write(job, own, IGT_PAGE - 4, gettid() + round);
		lgpu_bo_free(shared);
		igt_lgpu_run(job);
		igt_assert_pattern(words, IGT_PAGE - 8, 1);
		igt_assert_eq(words[IGT_PAGE / 4 - 1], gettid() + round);
		lgpu_bo_free(own);
	}
	lgpu_job_free(job);
	return NULL;
}

static void test_threads(void)
{
	pthread_t threads[THREADS];
	uint32_t *words;
	int dmabuf;

	open_jobs();
	igt_assert_ok(lgpu_bo_export(igt_lgpu_bo(igt_lgpu_open(), IGT_PAGE, IGT_GTT, &words),
				     &dmabuf));
	igt_pattern_fill(words, IGT_PAGE, 1);
	for (int i = 0; i < THREADS; i++)
		igt_assert_eq(pthread_create(&threads[i], NULL, work, &dmabuf), 0);
	for (int i = 0; i < THREADS; i++)
		igt_assert_eq(pthread_join(threads[i], NULL), 0);
}

igt_main
{
	igt_subtest("copy-and-fill")
		test_copy_and_fill();
	igt_subtest("refusals")
		test_refusals();
	igt_subtest("queued-jobs-keep-their-packets")
		test_queued_jobs_keep_their_packets();
	igt_subtest("after-fence")
		test_ordering(false);
	igt_subtest("after-syncobj")
		test_ordering(true);
	igt_subtest("state-and-status")
		test_state_and_status();
	igt_subtest("timestamps")
		test_timestamps();
	igt_subtest("own-command-buffers")
		test_own_command_buffers();
	igt_subtest("threads")
		test_threads();
}
