// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Frame checksums in debugfs, for IGT. The hardware is not known to have any,
 * so the CPU composes the picture from VRAM and from what the pipe was last
 * told. That tests this driver's planes and tables, and not the hardware.
 * Frames that pass while one is being summed get no checksum.
 */

#include <linux/bitfield.h>
#include <linux/jhash.h>
#include <linux/sched.h>

#include <drm/drm_debugfs_crc.h>
#include <drm/drm_managed.h>
#include <drm/drm_vblank.h>

#include "kms/pipe.h"

static const char *const crc_sources[] = { "auto", "software" };

/* Each channel is widened by repeating its top bits. */
static u32 crc_from_rgb565(u32 pixel)
{
	u32 color = (pixel & 0xf800) << 8 | (pixel & 0x07e0) << 5 | (pixel & 0x001f) << 3;

	return color | (color >> 5 & 0x070007) | (color >> 6 & 0x000300);
}

static u32 crc_primary_pixel(const struct loonggpu_scanout *scanout, unsigned int x, unsigned int y)
{
	bool tiled = scanout->cfg & LGPU_DC_CFG_TILE4;
	size_t row = (size_t)(tiled ? y / LOONGGPU_TILE_SIDE : y) * scanout->stride;
	size_t index = tiled ? loonggpu_tiled_index(x, y) : x;

	switch (FIELD_GET(LGPU_DC_CFG_FORMAT, scanout->cfg)) {
	case LGPU_DC_FORMAT_RGB565:
		return crc_from_rgb565(readw_relaxed(scanout->map + row + index * sizeof(u16)));
	case LGPU_DC_FORMAT_XRGB8888:
		return readl_relaxed(scanout->map + row + index * sizeof(u32));
	default:
		return 0;
	}
}

/* With premultiplied alpha. */
static u32 crc_cursor_pixel(const struct loonggpu_cursor *cursor, unsigned int x, unsigned int y)
{
	unsigned int column = x - cursor->x, row = y - cursor->y;

	if (column >= cursor->size || row >= cursor->size)
		return 0;

	return readl_relaxed(cursor->map + (row * cursor->size + column) * sizeof(u32));
}

static u32 crc_sent_pixel(const struct loonggpu_pipe *pipe, unsigned int x, unsigned int y)
{
	u32 under = crc_primary_pixel(&pipe->scanout, x, y);
	u32 over = crc_cursor_pixel(&pipe->cursor, x, y);
	u32 transparency = U8_MAX - (over >> 24), sent = 0;

	for (unsigned int shift = 0; shift < 24; shift += 8) {
		u32 level = (over >> shift & 0xff) +
			    DIV_ROUND_CLOSEST((under >> shift & 0xff) * transparency, U8_MAX);

		level = min_t(u32, level, U8_MAX);
		sent |= pipe->gamma_on ? pipe->gamma[level] & 0xff << shift : level << shift;
	}

	return sent;
}

static void crc_sum_frame(struct work_struct *work)
{
	struct loonggpu_pipe *pipe = container_of(work, typeof(*pipe), crc_work);
	u32 frame, sum = 0;

	/* This holds commits up, so the buffers stay where they are. */
	guard(mutex)(&pipe->lock);
	if (!pipe->running)
		return;

	frame = drm_crtc_vblank_count(&pipe->crtc);
	for (unsigned int y = 0; y < pipe->height; y++) {
		for (unsigned int x = 0; x < pipe->width; x++)
			sum = jhash_1word(crc_sent_pixel(pipe, x, y), sum);
		cond_resched();
	}
	drm_crtc_add_crc_entry(&pipe->crtc, true, frame, &sum);
}

void loonggpu_crc_vblank(struct loonggpu_pipe *pipe)
{
	if (READ_ONCE(pipe->crc_on))
		queue_work(system_long_wq, &pipe->crc_work);
}

const char *const *loonggpu_crc_get_sources(struct drm_crtc *crtc, size_t *count)
{
	*count = ARRAY_SIZE(crc_sources);
	return crc_sources;
}

int loonggpu_crc_verify_source(struct drm_crtc *crtc, const char *source, size_t *values)
{
	if (source && match_string(crc_sources, ARRAY_SIZE(crc_sources), source) < 0)
		return -EINVAL;

	*values = 1;
	return 0;
}

/* DRM calls this with a source when the data file is opened, and without when it is closed. */
int loonggpu_crc_set_source(struct drm_crtc *crtc, const char *source)
{
	struct loonggpu_pipe *pipe = to_loonggpu_pipe(crtc);
	int ret;

	if (!source) {
		WRITE_ONCE(pipe->crc_on, false);
		cancel_work_sync(&pipe->crc_work);
		drm_crtc_vblank_put(crtc);
		return 0;
	}

	ret = drm_crtc_vblank_get(crtc);
	WRITE_ONCE(pipe->crc_on, !ret);
	return ret;
}

static void crc_fini(struct drm_device *drm, void *work)
{
	cancel_work_sync(work);
}

int loonggpu_crc_init(struct loonggpu_pipe *pipe)
{
	INIT_WORK(&pipe->crc_work, crc_sum_frame);
	return drmm_add_action(pipe->kms->drm, crc_fini, &pipe->crc_work);
}
