// SPDX-License-Identifier: GPL-2.0-or-later
/* What happens when a monitor comes or goes. */

#include <drm/drm_atomic.h>
#include <drm/drm_print.h>
#include <drm/drm_probe_helper.h>

#include "compat.h"
#include "kms/output.h"
#include "kms/pipe.h"

/* Lets the contacts settle, and joins an unplug with the plug that follows it. */
#define SETTLE_MS	50

static bool hotplug_in_step(struct loonggpu_output *output, struct drm_crtc_state *crtc_state)
{
	const struct loonggpu_signal *signal = &to_loonggpu_pipe_state(crtc_state)->signal;

	if (signal->mirror != loonggpu_mirror_choose(crtc_state))
		return false;

	return !loonggpu_crtc_lights(crtc_state, output) || output->funcs->in_step(output, signal);
}

/* Repeats the modeset of the output's pipe if the monitor cannot take the signal as it is. */
static int hotplug_restart_pipe(struct loonggpu_output *output,
				struct drm_modeset_acquire_ctx *ctx)
{
	struct drm_crtc *crtc = &output->kms->pipes[output->pipe]->crtc;
	struct drm_crtc_state *crtc_state;
	struct drm_atomic_commit *state;
	int ret;

	if (output->kms->gone || !crtc->state->active)
		return 0;

	/* A modeset that is still under way has not trained its link yet. */
	ret = drm_crtc_commit_wait(crtc->state->commit);
	if (ret || hotplug_in_step(output, crtc->state))
		return ret;

	state = drm_atomic_commit_alloc(crtc->dev);
	if (!state)
		return -ENOMEM;
	state->acquire_ctx = ctx;

	crtc_state = drm_atomic_get_crtc_state(state, crtc);
	ret = PTR_ERR_OR_ZERO(crtc_state);
	if (!ret) {
		crtc_state->connectors_changed = true;
		ret = drm_atomic_commit(state);
	}

	drm_atomic_commit_put(state);
	return ret;
}

static void hotplug_work(struct work_struct *work)
{
	struct loonggpu_output *output = container_of(work, typeof(*output), hotplug_work.work);
	struct loonggpu_output *partner = loonggpu_mirror_partner(output);
	struct drm_connector *connector = &output->connector;
	struct drm_device *drm = connector->dev;
	struct drm_modeset_acquire_ctx ctx;
	bool connected, was_empty;
	int ret = 0;

	mutex_lock(&drm->mode_config.mutex);
	was_empty = connector->status == connector_status_disconnected;
	if (!connector->force)
		connector->status = drm_helper_probe_detect(connector, NULL, false);
	/* Reads the new monitor's EDID, or drops the old one's. */
	connector->funcs->fill_modes(connector, drm->mode_config.max_width,
				     drm->mode_config.max_height);
	connected = connector->status == connector_status_connected;
	mutex_unlock(&drm->mode_config.mutex);

	if (connected && output->funcs->in_step) {
		DRM_MODESET_LOCK_ALL_BEGIN(drm, ctx, 0, ret);
		ret = hotplug_restart_pipe(output, &ctx);
		DRM_MODESET_LOCK_ALL_END(drm, ctx, ret);
	}

	if (ret) {
		drm_dbg_kms(drm, "%s: the monitor cannot take the current mode: %pe\n",
			    connector->name, ERR_PTR(ret));
		drm_connector_set_link_status_property(connector, DRM_MODE_LINK_STATUS_BAD);
	} else if (connected) {
		drm_connector_set_link_status_property(connector, DRM_MODE_LINK_STATUS_GOOD);
	}

	/* Even with the status unchanged, the monitor may be another. */
	if (!connected && was_empty)
		return;

	/* The other monitor on the pipe may now prefer another mode. */
	if (partner && READ_ONCE(partner->connector.status) == connector_status_connected)
		drm_kms_helper_hotplug_event(drm);
	else
		drm_kms_helper_connector_hotplug_event(connector);
}

void loonggpu_hotplug_init(struct loonggpu_output *output)
{
	INIT_DELAYED_WORK(&output->hotplug_work, hotplug_work);
	/* Until loonggpu_dc_hotplug_on(). */
	disable_delayed_work(&output->hotplug_work);
	atomic_set(&output->replugged, true);
}

/* Has the output's monitor and link looked at again. May be called in any context. */
void loonggpu_hotplug_recheck(struct loonggpu_output *output)
{
	queue_delayed_work(system_long_wq, &output->hotplug_work, msecs_to_jiffies(SETTLE_MS));
}

/* The same, when a monitor may have come, gone or changed. */
void loonggpu_hotplug_event(struct loonggpu_output *output)
{
	atomic_set(&output->replugged, true);
	loonggpu_hotplug_recheck(output);
}
