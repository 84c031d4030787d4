// SPDX-License-Identifier: MIT
#include <string.h>

#include <loonggpu-encode/field.h>

#include "names.h"

/* A flag shows as its name, and only when it is set. */
void lgenc_print_fields(FILE *out, const struct lgenc_field *fields, uint32_t value)
{
	for (const struct lgenc_field *field = fields; field && field->name; field++) {
		uint32_t part = LGPU_FIELD_GET(field->mask, value);

		if (part < field->value_count && field->values[part])
			fprintf(out, " %s=%s", field->name, field->values[part]);
		else if (LGPU_FIELD_MAX(field->mask) > 1)
			fprintf(out, " %s=%u", field->name, part);
		else if (part)
			fprintf(out, " %s", field->name);
	}
}

static const struct lgenc_word *find_word(const struct lgenc_word *words, unsigned int index)
{
	for (const struct lgenc_word *word = words; word && word->name; word++)
		if (index - word->first < word->count * (word->dwords ?: 1))
			return word;
	return NULL;
}

bool lgenc_print_word(FILE *out, const char *lead, const struct lgenc_word *words,
		      unsigned int index, uint32_t value)
{
	const struct lgenc_word *word = find_word(words, index);
	bool named = word;

	for (; word; word = find_word(word->members, index), lead = ".") {
		unsigned int dwords = word->dwords ?: 1;
		float real;

		index -= word->first;
		fprintf(out, "%s%s", lead, word->name);
		if (word->count > 1)
			fprintf(out, "[%u]", index / dwords);
		index %= dwords;
		if (word->members && !find_word(word->members, index))
			fprintf(out, "+%u", index);

		lgenc_print_fields(out, word->fields, value);
		memcpy(&real, &value, sizeof(real));
		if (word->is_float)
			fprintf(out, " %.9g", real);
	}
	return named;
}
