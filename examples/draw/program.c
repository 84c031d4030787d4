// SPDX-License-Identifier: MIT
/* Assembles shaders, and works out the records that the stages pass one another. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <loonggpu-isa/asm.h>

#include "draw.h"

#define ROW		32	/* channels */
#define MIN_SGPRS	16
#define USUAL_PRELOADS	0xf077
#define WINDOW_PRELOADS	0x0f00

#define PREP(field, value) LGPU_FIELD_PREP(LGPU_##field, value)

/*
 * The macros overwrite s16 to s31 and v20 to v23. A fragment shader has its
 * perspective weights in v[2:3] and its linear ones in v[8:9]. If it asks for the
 * window position, that is in v[12:15] and its facing in v16; else that is in v12.
 */
static const char macros[] =
	".macro settle\n"
	"	check k vm vs sm\n"
	".endm\n"

	".macro attribute to, n\n"
	"	load_s_flat_w4 s[16:19], s[8:9], 0, 16 * (\\n)\n"
	"	check k\n"
	"	load_v_buff_fmtdesc_c4 p0, \\to, v0, s[16:19], 0, 0 idxen\n"
	"	check vm\n"
	".endm\n"
	".macro output from, channel\n"
	"	siowrrot_imm_c4 p0, \\from, 0 sio:0 channum:CHANNELS chan:\\channel\n"
	".endm\n"
	".macro end_vertex\n"
	"	settle\n"
	"  .if OUTPUT_KIND == 0\n"
	"	sioexport p0 sio:0 channum:CHANNELS\n"
	"	settle\n"
	"  .endif\n"
	"	exit\n"
	".endm\n"

	".macro begin_geometry\n"
	"	v_mov_b32 p0, v22, 0\n"
	"	cut\n"
	".endm\n"
	".macro input to, vertex, channel\n"
	"	v_bfe_u32 p0, v20, v0, 5 * (\\vertex), 5\n"
	"	v_mov_b32 p0, v21, \\channel\n"
	"	siordrot_id_c4 p0, \\to, v21, v20, 0 sio:0 channum:CHANNELS\n"
	"	settle\n"
	".endm\n"
	".macro put from, area, step\n"
	"	v_mul_imm_u32 p0, v21, v22, \\step\n"
	"	v_add_imm_u32 p0, v21, v21, \\area\n"
	"	siowrrot_c4 p0, \\from, v21, 0x80 sio:1 channum:RECORD\n"
	"	settle\n"
	".endm\n"
	".macro emit position, varying\n"
	"	put \\position, POSITIONS, POSITION_STEP\n"
	"	put \\varying, RECORD_VARYINGS, VARYING_STEP\n"
	"  .if OUTPUT_KIND == 3\n"
	"	v_emit3 p0, v23, v22, s16\n"
	"  .else\n"
	"	v_emit2 p0, v23, v22, s16\n"
	"  .endif\n"
	"	v_add_imm_u32 p0, v22, v22, 1\n"
	".endm\n"
	".macro cut\n"
	"	v_mov_b32 p0, v23, 0\n"
	".endm\n"
	".macro end_geometry\n"
	"	siowrrot_imm p0, v22, 0 sio:1 channum:RECORD chan:0\n"
	"	settle\n"
	"	sioexport p0 sio:1 channum:EXPORTED\n"
	"	settle\n"
	"	exit\n"
	".endm\n"

	".macro varying to, count, input=0, weights=v[2:3]\n"
	"	macro_to = \\to\n"
	"	macro_from = \\weights\n"
	"  .rept \\count, component\n"
	"	load_sm_interp p0, v20, s9, 4 * (\\input) + component\n"
	"	check sm\n"
	"	v_interp_1_f32 p0, macro_to[component], macro_from[0], v20\n"
	"	v_interp_2_f32 p0, macro_to[component], macro_from[1], v20\n"
	"  .endr\n"
	".endm\n"
	".macro flat to, count, input=0\n"
	"	macro_to = \\to\n"
	"  .rept \\count, component\n"
	"	load_sm_interp p0, v20, s9, 4 * (\\input) + component\n"
	"	check sm\n"
	"	v_interp_mov_b32 p0, macro_to[component], 0, v20\n"
	"  .endr\n"
	".endm\n"
	".macro texture to, coordinates\n"
	"	load_s_flat_w8 s[24:31], s[6:7], 0, 0\n"
	"	load_s_flat_w4 s[20:23], s[6:7], 0, 0x30\n"
	"	check k\n"
	"	samp p0, \\to, \\coordinates, s[24:31], s[20:23] dmask:0xf\n"
	"	check vm\n"
	".endm\n"
	".macro color from, n=0\n"
	"	macro_from = \\from\n"
	"  .rept 2, pair\n"
	"	v_pack_f16rtz_f32 p0, v20, macro_from[2 * pair], macro_from[2 * pair + 1]\n"
	"	siowrrot_imm p0, v20, 0 sio:1 channum:EXPORTS chan:COLORS + 2 * (\\n) + pair\n"
	"	settle\n"
	"  .endr\n"
	".endm\n"
	".macro end_fragment\n"
	"	sioexport p0 sio:1 channum:EXPORTS\n"
	"	settle\n"
	"	exit\n"
	".endm\n";

/* All in channels. The shaders know each under its name in capitals. */
struct layout {
	unsigned int varyings, channels;	/* of a vertex shader's record */
	unsigned int output_kind, positions, position_step, record_varyings, varying_step;
	unsigned int record, exported;		/* of a geometry shader's */
	unsigned int colors, exports;		/* of a fragment shader's */
};

static unsigned int round_up(unsigned int value, unsigned int step)
{
	return (value + step - 1) / step * step;
}

static unsigned int larger(unsigned int a, unsigned int b)
{
	return a > b ? a : b;
}

/* In groups of four channels: the position, the point size and the distances. */
static unsigned int position_groups(const struct draw_shader *shader)
{
	unsigned int extras = shader->point_size + round_up(shader->distances, 4) / 4;

	return extras < 2 ? 1 + extras : 4;
}

static void lay_out_vertex(struct layout *layout, uint32_t *state, const struct draw_shader *vertex)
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
static void lay_out_geometry(struct layout *layout, uint32_t *state,
			     const struct draw_shader *vertex, const struct draw_shader *geometry)
{
	unsigned int groups = position_groups(geometry), varyings = larger(geometry->varyings, 1);
	unsigned int most = geometry->max_vertices, position_rows = groups;
	unsigned int rows = 1 + groups + varyings, lanes = LGISA_LANES;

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
		lanes = 128 / rows < LGISA_LANES ? 128 / rows : LGISA_LANES;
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

static void lay_out_fragment(struct layout *layout, uint32_t *state,
			     const struct draw_shader *fragment)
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

static void assemble(const struct layout *layout, const char *source, struct lgisa_program *code)
{
	struct lgisa_error error;
	unsigned int lines = 0;
	char *text;
	int size = asprintf(&text,
			    "VARYINGS = %u\nCHANNELS = %u\nOUTPUT_KIND = %u\nPOSITIONS = %u\n"
			    "POSITION_STEP = %u\nRECORD_VARYINGS = %u\nVARYING_STEP = %u\n"
			    "RECORD = %u\nEXPORTED = %u\nCOLORS = %u\nEXPORTS = %u\n%s%s",
			    layout->varyings, layout->channels, layout->output_kind,
			    layout->positions, layout->position_step, layout->record_varyings,
			    layout->varying_step, layout->record, layout->exported, layout->colors,
			    layout->exports, macros, source);

	if (size < 0)
		errx(EXIT_FAILURE, "out of memory");
	if (!lgisa_assemble(text, size, code, &error)) {
		for (size_t i = 0; i < size - strlen(source); i++)
			lines += text[i] == '\n';
		errx(EXIT_FAILURE, "line %u of a shader: %s",
		     (error.origin.call_line ?: error.origin.line) - lines, error.message);
	}
	free(text);
}

static void load(uint32_t *record, struct draw_arena *arena, const struct layout *layout,
		 const char *source, enum lgpu_shader_type type)
{
	bool is_fragment = type == LGPU_TYPE_FRAGMENT;
	struct lgisa_program code;
	unsigned int vgprs, bytes;
	uint64_t address;

	assemble(layout, source, &code);
	bytes = code.count * LGISA_INSN_BYTES;
	address = draw_upload(arena, code.words, bytes);
	vgprs = round_up(larger(code.vgprs, is_fragment ? 20 : 8), 4);
	record[LGPU_SHADER_REGISTERS] = larger(code.sgprs, MIN_SGPRS) |
					 PREP(SHADER_VGPRS, vgprs - (vgprs == LGISA_VGPRS));
	record[LGPU_SHADER_CODE] = type | PREP(SHADER_PRELOADED, is_fragment ? 15 : 4) |
				    PREP(SHADER_BYTES, bytes);
	memcpy(&record[LGPU_SHADER_ENTRY], &address, sizeof(address));
	lgisa_program_free(&code);
}

void draw_program_load(struct draw_program *program, struct draw_arena *arena,
		       const struct draw_shader *vertex, const struct draw_shader *geometry,
		       const struct draw_shader *fragment)
{
	uint32_t *state = memset(program->state, 0, sizeof(program->state));
	struct layout layout = { 0 };

	lay_out_vertex(&layout, state, vertex);
	if (geometry)
		lay_out_geometry(&layout, state, vertex, geometry);
	lay_out_fragment(&layout, state, fragment);

	load(&state[LGPU_GFX_SHADER(LGPU_SLOT_VERTEX)], arena, &layout, vertex->source,
	     LGPU_TYPE_VERTEX);
	if (geometry)
		load(&state[LGPU_GFX_SHADER(LGPU_SLOT_GEOMETRY)], arena, &layout,
		     geometry->source, LGPU_TYPE_GEOMETRY);
	load(&state[LGPU_GFX_SHADER(LGPU_SLOT_FRAGMENT)], arena, &layout, fragment->source,
	     LGPU_TYPE_FRAGMENT);
}
