/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_LOAD_H
#define LOONGGPU_LOAD_H

#include <linux/ktime.h>

struct loonggpu_device;

#define LOONGGPU_LOAD_FULL	10000

int loonggpu_load_init(struct loonggpu_device *ldev);
void loonggpu_load_change(struct loonggpu_device *ldev, ktime_t now, int engines);
u64 loonggpu_load_busy_ns(struct loonggpu_device *ldev, ktime_t now);
unsigned int loonggpu_load_recent(struct loonggpu_device *ldev);

#endif
