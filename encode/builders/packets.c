// SPDX-License-Identifier: MIT
#include <loonggpu-builders/packets.h>

#include "hw/packets.h"
#include "words.h"

/* Long runs go as rectangles with rows of this size. */
#define ROW_BYTES 0x20000U

size_t lgenc_write32(enum lgenc_generation generation, uint64_t address, uint32_t value,
		     uint32_t *words)
{
	const uint32_t lg1_header = LGPU_LG1_PKT(LGPU_LG1_OP_WRITE, 3) | LGPU_LG1_WRITE_MEMORY |
				    LGPU_LG1_WRITE_WAIT;

	words[0] = generation == LGENC_LG2 ? LGPU_LG2_OP_WRITE32 : lg1_header;
	put_address(&words[1], address);
	words[3] = value;
	return 4;
}

size_t lgenc_timestamp(uint64_t address, uint32_t *words)
{
	words[0] = LGPU_LG2_PKT(LGPU_LG2_OP_TIMESTAMP, LGPU_LG2_TIMESTAMP_BOTTOM);
	put_address(&words[1], address);
	return 3;
}

size_t lgenc_flush(uint32_t *words)
{
	words[0] = LGPU_LG2_PKT(LGPU_LG2_OP_FLUSH, LGPU_LG2_CACHES_ALL);
	return 1;
}

size_t lgenc_pad(enum lgenc_generation generation, uint32_t *ib, size_t count)
{
	while (!count || count % LGENC_IB_ALIGN_DWORDS)
		ib[count++] = generation == LGENC_LG2 ? LGPU_LG2_OP_NOP : LGPU_LG1_OP_NOP;
	return count;
}

int lgenc_xdma(enum lgenc_generation generation, const struct lgenc_xdma *xdma, uint32_t *words)
{
	uint32_t *body;
	int count;

	if (!lgpu_pixel_format(LGPU_FOR_XDMA, xdma->format) || !FITS(LG2_XDMA_MODE, xdma->mode) ||
	    !FITS(XDMA_WIDTH, xdma->width) || !FITS(XDMA_HEIGHT, xdma->height))
		return -EINVAL;

	if (generation == LGENC_LG2) {
		count = LGPU_LG2_XDMA_DWORDS;
		words[0] = LGPU_LG2_XDMA_HEADER;
		words[1] = PREP(LG2_XDMA_FORMAT, xdma->format) |
			   PREP(LG2_XDMA_MODE, xdma->mode);
		words[count - 1] = LGPU_LG2_OP_RUN;
	} else {
		count = LGPU_LG1_XDMA_DWORDS;
		words[0] = LGPU_LG1_XDMA_HEADER |
			   PREP(LG1_XDMA_FORMAT, xdma->format) |
			   PREP(LG1_XDMA_MODE, xdma->mode);
		words[count - 1] = 0;	/* no semaphores */
	}
	body = &words[count - 1 - LGPU_XDMA_BODY_DWORDS];
	body[LGPU_XDMA_EXTENT] = PREP(XDMA_WIDTH, xdma->width) |
				 PREP(XDMA_HEIGHT, xdma->height);
	body[LGPU_XDMA_SRC_LO] = xdma->src;
	body[LGPU_XDMA_SRC_HI] = xdma->src >> 32;
	body[LGPU_XDMA_DST_LO] = xdma->dst;
	body[LGPU_XDMA_DST_HI] = xdma->dst >> 32;
	body[LGPU_XDMA_SRC_PITCH] = xdma->src_pitch;
	body[LGPU_XDMA_DST_PITCH] = xdma->dst_pitch;
	return count;
}

static uint64_t smaller(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

/* Never more with one packet than Loongson's driver does. */
int lgenc_xdma_run(enum lgenc_generation generation, struct lgenc_xdma *run, uint64_t *size,
		   uint32_t *words)
{
	uint32_t element = lgpu_pixel_packing(LGPU_FOR_XDMA, run->format)->bytes;
	uint64_t row, rows;
	int count;

	if (!element || !*size || *size % element)
		return -EINVAL;

	run->width = smaller(smaller(*size, ROW_BYTES) / element, LGPU_FIELD_MAX(LGPU_XDMA_WIDTH));
	row = (uint64_t)run->width * element;
	rows = smaller(*size, LGPU_XDMA_MAX_BYTES) / row;
	run->height = rows;
	run->src_pitch = run->mode == LGPU_XDMA_MODE_COPY ? row : 0;
	run->dst_pitch = row;
	count = lgenc_xdma(generation, run, words);
	run->src += run->src_pitch * rows;
	run->dst += row * rows;
	*size -= row * rows;
	return count;
}
