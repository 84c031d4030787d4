/* SPDX-License-Identifier: MIT */
#ifndef LGPU_NODES_H
#define LGPU_NODES_H

#include "device.h"

/* Whether @fd is a DRM node, and so may be sent DRM's ioctls. */
bool lgpu_is_drm_node(int fd);
/* Fills in the PCI address and the render node, as far as they can be known. */
int lgpu_device_locate(struct lgpu_device *device);

#endif
