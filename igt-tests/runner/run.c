// SPDX-License-Identifier: MIT

#include <err.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "igt_core.h"
#include "run.h"

void run_add_argument(struct run *run, const char *argument)
{
	if (run->argument_count == MAX_ARGUMENTS)
		errx(EXIT_USAGE, "too many options");
	run->arguments[run->argument_count++] = argument;
}

static bool matches_a_binary(const char *text, const glob_t *binaries)
{
	for (size_t i = 0; i < binaries->gl_pathc; i++)
		if (!fnmatch(text, basename(binaries->gl_pathv[i]), 0))
			return true;
	return false;
}

void run_add_pattern(struct run *run, char *text, bool excludes)
{
	struct pattern pattern = { .binary = "*", .subtest = "*", .excludes = excludes };
	char *at = strchr(text, '@');

	if (run->pattern_count == MAX_PATTERNS)
		errx(EXIT_USAGE, "more than %d patterns", MAX_PATTERNS);
	if (at) {
		*at = '\0';
		pattern.binary = text[0] ? text : "*";
		pattern.subtest = at[1] ? at + 1 : "*";
	} else if (matches_a_binary(text, &run->binaries)) {
		pattern.binary = text;
	} else if (text[0]) {
		pattern.subtest = text;
	}
	run->patterns[run->pattern_count++] = pattern;
}

/* The --run-subtest argument for one binary, or NULL if none of it is wanted. */
static char *subtest_patterns(const struct run *run, const char *binary)
{
	bool restricted = false, wanted = false;
	size_t size;
	char *text;
	FILE *stream = open_memstream(&text, &size);

	if (!stream)
		err(EXIT_FAILURE, "open_memstream");
	for (size_t i = 0; i < run->pattern_count; i++) {
		const struct pattern *pattern = &run->patterns[i];

		restricted |= !pattern->excludes;
		if (fnmatch(pattern->binary, binary, 0))
			continue;
		wanted |= !pattern->excludes;
		fprintf(stream, "%s%s,", pattern->excludes ? "!" : "", pattern->subtest);
	}
	if (!restricted)
		fputc('*', stream);
	fclose(stream);
	if (wanted || !restricted)
		return text;
	free(text);
	return NULL;
}

static void print_result(const struct run *run, const char *line)
{
	fputs(line, stdout);
	if (run->copy)
		fputs(line, run->copy);
}

static bool lacks_hardware(const char *line)
{
	return strstr(line, IGT_NO_GPU) || strstr(line, IGT_NO_DISPLAY) ||
	       strstr(line, IGT_NO_COMPUTE);
}

static void relay(struct run *run, const char *binary, int fd)
{
	FILE *output = fdopen(fd, "r");
	char *line = NULL;
	size_t size;

	if (!output)
		err(EXIT_FAILURE, "fdopen");
	while (getline(&line, &size, output) > 0) {
		if (run->list) {
			printf("%s@", binary);
			run->listed++;
		}
		run->passed += !strncmp(line, "PASS ", 5);
		run->failed += !strncmp(line, "FAIL ", 5);
		run->skipped += !strncmp(line, "SKIP ", 5);
		run->lacking += !strncmp(line, "SKIP ", 5) && lacks_hardware(line);
		print_result(run, line);
	}
	free(line);
	fclose(output);
}

static bool ended_normally(int status)
{
	int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;

	return code == IGT_EXIT_SUCCESS || code == IGT_EXIT_SKIP || code == IGT_EXIT_INVALID;
}

static void run_binary(struct run *run, const char *path)
{
	const char *binary = basename(path);
	char *patterns = subtest_patterns(run, binary);
	unsigned int failed_before = run->failed;
	int channel[2], status;
	pid_t pid;

	if (!patterns)
		return;
	run->arguments[0] = path;
	run->arguments[run->argument_count] = "--run-subtest";
	run->arguments[run->argument_count + 1] = patterns;
	if (pipe2(channel, O_CLOEXEC))
		err(EXIT_FAILURE, "pipe");
	pid = fork();
	if (pid < 0)
		err(EXIT_FAILURE, "fork");
	if (!pid) {
		dup2(channel[1], STDOUT_FILENO);
		execv(path, (char *const *)run->arguments);
		err(EXIT_FAILURE, "%s", path);
	}
	close(channel[1]);
	relay(run, binary, channel[0]);
	if (waitpid(pid, &status, 0) < 0)
		err(EXIT_FAILURE, "waitpid");
	if (!ended_normally(status) && run->failed == failed_before) {
		char line[NAME_MAX + 64];

		snprintf(line, sizeof(line), "FAIL %s@* ended with wait status %#x\n", binary,
			 status);
		print_result(run, line);
		run->failed++;
	}
	free(patterns);
}

void run_all(struct run *run)
{
	for (size_t i = 0; i < run->binaries.gl_pathc; i++) {
		const char *path = run->binaries.gl_pathv[i];

		if (run->stop_at_failure && run->failed)
			break;
		/* Directories end in a slash, and like other files they hold data. */
		if (basename(path)[0] && !access(path, X_OK))
			run_binary(run, path);
	}
}
