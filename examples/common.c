// SPDX-License-Identifier: MIT
#include "common.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

void check(int result, const char *action)
{
	if (result)
		errx(EXIT_FAILURE, "cannot %s: %s", action, strerror(-result));
}

struct lgpu_device *open_gpu(void)
{
	struct lgpu_device *gpu;
	int result = lgpu_device_open(NULL, &gpu);

	if (result == -ENODEV)
		errx(EXIT_FAILURE, "no Loongson GPU found: is the loonggpu module loaded?");
	check(result, "open the GPU");
	if (!lgpu_device_info(gpu)->accelerated)
		errx(EXIT_FAILURE, "the GPU cannot run jobs: the kernel's log says why");
	return gpu;
}

const char *only_operand(int argc, char **argv, const char *usage)
{
	if (argc == 2 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))) {
		fputs(usage, stdout);
		exit(EXIT_SUCCESS);
	}
	if (argc == 2 && !strcmp(argv[1], "--version"))
		exit_with_version();
	if (argc > 2 && !(argc == 3 && !strcmp(argv[1], "--"))) {
		fputs(usage, stderr);
		exit(EXIT_USAGE);
	}
	return argc > 1 ? argv[argc - 1] : NULL;
}
