/* SPDX-License-Identifier: MIT */
/* Names for dwords and their fields. Each list ends with an entry that has no name. */
#ifndef ENCODE_PRINT_NAMES_H
#define ENCODE_PRINT_NAMES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

struct lgenc_field {
	const char *name;
	uint32_t mask;
	const char *const *values;
	unsigned int value_count;
};

/* @count elements from dword @first on. Each is a dword, or a record of @dwords with @members. */
struct lgenc_word {
	const char *name;
	unsigned int first, count, dwords;
	const struct lgenc_word *members;
	const struct lgenc_field *fields;
	bool is_float;
};

#define FIELDS(...)		((const struct lgenc_field[]){ __VA_ARGS__, { 0 } })
#define BITS(text, bits)	{ .name = (text), .mask = (bits) }
#define FIELD(group, id)	BITS(#id, LGPU_##group##_##id)
#define CHOICE(group, id, list) \
	{ .name = #id, .mask = LGPU_##group##_##id, .values = (list), \
	  .value_count = ARRAY_SIZE(list) }
#define VALUE(group, id) \
	[LGPU_##group##_##id] = #id

#define WORDS(...)		((const struct lgenc_word[]){ __VA_ARGS__, { 0 } })
#define ARRAY(text, at, n, ...)	{ .name = (text), .first = (at), .count = (n), __VA_ARGS__ }
#define AT(text, at, ...)	ARRAY(text, at, 1, __VA_ARGS__)
#define WORD(group, id, ...)	AT(#id, LGPU_##group##_##id, __VA_ARGS__)
#define ADDRESS(text, at)	AT(text "_LO", at), AT(text "_HI", (at) + 1)

extern const struct lgenc_word lgenc_gfx_state[], lgenc_blit_state[], lgenc_launch_state[];

void lgenc_print_fields(FILE *out, const struct lgenc_field *fields, uint32_t value);
/* Prints @lead and then what @words calls dword @index. False, with nothing printed, if unnamed. */
bool lgenc_print_word(FILE *out, const char *lead, const struct lgenc_word *words,
		      unsigned int index, uint32_t value);

#endif
