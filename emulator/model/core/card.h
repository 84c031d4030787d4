/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the 9A1000's register BAR holds besides the command block. */
#ifndef LGM_CORE_CARD_H
#define LGM_CORE_CARD_H

#include <stdbool.h>
#include <stdint.h>

struct lgm_gpu;

struct lgm_card {
	uint8_t control[0x100];	/* system control, from its start */
	uint8_t plls[0x20];	/* and from LGPU_SC_CORE_PLL */
	bool doorbells_on;
	uint64_t doorbell_table;	/* 0 if none was given */
};

void lgm_card_reset(struct lgm_gpu *gpu);
void lgm_card_switch_doorbells(struct lgm_gpu *gpu, bool on, uint64_t table);

/* @size is at most 8. A doorbell drops the lock to call the compute engine. */
uint64_t lgm_card_read(struct lgm_gpu *gpu, uint64_t offset, unsigned int size);
void lgm_card_write(struct lgm_gpu *gpu, uint64_t offset, uint64_t value, unsigned int size);

#endif
