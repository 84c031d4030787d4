/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_INFO_H
#define LOONGGPU_INFO_H

struct drm_device;
struct drm_file;

int loonggpu_info_ioctl(struct drm_device *drm, void *data, struct drm_file *file);

#endif
