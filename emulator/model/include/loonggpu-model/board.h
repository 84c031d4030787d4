/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What differs between the boards, as constant descriptors. */
#ifndef LOONGGPU_MODEL_BOARD_H
#define LOONGGPU_MODEL_BOARD_H

#include <stdbool.h>
#include <stdint.h>

#define LGM_BOARD_NAMES "2k3000, 3b6000m, 7a2000, 2k2000, 9a1000"

enum lgm_display {
	LGM_DISPLAY_NONE,
	LGM_DISPLAY_7A2000,
	LGM_DISPLAY_2K2000,
	LGM_DISPLAY_2K3000,
};

struct lgm_family {
	const char *name;		/* "LG200" */
	unsigned int generation;	/* 1 or 2: registers, mailbox and packet format */
	uint16_t pci_device;
	unsigned int vmids;
	unsigned int stream_processors;
	/* A card: its own BAR layout, MSI, system control, doorbells and video rings. */
	bool discrete;
	/* The core clock follows power levels rather than the fixed scale. */
	bool power_levels;
};

struct lgm_board {
	const char *name;		/* "2k3000" */
	const struct lgm_family *family;
	uint16_t model;			/* in the id register */
	uint8_t pci_revision;
	/* The GPU also finds its VRAM at the address of the VRAM BAR. */
	bool vram_at_bar;
	unsigned int core_mhz;
	unsigned int memory_mhz;

	enum lgm_display display;
	uint16_t display_pci_device;
	uint8_t display_pci_revision;
};

/* NULL if there is no such board. */
const struct lgm_board *lgm_board_find(const char *name);

#endif
