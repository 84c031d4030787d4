// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What goes into a pipe's gamma table: the client's GAMMA_LUT, and the squeeze
 * into 16 to 235. No other driver is known to load the table, so it stays off
 * unless a client asks for something that changes the picture.
 */

#include <linux/bitfield.h>

#include <drm/drm_color_mgmt.h>
#include <drm/drm_print.h>

#include "kms/pipe.h"

#define LIMITED_BLACK	16
#define LIMITED_WHITE	235

int loonggpu_color_init(struct drm_crtc *crtc)
{
	drm_crtc_enable_color_mgmt(crtc, 0, false, LGPU_DC_GAMMA_SIZE);
	return drm_mode_crtc_set_gamma_size(crtc, LGPU_DC_GAMMA_SIZE);
}

int loonggpu_color_check(const struct drm_crtc_state *crtc_state)
{
	const struct drm_property_blob *lut = crtc_state->gamma_lut;

	if (!lut || drm_color_lut_size(lut) == LGPU_DC_GAMMA_SIZE)
		return 0;

	drm_dbg_atomic(crtc_state->crtc->dev, "the gamma table has %d entries, not %d\n",
		       drm_color_lut_size(lut), LGPU_DC_GAMMA_SIZE);
	return -EINVAL;
}

/* X always sets such a table. Clients differ in the low byte that they give it. */
static bool color_lut_is_identity(const struct drm_color_lut *lut)
{
	for (unsigned int i = 0; i < LGPU_DC_GAMMA_SIZE; i++)
		if (lut[i].red >> 8 != i || lut[i].green >> 8 != i || lut[i].blue >> 8 != i)
			return false;

	return true;
}

static u32 color_level(u16 value, bool limited)
{
	u32 black = limited ? LIMITED_BLACK : 0, white = limited ? LIMITED_WHITE : U8_MAX;

	return black + DIV_ROUND_CLOSEST(value * (white - black), U16_MAX);
}

static u32 color_entry(const struct drm_color_lut *lut, unsigned int index, bool limited)
{
	u16 same = index * (U16_MAX / U8_MAX);
	struct drm_color_lut entry = lut ? lut[index] : (struct drm_color_lut){ same, same, same };

	return FIELD_PREP(LGPU_DC_GAMMA_RED, color_level(entry.red, limited)) |
	       FIELD_PREP(LGPU_DC_GAMMA_GREEN, color_level(entry.green, limited)) |
	       FIELD_PREP(LGPU_DC_GAMMA_BLUE, color_level(entry.blue, limited));
}

/* A stopped pipe loads the table when it starts. */
void loonggpu_color_commit(struct drm_crtc_state *crtc_state)
{
	const struct drm_property_blob *blob = crtc_state->gamma_lut;
	const struct drm_color_lut *lut = blob ? blob->data : NULL;
	bool limited = to_loonggpu_pipe_state(crtc_state)->signal.limited_range;
	struct loonggpu_pipe *pipe = to_loonggpu_pipe(crtc_state->crtc);

	if (lut && color_lut_is_identity(lut))
		lut = NULL;

	guard(mutex)(&pipe->lock);
	pipe->gamma_on = lut || limited;
	for (unsigned int i = 0; i < LGPU_DC_GAMMA_SIZE; i++)
		pipe->gamma[i] = color_entry(lut, i, limited);
	loonggpu_pipe_update_gamma(pipe);
}
