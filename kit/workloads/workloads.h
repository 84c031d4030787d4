/* SPDX-License-Identifier: MIT */
/* Inputs for each example kernel, and its answer in plain C. */
#ifndef KIT_WORKLOADS_H
#define KIT_WORKLOADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WORKLOAD_MAX_BUFFERS	3
#define WORKLOAD_MAX_NUMBERS	6

enum workload_size {
	WORKLOAD_TEST,		/* quick even on an emulated CPU, and with ragged edges */
	WORKLOAD_SHOW,		/* the same, but a screen-sized picture and more INT8 sums */
	WORKLOAD_BENCH,
};

/* The kernel's arguments are the buffers and then the numbers. The first buffer is the result. */
struct workload {
	const char *name;	/* the kernel's file, without .s */
	char title[64];
	uint32_t global[3], local[3];

	struct {
		void *data;
		size_t size;
	} buffers[WORKLOAD_MAX_BUFFERS];
	unsigned int buffer_count;
	union {
		uint32_t u32;
		float f32;
	} numbers[WORKLOAD_MAX_NUMBERS];
	unsigned int number_count, first_float;

	/* Turns a copy of the first buffer into the answer. */
	void (*solve)(const struct workload *workload, void *result);
	unsigned int tolerance;	/* of each byte */
};

/* NULL after the last. */
const char *workload_name(unsigned int index);
/* False if there is none of that name. Exits if memory runs out. */
bool workload_make(struct workload *workload, const char *name, enum workload_size size);
/* The offset of the first wrong byte of @result, or its size if there is none. */
size_t workload_check(const struct workload *workload, const void *result);
void workload_free(struct workload *workload);

#endif
