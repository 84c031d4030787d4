// SPDX-License-Identifier: GPL-2.0-or-later
/* Branches, calls, barriers and the end of a wave. */
#include "shader/handlers.h"

#define QUAD_SELECTORS 0xff

/* Also `check`: every access is complete before the next instruction starts. */
static const struct lgm_op *run_nothing(struct lgm_wave *wave, const struct lgm_op *op)
{
	return lgm_next(wave, op);
}

static const struct lgm_op *run_exit(struct lgm_wave *wave, const struct lgm_op *op)
{
	wave->pc = op->address;
	wave->state = LGM_WAVE_EXITED;
	return NULL;
}

static const struct lgm_op *run_barrier(struct lgm_wave *wave, const struct lgm_op *op)
{
	wave->pc = op->address + LGISA_INSN_BYTES;
	wave->state = LGM_WAVE_AT_BARRIER;
	return NULL;
}

static const struct lgm_op *jump(struct lgm_wave *wave, const struct lgm_op *op)
{
	int64_t distance = (int64_t)(int32_t)op->literal + 1;
	uint64_t target = op->address + distance * LGISA_INSN_BYTES;

	if ((target ^ op->address) < LGM_BLOCK_BYTES)
		return op + distance;
	wave->pc = target;
	return NULL;
}

static const struct lgm_op *run_branch_zero(struct lgm_wave *wave, const struct lgm_op *op)
{
	return wave->s[op->src[0]] ? lgm_next(wave, op) : jump(wave, op);
}

static const struct lgm_op *run_branch_nonzero(struct lgm_wave *wave, const struct lgm_op *op)
{
	return wave->s[op->src[0]] ? jump(wave, op) : lgm_next(wave, op);
}

static const struct lgm_op *run_getpc(struct lgm_wave *wave, const struct lgm_op *op)
{
	uint64_t next = op->address + LGISA_INSN_BYTES;

	wave->s[op->dst] = (uint32_t)next;
	wave->s[op->dst + 1] = next >> 32;
	return op + 1;
}

static const struct lgm_op *run_call(struct lgm_wave *wave, const struct lgm_op *op)
{
	wave->pc = lgm_scalar_pair(wave, op->src[0]);
	run_getpc(wave, op);
	return NULL;
}

static const struct lgm_op *run_quad_prefix(struct lgm_wave *wave, const struct lgm_op *op)
{
	wave->quad_lanes = LGM_QUAD_PREFIXED | (op->literal & QUAD_SELECTORS);
	return op + 1;
}

lgm_handler *lgm_control_handler(const struct lgm_op *op)
{
	static lgm_handler *const handlers[LGISA_OP_FIRST_MEMORY] = {
		[LGISA_OP_NOP] = run_nothing,
		[LGISA_OP_CHECK] = run_nothing,
		[LGISA_OP_EXIT] = run_exit,
		[LGISA_OP_BARRIER] = run_barrier,
		[LGISA_OP_JUMP] = jump,
		[LGISA_OP_BRANCH_ZERO] = run_branch_zero,
		[LGISA_OP_BRANCH_NONZERO] = run_branch_nonzero,
		[LGISA_OP_CALL] = run_call,
		[LGISA_OP_GETPC] = run_getpc,
		[LGISA_OP_QUAD_PREFIX] = run_quad_prefix,
	};

	return handlers[op->insn.desc->op];
}
