// SPDX-License-Identifier: MIT
/* Files, contexts and buffers of the raw client. */

#include "igt.h"

/* Above 4 GiB, so that a lost high dword shows. */
#define FIRST_VA 0x100200000ULL

int igt_try_ioctl(int fd, unsigned long request, void *argument)
{
	return drmIoctl(fd, request, argument) ? -errno : 0;
}

int igt_try_info(int fd, uint32_t query, void *answer, uint32_t size)
{
	struct drm_loonggpu_info info = {
		.return_pointer = to_user_pointer(answer),
		.return_size = size,
		.query = query,
		.read_mmr_reg = {},
	};

	return igt_try(fd, INFO, &info);
}

uint64_t igt_info_u64(int fd, uint32_t query)
{
	uint64_t value = 0;

	igt_assert_ok(igt_try_info(fd, query, &value, sizeof(value)));
	return value;
}

struct drm_loonggpu_memory_info igt_memory_info(int fd)
{
	struct drm_loonggpu_memory_info memory = {};

	igt_assert_ok(igt_try_info(fd, LOONGGPU_INFO_MEMORY, &memory, sizeof(memory)));
	return memory;
}

uint64_t igt_settled_usage(int fd, uint32_t query)
{
	uint64_t usage = igt_info_u64(fd, query), previous;

	do {
		previous = usage;
		usleep(50000);
		usage = igt_info_u64(fd, query);
	} while (usage < previous);
	return usage;
}

uint64_t igt_fdinfo(int fd, const char *key)
{
	char *text = igt_read("/proc/self/fdinfo/%d", fd), *label = igt_format("\n%s:", key);
	char *found = strstr(text, label);
	uint64_t value;

	igt_assert_f(found, "fdinfo has no %s", key);
	value = strtoull(found + strlen(label), &found, 10);
	if (!strncmp(found, " KiB", 4))
		value *= KIB;
	else if (!strncmp(found, " MiB", 4))
		value *= MIB;
	free(label);
	free(text);
	return value;
}

struct igt_gpu *igt_gpu_from_fd(int fd)
{
	struct igt_gpu *gpu = calloc(1, sizeof(*gpu));
	struct igt_device device = igt_device_of(fd);

	igt_assert(gpu);
	igt_require_switched_on("accel");
	igt_assert_f(igt_info_u64(fd, LOONGGPU_INFO_ACCEL_WORKING),
		     "the GPU has not started: the kernel's log says why");
	gpu->fd = fd;
	gpu->lg2 = igt_is_lg2(&device);
	gpu->ours = !igt_foreign_driver();
	if (gpu->ours) {
		int error = igt_try_info(fd, LOONGGPU_INFO_GPU, &gpu->info, sizeof(gpu->info));

		igt_assert_f(!error, "the GPU query fails: %s; is this a --foreign-driver?",
			     strerror(-error));
	}
	gpu->next_va = FIRST_VA;
	gpu->ctx = igt_ctx_create(fd);
	return gpu;
}

struct igt_gpu *igt_gpu_open(void)
{
	return igt_gpu_from_fd(igt_open_render());
}

struct igt_gpu *igt_gpu_open_ours(void)
{
	struct igt_gpu *gpu = igt_gpu_open();

	igt_require_ours(gpu);
	return gpu;
}

void igt_gpu_close(struct igt_gpu *gpu)
{
	close(gpu->fd);
	free(gpu);
}

void igt_require_ours(const struct igt_gpu *gpu)
{
	igt_require_f(gpu->ours, "another driver is loaded");
}

void igt_require_feature(const struct igt_gpu *gpu, uint64_t feature)
{
	igt_require_ours(gpu);
	igt_assert_f(gpu->info.features & feature, "the driver lacks feature %#llx",
		     (unsigned long long)feature);
}

/* TTM swaps buffers out once they take half of RAM. */
void igt_require_ram(uint64_t bytes)
{
	igt_require_f(bytes < (uint64_t)sysconf(_SC_PHYS_PAGES) * getpagesize() / 2,
		      "needs %llu MiB of RAM", 2 * bytes / MIB);
}

void igt_assert_healthy(struct igt_gpu *gpu)
{
	struct igt_buf system = igt_buf_create(gpu, IGT_PAGE, IGT_GTT);
	struct igt_buf video = igt_buf_create(gpu, IGT_PAGE, IGT_VRAM);
	uint64_t key = igt_now();

	igt_pattern_fill(system.cpu, IGT_PAGE, key);
	igt_gpu_copy(gpu, &video, &system);
	igt_assert_pattern(video.cpu, IGT_PAGE, key);
	igt_gpu_write(gpu, IGT_GFX, &system, system.va, 0x600d600d);
	igt_assert_eq_u32(system.cpu[0], 0x600d600d);
	igt_buf_free(gpu, &system);
	igt_buf_free(gpu, &video);
}

int igt_try_ctx_create(int fd, int32_t priority, uint32_t *ctx)
{
	union drm_loonggpu_ctx args = {
		.in = { .op = LOONGGPU_CTX_OP_ALLOC_CTX, .priority = priority },
	};
	int result = igt_try(fd, CTX, &args);

	*ctx = args.out.alloc.ctx_id;
	return result;
}

uint32_t igt_ctx_create(int fd)
{
	uint32_t ctx;

	igt_assert_ok(igt_try_ctx_create(fd, LOONGGPU_CTX_PRIORITY_NORMAL, &ctx));
	return ctx;
}

int igt_try_ctx(int fd, uint32_t op, uint32_t ctx, union drm_loonggpu_ctx_out *out)
{
	union drm_loonggpu_ctx args = { .in = { .op = op, .ctx_id = ctx } };
	int result = igt_try(fd, CTX, &args);

	if (out)
		*out = args.out;
	return result;
}

uint64_t igt_ctx_flags(int fd, uint32_t ctx)
{
	union drm_loonggpu_ctx_out out;

	igt_assert_ok(igt_try_ctx(fd, LOONGGPU_CTX_OP_QUERY_STATE2, ctx, &out));
	return out.state.flags;
}

struct drm_loonggpu_ctx_state3 igt_ctx_state3(const struct igt_gpu *gpu, uint32_t ctx)
{
	struct drm_loonggpu_ctx_state3 state = { .ctx_id = ctx };

	igt_require_feature(gpu, LOONGGPU_FEATURE_CTX_STATE3);
	igt_assert_ok(igt_try(gpu->fd, CTX_STATE3, &state));
	return state;
}

int igt_try_gem_create(int fd, uint64_t size, uint64_t domains, uint64_t flags, uint32_t *handle)
{
	union drm_loonggpu_gem_create args = {
		.in = { .bo_size = size, .domains = domains, .domain_flags = flags },
	};
	int result = igt_try(fd, GEM_CREATE, &args);

	if (handle)
		*handle = args.out.handle;
	return result;
}

uint32_t igt_gem_create(int fd, uint64_t size, uint64_t domains, uint64_t flags)
{
	uint32_t handle;

	igt_assert_ok(igt_try_gem_create(fd, size, domains, flags, &handle));
	return handle;
}

void igt_gem_close(int fd, uint32_t handle)
{
	igt_assert_sys(drmCloseBufferHandle(fd, handle));
}

void *igt_gem_mmap(int fd, uint32_t handle, uint64_t size)
{
	union drm_loonggpu_gem_mmap args = { .in.handle = handle };
	void *memory;

	igt_assert_ok(igt_try(fd, GEM_MMAP, &args));
	memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)args.out.addr_ptr);
	igt_assert_f(memory != MAP_FAILED, "mmap: %s", strerror(errno));
	return memory;
}

bool igt_gem_busy(int fd, uint32_t handle)
{
	union drm_loonggpu_gem_wait_idle args = { .in.handle = handle };

	igt_assert_ok(igt_try(fd, GEM_WAIT_IDLE, &args));
	return args.out.status;
}

struct drm_loonggpu_gem_create_in igt_gem_info(int fd, uint32_t handle)
{
	struct drm_loonggpu_gem_create_in info = {};
	struct drm_loonggpu_gem_op args = {
		.handle = handle,
		.op = LOONGGPU_GEM_OP_GET_GEM_CREATE_INFO,
		.value = to_user_pointer(&info),
	};

	igt_assert_ok(igt_try(fd, GEM_OP, &args));
	return info;
}

int igt_try_gem_place(int fd, uint32_t handle, uint64_t domains)
{
	struct drm_loonggpu_gem_op args = {
		.handle = handle,
		.op = LOONGGPU_GEM_OP_SET_PLACEMENT,
		.value = domains,
	};

	return igt_try(fd, GEM_OP, &args);
}

int igt_try_va(int fd, uint32_t op, uint32_t handle, uint64_t va, uint64_t offset, uint64_t size,
	       uint32_t flags)
{
	struct drm_loonggpu_gem_va args = {
		.handle = handle,
		.operation = op,
		.flags = flags,
		.va_address = va,
		.offset_in_bo = offset,
		.map_size = size,
	};

	return igt_try(fd, GEM_VA, &args);
}

int igt_try_vm(int fd, uint32_t op)
{
	union drm_loonggpu_vm args = { .in.op = op };

	return igt_try(fd, VM, &args);
}

int igt_try_userptr(int fd, void *memory, uint64_t size, uint32_t flags, uint32_t *handle)
{
	struct drm_loonggpu_gem_userptr args = { to_user_pointer(memory), size, flags };
	int result = igt_try(fd, GEM_USERPTR, &args);

	if (handle)
		*handle = args.handle;
	return result;
}

int igt_prime_export(int fd, uint32_t handle)
{
	int dmabuf;

	igt_assert_sys(drmPrimeHandleToFD(fd, handle, DRM_CLOEXEC | DRM_RDWR, &dmabuf));
	return dmabuf;
}

uint32_t igt_prime_import(int fd, int dmabuf)
{
	uint32_t handle;

	igt_assert_sys(drmPrimeFDToHandle(fd, dmabuf, &handle));
	return handle;
}

uint32_t igt_syncobj_create(int fd)
{
	uint32_t handle;

	igt_assert_sys(drmSyncobjCreate(fd, 0, &handle));
	return handle;
}

bool igt_poll(int fd, short events, uint64_t timeout)
{
	int ready = poll(&(struct pollfd){ fd, events }, 1, timeout / NSEC_PER_MSEC);

	igt_assert_sys(ready);
	return ready;
}

uint64_t igt_va_alloc(struct igt_gpu *gpu, uint64_t size)
{
	uint64_t va = gpu->next_va;

	gpu->next_va += (size + 2 * IGT_PAGE - 1) / IGT_PAGE * IGT_PAGE;
	return va;
}

struct igt_buf igt_buf_bind(struct igt_gpu *gpu, uint32_t handle, uint64_t size)
{
	struct igt_buf buf = { .handle = handle, .size = size, .va = igt_va_alloc(gpu, size) };

	igt_assert_ok(igt_try_va(gpu->fd, LOONGGPU_VA_OP_MAP, handle, buf.va, 0, size,
				 IGT_READ_WRITE));
	return buf;
}

struct igt_buf igt_buf_share(struct igt_gpu *gpu, const struct igt_gpu *owner,
			     const struct igt_buf *buf)
{
	int dmabuf = igt_prime_export(owner->fd, buf->handle);
	uint32_t handle = igt_prime_import(gpu->fd, dmabuf);

	close(dmabuf);
	return igt_buf_bind(gpu, handle, buf->size);
}

struct igt_buf igt_buf_create_flags(struct igt_gpu *gpu, uint64_t size, uint64_t domains,
				    uint64_t flags)
{
	struct igt_buf buf;

	/* Loongson's driver clears VRAM only on request, and does not make the CPU wait for it. */
	if (!gpu->ours)
		flags |= LOONGGPU_GEM_CREATE_VRAM_CLEARED;
	buf = igt_buf_bind(gpu, igt_gem_create(gpu->fd, size, domains, flags), size);
	if (!gpu->ours)
		igt_assert(igt_wait_until(!igt_gem_busy(gpu->fd, buf.handle)));
	if (!(flags & LOONGGPU_GEM_CREATE_NO_CPU_ACCESS))
		buf.cpu = igt_gem_mmap(gpu->fd, buf.handle, size);
	return buf;
}

struct igt_buf igt_buf_create(struct igt_gpu *gpu, uint64_t size, uint64_t domains)
{
	return igt_buf_create_flags(gpu, size, domains, 0);
}

void igt_buf_free(struct igt_gpu *gpu, struct igt_buf *buf)
{
	if (buf->cpu)
		munmap(buf->cpu, buf->size);
	igt_gem_close(gpu->fd, buf->handle);
	*buf = (struct igt_buf){};
}

/* Discardable buffers are cheap to push out, and once one of them goes, all older ones have. */
void igt_evict_vram(void)
{
	const uint64_t flags = LOONGGPU_GEM_CREATE_DISCARDABLE | LOONGGPU_GEM_CREATE_NO_CPU_ACCESS;
	int fd = igt_open_render();
	uint64_t vram = igt_memory_info(fd).vram.usable_heap_size, size = vram / 16 & -IGT_PAGE;

	for (uint64_t total = 0; total <= vram; total += size)
		igt_gem_create(fd, size, IGT_VRAM, flags);
	close(fd);
}
