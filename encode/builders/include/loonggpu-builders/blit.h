/* SPDX-License-Identifier: MIT */
/* Builds one operation of the 2D engine, in the frame that Loongson's driver uses. */
#ifndef LOONGGPU_BUILDERS_BLIT_H
#define LOONGGPU_BUILDERS_BLIT_H

#include <loonggpu-builders/resources.h>
#include <loonggpu-encode/bpipe.h>

#define LGENC_BLIT_DWORDS (2 + LGPU_BLIT_STATE_DWORDS + 4)

/* Some pixels of a surface. */
struct lgenc_area {
	struct lgenc_surface surface;
	uint32_t x, y, width, height;
};

/* The default is a copy, or a linear scale. Anything else is an assumed encoding. */
struct lgenc_blit_mode {
	uint32_t quarter_turns;		/* clockwise, 0 to 3 */
	bool nearest;
	bool last_row_first, last_column_first;
};

/* Source pixels for each destination pixel, with LGPU_BLIT_STEP_FRACTION bits. @to is not 0. */
uint64_t lgenc_blit_step(uint32_t to, uint32_t from);

/*
 * Both give -EINVAL for an empty area, a value beyond its field, a format that the engine lacks,
 * or shrinking by 128 times or more. The caller keeps areas within their memory.
 */
int lgenc_blit(const struct lgenc_area *to, const struct lgenc_area *from,
	       struct lgenc_blit_mode mode, uint32_t words[LGENC_BLIT_DWORDS]);
/* An assumed encoding. @pixel is as it is stored, so the swizzle of @to is not used. */
int lgenc_blit_constant(const struct lgenc_area *to, uint32_t pixel,
			uint32_t words[LGENC_BLIT_DWORDS]);

#endif
