// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The HDMI PHY of the 2K3000, which also clocks its pipe.
 *
 * Reads of the controller are reported to corrupt this PHY's registers, by an
 * unknown mechanism. So they are always written whole, never modified, and
 * only while every GPIO is an input, which is the vendor's workaround.
 */

#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/iopoll.h>

#include <drm/display/drm_scdc.h>
#include <drm/display/drm_scdc_helper.h>
#include <drm/drm_print.h>

#include "hw/dc_i2c.h"
#include "hw/hdmi.h"
#include "hw/hdmi_phy.h"
#include "kms/output.h"

#define PHY0_IN_RESET	(LGPU_HDMI_PHY0_BASE | LGPU_HDMI_PHY0_TRANSMIT)
#define PHY0_SILENT	(LGPU_HDMI_PHY0_BASE | LGPU_HDMI_PHY0_LANES_RESET_N | \
			 LGPU_HDMI_PHY0_RESET_N)
#define PHY0_SENDING	(PHY0_SILENT | LGPU_HDMI_PHY0_TRANSMIT)

#define LANES_UP	FIELD_PREP(LGPU_HDMI_PHY1_LANE_POWER, LGPU_HDMI_PHY1_LANES_UP)
#define LANES_DOWN	FIELD_PREP(LGPU_HDMI_PHY1_LANE_POWER, LGPU_HDMI_PHY1_LANES_DOWN)

#define ALL_GPIOS_INPUT		0xffff

#define PHY_STEP_US		10000
#define PHY_TIMEOUT_US		USEC_PER_SEC
#define SCDC_SETTLE_MS		100
#define SCRAMBLER_SETTLE_MS	200

/* Returns the directions, for the caller to put back. */
static u32 hdmi_release_gpios(struct loonggpu_kms *kms)
{
	u32 directions = dc_read(kms, LGPU_DC_GPIO_DIR, 0);

	dc_write(kms, LGPU_DC_GPIO_DIR, 0, ALL_GPIOS_INPUT);
	return directions;
}

static int hdmi_wait_for_status(struct loonggpu_kms *kms, u32 mask, u32 wanted)
{
	u32 status;

	return readl_poll_timeout(dc_reg(kms, LGPU_HDMI_PHY_STATUS, 0), status,
				  (status & mask) == wanted, 100, PHY_TIMEOUT_US);
}

static int hdmi_boot_phy(struct loonggpu_kms *kms)
{
	int ret;

	dc_write(kms, LGPU_HDMI_PHY1, 0, LANES_DOWN);

	/* Firmware that showed nothing here may have left the PHY in reset. */
	dc_write(kms, LGPU_HDMI_PHY0, 0, PHY0_IN_RESET);
	fsleep(PHY_STEP_US);
	dc_write(kms, LGPU_HDMI_PHY0, 0, PHY0_SENDING);
	fsleep(PHY_STEP_US);

	ret = hdmi_wait_for_status(kms, LGPU_HDMI_PHY_STATUS_SRAM_READY,
				   LGPU_HDMI_PHY_STATUS_SRAM_READY);
	if (ret)
		return ret;

	dc_write(kms, LGPU_HDMI_PHY2, 0, LGPU_HDMI_PHY2_BASE);
	dc_write(kms, LGPU_HDMI_PHY2, 0, LGPU_HDMI_PHY2_BASE | LGPU_HDMI_PHY2_FIRMWARE_LOADED);
	fsleep(PHY_STEP_US);

	return hdmi_wait_for_status(kms, LGPU_HDMI_PHY_STATUS_BOOTING, 0);
}

struct phy_write {
	u16 address;
	u16 value;
};

static int hdmi_write_internal(struct loonggpu_kms *kms, const struct phy_write *writes,
			       size_t count)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < count; i++) {
		u32 command = writes[i].address | LGPU_HDMI_PHY_WINDOW_CMD_WRITE;
		u32 status;

		writel(writes[i].value, kms->chipcfg + LGPU_HDMI_PHY_WINDOW_WDATA);
		writel(command | LGPU_HDMI_PHY_WINDOW_CMD_STROBE,
		       kms->chipcfg + LGPU_HDMI_PHY_WINDOW_CMD);
		command = readl(kms->chipcfg + LGPU_HDMI_PHY_WINDOW_CMD);
		writel(command & ~LGPU_HDMI_PHY_WINDOW_CMD_STROBE,
		       kms->chipcfg + LGPU_HDMI_PHY_WINDOW_CMD);

		ret = readl_poll_timeout(kms->chipcfg + LGPU_HDMI_PHY_WINDOW_STATUS, status,
					 !(status & LGPU_HDMI_PHY_WINDOW_STATUS_BUSY), 10,
					 PHY_TIMEOUT_US);
	}

	return ret;
}

static int hdmi_set_clock(struct loonggpu_kms *kms, const struct loonggpu_hdmi_signal *hdmi)
{
	const struct phy_write pll[] = {
		{ LGPU_HDMI_PHYI_4000, LGPU_HDMI_PHYI_4000_VALUE },
		{ LGPU_HDMI_PHYI_MULTIPLIER, FIELD_PREP(LGPU_HDMI_PHYI_M, hdmi->pll.multiplier) },
		{ LGPU_HDMI_PHYI_DIVIDER, LGPU_HDMI_PHYI_DIVIDER_BASE |
		  FIELD_PREP(LGPU_HDMI_PHYI_D_CODE, hdmi->pll.divider_code) },
		{ LGPU_HDMI_PHYI_4003, LGPU_HDMI_PHYI_4003_VALUE },
		{ LGPU_HDMI_PHYI_RATE, FIELD_PREP(LGPU_HDMI_PHYI_R_LOG2, hdmi->pll.rate_log2) },
		{ LGPU_HDMI_PHYI_DEPTH, LGPU_HDMI_PHYI_DEPTH_SETUP },
	};
	static const struct phy_write finish[] = {
		{ LGPU_HDMI_PHYI_4041, LGPU_HDMI_PHYI_4041_VALUE },
		{ LGPU_HDMI_PHYI_4040, LGPU_HDMI_PHYI_4040_VALUE },
		{ LGPU_HDMI_PHYI_DEPTH, LGPU_HDMI_PHYI_DEPTH_8BPC },
	};
	int ret = hdmi_write_internal(kms, pll, ARRAY_SIZE(pll));

	for (unsigned int i = 0; !ret && i < LGPU_HDMI_PHYI_LANES; i++) {
		const struct phy_write lane[] = {
			{ LGPU_HDMI_PHYI_LANE_SPEED(i),
			  hdmi->scramble ? LGPU_HDMI_PHYI_LANE_ABOVE_340MHZ : 0 },
			{ LGPU_HDMI_PHYI_LANE_00(i), LGPU_HDMI_PHYI_LANE_00_VALUE },
			{ LGPU_HDMI_PHYI_LANE_01(i), LGPU_HDMI_PHYI_LANE_01_VALUE },
		};

		ret = hdmi_write_internal(kms, lane, ARRAY_SIZE(lane));
	}

	return ret ?: hdmi_write_internal(kms, finish, ARRAY_SIZE(finish));
}

static void hdmi_start_lanes(struct loonggpu_kms *kms)
{
	dc_write(kms, LGPU_HDMI_PHY1, 0, LANES_UP);
	dc_write(kms, LGPU_HDMI_PHY0, 0, PHY0_SILENT);
	dc_write(kms, LGPU_HDMI_PHY0, 0, PHY0_SENDING);
	dc_write(kms, LGPU_HDMI_PHY1, 0, LANES_DOWN);
	fsleep(PHY_STEP_US);
	dc_write(kms, LGPU_HDMI_PHY1, 0, LANES_UP);
}

/* Slow modes say so too: firmware may have left both ends scrambling. */
static void hdmi_set_scrambling(struct loonggpu_output *output,
				const struct loonggpu_hdmi_signal *hdmi)
{
	u8 config = hdmi->scramble ? SCDC_SCRAMBLING_ENABLE | SCDC_TMDS_BIT_CLOCK_RATIO_BY_40 : 0;
	struct loonggpu_kms *kms = output->kms;

	if (hdmi->scdc) {
		msleep(SCDC_SETTLE_MS);
		if (drm_scdc_writeb(output->connector.ddc, SCDC_TMDS_CONFIG, config))
			drm_dbg_kms(kms->drm, "%s: no answer from SCDC\n", output->connector.name);
	}

	if (!hdmi->scramble) {
		dc_update(kms, LGPU_HDMI_SCRAMBLER, 0, LGPU_HDMI_SCRAMBLER_ENABLE, 0);
		return;
	}

	msleep(SCDC_SETTLE_MS);
	dc_update(kms, LGPU_HDMI_SCRAMBLER, 0, 0, LGPU_HDMI_SCRAMBLER_ENABLE);
	msleep(SCRAMBLER_SETTLE_MS);
}

static enum drm_mode_status hdmi_2k3000_configure(struct loonggpu_output *output,
						  const struct drm_display_mode *mode,
						  struct loonggpu_signal *signal)
{
	signal->khz = loonggpu_hdmi_pll_find(mode->clock, &signal->hdmi.pll);
	if (!signal->khz)
		return MODE_CLOCK_RANGE;

	return loonggpu_hdmi_configure(output, mode, signal);
}

static int hdmi_2k3000_prepare(struct loonggpu_output *output, const struct drm_display_mode *mode,
			       const struct loonggpu_signal *signal)
{
	struct loonggpu_kms *kms = output->kms;
	u32 directions = hdmi_release_gpios(kms);
	int ret;

	ret = hdmi_boot_phy(kms) ?: hdmi_set_clock(kms, &signal->hdmi);
	if (!ret)
		hdmi_start_lanes(kms);
	dc_write(kms, LGPU_DC_GPIO_DIR, 0, directions);
	if (ret)
		return ret;

	hdmi_set_scrambling(output, &signal->hdmi);
	loonggpu_hdmi_set_packets(output, &signal->hdmi);
	return 0;
}

static void hdmi_switch_link(struct loonggpu_output *output, bool on)
{
	struct loonggpu_kms *kms = output->kms;
	u32 directions = hdmi_release_gpios(kms);

	dc_update(kms, LGPU_HDMI_CTRL, 0, LGPU_HDMI_CTRL_ENABLE, on ? LGPU_HDMI_CTRL_ENABLE : 0);
	dc_write(kms, LGPU_HDMI_PHY0, 0, on ? PHY0_SENDING : PHY0_SILENT);
	dc_write(kms, LGPU_DC_GPIO_DIR, 0, directions);
}

static void hdmi_2k3000_enable(struct loonggpu_output *output)
{
	hdmi_switch_link(output, true);
}

static void hdmi_2k3000_disable(struct loonggpu_output *output)
{
	hdmi_switch_link(output, false);
}

static void hdmi_2k3000_start(struct loonggpu_output *output)
{
	loonggpu_hdmi_reset_link(output);
	loonggpu_hdmi_set_zone(output);
	/* A PHY that firmware left sending would compete with DisplayPort to clock the pipe. */
	hdmi_2k3000_disable(output);
}

const struct loonggpu_output_funcs loonggpu_hdmi_2k3000_funcs = {
	.kind = LOONGGPU_OUTPUT_HDMI,
	.needs_chipcfg = true,
	.init = loonggpu_audio_jack_init,
	.start = hdmi_2k3000_start,
	.detect = loonggpu_hdmi_detect,
	.configure = hdmi_2k3000_configure,
	.prepare = hdmi_2k3000_prepare,
	.enable = hdmi_2k3000_enable,
	.disable = hdmi_2k3000_disable,
	.in_step = loonggpu_hdmi_in_step,
};
