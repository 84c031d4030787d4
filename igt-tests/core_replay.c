// SPDX-License-Identifier: MIT
/*
 * What existing user space sends, call by call: the community library with its
 * tests, and Loongson's library. Request numbers and values are spelt out as
 * those programs have them. The community library sends every command as
 * read-write, even those that are declared write-only.
 */

#include "igt.h"

#define SEND(command, argument) \
	igt_try_ioctl(fd, DRM_IOWR(DRM_COMMAND_BASE + (command), typeof(argument)), &(argument))

#define V 0x100000000ULL
#define W 0x100010000ULL

static struct drm_loonggpu_info_device device;
static int fd;

static int info(uint32_t query, uint32_t argument, void *answer, uint32_t size)
{
	struct drm_loonggpu_info args = {
		to_user_pointer(answer), size, query, .read_mmr_reg = { argument }
	};

	return SEND(0x05, args);
}

static void initialise(void)
{
	drmVersion *version;
	uint32_t working;

	fd = dup(igt_open_render());
	version = drmGetVersion(fd);
	igt_assert(version);
	igt_assert_streq(version->name, igt_device()->gpu_id == 0x7a25 ? "gsgpu" : "loonggpu");
	igt_assert_eq(version->version_major, 1);
	igt_assert_ok(info(0x00, 0, &working, 4));
	igt_assert_eq(working, 1);
	igt_assert_ok(info(0x16, 0, &device, 352));
	igt_assert_lt(device.virtual_address_offset, device.virtual_address_max);
	igt_assert_eq(__builtin_popcount(device.virtual_address_alignment), 1);
}

static uint32_t create(uint64_t size, uint64_t alignment)
{
	union drm_loonggpu_gem_create args = { .in = { size, alignment, 2, 1 } };

	igt_assert_ok(SEND(0x00, args));
	return args.out.handle;
}

static int va(uint32_t handle, uint32_t op, uint64_t address, uint64_t offset, uint64_t size,
	      uint32_t flags)
{
	struct drm_loonggpu_gem_va args = { handle, 0, op, flags, address, offset, size };

	return SEND(0x08, args);
}

static uint32_t list(uint32_t op, uint32_t handle, const uint32_t (*entries)[2], uint32_t count)
{
	union drm_loonggpu_bo_list args = {
		.in = { op, handle, count, 8, to_user_pointer(entries) },
	};

	igt_assert_ok(SEND(0x03, args));
	return args.out.list_handle;
}

static void share_with_itself(uint32_t handle, uint64_t size)
{
	int dmabuf = igt_prime_export(fd, handle);

	igt_assert_eq(igt_prime_import(fd, dmabuf), handle);
	igt_assert_lte(size, lseek(dmabuf, 0, SEEK_END));
	igt_assert_eq(lseek(dmabuf, 0, SEEK_SET), 0);
	close(dmabuf);
}

static void smoke_queries(void)
{
	struct drm_loonggpu_memory_info memory;
	struct drm_loonggpu_info_hw_ip ip;
	uint32_t words[8], count;

	igt_assert(device.device_id);
	igt_assert_lte(4096, device.virtual_address_alignment);
	igt_assert_ok(info(0x19, 0, &memory, 96));
	igt_assert(memory.vram.total_heap_size && memory.gtt.total_heap_size);
	igt_assert_ok(info(0x05, 0, words, 8));
	igt_assert_ok(info(0x0e, 4, words, 8));
	igt_assert_err(info(0x13, 0, words, 32), ENODATA);
	for (uint32_t type = 0; type <= 10; type++) {
		int result = info(0x03, type, &count, 4);

		igt_assert(!result || result == -EINVAL);
		if (!result && count) {
			igt_assert_ok(info(0x02, type, &ip, 32));
			igt_assert(ip.available_rings);
		}
	}
}

static void smoke_buffer(void)
{
	uint32_t handle = create(0x40000, device.virtual_address_alignment);
	struct drm_loonggpu_gem_metadata metadata = { handle, 2 };
	union drm_loonggpu_gem_wait_idle wait = { .in = { handle, 0, igt_now() + NSEC_PER_SEC } };
	uint32_t *words = igt_gem_mmap(fd, handle, 0x40000);

	for (uint32_t i = 0; i < 0x10000; i++)
		words[i] = 0xa5000000 ^ i;
	munmap(words, 0x40000);
	igt_assert_ok(SEND(0x06, metadata));
	igt_assert_eq(igt_gem_info(fd, handle).bo_size, 0x40000);
	metadata = (struct drm_loonggpu_gem_metadata){
		handle, 1, { 0, 0x11, 8, { 0x4c473230, 0x54455354 } }
	};
	igt_assert_ok(SEND(0x06, metadata));
	igt_assert_ok(SEND(0x07, wait));
	igt_assert_eq(wait.out.status, 0);
	share_with_itself(handle, 0x40000);
	igt_gem_close(fd, handle);
}

static void smoke_lists(void)
{
	uint32_t a = create(0x10000, device.virtual_address_alignment);
	uint32_t b = create(0x10000, device.virtual_address_alignment);
	const uint32_t entries[][2] = { { a, 0 }, { b, 1 } };
	uint32_t handle;

	igt_assert_ok(va(a, 1, V, 0, 0x10000, 0xe));
	igt_assert_ok(va(b, 1, W, 0, 0x10000, 0xe));
	handle = list(0, 0, entries, 2);
	list(2, handle, entries, 1);
	list(2, handle, entries, 2);
	igt_assert_ok(va(a, 2, V, 0, 0x10000, 0));
	igt_assert_ok(va(b, 2, W, 0, 0x10000, 0));
	list(1, handle, NULL, 0);
	igt_gem_close(fd, a);
	igt_gem_close(fd, b);
}

static void smoke_syncobjs(void)
{
	uint32_t syncobjs[3] = { igt_syncobj_create(fd), igt_syncobj_create(fd) };
	uint64_t point = 1;
	int file;

	igt_assert_sys(drmSyncobjSignal(fd, &syncobjs[0], 1));
	igt_assert_ok(drmSyncobjWait(fd, &syncobjs[0], 1, 0, 0, NULL));
	igt_assert_sys(drmSyncobjReset(fd, &syncobjs[0], 1));
	igt_assert_sys(drmSyncobjTimelineSignal(fd, &syncobjs[1], &point, 1));
	igt_assert_ok(drmSyncobjTimelineWait(fd, &syncobjs[1], &point, 1, 0, 0, NULL));
	point = 0;
	igt_assert_sys(drmSyncobjQuery(fd, &syncobjs[1], &point, 1));
	igt_assert_eq(point, 1);
	igt_assert_sys(drmSyncobjHandleToFD(fd, syncobjs[0], &file));
	igt_assert_sys(drmSyncobjFDToHandle(fd, file, &syncobjs[2]));
	igt_assert_sys(drmSyncobjExportSyncFile(fd, syncobjs[1], &file));
	for (size_t i = 0; i < ARRAY_SIZE(syncobjs); i++)
		igt_assert_sys(drmSyncobjDestroy(fd, syncobjs[i]));
}

static void assert_no_reset(uint32_t ctx)
{
	union drm_loonggpu_ctx_out out;

	igt_assert_ok(igt_try_ctx(fd, 3, ctx, &out));
	igt_assert(!out.state.reset_status && !out.state.hangs);
}

static void test_smoketest(void)
{
	union drm_loonggpu_wait_cs wait = { .in.timeout = ~0ULL };
	uint32_t first, second;

	initialise();
	smoke_queries();
	smoke_buffer();
	smoke_lists();
	first = igt_ctx_create(fd);
	second = igt_ctx_create(fd);
	assert_no_reset(first);
	igt_assert_ok(igt_try_ctx(fd, 4, first, NULL));
	smoke_syncobjs();
	wait.in.ctx_id = first;
	igt_assert_ok(SEND(0x09, wait));
	igt_assert_eq(wait.out.status, 0);
	igt_assert_ok(igt_try_ctx(fd, 2, first, NULL));
	igt_assert_ok(igt_try_ctx(fd, 2, second, NULL));
	igt_assert_ok(igt_try_vm(fd, 1));
	igt_assert_ok(igt_try_vm(fd, 2));
}

static void test_bo_sharing(void)
{
	uint32_t handle;
	uint8_t *bytes;

	initialise();
	handle = create(4096, 4096);
	bytes = igt_gem_mmap(fd, handle, 4096);
	for (int i = 0; i < 4096; i++)
		bytes[i] = 37 * i + 11;
	munmap(bytes, 4096);
	share_with_itself(handle, 4096);
	bytes = igt_gem_mmap(fd, handle, 4096);
	for (int i = 0; i < 4096; i++)
		igt_assert_eq(bytes[i], (uint8_t)(37 * i + 11));
	igt_gem_close(fd, handle);
}

static void test_va_bounds_check(void)
{
	uint32_t handle;
	int first;

	igt_gpu_open_ours();
	initialise();
	handle = create(0x4000, 0x4000);
	igt_assert_ok(va(handle, 1, V, 0, 0x4000, 0xe));
	igt_assert_ok(va(handle, 2, V, 0, 0x4000, 0));
	igt_assert_err(va(handle, 1, V, 0xfffffffffffff000, 0x2000, 0xe), EINVAL);
	igt_assert_err(va(handle, 1, 0xfffffffff000, 0, 0x4000, 0xe), EINVAL);
	igt_assert_err(va(handle, 1, 0xffff800000000000, 0, 0x4000, 0xe), EINVAL);
	igt_assert_err(va(handle, 1, V, 0, 0x1234, 0xe), EINVAL);
	igt_assert_err(va(handle, 1, V, 1, 0x4000, 0xe), EINVAL);
	first = fd;
	initialise();
	close(fd);
	fd = first;
	igt_assert_ok(va(handle, 1, V, 0, 0x4000, 0xe));
	igt_assert_ok(va(handle, 2, V, 0, 0x4000, 0));
	igt_gem_close(fd, handle);
}

static void test_userq_lease_check(void)
{
	struct igt_gpu *gpu = igt_gpu_open_ours();
	union drm_loonggpu_userq args = {
		.in = { .op = 1, .ip_type = 1, .queue_va = V + 0x1000, .queue_size = 0x1000 },
	};
	uint32_t handle;

	initialise();
	handle = create(0x10000, 0x10000);
	igt_assert_ok(va(handle, 1, V, 0, 0x10000, 0xe));
	memset(igt_gem_mmap(fd, handle, 0x10000), 0, 0x10000);
	igt_assert_err(SEND(0x1b, args), gpu->lg2 ? 0 : ENODEV);
	if (!gpu->lg2)
		return;
	igt_assert_err(va(handle, 2, V, 0, 0x10000, 0), EBUSY);
	igt_assert_err(va(handle, 3, V, 0, 0x10000, 0), EBUSY);
	igt_assert_err(igt_try_vm(fd, 2), EBUSY);
	args.in = (struct drm_loonggpu_userq_in){ 2, args.out.queue_id, 1 };
	igt_assert_ok(SEND(0x1b, args));
	igt_assert_ok(va(handle, 2, V, 0, 0x10000, 0));
	igt_gem_close(fd, handle);
}

static void assert_requests_give(int node, const uint32_t *requests, size_t count, int error)
{
	for (size_t i = 0; i < count; i++) {
		uint32_t argument[1026] = { 0, 0, 0, 16, 16 };
		int result = igt_try_ioctl(node, requests[i], argument);

		igt_assert_f(result == -error, "request %#x gave %d", requests[i], result);
	}
}

static const uint32_t display_aids[] = {
	0xc0186457, 0xc0206458, 0xc0146459, 0xc014645a, 0xd0086460, 0x6461, 0x6462,
};

static void test_display_permissions(void)
{
	assert_requests_give(igt_gpu_open_ours()->fd, display_aids, ARRAY_SIZE(display_aids),
			     EACCES);
}

/* Later releases of Loongson's driver have other commands under the numbers of ours. */
static void test_clashing_commands(void)
{
	static const uint32_t tag_access[] = { 0xc0086457, 0xc0106458 };
	static const uint32_t later_aids[] = { 0xc014645b, 0xc014645c, 0xd008645d };
	int render = igt_gpu_open_ours()->fd, master = igt_open_card();

	assert_requests_give(render, tag_access, ARRAY_SIZE(tag_access), EOPNOTSUPP);
	assert_requests_give(render, later_aids, ARRAY_SIZE(later_aids), EINVAL);
	igt_require_f(drmIsMaster(master), "another program is the DRM master");
	assert_requests_give(master, display_aids, ARRAY_SIZE(display_aids), EOPNOTSUPP);
}

/* Six pages at addresses of its own choosing, and results read through a new mapping. */
static void test_probe_harness(void)
{
	static const uint32_t flags[] = { 6, 6, 6, 0xa, 2, 0xa };
	struct drm_loonggpu_cs_chunk_ib ib = { .va_start = V + 4 * IGT_PAGE, .ib_bytes = 16 };
	struct drm_loonggpu_cs_chunk chunk = { 1, sizeof(ib) / 4, to_user_pointer(&ib) };
	uint32_t entries[6][2] = {}, ctx, *words;
	uint64_t seq;

	initialise();
	ctx = igt_ctx_create(fd);
	for (size_t i = 0; i < ARRAY_SIZE(entries); i++) {
		entries[i][0] = create(IGT_PAGE, IGT_PAGE);
		igt_assert_ok(va(entries[i][0], 1, V + i * IGT_PAGE, 0, IGT_PAGE, flags[i]));
	}
	words = igt_gem_mmap(fd, entries[4][0], IGT_PAGE);
	memcpy(words, (uint32_t[]){ device.device_id == 0x7a25 ? 0x38181 : 0x10, 0, V >> 32, 42 },
	       16);
	munmap(words, IGT_PAGE);

	igt_assert_ok(igt_try_cs(fd, ctx, list(0, 0, entries, 6), &chunk, 1, &seq));
	igt_assert_ok(igt_try_wait_cs(fd, ctx, 0, seq, IGT_PATIENCE));
	words = igt_gem_mmap(fd, entries[0][0], IGT_PAGE);
	igt_assert_eq(words[0], 42);
	assert_no_reset(ctx);
}

/* It starts on a primary node, and its tests submit two IBs of one no-op each. */
static void test_loongson_library(void)
{
	struct igt_gpu *gpu = igt_gpu_from_fd(igt_open_card());
	struct igt_job *job = igt_job_create(gpu, IGT_GFX);
	struct drm_loonggpu_cs_chunk_ib ibs[] = {
		{ .flags = 1, .va_start = job->ib.va, .ib_bytes = 4 },
		{ .va_start = job->ib.va + 16, .ib_bytes = 4 },
	};
	const struct drm_loonggpu_cs_chunk chunks[] = {
		{ 1, 8, to_user_pointer(&ibs[0]) }, { 1, 8, to_user_pointer(&ibs[1]) },
	};
	const uint32_t entries[][2] = { { job->ib.handle, 0 } };
	struct drm_client client = {};
	uint64_t words[3];

	fd = gpu->fd;
	igt_assert_ok(igt_try_ioctl(fd, DRM_IOCTL_GET_CLIENT, &client));
	igt_assert(client.auth);
	igt_assert_ok(info(0x14, 0, words, 24));
	igt_assert_ok(info(0x10, 0, words, 8));
	igt_assert_ok(info(0x17, 0, words, 8));
	igt_assert_ok(info(0x11, 0, words, 8));
	igt_assert_ok(info(0x0e, 1, words, 8));
	for (int i = 0; i < 5; i++)
		igt_job_nop(job);
	igt_assert_ok(igt_try_cs(fd, gpu->ctx, list(0, 0, entries, 1), chunks, 2, &job->seq));
	igt_job_wait(job);
	assert_no_reset(gpu->ctx);
}

igt_main
{
	igt_subtest("smoketest")
		test_smoketest();
	igt_subtest("bo-sharing")
		test_bo_sharing();
	igt_subtest("va-bounds-check")
		test_va_bounds_check();
	igt_subtest("userq-lease-check")
		test_userq_lease_check();
	igt_subtest("display-permissions")
		test_display_permissions();
	igt_subtest("clashing-commands")
		test_clashing_commands();
	igt_subtest("probe-harness")
		test_probe_harness();
	igt_subtest("loongson-library")
		test_loongson_library();
}
