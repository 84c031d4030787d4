// SPDX-License-Identifier: MIT

#include <pthread.h>
#include <stdatomic.h>

#include "igt.h"
#include "igt_kms.h"
#include "igt_screen.h"

struct igt_screen {
	struct igt_output *output;
	struct igt_fb *fbs[2];
	pthread_t thread;
	atomic_bool flipping;
	atomic_uint flips;
};

static bool display_is_free(void)
{
	bool master;
	int fd;

	if (!igt_device()->display_id)
		return false;
	fd = igt_open_card();
	master = drmIsMaster(fd);
	close(fd);
	return master;
}

struct igt_screen *igt_screen_light(void)
{
	struct igt_output *output;
	struct igt_screen *screen;
	int fd;

	if (!display_is_free())
		return NULL;
	fd = igt_kms_open();
	output = igt_output_try_first(fd);
	if (!output) {
		close(fd);
		return NULL;
	}

	screen = calloc(1, sizeof(*screen));
	igt_assert(screen);
	screen->output = output;
	for (size_t i = 0; i < ARRAY_SIZE(screen->fbs); i++)
		screen->fbs[i] = igt_output_fb(output, .key = i);
	igt_output_light(output, screen->fbs[0]);
	return screen;
}

void igt_screen_close(struct igt_screen *screen)
{
	if (!screen)
		return;
	igt_screen_stop_flipping(screen);
	for (size_t i = 0; i < ARRAY_SIZE(screen->fbs); i++) {
		munmap(screen->fbs[i]->memory, screen->fbs[i]->size);
		free(screen->fbs[i]);
	}
	close(screen->output->fd);
	free(screen->output);
	free(screen);
}

static void *flip(void *data)
{
	struct igt_screen *screen = data;
	const struct igt_output *output = screen->output;

	while (screen->flipping) {
		const struct igt_fb *next = screen->fbs[(screen->flips + 1) % 2];

		igt_assert_ok(drmModePageFlip(output->fd, output->crtc, next->id,
					      DRM_MODE_PAGE_FLIP_EVENT, NULL));
		igt_output_wait_flip(output);
		screen->flips++;
	}
	return NULL;
}

void igt_screen_start_flipping(struct igt_screen *screen)
{
	if (screen && !atomic_exchange(&screen->flipping, true))
		igt_assert_ok(-pthread_create(&screen->thread, NULL, flip, screen));
}

void igt_screen_assert_flipping(struct igt_screen *screen)
{
	unsigned int before;

	if (!screen)
		return;
	before = screen->flips;
	igt_assert_f(igt_wait_until(screen->flips - before >= 2), "the display stopped flipping");
}

void igt_screen_stop_flipping(struct igt_screen *screen)
{
	if (screen && atomic_exchange(&screen->flipping, false))
		igt_assert_ok(-pthread_join(screen->thread, NULL));
}

void igt_screen_assert_intact(struct igt_screen *screen)
{
	bool was_flipping;

	if (!screen || !igt_has_emulator())
		return;
	was_flipping = screen->flipping;
	igt_screen_stop_flipping(screen);
	igt_await_shows(screen->output, screen->fbs[screen->flips % 2]);
	if (was_flipping)
		igt_screen_start_flipping(screen);
}
