// SPDX-License-Identifier: MIT
/* Gives first.c the options of an installed command, so that it can stay the README's listing. */
#include <stdlib.h>

#include "common.h"

static int first(void);

#define main first
#include "first.c" /* NOLINT(bugprone-suspicious-include) */
#undef main

static const char usage[] =
	"usage: loonggpu-first\n"
	"Has the GPU fill a buffer. $LOONGGPU_DEVICE chooses among several GPUs.\n";

int main(int argc, char **argv)
{
	if (!only_operand(argc, argv, usage))
		return first();
	fputs(usage, stderr);
	return EXIT_USAGE;
}
