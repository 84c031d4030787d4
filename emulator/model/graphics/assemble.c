// SPDX-License-Identifier: GPL-2.0-or-later
/* From indices to batches of primitives, whose vertices one wave shades. */
#include "graphics/pipeline.h"

#define INDICES_PER_STEP	256
#define INDEX_COST		8

/* The index at @place of the draw, or for a draw without any the place itself. */
static bool read_index(struct lgm_pipeline *pipeline, uint32_t place, uint32_t *index)
{
	uint64_t bytes = lgm_state_field(pipeline, DRAW, DRAW_INDEX_BYTES);
	const struct lgm_packet *packet = pipeline->packet;

	pipeline->budget -= INDEX_COST;
	*index = bytes ? 0 : place;
	return lgm_port_read(packet->port, packet->vmid,
			     lgm_join(&pipeline->state[LGPU_GFX_INDICES]) + place * bytes, index,
			     bytes);
}

static enum lgm_outcome measure_run(struct lgm_pipeline *pipeline)
{
	struct lgm_assembler *assembler = &pipeline->assembler;
	uint32_t left = pipeline->state[LGPU_GFX_COUNT] - assembler->run_start, index;

	if (!lgm_state_field(pipeline, DRAW, DRAW_RESTART) ||
	    !lgm_state_field(pipeline, DRAW, DRAW_INDEX_BYTES))
		assembler->run_length = left;

	for (unsigned int i = 0; assembler->run_length < left; i++, assembler->run_length++) {
		if (i == INDICES_PER_STEP)
			return LGM_DONE;
		if (!read_index(pipeline, assembler->run_start + assembler->run_length, &index))
			return LGM_FAULT;
		if (index == pipeline->state[LGPU_GFX_RESTART_INDEX])
			break;
	}
	assembler->run_measured = true;
	return LGM_DONE;
}

static void end_run(struct lgm_pipeline *pipeline)
{
	struct lgm_assembler *assembler = &pipeline->assembler;
	uint64_t next = (uint64_t)assembler->run_start + assembler->run_length + 1;

	if (next >= pipeline->state[LGPU_GFX_COUNT]) {
		next = 0;
		assembler->instance++;
		assembler->id = 0;
	}
	assembler->run_start = next;
	assembler->run_length = 0;
	assembler->run_measured = false;
	assembler->next = 0;
}

static unsigned int lane_for(struct lgm_assembler *assembler, uint32_t number)
{
	for (unsigned int lane = assembler->vertex_count; lane--;)
		if (assembler->numbers[lane] == number)
			return lane;
	assembler->numbers[assembler->vertex_count] = number;
	return assembler->vertex_count++;
}

static void launch_vertices(struct lgm_pipeline *pipeline)
{
	const struct lgm_assembler *assembler = &pipeline->assembler;
	uint32_t lanes = (1ULL << assembler->vertex_count) - 1;
	struct lgm_wave *wave = lgm_stage_launch(&pipeline->stages[LGM_VERTEX], lanes);

	memcpy(wave->v[0], assembler->numbers, sizeof(assembler->numbers));
	if (lgm_state_field(pipeline, VERTEX, VERTEX_INSTANCE_ID))
		for (unsigned int lane = 0; lane < LGISA_LANES; lane++)
			wave->v[1][lane] = assembler->instance;
}

static enum lgm_outcome fill_batch(struct lgm_pipeline *pipeline, enum lgpu_topology topology,
				   uint32_t total)
{
	bool first_provokes = lgm_state_field(pipeline, RASTER, RASTER_FIRST_PROVOKES);
	struct lgm_assembler *assembler = &pipeline->assembler;
	unsigned int count;

	assembler->vertex_count = 0;
	for (count = 0; count < lgm_min(total - assembler->next, LGM_BATCH_PRIMITIVES); count++) {
		struct lgm_primitive *primitive = &assembler->batch[count];

		*primitive = lgm_topology_pick(topology, assembler->run_length,
					       assembler->next + count, first_provokes);
		if (assembler->vertex_count + primitive->count > LGISA_LANES)
			break;
		for (unsigned int i = 0; i < primitive->count; i++) {
			uint32_t index;

			if (!read_index(pipeline, assembler->run_start + primitive->vertices[i],
					&index))
				return LGM_FAULT;
			index += pipeline->state[LGPU_GFX_FIRST_VERTEX];
			primitive->vertices[i] = lane_for(assembler, index);
		}
	}
	assembler->next += count;
	assembler->count = count;
	assembler->taken = 0;
	launch_vertices(pipeline);
	return LGM_DONE;
}

enum lgm_outcome lgm_assemble_step(struct lgm_pipeline *pipeline)
{
	enum lgpu_topology topology = lgm_state_field(pipeline, DRAW, DRAW_TOPOLOGY);
	const struct lgm_assembler *assembler = &pipeline->assembler;
	uint32_t total = lgm_topology_count(topology, assembler->run_length);

	if (!assembler->run_measured)
		return measure_run(pipeline);
	if (assembler->next < total)
		return fill_batch(pipeline, topology, total);
	end_run(pipeline);
	return LGM_DONE;
}

enum lgm_outcome lgm_batch_step(struct lgm_pipeline *pipeline)
{
	unsigned int varyings_at = lgm_state_field(pipeline, VERTEX_OUTPUT, OUTPUT_POSITION);
	struct lgm_assembler *assembler = &pipeline->assembler;
	const struct lgm_primitive *next = &assembler->batch[assembler->taken++];
	struct lgm_geometry *geometry = &pipeline->geometry;
	struct lgm_primitive primitive;
	struct lgm_vertex vertices[3];

	if (geometry->enabled) {
		geometry->input = next;
		geometry->input_id = assembler->id++;
		geometry->invocations_left = geometry->invocations;
		return LGM_DONE;
	}

	primitive = lgm_primitive_without_adjacency(next);
	for (unsigned int i = 0; i < primitive.count; i++) {
		unsigned int lane = primitive.vertices[i];

		if (!(pipeline->stages[LGM_VERTEX].exported >> lane & 1))
			return lgm_packet_refuse(pipeline->packet,
						 "the vertex shader has not exported vertex %u",
						 assembler->numbers[lane]);
		vertices[i].position = &pipeline->vertex_channels[0][lane];
		vertices[i].varyings = &pipeline->vertex_channels[varyings_at][lane];
	}
	lgm_clip(pipeline, &primitive, vertices);
	return LGM_DONE;
}
