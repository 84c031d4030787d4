/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_DP_AUX_H
#define LOONGGPU_KMS_DP_AUX_H

#include <drm/display/drm_dp_helper.h>

struct loonggpu_kms;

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

void loonggpu_aux_init(struct loonggpu_aux *aux, struct loonggpu_kms *kms, unsigned int port);
void loonggpu_aux_start(struct loonggpu_aux *aux);
bool loonggpu_aux_probe(struct loonggpu_aux *aux, enum loonggpu_aux_patience patience);
int loonggpu_aux_read_edid(struct loonggpu_aux *aux, u8 *edid);

#endif
