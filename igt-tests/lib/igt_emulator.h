/* SPDX-License-Identifier: MIT */
/*
 * The emulator's controls, which a guest reaches through /dev/loonggpu-emulator.
 * Devices are named by their QEMU ids, such as "gpu0" and "dc0". On a real
 * board every call but igt_has_emulator() skips the subtest.
 */
#ifndef IGT_EMULATOR_H
#define IGT_EMULATOR_H

#include <stdbool.h>
#include <stdint.h>

struct igt_image {
	unsigned int width, height;
	uint32_t *pixels;	/* 0x00rrggbb, row by row, allocated */
};

bool igt_has_emulator(void);
void igt_require_emulator(void);

/* Returns NULL, or the emulator's reason for refusing. */
const char *igt_emulator_try_set(const char *device, const char *property, const char *value);
void igt_emulator_set(const char *device, const char *property, const char *value);
/* Sets the property now, and to its old value when the subtest ends. */
void igt_emulator_set_for_subtest(const char *device, const char *property, const char *value);

/* The value as allocated text. */
char *igt_emulator_get(const char *device, const char *property);
uint64_t igt_emulator_get_u64(const char *device, const char *property);

struct igt_image igt_emulator_screenshot(const char *device, unsigned int head);

#endif
