// SPDX-License-Identifier: MIT
/* What orders jobs: dependencies, sync objects, sync files and shared buffers. */

#include <linux/dma-buf.h>

#include "igt.h"

#define ADD(job, id, payload) \
	igt_job_chunk(job, LOONGGPU_CHUNK_ID_##id, &(payload), sizeof(payload))

#define MAX_SYNCS	65536
#define WRITTEN		0x0bedd00dU

/*
 * The writer waits at a gate on the graphics engine. The reader copies its word
 * on the DMA engine, where only what a subtest adds can hold it back.
 */
static struct igt_gpu *gpu;
static struct igt_job *writer, *reader;
static struct igt_buf word, copy;

static void open_pair(uint64_t flags, bool two_files)
{
	struct igt_gpu *other;
	struct igt_buf source;

	gpu = igt_gpu_open();
	other = two_files ? igt_gpu_open() : gpu;
	word = igt_buf_create_flags(gpu, IGT_PAGE, IGT_GTT, flags);
	copy = igt_buf_create(other, IGT_PAGE, IGT_GTT);
	source = two_files ? igt_buf_share(other, gpu, &word) : word;

	writer = igt_job_create_gated(gpu, IGT_GFX);
	igt_job_write(writer, igt_job_use(writer, &word), WRITTEN);
	reader = igt_job_create(other, IGT_DMA);
	igt_job_copy(reader, igt_job_use(reader, &copy), igt_job_use(reader, &source), 8);
}

static void open_unordered_pair(void)
{
	open_pair(LOONGGPU_GEM_CREATE_EXPLICIT_SYNC, false);
}

static void assert_reader_waits(void)
{
	igt_assert(igt_job_stays_busy(reader));
	igt_job_release(writer);
	igt_job_wait(reader);
	igt_assert_eq_u32(copy.cpu[0], WRITTEN);
}

static struct drm_loonggpu_cs_chunk_dep dependency_on(const struct igt_job *job)
{
	return (struct drm_loonggpu_cs_chunk_dep){
		.ip_type = job->engine, .ctx_id = job->ctx, .handle = job->seq,
	};
}

static int wait_point(uint32_t syncobj, uint64_t point, uint64_t timeout)
{
	return drmSyncobjTimelineWait(gpu->fd, &syncobj, &point, 1,
				      timeout ? igt_now() + timeout : 0, 0, NULL);
}

/* Also shows that the other subtests' readers are held by what they test. */
static void test_explicit_sync(void)
{
	open_unordered_pair();
	igt_require_ours(gpu);
	igt_job_submit(writer);
	igt_job_wait_at_gate(writer);
	copy.cpu[0] = 1;
	igt_job_run(reader);
	igt_assert_eq(copy.cpu[0], 0);
	igt_assert(igt_gem_busy(gpu->fd, word.handle));
	igt_job_release(writer);
}

static void test_implicit_sync(bool two_files)
{
	open_pair(0, two_files);
	igt_job_submit(writer);
	igt_job_submit(reader);
	assert_reader_waits();
}

/* Loongson's library sends the chunk twice. */
static void test_dependencies(void)
{
	struct drm_loonggpu_cs_chunk_dep finished[2], pending;

	open_unordered_pair();
	igt_gpu_touch(gpu, &word);
	writer->ctx = igt_ctx_create(gpu->fd);
	igt_job_submit(writer);
	finished[0] = (struct drm_loonggpu_cs_chunk_dep){ IGT_DMA, .ctx_id = gpu->ctx, 1 };
	finished[1] = (struct drm_loonggpu_cs_chunk_dep){ IGT_GFX, .ctx_id = writer->ctx, 0 };
	pending = dependency_on(writer);
	ADD(reader, DEPENDENCIES, finished);
	ADD(reader, DEPENDENCIES, pending);
	igt_job_submit(reader);
	assert_reader_waits();
}

static void test_binary(void)
{
	uint32_t syncobjs[2];

	open_unordered_pair();
	syncobjs[0] = igt_syncobj_create(gpu->fd);
	syncobjs[1] = igt_syncobj_create(gpu->fd);
	ADD(writer, SYNCOBJ_OUT, syncobjs);
	ADD(reader, SYNCOBJ_IN, syncobjs[1]);
	igt_job_submit(writer);
	igt_job_submit(reader);
	igt_assert_err(wait_point(syncobjs[0], 0, 0), ETIME);
	assert_reader_waits();
	igt_assert_ok(wait_point(syncobjs[0], 0, 0));
}

static void test_timeline(void)
{
	struct drm_loonggpu_cs_chunk_syncobj first = { .point = 5 };
	struct drm_loonggpu_cs_chunk_syncobj second = { .point = 1ULL << 40 };
	uint64_t point;

	open_unordered_pair();
	first.handle = igt_syncobj_create(gpu->fd);
	second.handle = first.handle;
	ADD(writer, SYNCOBJ_TIMELINE_SIGNAL, first);
	ADD(reader, SYNCOBJ_TIMELINE_WAIT, first);
	ADD(reader, SYNCOBJ_TIMELINE_SIGNAL, second);
	igt_job_submit(writer);
	igt_job_submit(reader);
	igt_assert_sys(drmSyncobjQuery(gpu->fd, &first.handle, &point, 1));
	igt_assert_eq(point, 0);
	assert_reader_waits();
	igt_assert_ok(wait_point(first.handle, second.point, IGT_PATIENCE));
	igt_assert_sys(drmSyncobjQuery(gpu->fd, &first.handle, &point, 1));
	igt_assert_eq(point, second.point);
}

static void test_wait_for_submit(void)
{
	struct drm_loonggpu_cs_chunk_syncobj signal = { .point = 1 }, wait;

	open_unordered_pair();
	signal.handle = igt_syncobj_create(gpu->fd);
	wait = signal;
	ADD(writer, SYNCOBJ_TIMELINE_SIGNAL, signal);
	ADD(reader, SYNCOBJ_TIMELINE_WAIT, wait);
	igt_assert_err(igt_job_try_submit(reader), EINVAL);

	/* Loongson's driver keeps the context locked while it waits. */
	if (!gpu->ours)
		writer->ctx = igt_ctx_create(gpu->fd);
	igt_fork(child, 1) {
		usleep(50000);
		igt_job_submit(writer);
	}
	wait.flags = DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT;
	igt_job_submit(reader);
	assert_reader_waits();
	igt_waitchildren();
}

static void test_both_signal_kinds(void)
{
	struct drm_loonggpu_cs_chunk_syncobj points[2] = { { .point = 3 }, { .point = 0 } };
	uint32_t binary;

	open_unordered_pair();
	igt_require_ours(gpu);
	binary = igt_syncobj_create(gpu->fd);
	points[0].handle = igt_syncobj_create(gpu->fd);
	points[1].handle = igt_syncobj_create(gpu->fd);
	ADD(reader, SYNCOBJ_OUT, binary);
	ADD(reader, SYNCOBJ_TIMELINE_SIGNAL, points);
	igt_job_run(reader);
	igt_assert_ok(wait_point(binary, 0, 0));
	igt_assert_ok(wait_point(points[0].handle, 3, 0));
	igt_assert_ok(wait_point(points[1].handle, 0, 0));
}

static void test_sync_file(void)
{
	uint32_t syncobj;
	int file;

	open_pair(LOONGGPU_GEM_CREATE_EXPLICIT_SYNC, true);
	igt_job_submit(writer);
	file = igt_job_export(writer, LOONGGPU_FENCE_TO_HANDLE_GET_SYNC_FILE_FD);
	syncobj = igt_syncobj_create(reader->gpu->fd);
	igt_assert_sys(drmSyncobjImportSyncFile(reader->gpu->fd, syncobj, file));
	ADD(reader, SYNCOBJ_IN, syncobj);
	igt_job_submit(reader);
	igt_assert(!igt_poll(file, POLLIN, 0));
	assert_reader_waits();
	igt_assert(igt_poll(file, POLLIN, 0));
}

/* What a compositor or another driver sees of a job through the dma-buf. */
static void test_dmabuf_fences(void)
{
	struct dma_buf_export_sync_file export = { .flags = DMA_BUF_SYNC_READ };
	int dmabuf;

	open_pair(0, false);
	igt_require_ours(gpu);
	dmabuf = igt_prime_export(gpu->fd, word.handle);
	igt_job_submit(writer);
	igt_assert(!igt_poll(dmabuf, POLLIN, 0));
	igt_assert_ok(igt_try_ioctl(dmabuf, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &export));
	igt_assert(!igt_poll(export.fd, POLLIN, 0));
	igt_job_release(writer);
	igt_assert(igt_poll(export.fd, POLLIN, IGT_PATIENCE));
	igt_assert(igt_poll(dmabuf, POLLIN, IGT_PATIENCE));
	igt_assert_eq_u32(word.cpu[0], WRITTEN);
}

static void test_fence_put_on_dmabuf(void)
{
	struct dma_buf_import_sync_file import = { .flags = DMA_BUF_SYNC_WRITE };

	open_unordered_pair();
	igt_job_submit(writer);
	import.fd = igt_job_export(writer, LOONGGPU_FENCE_TO_HANDLE_GET_SYNC_FILE_FD);
	igt_assert_ok(igt_try_ioctl(igt_prime_export(gpu->fd, copy.handle),
				    DMA_BUF_IOCTL_IMPORT_SYNC_FILE, &import));
	igt_job_submit(reader);
	assert_reader_waits();
}

static void test_user_fence(uint32_t engine, uint32_t domain)
{
	struct drm_loonggpu_cs_chunk_fence fence = { .offset = IGT_PAGE - 8 };
	struct igt_buf pages[5];
	struct igt_job *job;

	gpu = domain == IGT_VRAM ? igt_gpu_open_ours() : igt_gpu_open();
	job = igt_job_create_gated(gpu, engine);
	ADD(job, FENCE, fence);
	for (size_t i = 0; i < ARRAY_SIZE(pages); i++)
		pages[i] = igt_buf_create(gpu, IGT_PAGE, domain);
	for (size_t i = 0; i < ARRAY_SIZE(pages); i++) {
		fence.handle = pages[i].handle;
		igt_job_submit(job);
	}
	igt_assert(igt_job_stays_busy(job));
	igt_assert_filled(pages[0].cpu, IGT_PAGE, 0);
	igt_job_release(job);
	igt_job_wait(job);
	for (size_t i = 0; i < ARRAY_SIZE(pages); i++) {
		igt_assert_filled(pages[i].cpu, fence.offset, 0);
		igt_assert_eq(pages[i].cpu[fence.offset / 4], i + 1);
	}
}

/* Submits the reader with one more chunk, which must be refused. */
static int try_with(uint32_t id, const void *payload, uint32_t bytes)
{
	int result;

	igt_job_chunk(reader, id, payload, bytes);
	result = igt_job_try_submit(reader);
	reader->chunk_count--;
	return result;
}

#define assert_refused(id, type, error, ...) \
	igt_assert_err(try_with(LOONGGPU_CHUNK_ID_##id, \
				&(struct drm_loonggpu_cs_chunk_##type){ __VA_ARGS__ }, \
				sizeof(struct drm_loonggpu_cs_chunk_##type)), error)

static void test_bad_user_fences(void)
{
	struct drm_loonggpu_cs_chunk_fence fence = {};
	void *memory = aligned_alloc(IGT_PAGE, IGT_PAGE);
	uint32_t userptr;

	open_unordered_pair();
	igt_require_ours(gpu);
	igt_assert_ok(igt_try_userptr(gpu->fd, memory, IGT_PAGE, LOONGGPU_GEM_USERPTR_REGISTER,
				      &userptr));
	assert_refused(FENCE, fence, EINVAL, IGT_BAD_HANDLE, 0);
	assert_refused(FENCE, fence, EINVAL, userptr, 0);
	assert_refused(FENCE, fence, EINVAL, word.handle, IGT_PAGE - 4);
	assert_refused(FENCE, fence, EINVAL, word.handle, IGT_PAGE);
	assert_refused(FENCE, fence, EINVAL, word.handle, UINT32_MAX - 7);
	fence.handle = word.handle;
	igt_assert_err(try_with(LOONGGPU_CHUNK_ID_FENCE, &fence, 4), EINVAL);
	ADD(reader, FENCE, fence);
	assert_refused(FENCE, fence, EINVAL, word.handle, 8);

	igt_assert_filled(word.cpu, IGT_PAGE, 0);
	igt_job_run(reader);
	igt_assert_eq(word.cpu[0], 1);
}

/* A refused submission signals nothing and uses up no number. */
static void test_bad_syncs(void)
{
	uint32_t untouched, empty, *many = calloc(MAX_SYNCS + 1, sizeof(*many));

	open_unordered_pair();
	untouched = igt_syncobj_create(gpu->fd);
	empty = igt_syncobj_create(gpu->fd);
	ADD(reader, SYNCOBJ_OUT, untouched);

	assert_refused(DEPENDENCIES, dep, EINVAL, .ctx_id = IGT_BAD_HANDLE);
	assert_refused(DEPENDENCIES, dep, EINVAL, .ctx_id = gpu->ctx, .handle = 1);
	assert_refused(DEPENDENCIES, dep, EINVAL, .ctx_id = gpu->ctx, .ip_type = 11);
	assert_refused(DEPENDENCIES, dep, EINVAL, .ctx_id = gpu->ctx, .ring = 1);
	assert_refused(SYNCOBJ_IN, sem, ENOENT, IGT_BAD_HANDLE);
	assert_refused(SYNCOBJ_IN, sem, EINVAL, empty);
	assert_refused(SYNCOBJ_TIMELINE_WAIT, syncobj, ENOENT, IGT_BAD_HANDLE, 0, 1);
	assert_refused(SYNCOBJ_TIMELINE_WAIT, syncobj, EINVAL, empty, 0, 1);
	if (gpu->ours) {
		assert_refused(SYNCOBJ_OUT, sem, EINVAL, IGT_BAD_HANDLE);
		assert_refused(SYNCOBJ_TIMELINE_SIGNAL, syncobj, EINVAL, IGT_BAD_HANDLE, 0, 1);
		igt_assert_err(try_with(LOONGGPU_CHUNK_ID_DEPENDENCIES, many, 20), EINVAL);
		igt_assert_err(try_with(LOONGGPU_CHUNK_ID_SYNCOBJ_IN, many, 4 * (MAX_SYNCS + 1)),
			       E2BIG);
	}

	igt_assert_err(wait_point(untouched, 0, 0), EINVAL);
	igt_job_run(reader);
	igt_assert_eq(reader->seq, 1);
	igt_assert_ok(wait_point(untouched, 0, 0));
}

igt_main
{
	igt_subtest("explicit-sync")
		test_explicit_sync();
	igt_subtest("implicit-sync")
		test_implicit_sync(false);
	igt_subtest("implicit-sync-two-files")
		test_implicit_sync(true);
	igt_subtest("dependencies")
		test_dependencies();
	igt_subtest("binary")
		test_binary();
	igt_subtest("timeline")
		test_timeline();
	igt_subtest("wait-for-submit")
		test_wait_for_submit();
	igt_subtest("both-signal-kinds")
		test_both_signal_kinds();
	igt_subtest("sync-file")
		test_sync_file();
	igt_subtest("dmabuf-fences")
		test_dmabuf_fences();
	igt_subtest("fence-put-on-dmabuf")
		test_fence_put_on_dmabuf();
	igt_for_each_engine(engine) {
		igt_subtest("user-fence-%s-gtt", igt_engine_name(engine))
			test_user_fence(engine, IGT_GTT);
		igt_subtest("user-fence-%s-vram", igt_engine_name(engine))
			test_user_fence(engine, IGT_VRAM);
	}
	igt_subtest("bad-user-fences")
		test_bad_user_fences();
	igt_subtest("bad-syncs")
		test_bad_syncs();
}
