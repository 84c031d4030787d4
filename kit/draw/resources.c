// SPDX-License-Identifier: MIT
/* Lays out surfaces, vertices and textures, and writes their descriptors. */
#include <err.h>
#include <stdlib.h>

#include "draw.h"

#define TILE_SIDE	4
#define TEXEL_BYTES	4
/* Where the `texture` macro looks for the sampler, in dwords after the image. */
#define SAMPLER_AT	12

struct draw_surface draw_surface(uint32_t width, uint32_t height, enum lgpu_surface_format format,
				 bool tiled)
{
	uint32_t pitch = lgenc_usual_pitch(width);

	return (struct draw_surface){ 0, width, height, pitch, format, tiled, false };
}

uint64_t draw_surface_size(const struct draw_surface *surface, uint32_t pixel_bytes)
{
	uint64_t rows = (surface->height + TILE_SIDE - 1) / TILE_SIDE * TILE_SIDE;

	return rows * surface->pitch * pixel_bytes;
}

size_t draw_pixel_index(const struct draw_surface *surface, uint32_t x, uint32_t y)
{
	return lgpu_pixel_index(surface->tiled ? LGPU_TILING_4X4 : LGPU_TILING_LINEAR,
				surface->pitch, x, y);
}

uint64_t draw_vertices(struct draw_arena *arena, const void *vertices, uint32_t count,
		       uint32_t stride, const struct draw_attribute *attributes,
		       unsigned int attribute_count)
{
	uint64_t base = draw_upload(arena, vertices, (size_t)count * stride);
	uint64_t table =
		draw_upload(arena, NULL, sizeof(uint32_t) * LGENC_BUFFER_DWORDS * attribute_count);
	uint32_t *words = draw_memory(arena, table);

	for (unsigned int i = 0; i < attribute_count; i++, words += LGENC_BUFFER_DWORDS) {
		const struct lgenc_buffer buffer = {
			.address = base + attributes[i].offset,
			.bytes = count * stride - attributes[i].offset,
			.stride = stride,
			.data = attributes[i].data,
			.number = attributes[i].number,
			.selects = LGENC_SELECT_XYZW,
		};

		if (lgenc_buffer_descriptor(&buffer, words))
			errx(EXIT_FAILURE, "attribute %u cannot have that stride or format", i);
	}
	return table;
}

/* Each level follows the one before, because the arena aligns as the texture unit does. */
static uint64_t upload_level(struct draw_arena *arena, const struct draw_texture *texture,
			     uint32_t number)
{
	const struct lgpu_mip_chain chain = {
		.size = { texture->width, texture->height, 1 },
		.pitch = lgenc_usual_pitch(texture->width),
		.bytes = TEXEL_BYTES,
		.tiled = texture->tiled,
	};
	const struct lgpu_mip_level level = lgpu_mip_level(&chain, number);
	const struct draw_surface surface = { .pitch = level.pitch, .tiled = texture->tiled };
	uint64_t address = draw_upload(arena, NULL, level.bytes);
	uint32_t *texels = draw_memory(arena, address);

	for (uint32_t y = 0; y < level.size[1]; y++)
		for (uint32_t x = 0; x < level.size[0]; x++)
			texels[draw_pixel_index(&surface, x, y)] = texture->texel(number, x, y);
	return address;
}

uint64_t draw_texture(struct draw_arena *arena, const struct draw_texture *texture)
{
	const struct lgenc_image image = {
		.address = upload_level(arena, texture, 0),
		.type = LGPU_IMAGE_2D,
		.width = texture->width,
		.height = texture->height,
		.depth = 1,
		.pitch = lgenc_usual_pitch(texture->width),
		.last_level = texture->levels - 1,
		.tiled = texture->tiled,
		.padded = texture->levels > 1,
		.data = LGPU_DATA_RGBA8,
		.selects = LGENC_SELECT_XYZW,
	};
	const struct lgenc_sampler sampler = {
		.wrap = { texture->wrap[0], texture->wrap[1] },
		.mag_linear = texture->linear,
		.min_linear = texture->linear,
		.mip = texture->mip,
		.max_lod = LGPU_FIELD_MAX(LGPU_SMP1_MAX_LOD),
	};
	uint32_t slot[SAMPLER_AT + LGENC_SAMPLER_DWORDS] = { 0 };

	if (lgenc_image_descriptor(&image, slot) ||
	    lgenc_sampler_descriptor(&sampler, &slot[SAMPLER_AT]))
		errx(EXIT_FAILURE, "a texture's size, levels or modes are beyond the GPU's limits");
	for (uint32_t number = 1; number < texture->levels; number++)
		upload_level(arena, texture, number);
	return draw_upload(arena, slot, sizeof(slot));
}
