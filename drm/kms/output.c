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
#include "kms/output.h"

static bool output_connected(struct loonggpu_output *output)
{
	drm_modeset_lock_assert_held(&output->kms->drm->mode_config.connection_mutex);

	return output->wiring.hotplug == LGPU_VBIOS_HOTPLUG_ALWAYS_CONNECTED ||
	       output->funcs->detect(output);
}

static bool vga_detect(struct loonggpu_output *output)
{
	struct loonggpu_output *other;

	/* If the pipe's HDMI output has a monitor, that is who answers on the shared bus. */
	loonggpu_for_each_output(output->kms, other)
		if (other != output && other->pipe == output->pipe && output_connected(other))
			return false;

	return drm_probe_ddc(output->connector.ddc);
}

/* The 7A2000's VGA and the 2K2000's parallel output follow their pipe unprompted. */
const struct loonggpu_output_funcs loonggpu_vga_funcs = {
	.kind = LOONGGPU_OUTPUT_VGA,
	.needs_chipcfg = true,
	.detect = vga_detect,
};

static enum drm_connector_status output_detect(struct drm_connector *connector, bool force)
{
	struct loonggpu_output *output = to_loonggpu_output(connector);

	return !output->kms->gone && output_connected(output) ?
	       connector_status_connected : connector_status_disconnected;
}

static const struct drm_edid *output_read_edid(struct loonggpu_output *output)
{
	const struct loonggpu_vbios_link *table = output->wiring.table;

	if (table && table->edid_source == LGPU_VBIOS_EDID_NONE)
		return NULL;

	if (table && table->edid_source == LGPU_VBIOS_EDID_RECORD)
		return loonggpu_edid_from_copy(output, table->edid);

	if (output->funcs->read_edid)
		return output->funcs->read_edid(output);

	return drm_edid_read(&output->connector);
}

static int read_copied_block(void *copy, u8 *block, unsigned int index, size_t size)
{
	/* A block of zeros is dropped, where an error would lose the whole EDID. */
	if (index >= LOONGGPU_EDID_COPY_SIZE / EDID_LENGTH)
		memset(block, 0, size);
	else
		memcpy(block, copy + index * EDID_LENGTH, size);
	return 0;
}

/* As drm_edid_read(), the user's overrides included, from LOONGGPU_EDID_COPY_SIZE bytes. */
const struct drm_edid *loonggpu_edid_from_copy(struct loonggpu_output *output, const u8 *copy)
{
	return drm_edid_read_custom(&output->connector, read_copied_block, (void *)copy);
}

/* Two monitors shift the picture of a 7A2000 or 2K2000 unless the sync moves under them. */
static bool needs_late_vsync(const struct drm_edid *edid)
{
	struct drm_edid_product_id id;
	u32 model;

	drm_edid_get_product_id(edid, &id);
	model = be16_to_cpu(id.manufacturer_name) << 16 | le16_to_cpu(id.product_code);

	switch (le32_to_cpu(id.serial_number)) {
	case 1:
		return model == drm_edid_encode_panel_id('E', 'A', 'T', 9984);
	case 2:
		return model == drm_edid_encode_panel_id('H', 'P', 'N', 14467);
	default:
		return false;
	}
}

static int output_get_modes(struct drm_connector *connector)
{
	struct loonggpu_output *output = to_loonggpu_output(connector);
	const struct drm_edid *edid;
	int count;

	if (output->kms->gone)
		return 0;

	if (output->wiring.panel)
		return drm_panel_get_modes(output->wiring.panel, connector);

	edid = output_read_edid(output);
	output->late_vsync = output->kms->chip->has_pixel_pll && needs_late_vsync(edid);
	drm_edid_connector_update(connector, edid);
	drm_edid_free(edid);

	/* The probe helper would try the user's EDID only if no mode were added here. */
	count = drm_edid_connector_add_modes(connector) ?:
		drm_edid_override_connector_update(connector);
	if (count)
		return count;

	count = drm_add_modes_noedid(connector, 1920, 1080);
	drm_set_preferred_mode(connector, 1024, 768);
	return count;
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

	drm_modeset_lock_assert_held(&output->kms->drm->mode_config.connection_mutex);

	if (output->wiring.table && !loonggpu_vbios_allows_mode(output->wiring.table, &listed))
		return MODE_PANEL;

	signal->late_vsync |= output->late_vsync;

	return output->funcs->configure ? output->funcs->configure(output, mode, signal) : MODE_OK;
}

static enum drm_mode_status output_mode_valid(struct drm_connector *connector,
					      LOONGGPU_PROBED_MODE *mode)
{
	struct loonggpu_signal signal = {};

	return loonggpu_output_configure(to_loonggpu_output(connector), mode, &signal);
}

static int output_fill_modes(struct drm_connector *connector, u32 max_width, u32 max_height)
{
	int count = drm_helper_probe_single_connector_modes(connector, max_width, max_height);

	loonggpu_mirror_probed(to_loonggpu_output(connector));
	return count;
}

static int output_late_register(struct drm_connector *connector)
{
	struct drm_dp_aux *aux = to_loonggpu_output(connector)->aux;

	if (!aux)
		return 0;

	aux->dev = connector->kdev;
	return drm_dp_aux_register(aux);
}

static void output_early_unregister(struct drm_connector *connector)
{
	struct drm_dp_aux *aux = to_loonggpu_output(connector)->aux;

	if (aux)
		drm_dp_aux_unregister(aux);
}

static const struct drm_connector_funcs connector_funcs = {
	.detect = output_detect,
	.fill_modes = output_fill_modes,
	.late_register = output_late_register,
	.early_unregister = output_early_unregister,
	.reset = drm_atomic_helper_connector_reset,
	.atomic_duplicate_state = drm_atomic_helper_connector_duplicate_state,
	.atomic_destroy_state = drm_atomic_helper_connector_destroy_state,
};

static const struct drm_connector_helper_funcs connector_helper_funcs = {
	.get_modes = output_get_modes,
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
