/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_FB_H
#define LOONGGPU_KMS_FB_H

#include <drm/drm_framebuffer.h>

#include "compat.h"

struct drm_framebuffer *loonggpu_fb_create(struct drm_device *drm, struct drm_file *file,
					   LOONGGPU_FB_INFO(const struct drm_format_info *info)
					   const struct drm_mode_fb_cmd2 *cmd);
u64 loonggpu_fb_modifier(const struct drm_framebuffer *fb);
bool loonggpu_fb_holds_tiles(const struct drm_framebuffer *fb);

#endif
