/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_PINS_H
#define LOONGGPU_KMS_PINS_H

#include <linux/types.h>

struct device;

void __iomem *loonggpu_pwm_map(struct device *dev, unsigned int number);
void __iomem *loonggpu_gpio_map(struct device *dev, unsigned int number);
bool loonggpu_gpio_drive(void __iomem *line, bool high);
bool loonggpu_gpio_sense(void __iomem *line);

#endif
