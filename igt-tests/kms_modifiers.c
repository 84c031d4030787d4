// SPDX-License-Identifier: MIT
/* Format modifiers, and how they get on with the tiling in a buffer's metadata. */

#include "igt.h"
#include "igt_kms.h"

#define LINEAR	DRM_FORMAT_MOD_LINEAR
#define TILED	LOONGGPU_FORMAT_MOD_4X4

static int try_add(int fd, struct igt_fb *fb, uint64_t modifier)
{
	uint32_t handles[4] = { fb->handle }, pitches[4] = { fb->pitch }, offsets[4] = {};
	uint64_t modifiers[4] = { modifier };

	return drmModeAddFB2WithModifiers(fd, fb->width, fb->height, fb->format, handles, pitches,
					  offsets, modifiers, &fb->id, DRM_MODE_FB_MODIFIERS);
}

static char *list_formats(int fd, uint32_t plane)
{
	drmModePropertyBlobRes *blob =
		drmModeGetPropertyBlob(fd, igt_kms_property(fd, plane, "IN_FORMATS"));
	drmModeFormatModifierIterator pair = {};
	char *text = "";

	igt_assert(blob);
	while (drmModeFormatModifierBlobIterNext(blob, &pair))
		text = igt_format("%s%.4s:%llx ", text, (char *)&pair.fmt,
				  (unsigned long long)pair.mod);
	return text;
}

static void test_in_formats(void)
{
	struct igt_output *output = igt_output_open();

	igt_assert_streq(list_formats(output->fd, output->primary),
			 igt_format("XR24:0 XR24:%1$s AR24:0 AR24:%1$s RG16:0 RG16:%1$s ",
				    "4c00000000000001"));
	igt_assert_streq(list_formats(output->fd, output->cursor), "AR24:0 ");
}

static void test_modifier_overrules_metadata(void)
{
	struct igt_output *output = igt_output_open();

	for (int tiled = 0; tiled < 2; tiled++) {
		struct igt_fb *fb = igt_output_fb(output, .tiled = tiled, .key = tiled);

		igt_gem_set_tiling(output->fd, fb->handle,
				   tiled ? LOONGGPU_TILING_ARRAY_MODE_LINEAR :
					   LOONGGPU_TILING_ARRAY_MODE_4X4);
		igt_assert_ok(try_add(output->fd, fb, tiled ? TILED : LINEAR));
		igt_output_light(output, fb);
		igt_assert_shows(output, fb);
	}
}

/* Screen recorders ask for the modifier of whatever is shown. */
static void test_metadata_without_modifier(void)
{
	struct igt_output *output = igt_output_open();
	struct igt_fb *fb = igt_output_fb(output, .tiled = true);

	igt_assert_eq_u64(drmModeGetFB2(output->fd, fb->id)->modifier, TILED);

	/* The metadata counts as it is at the commit. */
	fb->tiled = false;
	igt_fb_paint(fb, fb->memory);
	igt_gem_set_tiling(output->fd, fb->handle, LOONGGPU_TILING_ARRAY_MODE_LINEAR);
	igt_output_light(output, fb);
	igt_assert_shows(output, fb);
}

static void test_refusals(void)
{
	struct igt_output *output = igt_output_open();
	struct igt_fb *cursor = igt_fb_new_cursor(output->fd, 64);
	struct igt_fb *fb = igt_output_fb(output);
	struct igt_commit commit = igt_commit_begin(output->fd);

	igt_output_light(output, fb);
	igt_assert_err(try_add(output->fd, fb, TILED + 1), EINVAL);
	igt_assert_err(try_add(output->fd, fb, DRM_FORMAT_MOD_VIVANTE_TILED), EINVAL);

	igt_assert_ok(try_add(output->fd, cursor, TILED));
	igt_commit_cursor(commit, output, cursor, 0, 0);
	igt_assert_err(igt_commit_try(commit, 0), EINVAL);

	/* One line fits the buffer, but its row of tiles does not. */
	cursor->pitch = cursor->size;
	cursor->height = 1;
	igt_assert_ok(try_add(output->fd, cursor, LINEAR));
	igt_assert_err(try_add(output->fd, cursor, TILED), EINVAL);
}

igt_main
{
	igt_subtest("in-formats")
		test_in_formats();
	igt_subtest("modifier-overrules-metadata")
		test_modifier_overrules_metadata();
	igt_subtest("metadata-without-modifier")
		test_metadata_without_modifier();
	igt_subtest("refusals")
		test_refusals();
}
