/* SPDX-License-Identifier: MIT */
/* File access for the shader tools. Each function prints why it failed. */
#ifndef TOOLS_COMPUTE_FILES_H
#define TOOLS_COMPUTE_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Reads at most one byte more than @limit, whatever @file is. This one prints nothing. */
char *read_stream(FILE *file, size_t limit, size_t *size);
/* "-" is standard input or output. The result is followed by a NUL; free() it. */
void *read_file(const char *path, size_t limit, size_t *size);
/* Replaces a regular file only once all of the data is written. @data may be a GPU mapping. */
bool write_file(const char *path, const void *data, size_t size);
bool same_file(const char *a, const char *b);

#endif
