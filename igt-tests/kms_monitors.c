// SPDX-License-Identifier: MIT
/* Real and random monitors light at their own size, on each output that can carry it. */

#include "igt.h"
#include "igt_edid.h"
#include "igt_kms.h"

#define EDID_ESTABLISHED	35
#define EDID_EXTENSIONS		126
#define RANDOM_MONITORS		16

static bool carries(unsigned int head, struct igt_native native)
{
	const char *output = igt_head_get(head, "output");
	const struct igt_device *device = igt_device();

	if (!strcmp(output, "none"))
		return false;
	/* 53 symbols in 64, at 2.7 Gbit/s on four lanes */
	if (device->display_id == 0x7a46)
		return strncmp(output, "dp", 2) || native.khz < 298125;
	if (native.khz > 340000)
		return false;
	if (!strcmp(output, "dvo"))
		return native.width < 1928 && native.height <= 1200;
	return igt_read_u64("%s/revision", igt_device_sysfs(device)) == 0x10 ||
	       (native.width < 2568 && native.height <= 1600);
}

static bool has_edid(const struct igt_output *output, const struct igt_edid *edid)
{
	drmModePropertyBlobRes *blob =
		drmModeGetPropertyBlob(output->fd,
				       igt_kms_property(output->fd, output->connector, "EDID"));

	return blob && blob->length == edid->size && !memcmp(blob->data, edid->bytes, edid->size);
}

static struct igt_output *plug(int fd, unsigned int head, struct igt_edid *edid)
{
	struct igt_output *output;

	igt_head_plug(head, igt_edid_monitor(edid, head, ""));
	igt_assert(igt_wait_until(has_edid(output = igt_output_on(fd, head), edid)));
	return output;
}

/* Returns whether the head can carry it. */
static bool assert_lights(int fd, unsigned int head, struct igt_edid edid)
{
	struct igt_native native = igt_edid_native(&edid);
	struct igt_output *output;
	struct igt_commit commit;

	if (!carries(head, native))
		return false;

	output = plug(fd, head, &edid);
	igt_assert(output->mode.type & DRM_MODE_TYPE_PREFERRED);
	igt_output_light(output, NULL);
	igt_assert_native(head, native, native.khz);

	/* The next monitor may be on another output of this pipe, or of this DDC bus. */
	commit = igt_commit_begin(fd);
	igt_commit_set(commit, output->connector, "CRTC_ID", 0);
	igt_commit_set(commit, output->crtc, "MODE_ID", 0);
	igt_commit_set(commit, output->crtc, "ACTIVE", false);
	igt_assert_ok(igt_commit_try(commit, DRM_MODE_ATOMIC_ALLOW_MODESET));
	igt_head_plug(head, "none");
	return true;
}

static void test_samples(unsigned int first_head, unsigned int last_head)
{
	int fd = igt_kms_open();
	unsigned int lit = 0;

	/* Two monitors on one pipe would prefer a mode that they have in common. */
	igt_head_plug(0, "none");
	for (const char *const *name = igt_edid_samples; *name; name++)
		for (unsigned int head = first_head; head <= last_head; head++)
			lit += assert_lights(fd, head, igt_edid_sample(*name));
	igt_assert(lit);
	igt_note("%u lit", lit);
}

static void test_random(void)
{
	uint64_t seed = igt_seed();
	int fd = igt_kms_open();
	unsigned int lit = 0;

	for (unsigned int i = 0; i < RANDOM_MONITORS; i++) {
		struct igt_edid edid = igt_edid_random(&seed);

		for (unsigned int head = 0; head < IGT_MAX_HEADS; head++)
			lit += assert_lights(fd, head, edid);
	}
	igt_assert(lit);
	igt_note("%u lit", lit);
}

static void test_only_1366(void)
{
	struct igt_output *output = igt_output_plug(igt_kms_open(), 0, "1366x768:fixed");
	struct igt_fb *fb = igt_output_fb(output);

	igt_output_light(output, fb);
	igt_assert_signal(0, "1360x768 *");
	igt_assert_shows(output, fb);
}

/* No pipe runs at 15 Hz, and this monitor also lists 1280x1024, which is taller than it is. */
static void test_native_refused(void)
{
	struct igt_edid edid = igt_edid_for(1280, 800, 160, 23, 15);
	struct igt_output *output;

	edid.bytes[EDID_ESTABLISHED + 1] = 0x09;
	output = plug(igt_kms_open(), 0, &edid);
	igt_assert_streq(output->mode.name, "1024x768");
	igt_assert(output->mode.type & DRM_MODE_TYPE_PREFERRED);
}

/* 81450 kHz lies midway between two settings of the 2K3000's HDMI clock. */
static void test_awkward_clock(void)
{
	igt_assert(assert_lights(igt_kms_open(), 0, igt_edid_for(1400, 800, 100, 105, 60)));
}

/* The third and fourth block are behind the segment pointer. */
static void test_four_blocks(void)
{
	struct igt_edid edid = igt_edid_for(1024, 600, 160, 20, 60);

	edid.bytes[EDID_EXTENSIONS] = 3;
	for (size_t block = 1; block < 4; block++) {
		/* A maker's own extension, whose bytes add up to zero */
		edid.bytes[128 * block] = 0xff;
		edid.bytes[128 * block + block] = 1;
	}
	edid.size = 512;
	igt_assert(assert_lights(igt_kms_open(), 0, edid));
}

static void test_no_host_files(void)
{
	igt_require_display();
	igt_assert(strstr(igt_emulator_try_set(IGT_DISPLAY, "head0-edid-file", "edid.bin") ?: "",
			  "after it was realized"));
	igt_assert(igt_emulator_try_set(IGT_DISPLAY, "head0-monitor", "file"));
}

igt_main
{
	igt_subtest("only-1366")
		test_only_1366();
	igt_subtest("native-refused")
		test_native_refused();
	igt_subtest("awkward-clock")
		test_awkward_clock();
	igt_subtest("four-blocks")
		test_four_blocks();
	igt_subtest("no-host-files")
		test_no_host_files();
	igt_subtest("samples-head0")
		test_samples(0, 0);
	igt_slow_subtest("samples-other-heads")
		test_samples(1, IGT_MAX_HEADS - 1);
	igt_slow_subtest("random")
		test_random();
}
