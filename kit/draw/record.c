// SPDX-License-Identifier: MIT
/* Turns a draw, in OpenGL's terms, into the words of an indirect buffer. */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "draw.h"

struct draw draw_defaults(const struct draw_surface *target, const struct draw_surface *depth)
{
	return (struct draw){
		.topology = LGPU_TRIANGLES,
		.instances = 1,
		.viewport.size = { target->width, target->height },
		.scissor.size = { target->width, target->height },
		.depth_range = { 0, 1 },
		.point_size = 1,
		.line_width = 1,
		/* OpenGL's counter-clockwise is clockwise once row 0 is on top. */
		.raster = LGPU_RASTER_CLOCKWISE_FRONT,
		.blend = LGPU_BLEND_WRITE,
		.target = *target,
		.depth_surface = depth ? *depth : (struct draw_surface){ 0 },
	};
}

static struct lgenc_surface describe(const struct draw_surface *surface, uint32_t swizzle)
{
	return (struct lgenc_surface){
		.address = surface->address,
		.width = surface->width,
		.height = surface->height,
		.pitch = surface->pitch,
		.format = surface->format,
		.tiling = surface->tiled ? LGPU_TILING_4X4 : LGPU_TILING_LINEAR,
		.swizzle = swizzle,
		.alignment = LGPU_SURFACE_USUAL_ALIGNMENT,
	};
}

void draw_surface_record(const struct draw_surface *surface, uint32_t swizzle, uint32_t *record)
{
	const struct lgenc_surface described = describe(surface, swizzle);

	if (surface->address && lgenc_surface_record(&described, record))
		errx(EXIT_FAILURE, "a surface's size, pitch or format is beyond the GPU's limits");
}

void draw_record(const struct draw *draw, uint32_t record[DRAW_DWORDS])
{
	uint32_t swizzle = draw->target.bgra ? LGPU_SWIZZLE_BGRA : LGPU_SWIZZLE_RGBA;
	const float *range = draw->depth_range;
	struct lgenc_draw full = {
		.program = draw->program->state,
		.attributes = draw->attributes,
		.topology = draw->topology,
		.first = draw->first,
		.count = draw->count,
		.instances = draw->instances,
		.indices = draw->indices,
		.index_bytes = draw->index_bytes,
		.restart = draw->restart,
		.restart_index = (1ULL << 8 * draw->index_bytes) - 1,
		.viewport = {
			.scale[2] = (range[1] - range[0]) / 2,
			.offset[2] = (range[1] + range[0]) / 2,
			.min_depth = fminf(range[0], range[1]),
			.max_depth = fmaxf(range[0], range[1]),
		},
		.point_size = draw->point_size,
		.line_width = draw->line_width,
		.offset_units = draw->offset_units,
		.offset_slope = draw->offset_slope,
		.raster = draw->raster,
		.clip = draw->clip,
		.depth = draw->depth,
		.stencil = { draw->stencil[0], draw->stencil[1] },
		.merge = draw->merge,
		.blend = { draw->blend },
		.targets = { describe(&draw->target, swizzle) },
		.depth_surface = describe(&draw->depth_surface, 0),
	};

	for (unsigned int stage = 0; stage < LGENC_STAGES; stage++) {
		full.roots[stage].constants = draw->constants;
		full.roots[stage].descriptors = draw->descriptors;
	}
	for (unsigned int axis = 0; axis < 2; axis++) {
		float half = (float)draw->viewport.size[axis] / 2;

		full.viewport.scale[axis] = half;
		full.viewport.offset[axis] = (float)draw->viewport.start[axis] + half;
		full.scissor.start[axis] = draw->scissor.start[axis];
		full.scissor.size[axis] = draw->scissor.size[axis];
	}
	memcpy(full.blend_constant, draw->blend_constant, sizeof(full.blend_constant));
	if (lgenc_draw(&full, record))
		errx(EXIT_FAILURE,
		     "a draw's topology, indices, widths or surfaces are beyond the GPU's limits");
}
