/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_IRQ_H
#define LOONGGPU_IRQ_H

struct loonggpu_device;

int loonggpu_irq_init(struct loonggpu_device *ldev);
int loonggpu_irq_request(struct loonggpu_device *ldev);
int loonggpu_irq_start(struct loonggpu_device *ldev);
void loonggpu_irq_stop(struct loonggpu_device *ldev);
void loonggpu_irq_poll(struct loonggpu_device *ldev);

#endif
