// SPDX-License-Identifier: GPL-2.0-or-later
/* Buffer lists. */

#include <linux/uaccess.h>

#include "client.h"
#include "loonggpu_drm.h"
#include "mem/bo.h"
#include "mem/userptr.h"
#include "refuse.h"
#include "submit/bo_list.h"

#define MAX_ENTRIES	65536
#define MAX_LISTS	65536

static void bo_list_release(struct kref *ref)
{
	struct loonggpu_bo_list *list = container_of(ref, struct loonggpu_bo_list, ref);

	while (list->count)
		loonggpu_bo_put(list->bos[--list->count]);
	kvfree(list);
}

/* Takes NULL too. */
void loonggpu_bo_list_put(struct loonggpu_bo_list *list)
{
	if (list)
		kref_put(&list->ref, bo_list_release);
}

/* The priority, which follows the handle, is only a hint and is not read. */
static int bo_list_add(struct loonggpu_bo_list *list, struct drm_file *file,
		       const void __user *entry, u32 size)
{
	struct loonggpu_bo *bo;
	u32 handle = 0;

	if (copy_from_user(&handle, entry, min_t(size_t, size, sizeof(handle))))
		return loonggpu_refuse(file->minor->dev, -EFAULT, "a list entry is unreadable");
	bo = loonggpu_bo_lookup(file, handle);
	if (!bo)
		return loonggpu_refuse(file->minor->dev, -ENOENT, "no buffer %u", handle);
	list->bos[list->count++] = bo;
	if (!bo->userptr)
		return 0;
	list->has_userptr = true;
	if (!loonggpu_userptr_is_callers(bo))
		return loonggpu_refuse(file->minor->dev, -EPERM,
				       "the user pointer is another process's");
	return 0;
}

struct loonggpu_bo_list *loonggpu_bo_list_create(struct drm_file *file,
						 const struct drm_loonggpu_bo_list_in *in)
{
	struct loonggpu_bo_list *list;

	if (in->bo_number > MAX_ENTRIES)
		return ERR_PTR(loonggpu_refuse(file->minor->dev, -E2BIG, "the list is too long"));
	list = kvmalloc(struct_size(list, bos, in->bo_number), GFP_KERNEL_ACCOUNT);
	if (!list)
		return ERR_PTR(-ENOMEM);
	*list = (struct loonggpu_bo_list){ .ref = KREF_INIT(1) };

	for (u64 i = 0; i < in->bo_number; i++) {
		int ret = bo_list_add(list, file,
				      u64_to_user_ptr(in->bo_info_ptr + i * in->bo_info_size),
				      in->bo_info_size);

		if (ret) {
			loonggpu_bo_list_put(list);
			return ERR_PTR(ret);
		}
	}
	return list;
}

/* A reference to the list, or NULL. */
struct loonggpu_bo_list *loonggpu_bo_list_lookup(struct loonggpu_client *client, u32 id)
{
	struct loonggpu_bo_list *list;

	xa_lock(&client->bo_lists);
	list = xa_load(&client->bo_lists, id);
	if (list)
		kref_get(&list->ref);
	xa_unlock(&client->bo_lists);
	return list;
}

void loonggpu_bo_list_close_all(struct loonggpu_client *client)
{
	struct loonggpu_bo_list *list;
	unsigned long id;

	xa_for_each(&client->bo_lists, id, list)
		loonggpu_bo_list_put(list);
	xa_destroy(&client->bo_lists);
}

/* Returns the list that @id had. If that is NULL, nothing was stored. */
static struct loonggpu_bo_list *bo_list_replace(struct xarray *lists, u32 id,
						struct loonggpu_bo_list *list)
{
	struct loonggpu_bo_list *old;

	xa_lock(lists);
	old = xa_load(lists, id);
	if (old)
		__xa_store(lists, id, list, GFP_NOWAIT);
	xa_unlock(lists);
	return old;
}

int loonggpu_bo_list_ioctl(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct xarray *lists = &to_loonggpu_client(file)->bo_lists;
	union drm_loonggpu_bo_list *args = data;
	struct loonggpu_bo_list *list, *unused;
	u32 id = args->in.list_handle;
	int ret = 0;

	switch (args->in.operation) {
	case LOONGGPU_BO_LIST_OP_CREATE:
		list = loonggpu_bo_list_create(file, &args->in);
		if (IS_ERR(list))
			return PTR_ERR(list);
		ret = xa_alloc(lists, &id, list, XA_LIMIT(1, MAX_LISTS), GFP_KERNEL_ACCOUNT);
		unused = ret ? list : NULL;
		break;
	case LOONGGPU_BO_LIST_OP_UPDATE:
		list = loonggpu_bo_list_create(file, &args->in);
		if (IS_ERR(list))
			return PTR_ERR(list);
		unused = bo_list_replace(lists, id, list) ?: list;
		ret = unused == list ? loonggpu_refuse(drm, -ENOENT, "no such list") : 0;
		break;
	case LOONGGPU_BO_LIST_OP_DESTROY:
		/* Erasing 0 would make the array hand that id out. */
		unused = id ? xa_erase(lists, id) : NULL;
		id = 0;
		break;
	default:
		return loonggpu_refuse(drm, -EINVAL, "no such operation");
	}

	loonggpu_bo_list_put(unused);
	if (ret)
		return ret == -EBUSY ? loonggpu_refuse(drm, -ENOSPC, "too many lists") : ret;
	memset(args, 0, sizeof(*args));
	args->out.list_handle = id;
	return 0;
}
