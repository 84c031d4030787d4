// SPDX-License-Identifier: MIT
/* Fences that other objects keep after the device, the module and the scheduler have gone. */

#include <linux/dma-buf.h>
#include <linux/sync_file.h>

#include "igt_recovery.h"

#define SYNC_FILE	LOONGGPU_FENCE_TO_HANDLE_GET_SYNC_FILE_FD
#define SCHEDULER	"/sys/module/gpu_sched"

enum holder { EARLY_FILE, LATE_FILE, MERGED_FILE, SYNCOBJ_FILE, DMABUF_FILE, SYNC_FILES };

/* Everything that holds one job's fence, and nothing that holds the driver. */
struct kept {
	int sync_files[SYNC_FILES];
	int syncobj, vgem, foreign_dmabuf;
};

static int export_sync_file(int dmabuf)
{
	struct dma_buf_export_sync_file args = { .flags = DMA_BUF_SYNC_RW };

	igt_assert_ok(igt_try_ioctl(dmabuf, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &args));
	return args.fd;
}

static int merge(int first, int second)
{
	struct sync_merge_data args = { .name = "merged", .fd2 = second };

	igt_assert_ok(igt_try_ioctl(first, SYNC_IOC_MERGE, &args));
	return args.fence;
}

static int syncobj_to_sync_file(int fd, int syncobj)
{
	uint32_t handle;
	int file;

	igt_assert_sys(drmSyncobjFDToHandle(fd, syncobj, &handle));
	igt_assert_sys(drmSyncobjExportSyncFile(fd, handle, &file));
	return file;
}

static int vgem_dmabuf(int vgem)
{
	struct drm_mode_create_dumb args = { .width = 1024, .height = IGT_PAGE / 4096, .bpp = 32 };

	igt_assert_ok(igt_try_ioctl(vgem, DRM_IOCTL_MODE_CREATE_DUMB, &args));
	return igt_prime_export(vgem, args.handle);
}

/* With @cut_short a second job is still running when the driver is unbound. */
static struct kept keep_fences(bool cut_short)
{
	struct igt_gpu *gpu = igt_gpu_open_ours();
	struct kept kept = { .vgem = igt_open_vgem() };
	struct igt_job *job = igt_job_create_gated(gpu, IGT_GFX);
	struct igt_job *other = igt_job_create_gated(gpu, IGT_DMA);
	int *files = kept.sync_files;
	struct igt_buf foreign;

	igt_rebind_on_exit();
	kept.foreign_dmabuf = vgem_dmabuf(kept.vgem);
	foreign = igt_buf_bind(gpu, igt_prime_import(gpu->fd, kept.foreign_dmabuf), IGT_PAGE);
	igt_job_use(job, &foreign);
	igt_job_submit(job);
	igt_job_submit(other);
	igt_job_wait_at_gate(job);
	igt_job_wait_at_gate(other);
	files[EARLY_FILE] = igt_job_export(job, SYNC_FILE);
	files[MERGED_FILE] = merge(files[EARLY_FILE], igt_job_export(other, SYNC_FILE));
	kept.syncobj = igt_job_export(job, LOONGGPU_FENCE_TO_HANDLE_GET_SYNCOBJ_FD);
	files[SYNCOBJ_FILE] = syncobj_to_sync_file(gpu->fd, kept.syncobj);
	files[DMABUF_FILE] = export_sync_file(kept.foreign_dmabuf);

	igt_job_release(job);
	igt_job_wait(job);
	files[LATE_FILE] = igt_job_export(job, SYNC_FILE);
	/* Unmapping while any job runs leaves that job's ring fence on the buffer too. */
	igt_gem_close(gpu->fd, foreign.handle);
	if (cut_short) {
		igt_unbind(igt_device()->gpu);
	} else {
		igt_job_release(other);
		igt_job_wait(other);
	}
	for (struct igt_job **each = (struct igt_job *[]){ job, other, NULL }; *each; each++) {
		munmap((*each)->ib.cpu, (*each)->ib.size);
		/* Gates are opened at the subtest's end. */
		(*each)->ib.cpu = igt_shared_memory((*each)->ib.size);
	}
	igt_gpu_close(gpu);
	return kept;
}

/* Asking for the fences' names is what reaches their driver and their scheduler. */
static int query(int sync_file)
{
	struct sync_fence_info fences[4];
	struct sync_file_info info = {
		.num_fences = ARRAY_SIZE(fences),
		.sync_fence_info = to_user_pointer(fences),
	};

	igt_assert(igt_poll(sync_file, POLLIN, IGT_PATIENCE));
	igt_assert_ok(igt_try_ioctl(sync_file, SYNC_IOC_FILE_INFO, &info));
	for (uint32_t i = 0; i < info.num_fences; i++) {
		igt_assert(fences[i].driver_name[0] && fences[i].obj_name[0]);
		if (fences[i].status != 1)
			return fences[i].status;
	}
	return info.status;
}

static void query_and_close(const struct kept *kept, bool cut_short)
{
	for (int i = 0; i < SYNC_FILES; i++) {
		int file = kept->sync_files[i];

		igt_assert_eq(query(file), cut_short && i == MERGED_FILE ? -ENODEV : 1);
		igt_assert_sys(close(merge(file, file)));
		igt_assert_sys(close(file));
	}
	igt_assert_sys(close(kept->syncobj));

	igt_assert(igt_poll(kept->foreign_dmabuf, POLLOUT, 0));
	igt_assert_eq(query(export_sync_file(kept->foreign_dmabuf)), 1);
	igt_assert_sys(close(kept->foreign_dmabuf));
	igt_assert_sys(close(kept->vgem));
}

static void test_unbind(bool cut_short)
{
	struct kept kept = keep_fences(cut_short);

	if (!cut_short)
		igt_unbind(igt_device()->gpu);
	/* Unbinding both functions frees the old device. */
	igt_rebind();
	query_and_close(&kept, cut_short);
	igt_assert_healthy(igt_gpu_open());
}

static void test_rmmod(bool cut_short)
{
	struct kept kept = keep_fences(cut_short);

	igt_module_unload();
	query_and_close(&kept, cut_short);
}

static void test_modprobe(bool cut_short)
{
	struct kept kept = keep_fences(cut_short);
	const char *users = igt_try_read(SCHEDULER "/refcnt");

	igt_module_unload_with_dependencies();
	igt_assert(!igt_exists("/sys/module/loonggpu"));
	/* The scheduler goes too, unless it is built in or has other users. */
	if (users && !strcmp(users, "1"))
		igt_assert(!igt_exists(SCHEDULER));
	query_and_close(&kept, cut_short);
}

igt_main
{
	for (int cut_short = 0; cut_short < 2; cut_short++) {
		const char *job = cut_short ? "cut-short" : "finished";

		igt_subtest("%s-unbind", job)
			test_unbind(cut_short);
		igt_subtest("%s-rmmod", job)
			test_rmmod(cut_short);
		igt_subtest("%s-modprobe", job)
			test_modprobe(cut_short);
	}
}
