// SPDX-License-Identifier: MIT
/* What the driver puts behind a client's packets: the cache flush and the user fence. */

#include "igt.h"

#define IGT_BLIT	LOONGGPU_HW_IP_BPIPE
#define RING_DWORDS	512
#define CALL		0x00000080
/* Of the address of a job's checked copy. */
#define WINDOW_HIGH	0xff
#define FLUSH_ALL	0x00000f05

static struct igt_job *create_job(uint32_t engine)
{
	struct igt_gpu *gpu = igt_gpu_open_ours();

	igt_require_f(gpu->lg2 || engine != IGT_BLIT, "the LG100 has no blit engine");
	return igt_job_create(gpu, engine);
}

static void read_ring(const char *name, uint32_t words[RING_DWORDS])
{
	char *text = strstr(igt_read("%s/rings", igt_debugfs()), igt_format("ring %s:", name));

	igt_assert(text);
	for (int i = 0; i < RING_DWORDS;) {
		const char *label = igt_format("\n  %3d:", i);
		char *end;
		int zeros;

		text = strstr(text, label);
		igt_assert(text);
		text += strlen(label);
		zeros = (int)strtol(text, &end, 10);
		if (strncmp(end, " zeros", strlen(" zeros")) != 0)
			zeros = 0;
		for (int last = i + (zeros ?: 8); i < last && i < RING_DWORDS; i++)
			words[i] = zeros ? 0 : strtoul(text, &text, 16);
	}
}

/* The emulator has no caches, so only the ring's words can show the flush. */
static void test_flush(uint32_t engine, const char *name)
{
	struct igt_job *job = create_job(engine);
	uint32_t words[RING_DWORDS];
	unsigned int calls = 0;

	igt_require_f(job->gpu->lg2, "the LG100 has no flush packet");
	igt_require_root();
	/* Enough to leave nothing older on the ring. */
	for (int i = 0; i < RING_DWORDS / 16; i++)
		igt_job_run(job);
	read_ring(name, words);
	for (int i = 0; i < RING_DWORDS; i++) {
		if (words[i] != CALL || words[(i + 2) % RING_DWORDS] != WINDOW_HIGH)
			continue;
		igt_assert_eq_u32(words[(i + 4) % RING_DWORDS], FLUSH_ALL);
		calls++;
	}
	igt_assert(calls);
}

static void test_user_fence_width(uint32_t engine)
{
	struct igt_job *job = create_job(engine);
	struct igt_buf buf = igt_buf_create(job->gpu, IGT_PAGE, IGT_GTT);
	struct drm_loonggpu_cs_chunk_fence fence = { buf.handle, 8 };

	memset(buf.cpu, 0xff, IGT_PAGE);
	igt_job_chunk(job, LOONGGPU_CHUNK_ID_FENCE, &fence, sizeof(fence));
	igt_job_run(job);
	igt_assert_memeq(buf.cpu, ((uint64_t[]){ UINT64_MAX, job->seq, UINT64_MAX }), 24);
}

igt_main
{
	igt_subtest("flush-gfx")
		test_flush(IGT_GFX, "gfx");
	igt_subtest("flush-blit")
		test_flush(IGT_BLIT, "blit");
	igt_for_each_engine(engine)
		igt_subtest("user-fence-64-bits-%s", igt_engine_name(engine))
			test_user_fence_width(engine);
	igt_subtest("user-fence-64-bits-blit")
		test_user_fence_width(IGT_BLIT);
}
