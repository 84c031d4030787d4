// SPDX-License-Identifier: MIT
/*
 * loonggpu-roundtrip: has the GPU copy a file into VRAM and back, compares
 * every byte, and then has the graphics ring write a word.
 */

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common.h"

#define MAX_MIB		64
#define MAX_BYTES	((size_t)MAX_MIB << 20)
#define WORD		sizeof(uint32_t)
#define MARK		0x4c475055U

static const char usage[] =
	"usage: loonggpu-roundtrip FILE\n"
	"Has the GPU copy FILE (at most 64 MiB; - is standard input) into VRAM and back,\n"
	"and checks every byte. $LOONGGPU_DEVICE chooses among several GPUs.\n";

/* Reads to the end, because pipes and the files of /proc do not tell their size. */
static uint8_t *read_file(const char *path, size_t *size)
{
	FILE *file = strcmp(path, "-") != 0 ? fopen(path, "rb") : stdin;
	uint8_t *data = malloc(MAX_BYTES + 1);

	if (!file || !data)
		err(EXIT_USAGE, "%s", path);
	*size = fread(data, 1, MAX_BYTES + 1, file);
	if (ferror(file))
		err(EXIT_USAGE, "%s", path);
	if (*size > MAX_BYTES)
		errx(EXIT_USAGE, "%s: larger than the limit of %d MiB", path, MAX_MIB);
	fclose(file);
	return data;
}

static struct lgpu_bo *system_buffer(struct lgpu_device *gpu, size_t size, void **memory)
{
	struct lgpu_bo *bo;

	check(lgpu_bo_create(gpu, size, LOONGGPU_GEM_DOMAIN_GTT, 0, &bo), "allocate system memory");
	check(lgpu_bo_map(bo, memory), "map a buffer");
	return bo;
}

static void run(struct lgpu_job *job)
{
	struct lgpu_fence fence;

	check(lgpu_job_submit(job, &fence), "submit the job");
	check(lgpu_fence_wait(&fence, LGPU_FOREVER), "finish the job");
	lgpu_job_reset(job);
}

static void compare(const uint8_t *found, const uint8_t *expected, size_t size)
{
	if (!memcmp(found, expected, size))
		return;
	for (size_t i = 0; i < size; i++)
		if (found[i] != expected[i])
			errx(EXIT_FAILURE, "byte %zu came back as %#04x, not %#04x", i, found[i],
			     expected[i]);
}

static void round_trip(struct lgpu_device *gpu, struct lgpu_context *context, const uint8_t *data,
		       size_t size)
{
	size_t padded = (size + WORD - 1) / WORD * WORD;
	struct lgpu_bo *staging, *vram;
	struct lgpu_job *job;
	void *memory;

	staging = system_buffer(gpu, padded, &memory);
	check(lgpu_bo_create(gpu, padded, LOONGGPU_GEM_DOMAIN_VRAM,
			     LOONGGPU_GEM_CREATE_NO_CPU_ACCESS, &vram), "allocate VRAM");
	check(lgpu_job_create(context, LOONGGPU_HW_IP_DMA, &job), "use the DMA engine");

	/* Both destinations are spoilt first, or a lost copy of zeros would go unseen. */
	memcpy(memory, data, size);
	lgpu_job_fill(job, vram, 0, padded, MARK);
	run(job);
	lgpu_job_copy(job, vram, 0, staging, 0, padded);
	run(job);

	for (size_t i = 0; i < padded / WORD; i++)
		((uint32_t *)memory)[i] ^= UINT32_MAX;
	lgpu_job_copy(job, staging, 0, vram, 0, padded);
	run(job);
	compare(memory, data, size);

	lgpu_job_free(job);
	lgpu_bo_free(vram);
	lgpu_bo_free(staging);
}

static void graphics_write(struct lgpu_device *gpu, struct lgpu_context *context)
{
	struct lgpu_job *job;
	uint32_t *word;
	struct lgpu_bo *bo = system_buffer(gpu, WORD, (void **)&word);

	check(lgpu_job_create(context, LOONGGPU_HW_IP_GFX, &job), "use the graphics engine");
	lgpu_job_write(job, bo, 0, MARK);
	run(job);
	if (*word != MARK)
		errx(EXIT_FAILURE, "the graphics ring wrote %#x, not %#x", *word, MARK);
	lgpu_job_free(job);
	lgpu_bo_free(bo);
}

int main(int argc, char **argv)
{
	const char *path = only_operand(argc, argv, usage);
	struct lgpu_context *context;
	struct lgpu_device *gpu;
	uint8_t *data;
	size_t size;

	if (!path) {
		fputs(usage, stderr);
		return EXIT_USAGE;
	}
	data = read_file(path, &size);
	gpu = open_gpu();
	check(lgpu_context_create(gpu, LOONGGPU_CTX_PRIORITY_NORMAL, &context), "create a context");

	if (size) {
		round_trip(gpu, context, data, size);
		printf("DMA engine: copied %zu bytes of %s into VRAM and back; all are equal\n",
		       size, path);
	} else {
		printf("DMA engine: %s is empty, so there is nothing to copy\n", path);
	}
	graphics_write(gpu, context);
	printf("Graphics ring: wrote %#x, and the CPU read it back\n", MARK);

	lgpu_context_free(context);
	lgpu_device_close(gpu);
	free(data);
	return EXIT_SUCCESS;
}
