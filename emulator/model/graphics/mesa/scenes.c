// SPDX-License-Identifier: GPL-2.0-or-later
/* One scene for each group of features. Most draw in the 16 cells of a grid. */
#include "scenes.h"

#include <math.h>
#include <stdlib.h>

#define CELLS		16
#define CELL_SIDE	(SIDE / 4)
#define MAX_VERTICES	48

#define PREP(field, value) LGPU_FIELD_PREP(LGPU_##field, value)
#define DEPTH(compare)	(LGPU_DEPTH_TEST | LGPU_DEPTH_WRITE | PREP(DEPTH_COMPARE, compare))
#define ALWAYS		(LGISA_LT | LGISA_EQ | LGISA_GT)
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

static struct vertex vertices[MAX_VERTICES];

static float between(float low, float high)
{
	return low + (high - low) * (float)drand48();
}

static void enter_cell(struct pass *pass, unsigned int cell)
{
	pass->draw.viewport = (typeof(pass->draw.viewport)){
		{ cell % 4 * CELL_SIDE, cell / 4 * CELL_SIDE }, { CELL_SIDE, CELL_SIDE }
	};
	/* OpenGL lets wide points and lines reach outside the viewport. */
	pass->draw.scissor = pass->draw.viewport;
}

static void scatter(struct pass *pass, enum lgpu_topology topology, unsigned int count,
		    float reach)
{
	for (unsigned int i = 0; i < count; i++)
		vertices[i] = (struct vertex){
			{ between(-reach, reach), between(-reach, reach), between(-0.9f, 0.9f), 1 },
			{ between(0.1f, 1), between(0.1f, 1), between(0.1f, 1), between(0.1f, 1) },
		};
	pass->draw.topology = topology;
	pass->draw.count = count;
	pass->vertices = vertices;
	pass->vertex_count = count;
}

/* Moves them to and from the eye, without moving them on the screen. */
static void add_perspective(const struct pass *pass)
{
	for (unsigned int i = 0; i < pass->vertex_count; i++) {
		float w = between(0.6f, 3);

		for (unsigned int axis = 0; axis < 4; axis++)
			vertices[i].position[axis] *= w;
	}
}

static void place(unsigned int index, float x, float y)
{
	vertices[index].position[0] = x;
	vertices[index].position[1] = y;
}

static void square(struct pass *pass, float reach)
{
	scatter(pass, LGPU_TRIANGLE_STRIP, 4, 0);
	for (unsigned int i = 0; i < 4; i++)
		place(i, i & 1 ? reach : -reach, i & 2 ? reach : -reach);
}

/* Draws smoothly, or flat with either provoking vertex. */
static void choose_shading(struct pass *pass, unsigned int choice)
{
	pass->fragment = choice % 3 ? &flat_fragment : &smooth_fragment;
	pass->draw.raster &= ~LGPU_RASTER_FIRST_PROVOKES;
	pass->draw.raster |= PREP(RASTER_FIRST_PROVOKES, choice % 3 == 2);
}

static void triangles(struct pass *pass)
{
	static const uint8_t topologies[] = {
		LGPU_TRIANGLES,
		LGPU_TRIANGLE_STRIP,
		LGPU_TRIANGLE_FAN,
		LGPU_TRIANGLES_ADJACENCY,
	};

	for (unsigned int cell = 0; cell < CELLS; cell++) {
		enter_cell(pass, cell);
		choose_shading(pass, cell);
		scatter(pass, topologies[cell / 4], 13, 0.95f);
		render(pass);
	}
}

static void quads_and_polygons(struct pass *pass)
{
	for (unsigned int cell = 0; cell < CELLS; cell++) {
		enum lgpu_topology topology = LGPU_QUADS + cell / 3 % 3;

		enter_cell(pass, cell);
		/* OpenGL lets quads ignore the first-vertex convention, and Mesa's do. */
		choose_shading(pass, topology == LGPU_POLYGON ? cell : cell % 3 != 0);
		scatter(pass, topology, 9, 0);
		for (unsigned int i = 0; i < 9; i++) {
			float angle =
				(float)i * (topology == LGPU_QUADS ? 1.45f : 0.68f) + (float)cell;
			float size = topology == LGPU_QUADS && i >= 4 ? 0.4f : 0.9f;
			unsigned int rung = i / 2;

			if (topology == LGPU_QUAD_STRIP)
				place(i, 0.55f * (float)rung - 0.85f,
				      between(0.3f, 0.9f) * (i % 2 ? 1 : -1));
			else
				place(i, size * cosf(angle), size * sinf(angle));
			/* How a quad is split is not specified, so its colours lie in a plane. */
			for (unsigned int axis = 0; axis < 4 && pass->fragment == &smooth_fragment;
			     axis++)
				vertices[i].color[axis] =
					0.5f + 0.5f * vertices[i].position[axis % 2];
		}
		render(pass);
	}
}

static void lines(struct pass *pass)
{
	static const uint8_t topologies[] = {
		LGPU_LINES, LGPU_LINE_STRIP, LGPU_LINE_LOOP, LGPU_LINE_STRIP_ADJACENCY,
	};

	for (unsigned int i = 0; i < 12; i++) {
		choose_shading(pass, i);
		scatter(pass, topologies[i / 3], 5, 0.95f);
		pass->draw.line_width = i % 2 ? 1 : 3;
		render(pass);
	}
}

static void points(struct pass *pass)
{
	for (unsigned int cell = 0; cell < CELLS; cell++) {
		enter_cell(pass, cell);
		scatter(pass, LGPU_POINTS, 8, 0.65f);
		add_perspective(pass);
		pass->vertex = cell % 2 ? &sized_vertex : &plain_vertex;
		pass->fragment = cell / 2 % 2 ? &sprite_fragment : &smooth_fragment;
		pass->draw.point_size = (float)cell + 1;
		pass->draw.raster ^= cell % 4 ? 0 : LGPU_RASTER_SPRITE_TOP_LEFT;
		render(pass);
	}
}

static void indexed(struct pass *pass)
{
	static uint16_t narrow[30];
	static uint32_t wide[30];

	for (unsigned int cell = 0; cell < CELLS; cell++) {
		enter_cell(pass, cell);
		scatter(pass, LGPU_TRIANGLES + cell % 3, MAX_VERTICES, 0.95f);
		pass->draw.restart = cell / 8;
		for (unsigned int i = 0; i < ARRAY_SIZE(wide); i++) {
			wide[i] = pass->draw.restart && lrand48() % 5 == 0 ? UINT32_MAX :
									     lrand48() % 32;
			narrow[i] = wide[i];
		}
		pass->draw.count = ARRAY_SIZE(wide);
		pass->draw.first = cell;
		pass->draw.index_bytes = cell % 2 ? sizeof(*wide) : sizeof(*narrow);
		pass->indices = cell % 2 ? (void *)wide : (void *)narrow;
		render(pass);
	}
}

static void instanced(struct pass *pass)
{
	scatter(pass, LGPU_TRIANGLES, 12, 0.4f);
	for (unsigned int i = 0; i < 12; i++)
		place(i, vertices[i].position[0] - 0.6f, vertices[i].position[1] - 0.5f);
	pass->vertex = &instanced_vertex;
	pass->draw.first = 3;
	pass->draw.count = 9;
	pass->draw.instances = 8;
	render(pass);
}

static void geometry_sprouts(struct pass *pass)
{
	scatter(pass, LGPU_POINTS, MAX_VERTICES, 0.95f);
	pass->geometry = &sprout_geometry;
	render(pass);
}

static void geometry_adjacency(struct pass *pass)
{
	pass->geometry = &outline_geometry;
	pass->fragment = &flat_fragment;
	pass->draw.line_width = 3;
	scatter(pass, LGPU_TRIANGLES_ADJACENCY, 12, 0.95f);
	render(pass);
	scatter(pass, LGPU_TRIANGLE_STRIP_ADJACENCY, 12, 0.95f);
	render(pass);
}

static void clipping(struct pass *pass)
{
	for (unsigned int cell = 0; cell < CELLS; cell++) {
		enter_cell(pass, cell);
		scatter(pass, LGPU_TRIANGLES, 9, 2);
		for (unsigned int i = 0; i < 9; i++) {
			vertices[i].position[2] *= 2;
			vertices[i].position[3] = between(cell < 8 ? -0.6f : 0.8f, 2);
		}
		pass->vertex = cell >= 12 ? &clipping_vertex : &plain_vertex;
		pass->draw.clip = cell >= 12 ? 1 + cell % 3 : 0;
		pass->draw.depth = cell / 4 == 2 ? LGPU_DEPTH_CLAMP_NEAR | LGPU_DEPTH_CLAMP_FAR :
						   0;
		render(pass);
	}
}

static void culling(struct pass *pass)
{
	pass->fragment = &window_fragment;
	for (unsigned int cell = 0; cell < CELLS; cell++) {
		enter_cell(pass, cell);
		scatter(pass, cell % 2 ? LGPU_TRIANGLE_STRIP : LGPU_TRIANGLES, 12, 0.95f);
		add_perspective(pass);
		pass->draw.raster = PREP(RASTER_CULL_FRONT, cell / 2) |
				    PREP(RASTER_CULL_BACK, cell / 4) |
				    PREP(RASTER_CLOCKWISE_FRONT, cell / 8);
		render(pass);
	}
}

static void fill_modes(struct pass *pass)
{
	pass->fragment = &flat_fragment;
	pass->draw.point_size = 7;
	for (unsigned int i = 0; i < 9; i++) {
		scatter(pass, LGPU_TRIANGLES, 6, 0.9f);
		pass->draw.raster = PREP(RASTER_FRONT_FILL, i % 3) | PREP(RASTER_BACK_FILL, i / 3);
		render(pass);
	}
}

static void viewport_and_scissor(struct pass *pass)
{
	pass->fragment = &window_fragment;
	for (unsigned int i = 0; i < 12; i++) {
		for (unsigned int axis = 0; axis < 2; axis++) {
			pass->draw.viewport.start[axis] = between(-40, 150);
			pass->draw.viewport.size[axis] = between(60, 200);
			pass->draw.scissor.start[axis] = between(0, 120);
			pass->draw.scissor.size[axis] = between(60, 200);
			pass->draw.depth_range[axis] = between(0, 1);
		}
		scatter(pass, LGPU_TRIANGLES, 6, 2);
		render(pass);
	}
}

static void perspective(struct pass *pass)
{
	for (unsigned int cell = 0; cell < CELLS; cell++) {
		enter_cell(pass, cell);
		square(pass, 0.93f);
		add_perspective(pass);
		pass->fragment = cell % 2 ? &linear_fragment : &smooth_fragment;
		render(pass);
	}
}

/* Smooth within a level, and different for each. */
static uint32_t texel(uint32_t level, uint32_t x, uint32_t y)
{
	return (x << level) * 3 % 256 | (y << level) * 5 % 256 << 8 | level * 36 << 16 |
	       0xffU << 24;
}

static uint32_t coarse_texel(uint32_t level, uint32_t x, uint32_t y)
{
	return (x + 7 * y + 1) * 2654435761U;
}

static void textured_square(struct pass *pass, const struct draw_texture *texture, float from,
			    float to)
{
	square(pass, 0.93f);
	for (unsigned int i = 0; i < 4; i++) {
		vertices[i].color[0] = i & 1 ? to : from;
		vertices[i].color[1] = i & 2 ? to : from;
	}
	pass->texture = texture;
	pass->fragment = &texture_fragment;
}

static void texture_wrap(struct pass *pass)
{
	static const uint8_t wraps[] = {
		LGPU_WRAP_REPEAT, LGPU_WRAP_MIRROR, LGPU_WRAP_EDGE, LGPU_WRAP_MIRROR_ONCE,
		LGPU_WRAP_BORDER,
	};

	for (unsigned int cell = 0; cell < CELLS; cell++) {
		const struct draw_texture texture = {
			.width = 5, .height = 3, .levels = 1, .texel = coarse_texel,
			.tiled = cell / 4 % 2,
			.wrap = { wraps[cell % 5], wraps[cell / 2 % 5] },
			.linear = cell % 2,
		};

		enter_cell(pass, cell);
		textured_square(pass, &texture, -1.23f, 1.87f);
		add_perspective(pass);
		render(pass);
	}
}

/* Upright squares, on which every allowed estimate of the level of detail agrees. */
static void texture_mipmaps(struct pass *pass)
{
	for (unsigned int cell = 0; cell < CELLS; cell++) {
		const struct draw_texture texture = {
			.width = 64, .height = 48, .levels = 7, .texel = texel,
			.tiled = cell / 3 % 2,
			.wrap = { LGPU_WRAP_MIRROR, LGPU_WRAP_MIRROR },
			.linear = true,
			.mip = cell % 2 ? LGPU_MIP_LINEAR : LGPU_MIP_NEAREST,
		};

		enter_cell(pass, cell);
		textured_square(pass, &texture, 0, 0.7f * powf(1.38f, (float)cell));
		render(pass);
	}
}

static void depth(struct pass *pass)
{
	for (unsigned int cell = 0; cell < CELLS; cell++) {
		enter_cell(pass, cell);
		square(pass, 0.93f);
		pass->fragment = &smooth_fragment;
		pass->draw.raster = PREP(RASTER_EARLY_DEPTH, cell < 4);
		pass->draw.depth = DEPTH(ALWAYS);
		render(pass);

		/* The same square again, pushed back or pulled forward in the last row. */
		for (unsigned int i = 0; i < 4; i++)
			vertices[i].color[cell % 3] = 0;
		pass->draw.raster |= cell >= 12 ? LGPU_RASTER_OFFSET(LGPU_FILL_SOLID) : 0;
		pass->draw.offset_slope = cell % 2 ? 1 : -1;
		pass->draw.offset_units = 64 * pass->draw.offset_slope;
		pass->draw.depth = DEPTH(cell % 8) & ~PREP(DEPTH_WRITE, cell / 8);
		render(pass);

		scatter(pass, LGPU_TRIANGLES, 9, 0.95f);
		pass->fragment = cell / 4 == 2 ? &discard_fragment : &smooth_fragment;
		pass->draw.depth = DEPTH(cell % 2 ? LGISA_LT : LGISA_GT);
		render(pass);
	}
}

static uint32_t stencil_word(unsigned int compare, unsigned int op, uint32_t write_mask)
{
	return LGPU_STENCIL_ENABLE | PREP(STENCIL_COMPARE, compare) | PREP(STENCIL_ON_PASS, op) |
	       PREP(STENCIL_READ_MASK, 0x87) | PREP(STENCIL_WRITE_MASK, write_mask);
}

/* Triangles change the stencil, and then squares show what it holds. */
static void stencil(struct pass *pass)
{
	for (unsigned int cell = 0; cell < CELLS; cell++) {
		enter_cell(pass, cell);
		scatter(pass, LGPU_TRIANGLES, 18, 1);
		pass->draw.depth = PREP(DEPTH_REFERENCE(0), 2) | PREP(DEPTH_REFERENCE(1), 1);
		pass->draw.stencil[0] = stencil_word(ALWAYS, cell % 8, cell < 8 ? 0xff : 0x05);
		pass->draw.stencil[1] = stencil_word(LGISA_GT, LGPU_STENCIL_INCREMENT, 0xff) |
					PREP(STENCIL_ON_FAIL, cell / 2);
		render(pass);

		for (unsigned int reference = 0; reference < 3; reference++) {
			square(pass, 0.93f);
			pass->draw.depth = PREP(DEPTH_REFERENCE(0), reference);
			pass->draw.stencil[0] = stencil_word(reference ? LGISA_EQ : 1 + cell % 6,
							     LGPU_STENCIL_KEEP, 0);
			render(pass);
		}
	}
}

static uint32_t blend_function(unsigned int number)
{
	static const uint8_t factors[] = { 1, 2, 3, 4, 5, 7, 8, 17, 18, 19, 20, 21, 23, 24, 6 };

	return LGPU_BLEND_FUNCTION(number % 8 < 5 ? number % 8 : 0, factors[number % 15],
				   factors[number * 5 % 14]);
}

static void blending(struct pass *pass)
{
	for (unsigned int i = 0; i < 2 * CELLS; i++) {
		enter_cell(pass, i % CELLS);
		square(pass, 0.93f);
		if (i >= CELLS)
			pass->draw.blend = LGPU_BLEND_ENABLE |
				LGPU_FIELD_PREP(LGPU_BLEND_COLOR, blend_function(i)) |
				LGPU_FIELD_PREP(LGPU_BLEND_ALPHA, blend_function(i + 7)) |
				LGPU_FIELD_PREP(LGPU_BLEND_WRITE, i % 5 ? 0xf : i);
		for (unsigned int channel = 0; channel < 4; channel++)
			pass->draw.blend_constant[channel] = between(0, 1);
		render(pass);
	}
}

/* A logic operation would blow up the least difference in rounding, so the colours are exact. */
static void logic_operations(struct pass *pass)
{
	pass->fragment = &flat_fragment;
	for (unsigned int i = 0; i < 2 * CELLS; i++) {
		enter_cell(pass, i % CELLS);
		scatter(pass, LGPU_TRIANGLES, 9, 1);
		for (unsigned int n = 0; n < 9 * 4; n++)
			vertices[n / 4].color[n % 4] = (float)(lrand48() % 256) / 255;
		if (i >= CELLS)
			pass->draw.merge = LGPU_MERGE_LOGIC_ENABLE |
					   LGPU_FIELD_PREP(LGPU_MERGE_LOGIC_OP, i);
		render(pass);
	}
}

/* Every scene checks the counts. Here they are the point, with more and more hidden. */
static void occlusion(struct pass *pass)
{
	pass->draw.depth = DEPTH(LGISA_LT);
	for (unsigned int i = 0; i < 12; i++) {
		scatter(pass, LGPU_TRIANGLES, 9, 1.2f);
		pass->fragment = i % 3 == 2 ? &discard_fragment : &smooth_fragment;
		render(pass);
	}
}

/*
 * The two renderers disagree with each other on a few: softpipe places points and
 * lines up to a pixel away, and llvmpipe only estimates the level of detail.
 */
const struct scene scenes[] = {
	{ "triangles", triangles },
	{ "quads-and-polygons", quads_and_polygons },
	{ "lines", lines, .only = "llvmpipe" },
	{ "points", points, .only = "llvmpipe" },
	{ "indexed", indexed },
	{ "instanced", instanced },
	{ "geometry-sprouts", geometry_sprouts },
	{ "geometry-adjacency", geometry_adjacency, .only = "llvmpipe" },
	{ "clipping", clipping },
	{ "culling", culling },
	{ "fill-modes", fill_modes, .only = "llvmpipe" },
	{ "viewport-and-scissor", viewport_and_scissor },
	{ "perspective", perspective },
	{ "texture-wrap", texture_wrap },
	{ "texture-mipmaps", texture_mipmaps, .only = "softpipe" },
	{ "depth", depth },
	{ "stencil", stencil },
	{ "blending", blending },
	{ "logic-operations", logic_operations },
	{ "occlusion", occlusion },
	{ "tiled-depth", depth, true },
	{ "tiled-blending", blending, true },
	{}
};
