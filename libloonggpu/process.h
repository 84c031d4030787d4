/* SPDX-License-Identifier: MIT */
/* What the library knows of the calling process, and what the child of a fork must not inherit. */
#ifndef LGPU_PROCESS_H
#define LGPU_PROCESS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/*
 * The kernel zeroes this in a child, which thus starts with a free lock and no devices. Unlike
 * pthread_atfork(), that covers _Fork() and clone(), and precedes the program's own handlers.
 */
struct lgpu_process {
	atomic_uint generation;		/* above every ancestor's, or 0 until first locked */
	pthread_mutex_t lock;		/* guards the list */
	struct lgpu_device *devices;
};

/* Returns with the lock held, unless it fails. */
int lgpu_process_lock(struct lgpu_process **result);

/*
 * Destroys the lock of an object that has lost its last reference. False if a thread held it
 * when this process was forked: what it guards may then be half changed, and must be left alone.
 */
bool lgpu_lock_destroy(pthread_mutex_t *lock);

#endif
