/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_CLOCK_H
#define LOONGGPU_CLOCK_H

#include <linux/types.h>

#include "hw/mailbox.h"

struct loonggpu_device;

/**
 * struct loonggpu_clocks - a GPU's clocks
 * @core_mhz: the top core clock, or 0 if unknown
 * @memory_mhz: the memory clock, or 0 if unknown
 * @command: the mailbox command that selects a step
 * @num_steps: entries in @steps, at least 1
 * @steps: the core clocks on offer, slowest first
 * @steps.mhz: the clock
 * @steps.argument: what to give @command
 */
struct loonggpu_clocks {
	u32 core_mhz;
	u32 memory_mhz;
	u32 command;
	unsigned int num_steps;
	struct {
		u32 mhz;
		u32 argument;
	} steps[LGPU_CLOCK_SCALE_STEPS];
};

void loonggpu_clocks_read(struct loonggpu_device *ldev, struct loonggpu_clocks *clocks);

#endif
