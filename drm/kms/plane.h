/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What primary and cursor planes share. */
#ifndef LOONGGPU_KMS_PLANE_H
#define LOONGGPU_KMS_PLANE_H

#include <drm/drm_framebuffer.h>
#include <drm/drm_plane.h>

#include "compat.h"
#include "kms/pipe.h"
#include "loonggpu_drm.h"
#include "mem/bo.h"

/**
 * struct loonggpu_plane - a primary or cursor plane
 * @base: the common part
 * @kms: the controller
 * @index: its pipe
 */
struct loonggpu_plane {
	struct drm_plane base;
	struct loonggpu_kms *kms;
	unsigned int index;
};

/**
 * struct loonggpu_plane_state - a plane's atomic state
 * @base: the common part
 * @scanout: of a primary plane; the address counts from the start of the buffer
 */
struct loonggpu_plane_state {
	struct drm_plane_state base;
	struct loonggpu_scanout scanout;
};

#define to_loonggpu_plane(p)		container_of(p, struct loonggpu_plane, base)
#define to_loonggpu_plane_state(s)	container_of(s, struct loonggpu_plane_state, base)

static inline struct loonggpu_bo *loonggpu_plane_bo(const struct drm_plane_state *plane_state)
{
	return gem_to_loonggpu_bo(plane_state->fb->obj[0]);
}

/* There are no format modifiers: the layout comes with the buffer. */
static inline unsigned int loonggpu_plane_tiling(const struct drm_plane_state *plane_state)
{
	return loonggpu_bo_tiling_info(loonggpu_plane_bo(plane_state)) &
	       LOONGGPU_TILING_ARRAY_MODE_MASK;
}

struct drm_plane *loonggpu_plane_create(struct loonggpu_kms *kms, unsigned int index,
					enum drm_plane_type type, const u32 *formats,
					unsigned int format_count,
					const struct drm_plane_helper_funcs *helper_funcs);
int loonggpu_plane_check(struct drm_plane *plane, struct drm_atomic_commit *state);
int loonggpu_plane_refuse(struct drm_plane *plane, const char *why);
int loonggpu_plane_prepare_fb(struct drm_plane *plane, struct drm_plane_state *plane_state);
void loonggpu_plane_cleanup_fb(struct drm_plane *plane, struct drm_plane_state *plane_state);

#endif
