// SPDX-License-Identifier: MIT
/* Awkward DisplayPort sinks, links that do not train, and the I2C bus over AUX. */

#include <glob.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <sys/ioctl.h>

#include "igt.h"
#include "igt_edid.h"
#include "igt_kms.h"
#include "igt_recovery.h"

#define HBR2	"/sys/module/loonggpu/parameters/dp_hbr2"

static struct igt_output *plug(const char *monitor)
{
	unsigned int head = igt_head_named("dp0");

	return igt_output_plug(igt_kms_open(), head, monitor);
}

static void test_sink(const char *monitor, const char *signal)
{
	struct igt_output *output = plug(monitor);

	igt_output_light(output, NULL);
	igt_assert_signal(output->head, signal);
}

static bool offers(const struct igt_output *output, unsigned int khz)
{
	drmModeConnector *connector = drmModeGetConnector(output->fd, output->connector);
	bool found = false;

	igt_assert(connector);
	for (int i = 0; i < connector->count_modes; i++)
		found |= connector->modes[i].clock == khz;
	drmModeFreeConnector(connector);
	return found;
}

static void test_fastest_rate(void)
{
	struct igt_output *output = plug("3840x2160");

	igt_assert(!offers(output, 594000));
	igt_write_for_subtest("Y", HBR2);
	igt_output_light(igt_output_on(output->fd, output->head), NULL);
	igt_assert_signal(output->head, "3840x2160 594* dp 4x5400 Mbit/s");
}

static uint64_t link_status(const struct igt_output *output)
{
	return igt_kms_property(output->fd, output->connector, "link-status");
}

/* Only 2.7 Gbit/s carries 1920x1080 on two lanes, and this cable does not bear it. */
static void test_untrainable_mode(void)
{
	struct igt_output *output = plug("1920x1080:lanes=2:max-trained=1.62");
	int uevents = igt_uevents_open();
	struct igt_commit commit;

	igt_output_light(output, NULL);
	do
		igt_assert(igt_uevents_wait(uevents, "HOTPLUG=1"));
	while (link_status(output) != DRM_MODE_LINK_STATUS_BAD);
	igt_assert(!offers(output, 148500));

	/* A compositor tries the same mode again, and then the best that is left. */
	commit = igt_commit_begin(output->fd);
	igt_commit_set(commit, output->connector, "link-status", DRM_MODE_LINK_STATUS_GOOD);
	igt_assert_err(igt_commit_try(commit, DRM_MODE_ATOMIC_ALLOW_MODESET), EINVAL);

	output = igt_output_on(output->fd, output->head);
	commit = igt_commit_begin(output->fd);
	igt_commit_modeset(commit, output);
	igt_commit_set(commit, output->connector, "link-status", DRM_MODE_LINK_STATUS_GOOD);
	igt_assert_ok(igt_commit_try(commit, DRM_MODE_ATOMIC_ALLOW_MODESET));
	igt_assert_signal(output->head, "* dp 2x1620 Mbit/s");

	igt_head_plug(output->head, "1920x1080");
	igt_assert(igt_wait_until(offers(output, 148500)));
}

static int open_bus(const struct igt_output *output)
{
	drmModeConnector *connector = drmModeGetConnectorCurrent(output->fd, output->connector);
	char *pattern;
	glob_t found;
	int bus;

	igt_run(NULL, "modprobe", "i2c_dev");
	igt_require_f(igt_exists("/sys/class/i2c-dev"), "the kernel lacks i2c-dev");
	igt_assert(connector);
	pattern = igt_format("%s/drm/card*/card*DP-%u/i2c-*", igt_device_sysfs(igt_device()),
			     connector->connector_type_id);
	igt_assert_eq(glob(pattern, 0, NULL, &found), 0);
	bus = open(igt_format("/dev%s", strrchr(found.gl_pathv[0], '/')), O_RDWR | O_CLOEXEC);
	igt_assert_sys(bus);
	return bus;
}

/* As ddcutil reads an EDID: with plain writes and reads, or in one transfer. */
static void test_i2c(void)
{
	struct igt_edid edid = igt_edid_for(1024, 600, 160, 20, 60);
	struct igt_output *output = plug(igt_edid_monitor(&edid, igt_head_named("dp0"), ""));
	uint8_t offset = 50, found[128];
	struct i2c_msg messages[] = { { 0x50, 0, 1, &offset }, { 0x50, I2C_M_RD, 21, found } };
	int bus = open_bus(output);

	igt_assert_sys(ioctl(bus, I2C_SLAVE, 0x50));
	igt_assert_sys(write(bus, "", 1));
	igt_assert_eq(read(bus, found, sizeof(found)), sizeof(found));
	igt_assert_memeq(found, edid.bytes, sizeof(found));

	igt_assert_sys(ioctl(bus, I2C_RDWR, &(struct i2c_rdwr_ioctl_data){ messages, 2 }));
	igt_assert_memeq(found, edid.bytes + offset, 21);

	/* Neither the EDID nor the monitor's controls can be written. */
	igt_assert_err(write(bus, "\0\1", 2) < 0 ? -errno : 0, EREMOTEIO);
	igt_assert_sys(ioctl(bus, I2C_SLAVE, 0x37));
	igt_assert_err(write(bus, "\x51", 1) < 0 ? -errno : 0, EREMOTEIO);

	igt_head_plug(output->head, "none");
	igt_assert_sys(ioctl(bus, I2C_SLAVE, 0x50));
	igt_assert(igt_wait_until(read(bus, found, 1) < 0));
}

igt_main
{
	/* 61 symbols in a transfer unit would fit this mode on two lanes. */
	igt_subtest("strict-sink")
		test_sink("1600x900:strict", "1600x900 * dp 4x1620 Mbit/s");
	igt_subtest("old-sink")
		test_sink("800x600:dpcd=1.1", "800x600 *");
	igt_subtest("sleeping-sink")
		test_sink("800x600:sleepy", "800x600 *");
	igt_subtest("fastest-rate")
		test_fastest_rate();
	igt_subtest("untrainable-mode")
		test_untrainable_mode();
	igt_subtest("i2c")
		test_i2c();
}
