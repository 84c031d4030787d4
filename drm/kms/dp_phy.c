// SPDX-License-Identifier: GPL-2.0-or-later
/* The DisplayPort PHY of the 2K3000, which also clocks its pipe and its AUX channel. */

#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/iopoll.h>
#include <linux/log2.h>

#include "kms/dp.h"

#define PHY_LANES		4
#define LEVEL_SETTLE_MS		100
#define READY_TIMEOUT_US	USEC_PER_SEC
#define DIVIDER_FRACTION_BITS	16

/* The code for DisplayPort's swing level 0; each level above is one less. */
#define SWING_LEVEL0_CODE	4

bool loonggpu_dp_phy_running(struct loonggpu_kms *kms, unsigned int port)
{
	u32 ready = dc_read(kms, LGPU_DP_PHY_STATUS, port) & LGPU_DP_PHY_STATUS_READY;

	return ready == LGPU_DP_PHY_STATUS_READY &&
	       dc_read(kms, LGPU_DP_PHY0, port) & LGPU_DP_PHY0_TRANSMIT;
}

/* Starts a PHY, or restarts it with other settings. Returns 0 or -ETIMEDOUT. */
int loonggpu_dp_phy_start(struct loonggpu_kms *kms, unsigned int port,
			  const struct loonggpu_dp_link *link, unsigned int swing)
{
	u32 divider = link->divider;
	u32 rate = link->rate == LOONGGPU_DP_RBR ? LGPU_DP_PHY_RATE_1_62 :
		   link->rate == LOONGGPU_DP_HBR ? LGPU_DP_PHY_RATE_2_7 : LGPU_DP_PHY_RATE_5_4;
	u32 swings = 0;
	bool running;

	for (unsigned int lane = 0; lane < PHY_LANES; lane++)
		swings |= swing << LGPU_DP_PHY7_SWING_SHIFT(lane);

	dc_update(kms, LGPU_DP_PHY11, port, 0, LGPU_DP_PHY11_SWING_CONTROL);
	dc_update(kms, LGPU_DP_PHY0, port, LGPU_DP_PHY0_RATE | LGPU_DP_PHY0_LANES_LOG2,
		  LGPU_DP_PHY0_APPLY_LEVELS | FIELD_PREP(LGPU_DP_PHY0_RATE, rate) |
		  FIELD_PREP(LGPU_DP_PHY0_LANES_LOG2, ilog2(link->lanes)));

	dc_write(kms, LGPU_DP_PHY7, port, swings);
	msleep(LEVEL_SETTLE_MS);
	dc_write(kms, LGPU_DP_PHY2, port, LGPU_DP_PHY2_LOW_BITS);
	msleep(LEVEL_SETTLE_MS);

	dc_write(kms, LGPU_DP_PHY12, port, 0);
	dc_write(kms, LGPU_DP_PHY12, port,
		 LGPU_DP_PHY12_ENABLE |
		 FIELD_PREP(LGPU_DP_PHY12_INTEGER, divider >> DIVIDER_FRACTION_BITS) |
		 FIELD_PREP(LGPU_DP_PHY12_FRACTION, divider & (BIT(DIVIDER_FRACTION_BITS) - 1)));

	dc_update(kms, LGPU_DP_PHY0, port, LGPU_DP_PHY0_TRANSMIT, 0);
	dc_update(kms, LGPU_DP_PHY0, port, 0, LGPU_DP_PHY0_TRANSMIT);

	return read_poll_timeout(loonggpu_dp_phy_running, running, running, 100, READY_TIMEOUT_US,
				 false, kms, port);
}

static void dp_phy_change_level(struct loonggpu_kms *kms, u64 reg, unsigned int port, u32 value)
{
	if (dc_read(kms, reg, port) == value)
		return;

	dc_write(kms, reg, port, value);
	msleep(LEVEL_SETTLE_MS);
}

/* @train_set has each lane's levels, as in the DPCD's TRAINING_LANEx_SET. */
void loonggpu_dp_phy_set_levels(struct loonggpu_kms *kms, unsigned int port,
				const u8 *train_set, unsigned int lanes, bool full_swing)
{
	u32 swings = 0, emphases = 0;

	for (unsigned int lane = 0; lane < lanes; lane++) {
		u32 swing = FIELD_GET(DP_TRAIN_VOLTAGE_SWING_MASK, train_set[lane]);
		u32 emphasis = FIELD_GET(DP_TRAIN_PRE_EMPHASIS_MASK, train_set[lane]);

		swings |= (SWING_LEVEL0_CODE - swing) << LGPU_DP_PHY7_SWING_SHIFT(lane);
		emphases |= emphasis << LGPU_DP_PHY2_PREEMPHASIS_SHIFT(lane);
	}

	dp_phy_change_level(kms, LGPU_DP_PHY7, port, full_swing ? LOONGGPU_DP_SWING_FULL : swings);
	dp_phy_change_level(kms, LGPU_DP_PHY2, port, emphases | LGPU_DP_PHY2_LOW_BITS);
}
