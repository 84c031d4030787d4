// SPDX-License-Identifier: GPL-2.0-or-later
/* The interrupt line and hot-plug detection. */
#include "state.h"

#define DP_FIRMWARE_EVENTS	(LGPU_DC_DP_FW_PLUG(0) | LGPU_DC_DP_FW_UNPLUG(0) | \
				 LGPU_DC_DP_FW_PLUG(1) | LGPU_DC_DP_FW_UNPLUG(1))

static bool is_plugged(struct lgm_dc *dc, enum lgm_connector connector, unsigned int unit)
{
	const struct lgm_monitor *monitor = lgm_dc_monitor_on(dc, connector, unit);

	/* No converter is known to raise HDMI's hot-plug line. */
	return monitor && monitor->spec.present && !lgm_laptop_is_panel(dc, monitor);
}

static bool vga_event(struct lgm_dc *dc)
{
	if (!dc->chip->vga_detect)
		return false;

	switch (LGPU_FIELD_GET(LGPU_DC_VGA_DETECT_MODE, DC_WORD(dc, DC_VGA_DETECT, 0))) {
	case LGPU_DC_VGA_DETECT_PLUG:
		return is_plugged(dc, LGM_CONNECTOR_VGA, 0);
	case LGPU_DC_VGA_DETECT_UNPLUG:
		return !is_plugged(dc, LGM_CONNECTOR_VGA, 0);
	default:
		return false;
	}
}

/* The I2C and VGA bits follow their conditions, so acknowledging them does nothing. */
static uint32_t int_read(struct lgm_dc *dc, unsigned int index)
{
	return DC_WORD(dc, DC_INT, 0) | lgm_dc_i2c_irq_status(dc) |
	       (vga_event(dc) ? LGPU_DC_INT_VGA_HPD : 0);
}

static void int_write(struct lgm_dc *dc, unsigned int index, uint32_t value)
{
	uint32_t pending = DC_WORD(dc, DC_INT, 0) & LGPU_DC_INT_STATUS;

	DC_WORD(dc, DC_INT, 0) = (value & LGPU_DC_INT_ENABLES) | (pending & ~value);
}

static uint32_t hdmi_hpd_read(struct lgm_dc *dc, unsigned int index)
{
	uint32_t levels = 0;

	for (unsigned int hdmi = 0; hdmi < dc->chip->hdmi_blocks; hdmi++) {
		if (is_plugged(dc, LGM_CONNECTOR_HDMI, hdmi))
			levels |= LGPU_DC_HDMI_HPD_LEVEL(hdmi);
	}
	return levels;
}

static void dp_int_write(struct lgm_dc *dc, unsigned int index, uint32_t value)
{
	DC_WORD(dc, DC_DP_INT, 0) &= ~value;
}

const struct lgm_dc_register lgm_dc_irq_registers[] = {
	{ LGM_DC_NAMED(DC_INT), .read = int_read, .write = int_write },
	{ LGM_DC_NAMED(DC_HDMI_HPD), .read = hdmi_hpd_read },
	{ LGM_DC_NAMED(DC_VGA_DETECT) },
	{ LGM_DC_NAMED(DC_DP_INT), .write = dp_int_write },
	{ LGM_DC_NAMED(DC_DP_INT_EN) },
	{}
};

void lgm_dc_raise(struct lgm_dc *dc, uint32_t status)
{
	DC_WORD(dc, DC_INT, 0) |= status;
}

uint32_t lgm_dc_awaited(struct lgm_dc *dc)
{
	uint32_t word = DC_WORD(dc, DC_INT, 0);

	return LGPU_FIELD_GET(LGPU_DC_INT_ENABLES, word) & ~word;
}

static bool dp_irq_level(struct lgm_dc *dc)
{
	uint32_t enables = DC_WORD(dc, DC_DP_INT_EN, 0);

	if (dc->firmware_hotplug)
		return enables & DP_FIRMWARE_EVENTS;
	return DC_WORD(dc, DC_DP_INT, 0) & enables;
}

bool lgm_dc_irq_level(struct lgm_dc *dc)
{
	uint32_t word = int_read(dc, 0);

	return (word & LGPU_FIELD_GET(LGPU_DC_INT_ENABLES, word)) ||
	       (dc->chip->dp_ports && dp_irq_level(dc));
}

static void dp_hotplug(struct lgm_dc *dc, unsigned int port, bool plugged)
{
	if (dc->firmware_hotplug)
		DC_WORD(dc, DC_DP_INT_EN, 0) |= plugged ? LGPU_DC_DP_FW_PLUG(port) :
							  LGPU_DC_DP_FW_UNPLUG(port);
	else
		DC_WORD(dc, DC_DP_INT, 0) |= plugged ? LGPU_DC_DP_INT_PLUG(port) :
						       LGPU_DC_DP_INT_UNPLUG(port);
}

void lgm_dc_hotplug(struct lgm_dc *dc, unsigned int head, bool plugged)
{
	const struct lgm_dc_output *output = &dc->chip->outputs[head];

	if (output->connector == LGM_CONNECTOR_HDMI)
		lgm_dc_raise(dc, LGPU_DC_INT_HDMI_HPD(output->unit));
	else if (output->connector == LGM_CONNECTOR_DP)
		dp_hotplug(dc, output->unit, plugged);
}
