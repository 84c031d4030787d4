/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of a DisplayPort output. */
#ifndef LOONGGPU_KMS_DP_H
#define LOONGGPU_KMS_DP_H

#include <drm/display/drm_dp_helper.h>

#include "hw/dp.h"
#include "kms/output.h"

/* Codes for the PHY's voltage swing. */
#define LOONGGPU_DP_SWING_FULL		0
#define LOONGGPU_DP_SWING_LEAST		7

/**
 * struct loonggpu_aux - a DisplayPort AUX channel
 * @base: for the DPCD helpers; its hw_mutex guards the registers
 * @kms: the controller
 * @port: the index of its registers
 * @silent: the last request went unanswered
 */
struct loonggpu_aux {
	struct drm_dp_aux base;
	struct loonggpu_kms *kms;
	unsigned int port;
	bool silent;
};

enum loonggpu_aux_patience {
	LOONGGPU_AUX_GLANCE,	/* one request */
	LOONGGPU_AUX_WAKE,	/* enough requests for a sink that is asleep */
	LOONGGPU_AUX_WAIT,	/* and a fifth of a second for one that is slow */
};

/* dp_aux.c */
void loonggpu_aux_init(struct loonggpu_aux *aux, struct loonggpu_kms *kms, unsigned int port);
void loonggpu_aux_start(struct loonggpu_aux *aux);
bool loonggpu_aux_probe(struct loonggpu_aux *aux, enum loonggpu_aux_patience patience);
int loonggpu_aux_read_edid(struct loonggpu_aux *aux, u8 *edid);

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
