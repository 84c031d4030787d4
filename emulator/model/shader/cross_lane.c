// SPDX-License-Identifier: GPL-2.0-or-later
/* Instructions in which lanes see one another, the matrix products among them. */
#include <string.h>

#include "shader/integer.h"

#define LANE_BITS	(LGISA_LANES - 1)
#define MAX_TILES	4	/* along each side of a product */

static const struct lgm_op *run_count_below(struct lgm_wave *wave, const struct lgm_op *op)
{
	uint32_t spare[2][LGISA_LANES], result[LGISA_LANES];
	const uint32_t *mask = lgm_wave_source(wave, op, 0, spare[0]);
	const uint32_t *addend = lgm_wave_source(wave, op, 1, spare[1]);

	for (unsigned int lane = 0; lane < LGISA_LANES; lane++)
		result[lane] = addend[lane] + __builtin_popcount(mask[lane] & ((1u << lane) - 1));
	lgm_wave_write(wave, op, op->dst, result);
	wave->cost += LGM_LANE_LOOP_COST;
	return op + 1;
}

static const struct lgm_op *run_lane_id(struct lgm_wave *wave, const struct lgm_op *op)
{
	uint32_t result[LGISA_LANES];

	for (unsigned int lane = 0; lane < LGISA_LANES; lane++)
		result[lane] = lane;
	lgm_wave_write(wave, op, op->dst, result);
	return op + 1;
}

/* A source that should be the same in all lanes is taken from the first that is selected. */
static uint32_t uniform_source(const struct lgm_wave *wave, const struct lgm_op *op,
			       unsigned int index)
{
	uint32_t lanes = wave->s[op->mask], spare[LGISA_LANES];

	return lgm_wave_source(wave, op, index, spare)[lanes ? __builtin_ctz(lanes) : 0];
}

static const struct lgm_op *run_read_first_lane(struct lgm_wave *wave, const struct lgm_op *op)
{
	wave->s[op->dst] = uniform_source(wave, op, 0);
	return op + 1;
}

static const struct lgm_op *run_read_lane(struct lgm_wave *wave, const struct lgm_op *op)
{
	uint32_t spare[LGISA_LANES];

	wave->s[op->dst] =
		lgm_wave_source(wave, op, 0, spare)[uniform_source(wave, op, 1) & LANE_BITS];
	return op + 1;
}

static const struct lgm_op *run_write_lane(struct lgm_wave *wave, const struct lgm_op *op)
{
	unsigned int lane = uniform_source(wave, op, 1) & LANE_BITS;
	uint32_t spare[LGISA_LANES];

	if (wave->s[op->mask] >> lane & 1)
		wave->v[op->dst][lane] = lgm_wave_source(wave, op, 0, spare)[lane];
	return op + 1;
}

/* Lanes that are not selected send nothing, and a lane that gets nothing reads 0. */
static const struct lgm_op *run_permute(struct lgm_wave *wave, const struct lgm_op *op)
{
	const uint32_t *address = wave->v[lgm_operand(op, LGISA_ADDR)];
	const uint32_t *data = wave->v[lgm_operand(op, LGISA_DATA)];
	uint32_t lanes = wave->s[op->mask], result[LGISA_LANES] = { 0 };

	lgm_for_each_lane(lane, lanes) {
		unsigned int other = address[lane] / sizeof(uint32_t) & LANE_BITS;

		if (op->insn.desc->op == LGISA_OP_LANE_SEND)
			result[other] = data[lane];
		else if (lanes >> other & 1)
			result[lane] = data[other];
	}
	lgm_wave_write(wave, op, op->dst, result);
	wave->cost += LGM_LANE_LOOP_COST / 4;
	return op + 1;
}

/* Register @offset of a source that names several. A constant stands for each of them. */
static void read_row(const struct lgm_wave *wave, const struct lgm_op *op, unsigned int index,
		     unsigned int offset, uint32_t row[LGISA_LANES])
{
	unsigned int selector = op->src[index];
	bool is_register = (selector & LGISA_SEL_VGPR) || (selector & LGM_SEL_INDEX) < LGISA_SGPRS;
	const struct lgm_op shifted = { .src[0] = selector + (is_register ? offset : 0) };

	memmove(row, lgm_wave_source(wave, &shifted, 0, row), LGISA_LANES * sizeof(*row));
}

/* Lane 4g + t holds A[g][4t...] and B[4t...][g]; its register w of the sum is D[g][2t + w]. */
static const struct lgm_op *run_matrix(struct lgm_wave *wave, const struct lgm_op *op)
{
	unsigned int tiles = op->insn.desc->op == LGISA_OP_MMA_8816 ? 1 : MAX_TILES;
	uint32_t a[MAX_TILES][LGISA_LANES], b[MAX_TILES][LGISA_LANES];
	uint32_t sums[2 * MAX_TILES * MAX_TILES][LGISA_LANES];
	unsigned int registers = 2 * tiles * tiles;

	for (unsigned int i = 0; i < tiles; i++) {
		read_row(wave, op, 0, i, a[i]);
		read_row(wave, op, 1, i, b[i]);
	}
	for (unsigned int i = 0; i < registers; i++) {
		const uint32_t *rows = a[i / 2 / tiles], *columns = b[i / 2 % tiles];

		read_row(wave, op, 2, i, sums[i]);
		for (unsigned int lane = 0; lane < LGISA_LANES; lane++) {
			unsigned int row = lane / 4, column = 2 * (lane % 4) + i % 2;

			for (unsigned int k = 0; k < 4; k++)
				sums[i][lane] += lgm_dot4(rows[4 * row + k],
							  columns[4 * column + k], op->variant);
		}
	}
	for (unsigned int i = 0; i < registers; i++)
		lgm_wave_write(wave, op, op->dst + i, sums[i]);
	wave->cost += registers * 2 * LGM_LANE_LOOP_COST;
	return op + 1;
}

lgm_handler *lgm_cross_lane_handler(const struct lgm_op *op)
{
	static lgm_handler *const handlers[LGISA_OP_FIRST_LANEWISE] = {
		[LGISA_OP_LANE_ID] = run_lane_id,
		[LGISA_OP_COUNT_BELOW] = run_count_below,
		[LGISA_OP_READ_LANE] = run_read_lane,
		[LGISA_OP_READ_FIRST_LANE] = run_read_first_lane,
		[LGISA_OP_WRITE_LANE] = run_write_lane,
		[LGISA_OP_LANE_SEND] = run_permute,
		[LGISA_OP_LANE_FETCH] = run_permute,
		[LGISA_OP_MMA_8816] = run_matrix,
		[LGISA_OP_MMA_323216] = run_matrix,
	};

	return handlers[op->insn.desc->op];
}
