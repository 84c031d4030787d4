// SPDX-License-Identifier: GPL-2.0-or-later
#include <string.h>

#include "core/device.h"
#include "core/memory.h"

void lgm_memory_enter(struct lgm_gpu *gpu)
{
	if (gpu->host.enter)
		gpu->host.enter(gpu->host.opaque);
}

void lgm_memory_leave(struct lgm_gpu *gpu)
{
	if (gpu->host.leave)
		gpu->host.leave(gpu->host.opaque);
}

void lgm_memory_dirty(struct lgm_gpu *gpu, void *memory, size_t size)
{
	if (gpu->host.dirty)
		gpu->host.dirty(gpu->host.opaque, memory, size);
}

static void *map_vram(struct lgm_gpu *gpu, uint64_t offset, uint64_t *size)
{
	if (offset >= gpu->vram_size)
		return NULL;
	*size = lgm_min(*size, gpu->vram_size - offset);
	return gpu->vram + offset;
}

void *lgm_memory_map(struct lgm_gpu *gpu, uint64_t physical, uint64_t *size,
		     enum lgm_access access)
{
	/* A BAR can lie above the 40 bits that the bus has. */
	uint64_t cpu_address = physical & (LGPU_ADDR_VRAM - 1);

	if (physical & LGPU_ADDR_VRAM)
		return map_vram(gpu, physical & LGPU_ADDR_MASK, size);
	if (gpu->board->vram_at_bar && cpu_address >= gpu->vram_bar &&
	    cpu_address - gpu->vram_bar < gpu->vram_size)
		return map_vram(gpu, cpu_address - gpu->vram_bar, size);
	return gpu->host.map(gpu->host.opaque, physical & LGPU_ADDR_MASK, size,
			     access == LGM_WRITE);
}

static void *map_whole(struct lgm_gpu *gpu, uint64_t physical, size_t size, enum lgm_access access)
{
	uint64_t contiguous = size;
	void *memory = lgm_memory_map(gpu, physical, &contiguous, access);

	return contiguous == size ? memory : NULL;
}

bool lgm_memory_read(struct lgm_gpu *gpu, uint64_t physical, void *data, size_t size)
{
	const void *memory;

	lgm_memory_enter(gpu);
	memory = map_whole(gpu, physical, size, LGM_READ);
	if (memory)
		memcpy(data, memory, size);
	lgm_memory_leave(gpu);
	return memory;
}

bool lgm_memory_write(struct lgm_gpu *gpu, uint64_t physical, const void *data, size_t size)
{
	void *memory;

	lgm_memory_enter(gpu);
	memory = map_whole(gpu, physical, size, LGM_WRITE);
	if (memory) {
		memcpy(memory, data, size);
		lgm_memory_dirty(gpu, memory, size);
	}
	lgm_memory_leave(gpu);
	return memory;
}
