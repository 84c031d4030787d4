/* SPDX-License-Identifier: MIT */
/*
 * Draws in a few lines, for examples, tests and benchmarks: an arena, shaders in
 * assembly and one target, on top of encode/'s builders. It only writes memory,
 * so it serves a real device and the model alike. Like the programs that use it,
 * it exits with a message when something is wrong.
 */
#ifndef DRAW_H
#define DRAW_H

#include <loonggpu-builders/draw.h>
#include <loonggpu-encode/descriptors.h>
#include <loonggpu-encode/field.h>
#include <loonggpu-encode/graphics.h>
#include <loonggpu-encode/surface.h>
#include <loonggpu-isa/isa.h>

/* Memory that both the CPU and the GPU reach, handed out from the start. */
struct draw_arena {
	void *memory;
	uint64_t address, size, used;
};

/* Returns the GPU's address of a copy of @data, or of zeros if that is NULL. */
uint64_t draw_upload(struct draw_arena *arena, const void *data, size_t size);
void *draw_memory(const struct draw_arena *arena, uint64_t address);

/* Surfaces, vertices and textures */

struct draw_surface {
	uint64_t address;
	uint32_t width, height;
	uint32_t pitch;		/* in pixels */
	enum lgpu_surface_format format;
	bool tiled, bgra;
};

/* With the pitch and the padding that the open driver would give it, and no address yet. */
struct draw_surface draw_surface(uint32_t width, uint32_t height, enum lgpu_surface_format format,
				 bool tiled);
uint64_t draw_surface_size(const struct draw_surface *surface, uint32_t pixel_bytes);
/* Counted in pixels from the surface's address. */
size_t draw_pixel_index(const struct draw_surface *surface, uint32_t x, uint32_t y);
/* Fills in a zeroed surface record, for either engine. Without an address it stays so. */
void draw_surface_record(const struct draw_surface *surface, uint32_t swizzle, uint32_t *record);

struct draw_attribute {
	uint32_t offset;	/* within a vertex */
	enum lgpu_data_format data;
	enum lgpu_number_format number;
};

/* Uploads @count vertices of @stride bytes, and returns the address of their attribute table. */
uint64_t draw_vertices(struct draw_arena *arena, const void *vertices, uint32_t count,
		       uint32_t stride, const struct draw_attribute *attributes,
		       unsigned int attribute_count);

struct draw_texture {
	uint32_t width, height, levels;
	uint32_t (*texel)(uint32_t level, uint32_t x, uint32_t y);	/* RGBA8, R lowest */
	bool tiled;
	enum lgpu_wrap wrap[2];
	bool linear;
	enum lgpu_mip_filter mip;
};

/* Uploads it, and returns the address of the descriptors that the `texture` macro takes. */
uint64_t draw_texture(struct draw_arena *arena, const struct draw_texture *texture);

/* Shaders, in assembly with the macros of program.c */

struct draw_shader {
	const char *source;

	/* As in struct lgenc_interface. */
	unsigned int varyings;
	bool point_size;
	unsigned int distances, output, max_vertices, repeats;
	uint32_t preloads, outputs, point_coordinates;
	unsigned int extra_colors;
};

/* The part of the state that depends only on the shaders. */
struct draw_program {
	uint32_t state[LGPU_GFX_STATE_DWORDS];
};

/* @geometry may be NULL. */
void draw_program_load(struct draw_program *program, struct draw_arena *arena,
		       const struct draw_shader *vertex, const struct draw_shader *geometry,
		       const struct draw_shader *fragment);

/* Draws */

struct draw {
	const struct draw_program *program;
	uint64_t attributes, constants, descriptors;

	enum lgpu_topology topology;
	uint32_t first, count, instances;
	uint64_t indices;
	uint32_t index_bytes;		/* 0 for none; with indices, @first is added to each */
	bool restart;			/* at an index of all ones */

	struct {
		int32_t start[2], size[2];
	} viewport, scissor;
	float depth_range[2];
	float point_size, line_width, offset_units, offset_slope;
	float blend_constant[4];
	/* The state's own words. */
	uint32_t raster, clip, depth, stencil[2], merge, blend;

	struct draw_surface target, depth_surface;
};

/* A full record with its tail. */
#define DRAW_DWORDS	LGENC_DRAW_DWORDS
#define DRAW_STATE_AT	LGENC_DRAW_STATE_AT

/* OpenGL's initial state for a framebuffer object. @depth may be NULL. */
struct draw draw_defaults(const struct draw_surface *target, const struct draw_surface *depth);
void draw_record(const struct draw *draw, uint32_t record[DRAW_DWORDS]);

#endif
