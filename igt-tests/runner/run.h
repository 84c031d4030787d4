/* SPDX-License-Identifier: MIT */
/* Runs the subtests that some patterns select, and counts the results. */
#ifndef RUN_H
#define RUN_H

#include <glob.h>
#include <stdbool.h>
#include <stdio.h>

#include "cli.h"

#define MAX_PATTERNS	256
#define MAX_ARGUMENTS	32

struct pattern {
	const char *binary, *subtest;
	bool excludes;
};

struct run {
	glob_t binaries;
	struct pattern patterns[MAX_PATTERNS];
	size_t pattern_count;
	/* What every binary is given. The first word and the patterns are filled in for each. */
	const char *arguments[MAX_ARGUMENTS + 3];
	size_t argument_count;
	bool list, stop_at_failure;
	unsigned int listed, passed, failed, skipped;
	unsigned int lacking;	/* of the skipped, those for which the board has no hardware */
	FILE *copy;	/* gets the results too, if set */
};

void run_add_argument(struct run *run, const char *argument);
/* Keeps and changes @text. */
void run_add_pattern(struct run *run, char *text, bool excludes);
void run_all(struct run *run);

#endif
