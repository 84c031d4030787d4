// SPDX-License-Identifier: GPL-2.0-or-later
/* What primary and cursor planes share: state, placement checks and pinning. */

#include <drm/drm_atomic.h>
#include <drm/drm_atomic_helper.h>
#include <drm/drm_gem_atomic_helper.h>
#include <drm/drm_print.h>

#include "kms/plane.h"

int loonggpu_plane_refuse(struct drm_plane *plane, const char *why)
{
	drm_dbg_atomic(plane->dev, "[PLANE:%d:%s] %s\n", plane->base.id, plane->name, why);
	return -EINVAL;
}

/* Checks a plane's buffer and place, and clips it. */
int loonggpu_plane_check(struct drm_plane *plane, struct drm_atomic_commit *state)
{
	struct drm_plane_state *plane_state = drm_atomic_get_new_plane_state(state, plane);
	struct drm_crtc_state *crtc_state = NULL;

	if (plane_state->fb && plane_state->fb->obj[0]->import_attach)
		return loonggpu_plane_refuse(plane, "another device's buffer cannot move to VRAM");

	if (plane_state->crtc)
		crtc_state = drm_atomic_get_new_crtc_state(state, plane_state->crtc);

	return drm_atomic_helper_check_plane_state(plane_state, crtc_state, DRM_PLANE_NO_SCALING,
						   DRM_PLANE_NO_SCALING,
						   plane->type == DRM_PLANE_TYPE_CURSOR, true);
}

int loonggpu_plane_prepare_fb(struct drm_plane *plane, struct drm_plane_state *plane_state)
{
	int ret;

	if (!plane_state->fb)
		return 0;

	ret = loonggpu_bo_pin_vram(loonggpu_plane_bo(plane_state));
	if (ret)
		return ret;

	ret = drm_gem_plane_helper_prepare_fb(plane, plane_state);
	if (ret)
		loonggpu_bo_unpin(loonggpu_plane_bo(plane_state));
	return ret;
}

void loonggpu_plane_cleanup_fb(struct drm_plane *plane, struct drm_plane_state *plane_state)
{
	if (plane_state->fb)
		loonggpu_bo_unpin(loonggpu_plane_bo(plane_state));
}

static void plane_destroy_state(struct drm_plane *plane, struct drm_plane_state *plane_state)
{
	__drm_atomic_helper_plane_destroy_state(plane_state);
	kfree(to_loonggpu_plane_state(plane_state));
}

static void plane_reset(struct drm_plane *plane)
{
	struct loonggpu_plane_state *state = kzalloc(sizeof(*state), GFP_KERNEL);

	if (plane->state)
		plane_destroy_state(plane, plane->state);
	__drm_atomic_helper_plane_reset(plane, state ? &state->base : NULL);
}

static struct drm_plane_state *plane_duplicate_state(struct drm_plane *plane)
{
	struct loonggpu_plane_state *state = kzalloc(sizeof(*state), GFP_KERNEL);

	if (!state)
		return NULL;

	__drm_atomic_helper_plane_duplicate_state(plane, &state->base);
	return &state->base;
}

static const struct drm_plane_funcs plane_funcs = {
	.update_plane = drm_atomic_helper_update_plane,
	.disable_plane = drm_atomic_helper_disable_plane,
	.reset = plane_reset,
	.atomic_duplicate_state = plane_duplicate_state,
	.atomic_destroy_state = plane_destroy_state,
};

struct drm_plane *loonggpu_plane_create(struct loonggpu_kms *kms, unsigned int index,
					enum drm_plane_type type, const u32 *formats,
					unsigned int format_count,
					const struct drm_plane_helper_funcs *helper_funcs)
{
	struct loonggpu_plane *plane;

	plane = drmm_universal_plane_alloc(kms->drm, struct loonggpu_plane, base, BIT(index),
					   &plane_funcs, formats, format_count, NULL, type, NULL);
	if (IS_ERR(plane))
		return ERR_CAST(plane);

	plane->kms = kms;
	plane->index = index;
	drm_plane_helper_add(&plane->base, helper_funcs);
	return &plane->base;
}
