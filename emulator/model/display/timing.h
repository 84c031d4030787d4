/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Video timings, and the standard modes that monitors offer. */
#ifndef LGM_DISPLAY_TIMING_H
#define LGM_DISPLAY_TIMING_H

#include <stdbool.h>
#include <stdint.h>

#define LGM_CLOCK_TOLERANCE_PERCENT	5

struct lgm_axis {
	unsigned int active, sync_start, sync_end, total;
};

struct lgm_timing {
	uint64_t clock_hz;
	struct lgm_axis h, v;
};

struct lgm_mode {
	struct lgm_timing timing;
	unsigned int refresh;
	bool hsync_positive, vsync_positive;
	uint8_t vic;		/* in CTA-861, or 0 */
};

bool lgm_axis_valid(const struct lgm_axis *axis);
/* The sync ends a line before the frame. It may then start anywhere, as it does for panels. */
bool lgm_sync_ends_last(const struct lgm_axis *axis);
/* Two synthesisers that were asked for the same clock come this close. */
bool lgm_clocks_agree(uint64_t a_hz, uint64_t b_hz);
/* The totals must not be zero. */
uint64_t lgm_timing_millihertz(const struct lgm_timing *timing);

/* NULL past the last one. */
const struct lgm_mode *lgm_standard_mode(unsigned int index);
/* The standard mode of that size and rate, or else CVT's with reduced blanking. */
struct lgm_mode lgm_mode_for(unsigned int width, unsigned int height, unsigned int refresh);

#endif
