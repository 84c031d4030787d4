// SPDX-License-Identifier: GPL-2.0-or-later
/* The compute engine's life. */
#include <stdlib.h>
#include <string.h>

#include "compute/state.h"

static void *create(struct lgm_gpu *gpu)
{
	unsigned int count = lgm_gpu_threads(gpu) ? lgm_gpu_threads(gpu) : 1;
	struct lgm_compute *compute =
		calloc(1, sizeof(*compute) + count * sizeof(*compute->runners));

	if (!compute)
		return NULL;
	compute->gpu = gpu;
	compute->log = lgm_gpu_log(gpu);
	pthread_mutex_init(&compute->lock, NULL);
	compute->runner_count = count;
	for (unsigned int i = 0; i < count; i++) {
		compute->runners[i].compute = compute;
		lgm_task_init(&compute->runners[i].task, gpu, lgm_runner_slice);
	}
	return compute;
}

static void reset(void *engine)
{
	struct lgm_compute *compute = engine;

	pthread_mutex_lock(&compute->lock);
	while (compute->live.waiting) {
		struct lgm_seat *seat = compute->live.waiting;

		compute->live.waiting = seat->next;
		lgm_seat_destroy(seat);
	}
	memset(&compute->live, 0, sizeof(compute->live));
	pthread_mutex_unlock(&compute->lock);
}

static void destroy(void *engine)
{
	struct lgm_compute *compute = engine;

	reset(compute);
	for (unsigned int i = 0; i < compute->runner_count; i++)
		for (unsigned int slot = 0; slot < LGM_KERNELS; slot++)
			lgm_program_destroy(compute->runners[i].programs[slot]);
	pthread_mutex_destroy(&compute->lock);
	free(compute);
}

const struct lgm_engine_ops lgm_compute_engine = {
	.packets = lgm_cpipe_packets,
	.create = create,
	.destroy = destroy,
	.reset = reset,
	.doorbell = lgm_cpipe_doorbell,
};

void lgm_compute_set_options(struct lgm_gpu *gpu, const struct lgm_compute_options *options)
{
	struct lgm_compute *compute = lgm_gpu_engine(gpu, LGM_PIPE_COMPUTE);

	pthread_mutex_lock(&compute->lock);
	compute->options = *options;
	pthread_mutex_unlock(&compute->lock);
}

const struct lgm_wave *lgm_compute_unfinished_wave(struct lgm_gpu *gpu)
{
	const struct lgm_compute *compute = lgm_gpu_engine(gpu, LGM_PIPE_COMPUTE);
	const struct lgm_seat *seat = compute->live.waiting;

	for (unsigned int i = 0; seat && i < seat->kernel->needs.waves; i++)
		if (seat->waves[i]->state == LGM_WAVE_READY)
			return seat->waves[i];
	return NULL;
}
