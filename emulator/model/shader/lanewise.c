// SPDX-License-Identifier: GPL-2.0-or-later
/* The portable path of the vector ALU: one lane at a time, and the measure of the fast paths. */
#include "shader/integer.h"
#include "shader/real.h"

static void read_pair(const struct lgm_wave *wave, unsigned int selector, uint64_t *values)
{
	const uint64_t sign = UINT64_C(1) << 63;
	unsigned int number = selector & LGM_SEL_INDEX;

	for (unsigned int lane = 0; lane < LGISA_LANES; lane++) {
		uint64_t value = selector & LGISA_SEL_VGPR ?
			wave->v[number][lane] | (uint64_t)wave->v[number + 1][lane] << 32 :
			lgm_scalar_pair(wave, number);

		if (selector & LGISA_SEL_ABS)
			value &= ~sign;
		values[lane] = selector & LGISA_SEL_NEG ? value ^ sign : value;
	}
}

static void read_source(const struct lgm_wave *wave, const struct lgm_op *op, unsigned int index,
			uint64_t *values)
{
	const struct lgisa_field *field = lgisa_field(op->insn.desc, LGISA_A + index);
	uint32_t spare[LGISA_LANES];
	const uint32_t *words;

	if (field && field->regs == 2) {
		read_pair(wave, op->src[index], values);
		return;
	}
	words = lgm_wave_source(wave, op, index, spare);
	for (unsigned int lane = 0; lane < LGISA_LANES; lane++)
		values[lane] = words[lane];
}

const struct lgm_op *lgm_run_lanewise(struct lgm_wave *wave, const struct lgm_op *op)
{
	const struct lgisa_field *dst = lgisa_field(op->insn.desc, LGISA_DST);
	enum lgisa_op operation = op->insn.desc->op;
	bool c_is_mask = operation == LGISA_OP_SELECT || operation == LGISA_OP_ADDC ||
			 operation == LGISA_OP_SUBB;
	uint32_t truths = 0, carries = 0, quad_lanes = wave->quad_lanes;
	uint64_t sources[3][LGISA_LANES];

	for (unsigned int i = 0; i < 3; i++)
		read_source(wave, op, i, sources[i]);

	lgm_for_each_lane(lane, wave->s[op->mask]) {
		unsigned int from = quad_lanes ? (lane & ~3u) + (quad_lanes >> 2 * (lane & 3) & 3) :
						 lane;
		uint64_t a = sources[0][from], b = sources[1][lane];
		uint64_t c = c_is_mask ? sources[2][lane] >> lane & 1 : sources[2][lane];
		uint64_t result = operation < LGISA_OP_FIRST_TO_FLOAT ?
			lgm_integer_op(operation, op->variant, a, b, c) :
			lgm_real_op(operation, op->variant, op->denormals, a, b, c);

		truths |= (result & 1) << lane;
		carries |= (result >> 32 & 1) << lane;
		for (unsigned int i = 0; dst->kind == LGISA_VGPR && i < dst->regs; i++)
			wave->v[op->dst + i][lane] = result >> 32 * i;
	}

	if (dst->kind == LGISA_VGPR)
		wave->s[op->carry] = carries;
	else
		wave->s[op->dst] = truths;
	wave->quad_lanes = 0;
	wave->cost += 2 * LGM_LANE_LOOP_COST;
	return op + 1;
}
