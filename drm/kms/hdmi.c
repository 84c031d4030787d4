// SPDX-License-Identifier: GPL-2.0-or-later
/* The HDMI link block, which all chips share: detection, infoframes and audio. */

#include <linux/bitfield.h>
#include <linux/unaligned.h>

#include <drm/display/drm_scdc_helper.h>
#include <drm/drm_edid.h>

#include "hw/hdmi.h"
#include "kms/output.h"

/* The most that HDMI 1.4 carries; above it the link is scrambled. */
#define UNSCRAMBLED_MAX_KHZ	340000

/* Audio clock regeneration for 44.1 kHz and its multiples. */
#define AUDIO_N			6272

static u32 idle_ctrl(const struct loonggpu_output *output)
{
	return LGPU_HDMI_CTRL_PACKETS | LGPU_HDMI_CTRL_CONTROL_PERIOD |
	       FIELD_PREP(LGPU_HDMI_CTRL_PREAMBLE, LGPU_HDMI_PREAMBLE_DEFAULT) |
	       (output->kms->chip->ddc_controller ? LGPU_HDMI_CTRL_I2C_CONTROLLER : 0);
}

/* Stops the link and gives the DDC pins to their driver. */
void loonggpu_hdmi_reset_link(struct loonggpu_output *output)
{
	dc_write(output->kms, LGPU_HDMI_CTRL, output->unit, idle_ctrl(output));
}

/* Sets how long the link idles in each blanking period. */
void loonggpu_hdmi_set_zone(struct loonggpu_output *output)
{
	dc_write(output->kms, LGPU_HDMI_ZONE, output->unit,
		 FIELD_PREP(LGPU_HDMI_ZONE_H, LGPU_HDMI_ZONE_DEFAULT) |
		 FIELD_PREP(LGPU_HDMI_ZONE_V, LGPU_HDMI_ZONE_DEFAULT));
}

bool loonggpu_hdmi_detect(struct loonggpu_output *output)
{
	if (output->wiring.hotplug == LGPU_VBIOS_HOTPLUG_POLL)
		return drm_probe_ddc(output->connector.ddc);

	return dc_read(output->kms, LGPU_DC_HDMI_HPD, 0) & LGPU_DC_HDMI_HPD_LEVEL(output->unit);
}

enum drm_mode_status loonggpu_hdmi_configure(struct loonggpu_output *output,
					     const struct drm_display_mode *mode,
					     struct loonggpu_signal *signal)
{
	struct drm_connector *connector = &output->connector;
	const struct drm_display_info *sink = &connector->display_info;
	struct loonggpu_hdmi_signal *hdmi = &signal->hdmi;
	struct hdmi_avi_infoframe avi;

	hdmi->infoframes = sink->is_hdmi;
	hdmi->audio = sink->has_audio;
	hdmi->scdc = sink->hdmi.scdc.supported;
	hdmi->scramble = mode->clock > UNSCRAMBLED_MAX_KHZ;

	/* A mode outlives its monitor, and must still come back from DPMS. */
	if (connector->status == connector_status_connected) {
		if (hdmi->scramble && !sink->hdmi.scdc.scrambling.supported)
			return MODE_CLOCK_HIGH;
		if (sink->max_tmds_clock && mode->clock > sink->max_tmds_clock)
			return MODE_CLOCK_HIGH;
	}

	if (drm_hdmi_avi_infoframe_from_display_mode(&avi, connector, mode))
		return MODE_BAD;
	/* The pipe cannot compress the range. */
	drm_hdmi_avi_infoframe_quant_range(&avi, connector, mode, HDMI_QUANTIZATION_RANGE_FULL);

	return hdmi_avi_infoframe_pack(&avi, hdmi->avi, sizeof(hdmi->avi)) < 0 ? MODE_BAD : MODE_OK;
}

/* Sets up the infoframes and audio of a stopped link. */
void loonggpu_hdmi_set_packets(struct loonggpu_output *output,
			       const struct loonggpu_hdmi_signal *hdmi)
{
	const u8 *avi = hdmi->avi + HDMI_INFOFRAME_HEADER_SIZE;
	struct loonggpu_kms *kms = output->kms;
	unsigned int unit = output->unit;

	dc_write(kms, LGPU_HDMI_CTRL, unit,
		 idle_ctrl(output) | (hdmi->audio ? LGPU_HDMI_CTRL_AUDIO : 0));

	if (hdmi->audio) {
		dc_write(kms, LGPU_HDMI_AUDIO_N, unit, AUDIO_N);
		dc_write(kms, LGPU_HDMI_AUDIO_CTS, unit, LGPU_HDMI_AUDIO_CTS_SEND);
		dc_write(kms, LGPU_HDMI_AUDIO_INFOFRAME, unit,
			 LGPU_HDMI_AUDIO_INFOFRAME_ENABLE | LGPU_HDMI_AUDIO_INFOFRAME_UPDATE |
			 LGPU_HDMI_AUDIO_INFOFRAME_STEREO);
		dc_write(kms, LGPU_HDMI_AUDIO_SAMPLES, unit, LGPU_HDMI_AUDIO_SAMPLES_ENABLE);
	}

	if (!hdmi->infoframes) {
		dc_write(kms, LGPU_HDMI_AVI_CTRL, unit, 0);
		return;
	}

	dc_write(kms, LGPU_HDMI_AVI0, unit, get_unaligned_le32(&avi[0]));
	dc_write(kms, LGPU_HDMI_AVI1, unit, avi[4]);
	dc_write(kms, LGPU_HDMI_AVI2, unit, get_unaligned_le32(&avi[5]));
	dc_write(kms, LGPU_HDMI_AVI3, unit, get_unaligned_le32(&avi[9]));
	dc_write(kms, LGPU_HDMI_AVI_CTRL, unit,
		 LGPU_HDMI_AVI_CTRL_ENABLE | LGPU_HDMI_AVI_CTRL_LOAD);
}

bool loonggpu_hdmi_in_step(struct loonggpu_output *output, const struct loonggpu_signal *signal)
{
	const struct drm_display_info *sink = &output->connector.display_info;
	const struct loonggpu_hdmi_signal *hdmi = &signal->hdmi;

	if (hdmi->infoframes != sink->is_hdmi || hdmi->audio != sink->has_audio)
		return false;

	/* A sink forgets about scrambling when it is unplugged. */
	return !hdmi->scramble || drm_scdc_get_scrambling_status(&output->connector);
}
