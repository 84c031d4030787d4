/* SPDX-License-Identifier: MIT */
/*
 * Framebuffers with a test picture, and what a monitor should make of them.
 * The expected image is computed from the picture's formula, never read back
 * from the buffer.
 */
#ifndef IGT_FB_H
#define IGT_FB_H

#include <drm_fourcc.h>

#include "igt_emulator.h"
#include "igt_gpu.h"

/* The caller fills in the first group. Zeros mean XRGB8888 and a pitch rounded up to 256. */
struct igt_fb {
	uint32_t width, height;
	uint32_t format;
	uint32_t pitch, offset;
	bool tiled;
	bool translucent;	/* a cursor's picture, with premultiplied alpha */
	uint32_t key;		/* chooses among pictures */

	uint64_t size;
	uint32_t handle, id;
	void *memory;
};

/* A painted dumb buffer. */
struct igt_fb *igt_fb_create(int fd, struct igt_fb description);
#define igt_fb_new(fd, w, h, fourcc, ...) igt_fb_create(fd, (struct igt_fb){ \
	.width = (w), .height = (h), .format = (fourcc), __VA_ARGS__ })
#define igt_fb_new_cursor(fd, side) \
	igt_fb_new(fd, side, side, DRM_FORMAT_ARGB8888, .pitch = 4 * (side), .translucent = true)

/* An unpainted buffer that @gpu makes, as @buf, and passes to @fd as a dma-buf. */
struct igt_fb *igt_fb_create_shared(int fd, struct igt_fb description, struct igt_gpu *gpu,
				    uint64_t domains, struct igt_buf *buf);

/* Completes a description, size included. */
void igt_fb_lay_out(struct igt_fb *fb);
/* Makes a framebuffer of @fb->handle. Returns 0 or a negative errno. */
int igt_fb_try_add(int fd, struct igt_fb *fb);
void igt_fb_paint(const struct igt_fb *fb, void *memory);
void igt_gem_set_tiling(int fd, uint32_t handle, uint64_t array_mode);

/* The part of @fb's picture that starts at @x, @y; black if @fb is NULL. */
struct igt_image igt_fb_view(const struct igt_fb *fb, uint32_t x, uint32_t y, uint32_t width,
			     uint32_t height);
void igt_image_add_cursor(struct igt_image *image, const struct igt_fb *cursor, int x, int y);

#endif
