// SPDX-License-Identifier: MIT
/* Kernels that read the process's own memory, whose pages change between dispatches. */

#include <pthread.h>
#include <stdatomic.h>

#include "igt_compute.h"
#include "igt_recovery.h"

#define ROUNDS		20
#define MAX_INPUTS	2

/* Stores the sum of the words at the third and the fourth argument. */
#define KERNEL_SUM \
	"load_s_flat_w4 s[16:19], s[6:7], 0, 16\ncheck k\n" \
	".rept 4, i\nv_mov_b32 p0, v[8 + i], s[16 + i]\n.endr\n" \
	"load_v_flat_b32 p0, v6, v[8:9], 0 bl1\nload_v_flat_b32 p0, v7, v[10:11], 0 bl1\n" \
	"check vm\nv_add_u32 p0, v6, v6, v7, vcc(s0)\n" IGT_KERNEL_STORE

struct inputs {
	struct igt_compute client;
	struct lgpu_kernel *kernel;
	unsigned int count;
	uint32_t *memory[MAX_INPUTS];
	struct lgpu_bo *bos[MAX_INPUTS + 1];
};

static struct inputs open_inputs(unsigned int count)
{
	struct inputs in = { .client = igt_compute_open(0, IGT_GTT), .count = count };

	for (unsigned int i = 0; i < count; i++) {
		in.memory[i] = mmap(NULL, MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
				    -1, 0);
		igt_assert(in.memory[i] != MAP_FAILED);
		igt_assert_ok(lgpu_bo_from_memory(in.client.device, in.memory[i], MIB, false,
						  &in.bos[i]));
	}
	in.bos[count] = in.client.bo;
	in.kernel = igt_kernel(&in.client, KERNEL_SUM);
	return in;
}

static int try_sum(const struct inputs *in)
{
	const struct lgpu_grid grid = { { 1, 1, 1 }, { 1, 1, 1 } };
	const uint64_t arguments[] = { lgpu_bo_address(in->client.bo), 0,
				       lgpu_bo_address(in->bos[0]),
				       lgpu_bo_address(in->bos[in->count - 1]) };

	return lgpu_queue_dispatch(in->client.queue, in->kernel, &grid, arguments,
				   sizeof(arguments), in->bos, in->count + 1) ?:
	       lgpu_queue_wait(in->client.queue, IGT_PATIENCE);
}

static void renew(const struct inputs *in, uint32_t round)
{
	for (unsigned int i = 0; i < in->count; i++) {
		igt_assert_sys(madvise(in->memory[i], MIB, MADV_DONTNEED));
		in->memory[i][0] = round << 8 * i;
	}
}

static void assert_sum(const struct inputs *in)
{
	igt_assert_ok(try_sum(in));
	igt_assert_eq_u32(in->client.words[0], in->memory[0][0] + in->memory[in->count - 1][0]);
}

static void test_dropped_pages(unsigned int count)
{
	struct inputs in = open_inputs(count);

	for (uint32_t round = 0; round < ROUNDS; round++) {
		if (round)
			renew(&in, round);
		assert_sum(&in);
	}
}

/* A ring's job is the first to need the new pages, beside a queue that has the old ones. */
static void test_dropped_pages_in_a_job(void)
{
	struct inputs in = open_inputs(MAX_INPUTS);
	struct lgpu_job *job = igt_lgpu_job(igt_lgpu_context(in.client.device), IGT_DMA);

	for (uint32_t round = 1; round < ROUNDS; round++) {
		renew(&in, round);
		for (unsigned int i = 0; i < in.count; i++)
			lgpu_job_copy(job, in.client.bo, 64 + 4 * i, in.bos[i], 0, 4);
		igt_lgpu_run(job);
		igt_assert_memeq(in.client.words + 16, ((uint32_t[]){ round, round << 8 }), 8);
		assert_sum(&in);
	}
}

static atomic_bool finished;

/* Each of these jobs pauses the queue and resumes it. */
static void *move_pages(void *device)
{
	struct lgpu_job *job = igt_lgpu_job(igt_lgpu_context(device), IGT_DMA);
	void *memory = mmap(NULL, IGT_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
			    0);
	struct lgpu_bo *bo;

	igt_assert_ok(lgpu_bo_from_memory(device, memory, IGT_PAGE, false, &bo));
	while (!finished) {
		igt_assert_sys(madvise(memory, IGT_PAGE, MADV_DONTNEED));
		lgpu_job_write(job, bo, 0, 1);
		igt_lgpu_run(job);
	}
	return NULL;
}

static void test_dropped_pages_beside_moves(void)
{
	struct inputs in = open_inputs(MAX_INPUTS);
	pthread_t thread;

	igt_assert_eq(pthread_create(&thread, NULL, move_pages, in.client.device), 0);
	for (uint32_t round = 1; round < 5 * ROUNDS; round++) {
		renew(&in, round);
		assert_sum(&in);
	}
	finished = true;
	igt_assert_eq(pthread_join(thread, NULL), 0);
}

static void test_memory_is_gone(void)
{
	struct inputs in;

	igt_gpu_open_for_hangs();
	in = open_inputs(MAX_INPUTS);
	assert_sum(&in);
	igt_assert(mmap(in.memory[1], MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
			0) != MAP_FAILED);
	/* That matters only to a kernel that touches it. */
	igt_compute_assert_healthy(&in.client);
	igt_assert_err(try_sum(&in), EFAULT);
}

igt_main
{
	igt_subtest("dropped-pages-one-input")
		test_dropped_pages(1);
	igt_subtest("dropped-pages-two-inputs")
		test_dropped_pages(2);
	igt_subtest("dropped-pages-in-a-job")
		test_dropped_pages_in_a_job();
	igt_subtest("dropped-pages-beside-moves")
		test_dropped_pages_beside_moves();
	igt_subtest("memory-is-gone")
		test_memory_is_gone();
}
