/* SPDX-License-Identifier: MIT */
/* One triangle over a small target, with a fragment shader of the test's own. */
#ifndef IGT_DRAW_H
#define IGT_DRAW_H

#include "draw.h"
#include "igt.h"

#define IGT_DRAW_SIDE 8

struct igt_draw {
	struct igt_buf memory;
	struct draw_arena arena;
	struct draw_program program;
	struct draw draw;
	uint32_t *pixels;
};

/* Skips on the LG100. The first varying of every vertex is (2, 2, 0, 0). */
struct igt_draw *igt_draw_create(struct igt_gpu *gpu, const struct draw_shader *fragment);
/* Adds a full record to a job on the graphics engine. */
void igt_job_draw(struct igt_job *job, const struct igt_draw *draw);

#endif
