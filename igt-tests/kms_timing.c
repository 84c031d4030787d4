// SPDX-License-Identifier: MIT
/*
 * Vblank rate and timestamps. A busy machine misses frames and delays reads, so
 * these go by the frame counter, and by the median of many samples.
 */

#include "igt.h"
#include "igt_kms.h"

#define SAMPLES		21
/* Clocks are made to within 0.5 %; the rest is for the calibration of the machine's own. */
#define TOLERANCE	0.01

static int compare(const void *a, const void *b)
{
	double left = *(const double *)a, right = *(const double *)b;

	return (left > right) - (left < right);
}

static double median(double samples[SAMPLES])
{
	qsort(samples, SAMPLES, sizeof(*samples), compare);
	return samples[SAMPLES / 2];
}

static void assert_near(const char *what, double found, double expected)
{
	igt_assert_f(found > expected * (1 - TOLERANCE) && found < expected * (1 + TOLERANCE),
		     "%s is %.3f Hz, not %.3f", what, found, expected);
}

static void assert_timing(const struct igt_output *output)
{
	const drmModeModeInfo *mode = &output->mode;
	double hz = 1e3 * mode->clock / mode->htotal / mode->vtotal;
	double sync_to_picture = 1e6 * (mode->vtotal - mode->vsync_start) * mode->htotal /
				 mode->clock;
	double rates[SAMPLES], since_request[SAMPLES], until_reply[SAMPLES];
	struct igt_vblank last = igt_output_wait_vblanks(output, 1);

	for (int i = 0; i < SAMPLES; i++) {
		uint64_t request = igt_now();
		struct igt_vblank next = igt_output_wait_vblanks(output, 1);

		until_reply[i] = (int64_t)(igt_now() - next.time);
		since_request[i] = (int64_t)(next.time - request);
		igt_assert_lt(last.sequence, next.sequence);
		rates[i] = 1e9 * (next.sequence - last.sequence) / (int64_t)(next.time - last.time);
		last = next;
	}

	assert_near("the vblank rate", median(rates), hz);
	igt_assert_lt(0, median(since_request));
	igt_assert_lte(-sync_to_picture, median(until_reply));
}

static void test_listed_mode(void)
{
	struct igt_output *output = igt_output_open();

	igt_output_light(output, NULL);
	assert_timing(output);
}

/* A rate far from 60 Hz, so that it can come only from the clock and timings. */
static void test_rate(unsigned int head, uint32_t khz, uint16_t vtotal)
{
	struct igt_output *output = igt_output_plug(igt_kms_open(), head, "640x480");
	double hz = 1e3 * khz / output->mode.htotal / vtotal;
	char *signal;

	output->mode.clock = khz;
	output->mode.vtotal = vtotal;
	igt_output_light(output, NULL);
	assert_timing(output);

	igt_assert_signal(head, "640x480 * kHz * Hz *");
	signal = igt_head_get(head, "signal");
	assert_near("the monitor's rate", strtod(strstr(signal, "kHz") + 3, NULL), hz);
	igt_note("%s", signal);
}

/*
 * A timestamp is that of the picture's first line. With 21 ms from sync to
 * picture, it is still in the future when a prompt client gets it.
 */
static void test_first_line(void)
{
	struct igt_output *output = igt_output_plug(igt_kms_open(), 0, "640x480");
	uint64_t time;

	output->mode.clock = 27000;
	output->mode.vtotal = 1200;
	igt_output_light(output, NULL);
	igt_assert(igt_wait_until((time = igt_output_wait_vblanks(output, 1).time,
				   time > igt_now() + 10 * NSEC_PER_MSEC)));
}

/* The hardware's counter starts again when a pipe is reset; the one that clients see must not. */
static void test_counter_survives_modesets(void)
{
	struct igt_output *output = igt_output_open();
	struct igt_vblank before, after;

	igt_output_light(output, NULL);
	before = igt_output_wait_vblanks(output, 3);
	igt_output_set_active(output, false);
	igt_output_set_active(output, true);
	after = igt_output_wait_vblanks(output, 1);

	igt_assert_lt(before.sequence, after.sequence);
	igt_assert_lte(after.sequence - before.sequence,
		       (after.time - before.time) * output->mode.vrefresh / NSEC_PER_SEC + 3);
}

igt_main
{
	igt_subtest("listed-mode")
		test_listed_mode();
	igt_subtest("head0-45hz")
		test_rate(0, 27000, 750);
	igt_subtest("head1-80hz")
		test_rate(1, 33750, 525);
	igt_subtest("first-line")
		test_first_line();
	igt_subtest("counter-survives-modesets")
		test_counter_survives_modesets();
}
