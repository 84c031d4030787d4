// SPDX-License-Identifier: GPL-2.0-or-later
/* The cursor plane. */

#include <linux/bitfield.h>

#include <drm/drm_atomic.h>
#include <drm/drm_fourcc.h>

#include "kms/plane.h"

#define SMALL_SIZE	32
#define ADDRESS_ALIGN	256

/* May be called in any context. */
void loonggpu_cursor_hide(struct loonggpu_kms *kms, unsigned int index)
{
	dc_write(kms, LGPU_DC_CURSOR_CFG, index, FIELD_PREP(LGPU_DC_CURSOR_PIPE, index));
}

static int cursor_check(struct drm_plane *plane, struct drm_atomic_commit *state)
{
	struct drm_plane_state *plane_state = drm_atomic_get_new_plane_state(state, plane);
	struct drm_framebuffer *fb = plane_state->fb;
	unsigned int size = plane_state->crtc_w;
	int ret;

	ret = loonggpu_plane_check(plane, state);
	if (ret || !fb)
		return ret;

	if ((size != LOONGGPU_CURSOR_SIZE && size != SMALL_SIZE) || plane_state->crtc_h != size)
		return loonggpu_plane_refuse(plane, "the cursor is neither 64x64 nor 32x32");
	if (plane_state->src_x || plane_state->src_y)
		return loonggpu_plane_refuse(plane, "the cursor cannot pan");
	if (fb->pitches[0] != size * fb->format->cpp[0] || fb->offsets[0] % ADDRESS_ALIGN)
		return loonggpu_plane_refuse(plane, "the cursor is padded or misaligned");
	if (loonggpu_plane_tiling(plane_state) != LOONGGPU_TILING_ARRAY_MODE_LINEAR)
		return loonggpu_plane_refuse(plane, "the cursor is tiled");

	return 0;
}

static void cursor_program(struct loonggpu_plane *cursor, const struct drm_plane_state *plane_state)
{
	int x = plane_state->crtc_x, y = plane_state->crtc_y;
	struct loonggpu_kms *kms = cursor->kms;
	unsigned int index = cursor->index;
	u64 address;

	if (!plane_state->visible) {
		loonggpu_cursor_hide(kms, index);
		return;
	}

	address = loonggpu_bo_gpu_address(loonggpu_plane_bo(plane_state)) +
		  plane_state->fb->offsets[0];
	dc_write(kms, LGPU_DC_CURSOR_ADDR_LO, index, lower_32_bits(address));
	dc_write(kms, LGPU_DC_CURSOR_ADDR_HI, index, upper_32_bits(address));

	/* The position is unsigned, so the hot spot takes up what hangs over the top or left. */
	dc_write(kms, LGPU_DC_CURSOR_POS, index,
		 FIELD_PREP(LGPU_DC_CURSOR_POS_X, max(x, 0)) |
		 FIELD_PREP(LGPU_DC_CURSOR_POS_Y, max(y, 0)));
	dc_write(kms, LGPU_DC_CURSOR_CFG, index,
		 FIELD_PREP(LGPU_DC_CURSOR_FORMAT, LGPU_DC_CURSOR_FORMAT_ARGB8888) |
		 FIELD_PREP(LGPU_DC_CURSOR_SIZE_64, plane_state->crtc_w == LOONGGPU_CURSOR_SIZE) |
		 FIELD_PREP(LGPU_DC_CURSOR_PIPE, index) |
		 FIELD_PREP(LGPU_DC_CURSOR_HOT_X, max(-x, 0)) |
		 FIELD_PREP(LGPU_DC_CURSOR_HOT_Y, max(-y, 0)));
}

static void cursor_update(struct drm_plane *plane, struct drm_atomic_commit *state)
{
	cursor_program(to_loonggpu_plane(plane), drm_atomic_get_new_plane_state(state, plane));
}

/* A mere move need not queue behind a page flip. */
static int cursor_async_check(struct drm_plane *plane, struct drm_atomic_commit *state)
{
	struct drm_plane_state *next = drm_atomic_get_new_plane_state(state, plane);
	struct drm_plane_state *now = drm_atomic_get_old_plane_state(state, plane);

	return next->fb == now->fb && next->crtc_w == now->crtc_w ? 0 : -EINVAL;
}

static int cursor_async_check_or_flip(struct drm_plane *plane, struct drm_atomic_commit *state,
				      bool flip)
{
	return flip ? -EINVAL : cursor_async_check(plane, state);
}

static void cursor_async_update(struct drm_plane *plane, struct drm_atomic_commit *state)
{
	struct drm_plane_state *next = drm_atomic_get_new_plane_state(state, plane);

	plane->state->crtc_x = next->crtc_x;
	plane->state->crtc_y = next->crtc_y;
	plane->state->src = next->src;
	plane->state->dst = next->dst;
	plane->state->visible = next->visible;
	cursor_program(to_loonggpu_plane(plane), plane->state);
}

static const struct drm_plane_helper_funcs cursor_helper_funcs = {
	.prepare_fb = loonggpu_plane_prepare_fb,
	.cleanup_fb = loonggpu_plane_cleanup_fb,
	.atomic_check = cursor_check,
	.atomic_update = cursor_update,
	.atomic_async_check = LOONGGPU_ASYNC_CHECK(cursor_async_check, cursor_async_check_or_flip),
	.atomic_async_update = cursor_async_update,
};

struct drm_plane *loonggpu_cursor_create(struct loonggpu_kms *kms, unsigned int index)
{
	static const u32 formats[] = { DRM_FORMAT_ARGB8888 };

	return loonggpu_plane_create(kms, index, DRM_PLANE_TYPE_CURSOR, formats,
				     ARRAY_SIZE(formats), &cursor_helper_funcs);
}
