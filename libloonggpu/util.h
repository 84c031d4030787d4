/* SPDX-License-Identifier: MIT */
/* Small helpers that the library's files share. */
#ifndef LGPU_UTIL_H
#define LGPU_UTIL_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* Bytes that grow at the end. All zero is empty. */
struct lgpu_array {
	void *data;
	size_t size, capacity;
};

/* Adds zeroed bytes until there are @size. */
int lgpu_array_extend(struct lgpu_array *array, size_t size);
int lgpu_array_append(struct lgpu_array *array, const void *data, size_t size);

/* Turns a relative time-out into the kernel's absolute one. */
uint64_t lgpu_deadline(uint64_t timeout);
/* Waits ask this when they time out, since other drivers give up as much as a tick early. */
bool lgpu_is_before(uint64_t deadline);

/* @alignment is a power of two. Wraps to 0 on overflow. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
	return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

/* The negative errno of a call that has just failed; never 0. */
static inline int last_error(void)
{
	int error = -errno;

	return error < 0 ? error : -EIO;
}

#endif
