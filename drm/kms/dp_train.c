// SPDX-License-Identifier: GPL-2.0-or-later
/* DisplayPort link training. The waits are the vendor's, and longer than any sink may ask. */

#include <linux/delay.h>

#include "kms/dp.h"

#define STEP_US			10000
#define EQUALISE_US		40000
#define ROUNDS			5

static int train_write(struct loonggpu_aux *aux, unsigned int address, u8 value)
{
	return min_t(ssize_t, drm_dp_dpcd_writeb(&aux->base, address, value), 0);
}

static int train_write_and_wait(struct loonggpu_aux *aux, unsigned int address, u8 value)
{
	int ret = train_write(aux, address, value);

	fsleep(STEP_US);
	return ret;
}

static int train_set_link(struct loonggpu_aux *aux, const struct loonggpu_dp_link *link)
{
	u8 lanes = link->lanes | DP_LANE_COUNT_ENHANCED_FRAME_EN;

	/* A sink that is going to sleep or waking need not answer. */
	train_write_and_wait(aux, DP_SET_POWER, DP_SET_POWER_D3);
	train_write_and_wait(aux, DP_SET_POWER, DP_SET_POWER_D0);

	return train_write_and_wait(aux, DP_SET_POWER, DP_SET_POWER_D0) ?:
	       train_write(aux, DP_LINK_BW_SET, drm_dp_link_rate_to_bw_code(link->rate)) ?:
	       train_write(aux, DP_LANE_COUNT_SET, lanes) ?:
	       train_write(aux, DP_DOWNSPREAD_CTRL, DP_SPREAD_AMP_0_5) ?:
	       train_write(aux, DP_LANE_COUNT_SET, lanes);
}

/* Drives each lane as the sink asks in @status, and tells it so. */
static int train_set_levels(struct loonggpu_aux *aux, unsigned int lanes, bool full_swing,
			    const u8 status[DP_LINK_STATUS_SIZE])
{
	u8 train_set[4];
	int ret = 0;

	for (unsigned int lane = 0; lane < lanes; lane++) {
		u8 swing = drm_dp_get_adjust_request_voltage(status, lane);
		u8 emphasis = drm_dp_get_adjust_request_pre_emphasis(status, lane);

		if (swing == DP_TRAIN_VOLTAGE_SWING_LEVEL_3)
			swing |= DP_TRAIN_MAX_SWING_REACHED;
		if (emphasis == DP_TRAIN_PRE_EMPH_LEVEL_3)
			emphasis |= DP_TRAIN_MAX_PRE_EMPHASIS_REACHED;
		train_set[lane] = swing | emphasis;
	}

	loonggpu_dp_phy_set_levels(aux->kms, aux->port, train_set, lanes, full_swing);

	for (unsigned int lane = 0; !ret && lane < lanes; lane++)
		ret = train_write(aux, DP_TRAINING_LANE0_SET + lane, train_set[lane]);
	return ret;
}

/* Follows the sink's requests until @done says that it has locked onto the pattern. */
static int train_phase(struct loonggpu_aux *aux, unsigned int lanes, bool full_swing,
		       unsigned int wait_us,
		       bool (*done)(const u8 status[DP_LINK_STATUS_SIZE], int lanes))
{
	u8 status[DP_LINK_STATUS_SIZE];
	int ret;

	fsleep(wait_us);
	ret = drm_dp_dpcd_read_link_status(&aux->base, status);

	for (unsigned int round = 0; ret >= 0 && round < ROUNDS; round++) {
		ret = train_set_levels(aux, lanes, full_swing, status);
		if (ret)
			break;

		fsleep(wait_us);
		ret = drm_dp_dpcd_read_link_status(&aux->base, status);
		if (ret >= 0 && done(status, lanes))
			return 0;
	}

	return ret < 0 ? ret : -ENOLINK;
}

static int train_clock(struct loonggpu_aux *aux, unsigned int lanes, bool full_swing)
{
	return train_write(aux, DP_TRAINING_PATTERN_SET,
			   DP_TRAINING_PATTERN_1 | DP_LINK_SCRAMBLING_DISABLE) ?:
	       train_phase(aux, lanes, full_swing, STEP_US, drm_dp_clock_recovery_ok);
}

static int train_equalise(struct loonggpu_aux *aux, unsigned int lanes, bool full_swing,
			  bool pattern3)
{
	int ret = train_write(aux, DP_TRAINING_PATTERN_SET, DP_LINK_SCRAMBLING_DISABLE |
			      (pattern3 ? DP_TRAINING_PATTERN_3 : DP_TRAINING_PATTERN_2));

	if (ret)
		return ret;

	dc_write(aux->kms, LGPU_DP_LINK0, aux->port, LGPU_DP_LINK0_BASE | LGPU_DP_LINK0_ENABLE |
		 (pattern3 ? LGPU_DP_LINK0_PATTERN3 : LGPU_DP_LINK0_PATTERN2));
	return train_phase(aux, lanes, full_swing, EQUALISE_US, drm_dp_channel_eq_ok);
}

/* The link must be sending pattern 1. Returns -ENOLINK if the sink does not lock. */
int loonggpu_dp_train(struct loonggpu_aux *aux, const struct loonggpu_dp_link *link,
		      const u8 dpcd[DP_RECEIVER_CAP_SIZE])
{
	/* The later vendor driver does not trust an old sink's request for less. */
	bool full_swing = dpcd[DP_DPCD_REV] < DP_DPCD_REV_12;
	int ret = train_set_link(aux, link) ?: train_clock(aux, link->lanes, full_swing) ?:
		  train_equalise(aux, link->lanes, full_swing, drm_dp_tps3_supported(dpcd));

	train_write_and_wait(aux, DP_TRAINING_PATTERN_SET, DP_TRAINING_PATTERN_DISABLE);
	return ret;
}
