/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The signals that a screen can show. */
#ifndef LGM_DISPLAY_SCREEN_H
#define LGM_DISPLAY_SCREEN_H

#include "loonggpu-model/dc.h"
#include "timing.h"

#define LGM_EDID_BLOCK		128
#define LGM_SCREEN_MAX_TIMINGS	64

struct lgm_screen {
	/* Its own timings, of which the first is the native one */
	struct lgm_timing timings[LGM_SCREEN_MAX_TIMINGS];
	unsigned int count;
	bool built_in;			/* takes those up to a third slower */

	/* With a scaler it also takes whatever is within these limits. */
	bool scales;
	unsigned int max_width, max_height;
	unsigned int min_refresh, max_refresh;
	uint64_t max_clock_hz;

	bool scdc;			/* has HDMI's status and control channel */
};

/* screen.c */
/* A timing that is out of order, or one too many, is left out. */
void lgm_screen_add(struct lgm_screen *screen, const struct lgm_timing *timing);
/* Gives it a scaler, with the usual limits for the timings that it has. */
void lgm_screen_add_scaler(struct lgm_screen *screen);
bool lgm_screen_shows(const struct lgm_screen *screen, const struct lgm_timing *timing);

/* edid_parse.c: trusts nothing in the @size bytes, which are whole blocks. */
bool lgm_screen_from_edid(struct lgm_screen *screen, const uint8_t *edid, size_t size,
			  struct lgm_dc_text *error);

#endif
