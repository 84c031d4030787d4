/* SPDX-License-Identifier: MIT */
/* Builds the words of one draw for the 3D pipeline of LG200 and later. */
#ifndef LOONGGPU_BUILDERS_DRAW_H
#define LOONGGPU_BUILDERS_DRAW_H

#include <loonggpu-builders/program.h>
#include <loonggpu-builders/resources.h>

/* A full record with its tail, and where its state starts. */
#define LGENC_DRAW_DWORDS	528
#define LGENC_DRAW_STATE_AT	3

struct lgenc_draw {
	const uint32_t *program;	/* the state that program.h builds */
	uint64_t attributes;		/* a table of buffer descriptors */
	struct {
		uint64_t constants, descriptors;
	} roots[LGENC_STAGES];

	enum lgpu_topology topology;
	uint32_t first, count, instances;
	uint64_t indices;
	uint32_t index_bytes;		/* 0 for none; with indices, @first is added to each */
	bool restart;
	uint32_t restart_index;

	struct {
		float scale[3], offset[3];
		float min_depth, max_depth;
	} viewport;
	/* It is cut to the viewport. */
	struct {
		int32_t start[2], size[2];
	} scissor;
	float point_size, line_width, offset_units, offset_slope;
	float blend_constant[4];
	/* The state's own words. */
	uint32_t raster, clip, depth, stencil[2], merge, blend[LGPU_GFX_TARGETS];

	/* One without an address is not there. */
	struct lgenc_surface targets[LGPU_GFX_TARGETS], depth_surface;
};

/* -EINVAL if a value is beyond its field. @words is then of no use. */
int lgenc_draw(const struct lgenc_draw *draw, uint32_t words[LGENC_DRAW_DWORDS]);

#endif
