// SPDX-License-Identifier: MIT

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "igt_core.h"
#include "igt_kmsg.h"
#include "igt_util.h"

#define RECORD_BYTES 2048

/* Two read positions: the supervisor's, and one that the subtest inherits. */
static int supervisor_log = -1, subtest_log = -1;

static char **lines;
static size_t line_count;

/* Returns the next record's text, or NULL at the end. */
static char *next_line(int log, char record[RECORD_BYTES])
{
	ssize_t length;
	char *text;

	do
		length = read(log, record, RECORD_BYTES - 1);
	while (length < 0 && errno == EPIPE); /* records were overwritten */
	if (length <= 0)
		return NULL;
	record[length] = '\0';
	record[strcspn(record, "\n")] = '\0';
	text = strchr(record, ';');
	return text ? text + 1 : record;
}

void igt_kmsg_begin(const char *subtest)
{
	if (supervisor_log < 0) {
		supervisor_log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
		subtest_log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	}
	if (supervisor_log < 0 || subtest_log < 0)
		return;

	/* The kernel limits the rate for each open file, so the mark takes a new one. */
	FILE *mark = fopen("/dev/kmsg", "we");

	if (mark) {
		fprintf(mark, "<7>[IGT] %s@%s\n", program_invocation_short_name, subtest);
		fclose(mark);
	}
	lseek(supervisor_log, 0, SEEK_END);
	lseek(subtest_log, 0, SEEK_END);
}

bool igt_kmsg_find_warning(char *text, size_t size)
{
	static const char *const signs[] = { "WARNING:", "BUG:", "Oops", "UBSAN:", "Call Trace:" };
	char record[RECORD_BYTES];
	const char *line;

	while (supervisor_log >= 0 && (line = next_line(supervisor_log, record))) {
		for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
			if (!strncmp(line, signs[i], strlen(signs[i]))) {
				snprintf(text, size, "%s", line);
				return true;
			}
		}
	}
	return false;
}

unsigned int igt_kmsg_count(const char *glob)
{
	char record[RECORD_BYTES];
	unsigned int count = 0;
	const char *line;

	igt_require_f(supervisor_log >= 0 && subtest_log >= 0, "cannot read the kernel's log");
	while ((line = next_line(subtest_log, record))) {
		char **grown = reallocarray(lines, line_count + 1, sizeof(*lines));

		igt_assert(grown);
		lines = grown;
		lines[line_count++] = strdup(line);
	}
	for (size_t i = 0; i < line_count; i++)
		count += !fnmatch(glob, lines[i], 0);
	return count;
}
