// SPDX-License-Identifier: MIT
/* The DMA engine's two-dimensional modes, against the same work done by the CPU. */

#include "igt_lgpu.h"

#define WIDTH		24
#define HEIGHT		12
/* In pixels. Both are wider than the rows, and leave room for four samples a pixel. */
#define DST_PITCH	32
#define SRC_PITCH	112

static uint32_t *from, *to;

static size_t tiled(uint32_t pitch, uint32_t x, uint32_t y)
{
	return y / 4 * 4 * pitch + x / 4 * 16 + (y & 2) * 4 + (x & 2) * 2 + (y & 1) * 2 + (x & 1);
}

static uint32_t mean(const uint32_t samples[4])
{
	uint32_t result = 0;

	for (int shift = 0; shift < 32; shift += 8) {
		uint32_t sum = 0;

		for (int i = 0; i < 4; i++)
			sum += samples[i] >> shift & 0xff;
		result |= sum / 4 << shift;
	}
	return result;
}

static uint32_t expected_pixel(enum lgpu_transfer transfer, uint32_t x, uint32_t y)
{
	switch (transfer) {
	case LGPU_TRANSFER_UNTILE:
		return from[tiled(SRC_PITCH, x, y)];
	case LGPU_TRANSFER_RESOLVE:
		return mean(&from[y / 4 * 4 * SRC_PITCH + 4 * tiled(0, x, y)]);
	case LGPU_TRANSFER_MIP:
		/* In a tile, the four pixels of such a block follow each other. */
		return mean(&from[tiled(SRC_PITCH, 2 * x, 2 * y)]);
	default:
		return from[y * SRC_PITCH + x];
	}
}

static void test_transfer(enum lgpu_transfer transfer)
{
	bool linear = transfer == LGPU_TRANSFER_COPY || transfer == LGPU_TRANSFER_UNTILE;
	struct lgpu_device *device = igt_lgpu_open();
	struct lgpu_job *job = igt_lgpu_job(igt_lgpu_context(device), IGT_DMA);
	struct lgpu_surface src = { .pitch = 4 * SRC_PITCH }, dst = { .pitch = 4 * DST_PITCH };
	static uint32_t expected[IGT_PAGE / 4];

	src.bo = igt_lgpu_bo(device, IGT_PAGE, IGT_GTT, &from);
	dst.bo = igt_lgpu_bo(device, IGT_PAGE, IGT_VRAM, &to);
	if (transfer != LGPU_TRANSFER_COPY && igt_device()->gpu_id != 0x7a25) {
		igt_assert_err(lgpu_job_transfer(job, transfer, &dst, &src, WIDTH, HEIGHT),
			       EOPNOTSUPP);
		lgpu_job_reset(job);
		igt_require_risky();
		lgpu_device_allow_assumed(device, true);
	}
	igt_pattern_fill(from, IGT_PAGE, transfer);
	for (uint32_t y = 0; y < HEIGHT; y++)
		for (uint32_t x = 0; x < WIDTH; x++)
			expected[linear ? y * DST_PITCH + x : tiled(DST_PITCH, x, y)] =
				expected_pixel(transfer, x, y);
	lgpu_job_transfer(job, transfer, &dst, &src, WIDTH, HEIGHT);
	igt_lgpu_run(job);
	igt_assert_memeq(to, expected, IGT_PAGE);
}

static int try_tiling_with(const char *assumed)
{
	struct lgpu_surface src = { .pitch = 64 }, dst = { .pitch = 64 };
	struct lgpu_device *device;

	igt_assert_sys(setenv("LOONGGPU_ASSUMED", assumed, 1));
	device = igt_lgpu_open();
	src.bo = igt_lgpu_bo(device, IGT_PAGE, IGT_GTT, NULL);
	dst.bo = igt_lgpu_bo(device, IGT_PAGE, IGT_GTT, NULL);
	return lgpu_job_transfer(igt_lgpu_job(igt_lgpu_context(device), IGT_DMA),
				 LGPU_TRANSFER_TILE, &dst, &src, 4, 4);
}

static void test_assumed_by_environment(void)
{
	igt_assert_err(try_tiling_with("0"), igt_is_lg2(igt_device()) ? EOPNOTSUPP : 0);
	igt_assert_ok(try_tiling_with("1"));
}

static void test_refusals(void)
{
	static const struct { uint32_t transfer, pitch, width, height; } cases[] = {
		{ LGPU_TRANSFER_COPY, 64, 0, 4 }, { LGPU_TRANSFER_COPY, 64, 4, 0 },
		{ LGPU_TRANSFER_COPY, 64, 17, 4 }, { LGPU_TRANSFER_COPY, 64, 16, 257 },
		{ LGPU_TRANSFER_COPY, 66, 16, 4 }, { LGPU_TRANSFER_COPY, 4, 1, 65536 },
		{ LGPU_TRANSFER_TILE, 64, 6, 4 }, { LGPU_TRANSFER_TILE, 64, 4, 6 },
		{ LGPU_TRANSFER_RESOLVE, 64, 8, 4 }, { LGPU_TRANSFER_MIP, 64, 8, 132 },
		{ LGPU_TRANSFER_MIP + 1, 64, 4, 4 },
	};
	struct lgpu_device *device = igt_lgpu_open();
	struct lgpu_job *job = igt_lgpu_job(igt_lgpu_context(device), IGT_DMA);
	struct lgpu_surface src = { igt_lgpu_bo(device, IGT_PAGE, IGT_GTT, NULL) };
	struct lgpu_surface dst = { igt_lgpu_bo(device, IGT_PAGE, IGT_GTT, NULL) };

	lgpu_device_allow_assumed(device, true);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		src.pitch = cases[i].pitch;
		dst.pitch = cases[i].pitch;
		igt_assert_f(lgpu_job_transfer(job, cases[i].transfer, &dst, &src, cases[i].width,
					       cases[i].height) == -EINVAL,
			     "case %zu is accepted", i);
		lgpu_job_reset(job);
	}
}

igt_main
{
	static const char *const names[] = { "copy", "tile", "untile", "resolve", "mip" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		igt_subtest("%s", names[i])
			test_transfer(i);
	igt_subtest("assumed-by-environment")
		test_assumed_by_environment();
	igt_subtest("refusals")
		test_refusals();
}
