// SPDX-License-Identifier: GPL-2.0-or-later
/* Frame timing, interrupts and register access. */
#include "bench.h"

#define FRAME_NS	16666667ULL	/* 2200 x 1125 at 148.5 MHz */
#define VSYNC1		0x1U
#define ENABLE(status)	((status) << 16)

static struct bench *lit_bench(void)
{
	struct bench *b = bench_new("2k3000", COLD);

	light_head0(b);
	return b;
}

static void test_vsync(void)
{
	struct bench *b = lit_bench();

	wr(b, 0x7c, ENABLE(VSYNC1));
	for (unsigned int frame = 1; frame <= 100; frame++) {
		wait_ns(b, FRAME_NS - 1);
		g_assert_false(b->irq);
		g_assert_cmpuint(rd(b, 0x4d8), ==, frame - 1);
		wait_ns(b, 1);
		g_assert_true(b->irq);
		g_assert_cmpuint(rd(b, 0x4d8), ==, frame);

		wr(b, 0x7c, ENABLE(VSYNC1));
		g_assert_cmphex(rd(b, 0x7c), ==, ENABLE(VSYNC1) | VSYNC1);
		wr(b, 0x7c, ENABLE(VSYNC1) | VSYNC1);
		g_assert_cmphex(rd(b, 0x7c), ==, ENABLE(VSYNC1));
	}
	bench_free(b);
}

static void test_idle_needs_no_timer(void)
{
	struct bench *b = lit_bench();

	wait_ns(b, 216000 * FRAME_NS);
	g_assert_cmpuint(b->ticks, ==, 0);
	g_assert_cmpuint(rd(b, 0x4d8), ==, 216000);
	g_assert_cmphex(rd(b, 0x7c), ==, VSYNC1);
	g_assert_false(b->irq);

	/* Nor does an interrupt that nobody acknowledges. */
	wr(b, 0x7c, ENABLE(VSYNC1) | VSYNC1);
	wait_ns(b, 100 * FRAME_NS);
	g_assert_cmpuint(b->ticks, ==, 1);
	bench_free(b);
}

static void test_rate_follows_clock(void)
{
	struct bench *b = bench_new("7a2000", COLD);

	start_pixel_pll(b, 0, 4, 99, 25);	/* 99 MHz: 40 Hz */
	start_pipe(b, 0);
	wait_ns(b, 10000 * MS);
	g_assert_cmpuint(rd(b, 0x1a00), ==, 400);
	g_assert_cmphex(rd(b, 0x1570), ==, 0x4);
	bench_free(b);
}

static void test_unprogrammed_pipe_runs_at_60hz(void)
{
	struct bench *b = bench_new("2k3000", COLD);

	wr(b, 0x00, 0x00100100);
	wr(b, 0x7c, ENABLE(0x4));
	wait_ns(b, 1000 * MS);
	g_assert_true(b->irq);
	g_assert_cmpuint(rd(b, 0xd8), ==, 60);
	g_assert_cmphex(rd(b, 0x70), ==, 0);
	bench_free(b);
}

static void test_enable_and_reset(void)
{
	struct bench *b = lit_bench();

	g_assert_cmphex(rd(b, 0x400), ==, 0x00100004);
	wait_ns(b, FRAME_NS);
	g_assert_cmphex(rd(b, 0x400), ==, 0x00100104);
	wr(b, 0x400, 0x00100004);
	wr(b, 0x7c, VSYNC1);
	g_assert_cmphex(rd(b, 0x400), ==, 0x00100104);
	wait_ns(b, 2 * FRAME_NS);
	g_assert_cmphex(rd(b, 0x400), ==, 0x00100004);
	g_assert_cmpuint(rd(b, 0x4d8), ==, 3);
	g_assert_cmphex(rd(b, 0x7c), ==, 0);

	lgm_dc_stall(b->dc, 1);
	g_assert_cmphex(rd(b, 0x400), ==, 0x01100004);
	wr(b, 0x400, 0x01000004);
	wait_ns(b, 2 * FRAME_NS);
	g_assert_cmphex(rd(b, 0x400), ==, 0x00000004);
	g_assert_cmpuint(rd(b, 0x4d8), ==, 0);
	g_assert_cmphex(rd(b, 0x454), ==, 2200 << 16 | 1920);
	bench_free(b);
}

static void test_scan_position(void)
{
	struct bench *b = lit_bench();

	g_assert_cmphex(rd(b, 0x470), ==, 1);
	wait_ns(b, FRAME_NS / 2 + 1);
	g_assert_cmphex(rd(b, 0x470), ==, 1100 << 16 | 563);
	wait_ns(b, FRAME_NS / 2 - 1);
	g_assert_cmphex(rd(b, 0x470), ==, 2199 << 16 | 1125);
	bench_free(b);
}

static void test_bad_accesses(void)
{
	struct bench *b = lit_bench();

	rd(b, 0x454);
	g_assert_cmpstr(b->last_access, ==, "DC_HDISPLAY[1]");
	lgm_dc_write(b->dc, 0x400, 0, 1);
	lgm_dc_write(b->dc, 0x455, 0, 4);
	wr(b, 0x10b8, 0);
	wr(b, 0xfffc, 1);
	g_assert_cmphex(rd(b, 0x10000), ==, 0);
	g_assert_cmpuint(bench_take_errors(b), ==, 5);
	g_assert_cmpstr(signal_of(b, 0), ==, "1920x1080 148500 kHz 60.000 Hz hdmi");
	bench_free(b);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/pipes/vsync", test_vsync);
	g_test_add_func("/pipes/idle-needs-no-timer", test_idle_needs_no_timer);
	g_test_add_func("/pipes/rate-follows-clock", test_rate_follows_clock);
	g_test_add_func("/pipes/unprogrammed-runs-at-60hz", test_unprogrammed_pipe_runs_at_60hz);
	g_test_add_func("/pipes/enable-and-reset", test_enable_and_reset);
	g_test_add_func("/pipes/scan-position", test_scan_position);
	g_test_add_func("/pipes/bad-accesses", test_bad_accesses);
	return g_test_run();
}
