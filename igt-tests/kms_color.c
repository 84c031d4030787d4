// SPDX-License-Identifier: MIT
/* The gamma table and the range of levels, judged by what the monitor makes of the signal. */

#include "igt.h"
#include "igt_kms.h"
#include "igt_recovery.h"

#define LUT_SIZE	256

enum broadcast_rgb { AUTOMATIC, FULL, LIMITED };

/* The share of red, green and blue that a table lets through. */
static const double daylight[] = { 1, 1, 1 }, night[] = { 1, 0.8, 0.4 }, dim[] = { 0.2, 0.6, 0.8 };

static int try_gamma(const struct igt_output *output, const double *gains, size_t size)
{
	struct igt_commit commit = igt_commit_begin(output->fd);
	struct drm_color_lut lut[LUT_SIZE + 1];
	uint32_t blob = 0;

	for (size_t i = 0; i < size; i++)
		lut[i] = (struct drm_color_lut){
			(int)(257 * (double)i * gains[0]), (int)(257 * (double)i * gains[1]),
			(int)(257 * (double)i * gains[2]),
		};
	if (size)
		igt_assert_ok(drmModeCreatePropertyBlob(output->fd, lut, size * sizeof(*lut),
							&blob));
	igt_commit_set(commit, output->crtc, "GAMMA_LUT", blob);
	return igt_commit_try(commit, 0);
}

static void set_range(const struct igt_output *output, enum broadcast_rgb range)
{
	struct igt_commit commit = igt_commit_begin(output->fd);

	igt_commit_set(commit, output->connector, "Broadcast RGB", range);
	igt_assert_ok(igt_commit_try(commit, DRM_MODE_ATOMIC_ALLOW_MODESET));
}

static void zero_property(int fd, uint32_t object, const char *name)
{
	drmModeObjectProperties *listed = drmModeObjectGetProperties(fd, object,
								     DRM_MODE_OBJECT_ANY);

	for (uint32_t i = 0; listed && i < listed->count_props; i++) {
		drmModePropertyRes *property = drmModeGetProperty(fd, listed->props[i]);

		if (property && !strcmp(property->name, name))
			drmModeObjectSetProperty(fd, object, DRM_MODE_OBJECT_ANY, listed->props[i],
						 0);
		drmModeFreeProperty(property);
	}
	drmModeFreeObjectProperties(listed);
}

/* Properties outlive their client, and would tint the next test's pictures. */
static void reset_colours(void *data)
{
	const struct igt_output *output = data;

	zero_property(output->fd, output->crtc, "GAMMA_LUT");
	zero_property(output->fd, output->connector, "Broadcast RGB");
}

static struct igt_fb *light(struct igt_output *output)
{
	struct igt_fb *fb = igt_output_fb(output);

	igt_on_exit(reset_colours, output);
	igt_output_light(output, fb);
	return fb;
}

static uint32_t nearest(double value)
{
	return (uint32_t)(2 * value + 1) / 2;
}

/* @image as a monitor shows it after @gains, and a link that has @steps from black to white. */
static struct igt_image tinted(struct igt_image image, const double *gains, unsigned int steps)
{
	uint8_t shown[3][LUT_SIZE];

	for (int colour = 0; colour < 3; colour++) {
		for (int level = 0; level < LUT_SIZE; level++) {
			int entry = (int)(257 * (double)level * gains[colour]);
			uint32_t sent = nearest(entry / 65535.0 * steps);

			shown[colour][level] = nearest(sent * 255.0 / steps);
		}
	}
	for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
		uint32_t pixel = image.pixels[i];

		image.pixels[i] = shown[0][pixel >> 16] << 16 | shown[1][pixel >> 8 & 0xff] << 8 |
				  shown[2][pixel & 0xff];
	}
	return image;
}

#define assert_tinted(output, fb, gains, steps) \
	igt_assert_picture((output)->head, tinted(igt_output_view(output, fb, 0, 0), gains, steps))

static void test_gamma(void)
{
	struct igt_output *output = igt_output_open();
	struct igt_fb *fb = light(output), *other = igt_output_fb(output, .key = 1, .tiled = true);
	char *dropouts = igt_head_get(output->head, "dropouts");

	igt_assert_eq(igt_kms_property(output->fd, output->crtc, "GAMMA_LUT_SIZE"), LUT_SIZE);
	igt_assert_ok(try_gamma(output, night, LUT_SIZE));
	assert_tinted(output, fb, night, 255);
	igt_assert_ok(try_gamma(output, dim, LUT_SIZE));
	igt_assert_ok(igt_output_try_pan(output, other, 0, 0));
	assert_tinted(output, other, dim, 255);

	igt_assert_err(try_gamma(output, night, LUT_SIZE - 1), EINVAL);
	igt_assert_err(try_gamma(output, night, LUT_SIZE + 1), EINVAL);
	igt_assert_ok(try_gamma(output, NULL, 0));
	igt_assert_shows(output, other);
	igt_assert_streq(igt_head_get(output->head, "dropouts"), dropouts);
}

/* X sets a table that changes nothing, whose entries may have a low byte of zero. */
static void test_legacy_gamma(void)
{
	static const double blue_only[] = { 0, 0, 1 };
	struct igt_output *output = igt_output_open();
	uint16_t zeros[LUT_SIZE] = {}, ramp[LUT_SIZE];
	struct igt_fb *fb = light(output);

	for (int i = 0; i < LUT_SIZE; i++)
		ramp[i] = 257 * i;
	igt_assert_ok(drmModeCrtcSetGamma(output->fd, output->crtc, LUT_SIZE, zeros, zeros, ramp));
	assert_tinted(output, fb, blue_only, 255);

	for (int i = 0; i < LUT_SIZE; i++)
		ramp[i] = 256 * i;
	igt_assert_ok(drmModeCrtcSetGamma(output->fd, output->crtc, LUT_SIZE, ramp, ramp, ramp));
	igt_assert_shows(output, fb);
}

static void test_gamma_returns(bool suspend)
{
	int fd = igt_kms_open();
	struct igt_output *output = igt_output_plug(fd, 0, "640x480");
	struct igt_fb *fb = light(output);

	igt_output_set_active(output, false);
	igt_assert_ok(try_gamma(output, night, LUT_SIZE));
	igt_output_set_active(output, true);
	if (suspend)
		igt_suspend();
	igt_await_picture(output->head, tinted(igt_output_view(output, fb, 0, 0), night, 255));
}

/* 1280x720 is a CEA mode, in which a TV expects 16 to 235 unless it is told otherwise. */
static void test_range(const char *monitor, const char *full_avi)
{
	struct igt_output *output = igt_output_plug(igt_kms_open(), 0, monitor);
	struct igt_fb *fb = light(output);

	igt_assert_shows(output, fb);
	igt_assert_streq(igt_head_get(0, "avi"), full_avi);

	set_range(output, LIMITED);
	igt_assert_streq(igt_head_get(0, "avi"), "12280404000000000000000000");
	assert_tinted(output, fb, daylight, 219);
	igt_assert_ok(try_gamma(output, night, LUT_SIZE));
	assert_tinted(output, fb, night, 219);

	set_range(output, FULL);
	assert_tinted(output, fb, night, 255);
}

static char *frame_checksum(const struct igt_output *output)
{
	FILE *data = fopen(igt_format("%s/crtc-%u/crc/data", igt_debugfs(), output->pipe), "re");
	char line[64];

	igt_assert(data);
	igt_assert(fgets(line, sizeof(line), data) && strchr(line, ' '));
	fclose(data);
	return igt_format("%s", strchr(line, ' '));
}

/* Upstream IGT only asks whether two checksums are equal, which a constant would satisfy. */
static void test_checksums(void)
{
	struct igt_output *output = igt_output_open();
	struct igt_fb *fb = light(output), *cursor = igt_fb_new_cursor(output->fd, 64);
	struct igt_image composed = igt_output_view(output, fb, 0, 0);
	char *plain = frame_checksum(output), *with_cursor, *with_gamma;
	struct igt_commit commit = igt_commit_begin(output->fd);

	igt_assert_ok(igt_output_try_pan(output, igt_output_fb(output, .tiled = true), 0, 0));
	igt_assert_streq(frame_checksum(output), plain);

	igt_commit_cursor(commit, output, cursor, -9, 30);
	igt_assert_ok(igt_commit_try(commit, 0));
	with_cursor = frame_checksum(output);
	igt_assert_ok(try_gamma(output, night, LUT_SIZE));
	with_gamma = frame_checksum(output);
	igt_assert(strcmp(plain, with_cursor) && strcmp(with_cursor, with_gamma));

	/* The same picture, made here. */
	igt_image_add_cursor(&composed, cursor, -9, 30);
	composed = tinted(composed, night, 255);
	for (size_t y = 0; y < composed.height; y++)
		memcpy(fb->memory + y * fb->pitch, composed.pixels + y * composed.width,
		       sizeof(*composed.pixels) * composed.width);
	free(composed.pixels);
	commit = igt_commit_begin(output->fd);
	igt_commit_primary(commit, output, fb, 0, 0);
	igt_commit_cursor(commit, output, NULL, 0, 0);
	igt_commit_set(commit, output->crtc, "GAMMA_LUT", 0);
	igt_assert_ok(igt_commit_try(commit, 0));
	igt_assert_streq(frame_checksum(output), with_gamma);
}

igt_main
{
	igt_subtest("gamma")
		test_gamma();
	igt_subtest("legacy-gamma")
		test_legacy_gamma();
	igt_subtest("gamma-after-dpms")
		test_gamma_returns(false);
	igt_slow_subtest("gamma-after-suspend")
		test_gamma_returns(true);
	igt_subtest("range-selectable")
		test_range("1280x720", "12280804000000000000000000");
	igt_subtest("range-fixed")
		test_range("1280x720:fixed-range", "12280800000000000000000000");
	igt_subtest("checksums")
		test_checksums();
}
