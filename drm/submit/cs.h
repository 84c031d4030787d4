/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_CS_H
#define LOONGGPU_CS_H

struct drm_device;
struct drm_file;

int loonggpu_cs_ioctl(struct drm_device *drm, void *data, struct drm_file *file);

#endif
