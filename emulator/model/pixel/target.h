/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The last step of both engines: blending, then the logic operation, then the write mask. */
#ifndef LGM_PIXEL_TARGET_H
#define LGM_PIXEL_TARGET_H

#include "pixel/surface.h"

struct lgm_blend_function {
	uint8_t equation, source, destination;
};

struct lgm_target {
	struct lgm_surface surface;
	lgm_color constant;
	lgm_pixel mask;
	struct lgm_blend_function color, alpha;
	unsigned int logic_op;
	bool blends;
	bool uses_second_source;
	bool uses_old_pixel;
	bool plain;		/* the source is stored as it comes */
};

/* The surface must be set already. Returns NULL, or what is wrong. */
const char *lgm_target_init(struct lgm_target *target, uint32_t blend, uint32_t merge,
			    lgm_color constant);

lgm_pixel lgm_target_merge(const struct lgm_target *target, lgm_color source, lgm_color second,
			   lgm_pixel old);

static inline void lgm_target_write(const struct lgm_target *target, void *memory, lgm_color source,
				    lgm_color second)
{
	const struct lgm_surface *surface = &target->surface;

	lgm_pixel_store(surface, memory, target->plain ? lgm_pixel_pack(surface, source) :
			lgm_target_merge(target, source, second, lgm_pixel_load(surface, memory)));
}

#endif
