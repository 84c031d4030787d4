// SPDX-License-Identifier: MIT
/* What the value of an operand field means, and whether it is valid. */
#include <loonggpu-isa/isa.h>

static const uint32_t float_constants[LGISA_SEL_FLOAT_END - LGISA_SEL_FLOAT] = {
	0x3f000000, 0xbf000000,	/* 0.5, -0.5 */
	0x3f800000, 0xbf800000,	/* 1, -1 */
	0x40000000, 0xc0000000,	/* 2, -2 */
	0x40800000, 0xc0800000,	/* 4, -4 */
	0x40490fdb,		/* pi */
	0x402df854,		/* e */
	0x3e22f983,		/* 1 / (2 pi) */
};

uint32_t lgisa_constant_value(unsigned int selector)
{
	/* The last three constants show a second time, without bit 7. */
	if (selector >= 0x78 && selector <= 0x7a)
		selector |= 0x80;

	if (selector < LGISA_SEL_POSITIVE || selector >= LGISA_SEL_FLOAT_END)
		return 0;
	if (selector < LGISA_SEL_NEGATIVE)
		return selector - LGISA_SEL_POSITIVE + 1;
	if (selector < LGISA_SEL_FLOAT)
		return ~(selector - LGISA_SEL_NEGATIVE);
	return float_constants[selector - LGISA_SEL_FLOAT];
}

int lgisa_constant_selector(uint32_t value)
{
	if (!value)
		return LGISA_SEL_ZERO;
	for (int selector = LGISA_SEL_POSITIVE; selector < LGISA_SEL_FLOAT_END; selector++)
		if (lgisa_constant_value(selector) == value)
			return selector;
	return -1;
}

static struct lgisa_regs selected(unsigned int selector, unsigned int count)
{
	if (selector & LGISA_SEL_VGPR)
		return (struct lgisa_regs){ LGISA_FILE_VECTOR, selector & 0xff, count };
	selector &= 0xff;
	if (selector < LGISA_SGPRS || (selector >= LGISA_SEL_P0 && selector <= LGISA_SEL_SCC))
		return (struct lgisa_regs){ LGISA_FILE_SCALAR, selector, count };
	return (struct lgisa_regs){ LGISA_FILE_NONE, 0, 0 };
}

struct lgisa_regs lgisa_field_regs(const struct lgisa_insn *insn, const struct lgisa_field *field)
{
	uint32_t value = insn->value[field->role];

	switch (field->kind) {
	case LGISA_PREDICATE:
		return selected(LGISA_SEL_P0 + value, 1);
	case LGISA_VGPR:
		return selected(LGISA_SEL_VGPR | value, field->regs);
	case LGISA_COORDS:
		return selected(LGISA_SEL_VGPR | value, 1);
	case LGISA_OPTIONAL_VGPR:
		if (insn->value[LGISA_OFFEN] || insn->value[LGISA_IDXEN])
			return selected(LGISA_SEL_VGPR | value, 1);
		break;
	case LGISA_SGPR:
		if (field->role == LGISA_RESOURCE && insn->value[LGISA_RSZ])
			return selected(value, 4);
		return selected(value, field->regs);
	case LGISA_VSOURCE:
	case LGISA_SSOURCE:
	case LGISA_SDEST:
	case LGISA_VCC:
	case LGISA_IMPLIED_SCC:
		return selected(value, field->regs);
	default:
		break;
	}
	return selected(LGISA_SEL_ZERO, 0);
}

static const char *constant_problem(const struct lgisa_field *field, unsigned int selector)
{
	switch (field->kind) {
	case LGISA_SGPR:
	case LGISA_SDEST:
	case LGISA_VCC:
		return "a register is needed, not a constant";
	case LGISA_VSOURCE:
	case LGISA_SSOURCE:
		if (lgisa_constant_selector(lgisa_constant_value(selector)) != (int)selector)
			return "the selector is unassigned";
		return NULL;
	default:
		return NULL;
	}
}

static const char *alignment_problem(struct lgisa_regs regs)
{
	if (regs.count == 2 && regs.first % 2)
		return "a register pair must start at an even register";
	if (regs.count >= 4 && regs.first % 4)
		return "four or more registers must start at a multiple of 4";
	return NULL;
}

static bool accesses_memory(enum lgisa_format format)
{
	return format == LGISA_FORMAT_SHARED || format == LGISA_FORMAT_RESOURCE ||
	       format == LGISA_FORMAT_SCALAR_LOAD || format == LGISA_FORMAT_FLAT;
}

const char *lgisa_field_problem(const struct lgisa_insn *insn, const struct lgisa_field *field)
{
	struct lgisa_regs regs = lgisa_field_regs(insn, field);
	unsigned int end = regs.first + regs.count;

	if (regs.file == LGISA_FILE_NONE)
		return constant_problem(field, insn->value[field->role] & 0xff);

	if (regs.file == LGISA_FILE_SCALAR && regs.first >= LGISA_SGPRS) {
		if (field->kind == LGISA_SGPR || regs.count > 1)
			return "a lane mask or SCC cannot stand for scalar registers here";
		return NULL;
	}
	if (end > (regs.file == LGISA_FILE_VECTOR ? LGISA_VGPRS : LGISA_SGPRS))
		return "the range passes the last register";
	/* Memory instructions were measured to take any base. Nobody has tried the others. */
	return accesses_memory(insn->desc->form->format) ? NULL : alignment_problem(regs);
}

/* The next free registers of a file, aligned for any use. */
static unsigned int take(unsigned int *next, unsigned int count)
{
	unsigned int step = count < 4 ? 4 : count;
	unsigned int first = (*next + step - 1) / step * step;

	*next = first + count;
	return first;
}

struct lgisa_insn lgisa_sample(const struct lgisa_desc *desc)
{
	struct lgisa_insn insn = { .desc = desc };
	unsigned int sgpr = 4, vgpr = 4;

	for (const struct lgisa_field *field = desc->form->fields; field->kind; field++) {
		uint32_t *value = &insn.value[field->role];

		switch (field->kind) {
		case LGISA_VSOURCE:
			*value = LGISA_SEL_VGPR | take(&vgpr, field->regs);
			break;
		case LGISA_OPTIONAL_VGPR:
			insn.value[LGISA_OFFEN] = 1;
			*value = take(&vgpr, field->regs);
			break;
		case LGISA_COORDS:
			insn.value[LGISA_DMASK] = (1u << desc->form->fields[1].regs) - 1;
			*value = take(&vgpr, field->regs);
			break;
		case LGISA_VGPR:
			*value = take(&vgpr, field->regs);
			break;
		case LGISA_SSOURCE:
		case LGISA_SGPR:
		case LGISA_SDEST:
		case LGISA_VCC:
			*value = take(&sgpr, field->regs);
			break;
		case LGISA_IMPLIED_SCC:
			*value = LGISA_SEL_SCC;
			break;
		default:
			break;
		}
	}
	return insn;
}
