// SPDX-License-Identifier: MIT
/* What becomes of a queued job when its process ends. */

#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "igt.h"

#define FILLED	0xf111ed00U
/* Which thread closes the file last is up to the kernel. */
#define ROUNDS	5

enum ending { EXIT, EXIT_IN_THREAD, EXIT_WITH_ERROR, KILLED, HEIR_KILLED };

static void *idle(void *unused)
{
	pause();
	return NULL;
}

static void *leave(void *unused)
{
	_exit(0);
}

static void queue_and_end(int dmabuf, enum ending ending)
{
	struct igt_gpu *gpu = igt_gpu_open();
	struct igt_buf buf = igt_buf_bind(gpu, igt_prime_import(gpu->fd, dmabuf), IGT_PAGE);
	struct igt_job *job = igt_job_create(gpu, IGT_DMA);
	pid_t submitter = getpid();
	pthread_t thread;

	igt_job_fill(job, igt_job_use(job, &buf), FILLED, IGT_PAGE);
	igt_job_submit(job);
	if (ending == HEIR_KILLED && !fork()) {
		while (getppid() == submitter)
			usleep(1000);
		raise(SIGKILL);
	}
	for (int i = 0; i < 3; i++)
		igt_assert_eq(pthread_create(&thread, NULL, idle, NULL), 0);
	if (ending == EXIT_IN_THREAD) {
		igt_assert_eq(pthread_create(&thread, NULL, leave, NULL), 0);
		pause();
	}
	if (ending == KILLED)
		raise(SIGKILL);
	_exit(ending == EXIT_WITH_ERROR ? 3 : 0);
}

static void test_ending(enum ending ending)
{
	struct igt_gpu *gpu = igt_gpu_open_ours();
	struct igt_buf buf = igt_buf_create(gpu, IGT_PAGE, IGT_GTT);
	int dmabuf = igt_prime_export(gpu->fd, buf.handle);

	/* The heir is to be waited for too. */
	igt_assert_sys(prctl(PR_SET_CHILD_SUBREAPER, 1));
	for (int round = 0; round < ROUNDS; round++) {
		struct igt_job *gate = igt_job_create_gated(gpu, IGT_GFX);
		int status;
		pid_t child;

		buf.cpu[0] = 0;
		igt_job_use(gate, &buf);
		igt_job_submit(gate);
		child = fork();
		igt_assert_sys(child);
		if (!child)
			queue_and_end(dmabuf, ending);
		igt_assert_eq(waitpid(child, &status, 0), child);
		igt_assert_eq(status, ending == KILLED ? SIGKILL :
				      ending == EXIT_WITH_ERROR ? W_EXITCODE(3, 0) : 0);
		if (ending == HEIR_KILLED) {
			igt_assert_sys(wait(&status));
			igt_assert_eq(status, SIGKILL);
		}

		igt_job_release(gate);
		igt_assert(igt_poll(dmabuf, POLLOUT, IGT_PATIENCE));
		igt_assert_filled(buf.cpu, IGT_PAGE, ending == KILLED ? 0 : FILLED);
	}
}

igt_main
{
	igt_subtest("exit-with-threads")
		test_ending(EXIT);
	igt_subtest("exit-in-a-thread")
		test_ending(EXIT_IN_THREAD);
	igt_subtest("exit-with-an-error")
		test_ending(EXIT_WITH_ERROR);
	igt_subtest("killed")
		test_ending(KILLED);
	igt_subtest("heir-of-the-file-killed")
		test_ending(HEIR_KILLED);
}
