// SPDX-License-Identifier: MIT
/* cc first.c $(pkg-config --cflags --libs loonggpu) */
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <lgpu.h>

#define CHECK(call) do { errno = -(call); if (errno) err(1, #call); } while (0)

int main(void)
{
	struct lgpu_device *gpu;
	struct lgpu_context *context;
	struct lgpu_bo *buffer;
	struct lgpu_job *job;
	struct lgpu_fence fence;
	uint32_t *words;

	CHECK(lgpu_device_open(NULL, &gpu));
	CHECK(lgpu_context_create(gpu, LOONGGPU_CTX_PRIORITY_NORMAL, &context));
	CHECK(lgpu_bo_create(gpu, 4096, LOONGGPU_GEM_DOMAIN_VRAM, 0, &buffer));

	CHECK(lgpu_job_create(context, LOONGGPU_HW_IP_DMA, &job));
	CHECK(lgpu_job_fill(job, buffer, 0, 4096, 0xc0ffee));
	CHECK(lgpu_job_submit(job, &fence));
	CHECK(lgpu_fence_wait(&fence, LGPU_FOREVER));

	CHECK(lgpu_bo_map(buffer, (void **)&words));
	printf("The %s wrote %#x\n", lgpu_device_info(gpu)->family_name, words[1023]);
	return 0;
}
