// SPDX-License-Identifier: MIT
/* Works out the records that the stages pass one another. */
#include <loonggpu-builders/program.h>
#include <loonggpu-encode/dispatch.h>

#include "stages.h"
#include "words.h"

#define ROW		32	/* channels */
#define MAX_ROWS	128	/* of the records of one wave */
#define MAX_VERTICES	256
#define MAX_VGPRS	256
#define MIN_SGPRS	16
#define USUAL_PRELOADS	0xf077
#define WINDOW_PRELOADS	0x0f00

static unsigned int round_up(unsigned int value, unsigned int step)
{
	return (value + step - 1) / step * step;
}

static unsigned int larger(unsigned int a, unsigned int b)
{
	return a > b ? a : b;
}

/* In groups of four channels: the position, the point size and the distances. */
static unsigned int position_groups(const struct lgenc_interface *shader)
{
	unsigned int extras = shader->point_size + round_up(shader->distances, 4) / 4;

	return extras < 2 ? 1 + extras : 4;
}

static void lay_out_vertex(struct lgenc_linkage *layout, uint32_t *state,
			   const struct lgenc_interface *vertex)
{
	layout->varyings = 4 * position_groups(vertex);
	layout->channels = layout->varyings + 4 * vertex->varyings;
	state[LGPU_GFX_STAGES] = LGPU_STAGES_PLAIN;
	state[LGPU_GFX_VERTEX] = LGPU_VERTEX_INSTANCE_ID |
				 PREP(VERTEX_DISTANCES, vertex->distances) |
				 PREP(VERTEX_POINT_SIZE, vertex->point_size);
	state[LGPU_GFX_VERTEX_OUTPUT] = layout->varyings |
					PREP(OUTPUT_CHANNELS, layout->channels) |
					PREP(OUTPUT_VARYINGS, vertex->varyings);
}

/* The sizes are the open driver's, which has a compact and a wide form of record. */
static void lay_out_geometry(struct lgenc_linkage *layout, uint32_t *state,
			     const struct lgenc_interface *vertex,
			     const struct lgenc_interface *geometry)
{
	unsigned int groups = position_groups(geometry), varyings = larger(geometry->varyings, 1);
	unsigned int most = geometry->max_vertices, position_rows = groups;
	unsigned int rows = 1 + groups + varyings, lanes = LGPU_WAVE_LANES;

	layout->channels = larger(larger(layout->channels, 4 * vertex->varyings + 8), 12);
	if (layout->channels > ROW)
		layout->channels = round_up(layout->channels, ROW);
	layout->output_kind = geometry->output;
	layout->positions = round_up(most, ROW);
	layout->position_step = 4 * groups;
	for (layout->varying_step = 4; layout->varying_step < 4 * varyings;)
		layout->varying_step *= 2;
	if (most > 8 || (groups == 1 ? varyings == 2 || varyings == 3 : rows > 7)) {
		position_rows = groups * round_up(most, 8) / 8;
		rows = (layout->positions + layout->varying_step * round_up(most, 8)) / ROW +
		       position_rows;
		lanes = MAX_ROWS / rows < LGPU_WAVE_LANES ? MAX_ROWS / rows : LGPU_WAVE_LANES;
	}
	layout->record_varyings = layout->positions + ROW * position_rows;
	layout->record = ROW * rows;
	layout->exported = 1 + lanes * rows;

	state[LGPU_GFX_STAGES] |= LGPU_STAGES_GEOMETRY | PREP(STAGES_OUTPUT, geometry->output);
	state[LGPU_GFX_VERTEX_OUTPUT] = PREP(OUTPUT_CHANNELS, layout->channels) |
					PREP(OUTPUT_VARYINGS, layout->channels / 4);
	state[LGPU_GFX_GEOMETRY] = geometry->repeats | PREP(GEOMETRY_LAST_LANE, lanes - 1) |
		(geometry->repeats ? LGPU_GEOMETRY_INVOCATION_ID : LGPU_GEOMETRY_PRIMITIVE_ID) |
		PREP(GEOMETRY_DISTANCES, geometry->distances) |
		PREP(GEOMETRY_POINT_SIZE, geometry->point_size) | PREP(GEOMETRY_MAX_VERTICES, most);
	state[LGPU_GFX_GEOMETRY_OUTPUT] = position_rows | PREP(RECORD_ROWS, rows) |
		PREP(RECORD_EXPORT, layout->exported) | PREP(RECORD_VARYINGS, varyings);
}

static void lay_out_fragment(struct lgenc_linkage *layout, uint32_t *state,
			     const struct lgenc_interface *fragment)
{
	layout->colors = !!(fragment->outputs & LGPU_FRAGMENT_DEPTH_OUT) +
			 !!(fragment->outputs & LGPU_FRAGMENT_MASK_OUT);
	layout->exports = layout->colors + 2 * (1 + fragment->extra_colors);
	for (unsigned int i = 0; i < fragment->varyings; i++) {
		uint32_t input =
			i | (fragment->point_coordinates >> i & 1 ? LGPU_INPUT_POINT_COORD : 0);

		state[LGPU_GFX_INPUTS + i / 2] |= input << 16 * (i % 2);
	}
	state[LGPU_GFX_PRELOAD] = USUAL_PRELOADS | PREP(PRELOAD_COMPUTED, fragment->preloads) |
				  (fragment->preloads & WINDOW_PRELOADS ? WINDOW_PRELOADS : 0);
	state[LGPU_GFX_FRAGMENT] = fragment->outputs | PREP(FRAGMENT_INPUTS, fragment->varyings);
	state[LGPU_GFX_EXPORTS] = LGPU_EXPORT_FP16;
}

static bool is_valid(const struct lgenc_interface *shader)
{
	return shader->varyings <= LGPU_GFX_VARYINGS && shader->distances <= LGPU_GFX_DISTANCES &&
	       FITS(STAGES_OUTPUT, shader->output) && shader->max_vertices <= MAX_VERTICES &&
	       FITS(GEOMETRY_LAST_INVOCATION, shader->repeats) &&
	       FITS(PRELOAD_COMPUTED, shader->preloads) && shader->extra_colors < LGPU_GFX_TARGETS;
}

int lgenc_program_link(const struct lgenc_interface *vertex, const struct lgenc_interface *geometry,
		       const struct lgenc_interface *fragment, struct lgenc_linkage *linkage,
		       uint32_t state[LGPU_GFX_STATE_DWORDS])
{
	if (!is_valid(vertex) || !is_valid(fragment) ||
	    (geometry && (!is_valid(geometry) || !geometry->output || !geometry->max_vertices)))
		return -EINVAL;

	memset(state, 0, LGPU_GFX_STATE_DWORDS * sizeof(*state));
	*linkage = (struct lgenc_linkage){ 0 };
	lay_out_vertex(linkage, state, vertex);
	if (geometry)
		lay_out_geometry(linkage, state, vertex, geometry);
	lay_out_fragment(linkage, state, fragment);
	return linkage->record > MAX_ROWS * ROW ? -EINVAL : 0;
}

int lgenc_program_code(enum lgenc_stage stage, const struct lgenc_code *code,
		       uint32_t state[LGPU_GFX_STATE_DWORDS])
{
	static const struct {
		uint8_t type, preloaded, min_vgprs;
	} stages[LGENC_STAGES] = {
		[LGENC_VERTEX] = { LGPU_TYPE_VERTEX, 4, 8 },
		[LGENC_GEOMETRY] = { LGPU_TYPE_GEOMETRY, 4, 8 },
		[LGENC_FRAGMENT] = { LGPU_TYPE_FRAGMENT, 15, 20 },
	};
	unsigned int vgprs;
	uint32_t *record;

	if (stage >= LGENC_STAGES || !FITS(SHADER_BYTES, code->bytes) ||
	    !FITS(SHADER_SGPRS, code->sgprs) || code->vgprs > MAX_VGPRS)
		return -EINVAL;

	record = shader_record(state, stage);
	vgprs = round_up(larger(code->vgprs, stages[stage].min_vgprs), 4);
	record[LGPU_SHADER_REGISTERS] = larger(code->sgprs, MIN_SGPRS) |
					PREP(SHADER_VGPRS, vgprs - (vgprs == MAX_VGPRS));
	record[LGPU_SHADER_CODE] = stages[stage].type | PREP(SHADER_BYTES, code->bytes) |
				   PREP(SHADER_PRELOADED, stages[stage].preloaded);
	put_address(&record[LGPU_SHADER_ENTRY], code->address);
	return 0;
}
