// SPDX-License-Identifier: MIT
/* Turns a draw into the words of an indirect buffer. */
#include <math.h>
#include <string.h>

#include "draw.h"
#include "hw/packets.h"

#define PATCH_VERTICES	3
#define SOLID_STIPPLE	0xffff

#define PREP(field, value) LGPU_FIELD_PREP(LGPU_##field, value)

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

static void put_float(uint32_t *word, float value)
{
	memcpy(word, &value, sizeof(value));
}

static void put_address(uint32_t *words, uint64_t address)
{
	memcpy(words, &address, sizeof(address));
}

static void put_viewport(uint32_t *state, const struct draw *draw)
{
	uint32_t *viewport = &state[LGPU_GFX_VIEWPORT(0)];
	const float *range = draw->depth_range;

	for (unsigned int axis = 0; axis < 2; axis++) {
		float scale = (float)draw->viewport.size[axis] / 2;
		float offset = (float)draw->viewport.start[axis] + scale;
		float band = (LGPU_GUARD_BAND_PIXELS - fabsf(offset)) / fabsf(scale);
		float from = draw->scissor.start[axis], to = from + draw->scissor.size[axis];
		/* Primitives are clipped only to the guard band, so the scissor does the rest. */
		uint32_t first = fmaxf(fmaxf(offset - fabsf(scale), from), 0);
		uint32_t end = fmaxf(fminf(offset + fabsf(scale), to), 0);

		put_float(&viewport[LGPU_VIEWPORT_SCALE(axis)], scale);
		put_float(&viewport[LGPU_VIEWPORT_OFFSET(axis)], offset);
		viewport[LGPU_VIEWPORT_SCISSOR(axis)] = LGPU_PAIR(first, end);
		put_float(&state[LGPU_GFX_GUARD_BAND(axis)], band);
		put_float(&state[LGPU_GFX_GUARD_BAND(axis) + 1], band);
	}
	put_float(&viewport[LGPU_VIEWPORT_SCALE(2)], (range[1] - range[0]) / 2);
	put_float(&viewport[LGPU_VIEWPORT_OFFSET(2)], (range[1] + range[0]) / 2);
	put_float(&viewport[LGPU_VIEWPORT_MIN_DEPTH], fminf(range[0], range[1]));
	put_float(&viewport[LGPU_VIEWPORT_MAX_DEPTH], fmaxf(range[0], range[1]));
}

void draw_surface_record(const struct draw_surface *surface, uint32_t swizzle, uint32_t *record)
{
	if (!surface->address)
		return;
	put_address(&record[LGPU_SURFACE_ADDRESS], surface->address);
	record[LGPU_SURFACE_LAYOUT] =
		surface->format | LGPU_FIELD_PREP(LGPU_SURFACE_SWIZZLE, swizzle) |
		LGPU_FIELD_PREP(LGPU_SURFACE_TILING, surface->tiled * LGPU_TILING_4X4);
	record[LGPU_SURFACE_SIZE] = LGPU_PAIR(surface->width, surface->height);
	record[LGPU_SURFACE_STRIDES] = 1 | LGPU_FIELD_PREP(LGPU_SURFACE_PITCH, surface->pitch);
	record[LGPU_SURFACE_MIP] =
		LGPU_FIELD_PREP(LGPU_SURFACE_ALIGNMENT, LGPU_SURFACE_USUAL_ALIGNMENT);
}

static uint32_t *scalars_of(uint32_t *state, enum lgpu_shader_slot slot)
{
	return &state[LGPU_GFX_SHADER(slot) + LGPU_SHADER_SCALARS];
}

static void put_roots(uint32_t *state, const struct draw *draw)
{
	static const uint8_t slots[] = { LGPU_SLOT_VERTEX, LGPU_SLOT_FRAGMENT,
					 LGPU_SLOT_GEOMETRY };
	bool geometry = state[LGPU_GFX_STAGES] & LGPU_STAGES_GEOMETRY;

	for (int i = 0; i < 2 + geometry; i++) {
		put_address(scalars_of(state, slots[i]) + LGPU_SCALAR_CONSTANTS, draw->constants);
		put_address(scalars_of(state, slots[i]) + LGPU_SCALAR_DESCRIPTORS,
			    draw->descriptors);
	}
	if (geometry)
		scalars_of(state, LGPU_SLOT_GEOMETRY)[LGPU_SCALAR_DESCRIPTORS + 1] |=
			LGPU_GEOMETRY_ROOT_FLAG;
	put_address(scalars_of(state, LGPU_SLOT_VERTEX) + LGPU_SCALAR_ATTRIBUTES,
		    draw->attributes);
	memcpy(&state[LGPU_GFX_SHADER(LGPU_SLOT_PREFETCHED)],
	       &state[LGPU_GFX_SHADER(LGPU_SLOT_VERTEX)], LGPU_SHADER_DWORDS * sizeof(*state));
}

static void put_state(uint32_t *state, const struct draw *draw)
{
	uint32_t swizzle = draw->target.bgra ? LGPU_SWIZZLE_BGRA : LGPU_SWIZZLE_RGBA;

	memcpy(state, draw->program->state, sizeof(draw->program->state));
	state[LGPU_GFX_DRAW] = draw->index_bytes | PREP(DRAW_TOPOLOGY, draw->topology) |
				PREP(DRAW_RESTART, draw->restart);
	state[LGPU_GFX_COUNT] = draw->count;
	state[LGPU_GFX_INSTANCES] = draw->instances;
	state[LGPU_GFX_PATCH_VERTICES] = PATCH_VERTICES;
	state[LGPU_GFX_FIRST_VERTEX] = draw->first;
	state[LGPU_GFX_RESTART_INDEX] = (1ULL << 8 * draw->index_bytes) - 1;
	put_address(&state[LGPU_GFX_INDICES], draw->indices);

	state[LGPU_GFX_RASTER] = draw->raster;
	state[LGPU_GFX_CLIP] = draw->clip | LGPU_CLIP_SCAN_PATTERN;
	state[LGPU_GFX_STIPPLE_PATTERN] = SOLID_STIPPLE;
	state[LGPU_GFX_WIDTHS] = PREP(WIDTHS_POINT, (uint32_t)(4 * draw->point_size)) |
				  PREP(WIDTHS_LINE, (uint32_t)(4 * draw->line_width));
	put_float(&state[LGPU_GFX_OFFSET_UNITS], draw->offset_units);
	put_float(&state[LGPU_GFX_OFFSET_SLOPE], draw->offset_slope);
	put_viewport(state, draw);

	state[LGPU_GFX_DEPTH] = draw->depth;
	memcpy(&state[LGPU_GFX_STENCIL(0)], draw->stencil, sizeof(draw->stencil));
	state[LGPU_GFX_MERGE] = draw->merge;
	state[LGPU_GFX_BLEND(0)] = draw->blend;
	memcpy(&state[LGPU_GFX_BLEND_CONSTANT], draw->blend_constant,
	       sizeof(draw->blend_constant));
	draw_surface_record(&draw->target, swizzle, &state[LGPU_GFX_TARGET(0)]);
	draw_surface_record(&draw->depth_surface, 0, &state[LGPU_GFX_DEPTH_SURFACE]);
	put_roots(state, draw);
}

void draw_record(const struct draw *draw, uint32_t record[DRAW_DWORDS])
{
	uint32_t *tail = &record[DRAW_STATE_AT + LGPU_GFX_STATE_DWORDS];

	memset(record, 0, DRAW_DWORDS * sizeof(*record));
	record[0] = LGPU_LG2_PKT(LGPU_LG2_OP_INVALIDATE, LGPU_LG2_CACHES_ALL);
	record[1] = LGPU_LG2_OP_RESET_STATE;
	record[2] = LGPU_LG2_OP_WRITE_STATE |
		    LGPU_FIELD_PREP(LGPU_LG2_STATE_COUNT, LGPU_GFX_STATE_DWORDS);
	put_state(&record[DRAW_STATE_AT], draw);
	tail[0] = LGPU_LG2_OP_RUN;
	tail[1] = LGPU_LG2_PKT(LGPU_LG2_OP_FLUSH, LGPU_LG2_CACHES_ALL);
}
