// SPDX-License-Identifier: GPL-2.0-or-later
/* A monitor's description, and the signals that it can show. */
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
#define CLOCK_STEP_HZ		10000000	/* of an EDID's range limits */

#define ANY_CONNECTOR		(~0U)
#define ONLY(connector)		(1U << LGM_CONNECTOR_##connector)

enum setting { DVI, EDID, LANES, RATE, CABLE_RATE, SWING, DEFER };

static const struct option {
	const char *text;
	unsigned int connectors;
	enum setting setting;
	unsigned int value;
} options[] = {
	{ "dvi", ONLY(HDMI), DVI, true },
	{ "edid=none", ANY_CONNECTOR, EDID, LGM_EDID_NONE },
	{ "edid=bad-checksum", ANY_CONNECTOR, EDID, LGM_EDID_BAD_CHECKSUM },
	{ "edid=bad-header", ANY_CONNECTOR, EDID, LGM_EDID_BAD_HEADER },
	{ "edid=bad-extension", ANY_CONNECTOR, EDID, LGM_EDID_BAD_EXTENSION },
	{ "edid=noise", ANY_CONNECTOR, EDID, LGM_EDID_NOISE },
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
};

static void apply_option(struct lgm_monitor_spec *spec, const struct option *option)
{
	switch (option->setting) {
	case DVI:
		spec->dvi = option->value;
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
		return lgm_dc_refuse(error, "a monitor is 'none' or WIDTHxHEIGHT[@HZ][:OPTION]...");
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
	if (!parse_mode(&spec->native, &description, error))
		return false;

	while (take_char(&description, ':')) {
		size_t length = strcspn(description, ":");

		if (!parse_option(spec, description, length, error))
			return false;
		description += length;
	}
	return true;
}

void lgm_monitor_init(struct lgm_monitor *monitor, const struct lgm_monitor_spec *spec)
{
	*monitor = (struct lgm_monitor){ .spec = *spec, .dp.power = 1 };
	if (spec->present)
		lgm_edid_make(monitor->edid, spec);
}

uint64_t lgm_monitor_max_clock_hz(const struct lgm_monitor_spec *spec)
{
	uint64_t clock_hz = spec->native.timing.clock_hz;

	/* Every monitor takes the standard modes up to 1280x720 that fit on it. */
	if (clock_hz < 80000000)
		clock_hz = 80000000;
	return (clock_hz + CLOCK_STEP_HZ - 1) / CLOCK_STEP_HZ * CLOCK_STEP_HZ;
}

unsigned int lgm_monitor_max_refresh(const struct lgm_monitor_spec *spec)
{
	return spec->native.refresh > 75 ? spec->native.refresh + 10 : 85;
}

bool lgm_monitor_in_range(const struct lgm_monitor_spec *spec, const struct lgm_timing *timing)
{
	uint64_t millihertz = lgm_timing_millihertz(timing);

	return timing->h.active <= spec->native.timing.h.active &&
	       timing->v.active <= spec->native.timing.v.active &&
	       timing->clock_hz * 100 <=
			lgm_monitor_max_clock_hz(spec) * (100 + LGM_CLOCK_TOLERANCE_PERCENT) &&
	       millihertz >= LGM_MONITOR_MIN_REFRESH * 1000ULL &&
	       millihertz <= lgm_monitor_max_refresh(spec) * 1000ULL;
}
