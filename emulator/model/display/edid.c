// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds a monitor's EDID: a base block and, for HDMI, a CTA-861 extension. */
#include <string.h>

#include "edid_format.h"
#include "monitor.h"
#include "util.h"

#define PIXELS_PER_CM		40
#define CSW_PRODUCT		5209

static bool offers(const struct lgm_monitor_spec *spec, const struct lgm_mode *mode)
{
	return spec->screen.scales && mode->timing.clock_hz <= spec->screen.max_clock_hz &&
	       lgm_screen_shows(&spec->screen, &mode->timing);
}

static bool offers_60hz(const struct lgm_monitor_spec *spec, unsigned int width,
			unsigned int height)
{
	struct lgm_mode mode = lgm_mode_for(width, height, 60);

	return offers(spec, &mode);
}

static void set_checksum(uint8_t *block)
{
	uint8_t sum = 0;

	for (unsigned int i = 0; i < EDID_CHECKSUM; i++)
		sum += block[i];
	block[EDID_CHECKSUM] = -sum;
}

/* Two 12-bit values: their low bytes, then both high nibbles. */
static void put_pair(uint8_t *bytes, unsigned int first, unsigned int second)
{
	bytes[0] = first;
	bytes[1] = second;
	bytes[2] = (first >> 8) << 4 | second >> 8;
}

static void put_detailed_timing(uint8_t *bytes, const struct lgm_mode *mode)
{
	const struct lgm_axis *h = &mode->timing.h, *v = &mode->timing.v;
	unsigned int h_porch = h->sync_start - h->active, h_sync = h->sync_end - h->sync_start;
	unsigned int v_porch = v->sync_start - v->active, v_sync = v->sync_end - v->sync_start;

	lgm_dc_put_le(bytes, 2, (mode->timing.clock_hz + 5000) / 10000);
	put_pair(bytes + 2, h->active, h->total - h->active);
	put_pair(bytes + 5, v->active, v->total - v->active);
	bytes[8] = h_porch;
	bytes[9] = h_sync;
	bytes[10] = (v_porch & 0xf) << 4 | (v_sync & 0xf);
	bytes[11] = (h_porch >> 8) << 6 | (h_sync >> 8) << 4 | (v_porch >> 4) << 2 | v_sync >> 4;
	put_pair(bytes + 12, h->active * 10 / PIXELS_PER_CM, v->active * 10 / PIXELS_PER_CM);
	bytes[17] = 0x18 | mode->vsync_positive << 2 | mode->hsync_positive << 1;
}

static void put_descriptor(uint8_t *bytes, uint8_t tag, const void *data, size_t size)
{
	bytes[3] = tag;
	memset(bytes + 5, ' ', DESCRIPTOR_SIZE - 5);
	memcpy(bytes + 5, data, size);
	bytes[5 + size] = '\n';
}

static void put_descriptors(uint8_t *bytes, const struct lgm_monitor_spec *spec)
{
	static const char name[] = "Emulated";
	const uint8_t range[] = {
		spec->screen.min_refresh, spec->screen.max_refresh,
		10, 255,	/* line rates in kHz */
		spec->screen.max_clock_hz / 10000000,
		spec->connector == LGM_CONNECTOR_DP,	/* EDID 1.4: limits only, no formula */
	};

	put_detailed_timing(bytes, &spec->native);
	bytes += DESCRIPTOR_SIZE;
	if (spec->screen.scales)
		put_descriptor(bytes, DESCRIPTOR_RANGE, range, sizeof(range));
	else
		bytes[3] = DESCRIPTOR_DUMMY;
	bytes += DESCRIPTOR_SIZE;
	put_descriptor(bytes, DESCRIPTOR_NAME, name, sizeof(name) - 1);
	bytes += DESCRIPTOR_SIZE;
	bytes[3] = DESCRIPTOR_DUMMY;
}

static void put_common_modes(uint8_t *block, const struct lgm_monitor_spec *spec)
{
	static const unsigned int wide[] = { 1280, 1920 };
	uint8_t *standard = block + EDID_STANDARD;

	block[EDID_ESTABLISHED] = offers_60hz(spec, 640, 480) << 5 | offers_60hz(spec, 800, 600);
	block[EDID_ESTABLISHED + 1] = offers_60hz(spec, 1024, 768) << 3;

	memset(standard, 1, EDID_DESCRIPTORS - EDID_STANDARD);
	for (size_t i = 0; i < ARRAY_SIZE(wide); i++) {
		if (offers_60hz(spec, wide[i], wide[i] * 9 / 16)) {
			*standard++ = wide[i] / 8 - 31;
			*standard++ = 0xc0;	/* 16:9 at 60 Hz */
		}
	}
}

static void make_base_block(uint8_t *block, const struct lgm_monitor_spec *spec)
{
	static const uint8_t srgb[] = {
		0xee, 0x91, 0xa3, 0x54, 0x4c, 0x99, 0x26, 0x0f, 0x50, 0x54,
	};
	const char *maker = spec->csw ? "CSW" : "EMU";
	unsigned int vendor = (maker[0] - '@') << 10 | (maker[1] - '@') << 5 | (maker[2] - '@');
	const struct lgm_timing *native = &spec->native.timing;
	bool dp = spec->connector == LGM_CONNECTOR_DP;

	memset(block + 1, 0xff, 6);
	block[EDID_VENDOR] = vendor >> 8;
	block[EDID_VENDOR + 1] = vendor & 0xff;
	lgm_dc_put_le(block + EDID_PRODUCT, 2, spec->csw ? CSW_PRODUCT : native->h.active);
	lgm_dc_put_le(block + EDID_SERIAL, 4, spec->serial);
	block[EDID_YEAR] = 2020 - 1990;
	block[EDID_VERSION] = 1;
	block[EDID_REVISION] = dp ? 4 : 3;
	if (spec->connector == LGM_CONNECTOR_VGA)
		block[EDID_INPUT] = INPUT_ANALOG;
	else
		block[EDID_INPUT] = dp ? INPUT_DP_8BPC : INPUT_DIGITAL;
	block[EDID_WIDTH_CM] = native->h.active / PIXELS_PER_CM;
	block[EDID_HEIGHT_CM] = native->v.active / PIXELS_PER_CM;
	block[EDID_GAMMA] = 220 - 100;
	block[EDID_FEATURES] = FEATURE_PREFERRED | FEATURE_SRGB | (dp ? 0 : FEATURE_RGB_COLOUR);
	memcpy(block + EDID_CHROMATICITY, srgb, sizeof(srgb));
	put_common_modes(block, spec);
	put_descriptors(block + EDID_DESCRIPTORS, spec);
}

static uint8_t *put_cta_block(uint8_t *bytes, unsigned int tag, const uint8_t *data, size_t size)
{
	*bytes++ = tag << 5 | size;
	memcpy(bytes, data, size);
	return bytes + size;
}

static uint8_t *put_video_block(uint8_t *bytes, const struct lgm_monitor_spec *spec)
{
	uint8_t vics[CTA_MAX_BLOCK];
	const struct lgm_mode *mode;
	size_t count = 0;

	if (spec->native.vic)
		vics[count++] = spec->native.vic;
	for (unsigned int i = 0; (mode = lgm_standard_mode(i)); i++) {
		if (mode->vic && mode->vic != spec->native.vic && offers(spec, mode))
			vics[count++] = mode->vic;
	}
	return put_cta_block(bytes, CTA_BLOCK_VIDEO, vics, count);
}

static void make_cta_block(uint8_t *block, const struct lgm_monitor_spec *spec)
{
	static const uint8_t stereo_pcm[] = { 0x09, 0x07, 0x07 };
	static const uint8_t front_speakers[] = { 0x01, 0x00, 0x00 };
	static const uint8_t selectable_rgb_range[] = { 0x00, 0x4a };
	uint64_t max_hz = spec->screen.max_clock_hz;
	bool scrambles = max_hz > LGM_HDMI_SCRAMBLE_HZ;
	const uint8_t hdmi[] = {
		0x03, 0x0c, 0x00, 0x10, 0x00, 0x00,	/* OUI; physical address 1.0.0.0 */
		(scrambles ? LGM_HDMI_SCRAMBLE_HZ : max_hz) / 5000000,
	};
	const uint8_t hdmi_forum[] = {
		0xd8, 0x5d, 0xc4, 0x01, max_hz / 5000000, 0x80, 0x00,	/* has SCDC */
	};
	uint8_t *next = put_video_block(block + 4, spec);

	next = put_cta_block(next, CTA_BLOCK_AUDIO, stereo_pcm, sizeof(stereo_pcm));
	next = put_cta_block(next, CTA_BLOCK_SPEAKERS, front_speakers, sizeof(front_speakers));
	next = put_cta_block(next, CTA_BLOCK_VENDOR, hdmi, sizeof(hdmi));
	if (scrambles)
		next = put_cta_block(next, CTA_BLOCK_VENDOR, hdmi_forum, sizeof(hdmi_forum));
	if (!spec->fixed_range)
		next = put_cta_block(next, CTA_BLOCK_EXTENDED, selectable_rgb_range,
				     sizeof(selectable_rgb_range));

	block[0] = CTA_TAG;
	block[1] = 3;
	block[2] = next - block;
	block[3] = CTA_UNDERSCAN_AUDIO | 1;	/* one native detailed timing */
}

static void put_displayid_axis(uint8_t *bytes, const struct lgm_axis *axis)
{
	lgm_dc_put_le(bytes, 2, axis->active - 1);
	lgm_dc_put_le(bytes + 2, 2, axis->total - axis->active - 1);
	lgm_dc_put_le(bytes + 4, 2, axis->sync_start - axis->active - 1);
	lgm_dc_put_le(bytes + 6, 2, axis->sync_end - axis->sync_start - 1);
}

/* Lists the CSW panel's other timings, since a detailed timing stops at 655 MHz. */
static void make_displayid_block(uint8_t *block, const struct lgm_screen *screen)
{
	uint8_t *data = block + DISPLAYID_BLOCKS, *next = data + 3;

	for (unsigned int i = 1; i < screen->count; i++, next += DISPLAYID_TIMING_SIZE) {
		lgm_dc_put_le(next, 3, screen->timings[i].clock_hz / 1000 - 1);
		put_displayid_axis(next + 4, &screen->timings[i].h);
		put_displayid_axis(next + 12, &screen->timings[i].v);
	}
	data[0] = DISPLAYID_TIMINGS_1KHZ;
	data[2] = next - data - 3;
	block[0] = DISPLAYID_TAG;
	block[1] = 0x20;	/* version 2.0 */
	block[2] = next - data;
	block[3] = 2;		/* a generic display */
	for (const uint8_t *byte = block + 1; byte < next; byte++)
		*next -= *byte;
}

static void corrupt(uint8_t *edid, enum lgm_edid_fault fault)
{
	uint8_t *extension = edid + LGM_EDID_BLOCK;

	switch (fault) {
	case LGM_EDID_BAD_CHECKSUM:
		edid[EDID_CHECKSUM] ^= 0x55;
		break;
	case LGM_EDID_BAD_HEADER:
		memset(edid, 0x5a, 8);
		set_checksum(edid);
		break;
	case LGM_EDID_BAD_EXTENSION:
		edid[EDID_EXTENSIONS] = 1;
		set_checksum(edid);
		lgm_dc_fill_noise(extension, LGM_EDID_BLOCK);
		set_checksum(extension);
		extension[EDID_CHECKSUM] ^= 0x55;
		break;
	case LGM_EDID_NOISE:
		lgm_dc_fill_noise(edid, 2UL * LGM_EDID_BLOCK);
		break;
	case LGM_EDID_GOOD:
	case LGM_EDID_NONE:
	case LGM_EDID_LATE:
		break;
	}
}

static void generate(uint8_t *edid, const struct lgm_monitor_spec *spec)
{
	bool hdmi = spec->connector == LGM_CONNECTOR_HDMI && !spec->dvi && !spec->screen.built_in;
	uint8_t *extension = edid + LGM_EDID_BLOCK;

	memset(edid, 0, LGM_EDID_BLOCK);
	make_base_block(edid, spec);
	if (hdmi || spec->csw) {
		edid[EDID_EXTENSIONS] = 1;
		memset(extension, 0, LGM_EDID_BLOCK);
		if (hdmi)
			make_cta_block(extension, spec);
		else
			make_displayid_block(extension, &spec->screen);
		set_checksum(extension);
	}
	set_checksum(edid);
}

void lgm_edid_make(uint8_t edid[LGM_DC_MAX_EDID], const struct lgm_monitor_spec *spec)
{
	memset(edid, 0xff, LGM_DC_MAX_EDID);
	if (spec->edid_size)
		memcpy(edid, spec->edid, spec->edid_size);
	else
		generate(edid, spec);
	corrupt(edid, spec->edid_fault);
}
