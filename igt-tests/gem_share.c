// SPDX-License-Identifier: MIT
/*
 * One user takes all the memory that it can, or blocks an engine, and another still works.
 * A job at a gate times out in the end, so whatever comes before its good end did not wait for it.
 */

#include <pthread.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "igt_recovery.h"
#include "igt_screen.h"
#include "igt_users.h"

#define CGROUPS		"/tmp/loonggpu-cgroups"
#define CGROUP		CGROUPS "/loonggpu-test"
#define CGROUP_LIMIT	(64 * MIB)
#define COMPRESSED	(1 << LOONGGPU_GEM_CREATE_COMPRESSED_SHIFT)
#define RING_JOBS	8
/* Lets another thread get to where it waits. If it is late, the test only proves less. */
#define HEAD_START_US	100000

static uint64_t ram_bytes(void)
{
	return igt_meminfo("MemTotal");
}

/* The module's copy of it takes 8 MiB. */
static struct igt_job *create_long_job(struct igt_gpu *gpu)
{
	struct igt_buf nops = igt_buf_create(gpu, MIB, IGT_GTT);
	struct igt_job *job = igt_job_create(gpu, IGT_DMA);

	igt_job_nop(job);
	for (size_t i = 0; i < MIB / 4; i++)
		nops.cpu[i] = job->ib.cpu[0];
	for (int i = 0; i < 8; i++)
		igt_job_call(job, nops.va, MIB / 4);
	return job;
}

static void test_system_memory(uint32_t domains)
{
	struct igt_gpu *greedy = igt_gpu_open_as(IGT_GREEDY_UID);
	struct igt_job *long_job = create_long_job(greedy);
	uint64_t vram = domains == IGT_VRAM ? igt_memory_info(greedy->fd).vram.total_heap_size : 0;
	uint64_t held = igt_hoard(greedy, vram + ram_bytes() / 4 * 3, domains, 0);
	struct igt_screen *screen;

	igt_note("%llu MiB", held / MIB);
	igt_assert_lt(held, vram + ram_bytes() / 4 * 3);
	/* More files win it no more than the newcomers' part of its own share. */
	for (int i = 0; i < 16; i++)
		held += igt_hoard(igt_gpu_open_as(IGT_GREEDY_UID), 16 * MIB, IGT_GTT, 0);
	igt_assert_lt(held, vram + ram_bytes() / 4 * 3);
	igt_assert_err(igt_job_try_submit(long_job), ENOMEM);

	igt_fork(child, 1) {
		void *memory = igt_shared_memory(16 * MIB);

		igt_pattern_fill(memory, 16 * MIB, 1);
		igt_assert_newcomer_works(IGT_HONEST_UID);
		igt_assert_pattern(memory, 16 * MIB, 1);
	}
	igt_waitchildren();
	screen = igt_screen_light();
	igt_screen_assert_intact(screen);
	igt_screen_close(screen);
	igt_assert_eq(igt_kmsg_count("*Out of memory*"), 0);
}

/* Others have half of RAM, so that runs out before the user's share does. */
static void test_many_newcomers(void)
{
	uint64_t half = igt_meminfo("MemAvailable") / 2;
	char *others = igt_shared_memory(half);

	for (uint64_t at = 0; at < half; at += getpagesize())
		others[at] = 1;
	while (igt_hoard(igt_gpu_open_as(IGT_GREEDY_UID), 12 * MIB, IGT_GTT, 0))
		igt_assert_lt(ram_bytes() / 64, igt_meminfo("MemAvailable"));
	igt_assert_newcomer_works(IGT_HONEST_UID);
}

/* Such a buffer gets its pages only when it is touched, but the kernel has a list for them. */
static void test_untouched(void)
{
	struct igt_gpu *greedy = igt_gpu_open_as(IGT_GREEDY_UID);
	int result;

	do {
		result = igt_try_gem_create(greedy->fd, ram_bytes() / 2, LOONGGPU_GEM_DOMAIN_CPU, 0,
					    NULL);
	} while (!result && igt_meminfo("MemAvailable") > ram_bytes() / 16);
	igt_assert_err(result, ENOMEM);
	igt_assert_newcomer_works(IGT_HONEST_UID);
}

static void remove_cgroup(void *unused)
{
	igt_write("0", CGROUPS "/cgroup.procs");
	rmdir(CGROUP);
	umount(CGROUPS);
	rmdir(CGROUPS);
}

static void enter_cgroup(void)
{
	igt_require_root();
	igt_require_emulator();
	mkdir(CGROUPS, 0700);
	igt_on_exit(remove_cgroup, NULL);
	igt_require_f(!mount("none", CGROUPS, "cgroup2", 0, NULL) &&
		      !igt_write("+memory", CGROUPS "/cgroup.subtree_control"),
		      "the kernel lacks memory cgroups");
	igt_assert_sys(mkdir(CGROUP, 0700));
	igt_assert_ok(igt_write(igt_format("%llu", CGROUP_LIMIT), CGROUP "/memory.max"));
	igt_assert_ok(igt_write("0", CGROUP "/cgroup.procs"));
}

static void leave_cgroup(void)
{
	igt_assert_ok(igt_write("0", CGROUPS "/cgroup.procs"));
}

static void test_cgroup(void)
{
	struct igt_gpu *greedy = igt_gpu_open_as(IGT_GREEDY_UID);
	uint64_t held;

	enter_cgroup();
	held = igt_hoard(greedy, 2 * CGROUP_LIMIT, IGT_GTT, 0);
	leave_cgroup();
	igt_assert_lt(CGROUP_LIMIT / 2, held);
	igt_assert_lte(held, CGROUP_LIMIT);
	igt_assert_newcomer_works(IGT_HONEST_UID);
}

/* The pages are the owner's even if another makes them necessary. What does not fit stays. */
static void test_cgroup_evicted(void)
{
	struct igt_gpu *greedy = igt_gpu_open_as(IGT_GREEDY_UID);
	uint64_t held;

	enter_cgroup();
	held = igt_hoard(greedy, CGROUP_LIMIT / 2 * 3, IGT_VRAM, 0);
	leave_cgroup();
	igt_evict_vram();
	igt_assert_lt(CGROUP_LIMIT / 2, igt_read_u64(CGROUP "/memory.current"));
	igt_assert_lte(held - CGROUP_LIMIT, igt_fdinfo(greedy->fd, "drm-resident-vram"));
	igt_assert_newcomer_works(IGT_HONEST_UID);
}

static void test_page_tables(void)
{
	struct igt_gpu *honest = igt_gpu_open_as(IGT_HONEST_UID);
	uint32_t handle = igt_gem_create(honest->fd, IGT_PAGE, IGT_GTT, 0);

	for (int file = 0; file < 4; file++) {
		struct igt_gpu *greedy = igt_gpu_open_as(IGT_GREEDY_UID);
		uint32_t page = igt_gem_create(greedy->fd, IGT_PAGE, IGT_GTT, 0);
		int result = 0;

		for (uint64_t va = 32 * MIB; !result; va += 32 * MIB)
			result = igt_try_va(greedy->fd, LOONGGPU_VA_OP_MAP, page, va, 0, IGT_PAGE,
					    IGT_READ_WRITE);
		igt_assert_err(result, ENOMEM);
	}
	igt_assert_newcomer_works(IGT_HONEST_UID);
	igt_assert_newcomer_works(IGT_GREEDY_UID);

	/* Another user gets more than a newcomer's part. */
	for (uint64_t i = 1; i <= 288 * KIB / getpagesize(); i++)
		igt_assert_ok(igt_try_va(honest->fd, LOONGGPU_VA_OP_MAP, handle, i << 32,
					 0, IGT_PAGE, IGT_READ_WRITE));
	igt_assert_healthy(honest);
}

static void test_blocked_dma(void)
{
	struct igt_gpu *greedy = igt_gpu_open_as(IGT_GREEDY_UID);
	struct igt_gpu *honest = igt_gpu_open_as(IGT_HONEST_UID);
	struct igt_buf moved = igt_buf_create(honest, MIB, IGT_VRAM), fresh;
	struct igt_job *jobs[RING_JOBS];
	pid_t waiter;

	igt_pattern_fill(moved.cpu, MIB, 1);
	for (int i = 0; i < RING_JOBS; i++)
		jobs[i] = igt_job_create_gated(greedy, IGT_DMA);
	for (int i = 0; i < RING_JOBS; i++)
		igt_job_submit(jobs[i]);
	igt_job_wait_at_gate(jobs[0]);

	/* Only XDMA can clear a compressed buffer. That wait can be killed, and holds nobody up. */
	waiter = igt_fork_child();
	if (!waiter) {
		igt_gem_create(honest->fd, 128 * KIB, IGT_VRAM, COMPRESSED);
		igt_success();
	}
	usleep(HEAD_START_US);
	fresh = igt_buf_create(honest, 128 * KIB, IGT_VRAM);
	igt_assert_filled(fresh.cpu, fresh.size, 0);
	igt_assert_ok(igt_try_gem_place(honest->fd, moved.handle, IGT_GTT));
	igt_gpu_write(honest, IGT_GFX, &moved, moved.va + MIB - 4, 7);
	igt_assert_pattern(moved.cpu, MIB - 8, 1);
	igt_assert_eq(igt_fdinfo(honest->fd, "drm-resident-vram"), fresh.size);
	igt_assert_sys(kill(waiter, SIGKILL));
	igt_assert_sys(waitpid(waiter, NULL, 0));

	for (int i = 0; i < RING_JOBS; i++)
		igt_job_release(jobs[i]);
	for (int i = 0; i < RING_JOBS; i++)
		igt_job_wait(jobs[i]);
	igt_assert_newcomer_works(IGT_HONEST_UID);
}

static struct igt_buf compressed;

static void *create_compressed(void *gpu)
{
	/* The driver clears it in three parts. */
	compressed = igt_buf_create_flags(gpu, 20 * MIB, IGT_VRAM, COMPRESSED);
	return NULL;
}

/* The first job ends, by itself or as hung. The second would hang if the clear waited for it. */
static void test_compressed_behind_dma(bool hangs)
{
	struct igt_gpu *honest = igt_gpu_open_as(IGT_HONEST_UID);
	struct igt_buf seen = igt_buf_create(honest, MIB, IGT_GTT);
	struct igt_job *jobs[RING_JOBS];
	pthread_t thread;

	igt_gpu_close(igt_gpu_open_for_hangs());
	igt_set_lockup_timeout(hangs ? 3 * IGT_SHORT_TIMEOUT_MS : 10000);
	for (int i = 0; i < RING_JOBS; i++) {
		jobs[i] = igt_job_create_gated(i ? jobs[0]->gpu : igt_gpu_open_as(IGT_GREEDY_UID),
					       IGT_DMA);
		jobs[i]->ctx = igt_ctx_create(jobs[i]->gpu->fd);
	}
	for (int i = 0; i < RING_JOBS; i++)
		igt_job_submit(jobs[i]);
	igt_job_wait_at_gate(jobs[0]);

	igt_assert_eq(pthread_create(&thread, NULL, create_compressed, honest), 0);
	usleep(10 * HEAD_START_US);
	if (!hangs)
		igt_job_release(jobs[0]);
	igt_assert_eq(pthread_join(thread, NULL), 0);

	for (int i = 1; i < RING_JOBS; i++)
		igt_job_release(jobs[i]);
	igt_assert_err(igt_job_try_wait(jobs[0]), hangs ? ETIME : 0);
	for (int i = 1; i < RING_JOBS; i++)
		igt_job_wait(jobs[i]);
	igt_pattern_fill(seen.cpu, MIB, 1);
	igt_gpu_copy(honest, &seen, &compressed);
	igt_assert_filled(seen.cpu, MIB, 0);
}

static struct igt_gpu *closer;
static struct igt_buf busy;

static void *remap(void *unused)
{
	igt_assert_ok(igt_try_va(closer->fd, LOONGGPU_VA_OP_REPLACE, busy.handle, busy.va, 0,
				 busy.size, IGT_READ_WRITE));
	return NULL;
}

static void *allocate(void *other)
{
	struct igt_gpu *gpu = other;
	struct igt_buf buf = igt_buf_create(gpu, busy.size, IGT_VRAM);

	igt_gpu_write(gpu, IGT_DMA, &buf, buf.va, 2);
	igt_assert_eq(buf.cpu[0], 2);
	return NULL;
}

static void *allocate_compressed(void *other)
{
	igt_gem_create(((struct igt_gpu *)other)->fd, busy.size, IGT_VRAM, COMPRESSED);
	return NULL;
}

/* Each round briefly locks all of the file's always-valid buffers. */
static void map_and_close(uint64_t nanoseconds)
{
	for (uint64_t end = igt_now() + nanoseconds; igt_now() < end;) {
		struct igt_buf buf = igt_buf_create(closer, IGT_PAGE, IGT_GTT);

		igt_buf_free(closer, &buf);
	}
}

static void test_close_beside(void *(*neighbour)(void *other), uint64_t churn_ns)
{
	struct igt_gpu *other = igt_gpu_open_as(IGT_GREEDY_UID);
	uint64_t size = igt_memory_info(other->fd).vram.usable_heap_size / 8 * 5 & -IGT_PAGE;
	struct igt_buf unused;
	struct igt_job *job;
	pthread_t thread;

	closer = igt_gpu_open_as(IGT_HONEST_UID);
	unused = igt_buf_create(closer, IGT_PAGE, IGT_GTT);
	busy = igt_buf_create_flags(closer, size, IGT_VRAM, LOONGGPU_GEM_CREATE_VM_ALWAYS_VALID |
							   LOONGGPU_GEM_CREATE_DISCARDABLE);
	job = igt_job_create_gated(closer, IGT_GFX);
	igt_job_write(job, busy.va, 1);
	igt_job_write(job, job->ib.va + IGT_PAGE / 2, 1);
	igt_job_submit(job);
	igt_job_wait_at_gate(job);

	igt_assert_eq(pthread_create(&thread, NULL, neighbour, other), 0);
	usleep(HEAD_START_US);
	igt_buf_free(closer, &unused);
	map_and_close(churn_ns);
	igt_job_release(job);
	igt_job_wait(job);
	igt_assert_eq(job->ib.cpu[IGT_PAGE / 8], 1);
	igt_assert_eq(pthread_join(thread, NULL), 0);
}

static void *allocate_always_valid(void *unused)
{
	igt_gem_create(closer->fd, 128 * KIB, IGT_VRAM,
		       COMPRESSED | LOONGGPU_GEM_CREATE_VM_ALWAYS_VALID);
	return NULL;
}

static void *touch(void *unused)
{
	busy.cpu[0] = 1;
	return NULL;
}

/* Always-valid buffers share their fences, so the first touch of one waits for another's clear. */
static void test_close_beside_fault(void)
{
	struct igt_job *job = igt_job_create_gated(igt_gpu_open_as(IGT_GREEDY_UID), IGT_DMA);
	pthread_t threads[2];
	struct igt_buf unused;

	closer = igt_gpu_open_as(IGT_HONEST_UID);
	unused = igt_buf_create(closer, IGT_PAGE, IGT_GTT);
	busy = igt_buf_create_flags(closer, IGT_PAGE, IGT_GTT, LOONGGPU_GEM_CREATE_VM_ALWAYS_VALID);
	igt_job_submit(job);
	igt_job_wait_at_gate(job);

	igt_assert_eq(pthread_create(&threads[0], NULL, allocate_always_valid, NULL), 0);
	usleep(HEAD_START_US);
	igt_assert_eq(pthread_create(&threads[1], NULL, touch, NULL), 0);
	usleep(HEAD_START_US);
	igt_buf_free(closer, &unused);
	igt_job_release(job);
	igt_job_wait(job);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		igt_assert_eq(pthread_join(threads[i], NULL), 0);
	igt_assert_eq(busy.cpu[0], 1);
}

igt_main
{
	igt_slow_subtest("all-of-gtt")
		test_system_memory(IGT_GTT);
	igt_slow_subtest("all-of-both-heaps")
		test_system_memory(IGT_VRAM);
	igt_slow_subtest("many-newcomers")
		test_many_newcomers();
	igt_slow_subtest("untouched")
		test_untouched();
	igt_subtest("cgroup")
		test_cgroup();
	igt_subtest("cgroup-evicted")
		test_cgroup_evicted();
	igt_slow_subtest("page-tables")
		test_page_tables();
	igt_subtest("blocked-dma")
		test_blocked_dma();
	igt_slow_subtest("compressed-behind-hangs")
		test_compressed_behind_dma(true);
	igt_slow_subtest("compressed-behind-slow-jobs")
		test_compressed_behind_dma(false);
	igt_subtest("close-beside-remap")
		test_close_beside(remap, 0);
	igt_subtest("close-beside-allocation")
		test_close_beside(allocate, 0);
	igt_subtest("close-beside-wait-for-vram")
		test_close_beside(allocate_compressed, 0);
	igt_subtest("churn-beside-wait-for-vram")
		test_close_beside(allocate_compressed, NSEC_PER_SEC);
	igt_subtest("close-beside-fault")
		test_close_beside_fault();
}
