/* SPDX-License-Identifier: MIT */
/*
 * A lit screen to have beside another test, which must leave it unharmed.
 * Where there is no display, no monitor or another DRM master, the screen is
 * NULL and every call on it does nothing.
 */
#ifndef IGT_SCREEN_H
#define IGT_SCREEN_H

struct igt_screen;

/* Opens the card node, as its master. */
struct igt_screen *igt_screen_light(void);
/* Stops it and lets go of the node. */
void igt_screen_close(struct igt_screen *screen);

/* A thread flips between two pictures at every vblank. A flip that fails ends the subtest. */
void igt_screen_start_flipping(struct igt_screen *screen);
/* Waits for two more flips. */
void igt_screen_assert_flipping(struct igt_screen *screen);
void igt_screen_stop_flipping(struct igt_screen *screen);

/* On the emulator, the monitor shows the last picture. Flipping pauses for the look. */
void igt_screen_assert_intact(struct igt_screen *screen);

#endif
