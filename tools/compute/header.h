/* SPDX-License-Identifier: MIT */
/* An assembled kernel as a C header. */
#ifndef TOOLS_COMPUTE_HEADER_H
#define TOOLS_COMPUTE_HEADER_H

#include <loonggpu-isa/asm.h>

#define MAX_HEADER_NAME 127

/* Whether @name can start the header's identifiers. */
bool header_name_is_valid(const char *name);
/* From the file's name, so that "src/mat-mul.s" gives "mat_mul". Free it. It may not be valid. */
char *header_default_name(const char *path);
/* Defines NAME_code and NAME_resources. Prints why it failed. */
bool header_write(const char *path, const char *name, const struct lgisa_program *program);

#endif
