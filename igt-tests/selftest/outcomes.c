// SPDX-License-Identifier: MIT
/* Subtests that end in every possible way, for check.sh to judge the framework by. */

#include <signal.h>

#include "igt.h"

static void say_goodbye(void *text)
{
	puts(text);
}

igt_main
{
	igt_subtest("passes")
		igt_note("with a note");
	igt_subtest("skips")
		igt_require_f(getpid() < 0, "for a reason");
	igt_subtest("fails")
		igt_assert_err(-ENOENT, EINVAL);
	igt_subtest("crashes") {
		igt_on_exit(say_goodbye, "cleaned up");
		raise(SIGSEGV);
	}
	igt_subtest("child-fails") {
		igt_fork(child, 3)
			igt_assert_neq(child, 2);
		igt_waitchildren();
	}
	igt_slow_subtest("slow")
		igt_assert_eq(igt_seed(), 1);
}
