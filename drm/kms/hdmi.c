// SPDX-License-Identifier: GPL-2.0-or-later
/* The HDMI link block, which all chips share: detection, range, infoframes and audio. */

#include <linux/bitfield.h>
#include <linux/unaligned.h>

#include <drm/display/drm_scdc_helper.h>
#include <drm/drm_atomic.h>
#include <drm/drm_edid.h>

#include "compat.h"
#include "hw/hdmi.h"
#include "kms/output.h"

/* The most that HDMI 1.4 carries; above it the link is scrambled. */
#define UNSCRAMBLED_MAX_KHZ	340000

/* Audio clock regeneration for 44.1 kHz and its multiples. */
#define AUDIO_N			6272

static u32 hdmi_idle_ctrl(const struct loonggpu_output *output)
{
	return LGPU_HDMI_CTRL_PACKETS | LGPU_HDMI_CTRL_CONTROL_PERIOD |
	       FIELD_PREP(LGPU_HDMI_CTRL_PREAMBLE, LGPU_HDMI_PREAMBLE_DEFAULT) |
	       (output->kms->chip->ddc_controller ? LGPU_HDMI_CTRL_I2C_CONTROLLER : 0);
}

/* Stops the link and gives the DDC pins to their driver. */
void loonggpu_hdmi_reset_link(struct loonggpu_output *output)
{
	dc_write(output->kms, LGPU_HDMI_CTRL, output->unit, hdmi_idle_ctrl(output));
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

/* The range goes out in the infoframe, which only a modeset writes. */
int loonggpu_hdmi_check_range(struct drm_connector *connector, struct drm_atomic_commit *state)
{
	struct drm_connector_state *old = drm_atomic_get_old_connector_state(state, connector);
	struct drm_connector_state *new = drm_atomic_get_new_connector_state(state, connector);
	struct drm_crtc_state *crtc_state;

	if (!new->crtc || new->hdmi.broadcast_rgb == old->hdmi.broadcast_rgb)
		return 0;

	crtc_state = drm_atomic_get_crtc_state(state, new->crtc);
	if (IS_ERR(crtc_state))
		return PTR_ERR(crtc_state);

	crtc_state->mode_changed = true;
	return 0;
}

/*
 * For the check of a modeset. Only the gamma table can limit the range, and no
 * other driver is known to load that, so "Automatic" never does.
 */
bool loonggpu_hdmi_wants_limited_range(const struct drm_crtc_state *crtc_state)
{
	struct drm_connector_state *connector_state;
	struct drm_connector *connector;
	int i;

	for_each_new_connector_in_state(crtc_state->state, connector, connector_state, i)
		if (connector_state->crtc == crtc_state->crtc &&
		    connector_state->hdmi.broadcast_rgb == DRM_HDMI_BROADCAST_RGB_LIMITED)
			return true;

	return false;
}

static void hdmi_announce_range(struct hdmi_avi_infoframe *avi, struct drm_connector *connector,
				const struct drm_display_mode *mode, bool limited)
{
	drm_hdmi_avi_infoframe_quant_range(avi, connector, mode,
					   limited ? HDMI_QUANTIZATION_RANGE_LIMITED :
						     HDMI_QUANTIZATION_RANGE_FULL);

	/* A TV that cannot be told the range expects the full one only of a mode without a code. */
	if (!limited && avi->quantization_range != HDMI_QUANTIZATION_RANGE_FULL) {
		avi->video_code = 0;
		avi->quantization_range = HDMI_QUANTIZATION_RANGE_FULL;
	}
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
	hdmi->range_selectable = sink->rgb_quant_range_selectable;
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
	hdmi_announce_range(&avi, connector, mode, signal->limited_range);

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
		 hdmi_idle_ctrl(output) | (hdmi->audio ? LGPU_HDMI_CTRL_AUDIO : 0));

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

	if (hdmi->infoframes != sink->is_hdmi || hdmi->audio != sink->has_audio ||
	    hdmi->range_selectable != sink->rgb_quant_range_selectable)
		return false;

	/* A sink forgets about scrambling when it is unplugged. */
	return !hdmi->scramble || drm_scdc_get_scrambling_status(&output->connector);
}
