// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "util.h"
#include "va_heap.h"

static struct lgpu_range *range_new(uint64_t start, uint64_t end, struct lgpu_range *next)
{
	struct lgpu_range *range = malloc(sizeof(*range));

	if (range)
		*range = (struct lgpu_range){ .start = start, .end = end, .next = next };
	return range;
}

int lgpu_va_heap_init(struct lgpu_va_heap *heap, uint64_t start, uint64_t end)
{
	heap->holes = range_new(start, end, NULL);
	return heap->holes ? 0 : -ENOMEM;
}

void lgpu_va_heap_fini(struct lgpu_va_heap *heap)
{
	while (heap->holes) {
		struct lgpu_range *hole = heap->holes;

		heap->holes = hole->next;
		free(hole);
	}
}

/* Cuts [@start, @end) out of the hole at @link. */
static int cut(struct lgpu_range **link, uint64_t start, uint64_t end, struct lgpu_range **range)
{
	struct lgpu_range *hole = *link, *taken = range_new(start, end, NULL);

	if (!taken)
		return -ENOMEM;
	if (start > hole->start && end < hole->end) {
		struct lgpu_range *above = range_new(end, hole->end, hole->next);

		if (!above) {
			free(taken);
			return -ENOMEM;
		}
		hole->end = start;
		hole->next = above;
	} else if (start > hole->start) {
		hole->end = start;
	} else if (end < hole->end) {
		hole->start = end;
	} else {
		*link = hole->next;
		free(hole);
	}
	*range = taken;
	return 0;
}

int lgpu_va_heap_take(struct lgpu_va_heap *heap, uint64_t size, uint64_t alignment, uint64_t low,
		      uint64_t high, struct lgpu_range **range)
{
	for (struct lgpu_range **link = &heap->holes; *link; link = &(*link)->next) {
		uint64_t first = max_u64((*link)->start, low), start = align_up(first, alignment);
		uint64_t end = min_u64((*link)->end, high);

		if (start >= first && start < end && size <= end - start)
			return cut(link, start, start + size, range);
	}
	return -ENOSPC;
}

static void merge_with_next(struct lgpu_range *hole)
{
	struct lgpu_range *next = hole->next;

	if (next && next->start == hole->end) {
		hole->end = next->end;
		hole->next = next->next;
		free(next);
	}
}

void lgpu_va_heap_give(struct lgpu_va_heap *heap, struct lgpu_range *range)
{
	struct lgpu_range **link = &heap->holes, *below = NULL;

	while (*link && (*link)->start < range->start) {
		below = *link;
		link = &below->next;
	}
	range->next = *link;
	*link = range;
	merge_with_next(range);
	if (below)
		merge_with_next(below);
}
