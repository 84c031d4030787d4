// SPDX-License-Identifier: GPL-2.0-or-later
/* Works out from a real screen's EDID what that screen can show. */
#include <string.h>

#include "edid_format.h"
#include "screen.h"
#include "util.h"

#define DETAILED_INTERLACED	0x80
#define DISPLAYID_INTERLACED	0x10

static unsigned int le16(const uint8_t *bytes)
{
	return bytes[0] | bytes[1] << 8;
}

static struct lgm_axis axis(unsigned int active, unsigned int blank, unsigned int porch,
			    unsigned int sync)
{
	return (struct lgm_axis){ active, active + porch, active + porch + sync, active + blank };
}

static void add_detailed_timing(struct lgm_screen *screen, const uint8_t *d)
{
	const struct lgm_timing timing = {
		.clock_hz = le16(d) * 10000ULL,
		.h = axis(d[2] | (d[4] >> 4) << 8, d[3] | (d[4] & 0xf) << 8,
			  d[8] | (d[11] >> 6) << 8, d[9] | (d[11] >> 4 & 3) << 8),
		.v = axis(d[5] | (d[7] >> 4) << 8, d[6] | (d[7] & 0xf) << 8,
			  d[10] >> 4 | (d[11] >> 2 & 3) << 4, (d[10] & 0xf) | (d[11] & 3) << 4),
	};

	if (!(d[17] & DETAILED_INTERLACED))
		lgm_screen_add(screen, &timing);
}

static void add_video_code(struct lgm_screen *screen, unsigned int code)
{
	const struct lgm_mode *mode;

	/* Up to code 64, the top bit marks a native mode. */
	if (code > 128 && code <= 192)
		code -= 128;
	for (unsigned int i = 0; code && (mode = lgm_standard_mode(i)); i++) {
		if (mode->vic == code)
			lgm_screen_add(screen, &mode->timing);
	}
}

static void parse_cta(struct lgm_screen *screen, const uint8_t *block)
{
	unsigned int end = block[2] <= EDID_CHECKSUM ? block[2] : 0;

	for (unsigned int at = 4, size; at < end; at += 1 + size) {
		const uint8_t *data = block + at + 1;
		unsigned int tag = block[at] >> 5;

		size = block[at] & CTA_MAX_BLOCK;
		if (at + 1 + size > end)
			break;
		for (unsigned int i = 0; tag == CTA_BLOCK_VIDEO && i < size; i++)
			add_video_code(screen, data[i]);
		screen->scales |= tag == CTA_BLOCK_VIDEO;
		/* The HDMI Forum's block */
		if (tag == CTA_BLOCK_VENDOR && size >= 6 && !memcmp(data, "\xd8\x5d\xc4", 3))
			screen->scdc = data[5] & 0x80;
	}
	for (; end >= 4 && end + DESCRIPTOR_SIZE <= EDID_CHECKSUM; end += DESCRIPTOR_SIZE)
		add_detailed_timing(screen, block + end);
}

/* DisplayID stores each figure less one, and a sync's polarity above its porch. */
static struct lgm_axis displayid_axis(const uint8_t *d)
{
	return axis(le16(d) + 1, le16(d + 2) + 1, (le16(d + 4) & 0x7fff) + 1, le16(d + 6) + 1);
}

static void add_displayid_timing(struct lgm_screen *screen, const uint8_t *d, uint64_t unit_hz)
{
	const struct lgm_timing timing = {
		.clock_hz = ((le16(d) | d[2] << 16) + 1) * unit_hz,
		.h = displayid_axis(d + 4),
		.v = displayid_axis(d + 12),
	};

	if (!(d[3] & DISPLAYID_INTERLACED))
		lgm_screen_add(screen, &timing);
}

static void parse_displayid(struct lgm_screen *screen, const uint8_t *block)
{
	unsigned int end = DISPLAYID_BLOCKS + block[2];

	for (unsigned int at = DISPLAYID_BLOCKS, next; end < EDID_CHECKSUM && at + 3 <= end;
	     at = next) {
		uint64_t unit_hz = block[at] == DISPLAYID_TIMINGS_10KHZ ? 10000 :
				   block[at] == DISPLAYID_TIMINGS_1KHZ ? 1000 : 0;

		next = at + 3 + block[at + 2];
		for (at += 3; unit_hz && next <= end && at + DISPLAYID_TIMING_SIZE <= next;
		     at += DISPLAYID_TIMING_SIZE)
			add_displayid_timing(screen, block + at, unit_hz);
	}
}

/* Only a screen with a scaler lists modes by name. */
static bool names_modes(const uint8_t *edid)
{
	bool any = edid[EDID_ESTABLISHED] || edid[EDID_ESTABLISHED + 1];

	for (unsigned int at = EDID_STANDARD; at < EDID_DESCRIPTORS; at += 2)
		any |= edid[at] > 1;
	return any;
}

static void take_range_limits(struct lgm_screen *screen, const uint8_t *d)
{
	/* The limits are whole numbers, and the rates that they stand for are not. */
	screen->min_refresh = d[5] ? d[5] - 1 : 0;
	screen->max_refresh = d[6] + (d[4] & 2 ? 255 : 0) + 1;
	if (d[9])
		screen->max_clock_hz = d[9] * 10000000ULL;
}

bool lgm_screen_from_edid(struct lgm_screen *screen, const uint8_t *edid, size_t size,
			  struct lgm_dc_text *error)
{
	const uint8_t *range = NULL;

	if (memcmp(edid, "\x00\xff\xff\xff\xff\xff\xff\x00", 8) != 0)
		return lgm_dc_refuse(error, "the EDID does not start with 00ffffffffffff00");

	*screen = (struct lgm_screen){ .scales = names_modes(edid) };
	for (unsigned int at = EDID_DESCRIPTORS; at < EDID_EXTENSIONS; at += DESCRIPTOR_SIZE) {
		add_detailed_timing(screen, edid + at);
		if (!le16(edid + at) && edid[at + 3] == DESCRIPTOR_RANGE)
			range = edid + at;
	}
	for (size_t i = 1; i <= edid[EDID_EXTENSIONS] && i < size / LGM_EDID_BLOCK; i++) {
		const uint8_t *block = edid + i * LGM_EDID_BLOCK;

		if (block[0] == CTA_TAG)
			parse_cta(screen, block);
		else if (block[0] == DISPLAYID_TAG)
			parse_displayid(screen, block);
	}
	if (!screen->count)
		return lgm_dc_refuse(error, "the EDID has no progressive detailed timing");

	if (screen->scales)
		lgm_screen_add_scaler(screen);
	if (screen->scales && range)
		take_range_limits(screen, range);
	return true;
}
