// SPDX-License-Identifier: MIT
/* Compute kernels in GPU memory. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <loonggpu-builders/dispatch.h>
#include <loonggpu-encode/dispatch.h>
#include <loonggpu-isa/hazard.h>

#include "device.h"
#include "kernel.h"

#define INSTRUCTION_BYTES	8
#define MAX_CODE_BYTES		(1U << 30)

static int check_resources(const struct lgpu_resources *resources)
{
	const struct lgpu_dispatch trial = { .grid.local = { 1, 1, 1 }, .resources = *resources };
	uint32_t stream[LGPU_DISPATCH_DWORDS], descriptor[LGPU_DESCRIPTOR_DWORDS];

	return lgpu_dispatch_encode(&trial, stream, descriptor);
}

/* A launch grants registers in whole units, and code that fits in those runs. */
static int check_registers(const void *code, size_t size, const struct lgpu_resources *resources)
{
	uint32_t sgprs = max_u64(resources->sgprs, LGPU_PRESET_SGPRS);
	uint32_t vgprs = max_u64(resources->vgprs, LGPU_PRESET_VGPRS);
	struct lgisa_register_counts needed;
	int ret = lgisa_count_registers(code, size / INSTRUCTION_BYTES, &needed);

	if (!ret && (needed.sgprs > roundup(sgprs, LGPU_SGPR_UNIT) ||
		     needed.vgprs > roundup(vgprs, LGPU_VGPR_UNIT)))
		return -EINVAL;
	return ret;
}

int lgpu_kernel_create(struct lgpu_device *device, const void *code, size_t size,
		       const struct lgpu_resources *resources, struct lgpu_kernel **kernel)
{
	struct lgpu_kernel *made;
	void *memory;
	int ret;

	if (lgpu_is_inherited(device))
		return -ESTALE;
	if (!size || size % INSTRUCTION_BYTES || size > MAX_CODE_BYTES ||
	    check_resources(resources))
		return -EINVAL;
	if (!lgpu_is_lg2(device))
		return -ENODEV;
	ret = check_registers(code, size, resources);
	if (ret)
		return ret;
	made = calloc(1, sizeof(*made));
	if (!made)
		return -ENOMEM;
	made->resources = *resources;
	made->resources.sgprs = max_u64(resources->sgprs, LGPU_PRESET_SGPRS);
	made->resources.vgprs = max_u64(resources->vgprs, LGPU_PRESET_VGPRS);

	/* Instruction fetch runs ahead by up to a page. */
	ret = lgpu_bo_create(device, size + device->info.va_alignment, LOONGGPU_GEM_DOMAIN_GTT,
			     LOONGGPU_GEM_CREATE_EXPLICIT_SYNC, &made->code);
	if (!ret)
		ret = lgpu_bo_map(made->code, &memory);
	if (ret) {
		lgpu_kernel_free(made);
		return ret;
	}
	memcpy(memory, code, size);
	lgpu_bo_unmap(made->code);
	*kernel = made;
	return 0;
}

void lgpu_kernel_free(struct lgpu_kernel *kernel)
{
	if (kernel)
		lgpu_bo_free(kernel->code);
	free(kernel);
}

int lgpu_dispatch_encode(const struct lgpu_dispatch *dispatch, uint32_t *stream,
			 uint32_t *descriptor)
{
	return lgenc_dispatch(dispatch, stream, descriptor);
}
