// SPDX-License-Identifier: MIT
/* Reads an instruction's operands and modifiers, as its form lists them. */
#include <inttypes.h>
#include <string.h>

#include "assembler.h"
#include "syntax.h"

struct parse {
	struct assembler *as;
	struct lgisa_insn insn;
	/* By role: where the operand was written, and how many registers it named. */
	const char *where[LGISA_ROLE_COUNT];
	unsigned int regs[LGISA_ROLE_COUNT];
};

/* The width of the floating-point value that a source holds; 0 for an integer. */
static unsigned int float_width(const struct lgisa_desc *desc, enum lgisa_role role)
{
	switch (desc->op) {
	case LGISA_OP_LDEXP_F32:
	case LGISA_OP_LDEXP_F64:
	case LGISA_OP_CMPCLASS_F16:
	case LGISA_OP_CMPCLASS_F32:
	case LGISA_OP_CMPCLASS_F64:
	case LGISA_OP_PACK_U8_F32:
		if (role != LGISA_A)
			return 0;
		break;
	default:
		break;
	}
	return desc->op >= LGISA_OP_FIRST_F64 ? 64 : desc->op >= LGISA_OP_FIRST_F16 ? 16 :
	       desc->op >= LGISA_OP_FIRST_F32 ? 32 : 0;
}

/* Operands are bit patterns, so refuse numbers that would not mean what they say. */
static uint32_t constant_bits(struct parse *p, const struct lgisa_field *field,
			      const struct asm_value *value)
{
	unsigned int width = float_width(p->insn.desc, field->role);
	const char *where = p->where[field->role];
	uint32_t bits = asm_bits32(p->as, where, value);

	if (!bits || value->is_bits)
		return bits;
	if (width == 32 && value->type == ASM_INTEGER)
		asm_fail(p->as, where,
			 "this operand is FP32: write %" PRId64 ".0, or a bit pattern in hex",
			 value->integer);
	else if (field->regs == 2 && (width || bits != UINT32_MAX))
		asm_fail(p->as, where,
			 "a constant would fill both halves of this 64-bit operand; use a register pair");
	else if (width == 16)
		asm_fail(p->as, where, "this operand is FP16: write its bit pattern in hex");
	return bits;
}

static uint32_t selector_of(struct parse *p, const struct lgisa_field *field,
			    const struct asm_value *value)
{
	const char *where = p->where[field->role];
	int selector;

	if (value->type == ASM_REGISTERS) {
		p->regs[field->role] = value->regs.count;
		if (value->regs.file == LGISA_FILE_SCALAR)
			return value->regs.first;
		if (field->kind != LGISA_VSOURCE)
			asm_fail(p->as, where,
				 "this operand must be scalar, not a vector register");
		return LGISA_SEL_VGPR | value->regs.first;
	}
	if (field->kind != LGISA_VSOURCE && field->kind != LGISA_SSOURCE) {
		asm_fail(p->as, where, "expected a scalar register, found a number");
		return 0;
	}
	selector = lgisa_constant_selector(constant_bits(p, field, value));
	if (selector < 0)
		asm_fail(p->as, where,
			 "not an inline constant (-16 to 64, +-0.5, +-1.0, +-2.0, +-4.0); use an _imm instruction or a register");
	return selector;
}

/* Whether the minus sign before the cursor is the neg modifier, and not arithmetic. */
static bool minus_is_modifier(struct assembler *as)
{
	const char *start = asm_skip_blanks(as);
	bool modifier = *start == '|' || !strncmp(start, "i(", 2) || !strncmp(start, "f(", 2) ||
			(asm_name_length(start) == 4 && !strncmp(start, "zero", 4)) ||
			(asm_name_length(start) && asm_term(as).type == ASM_REGISTERS);

	if (!as->failed)
		as->at = start;
	return modifier;
}

static uint32_t parse_vector_source(struct parse *p, const struct lgisa_field *field)
{
	struct assembler *as = p->as;
	uint32_t modifiers = 0;
	struct asm_value value;

	if (asm_accept(as, "-")) {
		if (minus_is_modifier(as))
			modifiers = LGISA_SEL_NEG;
		else if (!as->failed)
			as->at = p->where[field->role];
	}
	if (asm_accept(as, "|")) {
		modifiers |= LGISA_SEL_ABS;
		value = asm_term(as);
		asm_expect(as, "|");
	} else {
		value = modifiers ? asm_term(as) : asm_expression(as);
	}
	return modifiers | selector_of(p, field, &value);
}

static uint32_t parse_vgpr(struct parse *p, const struct lgisa_field *field)
{
	const char *where = p->where[field->role];
	struct asm_value value = asm_expression(p->as);

	if (field->kind == LGISA_OPTIONAL_VGPR && value.type == ASM_REGISTERS &&
	    value.regs.file == LGISA_FILE_SCALAR) {
		/* That is the descriptor: the address was left out. */
		p->where[field->role] = NULL;
		if (!p->as->failed)
			p->as->at = where;
		return field->absent;
	}
	if (value.type != ASM_REGISTERS || value.regs.file != LGISA_FILE_VECTOR)
		asm_fail(p->as, where, "expected a vector register");
	p->regs[field->role] = value.regs.count;
	return value.regs.first;
}

static uint32_t parse_displacement(struct parse *p, const struct lgisa_field *field)
{
	const char *where = p->where[field->role];
	struct asm_value value = asm_expression(p->as);

	if (value.type != ASM_INTEGER || (value.labels != 0 && value.labels != 1))
		asm_fail(p->as, where, "expected a label, or a count of instructions to skip");
	if (value.labels) {
		if (value.integer % LGISA_INSN_BYTES)
			asm_fail(p->as, where, "the target is not a multiple of 8 bytes");
		value.integer = value.integer / LGISA_INSN_BYTES - (int64_t)p->as->position - 1;
	}
	return asm_bits32(p->as, where, &value);
}

static uint32_t parse_unsigned(struct assembler *as, const struct lgisa_field *field)
{
	return asm_integer(as, 0, (INT64_C(1) << field->bits) - 1, "the value");
}

static uint32_t parse_operand(struct parse *p, const struct lgisa_field *field)
{
	const char *where = p->where[field->role];
	struct assembler *as = p->as;
	struct asm_value value;
	bool wrapped;

	switch (field->kind) {
	case LGISA_VSOURCE:
		return parse_vector_source(p, field);
	case LGISA_VGPR:
	case LGISA_COORDS:
	case LGISA_OPTIONAL_VGPR:
		return parse_vgpr(p, field);
	case LGISA_DISPLACEMENT:
		return parse_displacement(p, field);
	case LGISA_UNSIGNED:
	case LGISA_OPTIONAL_BIT:
		return parse_unsigned(as, field);
	default:
		break;
	}

	wrapped = field->kind == LGISA_VCC && asm_accept(as, "vcc(");
	value = asm_expression(as);
	if (wrapped)
		asm_expect(as, ")");

	if (field->kind == LGISA_LITERAL)
		return constant_bits(p, field, &value);
	if (field->kind == LGISA_PREDICATE) {
		if (value.regs.file != LGISA_FILE_SCALAR || value.regs.count != 1 ||
		    value.regs.first - LGISA_SEL_P0 >= LGISA_MASKS)
			asm_fail(as, where,
				 "expected the lane mask that selects the lanes, p0 to p3");
		return value.regs.first - LGISA_SEL_P0;
	}
	if (field->kind == LGISA_IMPLIED_SCC &&
	    (value.regs.file != LGISA_FILE_SCALAR || value.regs.first != LGISA_SEL_SCC))
		asm_fail(as, where, "this operand can only be SCC");
	return selector_of(p, field, &value);
}

static const char *operand_name(const struct lgisa_field *field)
{
	static const char *const names[LGISA_ROLE_COUNT] = {
		[LGISA_PRED] = "lane mask", [LGISA_DST] = "destination",
		[LGISA_A] = "first source", [LGISA_B] = "second source", [LGISA_C] = "third source",
		[LGISA_CARRY] = "carry register, vcc(sN)", [LGISA_DATA] = "data",
		[LGISA_EXPECTED] = "expected value", [LGISA_ADDR] = "address",
		[LGISA_RESOURCE] = "descriptor", [LGISA_SAMPLER] = "sampler",
		[LGISA_SOFFSET] = "scalar offset", [LGISA_IMM] = "constant offset",
	};

	return field->kind == LGISA_DISPLACEMENT ? "target" : names[field->role];
}

static const struct lgisa_field *parse_operands(struct parse *p)
{
	const struct lgisa_field *field = p->insn.desc->form->fields;
	struct assembler *as = p->as;
	bool need_comma = false;

	for (; field->kind && !is_modifier(field) && !as->failed; field++) {
		if (need_comma && !asm_accept(as, ",")) {
			if (field->kind == LGISA_OPTIONAL_BIT)
				continue;
			if (*as->at)
				asm_fail_expected(as, "','");
		}
		if (!*asm_skip_blanks(as))
			asm_fail(as, as->at, "%s lacks its %s", p->insn.desc->mnemonic,
				 operand_name(field));
		p->where[field->role] = as->at;
		p->insn.value[field->role] = parse_operand(p, field);
		need_comma = p->where[field->role];
	}
	if (*asm_skip_blanks(as) == ',')
		asm_fail(as, as->at, "%s takes no more operands", p->insn.desc->mnemonic);
	return field;
}

/* "k vm", "k|vm", "k, vm" or a number. */
static uint32_t parse_wait_mask(struct assembler *as)
{
	char name[ASM_MAX_NAME + 1];
	uint32_t mask = 0;

	while (*asm_skip_blanks(as)) {
		const char *where = as->at;
		unsigned int bit = 0;

		asm_accept_name(as, name);
		while (bit < LGISA_WAIT_CLASSES && strcmp(name, lgisa_wait_name(bit)) != 0)
			bit++;
		if (bit < LGISA_WAIT_CLASSES) {
			mask |= 1u << bit;
			(void)(asm_accept(as, "|") || asm_accept(as, ","));
		} else if (name[0] && !asm_symbol_find(&as->values, name)) {
			asm_fail(as, where, "expected k, vm, vs or sm, found '%s'", name);
		} else if (!as->failed) {
			as->at = where;
			mask |= asm_integer(as, 0, (1 << LGISA_WAIT_CLASSES) - 1, "the mask");
			asm_expect_end(as);
		}
	}
	return mask;
}

static void parse_modifiers(struct parse *p, const struct lgisa_field *modifiers)
{
	struct assembler *as = p->as;
	char name[ASM_MAX_NAME + 1];

	if (modifiers->kind == LGISA_WAIT_MASK)
		p->insn.value[modifiers->role] = parse_wait_mask(as);

	for (const char *where = asm_skip_blanks(as); asm_accept_name(as, name);
	     where = asm_skip_blanks(as)) {
		const struct lgisa_field *field = modifiers;

		while (field->kind && strcmp(name, modifier_name(field)) != 0)
			field++;
		if (!field->kind) {
			asm_fail(as, where, "%s takes no modifier '%s'", p->insn.desc->mnemonic,
				 name);
		} else if (p->where[field->role]) {
			asm_fail(as, where, "'%s' is given twice", name);
		} else if (field->kind == LGISA_SWITCH) {
			p->insn.value[field->role] = 1;
		} else {
			asm_expect(as, ":");
			p->insn.value[field->role] = parse_unsigned(as, field);
		}
		p->where[field->role] = where;
	}
	asm_expect_end(as);
}

static void count_registers(struct assembler *as, struct lgisa_regs regs)
{
	unsigned int end = regs.first + regs.count;

	if (regs.file == LGISA_FILE_VECTOR && end > as->vgprs_named)
		as->vgprs_named = end;
	if (regs.file == LGISA_FILE_SCALAR && end <= LGISA_SGPRS && end > as->sgprs_named)
		as->sgprs_named = end;
}

/* Comes last, since modifiers change how many registers some operands take. */
static void check_operand(struct parse *p, const struct lgisa_field *field)
{
	struct lgisa_regs regs = lgisa_field_regs(&p->insn, field);
	const char *problem = lgisa_field_problem(&p->insn, field);
	unsigned int written = p->regs[field->role];
	const char *where = p->where[field->role];

	if (field->kind == LGISA_COORDS)
		regs.count = written;
	if (field->kind == LGISA_OPTIONAL_VGPR && regs.count && !where)
		asm_fail(p->as, p->where[LGISA_RESOURCE],
			 "offen and idxen need a vector register before the descriptor");
	else if (written && written != regs.count && (regs.count || written > 1))
		asm_fail(p->as, where, "the %s takes %u register%s, not %u", operand_name(field),
			 regs.count ? regs.count : 1, regs.count > 1 ? "s" : "", written);
	else if (problem)
		asm_fail(p->as, where, "%s", problem);
	count_registers(p->as, regs);
}

uint64_t asm_instruction(struct assembler *as, const struct lgisa_desc *desc)
{
	struct parse p = { .as = as, .insn.desc = desc };

	if (lgisa_clobbers_scc(desc))
		asm_accept(as, "(scc)");
	parse_modifiers(&p, parse_operands(&p));
	for (const struct lgisa_field *field = desc->form->fields; field->kind && !as->failed;
	     field++)
		check_operand(&p, field);
	return lgisa_encode(&p.insn);
}
