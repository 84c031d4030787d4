// SPDX-License-Identifier: MIT
/*
 * Finding GPUs among the nodes in /dev/dri. A container may rename those, leave some out and hide
 * /sys, which defeats libdrm's search. So a node is what its descriptor says. Sysfs only spares
 * other devices from being opened, and places a node that cannot be asked.
 */

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <xf86drm.h>

#include "hw/pci.h"
#include "nodes.h"

#define DRM_CHAR_MAJOR	226
#define MAX_NODES	512

struct node {
	char path[sizeof(DRM_DIR_NAME "/") + NAME_MAX];
	dev_t number;
	bool render;
	char address[LGPU_PCI_ADDRESS_SIZE];	/* empty if unknown */
};

static bool is_drm(const struct stat *status)
{
	return S_ISCHR(status->st_mode) && major(status->st_rdev) == DRM_CHAR_MAJOR;
}

bool lgpu_is_drm_node(int fd)
{
	struct stat status;

	return !fstat(fd, &status) && is_drm(&status);
}

/* Such an error says nothing about the node. */
static bool is_shortage(int error)
{
	return error == -EMFILE || error == -ENFILE || error == -ENOMEM;
}

static void sysfs_path(char path[PATH_MAX], dev_t number, const char *file)
{
	snprintf(path, PATH_MAX, "/sys/dev/char/%u:%u/device%s", major(number), minor(number),
		 file);
}

/* Leaves @address alone if sysfs does not show the node. */
static void sysfs_address(dev_t number, char address[LGPU_PCI_ADDRESS_SIZE])
{
	char link[PATH_MAX], target[PATH_MAX];

	sysfs_path(link, number, "");
	if (realpath(link, target))
		snprintf(address, LGPU_PCI_ADDRESS_SIZE, "%.*s", LGPU_PCI_ADDRESS_SIZE - 1,
			 basename(target));
}

static int is_render_name(const struct dirent *entry)
{
	return !strncmp(entry->d_name, DRM_RENDER_MINOR_NAME, strlen(DRM_RENDER_MINOR_NAME));
}

/* 0 if sysfs shows a Loongson device that renders, else -ENODEV or a shortage. */
static int sysfs_check(dev_t number)
{
	char path[PATH_MAX], vendor[16];
	struct dirent *entry;
	bool ours;
	FILE *file;
	DIR *dir;

	sysfs_path(path, number, "/vendor");
	file = fopen(path, "re");
	if (!file)
		return is_shortage(last_error()) ? last_error() : -ENODEV;
	ours = fgets(vendor, sizeof(vendor), file) && strtoul(vendor, NULL, 16) == LGPU_PCI_VENDOR;
	fclose(file);
	if (!ours)
		return -ENODEV;

	sysfs_path(path, number, "/drm");
	dir = opendir(path);
	if (!dir)
		return is_shortage(last_error()) ? last_error() : -ENODEV;
	do
		entry = readdir(dir);
	while (entry && !is_render_name(entry));
	ours = entry;
	closedir(dir);
	return ours ? 0 : -ENODEV;
}

/* Render nodes first, and each kind by name. */
static int compare_names(const void *a, const void *b)
{
	const struct node *left = a, *right = b;

	if (left->render != right->render)
		return right->render - left->render;
	return strverscmp(left->path, right->path);
}

/* Returns how many DRM nodes there are. The caller frees @nodes, after an error too. */
static int list_nodes(struct node **nodes)
{
	struct lgpu_array list = {};
	DIR *dir = opendir(DRM_DIR_NAME);
	struct dirent *entry;
	int count = 0, ret = 0;

	*nodes = NULL;
	if (!dir)
		return errno == ENOENT ? 0 : last_error();
	while (!ret && (entry = readdir(dir))) {
		struct node node = { .render = is_render_name(entry) };
		struct stat status;

		snprintf(node.path, sizeof(node.path), DRM_DIR_NAME "/%s", entry->d_name);
		if (stat(node.path, &status) || !is_drm(&status))
			continue;
		node.number = status.st_rdev;
		sysfs_address(node.number, node.address);
		ret = ++count > MAX_NODES ? -E2BIG : lgpu_array_append(&list, &node, sizeof(node));
	}
	closedir(dir);
	*nodes = list.data;
	if (ret || !list.data)
		return ret;
	qsort(list.data, count, sizeof(struct node), compare_names);
	return count;
}

int lgpu_device_locate(struct lgpu_device *device)
{
	const char *path = "";
	struct stat status;
	struct node *nodes;
	int count;

	if (fstat(device->fd, &status))
		return last_error();
	/* Other drivers do not tell. */
	memcpy(device->pci_address, device->gpu.pci_address, sizeof(device->pci_address) - 1);
	if (!device->pci_address[0])
		sysfs_address(status.st_rdev, device->pci_address);

	count = list_nodes(&nodes);
	for (int i = 0; i < count && nodes[i].render && !path[0]; i++)
		if (nodes[i].number == status.st_rdev ||
		    (nodes[i].address[0] && !strcmp(nodes[i].address, device->pci_address)))
			path = nodes[i].path;
	device->render_node = strdup(path);
	free(nodes);
	if (is_shortage(count))
		return count;

	device->info.pci_address = device->pci_address;
	device->info.render_node = device->render_node;
	return device->render_node ? 0 : -ENOMEM;
}

/* The first to open a card node becomes its master, and would keep a compositor out. */
static int open_found(const struct node *node, struct lgpu_device **device)
{
	int ret = lgpu_device_open_node(node->path, device);

	if (!ret && !node->render)
		drmDropMaster((*device)->fd);
	return ret;
}

static bool is_listed(const struct node *node, const struct node *gpus, int count)
{
	for (int i = 0; i < count; i++)
		if (gpus[i].number == node->number ||
		    (node->address[0] && !strcmp(gpus[i].address, node->address)))
			return true;
	return false;
}

/* 0 if @node adds a GPU to the @count @gpus, else -ENODEV or a shortage. */
static int examine(struct node *node, const struct node *gpus, int count)
{
	struct lgpu_device *device;
	int ret;

	if (is_listed(node, gpus, count))
		return -ENODEV;
	ret = node->address[0] ? sysfs_check(node->number) : 0;
	if (!ret)
		ret = open_found(node, &device);
	if (!ret) {
		memcpy(node->address, device->pci_address, sizeof(node->address));
		lgpu_device_close(device);
	}
	if (ret == -ENODEV || is_shortage(ret))
		return ret;

	/*
	 * A node that is refused counts, so that the caller learns why. But a card node of no
	 * known address most likely belongs to one of the render nodes.
	 */
	if (!node->address[0] && !node->render && count)
		return -ENODEV;
	return is_listed(node, gpus, count) ? -ENODEV : 0;
}

/* Unknown addresses come last. */
static int compare_addresses(const void *a, const void *b)
{
	const struct node *left = a, *right = b;
	int order = !left->address[0] - !right->address[0];

	if (!order)
		order = strcmp(left->address, right->address);
	return order ? order : compare_names(a, b);
}

/* As list_nodes(), with one node for each GPU. */
static int list_gpus(struct node **gpus)
{
	int total = list_nodes(gpus), count = 0;
	struct node *nodes = *gpus;

	if (total <= 0)
		return total;
	for (int i = 0; i < total; i++) {
		struct node node = nodes[i];
		int ret = examine(&node, nodes, count);

		if (!ret)
			nodes[count++] = node;
		else if (ret != -ENODEV)
			return ret;
	}
	qsort(nodes, count, sizeof(*nodes), compare_addresses);
	return count;
}

static int find_gpu(unsigned int index, struct node *node)
{
	struct node *gpus;
	int count = list_gpus(&gpus);
	bool found = count > 0 && index < (unsigned int)count;

	if (found)
		*node = gpus[index];
	free(gpus);
	if (count < 0)
		return count;
	return found ? 0 : -ENODEV;
}

int lgpu_device_open_index(unsigned int index, struct lgpu_device **device)
{
	struct node node;
	int ret = find_gpu(index, &node);

	return ret ? ret : open_found(&node, device);
}

int lgpu_device_node(unsigned int index, char **path)
{
	struct node node;
	int ret = find_gpu(index, &node);
	char *copy;

	if (ret)
		return ret;
	copy = strdup(node.path);
	if (!copy)
		return -ENOMEM;
	*path = copy;
	return 0;
}

/* If none opens, the first one's error says why. */
static int open_first(struct lgpu_device **device)
{
	struct node *gpus;
	int count = list_gpus(&gpus), ret = count < 0 ? count : -ENODEV;

	for (int i = 0; i < count && ret; i++) {
		int error = open_found(&gpus[i], device);

		if (!error || ret == -ENODEV)
			ret = error;
	}
	free(gpus);
	return ret;
}

int lgpu_device_open(const char *node, struct lgpu_device **device)
{
	if (node)
		return lgpu_device_open_node(node, device);
	node = secure_getenv("LOONGGPU_DEVICE");
	return node && node[0] ? lgpu_device_open_node(node, device) : open_first(device);
}
