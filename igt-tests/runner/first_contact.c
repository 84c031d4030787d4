// SPDX-License-Identifier: MIT
/*
 * A first try of a real board. Any step may take the machine down, so the
 * report is on the disk, naming that step, before the step begins.
 */

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "first_contact.h"
#include "igt_core.h"
#include "igt_util.h"

#define MAX_SUBTESTS	4
#define MAX_FILE_BYTES	(64 * KIB)

/* None of these hangs, resets or unbinds anything on purpose, or uses an assumed encoding. */
static const struct stage {
	const char *name;
	const char *subtests[MAX_SUBTESTS];
} stages[] = {
	{ "identify", { "core_info@bound", "core_info@version", "core_info@memory" } },
	{ "firmware", { "core_info@firmware", "core_info@gpu-query" } },
	{ "ring write", { "cs_basic@write-dma", "cs_basic@write-gfx", "cs_basic@interrupts-*" } },
	{ "copy", { "lib_jobs@copy-and-fill", "gem_va@remap-flushes-tlb-dma",
		    "gem_evict@placement" } },
	{ "display", { "kms_page_flip@legacy" } },
	{ "compute", { "compute_basic@store" } },
};

static const char *const machine_files[] = {
	"/etc/os-release",
	"/sys/class/dmi/id/{board_vendor,board_name,bios_version}",
	"/sys/module/loonggpu/{version,srcversion,parameters/*}",
	"/sys/bus/pci/drivers/{loonggpu,loonggpu-dc,loongson}/*:*/{uevent,revision,irq,resource}",
	"/sys/bus/pci/drivers/loonggpu*/*:*/drm/card*/card*-*/{status,modes}",
};

static FILE *report;
static int kernel_log;

static void IGT_PRINTF(1, 2) say(const char *format, ...)
{
	char line[256];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	printf("%s\n", line);
	fprintf(report, "\n%s\n", line);
}

static void copy_files(const char *pattern)
{
	static char text[MAX_FILE_BYTES];
	glob_t found;

	if (glob(pattern, GLOB_BRACE, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		FILE *file = fopen(found.gl_pathv[i], "re");
		size_t size;

		if (!file)
			continue;
		size = fread(text, 1, sizeof(text), file);
		fprintf(report, "%s:\n%.*s", found.gl_pathv[i], (int)size, text);
		fclose(file);
	}
	globfree(&found);
}

/* The rest of the log may be private, so from before the first step only graphics is taken. */
static void copy_kernel_log(bool all)
{
	char record[2048];
	ssize_t length;

	while (kernel_log >= 0 &&
	       ((length = read(kernel_log, record, sizeof(record) - 1)) > 0 || errno == EPIPE)) {
		const char *text;

		record[length > 0 ? length : 0] = '\0';
		record[strcspn(record, "\n")] = '\0';
		text = strchr(record, ';');
		if (text && !strstr(text, "[IGT]") &&
		    (all || strstr(text, "loonggpu") || strstr(text, "[drm")))
			fprintf(report, "kernel: %s\n", text + 1);
	}
}

static void copy_description(void)
{
	pid_t pid;

	fflush(NULL);
	pid = fork();
	if (!pid) {
		dup2(fileno(report), STDOUT_FILENO);
		dup2(fileno(report), STDERR_FILENO);
		execlp("loonggpu-info", "loonggpu-info", NULL);
		perror("loonggpu-info");
		_exit(EXIT_FAILURE);
	}
	if (pid > 0)
		waitpid(pid, NULL, 0);
}

static void describe_machine(void)
{
	struct utsname system;

	uname(&system);
	fprintf(report, "First contact on Linux %s %s with %d KiB pages\n\n", system.release,
		system.machine, getpagesize() / 1024);
	for (size_t i = 0; i < ARRAY_SIZE(machine_files); i++)
		copy_files(machine_files[i]);
	kernel_log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (kernel_log < 0)
		say("The kernel's log cannot be read, so the report lacks it: run this as root.");
	copy_kernel_log(false);
	copy_description();
}

static void save_report(const char *path)
{
	/* A pipe or a terminal cannot be synchronised. */
	if (fflush(report) || (fsync(fileno(report)) && errno != EINVAL))
		err(EXIT_FAILURE, "%s", path);
}

static void run_subtest(struct run *run, const char *name, const char *path)
{
	unsigned int before = run->passed + run->failed + run->skipped;
	char pattern[128];

	fprintf(report, "starting %s\n", name);
	save_report(path);
	snprintf(pattern, sizeof(pattern), "%s", name);
	run->pattern_count = 0;
	run_add_pattern(run, pattern, false);
	run_all(run);
	run->pattern_count = 0;
	if (run->passed + run->failed + run->skipped == before) {
		say("FAIL %s is not installed", name);
		run->failed++;
	}
	copy_kernel_log(true);
}

int first_contact(struct run *run, const char *path)
{
	const struct stage *stage;

	report = fopen(path, "we");
	if (!report)
		err(EXIT_USAGE, "%s", path);
	run->copy = report;
	describe_machine();

	for (stage = stages; stage < stages + ARRAY_SIZE(stages); stage++) {
		unsigned int untried = run->skipped - run->lacking;

		say("Step %td of %zu: %s", stage - stages + 1, ARRAY_SIZE(stages), stage->name);
		for (size_t i = 0; i < MAX_SUBTESTS && stage->subtests[i] && !run->failed; i++)
			run_subtest(run, stage->subtests[i], path);
		/* Without the hardware everything skips. */
		if (run->failed || !run->passed)
			break;
		if (run->skipped - run->lacking > untried)
			say("The step \"%s\" is incomplete.", stage->name);
	}

	if (stage < stages + ARRAY_SIZE(stages)) {
		copy_files("/sys/bus/pci/drivers/loonggpu*/*:*/devcoredump/data");
		say("Stopped at the step \"%s\".", stage->name);
	}
	say("%u passed, %u failed, %u skipped", run->passed, run->failed, run->skipped);
	save_report(path);
	printf("The report is in %s.\n", path);
	if (run->failed || !run->passed)
		return EXIT_FAILURE;
	return run->skipped > run->lacking ? IGT_EXIT_SKIP : EXIT_SUCCESS;
}
