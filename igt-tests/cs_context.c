// SPDX-License-Identifier: MIT
/* What a file holds besides memory: contexts and their priority, a VMID, semaphore ids. */

#include "igt.h"

#define MAX_CONTEXTS	4096
#define SEMAPHORES	32
/* More jobs than a ring takes at once. */
#define RING_FILLERS	16

static void test_life(void)
{
	int fd = igt_open_render();
	union drm_loonggpu_ctx_out out;

	igt_assert_eq(igt_ctx_create(fd), 1);
	igt_assert_eq(igt_ctx_create(fd), 2);
	igt_assert_ok(igt_try_ctx(fd, LOONGGPU_CTX_OP_QUERY_STATE, 1, &out));
	igt_assert_filled(&out, sizeof(out), 0);
	igt_assert_eq(igt_ctx_flags(fd, 1), 0);
	igt_assert_err(igt_try_ctx(igt_open_render(), LOONGGPU_CTX_OP_FREE_CTX, 1, NULL), EINVAL);

	igt_assert_ok(igt_try_ctx(fd, LOONGGPU_CTX_OP_FREE_CTX, 1, NULL));
	for (uint32_t op = LOONGGPU_CTX_OP_FREE_CTX; op <= LOONGGPU_CTX_OP_QUERY_STATE2; op++) {
		igt_assert_err(igt_try_ctx(fd, op, 1, NULL), EINVAL);
		igt_assert_err(igt_try_ctx(fd, op, 0, NULL), EINVAL);
		igt_assert_err(igt_try_ctx(fd, op, UINT32_MAX, NULL), EINVAL);
	}
	igt_assert_err(igt_try_ctx(fd, 0, 2, NULL), EINVAL);
	igt_assert_err(igt_try_ctx(fd, 5, 2, NULL), EINVAL);
	igt_assert_eq(igt_ctx_flags(fd, 2), 0);
}

static void test_limit(void)
{
	struct igt_gpu *gpu = igt_gpu_open_ours();
	uint32_t ctx;

	for (int i = 1; i < MAX_CONTEXTS; i++)
		igt_ctx_create(gpu->fd);
	igt_assert_err(igt_try_ctx_create(gpu->fd, 0, &ctx), ENOSPC);
	igt_assert_ok(igt_try_ctx(gpu->fd, LOONGGPU_CTX_OP_FREE_CTX, 7, NULL));
	igt_assert_eq(igt_ctx_create(gpu->fd), 7);
}

static void test_jobs_outlive(bool file)
{
	struct igt_gpu *gpu = igt_gpu_open_ours();
	struct igt_buf buf = igt_buf_create(gpu, IGT_PAGE, IGT_GTT);
	struct igt_job *gate = igt_job_create_gated(gpu, IGT_GFX);
	struct igt_job *job = igt_job_create(gpu, IGT_GFX);
	int last;

	for (int i = 0; i < RING_FILLERS; i++)
		igt_job_submit(gate);
	igt_job_write(job, igt_job_use(job, &buf), 1);
	igt_job_submit(job);
	last = igt_job_export(job, LOONGGPU_FENCE_TO_HANDLE_GET_SYNC_FILE_FD);
	if (file) {
		/* A mapping keeps its file open, so these go through other files. */
		struct igt_buf *bufs[] = { &buf, &gate->ib, &job->ib };
		int other = igt_open_render();

		for (size_t i = 0; i < ARRAY_SIZE(bufs); i++) {
			int dmabuf = igt_prime_export(gpu->fd, bufs[i]->handle);

			munmap(bufs[i]->cpu, bufs[i]->size);
			bufs[i]->cpu = igt_gem_mmap(other, igt_prime_import(other, dmabuf),
						    bufs[i]->size);
		}
		igt_gpu_close(gpu);
	} else {
		igt_assert_ok(igt_try_ctx(gpu->fd, LOONGGPU_CTX_OP_FREE_CTX, gpu->ctx, NULL));
	}
	igt_assert(!igt_poll(last, POLLIN, 0));
	igt_job_release(gate);
	igt_assert(igt_poll(last, POLLIN, IGT_PATIENCE));
	igt_assert_eq(buf.cpu[0], 1);
}

static void test_state3(void)
{
	struct igt_gpu *gpu = igt_gpu_open();
	struct drm_loonggpu_ctx_state3 state = igt_ctx_state3(gpu, gpu->ctx);
	struct drm_loonggpu_ctx_state3 expected = {
		.ctx_id = gpu->ctx,
		.reset_epoch = state.reset_epoch,
		.admission_epoch = state.admission_epoch,
		.admission_state = LOONGGPU_CTX_STATE3_ADMISSION_OPEN,
	};

	igt_assert_memeq(&state, &expected, sizeof(state));
	state.ctx_id = IGT_BAD_HANDLE;
	igt_assert_err(igt_try(gpu->fd, CTX_STATE3, &state), EINVAL);
}

static void test_priority_permissions(void)
{
	static const int32_t unnamed[] = { 1, 700, INT32_MIN, INT32_MAX };
	struct igt_gpu *gpu = igt_gpu_open();
	int fd = gpu->fd;
	uint32_t ctx;

	igt_require_root();
	igt_assert_ok(igt_try_ctx_create(fd, LOONGGPU_CTX_PRIORITY_HIGH, &ctx));
	igt_assert_ok(igt_try_ctx_create(fd, LOONGGPU_CTX_PRIORITY_VERY_HIGH, &ctx));
	igt_assert_err(igt_try_ctx_create(fd, LOONGGPU_CTX_PRIORITY_UNSET, &ctx), EINVAL);
	igt_drop_root();
	igt_assert_err(igt_try_ctx_create(fd, LOONGGPU_CTX_PRIORITY_HIGH, &ctx), EACCES);
	igt_assert_err(igt_try_ctx_create(fd, LOONGGPU_CTX_PRIORITY_VERY_HIGH, &ctx), EACCES);
	igt_assert_ok(igt_try_ctx_create(fd, LOONGGPU_CTX_PRIORITY_VERY_LOW, &ctx));
	/* Loongson's driver takes these too, but with a kernel warning. */
	for (size_t i = 0; i < ARRAY_SIZE(unnamed) && gpu->ours; i++)
		igt_assert_ok(igt_try_ctx_create(fd, unnamed[i], &ctx));
}

static struct igt_buf unordered_word(struct igt_gpu *gpu)
{
	return igt_buf_create_flags(gpu, IGT_PAGE, IGT_GTT, LOONGGPU_GEM_CREATE_EXPLICIT_SYNC);
}

/* Queues a job for each context behind a full ring, and returns the one that ran last. */
static uint32_t last_to_run(struct igt_gpu *gpu, uint32_t first_ctx, uint32_t second_ctx)
{
	struct igt_job *gate = igt_job_create_gated(gpu, IGT_GFX), *jobs[2];
	struct igt_buf word = unordered_word(gpu);

	gate->ctx = igt_ctx_create(gpu->fd);
	for (int i = 0; i < RING_FILLERS; i++)
		igt_job_submit(gate);
	igt_job_wait_at_gate(gate);
	igt_assert(igt_job_stays_busy(gate));
	for (int i = 0; i < 2; i++) {
		jobs[i] = igt_job_create(gpu, IGT_GFX);
		jobs[i]->ctx = i ? second_ctx : first_ctx;
		igt_job_write(jobs[i], igt_job_use(jobs[i], &word), jobs[i]->ctx);
		igt_job_submit(jobs[i]);
	}
	igt_job_release(gate);
	igt_job_wait(jobs[0]);
	igt_job_wait(jobs[1]);
	igt_job_wait(gate);
	return word.cpu[0];
}

static void test_priority_order(void)
{
	struct igt_gpu *gpu = igt_gpu_open_ours();
	uint32_t low, high;

	igt_require_root();
	igt_assert_ok(igt_try_ctx_create(gpu->fd, LOONGGPU_CTX_PRIORITY_LOW, &low));
	igt_assert_ok(igt_try_ctx_create(gpu->fd, LOONGGPU_CTX_PRIORITY_HIGH, &high));
	igt_assert_eq(last_to_run(gpu, gpu->ctx, high), gpu->ctx);
	igt_assert_eq(last_to_run(gpu, low, gpu->ctx), low);
}

static int override(int master, uint32_t op, int fd, int32_t priority, uint32_t flags)
{
	union drm_loonggpu_sched args = { .in = { op, fd, priority, flags } };

	return igt_try(master, SCHED, &args);
}

static int open_master(void)
{
	int master = igt_open_card();

	igt_require_f(drmIsMaster(master), "another program is the DRM master");
	return master;
}

/* An override reaches only the contexts that exist. */
static void test_override(void)
{
	struct igt_gpu *gpu = igt_gpu_open_ours();
	int master = open_master();
	uint32_t later;

	igt_assert_ok(override(master, 1, gpu->fd, LOONGGPU_CTX_PRIORITY_LOW, 0));
	later = igt_ctx_create(gpu->fd);
	igt_assert_eq(last_to_run(gpu, gpu->ctx, later), gpu->ctx);
	igt_assert_ok(override(master, 1, gpu->fd, LOONGGPU_CTX_PRIORITY_UNSET, 0));
	igt_assert_ok(igt_try_ctx_create(gpu->fd, LOONGGPU_CTX_PRIORITY_LOW, &later));
	igt_assert_eq(last_to_run(gpu, later, gpu->ctx), later);
}

static void test_bad_overrides(void)
{
	struct igt_gpu *gpu = igt_gpu_open();
	int master = open_master();

	igt_assert_err(override(gpu->fd, 1, gpu->fd, 0, 0), EACCES);
	igt_assert_err(override(igt_open_card(), 1, gpu->fd, 0, 0), EACCES);
	igt_assert_err(override(master, 2, gpu->fd, 0, 0), EINVAL);
	igt_assert_err(override(master, 1, gpu->fd, 0, 1), EINVAL);
	igt_assert_err(override(master, 1, -1, 0, 0), EINVAL);
	if (gpu->ours) {
		igt_assert_err(override(master, 1, gpu->fd, 7, 0), EINVAL);
		igt_assert_err(override(master, 1, open("/dev/null", O_RDONLY), 0, 0), EINVAL);
	}
}

static void test_reserve_vmid(void)
{
	struct igt_gpu *gpu = igt_gpu_open(), *other = igt_gpu_open();
	int third = igt_open_render();

	igt_assert_ok(igt_try_vm(gpu->fd, LOONGGPU_VM_OP_RESERVE_VMID));
	igt_assert_ok(igt_try_vm(gpu->fd, LOONGGPU_VM_OP_RESERVE_VMID));
	igt_assert_ok(igt_try_vm(other->fd, LOONGGPU_VM_OP_UNRESERVE_VMID));
	igt_assert_err(igt_try_vm(other->fd, LOONGGPU_VM_OP_RESERVE_VMID), EINVAL);
	igt_assert_healthy(gpu);
	igt_assert_healthy(other);
	igt_assert_ok(igt_try_vm(gpu->fd, LOONGGPU_VM_OP_UNRESERVE_VMID));

	igt_assert_ok(igt_try_vm(third, LOONGGPU_VM_OP_RESERVE_VMID));
	close(third);
	igt_assert_ok(igt_try_vm(other->fd, LOONGGPU_VM_OP_RESERVE_VMID));
	igt_assert_healthy(other);
	igt_assert_err(igt_try_vm(gpu->fd, 0), EINVAL);
	igt_assert_err(igt_try_vm(gpu->fd, 3), EINVAL);
}

static int semaphore(int fd, uint32_t op, uint64_t *id)
{
	struct drm_loonggpu_hw_sema args = { .id = *id, .ops = op };
	int result = igt_try(fd, HWSEMA_OP, &args);

	*id = args.id;
	return result;
}

static uint64_t get_semaphore(int fd)
{
	uint64_t id = 0;

	igt_assert_ok(semaphore(fd, LOONGGPU_HW_SEMA_GET, &id));
	return id;
}

static void test_semaphores(void)
{
	int fd = igt_open_render(), other = igt_open_render();
	uint64_t id = 0;

	for (int i = 0; i < SEMAPHORES; i++)
		igt_assert_eq(get_semaphore(i < 20 ? fd : other), i);
	igt_assert_err(semaphore(fd, LOONGGPU_HW_SEMA_GET, &id), ENODATA);
	igt_assert_eq_u32(id, UINT32_MAX);
	igt_assert_ok(semaphore(fd, LOONGGPU_HW_SEMA_PUT, &(uint64_t){ 5 }));
	igt_assert_eq(get_semaphore(fd), 5);
	close(other);
	igt_assert_eq(get_semaphore(fd), 20);
}

static void test_semaphore_of_a_job(void)
{
	struct igt_gpu *gpu = igt_gpu_open_ours();
	struct igt_job *job = igt_job_create_gated(gpu, IGT_GFX);
	uint64_t id = get_semaphore(gpu->fd);
	int other = igt_open_render();

	igt_job_submit(job);
	igt_assert_ok(semaphore(gpu->fd, LOONGGPU_HW_SEMA_PUT, &id));
	igt_assert_eq(get_semaphore(other), id + 1);
	igt_job_release(job);
	igt_job_wait(job);
	igt_assert_eq(get_semaphore(other), id);
}

static void test_bad_semaphores(void)
{
	int fd = igt_gpu_open_ours()->fd, other = igt_open_render();
	uint64_t id = get_semaphore(fd);

	igt_assert_err(semaphore(other, LOONGGPU_HW_SEMA_PUT, &id), EPERM);
	igt_assert_err(semaphore(fd, LOONGGPU_HW_SEMA_PUT, &(uint64_t){ id + 1 }), EINVAL);
	igt_assert_err(semaphore(fd, LOONGGPU_HW_SEMA_PUT, &(uint64_t){ SEMAPHORES }), EINVAL);
	igt_assert_err(semaphore(fd, LOONGGPU_HW_SEMA_PUT, &(uint64_t){ 1ULL << 32 | id }), EINVAL);
	igt_assert_err(semaphore(fd, 0, &id), EINVAL);
	igt_assert_err(semaphore(fd, 3, &id), EINVAL);
	igt_assert_eq(get_semaphore(other), id + 1);
}

igt_main
{
	igt_subtest("life")
		test_life();
	igt_subtest("limit")
		test_limit();
	igt_subtest("jobs-outlive-context")
		test_jobs_outlive(false);
	igt_subtest("jobs-outlive-file")
		test_jobs_outlive(true);
	igt_subtest("state3")
		test_state3();
	igt_subtest("priority-permissions")
		test_priority_permissions();
	igt_subtest("priority-order")
		test_priority_order();
	igt_subtest("override")
		test_override();
	igt_subtest("bad-overrides")
		test_bad_overrides();
	igt_subtest("reserve-vmid")
		test_reserve_vmid();
	igt_subtest("semaphores")
		test_semaphores();
	igt_subtest("semaphore-of-a-job")
		test_semaphore_of_a_job();
	igt_subtest("bad-semaphores")
		test_bad_semaphores();
}
