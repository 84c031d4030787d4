// SPDX-License-Identifier: MIT
/* The cursor plane, blended over the picture at every edge of the screen. */

#include "igt.h"
#include "igt_kms.h"

struct scene {
	struct igt_output *output;
	struct igt_fb *fb, *cursor;
};

static struct scene light_scene(uint32_t cursor_size)
{
	struct scene scene = { .output = igt_output_open() };

	scene.fb = igt_output_fb(scene.output);
	scene.cursor = igt_fb_new_cursor(scene.output->fd, cursor_size);
	igt_output_light(scene.output, scene.fb);
	return scene;
}

static int try_place(const struct scene *scene, const struct igt_fb *cursor, int x, int y)
{
	struct igt_commit commit = igt_commit_begin(scene->output->fd);

	igt_commit_cursor(commit, scene->output, cursor, x, y);
	return igt_commit_try(commit, 0);
}

static void assert_cursor_at(const struct scene *scene, int x, int y)
{
	struct igt_image expected = igt_output_view(scene->output, scene->fb, 0, 0);

	igt_image_add_cursor(&expected, scene->cursor, x, y);
	igt_assert_picture(scene->output->head, expected);
}

static void place(const struct scene *scene, int x, int y)
{
	igt_assert_ok(try_place(scene, scene->cursor, x, y));
	assert_cursor_at(scene, x, y);
}

/* In the middle, and with only @visible pixels inside each edge and corner. */
static void go_round(const struct scene *scene, int visible)
{
	int before = visible - (int)scene->cursor->width;
	const int xs[] = { before, 301, scene->output->mode.hdisplay - visible };
	const int ys[] = { before, 203, scene->output->mode.vdisplay - visible };

	for (size_t i = 0; i < 9; i++)
		place(scene, xs[i % 3], ys[i / 3]);
}

static void test_edges(void)
{
	struct scene scene = light_scene(64);

	go_round(&scene, 23);
}

static void test_all_overhangs(uint32_t size)
{
	struct scene scene = light_scene(size);

	go_round(&scene, 0);
	go_round(&scene, 1);
	go_round(&scene, size - 1);
	go_round(&scene, size);
}

static void test_small_and_hidden(void)
{
	struct scene scene = light_scene(32);

	place(&scene, -31, 100);
	place(&scene, 100, scene.output->mode.vdisplay - 5);
	/* These would come back into view if the position wrapped. */
	place(&scene, 4096 + 10, 10);
	place(&scene, -70, -70);
	igt_assert_ok(try_place(&scene, scene.cursor, 10, 10));
	igt_assert_ok(try_place(&scene, NULL, 0, 0));
	igt_assert_shows(scene.output, scene.fb);
}

/* The old ioctls return at once, and take effect with a later frame. */
static void test_legacy(void)
{
	struct scene scene = light_scene(64);
	const struct igt_output *output = scene.output;

	igt_assert_ok(drmModeSetCursor(output->fd, output->crtc, scene.cursor->handle, 64, 64));
	for (int step = 0; step <= 100; step++)
		igt_assert_ok(drmModeMoveCursor(output->fd, output->crtc, 90 - step, 2 * step));
	igt_output_wait_vblanks(output, 2);
	assert_cursor_at(&scene, -10, 200);

	igt_output_set_active(output, false);
	igt_output_set_active(output, true);
	assert_cursor_at(&scene, -10, 200);
}

static void test_refusals(void)
{
	struct scene scene = light_scene(64);
	int fd = scene.output->fd;
	const struct igt_fb *misfits[] = {
		igt_fb_new_cursor(fd, 48),
		igt_fb_new_cursor(fd, 128),
		igt_fb_new(fd, 64, 32, DRM_FORMAT_ARGB8888),
		igt_fb_new(fd, 64, 64, DRM_FORMAT_RGB565),
		igt_fb_new(fd, 64, 64, DRM_FORMAT_ARGB8888, .pitch = 512),
		igt_fb_new(fd, 64, 64, DRM_FORMAT_ARGB8888, .tiled = true),
	};

	for (size_t i = 0; i < ARRAY_SIZE(misfits); i++)
		igt_assert_err(try_place(&scene, misfits[i], 0, 0), EINVAL);
}

igt_main
{
	igt_subtest("edges")
		test_edges();
	for (uint32_t size = 32; size <= 64; size *= 2)
		igt_slow_subtest("all-overhangs-%u", size)
			test_all_overhangs(size);
	igt_subtest("small-and-hidden")
		test_small_and_hidden();
	igt_subtest("legacy")
		test_legacy();
	igt_subtest("refusals")
		test_refusals();
}
