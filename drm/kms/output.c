// SPDX-License-Identifier: GPL-2.0-or-later
/* The connector and encoder of an output, whatever its kind. */

#include <drm/display/drm_dp_helper.h>
#include <drm/drm_atomic_state_helper.h>
#include <drm/drm_edid.h>
#include <drm/drm_modeset_helper_vtables.h>
#include <drm/drm_panel.h>
#include <drm/drm_print.h>
#include <drm/drm_probe_helper.h>

#include "compat.h"
#include "kms/bridge.h"
#include "kms/output.h"
#include "kms/panel_power.h"

static bool output_connected(struct loonggpu_output *output)
{
	drm_modeset_lock_assert_held(&output->kms->drm->mode_config.connection_mutex);

	if (output->wiring.hotplug != LGPU_VBIOS_HOTPLUG_ALWAYS_CONNECTED)
		return output->funcs->detect(output) || output->kept_edid;

	/* The video BIOS says the same of an eDP socket that may be empty. */
	if (output->aux && !output->wiring.panel && loonggpu_output_is_built_in(output))
		return !loonggpu_dp_never_answered(output);

	return true;
}

bool loonggpu_vga_detect(struct loonggpu_output *output)
{
	struct loonggpu_output *other;

	/* If the pipe's HDMI output has a monitor, that is who answers on the shared bus. */
	loonggpu_for_each_output(output->kms, other)
		if (other != output && other->pipe == output->pipe && output_connected(other))
			return false;

	return drm_probe_ddc(output->connector.ddc);
}

/* The 2K2000's parallel output follows its pipe unprompted. */
const struct loonggpu_output_funcs loonggpu_vga_funcs = {
	.kind = LOONGGPU_OUTPUT_VGA,
	.needs_chipcfg = true,
	.detect = loonggpu_vga_detect,
};

static enum drm_connector_status output_detect(struct drm_connector *connector, bool force)
{
	struct loonggpu_output *output = to_loonggpu_output(connector);

	return !output->kms->gone && output_connected(output) ?
	       connector_status_connected : connector_status_disconnected;
}

/* Fills in the output's part of @signal, or says why it or its monitor cannot take @mode. */
enum drm_mode_status loonggpu_output_configure(struct loonggpu_output *output,
					       const struct drm_display_mode *mode,
					       struct loonggpu_signal *signal)
{
	const struct loonggpu_vbios_mode listed = {
		.refresh = drm_mode_vrefresh(mode),
		.width = mode->hdisplay,
		.height = mode->vdisplay,
	};
	const struct loonggpu_dc_chip *chip = output->kms->chip;

	drm_modeset_lock_assert_held(&output->kms->drm->mode_config.connection_mutex);

	/* A board's maker has seen its own panel work. */
	if (!loonggpu_output_is_built_in(output)) {
		if (mode->hdisplay > chip->max_size[output->pipe].width)
			return MODE_BAD_HVALUE;
		if (mode->vdisplay > chip->max_size[output->pipe].height)
			return MODE_BAD_VVALUE;
	}

	if (output->wiring.table &&
	    !loonggpu_vbios_allows_mode(output->wiring.table, &listed, mode->clock))
		return MODE_PANEL;
	if (!loonggpu_bridge_takes_mode(output, mode))
		return MODE_PANEL;

	signal->late_vsync |= output->late_vsync;

	return output->funcs->configure ? output->funcs->configure(output, mode, signal) : MODE_OK;
}

/* A panel may have no scaler, whatever else its EDID lists. */
static bool output_panel_shows(const struct loonggpu_output *output,
			       const struct drm_display_mode *mode)
{
	const struct loonggpu_native_mode *native = &output->native;

	/* The probe helper makes modes up for a connector that has none. */
	if (output->timing_unknown)
		return false;

	return !native->width ||
	       (mode->hdisplay == round_down(native->width, LOONGGPU_WIDTH_STEP) &&
		mode->vdisplay == native->height);
}

static enum drm_mode_status output_mode_valid(struct drm_connector *connector,
					      LOONGGPU_PROBED_MODE *mode)
{
	struct loonggpu_output *output = to_loonggpu_output(connector);
	struct loonggpu_signal signal = {};

	if (loonggpu_output_is_built_in(output) && !(mode->type & DRM_MODE_TYPE_USERDEF) &&
	    !output_panel_shows(output, mode))
		return MODE_PANEL;

	return loonggpu_output_configure(output, mode, &signal);
}

static int output_late_register(struct drm_connector *connector)
{
	struct loonggpu_output *output = to_loonggpu_output(connector);
	int ret = loonggpu_panel_power_register(output);

	if (ret || !output->aux)
		return ret;

	output->aux->dev = connector->kdev;
	ret = drm_dp_aux_register(output->aux);
	if (ret)
		loonggpu_panel_power_unregister(output);
	return ret;
}

static void output_early_unregister(struct drm_connector *connector)
{
	struct loonggpu_output *output = to_loonggpu_output(connector);

	if (output->aux)
		drm_dp_aux_unregister(output->aux);
	loonggpu_panel_power_unregister(output);
}

static const struct drm_connector_funcs connector_funcs = {
	.detect = output_detect,
	.fill_modes = loonggpu_modes_fill,
	.late_register = output_late_register,
	.early_unregister = output_early_unregister,
	.reset = drm_atomic_helper_connector_reset,
	.atomic_duplicate_state = drm_atomic_helper_connector_duplicate_state,
	.atomic_destroy_state = drm_atomic_helper_connector_destroy_state,
};

static const struct drm_connector_helper_funcs connector_helper_funcs = {
	.get_modes = loonggpu_modes_get,
	.mode_valid = output_mode_valid,
	.atomic_check = loonggpu_hdmi_check_range,
};

static int output_init(struct loonggpu_output *output)
{
	enum loonggpu_output_kind kind = output->funcs->kind;
	struct drm_connector *connector = &output->connector;
	struct drm_encoder *encoder = &output->encoder;
	struct loonggpu_kms *kms = output->kms;
	int ret;

	loonggpu_hotplug_init(output);

	ret = drmm_encoder_init(kms->drm, encoder, NULL,
				kind == LOONGGPU_OUTPUT_VGA ? DRM_MODE_ENCODER_DAC :
							      DRM_MODE_ENCODER_TMDS, NULL);
	if (ret)
		return ret;
	encoder->possible_crtcs = BIT(output->pipe);

	ret = drmm_connector_init(kms->drm, connector, &connector_funcs,
				  output->wiring.connector_type,
				  kind == LOONGGPU_OUTPUT_DP ? NULL : kms->ddc[output->pipe]);
	if (ret)
		return ret;
	drm_connector_helper_add(connector, &connector_helper_funcs);

	if (output->wiring.hotplug == LGPU_VBIOS_HOTPLUG_INTERRUPT)
		connector->polled = DRM_CONNECTOR_POLL_HPD;
	else if (output->wiring.hotplug == LGPU_VBIOS_HOTPLUG_POLL)
		connector->polled = DRM_CONNECTOR_POLL_CONNECT | DRM_CONNECTOR_POLL_DISCONNECT;

	if (output->wiring.panel) {
		ret = drm_connector_set_orientation_from_panel(connector, output->wiring.panel);
		if (ret)
			return ret;
	}

	if (kind == LOONGGPU_OUTPUT_HDMI) {
		ret = drm_connector_attach_broadcast_rgb_property(connector);
		if (ret)
			return ret;
	}

	ret = drm_connector_attach_encoder(connector, encoder);
	if (ret)
		return ret;

	ret = loonggpu_modes_init(output) ?: loonggpu_panel_power_init(output);
	if (ret)
		return ret;

	return output->funcs->init ? output->funcs->init(output) : 0;
}

/* Creates a connector and an encoder for each output. Pipes and DDC buses must exist. */
int loonggpu_outputs_init(struct loonggpu_kms *kms)
{
	u32 encoders[LGPU_DC_PIPES] = {};
	struct loonggpu_output *output;

	loonggpu_for_each_output(kms, output) {
		int ret = output_init(output);

		if (ret)
			return ret;
		encoders[output->pipe] |= drm_encoder_mask(&output->encoder);
	}

	/* The outputs of one pipe can send its picture together. */
	loonggpu_for_each_output(kms, output)
		output->encoder.possible_clones = encoders[output->pipe];

	return 0;
}
