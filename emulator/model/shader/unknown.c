// SPDX-License-Identifier: GPL-2.0-or-later
/* Instructions that silicon finishes, with results that nobody has compared. They give a mark. */
#include <string.h>

#include "shader/memory.h"

/* False if it stopped the wave. */
static bool announce(struct lgm_wave *wave, const struct lgm_op *op, uint32_t value,
		     const char *circumstance)
{
	const struct lgm_program_config *config = wave->config;
	const char *name = op->insn.desc->mnemonic;

	if (config->strict)
		return lgm_wave_stop(wave, op, LGM_WAVE_UNKNOWN, LGM_NO_LANE,
				     "nobody knows what %s does%s", name, circumstance);
	lgm_log_marked(config->log, name, config->vmid, op->address, value);
	wave->cost += LGM_LANE_LOOP_COST;
	return true;
}

static void fill_results(struct lgm_wave *wave, const struct lgm_op *op, uint32_t value)
{
	const struct lgisa_desc *desc = op->insn.desc;
	const struct lgisa_field *dst = lgisa_field(desc, LGISA_DST);
	unsigned int count;

	if (!dst)
		return;
	if (lgisa_clobbers_scc(desc))
		wave->s[LGISA_SEL_SCC] = value != 0;
	wave->s[op->carry] = value;
	if (dst->kind != LGISA_VGPR) {
		wave->s[op->dst] = value;
		return;
	}
	count = lgisa_field(desc, LGISA_DMASK) ? __builtin_popcount(lgm_operand(op, LGISA_DMASK)) :
						 dst->regs;
	lgm_for_each_lane(lane, wave->s[op->mask])
		for (unsigned int i = 0; i < count; i++)
			wave->v[op->dst + i][lane] = value;
}

const struct lgm_op *lgm_run_marked(struct lgm_wave *wave, const struct lgm_op *op,
				    const char *circumstance)
{
	if (!announce(wave, op, LGM_MARK, circumstance))
		return NULL;
	fill_results(wave, op, LGM_MARK);
	return op + 1;
}

static const struct lgm_op *run_uncompared(struct lgm_wave *wave, const struct lgm_op *op)
{
	return lgm_run_marked(wave, op, "");
}

/* A vector ALU instruction after it gives marks. Any other runs as it is. */
static const struct lgm_op *run_prefix(struct lgm_wave *wave, const struct lgm_op *op)
{
	struct lgm_op next = { .address = op->address + LGISA_INSN_BYTES };
	bool quad = op->insn.desc->op == LGISA_OP_QUAD_PREFIX;
	enum lgisa_format format;

	if (!announce(wave, op, LGM_MARK, quad ? ", except before v_mov_b32" : "") ||
	    !lgm_decode(wave, &next))
		return NULL;
	format = lgm_op_format(&next);
	if ((format != LGISA_FORMAT_VECTOR && format != LGISA_FORMAT_VECTOR_IMM) ||
	    !lgisa_field(next.insn.desc, LGISA_DST))
		return op + 1;
	fill_results(wave, &next, LGM_MARK);
	wave->pc = next.address + LGISA_INSN_BYTES;
	return NULL;
}

static const struct lgm_op *run_scalar_index(struct lgm_wave *wave, const struct lgm_op *op)
{
	if (wave->s[op->src[1]] || wave->s[op->src[2]])
		return lgm_run_marked(wave, op, " with a second or third source that is not 0");
	fill_results(wave, op, wave->s[op->src[0]]);
	return op + 1;
}

/* It gave 0 in every graphics test. */
static const struct lgm_op *run_vector_index(struct lgm_wave *wave, const struct lgm_op *op)
{
	if (!announce(wave, op, 0, ""))
		return NULL;
	fill_results(wave, op, 0);
	return op + 1;
}

/* With all lanes at one address, these were measured to act as the plain forms. */
static const struct lgm_op *run_swizzled(struct lgm_wave *wave, const struct lgm_op *op)
{
	static const char circumstance[] = " with lanes at different addresses";
	static const uint32_t marks[] = { LGM_MARK, LGM_MARK };
	bool load = op->insn.desc->op == LGISA_OP_LOAD_SWIZZLED, uniform = true;
	uint64_t addresses[LGISA_LANES];
	struct lgm_stores stores = {
		.lanes = wave->s[op->mask], .size = sizeof(marks), .addresses = addresses,
	};

	lgm_wave_addresses(wave, op, addresses);
	lgm_for_each_lane(lane, stores.lanes) {
		uniform &= addresses[lane] == addresses[__builtin_ctz(stores.lanes)];
		memcpy(stores.bytes[lane], marks, sizeof(marks));
	}
	if (uniform)
		return load ? lgm_run_load(wave, op) : lgm_run_store(wave, op);
	if (load)
		return lgm_run_marked(wave, op, circumstance);
	if (!announce(wave, op, LGM_MARK, circumstance))
		return NULL;
	return lgm_store_lanes(wave, op, &stores);
}

lgm_handler *lgm_unknown_handler(const struct lgm_op *op)
{
	switch (op->insn.desc->op) {
	case LGISA_OP_QUAD_PREFIX:
		return op->variant == LGM_BEFORE_MOVE ? NULL : run_prefix;
	case LGISA_OP_OTHER_PREFIX:
		return run_prefix;
	case LGISA_OP_MOVE_INDEX:
		return lgm_op_format(op) == LGISA_FORMAT_SCALAR ? run_scalar_index :
								  run_vector_index;
	case LGISA_OP_LOAD_SWIZZLED:
	case LGISA_OP_STORE_SWIZZLED:
		return run_swizzled;
	case LGISA_OP_UNCOMPARED:
	case LGISA_OP_UNCOMPARED_ACCESS:
		return run_uncompared;
	default:
		return NULL;
	}
}
