/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_POWER_H
#define LOONGGPU_POWER_H

#include "clock.h"

enum loonggpu_power_level {
	LOONGGPU_POWER_AUTO,
	LOONGGPU_POWER_LOW,
	LOONGGPU_POWER_HIGH,
	LOONGGPU_POWER_MANUAL,
};

int loonggpu_power_init(struct loonggpu_device *ldev);
int loonggpu_power_register(struct loonggpu_device *ldev);
void loonggpu_power_unregister(struct loonggpu_device *ldev);
int loonggpu_power_start(struct loonggpu_device *ldev);
void loonggpu_power_stop(struct loonggpu_device *ldev);

const struct loonggpu_clocks *loonggpu_power_clocks(struct loonggpu_device *ldev);
unsigned int loonggpu_power_step(struct loonggpu_device *ldev);
enum loonggpu_power_level loonggpu_power_level(struct loonggpu_device *ldev);
int loonggpu_power_set_step(struct loonggpu_device *ldev, unsigned int step);
int loonggpu_power_set_level(struct loonggpu_device *ldev, enum loonggpu_power_level level);

#endif
