// SPDX-License-Identifier: MIT
/* The assembler's cursor, and its errors. */
#include <stdarg.h>
#include <string.h>

#include "assembler.h"

static const char *path_of(const struct assembler *as, unsigned int file)
{
	return file ? as->source.files[file].path : as->options->path ? as->options->path : "";
}

/* @where points into the current line, or is NULL for the line as a whole. */
void asm_fail(struct assembler *as, const char *where, const char *format, ...)
{
	struct lgisa_error *error = as->error;
	va_list args;

	as->at = "";
	if (as->failed)
		return;
	as->failed = true;
	error->origin = asm_locate(as, as->origin);
	snprintf(error->path, sizeof(error->path), "%s", path_of(as, error->origin.file));
	snprintf(error->call_path, sizeof(error->call_path), "%s",
		 path_of(as, error->origin.call_file));
	error->column = where ? where - as->line + 1 : 1;
	va_start(args, format);
	vsnprintf(error->message, sizeof(error->message), format, args);
	va_end(args);
}

void asm_fail_expected(struct assembler *as, const char *what)
{
	const char *at = asm_skip_blanks(as);
	int length = (int)strcspn(at, " ,");

	if (*at)
		asm_fail(as, at, "expected %s, found '%.*s'", what, length ? length : 1, at);
	else
		asm_fail(as, at, "expected %s, found the end of the line", what);
}

const char *asm_skip_blanks(struct assembler *as)
{
	while (*as->at == ' ')
		as->at++;
	return as->at;
}

bool asm_accept(struct assembler *as, const char *token)
{
	size_t length = strlen(token);

	if (strncmp(asm_skip_blanks(as), token, length) != 0)
		return false;
	as->at += length;
	return true;
}

void asm_expect(struct assembler *as, const char *token)
{
	char quoted[16];

	if (asm_accept(as, token))
		return;
	snprintf(quoted, sizeof(quoted), "'%s'", token);
	asm_fail_expected(as, quoted);
}

void asm_expect_end(struct assembler *as)
{
	if (*asm_skip_blanks(as))
		asm_fail_expected(as, "the end of the line");
}

size_t asm_name_length(const char *text)
{
	const char *at = text;

	while ((*at >= 'a' && *at <= 'z') || *at == '_' || *at == '.' || *at == '$' ||
	       (*at >= '0' && *at <= '9' && at > text))
		at++;
	return at - text;
}

bool asm_accept_name(struct assembler *as, char name[ASM_MAX_NAME + 1])
{
	size_t length = asm_name_length(asm_skip_blanks(as));

	name[0] = '\0';
	if (length > ASM_MAX_NAME)
		asm_fail(as, as->at, "the name is longer than %d characters", ASM_MAX_NAME);
	if (!length || as->failed)
		return false;
	memcpy(name, as->at, length);
	name[length] = '\0';
	as->at += length;
	return true;
}
