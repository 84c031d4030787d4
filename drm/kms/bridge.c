// SPDX-License-Identifier: GPL-2.0-or-later
/* The external bridge chips that a video BIOS can name, and the little that some of them need. */

#include <linux/i2c.h>

#include <drm/drm_edid.h>
#include <drm/drm_modes.h>
#include <drm/drm_print.h>

#include "hw/dp.h"
#include "hw/lt8619.h"
#include "kms/bridge.h"

#define I2C_FIRST_ADDRESS	0x08
#define I2C_LAST_ADDRESS	0x77

static int bridge_access(struct loonggpu_output *output, char direction, u8 reg, u8 *value)
{
	u8 address = output->wiring.table->i2c_address;
	union i2c_smbus_data data = { .byte = *value };
	int ret;

	/* A table without an address means the EDID's, and writing there could damage it. */
	if (address < I2C_FIRST_ADDRESS || address > I2C_LAST_ADDRESS || address == DDC_ADDR ||
	    !output->kms->ddc[output->pipe])
		return -EDESTADDRREQ;

	ret = i2c_smbus_xfer(output->kms->ddc[output->pipe], address, 0, direction, reg,
			     I2C_SMBUS_BYTE_DATA, &data);
	*value = data.byte;
	return ret;
}

static int bridge_write(struct loonggpu_output *output, u8 reg, u8 value)
{
	return bridge_access(output, I2C_SMBUS_WRITE, reg, &value);
}

/* The firmware sets up all but its clocks. */
static int lt8619_prepare(struct loonggpu_output *output)
{
	u8 clocks = 0;

	return bridge_write(output, LGPU_LT8619_PAGE, LGPU_LT8619_PAGE_SYSTEM) ?:
	       bridge_write(output, LGPU_LT8619_CORE_CLOCKS, LGPU_LT8619_CORE_CLOCKS_LVDS) ?:
	       bridge_access(output, I2C_SMBUS_READ, LGPU_LT8619_PORT_CLOCKS, &clocks) ?:
	       bridge_write(output, LGPU_LT8619_PORT_CLOCKS, clocks | LGPU_LT8619_PORT_CLOCKS_TX);
}

#define BRIDGE(id, kind) \
	.chip = LGPU_VBIOS_CHIP_##id, .name = #id, .input = LOONGGPU_OUTPUT_##kind

/* Parallel RGB counts as VGA. */
static const struct loonggpu_bridge bridges[] = {
	{ BRIDGE(PASSIVE_VGA, VGA) },
	{ BRIDGE(PASSIVE_DVI, HDMI) },
	{ BRIDGE(PASSIVE_HDMI, HDMI) },
	{ BRIDGE(PASSIVE_EDP, HDMI) },
	{ BRIDGE(ADV7125, VGA) },
	{ BRIDGE(TFP410, VGA) },
	{ BRIDGE(LT6711, HDMI), .always_connected = true, .min_width = 1920, .min_height = 1080 },
	{ BRIDGE(LT8619, HDMI), .always_connected = true, .set_up_by_firmware = true,
	  .prepare = lt8619_prepare },
	{ BRIDGE(ICNM7601, DP), .dp_link0 = LGPU_DP_LINK0_CONVERTER },
	{ BRIDGE(CS5611AQ, DP), .dp_link0 = LGPU_DP_LINK0_CONVERTER },
	{ BRIDGE(LT9721, HDMI), .always_connected = true, .needs_firmware = true },
	{ BRIDGE(NCS8805, VGA), .always_connected = true, .needs_firmware = true },
	{ BRIDGE(IT66121, VGA), .needs_firmware = true },
	{ BRIDGE(LT8618, VGA), .needs_firmware = true },
	{ BRIDGE(MS7210, VGA), .needs_firmware = true },
	{ BRIDGE(LT8718, VGA), .needs_firmware = true },
};

/* Returns NULL if the video BIOS's @chip is one of the controller's own outputs. */
const struct loonggpu_bridge *loonggpu_bridge_find(u32 chip)
{
	static const struct loonggpu_bridge unknown = {
		.name = "unknown",
		.input = LOONGGPU_OUTPUT_VGA,
		.needs_firmware = true,
	};

	if (chip <= LGPU_VBIOS_CHIP_INTERNAL_DP)
		return NULL;

	for (unsigned int i = 0; i < ARRAY_SIZE(bridges); i++)
		if (bridges[i].chip == chip)
			return &bridges[i];

	return &unknown;
}

bool loonggpu_bridge_takes_mode(const struct loonggpu_output *output,
				const struct drm_display_mode *mode)
{
	const struct loonggpu_bridge *bridge = output->wiring.bridge;

	return !bridge ||
	       (mode->hdisplay >= bridge->min_width && mode->vdisplay >= bridge->min_height);
}

/* After a failure the modeset goes on, since the firmware's settings may still hold. */
void loonggpu_bridge_prepare(struct loonggpu_output *output)
{
	const struct loonggpu_bridge *bridge = output->wiring.bridge;
	int ret = bridge && bridge->prepare ? bridge->prepare(output) : 0;

	if (ret)
		drm_notice(output->kms->drm, "%s: cannot reach the %s at I2C address %#x: %pe\n",
			   output->connector.name, bridge->name, output->wiring.table->i2c_address,
			   ERR_PTR(ret));
}

/* Comes just before the reset that opens a DisplayPort's training. */
void loonggpu_bridge_open_training(struct loonggpu_output *output)
{
	const struct loonggpu_bridge *bridge = output->wiring.bridge;

	if (bridge && bridge->dp_link0)
		dc_write(output->kms, LGPU_DP_LINK0, output->unit,
			 LGPU_DP_LINK0_BASE | LGPU_DP_LINK0_ENABLE | bridge->dp_link0);
}
