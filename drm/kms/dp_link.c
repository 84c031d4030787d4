// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the DisplayPort link for a mode. Touches no hardware. */

#include <linux/bits.h>
#include <linux/math64.h>
#include <linux/minmax.h>

#include <drm/drm_modes.h>

#include "hw/dp.h"
#include "kms/signal.h"

#define BYTES_PER_PIXEL		3

/* Panels flicker unless the pipe's vertical sync lasts this many link symbols. */
#define PANEL_VSYNC_SYMBOLS	131072ULL

/* A panel has no other mode to fall back on, so it may run up to a third slower. */
#define PANEL_MIN_KHZ(khz)	((khz) / 3 * 2)

/* The fastest pixel clock at which @link carries @mode. */
static unsigned int max_pixel_khz(const struct drm_display_mode *mode,
				  const struct loonggpu_dp_link *link, bool panel)
{
	u64 khz = (link->rate * link->lanes * LGPU_DP_TU_DATA_MAX - 1) /
		  (BYTES_PER_PIXEL * LGPU_DP_TU_SIZE);
	u64 blank_pixels = (u64)(mode->vtotal - mode->vsync_start) * mode->htotal;

	if (!panel)
		return khz;
	if (!blank_pixels)
		return 0;

	/* The long sync must end before the frame does. */
	return min(khz, div_u64(blank_pixels * link->rate - 1, PANEL_VSYNC_SYMBOLS));
}

/* Chooses the slowest rate, then the fewest lanes, that carry @mode at 8 bits a colour. */
bool loonggpu_dp_link_find(const struct drm_display_mode *mode,
			   const struct loonggpu_dp_limits *limits, struct loonggpu_dp_link *link)
{
	static const unsigned int rates[] = { LOONGGPU_DP_RBR, LOONGGPU_DP_HBR, LOONGGPU_DP_HBR2 };
	const unsigned int widths = 3, khz = mode->clock;
	struct loonggpu_dp_link best = {};

	for (unsigned int i = 0; i < ARRAY_SIZE(rates) * widths; i++) {
		struct loonggpu_dp_link next = {
			.index = i,
			.rate = rates[i / widths],
			.lanes = 1 << i % widths,
		};

		if (next.rate > limits->rate || next.lanes > limits->lanes ||
		    limits->avoid & BIT(i))
			continue;

		next.pixel_khz = min(khz, max_pixel_khz(mode, &next, limits->panel));
		if (next.pixel_khz > best.pixel_khz)
			best = next;
	}

	/* Too slow a clock overflows the PHY's divider. */
	if (best.pixel_khz <= LGPU_DP_PHY12_INPUT_KHZ / (LGPU_DP_PHY12_INTEGER + 1) ||
	    best.pixel_khz < (limits->panel ? PANEL_MIN_KHZ(khz) : khz))
		return false;

	best.tu_data = LGPU_DP_TU_SIZE * BYTES_PER_PIXEL * best.pixel_khz /
		       (best.rate * best.lanes) + 1;
	if (limits->panel)
		best.vsync_lines = div64_u64(PANEL_VSYNC_SYMBOLS * best.pixel_khz,
					     (u64)best.rate * mode->htotal);
	else
		best.vsync_lines = mode->vsync_end - mode->vsync_start;

	*link = best;
	return true;
}
