// SPDX-License-Identifier: MIT
/*
 * loonggpu-cube: spins a cube on the screen. For each frame the 2D engine clears
 * the picture and the depth, the 3D pipeline draws, and the display flips.
 */

#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <lgpu_blit.h>

#include "common.h"
#include "cube.h"
#include "screen.h"

#define PIXEL		sizeof(uint32_t)
#define FRAMES		2

static const char usage[] =
	"usage: loonggpu-cube [--frames N] [--mode WIDTHxHEIGHT]\n"
	"Spins a textured, depth-tested cube on the screen, for N frames or until the\n"
	"program is ended. It needs an LG200 or later. $LOONGGPU_DEVICE chooses among\n"
	"several GPUs.\n";

struct frame {
	struct lgpu_image image;
	uint32_t framebuffer;
	struct lgpu_job *clear;
};

struct spinner {
	struct lgpu_device *gpu;
	struct lgpu_context *context;
	struct screen screen;
	struct frame frames[FRAMES];
	struct lgpu_image depth;
	struct lgpu_bo *arena;
	struct lgpu_job *job;
	struct cube cube;
};

static struct lgpu_image new_image(struct lgpu_device *gpu, struct draw_surface *surface)
{
	struct lgpu_image image = {
		.width = surface->width,
		.height = surface->height,
		.pitch = surface->pitch * PIXEL,
		.format = LGPU_FORMAT_ARGB8888,
	};

	check(lgpu_bo_create(gpu, draw_surface_size(surface, PIXEL), LOONGGPU_GEM_DOMAIN_VRAM, 0,
			     &image.bo), "allocate VRAM");
	surface->address = lgpu_bo_address(image.bo);
	return image;
}

static void set_up(struct spinner *s)
{
	uint32_t width = s->screen.mode->hdisplay, height = s->screen.mode->vdisplay;
	struct draw_surface target = draw_surface(width, height, LGPU_SURFACE_RGBA, false);
	struct draw_surface depth = draw_surface(width, height, LGPU_SURFACE_D24S8, false);
	const struct lgpu_rect whole = { 0, 0, width, height };
	struct draw_arena arena = { .size = CUBE_ARENA_BYTES };

	check(lgpu_context_create(s->gpu, LOONGGPU_CTX_PRIORITY_NORMAL, &s->context),
	      "create a context");
	check(lgpu_job_create(s->context, LOONGGPU_HW_IP_GFX, &s->job), "use the graphics engine");
	s->depth = new_image(s->gpu, &depth);
	for (struct frame *frame = s->frames; frame < s->frames + FRAMES; frame++) {
		struct lgpu_surface shared = { .pitch = target.pitch * PIXEL };

		frame->image = new_image(s->gpu, &target);
		shared.bo = frame->image.bo;
		frame->framebuffer = add_framebuffer(&s->screen, shared);
		check(lgpu_job_create(s->context, LOONGGPU_HW_IP_BPIPE, &frame->clear),
		      "use the 2D engine");
		lgpu_blit_fill(frame->clear, &frame->image, &whole, CUBE_BACKGROUND);
		lgpu_blit_fill(frame->clear, &s->depth, &whole, CUBE_FAR_DEPTH);
	}

	check(lgpu_bo_create(s->gpu, arena.size, LOONGGPU_GEM_DOMAIN_GTT, 0, &s->arena),
	      "allocate system memory");
	check(lgpu_bo_map(s->arena, &arena.memory), "map a buffer");
	arena.address = lgpu_bo_address(s->arena);
	target.bgra = true;
	cube_init(&s->cube, &arena, &target, &depth);
}

static void render(struct spinner *s, const struct frame *frame, float seconds)
{
	uint32_t record[DRAW_DWORDS];
	struct lgpu_fence fence;

	*s->cube.pose = cube_pose(seconds, frame->image.width, frame->image.height);
	s->cube.draw.target.address = lgpu_bo_address(frame->image.bo);
	draw_record(&s->cube.draw, record);

	check(lgpu_job_submit(frame->clear, &fence), "clear the frame");
	lgpu_job_reset(s->job);
	lgpu_job_after(s->job, &fence);
	lgpu_job_use(s->job, s->arena);
	lgpu_job_use(s->job, s->depth.bo);
	lgpu_job_use(s->job, frame->image.bo);
	lgpu_job_emit(s->job, record, DRAW_DWORDS);
	check(lgpu_job_submit(s->job, &fence), "submit the draw");
	check(lgpu_fence_wait(&fence, LGPU_FOREVER), "finish the draw");
}

static void flip(const struct screen *screen, uint32_t framebuffer)
{
	drmEventContext events = { .version = DRM_EVENT_CONTEXT_VERSION };

	check(drmModePageFlip(screen->fd, screen->crtc, framebuffer, DRM_MODE_PAGE_FLIP_EVENT,
			      NULL),
	      "show the frame");
	if (drmHandleEvent(screen->fd, &events))
		err(EXIT_FAILURE, "cannot wait for the display");
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void spin(struct spinner *s, uint64_t frames)
{
	double start = now();

	for (uint64_t count = 0; count < frames; count++) {
		const struct frame *frame = &s->frames[count % FRAMES];

		render(s, frame, now() - start);
		(count ? flip : light_screen)(&s->screen, frame->framebuffer);
	}
	printf("The %s drew %" PRIu64 " frames of %s, %.1f a second\n",
	       lgpu_device_info(s->gpu)->family_name, frames, s->screen.mode->name,
	       (double)frames / (now() - start));
}

static void choose_mode(struct screen *screen, const char *name)
{
	for (int i = 0; i < screen->connector->count_modes; i++) {
		screen->mode = &screen->connector->modes[i];
		if (!strcmp(screen->mode->name, name))
			return;
	}
	errx(EXIT_USAGE, "the monitor has no mode '%s'", name);
}

static uint64_t parse_frames(const char *text)
{
	char *end;
	uint64_t frames = strtoull(text, &end, 10);

	if (!isdigit((unsigned char)*text) || *end || !frames || frames > UINT32_MAX)
		errx(EXIT_USAGE, "--frames takes a number from 1 to %" PRIu32 ", not '%s'",
		     UINT32_MAX, text);
	return frames;
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "frames", required_argument, NULL, 'f' },
		{ "mode", required_argument, NULL, 'm' },
		{ "version", no_argument, NULL, 'V' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	static struct spinner spinner;
	uint64_t frames = UINT64_MAX;
	const char *mode = NULL;
	int option;

	while ((option = getopt_long(argc, argv, "h", options, NULL)) == 'f' || option == 'm') {
		if (option == 'f')
			frames = parse_frames(optarg);
		else
			mode = optarg;
	}
	if (option == 'V')
		exit_with_version();
	if (option != -1 || optind < argc) {
		fputs(usage, option == 'h' ? stdout : stderr);
		return option == 'h' ? EXIT_SUCCESS : EXIT_USAGE;
	}

	spinner.gpu = open_gpu();
	if (lgpu_device_info(spinner.gpu)->gpu->family < LOONGGPU_GPU_FAMILY_LG200)
		errx(EXIT_FAILURE, "the 3D pipeline of the %s is not documented",
		     lgpu_device_info(spinner.gpu)->family_name);
	spinner.screen = open_screen(spinner.gpu);
	if (mode)
		choose_mode(&spinner.screen, mode);
	set_up(&spinner);
	spin(&spinner, frames);
	return EXIT_SUCCESS;
}
