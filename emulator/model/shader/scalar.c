// SPDX-License-Identifier: GPL-2.0-or-later
/* The scalar ALU. */
#include "shader/integer.h"

static __always_inline const struct lgm_op *
finish(struct lgm_wave *wave, const struct lgm_op *op, bool clobbers_scc, uint64_t result)
{
	/* The destination comes last, since it may be SCC. */
	if (clobbers_scc)
		wave->s[LGISA_SEL_SCC] = op->variant & LGISA_SCC_CARRY ? result >> 32 & 1 :
									 (uint32_t)result != 0;
	wave->s[op->dst] = result;
	return lgm_next(wave, op);
}

static __always_inline const struct lgm_op *
run(struct lgm_wave *wave, const struct lgm_op *op, enum lgisa_op basic, bool clobbers_scc)
{
	uint32_t a, b, c;

	wave->s[LGM_SEL_LITERAL] = op->literal;
	a = wave->s[op->src[0]];
	b = wave->s[op->src[1]];
	c = wave->s[op->src[2]];
	return finish(wave, op, clobbers_scc, basic ? lgm_basic_op(basic, op->variant, a, b, c) :
		      lgm_integer_op(op->insn.desc->op, op->variant, a, b, c));
}

#define HANDLER(name, basic, clobbers_scc) \
	static const struct lgm_op *run_##name(struct lgm_wave *wave, const struct lgm_op *op) \
	{ \
		return run(wave, op, basic, clobbers_scc); \
	}

HANDLER(add, LGISA_OP_ADD, true)
HANDLER(addc, LGISA_OP_ADDC, true)
HANDLER(sub, LGISA_OP_SUB, true)
HANDLER(mul, LGISA_OP_MUL, true)
HANDLER(mov, LGISA_OP_MOV, true)
HANDLER(and, LGISA_OP_AND, true)
HANDLER(sll, LGISA_OP_SLL, true)
HANDLER(srl, LGISA_OP_SRL, true)
HANDLER(other, 0, true)
HANDLER(compare_u32, LGISA_OP_CMP_U32, false)
HANDLER(compare_i32, LGISA_OP_CMP_I32, false)
HANDLER(test, 0, false)

static const struct lgm_op *run_compare_u64(struct lgm_wave *wave, const struct lgm_op *op)
{
	return finish(wave, op, false,
		      lgm_integer_op(LGISA_OP_CMP_U64, op->variant,
				     lgm_scalar_pair(wave, op->src[0]),
				     lgm_scalar_pair(wave, op->src[1]), 0));
}

lgm_handler *lgm_scalar_handler(const struct lgm_op *op)
{
	static lgm_handler *const basic[LGISA_OP_FIRST_TO_FLOAT] = {
		[LGISA_OP_ADD] = run_add, [LGISA_OP_ADDC] = run_addc, [LGISA_OP_SUB] = run_sub,
		[LGISA_OP_MUL] = run_mul, [LGISA_OP_MOV] = run_mov, [LGISA_OP_AND] = run_and,
		[LGISA_OP_SLL] = run_sll, [LGISA_OP_SRL] = run_srl,
	};
	const struct lgisa_desc *desc = op->insn.desc;

	if (lgisa_clobbers_scc(desc))
		return basic[desc->op] ? basic[desc->op] : run_other;
	switch (desc->op) {
	case LGISA_OP_CMP_U32:
		return run_compare_u32;
	case LGISA_OP_CMP_I32:
		return run_compare_i32;
	case LGISA_OP_CMP_U64:
		return run_compare_u64;
	default:
		return run_test;
	}
}
