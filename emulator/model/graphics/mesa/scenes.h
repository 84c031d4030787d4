/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Scenes that are drawn both by the model and by Mesa. */
#ifndef LGM_GRAPHICS_MESA_SCENES_H
#define LGM_GRAPHICS_MESA_SCENES_H

#include "draw.h"

#define SIDE 256

struct vertex {
	float position[4], color[4];
};

/* One shader, written twice. */
struct shader {
	struct draw_shader native;
	const char *glsl;
};

extern const struct shader plain_vertex, instanced_vertex, sized_vertex, clipping_vertex;
extern const struct shader sprout_geometry, outline_geometry;
extern const struct shader smooth_fragment, linear_fragment, flat_fragment, texture_fragment,
	sprite_fragment, window_fragment, discard_fragment;

/* The builder's addresses are filled in from the rest. */
struct pass {
	struct draw draw;
	const struct shader *vertex, *geometry, *fragment;
	const struct vertex *vertices;
	unsigned int vertex_count;
	const void *indices;
	const struct draw_texture *texture;
};

void render(const struct pass *pass);

struct scene {
	const char *name;
	/* Gets a pass with the plain shaders and the default state, to change and render. */
	void (*draw)(struct pass *pass);
	bool tiled;
	const char *only;	/* the one renderer to compare with, or NULL for both */
};

/* Ends with one that has no name. */
extern const struct scene scenes[];

#endif
