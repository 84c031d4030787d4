/* SPDX-License-Identifier: MIT */
/*
 * Finds the device under test: the one that --device or $LOONGGPU_DEVICE names
 * a node of, else the one with the lowest PCI address. A machine without the
 * hardware skips. Hardware without a working driver fails. So that a broken
 * driver cannot excuse itself, what to expect of it follows from the PCI ids.
 */
#ifndef IGT_DEVICE_H
#define IGT_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define IGT_MAX_DEVICES 8

/* One DRM device's worth of PCI functions, as the bus shows them with or without a driver. */
struct igt_device {
	char gpu[16];		/* PCI address, or empty */
	char display[16];	/* the same; empty on a 9A1000 */
	uint16_t gpu_id, display_id;
};

/* Lists them all, by PCI address, and returns how many there are. */
size_t igt_devices(struct igt_device devices[IGT_MAX_DEVICES]);
const struct igt_device *igt_device(void);
/* The device that an open node belongs to. */
struct igt_device igt_device_of(int fd);
/* Whether its GPU is an LG200 or later, and so has compute units and a 2D engine. */
bool igt_is_lg2(const struct igt_device *device);
/* Its GPU's id in the emulator, such as "gpu0". */
const char *igt_emulated_gpu(void);

/* The sysfs directory of the function that carries the DRM device. Allocated. */
char *igt_device_sysfs(const struct igt_device *device);
/* Its node whose name starts with @kind, "card" or "renderD". Allocated, or NULL. */
char *igt_device_node(const struct igt_device *device, const char *kind);
int igt_device_open(const struct igt_device *device, const char *kind);

/* These open the device under test. The first needs a GPU; the second takes any device. */
int igt_open_render(void);
int igt_open_card(void);
/* Has the programs that the subtest runs use its GPU too. */
void igt_export_device(void);
/* Skips if the owner has turned the module's "accel" or "display" off. */
void igt_require_switched_on(const char *parameter);
/* Skips unless it has a display function. */
void igt_require_display(void);

/* Its debugfs directory, allocated. Skips if that cannot be reached. */
char *igt_debugfs(void);

/* Opens vgem's node, as an example of another driver, or skips. */
int igt_open_vgem(void);

void igt_require_root(void);
/* Becomes the user nobody, without capabilities. */
void igt_drop_root(void);

#endif
