/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_BRIDGE_H
#define LOONGGPU_KMS_BRIDGE_H

#include "kms/output.h"

/**
 * struct loonggpu_bridge - a chip between an output and its socket or panel
 * @chip: its number in the video BIOS
 * @name: for the log
 * @input: the output that feeds it, if the pipe has one of that kind
 * @always_connected: it leads to a panel, and may not raise hot-plug
 * @needs_firmware: it must be programmed, which this driver does not do
 * @set_up_by_firmware: @prepare does only a part, and the rest is lost in a reset
 * @min_width: of the modes that it takes
 * @min_height: likewise
 * @dp_link0: bits that LINK0 needs at the reset that opens training
 * @prepare: sets it up before each modeset, once it has power
 */
struct loonggpu_bridge {
	u32 chip;
	const char *name;
	enum loonggpu_output_kind input;
	bool always_connected;
	bool needs_firmware;
	bool set_up_by_firmware;
	unsigned int min_width;
	unsigned int min_height;
	u32 dp_link0;
	int (*prepare)(struct loonggpu_output *output);
};

const struct loonggpu_bridge *loonggpu_bridge_find(u32 chip);
bool loonggpu_bridge_takes_mode(const struct loonggpu_output *output,
				const struct drm_display_mode *mode);
void loonggpu_bridge_prepare(struct loonggpu_output *output);
void loonggpu_bridge_open_training(struct loonggpu_output *output);

#endif
