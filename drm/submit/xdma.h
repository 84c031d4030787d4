/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_XDMA_H
#define LOONGGPU_XDMA_H

struct loonggpu_device;

int loonggpu_xdma_init(struct loonggpu_device *ldev);
int loonggpu_xdma_self_test(struct loonggpu_device *ldev);

#endif
