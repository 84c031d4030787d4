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

/* Reads a file a second time, for the names that must keep their case and characters. */
struct original {
	struct reader reader;
	const char *at;		/* the same place in the plain text */
};

static void advance(struct original *original, const char *to)
{
	for (; original->at < to; original->at++)
		read_char(&original->reader);
}

/* Writes at most twice as many bytes as it reads. */
static void copy_as_utf8(struct reader reader, char *out)
{
	if (reader.encoding == UTF8) {
		memcpy(out, reader.at, reader.end - reader.at);
		return;
	}
	for (int c = read_code_point(&reader); c != END_OF_FILE; c = read_code_point(&reader)) {
		int more;

		if ((c & 0xfc00) == 0xd800)
			c = 0x10000 + ((c & 0x3ff) << 10 | (read_code_point(&reader) & 0x3ff));
		more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
		*out++ = (char)((more ? 0xff80 >> more : 0) | c >> 6 * more);
		while (more--)
			*out++ = (char)(0x80 | (c >> 6 * more & 0x3f));
	}
}

static bool follows_include(const char *line, const char *at)
{
	static const char keyword[] = ".include";
	const size_t length = sizeof(keyword) - 1;

	while (at > line && at[-1] == ' ')
		at--;
	return (size_t)(at - line) >= length && !memcmp(at - length, keyword, length);
}

/* Moves the name that starts at @quote out of line @index. Returns its last character. */
static char *take_file_name(struct assembler *as, struct original *original, uint32_t index,
			    char *quote)
{
	size_t length = strcspn(quote + 1, "\"");
	struct asm_include *include;
	struct reader name;

	advance(original, quote + 1);
	name = original->reader;
	advance(original, quote + 1 + length);
	name.end = original->reader.at;
	include = calloc(1, sizeof(*include) + 2 * (name.end - name.at) + 4);
	if (include)
		copy_as_utf8(name, include->name);
	else
		asm_fail(as, NULL, "out of memory");
	as->source.includes_by_line[index] = include;
	memset(quote + 1, '_', length);
	return quote + length;
}

static void strip_comments(struct assembler *as, uint32_t first, struct original original)
{
	const char *open_at = NULL;
	uint32_t open_line = 0;

	for (uint32_t i = first; i < as->source.line_count && !as->failed; i++) {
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
			} else if (*at == '"' && !as->source.includes_by_line[i] &&
				   follows_include(line, at)) {
				at = take_file_name(as, &original, i, at);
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

static struct reader start_reading(const char *text, size_t size)
{
	struct reader reader = { (const unsigned char *)text, (const unsigned char *)text + size,
				 UTF8 };

	if (skip_prefix(&reader, "\xff\xfe"))
		reader.encoding = UTF16_LE;
	else if (skip_prefix(&reader, "\xfe\xff"))
		reader.encoding = UTF16_BE;
	else
		skip_prefix(&reader, "\xef\xbb\xbf");
	return reader;
}

/* For one more file, and @lines in all. */
static bool make_room(struct asm_source *source, uint32_t lines)
{
	uint32_t room = lines + source->line_room;
	void *larger = realloc(source->files, (source->file_count + 1) * sizeof(*source->files));

	if (!larger)
		return false;
	source->files = larger;
	if (lines <= source->line_room)
		return true;
	larger = realloc(source->lines, room * sizeof(*source->lines));
	if (!larger)
		return false;
	source->lines = larger;
	larger = realloc(source->includes_by_line, room * sizeof(struct asm_include *));
	if (!larger)
		return false;
	source->includes_by_line = larger;
	source->line_room = room;
	return true;
}

bool asm_source_add(struct assembler *as, struct asm_file file, const char *path, const char *text,
		    size_t size)
{
	struct reader reader = start_reading(text, size);
	struct asm_source *source = &as->source;
	char *line;

	if (size > LGISA_MAX_SOURCE_BYTES - source->bytes) {
		asm_fail(as, NULL, "the source is larger than %u MiB",
			 LGISA_MAX_SOURCE_BYTES >> 20);
		return false;
	}
	file.path = strdup(path);
	file.text = malloc(size + 1);
	file.first = source->line_count;
	file.end = file.first + 1;
	if (file.text) {
		line = file.text;
		for (int c = read_char(&reader); c != END_OF_FILE; c = read_char(&reader)) {
			file.end += c == '\n';
			*line++ = (char)(c == '\n' ? '\0' : c);
		}
		*line = '\0';
	}
	if (file.end > ASM_MAX_STEPS)
		asm_fail(as, NULL, "the source has more than %u lines", ASM_MAX_STEPS);
	if (as->failed || !file.path || !file.text || !make_room(source, file.end)) {
		asm_fail(as, NULL, "out of memory");
		free(file.path);
		free(file.text);
		return false;
	}

	source->files[source->file_count++] = file;
	source->bytes += size;
	for (line = file.text; source->line_count < file.end; line += strlen(line) + 1) {
		source->includes_by_line[source->line_count] = NULL;
		source->lines[source->line_count++] = line;
	}
	strip_comments(as, file.first, (struct original){ start_reading(text, size), file.text });
	return !as->failed;
}

void asm_source_free(struct asm_source *source)
{
	for (uint32_t i = 0; i < source->line_count; i++)
		free(source->includes_by_line[i]);
	for (unsigned int i = 0; i < source->file_count; i++) {
		free(source->files[i].path);
		free(source->files[i].text);
	}
	free(source->includes_by_line);
	free(source->lines);
	free(source->files);
}
