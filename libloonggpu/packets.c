// SPDX-License-Identifier: MIT
/* Packet builders for both generations. */

#include <loonggpu-encode/field.h>

#include "bo.h"
#include "device.h"
#include "hw/packets.h"
#include "hw/xdma.h"
#include "job.h"

#define DWORD		4U
#define IB_ALIGN_DWORDS	8
#define TILE_SIDE	4U
/* Long runs go as rectangles with rows of this size. */
#define ROW_BYTES	0x20000U

struct xdma {
	uint32_t mode, format, width, height;
	uint64_t src, dst;
	uint32_t src_pitch, dst_pitch;
};

/* The bytes of a buffer that a packet touches. */
struct span {
	struct lgpu_bo *bo;
	uint64_t offset, size;
};

size_t lgpu_packets_finish(const struct lgpu_job *job, uint32_t *ib, size_t count)
{
	bool lg2 = lgpu_is_lg2(job->device);

	/* Loongson's driver, and release 0.1.0 of ours, leave results in these engines' caches. */
	if (lg2 && job->engine != LOONGGPU_HW_IP_DMA)
		ib[count++] = LGPU_LG2_PKT(LGPU_LG2_OP_FLUSH, LGPU_LG2_CACHES_ALL);
	while (!count || count % IB_ALIGN_DWORDS)
		ib[count++] = lg2 ? LGPU_LG2_OP_NOP : LGPU_LG1_OP_NOP;
	return count;
}

static uint64_t span_address(const struct span *span)
{
	return span->bo->address + span->offset;
}

static int use_span(struct lgpu_job *job, const struct span *span, bool written)
{
	const struct lgpu_bo *bo = span->bo;

	if (!bo->address || span->offset % DWORD || span->size % DWORD || span->offset > bo->size ||
	    span->size > bo->size - span->offset)
		return lgpu_job_fail(job, -EINVAL);
	if (written && bo->read_only)
		return lgpu_job_fail(job, -EACCES);
	return lgpu_job_use(job, span->bo);
}

/* @src is NULL for a fill. What XDMA does with an overlap is unknown. */
static int use_xdma_spans(struct lgpu_job *job, const struct span *dst, const struct span *src)
{
	if (job->engine != LOONGGPU_HW_IP_DMA)
		return lgpu_job_fail(job, -EINVAL);
	if (use_span(job, dst, true) || !src || use_span(job, src, false))
		return job->error;
	if (dst->bo == src->bo && dst->offset < src->offset + src->size &&
	    src->offset < dst->offset + dst->size)
		return lgpu_job_fail(job, -EINVAL);
	return 0;
}

static int emit_xdma(struct lgpu_job *job, const struct xdma *xdma)
{
	uint32_t packet[LGPU_LG2_XDMA_DWORDS], *body;
	size_t count;

	if (lgpu_is_lg2(job->device)) {
		count = LGPU_LG2_XDMA_DWORDS;
		packet[0] = LGPU_LG2_XDMA_HEADER;
		packet[1] = LGPU_FIELD_PREP(LGPU_LG2_XDMA_FORMAT, xdma->format) |
			    LGPU_FIELD_PREP(LGPU_LG2_XDMA_MODE, xdma->mode);
		packet[count - 1] = LGPU_LG2_OP_RUN;
	} else {
		count = LGPU_LG1_XDMA_DWORDS;
		packet[0] = LGPU_LG1_XDMA_HEADER |
			    LGPU_FIELD_PREP(LGPU_LG1_XDMA_FORMAT, xdma->format) |
			    LGPU_FIELD_PREP(LGPU_LG1_XDMA_MODE, xdma->mode);
		packet[count - 1] = 0;	/* no semaphores */
	}
	body = &packet[count - 1 - LGPU_XDMA_BODY_DWORDS];
	body[LGPU_XDMA_EXTENT] = LGPU_FIELD_PREP(LGPU_XDMA_WIDTH, xdma->width) |
				 LGPU_FIELD_PREP(LGPU_XDMA_HEIGHT, xdma->height);
	body[LGPU_XDMA_SRC_LO] = xdma->src;
	body[LGPU_XDMA_SRC_HI] = xdma->src >> 32;
	body[LGPU_XDMA_DST_LO] = xdma->dst;
	body[LGPU_XDMA_DST_HI] = xdma->dst >> 32;
	body[LGPU_XDMA_SRC_PITCH] = xdma->src_pitch;
	body[LGPU_XDMA_DST_PITCH] = xdma->dst_pitch;
	return lgpu_job_emit(job, packet, count);
}

/* Copies or fills @size bytes, never more with one packet than Loongson's driver does. */
static int emit_run(struct lgpu_job *job, struct xdma xdma, uint64_t size)
{
	uint32_t element = xdma.format == LGPU_XDMA_FORMAT_RGBA16 ? 2 * DWORD : DWORD;
	bool copy = xdma.mode == LGPU_XDMA_MODE_COPY;

	while (size && !job->error) {
		uint64_t row = min_u64(size, ROW_BYTES);
		uint64_t rows = min_u64(size, LGPU_XDMA_MAX_BYTES) / row;

		xdma.width = row / element;
		xdma.height = rows;
		xdma.src_pitch = copy ? row : 0;
		xdma.dst_pitch = row;
		emit_xdma(job, &xdma);
		xdma.src += xdma.src_pitch * rows;
		xdma.dst += row * rows;
		size -= row * rows;
	}
	return job->error;
}

int lgpu_job_write(struct lgpu_job *job, struct lgpu_bo *bo, uint64_t offset, uint32_t value)
{
	const uint32_t lg1_header = LGPU_LG1_PKT(LGPU_LG1_OP_WRITE, 3) | LGPU_LG1_WRITE_MEMORY |
				    LGPU_LG1_WRITE_WAIT;
	const struct span span = { bo, offset, DWORD };
	const uint32_t packet[] = {
		lgpu_is_lg2(job->device) ? LGPU_LG2_OP_WRITE32 : lg1_header,
		span_address(&span), span_address(&span) >> 32, value,
	};

	use_span(job, &span, true);
	return lgpu_job_emit(job, packet, ARRAY_SIZE(packet));
}

int lgpu_job_timestamp(struct lgpu_job *job, struct lgpu_bo *bo, uint64_t offset)
{
	const struct span span = { bo, offset, sizeof(uint64_t) };
	const uint32_t packet[] = {
		LGPU_LG2_PKT(LGPU_LG2_OP_TIMESTAMP, LGPU_LG2_TIMESTAMP_BOTTOM),
		span_address(&span), span_address(&span) >> 32,
	};

	if (!lgpu_is_lg2(job->device) || job->engine != LOONGGPU_HW_IP_GFX)
		return lgpu_job_fail(job, -EOPNOTSUPP);
	if (offset % span.size)
		return lgpu_job_fail(job, -EINVAL);
	use_span(job, &span, true);
	return lgpu_job_emit(job, packet, ARRAY_SIZE(packet));
}

int lgpu_job_fill(struct lgpu_job *job, struct lgpu_bo *bo, uint64_t offset, uint64_t size,
		  uint32_t value)
{
	const struct span span = { bo, offset, size };
	const struct xdma xdma = {
		.mode = LGPU_XDMA_MODE_FILL,
		.format = LGPU_XDMA_FORMAT_RGBA8,
		.src = value,
		.dst = span_address(&span),
	};

	use_xdma_spans(job, &span, NULL);
	return emit_run(job, xdma, size);
}

int lgpu_job_copy(struct lgpu_job *job, struct lgpu_bo *dst, uint64_t dst_offset,
		  struct lgpu_bo *src, uint64_t src_offset, uint64_t size)
{
	const struct span to = { dst, dst_offset, size }, from = { src, src_offset, size };
	bool wide = (dst_offset | src_offset | size) % sizeof(uint64_t) == 0;
	const struct xdma xdma = {
		.mode = LGPU_XDMA_MODE_COPY,
		.format = wide ? LGPU_XDMA_FORMAT_RGBA16 : LGPU_XDMA_FORMAT_RGBA8,
		.src = span_address(&from),
		.dst = span_address(&to),
	};

	use_xdma_spans(job, &to, &from);
	return emit_run(job, xdma, size);
}

/* How one side of a transfer is laid out, against the destination's size in pixels. */
struct side {
	uint32_t rows_per_line;		/* pixel rows that the hardware's pitch steps over */
	uint32_t x_scale, y_scale;
};

static const struct {
	uint32_t mode;
	struct side dst, src;
} transfers[] = {
	[LGPU_TRANSFER_COPY] = { LGPU_XDMA_MODE_COPY, { 1, 1, 1 }, { 1, 1, 1 } },
	[LGPU_TRANSFER_TILE] = { LGPU_XDMA_MODE_TILE, { TILE_SIDE, 1, 1 }, { 1, 1, 1 } },
	[LGPU_TRANSFER_UNTILE] = { LGPU_XDMA_MODE_UNTILE, { 1, 1, 1 }, { TILE_SIDE, 1, 1 } },
	[LGPU_TRANSFER_RESOLVE] = { LGPU_XDMA_MODE_RESOLVE, { TILE_SIDE, 1, 1 },
				    { TILE_SIDE, 4, 1 } },
	[LGPU_TRANSFER_MIP] = { LGPU_XDMA_MODE_MIP, { TILE_SIDE, 1, 1 }, { TILE_SIDE, 2, 2 } },
};

static bool measure(const struct lgpu_surface *surface, const struct side *side, uint32_t width,
		    uint32_t height, struct span *span)
{
	uint64_t line_pitch = (uint64_t)surface->pitch * side->rows_per_line;
	uint64_t row_bytes = (uint64_t)width * side->x_scale * DWORD;
	uint64_t lines = height * side->y_scale / side->rows_per_line;

	span->bo = surface->bo;
	span->offset = surface->offset;
	span->size = (lines - 1) * line_pitch + row_bytes * side->rows_per_line;
	return width % side->rows_per_line == 0 && height % side->rows_per_line == 0 &&
	       surface->pitch % (DWORD * side->rows_per_line) == 0 &&
	       surface->pitch >= row_bytes && line_pitch <= UINT32_MAX;
}

int lgpu_job_transfer(struct lgpu_job *job, enum lgpu_transfer transfer,
		      const struct lgpu_surface *dst, const struct lgpu_surface *src,
		      uint32_t width, uint32_t height)
{
	const uint32_t max_side = LGPU_FIELD_MAX(LGPU_XDMA_WIDTH);
	struct span to, from;

	if ((size_t)transfer >= ARRAY_SIZE(transfers) || !width || width > max_side || !height ||
	    height > max_side || !measure(dst, &transfers[transfer].dst, width, height, &to) ||
	    !measure(src, &transfers[transfer].src, width, height, &from))
		return lgpu_job_fail(job, -EINVAL);
	if (transfer != LGPU_TRANSFER_COPY && lgpu_is_lg2(job->device) &&
	    !job->device->allow_assumed)
		return lgpu_job_fail(job, -EOPNOTSUPP);

	use_xdma_spans(job, &to, &from);
	return emit_xdma(job, &(struct xdma){
		.mode = transfers[transfer].mode,
		.format = LGPU_XDMA_FORMAT_RGBA8,
		.width = width,
		/* This mode alone counts rows of tiles. */
		.height = transfer == LGPU_TRANSFER_MIP ? height / TILE_SIDE : height,
		.src = span_address(&from),
		.dst = span_address(&to),
		.src_pitch = src->pitch * transfers[transfer].src.rows_per_line,
		.dst_pitch = dst->pitch * transfers[transfer].dst.rows_per_line,
	});
}
