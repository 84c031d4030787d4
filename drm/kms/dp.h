/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of a DisplayPort output. */
#ifndef LOONGGPU_KMS_DP_H
#define LOONGGPU_KMS_DP_H

#include <drm/display/drm_dp_helper.h>

#include "hw/dp.h"
#include "kms/output.h"

/* The stepping whose AUX engine is set up differently. */
#define LOONGGPU_DP_REVISION_CA		0x01

/* The vendor's drivers read no more of the DPCD at a time, and need no more of its start. */
#define LOONGGPU_DPCD_READ_BYTES	6

/* Codes for the PHY's voltage swing. */
#define LOONGGPU_DP_SWING_FULL		0
#define LOONGGPU_DP_SWING_LEAST		7

/**
 * struct loonggpu_aux - a DisplayPort AUX channel
 * @base: for the DPCD helpers; its hw_mutex guards the registers and the members below
 * @kms: the controller
 * @port: the index of its registers
 * @silent: the last request went unanswered
 * @edid_valid: @edid has been read
 * @edid_offset: where the next read of the I2C bus starts
 * @edid: kept, because reading it takes a third of a second
 */
struct loonggpu_aux {
	struct drm_dp_aux base;
	struct loonggpu_kms *kms;
	unsigned int port;
	bool silent;
	bool edid_valid;
	u8 edid_offset;
	u8 edid[LOONGGPU_EDID_COPY_SIZE];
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
void loonggpu_aux_forget_edid(struct loonggpu_aux *aux);

/* dp_phy.c */
bool loonggpu_dp_phy_running(struct loonggpu_kms *kms, unsigned int port);
int loonggpu_dp_phy_start(struct loonggpu_kms *kms, unsigned int port,
			  const struct loonggpu_dp_link *link, unsigned int swing);
void loonggpu_dp_phy_set_levels(struct loonggpu_kms *kms, unsigned int port,
				const u8 *train_set, unsigned int lanes, bool full_swing);

/* dp_train.c */
int loonggpu_dp_train(struct loonggpu_aux *aux, const struct loonggpu_dp_link *link,
		      const u8 dpcd[DP_RECEIVER_CAP_SIZE]);

#endif
