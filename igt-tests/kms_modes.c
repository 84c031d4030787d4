// SPDX-License-Identifier: MIT
/* The modes on offer are those that the chip can show, no more and no fewer. */

#include "igt.h"
#include "igt_kms.h"

struct limits {
	uint32_t width, height, khz;
};

static const struct monitor {
	const char *name;
	struct limits native;
} monitors[] = {
	{ "1920x1200", { 1920, 1200, 154000 } },
	{ "2240x1400", { 2240, 1400, 207250 } },
	{ "3840x2160@30", { 3840, 2160, 297000 } },
	{ "3840x2160", { 3840, 2160, 594000 } },
};

static struct limits limits_of(const struct igt_output *output)
{
	const struct igt_device *device = igt_device();
	bool is_2k2000 = igt_read_u64("%s/revision", igt_device_sysfs(device)) == 0x10;

	/* Below 53/64 of four lanes at 2.7 Gbit/s */
	if (output->connector_type == DRM_MODE_CONNECTOR_DisplayPort)
		return (struct limits){ 4096, 2160, 298124 };
	if (device->display_id == 0x7a46)
		return (struct limits){ 4096, 2160, 600000 };
	if (is_2k2000 && output->pipe == 0)
		return (struct limits){ 4096, 2160, 340000 };
	if (is_2k2000)
		return (struct limits){ 1920, 1200, 340000 };
	return (struct limits){ 2560, 1600, 340000 };
}

static bool within(struct limits mode, struct limits limits)
{
	return mode.width <= limits.width && mode.height <= limits.height && mode.khz <= limits.khz;
}

static void assert_lights(const struct igt_output *output)
{
	igt_output_light(output, NULL);
	igt_assert_signal(output->head,
			  igt_format("%ux%u *", output->mode.hdisplay, output->mode.vdisplay));
}

static void assert_offer(int fd, unsigned int head, const struct monitor *monitor, bool try_all)
{
	struct igt_output *output = igt_output_plug(fd, head, monitor->name);
	drmModeConnector *connector = drmModeGetConnectorCurrent(fd, output->connector);
	struct limits limits = limits_of(output);
	bool native_offered = false;

	igt_assert(connector);
	for (int i = 0; i < connector->count_modes; i++) {
		const drmModeModeInfo *mode = &connector->modes[i];
		struct limits size = { mode->hdisplay, mode->vdisplay, mode->clock };

		igt_assert_f(within(size, limits), "%s at %u kHz is on offer", mode->name,
			     mode->clock);
		native_offered |= !memcmp(&size, &monitor->native, sizeof(size));
		output->mode = *mode;
		if (try_all || !i)
			assert_lights(output);
	}
	igt_assert_f(native_offered == within(monitor->native, limits), "%s is %s", monitor->name,
		     native_offered ? "on offer" : "missing");
}

static void test_offers(unsigned int head, bool try_all)
{
	int fd = igt_kms_open();

	for (size_t i = 0; i < ARRAY_SIZE(monitors); i++)
		assert_offer(fd, head, &monitors[i], try_all);
}

static int try_mode(struct igt_output *output, uint32_t width, uint32_t height, uint32_t khz,
		    uint32_t flags)
{
	struct igt_commit commit = igt_commit_begin(output->fd);

	output->mode = (drmModeModeInfo){
		.clock = khz, .flags = flags,
		.hdisplay = width, .hsync_start = width + 16, .hsync_end = width + 48,
		.htotal = width + 160,
		.vdisplay = height, .vsync_start = height + 3, .vsync_end = height + 8,
		.vtotal = height + 45,
	};
	igt_commit_modeset(commit, output);
	return igt_commit_try(commit, DRM_MODE_ATOMIC_ALLOW_MODESET | DRM_MODE_ATOMIC_TEST_ONLY);
}

/* A client may ask for any mode, listed or not. */
static void test_own_modes(void)
{
	/* A monitor that sets no limits of its own. */
	struct igt_output *output = igt_output_plug(igt_kms_open(), 0, "3840x2160");
	struct limits limits = limits_of(output);

	igt_assert_ok(try_mode(output, 640, 480, 27000, 0));
	igt_assert_ok(try_mode(output, limits.width, limits.height, 297000, 0));

	igt_assert_err(try_mode(output, limits.width + 8, 480, 148500, 0), EINVAL);
	igt_assert_err(try_mode(output, 640, limits.height + 1, 74250, 0), EINVAL);
	igt_assert_err(try_mode(output, 644, 480, 27000, 0), EINVAL);
	igt_assert_err(try_mode(output, 640, 479, 27000, 0), EINVAL);
	igt_assert_err(try_mode(output, 1920, 1080, limits.khz + 1000, 0), EINVAL);
	igt_assert_err(try_mode(output, 640, 480, 1000, 0), EINVAL);
	igt_assert_err(try_mode(output, 640, 480, 27000, DRM_MODE_FLAG_INTERLACE), EINVAL);
	igt_assert_err(try_mode(output, 640, 480, 27000, DRM_MODE_FLAG_DBLSCAN), EINVAL);
}

igt_main
{
	igt_subtest("large-monitors")
		test_offers(0, false);
	for (unsigned int head = 0; head < IGT_MAX_HEADS; head++)
		igt_slow_subtest("every-mode-head%u", head)
			test_offers(head, true);
	igt_subtest("own-modes")
		test_own_modes();
}
