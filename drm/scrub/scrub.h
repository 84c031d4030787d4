/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_SCRUB_H
#define LOONGGPU_SCRUB_H

struct loonggpu_device;
struct loonggpu_lane;
struct loonggpu_work;

int loonggpu_scrub_init(struct loonggpu_device *ldev);
void loonggpu_scrub_fini(struct loonggpu_device *ldev);
struct loonggpu_work *loonggpu_scrub_prepare(struct loonggpu_device *ldev,
					     struct loonggpu_lane **lane);

#endif
