// SPDX-License-Identifier: GPL-2.0-or-later
#include "screen.h"

#define MIN_REFRESH		23
/* Every scaler takes the standard modes up to 1280x720 that fit on its screen. */
#define LEAST_MAX_CLOCK_HZ	80000000
#define CLOCK_STEP_HZ		10000000	/* of an EDID's range limits */
#define WIDTH_STEP		8

static uint64_t larger(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

void lgm_screen_add(struct lgm_screen *screen, const struct lgm_timing *timing)
{
	if (screen->count == LGM_SCREEN_MAX_TIMINGS || !timing->clock_hz ||
	    !lgm_axis_valid(&timing->h) || !lgm_axis_valid(&timing->v))
		return;
	screen->timings[screen->count++] = *timing;
	screen->max_width = larger(screen->max_width, timing->h.active);
	screen->max_height = larger(screen->max_height, timing->v.active);
}

void lgm_screen_add_scaler(struct lgm_screen *screen)
{
	uint64_t clock_hz = LEAST_MAX_CLOCK_HZ, refresh = 0;

	for (unsigned int i = 0; i < screen->count; i++) {
		clock_hz = larger(clock_hz, screen->timings[i].clock_hz);
		refresh = larger(refresh,
				 (lgm_timing_millihertz(&screen->timings[i]) + 500) / 1000);
	}
	screen->scales = true;
	screen->min_refresh = MIN_REFRESH;
	screen->max_refresh = refresh > 75 ? refresh + 10 : 85;
	screen->max_clock_hz = (clock_hz + CLOCK_STEP_HZ - 1) / CLOCK_STEP_HZ * CLOCK_STEP_HZ;
}

/* A line may end a few pixels early. Vertical sync is the link's business. */
static bool is_own(const struct lgm_screen *screen, const struct lgm_timing *own,
		   const struct lgm_timing *t)
{
	bool slowed = screen->built_in && t->clock_hz <= own->clock_hz &&
		      t->clock_hz * 3 >= own->clock_hz * 2;

	return t->h.active <= own->h.active && t->h.active + WIDTH_STEP > own->h.active &&
	       t->h.sync_start == own->h.sync_start && t->h.total == own->h.total &&
	       t->v.active == own->v.active && t->v.total == own->v.total &&
	       (slowed || lgm_clocks_agree(t->clock_hz, own->clock_hz));
}

bool lgm_screen_shows(const struct lgm_screen *screen, const struct lgm_timing *timing)
{
	uint64_t millihertz = lgm_timing_millihertz(timing);

	for (unsigned int i = 0; i < screen->count; i++) {
		if (is_own(screen, &screen->timings[i], timing))
			return true;
	}
	return screen->scales &&
	       timing->h.active <= screen->max_width && timing->v.active <= screen->max_height &&
	       timing->clock_hz * 100 <=
			screen->max_clock_hz * (100 + LGM_CLOCK_TOLERANCE_PERCENT) &&
	       millihertz >= screen->min_refresh * 1000ULL &&
	       millihertz <= screen->max_refresh * 1000ULL;
}
