/* SPDX-License-Identifier: MIT */
/* One launch of a compute kernel, and its limits. lgpu_compute.h makes all of this public. */
#ifndef LOONGGPU_ENCODE_LAUNCH_H
#define LOONGGPU_ENCODE_LAUNCH_H

#include <stdint.h>

#define LGPU_PRESET_SGPRS		14
#define LGPU_PRESET_VGPRS		3
#define LGPU_MAX_SGPRS			102
#define LGPU_MAX_VGPRS			252
#define LGPU_MAX_SHARED_BYTES		(128 * 1024)
#define LGPU_MAX_GROUP_ITEMS		1024
#define LGPU_MAX_GROUPS			65535	/* along each axis */
#define LGPU_MAX_ARGUMENT_BYTES		4096

#define LGPU_KERNEL_FLUSH_DENORMALS	(1U << 0)

/* What a kernel uses. It must not name registers beyond these counts. */
struct lgpu_resources {
	uint32_t sgprs, vgprs;
	uint32_t shared_bytes;	/* for each workgroup */
	uint32_t flags;		/* LGPU_KERNEL_* */
};

/* In work-items; 1 for an axis that is not used. @global is a multiple of @local, and may be 0. */
struct lgpu_grid {
	uint32_t global[3];
	uint32_t local[3];
};

#define LGPU_DISPATCH_DWORDS		48
#define LGPU_DESCRIPTOR_DWORDS		24

struct lgpu_dispatch {
	struct lgpu_grid grid;
	struct lgpu_resources resources;
	/* GPU addresses. */
	uint64_t code;		/* a multiple of 8; keep a page mapped after its end */
	uint64_t arguments;
	uint64_t descriptor;	/* a multiple of 32 */
	uint64_t signal;	/* a multiple of 64; the GPU lowers its first 64 bits by one */
};

#endif
