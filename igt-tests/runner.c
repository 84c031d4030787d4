// SPDX-License-Identifier: MIT
/* loonggpu-tests: runs the installed test binaries and adds up their results. */

#include <err.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <getopt.h>
#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/igt_core.h"

#define EXIT_USAGE	2
#define MAX_PATTERNS	256
#define MAX_ARGUMENTS	32

struct pattern {
	const char *binary, *subtest;
	bool excludes;
};

struct run {
	struct pattern patterns[MAX_PATTERNS];
	size_t pattern_count;
	/* What every binary is given. The first word and the patterns are filled in for each. */
	const char *arguments[MAX_ARGUMENTS + 3];
	size_t argument_count;
	bool list, stop_at_failure;
	unsigned int listed, passed, failed, skipped;
};

static const char usage[] =
	"usage: loonggpu-tests [OPTION...] [PATTERN...]\n"
	"A PATTERN is BINARY@SUBTEST, or either part alone, with shell wildcards.\n"
	"  --full             add the slow subtests\n"
	"  --list             print the names, and run nothing\n"
	"  --exclude PATTERN  leave these out\n"
	"  --stop             stop after the first binary with a failure\n"
	"  --risky            hang and unbind a real GPU too\n"
	"  --device NODE      test this /dev/dri node's GPU, not the first\n"
	"  --seed NUMBER      vary the random input\n"
	"  --times            print how long each subtest took\n";

static void add_argument(struct run *run, const char *argument)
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

static void add_pattern(struct run *run, char *text, bool excludes, const glob_t *binaries)
{
	struct pattern pattern = { .binary = "*", .subtest = "*", .excludes = excludes };
	char *at = strchr(text, '@');

	if (run->pattern_count == MAX_PATTERNS)
		errx(EXIT_USAGE, "more than %d patterns", MAX_PATTERNS);
	if (at) {
		*at = '\0';
		pattern.binary = text[0] ? text : "*";
		pattern.subtest = at[1] ? at + 1 : "*";
	} else if (matches_a_binary(text, binaries)) {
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
		fputs(line, stdout);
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
		printf("FAIL %s@* ended with wait status %#x\n", binary, status);
		run->failed++;
	}
	free(patterns);
}

static void parse_options(struct run *run, int argc, char **argv, const glob_t *binaries)
{
	static const struct option known[] = {
		{ "full", no_argument, NULL, 'f' },
		{ "list", no_argument, NULL, 'l' },
		{ "exclude", required_argument, NULL, 'x' },
		{ "stop", no_argument, NULL, 'S' },
		{ "risky", no_argument, NULL, 'k' },
		{ "device", required_argument, NULL, 'd' },
		{ "seed", required_argument, NULL, 's' },
		{ "times", no_argument, NULL, 't' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	int option;

	while ((option = getopt_long(argc, argv, "h", known, NULL)) != -1) {
		switch (option) {
		case 'f':
			add_argument(run, "--full");
			break;
		case 'l':
			add_argument(run, "--list-subtests");
			run->list = true;
			break;
		case 'x':
			add_pattern(run, optarg, true, binaries);
			break;
		case 'S':
			run->stop_at_failure = true;
			break;
		case 'k':
			add_argument(run, "--risky");
			break;
		case 'd':
			setenv("LOONGGPU_DEVICE", optarg, 1);
			break;
		case 's':
			if (!optarg[0] || optarg[strspn(optarg, "0123456789")])
				errx(EXIT_USAGE, "the seed '%s' is not a number", optarg);
			add_argument(run, "--seed");
			add_argument(run, optarg);
			break;
		case 't':
			add_argument(run, "--times");
			break;
		default:
			fputs(usage, option == 'h' ? stdout : stderr);
			exit(option == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
		}
	}
	for (int i = optind; i < argc; i++)
		add_pattern(run, argv[i], false, binaries);
}

int main(int argc, char **argv)
{
	const char *directory = getenv("LOONGGPU_TESTS_DIR");
	static struct run run = { .argument_count = 1 };
	glob_t binaries = {};
	char *all;

	if (!directory)
		directory = TESTS_DIR;
	if (asprintf(&all, "%s/*", directory) < 0)
		err(EXIT_FAILURE, "asprintf");
	glob(all, GLOB_MARK, NULL, &binaries);
	free(all);
	parse_options(&run, argc, argv, &binaries);
	if (!binaries.gl_pathc)
		errx(EXIT_USAGE, "no tests in %s", directory);

	setvbuf(stdout, NULL, _IOLBF, 0);
	setenv("IGT_RUNNER", "1", 1);
	for (size_t i = 0; i < binaries.gl_pathc && !(run.stop_at_failure && run.failed); i++) {
		const char *path = binaries.gl_pathv[i];

		/* Directories end in a slash, and like other files they hold data. */
		if (basename(path)[0] && !access(path, X_OK))
			run_binary(&run, path);
	}
	globfree(&binaries);

	if (!(run.listed + run.passed + run.failed + run.skipped))
		errx(EXIT_USAGE, "no subtest matches; slow ones need --full");
	if (!run.list)
		printf("%u passed, %u failed, %u skipped\n", run.passed, run.failed, run.skipped);
	return run.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
