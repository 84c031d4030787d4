// SPDX-License-Identifier: GPL-2.0-or-later
/* A monitor's description. */
#include "monitor.h"

#include <ctype.h>
#include <string.h>

#include "util.h"

#define MIN_WIDTH		640
#define MIN_HEIGHT		480
#define MAX_SIDE		4095		/* all that an EDID's detailed timing holds */
#define MIN_REFRESH		24
#define MAX_REFRESH		240
#define MAX_CLOCK_HZ		600000000

/* What a late monitor misses. A driver's one read of an EDID asks several times. */
#define LATE_DDC_MISSES		8
#define LATE_AUX_MISSES		4

#define ANY_CONNECTOR		(~0U)
#define ONLY(connector)		(1U << LGM_CONNECTOR_##connector)

#define SYNTAX	"a monitor is 'none', or WIDTHxHEIGHT[@HZ], hex=EDID or 'csw' with any [:OPTION]..."

enum setting {
	FIXED, PANEL, DVI, FIXED_RANGE, EDID, LANES, RATE, CABLE_RATE, SWING, DEFER, OLD, SLEEPY,
	STRICT,
};

static const struct option {
	const char *text;
	unsigned int connectors;
	enum setting setting;
	unsigned int value;
} options[] = {
	{ "fixed", ANY_CONNECTOR, FIXED, true },
	{ "panel", ANY_CONNECTOR, PANEL, true },
	{ "dvi", ONLY(HDMI), DVI, true },
	{ "fixed-range", ONLY(HDMI), FIXED_RANGE, true },
	{ "edid=none", ANY_CONNECTOR, EDID, LGM_EDID_NONE },
	{ "edid=bad-checksum", ANY_CONNECTOR, EDID, LGM_EDID_BAD_CHECKSUM },
	{ "edid=bad-header", ANY_CONNECTOR, EDID, LGM_EDID_BAD_HEADER },
	{ "edid=bad-extension", ANY_CONNECTOR, EDID, LGM_EDID_BAD_EXTENSION },
	{ "edid=noise", ANY_CONNECTOR, EDID, LGM_EDID_NOISE },
	{ "edid=late", ANY_CONNECTOR, EDID, LGM_EDID_LATE },
	{ "lanes=1", ONLY(DP), LANES, 1 },
	{ "lanes=2", ONLY(DP), LANES, 2 },
	{ "lanes=4", ONLY(DP), LANES, 4 },
	{ "rate=1.62", ONLY(DP), RATE, LGM_DP_RATE_1_62 },
	{ "rate=2.7", ONLY(DP), RATE, LGM_DP_RATE_2_7 },
	{ "rate=5.4", ONLY(DP), RATE, LGM_DP_RATE_5_4 },
	{ "max-trained=none", ONLY(DP), CABLE_RATE, 0 },
	{ "max-trained=1.62", ONLY(DP), CABLE_RATE, LGM_DP_RATE_1_62 },
	{ "max-trained=2.7", ONLY(DP), CABLE_RATE, LGM_DP_RATE_2_7 },
	{ "swing=0", ONLY(DP), SWING, 0 },
	{ "swing=1", ONLY(DP), SWING, 1 },
	{ "swing=2", ONLY(DP), SWING, 2 },
	{ "swing=3", ONLY(DP), SWING, 3 },
	{ "defer", ONLY(DP), DEFER, true },
	{ "dpcd=1.1", ONLY(DP), OLD, true },
	{ "sleepy", ONLY(DP), SLEEPY, true },
	{ "strict", ONLY(DP), STRICT, true },
};

static void apply_option(struct lgm_monitor_spec *spec, const struct option *option)
{
	switch (option->setting) {
	case FIXED:
	case PANEL:
		spec->screen.scales = false;
		spec->screen.built_in |= option->setting == PANEL;
		break;
	case DVI:
		spec->dvi = option->value;
		break;
	case FIXED_RANGE:
		spec->fixed_range = option->value;
		break;
	case EDID:
		spec->edid_fault = option->value;
		break;
	case LANES:
		spec->dp_lanes = option->value;
		break;
	case RATE:
		spec->dp_rate = option->value;
		break;
	case CABLE_RATE:
		spec->dp_cable_rate = option->value;
		break;
	case SWING:
		spec->dp_swing = option->value;
		break;
	case DEFER:
		spec->dp_defers = option->value;
		break;
	case OLD:
		spec->dp_old = option->value;
		break;
	case SLEEPY:
		spec->dp_sleepy = option->value;
		break;
	case STRICT:
		spec->dp_strict = option->value;
		break;
	}
}

static bool parse_option(struct lgm_monitor_spec *spec, const char *text, size_t length,
			 struct lgm_dc_text *error)
{
	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		const struct option *option = &options[i];

		if (strlen(option->text) != length || memcmp(option->text, text, length) != 0)
			continue;
		if (!(option->connectors & 1U << spec->connector))
			return lgm_dc_refuse(error, "monitor option '%s' is only for %s outputs",
					     option->text, option->connectors == ONLY(DP) ?
					     "DisplayPort" : "HDMI");
		apply_option(spec, option);
		return true;
	}
	return lgm_dc_refuse(error, "unknown monitor option '%.*s'",
			     length < 40 ? (int)length : 40, text);
}

static bool take_char(const char **text, char expected)
{
	if (**text != expected)
		return false;
	(*text)++;
	return true;
}

/* Stops counting once the number is beyond every limit. */
static bool take_number(const char **text, unsigned int *number)
{
	const char *start = *text;

	for (*number = 0; isdigit((unsigned char)**text); (*text)++) {
		if (*number <= MAX_SIDE)
			*number = *number * 10 + (**text - '0');
	}
	return *text != start;
}

static bool parse_mode(struct lgm_mode *mode, const char **text, struct lgm_dc_text *error)
{
	unsigned int width, height, refresh = 60;

	if (!take_number(text, &width) || !take_char(text, 'x') || !take_number(text, &height) ||
	    (take_char(text, '@') && !take_number(text, &refresh)) || (**text && **text != ':'))
		return lgm_dc_refuse(error, SYNTAX);
	if (width < MIN_WIDTH || height < MIN_HEIGHT || width > MAX_SIDE || height > MAX_SIDE)
		return lgm_dc_refuse(error, "a monitor's size must be from %ux%u to %ux%u",
				     MIN_WIDTH, MIN_HEIGHT, MAX_SIDE, MAX_SIDE);
	if (refresh < MIN_REFRESH || refresh > MAX_REFRESH)
		return lgm_dc_refuse(error, "a monitor's refresh rate must be from %u to %u Hz",
				     MIN_REFRESH, MAX_REFRESH);

	*mode = lgm_mode_for(width, height, refresh);
	if (mode->timing.clock_hz > MAX_CLOCK_HZ)
		return lgm_dc_refuse(error, "%ux%u@%u needs a pixel clock above %u MHz",
				     width, height, refresh, MAX_CLOCK_HZ / 1000000);
	return true;
}

static unsigned int hex_digit(char digit)
{
	return isdigit((unsigned char)digit) ? digit - '0' : tolower(digit) - 'a' + 10;
}

static bool parse_edid(struct lgm_monitor_spec *spec, const char **text, struct lgm_dc_text *error)
{
	size_t digits = strcspn(*text, ":");

	if (strspn(*text, "0123456789abcdefABCDEF") != digits)
		return lgm_dc_refuse(error, "part of the EDID is no hexadecimal digit");
	if (!digits || digits % (2UL * LGM_EDID_BLOCK) || digits / 2 > LGM_DC_MAX_EDID)
		return lgm_dc_refuse(error, "an EDID is 1 to %u blocks of %u bytes, not %zu bytes",
				     LGM_DC_MAX_EDID / LGM_EDID_BLOCK, LGM_EDID_BLOCK, digits / 2);

	for (; spec->edid_size < digits / 2; *text += 2)
		spec->edid[spec->edid_size++] = hex_digit((*text)[0]) << 4 | hex_digit((*text)[1]);
	return lgm_screen_from_edid(&spec->screen, spec->edid, spec->edid_size, error);
}

/* Its clocks, totals and start of vertical sync are on record. The rest is CVT's. */
static void describe_csw(struct lgm_monitor_spec *spec)
{
	static const uint64_t clocks_hz[] = { 348390000, 278708000, 696768000 };
	struct lgm_timing timing = { 0, { 2880, 2928, 2960, 3040 }, { 1800, 1803, 1809, 1910 } };

	for (size_t i = 0; i < ARRAY_SIZE(clocks_hz); i++) {
		timing.clock_hz = clocks_hz[i];
		lgm_screen_add(&spec->screen, &timing);
	}
	spec->native = (struct lgm_mode){ spec->screen.timings[0], 60, .hsync_positive = true };
	spec->screen.built_in = true;
	spec->csw = true;
}

static bool take_word(const char **text, const char *word)
{
	if (strncmp(*text, word, strlen(word)) != 0)
		return false;
	*text += strlen(word);
	return true;
}

static bool parse_screen(struct lgm_monitor_spec *spec, const char **text,
			 struct lgm_dc_text *error)
{
	if (take_word(text, "hex="))
		return parse_edid(spec, text, error);

	if (take_word(text, "csw")) {
		if (spec->connector != LGM_CONNECTOR_DP)
			return lgm_dc_refuse(error, "'csw' is only for DisplayPort outputs");
		describe_csw(spec);
		return !**text || **text == ':' || lgm_dc_refuse(error, SYNTAX);
	}

	if (!parse_mode(&spec->native, text, error))
		return false;
	lgm_screen_add(&spec->screen, &spec->native.timing);
	lgm_screen_add_scaler(&spec->screen);
	spec->screen.scdc = spec->screen.max_clock_hz > LGM_HDMI_SCRAMBLE_HZ;
	return true;
}

bool lgm_monitor_parse(struct lgm_monitor_spec *spec, enum lgm_connector connector,
		       const char *description, struct lgm_dc_text *error)
{
	*spec = (struct lgm_monitor_spec){
		.present = strcmp(description, "none") != 0,
		.connector = connector,
		.dp_lanes = LGM_DP_MAX_LANES,
		.dp_rate = LGM_DP_RATE_5_4,
		.dp_cable_rate = LGM_DP_RATE_5_4,
		.dp_swing = 1,
	};
	if (!spec->present)
		return true;
	if (!parse_screen(spec, &description, error))
		return false;

	while (take_char(&description, ':')) {
		size_t length = strcspn(description, ":");

		if (!parse_option(spec, description, length, error))
			return false;
		description += length;
	}
	if (spec->dp_old && spec->dp_rate > LGM_DP_RATE_2_7)
		spec->dp_rate = LGM_DP_RATE_2_7;
	return true;
}

void lgm_monitor_init(struct lgm_monitor *monitor, const struct lgm_monitor_spec *spec)
{
	bool dp = spec->connector == LGM_CONNECTOR_DP;

	*monitor = (struct lgm_monitor){ .spec = *spec, .dp.power = spec->dp_sleepy ? 2 : 1 };
	if (spec->present)
		lgm_edid_make(monitor->edid, spec);
	if (spec->edid_fault == LGM_EDID_LATE) {
		monitor->ddc.misses = dp ? 1 : LATE_DDC_MISSES;
		monitor->dp.misses = LATE_AUX_MISSES;
	}
}
