// SPDX-License-Identifier: GPL-2.0-or-later
/* A DisplayPort source: its main link and PHY. */
#include "hw/dp.h"

#include "state.h"

#define BYTES_PER_PIXEL		3
#define PANEL_SYNC_SYMBOLS	131072
/* The later vendor driver's limit, and its step for the CSW panel's pixel divider */
#define CAUTIOUS_TU_DATA	53
#define CSW_FRACTION_STEP	10000

static void link0_write(struct lgm_dc *dc, unsigned int port, uint32_t value)
{
	/* A reset drops the signal for a moment, and keeps the registers. */
	if (value & LGPU_DP_LINK0_RESET)
		lgm_dp_sink_receive(lgm_dc_monitor_on(dc, LGM_CONNECTOR_DP, port),
				    &(struct lgm_dp_lanes){ .on = false });
	if ((value & LGPU_DP_LINK0_RESET) && port == 0)
		dc->hw.laptop.converter.announced = value & LGPU_DP_LINK0_CONVERTER;
	DC_WORD(dc, DP_LINK0, port) = value & ~LGPU_DP_LINK0_RESET;
}

static void msa_load_write(struct lgm_dc *dc, unsigned int port, uint32_t value)
{
	struct lgm_dc_dp *dp = &dc->hw.dp[port];

	if (value & LGPU_DP_MSA_LOAD_NOW) {
		dp->msa_start = DC_WORD(dc, DP_MSA_START, port);
		dp->msa_total = DC_WORD(dc, DP_MSA_TOTAL, port);
		dp->msa_active = DC_WORD(dc, DP_MSA_ACTIVE, port);
		dp->msa_sync_width = DC_WORD(dc, DP_MSA_SYNC_WIDTH, port);
	}
}

static void divider_write(struct lgm_dc *dc, unsigned int port, uint32_t value)
{
	DC_WORD(dc, DP_PHY12, port) = value;
	dc->hw.dp[port].clock_serial = ++dc->hw.clock_serial;
}

static uint32_t phy_status_read(struct lgm_dc *dc, unsigned int port)
{
	return DC_WORD(dc, DP_PHY0, port) & LGPU_DP_PHY0_TRANSMIT ? LGPU_DP_PHY_STATUS_READY : 0;
}

const struct lgm_dc_register lgm_dc_dp_registers[] = {
	{ LGM_DC_NAMED(DP_LINK0), .write = link0_write },
	{ LGM_DC_NAMED(DP_LINK1) },
	{ LGM_DC_NAMED(DP_LINK4) },
	{ LGM_DC_NAMED(DP_SDP0) },
	{ LGM_DC_NAMED(DP_SDP5) },
	{ LGM_DC_NAMED(DP_SDP7) },
	{ LGM_DC_NAMED(DP_MSA_LOAD), .write = msa_load_write },
	{ LGM_DC_NAMED(DP_MSA_START) },
	{ LGM_DC_NAMED(DP_MSA_TOTAL) },
	{ LGM_DC_NAMED(DP_MSA_ACTIVE) },
	{ LGM_DC_NAMED(DP_MSA_SYNC_WIDTH) },
	{ LGM_DC_NAMED(DP_PHY0) },
	{ LGM_DC_NAMED(DP_PHY2) },
	{ LGM_DC_NAMED(DP_PHY7) },
	{ LGM_DC_NAMED(DP_PHY11) },
	{ LGM_DC_NAMED(DP_PHY12), .write = divider_write },
	{ LGM_DC_NAMED(DP_PHY_STATUS), .read = phy_status_read },
	{}
};

uint64_t lgm_dc_dp_clock_hz(struct lgm_dc *dc, unsigned int port)
{
	uint32_t divider = DC_WORD(dc, DP_PHY12, port);
	uint64_t integer = LGPU_FIELD_GET(LGPU_DP_PHY12_INTEGER, divider);

	if (!phy_status_read(dc, port) || !(divider & LGPU_DP_PHY12_ENABLE) || !integer)
		return 0;
	return (LGPU_DP_PHY12_INPUT_KHZ * 1000ULL << 16) /
	       (integer << 16 | LGPU_FIELD_GET(LGPU_DP_PHY12_FRACTION, divider));
}

static unsigned int weakest_swing(uint32_t phy7, unsigned int lanes)
{
	static const uint8_t levels[8] = { 3, 3, 2, 1, 0, 0, 0, 0 };
	unsigned int weakest = 3;

	for (unsigned int lane = 0; lane < lanes; lane++) {
		unsigned int level = levels[phy7 >> LGPU_DP_PHY7_SWING_SHIFT(lane) & 7];

		if (level < weakest)
			weakest = level;
	}
	return weakest;
}

static unsigned int pattern(uint32_t link0)
{
	if (link0 & LGPU_DP_LINK0_PATTERN1)
		return 1;
	if (link0 & LGPU_DP_LINK0_PATTERN2)
		return 2;
	return link0 & LGPU_DP_LINK0_PATTERN3 ? 3 : 0;
}

struct lgm_dp_lanes lgm_dc_dp_lanes(struct lgm_dc *dc, unsigned int port)
{
	static const uint8_t dpcd_rates[8] = { 0x06, 0x08, 0x09, 0x0a, 0x0c, 0x10, 0x14, 0x1e };
	uint32_t link0 = DC_WORD(dc, DP_LINK0, port), phy0 = DC_WORD(dc, DP_PHY0, port);
	unsigned int count = 1U << LGPU_FIELD_GET(LGPU_DP_PHY0_LANES_LOG2, phy0);

	return (struct lgm_dp_lanes){
		.on = (phy0 & LGPU_DP_PHY0_TRANSMIT) && (link0 & LGPU_DP_LINK0_ENABLE),
		.rate = dpcd_rates[LGPU_FIELD_GET(LGPU_DP_PHY0_RATE, phy0)],
		.count = count,
		.pattern = pattern(link0),
		.swing = weakest_swing(DC_WORD(dc, DP_PHY7, port), count),
	};
}

void lgm_dc_dp_settle(struct lgm_dc *dc, unsigned int port)
{
	struct lgm_dp_lanes lanes = lgm_dc_dp_lanes(dc, port);

	lgm_dp_sink_receive(lgm_dc_monitor_on(dc, LGM_CONNECTOR_DP, port), &lanes);
}

static uint32_t msa_pair(unsigned int h, unsigned int v)
{
	return LGPU_FIELD_PREP(LGPU_DP_MSA_H, h) | LGPU_FIELD_PREP(LGPU_DP_MSA_V, v);
}

/* The pipe's vertical sync may be wider than the stream's, as it is on laptops. */
static bool msa_start_matches(const struct lgm_dc_dp *dp, const struct lgm_timing *t)
{
	unsigned int start = t->v.total - LGPU_FIELD_GET(LGPU_DP_MSA_V, dp->msa_start);

	return LGPU_FIELD_GET(LGPU_DP_MSA_H, dp->msa_start) == t->h.total - t->h.sync_start &&
	       start >= t->v.active && start < t->v.total &&
	       (t->v.sync_start == start || (t->v.sync_start < start && lgm_sync_ends_last(&t->v)));
}

static bool msa_matches(const struct lgm_dc_dp *dp, const struct lgm_timing *t)
{
	return dp->msa_active == msa_pair(t->h.active, t->v.active) &&
	       dp->msa_total == msa_pair(t->h.total, t->v.total) &&
	       msa_start_matches(dp, t) &&
	       LGPU_FIELD_GET(LGPU_DP_MSA_H, dp->msa_sync_width) ==
			t->h.sync_end - t->h.sync_start &&
	       LGPU_FIELD_GET(LGPU_DP_MSA_V, dp->msa_sync_width);
}

static const char *stream_fault(struct lgm_dc *dc, unsigned int port,
				const struct lgm_dp_lanes *lanes, const struct lgm_timing *timing)
{
	uint64_t tu_data = LGPU_FIELD_GET(LGPU_DP_LINK4_TU_DATA, DC_WORD(dc, DP_LINK4, port));
	uint64_t link_bytes = (uint64_t)lanes->rate * LGM_DP_RATE_UNIT_HZ * lanes->count;
	uint64_t clock_hz = lgm_dc_dp_clock_hz(dc, port);
	uint32_t link1 = DC_WORD(dc, DP_LINK1, port);

	if (LGPU_FIELD_GET(LGPU_DP_LINK1_RATE, link1) != lanes->rate ||
	    LGPU_FIELD_GET(LGPU_DP_LINK1_LANES, link1) != lanes->count)
		return "the DP link and its PHY differ in rate or lanes";
	if (LGPU_FIELD_GET(LGPU_DP_LINK1_DEPTH, link1) != LGPU_DP_DEPTH_8BPC)
		return "the monitor takes only 8 bits a colour";
	if (!lgm_clocks_agree(clock_hz, timing->clock_hz))
		return "the DP PHY's pixel clock is not the pipe's";
	/* Whole kHz, as the divider overshoots a little. */
	if (tu_data > LGPU_DP_TU_SIZE ||
	    clock_hz / 1000 * BYTES_PER_PIXEL * LGPU_DP_TU_SIZE > tu_data * (link_bytes / 1000))
		return "the DP transfer unit does not carry the pixel rate";
	if (!lgm_dc_all_set(DC_WORD(dc, DP_SDP0, port), LGPU_DP_SDP0_STREAM) ||
	    !msa_matches(&dc->hw.dp[port], timing))
		return "the DP stream attributes are not the pipe's timings";
	return NULL;
}

unsigned int lgm_dp_panel_sync_lines(const struct lgm_timing *timing, unsigned int rate)
{
	/* Whole kHz, as the divider overshoots a little. */
	return PANEL_SYNC_SYMBOLS * (timing->clock_hz / 1000) /
	       ((uint64_t)rate * (LGM_DP_RATE_UNIT_HZ / 1000) * timing->h.total);
}

/* The worst that the vendor's drivers' precautions may mean. */
static const char *quirk_fault(struct lgm_dc *dc, unsigned int port,
			       const struct lgm_dp_lanes *lanes, const struct lgm_timing *timing)
{
	const struct lgm_monitor_spec *spec = &lgm_dc_monitor_on(dc, LGM_CONNECTOR_DP, port)->spec;
	uint32_t fraction = LGPU_FIELD_GET(LGPU_DP_PHY12_FRACTION, DC_WORD(dc, DP_PHY12, port));
	uint32_t tu_data = LGPU_FIELD_GET(LGPU_DP_LINK4_TU_DATA, DC_WORD(dc, DP_LINK4, port));
	unsigned int sync_lines = timing->v.sync_end - timing->v.sync_start;

	if (spec->screen.built_in && sync_lines < lgm_dp_panel_sync_lines(timing, lanes->rate))
		return "the panel flickers, as the pipe's vertical sync is too short";
	if ((spec->csw || spec->dp_strict) && tu_data > CAUTIOUS_TU_DATA)
		return "the DP transfer unit has more than 53 data symbols";
	if (spec->csw && (lanes->rate != LGM_DP_RATE_2_7 || lanes->count != LGM_DP_MAX_LANES))
		return "the CSW panel needs 2.7 Gbit/s on four lanes";
	if (spec->csw && fraction % CSW_FRACTION_STEP)
		return "the CSW panel needs a pixel divider whose fraction is a multiple of 10000";
	if (spec->dp_strict && !lgm_dc_all_set(DC_WORD(dc, DP_PHY2, port), LGPU_DP_PHY2_LOW_BITS))
		return "the low bits of DP_PHY2 are clear";
	return NULL;
}

const char *lgm_dc_dp_fault(struct lgm_dc *dc, unsigned int port, const struct lgm_timing *timing)
{
	struct lgm_dp_lanes lanes = lgm_dc_dp_lanes(dc, port);
	const char *fault;

	if (!lanes.on)
		return "the DP link or its PHY is off";
	if (lanes.pattern || !(DC_WORD(dc, DP_LINK0, port) & LGPU_DP_LINK0_VIDEO))
		return "the DP link is not sending video";
	fault = lgm_dp_sink_fault(lgm_dc_monitor_on(dc, LGM_CONNECTOR_DP, port));
	if (!fault)
		fault = stream_fault(dc, port, &lanes, timing);
	return fault ? fault : quirk_fault(dc, port, &lanes, timing);
}

/* Firmware leaves the PHY running, which is what the AUX channel needs. */
void lgm_dc_dp_boot(struct lgm_dc *dc, unsigned int port)
{
	DC_WORD(dc, DP_PHY0, port) = LGPU_DP_PHY0_TRANSMIT | LGPU_DP_PHY0_APPLY_LEVELS |
				     LGPU_FIELD_PREP(LGPU_DP_PHY0_LANES_LOG2, 2);
	DC_WORD(dc, DP_PHY11, port) = LGPU_DP_PHY11_SWING_CONTROL;
	DC_WORD(dc, DP_AUX_CTRL, port) = LGPU_DP_AUX_CTRL_ENABLE;
	DC_WORD(dc, DP_AUX_MODE, port) = LGPU_DP_AUX_MODE_DEFAULT;
	DC_WORD(dc, DP_AUX_TIMING0, port) = LGPU_DP_AUX_TIMING0_DEFAULT;
}
