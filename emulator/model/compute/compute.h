/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The compute engine, as the command processor and the simulator see it. */
#ifndef LGM_COMPUTE_COMPUTE_H
#define LGM_COMPUTE_COMPUTE_H

#include "core/engine.h"
#include "shader/wave.h"

extern const struct lgm_engine_ops lgm_compute_engine;

/* For a host that debugs kernels. All zero is the plain chip. The calls come from any worker. */
struct lgm_compute_options {
	enum lgm_simd simd;
	bool strict;			/* see struct lgm_program_config */
	lgm_handler *observer;		/* likewise */

	void *opaque;
	/* Each wave's @owner points at this many bytes, which start() prepares. */
	size_t notes_size;
	void (*start)(void *opaque, struct lgm_wave *wave);
	/* The first wave that stopped for good. */
	void (*stopped)(void *opaque, const struct lgm_wave *wave);
};

/* On a GPU that has the engine, while no kernel runs. */
void lgm_compute_set_options(struct lgm_gpu *gpu, const struct lgm_compute_options *options);
/* While the GPU is paused: a wave that is part of the way through, or NULL. */
const struct lgm_wave *lgm_compute_unfinished_wave(struct lgm_gpu *gpu);

#endif
