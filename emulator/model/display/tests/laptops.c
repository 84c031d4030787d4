// SPDX-License-Identifier: GPL-2.0-or-later
/* A laptop punishes each step that a driver leaves out. */
#include "bench.h"

#define PWM3_DUTY	0x304
#define PWM3_PERIOD	0x308
#define PWM3_CTRL	0x30c
#define DIRECTION(line)	(0x1800 + (line))
#define OUT(line)	(0x1900 + (line))
#define ENABLE		46
#define POWER		47

static struct bench *laptop_new(const char *board, const char *panel, unsigned int head)
{
	struct bench *b = bench_new(board, 0);
	struct lgm_dc_firmware firmware = { .vbios = b->vbios };
	struct lgm_dc_text error;

	g_assert_true(lgm_dc_find_laptop(lgm_board_find(board), panel, "pwm", &firmware.laptop,
					 &error));
	plug(b, head, "1920x1080:panel");
	lgm_dc_reset(b->dc, &firmware);
	wait_ns(b, MS);
	return b;
}

static const char *lamp(struct bench *b)
{
	static struct lgm_dc_text text;

	lgm_dc_get_lamp(b->dc, &text);
	return text.line;
}

static void drive(struct bench *b, unsigned int line, bool high)
{
	lgm_dc_pins_write(b->dc, OUT(line), high, 1);
	lgm_dc_pins_write(b->dc, DIRECTION(line), 0, 1);
}

static void test_lamp_after_sleep(void)
{
	struct bench *b = laptop_new("7a2000", "lt6711", 2);
	struct lgm_dc_text text;

	g_assert_cmpstr(lamp(b), ==, "80.0 %");
	assert_contains(signal_of(b, 2), "1920x1080");
	g_assert_cmpuint(lgm_dc_get_lamp(b->dc, &text), ==, 0);

	lgm_dc_cut_power(b->dc);
	assert_contains(lamp(b), "no power");
	assert_contains(signal_of(b, 2), "no power");
	drive(b, POWER, true);
	assert_contains(signal_of(b, 2), "starting");
	assert_contains(lamp(b), "enable line");
	drive(b, ENABLE, true);
	g_assert_cmpuint(bench_take_errors(b), ==, 1);
	assert_contains(lamp(b), "stopped");

	lgm_dc_pins_write(b->dc, PWM3_PERIOD, 2000, 4);
	lgm_dc_pins_write(b->dc, PWM3_DUTY, 625, 4);
	lgm_dc_pins_write(b->dc, PWM3_CTRL, 0x1, 4);
	assert_contains(lamp(b), "period");
	lgm_dc_pins_write(b->dc, PWM3_PERIOD, 2500, 4);
	g_assert_cmpstr(lamp(b), ==, "25.0 %");
	g_assert_cmpuint(lgm_dc_get_lamp(b->dc, &text), ==, 1);

	lgm_dc_pins_write(b->dc, PWM3_CTRL, 0x201, 4);
	g_assert_cmpstr(lamp(b), ==, "75.0 %");
	lgm_dc_pins_write(b->dc, PWM3_CTRL, 0x9, 4);
	assert_contains(lamp(b), "stopped");
	lgm_dc_pins_write(b->dc, PWM3_CTRL, 0x81, 4);
	assert_contains(lamp(b), "stopped");
	bench_free(b);
}

static void test_bad_accesses(void)
{
	struct bench *b = laptop_new("7a2000", "passive", 2);

	lgm_dc_pins_write(b->dc, PWM3_DUTY, 0, 2);
	lgm_dc_pins_write(b->dc, OUT(44), 0, 4);
	lgm_dc_pins_write(b->dc, OUT(62), 0, 1);
	lgm_dc_pins_write(b->dc, DIRECTION(0), 0, 1);
	lgm_dc_pins_read(b->dc, 0x404, 4);
	g_assert_cmpuint(bench_take_errors(b), ==, 5);
	g_assert_cmpstr(lamp(b), ==, "80.0 %");
	bench_free(b);
}

static void test_converters_lose_their_set_up(void)
{
	static const struct {
		const char *panel, *fault;
		unsigned int head;
	} cases[] = {
		{ "lt8619", "clocks are off", 0 },
		{ "lt9721", "lost the firmware's set-up", 2 },
		{ "passive", "1920x1080", 2 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct bench *b = laptop_new("7a2000", cases[i].panel, cases[i].head);

		assert_contains(signal_of(b, cases[i].head), "1920x1080");
		drive(b, POWER, false);
		drive(b, POWER, true);
		wait_ns(b, 100 * MS);
		assert_contains(signal_of(b, cases[i].head), cases[i].fault);
		bench_free(b);
	}
}

static void test_dp_converter_needs_its_bit(void)
{
	struct bench *b = laptop_new("2k3000", "icnm7601", 1);

	plug(b, 1, "1920x1080");
	start_dp(b, 0);
	start_pipe(b, 0);
	wr(b, 0x2000, 0xb830038b);
	start_dp(b, 0);
	assert_contains(signal_of(b, 1), "converter's bit");
	bench_free(b);
}

static void test_vga_needs_hdmi(void)
{
	struct bench *b = bench_new("7a2000", 0);

	lgm_dc_reset(b->dc, &(struct lgm_dc_firmware){ .vbios = b->vbios, .vga_needs_hdmi = true });
	plug(b, 1, "1920x1080");
	start_pixel_pll(b, 0, 4, 101, 17);
	start_pipe(b, 0);
	assert_contains(signal_of(b, 1), "HDMI PHY is off");
	start_hdmi_7a2000(b, 0);
	assert_contains(signal_of(b, 1), "vga");
	bench_free(b);
}

static void test_unknown_names(void)
{
	const struct lgm_board *board = lgm_board_find("3b6000m");
	struct lgm_dc_laptop laptop;
	struct lgm_dc_text error;

	g_assert_false(lgm_dc_find_laptop(board, "lt6711", "pwm", &laptop, &error));
	assert_contains(error.line, "none edp icnm7601 cs5611aq");
	g_assert_false(lgm_dc_find_laptop(board, "edp", "", &laptop, &error));
	assert_contains(error.line, "pwm sequenced ec");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/laptops/lamp-after-sleep", test_lamp_after_sleep);
	g_test_add_func("/laptops/bad-accesses", test_bad_accesses);
	g_test_add_func("/laptops/converters", test_converters_lose_their_set_up);
	g_test_add_func("/laptops/dp-converter", test_dp_converter_needs_its_bit);
	g_test_add_func("/laptops/vga-needs-hdmi", test_vga_needs_hdmi);
	g_test_add_func("/laptops/unknown-names", test_unknown_names);
	return g_test_run();
}
