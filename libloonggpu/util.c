// SPDX-License-Identifier: MIT

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "util.h"

#define NSEC_PER_SEC	1000000000ULL
#define MIN_CAPACITY	256

int lgpu_array_extend(struct lgpu_array *array, size_t size)
{
	if (size <= array->size)
		return 0;
	if (size > array->capacity) {
		size_t capacity = max_u64(max_u64(size, 2 * array->capacity), MIN_CAPACITY);
		void *data = realloc(array->data, capacity);

		if (!data)
			return -ENOMEM;
		array->data = data;
		array->capacity = capacity;
	}
	memset((char *)array->data + array->size, 0, size - array->size);
	array->size = size;
	return 0;
}

int lgpu_array_append(struct lgpu_array *array, const void *data, size_t size)
{
	size_t end = array->size;
	int ret = lgpu_array_extend(array, end + size);

	if (!ret && size)
		memcpy((char *)array->data + end, data, size);
	return ret;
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
