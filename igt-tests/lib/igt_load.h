/* SPDX-License-Identifier: MIT */
/* A second client, which keeps both engines busy and checks every result. */
#ifndef IGT_LOAD_H
#define IGT_LOAD_H

#include <stdbool.h>

struct igt_load;

/*
 * Starts it in a child process. With @resets, each reset may cancel one of its
 * jobs on each engine, since no more can have started.
 */
struct igt_load *igt_load_start(bool resets);
/* Waits until it has had more jobs completed. */
void igt_load_assert_progress(struct igt_load *load);
/* Ends it, waits for all child processes, and notes its figures. */
void igt_load_stop(struct igt_load *load);

#endif
