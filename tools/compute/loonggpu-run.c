// SPDX-License-Identifier: MIT
/* Runs a compute kernel on a GPU. */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <loonggpu-isa/isa.h>

#include "launch.h"
#include "lgpu.h"
#include "lgpu_compute.h"

#define NS_PER_SECOND 1000000000ULL

static const char usage[] =
	"Usage: loonggpu-run " LAUNCH_SYNOPSIS "\n\n"
	"Assembles a kernel and runs it on the GPU. Try it in loonggpu-sim first:\n"
	"a bad kernel costs a GPU reset, and on a real board perhaps a power cycle.\n\n"
	LAUNCH_HELP
	"  --device NODE      a node under /dev/dri; default: $LOONGGPU_DEVICE, or the first GPU\n\n"
	ARGUMENT_HELP;

struct run {
	struct launch launch;
	struct lgpu_device *device;
	struct lgpu_context *context;
	struct lgpu_job *job;
	struct lgpu_kernel *kernel;
	struct lgpu_bo *bos[MAX_ARGUMENTS];
	unsigned int bo_count;
	bool unfinished;
};

static bool open_job(struct run *run, const char *node)
{
	const struct lgpu_device_info *info;
	int ret = lgpu_device_open(node, &run->device);

	if (ret) {
		warnx("cannot open %s: %s; loonggpu-sim needs no GPU",
		      node ? node : "a Loongson GPU", strerror(-ret));
		return false;
	}
	info = lgpu_device_info(run->device);
	ret = lgpu_context_create(run->device, LOONGGPU_CTX_PRIORITY_NORMAL, &run->context);
	if (!ret)
		ret = lgpu_job_create(run->context, LOONGGPU_HW_IP_DISPATCH, &run->job);
	if (ret == -ENODEV && info->gpu->family < LOONGGPU_GPU_FAMILY_LG200)
		warnx("the %s cannot run compute kernels; they need an LG200 or an LG210",
		      info->family_name);
	else if (ret == -ENODEV && info->accelerated)
		warnx("the loaded driver has no compute jobs");
	else if (ret == -ENODEV)
		warnx("the GPU is not accepting work; the kernel's log says why");
	else if (ret)
		warnx("cannot make a compute job: %s", strerror(-ret));
	return !ret;
}

static bool make_buffers(struct run *run)
{
	for (unsigned int i = 0; i < run->launch.count; i++) {
		struct argument *argument = &run->launch.arguments[i];
		struct lgpu_bo **bo = &run->bos[run->bo_count];
		int ret;

		if (!argument->path)
			continue;
		ret = lgpu_bo_create(run->device, argument->size ? argument->size : 1,
				     LOONGGPU_GEM_DOMAIN_GTT, 0, bo);
		if (!ret) {
			run->bo_count++;
			ret = lgpu_bo_map(*bo, (void **)&argument->buffer.cpu);
		}
		if (ret) {
			warnx("cannot get %zu bytes of GPU memory for %s: %s", argument->size,
			      argument->path, strerror(-ret));
			return false;
		}
		argument->buffer.address = lgpu_bo_address(*bo);
		argument->buffer.size = lgpu_bo_size(*bo);
	}
	return true;
}

/* They are not refused, since running them on a board is how to find out. */
static void warn_of_risks(const struct launch *launch)
{
	for (size_t i = 0; i < launch->program.count; i++) {
		struct lgisa_insn insn;

		if (lgisa_decode(launch->program.words[i], &insn) &&
		    insn.desc->op <= LGISA_OP_GRAPHICS) {
			struct lgisa_origin origin = launch->program.origins[i];

			fprintf(stderr,
				"%s:%u: warning: %s is not known to work in a kernel, and may hang the GPU\n",
				launch->program.paths[origin.file], origin.line,
				insn.desc->mnemonic);
			return;
		}
	}
}

static bool run_kernel(struct run *run)
{
	const struct launch *launch = &run->launch;
	uint64_t timeout = launch->timeout * NS_PER_SECOND;
	uint8_t block[LGPU_MAX_ARGUMENT_BYTES];
	size_t size = launch_fill(launch, block);
	struct lgpu_fence fence;
	int ret;

	warn_of_risks(launch);
	ret = lgpu_kernel_create(run->device, launch->program.words,
				 launch->program.count * LGISA_INSN_BYTES, &launch->resources,
				 &run->kernel);
	for (unsigned int i = 0; !ret && i < run->bo_count; i++)
		ret = lgpu_job_use(run->job, run->bos[i]);
	if (!ret)
		ret = lgpu_job_dispatch(run->job, run->kernel, &launch->grid, block, size);
	if (!ret)
		ret = lgpu_job_submit(run->job, &fence);
	if (!ret)
		ret = lgpu_fence_wait(&fence, timeout ? timeout : LGPU_FOREVER);
	run->unfinished = ret == -EBUSY;

	if (ret == -EFAULT)
		warnx("the kernel touched a wild address or has no exit; loonggpu-sim shows where");
	else if (ret == -EBUSY)
		warnx("the kernel has not ended after %u s (see --timeout); try loonggpu-sim",
		      launch->timeout);
	else if (ret == -ECANCELED || ret == -ETIME)
		warnx("the kernel was lost in a GPU reset");
	else if (ret == -EINVAL && !run->kernel)
		warnx("the kernel exceeds its .sgprs or .vgprs; loonggpu-sim shows where");
	else if (ret)
		warnx("cannot run the kernel: %s", strerror(-ret));
	else if (launch_overrun(launch))
		warnx("warning: the kernel stored beyond the end of %s; loonggpu-sim shows where",
		      launch_overrun(launch)->path);
	return !ret;
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		LAUNCH_OPTIONS,
		{ "device", required_argument, NULL, 'd' },
		{ "version", no_argument, NULL, 'V' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct run run = { .launch = LAUNCH_DEFAULTS };
	const char *node = NULL;
	int option;
	bool ok;

	while ((option = getopt_long(argc, argv, LAUNCH_LETTERS "h", options, NULL)) != -1) {
		if (option == 'V')
			exit_with_version();
		if (option == 'h')
			return fputs(usage, stdout) < 0;
		if (option == 'd')
			node = optarg;
		else if (!launch_option(&run.launch, option, optarg))
			errx(EXIT_USAGE, "see --help");
	}
	launch_operands(&run.launch, argv + optind, argc - optind);

	ok = launch_load(&run.launch) && open_job(&run, node) && make_buffers(&run) &&
	     run_kernel(&run) && launch_save(&run.launch);

	/* Freeing the context would wait. The driver ends the kernel once the file closes. */
	if (run.unfinished)
		exit(EXIT_FAILURE);
	lgpu_job_free(run.job);
	lgpu_context_free(run.context);
	lgpu_kernel_free(run.kernel);
	while (run.bo_count)
		lgpu_bo_free(run.bos[--run.bo_count]);
	lgpu_device_close(run.device);
	launch_free(&run.launch);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
