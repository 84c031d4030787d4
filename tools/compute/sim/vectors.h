/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TOOLS_COMPUTE_SIM_VECTORS_H
#define TOOLS_COMPUTE_SIM_VECTORS_H

#include "sim/machine.h"

/* Runs a table of test vectors and prints the tally. True if there are some, and all pass. */
bool run_vectors(const char *path, const struct machine_config *config);

#endif
