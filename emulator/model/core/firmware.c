// SPDX-License-Identifier: GPL-2.0-or-later
#include <string.h>

#include "core/device.h"

/* 1.0.0, which a 7A2000 reports. */
#define VERSION LGPU_FIELD_PREP(LGPU_FW_VERSION_MAJOR, 1)

static void stop_running(struct lgm_gpu *gpu)
{
	struct lgm_firmware *firmware = &gpu->firmware;

	firmware->bytes = 0;
	if (!firmware->running)
		return;

	firmware->running = false;
	firmware->unanswered = false;
	firmware->draining = false;
	lgm_guess(gpu->log, "a halt zeroes the ring cursors, and spares MMU and interrupt ring");
	lgm_pipes_reset(gpu);
	memset(gpu->options.hang, 0, sizeof(gpu->options.hang));
}

static void boot(struct lgm_gpu *gpu)
{
	struct lgm_firmware *firmware = &gpu->firmware;

	*lgm_register(gpu, LGPU_CP_STATUS) = LGPU_CP_STATUS_BOOTING;
	if (!firmware->bytes) {
		if (!firmware->loaded || gpu->options.strict) {
			lgm_guest_error(gpu->log, "the firmware is started, but none was uploaded");
			return;
		}
		lgm_guess(gpu->log, "the firmware image survives a halt");
	}

	firmware->running = true;
	firmware->pipes_dead = gpu->options.reset_fails;
	gpu->counters.firmware_boots++;
	*lgm_register(gpu, lgm_is_lg1(gpu) ? LGPU_LG1_FW_VERSION : LGPU_LG2_FW_VERSION) = VERSION;
	*lgm_register(gpu, LGPU_CP_STATUS) = LGPU_CP_STATUS_DONE;
	lgm_pipes_kick(gpu);
}

void lgm_firmware_write_control(struct lgm_gpu *gpu, uint32_t value)
{
	uint32_t before = *lgm_register(gpu, LGPU_CP_CONTROL);

	*lgm_register(gpu, LGPU_CP_CONTROL) = value;
	if (!(value & LGPU_CP_CONTROL_RUN))
		stop_running(gpu);
	else if (!(before & LGPU_CP_CONTROL_RUN))
		boot(gpu);
}

void lgm_firmware_write_data(struct lgm_gpu *gpu)
{
	struct lgm_firmware *firmware = &gpu->firmware;

	if (*lgm_register(gpu, LGPU_CP_CONTROL) & LGPU_CP_CONTROL_RUN) {
		lgm_guest_error(gpu->log, "firmware is uploaded without a halt");
	} else if (firmware->bytes == LGPU_FW_MAX_BYTES) {
		lgm_guest_error(gpu->log, "the firmware exceeds %u bytes", LGPU_FW_MAX_BYTES);
	} else {
		firmware->bytes += sizeof(uint32_t);
		firmware->loaded = true;
	}
}
