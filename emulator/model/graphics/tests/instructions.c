// SPDX-License-Identifier: GPL-2.0-or-later
/* What each stage starts with, and the values of the instructions that only stages have. */
#include "graphics/tests/canvas.h"

#define POSITION "attribute v[4:7], 0\n output v[4:7], 0\n"

static void test_vertex_launch(struct fixture *f)
{
	static const struct draw_shader vertex = {
		.varyings = 1,
		.source = RESULT_MACRO "v_mov_b32 p0, v2, s13\n v_mov_b32 p0, v3, p0\n"
			  ".rept 4, i\n result v[i], i\n .endr\n end_vertex\n",
	};
	struct canvas *c = new_canvas(f, &vertex, NULL, NULL);

	set_cover(c, 0, 0, 0, 0, 0);
	STATE(c, 0x008) = 5;
	STATE(c, 0x010) = 70;
	STATE(c, 0x654) = 0xa59;
	draw(c);
	for (unsigned int lane = 0; lane < 4; lane++) {
		g_assert_cmpuint(RESULT(c, 0, lane), ==, lane < 3 ? 70 + lane : 0);
		g_assert_cmpuint(RESULT(c, 1, lane), ==, lane < 3 ? 4 : 0);
	}
	g_assert_cmphex(RESULT(c, 2, 0), ==, 0xa59);
	g_assert_cmphex(RESULT(c, 3, 0), ==, 7);
}

/* Every form writes channels of its own, and then every form reads them all back. */
static void test_record_moves(struct fixture *f)
{
	static const struct draw_shader vertex = {
		.varyings = 4,
		.source = RESULT_MACRO POSITION
		".rept 12, i\n v_add_imm_u32 p0, v[8 + i], v0, 100 * (i + 1)\n .endr\n"
		".macro slot n\n settle\n v_mov_b32 p0, v2, \\n\n .endm\n"
		"slot 4\n siowrite p0, v8, v2, 0 sio:0 channum:20\n"
		"slot 3\n siowrrot p0, v9, v2, 0x100 sio:0 channum:20\n"
		"siowrite_imm p0, v10, 0 sio:0 channum:20 chan:6\n"
		"siowrrot_imm p0, v11, 0x180 sio:0 channum:20 chan:4\n"
		"slot 8\n siowrrot_c4 p0, v[12:15], v2, 0 sio:0 channum:20\n"
		"siowrrot_imm_c4 p0, v[16:19], 0x80 sio:0 channum:20 chan:11\n"
		"slot 7\n sioread p0, v24, v2, 0 sio:0 channum:20\n"
		"slot 5\n siordrot p0, v25, v2, 0x80 sio:0 channum:20\n"
		"sioread_imm p0, v26, 0 sio:0 channum:20 chan:5\n"
		"siordrot_imm p0, v27, 0x200 sio:0 channum:20 chan:0\n"
		"slot 12\n siordrot_c4 p0, v[28:31], v2, 0 sio:0 channum:20\n"
		"siordrot_imm_c4 p0, v[32:35], 0 sio:0 channum:20 chan:8\n settle\n"
		".rept 12, i\n result v[24 + i], i\n .endr\n end_vertex\n",
	};
	static const uint32_t expected[] = {
		400, 300, 200, 100, 900, 1000, 1100, 1200, 500, 600, 700, 800,
	};
	struct canvas *c = new_canvas(f, &vertex, NULL, NULL);
	const struct vertex vertices[32] = { 0 };

	c->draw.topology = LGPU_POINTS;
	/* A full wave and a partial one take different paths. */
	for (unsigned int count = 3; count <= 32; count += 29) {
		set_vertices(c, vertices, count);
		draw(c);
		for (unsigned int i = 0; i < count * G_N_ELEMENTS(expected); i++)
			g_assert_cmpuint(RESULT(c, i / count, i % count), ==,
					 expected[i / count] + i % count);
	}
}

/* It covers only the pixels 0,0 and 1,0 and 0,1. Vertex 1 is twice as far away. */
static const struct vertex corner[] = {
	{ AT(0, 0, 0.25f), { 10, 1, 1, 1 } },
	{ { -1.375f, -2, -1, 2 }, { 20, 1, 1, 1 } },
	{ AT(0, 2.5f, 0.25f), { 50, 1, 1, 1 } },
};

static float result_at(struct canvas *c, unsigned int row, unsigned int lane)
{
	union { uint32_t bits; float value; } result = { RESULT(c, row, lane) };

	return result.value;
}

#define expect_float(c, row, lane, value) \
	g_assert_cmpfloat_with_epsilon(result_at(c, row, lane), value, 0.0001)

static void test_fragment_launch(struct fixture *f)
{
	static const struct draw_shader fragment = {
		.source = RESULT_MACRO ".rept 19, i\n result v[i], i\n .endr\n end_fragment\n",
	};
	struct canvas *c = new_canvas(f, NULL, NULL, &fragment);

	set_vertices(c, corner, 3);
	STATE(c, 0x530) = 0x5f77ff77;
	draw(c);
	/* At 1.5, 0.5 the weights on the screen are 0.2, 0.6 and 0.2. */
	for (unsigned int place = 0; place < 6; place += 2) {
		expect_float(c, place, 1, 0.3 / 0.7);
		expect_float(c, place + 1, 1, 0.2 / 0.7);
		expect_float(c, place + 6, 1, 0.6);
		expect_float(c, place + 7, 1, 0.2);
	}
	expect_float(c, 12, 1, 1.5);
	expect_float(c, 13, 2, 1.5);
	expect_float(c, 14, 1, 0.25);
	expect_float(c, 15, 1, 0.7);
	expect_float(c, 16, 1, 1);
	g_assert_cmpuint(RESULT(c, 18, 1), ==, 1);
	g_assert_cmpuint(RESULT(c, 12, 3), ==, 0);

	STATE(c, 0x530) = 0x12021202;
	STATE(c, 0x030) = 0x20000;
	draw(c);
	expect_float(c, 0, 1, 0.3 / 0.7);
	expect_float(c, 2, 1, SIDE - 0.5);
	expect_float(c, 3, 1, 0);
}

static void test_interpolation(struct fixture *f)
{
	static const struct draw_shader fragment = {
		.varyings = 1,
		.preloads = 0x22,
		.source = RESULT_MACRO
		"varying v[24:24], 1\n result v24, 0\n"
		"varying v[24:24], 1, 0, v[8:9]\n result v24, 1\n"
		"flat v[24:24], 1\n result v24, 2\n"
		"s_mov_b32 p0, 15\n v_mov_b32 p0, v25, 4.0\n v_mov_b32 p0, v26, 0.5\n"
		"v_interp_1_f32 p0, v24, v26, v25\n result v24, 3\n exit\n",
	};
	struct canvas *c = new_canvas(f, NULL, NULL, &fragment);

	set_vertices(c, corner, 3);
	draw(c);
	expect_float(c, 0, 1, (0.2 * 10 + 0.3 * 20 + 0.2 * 50) / 0.7);
	expect_float(c, 1, 1, 0.2 * 10 + 0.6 * 20 + 0.2 * 50);
	expect_float(c, 2, 1, 50);
	/* The one measurement: with the same k in all lanes, step 2 gives k * (b0 + 1). */
	expect_float(c, 3, 1, 6);
	/* There was no export. */
	expect_picture(c, "");

	STATE(c, 0x030) |= 3;
	draw(c);
	expect_float(c, 0, 1, 10);
	expect_float(c, 2, 1, 10);
}

/* As measured: a fragment shader that declares 16 and 16 runs with s35 and v25. */
static void test_undeclared_registers(struct fixture *f)
{
	static const struct draw_shader fragment = {
		.source = RESULT_MACRO "s_mov_b32 s35, 7\n v_mov_b32 p0, v25, s35\n"
			  "result v25, 0\n exit\n",
	};
	struct canvas *c = new_canvas(f, NULL, NULL, &fragment);

	set_cover(c, 0, 0, 0, 0, 0);
	STATE(c, 0x720) = 0x1010;
	draw(c);
	expect_error(f, "s35, which is undeclared");
	g_assert_cmpuint(RESULT(c, 0, 0), ==, 7);
	g_assert_true(pipe_works(f, LGM_PIPE_GFX));
}

/* Its record declares none. Each live lane makes one update. */
static void test_fragment_shared_memory(struct fixture *f)
{
	static const struct draw_shader fragment = {
		.source = RESULT_MACRO "v_mov_b32 p0, v20, 64\n v_mov_b32 p0, v21, 5\n"
			  "v_mov_b32 p0, v22, 3\n store_sm_b32 p0, v21, v20\n check sm\n"
			  "atomic_sm_add_u32 p0, v23, v20, v22\n check sm\n"
			  "load_sm_b32 p0, v24, v20\n check sm\n v_mov_b32 p0, v25, p0\n"
			  "result v24, 0\n result v25, 1\n exit\n",
	};
	struct canvas *c = new_canvas(f, NULL, NULL, &fragment);

	set_cover(c, 0, 0, 0, 0, 0);
	draw(c);
	g_assert_cmphex(RESULT(c, 1, 0), ==, 0xffffffff);
	g_assert_cmpuint(RESULT(c, 0, 0), ==, 5 + 3 * 32);
}

static void test_unknown_values(struct fixture *f)
{
	static const struct draw_shader fragment = {
		.source = RESULT_MACRO "load_sm_interp p0, v20, s9, 0\n result v20, 0\n"
			  "getreg s20, 0\n v_mov_b32 p0, v21, s20\n result v21, 1\n"
			  "v_movindex_b32 p0, v21, v20, v20, v20\n result v21, 2\n exit\n",
	};
	struct canvas *c = new_canvas(f, NULL, NULL, &fragment);

	set_cover(c, 0, 0, 0, 0, 0);
	RESULT(c, 2, 0) = 1;
	draw(c);
	g_assert_cmphex(RESULT(c, 0, 0), ==, 0x7fc0dead);
	g_assert_cmphex(RESULT(c, 1, 0), ==, 0x7fc0dead);
	g_assert_cmphex(RESULT(c, 2, 0), ==, 0);
}

static void test_geometry_input(struct fixture *f)
{
	static const struct draw_shader geometry = {
		.output = 1,
		.max_vertices = 1,
		.source = RESULT_MACRO
		".rept 6, i\n input v[8:11], i, 4\n result v9, i\n .endr\n"
		"v_mov_b32 p0, v20, 2\n v_mov_b32 p0, v21, 5\n"
		"siordrot_id p0, v8, v21, v20, 0 sio:0 channum:12\n settle\n result v8, 6\n"
		"v_mov_b32 p0, v20, 3\n"
		"siordrot_id p0, v8, v21, v20, 0 sio:0 channum:16\n settle\n result v8, 7\n"
		"result v1, 8\n result v2, 9\n v_mov_b32 p0, v8, s7\n result v8, 10\n exit\n",
	};
	/* The second and last triangle of a strip with adjacency. */
	static const float order[] = { 4, 0, 2, 5, 6, 7 };
	struct canvas *c = new_canvas(f, NULL, &geometry, NULL);
	struct vertex vertices[8] = { 0 };

	for (int i = 0; i < 8; i++)
		vertices[i].color[1] = i;
	c->draw.descriptors = 0x1200000000;
	set_vertices(c, vertices, 8);
	STATE(c, 0x000) = 0xd00;
	STATE(c, 0x4e0) |= 0x3006;
	draw(c);
	for (int i = 0; i < 6; i++)
		expect_float(c, i, 0, order[i]);
	expect_float(c, 6, 0, order[2]);
	/* Three records of 16 are four of 12. */
	expect_float(c, 7, 0, order[4]);
	g_assert_cmpuint(RESULT(c, 8, 0), ==, 1);
	g_assert_cmpuint(RESULT(c, 9, 0), ==, 6);
	g_assert_cmphex(RESULT(c, 10, 0), ==, 0x12);
}

#define PASS_MACRO \
	".macro pass vertex\n input v[4:7], \\vertex, 0\n input v[8:11], \\vertex, 4\n" \
	"emit v[4:7], v[8:11]\n .endm\n"

static void test_geometry_passes_through(struct fixture *f)
{
	static const struct draw_shader geometry = {
		.varyings = 1,
		.output = 3,
		.max_vertices = 3,
		.source = PASS_MACRO "begin_geometry\n pass 0\n pass 1\n pass 2\n end_geometry\n",
	};
	struct canvas *c = new_canvas(f, NULL, &geometry, NULL);

	set_cover(c, 0.5f, 0.2f, 0.4f, 0.6f, 1);
	STATE(c, 0x4e0) &= ~0x1000;
	g_assert_cmphex(STATE(c, 0x4c0), ==, 0x0000302c);
	g_assert_cmphex(STATE(c, 0x4dc), ==, 0x00030c00);
	g_assert_cmphex(STATE(c, 0x4e0), ==, 0x03000f80);
	g_assert_cmphex(STATE(c, 0x4e4), ==, 0x01610301);
	g_assert_cmpuint(count_samples(c), ==, 256);
	g_assert_cmphex(c->pixels[15 * PITCH + 15], ==, 0xff996633);
}

static void test_emit_and_cut(struct fixture *f)
{
	/* The last vertex is filler. */
	static const struct vertex vertices[] = {
		WHITE_AT(0.5f, 0.5f), WHITE_AT(3.5f, 0.5f), WHITE_AT(3.5f, 2.5f),
		WHITE_AT(0.5f, 2.5f), WHITE_AT(5.5f, 1.5f), { { 0 }, { 1, 1, 1, 1 } },
	};
	static const struct { unsigned int primitives; const char *picture; } outputs[] = {
		{ 8, "#..# .....# #..#" }, { 4, "#### ...# .###" }, { 1, "### ..#" },
	};

	for (unsigned int i = 0; i < G_N_ELEMENTS(outputs); i++) {
		const struct draw_shader geometry = {
			.varyings = 1,
			.output = i + 1,
			.max_vertices = 40,
			.source = PASS_MACRO "begin_geometry\n pass 0\n pass 1\n pass 2\n cut\n"
				  "pass 2\n pass 3\n cut\n pass 0\n cut\n pass 4\n pass 5\n"
				  "end_geometry\n",
		};
		struct canvas *c = new_canvas(f, NULL, &geometry, NULL);

		set_vertices(c, vertices, 6);
		STATE(c, 0x000) = 0xc00;
		g_assert_cmpuint(count_primitives(c), ==, outputs[i].primitives);
		expect_picture(c, outputs[i].picture);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	add_test("vertex-launch", ON_LG2, test_vertex_launch);
	add_test("record-moves", ON_LG2, test_record_moves);
	add_test("fragment-launch", ON_LG2, test_fragment_launch);
	add_test("interpolation", ON_LG2, test_interpolation);
	add_test("undeclared-registers", ON_LG2, test_undeclared_registers);
	add_test("fragment-shared-memory", ON_LG2, test_fragment_shared_memory);
	add_test("unknown-values", ON_LG2, test_unknown_values);
	add_test("geometry-input", ON_LG2, test_geometry_input);
	add_test("geometry-passes-through", ON_LG2, test_geometry_passes_through);
	add_test("emit-and-cut", ON_LG2, test_emit_and_cut);
	return g_test_run();
}
