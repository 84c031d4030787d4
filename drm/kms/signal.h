/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the check of a modeset works out for its commit. */
#ifndef LOONGGPU_KMS_SIGNAL_H
#define LOONGGPU_KMS_SIGNAL_H

#include <linux/hdmi.h>

struct drm_display_mode;

/* Symbol clocks of the three link rates, in kHz. */
#define LOONGGPU_DP_RBR		162000
#define LOONGGPU_DP_HBR		270000
#define LOONGGPU_DP_HBR2	540000

/**
 * struct loonggpu_dp_limits - what board and sink allow
 * @rate: the fastest symbol clock, in kHz
 * @lanes: the most lanes
 * @avoid: bit n rules out the link whose &loonggpu_dp_link.index is n
 * @panel: the sink is a built-in panel
 * @csw: it needs @rate and @lanes in full, and a coarse pixel divider
 */
struct loonggpu_dp_limits {
	unsigned int rate;
	unsigned int lanes;
	unsigned long avoid;
	bool panel;
	bool csw;
};

/**
 * struct loonggpu_dp_link - a link that carries a mode
 * @index: numbers the pairs of @rate and @lanes
 * @rate: symbol clock, in kHz
 * @lanes: 1, 2 or 4
 * @pixel_khz: the mode's clock; for a panel, possibly less
 * @divider: makes that clock, in 16.16 fixed point
 * @tu_data: data symbols in a transfer unit
 * @vsync_lines: length of the pipe's vertical sync
 * @vsync_lead: it starts this many lines before the mode's
 */
struct loonggpu_dp_link {
	unsigned int index;
	unsigned int rate;
	unsigned int lanes;
	unsigned int pixel_khz;
	u32 divider;
	unsigned int tu_data;
	unsigned int vsync_lines;
	unsigned int vsync_lead;
};

/**
 * struct loonggpu_pixel_pll - a setting of the 7A2000's and 2K2000's pixel PLL
 * @ref: divider of the 100 MHz input
 * @loop: multiplier
 * @out: output divider
 */
struct loonggpu_pixel_pll {
	unsigned int ref;
	unsigned int loop;
	unsigned int out;
};

/**
 * struct loonggpu_hdmi_pll - a setting of the PLL in the 2K3000's HDMI PHY
 * @multiplier: M
 * @divider_code: the code of the divider D, see LGPU_HDMI_PHYI_D()
 * @rate_log2: log2 of the divider R
 */
struct loonggpu_hdmi_pll {
	unsigned int multiplier;
	unsigned int divider_code;
	unsigned int rate_log2;
};

/**
 * struct loonggpu_hdmi_signal - what an HDMI output sends besides the picture
 * @pll: the PHY's clock, on the 2K3000
 * @infoframes: the sink is HDMI rather than DVI
 * @audio: it takes sound
 * @range_selectable: it lets the infoframe choose the range of levels
 * @scdc: it has the SCDC registers
 * @scramble: the clock is above 340 MHz
 * @avi: the packed AVI infoframe
 */
struct loonggpu_hdmi_signal {
	struct loonggpu_hdmi_pll pll;
	bool infoframes;
	bool audio;
	bool range_selectable;
	bool scdc;
	bool scramble;
	u8 avi[HDMI_INFOFRAME_SIZE(AVI)];
};

/**
 * struct loonggpu_signal - how a pipe and its outputs produce a mode
 * @khz: the pixel clock really made
 * @vsync_lines: length of the pipe's vertical sync
 * @vsync_lead: it starts this many lines before the mode's
 * @late_vsync: a monitor needs its vertical sync moved once it has locked
 * @limited_range: the pipe squeezes its levels into 16 to 235
 * @mirror: the connector, as a mask, that is lit beside the CRTC's own; or 0
 * @pixel_pll: the pipe's PLL, if it has one
 * @hdmi: for its HDMI output
 * @dp: for its DisplayPort output
 *
 * With this, the commit looks at no sink.
 */
struct loonggpu_signal {
	unsigned int khz;
	unsigned int vsync_lines;
	unsigned int vsync_lead;
	bool late_vsync;
	bool limited_range;
	u32 mirror;
	struct loonggpu_pixel_pll pixel_pll;
	struct loonggpu_hdmi_signal hdmi;
	struct loonggpu_dp_link dp;
};

/* dp_link.c */
u32 loonggpu_dp_divider(unsigned int khz);
bool loonggpu_dp_link_find(const struct drm_display_mode *mode,
			   const struct loonggpu_dp_limits *limits, struct loonggpu_dp_link *link);

/* pll.c. These return the clock of the closest setting, or 0 if it is too far off. */
unsigned int loonggpu_pixel_pll_find(unsigned int khz, struct loonggpu_pixel_pll *pll);
unsigned int loonggpu_hdmi_pll_find(unsigned int khz, struct loonggpu_hdmi_pll *pll);

#endif
