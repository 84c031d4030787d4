// SPDX-License-Identifier: MIT
/* More clients than there are hardware address spaces. All use the same GPU addresses. */

#include <stdatomic.h>

#include "igt.h"

#define CLIENT_VMIDS	3
#define IN_FLIGHT	4
#define BLOCK		1024

/* One job in flight: it copies a block through VRAM, or on the graphics engine writes a word. */
struct slot {
	struct igt_job *job;
	struct igt_buf in, video, out;
	uint64_t key;
};

static void start(struct slot *slot, uint64_t key)
{
	struct igt_job *job = slot->job;

	slot->key = key;
	igt_job_reset(job);
	if (job->engine == IGT_DMA) {
		igt_pattern_fill(slot->in.cpu, BLOCK, key);
		/* The second half of @out gets what the previous job left in VRAM. */
		igt_job_copy(job, slot->out.va + BLOCK, slot->video.va, BLOCK);
		igt_job_copy(job, igt_job_use(job, &slot->video), igt_job_use(job, &slot->in),
			     BLOCK);
		igt_job_copy(job, igt_job_use(job, &slot->out), slot->video.va, BLOCK);
	} else {
		igt_job_write(job, igt_job_use(job, &slot->out), key);
	}
	igt_job_submit(job);
}

static void finish(const struct slot *slot, bool first)
{
	igt_job_wait(slot->job);
	if (slot->job->engine == IGT_GFX) {
		igt_assert_eq_u32(slot->out.cpu[0], slot->key);
		return;
	}
	igt_assert_pattern(slot->out.cpu, BLOCK, slot->key);
	if (first)
		igt_assert_filled(slot->out.cpu + BLOCK / 4, BLOCK, 0);
	else
		igt_assert_pattern(slot->out.cpu + BLOCK / 4, BLOCK, slot->key - IN_FLIGHT);
}

static void run_client(uint32_t client, uint32_t jobs, int start_line)
{
	struct igt_gpu *gpu = igt_gpu_open();
	struct slot slots[IN_FLIGHT];

	for (int i = 0; i < IN_FLIGHT; i++)
		slots[i] = (struct slot){
			.job = igt_job_create(gpu, i == 1 ? IGT_GFX : IGT_DMA),
			.in = igt_buf_create(gpu, IGT_PAGE, IGT_GTT),
			.video = igt_buf_create(gpu, IGT_PAGE, IGT_VRAM),
			.out = igt_buf_create(gpu, IGT_PAGE, IGT_GTT),
		};
	igt_assert_eq(read(start_line, &(char){ 0 }, 1), 0);

	for (uint32_t i = 0; i < jobs + IN_FLIGHT; i++) {
		if (i >= IN_FLIGHT)
			finish(&slots[i % IN_FLIGHT], i < 2 * IN_FLIGHT);
		if (i < jobs)
			start(&slots[i % IN_FLIGHT], (client + 1) << 24 | i);
	}
}

static void test_processes(int clients, uint32_t total)
{
	int start_line[2];

	igt_gpu_close(igt_gpu_open());
	igt_assert_sys(pipe(start_line));
	igt_fork(child, clients) {
		close(start_line[1]);
		run_client(child, total / clients, start_line[0]);
	}
	close(start_line[1]);
	igt_waitchildren();
}

/* Jobs at gates hold every VMID. Were one taken away, its write would land in another file. */
static void test_vmid_kept_while_busy(void)
{
	struct igt_job *jobs[CLIENT_VMIDS + 1];
	struct igt_buf bufs[CLIENT_VMIDS + 1];

	for (int i = 0; i <= CLIENT_VMIDS; i++) {
		struct igt_gpu *gpu = igt_gpu_open_ours();

		bufs[i] = igt_buf_create(gpu, IGT_PAGE, IGT_GTT);
		jobs[i] = i < CLIENT_VMIDS ? igt_job_create_gated(gpu, IGT_GFX) :
					     igt_job_create(gpu, IGT_DMA);
		igt_job_write(jobs[i], igt_job_use(jobs[i], &bufs[i]), 100 + i);
	}
	for (int i = 0; i <= CLIENT_VMIDS; i++) {
		igt_job_submit(jobs[i]);
		igt_job_wait_at_gate(jobs[0]);
		igt_assert(igt_job_stays_busy(jobs[0]));
	}
	for (int i = 0; i <= CLIENT_VMIDS; i++) {
		igt_job_release(jobs[i]);
		igt_job_wait(jobs[i]);
		igt_assert_eq(bufs[i].cpu[0], 100 + i);
	}
}

/* Clients that never let their VMIDs go idle must not starve a newcomer. */
static void test_newcomer_gets_a_vmid(void)
{
	const int hogs = 4;
	struct igt_gpu *gpu = igt_gpu_open();
	atomic_int *running = igt_shared_memory(sizeof(*running));
	atomic_int *stop = igt_shared_memory(sizeof(*stop));

	igt_fork(child, hogs) {
		struct igt_job *job = igt_job_create(igt_gpu_open(), child % 2 ? IGT_GFX : IGT_DMA);

		igt_job_run(job);
		++*running;
		while (!*stop)
			igt_job_submit(job);
	}
	igt_assert(igt_wait_until(*running == hogs));
	igt_assert_healthy(gpu);
	*stop = 1;
	igt_waitchildren();
}

igt_main
{
	igt_subtest("vmid-kept-while-busy")
		test_vmid_kept_while_busy();
	igt_subtest("newcomer-gets-a-vmid")
		test_newcomer_gets_a_vmid();
	igt_subtest("8-processes-400-jobs")
		test_processes(8, 400);
	igt_slow_subtest("16-processes-10000-jobs")
		test_processes(16, 10000);
}
