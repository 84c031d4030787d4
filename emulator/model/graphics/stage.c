// SPDX-License-Identifier: GPL-2.0-or-later
/* Loads, launches and runs the wave of each programmable stage. */
#include <stdlib.h>

#include "graphics/pipeline.h"

/* A launch may set this many vector registers, whatever the shader declares. */
#define MAX_PRELOADED 24

static const struct {
	const char *name;
	enum lgpu_shader_slot slot;
	enum lgpu_shader_type type;
	lgm_handler *(*handler)(const struct lgisa_insn *insn);
} kinds[LGM_STAGES] = {
	{ "vertex shader", LGPU_SLOT_VERTEX, LGPU_TYPE_VERTEX, lgm_io_handler },
	{ "geometry shader", LGPU_SLOT_GEOMETRY, LGPU_TYPE_GEOMETRY, lgm_geometry_handler },
	{ "fragment shader", LGPU_SLOT_FRAGMENT, LGPU_TYPE_FRAGMENT, lgm_fragment_handler },
};

bool lgm_stages_init(struct lgm_pipeline *pipeline)
{
	pipeline->stages[LGM_VERTEX] = (struct lgm_stage){
		.channels = (uint32_t *)pipeline->vertex_channels,
		.channel_count = LGM_VERTEX_CHANNELS,
		.lanes = LGISA_LANES,
	};
	pipeline->stages[LGM_GEOMETRY] = (struct lgm_stage){
		.channels = pipeline->geometry_channels,
		.channel_count = LGM_ARRAY_SIZE(pipeline->geometry_channels),
		.lanes = 1,
		.stream = 1,
	};
	pipeline->stages[LGM_FRAGMENT] = (struct lgm_stage){
		.channels = (uint32_t *)pipeline->fragment_channels,
		.channel_count = LGM_FRAGMENT_CHANNELS,
		.lanes = LGISA_LANES,
		.stream = 1,
	};

	for (enum lgm_stage_id id = 0; id < LGM_STAGES; id++) {
		struct lgm_stage *stage = &pipeline->stages[id];

		stage->program = lgm_program_create();
		stage->wave = lgm_wave_create(LGISA_VGPRS);
		if (!stage->program || !stage->wave)
			return false;
		stage->wave->owner = pipeline;
		stage->wave->index = id;
	}
	/* Its record declares none, yet it was measured to have some. */
	pipeline->stages[LGM_FRAGMENT].wave->shared = pipeline->fragment_shared;
	pipeline->stages[LGM_FRAGMENT].wave->shared_size = sizeof(pipeline->fragment_shared);
	return true;
}

void lgm_stages_fini(struct lgm_pipeline *pipeline)
{
	for (enum lgm_stage_id id = 0; id < LGM_STAGES; id++) {
		lgm_program_destroy(pipeline->stages[id].program);
		free(pipeline->stages[id].wave);
	}
}

/* Each stage has the first slot of a SIMD to itself. Kernels that run meanwhile are ignored. */
static void take_place(struct lgm_pipeline *pipeline, enum lgm_stage_id id, unsigned int vgprs)
{
	struct lgm_stage *stage = &pipeline->stages[id];
	const struct lgm_needs needs = { 1, vgprs, stage->wave->shared_size };

	lgm_sp_place(&(struct lgm_sp){ 0 }, &needs, &stage->place);
	stage->place.waves[0].simd = id;
	lgm_leftovers_load(pipeline->leftovers, pipeline->sp, &stage->place, &stage->wave);
}

/* Few shaders reach past what they declare, so the rest is fetched only for those. */
static void take_all_registers(struct lgm_wave *wave)
{
	struct lgm_pipeline *pipeline = wave->owner;

	lgm_leftovers_store(pipeline->leftovers, pipeline->sp, &pipeline->stages[wave->index].place,
			    &wave);
	take_place(pipeline, wave->index, LGISA_VGPRS);
}

void lgm_stages_leave(struct lgm_pipeline *pipeline)
{
	for (enum lgm_stage_id id = 0; id < LGM_STAGES; id++) {
		struct lgm_stage *stage = &pipeline->stages[id];

		if (stage->place.wave_count)
			lgm_leftovers_store(pipeline->leftovers, pipeline->sp, &stage->place,
					    &stage->wave);
		stage->place.wave_count = 0;
		stage->running = false;
	}
}

enum lgm_outcome lgm_stage_load(struct lgm_pipeline *pipeline, enum lgm_stage_id id)
{
	const uint32_t *record = &pipeline->state[LGPU_GFX_SHADER(kinds[id].slot)];
	unsigned int type = LGPU_FIELD_GET(LGPU_SHADER_TYPE, record[LGPU_SHADER_CODE]);
	struct lgm_program_config config = {
		.log = pipeline->log,
		.vmid = pipeline->packet->vmid,
		.sgprs = LGPU_FIELD_GET(LGPU_SHADER_SGPRS, record[LGPU_SHADER_REGISTERS]),
		.vgprs = LGPU_FIELD_GET(LGPU_SHADER_VGPRS, record[LGPU_SHADER_REGISTERS]),
		.has_all_registers = id == LGM_FRAGMENT,
		.undeclared = take_all_registers,
		.border_colors = pipeline->border_colors,
		.graphics = kinds[id].handler,
	};

	if (type != kinds[id].type)
		return lgm_packet_refuse(pipeline->packet, "the %s's record has type %u",
					 kinds[id].name, type);
	if (config.sgprs > LGISA_SGPRS)
		return lgm_packet_refuse(pipeline->packet, "the %s declares %u scalar registers",
					 kinds[id].name, config.sgprs);
	if (config.vgprs == LGPU_FIELD_MAX(LGPU_SHADER_VGPRS))
		config.vgprs = LGISA_VGPRS;
	take_place(pipeline, id, config.vgprs > MAX_PRELOADED ? config.vgprs : MAX_PRELOADED);
	pipeline->stages[id].record = record;
	lgm_program_reset(pipeline->stages[id].program, &config);
	return LGM_DONE;
}

struct lgm_wave *lgm_stage_launch(struct lgm_stage *stage, uint32_t lanes)
{
	memcpy(stage->wave->s, &stage->record[LGPU_SHADER_SCALARS],
	       LGPU_SCALARS * sizeof(uint32_t));
	lgm_wave_start(stage->wave, lgm_join(&stage->record[LGPU_SHADER_ENTRY]), lanes);
	stage->exported = 0;
	stage->running = true;
	return stage->wave;
}

enum lgm_outcome lgm_stage_step(struct lgm_pipeline *pipeline, enum lgm_stage_id id)
{
	struct lgm_stage *stage = &pipeline->stages[id];
	struct lgm_port *port = pipeline->packet->port;

	switch (lgm_wave_run(stage->wave, stage->program, port, &pipeline->budget)) {
	case LGM_WAVE_READY:
		return LGM_DONE;
	case LGM_WAVE_AT_BARRIER:
		/* There is no other wave to wait for. */
		stage->wave->state = LGM_WAVE_READY;
		return LGM_DONE;
	case LGM_WAVE_EXITED:
		stage->running = false;
		return LGM_DONE;
	default:
		lgm_wave_report(stage->wave, port, kinds[id].name);
		return LGM_STALL;
	}
}
