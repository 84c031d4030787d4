// SPDX-License-Identifier: MIT
/* Encodes one operation of the 2D engine, in the frame that Loongson's driver uses. */

#include <loonggpu-encode/bpipe.h>
#include <loonggpu-encode/field.h>
#include <loonggpu-encode/surface.h>

#include "blit.h"
#include "bo.h"
#include "hw/packets.h"
#include "job.h"

#define ZERO	LGPU_SWIZZLE_ZERO
#define ONE	LGPU_SWIZZLE_ONE

/* The constant times the source. Loongson's driver leaves it in a copy's word, disabled. */
#define BLEND_CONSTANT(factor) LGPU_BLEND_FUNCTION(LGPU_EQUATION_ADD, factor, LGPU_FACTOR_ZERO)
#define BLEND_WORD \
	(LGPU_FIELD_PREP(LGPU_BLEND_COLOR, BLEND_CONSTANT(LGPU_FACTOR_CONSTANT_COLOR)) | \
	 LGPU_FIELD_PREP(LGPU_BLEND_ALPHA, BLEND_CONSTANT(LGPU_FACTOR_CONSTANT_ALPHA)) | \
	 LGPU_BLEND_WRITE)

struct packet {
	uint32_t head[2];
	uint32_t state[LGPU_BLIT_STATE_DWORDS];
	uint32_t tail[4];
};

static const struct format {
	uint8_t bytes, src_code, dst_code;
	uint8_t bits[4];
	/* Between equal formats, as Loongson's driver has them; then the true one, to convert. */
	uint16_t src_swizzle, dst_swizzle, swizzle;
} formats[] = {
	[LGPU_FORMAT_ARGB8888] = {
		4, LGPU_DATA_RGBA8, LGPU_SURFACE_RGBA8, { 8, 8, 8, 8 },
		LGPU_SWIZZLE_BGRA, LGPU_SWIZZLE_BGRA, LGPU_SWIZZLE_BGRA,
	},
	[LGPU_FORMAT_RGB565] = {
		2, LGPU_DATA_R5G6B5, LGPU_SURFACE_R5G6B5, { 5, 6, 5 },
		LGPU_SWIZZLE(0, 1, 2, ONE), LGPU_SWIZZLE(0, 1, 2, ONE), LGPU_SWIZZLE(2, 1, 0, ONE),
	},
	[LGPU_FORMAT_A8] = {
		1, LGPU_DATA_R8, LGPU_SURFACE_R8, { 8 },
		LGPU_SWIZZLE(ONE, ONE, ONE, 0), LGPU_SWIZZLE(ZERO, ZERO, ZERO, 0),
		LGPU_SWIZZLE(ZERO, ZERO, ZERO, 0),
	},
};

uint32_t lgpu_format_bytes(enum lgpu_format format)
{
	return (size_t)format < ARRAY_SIZE(formats) ? formats[format].bytes : 0;
}

/* Rounded up, so that a position that should be whole does not fall just short. */
uint64_t lgpu_blit_step(uint32_t to, uint32_t from)
{
	return (((uint64_t)from << LGPU_BLIT_STEP_FRACTION) + to - 1) / to;
}

static void put_address(uint32_t *words, const struct lgpu_image *image)
{
	uint64_t address = image->bo->address + image->offset;

	words[0] = address;
	words[1] = address >> 32;
}

static uint32_t tiling_of(const struct lgpu_image *image)
{
	return image->tiled ? LGPU_TILING_4X4 : LGPU_TILING_LINEAR;
}

static uint32_t pitch_of(const struct lgpu_image *image)
{
	return image->pitch / formats[image->format].bytes;
}

/* Completes @packet with its frame and its destination. */
static void emit(struct lgpu_job *job, struct packet *packet, const struct lgpu_area *to,
		 uint32_t swizzle)
{
	uint32_t *state = packet->state, *record = &state[LGPU_BLIT_DST];
	const struct lgpu_image *image = &to->image;
	const struct lgpu_rect *rect = &to->rect;

	packet->head[0] = LGPU_LG2_OP_RESET_STATE;
	packet->head[1] = LGPU_LG2_OP_WRITE_STATE |
			  LGPU_FIELD_PREP(LGPU_LG2_STATE_COUNT, LGPU_BLIT_STATE_DWORDS);
	packet->tail[0] = LGPU_LG2_OP_RUN;
	packet->tail[1] = LGPU_LG2_PKT(LGPU_LG2_OP_FLUSH, LGPU_LG2_CACHES_ALL);

	state[LGPU_BLIT_FIRST_PIXEL] = LGPU_PAIR(rect->x, rect->y);
	state[LGPU_BLIT_LAST_PIXEL] =
		LGPU_PAIR(rect->x + rect->width - 1, rect->y + rect->height - 1);
	state[LGPU_BLIT_BLEND] |= BLEND_WORD;
	put_address(&record[LGPU_SURFACE_ADDRESS], image);
	record[LGPU_SURFACE_LAYOUT] = formats[image->format].dst_code |
				      LGPU_FIELD_PREP(LGPU_SURFACE_TILING, tiling_of(image)) |
				      LGPU_FIELD_PREP(LGPU_SURFACE_SWIZZLE, swizzle);
	record[LGPU_SURFACE_SIZE] = LGPU_PAIR(image->width, image->height);
	record[LGPU_SURFACE_STRIDES] = LGPU_FIELD_PREP(LGPU_SURFACE_DEPTH, 1) |
				       LGPU_FIELD_PREP(LGPU_SURFACE_PITCH, pitch_of(image));
	lgpu_job_emit(job, (const uint32_t *)packet, sizeof(*packet) / sizeof(uint32_t));
}

static void put_axis(uint32_t *state, unsigned int axis, uint32_t first, uint32_t from, uint32_t to,
		     bool reversed)
{
	uint32_t step = lgpu_blit_step(to, from);

	state[LGPU_BLIT_START + axis] = (reversed ? first + from - 1 : first)
					<< LGPU_BLIT_START_FRACTION;
	state[LGPU_BLIT_STEP + axis] = reversed ? -step : step;
}

void lgpu_emit_blit(struct lgpu_job *job, const struct lgpu_area *to, const struct lgpu_area *from,
		    struct lgpu_blit_mode mode)
{
	const struct format *src = &formats[from->image.format], *dst = &formats[to->image.format];
	const struct lgpu_rect *rect = &from->rect;
	bool swap = mode.quarter_turns % 2;
	struct packet packet = { 0 };
	uint32_t *state = packet.state;

	if (job->error)
		return;
	state[LGPU_BLIT_CONTROL] = LGPU_BLIT_COPY | (swap ? LGPU_BLIT_SWAP_AXES : 0) |
				   (mode.last_row_first ? LGPU_BLIT_LAST_ROW_FIRST : 0) |
				   (mode.last_column_first ? LGPU_BLIT_LAST_COLUMN_FIRST : 0) |
				   LGPU_FIELD_PREP(LGPU_BLIT_SRC_SWIZZLE,
						   src == dst ? src->src_swizzle : src->swizzle);
	put_axis(state, 0, rect->x, rect->width, swap ? to->rect.height : to->rect.width,
		 mode.quarter_turns >= 2);
	put_axis(state, 1, rect->y, rect->height, swap ? to->rect.width : to->rect.height,
		 mode.quarter_turns == 1 || mode.quarter_turns == 2);
	put_address(&state[LGPU_BLIT_SRC_ADDRESS], &from->image);
	/* The image is said to end with the rectangle, so that the filter clamps there. */
	state[LGPU_BLIT_SRC_SIZE] = LGPU_PAIR(rect->x + rect->width, rect->y + rect->height);
	state[LGPU_BLIT_SRC_LAYOUT] = (mode.nearest ? 0 : LGPU_BLIT_SRC_LINEAR) |
		LGPU_FIELD_PREP(LGPU_BLIT_SRC_TILING, tiling_of(&from->image)) |
		LGPU_FIELD_PREP(LGPU_BLIT_SRC_FORMAT, src->src_code) |
		LGPU_FIELD_PREP(LGPU_BLIT_SRC_PITCH, pitch_of(&from->image));
	emit(job, &packet, to, src == dst ? dst->dst_swizzle : dst->swizzle);
}

void lgpu_emit_constant(struct lgpu_job *job, const struct lgpu_area *to, uint32_t pixel)
{
	const uint8_t *bits = formats[to->image.format].bits;
	struct packet packet = {
		.state[LGPU_BLIT_CONTROL] = LGPU_BLIT_FILL | LGPU_BLIT_CONSTANT,
		.state[LGPU_BLIT_BLEND] = LGPU_BLEND_ENABLE,
	};

	for (unsigned int i = 0; i < 4 && bits[i]; pixel >>= bits[i++]) {
		uint32_t largest = (1U << bits[i]) - 1;
		uint32_t widened = (pixel & largest) * UINT16_MAX / largest;

		packet.state[LGPU_BLIT_COLOR + i / 2] |= widened << 16 * (i % 2);
	}
	emit(job, &packet, to, LGPU_SWIZZLE_RGBA);
}
