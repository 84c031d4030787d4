/* SPDX-License-Identifier: MIT */
/* Commands as text, one dword a line, by the names that the layouts give them. */
#ifndef LOONGGPU_PRINT_PRINT_H
#define LOONGGPU_PRINT_PRINT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Beside enum lgpu_reader: the ring through which the kernel manages compute queues. */
#define LGENC_READER_CPIPE	0x100

struct lgenc_listing {
	unsigned int reader;
	const uint32_t *words;
	uint32_t size;		/* of @words, at whose end the listing wraps round */
	uint32_t first, count;
	const char *mark;	/* NULL, or a line for just before the word at @mark_at */
	uint32_t mark_at;
};

enum lgenc_listed {
	LGENC_LISTED_WHOLE,
	LGENC_LISTED_CUT,	/* the last packet lacks words */
	LGENC_LISTED_UNKNOWN,	/* a word starts no known packet, so the rest is shown as numbers */
};

/* The words may be anything. @where gets the index of the packet that a failure is about. */
enum lgenc_listed lgenc_print_commands(FILE *out, const struct lgenc_listing *listing,
				       uint32_t *where);
/* Prints the name and fields of a register of the command block, or nothing if it has none. */
void lgenc_print_register(FILE *out, bool lg2, uint32_t offset, uint32_t value);

#endif
