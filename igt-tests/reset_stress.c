// SPDX-License-Identifier: MIT
/* Many failures in a row, beside a client that checks its results and a display that flips. */

#include <signal.h>
#include <sys/wait.h>

#include "igt_load.h"
#include "igt_recovery.h"
#include "igt_screen.h"

static uint64_t state;

/* Hangs take a time-out each, so they are one in four. */
static void test_hangs_and_faults(unsigned int rounds)
{
	struct igt_gpu *gpu = igt_gpu_open_for_hangs(), *bystander = igt_gpu_open();
	struct igt_buf mark = igt_buf_create(bystander, IGT_PAGE, IGT_GTT);
	uint64_t resets = igt_resets(gpu);
	struct igt_screen *screen;
	struct igt_load *load;

	igt_set_lockup_timeout(IGT_SHORT_TIMEOUT_MS);
	load = igt_load_start(true);
	screen = igt_screen_light();
	igt_screen_start_flipping(screen);
	state = igt_seed();
	for (unsigned int round = 1; round <= rounds; round++) {
		uint32_t engine = igt_random_below(&state, 2) ? IGT_GFX : IGT_DMA;
		struct igt_job *bad = igt_job_create_gated(gpu, engine);
		struct igt_job *waiting = igt_job_create(bystander, engine);
		bool hangs = round % 4 == 0;

		bad->ctx = igt_ctx_create(gpu->fd);
		igt_job_write(bad, IGT_UNMAPPED_VA, 0xbad);
		igt_job_write(waiting, igt_job_use(waiting, &mark), round);
		igt_job_submit(bad);
		igt_job_wait_at_gate(bad);
		igt_job_submit(waiting);
		if (!hangs)
			igt_job_release(bad);
		igt_assert_err(igt_job_try_wait(bad), hangs ? ETIME : EFAULT);
		igt_job_wait(waiting);
		igt_assert_eq(mark.cpu[0], round);

		igt_load_assert_progress(load);
		igt_screen_assert_flipping(screen);
		igt_job_free(bad);
		igt_job_free(waiting);
	}
	igt_assert_eq(igt_resets(gpu), resets + rounds);
	igt_screen_assert_intact(screen);
	igt_screen_close(screen);
	igt_load_stop(load);
}

/* Goes through all that a client does, for ever, with jobs in flight most of the time. */
static void IGT_NORETURN busy_client(void)
{
	void *memory = aligned_alloc(IGT_PAGE, MIB);

	for (;;) {
		struct igt_gpu *gpu = igt_gpu_open();
		struct igt_buf video = igt_buf_create(gpu, MIB, IGT_VRAM), user;
		struct igt_job *dma = igt_job_create(gpu, IGT_DMA), *gfx = igt_job_create(gpu,
											  IGT_GFX);

		igt_assert_ok(igt_try_userptr(gpu->fd, memory, MIB, LOONGGPU_GEM_USERPTR_REGISTER,
					      &user.handle));
		user = igt_buf_bind(gpu, user.handle, MIB);
		igt_job_copy(dma, igt_job_use(dma, &user), igt_job_use(dma, &video), MIB);
		igt_job_write(gfx, igt_job_use(gfx, &video), 1);
		for (int i = 0; i < 8; i++) {
			igt_job_submit(dma);
			igt_job_submit(gfx);
			if (i % 4 == 1)
				igt_assert_ok(igt_try_gem_place(gpu->fd, video.handle,
								i == 1 ? IGT_GTT : IGT_VRAM));
		}
		close(igt_prime_export(gpu->fd, video.handle));
		igt_buf_free(gpu, &video);
		igt_job_free(dma);
		igt_job_free(gfx);
		igt_gpu_close(gpu);
	}
}

/* How long one pass takes differs a hundredfold between machines, so the delays do too. */
static void kill_a_client(void)
{
	pid_t pid = igt_fork_child();
	int status;

	if (!pid)
		busy_client();
	usleep(igt_random_below(&state, 4000U << igt_random_below(&state, 8)));
	kill(pid, SIGKILL);
	igt_assert_sys(waitpid(pid, &status, 0));
	igt_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

static void test_kills(unsigned int rounds)
{
	struct igt_gpu *gpu = igt_gpu_open_ours();
	uint64_t vram = igt_settled_usage(gpu->fd, LOONGGPU_INFO_VRAM_USAGE);
	uint64_t gtt = igt_settled_usage(gpu->fd, LOONGGPU_INFO_GTT_USAGE);
	uint64_t resets = igt_resets(gpu);
	struct igt_load *load = igt_load_start(false);

	state = igt_seed();
	while (rounds--)
		kill_a_client();
	igt_load_assert_progress(load);
	igt_load_stop(load);
	igt_assert_eq(igt_resets(gpu), resets);
	igt_assert(igt_wait_until(igt_info_u64(gpu->fd, LOONGGPU_INFO_VRAM_USAGE) <= vram));
	igt_assert(igt_wait_until(igt_info_u64(gpu->fd, LOONGGPU_INFO_GTT_USAGE) <= gtt));
}

igt_main
{
	igt_subtest("10-kills")
		test_kills(10);
	igt_slow_subtest("100-kills")
		test_kills(100);
	igt_slow_subtest("100-hangs-and-faults")
		test_hangs_and_faults(100);
}
