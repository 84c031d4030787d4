// SPDX-License-Identifier: GPL-2.0-or-later
/* Scan-out, with pixman as the judge of formats and blending. */
#include <pixman.h>

#include "bench.h"

/* The picture that firmware leaves lit on pipe 1 has this size. */
#define WIDTH		1024
#define HEIGHT		768
#define CURSOR_OFFSET	0x800000

static uint32_t screen[HEIGHT][WIDTH], expected[HEIGHT][WIDTH];

static struct bench *noisy_bench(const char *board)
{
	struct bench *b = bench_new(board, 0);
	uint32_t *words = (uint32_t *)b->vram;

	for (uint32_t i = 0; i < (CURSOR_OFFSET + 0x4000) / 4; i++)
		words[i] = i * 2654435761U ^ i >> 7;
	set_address(b, 1, VRAM_BASE);
	return b;
}

static struct lgm_dc_lines draw_now(struct bench *b, unsigned int head)
{
	struct lgm_dc_signal signal;

	lgm_dc_get_signal(b->dc, head, &signal);
	g_assert_cmpuint(signal.width, ==, WIDTH);
	return lgm_dc_draw(b->dc, head, screen[0]);
}

static struct lgm_dc_lines draw(struct bench *b)
{
	wait_ns(b, 20 * MS);
	return draw_now(b, 0);
}

static void expect(pixman_op_t op, pixman_format_code_t format, void *bits, int stride, int x,
		   int y, int width, int height)
{
	pixman_image_t *from = pixman_image_create_bits(format, width, height, bits, stride);
	pixman_image_t *to = pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, expected[0],
						      WIDTH * 4);

	pixman_image_composite32(op, from, NULL, to, 0, 0, 0, 0, x, y, width, height);
	pixman_image_unref(from);
	pixman_image_unref(to);
}

static void expect_primary(struct bench *b, size_t offset)
{
	expect(PIXMAN_OP_SRC, PIXMAN_x8r8g8b8, b->vram + offset, WIDTH * 4, 0, 0, WIDTH, HEIGHT);
}

static void assert_screen(void)
{
	for (int y = 0; y < HEIGHT; y++) {
		for (int x = 0; x < WIDTH; x++) {
			if (screen[y][x] != (expected[y][x] & 0xffffff))
				g_error("%d,%d is %06x, not %06x", x, y, screen[y][x],
					expected[y][x] & 0xffffff);
		}
	}
}

static void test_formats(void)
{
	static const pixman_format_code_t formats[] = {
		[1] = PIXMAN_x4r4g4b4, PIXMAN_x1r5g5b5, PIXMAN_r5g6b5, PIXMAN_x8r8g8b8,
	};
	struct bench *b = noisy_bench("2k3000");

	wr(b, 0x424, 5120);
	set_address(b, 1, VRAM_BASE + 0x1100);
	for (unsigned int code = 1; code < G_N_ELEMENTS(formats); code++) {
		wr(b, 0x400, 0x00100100 | code);
		draw(b);
		expect(PIXMAN_OP_SRC, formats[code], b->vram + 0x1100, 5120, 0, 0, WIDTH, HEIGHT);
		assert_screen();
	}
	bench_free(b);
}

static void test_tiles(void)
{
	static const int order[4][4] = {
		{ 0, 1, 4, 5 }, { 2, 3, 6, 7 }, { 8, 9, 12, 13 }, { 10, 11, 14, 15 },
	};
	struct bench *b = noisy_bench("2k3000");
	const uint32_t *tile = (uint32_t *)b->vram;

	for (int top = 0; top < HEIGHT; top += 4) {
		for (int left = 0; left < WIDTH; left += 4, tile += 16) {
			for (int i = 0; i < 16; i++)
				expected[top + i / 4][left + i % 4] = tile[order[i / 4][i % 4]];
		}
	}
	wr(b, 0x424, 4 * WIDTH * 4);
	wr(b, 0x400, 0x00100114);
	draw(b);
	assert_screen();
	bench_free(b);
}

static void test_address_latches_at_vsync(void)
{
	struct bench *b = noisy_bench("2k3000");

	draw(b);
	set_address(b, 1, VRAM_BASE + 0x10000);
	g_assert_cmpuint(draw_now(b, 0).end, ==, 0);
	draw(b);
	expect_primary(b, 0x10000);
	assert_screen();

	wr(b, 0x408, (uint32_t)VRAM_BASE + 0x20000);
	wr(b, 0x410, VRAM_BASE >> 32);
	wr(b, 0x400, 0x00100184);
	draw(b);
	g_assert_cmphex(rd(b, 0x400), ==, 0x00100904);
	expect_primary(b, 0x20000);
	assert_screen();
	bench_free(b);
}

static void test_addresses(void)
{
	static const struct {
		const char *board;
		uint64_t address;
		int offset;		/* negative if the address is refused */
	} cases[] = {
		{ "7a2000", 1ULL << 48 | 0x3000, 0x3000 },
		{ "7a2000", VRAM_BASE + 0x3000, 0x3000 },
		{ "7a2000", 0x20003000, 0x3000 },
		{ "7a2000", 0x3000, -1 },
		{ "2k3000", 1ULL << 48 | 0x3000, -1 },
		{ "2k3000", VRAM_BASE - 0x100, -1 },
		{ "2k3000", VRAM_BASE + VRAM_SIZE - sizeof(screen), VRAM_SIZE - sizeof(screen) },
		{ "2k3000", VRAM_BASE + VRAM_SIZE - sizeof(screen) + 0x100, -1 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct bench *b = noisy_bench(cases[i].board);

		wr(b, int_reg(b), 0x00800000);
		set_address(b, 1, cases[i].address);
		draw(b);
		if (cases[i].offset < 0)
			memset(expected, 0, sizeof(expected));
		else
			expect_primary(b, cases[i].offset);
		assert_screen();
		g_assert_cmpuint(bench_take_errors(b), ==, cases[i].offset < 0);
		g_assert_cmpuint(b->irq, ==, cases[i].offset < 0);
		bench_free(b);
	}
}

static void test_split_burst_is_reported(void)
{
	struct bench *b = noisy_bench("2k3000");

	set_address(b, 1, VRAM_BASE + 0x20);
	draw(b);
	g_assert_cmpuint(bench_take_errors(b), ==, 1);
	wr(b, 0x400, 0x00130104);
	draw(b);

	/* 800 pixels of RGB565 are 12.5 of the bursts that Loongson's driver chooses. */
	set_address(b, 1, VRAM_BASE);
	wr(b, 0x454, 1344 << 16 | 800);
	wr(b, 0x400, 0x00110103);
	wait_ns(b, 20 * MS);
	rd(b, 0x400);
	g_assert_cmpuint(bench_take_errors(b), ==, 0);
	wr(b, 0x400, 0x00100103);
	wait_ns(b, 20 * MS);
	rd(b, 0x400);
	g_assert_cmpuint(bench_take_errors(b), ==, 1);
	bench_free(b);
}

static void place_cursor(struct bench *b, int x, int y, int size)
{
	wr(b, 0x1680, (uint32_t)VRAM_BASE + CURSOR_OFFSET);
	wr(b, 0x16e0, VRAM_BASE >> 32);
	wr(b, 0x1670, (size == 64 ? 0x16 : 0x12) | MAX(-x, 0) << 16 | MAX(-y, 0) << 8);
	wr(b, 0x1690, MAX(y, 0) << 16 | MAX(x, 0));
}

static void test_cursor(void)
{
	static const int places[][3] = {
		{ 100, 200, 64 }, { -63, -1, 64 }, { WIDTH - 1, HEIGHT - 20, 64 },
		{ -5, HEIGHT - 1, 32 }, { 4095, 4095, 64 },
	};
	struct bench *b = noisy_bench("7a2000");

	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		int x = places[i][0], y = places[i][1], size = places[i][2];

		place_cursor(b, x, y, size);
		draw(b);
		expect_primary(b, 0);
		expect(PIXMAN_OP_OVER, PIXMAN_a8r8g8b8, b->vram + CURSOR_OFFSET, size * 4, x, y,
		       size, size);
		assert_screen();
	}
	bench_free(b);
}

static bool touches(void *opaque, uint64_t offset, uint64_t size)
{
	return *(uint64_t *)opaque - offset < size;
}

static void assert_redraws(struct bench *b, uint64_t changed, unsigned int first, unsigned int end)
{
	struct lgm_dc_lines lines;

	lgm_dc_vram_changed(b->dc, touches, &changed);
	lines = draw(b);
	g_assert_cmpuint(lines.first, ==, first);
	g_assert_cmpuint(lines.end, ==, end);
}

static void test_only_changes_are_drawn(void)
{
	struct bench *b = noisy_bench("7a2000");

	place_cursor(b, 10, 300, 64);
	assert_redraws(b, VRAM_SIZE, 0, HEIGHT);
	assert_redraws(b, VRAM_SIZE, 0, 0);
	assert_redraws(b, 7 * WIDTH * 4 + 100, 7, 8);
	assert_redraws(b, CURSOR_OFFSET + 5000, 300, 364);
	place_cursor(b, 10, 310, 64);
	assert_redraws(b, VRAM_SIZE, 300, 374);
	bench_free(b);
}

static void test_gamma_and_clone(void)
{
	static const enum pipe_reg timings[] = { PANEL, HDISPLAY, HSYNC, VDISPLAY, VSYNC };
	struct bench *b = noisy_bench("7a2000");

	for (uint32_t i = 0; i < 256; i++)
		wr(b, pipe_reg(b, 1, GAMMA_DATA), (255 - i) << 16 | i << 8 | (i ^ 0x0f));
	wr(b, pipe_reg(b, 1, CFG), 0x00101104);
	expect_primary(b, 0);
	for (int y = 0; y < HEIGHT; y++) {
		for (int x = 0; x < WIDTH; x++)
			expected[y][x] ^= 0xff000f;
	}
	draw(b);
	assert_screen();

	plug(b, 1, "1024x768");
	start_pixel_pll(b, 0, 5, 156, 48);
	for (size_t i = 0; i < G_N_ELEMENTS(timings); i++)
		wr(b, pipe_reg(b, 0, timings[i]), rd(b, pipe_reg(b, 1, timings[i])));
	wr(b, pipe_reg(b, 0, CFG), 0x00100304);
	wait_ns(b, 20 * MS);
	memset(screen, 0, sizeof(screen));
	draw_now(b, 1);
	assert_screen();
	bench_free(b);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/pictures/formats", test_formats);
	g_test_add_func("/pictures/tiles", test_tiles);
	g_test_add_func("/pictures/address-latches-at-vsync", test_address_latches_at_vsync);
	g_test_add_func("/pictures/addresses", test_addresses);
	g_test_add_func("/pictures/split-burst-is-reported", test_split_burst_is_reported);
	g_test_add_func("/pictures/cursor", test_cursor);
	g_test_add_func("/pictures/only-changes-are-drawn", test_only_changes_are_drawn);
	g_test_add_func("/pictures/gamma-and-clone", test_gamma_and_clone);
	return g_test_run();
}
