// SPDX-License-Identifier: MIT
/* Finding and opening GPUs as an ordinary user, with what a container leaves of /sys and /dev. */

#include <sched.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "igt_lgpu.h"

#define RENDER		"/dev/dri/renderD128"
#define NEXT_RENDER	"/dev/dri/renderD129"
#define CARD		"/dev/dri/card0"
#define NEXT_CARD	"/dev/dri/card1"
#define PERMITTED	0666
#define REFUSED		0600

struct gpu {
	char *address;
	dev_t render, card;
};

static dev_t number_of(const char *node)
{
	struct stat status;

	igt_assert_f(node, "a node is missing: is the driver loaded?");
	igt_assert_sys(stat(node, &status));
	return status.st_rdev;
}

static struct gpu gpu_of(const struct igt_device *device)
{
	return (struct gpu){
		.address = basename(igt_device_sysfs(device)),
		.render = number_of(igt_device_node(device, "renderD")),
		.card = number_of(igt_device_node(device, "card")),
	};
}

static struct gpu gpu_under_test(void)
{
	igt_gpu_close(igt_gpu_open_ours());
	return gpu_of(igt_device());
}

/* The two with the lowest PCI addresses. */
static void two_gpus(struct gpu gpus[2])
{
	struct igt_device devices[IGT_MAX_DEVICES];
	size_t count = igt_devices(devices), found = 0;

	for (size_t i = 0; i < count && found < 2; i++)
		if (devices[i].gpu_id)
			gpus[found++] = gpu_of(&devices[i]);
	igt_require_f(found == 2, "needs two GPUs");
}

/* Gives this process an empty /dev/dri of its own. */
static void enter_container(bool sysfs)
{
	igt_require_root();
	unsetenv("LOONGGPU_DEVICE");
	umask(0);
	igt_assert_sys(unshare(CLONE_NEWNS));
	igt_assert_sys(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL));
	igt_assert_sys(mount("none", "/dev/dri", "tmpfs", 0, NULL));
	if (!sysfs)
		igt_assert_sys(mount("none", "/sys", "tmpfs", 0, NULL));
}

static void add_node(const char *path, dev_t number, mode_t mode)
{
	igt_assert_sys(mknod(path, S_IFCHR | mode, number));
}

static void assert_works(struct lgpu_device *device, const struct gpu *gpu, const char *render_node)
{
	struct lgpu_job *job = igt_lgpu_job(igt_lgpu_context(device), IGT_DMA);
	uint32_t *words;

	igt_assert_streq(lgpu_device_info(device)->pci_address, gpu->address);
	igt_assert_streq(lgpu_device_info(device)->render_node, render_node);
	lgpu_job_fill(job, igt_lgpu_bo(device, IGT_PAGE, IGT_VRAM, &words), 0, IGT_PAGE, 7);
	igt_lgpu_run(job);
	igt_assert_filled(words, IGT_PAGE, 7);
}

static void assert_only_gpu(const struct gpu *gpu, const char *node, const char *render_node)
{
	struct lgpu_device *device;

	igt_assert_err(lgpu_device_open_index(1, &device), ENODEV);
	igt_assert_ok(lgpu_device_open(NULL, &device));
	assert_works(device, gpu, render_node);
	igt_assert_ok(lgpu_device_open(node, &device));
	assert_works(device, gpu, render_node);
}

static void test_empty_sys(mode_t card_mode)
{
	struct gpu gpu = gpu_under_test();

	enter_container(false);
	add_node(RENDER, gpu.render, PERMITTED);
	add_node(CARD, gpu.card, card_mode);
	igt_drop_root();
	assert_only_gpu(&gpu, RENDER, RENDER);
}

static void test_renamed_node(bool sysfs)
{
	struct gpu gpu = gpu_under_test();
	const char *node = strcmp(igt_device_node(igt_device(), "renderD"), RENDER) ? RENDER :
										      NEXT_RENDER;

	enter_container(sysfs);
	add_node(node, gpu.render, PERMITTED);
	igt_drop_root();
	assert_only_gpu(&gpu, node, node);
}

static void test_card_only(bool sysfs)
{
	struct gpu gpu = gpu_under_test();
	struct lgpu_device *device;

	enter_container(sysfs);
	add_node(CARD, gpu.card, PERMITTED);
	igt_drop_root();
	/* A program that asked for any GPU must not keep a compositor from the display. */
	igt_assert_ok(lgpu_device_open(NULL, &device));
	igt_assert(!drmIsMaster(lgpu_device_fd(device)));
	assert_only_gpu(&gpu, CARD, "");
}

static void test_descriptor_only(bool sysfs)
{
	struct gpu gpu = gpu_under_test();
	int fd = igt_open_render();
	struct lgpu_device *device;

	enter_container(sysfs);
	igt_drop_root();
	igt_assert_err(lgpu_device_open(NULL, &device), ENODEV);
	igt_assert_ok(lgpu_device_from_fd(fd, &device));
	assert_works(device, &gpu, "");
}

static void test_refused(bool sysfs)
{
	struct gpu gpu = gpu_under_test();
	struct lgpu_device *device;
	char *output;

	igt_require_program("loonggpu-info");
	enter_container(sysfs);
	add_node(RENDER, gpu.render, REFUSED);
	add_node(CARD, gpu.card, REFUSED);
	igt_drop_root();
	igt_assert_err(lgpu_device_open(NULL, &device), EACCES);
	igt_assert_eq(igt_run(&output, "loonggpu-info"), 1);
	igt_assert_f(strstr(output, RENDER ": Permission denied") && !strstr(output, "module"),
		     "it printed: %s", output);
}

static void test_two_gpus_one_refused(bool sysfs)
{
	struct lgpu_device *device;
	struct gpu gpus[2];
	char *output;

	two_gpus(gpus);
	igt_require_program("loonggpu-info");
	enter_container(sysfs);
	add_node(RENDER, gpus[0].render, REFUSED);
	add_node(NEXT_RENDER, gpus[1].render, PERMITTED);
	igt_drop_root();

	igt_assert_eq(igt_run(&output, "loonggpu-info"), 0);
	igt_assert_f(strstr(output, RENDER ": Permission denied") &&
		     strstr(output, gpus[1].address), "it printed: %s", output);
	igt_assert_ok(lgpu_device_open(NULL, &device));
	assert_works(device, &gpus[1], NEXT_RENDER);
}

/* Each counts once, and by its address, whatever its nodes are called. */
static void test_two_gpus_swapped(bool sysfs)
{
	struct lgpu_device *device;
	struct gpu gpus[2];

	two_gpus(gpus);
	enter_container(sysfs);
	add_node(NEXT_RENDER, gpus[0].render, PERMITTED);
	add_node(NEXT_CARD, gpus[0].card, PERMITTED);
	add_node(RENDER, gpus[1].render, PERMITTED);
	add_node(CARD, gpus[1].card, PERMITTED);
	igt_drop_root();

	igt_assert_ok(lgpu_device_open_index(0, &device));
	assert_works(device, &gpus[0], NEXT_RENDER);
	igt_assert_ok(lgpu_device_open_index(1, &device));
	assert_works(device, &gpus[1], RENDER);
	igt_assert_err(lgpu_device_open_index(2, &device), ENODEV);
}

/* With one more descriptor each time, until the call has enough. */
static void test_no_descriptor_to_spare(void)
{
	int fd = igt_open_render();
	const char *const nodes[] = { NULL, igt_device_node(igt_device(), "renderD") };
	struct lgpu_device *device;
	struct rlimit limit;

	unsetenv("LOONGGPU_DEVICE");
	igt_assert_sys(getrlimit(RLIMIT_NOFILE, &limit));
	for (size_t way = 0; way <= ARRAY_SIZE(nodes); way++) {
		struct rlimit tight = limit;
		int ret = -EMFILE, tries = 0;

		for (tight.rlim_cur = fd; ret == -EMFILE && tries < 16; tight.rlim_cur++, tries++) {
			igt_assert_sys(setrlimit(RLIMIT_NOFILE, &tight));
			ret = way < ARRAY_SIZE(nodes) ? lgpu_device_open(nodes[way], &device) :
							lgpu_device_from_fd(fd, &device);
		}
		igt_assert_sys(setrlimit(RLIMIT_NOFILE, &limit));
		igt_assert_ok(ret);
		igt_assert_lt(1, tries);
		igt_assert(lgpu_device_info(device)->render_node[0]);
		lgpu_device_close(device);
	}
}

igt_main
{
	igt_subtest("empty-sys")
		test_empty_sys(PERMITTED);
	igt_subtest("empty-sys-card-refused")
		test_empty_sys(REFUSED);
	for (int sysfs = 0; sysfs <= 1; sysfs++) {
		const char *suffix = sysfs ? "" : "-empty-sys";

		igt_subtest("renamed-node%s", suffix)
			test_renamed_node(sysfs);
		igt_subtest("card-only%s", suffix)
			test_card_only(sysfs);
		igt_subtest("descriptor-only%s", suffix)
			test_descriptor_only(sysfs);
		igt_subtest("refused%s", suffix)
			test_refused(sysfs);
		igt_subtest("two-gpus-one-refused%s", suffix)
			test_two_gpus_one_refused(sysfs);
		igt_subtest("two-gpus-swapped%s", suffix)
			test_two_gpus_swapped(sysfs);
	}
	igt_subtest("no-descriptor-to-spare")
		test_no_descriptor_to_spare();
}
