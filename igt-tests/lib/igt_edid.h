/* SPDX-License-Identifier: MIT */
/* Real and random screens for the emulator's heads. */
#ifndef IGT_EDID_H
#define IGT_EDID_H

#include <stddef.h>
#include <stdint.h>

struct igt_edid {
	uint8_t bytes[512];
	size_t size;
};

/* A screen's native mode, from its first detailed timing. */
struct igt_native {
	unsigned int width, height, khz;
};

/* The names of the samples, then NULL. Those of built-in panels start with "panel-". */
extern const char *const igt_edid_samples[];
/* They are outside data, so this skips without them. */
struct igt_edid igt_edid_sample(const char *name);

/* A screen without a scaler, from 1024x600 to 2880x1800, at about 60 Hz with any blanking. */
struct igt_edid igt_edid_random(uint64_t *seed);
/* The same for one mode. */
struct igt_edid igt_edid_for(unsigned int width, unsigned int height, unsigned int h_blank,
			     unsigned int v_blank, unsigned int refresh);

struct igt_native igt_edid_native(const struct igt_edid *edid);
/* Gives it the serial number that marks @head, and returns it as a monitor. Allocated. */
char *igt_edid_monitor(struct igt_edid *edid, unsigned int head, const char *options);

/* The head shows a picture of that size, with its width rounded down to 8, at @khz. */
void igt_assert_native(unsigned int head, struct igt_native native, unsigned int khz);

#endif
