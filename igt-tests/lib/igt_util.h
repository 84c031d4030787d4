/* SPDX-License-Identifier: MIT */
/* Time, random numbers and test patterns. */
#ifndef IGT_UTIL_H
#define IGT_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <unistd.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define KIB		(1ULL << 10)
#define MIB		(1ULL << 20)
#define NSEC_PER_MSEC	1000000ULL
#define NSEC_PER_SEC	1000000000ULL

/* How long to wait for what must happen. Generous, since the machine may be loaded. */
#define IGT_PATIENCE	(60 * NSEC_PER_SEC)

/* CLOCK_MONOTONIC in nanoseconds. */
uint64_t igt_now(void);

/* Polls until @condition holds, for at most IGT_PATIENCE, and says whether it did. */
#define igt_wait_until(condition) ({ \
	uint64_t deadline_ = igt_now() + IGT_PATIENCE; \
	bool held_; \
	while (!(held_ = (condition)) && igt_now() < deadline_) \
		usleep(2000); \
	held_; \
})

static inline uint64_t to_user_pointer(const void *pointer)
{
	return (uintptr_t)pointer;
}

/* Zeroed memory that child processes share. */
void *igt_shared_memory(size_t size);

/* The next of a repeatable sequence. Any @state is a good seed. */
uint64_t igt_random(uint64_t *state);
uint64_t igt_random_below(uint64_t *state, uint64_t limit);

/* Words that differ with position and @key. Sizes are multiples of 8. */
void igt_pattern_fill(void *memory, size_t size, uint64_t key);
#define igt_assert_pattern(memory, size, key) \
	igt_check_pattern(__FILE__, __LINE__, #memory, memory, size, key)
#define igt_assert_filled(memory, size, value) \
	igt_check_filled(__FILE__, __LINE__, #memory, memory, size, value)

void igt_check_pattern(const char *file, int line, const char *name, const void *memory,
		       size_t size, uint64_t key);
void igt_check_filled(const char *file, int line, const char *name, const void *memory,
		      size_t size, uint32_t value);

#endif
