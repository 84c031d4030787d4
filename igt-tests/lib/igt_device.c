// SPDX-License-Identifier: MIT

#include <glob.h>
#include <grp.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "igt.h"

#define PCI_DEVICES	"/sys/bus/pci/devices"
#define DEBUGFS		"/sys/kernel/debug"
#define LOONGSON	0x0014
#define NOBODY		65534

static bool same_slot(const char *a, const char *b)
{
	return !strncmp(a, b, strcspn(b, ".") + 1);
}

/* Functions come in bus order, so a display follows the GPU of its slot. */
static size_t add_function(struct igt_device *devices, size_t count, const char *address)
{
	struct igt_device *device;
	uint16_t id;

	if (igt_read_u64(PCI_DEVICES "/%s/vendor", address) != LOONGSON)
		return count;
	id = igt_read_u64(PCI_DEVICES "/%s/device", address);
	if (id == 0x7a25 || id == 0x7a35 || id == 0x9a10) {
		device = &devices[count++];
		snprintf(device->gpu, sizeof(device->gpu), "%s", address);
		device->gpu_id = id;
	} else if (id == 0x7a36 || id == 0x7a46) {
		if (!count || !same_slot(devices[count - 1].gpu, address))
			count++;
		device = &devices[count - 1];
		snprintf(device->display, sizeof(device->display), "%s", address);
		device->display_id = id;
	}
	return count;
}

size_t igt_devices(struct igt_device devices[IGT_MAX_DEVICES])
{
	size_t count = 0;
	glob_t found;

	memset(devices, 0, IGT_MAX_DEVICES * sizeof(*devices));
	if (glob(PCI_DEVICES "/*", 0, NULL, &found))
		return 0;
	for (size_t i = 0; i < found.gl_pathc && count < IGT_MAX_DEVICES; i++)
		count = add_function(devices, count, basename(found.gl_pathv[i]));
	globfree(&found);
	return count;
}

static bool owns_node(const struct igt_device *device, const char *node)
{
	struct stat status;
	char *sysfs, *link, *target;
	bool owns;

	igt_assert_f(!stat(node, &status), "%s: %s", node, strerror(errno));
	link = igt_format("/sys/dev/char/%u:%u/device", major(status.st_rdev),
			  minor(status.st_rdev));
	target = realpath(link, NULL);
	sysfs = igt_device_sysfs(device);
	owns = target && !strcmp(basename(target), basename(sysfs));
	free(sysfs);
	free(target);
	free(link);
	return owns;
}

const struct igt_device *igt_device(void)
{
	static struct igt_device devices[IGT_MAX_DEVICES];
	static const struct igt_device *chosen;
	const char *node = getenv("LOONGGPU_DEVICE");
	size_t count;

	if (chosen)
		return chosen;
	count = igt_devices(devices);
	igt_require_f(count, "no Loongson GPU or display in this machine");
	for (size_t i = 0; i < count && !chosen; i++)
		if (!node || !node[0] || owns_node(&devices[i], node))
			chosen = &devices[i];
	igt_assert_f(chosen, "%s is not a Loongson GPU", node);
	return chosen;
}

struct igt_device igt_device_of(int fd)
{
	struct igt_device devices[IGT_MAX_DEVICES];
	char node[32];

	snprintf(node, sizeof(node), "/proc/self/fd/%d", fd);
	if (owns_node(igt_device(), node))
		return *igt_device();
	for (size_t i = igt_devices(devices); i--;)
		if (owns_node(&devices[i], node))
			return devices[i];
	igt_fail("the file is not a Loongson GPU's");
}

bool igt_is_lg2(const struct igt_device *device)
{
	return device->gpu_id == 0x7a35 || device->gpu_id == 0x9a10;
}

const char *igt_emulated_gpu(void)
{
	struct igt_device devices[IGT_MAX_DEVICES];
	size_t count = igt_devices(devices), index = 0;

	while (index < count && strcmp(devices[index].gpu, igt_device()->gpu) != 0)
		index++;
	return igt_format("gpu%zu", index);
}

char *igt_device_sysfs(const struct igt_device *device)
{
	return igt_format(PCI_DEVICES "/%s", device->display[0] ? device->display : device->gpu);
}

char *igt_device_node(const struct igt_device *device, const char *kind)
{
	char *sysfs = igt_device_sysfs(device);
	char *pattern = igt_format("%s/drm/%s*", sysfs, kind), *node = NULL;
	glob_t found;

	if (!glob(pattern, 0, NULL, &found)) {
		node = igt_format("/dev/dri/%s", basename(found.gl_pathv[0]));
		globfree(&found);
	}
	free(pattern);
	free(sysfs);
	return node;
}

int igt_device_open(const struct igt_device *device, const char *kind)
{
	char *node = igt_device_node(device, kind);
	int fd;

	igt_assert_f(node, "the hardware has no %s node: is the driver loaded?", kind);
	fd = open(node, O_RDWR | O_CLOEXEC);
	igt_assert_f(fd >= 0, "%s: %s", node, strerror(errno));
	free(node);
	return fd;
}

int igt_open_render(void)
{
	igt_require_f(igt_device()->gpu_id, IGT_NO_GPU);
	return igt_device_open(igt_device(), "renderD");
}

int igt_open_card(void)
{
	return igt_device_open(igt_device(), "card");
}

void igt_export_device(void)
{
	close(igt_open_render());
	setenv("LOONGGPU_DEVICE", igt_device_node(igt_device(), "renderD"), 1);
}

void igt_require_switched_on(const char *parameter)
{
	char *value = igt_try_read("/sys/module/loonggpu/parameters/%s", parameter);

	igt_require_f(!value || value[0] != 'N', "the module was loaded with %s=0", parameter);
	free(value);
}

void igt_require_display(void)
{
	igt_require_switched_on("display");
	igt_require_f(igt_device()->display_id, IGT_NO_DISPLAY);
}

char *igt_debugfs(void)
{
	char *node = igt_device_node(igt_device(), "card"), *path;

	igt_require_root();
	igt_assert_f(node, "the hardware has no card node: is the driver loaded?");
	if (!igt_exists(DEBUGFS "/dri"))
		mount("debugfs", DEBUGFS, "debugfs", 0, NULL);
	path = igt_format(DEBUGFS "/dri/%s", node + strlen("/dev/dri/card"));
	igt_require_f(igt_exists(DEBUGFS "/dri"), "the kernel has no debugfs");
	igt_assert_f(igt_exists("%s", path), "the driver has not made %s", path);
	free(node);
	return path;
}

static int find_vgem(void)
{
	int fd = -1;
	glob_t found;

	if (glob("/sys/devices/*/vgem/drm/card*", 0, NULL, &found))
		return -1;
	fd = open(igt_format("/dev/dri/%s", basename(found.gl_pathv[0])), O_RDWR | O_CLOEXEC);
	globfree(&found);
	return fd;
}

int igt_open_vgem(void)
{
	int fd = find_vgem();

	if (fd < 0 && !igt_run(NULL, "modprobe", "vgem"))
		fd = find_vgem();
	igt_require_f(fd >= 0, "cannot load vgem");
	return fd;
}

void igt_require_root(void)
{
	igt_require_f(!geteuid(), "needs root");
}

void igt_drop_root(void)
{
	if (geteuid())
		return;
	igt_assert_sys(setgroups(0, NULL));
	igt_assert_sys(setgid(NOBODY));
	igt_assert_sys(setuid(NOBODY));
}
