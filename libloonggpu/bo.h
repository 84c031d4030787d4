/* SPDX-License-Identifier: MIT */
#ifndef LGPU_BO_H
#define LGPU_BO_H

#include <pthread.h>
#include <stdatomic.h>

#include "lgpu.h"
#include "util.h"

struct lgpu_bo {
	struct lgpu_device *device;
	atomic_uint references;		/* reaches 0 only under the device's bo_lock */
	uint32_t handle;
	uint64_t size;
	bool read_only;
	void *user_memory;

	/* An import sets these, under the device's bo_lock, if lgpu_bo_alloc() did not. */
	struct lgpu_va *va;
	atomic_uint_least64_t address;

	pthread_mutex_t map_lock;	/* guards the two below */
	void *memory;
	size_t map_count;
};

/* Adds a reference to an array of struct lgpu_bo pointers. */
int lgpu_hold_bo(struct lgpu_array *array, struct lgpu_bo *bo);
/* Drops the references in such an array, and empties it. */
void lgpu_release_bos(struct lgpu_array *array);

#endif
