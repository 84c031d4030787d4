// SPDX-License-Identifier: GPL-2.0-or-later
/* Monitors with a given EDID, built-in panels, and DisplayPort sinks with quirks. */
#include "bench.h"

#define DTD_1080P	"023a801871382d40582c4500"
#define DTD_1200P	"283c80a070b0234030203600"

#define assert_signal(b, head, part) assert_contains(signal_of(b, head), part)

/* An EDID of zeros but for its header and one timing, as a description. */
static char *describe(unsigned int blocks, const char *timing)
{
	char *text = g_strnfill(4 + 256UL * blocks, '0');

	memcpy(text, "hex=00ffffffffffff00", 20); /* NOLINT(bugprone-not-null-terminated-result) */
	for (size_t i = 0; timing[i]; i++)
		text[4 + 2 * 54 + i] = timing[i];
	return text;
}

static void poke(char *description, size_t offset, const char *digits)
{
	for (size_t i = 0; digits[i]; i++)
		description[4 + 2 * offset + i] = digits[i];
}

static void test_edid_is_served(void)
{
	static const uint8_t timing[] = {
		0x02, 0x3a, 0x80, 0x18, 0x71, 0x38, 0x2d, 0x40, 0x58, 0x2c, 0x45,
	};
	g_autofree char *monitor = describe(2, DTD_1080P);
	struct bench *b = bench_new("2k3000", 0);
	uint8_t edid[256] = {}, found[256];

	memset(edid + 1, 0xff, 6);
	memcpy(edid + 54, timing, sizeof(timing));
	edid[255] = 0xab;
	poke(monitor, 255, "aB");

	plug(b, 0, monitor);
	g_assert_true(i2c_read(b, 0x10b8, 0x50, found, 256));
	g_assert_cmpmem(found, 256, edid, 256);

	plug(b, 1, monitor);
	wr(b, 0x20a0, rd(b, 0x20a0) | 0x00ff0003);
	for (size_t i = 0; i < 256; i += 16)
		g_assert_cmphex(aux(b, 0, false, 0x50, found + i, 16), ==, 2);
	g_assert_cmpmem(found, 256, edid, 256);
	bench_free(b);
}

/* Each is sent 1920x1080 at 60 Hz. */
static void test_what_an_edid_allows(void)
{
	g_autofree char *same = describe(1, DTD_1080P), *larger = describe(2, DTD_1200P);
	struct bench *b = bench_new("2k3000", COLD);

	light_head0(b);
	plug(b, 0, same);
	assert_signal(b, 0, "1920x1080 148500 kHz");
	plug(b, 0, larger);
	assert_signal(b, 0, "monitor's range");

	/* Listing 640x480 shows that it has a scaler; then come limits of 56 and 140 MHz. */
	poke(larger, 35, "20");
	plug(b, 0, larger);
	assert_signal(b, 0, "1920x1080");
	poke(larger, 72, "000000fd0017380f4410");
	plug(b, 0, larger);
	assert_signal(b, 0, "monitor's range");
	poke(larger, 72, "000000fd00173d0f440e");
	plug(b, 0, larger);
	assert_signal(b, 0, "monitor's range");

	/* The timing itself, in a CTA extension and in a DisplayID one. */
	poke(larger, 126, "010002030400" DTD_1080P);
	plug(b, 0, larger);
	assert_signal(b, 0, "1920x1080");
	poke(larger, 128, "7012170000030014");
	poke(larger, 136, "013a00007f07170157002b0037042c0003000400");
	plug(b, 0, larger);
	assert_signal(b, 0, "1920x1080");

	plug(b, 0, "1920x1200:fixed");
	assert_signal(b, 0, "monitor's range");
	bench_free(b);
}

static void test_bad_edids(void)
{
	g_autofree char *large = describe(9, DTD_1080P), *empty = describe(1, "");
	g_autofree char *headless = describe(1, DTD_1080P);
	const char *const cases[][2] = {
		{ "hex=", "not 0 bytes" }, { "hex=00ff", "not 2 bytes" },
		{ large, "1 to 8 blocks" },
		{ "hex=/etc/passwd", "no hexadecimal digit" }, { empty, "no progressive" },
		{ headless, "does not start with" }, { "csw", "only for DisplayPort" },
	};
	struct bench *b = bench_new("2k3000", 0);
	struct lgm_dc_text error;

	poke(headless, 0, "01");
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_assert_false(lgm_dc_set_monitor(b->dc, 0, cases[i][0], &error));
		assert_contains(error.line, cases[i][1]);
	}
	assert_signal(b, 0, "1024x768");
	bench_free(b);
}

static void test_panel_sync(void)
{
	struct bench *b = bench_new("2k3000", COLD);

	plug(b, 1, "1920x1080:panel");
	start_dp(b, 0);
	start_pipe(b, 0);
	assert_signal(b, 1, "flickers");
	/* 131072 symbols at 162 MHz are 54 lines, which reach into the picture. */
	wr(b, VSYNC, 0x40000000 | 1124 << 16 | 1070);
	assert_signal(b, 1, "1920x1080 148500 kHz");
	wr(b, VSYNC, 0x40000000 | 1124 << 16 | 1071);
	assert_signal(b, 1, "flickers");
	wr(b, VSYNC, 0x40000000 | 1123 << 16 | 1069);
	assert_signal(b, 1, "out of order");

	light_head0(b);
	wr(b, pipe_reg(b, 1, VSYNC), 0x40000000 | 1124 << 16 | 1070);
	assert_signal(b, 0, "inside the picture");
	bench_free(b);
}

static void test_sink_quirks(void)
{
	struct bench *b = bench_new("2k3000", 0);
	uint8_t data[16];

	plug(b, 1, "1920x1080:strict");
	g_assert_cmphex(aux(b, 0, false, 0, data, 6), ==, 2);
	g_assert_cmphex(aux(b, 0, false, 0, data, 7), ==, 1);
	g_assert_cmphex(aux(b, 0, false, 0x202, data, 3), ==, 1);
	g_assert_cmphex(dpcd_write(b, 0, 0x111, 0), ==, 1);
	start_dp(b, 0);
	start_pipe(b, 0);
	assert_signal(b, 1, "promised");

	plug(b, 1, "1920x1080:dpcd=1.1");
	g_assert_cmphex(aux(b, 0, false, 0, data, 3), ==, 2);
	g_assert_cmpmem(data, 3, "\x11\x0a\x84", 3);
	start_dp(b, 0);
	assert_signal(b, 1, "1920x1080");
	wr(b, 0x401c, 2);		/* three quarters of the swing on lane 0 */
	assert_signal(b, 1, "not recovered");

	plug(b, 1, "1920x1080:sleepy");
	wr(b, 0x20a0, rd(b, 0x20a0) | 1);
	g_assert_cmphex(aux(b, 0, false, 0x50, data, 8), ==, 1);
	wr(b, 0x20a0, rd(b, 0x20a0) & ~1U);
	dpcd_write(b, 0, 0x600, 1);
	wr(b, 0x20a0, rd(b, 0x20a0) | 1);
	g_assert_cmphex(aux(b, 0, false, 0x50, data, 8), ==, 2);
	bench_free(b);
}

static void test_firmware_lights_a_panel(void)
{
	struct bench *b = bench_new("2k3000", 0);
	const struct lgm_dc_firmware firmware = { .vbios = b->vbios };

	plug(b, 1, "1366x768:panel:lanes=1");
	lgm_dc_reset(b->dc, &firmware);
	assert_signal(b, 1, "1360x768");
	bench_free(b);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/screens/edid-is-served", test_edid_is_served);
	g_test_add_func("/screens/what-an-edid-allows", test_what_an_edid_allows);
	g_test_add_func("/screens/bad-edids", test_bad_edids);
	g_test_add_func("/screens/panel-sync", test_panel_sync);
	g_test_add_func("/screens/sink-quirks", test_sink_quirks);
	g_test_add_func("/screens/firmware-lights-a-panel", test_firmware_lights_a_panel);
	return g_test_run();
}
