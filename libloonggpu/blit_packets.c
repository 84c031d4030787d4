// SPDX-License-Identifier: MIT
/* Puts one operation of the 2D engine into a job. */

#include "blit.h"
#include "bo.h"
#include "job.h"

#define ZERO	LGPU_SWIZZLE_ZERO
#define ONE	LGPU_SWIZZLE_ONE

static const struct format {
	uint8_t src_code, dst_code;
	/* Between equal formats, as Loongson's driver has them; then the true one, to convert. */
	uint16_t src_swizzle, dst_swizzle, swizzle;
} formats[] = {
	[LGPU_FORMAT_ARGB8888] = {
		LGPU_DATA_RGBA8, LGPU_SURFACE_RGBA8,
		LGPU_SWIZZLE_BGRA, LGPU_SWIZZLE_BGRA, LGPU_SWIZZLE_BGRA,
	},
	[LGPU_FORMAT_RGB565] = {
		LGPU_DATA_R5G6B5, LGPU_SURFACE_R5G6B5,
		LGPU_SWIZZLE(0, 1, 2, ONE), LGPU_SWIZZLE(0, 1, 2, ONE), LGPU_SWIZZLE(2, 1, 0, ONE),
	},
	[LGPU_FORMAT_A8] = {
		LGPU_DATA_R8, LGPU_SURFACE_R8,
		LGPU_SWIZZLE(ONE, ONE, ONE, 0), LGPU_SWIZZLE(ZERO, ZERO, ZERO, 0),
		LGPU_SWIZZLE(ZERO, ZERO, ZERO, 0),
	},
};

uint32_t lgpu_format_bytes(enum lgpu_format format)
{
	if ((size_t)format >= ARRAY_SIZE(formats))
		return 0;
	return lgpu_data_packing(formats[format].src_code)->bytes;
}

static struct lgenc_area describe(const struct lgpu_area *area, uint32_t code, uint32_t swizzle)
{
	const struct lgpu_image *image = &area->image;
	const struct lgenc_surface surface = {
		.address = image->bo->address + image->offset,
		.width = image->width,
		.height = image->height,
		.pitch = image->pitch / lgpu_data_packing(formats[image->format].src_code)->bytes,
		.format = code,
		.tiling = image->tiled ? LGPU_TILING_4X4 : LGPU_TILING_LINEAR,
		.swizzle = swizzle,
	};

	return (struct lgenc_area){
		surface, area->rect.x, area->rect.y, area->rect.width, area->rect.height
	};
}

void lgpu_emit_blit(struct lgpu_job *job, const struct lgpu_area *to, const struct lgpu_area *from,
		    struct lgenc_blit_mode mode)
{
	const struct format *src = &formats[from->image.format], *dst = &formats[to->image.format];
	uint32_t words[LGENC_BLIT_DWORDS];
	struct lgenc_area target, source;

	if (job->error)
		return;
	target = describe(to, dst->dst_code, src == dst ? dst->dst_swizzle : dst->swizzle);
	source = describe(from, src->src_code, src == dst ? src->src_swizzle : src->swizzle);
	if (!lgpu_job_fail(job, lgenc_blit(&target, &source, mode, words)))
		lgpu_job_emit(job, words, ARRAY_SIZE(words));
}

void lgpu_emit_constant(struct lgpu_job *job, const struct lgpu_area *to, uint32_t pixel)
{
	const struct lgenc_area target = describe(to, formats[to->image.format].dst_code, 0);
	uint32_t words[LGENC_BLIT_DWORDS];

	if (!lgpu_job_fail(job, lgenc_blit_constant(&target, pixel, words)))
		lgpu_job_emit(job, words, ARRAY_SIZE(words));
}
