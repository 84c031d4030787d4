/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_DRIVER_H
#define LOONGGPU_DRIVER_H

struct loonggpu_family;

const struct drm_driver *loonggpu_driver_for(const struct loonggpu_family *family);

#endif
