// SPDX-License-Identifier: MIT

#include "igt_draw.h"

#define ARENA_BYTES (256ULL << 10)

struct igt_draw *igt_draw_create(struct igt_gpu *gpu, const struct draw_shader *fragment)
{
	static const struct draw_shader vertex = {
		.varyings = 1,
		.source = "attribute v[4:7], 0\n attribute v[8:11], 1\n"
			  "output v[4:7], 0\n output v[8:11], VARYINGS\n end_vertex\n",
	};
	static const float vertices[3][8] = {
		{ -1, -1, 0, 1, 2, 2 }, { 3, -1, 0, 1, 2, 2 }, { -1, 3, 0, 1, 2, 2 },
	};
	static const struct draw_attribute attributes[] = { { 0, 14, 7 }, { 16, 14, 7 } };
	struct draw_surface target = draw_surface(IGT_DRAW_SIDE, IGT_DRAW_SIDE, 0, false);
	struct igt_draw *d;

	igt_require_f(gpu->lg2, "the LG100's draws are not documented");
	d = calloc(1, sizeof(*d));
	igt_assert(d);
	d->memory = igt_buf_create(gpu, ARENA_BYTES, IGT_GTT);
	d->arena = (struct draw_arena){ d->memory.cpu, d->memory.va, ARENA_BYTES, 0 };
	target.address = draw_upload(&d->arena, NULL, draw_surface_size(&target, 4));
	d->pixels = draw_memory(&d->arena, target.address);

	draw_program_load(&d->program, &d->arena, &vertex, NULL, fragment);
	d->draw = draw_defaults(&target, NULL);
	d->draw.program = &d->program;
	d->draw.count = 3;
	d->draw.attributes =
		draw_vertices(&d->arena, vertices, 3, sizeof(*vertices), attributes, 2);
	return d;
}

void igt_job_draw(struct igt_job *job, const struct igt_draw *draw)
{
	uint32_t record[DRAW_DWORDS];

	igt_job_use(job, &draw->memory);
	draw_record(&draw->draw, record);
	for (size_t i = 0; i < ARRAY_SIZE(record); i++)
		igt_job_emit(job, record[i]);
}
