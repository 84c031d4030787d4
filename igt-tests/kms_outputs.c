// SPDX-License-Identifier: MIT
/* Every kind of output lights its monitor, alone and together with the others. */

#include "igt.h"
#include "igt_kms.h"

static struct igt_fb *assert_lights(const struct igt_output *output)
{
	struct igt_fb *fb = igt_output_fb(output, .key = output->head);

	igt_output_light(output, fb);
	igt_assert_shows(output, fb);
	return fb;
}

static uint32_t connector_type_of(const char *name)
{
	if (!strncmp(name, "hdmi", 4))
		return DRM_MODE_CONNECTOR_HDMIA;
	return strncmp(name, "dp", 2) ? DRM_MODE_CONNECTOR_VGA : DRM_MODE_CONNECTOR_DisplayPort;
}

static void test_head(unsigned int head, const char *monitor)
{
	struct igt_output *output = igt_output_plug(igt_kms_open(), head, monitor);
	struct igt_fb *fb = assert_lights(output);
	char *name = igt_head_get(head, "output");

	igt_assert_signal(head, igt_format("%s *", monitor));
	igt_assert_eq(output->connector_type, connector_type_of(name));
	igt_note("%s: %s", name, igt_head_get(head, "signal"));

	igt_output_set_active(output, false);
	igt_assert_signal(head, "none: *");
	igt_output_set_active(output, true);
	igt_assert_shows(output, fb);
}

static void test_two_pipes(void)
{
	int fd = igt_kms_open();
	const struct igt_output *outputs[] = {
		igt_output_plug(fd, 0, "640x480"), igt_output_plug(fd, 1, "800x600"),
	};
	const struct igt_fb *fbs[] = {
		igt_output_fb(outputs[0], .key = 1, .tiled = true),
		igt_output_fb(outputs[1], .key = 2, .format = DRM_FORMAT_RGB565),
	};
	const struct igt_fb *cursors[] = { igt_fb_new_cursor(fd, 64), igt_fb_new_cursor(fd, 32) };
	struct igt_commit commit = igt_commit_begin(fd);

	igt_assert_neq(outputs[0]->pipe, outputs[1]->pipe);
	for (int i = 0; i < 2; i++) {
		igt_commit_modeset(commit, outputs[i]);
		igt_commit_primary(commit, outputs[i], fbs[i], 0, 0);
		igt_commit_cursor(commit, outputs[i], cursors[i], 100 + 200 * i, 50);
	}
	igt_assert_ok(igt_commit_try(commit, DRM_MODE_ATOMIC_ALLOW_MODESET));

	/* The second is judged once the first is off, which must not disturb it. */
	for (int i = 0; i < 2; i++) {
		struct igt_image expected = igt_output_view(outputs[i], fbs[i], 0, 0);

		igt_assert_signal(1, "800x600 *");
		igt_image_add_cursor(&expected, cursors[i], 100 + 200 * i, 50);
		igt_assert_picture(i, expected);
		igt_output_set_active(outputs[i], false);
	}
}

static void test_shared_pipe(void)
{
	unsigned int head = igt_head_named("dp1");
	int fd = igt_kms_open();
	struct igt_output *hdmi = igt_output_plug(fd, 0, "640x480");
	struct igt_output *dp = igt_output_plug(fd, head, "640x480");
	struct igt_fb *fb = igt_output_fb(hdmi);

	igt_assert_eq(hdmi->pipe, dp->pipe);
	igt_output_light(hdmi, fb);
	igt_output_light(dp, fb);
	igt_assert_shows(hdmi, fb);
	igt_assert_shows(dp, fb);
}

static void test_infoframe(void)
{
	int fd = igt_kms_open();

	/* Underscanned RGB; 16:9 with the same active format; full range; video code 4. */
	igt_output_light(igt_output_plug(fd, 0, "1280x720"), NULL);
	igt_assert_streq(igt_head_get(0, "avi"), "12280804000000000000000000");

	igt_output_light(igt_output_plug(fd, 0, "800x600:dvi"), NULL);
	igt_assert_signal(0, "800x600 *");
	igt_assert_streq(igt_head_get(0, "avi"), "none");
}

/* The model's monitor shows nothing unless both ends scramble above 340 MHz, and only there. */
static void test_scrambling(void)
{
	struct igt_output *output;

	igt_head_named("dp0");
	output = igt_output_plug(igt_kms_open(), 0, "3840x2160");
	igt_output_light(output, NULL);
	igt_assert_signal(0, "3840x2160 594000 kHz 60.000 Hz hdmi");
	output->mode.clock /= 2;
	igt_output_light(output, NULL);
	igt_assert_signal(0, "3840x2160 297000 kHz 30.000 Hz hdmi");
}

/* The slowest rate, and then the fewest lanes, that carry the mode. */
static void test_dp_link(const char *monitor, const char *link)
{
	unsigned int head = igt_head_named("dp0");

	igt_output_light(igt_output_plug(igt_kms_open(), head, monitor), NULL);
	igt_assert_signal(head, igt_format("* dp %s Mbit/s", link));
}

static void test_dp_bad_cable(void)
{
	unsigned int head = igt_head_named("dp0");
	struct igt_output *output = igt_output_plug(igt_kms_open(), head,
						    "640x480:max-trained=none");
	struct igt_fb *fb = igt_output_fb(output);

	igt_output_light(output, fb);
	igt_assert_signal(head, "none: *");
	igt_assert(igt_kmsg_count("*link training failed*"));

	igt_head_plug(head, "640x480");
	igt_await_shows(output, fb);
}

static void test_stall(void)
{
	struct igt_output *output = igt_output_open();
	struct igt_fb *fb = assert_lights(output);

	igt_emulator_set(IGT_DISPLAY, "stall-pipe", igt_format("%u", output->pipe));
	igt_assert_signal(output->head, "none: *stalled");
	igt_output_set_active(output, false);
	igt_output_set_active(output, true);
	igt_assert_shows(output, fb);
}

igt_main
{
	for (unsigned int head = 0; head < IGT_MAX_HEADS; head++) {
		igt_subtest("head%u", head)
			test_head(head, "640x480");
		igt_slow_subtest("head%u-1080p", head)
			test_head(head, "1920x1080");
	}
	igt_subtest("two-pipes")
		test_two_pipes();
	igt_subtest("shared-pipe")
		test_shared_pipe();
	igt_subtest("infoframe")
		test_infoframe();
	igt_subtest("scrambling")
		test_scrambling();
	igt_slow_subtest("dp-one-weak-lane")
		test_dp_link("1280x720:lanes=1:swing=3", "1x2700");
	igt_slow_subtest("dp-four-lanes")
		test_dp_link("1920x1080", "4x1620");
	igt_slow_subtest("dp-deferring-sink")
		test_dp_link("1024x768:defer", "2x1620");
	igt_slow_subtest("dp-bad-cable")
		test_dp_bad_cable();
	igt_slow_subtest("stall")
		test_stall();
}
