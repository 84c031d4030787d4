// SPDX-License-Identifier: GPL-2.0-or-later
/* The scenes' shaders. Each stage passes on one varying, which is a colour or a coordinate. */
#include "scenes.h"

#define PERSPECTIVE	(1 << (LGPU_PRELOAD_PERSPECTIVE + 1))
#define LINEAR		(1 << (LGPU_PRELOAD_LINEAR + 1))

#define FETCH	"attribute v[4:7], 0\n attribute v[8:11], 1\n"
#define FINISH	"output v[4:7], 0\n output v[8:11], VARYINGS\n end_vertex\n"
#define SHOW	"color v[24:27]\n end_fragment\n"

/* In GLSL the writer of a varying chooses how it is interpolated. */
#define BLOCK \
	"Data { vec4 smooth_value; flat vec4 flat_value; noperspective vec4 linear_value; }"
#define PUT \
	"out " BLOCK ";\n" \
	"void put(vec4 p, vec4 c)\n" \
	"{ gl_Position = p; smooth_value = flat_value = linear_value = c; }\n"
#define VERTEX(body) \
	"layout(location = 0) in vec4 position; layout(location = 1) in vec4 color;\n" PUT \
	"void main() { " body " }"
#define GEOMETRY(layouts, body) layouts "in " BLOCK " data[];\n" PUT "void main() { " body " }"
#define FRAGMENT(body) \
	"in " BLOCK "; uniform sampler2D image; out vec4 result; void main() { " body " }"

const struct shader plain_vertex = {
	{ FETCH FINISH, 1 },
	VERTEX("put(position, color);"),
};

const struct shader instanced_vertex = {
	{
		FETCH "v_fcvt_f32_u32 p0, v2, v1\n v_mac_imm_f32 p0, v4, v2, 0.17\n"
		"v_mac_imm_f32 p0, v5, v2, 0.11\n v_mac_imm_f32 p0, v8, v2, 0.1\n" FINISH, 1
	},
	VERTEX("put(position + gl_InstanceID * vec4(0.17, 0.11, 0, 0),\n"
	       "    color + gl_InstanceID * vec4(0.1, 0, 0, 0));"),
};

const struct shader sized_vertex = {
	{
		FETCH "v_mul_imm_f32 p0, v12, v11, 20.0\n output v[12:15], 4\n" FINISH,
		1, .point_size = true
	},
	VERTEX("put(position, color); gl_PointSize = 20 * color.a;"),
};

const struct shader clipping_vertex = {
	{
		FETCH "v_sub_f32 p0, v12, v8, 0.5\n v_sub_f32 p0, v13, v9, v10\n"
		"output v[12:15], 4\n" FINISH, 1, .distances = 2
	},
	VERTEX("put(position, color); gl_ClipDistance[0] = color.r - 0.5;"
	       "gl_ClipDistance[1] = color.g - color.b;"),
};

/* A point becomes a square and, after a cut, a triangle. Blue shows the primitive's id. */
const struct shader sprout_geometry = {
	{
		".macro corner x, y\n v_add_imm_f32 p0, v12, v4, \\x\n"
		"v_add_imm_f32 p0, v13, v5, \\y\n"
		"emit v[12:15], v[8:11]\n v_mul_f32 p0, v8, v8, 0.5\n .endm\n"
		"begin_geometry\n input v[4:7], 0, 0\n input v[8:11], 0, 4\n"
		"v_mov_b32 p0, v14, v6\n v_mov_b32 p0, v15, v7\n"
		"v_fcvt_f32_u32 p0, v10, v1\n v_mul_imm_f32 p0, v10, v10, 0.02\n"
		"corner 0.0, 0.0\n corner 0.1, 0.0\n corner 0.0, 0.1\n corner 0.1, 0.1\n cut\n"
		"corner 0.15, 0.0\n corner 0.25, 0.05\n corner 0.15, 0.1\n end_geometry\n",
		1, .output = 3, .max_vertices = 7
	},
	GEOMETRY("layout(points) in; layout(triangle_strip, max_vertices = 7) out;\n"
		 "#define CORNER(x, y) put(gl_in[0].gl_Position + vec4(x, y, 0, 0), c);"
		 " EmitVertex(); c.r *= 0.5;\n",
		 "vec4 c = data[0].smooth_value; c.b = gl_PrimitiveIDIn * 0.02;"
		 "CORNER(0, 0) CORNER(0.1, 0) CORNER(0, 0.1) CORNER(0.1, 0.1) EndPrimitive();"
		 "CORNER(0.15, 0) CORNER(0.25, 0.05) CORNER(0.15, 0.1)"),
};

/* The triangle's own corners, each in the colour of the neighbour that follows it. */
const struct shader outline_geometry = {
	{
		"begin_geometry\n .rept 4, i\n input v[4:7], 2 * i % 6, 0\n"
		"input v[8:11], (2 * i + 1) % 6, 4\n emit v[4:7], v[8:11]\n .endr\n end_geometry\n",
		1, .output = 2, .max_vertices = 12
	},
	GEOMETRY("layout(triangles_adjacency) in; layout(line_strip, max_vertices = 12) out;\n",
		 "for (int i = 0; i < 4; i++) {\n"
		 "put(gl_in[2 * i % 6].gl_Position, data[(2 * i + 1) % 6].smooth_value);\n"
		 "EmitVertex(); }"),
};

const struct shader smooth_fragment = {
	{ "varying v[24:27], 4\n" SHOW, 1, .preloads = PERSPECTIVE },
	FRAGMENT("result = smooth_value;"),
};

const struct shader linear_fragment = {
	{ "varying v[24:27], 4, 0, v[8:9]\n" SHOW, 1, .preloads = LINEAR },
	FRAGMENT("result = linear_value;"),
};

const struct shader flat_fragment = {
	{ "flat v[24:27], 4\n" SHOW, 1 },
	FRAGMENT("result = flat_value;"),
};

const struct shader texture_fragment = {
	{
		"s_mov_b32 p1, p0\n s_wqm_b32 p0, p0\n varying v[28:29], 2\n s_mov_b32 p0, p1\n"
		"texture v[24:27], v[28:29]\n" SHOW, 1, .preloads = PERSPECTIVE
	},
	FRAGMENT("result = texture(image, smooth_value.st);"),
};

const struct shader sprite_fragment = {
	{ "varying v[24:27], 4\n" SHOW, 1, .preloads = PERSPECTIVE, .point_coordinates = 1 },
	FRAGMENT("result = vec4(gl_PointCoord, 0, 1);"),
};

const struct shader window_fragment = {
	{
		"v_mul_imm_f32 p0, v24, v12, 0.00390625\n v_mul_imm_f32 p0, v25, v13, 0.00390625\n"
		"v_mov_b32 p0, v26, v16\n v_mul_f32 p0, v27, v14, v15\n" SHOW,
		.preloads = 0x1f << LGPU_PRELOAD_X
	},
	FRAGMENT("result = vec4(gl_FragCoord.xy / 256, gl_FrontFacing,\n"
		 "gl_FragCoord.z * gl_FragCoord.w);"),
};

/* Keeps what is more than half red, at a depth of its green. */
const struct shader discard_fragment = {
	{
		"varying v[24:27], 4\n v_cmp_gt_f32 p0, p0, v24, 0.5\n"
		"siowrrot_imm p0, v25, 0 sio:1 channum:EXPORTS chan:0\n" SHOW,
		1, .preloads = PERSPECTIVE, .outputs = LGPU_FRAGMENT_DEPTH_OUT
	},
	FRAGMENT("if (smooth_value.r <= 0.5) discard;\n"
		 "result = smooth_value; gl_FragDepth = result.g;"),
};
