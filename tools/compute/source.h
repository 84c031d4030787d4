/* SPDX-License-Identifier: MIT */
/* Assembly source in files, with its includes and the command line's -D. */
#ifndef TOOLS_COMPUTE_SOURCE_H
#define TOOLS_COMPUTE_SOURCE_H

#include <loonggpu-isa/asm.h>

#define MAX_DEFINES_BYTES 16384
#define LINE_NAME_BYTES 300

/* As struct lgisa_options wants them. */
struct defines {
	char text[MAX_DEFINES_BYTES + 1];
};

/* Takes NAME or NAME=VALUE, or exits with EXIT_USAGE. */
void add_define(struct defines *defines, const char *text);
/* Prints why it failed. */
bool assemble_file(const char *path, const struct defines *defines, struct lgisa_program *program);
/* Exits with EXIT_USAGE if writing to @output would replace a file of the source. */
void protect_source(const struct lgisa_program *program, const char *output);
/* "line 3" for instruction @index, or "line 3 of FILE" if instruction @from is in another file. */
const char *line_name(const struct lgisa_program *program, size_t index, size_t from,
		      char name[LINE_NAME_BYTES]);

#endif
