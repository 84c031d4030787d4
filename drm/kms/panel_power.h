/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All of these do nothing for an output that the video BIOS does not describe. */
#ifndef LOONGGPU_KMS_PANEL_POWER_H
#define LOONGGPU_KMS_PANEL_POWER_H

struct loonggpu_output;

int loonggpu_panel_power_init(struct loonggpu_output *output);
int loonggpu_panel_power_register(struct loonggpu_output *output);
void loonggpu_panel_power_unregister(struct loonggpu_output *output);

/* In this order; the picture runs from before the second until after the third. */
void loonggpu_panel_power_up(struct loonggpu_output *output);
void loonggpu_panel_lamp_on(struct loonggpu_output *output);
void loonggpu_panel_lamp_off(struct loonggpu_output *output);
void loonggpu_panel_power_down(struct loonggpu_output *output);

#endif
