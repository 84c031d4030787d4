// SPDX-License-Identifier: MIT
/* A 2K3000's HDMI and second DisplayPort share a pipe, and desktops light only one of them. */

#include "igt.h"
#include "igt_kms.h"

struct pair {
	struct igt_output *hdmi, *dp;
};

static struct pair plug_pair(const char *hdmi, const char *dp)
{
	unsigned int head = igt_head_named("dp1");
	int fd = igt_kms_open();
	struct pair pair;

	/* Each mode is then the monitor's own. */
	pair.hdmi = igt_output_plug(fd, 0, hdmi);
	igt_head_plug(0, "none");
	pair.dp = igt_output_plug(fd, head, dp);
	igt_output_plug(fd, 0, hdmi);
	return pair;
}

/* The width of the one preferred mode, which comes first, or 0. Does not probe. */
static unsigned int preferred_width(const struct igt_output *output)
{
	drmModeConnector *connector = drmModeGetConnectorCurrent(output->fd, output->connector);
	unsigned int count = 0, width = 0;

	igt_assert(connector);
	for (int i = 0; i < connector->count_modes; i++)
		count += !!(connector->modes[i].type & DRM_MODE_TYPE_PREFERRED);
	if (count == 1 && connector->modes[0].type & DRM_MODE_TYPE_PREFERRED)
		width = connector->modes[0].hdisplay;
	drmModeFreeConnector(connector);
	return width;
}

static void test_either_lights_both(bool by_dp)
{
	struct pair pair = plug_pair("640x480", "640x480");
	struct igt_output *lit = by_dp ? pair.dp : pair.hdmi;
	struct igt_fb *fb = igt_output_fb(lit);

	igt_output_light(lit, fb);
	igt_await_shows(pair.hdmi, fb);
	igt_await_shows(pair.dp, fb);

	igt_output_set_active(lit, false);
	igt_assert_signal(pair.hdmi->head, "none: *");
	igt_assert_signal(pair.dp->head, "none: *");
}

static void test_common_mode_is_preferred(void)
{
	struct pair pair = plug_pair("1280x800", "1152x864");

	igt_assert(igt_wait_until(preferred_width(pair.hdmi) == 1024));
	igt_assert(igt_wait_until(preferred_width(pair.dp) == 1024));
	igt_head_plug(pair.dp->head, "800x600");
	igt_assert(igt_wait_until(preferred_width(pair.hdmi) == 800));
	igt_assert(igt_wait_until(preferred_width(pair.dp) == 800));

	igt_head_plug(pair.dp->head, "none");
	igt_assert(igt_wait_until(preferred_width(pair.hdmi) == 1280));
}

/* A monitor gets no mode that it does not list, and one that does joins without the client. */
static void test_joins_when_it_can(void)
{
	struct pair pair = plug_pair("800x600", "640x480");
	struct igt_fb *fb = igt_output_fb(pair.hdmi);

	igt_output_light(pair.hdmi, fb);
	igt_await_shows(pair.hdmi, fb);
	igt_assert_signal(pair.dp->head, "none: *DP*");

	igt_head_plug(pair.dp->head, "1024x768");
	igt_await_picture(pair.dp->head, igt_output_view(pair.hdmi, fb, 0, 0));
	igt_await_shows(pair.hdmi, fb);
}

static void test_console(void)
{
	unsigned int head = igt_head_named("dp1");

	igt_head_plug(0, "1024x768");
	igt_head_plug(head, "800x600");
	igt_assert(igt_wait_until(!strncmp(igt_head_get(0, "signal"), "800x600", 7) &&
				  !strncmp(igt_head_get(head, "signal"), "800x600", 7)));
}

igt_main
{
	igt_subtest("hdmi-lights-both")
		test_either_lights_both(false);
	igt_subtest("dp-lights-both")
		test_either_lights_both(true);
	igt_subtest("common-mode-is-preferred")
		test_common_mode_is_preferred();
	igt_subtest("joins-when-it-can")
		test_joins_when_it_can();
	igt_subtest("console")
		test_console();
}
