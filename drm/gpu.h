/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_GPU_H
#define LOONGGPU_GPU_H

#include <linux/types.h>

struct loonggpu_device;

int loonggpu_gpu_init(struct loonggpu_device *ldev);
int loonggpu_gpu_start(struct loonggpu_device *ldev, bool after_reset);
void loonggpu_gpu_stop(struct loonggpu_device *ldev, bool reset);

#endif
