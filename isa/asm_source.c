// SPDX-License-Identifier: MIT
/* Turns a file, as any editor saved it, into plain lower-case lines without comments. */
#include <stdlib.h>
#include <string.h>

#include "assembler.h"

struct reader {
	const unsigned char *at;
	const unsigned char *end;
	enum { UTF8, UTF16_LE, UTF16_BE } encoding;
};

#define END_OF_FILE	(-1)
#define FOREIGN		0x7f	/* stands for any character that no token contains */

static bool skip_prefix(struct reader *reader, const char *prefix)
{
	size_t length = strlen(prefix);

	if ((size_t)(reader->end - reader->at) < length || memcmp(reader->at, prefix, length) != 0)
		return false;
	reader->at += length;
	return true;
}

static int read_code_point(struct reader *reader)
{
	const unsigned char *at = reader->at;
	size_t left = reader->end - at;
	unsigned int length;
	int code;

	if (reader->encoding != UTF8) {
		if (left < 2)
			return END_OF_FILE;
		reader->at += 2;
		return reader->encoding == UTF16_LE ? at[0] | at[1] << 8 : at[1] | at[0] << 8;
	}
	if (!left)
		return END_OF_FILE;

	/* A byte that starts no sequence is taken as Latin-1. */
	reader->at++;
	length = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : at[0] >= 0xc2 ? 2 : 1;
	if (length == 1 || length > left)
		return at[0];
	code = at[0] & 0x7f >> length;
	for (unsigned int i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return at[0];
		code = code << 6 | (at[i] & 0x3f);
	}
	reader->at = at + length;
	return code;
}

/* One character of the file, as one character of printable ASCII or a newline. */
static int read_char(struct reader *reader)
{
	int c = read_code_point(reader);
	struct reader ahead = *reader;

	switch (c) {
	case '\r':
		if (read_code_point(&ahead) == '\n')
			*reader = ahead;
		return '\n';
	case '\t':
	case '\f':
	case '\v':
	case 0xa0:	/* no-break space */
	case 0x3000:	/* ideographic space */
	case 0xfeff:	/* a byte order mark, left where files were joined */
		return ' ';
	case '\n':
	case END_OF_FILE:
		return c;
	case 'A' ... 'Z':
		return c - 'A' + 'a';
	default:
		return c >= ' ' && c < FOREIGN ? c : FOREIGN;
	}
}

static void point_at(struct assembler *as, uint32_t index)
{
	as->origin.line = index + 1;
	as->line = as->source.lines[index];
}

static void strip_comments(struct assembler *as)
{
	const char *open_at = NULL;
	uint32_t open_line = 0;

	for (uint32_t i = 0; i < as->source.line_count && !as->failed; i++) {
		char *line = as->source.lines[i];
		char *at = line;

		point_at(as, i);
		for (; *at; at++) {
			if (open_at) {
				if (at[0] == '*' && at[1] == '/') {
					open_at = NULL;
					*at++ = ' ';
				}
				*at = ' ';
			} else if (at[0] == '/' && at[1] == '*') {
				open_at = at;
				open_line = i;
				*at++ = ' ';
				*at = ' ';
			} else if (*at == ';' || *at == '#' || (at[0] == '/' && at[1] == '/')) {
				break;
			} else if (*at == FOREIGN) {
				asm_fail(as, at,
					 "only a comment may hold a character that is not printable ASCII");
			}
		}
		while (at > line && at[-1] == ' ')
			at--;
		*at = '\0';
		if (at - line > ASM_MAX_LINE)
			asm_fail(as, line, "the line is longer than %d characters", ASM_MAX_LINE);
	}
	if (open_at) {
		point_at(as, open_line);
		asm_fail(as, open_at, "this comment is never closed");
	}
}

bool asm_source_read(struct assembler *as, const char *text, size_t size)
{
	struct reader reader = { (const unsigned char *)text, (const unsigned char *)text + size,
				 UTF8 };
	struct asm_source *source = &as->source;
	size_t length = 0;
	char *line;

	if (size > LGISA_MAX_SOURCE_BYTES) {
		asm_fail(as, NULL, "the source is larger than %u MiB",
			 LGISA_MAX_SOURCE_BYTES >> 20);
		return false;
	}
	if (skip_prefix(&reader, "\xff\xfe"))
		reader.encoding = UTF16_LE;
	else if (skip_prefix(&reader, "\xfe\xff"))
		reader.encoding = UTF16_BE;
	else
		skip_prefix(&reader, "\xef\xbb\xbf");

	source->text = malloc(size + 1);
	if (!source->text)
		goto no_memory;
	source->line_count = 1;
	for (int c = read_char(&reader); c != END_OF_FILE; c = read_char(&reader)) {
		source->line_count += c == '\n';
		source->text[length++] = (char)(c == '\n' ? '\0' : c);
	}
	source->text[length] = '\0';
	if (source->line_count > ASM_MAX_STEPS) {
		asm_fail(as, NULL, "the source has more than %u lines", ASM_MAX_STEPS);
		return false;
	}

	source->lines = calloc(source->line_count, sizeof(*source->lines));
	if (!source->lines)
		goto no_memory;
	line = source->text;
	for (uint32_t i = 0; i < source->line_count; i++) {
		source->lines[i] = line;
		line += strlen(line) + 1;
	}
	strip_comments(as);
	return !as->failed;

no_memory:
	asm_fail(as, NULL, "out of memory");
	return false;
}

void asm_source_free(struct asm_source *source)
{
	free(source->lines);
	free(source->text);
}
