// SPDX-License-Identifier: MIT

#include <xf86drmMode.h>

#include "igt.h"
#include "igt_fb.h"

#define PITCH_ALIGN	256
#define DUMB_ROW_BYTES	4096

static uint64_t round_up(uint64_t value, uint64_t step)
{
	return (value + step - 1) / step * step;
}

static uint32_t pixel_size(const struct igt_fb *fb)
{
	return fb->format == DRM_FORMAT_RGB565 ? 2 : 4;
}

/* No shift of the picture matches it. The top byte is rubbish that a display must ignore. */
static uint32_t opaque_colour(uint32_t key, uint32_t x, uint32_t y)
{
	uint8_t red = x + 83 * key, green = y + 41 * key;
	uint8_t blue = 8 * (x ^ y) + 72 * (x >> 8) + 40 * (y >> 8);

	return (7 * x + y) << 24 | red << 16 | green << 8 | blue;
}

/* An opaque rim, so that a lost edge shows, around every degree of transparency. */
static uint32_t cursor_colour(const struct igt_fb *fb, uint32_t x, uint32_t y)
{
	bool rim = !x || !y || x == fb->width - 1 || y == fb->height - 1;
	uint32_t alpha = rim ? 255 : (4 * x + y) % 256;

	return alpha << 24 | alpha << 16 | alpha * y / fb->height << 8 | alpha * x / fb->width;
}

static uint16_t to_rgb565(uint32_t colour)
{
	return (colour >> 8 & 0xf800) | (colour >> 5 & 0x07e0) | (colour >> 3 & 0x001f);
}

/* What is left of a colour after RGB565: the top bits of each channel, repeated below. */
static uint32_t through_rgb565(uint32_t colour)
{
	return (colour & 0xf8fcf8) | (colour >> 5 & 0x070007) | (colour >> 6 & 0x000300);
}

void igt_fb_lay_out(struct igt_fb *fb)
{
	if (!fb->format)
		fb->format = DRM_FORMAT_XRGB8888;
	if (!fb->pitch)
		fb->pitch = round_up(fb->width * pixel_size(fb), PITCH_ALIGN);
	fb->size = round_up(fb->offset + fb->pitch * round_up(fb->height, 4), IGT_PAGE);
}

void igt_fb_paint(const struct igt_fb *fb, void *memory)
{
	static const uint8_t in_tile[4][4] = {
		{ 0, 1, 4, 5 }, { 2, 3, 6, 7 }, { 8, 9, 12, 13 }, { 10, 11, 14, 15 },
	};
	const struct igt_fb picture = *fb;

	for (uint32_t y = 0; y < picture.height; y++) {
		void *row = memory + picture.offset + (picture.tiled ? y & ~3 : y) * picture.pitch;

		for (uint32_t x = 0; x < picture.width; x++) {
			uint32_t index = picture.tiled ? x / 4 * 16 + in_tile[y % 4][x % 4] : x;
			uint32_t colour = picture.translucent ? cursor_colour(&picture, x, y) :
								opaque_colour(picture.key, x, y);

			if (picture.format == DRM_FORMAT_RGB565)
				((uint16_t *)row)[index] = to_rgb565(colour);
			else
				((uint32_t *)row)[index] = colour;
		}
	}
}

void igt_gem_set_tiling(int fd, uint32_t handle, uint64_t array_mode)
{
	struct drm_loonggpu_gem_metadata metadata = {
		.handle = handle,
		.op = LOONGGPU_GEM_METADATA_OP_SET_METADATA,
		.data.tiling_info = array_mode << LOONGGPU_TILING_ARRAY_MODE_SHIFT,
	};

	igt_assert_ok(igt_try(fd, GEM_METADATA, &metadata));
}

int igt_fb_try_add(int fd, struct igt_fb *fb)
{
	uint32_t handles[4] = { fb->handle }, pitches[4] = { fb->pitch };
	uint32_t offsets[4] = { fb->offset };

	return drmModeAddFB2(fd, fb->width, fb->height, fb->format, handles, pitches, offsets,
			     &fb->id, 0);
}

static struct igt_fb *describe(struct igt_fb description)
{
	struct igt_fb *fb = malloc(sizeof(*fb));

	igt_assert(fb);
	*fb = description;
	igt_fb_lay_out(fb);
	return fb;
}

/* Loongson's driver lets the CPU at a new buffer while the GPU is still clearing it. */
static void wait_for_vendor_clear(int fd, uint32_t handle)
{
	struct drm_loonggpu_info_gpu info;

	if (igt_device()->gpu_id && igt_try_info(fd, LOONGGPU_INFO_GPU, &info, sizeof(info)))
		igt_assert(igt_wait_until(!igt_gem_busy(fd, handle)));
}

struct igt_fb *igt_fb_create(int fd, struct igt_fb description)
{
	struct igt_fb *fb = describe(description);
	uint64_t size, map_offset;
	uint32_t pitch;

	igt_assert_ok(drmModeCreateDumbBuffer(fd, DUMB_ROW_BYTES / 4, fb->size / DUMB_ROW_BYTES, 32,
					      0, &fb->handle, &pitch, &size));
	igt_assert_ok(drmModeMapDumbBuffer(fd, fb->handle, &map_offset));
	fb->memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, map_offset);
	igt_assert(fb->memory != MAP_FAILED);
	wait_for_vendor_clear(fd, fb->handle);
	igt_fb_paint(fb, fb->memory);

	if (fb->tiled)
		igt_gem_set_tiling(fd, fb->handle, LOONGGPU_TILING_ARRAY_MODE_4X4);
	igt_assert_ok(igt_fb_try_add(fd, fb));
	return fb;
}

struct igt_fb *igt_fb_create_shared(int fd, struct igt_fb description, struct igt_gpu *gpu,
				    uint64_t domains, struct igt_buf *buf)
{
	struct igt_fb *fb = describe(description);
	int dmabuf;

	*buf = igt_buf_create(gpu, fb->size, domains);
	fb->memory = buf->cpu;
	if (fb->tiled)
		igt_gem_set_tiling(gpu->fd, buf->handle, LOONGGPU_TILING_ARRAY_MODE_4X4);

	dmabuf = igt_prime_export(gpu->fd, buf->handle);
	fb->handle = igt_prime_import(fd, dmabuf);
	close(dmabuf);
	igt_assert_ok(igt_fb_try_add(fd, fb));
	return fb;
}

struct igt_image igt_fb_view(const struct igt_fb *fb, uint32_t x, uint32_t y, uint32_t width,
			     uint32_t height)
{
	struct igt_image image = { width, height, calloc(width * height, sizeof(uint32_t)) };
	uint32_t *pixel = image.pixels;

	igt_assert(pixel);
	for (uint32_t row = 0; fb && row < height; row++) {
		for (uint32_t column = 0; column < width; column++) {
			uint32_t colour = opaque_colour(fb->key, x + column, y + row) & 0xffffff;

			if (fb->format == DRM_FORMAT_RGB565)
				colour = through_rgb565(colour);
			*pixel++ = colour;
		}
	}
	return image;
}

static uint32_t blend(uint32_t over, uint32_t under)
{
	double transparency = 1 - (over >> 24) / 255.0;
	uint32_t sum = over & 0xffffff;

	for (int shift = 0; shift < 24; shift += 8)
		sum += (uint32_t)((2 * transparency * (under >> shift & 0xff) + 1) / 2) << shift;
	return sum;
}

void igt_image_add_cursor(struct igt_image *image, const struct igt_fb *cursor, int x, int y)
{
	for (uint32_t row = 0; row < cursor->height; row++) {
		for (uint32_t column = 0; column < cursor->width; column++) {
			/* Unsigned, so that what lies above or to the left is out of range too. */
			uint32_t screen_x = x + column, screen_y = y + row, *pixel;

			if (screen_x >= image->width || screen_y >= image->height)
				continue;
			pixel = &image->pixels[screen_y * image->width + screen_x];
			*pixel = blend(cursor_colour(cursor, column, row), *pixel);
		}
	}
}
