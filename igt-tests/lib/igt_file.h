/* SPDX-License-Identifier: MIT */
/*
 * Small text files, as in sysfs, and other programs. Paths are printf formats.
 * Returned strings are allocated, and may be left for the subtest's end to free.
 */
#ifndef IGT_FILE_H
#define IGT_FILE_H

#include "igt_core.h"

char *igt_format(const char *format, ...) IGT_PRINTF(1, 2);

bool igt_exists(const char *path, ...) IGT_PRINTF(1, 2);
/* The contents without their last newline, or NULL with errno set. */
char *igt_try_read(const char *path, ...) IGT_PRINTF(1, 2);
char *igt_read(const char *path, ...) IGT_PRINTF(1, 2);
/* A decimal number, or a hexadecimal one after 0x. */
uint64_t igt_read_u64(const char *path, ...) IGT_PRINTF(1, 2);
/* Returns 0 or a negative errno. */
int igt_write(const char *text, const char *path, ...) IGT_PRINTF(2, 3);
/* Writes @text now, and the old contents when the subtest ends. */
void igt_write_for_subtest(const char *text, const char *path, ...) IGT_PRINTF(2, 3);

/* Runs a program, with no shell, and returns its exit status. @output gets stdout and stderr. */
#define igt_run(output, ...) igt_run_argv(output, (const char *const[]){ __VA_ARGS__, NULL })
int igt_run_argv(char **output, const char *const argv[]);
/* Skips unless it is on $PATH: an installation has no examples, and need not have the tools. */
void igt_require_program(const char *name);

#endif
