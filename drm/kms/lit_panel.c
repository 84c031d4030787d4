// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds out, without disturbing it, whether a panel that the firmware has lit would go dark. */

#include <drm/drm_print.h>

#include "kms/output.h"

#define PROBE_TRIES	2

static bool lit_panel_has_no_mode(struct loonggpu_output *output)
{
	struct drm_connector *connector = &output->connector;
	struct drm_mode_config *config = &connector->dev->mode_config;

	guard(mutex)(&config->mutex);

	if (output->aux)
		loonggpu_dp_share_with_firmware(output);

	for (unsigned int try = 0; try < PROBE_TRIES && list_empty(&connector->modes); try++)
		loonggpu_modes_fill(connector, config->max_width, config->max_height);

	/* Firmware may run the pipe of an empty socket. */
	return connector->status == connector_status_connected && list_empty(&connector->modes);
}

/**
 * loonggpu_lit_panel_would_go_dark() - Whether the display must stay with the firmware
 * @kms: the controller, still as the firmware left it, with its connectors and DDC buses
 *
 * Return: true, having logged why, if the firmware has lit a built-in panel that no mode fits.
 */
bool loonggpu_lit_panel_would_go_dark(struct loonggpu_kms *kms)
{
	const u32 running = LGPU_DC_CFG_ENABLE | LGPU_DC_CFG_RESET_N;
	struct loonggpu_output *output;

	loonggpu_for_each_output(kms, output) {
		const char *name = output->connector.name;

		if (!loonggpu_output_is_built_in(output) ||
		    (dc_read(kms, LGPU_DC_CFG, output->pipe) & running) != running ||
		    !lit_panel_has_no_mode(output))
			continue;

		if (output->timing_unknown)
			drm_warn(kms->drm, "%s: the panel gives no EDID, so the display stays with the firmware; drm.edid_firmware can supply one\n",
				 name);
		else
			drm_warn(kms->drm, "%s: this board cannot send the panel's %ux%u at %u kHz, so the display stays with the firmware; video=%s:d gives the panel up\n",
				 name, output->native.width, output->native.height,
				 output->native.khz, name);
		return true;
	}

	return false;
}
