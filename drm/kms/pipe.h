/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_PIPE_H
#define LOONGGPU_KMS_PIPE_H

#include <linux/mutex.h>
#include <linux/workqueue.h>

#include <drm/drm_crtc.h>

#include "kms/display.h"
#include "kms/signal.h"

#define LOONGGPU_CURSOR_SIZE	64
#define LOONGGPU_TILE_SIDE	4

/**
 * struct loonggpu_scanout - what a pipe fetches; zeros for nothing
 * @cfg: the format, tiling and burst bits of CFG
 * @stride: bytes from one line, or row of tiles, to the next
 * @address: of the first pixel
 * @map: the same for the CPU
 */
struct loonggpu_scanout {
	u32 cfg;
	u32 stride;
	u64 address;
	void __iomem *map;
};

/**
 * struct loonggpu_cursor - what a cursor unit shows
 * @size: its width and height, or 0 for nothing
 * @x: the screen's column of its top left corner
 * @y: the line
 * @address: of the first pixel
 * @map: the same for the CPU
 */
struct loonggpu_cursor {
	unsigned int size;
	int x;
	int y;
	u64 address;
	void __iomem *map;
};

/**
 * struct loonggpu_pipe - a CRTC
 * @crtc: its base
 * @kms: the controller
 * @index: which pipe, and which cursor unit
 * @in_set_config: the legacy modeset call is under way. Under the CRTC's lock.
 * @common_modes: those that the monitors on both its outputs list. Under connection_mutex.
 * @crc_on: someone is reading checksums
 * @crc_work: computes one
 * @lock: keeps the members below still for @crc_work. Commits, which follow
 *	one another, need it only to change them.
 * @running: it is scanning out
 * @width: of its picture
 * @height: likewise
 * @scanout: what the primary plane last asked for
 * @cursor: what the cursor plane did
 * @gamma_on: the picture passes through @gamma
 * @gamma: the table, as words of GAMMA_DATA
 */
struct loonggpu_pipe {
	struct drm_crtc crtc;
	struct loonggpu_kms *kms;
	unsigned int index;
	bool in_set_config;
	struct list_head common_modes;
	bool crc_on;
	struct work_struct crc_work;
	struct mutex lock; /* see above */
	bool running;
	unsigned int width;
	unsigned int height;
	struct loonggpu_scanout scanout;
	struct loonggpu_cursor cursor;
	bool gamma_on;
	u32 gamma[LGPU_DC_GAMMA_SIZE];
};

/**
 * struct loonggpu_pipe_state - the state of a CRTC
 * @base: what DRM knows
 * @signal: how the mode is made
 * @shift_x: the picture starts this many pixels left of where the client put it
 * @shift_y: and this many lines above
 */
struct loonggpu_pipe_state {
	struct drm_crtc_state base;
	struct loonggpu_signal signal;
	int shift_x;
	int shift_y;
};

#define to_loonggpu_pipe(c)		container_of(c, struct loonggpu_pipe, crtc)
#define to_loonggpu_pipe_state(s)	container_of(s, struct loonggpu_pipe_state, base)

/* A pixel's place in its row of tiles. The pixels of a tile are in Z order. */
static inline unsigned int loonggpu_tiled_index(unsigned int x, unsigned int y)
{
	return round_down(x, LOONGGPU_TILE_SIDE) * LOONGGPU_TILE_SIDE +
	       ((y & 2) << 2 | (x & 2) << 1 | (y & 1) << 1 | (x & 1));
}

/* color.c */
int loonggpu_color_init(struct drm_crtc *crtc);
int loonggpu_color_check(const struct drm_crtc_state *crtc_state);
void loonggpu_color_commit(struct drm_crtc_state *crtc_state);

/* crc.c */
int loonggpu_crc_init(struct loonggpu_pipe *pipe);
void loonggpu_crc_vblank(struct loonggpu_pipe *pipe);
const char *const *loonggpu_crc_get_sources(struct drm_crtc *crtc, size_t *count);
int loonggpu_crc_verify_source(struct drm_crtc *crtc, const char *source, size_t *values);
int loonggpu_crc_set_source(struct drm_crtc *crtc, const char *source);

/* crtc.c */
bool loonggpu_crtc_lights(struct drm_crtc_state *crtc_state, const struct loonggpu_output *output);
int loonggpu_crtc_init(struct loonggpu_kms *kms, unsigned int index);

/* pipe.c */
void loonggpu_pipe_stop(struct loonggpu_kms *kms, unsigned int index);
void loonggpu_pipe_set_metadata(struct loonggpu_kms *kms, unsigned int index, u64 address);
int loonggpu_pipe_set_clock(struct loonggpu_pipe *pipe, const struct loonggpu_pixel_pll *pll);
void loonggpu_pipe_start(struct loonggpu_pipe *pipe, const struct drm_display_mode *mode,
			 const struct loonggpu_signal *signal);
void loonggpu_pipe_mark_stopped(struct loonggpu_pipe *pipe);
void loonggpu_pipe_shift_vsync(struct loonggpu_pipe *pipe);
void loonggpu_pipe_set_scanout(struct loonggpu_pipe *pipe, struct loonggpu_scanout scanout);
void loonggpu_pipe_show_now(struct loonggpu_pipe *pipe, struct loonggpu_scanout scanout);
void loonggpu_pipe_update_gamma(struct loonggpu_pipe *pipe);
void loonggpu_pipe_set_cursor(struct loonggpu_pipe *pipe, struct loonggpu_cursor cursor);
void loonggpu_cursor_hide(struct loonggpu_kms *kms, unsigned int index);

/* plane.c */
struct drm_plane *loonggpu_plane_create(struct loonggpu_kms *kms, unsigned int index,
					enum drm_plane_type type);

#endif
