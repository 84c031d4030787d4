/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The GPU function as its host sees it. The host serialises its own calls,
 * except where noted; the engines run on threads of the model's.
 */
#ifndef LOONGGPU_MODEL_GPU_H
#define LOONGGPU_MODEL_GPU_H

#include <stddef.h>

#include "loonggpu-model/board.h"
#include "loonggpu-model/log.h"

#define LGM_MAX_THREADS 64

struct lgm_gpu;

/* Called from any thread, often with the model's lock held: none may call back or block. */
struct lgm_host {
	void *opaque;
	struct lgm_log log;

	/*
	 * Returns the RAM at bus @address and lowers *@size to what is contiguous
	 * there, or NULL if the GPU may not reach any.
	 */
	void *(*map)(void *opaque, uint64_t address, uint64_t *size, bool write);
	/* The GPU has written here. Mappings that touch in memory come joined. Optional. */
	void (*dirty)(void *opaque, void *memory, size_t size);
	/* Mappings last from enter() to leave(), which is never long. These nest. Optional. */
	void (*enter)(void *opaque);
	void (*leave)(void *opaque);
	/* Bracket the life of each worker thread, on that thread. Optional. */
	void (*thread_start)(void *opaque);
	void (*thread_end)(void *opaque);

	/* lgm_gpu_take_interrupt() has news. */
	void (*interrupt)(void *opaque);
	uint64_t (*now_ns)(void *opaque);
};

struct lgm_gpu_config {
	const struct lgm_board *board;
	struct lgm_host host;
	void *vram;		/* page-aligned; the host owns it */
	uint64_t vram_size;
	/* Worker threads. With 0, work happens only in lgm_gpu_run(), in a repeatable order. */
	unsigned int threads;
};

/* NULL if memory or threads run out. */
struct lgm_gpu *lgm_gpu_create(const struct lgm_gpu_config *config);
void lgm_gpu_destroy(struct lgm_gpu *gpu);

/* Returns to the power-on state, after waiting for the workers. VRAM is left alone. */
void lgm_gpu_reset(struct lgm_gpu *gpu);
/* A reset that also leaves noise in VRAM. */
void lgm_gpu_cut_power(struct lgm_gpu *gpu);

/* No engine touches memory from the return of pause until resume. These nest. */
void lgm_gpu_pause(struct lgm_gpu *gpu);
void lgm_gpu_resume(struct lgm_gpu *gpu);

/*
 * Runs about @slices short pieces of work, or waits while the worker threads do.
 * Returns true as soon as the engines can get no further without the host.
 */
bool lgm_gpu_run(struct lgm_gpu *gpu, unsigned int slices);

/* Accesses of any size and alignment to the BAR that holds the command block. */
uint64_t lgm_gpu_read(struct lgm_gpu *gpu, uint64_t offset, unsigned int size);
void lgm_gpu_write(struct lgm_gpu *gpu, uint64_t offset, uint64_t value, unsigned int size);

#define LGM_BAR_UNMAPPED UINT64_MAX
void lgm_gpu_set_vram_bar(struct lgm_gpu *gpu, uint64_t address);

struct lgm_interrupt {
	bool level;	/* of INTx */
	bool message;	/* a vector was posted since the last call */
};

struct lgm_interrupt lgm_gpu_take_interrupt(struct lgm_gpu *gpu);

/* Counters, options and faults to order, by name. */
struct lgm_control {
	const char *name;
	const char *description;
	bool writable;
	uint64_t max;	/* 1 for a switch */
};

/* NULL past the last one. */
const struct lgm_control *lgm_control_at(unsigned int index);
const struct lgm_control *lgm_control_find(const char *name);
uint64_t lgm_gpu_get(struct lgm_gpu *gpu, const struct lgm_control *control);
/* @control must be writable, and @value within its range. */
void lgm_gpu_set(struct lgm_gpu *gpu, const struct lgm_control *control, uint64_t value);

#endif
