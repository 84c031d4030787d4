// SPDX-License-Identifier: MIT
/* What monitoring tools and developers see: fdinfo, mem_info_*, trace events and debugfs. */

#include <fnmatch.h>

#include "igt.h"
#include "igt_trace.h"

#define assert_matches(text, ...) do { \
	char *glob_ = igt_format(__VA_ARGS__); \
	igt_assert_f(!fnmatch(glob_, text, 0), "%s lacks \"%s\"", #text, glob_); \
} while (0)

static struct igt_gpu *gpu;

static uint64_t fdinfo(const char *key)
{
	return igt_fdinfo(gpu->fd, key);
}

static void test_fdinfo_engines(void)
{
	const uint64_t held = 100 * NSEC_PER_MSEC;
	struct igt_gpu *idle = igt_gpu_open_ours();
	struct igt_job *job, *behind;
	uint64_t start, released;

	gpu = igt_gpu_open();
	igt_assert_neq(fdinfo("drm-client-id"), igt_fdinfo(idle->fd, "drm-client-id"));
	igt_assert_eq(fdinfo("drm-engine-gfx"), 0);
	job = igt_job_create_gated(gpu, IGT_GFX);
	behind = igt_job_create(idle, IGT_GFX);

	start = igt_now();
	igt_job_submit(job);
	igt_job_wait_at_gate(job);
	igt_job_submit(behind);
	usleep(held / 1000);
	released = igt_now();
	igt_job_release(job);
	igt_job_wait(behind);

	igt_assert_lte(held, fdinfo("drm-engine-gfx"));
	igt_assert_lte(fdinfo("drm-engine-gfx"), igt_now() - start);
	igt_assert_eq(fdinfo("drm-engine-dma"), 0);
	/* Time spent behind another client's job is not charged. */
	start = igt_fdinfo(idle->fd, "drm-engine-gfx");
	igt_assert(start && start <= igt_now() - released);
}

static void test_fdinfo_memory(void)
{
	struct igt_buf video, system;
	struct igt_job *job;

	gpu = igt_gpu_open_ours();
	video = igt_buf_create(gpu, 3 * MIB, IGT_VRAM);
	system = igt_buf_create(gpu, MIB, IGT_GTT);
	igt_buf_create_flags(gpu, 2 * MIB, IGT_VRAM, LOONGGPU_GEM_CREATE_DISCARDABLE);
	igt_gpu_touch(gpu, &system);
	igt_assert_eq(fdinfo("drm-total-vram"), 5 * MIB);
	igt_assert_eq(fdinfo("drm-resident-vram"), 5 * MIB);
	igt_assert_eq(fdinfo("drm-purgeable-vram"), 2 * MIB);
	igt_assert_eq(fdinfo("drm-resident-gtt"), MIB);
	igt_assert_eq(fdinfo("drm-shared-vram"), 0);
	igt_prime_export(gpu->fd, video.handle);
	igt_assert_eq(fdinfo("drm-shared-vram"), 3 * MIB);

	job = igt_job_create_gated(gpu, IGT_GFX);
	igt_job_use(job, &video);
	igt_job_submit(job);
	igt_assert_eq(fdinfo("drm-active-vram"), 3 * MIB);
	igt_job_release(job);
	igt_job_wait(job);
	igt_assert_eq(fdinfo("drm-active-vram"), 0);
	igt_buf_free(gpu, &video);
	igt_assert_eq(fdinfo("drm-total-vram"), 2 * MIB);
}

static void test_mem_info(const char *heap, uint32_t domain, uint32_t query)
{
	char *prefix = igt_format("%s/mem_info_%s", igt_device_sysfs(igt_device()), heap);
	struct drm_loonggpu_memory_info memory;
	uint64_t before;

	gpu = igt_gpu_open_ours();
	memory = igt_memory_info(gpu->fd);
	igt_assert_eq(igt_read_u64("%s_total", prefix),
		      (domain == IGT_VRAM ? memory.vram : memory.gtt).total_heap_size);
	before = igt_settled_usage(gpu->fd, query);
	igt_assert_eq(igt_read_u64("%s_used", prefix), before);
	igt_gem_create(gpu->fd, 3 * MIB, domain, 0);
	igt_assert_eq(igt_read_u64("%s_used", prefix), before + 3 * MIB);
}

static void test_trace_events(void)
{
	struct igt_buf buf;
	char *trace, *job;

	gpu = igt_gpu_open_ours();
	job = igt_format("dev=? engine=gfx client=%u", (unsigned int)fdinfo("drm-client-id"));
	buf = igt_buf_create(gpu, 5 * IGT_PAGE, IGT_VRAM);
	igt_trace_start();
	igt_assert_ok(igt_try_gem_place(gpu->fd, buf.handle, IGT_GTT));
	igt_gpu_write(gpu, IGT_GFX, &buf, buf.va, 1);

	trace = igt_trace_read();
	assert_matches(trace, "*loonggpu_move: *size=81920 from=vram to=gtt evict=0*");
	assert_matches(trace, "*loonggpu_job_submit: %s *_job_start: %s *_job_done: %s *", job, job,
		       job);
	assert_matches(trace, "*loonggpu_interrupt: *");
}

static void test_debugfs(void)
{
	char *debugfs, *rings, *spaces;
	struct igt_job *job;

	gpu = igt_gpu_open_ours();
	debugfs = igt_debugfs();
	job = igt_job_create_gated(gpu, IGT_GFX);
	igt_job_submit(job);
	igt_job_wait_at_gate(job);
	rings = igt_read("%s/rings", debugfs);
	spaces = igt_read("%s/address_spaces", debugfs);
	igt_job_release(job);
	igt_job_wait(job);

	assert_matches(rings, "*ring gfx*core_observe?%d?*%llx*ring dma*", getpid(),
		       (unsigned long long)job->ib.va);
	assert_matches(spaces, "*core_observe?%d?*%llx-*%llx rw*", getpid(),
		       (unsigned long long)job->ib.va,
		       (unsigned long long)job->ib.va + job->ib.size);
	igt_assert(!strstr(igt_read("%s/rings", debugfs), "core_observe"));
}

igt_main
{
	igt_subtest("fdinfo-engines")
		test_fdinfo_engines();
	igt_subtest("fdinfo-memory")
		test_fdinfo_memory();
	igt_subtest("mem-info-vram")
		test_mem_info("vram", IGT_VRAM, LOONGGPU_INFO_VRAM_USAGE);
	igt_subtest("mem-info-gtt")
		test_mem_info("gtt", IGT_GTT, LOONGGPU_INFO_GTT_USAGE);
	igt_subtest("trace-events")
		test_trace_events();
	igt_subtest("debugfs")
		test_debugfs();
}
