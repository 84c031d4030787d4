// SPDX-License-Identifier: GPL-2.0-or-later
/* The HDMI PHY of the 7A2000 and 2K2000, which multiplies its pipe's clock by ten. */

#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/iopoll.h>

#include <drm/drm_print.h>

#include "hw/hdmi.h"
#include "hw/hdmi_phy.h"
#include "kms/output.h"

#define PHY_OFF		(LGPU_HDMI_PHY_CTRL_RESET_N | LGPU_HDMI_PHY_CTRL_TERM_LOW |	\
			 LGPU_HDMI_PHY_CTRL_TERM_HIGH | LGPU_HDMI_PHY_CTRL_TERM_DETECT |	\
			 LGPU_HDMI_PHY_CTRL_TERM_STATUS)

/* The PLL covers one octave of pixel clocks; each step of ODF moves that down by one. */
#define PLL_TOP_OCTAVE_KHZ	170000
#define PLL_TOP_OCTAVE_IDF	16
#define PLL_ODF_MAX		4

#define LINK_DRAIN_MS		50
#define PLL_SETUP_US		5000
#define PLL_LOCK_TIMEOUT_US	100000

static void hdmi_stop_phy(struct loonggpu_output *output)
{
	loonggpu_hdmi_reset_link(output);
	msleep(LINK_DRAIN_MS);
	dc_write(output->kms, LGPU_HDMI_PHY_CTRL, output->unit, PHY_OFF);
}

static void hdmi_disable(struct loonggpu_output *output)
{
	/* The pipe's other output may have done it. */
	if (dc_read(output->kms, LGPU_HDMI_PHY_CTRL, output->unit) & LGPU_HDMI_PHY_CTRL_ENABLE)
		hdmi_stop_phy(output);
}

static void hdmi_start(struct loonggpu_output *output)
{
	hdmi_stop_phy(output);
	loonggpu_hdmi_set_zone(output);
}

static int hdmi_prepare(struct loonggpu_output *output, const struct drm_display_mode *mode,
			const struct loonggpu_signal *signal)
{
	void __iomem *reg = dc_reg(output->kms, LGPU_HDMI_PHY_PLL, output->unit);
	unsigned int odf = 0;
	u32 pll;

	while (odf < PLL_ODF_MAX && mode->clock < PLL_TOP_OCTAVE_KHZ >> odf)
		odf++;

	pll = FIELD_PREP(LGPU_HDMI_PHY_PLL_IDF, PLL_TOP_OCTAVE_IDF >> odf) |
	      FIELD_PREP(LGPU_HDMI_PHY_PLL_LF, LGPU_HDMI_PHY_PLL_LF_DEFAULT) |
	      FIELD_PREP(LGPU_HDMI_PHY_PLL_ODF, odf);

	writel(0, reg);
	writel(pll, reg);
	fsleep(PLL_SETUP_US);
	writel(pll | LGPU_HDMI_PHY_PLL_ENABLE, reg);

	/* The pipe has its own clock, so its other output can still work. */
	if (readl_poll_timeout(reg, pll, pll & LGPU_HDMI_PHY_PLL_LOCKED, 100, PLL_LOCK_TIMEOUT_US))
		drm_err(output->kms->drm, "%s: the PHY's PLL does not lock\n",
			output->connector.name);

	loonggpu_hdmi_set_packets(output, &signal->hdmi);
	return 0;
}

static void hdmi_enable(struct loonggpu_output *output)
{
	dc_update(output->kms, LGPU_HDMI_CTRL, output->unit, 0, LGPU_HDMI_CTRL_ENABLE);
	dc_write(output->kms, LGPU_HDMI_PHY_CTRL, output->unit,
		 PHY_OFF | LGPU_HDMI_PHY_CTRL_ENABLE);
}

const struct loonggpu_output_funcs loonggpu_hdmi_7a2000_funcs = {
	.kind = LOONGGPU_OUTPUT_HDMI,
	.needs_chipcfg = true,
	.start = hdmi_start,
	.detect = loonggpu_hdmi_detect,
	.configure = loonggpu_hdmi_configure,
	.prepare = hdmi_prepare,
	.enable = hdmi_enable,
	.disable = hdmi_disable,
	.in_step = loonggpu_hdmi_in_step,
};

/* Only if HDMI 0, which is the port of that number, does not start itself. */
static void vga_start(struct loonggpu_output *output)
{
	if (!output->kms->outputs[output->unit])
		hdmi_start(output);
}

/*
 * The 7A2000's VGA output runs HDMI 0 too, whether or not the board has that. No driver is known
 * to do otherwise, and what a table calls VGA may be a converter on those pins.
 */
const struct loonggpu_output_funcs loonggpu_vga_7a2000_funcs = {
	.kind = LOONGGPU_OUTPUT_VGA,
	.needs_chipcfg = true,
	.start = vga_start,
	.detect = loonggpu_vga_detect,
	.prepare = hdmi_prepare,
	.enable = hdmi_enable,
	.disable = hdmi_disable,
};
