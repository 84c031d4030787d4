// SPDX-License-Identifier: GPL-2.0-or-later
/* Boot firmware lights a built-in DisplayPort panel, on the fastest link that the panel has. */
#include "hw/dp.h"
#include "state.h"

#define DPCD_RATE	0x100
#define DPCD_LANES	0x101

static uint32_t msa_pair(unsigned int h, unsigned int v)
{
	return LGPU_FIELD_PREP(LGPU_DP_MSA_H, h) | LGPU_FIELD_PREP(LGPU_DP_MSA_V, v);
}

static void start_link(struct lgm_dc *dc, unsigned int port, struct lgm_monitor *panel)
{
	unsigned int rate = panel->spec.dp_rate, lanes = panel->spec.dp_lanes;
	unsigned int phy_rate = rate == LGM_DP_RATE_5_4 ? LGPU_DP_PHY_RATE_5_4 :
				rate == LGM_DP_RATE_2_7 ? LGPU_DP_PHY_RATE_2_7 :
							  LGPU_DP_PHY_RATE_1_62;

	DC_WORD(dc, DP_PHY0, port) = LGPU_DP_PHY0_TRANSMIT | LGPU_DP_PHY0_APPLY_LEVELS |
				     LGPU_FIELD_PREP(LGPU_DP_PHY0_RATE, phy_rate) |
				     LGPU_FIELD_PREP(LGPU_DP_PHY0_LANES_LOG2, lanes / 2);
	DC_WORD(dc, DP_LINK1, port) = LGPU_FIELD_PREP(LGPU_DP_LINK1_RATE, rate) |
				      LGPU_FIELD_PREP(LGPU_DP_LINK1_LANES, lanes);
	DC_WORD(dc, DP_LINK4, port) = LGPU_DP_TU_DATA_MAX;
	DC_WORD(dc, DP_SDP0, port) = LGPU_DP_SDP0_STREAM;
	DC_WORD(dc, DP_LINK0, port) = LGPU_DP_LINK0_BASE | LGPU_DP_LINK0_ENABLE |
				      LGPU_DP_LINK0_VIDEO;

	lgm_dpcd_write(panel, DPCD_RATE, rate);
	lgm_dpcd_write(panel, DPCD_LANES, lanes);
	panel->dp.power = 1;
	panel->dp.saw_pattern1 = true;
	panel->dp.clock_recovered = true;
	panel->dp.equalised = true;
}

bool lgm_dc_boot_dp_panel(struct lgm_dc *dc, unsigned int port, struct lgm_timing *t)
{
	struct lgm_monitor *panel = lgm_dc_monitor_on(dc, LGM_CONNECTOR_DP, port);
	unsigned int sync_lines;
	uint64_t divider;

	if (!panel->spec.screen.built_in)
		return false;

	*t = panel->spec.screen.timings[0];
	t->h.active &= ~7U;
	start_link(dc, port, panel);

	divider = (LGPU_DP_PHY12_INPUT_KHZ * 1000ULL << 16) / t->clock_hz;
	DC_WORD(dc, DP_PHY12, port) = LGPU_DP_PHY12_ENABLE |
				      LGPU_FIELD_PREP(LGPU_DP_PHY12_INTEGER, divider >> 16) |
				      LGPU_FIELD_PREP(LGPU_DP_PHY12_FRACTION, divider & 0xffff);
	dc->hw.dp[port] = (struct lgm_dc_dp){
		.msa_start = msa_pair(t->h.total - t->h.sync_start, t->v.total - t->v.sync_start),
		.msa_total = msa_pair(t->h.total, t->v.total),
		.msa_active = msa_pair(t->h.active, t->v.active),
		.msa_sync_width = msa_pair(t->h.sync_end - t->h.sync_start,
					   t->v.sync_end - t->v.sync_start),
		.clock_serial = ++dc->hw.clock_serial,
	};

	sync_lines = lgm_dp_panel_sync_lines(t, panel->spec.dp_rate) + 1;
	t->v.sync_end = t->v.total - 1;
	if (t->v.sync_start + sync_lines > t->v.sync_end)
		t->v.sync_start = t->v.sync_end - sync_lines;
	return true;
}
