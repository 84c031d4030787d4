// SPDX-License-Identifier: MIT
/* Submission: CS with IB and BO_HANDLES chunks, BO_LIST and WAIT_CS. */

#include <fnmatch.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/time.h>

#include "igt.h"
#include "igt_trace.h"

#define CHUNK(id, payload) ((struct drm_loonggpu_cs_chunk){ \
	LOONGGPU_CHUNK_ID_##id, sizeof(payload) / 4, to_user_pointer(&(payload)) })

#define HISTORY		32
#define MAX_IBS		64
#define MAX_CHUNKS	4096
#define MAX_ENTRIES	65536

static struct igt_gpu *gpu;
static struct igt_buf buf;
static struct igt_job *job;

static void open_with_job(uint32_t engine)
{
	gpu = igt_gpu_open();
	buf = igt_buf_create(gpu, IGT_PAGE, IGT_GTT);
	job = igt_job_create(gpu, engine);
	igt_job_use(job, &buf);
}

static int try_list(uint32_t op, uint32_t *handle, const void *entries, uint32_t count,
		    uint32_t stride)
{
	union drm_loonggpu_bo_list args = {
		.in = { op, *handle, count, stride, to_user_pointer(entries) },
	};
	int result = igt_try(gpu->fd, BO_LIST, &args);

	if (!result)
		*handle = args.out.list_handle;
	return result;
}

static uint32_t list_job_buffers(void)
{
	uint32_t list = 0;

	igt_assert_ok(try_list(LOONGGPU_BO_LIST_OP_CREATE, &list, job->buffers, job->buffer_count,
			       sizeof(job->buffers[0])));
	return list;
}

static int try_chunks(uint32_t list, const struct drm_loonggpu_cs_chunk *chunks, uint32_t count)
{
	return igt_try_cs(gpu->fd, job->ctx, list, chunks, count, &job->seq);
}

static int try_ibs(uint32_t list, const struct drm_loonggpu_cs_chunk_ib *ibs, uint32_t count)
{
	struct drm_loonggpu_cs_chunk chunks[MAX_IBS + 1];

	for (uint32_t i = 0; i < count; i++)
		chunks[i] = CHUNK(IB, ibs[i]);
	return try_chunks(list, chunks, count);
}

static void test_write(uint32_t engine)
{
	struct igt_buf video;

	open_with_job(engine);
	video = igt_buf_create(gpu, IGT_PAGE, IGT_VRAM);
	igt_job_write(job, buf.va + 4, 0x12345678);
	igt_job_write(job, igt_job_use(job, &video) + IGT_PAGE - 4, 0x9abcdef0);
	igt_job_run(job);
	igt_assert_eq(job->seq, 1);
	igt_assert_memeq(buf.cpu, ((uint32_t[]){ 0, 0x12345678, 0 }), 12);
	igt_assert_eq_u32(video.cpu[IGT_PAGE / 4 - 1], 0x9abcdef0);
}

/* Each IB overwrites what the one before left in its second word, which shows the order. */
static void test_many_ibs(uint32_t engine)
{
	struct drm_loonggpu_cs_chunk_ib ibs[54];
	uint32_t count = ARRAY_SIZE(ibs);

	open_with_job(engine);
	if (!gpu->ours)
		count = 32;
	for (uint32_t i = 0; i < count; i++) {
		igt_job_write(job, buf.va + 4 * i, i + 1);
		igt_job_write(job, buf.va + 4 * i + 4, 0xbad);
		ibs[i] = igt_job_ib(job);
		ibs[i].va_start += 32 * i;
		ibs[i].ib_bytes = 32;
		ibs[i].flags = i % 2 ? 0 : LOONGGPU_IB_FLAG_TC_WB_NOT_INVALIDATE;
	}
	/* Enough of these to go round the ring. */
	for (int round = 0; round < 5; round++) {
		memset(buf.cpu, 0, IGT_PAGE);
		igt_assert_ok(try_ibs(list_job_buffers(), ibs, count));
		igt_job_wait(job);
		for (uint32_t i = 0; i < count; i++)
			igt_assert_eq(buf.cpu[i], i + 1);
	}
}

static void test_nested_ib(uint32_t engine)
{
	struct igt_job *inner;

	open_with_job(engine);
	igt_require_ours(gpu);
	inner = igt_job_create(gpu, engine);
	igt_job_write(inner, buf.va, 2);
	igt_job_write(inner, buf.va + 4, 2);
	igt_job_write(job, buf.va, 1);
	igt_job_call(job, igt_job_use(job, &inner->ib), inner->dwords);
	igt_job_write(job, buf.va + 4, 3);
	igt_job_run(job);
	igt_assert_memeq(buf.cpu, ((uint32_t[]){ 2, 3 }), 8);
}

static uint64_t interrupt_count(void)
{
	uint64_t irq = igt_read_u64("/sys/bus/pci/devices/%s/irq", igt_device()->gpu), total = 0;
	char *counts = igt_read("/sys/kernel/irq/%u/per_cpu_count", (unsigned int)irq), *count;

	while ((count = strsep(&counts, ",")))
		total += strtoull(count, NULL, 10);
	return total;
}

/* The third flag of a traced event is 'h' in a handler. A threaded one shows by its name. */
static uint32_t jobs_ended_by_interrupt(void)
{
	char *trace = igt_trace_read(), *line;
	uint32_t count = 0;

	while ((line = strsep(&trace, "\n")))
		count += strstr(line, "loonggpu_job_done") &&
			 (!fnmatch("*] ??[hH]*", line, 0) || strstr(line, " irq/"));
	return count;
}

/* Drivers also look at their fences on a timer, so jobs finish even with interrupts broken. */
static void test_interrupts(uint32_t engine)
{
	const uint32_t rounds = 20;
	uint64_t before;

	open_with_job(engine);
	if (gpu->ours)
		igt_trace_start();
	before = interrupt_count();
	for (uint32_t round = 1; round <= rounds; round++) {
		igt_job_reset(job);
		igt_job_write(job, igt_job_use(job, &buf), round);
		igt_job_run(job);
		igt_assert_eq(buf.cpu[0], round);
	}
	igt_assert_lte(before + rounds / 2, interrupt_count());
	if (gpu->ours)
		igt_assert_lte(rounds / 2, jobs_ended_by_interrupt());
}

/* More jobs than the largest interrupt ring has vectors. */
static void test_rings_wrap(void)
{
	const uint32_t count = 2100;

	open_with_job(IGT_DMA);
	igt_job_write(job, buf.va, 1);
	for (uint32_t i = 1; i < count; i++)
		igt_job_submit(job);
	igt_job_wait(job);
	buf.cpu[0] = 0;
	igt_job_run(job);
	igt_assert_eq(job->seq, count);
	igt_assert_eq(buf.cpu[0], 1);
}

static void test_sequence_numbers(void)
{
	struct igt_job *dma;

	open_with_job(IGT_GFX);
	dma = igt_job_create(gpu, IGT_DMA);
	for (uint64_t seq = 1; seq <= 3; seq++) {
		igt_job_run(job);
		igt_assert_eq(job->seq, seq);
	}
	igt_job_run(dma);
	igt_assert_eq(dma->seq, 1);
	job->ctx = igt_ctx_create(gpu->fd);
	igt_job_run(job);
	igt_assert_eq(job->seq, 1);
}

static void test_wait_cs(void)
{
	union drm_loonggpu_wait_cs args;
	uint64_t start;

	open_with_job(IGT_GFX);
	igt_job_gate(job);
	igt_job_submit(job);
	igt_assert_ok(igt_try_wait_cs(gpu->fd, job->ctx, IGT_GFX, 0, 0));
	igt_assert_err(igt_try_wait_cs(gpu->fd, job->ctx, IGT_GFX, 1, 0), EBUSY);
	igt_assert_err(igt_try_wait_cs(gpu->fd, job->ctx, IGT_GFX, ~0ULL, 0), EBUSY);
	start = igt_now();
	igt_assert_err(igt_try_wait_cs(gpu->fd, job->ctx, IGT_GFX, 1, 50 * NSEC_PER_MSEC), EBUSY);
	igt_assert_lte(start + 30 * NSEC_PER_MSEC, igt_now());

	igt_assert_err(igt_try_wait_cs(gpu->fd, job->ctx, IGT_GFX, 2, 0), EINVAL);
	igt_assert_err(igt_try_wait_cs(gpu->fd, job->ctx, IGT_DMA, 1, 0), EINVAL);
	igt_assert_err(igt_try_wait_cs(gpu->fd, job->ctx, 11, 0, 0), EINVAL);
	igt_assert_err(igt_try_wait_cs(gpu->fd, IGT_BAD_HANDLE, IGT_GFX, 0, 0), EINVAL);
	args.in = (struct drm_loonggpu_wait_cs_in){ .ring = 1, .ctx_id = job->ctx };
	igt_assert_err(igt_try(gpu->fd, WAIT_CS, &args), EINVAL);
	args.in = (struct drm_loonggpu_wait_cs_in){ .ip_instance = 1, .ctx_id = job->ctx };
	igt_assert_err(igt_try(gpu->fd, WAIT_CS, &args), EINVAL);

	igt_job_release(job);
	args.in = (struct drm_loonggpu_wait_cs_in){ ~0ULL, 1ULL << 63, .ctx_id = job->ctx };
	igt_assert_ok(igt_try(gpu->fd, WAIT_CS, &args));
	igt_assert_eq(args.out.status, 0);
}

static void on_alarm(int number)
{
}

static void interrupt_regularly(void)
{
	const struct timeval period = { .tv_usec = 20000 };

	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = on_alarm }, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){ period, period }, NULL);
}

/* The 33rd unfinished job blocks. An interrupted call keeps its input and uses up no number. */
static void test_throttle_and_signals(void)
{
	union drm_loonggpu_wait_cs wait, wait_input = {};
	union drm_loonggpu_cs cs, cs_input = {};
	struct drm_loonggpu_cs_chunk_ib ib;
	struct drm_loonggpu_cs_chunk chunk = CHUNK(IB, ib);
	uint64_t pointer = to_user_pointer(&chunk);

	open_with_job(IGT_GFX);
	igt_job_gate(job);
	for (int i = 0; i < HISTORY; i++)
		igt_job_submit(job);
	ib = igt_job_ib(job);
	cs_input.in = (struct drm_loonggpu_cs_in){
		job->ctx, list_job_buffers(), 1, 0, to_user_pointer(&pointer)
	};
	wait_input.in = (struct drm_loonggpu_wait_cs_in){ 1, ~0ULL, .ctx_id = job->ctx };
	cs = cs_input;
	wait = wait_input;

	interrupt_regularly();
	igt_assert_eq(ioctl(gpu->fd, DRM_IOCTL_LOONGGPU_CS, &cs), -1);
	igt_assert_err(-errno, EINTR);
	igt_assert_memeq(&cs, &cs_input, sizeof(cs));
	igt_assert_eq(ioctl(gpu->fd, DRM_IOCTL_LOONGGPU_WAIT_CS, &wait), -1);
	igt_assert_err(-errno, EINTR);
	igt_assert_memeq(&wait, &wait_input, sizeof(wait));

	igt_job_release(job);
	igt_assert_ok(igt_try(gpu->fd, CS, &cs));
	igt_assert_eq(cs.out.handle, HISTORY + 1);
	igt_assert_ok(igt_try_wait_cs(gpu->fd, job->ctx, IGT_GFX, HISTORY + 1, IGT_PATIENCE));
	igt_assert_ok(igt_try_wait_cs(gpu->fd, job->ctx, IGT_GFX, 1, 0));
}

/* A buffer is on a list if a job with that list makes it busy. */
static bool list_has_buffer(uint32_t list)
{
	struct drm_loonggpu_cs_chunk_ib ib;
	bool busy;

	igt_job_reset(job);
	igt_job_gate(job);
	ib = igt_job_ib(job);
	igt_assert_ok(try_ibs(list, &ib, 1));
	busy = igt_gem_busy(gpu->fd, buf.handle);
	igt_job_release(job);
	igt_job_wait(job);
	return busy;
}

static void test_list(void)
{
	struct drm_loonggpu_cs_chunk_ib ib;
	uint32_t list = 0, handle, ib_handle;

	open_with_job(IGT_GFX);
	ib_handle = job->ib.handle;
	igt_assert_ok(try_list(LOONGGPU_BO_LIST_OP_CREATE, &list, NULL, 0, 8));
	igt_assert_eq(list, 1);

	igt_assert_ok(try_list(LOONGGPU_BO_LIST_OP_UPDATE, &list,
			       (uint32_t[]){ ib_handle, buf.handle, buf.handle }, 3, 4));
	igt_assert(list_has_buffer(list));
	igt_assert_ok(try_list(LOONGGPU_BO_LIST_OP_UPDATE, &list,
			       (uint32_t[]){ ib_handle, 99, buf.handle }, 1, 12));
	igt_assert(!list_has_buffer(list));
	igt_assert_ok(try_list(LOONGGPU_BO_LIST_OP_UPDATE, &list,
			       (uint32_t[]){ ib_handle, 0, ~0U, buf.handle, 0, ~0U }, 2, 12));
	igt_assert(list_has_buffer(list));

	handle = list;
	igt_assert_ok(try_list(LOONGGPU_BO_LIST_OP_DESTROY, &handle, NULL, 0, 8));
	igt_assert_eq(handle, 0);
	ib = igt_job_ib(job);
	igt_assert_err(try_ibs(list, &ib, 1), ENOENT);
	igt_assert_err(try_list(LOONGGPU_BO_LIST_OP_UPDATE, &list, NULL, 0, 8), ENOENT);
	igt_assert_ok(try_list(LOONGGPU_BO_LIST_OP_DESTROY, &list, NULL, 0, 8));
}

static void test_list_holds_buffers(void)
{
	uint32_t list;

	open_with_job(IGT_GFX);
	list = list_job_buffers();
	igt_buf_free(gpu, &buf);
	buf = igt_buf_create(gpu, IGT_PAGE, IGT_GTT);
	igt_assert(!list_has_buffer(list));
}

static void test_list_refusals(void)
{
	const uint32_t update = LOONGGPU_BO_LIST_OP_UPDATE;
	struct drm_loonggpu_bo_list_entry *entries = calloc(MAX_ENTRIES + 1, sizeof(*entries));
	uint32_t list;

	open_with_job(IGT_GFX);
	list = list_job_buffers();
	igt_assert_err(try_list(3, &list, NULL, 0, 8), EINVAL);
	igt_assert_err(try_list(update, &list, (void *)IGT_BAD_POINTER, 1, 8), EFAULT);
	igt_assert_err(try_list(update, &list, (uint32_t[]){ job->ib.handle, IGT_BAD_HANDLE },
				2, 4), ENOENT);
	if (gpu->ours) {
		for (uint32_t i = 0; i <= MAX_ENTRIES; i++)
			entries[i].bo_handle = job->ib.handle;
		igt_assert_err(try_list(update, &list, entries, MAX_ENTRIES + 1, 8), E2BIG);
		igt_assert_err(try_list(update, &list, entries, UINT32_MAX, UINT32_MAX), E2BIG);
	}
	igt_assert(list_has_buffer(list));
}

/* Nothing that was refused may have run, or used up a sequence number. */
static void assert_nothing_ran(void)
{
	igt_assert_eq(buf.cpu[0], 0);
	igt_job_run(job);
	igt_assert_eq(job->seq, 1);
	igt_assert_eq(buf.cpu[0], 1);
}

static struct drm_loonggpu_cs_chunk_ib open_with_ib(void)
{
	open_with_job(IGT_GFX);
	igt_require_ours(gpu);
	igt_job_write(job, buf.va, 1);
	return igt_job_ib(job);
}

#define assert_ib_refused(member, value, error) do { \
	struct drm_loonggpu_cs_chunk_ib changed = ib; \
	changed.member = (value); \
	igt_assert_err(try_ibs(list, &changed, 1), error); \
} while (0)

static void test_bad_ibs(void)
{
	struct drm_loonggpu_cs_chunk_ib ib = open_with_ib(), ibs[MAX_IBS + 1];
	uint32_t list = list_job_buffers();

	assert_ib_refused(ib_bytes, 0, EINVAL);
	assert_ib_refused(ib_bytes, 18, EINVAL);
	assert_ib_refused(ib_bytes, 0x4000000, E2BIG);
	assert_ib_refused(va_start, ib.va_start + 2, EINVAL);
	assert_ib_refused(flags, 0x10, EINVAL);
	assert_ib_refused(ip_type, 4, EINVAL);
	assert_ib_refused(ip_type, UINT32_MAX, EINVAL);
	assert_ib_refused(ip_instance, 1, EINVAL);
	assert_ib_refused(ring, 1, EINVAL);

	for (size_t i = 0; i < ARRAY_SIZE(ibs); i++)
		ibs[i] = ib;
	igt_assert_err(try_ibs(list, ibs, MAX_IBS + 1), E2BIG);
	ibs[1].ip_type = IGT_DMA;
	igt_assert_err(try_ibs(list, ibs, 2), EINVAL);
	assert_nothing_ran();
}

static void test_bad_chunks(void)
{
	static const uint32_t unknown[] = { 0, 7, 10, 0x1000, UINT32_MAX };
	struct drm_loonggpu_cs_chunk_ib ib = open_with_ib();
	struct drm_loonggpu_bo_list_in handles = { .bo_info_size = 8 };
	struct drm_loonggpu_cs_chunk *chunks = calloc(MAX_CHUNKS + 1, sizeof(*chunks));

	chunks[0] = CHUNK(IB, ib);
	chunks[1] = CHUNK(BO_HANDLES, handles);
	chunks[2] = chunks[1];
	igt_assert_err(try_chunks(0, chunks, 0), EINVAL);
	igt_assert_err(try_chunks(0, chunks + 1, 1), EINVAL);
	igt_assert_err(try_chunks(0, chunks, 3), EINVAL);
	igt_assert_err(try_chunks(list_job_buffers(), chunks, 2), EINVAL);
	igt_assert_err(try_chunks(IGT_BAD_HANDLE, chunks, 1), ENOENT);
	igt_assert_err(try_chunks(0, chunks, MAX_CHUNKS + 1), E2BIG);
	igt_assert_err(igt_try_cs(gpu->fd, IGT_BAD_HANDLE, 0, chunks, 1, NULL), EINVAL);

	handles.bo_number = 1;
	handles.bo_info_ptr = to_user_pointer(&(uint64_t){ IGT_BAD_HANDLE });
	igt_assert_err(try_chunks(0, chunks, 2), ENOENT);
	for (size_t i = 0; i < ARRAY_SIZE(unknown); i++) {
		chunks[1].chunk_id = unknown[i];
		igt_assert_err(try_chunks(0, chunks, 2), EINVAL);
	}
	chunks[0].length_dw--;
	igt_assert_err(try_chunks(0, chunks, 1), EINVAL);
	assert_nothing_ran();
}

static void test_bad_pointers(void)
{
	struct drm_loonggpu_cs_chunk_ib ib = open_with_ib();
	struct drm_loonggpu_bo_list_in handles = { 0, 0, 1, 8, IGT_BAD_POINTER };
	struct drm_loonggpu_cs_chunk chunks[] = { CHUNK(IB, ib), CHUNK(BO_HANDLES, handles) };
	union drm_loonggpu_cs args = { .in = { job->ctx, 0, 1, 0, IGT_BAD_POINTER } };

	igt_assert_err(igt_try(gpu->fd, CS, &args), EFAULT);
	igt_assert_err(try_chunks(0, (void *)IGT_BAD_POINTER, 1), EFAULT);
	igt_assert_err(try_chunks(0, chunks, 2), EFAULT);
	for (uint32_t id = LOONGGPU_CHUNK_ID_IB; id <= 9; id++) {
		/* Whole entries of every kind fit in this length. */
		chunks[1] = (struct drm_loonggpu_cs_chunk){ id, 24, IGT_BAD_POINTER };
		if (id != 7)
			igt_assert_err(try_chunks(0, chunks, 2), EFAULT);
	}
	assert_nothing_ran();
}

igt_main
{
	igt_for_each_engine(engine) {
		igt_subtest("write-%s", igt_engine_name(engine))
			test_write(engine);
		igt_subtest("many-ibs-%s", igt_engine_name(engine))
			test_many_ibs(engine);
		igt_subtest("nested-ib-%s", igt_engine_name(engine))
			test_nested_ib(engine);
		igt_subtest("interrupts-%s", igt_engine_name(engine))
			test_interrupts(engine);
	}
	igt_subtest("rings-wrap")
		test_rings_wrap();
	igt_subtest("sequence-numbers")
		test_sequence_numbers();
	igt_subtest("wait-cs")
		test_wait_cs();
	igt_subtest("throttle-and-signals")
		test_throttle_and_signals();
	igt_subtest("list")
		test_list();
	igt_subtest("list-holds-buffers")
		test_list_holds_buffers();
	igt_subtest("list-refusals")
		test_list_refusals();
	igt_subtest("bad-ibs")
		test_bad_ibs();
	igt_subtest("bad-chunks")
		test_bad_chunks();
	igt_subtest("bad-pointers")
		test_bad_pointers();
}
