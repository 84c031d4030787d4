// SPDX-License-Identifier: GPL-2.0-or-later
/* The HDMI link block: framing, scrambling and the AVI infoframe. */
#include "hw/hdmi.h"

#include "state.h"

static void avi_ctrl_write(struct lgm_dc *dc, unsigned int hdmi, uint32_t value)
{
	DC_WORD(dc, HDMI_AVI_CTRL, hdmi) = value & ~LGPU_HDMI_AVI_CTRL_LOAD;
	if (value & LGPU_HDMI_AVI_CTRL_LOAD) {
		dc->hw.hdmi[hdmi] = (struct lgm_dc_hdmi){
			.avi_loaded = true,
			.avi = { DC_WORD(dc, HDMI_AVI0, hdmi), DC_WORD(dc, HDMI_AVI1, hdmi),
				 DC_WORD(dc, HDMI_AVI2, hdmi), DC_WORD(dc, HDMI_AVI3, hdmi) },
		};
	}
}

const struct lgm_dc_register lgm_dc_hdmi_registers[] = {
	{ LGM_DC_NAMED(HDMI_ZONE) },
	{ LGM_DC_NAMED(HDMI_CTRL) },
	{ LGM_DC_NAMED(HDMI_AUDIO_BUFFER) },
	{ LGM_DC_NAMED(HDMI_AUDIO_N) },
	{ LGM_DC_NAMED(HDMI_AUDIO_CTS) },
	{ LGM_DC_NAMED(HDMI_AUDIO_CTS_MEASURE) },
	{ LGM_DC_NAMED(HDMI_AUDIO_INFOFRAME) },
	{ LGM_DC_NAMED(HDMI_AUDIO_SAMPLES) },
	{ LGM_DC_NAMED(HDMI_AVI0) },
	{ LGM_DC_NAMED(HDMI_AVI1) },
	{ LGM_DC_NAMED(HDMI_AVI2) },
	{ LGM_DC_NAMED(HDMI_AVI3) },
	{ LGM_DC_NAMED(HDMI_AVI_CTRL), .write = avi_ctrl_write },
	{ LGM_DC_NAMED(HDMI_VENDOR_INFOFRAME) },
	{ LGM_DC_NAMED(HDMI_SCRAMBLER) },
	{}
};

bool lgm_dc_hdmi_sends_packets(struct lgm_dc *dc, unsigned int hdmi)
{
	return DC_WORD(dc, HDMI_CTRL, hdmi) & LGPU_HDMI_CTRL_PACKETS;
}

bool lgm_dc_hdmi_avi(struct lgm_dc *dc, unsigned int hdmi, uint8_t payload[13])
{
	const struct lgm_dc_hdmi *state = &dc->hw.hdmi[hdmi];

	if (!state->avi_loaded || !lgm_dc_hdmi_sends_packets(dc, hdmi) ||
	    !(DC_WORD(dc, HDMI_AVI_CTRL, hdmi) & LGPU_HDMI_AVI_CTRL_ENABLE))
		return false;
	lgm_dc_put_le(payload, 4, state->avi[0]);
	lgm_dc_put_le(payload + 4, 1, state->avi[1]);
	lgm_dc_put_le(payload + 5, 4, state->avi[2]);
	lgm_dc_put_le(payload + 9, 4, state->avi[3]);
	return true;
}

static bool scrambles(struct lgm_dc *dc)
{
	return lgpu_dc_offset(dc->chip->layout, LGPU_HDMI_SCRAMBLER, 0) != LGPU_DC_ABSENT &&
	       (DC_WORD(dc, HDMI_SCRAMBLER, 0) & LGPU_HDMI_SCRAMBLER_ENABLE);
}

static const char *scrambling_fault(struct lgm_dc *dc, unsigned int hdmi, uint64_t clock_hz)
{
	const struct lgm_monitor *monitor = lgm_dc_monitor_on(dc, LGM_CONNECTOR_HDMI, hdmi);

	if (clock_hz / 1000000 > LGM_HDMI_SCRAMBLE_HZ / 1000000) {
		if (!scrambles(dc) || !lgm_ddc_expects_scrambling(monitor))
			return "above 340 MHz, both ends of an HDMI link must scramble";
	} else if (scrambles(dc) || !lgm_ddc_expects_plain(monitor)) {
		return "up to 340 MHz, neither end of an HDMI link may scramble";
	}
	return NULL;
}

const char *lgm_dc_hdmi_fault(struct lgm_dc *dc, unsigned int hdmi,
			      const struct lgm_timing *timing)
{
	uint32_t ctrl = DC_WORD(dc, HDMI_CTRL, hdmi), zone = DC_WORD(dc, HDMI_ZONE, hdmi);
	const char *fault;

	if (!(ctrl & LGPU_HDMI_CTRL_ENABLE))
		return "the HDMI link is disabled";
	if (LGPU_FIELD_GET(LGPU_HDMI_ZONE_H, zone) < LGPU_HDMI_ZONE_MIN ||
	    LGPU_FIELD_GET(LGPU_HDMI_ZONE_V, zone) < LGPU_HDMI_ZONE_MIN)
		return "the HDMI idle zones are too short";
	if ((ctrl & LGPU_HDMI_CTRL_PACKETS) &&
	    LGPU_FIELD_GET(LGPU_HDMI_CTRL_PREAMBLE, ctrl) != LGPU_HDMI_PREAMBLE_DEFAULT)
		return "the HDMI preamble has the wrong length";

	fault = dc->chip->phy->fault(dc, hdmi, timing->clock_hz);
	return fault ? fault : scrambling_fault(dc, hdmi, timing->clock_hz);
}
