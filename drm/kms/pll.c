// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the PLL settings for a pixel clock. Touches no hardware. */

#include <linux/bitfield.h>
#include <linux/limits.h>
#include <linux/math.h>
#include <linux/minmax.h>

#include "hw/hdmi_phy.h"
#include "hw/pixel_pll.h"
#include "kms/signal.h"

/* The range that both the vendor's and mainline's drivers search. */
#define PIXEL_PLL_OUT_MIN	6
#define PIXEL_PLL_OUT_MAX	63

/* Above any PLL's reach, and low enough for the arithmetic below. */
#define MAX_KHZ			1000000

/* VESA and CTA timings allow the pixel clock to be off by one part in this. */
#define PIXEL_PLL_PARTS		200
/* Half the HDMI PLL's coarsest step. A screen with one mode is better slightly off than dark. */
#define HDMI_PLL_PARTS		165

static unsigned int pll_within_tolerance(unsigned int made_khz, unsigned int khz,
					 unsigned int parts)
{
	return abs_diff(made_khz, khz) * parts <= khz ? made_khz : 0;
}

/* Of equally close settings, chooses the one with the fastest VCO. */
unsigned int loonggpu_pixel_pll_find(unsigned int khz, struct loonggpu_pixel_pll *pll)
{
	unsigned int best = 0;

	if (khz > MAX_KHZ)
		return 0;

	for (unsigned int out = PIXEL_PLL_OUT_MAX; out >= PIXEL_PLL_OUT_MIN; out--) {
		for (unsigned int ref = LGPU_PIXEL_PLL_REF_MAX; ref >= LGPU_PIXEL_PLL_REF_MIN;
		     ref--) {
			unsigned int loop, made;

			loop = clamp(DIV_ROUND_CLOSEST(khz * out * ref, LGPU_PIXEL_PLL_INPUT_KHZ),
				     LGPU_PIXEL_PLL_VCO_MIN_KHZ / LGPU_PIXEL_PLL_INPUT_KHZ * ref,
				     LGPU_PIXEL_PLL_VCO_MAX_KHZ / LGPU_PIXEL_PLL_INPUT_KHZ * ref);
			made = DIV_ROUND_CLOSEST(LGPU_PIXEL_PLL_INPUT_KHZ * loop, ref * out);
			if (abs_diff(made, khz) < abs_diff(best, khz)) {
				best = made;
				*pll = (struct loonggpu_pixel_pll){ ref, loop, out };
			}
		}
	}

	return pll_within_tolerance(best, khz, PIXEL_PLL_PARTS);
}

/* Of equally close settings, chooses the one with the largest R. */
unsigned int loonggpu_hdmi_pll_find(unsigned int khz, struct loonggpu_hdmi_pll *pll)
{
	const unsigned int step_khz = 2 * LGPU_HDMI_PHYI_REF_KHZ / 5;
	unsigned int best = 0;

	if (khz > MAX_KHZ)
		return 0;

	for (int rate = FIELD_MAX(LGPU_HDMI_PHYI_R_LOG2); rate >= 0; rate--) {
		for (unsigned int code = 0; code <= FIELD_MAX(LGPU_HDMI_PHYI_D_CODE); code++) {
			unsigned int divider = LGPU_HDMI_PHYI_D(code) << rate;
			unsigned int m, made;

			m = clamp_t(unsigned int, DIV_ROUND_CLOSEST(khz * divider, step_khz),
				    LGPU_HDMI_PHYI_M_MIN, LGPU_HDMI_PHYI_M_MAX);
			made = DIV_ROUND_CLOSEST(step_khz * m, divider);
			if (abs_diff(made, khz) < abs_diff(best, khz)) {
				best = made;
				*pll = (struct loonggpu_hdmi_pll){ m, code, rate };
			}
		}
	}

	return pll_within_tolerance(best, khz, HDMI_PLL_PARTS);
}
