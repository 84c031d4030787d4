// SPDX-License-Identifier: GPL-2.0-or-later
/* A pipe as a CRTC: mode checks, modesets and vblank. */

#include <linux/bitfield.h>

#include <drm/drm_atomic.h>
#include <drm/drm_atomic_helper.h>
#include <drm/drm_managed.h>
#include <drm/drm_panel.h>
#include <drm/drm_print.h>
#include <drm/drm_vblank.h>

#include "compat.h"
#include "kms/bridge.h"
#include "kms/output.h"
#include "kms/panel_power.h"
#include "kms/pipe.h"

#define MIN_HEIGHT	480
#define MAX_WIDTH	4096

/* The vendor's driver trusts this much of the frame counter. */
#define FRAME_COUNT_MASK	GENMASK(23, 0)

/* Whether the output is the client's choice, or mirrors that. */
bool loonggpu_crtc_lights(struct drm_crtc_state *crtc_state, const struct loonggpu_output *output)
{
	return (crtc_state->connector_mask | to_loonggpu_pipe_state(crtc_state)->signal.mirror) &
	       drm_connector_mask(&output->connector);
}

#define for_each_output_in_state(pipe, crtc_state, output)				\
	loonggpu_for_each_output((pipe)->kms, output)					\
		for_each_if(loonggpu_crtc_lights(crtc_state, output))

static enum drm_mode_status crtc_mode_valid(struct drm_crtc *crtc,
					    const struct drm_display_mode *mode)
{
	struct loonggpu_pipe *pipe = to_loonggpu_pipe(crtc);
	const struct loonggpu_dc_chip *chip = pipe->kms->chip;
	struct loonggpu_pixel_pll pll;

	if (mode->hdisplay > MAX_WIDTH || mode->hdisplay % LOONGGPU_WIDTH_STEP)
		return MODE_BAD_HVALUE;
	if (mode->vdisplay < MIN_HEIGHT)
		return MODE_BAD_VVALUE;
	if (mode->clock > chip->max_khz)
		return MODE_CLOCK_HIGH;
	if (chip->has_pixel_pll && !loonggpu_pixel_pll_find(mode->clock, &pll))
		return MODE_CLOCK_RANGE;

	return MODE_OK;
}

static int crtc_configure_signal(struct loonggpu_pipe *pipe, struct drm_crtc_state *crtc_state,
				 u32 mirror)
{
	struct loonggpu_signal *signal = &to_loonggpu_pipe_state(crtc_state)->signal;
	const struct drm_display_mode *mode = &crtc_state->mode;
	struct loonggpu_output *output;

	*signal = (struct loonggpu_signal){
		.vsync_lines = mode->vsync_end - mode->vsync_start,
		.limited_range = loonggpu_hdmi_wants_limited_range(crtc_state),
		.mirror = mirror,
	};
	if (pipe->kms->chip->has_pixel_pll)
		signal->khz = loonggpu_pixel_pll_find(mode->clock, &signal->pixel_pll);

	for_each_output_in_state(pipe, crtc_state, output) {
		enum drm_mode_status status = loonggpu_output_configure(output, mode, signal);

		if (status != MODE_OK) {
			drm_dbg_kms(pipe->kms->drm, "%s cannot send %s: mode status %d\n",
				    output->connector.name, mode->name, status);
			return -EINVAL;
		}
	}

	return 0;
}

static int crtc_atomic_check(struct drm_crtc *crtc, struct drm_atomic_commit *state)
{
	struct drm_crtc_state *crtc_state = drm_atomic_get_new_crtc_state(state, crtc);
	struct loonggpu_pipe *pipe = to_loonggpu_pipe(crtc);
	int ret;

	ret = loonggpu_color_check(crtc_state);
	if (ret || !crtc_state->enable || !drm_atomic_crtc_needs_modeset(crtc_state))
		return ret;

	/* Switching off and resuming must not fail because the monitor has changed. */
	if (!state->duplicated &&
	    (crtc_state->active || crtc_state->mode_changed || crtc_state->connectors_changed)) {
		u32 mirror = loonggpu_mirror_choose(crtc_state);

		ret = crtc_configure_signal(pipe, crtc_state, mirror);
		/* The client has not asked for the mirror, so must not fail because of it. */
		if (ret && mirror)
			ret = crtc_configure_signal(pipe, crtc_state, 0);
		if (ret)
			return ret;
	}

	/* Timestamps follow the clock and the sync that are really made. */
	crtc_state->adjusted_mode.crtc_clock = to_loonggpu_pipe_state(crtc_state)->signal.khz;
	crtc_state->adjusted_mode.crtc_vsync_start = crtc_state->mode.vsync_start -
		to_loonggpu_pipe_state(crtc_state)->signal.vsync_lead;
	return 0;
}

static void crtc_send_event(struct drm_crtc *crtc, struct drm_crtc_state *crtc_state)
{
	if (!crtc_state->event)
		return;

	guard(spinlock_irq)(&crtc->dev->event_lock);
	if (!crtc_state->async_flip && !drm_crtc_vblank_get(crtc))
		drm_crtc_arm_vblank_event(crtc, crtc_state->event);
	else
		drm_crtc_send_vblank_event(crtc, crtc_state->event);
	crtc_state->event = NULL;
}

/* A mirror whose clock does not start must not darken the output that the client chose. */
static int crtc_prepare_output(struct loonggpu_output *output, const struct drm_display_mode *mode,
			       const struct loonggpu_signal *signal)
{
	int ret = output->funcs->prepare ? output->funcs->prepare(output, mode, signal) : 0;

	if (!ret || signal->mirror != drm_connector_mask(&output->connector))
		return ret;

	drm_err(output->kms->drm, "%s stays dark: its clock does not start\n",
		output->connector.name);
	return 0;
}

/*
 * The CRTC takes its outputs through their steps, in place of encoder hooks,
 * because a PHY that clocks it must start before it and stop after it. The
 * panel calls do nothing without a panel.
 */
static void crtc_atomic_enable(struct drm_crtc *crtc, struct drm_atomic_commit *state)
{
	struct drm_crtc_state *crtc_state = drm_atomic_get_new_crtc_state(state, crtc);
	const struct loonggpu_signal *signal = &to_loonggpu_pipe_state(crtc_state)->signal;
	struct loonggpu_pipe *pipe = to_loonggpu_pipe(crtc);
	struct loonggpu_output *output;
	int ret = 0;

	if (pipe->kms->chip->has_pixel_pll)
		ret = loonggpu_pipe_set_clock(pipe, &signal->pixel_pll);

	for_each_output_in_state(pipe, crtc_state, output) {
		drm_panel_prepare(output->wiring.panel);
		loonggpu_panel_power_up(output);
		loonggpu_bridge_prepare(output);
		ret = crtc_prepare_output(output, &crtc_state->mode, signal) ?: ret;
	}

	/* Left stopped, with vblank off, the pipe completes each commit at once. */
	if (ret) {
		drm_err(crtc->dev, "pipe %u stays dark: its clock does not start\n", pipe->index);
	} else {
		loonggpu_pipe_start(pipe, &crtc_state->mode, signal);
		drm_crtc_vblank_on(crtc);

		for_each_output_in_state(pipe, crtc_state, output) {
			if (output->funcs->enable)
				output->funcs->enable(output);
			drm_panel_enable(output->wiring.panel);
			loonggpu_panel_lamp_on(output);
		}
		if (signal->late_vsync)
			loonggpu_pipe_shift_vsync(pipe);
	}

	crtc_send_event(crtc, crtc_state);
}

static void crtc_atomic_disable(struct drm_crtc *crtc, struct drm_atomic_commit *state)
{
	struct drm_crtc_state *old_state = drm_atomic_get_old_crtc_state(state, crtc);
	struct loonggpu_pipe *pipe = to_loonggpu_pipe(crtc);
	struct loonggpu_output *output;

	if (pipe->running) {
		for_each_output_in_state(pipe, old_state, output) {
			loonggpu_panel_lamp_off(output);
			drm_panel_disable(output->wiring.panel);
		}

		drm_crtc_vblank_off(crtc);
		loonggpu_pipe_stop(pipe->kms, pipe->index);
		loonggpu_pipe_mark_stopped(pipe);
	}

	for_each_output_in_state(pipe, old_state, output) {
		if (output->funcs->disable)
			output->funcs->disable(output);
		drm_panel_unprepare(output->wiring.panel);
		loonggpu_panel_power_down(output);
	}
}

static void crtc_atomic_flush(struct drm_crtc *crtc, struct drm_atomic_commit *state)
{
	struct drm_crtc_state *crtc_state = drm_atomic_get_new_crtc_state(state, crtc);

	if (crtc_state->color_mgmt_changed || drm_atomic_crtc_needs_modeset(crtc_state))
		loonggpu_color_commit(crtc_state);

	/* Planes are committed before a pipe is enabled, which then sends the event. */
	if (!crtc_state->active || !drm_atomic_crtc_needs_modeset(crtc_state))
		crtc_send_event(crtc, crtc_state);
}

/*
 * The interrupt, the frame counter and line 1 of the position all come at the
 * start of vertical sync. So the front porch counts with the frame before it,
 * or counter and timestamp would disagree there.
 */
static bool crtc_get_scanout_position(struct drm_crtc *crtc, bool in_vblank_irq, int *vpos,
				      int *hpos, ktime_t *stime, ktime_t *etime,
				      const struct drm_display_mode *mode)
{
	struct loonggpu_pipe *pipe = to_loonggpu_pipe(crtc);
	u32 position;

	if (stime)
		*stime = ktime_get();
	position = dc_read(pipe->kms, LGPU_DC_SCAN_POS, pipe->index);
	if (etime)
		*etime = ktime_get();

	*hpos = FIELD_GET(LGPU_DC_SCAN_POS_X, position);
	*vpos = (int)FIELD_GET(LGPU_DC_SCAN_POS_Y, position) - 1 -
		(mode->crtc_vtotal - mode->crtc_vsync_start);
	return true;
}

static const struct drm_crtc_helper_funcs crtc_helper_funcs = {
	.mode_valid = crtc_mode_valid,
	.atomic_check = crtc_atomic_check,
	.atomic_flush = crtc_atomic_flush,
	.atomic_enable = crtc_atomic_enable,
	.atomic_disable = crtc_atomic_disable,
	.get_scanout_position = crtc_get_scanout_position,
};

static u32 crtc_get_vblank_counter(struct drm_crtc *crtc)
{
	struct loonggpu_pipe *pipe = to_loonggpu_pipe(crtc);

	return dc_read(pipe->kms, LGPU_DC_FRAME_COUNT, pipe->index) & FRAME_COUNT_MASK;
}

static int crtc_enable_vblank(struct drm_crtc *crtc)
{
	struct loonggpu_pipe *pipe = to_loonggpu_pipe(crtc);

	loonggpu_dc_irq_switch(pipe->kms, LGPU_DC_INT_VSYNC(pipe->index), true);
	return 0;
}

static void crtc_disable_vblank(struct drm_crtc *crtc)
{
	struct loonggpu_pipe *pipe = to_loonggpu_pipe(crtc);

	loonggpu_dc_irq_switch(pipe->kms, LGPU_DC_INT_VSYNC(pipe->index), false);
}

static void crtc_destroy_state(struct drm_crtc *crtc, struct drm_crtc_state *crtc_state)
{
	__drm_atomic_helper_crtc_destroy_state(crtc_state);
	kfree(to_loonggpu_pipe_state(crtc_state));
}

static void crtc_reset(struct drm_crtc *crtc)
{
	struct loonggpu_pipe_state *state = kzalloc(sizeof(*state), GFP_KERNEL);

	if (crtc->state)
		crtc_destroy_state(crtc, crtc->state);
	__drm_atomic_helper_crtc_reset(crtc, state ? &state->base : NULL);
}

static struct drm_crtc_state *crtc_duplicate_state(struct drm_crtc *crtc)
{
	struct loonggpu_pipe_state *state;

	state = kmemdup(to_loonggpu_pipe_state(crtc->state), sizeof(*state), GFP_KERNEL);
	if (!state)
		return NULL;

	__drm_atomic_helper_crtc_duplicate_state(crtc, &state->base);
	return &state->base;
}

/* Tells the primary plane's check who is asking. */
static int crtc_set_config(struct drm_mode_set *set, struct drm_modeset_acquire_ctx *ctx)
{
	struct loonggpu_pipe *pipe = to_loonggpu_pipe(set->crtc);
	int ret;

	drm_modeset_lock_assert_held(&set->crtc->mutex);

	pipe->in_set_config = true;
	ret = drm_atomic_helper_set_config(set, ctx);
	pipe->in_set_config = false;
	return ret;
}

static const struct drm_crtc_funcs crtc_funcs = {
	.set_config = crtc_set_config,
	.page_flip = drm_atomic_helper_page_flip,
	.reset = crtc_reset,
	.atomic_duplicate_state = crtc_duplicate_state,
	.atomic_destroy_state = crtc_destroy_state,
	.get_vblank_counter = crtc_get_vblank_counter,
	.enable_vblank = crtc_enable_vblank,
	.disable_vblank = crtc_disable_vblank,
	.get_vblank_timestamp = drm_crtc_vblank_helper_get_vblank_timestamp,
	.get_crc_sources = loonggpu_crc_get_sources,
	.verify_crc_source = loonggpu_crc_verify_source,
	.set_crc_source = loonggpu_crc_set_source,
};

/* Creates a pipe's CRTC and planes. Call in order, since @index is also the CRTC's index. */
int loonggpu_crtc_init(struct loonggpu_kms *kms, unsigned int index)
{
	struct drm_plane *primary, *cursor;
	struct loonggpu_pipe *pipe;

	primary = loonggpu_plane_create(kms, index, DRM_PLANE_TYPE_PRIMARY);
	if (IS_ERR(primary))
		return PTR_ERR(primary);

	cursor = loonggpu_plane_create(kms, index, DRM_PLANE_TYPE_CURSOR);
	if (IS_ERR(cursor))
		return PTR_ERR(cursor);

	pipe = drmm_crtc_alloc_with_planes(kms->drm, struct loonggpu_pipe, crtc, primary, cursor,
					   &crtc_funcs, NULL);
	if (IS_ERR(pipe))
		return PTR_ERR(pipe);

	drm_crtc_helper_add(&pipe->crtc, &crtc_helper_funcs);
	pipe->kms = kms;
	pipe->index = index;
	kms->pipes[index] = pipe;
	kms->drm->max_vblank_count = FRAME_COUNT_MASK;

	return drmm_mutex_init(kms->drm, &pipe->lock) ?: loonggpu_color_init(&pipe->crtc) ?:
	       loonggpu_crc_init(pipe) ?: loonggpu_mirror_init(pipe);
}
