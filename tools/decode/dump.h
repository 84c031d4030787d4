/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_DECODE_DUMP_H
#define TOOLS_DECODE_DUMP_H

#include <stdbool.h>
#include <stddef.h>

/* Prints what is sound of a dump, and says what is not. Changes @text, which a NUL follows. */
bool print_dump(const char *path, char *text, size_t size);

#endif
