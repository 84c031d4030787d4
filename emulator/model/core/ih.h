/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The interrupt ring and the interrupt line. */
#ifndef LGM_CORE_IH_H
#define LGM_CORE_IH_H

#include "core/engine.h"

struct lgm_ih_ring {
	uint64_t base;
	uint32_t vectors;	/* 0 if no ring is bound */
	uint32_t write_index;
	uint32_t read_index;
};

struct lgm_ih {
	struct lgm_ih_ring ring;	/* LG2xx; LG1xx keeps its ring in the command block */
	bool unacknowledged;		/* LG1xx */
	bool message;
};

void lgm_ih_post(struct lgm_gpu *gpu, const struct lgm_vector *vector);

/* LG2xx. */
void lgm_ih_bind(struct lgm_gpu *gpu, uint32_t control, uint64_t base);
uint32_t lgm_ih_read_cursors(struct lgm_gpu *gpu);
void lgm_ih_write_cursors(struct lgm_gpu *gpu, uint32_t value);

#endif
