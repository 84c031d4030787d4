// SPDX-License-Identifier: GPL-2.0-or-later
/* What a driver can find out about a board: EDIDs by every route, hot-plug, the video BIOS. */
#include "bench.h"

#define EDID_HEADER	"\x00\xff\xff\xff\xff\xff\xff\x00"
/* The detailed timings of CTA-861's 1080p60, and of CVT's 1920x1200 with reduced blanking. */
#define DTD_1080P	"\x02\x3a\x80\x18\x71\x38\x2d\x40\x58\x2c\x45\x00"
#define DTD_1200P	"\x28\x3c\x80\xa0\x70\xb0\x23\x40\x30\x20\x36\x00"

static uint8_t sum(const uint8_t *block)
{
	uint8_t total = 0;

	for (int i = 0; i < 128; i++)
		total += block[i];
	return total;
}

static void assert_edid(const uint8_t *edid, unsigned int head, const char *timing)
{
	g_assert_cmpmem(edid, 8, EDID_HEADER, 8);
	g_assert_cmpuint(edid[12], ==, head + 1);
	g_assert_cmpmem(edid + 54, 12, timing, 12);
	for (size_t block = 0; block <= edid[126]; block++)
		g_assert_cmpuint(sum(edid + 128 * block), ==, 0);
}

static bool read_edid(struct bench *b, uint32_t base, uint8_t edid[256])
{
	return i2c_write(b, base, 0x50, (uint8_t[]){ 0 }, 1) && i2c_read(b, base, 0x50, edid, 256);
}

static void test_controller(void)
{
	struct bench *b = bench_new("2k3000", COLD);
	uint8_t edid[256];

	g_assert_true(read_edid(b, 0x10b8, edid));
	assert_edid(edid, 0, DTD_1080P);
	g_assert_cmpuint(edid[126], ==, 1);
	g_assert_false(i2c_read(b, 0x10b8, 0x51, edid, 1));
	g_assert_false(i2c_read(b, 0x10b8, 0x54, edid, 1));

	/* Even a stop on an idle bus interrupts, and only the controller can take that back. */
	wr(b, 0x7c, 0x10000000);
	lgm_dc_write(b->dc, 0x10bc, 0x41, 1);
	wr(b, 0x7c, rd(b, 0x7c));
	g_assert_cmphex(rd(b, 0x7c), ==, 0x10001000);
	g_assert_true(b->irq);
	lgm_dc_write(b->dc, 0x10bc, 0x01, 1);
	g_assert_false(b->irq);

	plug(b, 0, "none");
	g_assert_false(read_edid(b, 0x10b8, edid));
	bench_free(b);
}

/* Bus 1 of layout A. Returns SDA. */
static bool set_lines(struct bench *b, bool scl, bool sda)
{
	wr(b, 0x1660, 0x3 | sda << 2 | scl << 3);
	return rd(b, 0x1650) & 0x4;
}

/* Clocks nine bits out, and returns the nine that were on the line. */
static unsigned int clock_byte(struct bench *b, unsigned int bits)
{
	unsigned int seen = 0;

	for (int bit = 8; bit >= 0; bit--) {
		set_lines(b, 0, bits >> bit & 1);
		seen = seen << 1 | set_lines(b, 1, bits >> bit & 1);
		set_lines(b, 0, bits >> bit & 1);
	}
	return seen;
}

static bool bang_address(struct bench *b, uint8_t address)
{
	set_lines(b, 1, 1);
	set_lines(b, 1, 0);
	set_lines(b, 0, 0);
	return !(clock_byte(b, address << 1 | 1) & 1);
}

static void test_bit_banging(void)
{
	struct bench *b = bench_new("7a2000", COLD);
	uint8_t edid[256], by_controller[256];

	plug(b, 0, "1920x1200");
	g_assert_cmphex(rd(b, 0x1650), ==, 0xf);
	g_assert_false(bang_address(b, 0x6e));
	g_assert_true(bang_address(b, 0xa0));
	g_assert_false(clock_byte(b, 0 << 1 | 1) & 1);
	g_assert_true(bang_address(b, 0xa1));
	for (int i = 0; i < 256; i++)
		edid[i] = clock_byte(b, 0x1fe | (i == 255)) >> 1;
	assert_edid(edid, 0, DTD_1200P);

	wr(b, 0x1730, 0x100);
	g_assert_false(bang_address(b, 0xa0));
	g_assert_true(read_edid(b, 0x1f10, by_controller));
	g_assert_cmpmem(by_controller, 256, edid, 256);
	bench_free(b);
}

static void test_aux(void)
{
	struct bench *b = bench_new("2k3000", 0);
	uint8_t data[264];

	g_assert_cmphex(aux(b, 1, false, 0, data, 6), ==, 0);
	g_assert_cmphex(rd(b, 0x24d4) | rd(b, 0x24d8) | rd(b, 0x24dc), ==, 0);
	plug(b, 2, "1920x1200:rate=2.7:lanes=2");
	g_assert_cmphex(aux(b, 1, false, 0, data, 3), ==, 2);
	g_assert_cmpmem(data, 3, "\x12\x0a\xc2", 3);
	g_assert_cmphex(rd(b, 0x2480), ==, 2);
	g_assert_cmphex(dpcd_write(b, 1, 0x001, 0x14), ==, 1);
	g_assert_cmphex(rd(b, 0x24d4), ==, 0x08);

	/* The EDID offset starts at zero, advances and wraps. */
	wr(b, 0x24a0, rd(b, 0x24a0) | 0x00ff0003);
	for (size_t i = 0; i < sizeof(data); i += 8)
		g_assert_cmphex(aux(b, 1, false, 0x50, data + i, 8), ==, 2);
	assert_edid(data, 2, DTD_1200P);
	g_assert_cmpmem(data + 256, 8, EDID_HEADER, 8);

	plug(b, 2, "1920x1200:defer");
	g_assert_cmphex(aux(b, 1, false, 0x50, data, 8), ==, 1);
	g_assert_cmphex(rd(b, 0x24d4), ==, 0x80);
	g_assert_cmphex(aux(b, 1, false, 0x50, data, 8), ==, 2);
	g_assert_cmpmem(data, 8, EDID_HEADER, 8);

	wr(b, 0x4400, 0);
	g_assert_cmphex(aux(b, 1, false, 0x50, data, 8), ==, 0);
	g_assert_cmpuint(bench_take_errors(b), ==, 1);
	bench_free(b);
}

static void test_damaged_edids(void)
{
	struct bench *b = bench_new("2k3000", COLD);
	uint8_t edid[256];

	plug(b, 0, "1920x1080:edid=none");
	g_assert_false(read_edid(b, 0x10b8, edid));
	plug(b, 0, "1920x1080:edid=bad-checksum");
	g_assert_true(read_edid(b, 0x10b8, edid) && sum(edid) && !sum(edid + 128));
	plug(b, 0, "1920x1080:edid=bad-extension");
	g_assert_true(read_edid(b, 0x10b8, edid) && !sum(edid) && sum(edid + 128));
	plug(b, 0, "1920x1080:edid=bad-header");
	g_assert_true(read_edid(b, 0x10b8, edid) && !sum(edid) && edid[0]);
	plug(b, 0, "1920x1080:dvi");
	g_assert_true(read_edid(b, 0x10b8, edid) && !sum(edid) && !edid[126]);
	bench_free(b);
}

static void test_bad_descriptions(void)
{
	static const char *const cases[][2] = {
		{ "", "WIDTHxHEIGHT" }, { "1920x", "WIDTHxHEIGHT" }, { "-1x480", "WIDTHxHEIGHT" },
		{ "640x480@", "WIDTHxHEIGHT" }, { "640x480 ", "WIDTHxHEIGHT" },
		{ "639x480", "size must" }, { "4294967936x480", "size must" },
		{ "640x480@0", "refresh rate" }, { "3840x2160@120", "above 600 MHz" },
		{ "640x480:", "unknown monitor option ''" }, { "640x480:dv", "option 'dv'" },
		{ "640x480:lanes=2", "only for DisplayPort" },
	};
	struct bench *b = bench_new("2k2000", 0);
	struct lgm_dc_text error;

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_assert_false(lgm_dc_set_monitor(b->dc, 0, cases[i][0], &error));
		assert_contains(error.line, cases[i][1]);
	}
	g_assert_false(lgm_dc_set_monitor(b->dc, 2, "640x480", &error));
	g_assert_cmpstr(error.line, ==, "the 2k2000 has only 2 heads");
	g_assert_cmphex(rd(b, 0x1570) & 0x6000, ==, 0);
	g_assert_true(g_str_has_prefix(signal_of(b, 0), "1024x768"));
	bench_free(b);
}

static void test_hotplug_2k3000(void)
{
	struct bench *b = bench_new("2k3000", 0);

	g_assert_cmphex(rd(b, 0xd0), ==, 1);
	plug(b, 0, "none");
	g_assert_cmphex(rd(b, 0xd0), ==, 0);
	g_assert_true(b->irq);
	wr(b, 0x7c, 0x2000);

	plug(b, 2, "640x480");
	g_assert_cmphex(rd(b, 0xdc), ==, 0x2);
	g_assert_false(b->irq);
	wr(b, 0xe0, 0xf);
	g_assert_true(b->irq);
	wr(b, 0xdc, 0x2);
	g_assert_false(b->irq);
	plug(b, 2, "800x600");
	g_assert_cmphex(rd(b, 0xdc), ==, 0xa);
	bench_free(b);

	b = bench_new("2k3000", FIRMWARE_HOTPLUG);
	plug(b, 1, "640x480");
	g_assert_cmphex(rd(b, 0xdc), ==, 0);
	g_assert_cmphex(rd(b, 0xe0), ==, 0x10000000);
	g_assert_true(b->irq);
	wr(b, 0xe0, 0);
	g_assert_false(b->irq);
	bench_free(b);
}

static void test_hotplug_7a2000(void)
{
	struct bench *b = bench_new("7a2000", COLD);

	plug(b, 2, "640x480");
	g_assert_cmphex(rd(b, 0x1ba0), ==, 3);
	g_assert_cmphex(rd(b, 0x1570), ==, 0x2000);

	wr(b, 0x1bb0, 1);
	plug(b, 1, "640x480");
	wr(b, 0x1570, 0xffff);
	g_assert_cmphex(rd(b, 0x1570), ==, 0x8000);
	wr(b, 0x1bb0, 2);
	g_assert_cmphex(rd(b, 0x1570), ==, 0);
	bench_free(b);
}

static uint32_t le32(const uint8_t *bytes)
{
	return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static const uint8_t *find_record(const uint8_t *image, unsigned int type, unsigned int link)
{
	const uint8_t *header = image + le32(image + 0x6004);
	const uint8_t *desc = image + le32(header + 76);

	for (; (le32(desc) & 0xffff) != 0xffff; desc += 28) {
		if (le32(desc) == (type | link << 24))
			return image + le32(desc + 4);
	}
	g_error("no record %u for link %u", type, link);
}

static void test_vbios(void)
{
	static const struct {
		const char *board, *variant;
		uint32_t links[2][3];	/* encoder chip, connector kind, hot-plug */
	} cases[] = {
		{ "2k3000", "default", { { 3, 10, 2 }, { 2, 11, 2 } } },
		{ "3b6000m", "edp", { { 3, 14, 2 }, { 2, 11, 2 } } },
		{ "7a2000", "default", { { 1, 1, 1 }, { 2, 11, 2 } } },
		{ "7a2000", "dual-hdmi", { { 2, 11, 2 }, { 2, 11, 2 } } },
		{ "2k2000", "default", { { 2, 11, 2 }, { 1, 1, 1 } } },
	};
	static const struct lgm_dc_laptop desktop;
	static uint8_t image[0x40000];
	struct lgm_dc_text error;

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_assert_true(lgm_dc_make_vbios(lgm_board_find(cases[i].board), &desktop,
						cases[i].variant, image, &error));
		g_assert_cmpuint(le32(image + 44), ==, 2);
		g_assert_cmpuint(le32(find_record(image, 12, 0) + 12), ==, 3);
		for (unsigned int link = 0; link < 2; link++) {
			const uint32_t *want = cases[i].links[link];

			g_assert_cmpuint(le32(find_record(image, 1, link) + 4), ==, link);
			g_assert_cmpuint(le32(find_record(image, 2, link) + 20), ==, want[0]);
			g_assert_cmpuint(le32(find_record(image, 3, link) + 264), ==, want[1]);
			g_assert_cmpuint(le32(find_record(image, 3, link) + 268), ==, want[2]);
		}
	}
	g_assert_false(lgm_dc_make_vbios(lgm_board_find("7a2000"), &desktop, "edp", image, &error));
	g_assert_false(lgm_dc_make_vbios(lgm_board_find("7a2000"), &desktop, "", image, &error));
	g_assert_true(g_str_has_suffix(error.line, "no-terminator noise"));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/monitors/controller", test_controller);
	g_test_add_func("/monitors/bit-banging", test_bit_banging);
	g_test_add_func("/monitors/aux", test_aux);
	g_test_add_func("/monitors/damaged-edids", test_damaged_edids);
	g_test_add_func("/monitors/bad-descriptions", test_bad_descriptions);
	g_test_add_func("/monitors/hotplug-2k3000", test_hotplug_2k3000);
	g_test_add_func("/monitors/hotplug-7a2000", test_hotplug_7a2000);
	g_test_add_func("/monitors/vbios", test_vbios);
	return g_test_run();
}
