// SPDX-License-Identifier: MIT
/* The disassembler. Whatever it prints assembles to the words it was given. */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "syntax.h"

#define NO_LABEL SIZE_MAX

__attribute__((format(printf, 2, 3)))
static void append(char *text, const char *format, ...)
{
	size_t used = strlen(text);
	va_list args;

	va_start(args, format);
	vsnprintf(text + used, LGISA_TEXT_MAX - used, format, args);
	va_end(args);
}

static void append_range(char *text, char file, unsigned int first, unsigned int count)
{
	if (count == 1)
		append(text, "%c%u", file, first);
	else
		append(text, "%c[%u:%u]", file, first, first + count - 1);
}

static void append_selector(char *text, unsigned int selector, unsigned int count)
{
	static const char *const floats[] = {
		"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0",
	};
	uint32_t value = lgisa_constant_value(selector);

	if (selector & LGISA_SEL_VGPR)
		append_range(text, 'v', selector & 0xff, count);
	else if (selector < LGISA_SGPRS)
		append_range(text, 's', selector, count);
	else if (selector == LGISA_SEL_SCC)
		append(text, "SCC");
	else if (selector >= LGISA_SEL_P0 && selector < LGISA_SEL_SCC)
		append(text, "p%u", selector - LGISA_SEL_P0);
	else if (!value)
		append(text, "zero");
	else if (selector >= LGISA_SEL_POSITIVE && selector < LGISA_SEL_FLOAT)
		append(text, "i(%d)", (int32_t)value);
	else if (selector - LGISA_SEL_FLOAT < sizeof(floats) / sizeof(*floats))
		append(text, "f(%s)", floats[selector - LGISA_SEL_FLOAT]);
	else
		append(text, "f(0x%08x)", value);
}

static void append_operand(char *text, const struct lgisa_insn *insn,
			   const struct lgisa_field *field)
{
	uint32_t value = insn->value[field->role];
	unsigned int count = lgisa_field_regs(insn, field).count;
	const char *bar = value & LGISA_SEL_ABS ? "|" : "";

	switch (field->kind) {
	case LGISA_PREDICATE:
		append(text, "p%u", value);
		break;
	case LGISA_VGPR:
	case LGISA_OPTIONAL_VGPR:
		append_range(text, 'v', value, field->regs);
		break;
	case LGISA_COORDS:
		append_range(text, 'v', value, value + field->regs > LGISA_VGPRS ? 1 : field->regs);
		break;
	case LGISA_VSOURCE:
		append(text, "%s%s", value & LGISA_SEL_NEG ? "-" : "", bar);
		append_selector(text, value & (LGISA_SEL_ABS - 1), count);
		append(text, "%s", bar);
		break;
	case LGISA_VCC:
		append(text, "vcc(");
		append_selector(text, value, count);
		append(text, ")");
		break;
	case LGISA_SSOURCE:
	case LGISA_SGPR:
	case LGISA_SDEST:
	case LGISA_IMPLIED_SCC:
		append_selector(text, value, count);
		break;
	default:
		append(text, "0x%0*x", (field->bits + 3) / 4, value);
	}
}

static void append_modifier(char *text, const struct lgisa_field *field, uint32_t value)
{
	if (field->kind == LGISA_WAIT_MASK) {
		for (unsigned int bit = 0; bit < LGISA_WAIT_CLASSES; bit++)
			if (value >> bit & 1)
				append(text, " %s", lgisa_wait_name(bit));
	} else if (value || field->kind == LGISA_SETTING) {
		append(text, " %s", modifier_name(field));
		if (field->kind != LGISA_SWITCH)
			append(text, field->role == LGISA_DMASK ? ":0x%x" : ":%u", value);
	}
}

static bool is_left_out(const struct lgisa_insn *insn, const struct lgisa_field *field)
{
	uint32_t value = insn->value[field->role];

	if (field->kind == LGISA_OPTIONAL_VGPR)
		return value == field->absent && !lgisa_field_regs(insn, field).count;
	return field->kind == LGISA_OPTIONAL_BIT && !value;
}

static void append_insn(char *text, const struct lgisa_insn *insn, size_t label)
{
	const char *separator = " ";

	append(text, "%s%s", insn->desc->mnemonic, lgisa_clobbers_scc(insn->desc) ? " (scc)" : "");
	for (const struct lgisa_field *field = insn->desc->form->fields; field->kind; field++) {
		if (is_modifier(field)) {
			append_modifier(text, field, insn->value[field->role]);
		} else if (!is_left_out(insn, field)) {
			append(text, "%s", separator);
			separator = ", ";
			if (field->kind == LGISA_DISPLACEMENT && label != NO_LABEL)
				append(text, ".L%zx", label * LGISA_INSN_BYTES);
			else
				append_operand(text, insn, field);
		}
	}
}

/* Whether the assembler would make exactly @word from the text of @insn. */
static bool has_spelling(const struct lgisa_insn *insn, uint64_t word)
{
	for (const struct lgisa_field *field = insn->desc->form->fields; field->kind; field++)
		if (lgisa_field_problem(insn, field))
			return false;
	return lgisa_encode(insn) == word;
}

static void format_word(uint64_t word, size_t label, char *text)
{
	struct lgisa_insn insn;
	bool known = lgisa_decode(word, &insn);

	text[0] = '\0';
	if (!known || !has_spelling(&insn, word))
		append(text, ".quad 0x%016" PRIx64 " ; ", word);
	if (known)
		append_insn(text, &insn, label);
	else
		append(text, "unassigned opcode");
}

void lgisa_format_word(uint64_t word, char text[LGISA_TEXT_MAX])
{
	format_word(word, NO_LABEL, text);
}

/* The index that words[at] branches to, if it does and stays in the program. */
static size_t branch_target(const uint64_t *words, size_t count, size_t at)
{
	const struct lgisa_field *field;
	struct lgisa_insn insn;
	int64_t target;

	if (!lgisa_decode(words[at], &insn))
		return NO_LABEL;
	field = lgisa_field(insn.desc, LGISA_IMM);
	if (!field || field->kind != LGISA_DISPLACEMENT)
		return NO_LABEL;
	target = (int64_t)at + 1 + (int32_t)insn.value[LGISA_IMM];
	return target >= 0 && (uint64_t)target < count ? (size_t)target : NO_LABEL;
}

int lgisa_disassemble(const uint64_t *words, size_t count, FILE *out)
{
	bool *is_target = calloc(count + 1, sizeof(*is_target));
	char text[LGISA_TEXT_MAX];

	if (!is_target)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++) {
		size_t target = branch_target(words, count, i);

		if (target != NO_LABEL)
			is_target[target] = true;
	}
	for (size_t i = 0; i < count; i++) {
		if (is_target[i])
			fprintf(out, ".L%zx:\n", i * LGISA_INSN_BYTES);
		format_word(words[i], branch_target(words, count, i), text);
		fprintf(out, "\t%s\n", text);
	}
	free(is_target);
	return 0;
}
