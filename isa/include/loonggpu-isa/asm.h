/* SPDX-License-Identifier: MIT */
/* The LG200 assembler. docs/compute.md describes its language. */
#ifndef LOONGGPU_ISA_ASM_H
#define LOONGGPU_ISA_ASM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LGISA_MAX_SOURCE_BYTES	(64u << 20)	/* of all files together */
#define LGISA_MAX_WORDS		(1u << 20)
#define LGISA_MAX_INCLUDES	1024
#define LGISA_MAX_INCLUDE_DEPTH	16
#define LGISA_MAX_PATH		4096

struct lgisa_origin {
	uint32_t line;
	uint32_t call_line;	/* of the outermost macro call, or 0 */
	uint16_t file, call_file;	/* of those lines, in the program's paths */
};

struct lgisa_program {
	uint64_t *words;
	struct lgisa_origin *origins;	/* one for each word */
	size_t count;
	char **paths;			/* the main file's comes first */
	unsigned int file_count;
	/* As .sgprs and .vgprs declare, or else as many as the code names. */
	unsigned int sgprs;
	unsigned int vgprs;
	uint32_t shared_bytes;		/* from .shared */
	bool flush_denormals;		/* from .denormals */
};

struct lgisa_error {
	struct lgisa_origin origin;
	uint32_t column;		/* in characters, from 1 */
	char message[400];
	char path[LGISA_MAX_PATH], call_path[LGISA_MAX_PATH];	/* of the origin's lines */
};

struct lgisa_text {
	char *data;		/* need not end in a NUL */
	size_t size;
	uint64_t identity[2];	/* the same for all names of one file, to find cycles */
};

/* Each member is optional. The assembler itself opens no file. */
struct lgisa_options {
	const char *path;	/* of the source */
	const char *defines;	/* lines of NAME or NAME=VALUE */
	/*
	 * Reads a file for .include, and returns NULL or why it could not. The assembler frees
	 * the data either way. Of a file larger than @limit it needs only the size.
	 */
	const char *(*read)(void *opaque, const char *path, size_t limit, struct lgisa_text *text);
	void *opaque;
};

/*
 * Returns true with a @program to pass to lgisa_program_free(), or false with
 * the first @error. The source need not end in a NUL.
 */
bool lgisa_assemble(const char *source, size_t size, struct lgisa_program *program,
		    struct lgisa_error *error);
/* The same, with definitions and .include. */
bool lgisa_assemble_with(const struct lgisa_text *source, const struct lgisa_options *options,
			 struct lgisa_program *program, struct lgisa_error *error);
void lgisa_program_free(struct lgisa_program *program);

#endif
