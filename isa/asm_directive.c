// SPDX-License-Identifier: MIT
/* Statements of one line: labels, assignments, directives and instructions. */
#include <stdlib.h>
#include <string.h>

#include "assembler.h"

#define MAX_SHARED_BYTES	(128 * 1024)
#define MAX_DECLARED_VGPRS	252	/* the most that a launch can ask for */

static void emit(struct assembler *as, uint64_t word)
{
	struct lgisa_program *program = as->program;

	if (as->position == LGISA_MAX_WORDS)
		asm_fail(as, NULL, "the program has more than %u instructions", LGISA_MAX_WORDS);
	if (as->pass == 2 && as->position >= program->count)
		asm_fail(as, NULL, "the size of the program depends on a later label");
	if (as->failed)
		return;
	if (as->pass == 2) {
		program->words[as->position] = word;
		program->origins[as->position] = asm_locate(as, as->origin);
	}
	as->position++;
}

static struct asm_symbol *define(struct assembler *as, const char *where, const char *name,
				 bool is_label)
{
	struct asm_symbol *symbol;

	if (asm_is_reserved(name)) {
		asm_fail(as, where, "'%s' names a register or a built-in value", name);
		return NULL;
	}
	symbol = asm_symbol_get(as, &as->values, name);
	if (!symbol)
		return NULL;
	if (symbol->pass == as->pass && symbol->is_fixed) {
		asm_fail(as, where,
			 "'%s' is already set by -D; a default belongs between .ifndef and .endif",
			 name);
		return NULL;
	}
	if (symbol->pass == as->pass && (is_label || symbol->type == ASM_LABEL)) {
		asm_fail(as, where, "'%s' is already defined on %s", name,
			 asm_line_name(as, symbol->line));
		return NULL;
	}
	symbol->type = is_label ? ASM_LABEL : ASM_CONSTANT;
	symbol->pass = as->pass;
	symbol->line = as->origin.line;
	return symbol;
}

static struct asm_symbol *assign(struct assembler *as, const char *where, const char *name,
				 struct asm_value value)
{
	struct asm_symbol *symbol = as->failed ? NULL : define(as, where, name, false);

	if (symbol) {
		symbol->value = value;
		symbol->is_assigned = true;
	}
	return symbol;
}

/* ".rept STEP, step" would otherwise change STEP without a word. */
void asm_set_counter(struct assembler *as, const char *where, const char *name, int64_t value)
{
	struct asm_symbol *symbol = asm_symbol_find(&as->values, name);

	if (symbol && symbol->pass == as->pass && symbol->is_assigned)
		asm_fail(as, where,
			 "the counter '%s' is also set on %s; letter case does not count",
			 name, asm_line_name(as, symbol->line));
	symbol = assign(as, where, name, (struct asm_value){ .integer = value });
	if (symbol)
		symbol->is_assigned = false;
}

static void define_label(struct assembler *as, const char *where, const char *name)
{
	struct asm_symbol *symbol = define(as, where, name, true);

	if (symbol)
		symbol->value = (struct asm_value){
			.integer = (int64_t)as->position * LGISA_INSN_BYTES,
			.labels = 1,
		};
}

void asm_define_labels(struct assembler *as)
{
	char name[ASM_MAX_NAME + 1];

	for (;;) {
		const char *start = asm_skip_blanks(as);
		size_t digits = strspn(start, "0123456789");

		if (digits && start[digits] == ':') {
			as->at += digits + 1;
			asm_define_local_label(as, strtoul(start, NULL, 10));
		} else if (asm_accept_name(as, name) && asm_accept(as, ":")) {
			define_label(as, start, name);
		} else {
			if (!as->failed)
				as->at = start;
			return;
		}
	}
}

static void directive_set(struct assembler *as)
{
	const char *where = asm_skip_blanks(as);
	char name[ASM_MAX_NAME + 1];

	if (!asm_accept_name(as, name))
		asm_fail_expected(as, "a name");
	asm_expect(as, ",");
	assign(as, where, name, asm_expression(as));
}

void asm_define_fixed(struct assembler *as)
{
	const char *where = asm_skip_blanks(as);
	struct asm_value value = { .integer = 1 };
	char name[ASM_MAX_NAME + 1];
	struct asm_symbol *symbol;

	if (!asm_accept_name(as, name))
		asm_fail_expected(as, "a name");
	if (asm_accept(as, "="))
		value = asm_expression(as);
	asm_expect_end(as);
	/* Of two definitions the later holds, as with a C compiler. */
	symbol = asm_symbol_find(&as->values, name);
	if (symbol)
		symbol->is_fixed = false;
	symbol = assign(as, where, name, value);
	if (symbol)
		symbol->is_fixed = true;
}

/* The first pass cannot evaluate data, which may name later labels. */
static uint64_t data_item(struct assembler *as, bool is_quad)
{
	const char *where = asm_skip_blanks(as);
	struct asm_value value;

	if (as->pass == 1) {
		as->at += strcspn(as->at, ",");
		return 0;
	}
	if (is_quad)
		return asm_integer(as, INT64_MIN, INT64_MAX, "the value");
	value = asm_expression(as);
	return asm_bits32(as, where, &value);
}

static void directive_quad(struct assembler *as)
{
	do {
		emit(as, data_item(as, true));
	} while (asm_accept(as, ","));
}

static void directive_word(struct assembler *as)
{
	do {
		uint64_t low = data_item(as, false);

		if (!asm_accept(as, ","))
			asm_fail_expected(as, "',' and another value, to fill 8 bytes");
		emit(as, low | data_item(as, false) << 32);
	} while (asm_accept(as, ","));
}

static void directive_sgprs(struct assembler *as)
{
	as->program->sgprs = asm_integer(as, 1, LGISA_SGPRS, "the number of scalar registers");
}

static void directive_vgprs(struct assembler *as)
{
	as->program->vgprs =
		asm_integer(as, 1, MAX_DECLARED_VGPRS, "the number of vector registers");
}

static void directive_shared(struct assembler *as)
{
	as->program->shared_bytes = asm_integer(as, 0, MAX_SHARED_BYTES, "the shared memory size");
}

static void directive_denormals(struct assembler *as)
{
	as->program->flush_denormals = asm_accept(as, "flush");
	if (!as->program->flush_denormals && !asm_accept(as, "keep"))
		asm_fail_expected(as, "'keep' or 'flush'");
}

static const struct {
	const char *name;
	void (*run)(struct assembler *as);
} directives[] = {
	{ ".set", directive_set },
	{ ".equ", directive_set },
	{ ".quad", directive_quad },
	{ ".word", directive_word },
	{ ".sgprs", directive_sgprs },
	{ ".vgprs", directive_vgprs },
	{ ".shared", directive_shared },
	{ ".denormals", directive_denormals },
};

static void run_directive(struct assembler *as, const char *where, const char *name)
{
	for (size_t i = 0; i < sizeof(directives) / sizeof(*directives); i++) {
		if (!strcmp(name, directives[i].name)) {
			directives[i].run(as);
			asm_expect_end(as);
			return;
		}
	}
	asm_fail(as, where, "unknown directive '%s'", name);
}

/* Edit distance, for names that differ little in length. */
static size_t distance(const char *a, const char *b)
{
	size_t length = strlen(b);
	size_t row[ASM_MAX_NAME + 1];

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			size_t replace = diagonal + (*a != b[j - 1]);
			size_t add = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;

			diagonal = row[j];
			row[j] = replace < add ? replace : add;
		}
	}
	return row[length];
}

static void fail_unknown_mnemonic(struct assembler *as, const char *where, const char *name)
{
	const char *nearest = NULL;
	size_t least = 3;

	for (size_t i = 0; i < LGISA_INSN_COUNT; i++) {
		size_t edits = distance(name, lgisa_table[i].mnemonic);

		if (edits < least && edits * 2 < strlen(name)) {
			least = edits;
			nearest = lgisa_table[i].mnemonic;
		}
	}
	if (nearest)
		asm_fail(as, where, "unknown instruction '%s'; did you mean %s?", name, nearest);
	else
		asm_fail(as, where, "unknown instruction '%s'", name);
}

static void instruction(struct assembler *as, const char *where, const char *name)
{
	char mnemonic[ASM_MAX_NAME + 1];
	struct asm_symbol *symbol;

	if (as->pass == 1) {
		emit(as, 0);
		return;
	}
	/* The vendor's tools write load.v.buff.b32. */
	snprintf(mnemonic, sizeof(mnemonic), "%s", name);
	for (char *dot = strchr(mnemonic, '.'); dot; dot = strchr(dot, '.'))
		*dot = '_';

	symbol = asm_symbol_find(&as->operations, mnemonic);
	if (!symbol)
		fail_unknown_mnemonic(as, where, name);
	else if (symbol->type != ASM_MNEMONIC)
		asm_fail(as, where, "macro '%s' is used before its definition on %s", name,
			 asm_line_name(as, symbol->line));
	else
		emit(as, asm_instruction(as, symbol->desc));
}

/* @name, written at @where, is the statement's first word; the cursor is after it. */
void asm_statement(struct assembler *as, const char *where, const char *name)
{
	if (asm_accept(as, "=")) {
		assign(as, where, name, asm_expression(as));
		asm_expect_end(as);
	} else if (name[0] == '.') {
		run_directive(as, where, name);
	} else {
		instruction(as, where, name);
	}
}
