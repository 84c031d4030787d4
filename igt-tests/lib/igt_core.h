/* SPDX-License-Identifier: MIT */
/*
 * Subtests and assertions, named as in IGT:
 *
 *	igt_main
 *	{
 *		igt_subtest("name")
 *			test_something();
 *	}
 *
 * Unlike in IGT, each subtest runs in a process of its own. A crash or a
 * time-out therefore fails only that subtest, and its files and memory need no
 * freeing. Code outside a subtest also runs for --list-subtests, so it must not
 * touch the device. A kernel warning during a subtest fails it.
 */
#ifndef IGT_CORE_H
#define IGT_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define IGT_EXIT_SUCCESS	0
#define IGT_EXIT_SKIP		77
#define IGT_EXIT_INVALID	79
#define IGT_EXIT_FAILURE	98

/* Reasons to skip that follow from the PCI ids alone. A first contact is complete despite them. */
#define IGT_NO_GPU	"the device has no GPU function"
#define IGT_NO_DISPLAY	"the device has no display function"
#define IGT_NO_COMPUTE	"the GPU has no compute units"

#define IGT_PRINTF(string, first) __attribute__((format(printf, string, first)))
#define IGT_NORETURN __attribute__((noreturn))

#define igt_main void igt_subtests(void)
igt_main;

/* The name is a printf format. A slow subtest runs with --full, or when named exactly. */
#define igt_subtest(...) \
	for (; igt_subtest_begin(false, __VA_ARGS__); igt_success())
#define igt_slow_subtest(...) \
	for (; igt_subtest_begin(true, __VA_ARGS__); igt_success())

bool igt_subtest_begin(bool slow, const char *format, ...) IGT_PRINTF(2, 3);
IGT_NORETURN void igt_success(void);
IGT_NORETURN void igt_skip(const char *format, ...) IGT_PRINTF(1, 2);
IGT_NORETURN void igt_fail_at(const char *file, int line, const char *format, ...) IGT_PRINTF(3, 4);

/* Adds a remark, such as a measured figure or a seed, to the subtest's result line. */
void igt_note(const char *format, ...) IGT_PRINTF(1, 2);

/* Calls @handler when the subtest ends in any way, the latest first. It must not assert. */
void igt_on_exit(void (*handler)(void *data), void *data);

/* For subtests that hang or unbind the GPU: skips on a real board unless --risky is given. */
void igt_require_risky(void);

/* Whether --foreign-driver says that the loaded driver is not ours. It is never guessed. */
bool igt_foreign_driver(void);

/* The value of --seed, for subtests with random input. */
uint64_t igt_seed(void);

/* Runs the body in @count child processes. A failure in one fails the subtest. */
#define igt_fork(child, count) /* NOLINTNEXTLINE(bugprone-*) */ \
	for (int child = igt_fork_children(count); (child) >= 0; igt_success())

/* Returns its number to each child, and -1 to the parent. */
int igt_fork_children(int count);
pid_t igt_fork_child(void);
void igt_waitchildren(void);

#define igt_fail(...) igt_fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define igt_assert_f(condition, ...) ((condition) ? (void)0 : igt_fail(__VA_ARGS__))
#define igt_assert(condition) igt_assert_f(condition, "%s", #condition)
#define igt_require_f(condition, ...) ((condition) ? (void)0 : igt_skip(__VA_ARGS__))

#define igt_assert_cmp(type, format, a, relation, b) do { \
	type left_ = (a), right_ = (b); \
	igt_assert_f(left_ relation right_, "%s %s %s fails with " format " and " format, \
		     #a, #relation, #b, left_, right_); \
} while (0)

#define igt_assert_eq(a, b) igt_assert_cmp(long long, "%lld", a, ==, b)
#define igt_assert_neq(a, b) igt_assert_cmp(long long, "%lld", a, !=, b)
#define igt_assert_lt(a, b) igt_assert_cmp(long long, "%lld", a, <, b)
#define igt_assert_lte(a, b) igt_assert_cmp(long long, "%lld", a, <=, b)
#define igt_assert_eq_u32(a, b) igt_assert_cmp(uint32_t, "%#x", a, ==, b)
#define igt_assert_eq_u64(a, b) igt_assert_cmp(unsigned long long, "%#llx", a, ==, b)

/* For calls that return 0 or a negative errno. @error is positive, as in EINVAL. */
#define igt_assert_err(call, error) igt_check_result(__FILE__, __LINE__, #call, call, error)
#define igt_assert_ok(call) igt_assert_err(call, 0)
/* For calls that return -1 and set errno. */
#define igt_assert_sys(call) \
	igt_check_result(__FILE__, __LINE__, #call, (call) < 0 ? -errno : 0, 0)
#define igt_assert_streq(a, b) igt_check_string(__FILE__, __LINE__, #a, a, b)
#define igt_assert_memeq(a, b, size) igt_check_memory(__FILE__, __LINE__, #a, a, b, size)

void igt_check_result(const char *file, int line, const char *call, int result, int error);
void igt_check_string(const char *file, int line, const char *name, const char *found,
		      const char *expected);
void igt_check_memory(const char *file, int line, const char *name, const void *found,
		      const void *expected, size_t size);

#endif
