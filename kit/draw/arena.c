// SPDX-License-Identifier: MIT
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "draw.h"

#define ALIGNMENT	256
/* The GPU fetches instructions and commands ahead, so the arena's end stays unused. */
#define GUARD		0x4000

uint64_t draw_upload(struct draw_arena *arena, const void *data, size_t size)
{
	uint64_t address = arena->address + arena->used;

	if (arena->used + size + GUARD > arena->size)
		errx(EXIT_FAILURE, "the arena has no room for %zu more bytes", size);
	arena->used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
	if (data)
		memcpy(draw_memory(arena, address), data, size);
	else
		memset(draw_memory(arena, address), 0, size);
	return address;
}

void *draw_memory(const struct draw_arena *arena, uint64_t address)
{
	return (uint8_t *)arena->memory + (address - arena->address);
}
