// SPDX-License-Identifier: GPL-2.0-or-later
/* Framebuffers: which buffers can be one, and how their pixels are laid out. */

#include <drm/drm_fourcc.h>
#include <drm/drm_gem_framebuffer_helper.h>
#include <drm/drm_print.h>

#include "kms/fb.h"
#include "kms/pipe.h"
#include "loonggpu_drm.h"
#include "mem/bo.h"

static u64 fb_modifier_from_metadata(struct drm_gem_object *obj)
{
	switch (loonggpu_bo_tiling_info(gem_to_loonggpu_bo(obj)) &
		LOONGGPU_TILING_ARRAY_MODE_MASK) {
	case LOONGGPU_TILING_ARRAY_MODE_LINEAR:
		return DRM_FORMAT_MOD_LINEAR;
	case LOONGGPU_TILING_ARRAY_MODE_4X4:
		return LOONGGPU_FORMAT_MOD_4X4;
	default:
		return DRM_FORMAT_MOD_INVALID;
	}
}

/* A framebuffer that was added without a modifier follows its buffer's metadata. */
u64 loonggpu_fb_modifier(const struct drm_framebuffer *fb)
{
	return fb->flags & DRM_MODE_FB_MODIFIERS ? fb->modifier :
						   fb_modifier_from_metadata(fb->obj[0]);
}

static bool fb_tiles_fit(const struct drm_gem_object *obj, u32 offset, u32 pitch, u32 height)
{
	return offset + (u64)pitch * ALIGN(height, LOONGGPU_TILE_SIDE) <= obj->size;
}

/* Whether the buffer has room for the whole of the last row of tiles. */
bool loonggpu_fb_holds_tiles(const struct drm_framebuffer *fb)
{
	return fb_tiles_fit(fb->obj[0], fb->offsets[0], fb->pitches[0], fb->height);
}

/* Returns why @obj can never be shown as @cmd describes it, or NULL. */
static const char *fb_objection(struct drm_gem_object *obj, const struct drm_mode_fb_cmd2 *cmd)
{
	if (obj->import_attach)
		return "another device's buffer cannot move to VRAM";
	if (gem_to_loonggpu_bo(obj)->userptr)
		return "a process's own memory cannot move to VRAM";
	if (cmd->modifier[0] == LOONGGPU_FORMAT_MOD_4X4 &&
	    !fb_tiles_fit(obj, cmd->offsets[0], cmd->pitches[0], cmd->height))
		return "the last row of tiles is cut short";

	return NULL;
}

/* Compositors fall back to copying if this fails, but not if a later commit does. */
struct drm_framebuffer *loonggpu_fb_create(struct drm_device *drm, struct drm_file *file,
					   LOONGGPU_FB_INFO(const struct drm_format_info *info)
					   const struct drm_mode_fb_cmd2 *cmd)
{
	struct drm_gem_object *obj = drm_gem_object_lookup(file, cmd->handles[0]);
	struct drm_mode_fb_cmd2 completed = *cmd;
	const char *objection;

	if (!obj)
		return ERR_PTR(-ENOENT);

	/* GETFB2 reports a modifier for every framebuffer, and screen recorders believe it. */
	if (!(cmd->flags & DRM_MODE_FB_MODIFIERS) &&
	    fb_modifier_from_metadata(obj) == LOONGGPU_FORMAT_MOD_4X4)
		completed.modifier[0] = LOONGGPU_FORMAT_MOD_4X4;

	objection = fb_objection(obj, cmd);
	drm_gem_object_put(obj);
	if (objection) {
		drm_dbg_kms(drm, "no framebuffer: %s\n", objection);
		return ERR_PTR(-EINVAL);
	}

	cmd = &completed;
	return drm_gem_fb_create(drm, file, LOONGGPU_FB_INFO(info) cmd);
}
