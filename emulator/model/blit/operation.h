/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A decoded 2D operation, and what carries it out a slice at a time. */
#ifndef LGM_BLIT_OPERATION_H
#define LGM_BLIT_OPERATION_H

#include "core/engine.h"
#include "pixel/target.h"

enum lgm_blit_source { LGM_BLIT_WHITE, LGM_BLIT_PATTERN, LGM_BLIT_IMAGE };

/* Pairs are x, then y. */
struct lgm_blit {
	struct lgm_target target;
	uint32_t first[2], size[2];	/* of the box, which lies within the target */
	bool backwards[2];

	enum lgm_blit_source source;
	const uint32_t *pattern;
	struct lgm_surface image;
	int64_t start[2], step[2];	/* both with LGPU_BLIT_STEP_FRACTION bits */
	bool swap_axes, repeat, linear;
};

/* The constant, or a pixel of the pattern: four 16-bit channels, R lowest. */
static inline lgm_color lgm_blit_color(const uint32_t *words)
{
	lgm_color color = { words[0] & 0xffff, words[0] >> 16, words[1] & 0xffff, words[1] >> 16 };

	return color / (float)UINT16_MAX;
}

/* The result is that of drawing one pixel at a time, in the order of the scan. */
enum lgm_outcome lgm_blit_run(struct lgm_packet *packet, const struct lgm_blit *blit);

#endif
