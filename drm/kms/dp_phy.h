/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_DP_PHY_H
#define LOONGGPU_KMS_DP_PHY_H

#include "kms/dp_aux.h"
#include "kms/dp_link.h"

/* Codes for the PHY's voltage swing. */
#define LOONGGPU_DP_SWING_FULL		0
#define LOONGGPU_DP_SWING_LEAST		7

/* dp_phy.c */
bool loonggpu_dp_phy_running(struct loonggpu_kms *kms, unsigned int port);
int loonggpu_dp_phy_start(struct loonggpu_kms *kms, unsigned int port,
			  const struct loonggpu_dp_link *link, unsigned int swing);
void loonggpu_dp_phy_set_levels(struct loonggpu_kms *kms, unsigned int port,
				const u8 *train_set, unsigned int lanes);

/* dp_train.c */
int loonggpu_dp_train(struct loonggpu_aux *aux, const struct loonggpu_dp_link *link,
		      const u8 dpcd[DP_RECEIVER_CAP_SIZE]);

#endif
