/* SPDX-License-Identifier: MIT */
/* The LG200 assembler. docs/compute.md describes its language. */
#ifndef LOONGGPU_ISA_ASM_H
#define LOONGGPU_ISA_ASM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LGISA_MAX_SOURCE_BYTES	(64u << 20)
#define LGISA_MAX_WORDS		(1u << 20)

struct lgisa_origin {
	uint32_t line;
	uint32_t call_line;	/* of the outermost macro call, or 0 */
};

struct lgisa_program {
	uint64_t *words;
	struct lgisa_origin *origins;	/* one for each word */
	size_t count;
	/* As .sgprs and .vgprs declare, or else as many as the code names. */
	unsigned int sgprs;
	unsigned int vgprs;
	uint32_t shared_bytes;		/* from .shared */
	bool flush_denormals;		/* from .denormals */
};

struct lgisa_error {
	struct lgisa_origin origin;
	uint32_t column;		/* in characters, from 1 */
	char message[200];
};

/*
 * Returns true with a @program to pass to lgisa_program_free(), or false with
 * the first @error. The source need not end in a NUL.
 */
bool lgisa_assemble(const char *source, size_t size, struct lgisa_program *program,
		    struct lgisa_error *error);
void lgisa_program_free(struct lgisa_program *program);

#endif
