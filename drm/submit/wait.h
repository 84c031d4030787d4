/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_WAIT_H
#define LOONGGPU_WAIT_H

#include <linux/types.h>

struct drm_device;
struct drm_file;

int loonggpu_wait_cs_ioctl(struct drm_device *drm, void *data, struct drm_file *file);
int loonggpu_wait_fences_ioctl(struct drm_device *drm, void *data, struct drm_file *file);
int loonggpu_fence_to_handle_ioctl(struct drm_device *drm, void *data, struct drm_file *file);

#endif
