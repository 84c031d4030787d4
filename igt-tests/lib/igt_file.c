// SPDX-License-Identifier: MIT

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "igt_file.h"

#define EXIT_NOT_FOUND 127

/* Formats the variadic arguments that follow @format into the array @name. */
#define FORMAT_PATH(name, format) do { \
	va_list args; \
	va_start(args, format); \
	vsnprintf(name, sizeof(name), format, args); \
	va_end(args); \
} while (0)

struct saved_file {
	char *path, *text;
};

char *igt_format(const char *format, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	igt_assert_sys(length);
	return text;
}

bool igt_exists(const char *path, ...)
{
	char name[PATH_MAX];

	FORMAT_PATH(name, path);
	return !access(name, F_OK);
}

/* Reads to the end and closes @fd. */
static char *read_all(int fd)
{
	char block[4096], *text;
	size_t size;
	ssize_t length;
	FILE *memory = open_memstream(&text, &size);
	int error;

	igt_assert(memory);
	while ((length = read(fd, block, sizeof(block))) > 0)
		fwrite(block, 1, length, memory);
	error = errno;
	fclose(memory);
	close(fd);
	if (length < 0) {
		free(text);
		errno = error;
		return NULL;
	}
	if (size && text[size - 1] == '\n')
		text[size - 1] = '\0';
	return text;
}

char *igt_try_read(const char *path, ...)
{
	char name[PATH_MAX];
	int fd;

	FORMAT_PATH(name, path);
	fd = open(name, O_RDONLY | O_CLOEXEC);
	return fd < 0 ? NULL : read_all(fd);
}

char *igt_read(const char *path, ...)
{
	char name[PATH_MAX], *text;

	FORMAT_PATH(name, path);
	text = igt_try_read("%s", name);
	igt_assert_f(text, "cannot read %s: %s", name, strerror(errno));
	return text;
}

uint64_t igt_read_u64(const char *path, ...)
{
	char name[PATH_MAX], *text, *end;
	uint64_t value;

	FORMAT_PATH(name, path);
	text = igt_read("%s", name);
	value = strtoull(text, &end, strncmp(text, "0x", 2) ? 10 : 16);
	igt_assert_f(end > text && !*end, "%s holds \"%s\", not a number", name, text);
	free(text);
	return value;
}

int igt_write(const char *text, const char *path, ...)
{
	char name[PATH_MAX];
	int fd, result;

	FORMAT_PATH(name, path);
	fd = open(name, O_WRONLY | O_TRUNC | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	result = write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return result;
}

static void restore_file(void *data)
{
	const struct saved_file *saved = data;

	igt_write(saved->text, "%s", saved->path);
}

void igt_write_for_subtest(const char *text, const char *path, ...)
{
	struct saved_file *saved = malloc(sizeof(*saved));
	char name[PATH_MAX];
	int result;

	FORMAT_PATH(name, path);
	igt_assert(saved);
	saved->path = strdup(name);
	saved->text = igt_read("%s", name);
	igt_on_exit(restore_file, saved);
	result = igt_write(text, "%s", name);
	igt_assert_f(!result, "cannot write \"%s\" to %s: %s", text, name, strerror(-result));
}

int igt_run_argv(char **output, const char *const argv[])
{
	int channel[2], status;
	char *text;
	pid_t pid;

	igt_assert_sys(pipe2(channel, O_CLOEXEC));
	pid = igt_fork_child();
	if (!pid) {
		dup2(channel[1], STDOUT_FILENO);
		dup2(channel[1], STDERR_FILENO);
		execvp(argv[0], (char *const *)argv);
		perror(argv[0]);
		_exit(EXIT_NOT_FOUND);
	}
	close(channel[1]);
	text = read_all(channel[0]);
	igt_assert(text);
	igt_assert_sys(waitpid(pid, &status, 0));
	igt_assert_f(WIFEXITED(status), "%s died: %s", argv[0], strsignal(WTERMSIG(status)));
	if (output)
		*output = text;
	else
		free(text);
	return WEXITSTATUS(status);
}

void igt_require_program(const char *name)
{
	igt_require_f(!igt_run(NULL, "sh", "-c", "command -v \"$0\"", name), "%s is not installed",
		      name);
}
