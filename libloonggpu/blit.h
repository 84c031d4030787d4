/* SPDX-License-Identifier: MIT */
/* What the files of the 2D calls offer one another. Errors go to the job. */
#ifndef LGPU_BLIT_PRIVATE_H
#define LGPU_BLIT_PRIVATE_H

#include <loonggpu-builders/blit.h>

#include "lgpu_blit.h"

/* Some pixels of an image. */
struct lgpu_area {
	struct lgpu_image image;
	struct lgpu_rect rect;
};

/* @rect counts from the corner of @area. */
static inline struct lgpu_area lgpu_area_part(const struct lgpu_area *area, struct lgpu_rect rect)
{
	rect.x += area->rect.x;
	rect.y += area->rect.y;
	return (struct lgpu_area){ area->image, rect };
}

/* blit_packets.c: single operations of the engine. */

/* 0 for an unknown format. */
uint32_t lgpu_format_bytes(enum lgpu_format format);
void lgpu_emit_blit(struct lgpu_job *job, const struct lgpu_area *to, const struct lgpu_area *from,
		    struct lgenc_blit_mode mode);
void lgpu_emit_constant(struct lgpu_job *job, const struct lgpu_area *to, uint32_t pixel);

/* blit_routes.c: the same results from copies and linear scales alone. */

void lgpu_route_fill(struct lgpu_job *job, const struct lgpu_area *to, uint32_t pixel);
/* Returns a copy of @from in a spare buffer. The two routes below need one if areas overlap. */
struct lgpu_area lgpu_route_aside(struct lgpu_job *job, const struct lgpu_area *from);
void lgpu_route_rotate(struct lgpu_job *job, const struct lgpu_area *to,
		       const struct lgpu_area *from, uint32_t quarter_turns);
void lgpu_route_nearest(struct lgpu_job *job, const struct lgpu_area *to,
			const struct lgpu_area *from);

#endif
