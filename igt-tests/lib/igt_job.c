// SPDX-License-Identifier: MIT
/*
 * Packets and submission of the raw client. The packet words are spelt out, as
 * Loongson's software sends them, so that a mistake in drm/hw/ cannot hide.
 */

#include <stdatomic.h>

#include "igt.h"

/* The second page keeps the engine's read-ahead mapped, and ends in the gate's two words. */
#define IB_BYTES	(2 * IGT_PAGE)
#define IB_MAX_DWORDS	(IGT_PAGE / 4)
#define GATE_REACHED	(IB_BYTES / 4 - 2)
#define GATE_OPEN	(IB_BYTES / 4 - 1)

#define ROW_BYTES	0x20000
#define MAX_ROWS	31
#define MOMENT		(30 * NSEC_PER_MSEC)

static LIST_HEAD(, igt_job) jobs;

/* A subtest that fails with a gate shut must not leave the GPU hung. */
static void open_all_gates(void *unused)
{
	struct igt_job *job;

	LIST_FOREACH(job, &jobs, link)
		igt_job_release(job);
}

struct igt_job *igt_job_create(struct igt_gpu *gpu, uint32_t engine)
{
	struct igt_job *job = calloc(1, sizeof(*job));
	static bool guarded;

	igt_assert(job);
	if (!guarded)
		igt_on_exit(open_all_gates, NULL);
	guarded = true;
	job->gpu = gpu;
	job->ctx = gpu->ctx;
	job->engine = engine;
	job->ib = igt_buf_create(gpu, IB_BYTES, IGT_GTT);
	igt_job_use(job, &job->ib);
	LIST_INSERT_HEAD(&jobs, job, link);
	return job;
}

void igt_job_reset(struct igt_job *job)
{
	job->dwords = 0;
	job->buffer_count = 1;
	job->chunk_count = 0;
}

void igt_job_free(struct igt_job *job)
{
	LIST_REMOVE(job, link);
	igt_buf_free(job->gpu, &job->ib);
	free(job);
}

uint64_t igt_job_use(struct igt_job *job, const struct igt_buf *buf)
{
	for (uint32_t i = 0; i < job->buffer_count; i++)
		if (job->buffers[i].bo_handle == buf->handle)
			return buf->va;
	igt_assert_lt(job->buffer_count, IGT_JOB_MAX_BUFFERS);
	job->buffers[job->buffer_count++].bo_handle = buf->handle;
	return buf->va;
}

void igt_job_chunk(struct igt_job *job, uint32_t id, const void *payload, uint32_t bytes)
{
	igt_assert_lt(job->chunk_count, IGT_JOB_MAX_CHUNKS);
	job->chunks[job->chunk_count++] = (struct drm_loonggpu_cs_chunk){
		.chunk_id = id,
		.length_dw = bytes / 4,
		.chunk_data = to_user_pointer(payload),
	};
}

void igt_job_emit(struct igt_job *job, uint32_t dword)
{
	igt_assert_lt(job->dwords, IB_MAX_DWORDS);
	job->ib.cpu[job->dwords++] = dword;
}

static void emit_address(struct igt_job *job, uint64_t address)
{
	igt_job_emit(job, address);
	igt_job_emit(job, address >> 32);
}

void igt_job_nop(struct igt_job *job)
{
	igt_job_emit(job, job->gpu->lg2 ? 0x00000000 : 0x00000080);
}

void igt_job_write(struct igt_job *job, uint64_t va, uint32_t value)
{
	igt_job_emit(job, job->gpu->lg2 ? 0x00000010 : 0x00038181);
	emit_address(job, va);
	igt_job_emit(job, value);
}

void igt_job_call(struct igt_job *job, uint64_t va, uint32_t dwords)
{
	igt_job_emit(job, job->gpu->lg2 ? 0x00000080 : 0x00030082);
	emit_address(job, va);
	igt_job_emit(job, dwords);
}

void igt_job_transfer(struct igt_job *job, const struct igt_transfer *transfer)
{
	if (job->gpu->lg2) {
		igt_job_emit(job, 0x00800001);
		igt_job_emit(job, transfer->format | transfer->mode << 8 | transfer->submode << 26);
	} else {
		igt_job_emit(job, 0x000800c0 | transfer->format << 8 | transfer->mode << 24 |
				  transfer->submode << 28);
	}
	igt_job_emit(job, transfer->width | transfer->height << 16);
	emit_address(job, transfer->src);
	emit_address(job, transfer->dst);
	igt_job_emit(job, transfer->src_pitch);
	igt_job_emit(job, transfer->dst_pitch);
	igt_job_emit(job, job->gpu->lg2 ? 0x00000003 : 0);
}

/* Covers @size bytes with rows of 4-byte elements. */
static void emit_run(struct igt_job *job, struct igt_transfer transfer, uint64_t size)
{
	bool copy = transfer.mode == 1;

	while (size) {
		uint64_t row = size < ROW_BYTES ? size : ROW_BYTES;
		uint64_t rows = size / row < MAX_ROWS ? size / row : MAX_ROWS;

		transfer.width = row / 4;
		transfer.height = rows;
		transfer.src_pitch = copy ? row : 0;
		transfer.dst_pitch = row;
		igt_job_transfer(job, &transfer);
		transfer.src += copy ? row * rows : 0;
		transfer.dst += row * rows;
		size -= row * rows;
	}
}

void igt_job_copy(struct igt_job *job, uint64_t dst, uint64_t src, uint64_t size)
{
	emit_run(job, (struct igt_transfer){ .mode = 1, .src = src, .dst = dst }, size);
}

void igt_job_fill(struct igt_job *job, uint64_t dst, uint32_t value, uint64_t size)
{
	emit_run(job, (struct igt_transfer){ .mode = 7, .src = value, .dst = dst }, size);
}

static atomic_uint *gate_word(const struct igt_job *job, uint64_t index)
{
	return (atomic_uint *)&job->ib.cpu[index];
}

void igt_job_gate(struct igt_job *job)
{
	*gate_word(job, GATE_REACHED) = 0;
	*gate_word(job, GATE_OPEN) = 0;
	igt_job_write(job, job->ib.va + 4 * GATE_REACHED, 1);
	igt_job_emit(job, job->gpu->lg2 ? 0x00001383 : 0x00051385);
	emit_address(job, job->ib.va + 4 * GATE_OPEN);
	igt_job_emit(job, 1);
	igt_job_emit(job, 0xffffffff);
	igt_job_emit(job, 0x0fff0001);
}

void igt_job_wait_at_gate(struct igt_job *job)
{
	igt_assert_f(igt_wait_until(*gate_word(job, GATE_REACHED)), "the job did not start");
}

void igt_job_release(struct igt_job *job)
{
	*gate_word(job, GATE_OPEN) = 1;
}

int igt_try_cs(int fd, uint32_t ctx, uint32_t list, const struct drm_loonggpu_cs_chunk *chunks,
	       uint32_t count, uint64_t *seq)
{
	uint64_t *pointers = calloc(count + 1, sizeof(*pointers));
	union drm_loonggpu_cs args = {
		.in = {
			.ctx_id = ctx,
			.bo_list_handle = list,
			.num_chunks = count,
			.chunks = to_user_pointer(pointers),
		},
	};
	int result;

	igt_assert(pointers);
	for (uint32_t i = 0; i < count; i++)
		pointers[i] = to_user_pointer(&chunks[i]);
	result = igt_try(fd, CS, &args);
	if (!result && seq)
		*seq = args.out.handle;
	free(pointers);
	return result;
}

int igt_try_wait_cs(int fd, uint32_t ctx, uint32_t engine, uint64_t seq, uint64_t timeout)
{
	union drm_loonggpu_wait_cs args = {
		.in = {
			.handle = seq,
			.timeout = timeout ? igt_now() + timeout : 0,
			.ip_type = engine,
			.ctx_id = ctx,
		},
	};
	int result = igt_try(fd, WAIT_CS, &args);

	return !result && args.out.status ? -EBUSY : result;
}

struct drm_loonggpu_cs_chunk_ib igt_job_ib(const struct igt_job *job)
{
	return (struct drm_loonggpu_cs_chunk_ib){
		.va_start = job->ib.va,
		.ib_bytes = job->dwords * 4,
		.ip_type = job->engine,
	};
}

struct drm_loonggpu_fence igt_job_fence(const struct igt_job *job)
{
	return (struct drm_loonggpu_fence){
		.ctx_id = job->ctx,
		.ip_type = job->engine,
		.seq_no = job->seq,
	};
}

struct drm_loonggpu_fence_status_out igt_job_status(const struct igt_job *job)
{
	union drm_loonggpu_fence_status args = {
		.in = { .ctx_id = job->ctx, .ip_type = job->engine, .seq_no = job->seq },
	};

	igt_require_feature(job->gpu, LOONGGPU_FEATURE_FENCE_STATUS);
	igt_assert_ok(igt_try(job->gpu->fd, FENCE_STATUS, &args));
	return args.out;
}

uint32_t igt_job_export(const struct igt_job *job, uint32_t what)
{
	union drm_loonggpu_fence_to_handle args = { .in = { igt_job_fence(job), what } };

	igt_assert_ok(igt_try(job->gpu->fd, FENCE_TO_HANDLE, &args));
	return args.out.handle;
}

int igt_job_try_submit(struct igt_job *job)
{
	struct drm_loonggpu_bo_list_in list = {
		.bo_number = job->buffer_count,
		.bo_info_size = sizeof(job->buffers[0]),
		.bo_info_ptr = to_user_pointer(job->buffers),
	};
	struct drm_loonggpu_cs_chunk chunks[IGT_JOB_MAX_CHUNKS + 2];
	struct drm_loonggpu_cs_chunk_ib ib;

	while (!job->dwords || job->dwords % 8)
		igt_job_nop(job);
	ib = igt_job_ib(job);
	chunks[0] = (struct drm_loonggpu_cs_chunk){
		LOONGGPU_CHUNK_ID_BO_HANDLES, sizeof(list) / 4, to_user_pointer(&list)
	};
	chunks[1] = (struct drm_loonggpu_cs_chunk){
		LOONGGPU_CHUNK_ID_IB, sizeof(ib) / 4, to_user_pointer(&ib)
	};
	memcpy(chunks + 2, job->chunks, job->chunk_count * sizeof(*chunks));
	return igt_try_cs(job->gpu->fd, job->ctx, 0, chunks, job->chunk_count + 2, &job->seq);
}

int igt_job_try_wait(const struct igt_job *job)
{
	return igt_try_wait_cs(job->gpu->fd, job->ctx, job->engine, job->seq, IGT_PATIENCE);
}

bool igt_job_stays_busy(const struct igt_job *job)
{
	return igt_try_wait_cs(job->gpu->fd, job->ctx, job->engine, job->seq, MOMENT) == -EBUSY;
}

int igt_job_try_run(struct igt_job *job)
{
	int result = igt_job_try_submit(job);

	return result ? result : igt_job_try_wait(job);
}

struct igt_job *igt_job_create_gated(struct igt_gpu *gpu, uint32_t engine)
{
	struct igt_job *job = igt_job_create(gpu, engine);

	igt_job_gate(job);
	return job;
}

void igt_gpu_touch(struct igt_gpu *gpu, const struct igt_buf *buf)
{
	struct igt_job *job = igt_job_create(gpu, IGT_DMA);

	igt_job_use(job, buf);
	igt_job_run(job);
	igt_job_free(job);
}

void igt_gpu_write(struct igt_gpu *gpu, uint32_t engine, const struct igt_buf *buf, uint64_t va,
		   uint32_t value)
{
	struct igt_job *job = igt_job_create(gpu, engine);

	igt_job_use(job, buf);
	igt_job_write(job, va, value);
	igt_job_run(job);
	igt_job_free(job);
}

void igt_gpu_copy(struct igt_gpu *gpu, const struct igt_buf *dst, const struct igt_buf *src)
{
	struct igt_job *job = igt_job_create(gpu, IGT_DMA);
	uint64_t size = dst->size < src->size ? dst->size : src->size;

	igt_job_copy(job, igt_job_use(job, dst), igt_job_use(job, src), size);
	igt_job_run(job);
	igt_job_free(job);
}
