// SPDX-License-Identifier: GPL-2.0-or-later
/* A monitor shows a picture if, and only if, everything on the way to it was programmed. */
#include "bench.h"

#define assert_dark(b, head, why) assert_contains(signal_of(b, head), why)

struct omission {
	const char *board;
	unsigned int head;
	uint32_t offset, bits;
	const char *why;
};

static const struct omission omissions[] = {
	{ "2k3000", 0, 0x400, 0x100, "pipe is disabled" },
	{ "2k3000", 0, 0x400, 0x100000, "pipe is in reset" },
	{ "2k3000", 0, 0x44c, 0x1, "data enable" },
	{ "2k3000", 0, 0x44c, 0x100, "clock output" },
	{ "2k3000", 0, 0x458, 0x40000000, "sync pulses" },
	{ "2k3000", 0, 0x46c, 0x40000000, "sync pulses" },
	{ "2k3000", 0, 0x46c, 0xfff, "out of order" },
	{ "2k3000", 0, 0x1000, 0x40, "idle zones" },
	{ "2k3000", 0, 0x1004, 0x1, "link is disabled" },
	{ "2k3000", 0, 0x1004, 0x80, "preamble" },
	{ "2k3000", 0, 0x3000, 0x80000000, "no pixel clock" },
	{ "2k3000", 0, 0x3000, 0x40000000, "no pixel clock" },
	{ "2k3000", 0, 0x3000, 0x20000000, "no pixel clock" },
	{ "2k3000", 0, 0x3008, 0x20000000, "not booted" },
	{ "2k3000", 0, 0x794, 0x08000000, "no pixel clock" },
	{ "2k3000", 0, 0x14001, 0x4000, "no pixel clock" },
	{ "2k3000", 0, 0x14006, 0x800, "monitor's range" },
	{ "2k3000", 0, 0x14041, ~0U, "internal registers" },
	{ "2k3000", 0, 0x15300, ~0U, "internal registers" },
	{ "2k3000", 1, 0x4030, 0x80000000, "no pixel clock" },
	{ "2k3000", 1, 0x2000, 0x1, "link or its PHY is off" },
	{ "2k3000", 1, 0x2000, 0x200000, "not sending video" },
	{ "2k3000", 1, 0x2000, 0x400000, "not recovered the clock" },
	{ "2k3000", 1, 0x2000, 0x1000000, "not equalised" },
	{ "2k3000", 1, 0x4000, 0x4, "not recovered the clock" },
	{ "2k3000", 1, 0x20100, 0x2, "not recovered the clock" },
	{ "2k3000", 1, 0x20106, 0x1, "not recovered the clock" },
	{ "2k3000", 1, 0x20600, 0x1, "powered down" },
	{ "2k3000", 1, 0x2004, 0x400, "differ in rate or lanes" },
	{ "2k3000", 1, 0x2010, 0x4, "transfer unit" },
	{ "2k3000", 1, 0x2100, 0x1, "stream attributes" },
	{ "2k3000", 1, 0x21f4, 0x1, "stream attributes" },
	{ "2k3000", 1, 0x21f8, 0x40, "stream attributes" },
	{ "7a2000", 0, 0x4c4, 0x100, "no pixel clock" },
	{ "7a2000", 0, 0x1810, 0x1, "off or in reset" },
	{ "7a2000", 0, 0x1810, 0x2, "off or in reset" },
	{ "7a2000", 0, 0x1830, 0x1, "PLL is off" },
	{ "7a2000", 0, 0x1830, 0x2000, "ten times" },
	{ "7a2000", 0, 0x1730, 0x1, "link is disabled" },
};

static void light_dp(struct bench *b, unsigned int port, const char *monitor)
{
	plug(b, 1 + port, monitor);
	start_dp(b, port);
	start_pipe(b, port);
}

static void test_omissions(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(omissions); i++) {
		const struct omission *o = &omissions[i];
		struct bench *b = bench_new(o->board, COLD);

		g_test_message("losing %#x at %#x", o->bits, o->offset);
		b->lose_offset = o->offset;
		b->lose_bits = o->bits;
		if (o->head)
			light_dp(b, 0, "1920x1080");
		else
			light_head0(b);
		assert_dark(b, o->head, o->why);
		bench_free(b);
	}
}

static void test_every_output_2k3000(void)
{
	struct bench *b = bench_new("2k3000", COLD);

	assert_dark(b, 0, "in reset");
	light_head0(b);
	light_dp(b, 0, "1920x1080");
	assert_dark(b, 2, "no monitor");
	light_dp(b, 1, "1920x1080");
	g_assert_cmpstr(signal_of(b, 0), ==, "1920x1080 148500 kHz 60.000 Hz hdmi");
	g_assert_cmpstr(signal_of(b, 1), ==, "1920x1080 148500 kHz 60.000 Hz dp 4x1620 Mbit/s");
	g_assert_cmpstr(signal_of(b, 2), ==, "1920x1080 148500 kHz 60.000 Hz dp 4x1620 Mbit/s");

	/* A new sink has not been trained. */
	plug(b, 1, "1920x1080");
	assert_dark(b, 1, "not recovered");
	bench_free(b);
}

static void test_every_output_7a2000(void)
{
	struct bench *b = bench_new("7a2000", COLD);

	plug(b, 1, "1920x1080");
	plug(b, 2, "1920x1080");
	light_head0(b);
	start_pixel_pll(b, 0, 4, 101, 17);
	start_pipe(b, 0);
	g_assert_cmpstr(signal_of(b, 0), ==, "1920x1080 148529 kHz 60.012 Hz hdmi");
	g_assert_cmpstr(signal_of(b, 1), ==, "1920x1080 148529 kHz 60.012 Hz vga");
	assert_dark(b, 2, "link is disabled");
	start_hdmi_7a2000(b, 0);
	g_assert_cmpstr(signal_of(b, 2), ==, "1920x1080 148529 kHz 60.012 Hz hdmi");

	start_pixel_pll(b, 0, 5, 156, 48);
	assert_dark(b, 2, "another band");
	start_pixel_pll(b, 0, 4, 200, 34);
	assert_dark(b, 1, "no pixel clock");
	g_assert_cmpuint(bench_take_errors(b), ==, 1);
	bench_free(b);
}

static void test_absent_hdmi_never_locks(void)
{
	struct bench *b = bench_new("2k2000", COLD);

	start_hdmi_7a2000(b, 0);
	start_hdmi_7a2000(b, 1);
	g_assert_true(rd(b, 0x1820) & 0x10000);
	g_assert_false(rd(b, 0x1830) & 0x10000);
	g_assert_cmphex(rd(b, 0x1730), ==, 0x283);
	bench_free(b);
}

static void test_hdmi_clocks(void)
{
	static const struct {
		unsigned int m, d_code, r_code;
		const char *khz;
	} clocks[] = {
		{ 110, 1, 3, " 74250 kHz" }, { 97, 1, 3, " 65475 kHz" },
		{ 100, 4, 2, " 90000 kHz" }, { 100, 2, 1, " 135000 kHz" },
		{ 100, 5, 1, " 108000 kHz" }, { 100, 6, 1, " 90000 kHz" },
		{ 100, 3, 0, " 135000 kHz" }, { 100, 7, 0, " 108000 kHz" },
	};
	struct bench *b = bench_new("2k3000", COLD);

	start_pipe(b, 1);
	for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++) {
		start_hdmi_2k3000(b, clocks[i].m, clocks[i].d_code, clocks[i].r_code, false);
		assert_contains(signal_of(b, 0), clocks[i].khz);
	}
	bench_free(b);
}

static void test_scrambling(void)
{
	struct bench *b = bench_new("2k3000", COLD);

	plug(b, 0, "1920x1080@230");
	light_head0(b);
	start_hdmi_2k3000(b, 110, 0, 1, false);
	assert_dark(b, 0, "wrong side of 340 MHz");
	start_hdmi_2k3000(b, 110, 0, 1, true);
	wr(b, 0x1120, 0x10);
	assert_dark(b, 0, "must scramble");
	g_assert_true(i2c_write(b, 0x10b8, 0x54, (uint8_t[]){ 0x20, 3 }, 2));
	g_assert_cmpstr(signal_of(b, 0), ==, "1920x1080 594000 kHz 240.000 Hz hdmi");
	start_hdmi_2k3000(b, 110, 0, 3, false);
	assert_dark(b, 0, "may scramble");
	bench_free(b);
}

static void test_dp_sink_limits(void)
{
	static const char *const monitors[] = {
		"1920x1080:lanes=2", "1920x1080:swing=2", "1920x1080:max-trained=none",
	};
	struct bench *b = bench_new("2k3000", COLD);
	uint8_t status[6];

	for (size_t i = 0; i < G_N_ELEMENTS(monitors); i++) {
		light_dp(b, 0, monitors[i]);
		assert_dark(b, 1, "not recovered");
	}
	light_dp(b, 0, "1920x1080");
	aux(b, 0, false, 0x202, status, 6);
	g_assert_cmpmem(status, 6, "\x77\x77\x01\x00\x11\x11", 6);
	wr(b, 0x401c, 4 << 6);		/* a quarter swing on lane 2 */
	assert_dark(b, 1, "not recovered");
	bench_free(b);
}

static void test_infoframe(void)
{
	struct bench *b = bench_new("2k3000", 0);
	struct lgm_dc_signal signal;

	for (unsigned int i = 0; i < 4; i++)
		wr(b, 0x1040 + 4 * i, 0x04030201 + 0x10101010 * i);
	wr(b, 0x1050, 1);
	lgm_dc_get_signal(b->dc, 0, &signal);
	g_assert_false(signal.has_avi);

	wr(b, 0x1050, 5);
	g_assert_cmphex(rd(b, 0x1050), ==, 1);
	wr(b, 0x1040, 0);
	lgm_dc_get_signal(b->dc, 0, &signal);
	g_assert_true(signal.has_avi);
	g_assert_cmpmem(signal.avi, 13, "\x01\x02\x03\x04\x11\x21\x22\x23\x24\x31\x32\x33\x34", 13);
	bench_free(b);
}

static void test_firmware_and_power_cut(gconstpointer board)
{
	struct bench *b = bench_new(board, 0);

	g_assert_true(g_str_has_prefix(signal_of(b, 0), "1024x768 6"));
	g_assert_cmpmem(b->vram + VRAM_SIZE - 0x100000, 14, "Loongson-VBIOS", 14);
	lgm_dc_cut_power(b->dc);
	assert_dark(b, 0, "in reset");
	g_assert_cmphex(rd(b, pipe_reg(b, 1, HDISPLAY)), ==, 0);
	g_assert_cmphex(rd(b, pipe_reg(b, 1, CFG)), !=, 0);
	bench_free(b);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/outputs/omissions", test_omissions);
	g_test_add_func("/outputs/every-output-2k3000", test_every_output_2k3000);
	g_test_add_func("/outputs/every-output-7a2000", test_every_output_7a2000);
	g_test_add_func("/outputs/absent-hdmi-never-locks", test_absent_hdmi_never_locks);
	g_test_add_func("/outputs/hdmi-clocks", test_hdmi_clocks);
	g_test_add_func("/outputs/scrambling", test_scrambling);
	g_test_add_func("/outputs/dp-sink-limits", test_dp_sink_limits);
	g_test_add_func("/outputs/infoframe", test_infoframe);
	g_test_add_data_func("/outputs/firmware-2k3000", "2k3000", test_firmware_and_power_cut);
	g_test_add_data_func("/outputs/firmware-7a2000", "7a2000", test_firmware_and_power_cut);
	g_test_add_data_func("/outputs/firmware-2k2000", "2k2000", test_firmware_and_power_cut);
	return g_test_run();
}
