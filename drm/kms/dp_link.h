/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_DP_LINK_H
#define LOONGGPU_KMS_DP_LINK_H

#include <linux/types.h>

struct drm_display_mode;

/* Symbol clocks of the three link rates, in kHz. */
#define LOONGGPU_DP_RBR		162000
#define LOONGGPU_DP_HBR		270000
#define LOONGGPU_DP_HBR2	540000

/**
 * struct loonggpu_dp_limits - what board and sink allow
 * @rate: the fastest symbol clock, in kHz
 * @lanes: the most lanes
 * @avoid: bit n rules out the link whose &loonggpu_dp_link.index is n
 * @panel: the sink is a built-in panel
 */
struct loonggpu_dp_limits {
	unsigned int rate;
	unsigned int lanes;
	unsigned long avoid;
	bool panel;
};

/**
 * struct loonggpu_dp_link - a link that carries a mode
 * @index: numbers the pairs of @rate and @lanes
 * @rate: symbol clock, in kHz
 * @lanes: 1, 2 or 4
 * @pixel_khz: the mode's clock; for a panel, possibly less
 * @tu_data: data symbols in a transfer unit
 * @vsync_lines: length of the pipe's vertical sync
 */
struct loonggpu_dp_link {
	unsigned int index;
	unsigned int rate;
	unsigned int lanes;
	unsigned int pixel_khz;
	unsigned int tu_data;
	unsigned int vsync_lines;
};

bool loonggpu_dp_link_find(const struct drm_display_mode *mode,
			   const struct loonggpu_dp_limits *limits, struct loonggpu_dp_link *link);

#endif
