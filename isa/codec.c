// SPDX-License-Identifier: MIT
/* Between instruction words and struct lgisa_insn. */
#include <stdlib.h>

#include <loonggpu-isa/isa.h>

/* All in the high half of the word, which alone names the instruction. */
static const struct format {
	uint32_t tag;
	uint32_t tag_mask;
	unsigned int opcode_shift;
	uint32_t opcode_mask;
} formats[LGISA_FORMAT_COUNT] = {
	[LGISA_FORMAT_SCALAR]		= { 0x00000000, 0x70000000,  0, 0x3ff },
	[LGISA_FORMAT_VECTOR]		= { 0x10000000, 0xf0000000, 14, 0x3fff },
	[LGISA_FORMAT_SHARED]		= { 0x20000000, 0xf8000000, 18, 0x1ff },
	[LGISA_FORMAT_RESOURCE]		= { 0x28000000, 0xf8000000, 18, 0x1ff },
	[LGISA_FORMAT_SIO]		= { 0x30000000, 0xf8000000, 23, 0xf },
	[LGISA_FORMAT_SIO_IMM]		= { 0x38000000, 0xf8000000, 23, 0xf },
	[LGISA_FORMAT_SCALAR_IMM]	= { 0x40000000, 0xf8000000, 16, 0x7f },
	[LGISA_FORMAT_STACK]		= { 0x48000000, 0xf8000000, 18, 0x1ff },
	[LGISA_FORMAT_VECTOR_IMM]	= { 0x50000000, 0xf0000000, 18, 0x3ff },
	[LGISA_FORMAT_SCALAR_LOAD]	= { 0x60000000, 0x78000000, 16, 0x7ff },
	[LGISA_FORMAT_FLAT]		= { 0x70000000, 0xf0000000, 18, 0x3ff },
	[LGISA_FORMAT_PREFIX]		= { 0x7fff0000, 0x7fff0000, 14, 0x3 },
};

static long sort_key(unsigned int format, unsigned int opcode)
{
	return (long)format << 16 | opcode;
}

static int compare_key(const void *key, const void *element)
{
	const struct lgisa_desc *desc = element;

	return (int)(*(const long *)key - sort_key(desc->form->format, desc->opcode));
}

static const struct lgisa_desc *identify(uint32_t high)
{
	/* Backwards, since a prefix carries the flat tag too. */
	for (int i = LGISA_FORMAT_COUNT - 1; i >= 0; i--) {
		const struct format *format = &formats[i];
		long key = sort_key(i, high >> format->opcode_shift & format->opcode_mask);

		if ((high & format->tag_mask) == format->tag)
			return bsearch(&key, lgisa_table, LGISA_INSN_COUNT, sizeof(*lgisa_table),
				       compare_key);
	}
	return NULL;
}

static uint64_t field_mask(const struct lgisa_field *field)
{
	return (UINT64_C(1) << field->bits) - 1;
}

bool lgisa_decode(uint64_t word, struct lgisa_insn *insn)
{
	*insn = (struct lgisa_insn){ .desc = identify(word >> 32) };
	if (!insn->desc)
		return false;

	for (const struct lgisa_field *field = insn->desc->form->fields; field->kind; field++) {
		uint32_t value = word >> field->shift & field_mask(field);

		if (field->kind == LGISA_VSOURCE)
			value |= (word >> field->high_shift & 7) << 8;
		else if (field->kind == LGISA_IMPLIED_SCC)
			value = LGISA_SEL_SCC;
		insn->value[field->role] = value;
	}
	return true;
}

uint64_t lgisa_encode(const struct lgisa_insn *insn)
{
	const struct lgisa_desc *desc = insn->desc;
	const struct format *format = &formats[desc->form->format];
	uint32_t high = format->tag | (uint32_t)desc->opcode << format->opcode_shift;
	uint64_t word = (uint64_t)high << 32;

	for (const struct lgisa_field *field = desc->form->fields; field->kind; field++) {
		uint64_t value = insn->value[field->role];

		word |= (value & field_mask(field)) << field->shift;
		if (field->kind == LGISA_VSOURCE)
			word |= (value >> 8 & 7) << field->high_shift;
	}
	return word;
}
