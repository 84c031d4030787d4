/* SPDX-License-Identifier: MIT */
/*
 * libloonggpu: the 2D engine of LG200 and later.
 *
 * These calls add to a job of LOONGGPU_HW_IP_BPIPE, and fail as lgpu.h's packet
 * builders do. A rectangle that is empty or not within its image, an image that
 * is not within its buffer, and a bad pitch or format are all -EINVAL.
 *
 * Only plain copies and linear scaling are known to work on silicon, so the
 * rest is built from those, through spare buffers that the job allocates. After
 * lgpu_device_allow_assumed() each call is one operation. The pixels are the same.
 */
#ifndef LGPU_BLIT_H
#define LGPU_BLIT_H

#include "lgpu.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LGPU_IMAGE_MAX_SIDE 16384

/* Little-endian words, named from the highest bits down as in drm_fourcc.h. */
enum lgpu_format {
	LGPU_FORMAT_ARGB8888,
	LGPU_FORMAT_RGB565,
	LGPU_FORMAT_A8,
};

struct lgpu_image {
	struct lgpu_bo *bo;
	uint64_t offset;	/* a multiple of the pixel size */
	uint32_t width, height;
	uint32_t pitch;		/* bytes in a row of at most 65535 pixels, tiled or not */
	enum lgpu_format format;
	bool tiled;		/* in 4x4 tiles; the pitch is then a multiple of 4 pixels */
};

struct lgpu_rect {
	uint32_t x, y, width, height;
};

enum lgpu_filter {
	LGPU_FILTER_LINEAR,
	LGPU_FILTER_NEAREST,
};

/* @pixel is in the image's format. */
int lgpu_blit_fill(struct lgpu_job *job, const struct lgpu_image *dst, const struct lgpu_rect *to,
		   uint32_t pixel);

/*
 * In the calls below, source and destination may overlap: the result is as if
 * the source were read first. To convert between formats needs
 * lgpu_device_allow_assumed(), else -EOPNOTSUPP.
 */
int lgpu_blit_copy(struct lgpu_job *job, const struct lgpu_image *dst, uint32_t x, uint32_t y,
		   const struct lgpu_image *src, const struct lgpu_rect *from);
/* Turns clockwise by 0, 90, 180 or 270 @degrees. (@x, @y) is the top left of the result. */
int lgpu_blit_rotate(struct lgpu_job *job, const struct lgpu_image *dst, uint32_t x, uint32_t y,
		     const struct lgpu_image *src, const struct lgpu_rect *from, uint32_t degrees);
/*
 * Pixel i of @to shows position i * from->width / to->width of @from, and so
 * for rows. Nothing outside @from bleeds in. It shrinks by less than 128 times.
 */
int lgpu_blit_scale(struct lgpu_job *job, const struct lgpu_image *dst, const struct lgpu_rect *to,
		    const struct lgpu_image *src, const struct lgpu_rect *from,
		    enum lgpu_filter filter);

#ifdef __cplusplus
}
#endif

#endif
