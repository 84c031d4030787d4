// SPDX-License-Identifier: MIT
/* Assembles shaders for the records that the stages pass one another. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <loonggpu-isa/asm.h>

#include "draw.h"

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

/* The shaders know each member of @layout under its name in capitals. */
static void assemble(const struct lgenc_linkage *layout, const char *source,
		     struct lgisa_program *code)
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

static void load(uint32_t *state, struct draw_arena *arena, const struct lgenc_linkage *linkage,
		 const char *source, enum lgenc_stage stage)
{
	struct lgisa_program assembled;
	struct lgenc_code code;

	assemble(linkage, source, &assembled);
	code.bytes = assembled.count * LGISA_INSN_BYTES;
	code.address = draw_upload(arena, assembled.words, code.bytes);
	code.sgprs = assembled.sgprs;
	code.vgprs = assembled.vgprs;
	if (lgenc_program_code(stage, &code, state))
		errx(EXIT_FAILURE, "a shader of %u bytes is too long", code.bytes);
	lgisa_program_free(&assembled);
}

static struct lgenc_interface interface_of(const struct draw_shader *shader)
{
	return (struct lgenc_interface){
		.varyings = shader->varyings,
		.point_size = shader->point_size,
		.distances = shader->distances,
		.output = shader->output,
		.max_vertices = shader->max_vertices,
		.repeats = shader->repeats,
		.preloads = shader->preloads,
		.outputs = shader->outputs,
		.point_coordinates = shader->point_coordinates,
		.extra_colors = shader->extra_colors,
	};
}

void draw_program_load(struct draw_program *program, struct draw_arena *arena,
		       const struct draw_shader *vertex, const struct draw_shader *geometry,
		       const struct draw_shader *fragment)
{
	const struct draw_shader *shaders[LGENC_STAGES] = { vertex, geometry, fragment };
	struct lgenc_interface interfaces[LGENC_STAGES];
	struct lgenc_linkage linkage;

	for (enum lgenc_stage stage = 0; stage < LGENC_STAGES; stage++)
		if (shaders[stage])
			interfaces[stage] = interface_of(shaders[stage]);
	if (lgenc_program_link(&interfaces[LGENC_VERTEX],
			       geometry ? &interfaces[LGENC_GEOMETRY] : NULL,
			       &interfaces[LGENC_FRAGMENT], &linkage, program->state))
		errx(EXIT_FAILURE, "a shader's inputs or outputs are beyond the GPU's limits");
	for (enum lgenc_stage stage = 0; stage < LGENC_STAGES; stage++)
		if (shaders[stage])
			load(program->state, arena, &linkage, shaders[stage]->source, stage);
}
