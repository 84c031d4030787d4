/* SPDX-License-Identifier: MIT */
/* A lit, textured, depth-tested cube, for loonggpu-cube and the benchmark. */
#ifndef CUBE_H
#define CUBE_H

#include "draw.h"

#define CUBE_ARENA_BYTES	(256 << 10)
#define CUBE_VERTICES		24	/* as quads */
#define CUBE_BACKGROUND		0xff182430
#define CUBE_FAR_DEPTH		0xffffff00

struct cube_vertex {
	float position[3], normal[3], texel[2];
};

/* The shaders' constants, by rows. */
struct cube_pose {
	float to_clip[4][4];
	float light[4];		/* in the cube's own frame */
};

struct cube {
	struct draw_program program;
	struct draw draw;
	struct cube_pose *pose;	/* in the arena */
};

extern const struct draw_texture cube_texture;

void cube_vertices(struct cube_vertex vertices[CUBE_VERTICES]);
struct cube_pose cube_pose(float seconds, uint32_t width, uint32_t height);
/* @depth has the format D24S8. The caller clears both surfaces and sets the pose. */
void cube_init(struct cube *cube, struct draw_arena *arena, const struct draw_surface *target,
	       const struct draw_surface *depth);

#endif
