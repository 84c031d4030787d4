// SPDX-License-Identifier: MIT
/* The files of a source: .include, and the way back from a line's number to its file. */
#include <stdlib.h>
#include <string.h>

#include "assembler.h"

/* @line counts through all files, from 1. */
static unsigned int file_of(const struct asm_source *source, uint32_t line)
{
	unsigned int low = 0, high = source->file_count;

	while (high - low > 1) {
		unsigned int middle = (low + high) / 2;

		if (source->files[middle].first < line)
			low = middle;
		else
			high = middle;
	}
	return low;
}

struct lgisa_origin asm_locate(const struct assembler *as, struct lgisa_origin origin)
{
	const struct asm_source *source = &as->source;

	if (!source->file_count)
		return origin;
	origin.file = file_of(source, origin.line);
	origin.line -= source->files[origin.file].first;
	origin.call_file = file_of(source, origin.call_line);
	origin.call_line -= source->files[origin.call_file].first;
	return origin;
}

const char *asm_line_name(struct assembler *as, uint32_t line)
{
	struct lgisa_origin origin = asm_locate(as, (struct lgisa_origin){ .line = line });
	bool here = origin.file == file_of(&as->source, as->origin.line);

	snprintf(as->line_name, sizeof(as->line_name), "line %u%s%s", origin.line,
		 here ? "" : " of ", here ? "" : as->source.files[origin.file].path);
	return as->line_name;
}

static bool is_open(const struct asm_source *source, unsigned int file, const uint64_t identity[2])
{
	for (;; file = source->files[file].parent) {
		if (!memcmp(source->files[file].identity, identity, 2 * sizeof(*identity)))
			return true;
		if (!file)
			return false;
	}
}

static void load(struct assembler *as, const char *where, const char *name)
{
	const struct lgisa_options *options = as->options;
	struct asm_source *source = &as->source;
	unsigned int parent = file_of(source, as->origin.line);
	const char *base = source->files[parent].path, *slash = strrchr(base, '/'), *problem;
	struct asm_file file = { .parent = parent, .depth = source->files[parent].depth + 1 };
	int folder = slash && name[0] != '/' ? (int)(slash + 1 - base) : 0;
	struct lgisa_text text = { 0 };
	char path[LGISA_MAX_PATH];

	if (!options->read)
		asm_fail(as, where, "this program gives the assembler no files to include");
	else if (snprintf(path, sizeof(path), "%.*s%s", folder, base, name) >= LGISA_MAX_PATH)
		asm_fail(as, where, "the path is longer than %d bytes", LGISA_MAX_PATH - 1);
	else if (file.depth > LGISA_MAX_INCLUDE_DEPTH)
		asm_fail(as, where, "includes are nested more than %d deep",
			 LGISA_MAX_INCLUDE_DEPTH);
	else if (++source->includes > LGISA_MAX_INCLUDES)
		asm_fail(as, where, "there are more than %d includes", LGISA_MAX_INCLUDES);
	if (!options->read || as->failed)
		return;

	problem = options->read(options->opaque, path, LGISA_MAX_SOURCE_BYTES - source->bytes,
				&text);
	memcpy(file.identity, text.identity, sizeof(file.identity));
	if (problem)
		asm_fail(as, where, "cannot include %s: %s", path, problem);
	else if (is_open(source, parent, text.identity))
		asm_fail(as, where, "%s would include itself", path);
	else if (text.size > LGISA_MAX_SOURCE_BYTES - source->bytes)
		asm_fail(as, where, "with %s, the source is larger than %u MiB", path,
			 LGISA_MAX_SOURCE_BYTES >> 20);
	else
		asm_source_add(as, file, path, text.data, text.size);
	free(text.data);
}

const struct asm_file *asm_include(struct assembler *as)
{
	struct asm_include *include = as->source.includes_by_line[as->origin.line - 1];
	const char *where = asm_skip_blanks(as);

	if (!include || !asm_accept(as, "\"")) {
		asm_fail_expected(as, "a file's name in double quotes");
		return NULL;
	}
	as->at += strcspn(as->at, "\"");
	asm_expect(as, "\"");
	asm_expect_end(as);
	if (!include->name[0])
		asm_fail(as, where, "the file has no name");
	/* Read once, so that both passes and all repeats see the same text. */
	if (!as->failed && !include->file) {
		load(as, where, include->name);
		include->file = as->source.file_count - 1;
	}
	return as->failed ? NULL : &as->source.files[include->file];
}
