/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_SYSFS_H
#define LOONGGPU_SYSFS_H

struct loonggpu_device;

int loonggpu_sysfs_add(struct loonggpu_device *ldev);
void loonggpu_sysfs_remove(struct loonggpu_device *ldev);

#endif
