// SPDX-License-Identifier: MIT
/* Compute jobs: their order, their fences, and many files on four queues. */

#include "golden_draw.h"
#include "igt_compute.h"
#include "igt_draw.h"
#include "igt_recovery.h"

#define HW_QUEUES	4
#define PROCESSES	12
#define UNORDERED	LOONGGPU_GEM_CREATE_EXPLICIT_SYNC

/* word = 3 * word + value, so that a kernel out of order, lost or repeated shows. */
#define FOLD \
	"load_v_flat_b32 p0, v7, v[4:5], 0 bl1\ncheck vm\n" \
	"v_mad_u32 p0, v6, v7, 3, v6\n" IGT_KERNEL_STORE

static uint32_t add_folds(const struct igt_compute *client, struct lgpu_kernel *fold,
			  uint32_t word, uint32_t count)
{
	for (uint32_t i = 1; i <= count; i++) {
		igt_compute_add(client, fold, i);
		word = 3 * word + i;
	}
	return word;
}

static void run_folds(const struct igt_compute *client, struct lgpu_kernel *fold, uint32_t count)
{
	uint32_t expected = add_folds(client, fold, client->words[0], count);

	igt_lgpu_run(client->job);
	igt_assert_eq_u32(client->words[0], expected);
}

/* The largest job fills the module's ring twice, and the library's store of arguments thrice. */
static void test_many_dispatches(void)
{
	struct igt_compute client = igt_compute_open_jobs(IGT_GTT);
	struct lgpu_kernel *fold = igt_kernel(&client, FOLD);

	run_folds(&client, fold, 0);
	run_folds(&client, fold, 1);
	run_folds(&client, fold, 1000);
}

static void test_bad_dispatches(void)
{
	struct igt_compute client = igt_compute_open_jobs(IGT_GTT);
	struct lgpu_job *copy = igt_lgpu_job(client.context, IGT_DMA);
	struct lgpu_kernel *store = igt_kernel(&client, IGT_KERNEL_STORE);
	const struct lgpu_grid one = { { 1, 1, 1 }, { 1, 1, 1 } }, none = { { 0 }, { 1, 1, 1 } },
			       ragged = { { 3, 1, 1 }, { 2, 1, 1 } };
	static const char large[LGPU_MAX_ARGUMENT_BYTES + 1];

	igt_assert_err(lgpu_job_dispatch(copy, store, &one, NULL, 0), EINVAL);
	igt_assert_err(lgpu_job_dispatch(client.job, store, &ragged, NULL, 0), EINVAL);
	igt_assert_err(igt_lgpu_try_run(client.job), EINVAL);
	igt_assert_err(lgpu_job_dispatch(client.job, store, &one, large, sizeof(large)), E2BIG);
	igt_assert_err(igt_lgpu_try_run(client.job), E2BIG);
	/* It would store to address 0 if it ran. */
	igt_assert_ok(lgpu_job_dispatch(client.job, store, &none, large, sizeof(large) - 1));
	igt_lgpu_run(client.job);
}

/* More jobs than a context remembers, none waited for, from one object that is used again. */
static void test_order(void)
{
	struct igt_compute client = igt_compute_open_jobs(IGT_GTT);
	struct lgpu_kernel *fold = igt_kernel(&client, FOLD);
	struct lgpu_fence fence;
	uint32_t expected = 0;

	for (uint32_t i = 0; i < 40; i++) {
		expected = add_folds(&client, fold, expected, i % 4);
		fence = igt_compute_submit(&client);
	}
	igt_assert_ok(lgpu_fence_wait(&fence, IGT_PATIENCE));
	igt_assert_eq_u32(client.words[0], expected);
}

static void test_twelve_processes(void)
{
	uint32_t *arrived = igt_shared_memory(sizeof(*arrived));

	igt_compute_open_jobs(IGT_GTT);
	igt_fork(child, PROCESSES) {
		struct igt_compute client = igt_compute_open_jobs(IGT_GTT);
		struct lgpu_kernel *fold = igt_kernel(&client, FOLD);

		client.words[0] = child;
		__atomic_add_fetch(arrived, 1, __ATOMIC_RELAXED);
		igt_assert(igt_wait_until(__atomic_load_n(arrived, __ATOMIC_RELAXED) == PROCESSES));
		for (int round = 0; round < 5; round++)
			run_folds(&client, fold, 5 + child);
	}
	igt_waitchildren();
}

/* Each kernel has been seen to start, and none can have ended. Idle user queues hold no place. */
static void test_four_at_once(void)
{
	struct igt_compute clients[HW_QUEUES], fifth = igt_compute_open_jobs(IGT_GTT);
	struct lgpu_fence fences[HW_QUEUES], waiting;

	igt_require_emulator();
	for (int i = 0; i < HW_QUEUES; i++) {
		struct igt_compute idle = igt_compute_open(0, IGT_GTT);

		igt_compute_assert_healthy(&idle);
		clients[i] = igt_compute_open_jobs(IGT_GTT);
		fences[i] = igt_compute_hold_job(&clients[i]);
	}
	igt_compute_add(&fifth, igt_kernel(&fifth, IGT_KERNEL_STORE), 5);
	waiting = igt_compute_submit(&fifth);
	igt_assert_err(lgpu_fence_wait(&waiting, 100 * NSEC_PER_MSEC), EBUSY);
	igt_assert_eq(fifth.words[0], 0);

	for (int i = HW_QUEUES - 1; i >= 0; i--) {
		igt_assert_err(lgpu_fence_wait(&fences[i], 0), EBUSY);
		clients[i].words[0] = 0;
		igt_assert_ok(lgpu_fence_wait(&fences[i], IGT_PATIENCE));
		igt_assert_ok(lgpu_fence_wait(&waiting, IGT_PATIENCE));
	}
	igt_assert_eq(fifth.words[0], 5);
}

/* A job gives way between two of its kernels, and later carries on from there. */
static void test_gives_way(void)
{
	struct igt_compute held[HW_QUEUES - 1], client = igt_compute_open_jobs(IGT_GTT),
			   other = igt_compute_open_jobs(IGT_GTT);
	struct lgpu_kernel *fold = igt_kernel(&client, FOLD);
	/* Runs until the second word is set, but only for a moment if it is not. */
	struct lgpu_kernel *slow = igt_kernel(&client,
		"s_mov_imm_b32 s0, 500000\nv_add_imm_u32 p0, v4, v4, 4\n"
		"1: load_v_flat_b32 p0, v7, v[4:5], 0 bl1\ncheck vm\n"
		"v_cmp_eq_u32 p0, p1, v7, v6\ncb p1, 2f\ns_sub_i32 s0, s0, 1\ncb s0, 1b\n2: nop\n");
	struct lgpu_fence fence;
	uint32_t expected = 0;

	igt_require_emulator();
	igt_set_lockup_timeout(60000);
	for (size_t i = 0; i < ARRAY_SIZE(held); i++) {
		held[i] = igt_compute_open_jobs(IGT_GTT);
		igt_compute_hold_job(&held[i]);
	}
	igt_compute_add(&other, igt_kernel(&other, IGT_KERNEL_HOLD), 1);
	for (int i = 0; i < 160; i++) {
		expected = add_folds(&client, fold, expected, 1);
		igt_compute_add(&client, slow, 1);
	}
	fence = igt_compute_submit(&client);
	igt_assert(igt_wait_until(__atomic_load_n(client.words, __ATOMIC_ACQUIRE)));
	igt_compute_submit(&other);
	igt_assert(igt_wait_until(__atomic_load_n(other.words, __ATOMIC_ACQUIRE)));
	igt_assert_err(lgpu_fence_wait(&fence, 0), EBUSY);

	client.words[1] = 1;
	other.words[0] = 0;
	for (size_t i = 0; i < ARRAY_SIZE(held); i++)
		held[i].words[0] = 0;
	igt_assert_ok(lgpu_fence_wait(&fence, IGT_PATIENCE));
	igt_assert_eq_u32(client.words[0], expected);
}

static struct lgpu_bo *unordered_bo(struct lgpu_device *device, uint64_t size, uint32_t **memory)
{
	struct lgpu_bo *bo;

	igt_assert_ok(lgpu_bo_create(device, size, IGT_GTT, UNORDERED, &bo));
	igt_assert_ok(lgpu_bo_map(bo, (void **)memory));
	return bo;
}

/* Another file keeps the DMA ring busy, so that the kernel would be first if it could. */
static void test_kernel_after_copy(void)
{
	struct igt_compute client = igt_compute_open_jobs(IGT_GTT);
	struct igt_job *gate = igt_job_create_gated(igt_gpu_open(), IGT_DMA);
	struct lgpu_job *copy = igt_lgpu_job(client.context, IGT_DMA);
	struct lgpu_fence copied, computed;
	struct lgpu_bo *source;
	uint32_t *words;

	client.bo = unordered_bo(client.device, IGT_PAGE, &client.words);
	source = unordered_bo(client.device, IGT_PAGE, &words);
	words[0] = 100;
	igt_compute_add(&client, igt_kernel(&client, FOLD), 7);
	igt_job_submit(gate);
	igt_job_wait_at_gate(gate);

	lgpu_job_copy(copy, client.bo, 0, source, 0, IGT_PAGE);
	igt_assert_ok(lgpu_job_submit(copy, &copied));
	lgpu_job_after(client.job, &copied);
	computed = igt_compute_submit(&client);
	igt_assert_err(lgpu_fence_wait(&computed, 100 * NSEC_PER_MSEC), EBUSY);
	igt_job_release(gate);
	igt_assert_ok(lgpu_fence_wait(&computed, IGT_PATIENCE));
	igt_assert_eq(client.words[0], 307);
}

/* The kernel writes the red of the golden fragment shader, which is in another file. */
static void test_draw_after_kernel(void)
{
	struct igt_compute client = igt_compute_open_jobs(IGT_GTT);
	const struct lgpu_grid one = { { 1, 1, 1 }, { 1, 1, 1 } };
	struct igt_gpu *gpu = igt_gpu_open();
	struct drm_loonggpu_cs_chunk_sem wait;
	uint64_t arguments[2];
	struct lgpu_fence fence;
	struct lgpu_bo *shared;
	struct igt_buf memory;
	struct igt_job *draw;
	int sync_file;

	igt_require_emulator();
	gpu->next_va = 2 * GOLDEN_ADDRESS;
	memory = igt_buf_create_flags(gpu, GOLDEN_BYTES, IGT_GTT, UNORDERED);
	igt_assert_ok(igt_try_va(gpu->fd, LOONGGPU_VA_OP_REPLACE, memory.handle, GOLDEN_ADDRESS, 0,
				 GOLDEN_BYTES, IGT_READ_WRITE | LOONGGPU_VM_PAGE_EXECUTABLE));
	golden_draw_write(memory.cpu);
	draw = igt_job_create(gpu, IGT_GFX);
	igt_job_use(draw, &memory);
	for (int i = 0; i < GOLDEN_DWORDS; i++)
		igt_job_emit(draw, memory.cpu[GOLDEN_COMMANDS + i]);

	igt_assert_ok(lgpu_bo_import(client.device, igt_prime_export(gpu->fd, memory.handle),
				     &shared));
	arguments[0] = lgpu_bo_address(shared) + GOLDEN_FRAGMENT * sizeof(uint32_t);
	arguments[1] = 0x3f800000;
	igt_compute_add(&client, igt_kernel(&client, IGT_KERNEL_HOLD), 1);
	lgpu_job_use(client.job, shared);
	lgpu_job_dispatch(client.job, igt_kernel(&client, IGT_KERNEL_STORE), &one, arguments,
			  sizeof(arguments));
	fence = igt_compute_submit(&client);

	wait.handle = igt_syncobj_create(gpu->fd);
	igt_assert_ok(lgpu_fence_to_sync_file(&fence, &sync_file));
	igt_assert_sys(drmSyncobjImportSyncFile(gpu->fd, wait.handle, sync_file));
	igt_job_chunk(draw, LOONGGPU_CHUNK_ID_SYNCOBJ_IN, &wait, sizeof(wait));
	igt_job_submit(draw);
	igt_assert(igt_wait_until(__atomic_load_n(client.words, __ATOMIC_ACQUIRE)));
	igt_assert(igt_job_stays_busy(draw));
	client.words[0] = 0;
	igt_job_wait(draw);
	igt_assert_eq_u32(memory.cpu[GOLDEN_TARGET], 0xff9966ff);
}

static const struct draw_shader plain = {
	.varyings = 1,
	.preloads = 0x2,
	.source = "varying v[24:27], 4\n color v[24:27]\n end_fragment\n",
};

/* A draw could change where the firmware starts. A job that only polls and stores could not. */
static void test_start_beside_own_job(bool draws)
{
	struct igt_compute client = igt_compute_open_jobs(IGT_GTT);
	struct igt_gpu *gpu = igt_compute_raw(&client);
	struct igt_job *job = igt_job_create_gated(gpu, IGT_GFX);
	struct lgpu_fence fence;

	igt_compute_add(&client, igt_kernel(&client, IGT_KERNEL_STORE), 5);
	if (draws)
		igt_job_draw(job, igt_draw_create(gpu, &plain));
	igt_job_submit(job);
	igt_job_wait_at_gate(job);
	fence = igt_compute_submit(&client);
	if (draws) {
		igt_assert_err(lgpu_fence_wait(&fence, 200 * NSEC_PER_MSEC), EBUSY);
		igt_assert_eq(client.words[0], 0);
		igt_job_release(job);
	}
	igt_assert_ok(lgpu_fence_wait(&fence, IGT_PATIENCE));
	igt_assert_eq(client.words[0], 5);
	igt_job_release(job);
	igt_job_wait(job);
}

static void test_draw_beside_own_kernel(void)
{
	struct igt_compute client = igt_compute_open_jobs(IGT_GTT);
	struct igt_gpu *gpu = igt_compute_raw(&client);
	struct igt_job *job = igt_job_create(gpu, IGT_GFX);
	struct lgpu_fence fence;

	igt_require_emulator();
	igt_job_draw(job, igt_draw_create(gpu, &plain));
	fence = igt_compute_hold_job(&client);
	igt_job_run(job);
	igt_assert_err(lgpu_fence_wait(&fence, 0), EBUSY);
	client.words[0] = 0;
	igt_assert_ok(lgpu_fence_wait(&fence, IGT_PATIENCE));
}

/* Neither kind of work keeps the other out for good. */
static void test_draws_and_kernels(void)
{
	struct igt_compute client = igt_compute_open_jobs(IGT_GTT);
	struct lgpu_kernel *add = igt_kernel(&client, IGT_KERNEL_ADD);
	struct igt_gpu *gpu = igt_compute_raw(&client);
	struct igt_job *job = igt_job_create(gpu, IGT_GFX);
	struct lgpu_fence fence;

	igt_job_draw(job, igt_draw_create(gpu, &plain));
	for (int i = 0; i < 50; i++) {
		igt_job_submit(job);
		igt_compute_add(&client, add, 1);
		fence = igt_compute_submit(&client);
	}
	igt_job_wait(job);
	igt_assert_ok(lgpu_fence_wait(&fence, IGT_PATIENCE));
	igt_assert_eq(client.words[0], 50);
}

static void test_user_fence_and_syncobj(void)
{
	struct igt_compute client = igt_compute_open_jobs(IGT_GTT);
	int fd = lgpu_device_fd(client.device);
	uint32_t syncobj = igt_syncobj_create(fd), *words;
	struct lgpu_bo *bo = igt_lgpu_bo(client.device, IGT_PAGE, IGT_VRAM, &words);
	struct lgpu_fence fence;
	uint64_t point = 3;

	igt_require_emulator();
	words[3] = ~0U;
	lgpu_job_user_fence(client.job, bo, 8);
	lgpu_job_signal_syncobj(client.job, syncobj, point);
	fence = igt_compute_hold_job(&client);
	igt_assert_err(drmSyncobjTimelineWait(fd, &syncobj, &point, 1, 0, 0, NULL), ETIME);
	igt_assert_eq(words[2], 0);
	client.words[0] = 0;
	igt_assert_ok(drmSyncobjTimelineWait(fd, &syncobj, &point, 1,
					     (int64_t)(igt_now() + IGT_PATIENCE), 0, NULL));
	igt_assert_eq(words[2], fence.sequence);
	igt_assert_eq(words[3], 0);

	/* A job with nothing to run has one too. */
	lgpu_job_user_fence(client.job, bo, 8);
	igt_lgpu_run(client.job);
	igt_assert_eq(words[2], fence.sequence + 1);
}

static void test_fdinfo(void)
{
	struct igt_compute client = igt_compute_open_jobs(IGT_GTT),
			   idle = igt_compute_open_jobs(IGT_GTT);
	int fd = lgpu_device_fd(client.device);
	uint64_t start = igt_now(), held;
	struct lgpu_fence fence;

	igt_require_emulator();
	fence = igt_compute_hold_job(&client);
	held = igt_now();
	igt_assert(igt_wait_until(igt_fdinfo(fd, "drm-engine-compute") > 50 * NSEC_PER_MSEC));
	held = igt_now() - held;
	client.words[0] = 0;
	igt_assert_ok(lgpu_fence_wait(&fence, IGT_PATIENCE));
	igt_assert_lte(held, igt_fdinfo(fd, "drm-engine-compute"));
	igt_assert_lte(igt_fdinfo(fd, "drm-engine-compute"), igt_now() - start);
	igt_assert_eq(igt_fdinfo(lgpu_device_fd(idle.device), "drm-engine-compute"), 0);
}

static void test_eviction(void)
{
	struct igt_compute client = igt_compute_open_jobs(IGT_VRAM);
	struct lgpu_kernel *fold = igt_kernel(&client, FOLD);
	int fd = lgpu_device_fd(client.device);
	uint64_t before = igt_info_u64(fd, LOONGGPU_INFO_NUM_EVICTIONS);
	uint32_t expected = 0;

	for (int round = 0; round < 3; round++) {
		expected = add_folds(&client, fold, expected, 30);
		igt_compute_submit(&client);
		igt_assert_ok(igt_write("1", "%s/evict_vram", igt_debugfs()));
	}
	igt_assert_ok(lgpu_bo_wait(client.bo, IGT_PATIENCE));
	igt_assert_eq_u32(client.words[0], expected);
	igt_assert_lt(before, igt_info_u64(fd, LOONGGPU_INFO_NUM_EVICTIONS));
}

static void test_beside_own_queue(void)
{
	struct igt_compute client = igt_compute_open(0, IGT_GTT);
	struct lgpu_kernel *add = igt_kernel(&client, IGT_KERNEL_ADD);

	for (int i = 0; i < 20; i++) {
		igt_compute_add(&client, add, 1);
		igt_compute_submit(&client);
		igt_compute_start(&client, add, 100);
	}
	igt_compute_wait(&client);
	igt_lgpu_run(client.job);
	igt_assert_eq(client.words[0], 2020);
}

/* The first kernel is running when the suspend begins, and the rest come after it. */
static void test_suspend(void)
{
	struct igt_compute client = igt_compute_open_jobs(IGT_VRAM);
	struct lgpu_kernel *fold = igt_kernel(&client, FOLD);
	struct lgpu_fence fence;
	uint32_t expected;

	igt_set_lockup_timeout(60000);
	igt_compute_add(&client, igt_kernel(&client, "s_mov_imm_b32 s0, 20000000\n"
					    "1: s_sub_i32 s0, s0, 1\ncb s0, 1b\n" FOLD), 7);
	expected = add_folds(&client, fold, 7, 10);
	fence = igt_compute_submit(&client);
	igt_suspend();
	igt_assert_ok(lgpu_fence_wait(&fence, IGT_PATIENCE));
	igt_assert_eq_u32(client.words[0], expected);
}

igt_main
{
	igt_subtest("many-dispatches")
		test_many_dispatches();
	igt_subtest("bad-dispatches")
		test_bad_dispatches();
	igt_subtest("order")
		test_order();
	igt_subtest("twelve-processes")
		test_twelve_processes();
	igt_subtest("four-at-once")
		test_four_at_once();
	igt_subtest("gives-way")
		test_gives_way();
	igt_subtest("kernel-after-copy")
		test_kernel_after_copy();
	igt_subtest("draw-after-kernel")
		test_draw_after_kernel();
	igt_subtest("start-after-own-draw")
		test_start_beside_own_job(true);
	igt_subtest("start-beside-own-poll")
		test_start_beside_own_job(false);
	igt_subtest("draw-beside-own-kernel")
		test_draw_beside_own_kernel();
	igt_subtest("draws-and-kernels")
		test_draws_and_kernels();
	igt_subtest("user-fence-and-syncobj")
		test_user_fence_and_syncobj();
	igt_subtest("fdinfo")
		test_fdinfo();
	igt_subtest("eviction")
		test_eviction();
	igt_subtest("beside-own-queue")
		test_beside_own_queue();
	igt_subtest("suspend")
		test_suspend();
}
