// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Fuzzes the module's video BIOS parser, built for the host with the headers in linux/.
 *
 * An input is the preamble, then the image from its first descriptor on. The
 * image ends where the input does, so that ASan sees any read beyond it.
 */
#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "kms/vbios.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool all_zero(const void *memory, size_t size)
{
	static const uint8_t zeros[sizeof(struct loonggpu_vbios)];

	return !memcmp(memory, zeros, size);
}

static void check_order(const struct loonggpu_vbios_order *order)
{
	assert(order->count < LGPU_VBIOS_SIGNALS && order->delay_ms <= 2000);
	for (unsigned int i = 0; i < order->count; i++)
		assert(order->steps[i].signal < LGPU_VBIOS_SIGNALS &&
		       order->steps[i].delay_ms <= 2000);
}

static void check_backlight(const struct loonggpu_vbios_link *link)
{
	u32 last = 100;

	check_order(&link->power.on);
	check_order(&link->power.off);
	assert(!link->present || link->power.on.count == 4);
	assert(!link->has_backlight || link->pwm.period_ns >= 2000);

	for (unsigned int level = 1; level <= 100; level++) {
		u32 duty = loonggpu_vbios_duty(&link->pwm, level);

		assert(duty >= last && duty <= 10000);
		last = duty;
	}
}

static void check_link(const struct loonggpu_vbios_link *link)
{
	assert(link->present || all_zero(link, sizeof(*link)));
	check_backlight(link);
	assert(link->hotplug <= LGPU_VBIOS_HOTPLUG_INTERRUPT);
	assert(link->edid_source <= LGPU_VBIOS_EDID_BRIDGE);
	assert(link->rejected_count <= LGPU_VBIOS_PANEL_REJECT_MAX);

	for (unsigned int i = 0; i < link->rejected_count; i++)
		assert(!loonggpu_vbios_allows_mode(link, &link->rejected[i], 0));
	assert(link->rejected_count || loonggpu_vbios_allows_mode(link, &link->largest, 0));
}

static void check_image(const uint8_t *image, size_t size)
{
	struct loonggpu_vbios vbios;
	const char *fault = NULL;
	int ret = loonggpu_vbios_parse(image, size, &vbios, &fault);

	assert(!ret || ret == -ENOENT || ret == -EINVAL);
	assert((ret == -EINVAL) == !!fault);
	assert(!ret || all_zero(&vbios, sizeof(vbios)));
	assert(vbios.gpu.clock_steps <= 8);

	for (unsigned int link = 0; link < LGPU_DC_PIPES; link++)
		check_link(&vbios.links[link]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	uint8_t *image;
	size_t rest;

	if (size <= LGPU_VBIOS_PREAMBLE_SIZE) {
		check_image(data, size);
		return 0;
	}

	rest = size - LGPU_VBIOS_PREAMBLE_SIZE;
	image = calloc(1, LGPU_VBIOS_FIRST_DESC + rest);
	assert(image);
	memcpy(image, data, LGPU_VBIOS_PREAMBLE_SIZE);
	memcpy(image + LGPU_VBIOS_FIRST_DESC, data + LGPU_VBIOS_PREAMBLE_SIZE, rest);
	check_image(image, LGPU_VBIOS_FIRST_DESC + rest);
	free(image);
	return 0;
}
