// SPDX-License-Identifier: MIT

#include <sys/stat.h>

#include "igt.h"
#include "igt_trace.h"

#define INSTANCE "/sys/kernel/tracing/instances/loonggpu-tests"

static void remove_instance(void *unused)
{
	rmdir(INSTANCE);
}

void igt_trace_start(void)
{
	remove_instance(NULL);
	igt_require_f(!mkdir(INSTANCE, 0700), "cannot make %s: %s", INSTANCE, strerror(errno));
	igt_on_exit(remove_instance, NULL);
	igt_assert_ok(igt_write("1", INSTANCE "/events/loonggpu/enable"));
}

char *igt_trace_read(void)
{
	return igt_read(INSTANCE "/trace");
}
