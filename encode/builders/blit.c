// SPDX-License-Identifier: MIT
#include <loonggpu-builders/blit.h>

#include "hw/packets.h"
#include "words.h"

#define STATE_AT 2

/* The constant times the source. Loongson's driver leaves it in a copy's word, disabled. */
#define BLEND_CONSTANT(factor) LGPU_BLEND_FUNCTION(LGPU_EQUATION_ADD, factor, LGPU_FACTOR_ZERO)
#define BLEND_WORD \
	(LGPU_FIELD_PREP(LGPU_BLEND_COLOR, BLEND_CONSTANT(LGPU_FACTOR_CONSTANT_COLOR)) | \
	 LGPU_FIELD_PREP(LGPU_BLEND_ALPHA, BLEND_CONSTANT(LGPU_FACTOR_CONSTANT_ALPHA)) | \
	 LGPU_BLEND_WRITE)

/* Rounded up, so that a position that should be whole does not fall just short. */
uint64_t lgenc_blit_step(uint32_t to, uint32_t from)
{
	return (((uint64_t)from << LGPU_BLIT_STEP_FRACTION) + to - 1) / to;
}

static bool is_valid(const struct lgenc_area *area, enum lgpu_format_use use)
{
	return area->width && area->height && FITS(PAIR_X, (uint64_t)area->x + area->width) &&
	       FITS(PAIR_Y, (uint64_t)area->y + area->height) &&
	       lgpu_pixel_format(use, area->surface.format);
}

/* Writes the frame and the destination. */
static int begin(const struct lgenc_area *to, uint32_t *words)
{
	uint32_t *state = &words[STATE_AT], *tail = &state[LGPU_BLIT_STATE_DWORDS];

	if (!is_valid(to, LGPU_FOR_BLIT_TARGET))
		return -EINVAL;

	memset(words, 0, LGENC_BLIT_DWORDS * sizeof(*words));
	words[0] = LGPU_LG2_OP_RESET_STATE;
	words[1] = LGPU_LG2_OP_WRITE_STATE | PREP(LG2_STATE_COUNT, LGPU_BLIT_STATE_DWORDS);
	tail[0] = LGPU_LG2_OP_RUN;
	tail[1] = LGPU_LG2_PKT(LGPU_LG2_OP_FLUSH, LGPU_LG2_CACHES_ALL);

	state[LGPU_BLIT_FIRST_PIXEL] = LGPU_PAIR(to->x, to->y);
	state[LGPU_BLIT_LAST_PIXEL] = LGPU_PAIR(to->x + to->width - 1, to->y + to->height - 1);
	state[LGPU_BLIT_BLEND] = BLEND_WORD;
	return lgenc_surface_record(&to->surface, &state[LGPU_BLIT_DST]);
}

static bool put_axis(uint32_t *state, unsigned int axis, uint32_t first, uint32_t from, uint32_t to,
		     bool reversed)
{
	uint64_t step = lgenc_blit_step(to, from);

	state[LGPU_BLIT_START + axis] = (reversed ? first + from - 1 : first)
					<< LGPU_BLIT_START_FRACTION;
	state[LGPU_BLIT_STEP + axis] = reversed ? -step : step;
	return step <= INT32_MAX;
}

int lgenc_blit(const struct lgenc_area *to, const struct lgenc_area *from,
	       struct lgenc_blit_mode mode, uint32_t words[LGENC_BLIT_DWORDS])
{
	const struct lgenc_surface *source = &from->surface;
	uint32_t *state = &words[STATE_AT], turns = mode.quarter_turns;
	bool swap = turns % 2;

	if (turns > 3 || !is_valid(from, LGPU_FOR_BLIT_SOURCE) ||
	    !FITS(BLIT_SRC_SWIZZLE, source->swizzle) || !FITS(BLIT_SRC_TILING, source->tiling) ||
	    !FITS(BLIT_SRC_PITCH, source->pitch) || begin(to, words))
		return -EINVAL;
	if (!put_axis(state, 0, from->x, from->width, swap ? to->height : to->width, turns >= 2) ||
	    !put_axis(state, 1, from->y, from->height, swap ? to->width : to->height,
		      turns == 1 || turns == 2))
		return -EINVAL;

	state[LGPU_BLIT_CONTROL] = LGPU_BLIT_COPY | (swap ? LGPU_BLIT_SWAP_AXES : 0) |
				   (mode.last_row_first ? LGPU_BLIT_LAST_ROW_FIRST : 0) |
				   (mode.last_column_first ? LGPU_BLIT_LAST_COLUMN_FIRST : 0) |
				   PREP(BLIT_SRC_SWIZZLE, source->swizzle);
	put_address(&state[LGPU_BLIT_SRC_ADDRESS], source->address);
	/* The image is said to end with the rectangle, so that the filter clamps there. */
	state[LGPU_BLIT_SRC_SIZE] = LGPU_PAIR(from->x + from->width, from->y + from->height);
	state[LGPU_BLIT_SRC_LAYOUT] = (mode.nearest ? 0 : LGPU_BLIT_SRC_LINEAR) |
				      PREP(BLIT_SRC_TILING, source->tiling) |
				      PREP(BLIT_SRC_FORMAT, source->format) |
				      PREP(BLIT_SRC_PITCH, source->pitch);
	return 0;
}

int lgenc_blit_constant(const struct lgenc_area *to, uint32_t pixel,
			uint32_t words[LGENC_BLIT_DWORDS])
{
	const uint8_t *bits = lgpu_pixel_packing(LGPU_FOR_BLIT_TARGET, to->surface.format)->bits;
	uint32_t *state = &words[STATE_AT];
	struct lgenc_area stored = *to;

	stored.surface.swizzle = LGPU_SWIZZLE_RGBA;
	if (begin(&stored, words))
		return -EINVAL;

	state[LGPU_BLIT_CONTROL] = LGPU_BLIT_FILL | LGPU_BLIT_CONSTANT;
	state[LGPU_BLIT_BLEND] |= LGPU_BLEND_ENABLE;
	for (unsigned int i = 0; i < 4 && bits[i]; pixel >>= bits[i++]) {
		uint32_t largest = (1U << bits[i]) - 1;
		uint32_t widened = (pixel & largest) * UINT16_MAX / largest;

		state[LGPU_BLIT_COLOR + i / 2] |= widened << 16 * (i % 2);
	}
	return 0;
}
