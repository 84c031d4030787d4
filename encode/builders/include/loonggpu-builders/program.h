/* SPDX-License-Identifier: MIT */
/* Builds the part of a draw's state that depends only on its shaders. */
#ifndef LOONGGPU_BUILDERS_PROGRAM_H
#define LOONGGPU_BUILDERS_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

#include <loonggpu-encode/graphics.h>

enum lgenc_stage { LGENC_VERTEX, LGENC_GEOMETRY, LGENC_FRAGMENT, LGENC_STAGES };

/* What a shader takes from the stage before it, and gives to the next. */
struct lgenc_interface {
	unsigned int varyings;		/* written; by a fragment shader, read */

	/* Vertex and geometry shaders: what comes between the position and the varyings. */
	bool point_size;
	unsigned int distances;

	/* Geometry shaders. They get the primitive's id in v1, or if repeated the invocation's. */
	unsigned int output;		/* 1 for points, 2 for line strips, 3 for triangle strips */
	unsigned int max_vertices, repeats;

	/* Fragment shaders. */
	uint32_t preloads;		/* a bit for each enum lgpu_preload */
	uint32_t outputs;		/* LGPU_FRAGMENT_*_OUT */
	uint32_t point_coordinates;	/* a bit for each input that a point replaces */
	unsigned int extra_colors;
};

/* Where the shaders must read and write, all in channels. */
struct lgenc_linkage {
	unsigned int varyings, channels;	/* of a vertex shader's record */
	unsigned int output_kind, positions, position_step, record_varyings, varying_step;
	unsigned int record, exported;		/* of a geometry shader's */
	unsigned int colors, exports;		/* of a fragment shader's */
};

/*
 * Starts @state afresh, and works out the @linkage that the shaders are then compiled for.
 * @geometry may be NULL. -EINVAL if a count is beyond the pipeline's limits.
 */
int lgenc_program_link(const struct lgenc_interface *vertex, const struct lgenc_interface *geometry,
		       const struct lgenc_interface *fragment, struct lgenc_linkage *linkage,
		       uint32_t state[LGPU_GFX_STATE_DWORDS]);

struct lgenc_code {
	uint64_t address;
	uint32_t bytes;		/* below 64 KiB */
	uint32_t sgprs, vgprs;	/* that it names; they are raised to what the stage presets */
};

/* Adds a stage's code to a linked @state. -EINVAL if it is too large or has too many registers. */
int lgenc_program_code(enum lgenc_stage stage, const struct lgenc_code *code,
		       uint32_t state[LGPU_GFX_STATE_DWORDS]);

#endif
