/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_SIGNAL_H
#define LOONGGPU_KMS_SIGNAL_H

#include <linux/hdmi.h>

#include "kms/dp_link.h"
#include "kms/pll.h"

/**
 * struct loonggpu_hdmi_signal - what an HDMI output sends besides the picture
 * @pll: the PHY's clock, on the 2K3000
 * @infoframes: the sink is HDMI rather than DVI
 * @audio: it takes sound
 * @scdc: it has the SCDC registers
 * @scramble: the clock is above 340 MHz
 * @avi: the packed AVI infoframe
 */
struct loonggpu_hdmi_signal {
	struct loonggpu_hdmi_pll pll;
	bool infoframes;
	bool audio;
	bool scdc;
	bool scramble;
	u8 avi[HDMI_INFOFRAME_SIZE(AVI)];
};

/**
 * struct loonggpu_signal - how a pipe and its outputs produce a mode
 * @khz: the pixel clock really made
 * @vsync_lines: length of the pipe's vertical sync
 * @late_vsync: a monitor needs its vertical sync moved once it has locked
 * @pixel_pll: the pipe's PLL, if it has one
 * @hdmi: for its HDMI output
 * @dp: for its DisplayPort output
 *
 * Worked out when a modeset is checked, so that the commit looks at no sink.
 */
struct loonggpu_signal {
	unsigned int khz;
	unsigned int vsync_lines;
	bool late_vsync;
	struct loonggpu_pixel_pll pixel_pll;
	struct loonggpu_hdmi_signal hdmi;
	struct loonggpu_dp_link dp;
};

#endif
