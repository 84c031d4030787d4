/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The command processor's firmware. The image is counted, never run: the model
 * does what the real one is known to do.
 */
#ifndef LGM_CORE_FIRMWARE_H
#define LGM_CORE_FIRMWARE_H

#include <stdbool.h>
#include <stdint.h>

struct lgm_gpu;

struct lgm_firmware {
	uint32_t bytes;		/* received since the last halt */
	bool loaded;		/* since power-on */
	bool running;
	bool pipes_dead;	/* it booted while resets were ordered to fail */
	bool unanswered;	/* a command came while the mailbox was ordered dead */
	bool draining;		/* the command is done once the running slices have ended */
	uint64_t core_mhz;
	uint64_t selected_address;	/* for the VRAM access commands */
};

/* A halt drops the lock while it waits for the workers. */
void lgm_firmware_write_control(struct lgm_gpu *gpu, uint32_t value);
void lgm_firmware_write_data(struct lgm_gpu *gpu);

#endif
