// SPDX-License-Identifier: MIT
/*
 * Monitors come, go and lie. Nothing here probes a connector after a change, so
 * whatever the kernel knows it has found out by itself.
 */

#include "igt.h"
#include "igt_kms.h"
#include "igt_recovery.h"

#define EDID_PRODUCT 10

static void wait_for_hotplug_event(int uevents)
{
	igt_assert_f(igt_uevents_wait(uevents, "HOTPLUG=1"), "no hot-plug event came");
}

static drmModePropertyBlobRes *known_edid(const struct igt_output *output)
{
	return drmModeGetPropertyBlob(output->fd,
				      igt_kms_property(output->fd, output->connector, "EDID"));
}

/*
 * The emulator's monitors have their width as the product code. Returns 0 for
 * no monitor, and 1 for one without an EDID.
 */
static unsigned int known_width(const struct igt_output *output)
{
	drmModeConnector *connector = drmModeGetConnectorCurrent(output->fd, output->connector);
	drmModePropertyBlobRes *edid = known_edid(output);
	unsigned int width;

	igt_assert(connector);
	width = connector->connection == DRM_MODE_CONNECTED;
	if (width && edid)
		width = ((uint16_t *)edid->data)[EDID_PRODUCT / 2];
	drmModeFreePropertyBlob(edid);
	drmModeFreeConnector(connector);
	return width;
}

static void swap_monitor(const struct igt_output *output, const char *monitor, unsigned int width)
{
	int uevents = igt_uevents_open();

	igt_head_plug(output->head, monitor);
	do
		wait_for_hotplug_event(uevents);
	while (known_width(output) != width);
	close(uevents);
}

static bool is_vga(unsigned int head)
{
	const char *output = igt_head_get(head, "output");

	return !strcmp(output, "vga") || !strcmp(output, "dvo");
}

static void test_interrupts(unsigned int head)
{
	struct igt_output *output = igt_output_plug(igt_kms_open(), head, "640x480");
	struct igt_fb *fb = igt_output_fb(output);

	igt_require_f(!is_vga(head), "VGA is polled");
	igt_output_light(output, fb);
	swap_monitor(output, "none", 0);
	/* Flips go on without a monitor. */
	igt_assert_ok(igt_output_try_pan(output, fb, 0, 0));
	swap_monitor(output, "800x600", 800);
	igt_await_shows(output, fb);

	/* Too quick for the status to change. A DisplayPort link must be trained again. */
	swap_monitor(output, "1024x768", 1024);
	igt_await_shows(output, fb);
}

static void test_polling(void)
{
	struct igt_output *output = igt_output_plug(igt_kms_open(), 1, "640x480");
	int uevents = igt_uevents_open();

	igt_require_f(is_vga(1), "no output is polled");
	for (int plugged = 0; plugged < 2; plugged++) {
		igt_head_plug(1, plugged ? "640x480" : "none");
		do
			wait_for_hotplug_event(uevents);
		while ((known_width(output) > 0) != plugged);
	}
}

/* Without a sound EDID a monitor gets 1024x768; a bad extension costs it only that block. */
static void test_bad_edids(unsigned int head)
{
	static const struct {
		const char *monitor;
		unsigned int known_width, mode_width;
	} cases[] = {
		{ "1280x800:edid=bad-checksum", 1, 1024 },
		{ "1280x800:edid=bad-extension", 1280, 1280 },
		{ "1280x800:edid=noise", 1, 1024 },
		{ "800x600", 800, 800 },
		{ "1280x800:edid=bad-header", 1, 1024 },
		{ "800x600", 800, 800 },
		{ "1280x800:edid=none", 1, 1024 },
	};
	struct igt_output *output = igt_output_plug(igt_kms_open(), head, "640x480");

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		drmModeConnector *connector;

		swap_monitor(output, cases[i].monitor, cases[i].known_width);
		connector = drmModeGetConnectorCurrent(output->fd, output->connector);
		igt_assert(connector && connector->count_modes);
		output->mode = connector->modes[0];
		igt_output_light(output, NULL);
		igt_assert_signal(head, igt_format("%ux*", cases[i].mode_width));
	}
}

static void reset_override(void *path)
{
	igt_write("reset", "%s", (char *)path);
}

/* drm.edid_firmware takes the same path, and is most needed where DDC does not work. */
static void test_edid_override(void)
{
	struct igt_output *output = igt_output_plug(igt_kms_open(), 0, "800x600");
	drmModeConnector *connector = drmModeGetConnectorCurrent(output->fd, output->connector);
	drmModePropertyBlobRes *edid;
	char *path;
	int file;

	igt_assert(connector);
	igt_assert(igt_wait_until((edid = known_edid(output))));
	path = igt_format("%s/HDMI-A-%u/edid_override", igt_debugfs(),
			  connector->connector_type_id);
	swap_monitor(output, "1280x800:edid=none", 1);

	igt_on_exit(reset_override, path);
	file = open(path, O_WRONLY | O_CLOEXEC);
	igt_assert_sys(file);
	igt_assert_eq(write(file, edid->data, edid->length), edid->length);
	swap_monitor(output, "none", 0);
	swap_monitor(output, "1280x800:edid=none", 800);
}

igt_main
{
	for (unsigned int head = 0; head < IGT_MAX_HEADS - 1; head++)
		igt_subtest("head%u", head)
			test_interrupts(head);
	igt_slow_subtest("head2")
		test_interrupts(2);
	igt_slow_subtest("polling")
		test_polling();
	igt_subtest("bad-edids")
		test_bad_edids(0);
	igt_slow_subtest("bad-edids-dp")
		test_bad_edids(igt_head_named("dp0"));
	igt_subtest("edid-override")
		test_edid_override();
}
