// SPDX-License-Identifier: MIT
/* loonggpu-tests: runs the installed test binaries and adds up their results. */

#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "first_contact.h"
#include "run.h"

#define DEFAULT_REPORT "loonggpu-report.txt"

static const char usage[] =
	"usage: loonggpu-tests [OPTION...] [PATTERN...]\n"
	"       loonggpu-tests --first-contact [--device NODE] [--report FILE]\n"
	"A PATTERN is BINARY@SUBTEST, or either part alone, with shell wildcards.\n"
	"  --full             add the slow subtests\n"
	"  --list             print the names, and run nothing\n"
	"  --exclude PATTERN  leave these out\n"
	"  --stop             stop after the first binary with a failure\n"
	"  --risky            hang and unbind a real GPU too\n"
	"  --foreign-driver   the driver is Loongson's: skip what only ours has\n"
	"  --device NODE      test this /dev/dri node's GPU, not the first\n"
	"  --seed NUMBER      vary the random input\n"
	"  --times            print how long each subtest took\n"
	"  --version          print the version\n"
	"  --first-contact    try a new board in order of risk, and stop at the first failure\n"
	"  --report FILE      where that writes its report; default " DEFAULT_REPORT "\n";

/* Returns the report's path if this is a first contact. */
static const char *parse_options(struct run *run, int argc, char **argv)
{
	static const struct option known[] = {
		{ "full", no_argument, NULL, 'f' },
		{ "list", no_argument, NULL, 'l' },
		{ "exclude", required_argument, NULL, 'x' },
		{ "stop", no_argument, NULL, 'S' },
		{ "risky", no_argument, NULL, 'k' },
		{ "foreign-driver", no_argument, NULL, 'o' },
		{ "device", required_argument, NULL, 'd' },
		{ "seed", required_argument, NULL, 's' },
		{ "times", no_argument, NULL, 't' },
		{ "first-contact", no_argument, NULL, 'c' },
		{ "report", required_argument, NULL, 'r' },
		{ "version", no_argument, NULL, 'V' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	const char *report = NULL;
	bool first = false;
	int option;

	while ((option = getopt_long(argc, argv, "h", known, NULL)) != -1) {
		switch (option) {
		case 'f':
			run_add_argument(run, "--full");
			break;
		case 'l':
			run_add_argument(run, "--list-subtests");
			run->list = true;
			break;
		case 'x':
			run_add_pattern(run, optarg, true);
			break;
		case 'S':
			run->stop_at_failure = true;
			break;
		case 'k':
			run_add_argument(run, "--risky");
			break;
		case 'o':
			run_add_argument(run, "--foreign-driver");
			break;
		case 'd':
			setenv("LOONGGPU_DEVICE", optarg, 1);
			break;
		case 's':
			if (!optarg[0] || optarg[strspn(optarg, "0123456789")])
				errx(EXIT_USAGE, "the seed '%s' is not a number", optarg);
			run_add_argument(run, "--seed");
			run_add_argument(run, optarg);
			break;
		case 't':
			run_add_argument(run, "--times");
			break;
		case 'c':
			first = true;
			break;
		case 'r':
			report = optarg;
			break;
		case 'V':
			exit_with_version();
		default:
			fputs(usage, option == 'h' ? stdout : stderr);
			exit(option == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
		}
	}
	for (int i = optind; i < argc; i++)
		run_add_pattern(run, argv[i], false);

	if (report && !first)
		errx(EXIT_USAGE, "--report belongs to --first-contact");
	if (first && (run->pattern_count || run->argument_count > 1))
		errx(EXIT_USAGE, "--first-contact takes only --device and --report");
	return first && !report ? DEFAULT_REPORT : report;
}

int main(int argc, char **argv)
{
	const char *directory = getenv("LOONGGPU_TESTS_DIR");
	static struct run run = { .argument_count = 1 };
	const char *report;
	char *all;

	if (!directory)
		directory = TESTS_DIR;
	if (asprintf(&all, "%s/*", directory) < 0)
		err(EXIT_FAILURE, "asprintf");
	glob(all, GLOB_MARK, NULL, &run.binaries);
	free(all);
	report = parse_options(&run, argc, argv);
	if (!run.binaries.gl_pathc)
		errx(EXIT_USAGE, "no tests in %s", directory);

	setvbuf(stdout, NULL, _IOLBF, 0);
	setenv("IGT_RUNNER", "1", 1);
	if (report)
		return first_contact(&run, report);
	run_all(&run);

	if (!(run.listed + run.passed + run.failed + run.skipped))
		errx(EXIT_USAGE, "no subtest matches; slow ones need --full");
	if (!run.list)
		printf("%u passed, %u failed, %u skipped\n", run.passed, run.failed, run.skipped);
	return run.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
