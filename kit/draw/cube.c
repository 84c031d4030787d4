// SPDX-License-Identifier: MIT
#include "cube.h"

#include <math.h>

#define TEXTURE_LEVELS	8
#define TEXTURE_SIDE	(1U << (TEXTURE_LEVELS - 1))
#define DISTANCE	5.0f
#define ZOOM		2.4f
#define NEAR		2.0f
#define FAR		8.0f

static const struct draw_shader vertex_shader = {
	.varyings = 1,
	.source =
	"	attribute v[4:7], 0\n"
	"	attribute v[8:11], 1\n"
	"	attribute v[12:15], 2\n"
	"	load_s_flat_w16 s[32:47], s[4:5], 0, 0\n"
	"	load_s_flat_w4 s[48:51], s[4:5], 0, 64\n"
	"	check k\n"
	".macro dot to, row, first\n"
	"	v_mov_b32 p0, \\to, s[32 + 4 * \\row + 3]\n"
	"  .rept 3, i\n"
	"	v_fma_f32 p0, \\to, v[\\first + i], s[32 + 4 * \\row + i], \\to\n"
	"  .endr\n"
	".endm\n"
	".rept 4, row\n"
	"	dot v[16 + row], row, 4\n"
	".endr\n"
	"	dot v14, 4, 8\n"
	"	output v[16:19], 0\n"
	"	output v[12:15], VARYINGS\n"
	"	end_vertex\n",
};

/* The level of detail needs the texel coordinates of whole quads. */
static const struct draw_shader fragment_shader = {
	.varyings = 1,
	.preloads = 1 << (LGPU_PRELOAD_PERSPECTIVE + 1),
	.source =
	"	s_mov_b32 p1, p0\n"
	"	s_wqm_b32 p0, p0\n"
	"	varying v[24:26], 3\n"
	"	s_mov_b32 p0, p1\n"
	"	texture v[28:31], v[24:25]\n"
	".rept 3, i\n"
	"	v_mul_f32 p0, v[28 + i], v[28 + i], v26\n"
	".endr\n"
	"	color v[28:31]\n"
	"	end_fragment\n",
};

static uint32_t picture(uint32_t x, uint32_t y)
{
	static const uint16_t letters[16] = {
		[4] = 0x3078, 0x30cc, 0x30c0, 0x30c0, 0x30dc, 0x30cc, 0x3ecc, 0x3e78,
	};
	uint32_t column = x * 16 / TEXTURE_SIDE, row = y * 16 / TEXTURE_SIDE;

	if (letters[row] << column & 0x8000)
		return 0xffffffff;
	if (column % 15 == 0 || row % 15 == 0)
		return (column + row) % 2 ? 0xff40c0f8 : 0xff202020;
	return 0xff3028d0;
}

static uint32_t texel(uint32_t level, uint32_t x, uint32_t y)
{
	uint32_t side = 1U << level, mean = 0;

	for (unsigned int shift = 0; shift < 32; shift += 8) {
		uint32_t sum = 0;

		for (uint32_t i = 0; i < side * side; i++)
			sum += picture(x * side + i % side, y * side + i / side) >> shift & 0xff;
		mean |= sum >> 2 * level << shift;
	}
	return mean;
}

const struct draw_texture cube_texture = {
	.width = TEXTURE_SIDE,
	.height = TEXTURE_SIDE,
	.levels = TEXTURE_LEVELS,
	.texel = texel,
	.tiled = true,
	.wrap = { LGPU_WRAP_EDGE, LGPU_WRAP_EDGE },
	.linear = true,
	.mip = LGPU_MIP_LINEAR,
};

void cube_vertices(struct cube_vertex vertices[CUBE_VERTICES])
{
	for (unsigned int i = 0; i < CUBE_VERTICES; i++) {
		unsigned int axis = i / 8;
		float side = i / 4 % 2 ? 1 : -1, s = i % 4 == 1 || i % 4 == 2, t = i % 4 >= 2;

		vertices[i] = (struct cube_vertex){ .texel = { s, t } };
		vertices[i].normal[axis] = side;
		vertices[i].position[axis] = side;
		vertices[i].position[(axis + 1) % 3] = (2 * s - 1) * side;
		vertices[i].position[(axis + 2) % 3] = 1 - 2 * t;
	}
}

struct cube_pose cube_pose(float seconds, uint32_t width, uint32_t height)
{
	static const float lamp[3] = { -0.15f, 0.25f, 0.3f };
	float yaw = 0.6f + 0.7f * seconds, pitch = 0.5f + 0.3f * seconds;
	const float turn[3][3] = {
		{ cosf(yaw), 0, sinf(yaw) },
		{ sinf(pitch) * sinf(yaw), cosf(pitch), -sinf(pitch) * cosf(yaw) },
		{ -cosf(pitch) * sinf(yaw), sinf(pitch), cosf(pitch) * cosf(yaw) },
	};
	struct cube_pose pose = {
		.to_clip[2][3] = (DISTANCE * (FAR + NEAR) - 2 * FAR * NEAR) / (FAR - NEAR),
		.to_clip[3][3] = DISTANCE,
		.light[3] = 0.58f,
	};

	/* Row 0 is the top of the screen, so Y is turned over. */
	for (unsigned int i = 0; i < 3; i++) {
		pose.to_clip[0][i] = turn[0][i] * ZOOM * (float)height / (float)width;
		pose.to_clip[1][i] = turn[1][i] * -ZOOM;
		pose.to_clip[2][i] = turn[2][i] * -(FAR + NEAR) / (FAR - NEAR);
		pose.to_clip[3][i] = -turn[2][i];
		pose.light[i] = turn[0][i] * lamp[0] + turn[1][i] * lamp[1] + turn[2][i] * lamp[2];
	}
	return pose;
}

void cube_init(struct cube *cube, struct draw_arena *arena, const struct draw_surface *target,
	       const struct draw_surface *depth)
{
	static const struct draw_attribute attributes[] = {
		{ offsetof(struct cube_vertex, position), LGPU_DATA_RGB32, LGPU_NUMBER_FLOAT },
		{ offsetof(struct cube_vertex, normal), LGPU_DATA_RGB32, LGPU_NUMBER_FLOAT },
		{ offsetof(struct cube_vertex, texel), LGPU_DATA_RG32, LGPU_NUMBER_FLOAT },
	};
	struct cube_vertex vertices[CUBE_VERTICES];
	struct draw *draw = &cube->draw;

	cube_vertices(vertices);
	draw_program_load(&cube->program, arena, &vertex_shader, NULL, &fragment_shader);
	*draw = draw_defaults(target, depth);
	draw->program = &cube->program;
	draw->topology = LGPU_QUADS;
	draw->count = CUBE_VERTICES;
	draw->attributes =
		draw_vertices(arena, vertices, CUBE_VERTICES, sizeof(*vertices), attributes, 3);
	draw->descriptors = draw_texture(arena, &cube_texture);
	draw->constants = draw_upload(arena, NULL, sizeof(*cube->pose));
	cube->pose = draw_memory(arena, draw->constants);

	/* No face is culled: the depth test alone hides the far ones. */
	draw->raster |= LGPU_RASTER_EARLY_DEPTH;
	draw->depth = LGPU_DEPTH_TEST | LGPU_DEPTH_WRITE |
		      LGPU_FIELD_PREP(LGPU_DEPTH_COMPARE, LGISA_LT);
}
