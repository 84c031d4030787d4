/* SPDX-License-Identifier: MIT */
/* What the example programs share. All these exit with a message on failure. */
#ifndef COMMON_H
#define COMMON_H

#include <lgpu.h>

#include "cli.h"

/* @result is 0 or a negative errno, and @action completes "cannot". */
void check(int result, const char *action);
/* The GPU that $LOONGGPU_DEVICE names, or the first. It can run jobs. */
struct lgpu_device *open_gpu(void);
/* For a command with no option but --help and --version: its one operand, or NULL. */
const char *only_operand(int argc, char **argv, const char *usage);

#endif
