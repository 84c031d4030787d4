// SPDX-License-Identifier: GPL-2.0-or-later
/* The primary plane, and the panic screen on it. */

#include <linux/bitfield.h>

#include <drm/drm_atomic.h>
#include <drm/drm_fourcc.h>
#include <drm/drm_panic.h>

#include "kms/plane.h"

#define TILE_SIDE	4
#define TILED_X_STEP	8

/* The code of the longest burst that divides @bytes, or -1. */
static int burst_code(u64 bytes)
{
	for (int code = 0; code <= FIELD_MAX(LGPU_DC_CFG_BURST); code++)
		if (IS_ALIGNED(bytes, LGPU_DC_BURST_BYTES(code)))
			return code;

	return -1;
}

static int primary_check(struct drm_plane *plane, struct drm_atomic_commit *state)
{
	struct drm_plane_state *plane_state = drm_atomic_get_new_plane_state(state, plane);
	struct loonggpu_scanout *scanout = &to_loonggpu_plane_state(plane_state)->scanout;
	struct drm_framebuffer *fb = plane_state->fb;
	unsigned int x, y, cpp, pitch, rows = 1;
	u32 cfg;
	int ret;

	*scanout = (struct loonggpu_scanout){};

	ret = loonggpu_plane_check(plane, state);
	if (ret || !plane_state->visible)
		return ret;

	x = plane_state->src.x1 >> 16;
	y = plane_state->src.y1 >> 16;
	cpp = fb->format->cpp[0];
	pitch = fb->pitches[0];
	cfg = FIELD_PREP(LGPU_DC_CFG_FORMAT,
			 cpp == 2 ? LGPU_DC_FORMAT_RGB565 : LGPU_DC_FORMAT_XRGB8888);

	switch (loonggpu_plane_tiling(plane_state)) {
	case LOONGGPU_TILING_ARRAY_MODE_LINEAR:
		break;
	case LOONGGPU_TILING_ARRAY_MODE_4X4:
		if (x % TILED_X_STEP || y % TILE_SIDE)
			return loonggpu_plane_refuse(plane, "tiles pan by 8 pixels and 4 lines");
		if (fb->offsets[0] + (u64)pitch * ALIGN(fb->height, TILE_SIDE) > fb->obj[0]->size)
			return loonggpu_plane_refuse(plane, "the last row of tiles is cut short");
		cfg |= to_loonggpu_plane(plane)->kms->chip->tiled_cfg;
		rows = TILE_SIDE;
		break;
	default:
		return loonggpu_plane_refuse(plane, "unknown tiling");
	}

	scanout->address = fb->offsets[0] + (u64)y * pitch + x * cpp * rows;
	scanout->stride = pitch * rows;

	ret = burst_code(scanout->address | pitch | drm_rect_width(&plane_state->dst) * cpp);
	if (ret < 0)
		return loonggpu_plane_refuse(plane, "start, pitch or line is not 32-byte aligned");

	scanout->cfg = cfg | FIELD_PREP(LGPU_DC_CFG_BURST, ret);
	return 0;
}

static void primary_update(struct drm_plane *plane, struct drm_atomic_commit *state)
{
	struct drm_plane_state *plane_state = drm_atomic_get_new_plane_state(state, plane);
	struct loonggpu_scanout scanout = to_loonggpu_plane_state(plane_state)->scanout;
	struct loonggpu_plane *primary = to_loonggpu_plane(plane);

	if (plane_state->visible)
		scanout.address += loonggpu_bo_gpu_address(loonggpu_plane_bo(plane_state));

	loonggpu_pipe_set_scanout(primary->kms->pipes[primary->index], &scanout);
}

/* Tiles follow one another along a row; the pixels of a tile are in Z order. */
static void panic_set_tiled_pixel(struct drm_scanout_buffer *sb, unsigned int x, unsigned int y,
				  u32 color)
{
	unsigned int in_tile = (y & 2) << 2 | (x & 2) << 1 | (y & 1) << 1 | (x & 1);
	unsigned int cpp = sb->format->cpp[0];
	size_t offset = round_down(y, TILE_SIDE) * sb->pitch[0] +
			(round_down(x, TILE_SIDE) * TILE_SIDE + in_tile) * cpp;

	if (cpp == 2)
		iosys_map_wr(&sb->map[0], offset, u16, color);
	else
		iosys_map_wr(&sb->map[0], offset, u32, color);
}

static int primary_get_scanout_buffer(struct drm_plane *plane, struct drm_scanout_buffer *sb)
{
	struct drm_plane_state *plane_state = plane->state;
	const struct loonggpu_scanout *scanout;

	if (!plane_state || !plane_state->visible)
		return -ENODEV;

	scanout = &to_loonggpu_plane_state(plane_state)->scanout;
	sb->format = plane_state->fb->format;
	sb->width = drm_rect_width(&plane_state->dst);
	sb->height = drm_rect_height(&plane_state->dst);
	sb->pitch[0] = plane_state->fb->pitches[0];
	iosys_map_set_vaddr_iomem(&sb->map[0],
				  loonggpu_bo_vram_map(loonggpu_plane_bo(plane_state)) +
				  scanout->address);
	if (scanout->cfg & LGPU_DC_CFG_TILE4)
		sb->set_pixel = panic_set_tiled_pixel;

	return 0;
}

/* The commit that made this the plane's state may still be waiting for a fence. */
static void primary_panic_flush(struct drm_plane *plane)
{
	struct loonggpu_scanout scanout = to_loonggpu_plane_state(plane->state)->scanout;
	struct loonggpu_plane *primary = to_loonggpu_plane(plane);

	scanout.address += loonggpu_bo_gpu_address(loonggpu_plane_bo(plane->state));
	loonggpu_pipe_show_now(primary->kms->pipes[primary->index], &scanout);
	loonggpu_cursor_hide(primary->kms, primary->index);
}

static const struct drm_plane_helper_funcs primary_helper_funcs = {
	.prepare_fb = loonggpu_plane_prepare_fb,
	.cleanup_fb = loonggpu_plane_cleanup_fb,
	.atomic_check = primary_check,
	.atomic_update = primary_update,
	.get_scanout_buffer = primary_get_scanout_buffer,
	.panic_flush = primary_panic_flush,
};

struct drm_plane *loonggpu_primary_create(struct loonggpu_kms *kms, unsigned int index)
{
	/* Nothing lies behind the plane, so alpha is ignored. */
	static const u32 formats[] = {
		DRM_FORMAT_XRGB8888,
		DRM_FORMAT_ARGB8888,
		DRM_FORMAT_RGB565,
	};

	return loonggpu_plane_create(kms, index, DRM_PLANE_TYPE_PRIMARY, formats,
				     ARRAY_SIZE(formats), &primary_helper_funcs);
}
