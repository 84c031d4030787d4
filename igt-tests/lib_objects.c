// SPDX-License-Identifier: MIT
/* libloonggpu's devices, buffers and addresses. */

#include <dirent.h>

#include "igt_lgpu.h"

static int open_descriptors(void)
{
	struct dirent **names;

	return scandir("/proc/self/fd", &names, NULL, NULL);
}

static void test_open(void)
{
	char *node = igt_device_node(igt_device(), "renderD");
	const struct lgpu_device_info *info = lgpu_device_info(igt_lgpu_open());
	uint16_t id = igt_device()->gpu_id;
	struct lgpu_device *device;

	igt_assert_eq(info->device_id, id);
	igt_assert_streq(info->family_name,
			 id == 0x7a25 ? "LG100" : id == 0x7a35 ? "LG200" : "LG210");
	igt_assert_eq(info->gpu->cu_count, id == 0x7a25 ? 1 : id == 0x7a35 ? 2 : 8);
	igt_assert_streq(info->render_node, node);
	igt_assert_streq(info->pci_address, basename(igt_device_sysfs(igt_device())));
	igt_assert(info->accelerated);
	igt_assert(info->engines & 1 << IGT_GFX && info->engines & 1 << IGT_DMA);
	igt_assert_eq(info->extended, igt_gpu_open()->ours);

	igt_assert_ok(lgpu_device_open(igt_device_node(igt_device(), "card"), &device));
	igt_assert_streq(lgpu_device_info(device)->render_node, node);
	setenv("LOONGGPU_DEVICE", node, 1);
	igt_assert_ok(lgpu_device_open(NULL, &device));
	igt_assert_streq(lgpu_device_info(device)->render_node, node);
}

/* With several GPUs, each must do its own work. */
static void test_every_gpu(void)
{
	struct igt_device devices[IGT_MAX_DEVICES];
	size_t count = igt_devices(devices);
	struct lgpu_device *device;
	unsigned int index = 0;

	igt_open_render();
	for (size_t i = 0; i < count; i++) {
		struct lgpu_job *job;
		uint32_t *words;

		if (!devices[i].gpu_id)
			continue;
		igt_assert_ok(lgpu_device_open_index(index++, &device));
		igt_assert_eq(lgpu_device_info(device)->device_id, devices[i].gpu_id);
		igt_assert_streq(lgpu_device_info(device)->render_node,
				 igt_device_node(&devices[i], "renderD"));
		job = igt_lgpu_job(igt_lgpu_context(device), IGT_DMA);
		lgpu_job_fill(job, igt_lgpu_bo(device, IGT_PAGE, IGT_VRAM, &words), 0, IGT_PAGE,
			      index);
		igt_lgpu_run(job);
		igt_assert_filled(words, IGT_PAGE, index);
	}
	igt_assert_err(lgpu_device_open_index(index, &device), ENODEV);
	igt_note("%u found", index);
}

static void test_other_devices_refused(void)
{
	struct lgpu_device *device = NULL;
	int vgem = igt_open_vgem(), before = open_descriptors();

	igt_assert_err(lgpu_device_from_fd(vgem, &device), ENODEV);
	igt_assert_err(lgpu_device_open(drmGetDeviceNameFromFd2(vgem), &device), ENODEV);
	igt_assert_err(lgpu_device_open("/dev/null", &device), ENODEV);
	igt_assert_err(lgpu_device_open("/dev/dri/none", &device), ENOENT);
	igt_assert_err(lgpu_device_from_fd(-1, &device), EBADF);
	igt_assert(!device);
	igt_assert_eq(open_descriptors(), before);
}

static void test_one_object_a_file(void)
{
	int fd = igt_open_render();
	struct lgpu_device *first, *second;

	igt_assert_ok(lgpu_device_from_fd(fd, &first));
	igt_assert_ok(lgpu_device_from_fd(dup(fd), &second));
	igt_assert(first == second && first != igt_lgpu_open());
	lgpu_device_close(second);
	igt_lgpu_bo(first, 1, IGT_GTT, NULL);
}

static void test_free_in_any_order(void)
{
	int before = open_descriptors();
	struct lgpu_device *device = igt_lgpu_open();
	struct lgpu_context *context = igt_lgpu_context(device);
	struct lgpu_job *job = igt_lgpu_job(context, IGT_DMA);
	uint32_t *words;
	struct lgpu_bo *source = igt_lgpu_bo(device, MIB, IGT_VRAM, NULL);
	struct lgpu_bo *result = igt_lgpu_bo(device, MIB, IGT_GTT, &words);

	lgpu_job_fill(job, source, 0, MIB, 5);
	lgpu_job_copy(job, result, 0, source, 0, MIB);
	lgpu_device_close(device);
	lgpu_context_free(context);
	lgpu_bo_free(source);
	igt_assert_ok(lgpu_job_submit(job, NULL));
	lgpu_job_free(job);
	igt_assert_filled(words, MIB, 5);
	lgpu_bo_free(result);
	igt_assert_eq(open_descriptors(), before);
}

static void test_buffer_properties(void)
{
	struct lgpu_bo_metadata stored = { 3, 2, 5, "tile" }, found;
	struct lgpu_device *device = igt_lgpu_open();
	struct drm_loonggpu_gem_create_in info;
	struct lgpu_bo *bo = NULL;
	void *first, *second;

	igt_assert_err(lgpu_bo_create(device, 0, IGT_GTT, 0, &bo), EINVAL);
	igt_assert_err(lgpu_bo_create(device, UINT64_MAX, IGT_GTT, 0, &bo), EINVAL);
	igt_assert_err(lgpu_bo_create(device, 1ULL << 50, IGT_GTT, 0, &bo), ENOMEM);
	igt_assert(!bo);

	bo = igt_lgpu_bo(device, 1, IGT_VRAM, NULL);
	igt_assert_eq(lgpu_bo_size(bo), IGT_PAGE);
	igt_assert_ok(lgpu_bo_set_domains(bo, IGT_GTT));
	igt_assert_ok(lgpu_bo_query(bo, &info));
	igt_assert_eq(info.domains, IGT_GTT);

	igt_assert_ok(lgpu_bo_set_metadata(bo, &stored));
	igt_assert_ok(lgpu_bo_get_metadata(bo, &found));
	igt_assert(found.flags == 3 && found.tiling_info == 2 && found.size == 5);
	igt_assert_streq((char *)found.data, "tile");
	stored.size = LGPU_METADATA_MAX_BYTES + 1;
	igt_assert_err(lgpu_bo_set_metadata(bo, &stored), EINVAL);

	igt_assert_ok(lgpu_bo_map(bo, &first));
	igt_assert_ok(lgpu_bo_map(bo, &second));
	igt_assert(first == second);
	igt_assert_ok(lgpu_bo_unmap(bo));
	igt_assert_filled(first, IGT_PAGE, 0);
	igt_assert_ok(lgpu_bo_unmap(bo));
	igt_assert_err(lgpu_bo_unmap(bo), EINVAL);
}

static void test_sharing(void)
{
	struct lgpu_device *device = igt_lgpu_open(), *other = igt_lgpu_open();
	struct lgpu_job *job = igt_lgpu_job(igt_lgpu_context(other), IGT_GFX);
	uint32_t *words;
	struct lgpu_bo *bo = igt_lgpu_bo(device, IGT_PAGE, IGT_VRAM, &words), *same, *seen;
	int dmabuf;

	igt_assert_ok(lgpu_bo_export(bo, &dmabuf));
	igt_assert_ok(lgpu_bo_import(device, dmabuf, &same));
	igt_assert(same == bo);
	lgpu_bo_free(same);
	igt_assert_ok(lgpu_bo_import(other, dmabuf, &seen));
	igt_assert_err(lgpu_bo_import(other, -1, &seen), EBADF);

	lgpu_job_write(job, bo, 0, 1);
	igt_assert_err(igt_lgpu_try_run(job), EINVAL);
	lgpu_job_write(job, seen, 0, 2);
	igt_lgpu_run(job);
	igt_assert_eq(words[0], 2);
}

static void test_user_memory(void)
{
	struct lgpu_device *device = igt_lgpu_open();
	struct lgpu_job *job = igt_lgpu_job(igt_lgpu_context(device), IGT_DMA);
	char *memory = aligned_alloc(IGT_PAGE, 2 * IGT_PAGE);
	struct lgpu_bo *source, *result;

	igt_gpu_open_ours();
	igt_pattern_fill(memory, IGT_PAGE, 1);
	igt_assert_err(lgpu_bo_from_memory(device, memory + 1, IGT_PAGE, false, &result), EINVAL);
	igt_assert_ok(lgpu_bo_from_memory(device, memory, IGT_PAGE, true, &source));
	igt_assert_ok(lgpu_bo_from_memory(device, memory + IGT_PAGE, IGT_PAGE, false, &result));
	igt_assert_err(lgpu_job_write(job, source, 0, 1), EACCES);
	lgpu_job_reset(job);
	lgpu_job_copy(job, result, 0, source, 0, IGT_PAGE);
	igt_lgpu_run(job);
	igt_assert_pattern(memory + IGT_PAGE, IGT_PAGE, 1);
}

static void test_address_allocator(void)
{
	struct lgpu_device *device = igt_lgpu_open();
	const struct lgpu_device_info *info = lgpu_device_info(device);
	struct { struct lgpu_va *va; uint64_t start, end; } held[64] = {};
	uint64_t state = igt_seed();
	struct lgpu_va *va;

	for (int step = 0; step < 2000; step++) {
		uint64_t size = 1 + igt_random_below(&state, 8 * MIB), start;
		uint64_t alignment = 1ULL << igt_random_below(&state, 24);
		uint32_t slot = igt_random_below(&state, ARRAY_SIZE(held)), low = step % 2;

		lgpu_va_free(held[slot].va);
		held[slot].end = 0;
		igt_assert_ok(lgpu_va_alloc(device, size, alignment, low ? LGPU_VA_32BIT : 0, &va));
		start = lgpu_va_address(va);
		igt_assert(start % alignment == 0 && start % info->va_alignment == 0);
		igt_assert(start >= info->va_start && (start + size <= 1ULL << 32) == low);
		for (size_t i = 0; i < ARRAY_SIZE(held); i++)
			igt_assert(start >= held[i].end || start + size <= held[i].start);
		held[slot] = (typeof(held[0])){ va, start, start + size };
	}

	igt_assert_err(lgpu_va_reserve(device, held[0].start, 1, &va), EEXIST);
	igt_assert_err(lgpu_va_reserve(device, info->va_end, 1, &va), EINVAL);
	igt_assert_err(lgpu_va_alloc(device, 1, 3, 0, &va), EINVAL);
	igt_assert_err(lgpu_va_alloc(device, 1ULL << 32, 0, LGPU_VA_32BIT, &va), ENOSPC);
	/* All the holes must have grown together again. */
	for (size_t i = 0; i < ARRAY_SIZE(held); i++)
		lgpu_va_free(held[i].va);
	igt_assert_ok(lgpu_va_reserve(device, info->va_start, info->va_end - info->va_start, &va));
}

static void test_file_wide_calls(void)
{
	struct lgpu_device *device = igt_lgpu_open(), *other = igt_lgpu_open(), *master;
	uint32_t first, second;

	igt_assert_ok(lgpu_vmid_reserve(device));
	igt_assert_err(lgpu_vmid_reserve(other), EINVAL);
	igt_assert_ok(lgpu_vmid_unreserve(device));
	igt_assert_ok(lgpu_vmid_reserve(other));

	igt_assert_ok(lgpu_semaphore_get(device, &first));
	igt_assert_ok(lgpu_semaphore_get(other, &second));
	igt_assert_neq(first, second);
	igt_assert_ok(lgpu_semaphore_put(device, first));
	igt_assert_ok(lgpu_semaphore_get(other, &second));
	igt_assert_eq(first, second);

	igt_assert_err(lgpu_priority_override(device, lgpu_device_fd(other), 512), EACCES);
	igt_assert_ok(lgpu_device_from_fd(igt_open_card(), &master));
	if (drmIsMaster(lgpu_device_fd(master)))
		igt_assert_ok(lgpu_priority_override(master, lgpu_device_fd(other), 512));
}

igt_main
{
	igt_subtest("open")
		test_open();
	igt_subtest("every-gpu")
		test_every_gpu();
	igt_subtest("other-devices-refused")
		test_other_devices_refused();
	igt_subtest("one-object-a-file")
		test_one_object_a_file();
	igt_subtest("free-in-any-order")
		test_free_in_any_order();
	igt_subtest("buffer-properties")
		test_buffer_properties();
	igt_subtest("sharing")
		test_sharing();
	igt_subtest("user-memory")
		test_user_memory();
	igt_subtest("address-allocator")
		test_address_allocator();
	igt_subtest("file-wide-calls")
		test_file_wide_calls();
}
