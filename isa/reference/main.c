// SPDX-License-Identifier: MIT
/* Prints the tables of docs/instructions.md. Fails if anything lacks its words. */
#include <stdlib.h>

#include "../syntax.h"
#include "meanings.h"

static const char *const titles[LGISA_FORMAT_COUNT] = {
	[LGISA_FORMAT_SCALAR] = "Scalar",
	[LGISA_FORMAT_VECTOR] = "Vector",
	[LGISA_FORMAT_SHARED] = "Shared memory",
	[LGISA_FORMAT_RESOURCE] = "Images and buffers",
	[LGISA_FORMAT_SIO] = "Stage records, with the slot in a register",
	[LGISA_FORMAT_SIO_IMM] = "Stage records, with a constant slot",
	[LGISA_FORMAT_SCALAR_IMM] = "Scalar with a number, and control",
	[LGISA_FORMAT_STACK] = "Jump stack",
	[LGISA_FORMAT_VECTOR_IMM] = "Vector with a number",
	[LGISA_FORMAT_SCALAR_LOAD] = "Scalar loads",
	[LGISA_FORMAT_FLAT] = "Flat memory",
	[LGISA_FORMAT_PREFIX] = "Prefixes",
};

static const char *const roles[LGISA_ROLE_COUNT] = {
	[LGISA_DST] = "d", [LGISA_A] = "a", [LGISA_B] = "b", [LGISA_C] = "c",
	[LGISA_CARRY] = "carry", [LGISA_DATA] = "data", [LGISA_EXPECTED] = "expected",
	[LGISA_ADDR] = "address", [LGISA_RESOURCE] = "descriptor", [LGISA_SAMPLER] = "sampler",
	[LGISA_SOFFSET] = "base", [LGISA_IMM] = "offset", [LGISA_FLAG] = "flag",
};

static const char *const kinds[LGISA_SWITCH] = {
	[LGISA_VGPR] = "v", [LGISA_COORDS] = "v...", [LGISA_OPTIONAL_VGPR] = "v?",
	[LGISA_VSOURCE] = "x", [LGISA_SSOURCE] = "u", [LGISA_SGPR] = "s", [LGISA_SDEST] = "s",
	[LGISA_VCC] = "vcc", [LGISA_IMPLIED_SCC] = "SCC", [LGISA_LITERAL] = "n",
	[LGISA_UNSIGNED] = "n", [LGISA_OPTIONAL_BIT] = "n?",
};

static void print_operand(const struct lgisa_field *field)
{
	if (field->kind == LGISA_PREDICATE)
		fputs("p", stdout);
	else if (field->kind == LGISA_DISPLACEMENT)
		fputs("target", stdout);
	else
		printf("%s:%s", roles[field->role], kinds[field->kind]);
	if (field->kind == LGISA_UNSIGNED)
		printf("%u", field->bits);
	else if (field->regs > 1 && field->kind != LGISA_COORDS)
		printf("%u", field->regs);
}

static bool print_row(const struct lgisa_desc *desc)
{
	const struct lgisa_field *fields = desc->form->fields;
	const char *separator = " ";
	bool ok;

	printf("| `%s", desc->mnemonic);
	for (const struct lgisa_field *field = fields; field->kind; field++) {
		if (is_modifier(field))
			continue;
		fputs(separator, stdout);
		print_operand(field);
		separator = ", ";
	}
	fputs("` | ", stdout);
	ok = print_meaning(desc);
	fputs(" |", stdout);
	for (const struct lgisa_field *field = fields; field->kind; field++)
		if (is_modifier(field))
			printf(" %s", field->kind == LGISA_WAIT_MASK ? "k vm vs sm" :
								       modifier_name(field));
	puts(" |");
	return ok;
}

int main(void)
{
	int status = EXIT_SUCCESS;

	for (size_t i = 0; i < LGISA_INSN_COUNT; i++) {
		const struct lgisa_desc *desc = &lgisa_table[i];

		if (!i || desc->form->format != desc[-1].form->format)
			printf("\n### %s\n\n| Instruction | Meaning | Modifiers |\n|---|---|---|\n",
			       titles[desc->form->format]);
		if (!print_row(desc)) {
			fprintf(stderr, "%s has no meaning\n", desc->mnemonic);
			status = EXIT_FAILURE;
		}
	}
	return fflush(stdout) ? EXIT_FAILURE : status;
}
