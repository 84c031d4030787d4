/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_PIPE_H
#define LOONGGPU_KMS_PIPE_H

#include <drm/drm_crtc.h>

#include "kms/display.h"
#include "kms/signal.h"

#define LOONGGPU_CURSOR_SIZE	64

/**
 * struct loonggpu_scanout - what a pipe fetches; zeros for nothing
 * @cfg: the format, tiling and burst bits of CFG
 * @stride: bytes from one line, or row of tiles, to the next
 * @address: of the first pixel
 */
struct loonggpu_scanout {
	u32 cfg;
	u32 stride;
	u64 address;
};

/**
 * struct loonggpu_pipe - a CRTC
 * @crtc: its base
 * @kms: the controller
 * @index: which pipe, and which cursor unit
 * @running: it is scanning out
 * @scanout: what the primary plane last asked for
 *
 * Only commits, which follow one another, use @running and @scanout.
 */
struct loonggpu_pipe {
	struct drm_crtc crtc;
	struct loonggpu_kms *kms;
	unsigned int index;
	bool running;
	struct loonggpu_scanout scanout;
};

struct loonggpu_pipe_state {
	struct drm_crtc_state base;
	struct loonggpu_signal signal;
};

#define to_loonggpu_pipe(c)		container_of(c, struct loonggpu_pipe, crtc)
#define to_loonggpu_pipe_state(s)	container_of(s, struct loonggpu_pipe_state, base)

/* crtc.c */
int loonggpu_crtc_init(struct loonggpu_kms *kms, unsigned int index);

/* pipe.c */
void loonggpu_pipe_stop(struct loonggpu_kms *kms, unsigned int index);
void loonggpu_pipe_set_metadata(struct loonggpu_kms *kms, unsigned int index, u64 address);
int loonggpu_pipe_set_clock(struct loonggpu_pipe *pipe, const struct loonggpu_pixel_pll *pll);
void loonggpu_pipe_start(struct loonggpu_pipe *pipe, const struct drm_display_mode *mode,
			 const struct loonggpu_signal *signal);
void loonggpu_pipe_shift_vsync(struct loonggpu_pipe *pipe);
void loonggpu_pipe_set_scanout(struct loonggpu_pipe *pipe, struct loonggpu_scanout scanout);
void loonggpu_pipe_show_now(struct loonggpu_pipe *pipe, struct loonggpu_scanout scanout);
void loonggpu_cursor_show(struct loonggpu_pipe *pipe, u64 address, unsigned int size, int x, int y);
void loonggpu_cursor_hide(struct loonggpu_kms *kms, unsigned int index);

/* plane.c */
struct drm_plane *loonggpu_plane_create(struct loonggpu_kms *kms, unsigned int index,
					enum drm_plane_type type);

#endif
