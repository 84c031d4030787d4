// SPDX-License-Identifier: MIT
/* The primary plane: formats, pitches, panning and tiling, judged pixel for pixel. */

#include "igt.h"
#include "igt_kms.h"

static const struct {
	const char *name;
	uint32_t fourcc;
	uint32_t bytes;
} formats[] = {
	{ "xrgb8888", DRM_FORMAT_XRGB8888, 4 },
	{ "argb8888", DRM_FORMAT_ARGB8888, 4 },
	{ "rgb565", DRM_FORMAT_RGB565, 2 },
};

/* The shortest burst, and so the step of addresses and pitches. */
#define BURST_BYTES	32
#define PAN_ROOM	128

static void assert_pans(const struct igt_output *output, const struct igt_fb *fb, uint32_t x,
			uint32_t y)
{
	igt_assert_ok(igt_output_try_pan(output, fb, x, y));
	igt_assert_picture(output->head, igt_output_view(output, fb, x, y));
}

static struct igt_fb *roomy_fb(const struct igt_output *output, uint32_t format, bool tiled)
{
	return igt_fb_new(output->fd, output->mode.hdisplay + PAN_ROOM,
			  output->mode.vdisplay + PAN_ROOM, format, .tiled = tiled);
}

static void test_format(uint32_t format, uint32_t bytes)
{
	struct igt_output *output = igt_output_open();

	for (int tiled = 0; tiled < 2; tiled++) {
		struct igt_fb *fb = roomy_fb(output, format, tiled);

		igt_output_light(output, fb);
		igt_assert_shows(output, fb);
		if (tiled)
			assert_pans(output, fb, 8, 4);
		else
			assert_pans(output, fb, BURST_BYTES / bytes, 1);
	}
}

static void test_bursts(void)
{
	struct igt_output *output = igt_output_open();
	struct igt_fb *fb = roomy_fb(output, DRM_FORMAT_XRGB8888, false);

	igt_output_light(output, fb);
	assert_pans(output, fb, 16, 0);
	assert_pans(output, fb, 32, 77);
	assert_pans(output, fb, PAN_ROOM, PAN_ROOM);

	fb = igt_output_fb(output, .pitch = 4 * output->mode.hdisplay + BURST_BYTES, .key = 1);
	assert_pans(output, fb, 0, 0);
	fb = igt_output_fb(output, .offset = 3 * BURST_BYTES, .key = 2);
	assert_pans(output, fb, 0, 0);
}

static void test_front_buffer(void)
{
	struct igt_output *output = igt_output_open();
	struct igt_fb *fb = igt_output_fb(output);

	igt_output_light(output, fb);
	igt_assert_shows(output, fb);
	fb->key++;
	igt_fb_paint(fb, fb->memory);
	igt_assert_shows(output, fb);

	/* Without its plane the pipe goes on, in black. */
	assert_pans(output, NULL, 0, 0);
	assert_pans(output, fb, 0, 0);
}

static int try_primary_with(const struct igt_output *output, const struct igt_fb *fb,
			    const char *property, uint64_t value)
{
	struct igt_commit commit = igt_commit_begin(output->fd);

	igt_commit_primary(commit, output, fb, 0, 0);
	igt_commit_set(commit, output->primary, property, value);
	return igt_commit_try(commit, 0);
}

static void test_refusals(void)
{
	struct igt_output *output = igt_output_open();
	struct igt_fb *fb = roomy_fb(output, DRM_FORMAT_XRGB8888, false);
	struct igt_fb *tiled = roomy_fb(output, DRM_FORMAT_XRGB8888, true);
	struct igt_fb other = *fb;

	igt_output_light(output, fb);

	igt_assert_err(igt_output_try_pan(output, fb, 1, 0), EINVAL);
	igt_assert_err(igt_output_try_pan(output, fb, 0, PAN_ROOM + 1), ENOSPC);
	igt_assert_err(igt_output_try_pan(output, tiled, 4, 0), EINVAL);
	igt_assert_err(igt_output_try_pan(output, tiled, 0, 2), EINVAL);
	igt_assert_err(try_primary_with(output, fb, "CRTC_X", 8), EINVAL);
	igt_assert_err(try_primary_with(output, fb, "SRC_W", output->mode.hdisplay / 2 << 16),
		       ERANGE);
	igt_gem_set_tiling(output->fd, tiled->handle, 3);
	igt_assert_err(igt_output_try_pan(output, tiled, 0, 0), EINVAL);

	other.width = output->mode.hdisplay;
	other.pitch = 4 * other.width + 4;
	igt_assert_ok(igt_fb_try_add(output->fd, &other));
	igt_assert_err(igt_output_try_pan(output, &other, 0, 0), EINVAL);
	other = *fb;
	other.format = DRM_FORMAT_RGB888;
	igt_assert_err(igt_fb_try_add(output->fd, &other), EINVAL);

	if (igt_has_emulator())
		igt_assert_shows(output, fb);
}

/* As X places a monitor to the right of, or below, one of an odd size. */
static void test_legacy_origin(uint32_t format, bool tiled, uint32_t x_step, uint32_t y_step)
{
	static const uint32_t origins[][2] = { { 900, 0 }, { 803, 0 }, { 1050, 7 }, { 1024, 0 } };
	struct igt_output *output = igt_output_open();
	struct igt_fb *fb = igt_fb_new(output->fd, output->mode.hdisplay + 1056,
				       output->mode.vdisplay + 8, format, .tiled = tiled);
	struct igt_fb *cursor = igt_fb_new_cursor(output->fd, 64);
	int fd = output->fd;

	igt_output_light(output, fb);
	igt_assert_ok(drmModeSetCursor(fd, output->crtc, cursor->handle, 64, 64));
	igt_assert_ok(drmModeMoveCursor(fd, output->crtc, 100, 50));

	for (size_t i = 0; i < ARRAY_SIZE(origins); i++) {
		uint32_t x = origins[i][0], y = origins[i][1];
		int left = (int)(x % x_step), up = (int)(y % y_step);
		/* Where it was, then only just on the screen, then back. */
		const int places[] = { 100, -63 - left, 100 };

		igt_assert_ok(drmModeSetCrtc(fd, output->crtc, fb->id, x, y, &output->connector, 1,
					     &output->mode));
		igt_assert_eq(drmModeGetCrtc(fd, output->crtc)->x, x);

		/* The cursor stays over the pixel of the framebuffer that the client means. */
		for (size_t j = 0; j < (i ? 1 : ARRAY_SIZE(places)); j++) {
			struct igt_image expected = igt_output_view(output, fb, x - left, y - up);

			if (j) {
				igt_assert_ok(drmModeMoveCursor(fd, output->crtc, places[j], 50));
				igt_assert_ok(drmModePageFlip(fd, output->crtc, fb->id,
							      DRM_MODE_PAGE_FLIP_EVENT, NULL));
				igt_output_wait_flip(output);
			}
			igt_image_add_cursor(&expected, cursor, places[j] + left, 50 + up);
			igt_assert_picture(output->head, expected);
		}
	}

	/* An atomic client gets the pixels that it asks for, or an error. */
	igt_assert_err(igt_output_try_pan(output, fb, 1050, 7), EINVAL);
}

igt_main
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		igt_subtest("%s", formats[i].name)
			test_format(formats[i].fourcc, formats[i].bytes);
	igt_subtest("bursts")
		test_bursts();
	igt_subtest("front-buffer")
		test_front_buffer();
	igt_subtest("legacy-origin")
		test_legacy_origin(DRM_FORMAT_XRGB8888, false, 8, 1);
	igt_subtest("legacy-origin-tiled")
		test_legacy_origin(DRM_FORMAT_XRGB8888, true, 8, 4);
	igt_slow_subtest("legacy-origin-rgb565")
		test_legacy_origin(DRM_FORMAT_RGB565, false, 16, 1);
	igt_subtest("refusals")
		test_refusals();
}
