// SPDX-License-Identifier: GPL-2.0-or-later
/* Which range of RGB levels an HDMI monitor expects, by the rules of CTA-861. */
#include "state.h"

#define CTA_TAG			0x02
#define CTA_FIRST_BLOCK		4
#define CTA_BLOCK_EXTENDED	7
#define CTA_VIDEO_CAPABILITY	0
#define CTA_RGB_SELECTABLE	0x40

#define AVI_RANGE(payload)	((payload)[2] >> 2 & 3)
#define AVI_RANGE_LIMITED	1
#define AVI_RANGE_FULL		2
#define AVI_VIC(payload)	((payload)[3])
#define VIC_640X480		1

/* Whether the EDID's extension says that the infoframe may choose the range. */
static bool range_is_selectable(const uint8_t *cta)
{
	unsigned int end = cta[2] < LGM_EDID_BLOCK ? cta[2] : 0;

	if (cta[0] != CTA_TAG)
		return false;
	for (unsigned int at = CTA_FIRST_BLOCK; at + 2 < end; at += 1 + (cta[at] & 0x1f)) {
		if (cta[at] >> 5 == CTA_BLOCK_EXTENDED && (cta[at] & 0x1f) >= 2 &&
		    cta[at + 1] == CTA_VIDEO_CAPABILITY)
			return cta[at + 2] & CTA_RGB_SELECTABLE;
	}
	return false;
}

bool lgm_dc_expects_limited_range(struct lgm_dc *dc, unsigned int head)
{
	const struct lgm_dc_output *output = &dc->chip->outputs[head];
	uint8_t avi[13];

	if (output->connector != LGM_CONNECTOR_HDMI || !lgm_dc_hdmi_avi(dc, output->unit, avi))
		return false;
	if ((AVI_RANGE(avi) == AVI_RANGE_LIMITED || AVI_RANGE(avi) == AVI_RANGE_FULL) &&
	    range_is_selectable(dc->heads[head].monitor.edid + LGM_EDID_BLOCK))
		return AVI_RANGE(avi) == AVI_RANGE_LIMITED;
	return AVI_VIC(avi) > VIC_640X480;
}
