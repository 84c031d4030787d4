/* SPDX-License-Identifier: MIT */
/*
 * A GPU client made of raw ioctls. It shares no code with libloonggpu or the
 * driver, packets included, so that it can judge both. Calls with "try" in
 * their name return 0 or a negative errno; the others assert success.
 */
#ifndef IGT_GPU_H
#define IGT_GPU_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include "loonggpu_drm.h"

/* The granule of buffers on any host, and the largest GPU page. */
#define IGT_PAGE	0x4000ULL

#define IGT_GTT		LOONGGPU_GEM_DOMAIN_GTT
#define IGT_VRAM	LOONGGPU_GEM_DOMAIN_VRAM
#define IGT_GFX		LOONGGPU_HW_IP_GFX
#define IGT_DMA		LOONGGPU_HW_IP_DMA
#define IGT_READ_WRITE	(LOONGGPU_VM_PAGE_READABLE | LOONGGPU_VM_PAGE_WRITEABLE)

/* An address that no process has mapped. */
#define IGT_BAD_POINTER	0x10ULL
#define IGT_BAD_HANDLE	0x7ffffff0U

#define IGT_JOB_MAX_BUFFERS	64
#define IGT_JOB_MAX_CHUNKS	64

/* The engines that every family has. */
#define igt_for_each_engine(engine) \
	for (uint32_t engine = IGT_GFX; (engine) <= IGT_DMA; (engine) += IGT_DMA - IGT_GFX)
#define igt_engine_name(engine) ((engine) == IGT_GFX ? "gfx" : "dma")

struct igt_gpu {
	int fd;
	uint32_t ctx;
	bool lg2;			/* takes the second packet format */
	bool ours;			/* false with --foreign-driver */
	struct drm_loonggpu_info_gpu info;	/* zero on other drivers */
	uint64_t next_va;
};

struct igt_buf {
	uint32_t handle;
	uint64_t size, va;
	uint32_t *cpu;
};

struct igt_job {
	struct igt_gpu *gpu;
	uint32_t ctx, engine;
	struct igt_buf ib;		/* its last word is the gate */
	uint32_t dwords;
	struct drm_loonggpu_bo_list_entry buffers[IGT_JOB_MAX_BUFFERS];
	uint32_t buffer_count;
	struct drm_loonggpu_cs_chunk chunks[IGT_JOB_MAX_CHUNKS];
	uint32_t chunk_count;
	uint64_t seq;

	LIST_ENTRY(igt_job) link;
};

/* An XDMA operation, with the hardware's codes. */
struct igt_transfer {
	uint32_t mode, submode, format, width, height;
	uint64_t src, dst;
	uint32_t src_pitch, dst_pitch;
};

#define igt_try(fd, name, argument) igt_try_ioctl(fd, DRM_IOCTL_LOONGGPU_##name, argument)
int igt_try_ioctl(int fd, unsigned long request, void *argument);

int igt_try_info(int fd, uint32_t query, void *answer, uint32_t size);
uint64_t igt_info_u64(int fd, uint32_t query);
struct drm_loonggpu_memory_info igt_memory_info(int fd);
/* A usage query's answer once what earlier subtests freed has gone. */
uint64_t igt_settled_usage(int fd, uint32_t query);
/* A number from the file's fdinfo, with KiB and MiB turned into bytes. */
uint64_t igt_fdinfo(int fd, const char *key);

/* A new file of the device under test, with a context. */
struct igt_gpu *igt_gpu_open(void);
struct igt_gpu *igt_gpu_from_fd(int fd);
void igt_gpu_close(struct igt_gpu *gpu);
/* Skips on Loongson's driver, for our additions and for what it is known to get wrong. */
struct igt_gpu *igt_gpu_open_ours(void);
void igt_require_ours(const struct igt_gpu *gpu);
/* The same, and fails if our driver does not advertise @feature. */
void igt_require_feature(const struct igt_gpu *gpu, uint64_t feature);
/* Skips unless the machine's RAM has room for @bytes of evicted buffers. */
void igt_require_ram(uint64_t bytes);
/* Writes and copies on both engines and checks the results. */
void igt_assert_healthy(struct igt_gpu *gpu);

int igt_try_ctx_create(int fd, int32_t priority, uint32_t *ctx);
uint32_t igt_ctx_create(int fd);
int igt_try_ctx(int fd, uint32_t op, uint32_t ctx, union drm_loonggpu_ctx_out *out);
/* The LOONGGPU_CTX_QUERY2_FLAGS_* bits. */
uint64_t igt_ctx_flags(int fd, uint32_t ctx);
struct drm_loonggpu_ctx_state3 igt_ctx_state3(const struct igt_gpu *gpu, uint32_t ctx);

int igt_try_gem_create(int fd, uint64_t size, uint64_t domains, uint64_t flags, uint32_t *handle);
uint32_t igt_gem_create(int fd, uint64_t size, uint64_t domains, uint64_t flags);
void igt_gem_close(int fd, uint32_t handle);
void *igt_gem_mmap(int fd, uint32_t handle, uint64_t size);
bool igt_gem_busy(int fd, uint32_t handle);
struct drm_loonggpu_gem_create_in igt_gem_info(int fd, uint32_t handle);
int igt_try_gem_place(int fd, uint32_t handle, uint64_t domains);
int igt_try_va(int fd, uint32_t op, uint32_t handle, uint64_t va, uint64_t offset, uint64_t size,
	       uint32_t flags);
int igt_try_vm(int fd, uint32_t op);
int igt_try_userptr(int fd, void *memory, uint64_t size, uint32_t flags, uint32_t *handle);
int igt_prime_export(int fd, uint32_t handle);
uint32_t igt_prime_import(int fd, int dmabuf);
uint32_t igt_syncobj_create(int fd);
/* Waits for a sync file or a dma-buf's @events. @timeout is relative. */
bool igt_poll(int fd, short events, uint64_t timeout);

/* Unused GPU addresses, with an unmapped page on either side. */
uint64_t igt_va_alloc(struct igt_gpu *gpu, uint64_t size);
/* A buffer that is mapped for the GPU and the CPU. */
struct igt_buf igt_buf_create(struct igt_gpu *gpu, uint64_t size, uint64_t domains);
struct igt_buf igt_buf_create_flags(struct igt_gpu *gpu, uint64_t size, uint64_t domains,
				    uint64_t flags);
/* Maps an existing buffer for the GPU alone. */
struct igt_buf igt_buf_bind(struct igt_gpu *gpu, uint32_t handle, uint64_t size);
/* The same for a buffer of another file, which it takes through a dma-buf. */
struct igt_buf igt_buf_share(struct igt_gpu *gpu, const struct igt_gpu *owner,
			     const struct igt_buf *buf);
void igt_buf_free(struct igt_gpu *gpu, struct igt_buf *buf);
/* Pushes every idle buffer out of VRAM, as another client that needs all of it would. */
void igt_evict_vram(void);

/* A job in the client's context; change @ctx for another. */
struct igt_job *igt_job_create(struct igt_gpu *gpu, uint32_t engine);
/* Forgets packets, buffers and chunks. The job must have finished. */
void igt_job_reset(struct igt_job *job);
void igt_job_free(struct igt_job *job);
/* Lists @buf and returns its GPU address. */
uint64_t igt_job_use(struct igt_job *job, const struct igt_buf *buf);
/* Adds a chunk. The payload must last until the submission. */
void igt_job_chunk(struct igt_job *job, uint32_t id, const void *payload, uint32_t bytes);

void igt_job_emit(struct igt_job *job, uint32_t dword);
void igt_job_nop(struct igt_job *job);
void igt_job_write(struct igt_job *job, uint64_t va, uint32_t value);
void igt_job_call(struct igt_job *job, uint64_t va, uint32_t dwords);
void igt_job_transfer(struct igt_job *job, const struct igt_transfer *transfer);
void igt_job_copy(struct igt_job *job, uint64_t dst, uint64_t src, uint64_t size);
void igt_job_fill(struct igt_job *job, uint64_t dst, uint32_t value, uint64_t size);
/* Holds the engine at this point until igt_job_release(), or the subtest's end. */
void igt_job_gate(struct igt_job *job);
void igt_job_wait_at_gate(struct igt_job *job);
void igt_job_release(struct igt_job *job);

int igt_try_cs(int fd, uint32_t ctx, uint32_t list, const struct drm_loonggpu_cs_chunk *chunks,
	       uint32_t count, uint64_t *seq);
/* @timeout is relative. Returns -EBUSY when it runs out. */
int igt_try_wait_cs(int fd, uint32_t ctx, uint32_t engine, uint64_t seq, uint64_t timeout);

struct drm_loonggpu_cs_chunk_ib igt_job_ib(const struct igt_job *job);
struct drm_loonggpu_fence igt_job_fence(const struct igt_job *job);
struct drm_loonggpu_fence_status_out igt_job_status(const struct igt_job *job);
/* @what is a LOONGGPU_FENCE_TO_HANDLE_* value. */
uint32_t igt_job_export(const struct igt_job *job, uint32_t what);
int igt_job_try_submit(struct igt_job *job);
int igt_job_try_wait(const struct igt_job *job);
/* Gives the job a moment to finish, and says whether it is still unfinished. */
bool igt_job_stays_busy(const struct igt_job *job);

#define igt_job_submit(job) igt_assert_ok(igt_job_try_submit(job))
#define igt_job_wait(job) igt_assert_ok(igt_job_try_wait(job))
/* Submits and waits. */
#define igt_job_run(job) igt_assert_ok(igt_job_try_run(job))
int igt_job_try_run(struct igt_job *job);

/* A job that holds its engine and has yet to be submitted; add what follows the gate. */
struct igt_job *igt_job_create_gated(struct igt_gpu *gpu, uint32_t engine);

/* Whole jobs of one operation. The first has the driver place @buf where it belongs. */
void igt_gpu_touch(struct igt_gpu *gpu, const struct igt_buf *buf);
void igt_gpu_write(struct igt_gpu *gpu, uint32_t engine, const struct igt_buf *buf, uint64_t va,
		   uint32_t value);
void igt_gpu_copy(struct igt_gpu *gpu, const struct igt_buf *dst, const struct igt_buf *src);

#endif
