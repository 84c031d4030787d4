/* SPDX-License-Identifier: MIT */
/*
 * Prints one description either as an indented tree or as JSON. @key names an
 * item in JSON and @label in the tree. Empty text and zero figures are unknown,
 * and left out.
 */
#ifndef INFO_REPORT_H
#define INFO_REPORT_H

#include <stdbool.h>
#include <stdint.h>

struct report {
	bool json;
	bool has_items;		/* the innermost group does */
	int depth;
};

/* The outermost object, which holds one list under @key. */
void report_begin(struct report *report, const char *key);
void report_end(struct report *report);

/* @key is NULL for an element of that list. */
void report_group(struct report *report, const char *key, const char *label);
/* A group of @count equal units, whose items describe one of them. */
void report_units(struct report *report, const char *key, const char *label, uint32_t count);
void report_close(struct report *report);

void report_text(struct report *report, const char *key, const char *label, const char *text);
void report_flag(struct report *report, const char *key, const char *label, bool value);
void report_count(struct report *report, const char *key, const char *label, uint64_t value,
		  const char *unit);
void report_rate(struct report *report, const char *key, const char *label, double value,
		 const char *unit);
/* Zero is a known amount here. */
void report_bytes(struct report *report, const char *key, const char *label, uint64_t bytes);

#endif
