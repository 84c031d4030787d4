/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_BACKLIGHT_H
#define LOONGGPU_KMS_BACKLIGHT_H

#include <linux/types.h>

struct device;
struct loonggpu_backlight;
struct loonggpu_output;

struct loonggpu_backlight *loonggpu_backlight_create(struct loonggpu_output *output, bool gated);
int loonggpu_backlight_register(struct loonggpu_backlight *backlight, struct device *parent);
void loonggpu_backlight_unregister(struct loonggpu_backlight *backlight);
bool loonggpu_backlight_switch(struct loonggpu_backlight *backlight, bool on);
int loonggpu_backlight_follow_platform(struct device *dev);
void loonggpu_backlight_switch_platform(bool on);

#endif
