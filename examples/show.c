// SPDX-License-Identifier: MIT
/*
 * loonggpu-show: has the GPU copy a picture from system memory into a buffer in
 * VRAM, which it shares with the display as a dma-buf.
 */

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common.h"
#include "screen.h"

#define MAX_SIDE	4096
#define MAX_HEADER	4096
#define OWN_SIDE	256
#define BACKGROUND	0x202830
#define PIXEL		sizeof(uint32_t)
#define PITCH_ALIGN	256

static const char usage[] =
	"usage: loonggpu-show [FILE]\n"
	"Has the GPU copy a picture to the middle of the screen, where it stays until the\n"
	"program is ended. FILE is a binary PPM of at most 4096x4096 pixels with 8-bit\n"
	"channels; - is standard input. $LOONGGPU_DEVICE chooses among several GPUs.\n";

struct picture {
	uint32_t width, height;
	uint32_t *pixels;
};

static struct picture new_picture(uint32_t width, uint32_t height)
{
	struct picture picture = { width, height, calloc(width * height, PIXEL) };

	if (!picture.pixels)
		err(EXIT_FAILURE, "no room for the picture");
	return picture;
}

static struct picture own_picture(void)
{
	struct picture picture = new_picture(OWN_SIDE, OWN_SIDE);

	for (uint32_t y = 0; y < OWN_SIDE; y++)
		for (uint32_t x = 0; x < OWN_SIDE; x++)
			picture.pixels[y * OWN_SIDE + x] = x << 16 | y << 8 | (x ^ y);
	return picture;
}

/* Takes a number and the one space after it. Returns 0 for anything else, or a huge one. */
static uint32_t read_number(FILE *file)
{
	bool in_comment = false;
	uint32_t number = 0;

	for (int count = 0, c; count < MAX_HEADER && (c = getc(file)) != EOF; count++) {
		if (in_comment || c == '#')
			in_comment = c != '\n';
		else if (isdigit(c) && number <= MAX_SIDE)
			number = 10 * number + c - '0';
		else if (!isspace(c))
			break;
		if (number && !in_comment && isspace(c))
			return number;
	}
	return 0;
}

static struct picture read_ppm(const char *path)
{
	FILE *file = strcmp(path, "-") != 0 ? fopen(path, "rb") : stdin;
	struct picture picture;
	uint32_t width, height;
	uint8_t bytes[3];

	if (!file)
		err(EXIT_USAGE, "%s", path);
	if (fread(bytes, 2, 1, file) != 1 || memcmp(bytes, "P6", 2) != 0)
		errx(EXIT_USAGE, "%s: %s", path,
		     ferror(file) ? strerror(errno) : "not a binary PPM");
	width = read_number(file);
	height = width ? read_number(file) : 0;
	if (!height || width > MAX_SIDE || height > MAX_SIDE)
		errx(EXIT_USAGE, "%s: the size is not from 1x1 to %dx%d", path, MAX_SIDE, MAX_SIDE);
	if (read_number(file) != UINT8_MAX)
		errx(EXIT_USAGE, "%s: the channels do not have 8 bits", path);

	picture = new_picture(width, height);
	for (uint32_t i = 0; i < width * height; i++) {
		if (fread_unlocked(bytes, sizeof(bytes), 1, file) != 1)
			errx(EXIT_USAGE, "%s: the pixels end early", path);
		picture.pixels[i] = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
	}
	fclose(file);
	return picture;
}

/* Narrows a surface of @width by @height to its middle @part_width by @part_height. */
static struct lgpu_surface middle(struct lgpu_surface surface, uint32_t width, uint32_t height,
				  uint32_t part_width, uint32_t part_height)
{
	surface.offset = (height - part_height) / 2 * surface.pitch +
			 (width - part_width) / 2 * PIXEL;
	return surface;
}

static void draw(struct lgpu_device *gpu, const struct picture *picture,
		 const drmModeModeInfo *mode, struct lgpu_surface frame)
{
	uint32_t width = picture->width < mode->hdisplay ? picture->width : mode->hdisplay;
	uint32_t height = picture->height < mode->vdisplay ? picture->height : mode->vdisplay;
	struct lgpu_surface source = { .pitch = picture->width * PIXEL };
	size_t size = (size_t)source.pitch * picture->height;
	struct lgpu_context *context;
	struct lgpu_fence fence;
	struct lgpu_job *job;
	void *memory;

	check(lgpu_bo_create(gpu, size, LOONGGPU_GEM_DOMAIN_GTT, 0, &source.bo),
	      "allocate system memory");
	check(lgpu_bo_map(source.bo, &memory), "map a buffer");
	memcpy(memory, picture->pixels, size);

	source = middle(source, picture->width, picture->height, width, height);
	frame = middle(frame, mode->hdisplay, mode->vdisplay, width, height);

	check(lgpu_context_create(gpu, LOONGGPU_CTX_PRIORITY_NORMAL, &context), "create a context");
	check(lgpu_job_create(context, LOONGGPU_HW_IP_DMA, &job), "use the DMA engine");
	lgpu_job_fill(job, frame.bo, 0, lgpu_bo_size(frame.bo), BACKGROUND);
	lgpu_job_transfer(job, LGPU_TRANSFER_COPY, &frame, &source, width, height);
	check(lgpu_job_submit(job, &fence), "submit the job");
	check(lgpu_fence_wait(&fence, LGPU_FOREVER), "finish the job");

	lgpu_job_free(job);
	lgpu_context_free(context);
	lgpu_bo_free(source.bo);
}

int main(int argc, char **argv)
{
	const char *path = only_operand(argc, argv, usage);
	struct picture picture = path ? read_ppm(path) : own_picture();
	struct lgpu_device *gpu = open_gpu();
	struct screen screen = open_screen(gpu);
	struct lgpu_surface frame = {};

	frame.pitch = (screen.mode->hdisplay * PIXEL + PITCH_ALIGN - 1) / PITCH_ALIGN * PITCH_ALIGN;
	check(lgpu_bo_create(gpu, (uint64_t)frame.pitch * screen.mode->vdisplay,
			     LOONGGPU_GEM_DOMAIN_VRAM, 0, &frame.bo), "allocate VRAM");
	draw(gpu, &picture, screen.mode, frame);
	free(picture.pixels);
	light_screen(&screen, add_framebuffer(&screen, frame));

	printf("Display: the GPU copied a picture of %ux%u to the %s screen on %s-%u\n",
	       picture.width, picture.height, screen.mode->name,
	       drmModeGetConnectorTypeName(screen.connector->connector_type),
	       screen.connector->connector_type_id);
	fflush(stdout);
	/* The kernel gives the screen back to the console when the process ends. */
	pause();
	return EXIT_SUCCESS;
}
