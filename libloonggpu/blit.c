// SPDX-License-Identifier: MIT
/* The 2D calls: their checks, and the choice between the known and the assumed route. */

#include "blit.h"
#include "bo.h"
#include "device.h"
#include "job.h"

#define TILE_SIDE	4
#define MAX_PITCH	65535
#define QUARTER_TURN	90

/* From the image's offset to the end of its last pixel or tile. */
static uint64_t image_size(const struct lgpu_image *image)
{
	uint64_t side = image->tiled ? TILE_SIDE : 1;

	return (align_up(image->height, side) - side) * image->pitch +
	       align_up(image->width, side) * side * lgpu_format_bytes(image->format);
}

static bool span_fits(uint32_t first, uint32_t count, uint32_t size)
{
	return count && size <= LGPU_IMAGE_MAX_SIDE && (uint64_t)first + count <= size;
}

static bool is_valid(const struct lgpu_area *area)
{
	const struct lgpu_image *image = &area->image;
	uint32_t bytes = lgpu_format_bytes(image->format);

	return bytes && image->bo && image->bo->address &&
	       span_fits(area->rect.x, area->rect.width, image->width) &&
	       span_fits(area->rect.y, area->rect.height, image->height) &&
	       image->pitch % (image->tiled ? TILE_SIDE * bytes : bytes) == 0 &&
	       image->pitch / bytes >= image->width && image->pitch / bytes <= MAX_PITCH &&
	       image->offset % bytes == 0 && image->offset <= image->bo->size &&
	       image_size(image) <= image->bo->size - image->offset;
}

static int use_target(struct lgpu_job *job, const struct lgpu_area *to)
{
	if (job->engine != LOONGGPU_HW_IP_BPIPE || !is_valid(to))
		return lgpu_job_fail(job, -EINVAL);
	if (to->image.bo->read_only)
		return lgpu_job_fail(job, -EACCES);
	return lgpu_job_fail(job, lgpu_job_use(job, to->image.bo));
}

int lgpu_blit_fill(struct lgpu_job *job, const struct lgpu_image *dst, const struct lgpu_rect *to,
		   uint32_t pixel)
{
	const struct lgpu_area area = { *dst, *to };

	if (use_target(job, &area))
		return job->error;
	if ((uint64_t)pixel >> 8 * lgpu_format_bytes(dst->format))
		return lgpu_job_fail(job, -EINVAL);
	if (job->device->allow_assumed)
		lgpu_emit_constant(job, &area, pixel);
	else
		lgpu_route_fill(job, &area, pixel);
	return job->error;
}

static bool spans_meet(uint64_t a, uint64_t a_size, uint64_t b, uint64_t b_size)
{
	return a < b + b_size && b < a + a_size;
}

/* Of two images in one buffer: equal coordinates name the same pixel. */
static bool same_layout(const struct lgpu_image *a, const struct lgpu_image *b)
{
	return a->offset == b->offset && a->pitch == b->pitch && a->format == b->format &&
	       a->tiled == b->tiled;
}

static bool may_overlap(const struct lgpu_area *a, const struct lgpu_area *b)
{
	if (a->image.bo != b->image.bo)
		return false;
	if (!same_layout(&a->image, &b->image))
		return spans_meet(a->image.offset, image_size(&a->image), b->image.offset,
				  image_size(&b->image));
	return spans_meet(a->rect.x, a->rect.width, b->rect.x, b->rect.width) &&
	       spans_meet(a->rect.y, a->rect.height, b->rect.y, b->rect.height);
}

static int blit(struct lgpu_job *job, struct lgpu_area to, struct lgpu_area from,
		struct lgenc_blit_mode mode)
{
	bool same_size = to.rect.width == from.rect.width && to.rect.height == from.rect.height;
	bool assumed = job->device->allow_assumed;

	if (use_target(job, &to))
		return job->error;
	if (!is_valid(&from) ||
	    (!mode.quarter_turns &&
	     (lgenc_blit_step(to.rect.width, from.rect.width) > INT32_MAX ||
	      lgenc_blit_step(to.rect.height, from.rect.height) > INT32_MAX)))
		return lgpu_job_fail(job, -EINVAL);
	if (to.image.format != from.image.format && !assumed)
		return lgpu_job_fail(job, -EOPNOTSUPP);
	lgpu_job_use(job, from.image.bo);

	if (may_overlap(&to, &from)) {
		if (assumed && same_size && !mode.quarter_turns &&
		    same_layout(&to.image, &from.image)) {
			mode.last_row_first = to.rect.y > from.rect.y;
			mode.last_column_first = to.rect.y == from.rect.y &&
						 to.rect.x > from.rect.x;
		} else {
			from = lgpu_route_aside(job, &from);
		}
	}

	mode.nearest &= !same_size;
	if (mode.quarter_turns && !assumed)
		lgpu_route_rotate(job, &to, &from, mode.quarter_turns);
	else if (mode.nearest && !assumed)
		lgpu_route_nearest(job, &to, &from);
	else
		lgpu_emit_blit(job, &to, &from, mode);
	return job->error;
}

int lgpu_blit_copy(struct lgpu_job *job, const struct lgpu_image *dst, uint32_t x, uint32_t y,
		   const struct lgpu_image *src, const struct lgpu_rect *from)
{
	return lgpu_blit_rotate(job, dst, x, y, src, from, 0);
}

int lgpu_blit_rotate(struct lgpu_job *job, const struct lgpu_image *dst, uint32_t x, uint32_t y,
		     const struct lgpu_image *src, const struct lgpu_rect *from, uint32_t degrees)
{
	const struct lgenc_blit_mode mode = { .quarter_turns = degrees / QUARTER_TURN };
	bool swap = mode.quarter_turns % 2;
	const struct lgpu_rect to = {
		x, y, swap ? from->height : from->width, swap ? from->width : from->height
	};

	if (degrees % QUARTER_TURN || mode.quarter_turns > 3)
		return lgpu_job_fail(job, -EINVAL);
	return blit(job, (struct lgpu_area){ *dst, to }, (struct lgpu_area){ *src, *from }, mode);
}

int lgpu_blit_scale(struct lgpu_job *job, const struct lgpu_image *dst, const struct lgpu_rect *to,
		    const struct lgpu_image *src, const struct lgpu_rect *from,
		    enum lgpu_filter filter)
{
	if (filter != LGPU_FILTER_LINEAR && filter != LGPU_FILTER_NEAREST)
		return lgpu_job_fail(job, -EINVAL);
	return blit(job, (struct lgpu_area){ *dst, *to }, (struct lgpu_area){ *src, *from },
		    (struct lgenc_blit_mode){ .nearest = filter == LGPU_FILTER_NEAREST });
}
