/* SPDX-License-Identifier: MIT */
#ifndef LGPU_KERNEL_H
#define LGPU_KERNEL_H

#include "lgpu_compute.h"

struct lgpu_kernel {
	struct lgpu_bo *code;
	struct lgpu_resources resources;
};

#endif
