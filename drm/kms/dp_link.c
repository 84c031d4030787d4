// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the DisplayPort link for a mode. Touches no hardware. */

#include <linux/bits.h>
#include <linux/math64.h>
#include <linux/minmax.h>

#include <drm/drm_modes.h>

#include "hw/dp.h"
#include "kms/signal.h"

#define BYTES_PER_PIXEL		3
#define DIVIDER_ONE		BIT(16)

/* The most data symbols that the later vendor driver puts in a transfer unit. */
#define MONITOR_TU_DATA		53
#define PANEL_TU_DATA		52

/* Panels flicker unless the pipe's vertical sync lasts this many link symbols. */
#define PANEL_VSYNC_SYMBOLS	131072ULL

/* A panel has no other mode to fall back on, so it may run up to a third slower. */
#define PANEL_MIN_KHZ(khz)	((khz) / 3 * 2)

#define CSW_FRACTION_STEP	10000

u32 loonggpu_dp_divider(unsigned int khz)
{
	return div_u64((u64)LGPU_DP_PHY12_INPUT_KHZ * DIVIDER_ONE, khz);
}

static bool dp_link_set_clock(struct loonggpu_dp_link *link, unsigned int khz,
			      const struct loonggpu_dp_limits *limits)
{
	unsigned int symbol_khz = link->rate * link->lanes;
	unsigned int most = limits->panel ? PANEL_TU_DATA : MONITOR_TU_DATA;

	link->pixel_khz = min(khz, (symbol_khz * most - 1) / (BYTES_PER_PIXEL * LGPU_DP_TU_SIZE));

	/* Too slow a clock overflows the PHY's divider. */
	if (link->pixel_khz <= LGPU_DP_PHY12_INPUT_KHZ / (LGPU_DP_PHY12_INTEGER + 1) ||
	    link->pixel_khz < (limits->panel ? PANEL_MIN_KHZ(khz) : khz))
		return false;

	link->divider = loonggpu_dp_divider(link->pixel_khz);
	if (limits->csw) {
		link->divider -= link->divider % DIVIDER_ONE % CSW_FRACTION_STEP;
		link->pixel_khz = div_u64((u64)LGPU_DP_PHY12_INPUT_KHZ * DIVIDER_ONE,
					  link->divider);
	}

	link->tu_data = LGPU_DP_TU_SIZE * BYTES_PER_PIXEL * link->pixel_khz / symbol_khz + 1;
	return true;
}

/* A long sync that would outlast the frame starts earlier instead, even inside the picture. */
static bool dp_link_set_vsync(struct loonggpu_dp_link *link, const struct drm_display_mode *mode,
			      bool panel)
{
	unsigned int lines, last = mode->vtotal - 1;

	link->vsync_lines = mode->vsync_end - mode->vsync_start;
	if (!panel)
		return true;

	lines = div64_u64(PANEL_VSYNC_SYMBOLS * link->pixel_khz, (u64)link->rate * mode->htotal);
	link->vsync_lines = max(link->vsync_lines, lines);
	link->vsync_lead = max(mode->vsync_start + link->vsync_lines, last) - last;
	return link->vsync_lines < last;
}

/*
 * Chooses the link for @mode, at 8 bits a colour: the one that slows it least,
 * then moves its sync least, then has the slowest rate and the fewest lanes.
 */
bool loonggpu_dp_link_find(const struct drm_display_mode *mode,
			   const struct loonggpu_dp_limits *limits, struct loonggpu_dp_link *link)
{
	static const unsigned int rates[] = { LOONGGPU_DP_RBR, LOONGGPU_DP_HBR, LOONGGPU_DP_HBR2 };
	const unsigned int widths = 3;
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
		if (limits->csw && (next.rate != limits->rate || next.lanes != limits->lanes))
			continue;
		if (!dp_link_set_clock(&next, mode->clock, limits) ||
		    !dp_link_set_vsync(&next, mode, limits->panel))
			continue;

		if (next.pixel_khz > best.pixel_khz ||
		    (next.pixel_khz == best.pixel_khz && next.vsync_lead < best.vsync_lead))
			best = next;
	}

	*link = best;
	return best.pixel_khz;
}
