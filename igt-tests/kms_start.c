// SPDX-License-Identifier: MIT
/* The driver lights the screen whatever the boot firmware has left for it, or has not. */

#include "igt.h"
#include "igt_kms.h"
#include "igt_recovery.h"

#define GPU_FIRMWARE	"/lib/firmware/loonggpu"
#define VBIOS_TAKEN	"*video BIOS 2.1 from VRAM*"
#define VBIOS_REFUSED	"*no usable video BIOS*"

static void restart_firmware(void *unused)
{
	igt_write(igt_device()->display, "%s/driver/unbind", igt_device_sysfs(igt_device()));
	igt_emulator_try_set(IGT_DISPLAY, "restart", "true");
}

static void begin(void)
{
	igt_require_display();
	igt_require_emulator();
	igt_rebind_on_exit();
	igt_on_exit(restart_firmware, NULL);
	igt_head_plug(0, "640x480");
}

static void start_with(const char *property, const char *value, const char *signal)
{
	uint64_t errors = igt_emulator_get_u64(IGT_DISPLAY, "guest-errors");

	igt_emulator_set_for_subtest(IGT_DISPLAY, property, value);
	igt_unbind(igt_device()->display);
	igt_emulator_set(IGT_DISPLAY, "restart", "true");
	igt_assert_signal(0, signal);
	igt_assert_ok(igt_try_bind(igt_device()->display));
	igt_assert_eq(igt_emulator_get_u64(IGT_DISPLAY, "guest-errors"), errors);
}

/* In a child, so that nothing of the device is open at the next unbind. */
static void assert_head_works(unsigned int head, const char *monitor, uint32_t connector_type)
{
	igt_fork(child, 1) {
		struct igt_output *output = igt_output_plug(igt_kms_open(), head, monitor);
		struct igt_fb *fb = igt_output_fb(output);

		if (connector_type)
			igt_assert_eq(output->connector_type, connector_type);
		igt_output_light(output, fb);
		igt_assert_shows(output, fb);
	}
	igt_waitchildren();
}

static void assert_both_pipes_work(void)
{
	assert_head_works(0, "640x480", DRM_MODE_CONNECTOR_HDMIA);
	assert_head_works(1, "640x480", 0);
}

static void test_cold(void)
{
	begin();
	start_with("start", "cold", "none: the pipe is in reset");
	assert_both_pipes_work();
}

static void test_after_firmware(void)
{
	begin();
	igt_head_plug(0, "1024x768");
	start_with("start", "firmware", "1024x768 *");
	igt_assert_eq(igt_kmsg_count(VBIOS_TAKEN), 1);
	assert_both_pipes_work();
}

static void test_bad_vbios(const char *variant, const char *verdict)
{
	begin();
	start_with("vbios", variant, "*");
	igt_assert_eq(igt_kmsg_count(verdict), 1);
	assert_both_pipes_work();
}

static void test_edp(void)
{
	unsigned int head = igt_head_named("dp0");

	igt_require_f(!igt_exists("%s/of_node/ports/port@0/endpoint",
				  igt_device_sysfs(igt_device())),
		      "the device tree overrules the video BIOS");
	begin();
	start_with("vbios", "edp", "*");
	assert_head_works(head, "1280x800", DRM_MODE_CONNECTOR_eDP);
}

static void test_two_hdmi(void)
{
	igt_head_named("hdmi1");
	begin();
	start_with("vbios", "dual-hdmi", "*");
	assert_head_works(igt_head_named("hdmi0"), "640x480", DRM_MODE_CONNECTOR_HDMIA);
}

/* Only an event makes the driver train the link of a monitor that has been swapped. */
static void test_dp_hotplug_by_firmware(void)
{
	unsigned int head = igt_head_named("dp0");

	begin();
	start_with("dp-hotplug", "firmware", "*");
	igt_fork(child, 1) {
		struct igt_output *output = igt_output_plug(igt_kms_open(), head, "640x480");
		struct igt_fb *fb = igt_output_fb(output);

		igt_output_light(output, fb);
		igt_head_plug(head, "800x600");
		igt_await_shows(output, fb);
	}
	igt_waitchildren();
}

static void put_gpu_firmware_back(void *unused)
{
	igt_run(NULL, "mv", GPU_FIRMWARE ".hidden", GPU_FIRMWARE);
}

static void test_no_gpu_firmware(void)
{
	igt_require_f(igt_device()->gpu_id, IGT_NO_GPU);
	begin();
	if (igt_exists(GPU_FIRMWARE)) {
		igt_on_exit(put_gpu_firmware_back, NULL);
		igt_assert_eq(igt_run(NULL, "mv", GPU_FIRMWARE, GPU_FIRMWARE ".hidden"), 0);
	}
	start_with("start", "firmware", "*");
	igt_assert_eq(igt_kmsg_count("*loonggpu/lg?00_cp.bin*package*"), 1);
	assert_head_works(0, "640x480", DRM_MODE_CONNECTOR_HDMIA);
}

igt_main
{
	static const char *const bad_vbioses[] = {
		"none", "bad-signature", "bad-offset", "short-records",
	};

	igt_subtest("cold")
		test_cold();
	igt_slow_subtest("after-firmware")
		test_after_firmware();
	igt_subtest("vbios-noise")
		test_bad_vbios("noise", VBIOS_REFUSED);
	for (size_t i = 0; i < ARRAY_SIZE(bad_vbioses); i++)
		igt_slow_subtest("vbios-%s", bad_vbioses[i])
			test_bad_vbios(bad_vbioses[i], VBIOS_REFUSED);
	/* Its records are sound, and the search for more must end by itself. */
	igt_slow_subtest("vbios-no-terminator")
		test_bad_vbios("no-terminator", VBIOS_TAKEN);
	igt_slow_subtest("edp")
		test_edp();
	/* Quick, because only the quick tests run on a 7A2000. */
	igt_subtest("two-hdmi")
		test_two_hdmi();
	igt_slow_subtest("dp-hotplug-by-firmware")
		test_dp_hotplug_by_firmware();
	igt_slow_subtest("no-gpu-firmware")
		test_no_gpu_firmware();
}
