// SPDX-License-Identifier: MIT
/* A device's GPU addresses. The kernel leaves choosing them to user space. */

#include <stdlib.h>

#include "bo.h"
#include "device.h"

#define LOW_END (1ULL << 32)

struct lgpu_va {
	struct lgpu_device *device;
	struct lgpu_range *range;
};

static int take(struct lgpu_device *device, uint64_t size, uint64_t alignment, uint64_t low,
		uint64_t high, struct lgpu_va **result)
{
	struct lgpu_va *va = malloc(sizeof(*va));
	int ret;

	if (!va)
		return -ENOMEM;
	pthread_mutex_lock(&device->va_lock);
	ret = lgpu_va_heap_take(&device->va_heap, size, alignment, low, high, &va->range);
	pthread_mutex_unlock(&device->va_lock);
	if (ret) {
		free(va);
		return ret;
	}
	va->device = lgpu_device_ref(device);
	*result = va;
	return 0;
}

int lgpu_va_alloc(struct lgpu_device *device, uint64_t size, uint64_t alignment, uint32_t flags,
		  struct lgpu_va **va)
{
	if (lgpu_is_inherited(device))
		return -ESTALE;
	size = align_up(size, device->info.va_alignment);
	if (!size || alignment & (alignment - 1) || flags & ~LGPU_VA_32BIT)
		return -EINVAL;
	alignment = max_u64(alignment, device->info.va_alignment);
	if (flags & LGPU_VA_32BIT)
		return take(device, size, alignment, 0, LOW_END, va);
	return take(device, size, alignment, LOW_END, UINT64_MAX, va);
}

int lgpu_va_reserve(struct lgpu_device *device, uint64_t address, uint64_t size,
		    struct lgpu_va **va)
{
	const struct lgpu_device_info *info = &device->info;
	int ret;

	if (lgpu_is_inherited(device))
		return -ESTALE;
	size = align_up(size, info->va_alignment);
	if (!size || address % info->va_alignment || address < info->va_start ||
	    address > info->va_end || size > info->va_end - address)
		return -EINVAL;
	ret = take(device, size, 1, address, address + size, va);
	return ret == -ENOSPC ? -EEXIST : ret;
}

void lgpu_va_free(struct lgpu_va *va)
{
	if (!va)
		return;
	if (lgpu_is_inherited(va->device)) {
		free(va->range);
	} else {
		pthread_mutex_lock(&va->device->va_lock);
		lgpu_va_heap_give(&va->device->va_heap, va->range);
		pthread_mutex_unlock(&va->device->va_lock);
	}
	lgpu_device_close(va->device);
	free(va);
}

uint64_t lgpu_va_address(const struct lgpu_va *va)
{
	return va->range->start;
}

int lgpu_va_op(struct lgpu_device *device, uint32_t op, uint64_t address, uint64_t size,
	       struct lgpu_bo *bo, uint64_t offset, uint32_t flags)
{
	struct drm_loonggpu_gem_va args = {
		.handle = bo ? bo->handle : 0,
		.operation = op,
		.flags = flags,
		.va_address = address,
		.offset_in_bo = offset,
		.map_size = size,
	};
	int ret = bo ? lgpu_check_same_device(device, bo->device) : 0;

	return ret ? ret : lgpu_ioctl(device, GEM_VA, &args);
}
