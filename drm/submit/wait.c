// SPDX-License-Identifier: GPL-2.0-or-later
/* The commands that wait for submissions or hand their fences out. */

#include <linux/file.h>
#include <linux/sync_file.h>
#include <linux/uaccess.h>

#include <drm/drm_syncobj.h>

#include "client.h"
#include "loonggpu_drm.h"
#include "refuse.h"
#include "submit/ctx.h"
#include "submit/wait.h"
#include "timeout.h"

#define MAX_FENCES	65536

/* As loonggpu_fence_lookup(), with a signalled fence for an old job that succeeded. */
static struct dma_fence *get_fence(struct drm_file *file, const struct drm_loonggpu_fence *name)
{
	return loonggpu_fence_lookup(to_loonggpu_client(file), name) ?: dma_fence_get_stub();
}

/* 1 if the job finished well, 0 at the deadline, or its error or the wait's. */
static int wait_one_fence(struct dma_fence *fence, u64 deadline_ns)
{
	long left;

	do {
		left = dma_fence_wait_timeout(fence, true, loonggpu_timeout_jiffies(deadline_ns));
	} while (loonggpu_timeout_was_early(left, deadline_ns));
	return left > 0 ? dma_fence_get_status(fence) : left;
}

int loonggpu_wait_cs_ioctl(struct drm_device *drm, void *data, struct drm_file *file)
{
	union drm_loonggpu_wait_cs *args = data;
	struct dma_fence *fence;
	int ret;

	fence = get_fence(file, &(struct drm_loonggpu_fence) {
		.ctx_id = args->in.ctx_id, .ip_type = args->in.ip_type,
		.ip_instance = args->in.ip_instance, .ring = args->in.ring,
		.seq_no = args->in.handle,
	});
	if (IS_ERR(fence))
		return PTR_ERR(fence);
	ret = wait_one_fence(fence, args->in.timeout);
	dma_fence_put(fence);
	if (ret < 0)
		return ret;

	memset(args, 0, sizeof(*args));
	args->out.status = !ret;
	return 0;
}

/* Returns as wait_one_fence() does. */
static int wait_many_fences(const struct drm_loonggpu_wait_fences_in *in, struct dma_fence **fences,
			    u32 *first)
{
	long ret = 1;

	if (in->wait_all) {
		*first = 0;
		for (u32 i = 0; ret > 0 && i < in->fence_count; i++)
			ret = wait_one_fence(fences[i], in->timeout_ns);
		return ret;
	}

	*first = U32_MAX;
	do {
		ret = dma_fence_wait_any_timeout(fences, in->fence_count, true,
						 loonggpu_timeout_jiffies(in->timeout_ns), first);
	} while (loonggpu_timeout_was_early(ret, in->timeout_ns));
	return ret > 0 ? dma_fence_get_status(fences[*first]) : ret;
}

int loonggpu_wait_fences_ioctl(struct drm_device *drm, void *data, struct drm_file *file)
{
	union drm_loonggpu_wait_fences *args = data;
	const struct drm_loonggpu_fence __user *names = u64_to_user_ptr(args->in.fences);
	struct dma_fence **fences;
	u32 count = 0, first;
	int ret = 0;

	if (!args->in.fence_count)
		return loonggpu_refuse(drm, -EINVAL, "no fences to wait for");
	if (args->in.fence_count > MAX_FENCES)
		return loonggpu_refuse(drm, -E2BIG, "too many fences");
	fences = kvmalloc_array(args->in.fence_count, sizeof(*fences), GFP_KERNEL);
	if (!fences)
		return -ENOMEM;

	while (!ret && count < args->in.fence_count) {
		struct drm_loonggpu_fence name;

		fences[count] = copy_from_user(&name, names + count, sizeof(name)) ?
				ERR_PTR(loonggpu_refuse(drm, -EFAULT, "a fence is unreadable")) :
				get_fence(file, &name);
		ret = PTR_ERR_OR_ZERO(fences[count]);
		count += !ret;
	}
	if (!ret)
		ret = wait_many_fences(&args->in, fences, &first);
	while (count)
		dma_fence_put(fences[--count]);
	kvfree(fences);
	if (ret < 0)
		return ret;

	memset(args, 0, sizeof(*args));
	args->out.status = ret;
	args->out.first_signaled = first;
	return 0;
}

static int export_sync_file(struct dma_fence *fence, u32 *handle)
{
	int fd = get_unused_fd_flags(O_CLOEXEC);
	struct sync_file *sync_file;

	if (fd < 0)
		return fd;
	sync_file = sync_file_create(fence);
	if (!sync_file) {
		put_unused_fd(fd);
		return -ENOMEM;
	}
	fd_install(fd, sync_file->file);
	*handle = fd;
	return 0;
}

static int export_syncobj(struct drm_file *file, struct dma_fence *fence, bool as_fd, u32 *handle)
{
	struct drm_syncobj *syncobj;
	int ret = drm_syncobj_create(&syncobj, 0, fence);

	if (ret)
		return ret;
	ret = as_fd ? drm_syncobj_get_fd(syncobj, (int *)handle) :
		      drm_syncobj_get_handle(file, syncobj, handle);
	drm_syncobj_put(syncobj);
	return ret;
}

int loonggpu_fence_to_handle_ioctl(struct drm_device *drm, void *data, struct drm_file *file)
{
	union drm_loonggpu_fence_to_handle *args = data;
	u32 what = args->in.what, handle;
	struct dma_fence *fence;
	int ret;

	if (what > LOONGGPU_FENCE_TO_HANDLE_GET_SYNC_FILE_FD)
		return loonggpu_refuse(drm, -EINVAL, "no such kind of handle");
	fence = get_fence(file, &args->in.fence);
	if (IS_ERR(fence))
		return PTR_ERR(fence);

	if (what != LOONGGPU_FENCE_TO_HANDLE_GET_SYNCOBJ)
		WRITE_ONCE(to_loonggpu_client(file)->fences_public, true);
	if (what == LOONGGPU_FENCE_TO_HANDLE_GET_SYNC_FILE_FD)
		ret = export_sync_file(fence, &handle);
	else
		ret = export_syncobj(file, fence, what == LOONGGPU_FENCE_TO_HANDLE_GET_SYNCOBJ_FD,
				     &handle);
	dma_fence_put(fence);
	if (!ret)
		args->out.handle = handle;
	return ret;
}
