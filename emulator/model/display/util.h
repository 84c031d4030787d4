/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LGM_DISPLAY_UTIL_H
#define LGM_DISPLAY_UTIL_H

#include <stdio.h>

#include <loonggpu-encode/field.h>

#include "loonggpu-model/dc.h"

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))

#define lgm_dc_print(text, ...)	snprintf((text)->line, sizeof((text)->line), __VA_ARGS__)
/* Gives the reason, and is false. */
#define lgm_dc_refuse(text, ...) (lgm_dc_print(text, __VA_ARGS__), false)

static inline void lgm_dc_put_le(uint8_t *bytes, unsigned int size, uint32_t value)
{
	for (unsigned int i = 0; i < size; i++)
		bytes[i] = value >> (8 * i);
}

/* The same noise every time, so that a failure can be repeated. */
static inline void lgm_dc_fill_noise(uint8_t *bytes, size_t size)
{
	uint32_t state = 1;

	for (size_t i = 0; i < size; i++) {
		state = state * 1664525 + 1013904223;
		bytes[i] = state >> 24;
	}
}

#endif
