// SPDX-License-Identifier: GPL-2.0-or-later
#include "timing.h"

#include <stddef.h>

/* VESA Coordinated Video Timings, reduced blanking version 1 */
#define CVT_H_FRONT_PORCH	48
#define CVT_H_SYNC		32
#define CVT_H_BLANK		160
#define CVT_V_FRONT_PORCH	3
#define CVT_MIN_V_BACK_PORCH	6
#define CVT_MIN_V_BLANK_NS	460000
#define CVT_CLOCK_STEP_HZ	250000

static const struct lgm_mode standard_modes[] = {
	{ {  25175000, {  640,  656,  752,  800 }, {  480,  490,  492,  525 } }, 60, 0, 0, 1 },
	{ {  40000000, {  800,  840,  968, 1056 }, {  600,  601,  605,  628 } }, 60, 1, 1, 0 },
	{ {  65000000, { 1024, 1048, 1184, 1344 }, {  768,  771,  777,  806 } }, 60, 0, 0, 0 },
	{ {  74250000, { 1280, 1390, 1430, 1650 }, {  720,  725,  730,  750 } }, 60, 1, 1, 4 },
	{ {  74250000, { 1920, 2008, 2052, 2200 }, { 1080, 1084, 1089, 1125 } }, 30, 1, 1, 34 },
	{ { 148500000, { 1920, 2448, 2492, 2640 }, { 1080, 1084, 1089, 1125 } }, 50, 1, 1, 31 },
	{ { 148500000, { 1920, 2008, 2052, 2200 }, { 1080, 1084, 1089, 1125 } }, 60, 1, 1, 16 },
	{ { 297000000, { 3840, 4016, 4104, 4400 }, { 2160, 2168, 2178, 2250 } }, 30, 1, 1, 95 },
	{ { 594000000, { 3840, 4016, 4104, 4400 }, { 2160, 2168, 2178, 2250 } }, 60, 1, 1, 97 },
};

bool lgm_axis_valid(const struct lgm_axis *axis)
{
	return axis->active && axis->active <= axis->sync_start &&
	       axis->sync_start < axis->sync_end && axis->sync_end <= axis->total;
}

bool lgm_sync_ends_last(const struct lgm_axis *axis)
{
	return axis->active && axis->active < axis->total && axis->sync_start < axis->sync_end &&
	       axis->sync_end + 1 == axis->total;
}

bool lgm_clocks_agree(uint64_t a_hz, uint64_t b_hz)
{
	return a_hz * 100 <= b_hz * (100 + LGM_CLOCK_TOLERANCE_PERCENT) &&
	       b_hz * 100 <= a_hz * (100 + LGM_CLOCK_TOLERANCE_PERCENT);
}

uint64_t lgm_timing_millihertz(const struct lgm_timing *timing)
{
	uint64_t pixels = (uint64_t)timing->h.total * timing->v.total;

	return (timing->clock_hz * 1000 + pixels / 2) / pixels;
}

const struct lgm_mode *lgm_standard_mode(unsigned int index)
{
	if (index >= sizeof(standard_modes) / sizeof(standard_modes[0]))
		return NULL;
	return &standard_modes[index];
}

/* CVT signals the aspect ratio by the width of the vertical sync pulse. */
static unsigned int cvt_v_sync(unsigned int width, unsigned int height)
{
	if (width * 3 == height * 4)
		return 4;
	if (width * 9 == height * 16)
		return 5;
	if (width * 10 == height * 16)
		return 6;
	if (width * 4 == height * 5 || width * 9 == height * 15)
		return 7;
	return 10;
}

static struct lgm_mode cvt_mode(unsigned int width, unsigned int height, unsigned int refresh)
{
	unsigned int line_ns = (1000000000 / refresh - CVT_MIN_V_BLANK_NS) / height;
	unsigned int v_blank = CVT_MIN_V_BLANK_NS / line_ns + 1;
	unsigned int v_sync = cvt_v_sync(width, height);
	struct lgm_mode mode = { .refresh = refresh, .hsync_positive = true };
	struct lgm_timing *t = &mode.timing;

	if (v_blank < CVT_V_FRONT_PORCH + v_sync + CVT_MIN_V_BACK_PORCH)
		v_blank = CVT_V_FRONT_PORCH + v_sync + CVT_MIN_V_BACK_PORCH;

	t->h = (struct lgm_axis){ width, width + CVT_H_FRONT_PORCH,
				  width + CVT_H_FRONT_PORCH + CVT_H_SYNC, width + CVT_H_BLANK };
	t->v = (struct lgm_axis){ height, height + CVT_V_FRONT_PORCH,
				  height + CVT_V_FRONT_PORCH + v_sync, height + v_blank };
	t->clock_hz = (uint64_t)refresh * t->h.total * t->v.total;
	t->clock_hz -= t->clock_hz % CVT_CLOCK_STEP_HZ;
	return mode;
}

struct lgm_mode lgm_mode_for(unsigned int width, unsigned int height, unsigned int refresh)
{
	const struct lgm_mode *mode;

	for (unsigned int i = 0; (mode = lgm_standard_mode(i)); i++) {
		if (mode->timing.h.active == width && mode->timing.v.active == height &&
		    mode->refresh == refresh)
			return *mode;
	}
	return cvt_mode(width, height, refresh);
}
