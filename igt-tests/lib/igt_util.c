// SPDX-License-Identifier: MIT

#include <inttypes.h>
#include <sys/mman.h>
#include <time.h>

#include "igt_core.h"
#include "igt_util.h"

#define GOLDEN_RATIO 0x9e3779b97f4a7c15ULL

uint64_t igt_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

/* SplitMix64. */
uint64_t igt_random(uint64_t *state)
{
	uint64_t z = *state += GOLDEN_RATIO;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ULL;
	z = (z ^ z >> 27) * 0x94d049bb133111ebULL;
	return z ^ z >> 31;
}

uint64_t igt_random_below(uint64_t *state, uint64_t limit)
{
	return igt_random(state) % limit;
}

/* One addition a word, since hundreds of megabytes go through here under emulation. */
void igt_pattern_fill(void *memory, size_t size, uint64_t key)
{
	uint64_t *words = memory, value = igt_random(&key);

	for (size_t i = 0; i < size / 8; i++, value += GOLDEN_RATIO)
		words[i] = value;
}

void igt_check_pattern(const char *file, int line, const char *name, const void *memory,
		       size_t size, uint64_t key)
{
	const uint64_t *words = memory;
	uint64_t value = igt_random(&key);

	for (size_t i = 0; i < size / 8; i++, value += GOLDEN_RATIO)
		if (words[i] != value)
			igt_fail_at(file, line,
				    "%s has %#" PRIx64 " at byte %#zx, expected %#" PRIx64,
				    name, words[i], i * 8, value);
}

void igt_check_filled(const char *file, int line, const char *name, const void *memory,
		      size_t size, uint32_t value)
{
	const uint32_t *words = memory;

	for (size_t i = 0; i < size / 4; i++)
		if (words[i] != value)
			igt_fail_at(file, line, "%s has %#x at byte %#zx, expected %#x", name,
				    words[i], i * 4, value);
}

void *igt_shared_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	igt_assert(memory != MAP_FAILED);
	return memory;
}
