// SPDX-License-Identifier: MIT

#include <fnmatch.h>

#include "igt.h"
#include "igt_head.h"

#define RETRY_US 100000

static uint64_t forgiven_errors;

char *igt_head_get(unsigned int head, const char *property)
{
	char name[32];

	igt_require_emulator();
	snprintf(name, sizeof(name), "head%u-%s", head, property);
	return igt_emulator_get(IGT_DISPLAY, name);
}

unsigned int igt_head_named(const char *output)
{
	igt_require_display();
	for (unsigned int head = 0; head < IGT_MAX_HEADS; head++)
		if (!strcmp(igt_head_get(head, "output"), output))
			return head;
	igt_skip("the board has no output %s", output);
}

void igt_head_plug(unsigned int head, const char *monitor)
{
	static bool will_be_restored[IGT_MAX_HEADS];
	char *property = igt_format("head%u-monitor", head);

	igt_require_f(strcmp(igt_head_get(head, "output"), "none"), "the board has no head %u",
		      head);
	if (will_be_restored[head])
		igt_emulator_set(IGT_DISPLAY, property, monitor);
	else
		igt_emulator_set_for_subtest(IGT_DISPLAY, property, monitor);
	will_be_restored[head] = true;
	free(property);
}

void igt_check_signal(const char *file, int line, unsigned int head, const char *glob)
{
	char *signal = igt_head_get(head, "signal");

	if (fnmatch(glob, signal, 0))
		igt_fail_at(file, line, "head %u receives \"%s\", not \"%s\"", head, signal, glob);
	free(signal);
}

void igt_heads_forgive(void)
{
	if (igt_has_emulator())
		forgiven_errors = igt_emulator_get_u64(IGT_DISPLAY, "guest-errors");
}

void igt_image_save(const struct igt_image *image, const char *path)
{
	FILE *file = fopen(path, "we");

	igt_assert_f(file, "%s: %s", path, strerror(errno));
	fprintf(file, "P6\n%u %u\n255\n", image->width, image->height);
	for (size_t i = 0; i < (size_t)image->width * image->height; i++)
		for (int shift = 16; shift >= 0; shift -= 8)
			putc_unlocked(image->pixels[i] >> shift, file);
	igt_assert_sys(fclose(file));
}

static void dump(const struct igt_image *image, const char *source, int line)
{
	const char *directory = getenv("IGT_FRAME_DUMP_PATH");
	static unsigned int count;

	if (directory)
		igt_image_save(image, igt_format("%s/%s-%d-%d-%u.ppm", directory, basename(source),
						 line, getpid(), count++));
}

static bool same_size(const struct igt_image *a, const struct igt_image *b)
{
	return a->width == b->width && a->height == b->height;
}

static bool equal(const struct igt_image *a, const struct igt_image *b)
{
	return same_size(a, b) &&
	       !memcmp(a->pixels, b->pixels, sizeof(*a->pixels) * a->width * a->height);
}

static char *describe_difference(const struct igt_image *found, const struct igt_image *expected)
{
	size_t wrong = 0, first = 0;

	if (!same_size(found, expected))
		return igt_format("the size is not %ux%u", expected->width, expected->height);
	for (size_t i = 0; i < (size_t)found->width * found->height; i++)
		if (found->pixels[i] != expected->pixels[i] && !wrong++)
			first = i;
	return igt_format("%zu pixels differ; %zu,%zu is %06x, not %06x", wrong,
			  first % found->width, first / found->width, found->pixels[first],
			  expected->pixels[first]);
}

void igt_check_picture(const char *file, int line, unsigned int head, struct igt_image expected,
		       bool wait)
{
	struct igt_image found = igt_emulator_screenshot(IGT_DISPLAY, head);
	uint64_t deadline = igt_now() + IGT_PATIENCE;

	while (wait && !equal(&found, &expected) && igt_now() < deadline) {
		free(found.pixels);
		usleep(RETRY_US);
		found = igt_emulator_screenshot(IGT_DISPLAY, head);
	}

	dump(&found, file, line);
	if (!equal(&found, &expected))
		igt_fail_at(file, line, "head %u (%s): %s", head, igt_head_get(head, "signal"),
			    describe_difference(&found, &expected));
	if (igt_emulator_get_u64(IGT_DISPLAY, "guest-errors") != forgiven_errors)
		igt_fail_at(file, line, "the driver misused the display: see vm/run --verbose");
	free(found.pixels);
	free(expected.pixels);
}
