// SPDX-License-Identifier: MIT
/* Lays out surfaces, vertices and textures, and writes their descriptors. */
#include "draw.h"

#define MIN_PITCH	64
#define TILE_SIDE	4
#define SELECT_XYZW	0xfac
#define TEXEL_BYTES	4
#define DESCRIPTOR_DWORDS 4

/* Bits that the open driver always sets. */
#define IMAGE2_USUAL	0x40000000
#define SAMPLER0_USUAL	0x10000000
#define SAMPLER3_USUAL	0x40000000

static uint32_t power_of_two(uint32_t value, uint32_t least)
{
	while (least < value)
		least *= 2;
	return least;
}

struct draw_surface draw_surface(uint32_t width, uint32_t height, enum lgpu_surface_format format,
				 bool tiled)
{
	uint32_t pitch = power_of_two(width, MIN_PITCH);

	return (struct draw_surface){ 0, width, height, pitch, format, tiled, false };
}

uint64_t draw_surface_size(const struct draw_surface *surface, uint32_t pixel_bytes)
{
	uint64_t rows = (surface->height + TILE_SIDE - 1) / TILE_SIDE * TILE_SIDE;

	return rows * surface->pitch * pixel_bytes;
}

size_t draw_pixel_index(const struct draw_surface *surface, uint32_t x, uint32_t y)
{
	if (!surface->tiled)
		return (size_t)y * surface->pitch + x;
	return (size_t)(y & ~3U) * surface->pitch + (x & ~3U) * TILE_SIDE +
	       ((y & 2) << 2 | (x & 2) << 1 | (y & 1) << 1 | (x & 1));
}

uint64_t draw_vertices(struct draw_arena *arena, const void *vertices, uint32_t count,
		       uint32_t stride, const struct draw_attribute *attributes,
		       unsigned int attribute_count)
{
	uint64_t base = draw_upload(arena, vertices, (size_t)count * stride);
	uint64_t table =
		draw_upload(arena, NULL, sizeof(uint32_t) * DESCRIPTOR_DWORDS * attribute_count);
	uint32_t *words = draw_memory(arena, table);

	for (unsigned int i = 0; i < attribute_count; i++, words += DESCRIPTOR_DWORDS) {
		uint64_t address = base + attributes[i].offset;

		words[0] = address;
		words[1] = address >> 32 | LGPU_FIELD_PREP(LGPU_BUF1_STRIDE, stride);
		words[2] = count * stride - attributes[i].offset;
		words[3] = SELECT_XYZW | LGPU_FIELD_PREP(LGPU_BUF3_NUMBER, attributes[i].number) |
			   LGPU_FIELD_PREP(LGPU_BUF3_DATA, attributes[i].data);
	}
	return table;
}

/* Each level follows the one before, because the arena aligns as the texture unit does. */
static struct draw_surface upload_level(struct draw_arena *arena,
					const struct draw_texture *texture, uint32_t number)
{
	struct draw_surface level = draw_surface(texture->width, power_of_two(texture->height, 1),
						 LGPU_SURFACE_RGBA, texture->tiled);
	uint32_t *texels;

	level.pitch = level.pitch >> number > TILE_SIDE ? level.pitch >> number : TILE_SIDE;
	level.height = level.height >> number ?: 1;
	level.address = draw_upload(arena, NULL, draw_surface_size(&level, TEXEL_BYTES));
	texels = draw_memory(arena, level.address);
	for (uint32_t y = 0; y < (texture->height >> number ?: 1); y++)
		for (uint32_t x = 0; x < (texture->width >> number ?: 1); x++)
			texels[draw_pixel_index(&level, x, y)] = texture->texel(number, x, y);
	return level;
}

uint64_t draw_texture(struct draw_arena *arena, const struct draw_texture *texture)
{
	const struct draw_surface base = upload_level(arena, texture, 0);
	const uint32_t tiling = texture->tiled ? LGPU_TILING_4X4 : LGPU_TILING_LINEAR;
	const struct {
		uint32_t image[12], sampler[DESCRIPTOR_DWORDS];
	} slot = {
		.image = {
			base.address,
			base.address >> 32 | LGPU_FIELD_PREP(LGPU_IMG1_DATA, LGPU_DATA_RGBA8),
			IMAGE2_USUAL | LGPU_FIELD_PREP(LGPU_IMG2_WIDTH, texture->width) |
				LGPU_FIELD_PREP(LGPU_IMG2_HEIGHT, texture->height),
			SELECT_XYZW | LGPU_FIELD_PREP(LGPU_IMG3_LAST_LEVEL, texture->levels - 1) |
				LGPU_FIELD_PREP(LGPU_IMG3_TILING, tiling) |
				LGPU_FIELD_PREP(LGPU_IMG3_PADDED, texture->levels > 1) |
				LGPU_FIELD_PREP(LGPU_IMG3_TYPE, LGPU_IMAGE_2D),
			1 | LGPU_FIELD_PREP(LGPU_IMG4_PITCH, base.pitch),
		},
		.sampler = {
			SAMPLER0_USUAL | LGPU_FIELD_PREP(LGPU_SMP0_WRAP(0), texture->wrap[0]) |
				LGPU_FIELD_PREP(LGPU_SMP0_WRAP(1), texture->wrap[1]),
			LGPU_SMP1_MAX_LOD,
			LGPU_FIELD_PREP(LGPU_SMP2_MAG_LINEAR, texture->linear) |
				LGPU_FIELD_PREP(LGPU_SMP2_MIN_LINEAR, texture->linear) |
				LGPU_FIELD_PREP(LGPU_SMP2_MIP, texture->mip),
			SAMPLER3_USUAL,
		},
	};

	for (uint32_t number = 1; number < texture->levels; number++)
		upload_level(arena, texture, number);
	return draw_upload(arena, &slot, sizeof(slot));
}
