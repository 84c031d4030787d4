// SPDX-License-Identifier: MIT

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "util.h"

#define NSEC_PER_SEC	1000000000ULL
#define MIN_CAPACITY	256

/*
 * A fork may copy an array at any moment, and the child may then free it. So it never points to
 * freed memory, as it would just after realloc(), and never counts bytes that are yet to come.
 */
static int reserve(struct lgpu_array *array, size_t size)
{
	void *old = array->data, *data;
	size_t capacity;

	if (size <= array->capacity)
		return 0;
	capacity = max_u64(max_u64(size, 2 * array->capacity), MIN_CAPACITY);
	data = malloc(capacity);
	if (!data)
		return -ENOMEM;
	if (array->size)
		memcpy(data, old, array->size);
	atomic_signal_fence(memory_order_seq_cst);
	array->data = data;
	array->capacity = capacity;
	atomic_signal_fence(memory_order_seq_cst);
	free(old);
	return 0;
}

int lgpu_array_extend(struct lgpu_array *array, size_t size)
{
	if (size <= array->size)
		return 0;
	if (reserve(array, size))
		return -ENOMEM;
	memset((char *)array->data + array->size, 0, size - array->size);
	atomic_signal_fence(memory_order_seq_cst);
	array->size = size;
	return 0;
}

int lgpu_array_append(struct lgpu_array *array, const void *data, size_t size)
{
	if (!size)
		return 0;
	if (reserve(array, array->size + size))
		return -ENOMEM;
	memcpy((char *)array->data + array->size, data, size);
	atomic_signal_fence(memory_order_seq_cst);
	array->size += size;
	return 0;
}

uint64_t lgpu_deadline(uint64_t timeout)
{
	struct timespec now;

	if (!timeout)
		return 0;
	if (timeout > INT64_MAX)
		return UINT64_MAX;
	/* A sum that reaches the top bit means "for ever" too. */
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec + timeout;
}

bool lgpu_is_before(uint64_t deadline)
{
	return deadline && lgpu_deadline(1) <= deadline;
}
