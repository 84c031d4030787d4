/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_PLL_H
#define LOONGGPU_KMS_PLL_H

#include <linux/types.h>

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

/* These find the closest setting. They return its clock, or 0 if that is more than 0.5 % off. */
unsigned int loonggpu_pixel_pll_find(unsigned int khz, struct loonggpu_pixel_pll *pll);
unsigned int loonggpu_hdmi_pll_find(unsigned int khz, struct loonggpu_hdmi_pll *pll);

#endif
