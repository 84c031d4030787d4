// SPDX-License-Identifier: GPL-2.0-or-later
/* Launches the fragment shader on a wave of quads, and takes its exports to the targets. */
#include "graphics/pipeline.h"

#define LAUNCH_COST	100
#define TARGET_COST	300
#define POSITION_W	3

bool lgm_quads_map(const struct lgm_pipeline *pipeline, const struct lgm_surface *surface,
		   uint32_t lanes, enum lgm_access access, void *pixels[LGISA_LANES])
{
	const struct lgm_quads *quads = &pipeline->quads;
	const struct lgm_packet *packet = pipeline->packet;

	lgm_for_each_lane(lane, lanes) {
		pixels[lane] = lgm_surface_map(surface, packet->port, packet->vmid, quads->x[lane],
					       quads->y[lane], access);
		if (!pixels[lane])
			return false;
	}
	return true;
}

static void evaluate(const struct lgm_pipeline *pipeline, unsigned int plane,
		     float *restrict values)
{
	const struct lgm_raster *raster = &pipeline->raster;
	const struct lgm_quads *quads = &pipeline->quads;
	float base = raster->base[plane], per_x = raster->per_x[plane],
	      per_y = raster->per_y[plane];
	float x = 0.5f - raster->origin[0], y = 0.5f - raster->origin[1];

	for (unsigned int lane = 0; lane < LGISA_LANES; lane++)
		values[lane] = base + per_x * ((float)quads->x[lane] + x) +
			       per_y * ((float)quads->y[lane] + y);
}

/* The weight of vertex 1 or 2. There is one sample, so it is the same at all three places. */
static void weigh(const struct lgm_pipeline *pipeline, unsigned int vertex, bool perspective,
		  float *restrict values)
{
	float w =
		lgm_vertex_value(pipeline, pipeline->polygon.vertices[vertex].position, POSITION_W);
	float inverse_w[LGISA_LANES];

	evaluate(pipeline, LGM_WEIGHT_1 + vertex - 1, values);
	if (perspective) {
		evaluate(pipeline, LGM_INVERSE_W, inverse_w);
		for (unsigned int lane = 0; lane < LGISA_LANES; lane++)
			values[lane] /= inverse_w[lane];
	} else {
		for (unsigned int lane = 0; lane < LGISA_LANES; lane++)
			values[lane] *= w;
	}
}

static float window_value(const struct lgm_pipeline *pipeline, enum lgpu_preload input,
			  unsigned int lane)
{
	const struct lgm_quads *quads = &pipeline->quads;
	bool flip = lgm_state_field(pipeline, RASTER, RASTER_FLIP_Y);
	float y = (float)quads->y[lane] + 0.5f;

	switch (input) {
	case LGPU_PRELOAD_X:
		return (float)quads->x[lane] + 0.5f;
	case LGPU_PRELOAD_Y:
		return flip ? (float)pipeline->height - y : y;
	case LGPU_PRELOAD_Z:
		return quads->depth[lane];
	case LGPU_PRELOAD_FACING:
		return !pipeline->polygon.back;
	case LGPU_PRELOAD_COVERAGE:
		return lgm_float(quads->covered >> lane & 1);
	default:
		return 0;
	}
}

/* Registers that have a place but are not to be computed keep their leftovers. */
static void preload(const struct lgm_pipeline *pipeline, struct lgm_wave *wave)
{
	unsigned int computed = lgm_state_field(pipeline, PRELOAD, PRELOAD_COMPUTED), vgpr = 0;

	lgm_for_each_lane(input, lgm_state_field(pipeline, PRELOAD, PRELOAD_LAYOUT)) {
		unsigned int registers = input < LGPU_PRELOAD_X ? 2 : 1;
		float values[LGISA_LANES];

		for (unsigned int i = 0; i < registers && (computed >> input & 1); i++) {
			if (input < LGPU_PRELOAD_X)
				weigh(pipeline, 1 + i, input < LGPU_PRELOAD_LINEAR, values);
			else if (input == LGPU_PRELOAD_W)
				evaluate(pipeline, LGM_INVERSE_W, values);
			else
				for (unsigned int lane = 0; lane < LGISA_LANES; lane++)
					values[lane] = window_value(pipeline, input, lane);
			memcpy(wave->v[vgpr + i], values, sizeof(values));
		}
		vgpr += registers;
	}
}

static void empty(struct lgm_quads *quads)
{
	quads->phase = LGM_QUADS_EMPTY;
	quads->count = 0;
	quads->covered = 0;
}

static bool tests_early(const struct lgm_pipeline *pipeline)
{
	return lgm_state_field(pipeline, RASTER, RASTER_EARLY_DEPTH);
}

enum lgm_outcome lgm_fragments_launch(struct lgm_pipeline *pipeline)
{
	struct lgm_quads *quads = &pipeline->quads;
	struct lgm_wave *wave;

	pipeline->budget -= LAUNCH_COST;
	evaluate(pipeline, LGM_DEPTH, quads->depth);
	if (tests_early(pipeline) && lgm_depth_test(pipeline, &quads->covered) != LGM_DONE)
		return LGM_FAULT;
	if (!quads->covered) {
		empty(quads);
		return LGM_DONE;
	}

	wave = lgm_stage_launch(&pipeline->stages[LGM_FRAGMENT], quads->covered);
	wave->s[LGPU_SCALAR_COEFFICIENTS] = 0;
	preload(pipeline, wave);
	quads->phase = LGM_QUADS_SHADED;
	return LGM_DONE;
}

/* Four FP16 values from two channels. Moved into place, each lacks only the exponent's bias. */
static lgm_color exported_color(const struct lgm_pipeline *pipeline, unsigned int channel,
				unsigned int lane)
{
	uint32_t rg = pipeline->fragment_channels[channel][lane];
	uint32_t ba = pipeline->fragment_channels[channel + 1][lane];
	lgm_pixel halves = { rg, rg >> 16, ba, ba >> 16 }, magnitude = (halves & 0x7fff) << 13;
	lgm_pixel not_finite = (lgm_pixel)((halves & 0x7c00) == 0x7c00);

	return (lgm_color)((lgm_pixel)((lgm_color)magnitude * 0x1p112f) |
			   (not_finite & 0x7f800000) | (halves & 0x8000) << 16);
}

/* Takes the exported depth, and drops the lanes whose exported mask lacks the one sample. */
static uint32_t take_exports(struct lgm_pipeline *pipeline)
{
	uint32_t lanes = pipeline->quads.covered & pipeline->stages[LGM_FRAGMENT].exported;
	unsigned int depths = lgm_state_field(pipeline, FRAGMENT, FRAGMENT_DEPTH_OUT);

	if (depths)
		memcpy(pipeline->quads.depth, pipeline->fragment_channels[0],
		       sizeof(pipeline->quads.depth));
	if (lgm_state_field(pipeline, FRAGMENT, FRAGMENT_MASK_OUT))
		for (unsigned int lane = 0; lane < LGISA_LANES; lane++)
			lanes &= ~((~pipeline->fragment_channels[depths][lane] & 1) << lane);
	return lanes;
}

enum lgm_outcome lgm_fragments_merge(struct lgm_pipeline *pipeline)
{
	void *pixels[LGPU_GFX_TARGETS][LGISA_LANES];
	uint32_t lanes = take_exports(pipeline);

	/* Nothing is written until nothing can fault any more. */
	for (unsigned int n = 0; n < pipeline->target_count; n++)
		if (!lgm_quads_map(pipeline, &pipeline->targets[n].surface, lanes, LGM_WRITE,
				   pixels[n]))
			return LGM_FAULT;
	if (!tests_early(pipeline) && lgm_depth_test(pipeline, &lanes) != LGM_DONE)
		return LGM_FAULT;

	for (unsigned int n = 0; n < pipeline->target_count; n++) {
		const struct lgm_target *target = &pipeline->targets[n];
		unsigned int channel = pipeline->color_channels[n];

		lgm_for_each_lane(lane, lanes) {
			lgm_color color = exported_color(pipeline, channel, lane), second = color;

			if (target->uses_second_source)
				second = exported_color(pipeline, channel + 2, lane);
			lgm_target_write(target, pixels[n][lane], color, second);
		}
		pipeline->budget -= target->surface.packed ? TARGET_COST : 8 * TARGET_COST;
	}
	pipeline->samples_passed += __builtin_popcount(lanes);
	empty(&pipeline->quads);
	return LGM_DONE;
}
