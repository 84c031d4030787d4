// SPDX-License-Identifier: MIT

#include <string.h>

#include "igt_core.h"

static const char *error_name(int error)
{
	const char *name = strerrorname_np(error);

	if (!error)
		return "success";
	return name ? name : "no errno";
}

void igt_check_result(const char *file, int line, const char *call, int result, int error)
{
	if (result != -error)
		igt_fail_at(file, line, "%s gave %d (%s), expected %s", call, result,
			    error_name(-result), error_name(error));
}

void igt_check_string(const char *file, int line, const char *name, const char *found,
		      const char *expected)
{
	if (!found || strcmp(found, expected) != 0)
		igt_fail_at(file, line, "%s is \"%s\", expected \"%s\"", name,
			    found ? found : "(null)", expected);
}

void igt_check_memory(const char *file, int line, const char *name, const void *found,
		      const void *expected, size_t size)
{
	const uint8_t *a = found, *b = expected;
	size_t i = 0;

	if (!memcmp(a, b, size))
		return;
	while (i < size - 1 && a[i] == b[i])
		i++;
	igt_fail_at(file, line, "%s has %#x at byte %#zx of %#zx, expected %#x", name, a[i], i,
		    size, b[i]);
}
