// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Two monitors on one pipe, as on the 2K3000's HDMI and second DisplayPort.
 * Desktops give every monitor a CRTC of its own, and leave one dark when there
 * are too few. So both connectors prefer a mode that they have in common, and
 * a modeset on either in such a mode lights the other too.
 */

#include <drm/drm_managed.h>

#include "kms/output.h"
#include "kms/pipe.h"

/* VGA reads as empty beside an HDMI monitor, and a built-in panel has no choice of modes. */
static bool mirror_possible(const struct loonggpu_output *output)
{
	return output->wiring.connector_type == DRM_MODE_CONNECTOR_HDMIA ||
	       output->wiring.connector_type == DRM_MODE_CONNECTOR_DisplayPort;
}

/* The output that may show what @output does, or NULL. */
struct loonggpu_output *loonggpu_mirror_partner(const struct loonggpu_output *output)
{
	struct loonggpu_output *other;

	loonggpu_for_each_output(output->kms, other)
		if (other != output && other->pipe == output->pipe && mirror_possible(output) &&
		    mirror_possible(other))
			return other;

	return NULL;
}

/* The pipe takes no notice of a mode's flags. */
static struct drm_display_mode *mirror_find_mode(const struct list_head *modes,
						 const struct drm_display_mode *wanted)
{
	struct drm_display_mode *mode;

	list_for_each_entry(mode, modes, head)
		if (drm_mode_match(mode, wanted, DRM_MODE_MATCH_TIMINGS | DRM_MODE_MATCH_CLOCK))
			return mode;

	return NULL;
}

static void mirror_forget_modes(struct drm_device *drm, void *modes)
{
	struct drm_display_mode *mode, *next;

	list_for_each_entry_safe(mode, next, (struct list_head *)modes, head)
		drm_mode_destroy(drm, mode);
	INIT_LIST_HEAD(modes);
}

/* A modeset's check cannot lock the connectors' own lists, so it gets a copy. */
static void mirror_list_common_modes(struct loonggpu_pipe *pipe, struct drm_connector *a,
				     struct drm_connector *b)
{
	struct drm_device *drm = pipe->kms->drm;
	struct drm_display_mode *mode, *copy;
	LIST_HEAD(modes);

	/* Without an EDID the modes are guesses, and there may be no monitor at all. */
	list_for_each_entry(mode, &a->modes, head) {
		if (!a->edid_blob_ptr || !b->edid_blob_ptr || !mirror_find_mode(&b->modes, mode))
			continue;

		copy = drm_mode_duplicate(drm, mode);
		if (copy)
			list_add_tail(&copy->head, &modes);
	}

	drm_modeset_lock(&drm->mode_config.connection_mutex, NULL);
	mirror_forget_modes(drm, &pipe->common_modes);
	list_splice(&modes, &pipe->common_modes);
	drm_modeset_unlock(&drm->mode_config.connection_mutex);
}

static bool mirror_fits(const struct drm_display_mode *mode, const struct loonggpu_output *output)
{
	return mode->hdisplay <= output->own_mode.hdisplay &&
	       mode->vdisplay <= output->own_mode.vdisplay;
}

/* The largest common mode that fits both screens, at the rate closest to their own; or NULL. */
static const struct drm_display_mode *mirror_best_mode(const struct list_head *modes,
						       const struct loonggpu_output *a,
						       const struct loonggpu_output *b)
{
	int hz = min(drm_mode_vrefresh(&a->own_mode), drm_mode_vrefresh(&b->own_mode));
	const struct drm_display_mode *mode, *best = NULL;
	int best_pixels = 0, best_miss = 0;

	list_for_each_entry(mode, modes, head) {
		int pixels = mode->hdisplay * mode->vdisplay;
		int miss = abs(drm_mode_vrefresh(mode) - hz);

		if (!mirror_fits(mode, a) || !mirror_fits(mode, b) || pixels < best_pixels ||
		    (pixels == best_pixels && miss >= best_miss))
			continue;

		best = mode;
		best_pixels = pixels;
		best_miss = miss;
	}

	return best;
}

/* Without @common, the monitor gets its own preference back. */
static void mirror_prefer(struct loonggpu_output *output, const struct drm_display_mode *common)
{
	struct list_head *modes = &output->connector.modes;
	struct drm_display_mode *mode, *chosen;

	chosen = mirror_find_mode(modes, common ?: &output->own_mode);
	if (!chosen)
		return;

	list_for_each_entry(mode, modes, head)
		mode->type &= ~DRM_MODE_TYPE_PREFERRED;
	chosen->type |= DRM_MODE_TYPE_PREFERRED;
	drm_mode_sort(modes);
}

/* Comes after each probe of @output's modes. */
void loonggpu_mirror_probed(struct loonggpu_output *output)
{
	struct loonggpu_output *partner = loonggpu_mirror_partner(output);
	struct loonggpu_pipe *pipe = output->kms->pipes[output->pipe];
	const struct drm_display_mode *first, *best;

	lockdep_assert_held(&output->kms->drm->mode_config.mutex);

	if (!partner)
		return;

	first = list_first_entry_or_null(&output->connector.modes, typeof(*first), head);
	memset(&output->own_mode, 0, sizeof(output->own_mode));
	if (first)
		drm_mode_init(&output->own_mode, first);

	/* In one order, so that the choice does not depend on which was probed last. */
	if (output->connector.index > partner->connector.index)
		swap(output, partner);

	mirror_list_common_modes(pipe, &output->connector, &partner->connector);
	best = mirror_best_mode(&pipe->common_modes, output, partner);
	mirror_prefer(output, best);
	mirror_prefer(partner, best);
}

/* The connector, as a mask, to light beside those that the client has chosen; or 0. */
u32 loonggpu_mirror_choose(const struct drm_crtc_state *crtc_state)
{
	struct loonggpu_pipe *pipe = to_loonggpu_pipe(crtc_state->crtc);
	struct loonggpu_output *output, *partner;

	drm_modeset_lock_assert_held(&pipe->kms->drm->mode_config.connection_mutex);

	if (!mirror_find_mode(&pipe->common_modes, &crtc_state->mode))
		return 0;

	loonggpu_for_each_output(pipe->kms, output) {
		partner = loonggpu_mirror_partner(output);
		if (partner && crtc_state->connector_mask == drm_connector_mask(&output->connector))
			return drm_connector_mask(&partner->connector);
	}

	return 0;
}

int loonggpu_mirror_init(struct loonggpu_pipe *pipe)
{
	INIT_LIST_HEAD(&pipe->common_modes);
	return drmm_add_action(pipe->kms->drm, mirror_forget_modes, &pipe->common_modes);
}
