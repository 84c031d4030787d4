// SPDX-License-Identifier: GPL-2.0-or-later
/* Names the state that the model does not act on. */
#include "graphics/pipeline.h"

#define ALL_BITS	UINT32_MAX

static const struct feature {
	uint16_t word;
	uint32_t bits;
	bool essential;		/* else the draw goes on without it */
	const char *name;
} features[] = {
	{ LGPU_GFX_DRAW, LGPU_DRAW_ID_RESET, false, "the primitive-id reset bits" },
	{ LGPU_GFX_RASTER, LGPU_RASTER_STIPPLE, false, "line stipple" },
	{ LGPU_GFX_CLIP, LGPU_CLIP_SMOOTH_LINES, false, "smooth lines" },
	{ LGPU_GFX_CLIP, LGPU_CLIP_MULTISAMPLE, false, "multisampling" },
	{ LGPU_GFX_CLIP, LGPU_CLIP_SAMPLE_RATE, false, "the sample rate" },
	{ LGPU_GFX_VIEW, LGPU_VIEW_LAYER, true, "drawing to a layer other than 0" },
	{ LGPU_GFX_STAGES, 0x01, true, "the VS stage" },
	{ LGPU_GFX_STAGES, 0x02, true, "tessellation" },
	{ LGPU_GFX_STAGES, 0x10, true, "stream-out" },
	{ LGPU_GFX_STAGES, 0x40, true, "fused vertex and geometry stages" },
	{ LGPU_GFX_VERTEX, LGPU_VERTEX_EDGE_FLAG, true, "edge flags" },
	{ LGPU_GFX_VERTEX, LGPU_VERTEX_LAYER, true, "a layer from the vertex shader" },
	{ LGPU_GFX_VERTEX, LGPU_VERTEX_VIEWPORT, true, "a viewport from the vertex shader" },
	{ LGPU_GFX_GEOMETRY, LGPU_GEOMETRY_STREAMS, true, "geometry streams" },
	{ LGPU_GFX_GEOMETRY, LGPU_GEOMETRY_LAYER, true, "a layer from the geometry shader" },
	{ LGPU_GFX_GEOMETRY, LGPU_GEOMETRY_VIEWPORT, true,
	  "a viewport from the geometry shader" },
	{ LGPU_GFX_GEOMETRY, LGPU_GEOMETRY_ID_OUT, true,
	  "a primitive id from the geometry shader" },
	{ LGPU_GFX_PRELOAD, 0x00000088, true, "fragment input registers 3 and 7" },
	{ LGPU_GFX_PRELOAD, 0xa0880000, false, "computing fragment inputs 3, 7, 13 and 15" },
	{ LGPU_GFX_FRAGMENT, LGPU_FRAGMENT_PRIMITIVE_ID, true, "the fragment's primitive id" },
	{ LGPU_GFX_FRAGMENT, LGPU_FRAGMENT_STENCIL_OUT, true,
	  "stencil from the fragment shader" },
	{ LGPU_GFX_FRAGMENT, LGPU_FRAGMENT_DISCARD_OUT, false, "the discard-mask output" },
};

/* Bits to which no source gives a meaning, by byte offset. */
static const struct gap {
	uint16_t start, end;
	uint32_t bits;
} gaps[] = {
	{ 0x000, 0x004, 0xfff8f0f8 }, { 0x020, 0x030, ALL_BITS }, { 0x030, 0x034, 0x8b850c84 },
	{ 0x034, 0x038, 0xfcec0000 }, { 0x038, 0x03c, 0xfffc0000 }, { 0x03c, 0x048, ALL_BITS },
	{ 0x330, 0x334, 0x0000ff80 }, { 0x334, 0x33c, 0x00008880 }, { 0x33c, 0x340, 0xffffff04 },
	{ 0x340, 0x360, 0x80000000 }, { 0x490, 0x4c0, ALL_BITS }, { 0x4c0, 0x4c4, 0xffffcf80 },
	{ 0x4c4, 0x4d8, ALL_BITS }, { 0x4d8, 0x4dc, 0xfffff00b }, { 0x4dc, 0x4e0, 0xffc00000 },
	{ 0x4e0, 0x4e4, 0x0000c000 }, { 0x4e4, 0x4e8, 0xc0000000 }, { 0x4e8, 0x4f0, ALL_BITS },
	{ 0x534, 0x538, 0xffffec00 }, { 0x53c, 0x540, ALL_BITS }, { 0x780, 0x800, ALL_BITS },
};

static void report_gap(const struct lgm_log *log, const uint32_t *state, const struct gap *gap)
{
	for (unsigned int at = gap->start; at < gap->end; at += sizeof(*state))
		if (state[at / sizeof(*state)] & gap->bits)
			lgm_unimplemented(log, "GPIPE: draws without bits 0x%08x of state 0x%03x",
					  state[at / sizeof(*state)] & gap->bits, at);
}

bool lgm_state_is_modelled(const struct lgm_log *log, const uint32_t *state)
{
	bool modelled = true;

	for (const struct gap *gap = gaps; gap < gaps + LGM_ARRAY_SIZE(gaps); gap++)
		report_gap(log, state, gap);

	for (size_t i = 0; i < LGM_ARRAY_SIZE(features); i++) {
		const struct feature *feature = &features[i];

		if (!(state[feature->word] & feature->bits))
			continue;
		lgm_unimplemented(log, "GPIPE: %s %s",
				  feature->essential ? "stalls on" : "draws without",
				  feature->name);
		modelled &= !feature->essential;
	}
	return modelled;
}
