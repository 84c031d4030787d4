/* SPDX-License-Identifier: MIT */
/* The kernel's log since the subtest began. */
#ifndef IGT_KMSG_H
#define IGT_KMSG_H

#include <stdbool.h>
#include <stddef.h>

/* How many lines match @glob, such as "*page fault*". Skips if the log is unreadable. */
unsigned int igt_kmsg_count(const char *glob);

/* For the framework: marks the start of a subtest, and finds a warning after it. */
void igt_kmsg_begin(const char *subtest);
bool igt_kmsg_find_warning(char *text, size_t size);

#endif
