// SPDX-License-Identifier: MIT
/* Fills, rotations and nearest scaling, made of the operations that silicon is known to do. */

#include <string.h>

#include <loonggpu-encode/bpipe.h>

#include "blit.h"
#include "bo.h"
#include "job.h"

#define PITCH_ALIGNMENT	256
#define COLORS_BYTES	0x4000
/* Rotations go block by block, which bounds the spare buffers. */
#define BLOCK_SIDE	1024

enum spare { ASIDE, FIRST_PASS, SECOND_PASS };

/* Replaces *@bo with a buffer that lives as long as the job's contents. */
static int allocate(struct lgpu_job *job, uint64_t size, uint32_t domains, struct lgpu_bo **bo)
{
	struct lgpu_bo *created = NULL;

	if (job->error ||
	    lgpu_job_fail(job, lgpu_bo_create(job->device, size, domains, 0, &created)))
		return job->error;
	if (!lgpu_job_use(job, created))
		*bo = created;
	lgpu_bo_free(created);
	return job->error;
}

/* Operations run in order, so a job's calls share their spares. */
static struct lgpu_area spare(struct lgpu_job *job, enum spare which, enum lgpu_format format,
			      uint32_t width, uint32_t height)
{
	uint32_t pitch = align_up((uint64_t)width * lgpu_format_bytes(format), PITCH_ALIGNMENT);
	struct lgpu_bo **bo = &job->blit.spares[which];
	uint64_t size = (uint64_t)pitch * height;

	if (!*bo || (*bo)->size < size)
		allocate(job, size, LOONGGPU_GEM_DOMAIN_VRAM | LOONGGPU_GEM_DOMAIN_GTT, bo);
	return (struct lgpu_area){
		{ *bo, 0, width, height, pitch, format, false }, { 0, 0, width, height }
	};
}

/* Copies the part @rect of @from to (@x, @y) of @to. */
static void copy(struct lgpu_job *job, const struct lgpu_area *to, uint32_t x, uint32_t y,
		 const struct lgpu_area *from, struct lgpu_rect rect)
{
	struct lgpu_area dst =
		lgpu_area_part(to, (struct lgpu_rect){ x, y, rect.width, rect.height });
	struct lgpu_area src = lgpu_area_part(from, rect);

	lgpu_emit_blit(job, &dst, &src, (struct lgenc_blit_mode){ 0 });
}

static struct lgpu_rect row(const struct lgpu_area *area, uint32_t y)
{
	return (struct lgpu_rect){ 0, y, area->rect.width, 1 };
}

static struct lgpu_rect column(const struct lgpu_area *area, uint32_t x)
{
	return (struct lgpu_rect){ x, 0, 1, area->rect.height };
}

/* Enlarges an image of one pixel, which the CPU writes. */
void lgpu_route_fill(struct lgpu_job *job, const struct lgpu_area *to, uint32_t pixel)
{
	struct lgpu_blit_buffers *own = &job->blit;
	struct lgpu_area from = {
		{ NULL, own->color_count * PITCH_ALIGNMENT % COLORS_BYTES, 1, 1, PITCH_ALIGNMENT,
		  to->image.format, false },
		{ 0, 0, 1, 1 },
	};

	if (job->error)
		return;
	if (!from.image.offset &&
	    (allocate(job, COLORS_BYTES, LOONGGPU_GEM_DOMAIN_GTT, &own->colors) ||
	     lgpu_job_fail(job, lgpu_bo_map(own->colors, &own->color_memory))))
		return;
	from.image.bo = own->colors;
	memcpy((uint8_t *)own->color_memory + from.image.offset, &pixel, sizeof(pixel));
	own->color_count++;
	lgpu_emit_blit(job, to, &from, (struct lgenc_blit_mode){ 0 });
}

struct lgpu_area lgpu_route_aside(struct lgpu_job *job, const struct lgpu_area *from)
{
	struct lgpu_area aside = spare(job, ASIDE, from->image.format, from->rect.width,
				       from->rect.height);

	lgpu_emit_blit(job, &aside, from, (struct lgenc_blit_mode){ 0 });
	return aside;
}

/* Says which of @from source lines line @i of @to shows. */
typedef uint32_t line_picker(uint32_t i, uint32_t to, uint32_t from);

static uint32_t mirrored(uint32_t i, uint32_t to, uint32_t from)
{
	return from - 1 - i;
}

static uint32_t nearest(uint32_t i, uint32_t to, uint32_t from)
{
	return min_u64(i * lgenc_blit_step(to, from) >> LGPU_BLIT_STEP_FRACTION, from - 1);
}

static void pick_lines(struct lgpu_job *job, const struct lgpu_area *to,
		       const struct lgpu_area *from, line_picker *pick)
{
	struct lgpu_area half = spare(job, FIRST_PASS, from->image.format, to->rect.width,
				      from->rect.height);

	for (uint32_t x = 0; x < to->rect.width; x++)
		copy(job, &half, x, 0, from,
		     column(from, pick(x, to->rect.width, from->rect.width)));
	for (uint32_t y = 0; y < to->rect.height; y++)
		copy(job, to, 0, y, &half, row(&half, pick(y, to->rect.height, from->rect.height)));
}

void lgpu_route_nearest(struct lgpu_job *job, const struct lgpu_area *to,
			const struct lgpu_area *from)
{
	pick_lines(job, to, from, nearest);
}

/*
 * A quarter turn is three shears. Sliding the rows stands each diagonal up in a
 * column, sliding those lays each source column in a row, and sliding the rows
 * again lines them up.
 */
static void shear_block(struct lgpu_job *job, const struct lgpu_area *to,
			const struct lgpu_area *from, bool clockwise)
{
	uint32_t width = from->rect.width, height = from->rect.height,
		 diagonals = width + height - 1;
	struct lgpu_area first = spare(job, FIRST_PASS, from->image.format, diagonals, height);
	struct lgpu_area second = spare(job, SECOND_PASS, from->image.format, diagonals, width);

	for (uint32_t y = 0; y < height; y++)
		copy(job, &first, clockwise ? height - 1 - y : y, y, from, row(from, y));

	for (uint32_t u = 0; u < diagonals; u++) {
		/* The source columns that this diagonal crosses. */
		uint32_t low = u < height ? 0 : u - (height - 1), high = min_u64(u, width - 1);
		uint32_t top = clockwise ? height - 1 + low - u : u - high;

		copy(job, &second, u, clockwise ? low : width - 1 - high, &first,
		     (struct lgpu_rect){ u, top, 1, high - low + 1 });
	}

	for (uint32_t x = 0; x < width; x++) {
		uint32_t y = clockwise ? x : width - 1 - x;

		copy(job, to, 0, y, &second, (struct lgpu_rect){ x, y, height, 1 });
	}
}

static void shear(struct lgpu_job *job, const struct lgpu_area *to, const struct lgpu_area *from,
		  bool clockwise)
{
	for (uint32_t y = 0; y < from->rect.height; y += BLOCK_SIDE) {
		for (uint32_t x = 0; x < from->rect.width; x += BLOCK_SIDE) {
			uint32_t width = min_u64(from->rect.width - x, BLOCK_SIDE);
			uint32_t height = min_u64(from->rect.height - y, BLOCK_SIDE);
			const struct lgpu_rect turned = {
				clockwise ? from->rect.height - height - y : y,
				clockwise ? x : from->rect.width - width - x,
				height, width,
			};
			struct lgpu_area dst = lgpu_area_part(to, turned);
			struct lgpu_area src =
				lgpu_area_part(from, (struct lgpu_rect){ x, y, width, height });

			shear_block(job, &dst, &src, clockwise);
		}
	}
}

void lgpu_route_rotate(struct lgpu_job *job, const struct lgpu_area *to,
		       const struct lgpu_area *from, uint32_t quarter_turns)
{
	if (quarter_turns == 2)
		pick_lines(job, to, from, mirrored);
	else
		shear(job, to, from, quarter_turns == 1);
}
