/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The HDMI link block, for the two PHYs' use. */
#ifndef LOONGGPU_KMS_HDMI_H
#define LOONGGPU_KMS_HDMI_H

#include "kms/output.h"

void loonggpu_hdmi_reset_link(struct loonggpu_output *output);
void loonggpu_hdmi_set_zone(struct loonggpu_output *output);
bool loonggpu_hdmi_detect(struct loonggpu_output *output);
enum drm_mode_status loonggpu_hdmi_configure(struct loonggpu_output *output,
					     const struct drm_display_mode *mode,
					     struct loonggpu_signal *signal);
void loonggpu_hdmi_set_packets(struct loonggpu_output *output,
			       const struct loonggpu_hdmi_signal *hdmi);
bool loonggpu_hdmi_in_step(struct loonggpu_output *output, const struct loonggpu_signal *signal);

#endif
