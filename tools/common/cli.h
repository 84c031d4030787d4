/* SPDX-License-Identifier: MIT */
/* What all of the project's commands do alike. */
#ifndef TOOLS_COMMON_CLI_H
#define TOOLS_COMMON_CLI_H

#include <err.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "loonggpu-version.h"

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

/* Answers --version. */
static inline _Noreturn void exit_with_version(void)
{
	printf("%s " LOONGGPU_VERSION "\n", program_invocation_short_name);
	exit(flush_stdout() ? EXIT_SUCCESS : EXIT_FAILURE);
}

#endif
