/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The 2D engine in plain C. It shares nothing with the model. */
#ifndef LGM_BLIT_TESTS_REFERENCE_H
#define LGM_BLIT_TESTS_REFERENCE_H

#include <stdbool.h>
#include <stdint.h>

#define SOURCE_FORMATS	13
#define TARGET_FORMATS	7	/* the first of them */

struct format {
	uint8_t source_code, target_code, bytes;
	uint8_t bits[4];
	bool is_float;
};

extern const struct format formats[SOURCE_FORMATS];

struct image {
	const struct format *format;
	uint32_t offset;	/* in the test's memory */
	uint32_t width, height, pitch, tiling;
	uint8_t swizzle[4];
};

struct operation {
	enum { CONSTANT, PATTERN, BLIT } kind;
	struct image dst, src;
	uint32_t x, y, width, height, direction;
	int32_t start[2], step[2];
	bool swap, repeat, linear;

	bool blend, logic;
	uint32_t equation[2], source_factor[2], destination_factor[2];	/* colour, alpha */
	uint32_t write_mask, logic_op;
	uint16_t constant[4], pattern[64][4];
};

uint8_t *pixel_at(uint8_t *memory, const struct image *image, uint32_t x, uint32_t y);
uint32_t component_at(uint8_t *memory, const struct image *image, uint32_t x, uint32_t y,
		      unsigned int component);
void reference_run(uint8_t *memory, const struct operation *op);

#endif
