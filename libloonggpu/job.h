/* SPDX-License-Identifier: MIT */
#ifndef LGPU_JOB_H
#define LGPU_JOB_H

#include "lgpu.h"
#include "util.h"

/* The most that lgpu_packets_finish() adds. */
#define LGPU_JOB_TAIL_BYTES 32

/* What the 2D calls have allocated for a job. Its list of buffers holds the references. */
struct lgpu_blit_buffers {
	struct lgpu_bo *spares[3];
	struct lgpu_bo *colors;
	void *color_memory;
	uint64_t color_count;
};

/* Where the next dispatch's arguments go. It outlasts a reset of the job, and has a reference. */
struct lgpu_argument_store {
	struct lgpu_bo *bo;
	void *memory;
	size_t used;
};

struct lgpu_job {
	struct lgpu_context *context;
	struct lgpu_device *device;
	uint32_t engine;
	int error;

	struct lgpu_array packets;
	struct lgpu_array bos;		/* references to struct lgpu_bo */
	struct lgpu_array listed;	/* a bool for each GEM handle: is it among @bos? */
	struct lgpu_blit_buffers blit;
	struct lgpu_argument_store arguments;

	/* The payloads of the chunks. */
	struct lgpu_array entries;
	struct lgpu_array dependencies;
	struct lgpu_array waits;
	struct lgpu_array signals;
	struct lgpu_array user_fence;
};

/*
 * Remembers @error unless an earlier one stands, and returns the one that does. For an inherited
 * job that is always -ESTALE.
 */
int lgpu_job_fail(struct lgpu_job *job, int error);

/* Ends the @count dwords at @ib as the engine needs, and returns how many there then are. */
size_t lgpu_packets_finish(const struct lgpu_job *job, uint32_t *ib, size_t count);

#endif
