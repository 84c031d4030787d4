/* SPDX-License-Identifier: MIT */
/* What all of the project's commands do alike. */
#ifndef TOOLS_COMMON_CLI_H
#define TOOLS_COMMON_CLI_H

#include <err.h>
#include <stdbool.h>
#include <stdio.h>

/* For a bad command line, beside EXIT_SUCCESS and EXIT_FAILURE. */
#define EXIT_USAGE 2

/* Whether everything printed has reached standard output. Says so if not. */
static inline bool flush_stdout(void)
{
	if (!fflush(stdout) && !ferror(stdout))
		return true;
	warn("cannot write to standard output");
	return false;
}

#endif
