// SPDX-License-Identifier: MIT
/* Buffer lists, and submission of chunks as they are. */

#include <stdlib.h>

#include "bo.h"
#include "context.h"
#include "device.h"

struct lgpu_bo_list {
	struct lgpu_device *device;
	uint32_t handle;
};

static int list_op(struct lgpu_device *device, uint32_t op, uint32_t *handle,
		   struct lgpu_bo *const *bos, uint32_t count)
{
	struct drm_loonggpu_bo_list_entry *entries = calloc(count + 1UL, sizeof(*entries));
	union drm_loonggpu_bo_list args = {
		.in.operation = op,
		.in.list_handle = *handle,
		.in.bo_number = count,
		.in.bo_info_size = sizeof(*entries),
		.in.bo_info_ptr = (uintptr_t)entries,
	};
	int ret = entries ? 0 : -ENOMEM;

	for (uint32_t i = 0; i < count && !ret; i++) {
		entries[i].bo_handle = bos[i]->handle;
		ret = lgpu_check_same_device(device, bos[i]->device);
	}
	if (!ret)
		ret = lgpu_ioctl(device, BO_LIST, &args);
	if (!ret && op == LOONGGPU_BO_LIST_OP_CREATE)
		*handle = args.out.list_handle;
	free(entries);
	return ret;
}

int lgpu_bo_list_create(struct lgpu_device *device, struct lgpu_bo *const *bos, uint32_t count,
			struct lgpu_bo_list **list)
{
	struct lgpu_bo_list *made = calloc(1, sizeof(*made));
	int ret;

	if (!made)
		return -ENOMEM;
	ret = list_op(device, LOONGGPU_BO_LIST_OP_CREATE, &made->handle, bos, count);
	if (ret) {
		free(made);
		return ret;
	}
	made->device = lgpu_device_ref(device);
	*list = made;
	return 0;
}

int lgpu_bo_list_update(struct lgpu_bo_list *list, struct lgpu_bo *const *bos, uint32_t count)
{
	return list_op(list->device, LOONGGPU_BO_LIST_OP_UPDATE, &list->handle, bos, count);
}

void lgpu_bo_list_free(struct lgpu_bo_list *list)
{
	union drm_loonggpu_bo_list args = { .in.operation = LOONGGPU_BO_LIST_OP_DESTROY };

	if (!list)
		return;
	args.in.list_handle = list->handle;
	args.in.bo_info_size = sizeof(struct drm_loonggpu_bo_list_entry);
	lgpu_ioctl(list->device, BO_LIST, &args);
	lgpu_device_close(list->device);
	free(list);
}

/* The kernel does not say on which engine a job went. Loongson's crashes if there is none. */
static int find_engine(const struct drm_loonggpu_cs_chunk *chunks, uint32_t count, uint32_t *engine)
{
	for (uint32_t i = 0; i < count; i++) {
		const struct drm_loonggpu_cs_chunk_ib *ib = (void *)(uintptr_t)chunks[i].chunk_data;

		if (chunks[i].chunk_id == LOONGGPU_CHUNK_ID_IB && ib &&
		    chunks[i].length_dw >= sizeof(*ib) / sizeof(uint32_t)) {
			*engine = ib->ip_type;
			return 0;
		}
	}
	return -EINVAL;
}

int lgpu_submit(struct lgpu_context *context, const struct lgpu_bo_list *list,
		const struct drm_loonggpu_cs_chunk *chunks, uint32_t count,
		struct lgpu_fence *fence)
{
	union drm_loonggpu_cs args = {
		.in.ctx_id = context->id,
		.in.bo_list_handle = list ? list->handle : 0,
		.in.num_chunks = count,
	};
	uint64_t *pointers;
	uint32_t engine;
	int ret = list ? lgpu_check_same_device(context->device, list->device) : 0;

	if (!ret)
		ret = find_engine(chunks, count, &engine);
	if (ret)
		return ret;
	pointers = calloc(count, sizeof(*pointers));
	if (!pointers)
		return -ENOMEM;
	for (uint32_t i = 0; i < count; i++)
		pointers[i] = (uintptr_t)&chunks[i];
	args.in.chunks = (uintptr_t)pointers;
	ret = lgpu_ioctl(context->device, CS, &args);
	free(pointers);
	if (!ret && fence)
		*fence = (struct lgpu_fence){ context, args.out.handle, engine };
	return ret;
}
