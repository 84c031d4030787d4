// SPDX-License-Identifier: MIT
#include <math.h>

#include <loonggpu-builders/draw.h>

#include "hw/packets.h"
#include "stages.h"
#include "words.h"

#define PATCH_VERTICES	3
#define SOLID_STIPPLE	0xffff

static uint32_t to_pixel(float position)
{
	return fminf(fmaxf(position, 0), UINT16_MAX);
}

static void put_viewport(uint32_t *state, const struct lgenc_draw *draw)
{
	uint32_t *viewport = &state[LGPU_GFX_VIEWPORT(0)];

	for (size_t axis = 0; axis < 3; axis++) {
		put_float(&viewport[LGPU_VIEWPORT_SCALE(axis)], draw->viewport.scale[axis]);
		put_float(&viewport[LGPU_VIEWPORT_OFFSET(axis)], draw->viewport.offset[axis]);
	}
	for (size_t axis = 0; axis < 2; axis++) {
		float half = fabsf(draw->viewport.scale[axis]);
		float centre = draw->viewport.offset[axis];
		float band = (LGPU_GUARD_BAND_PIXELS - fabsf(centre)) / half;
		float from = draw->scissor.start[axis], to = from + draw->scissor.size[axis];

		/* Primitives are clipped only to the guard band, so the scissor does the rest. */
		viewport[LGPU_VIEWPORT_SCISSOR(axis)] =
			LGPU_PAIR(to_pixel(fmaxf(centre - half, from)),
				  to_pixel(fminf(centre + half, to)));
		put_float(&state[LGPU_GFX_GUARD_BAND(axis)], band);
		put_float(&state[LGPU_GFX_GUARD_BAND(axis) + 1], band);
	}
	put_float(&viewport[LGPU_VIEWPORT_MIN_DEPTH], draw->viewport.min_depth);
	put_float(&viewport[LGPU_VIEWPORT_MAX_DEPTH], draw->viewport.max_depth);
}

static void put_roots(uint32_t *state, const struct lgenc_draw *draw)
{
	for (enum lgenc_stage stage = 0; stage < LGENC_STAGES; stage++) {
		uint32_t *scalars = shader_record(state, stage) + LGPU_SHADER_SCALARS;

		if (stage == LGENC_GEOMETRY && !(state[LGPU_GFX_STAGES] & LGPU_STAGES_GEOMETRY))
			continue;
		put_address(&scalars[LGPU_SCALAR_CONSTANTS], draw->roots[stage].constants);
		put_address(&scalars[LGPU_SCALAR_DESCRIPTORS], draw->roots[stage].descriptors);
		if (stage == LGENC_GEOMETRY)
			scalars[LGPU_SCALAR_DESCRIPTORS + 1] |= LGPU_GEOMETRY_ROOT_FLAG;
		if (stage == LGENC_VERTEX)
			put_address(&scalars[LGPU_SCALAR_ATTRIBUTES], draw->attributes);
	}
	memcpy(&state[LGPU_GFX_SHADER(LGPU_SLOT_PREFETCHED)], shader_record(state, LGENC_VERTEX),
	       LGPU_SHADER_DWORDS * sizeof(*state));
}

static void put_state(uint32_t *state, const struct lgenc_draw *draw)
{
	memcpy(state, draw->program, LGPU_GFX_STATE_DWORDS * sizeof(*state));
	state[LGPU_GFX_DRAW] = draw->index_bytes | PREP(DRAW_TOPOLOGY, draw->topology) |
			       PREP(DRAW_RESTART, draw->restart);
	state[LGPU_GFX_COUNT] = draw->count;
	state[LGPU_GFX_INSTANCES] = draw->instances;
	state[LGPU_GFX_PATCH_VERTICES] = PATCH_VERTICES;
	state[LGPU_GFX_FIRST_VERTEX] = draw->first;
	state[LGPU_GFX_RESTART_INDEX] = draw->restart_index;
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
	memcpy(&state[LGPU_GFX_BLEND(0)], draw->blend, sizeof(draw->blend));
	memcpy(&state[LGPU_GFX_BLEND_CONSTANT], draw->blend_constant,
	       sizeof(draw->blend_constant));
	put_roots(state, draw);
}

static int put_surface(uint32_t *record, const struct lgenc_surface *surface)
{
	return surface->address ? lgenc_surface_record(surface, record) : 0;
}

/* False for a NaN too. */
static bool is_width(float pixels)
{
	return pixels >= 0 && 4 * pixels <= UINT16_MAX;
}

int lgenc_draw(const struct lgenc_draw *draw, uint32_t words[LGENC_DRAW_DWORDS])
{
	uint32_t *state = &words[LGENC_DRAW_STATE_AT], *tail = &state[LGPU_GFX_STATE_DWORDS];

	if (!FITS(DRAW_TOPOLOGY, draw->topology) || !FITS(DRAW_INDEX_BYTES, draw->index_bytes) ||
	    !is_width(draw->point_size) || !is_width(draw->line_width))
		return -EINVAL;

	memset(words, 0, LGENC_DRAW_DWORDS * sizeof(*words));
	words[0] = LGPU_LG2_PKT(LGPU_LG2_OP_INVALIDATE, LGPU_LG2_CACHES_ALL);
	words[1] = LGPU_LG2_OP_RESET_STATE;
	words[2] = LGPU_LG2_OP_WRITE_STATE | PREP(LG2_STATE_COUNT, LGPU_GFX_STATE_DWORDS);
	put_state(state, draw);
	tail[0] = LGPU_LG2_OP_RUN;
	tail[1] = LGPU_LG2_PKT(LGPU_LG2_OP_FLUSH, LGPU_LG2_CACHES_ALL);

	for (size_t i = 0; i < LGPU_GFX_TARGETS; i++)
		if (put_surface(&state[LGPU_GFX_TARGET(i)], &draw->targets[i]))
			return -EINVAL;
	return put_surface(&state[LGPU_GFX_DEPTH_SURFACE], &draw->depth_surface);
}
