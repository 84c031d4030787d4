// SPDX-License-Identifier: GPL-2.0-or-later
/* Checks an instruction once, as it is first reached, and picks its handler. */
#include <endian.h>
#include <inttypes.h>
#include <string.h>

#include "shader/handlers.h"

#define refuse(wave, op, state, ...) \
	lgm_wave_stop(wave, op, LGM_WAVE_##state, LGM_NO_LANE, __VA_ARGS__)

static bool fetch(struct lgm_wave *wave, const struct lgm_op *op, uint64_t address, uint64_t *word)
{
	if (!lgm_port_read(wave->port, wave->config->vmid, address, word, sizeof(*word)))
		return lgm_wave_fault(wave, op, LGM_NO_LANE);
	*word = le64toh(*word);
	return true;
}

static bool check_field(struct lgm_wave *wave, struct lgm_op *op, const struct lgisa_field *field)
{
	struct lgisa_regs regs = lgisa_field_regs(&op->insn, field);
	bool is_vector = regs.file == LGISA_FILE_VECTOR;
	const char *name = op->insn.desc->mnemonic, *problem;
	uint32_t *value = &op->insn.value[field->role];

	/* Unassigned selectors were measured to read as constants. */
	if (regs.file == LGISA_FILE_NONE &&
	    (field->kind == LGISA_VSOURCE || field->kind == LGISA_SSOURCE)) {
		int selector =
			lgisa_constant_selector(lgisa_constant_value(*value & LGM_SEL_INDEX));

		*value = (*value & ~LGM_SEL_INDEX) | selector;
		return true;
	}
	problem = lgisa_field_problem(&op->insn, field);
	if (problem)
		return refuse(wave, op, ILLEGAL, "%s: %s", name, problem);
	if (!regs.count || (!is_vector && regs.first >= LGISA_SGPRS))
		return true;
	return lgm_wave_check_declared(wave, op, is_vector, regs.first + regs.count - 1);
}

/* The only known use of the prefix is before a move. */
static bool look_past_prefix(struct lgm_wave *wave, struct lgm_op *op)
{
	struct lgisa_insn next;
	uint64_t word;

	if (!fetch(wave, op, op->address + LGISA_INSN_BYTES, &word))
		return false;
	if (lgisa_decode(word, &next) && next.desc->op == LGISA_OP_MOV &&
	    next.desc->form->format == LGISA_FORMAT_VECTOR)
		op->variant = LGM_BEFORE_MOVE;
	return true;
}

static bool check_meaning(struct lgm_wave *wave, const struct lgm_op *op)
{
	static const struct {
		enum lgisa_role role;
		const char *name;
	} unknown[] = {
		{ LGISA_MOD, "mod2" }, { LGISA_CLAMP, "clmp1" }, { LGISA_NA, "na" },
		{ LGISA_RSZ, "rsz" }, { LGISA_FLAG, "its last operand set" },
	};
	const struct lgisa_desc *desc = op->insn.desc;

	/* v_movindex_b32 finishes in graphics stages, but once hung the compute pipe. */
	if (desc->op == LGISA_OP_UNKNOWN ||
	    (desc->op == LGISA_OP_MOVE_INDEX && lgm_op_format(op) == LGISA_FORMAT_VECTOR &&
	     !wave->config->graphics))
		return refuse(wave, op, UNKNOWN, "nobody knows what %s does", desc->mnemonic);
	if (desc->op == LGISA_OP_UNCOMPARED || desc->op == LGISA_OP_UNCOMPARED_ACCESS)
		return true;
	for (size_t i = 0; i < sizeof(unknown) / sizeof(*unknown); i++)
		if (lgm_operand(op, unknown[i].role))
			return refuse(wave, op, UNKNOWN, "nobody knows what %s does with %s",
				      desc->mnemonic, unknown[i].name);
	if (desc->op == LGISA_OP_CALL && lgm_operand(op, LGISA_IMM))
		return refuse(wave, op, UNKNOWN, "nobody knows the unit of the offset of %s",
			      desc->mnemonic);
	return true;
}

static bool is_guessed(const struct lgisa_desc *desc)
{
	switch (desc->op) {
	case LGISA_OP_CALL:
	case LGISA_OP_GETPC:
	case LGISA_OP_QUAD_PREFIX:
	case LGISA_OP_GATHER:
	case LGISA_OP_READ_LANE:
	case LGISA_OP_WRITE_LANE:
	case LGISA_OP_LANE_SEND:
	case LGISA_OP_LANE_FETCH:
	case LGISA_OP_MMA_323216:
	case LGISA_OP_SQRT_F64:
	case LGISA_OP_RSQ_F64:
		return true;
	case LGISA_OP_ATOMIC32:
	case LGISA_OP_ATOMIC64:
		return desc->variant == LGISA_ATOMIC_CAS && desc->form->format == LGISA_FORMAT_FLAT;
	case LGISA_OP_MMA_8816:
		return desc->variant == LGISA_SIGNED_A || desc->variant == LGISA_SIGNED_B;
	default:
		return false;
	}
}

static uint16_t source_selector(struct lgm_op *op, enum lgisa_role role)
{
	const struct lgisa_field *field = lgisa_field(op->insn.desc, role);

	if (!field)
		return LGISA_SEL_ZERO;
	if (field->kind == LGISA_LITERAL) {
		op->literal = lgm_operand(op, role);
		return LGM_SEL_LITERAL;
	}
	return lgm_operand(op, role) | (field->kind == LGISA_VGPR ? LGISA_SEL_VGPR : 0);
}

/* Gives the register, literal and reversed forms of an operation one shape. */
static void gather_operands(struct lgm_op *op)
{
	const struct lgisa_desc *desc = op->insn.desc;
	bool swap = desc->op >= LGISA_OP_FIRST_LANEWISE && (desc->variant & LGISA_SWAP);

	op->literal = lgm_operand(op, LGISA_IMM);
	op->src[swap] = source_selector(op, LGISA_A);
	op->src[!swap] = source_selector(op, LGISA_B);
	op->src[2] = source_selector(op, LGISA_C);
	op->dst = lgm_operand(op, LGISA_DST);
	op->mask = LGISA_SEL_P0 + lgm_operand(op, LGISA_PRED);
	op->carry = lgisa_field(desc, LGISA_CARRY) ? lgm_operand(op, LGISA_CARRY) : LGM_SEL_DISCARD;
	op->variant = desc->variant;

	if (desc->op == LGISA_OP_MAC_F32)
		op->src[2] = LGISA_SEL_VGPR | op->dst;
	else if (desc->op == LGISA_OP_BITSET0 || desc->op == LGISA_OP_BITSET1)
		op->src[1] = op->dst;
	else if ((desc->op == LGISA_OP_ADDC || desc->op == LGISA_OP_SUBB) &&
		 op->carry != LGM_SEL_DISCARD)
		op->src[2] = op->carry;
}

static uint16_t place_of(unsigned int selector)
{
	size_t number = selector & LGM_SEL_INDEX;

	return selector & LGISA_SEL_VGPR ? offsetof(struct lgm_wave, v[number]) :
					   offsetof(struct lgm_wave, s[number]);
}

static uint8_t denormal_mode(const struct lgm_program_config *config, enum lgisa_op op)
{
	uint8_t narrow = config->denormals32, wide = config->denormals64;
	uint8_t inputs = op >= LGISA_OP_FIRST_F64 ? wide :
			 op >= LGISA_OP_FIRST_F16 ? wide & narrow : narrow;
	uint8_t results = op >= LGISA_OP_FIRST_F64 && op != LGISA_OP_CVT_F32_F64 ? wide : narrow;

	return (inputs & LGM_KEEP_INPUTS) | (results & LGM_KEEP_RESULTS);
}

static lgm_handler *pick_handler(const struct lgm_program_config *config, const struct lgm_op *op)
{
	enum lgisa_format format = lgm_op_format(op);
	enum lgisa_op operation = op->insn.desc->op;
	lgm_handler *unknown = lgm_unknown_handler(op), *fast;

	if (unknown)
		return unknown;
	if (operation == LGISA_OP_GRAPHICS)
		return config->graphics ? config->graphics(&op->insn) : NULL;
	if (operation < LGISA_OP_FIRST_MEMORY)
		return lgm_control_handler(op);
	if (format == LGISA_FORMAT_SCALAR || format == LGISA_FORMAT_SCALAR_IMM)
		return lgm_scalar_handler(op);

	fast = lgm_simd_handler(config->simd, op);
	if (fast)
		return fast;
	if (operation < LGISA_OP_FIRST_CROSS_LANE)
		return lgm_memory_handler(op);
	return operation < LGISA_OP_FIRST_LANEWISE ? lgm_cross_lane_handler(op) : lgm_run_lanewise;
}

bool lgm_decode(struct lgm_wave *wave, struct lgm_op *op)
{
	const struct lgm_program_config *config = wave->config;
	const struct lgisa_desc *desc;
	uint64_t word;

	op->insn.desc = NULL;
	if (!fetch(wave, op, op->address, &word))
		return false;
	if (!lgisa_decode(word, &op->insn))
		return refuse(wave, op, ILLEGAL, "0x%016" PRIx64 " is not an instruction", word);
	if (op->insn.desc->op == LGISA_OP_UNKNOWN && strcmp(op->insn.desc->mnemonic, "trap") == 0)
		return refuse(wave, op, ILLEGAL, "trap has no handler, which hangs silicon");
	if (!check_meaning(wave, op))
		return false;
	desc = op->insn.desc;
	for (const struct lgisa_field *field = desc->form->fields; field->kind; field++)
		if (!check_field(wave, op, field))
			return false;

	gather_operands(op);
	if (desc->op == LGISA_OP_QUAD_PREFIX && !look_past_prefix(wave, op))
		return false;
	for (unsigned int i = 0; i < 3; i++)
		op->places[i] = place_of(op->src[i]);
	op->places[3] = place_of(LGISA_SEL_VGPR | op->dst);
	op->denormals = denormal_mode(config, desc->op);
	op->execute = pick_handler(config, op);
	if (!op->execute)
		return refuse(wave, op, UNKNOWN, "%s does not run in %s", desc->mnemonic,
			      config->graphics ? "this stage" : "a compute kernel");
	if (is_guessed(desc))
		lgm_guess(config->log, "%s follows an inferred definition", desc->mnemonic);
	op->run = config->observer ? config->observer : op->execute;
	op->chained = config->observer ? lgm_unchained : op->execute;
	return true;
}
