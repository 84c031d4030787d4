/* SPDX-License-Identifier: MIT */
/* What each instruction does, in words. */
#ifndef LOONGGPU_ISA_REFERENCE_MEANINGS_H
#define LOONGGPU_ISA_REFERENCE_MEANINGS_H

#include <loonggpu-isa/isa.h>

/* As a cell of a Markdown table. Returns false if nobody has written one. */
bool print_meaning(const struct lgisa_desc *desc);

#endif
