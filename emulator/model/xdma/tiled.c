// SPDX-License-Identifier: GPL-2.0-or-later
/* The modes with a tiled side, one destination element at a time. */
#include <loonggpu-encode/tiling.h>

#include "hw/xdma.h"
#include "xdma/transfer.h"

#define SAMPLES		4
/* An element takes about as long as copying this many bytes. */
#define ELEMENT_COST	128

static unsigned int tile_shift(const struct lgm_xdma_transfer *job)
{
	return job->submode == LGPU_XDMA_TILE_8X8 ? LGPU_TILING_8X8 : LGPU_TILING_4X4;
}

/* A tiled pitch is the bytes in a row of tiles. */
static uint64_t tile_row(const struct lgm_xdma_transfer *job, const struct lgm_xdma_operand *side,
			 uint64_t y)
{
	return side->address + (y >> tile_shift(job)) * side->pitch;
}

static uint64_t tiled_address(const struct lgm_xdma_transfer *job,
			      const struct lgm_xdma_operand *side, uint64_t x, uint64_t y)
{
	return tile_row(job, side, y) +
	       lgpu_index_in_tile_row(tile_shift(job), x, y) * job->format->bytes;
}

static uint64_t linear_address(const struct lgm_xdma_transfer *job,
			       const struct lgm_xdma_operand *side, uint64_t x, uint64_t y)
{
	return side->address + y * side->pitch + x * job->format->bytes;
}

static uint64_t sample_address(const struct lgm_xdma_transfer *job, uint64_t x, uint64_t y,
			       unsigned int sample)
{
	switch (job->mode) {
	case LGPU_XDMA_MODE_TILE:
		return linear_address(job, &job->src, x, y);
	case LGPU_XDMA_MODE_UNTILE:
		return tiled_address(job, &job->src, x, y);
	case LGPU_XDMA_MODE_RESOLVE:
		return tile_row(job, &job->src, y) +
		       (lgpu_index_in_tile_row(tile_shift(job), x, y) * SAMPLES + sample) *
		       job->format->bytes;
	default:
		return tiled_address(job, &job->src, 2 * x + sample % 2, 2 * y + sample / 2);
	}
}

static uint64_t truncated_mean(const struct lgpu_packing *format, const uint64_t *samples)
{
	unsigned int shift = 0;
	uint64_t mean = 0;

	for (size_t i = 0; i < sizeof(format->bits) && format->bits[i]; i++) {
		uint64_t mask = (1ULL << format->bits[i]) - 1;
		uint64_t sum = 0;

		for (unsigned int sample = 0; sample < SAMPLES; sample++)
			sum += (samples[sample] >> shift) & mask;
		mean |= sum / SAMPLES << shift;
		shift += format->bits[i];
	}
	return mean;
}

static bool make_element(struct lgm_port *port, const struct lgm_xdma_transfer *job, uint64_t x,
			 uint64_t y)
{
	bool averaged = job->mode == LGPU_XDMA_MODE_RESOLVE || job->mode == LGPU_XDMA_MODE_MIP;
	uint64_t dst = job->mode == LGPU_XDMA_MODE_UNTILE ? linear_address(job, &job->dst, x, y) :
							    tiled_address(job, &job->dst, x, y);
	uint64_t samples[SAMPLES] = {};
	uint64_t value;

	for (unsigned int sample = 0; sample < (averaged ? SAMPLES : 1); sample++)
		if (!lgm_port_read(port, job->src.vmid, sample_address(job, x, y, sample),
				   &samples[sample], job->format->bytes))
			return false;
	value = averaged ? truncated_mean(job->format, samples) : samples[0];
	return lgm_port_write(port, job->dst.vmid, dst, &value, job->format->bytes);
}

/* Progress counts elements. */
enum lgm_outcome lgm_xdma_tiled(struct lgm_packet *packet, const struct lgm_xdma_transfer *job)
{
	const struct lgm_log *log = lgm_gpu_log(packet->gpu);
	uint64_t rows = job->height;

	if (job->mode == LGPU_XDMA_MODE_MIP)
		rows <<= tile_shift(job);
	else if (!packet->progress)
		lgm_guess(log, "the height of XDMA mode %u counts rows, not tiles", job->mode);
	if (!packet->progress && job->submode == LGPU_XDMA_TILE_8X8)
		lgm_guess(log, "8x8 tiles continue the order of 4x4 ones");

	for (; packet->progress < rows * job->width; packet->progress++) {
		if (packet->cost >= LGM_SLICE_COST)
			return LGM_MORE;
		if (!make_element(packet->port, job, packet->progress % job->width,
				  packet->progress / job->width))
			return LGM_FAULT;
		packet->cost += ELEMENT_COST;
	}
	return LGM_DONE;
}
