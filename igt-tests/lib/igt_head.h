/* SPDX-License-Identifier: MIT */
/*
 * The emulator's heads: what is plugged into each output, and what it shows.
 * On a real board these skip the subtest. If $IGT_FRAME_DUMP_PATH names a
 * directory, every screenshot that is judged is saved there.
 */
#ifndef IGT_HEAD_H
#define IGT_HEAD_H

#include "igt_emulator.h"

#define IGT_DISPLAY	"dc0"
#define IGT_MAX_HEADS	3

/* @property is "monitor", "output", "signal", "avi" or "dropouts". Allocated. */
char *igt_head_get(unsigned int head, const char *property);
/* The head of the output with that name, such as "dp0". Skips if the board has none. */
unsigned int igt_head_named(const char *output);
/* The old monitor is back when the subtest ends. Skips if there is no such head. */
void igt_head_plug(unsigned int head, const char *monitor);

/* The signal matches @glob, such as "640x480 * hdmi" or "none: *". */
#define igt_assert_signal(head, glob) igt_check_signal(__FILE__, __LINE__, head, glob)

/*
 * The head shows @expected, which is then freed, and the emulator has found no
 * fault with the driver since igt_heads_forgive(). "Await" gives it time.
 */
#define igt_assert_picture(head, expected) \
	igt_check_picture(__FILE__, __LINE__, head, expected, false)
#define igt_await_picture(head, expected) \
	igt_check_picture(__FILE__, __LINE__, head, expected, true)
/* Does nothing on a real board. */
void igt_heads_forgive(void);

/* As a binary PPM. */
void igt_image_save(const struct igt_image *image, const char *path);

void igt_check_signal(const char *file, int line, unsigned int head, const char *glob);
void igt_check_picture(const char *file, int line, unsigned int head, struct igt_image expected,
		       bool wait);

#endif
