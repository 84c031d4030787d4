/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_DECODE_ENGINES_H
#define TOOLS_DECODE_ENGINES_H

/* 1 or 2, or 0 if there is no such family. */
unsigned int family_generation(const char *family);
/* The enum lgpu_reader of a client's commands, or 0 if the generation has no such engine. */
unsigned int engine_reader(unsigned int generation, const char *engine);

#endif
