// SPDX-License-Identifier: GPL-2.0-or-later
/* Copies and fills, in the largest pieces that pages and rows allow. */
#ifdef __SSE2__
#include <emmintrin.h>
#endif
#include <string.h>

#include <loonggpu-encode/field.h>

#include "hw/xdma.h"
#include "xdma/transfer.h"

/* What finding a piece adds to the cost, so that narrow rows end the slice in time too. */
#define PIECE_COST	256
#define FILL_ELEMENTS	2048
/* A packet that copies this much would only push everything else out of a core's caches. */
#define STREAM_BYTES	(2 << 20)
#define CACHE_LINE	64

/* Pieces that lie side by side in the host's memory: one long move is much faster than many. */
struct run {
	uint8_t *dst;
	const uint8_t *src;
	uint64_t size;
	bool streams;
};

/*
 * Stores past the caches, and so does not read the destination first. libc does that
 * for a long copy, but sees only a slice's worth at a time.
 */
static void stream(uint8_t *dst, const uint8_t *src, uint64_t size)
{
	uint64_t done = 0;

#ifdef __SSE2__
	done = lgm_min(size, -(uintptr_t)dst % CACHE_LINE);
	memcpy(dst, src, done);
	for (; size - done >= CACHE_LINE; done += CACHE_LINE)
#pragma GCC unroll 4
		for (size_t i = 0; i < CACHE_LINE / sizeof(__m128i); i++)
			_mm_stream_si128((__m128i *)(dst + done) + i,
					 _mm_loadu_si128((const __m128i *)(src + done) + i));
	/* Nothing else orders these before the store of a fence. */
	_mm_sfence();
#endif
	memcpy(dst + done, src + done, size - done);
}

static bool overlaps(const struct run *run)
{
	return (uintptr_t)run->dst - (uintptr_t)run->src < run->size ||
	       (uintptr_t)run->src - (uintptr_t)run->dst < run->size;
}

static void move_run(const struct run *run)
{
	if (!run->size)
		return;
	if (run->streams && !overlaps(run))
		stream(run->dst, run->src, run->size);
	else
		memmove(run->dst, run->src, run->size);
}

static void add_piece(struct run *run, uint8_t *dst, const uint8_t *src, uint64_t size)
{
	if (run->size && dst == run->dst + run->size && src == run->src + run->size) {
		run->size += size;
		return;
	}
	move_run(run);
	*run = (struct run){ dst, src, size, run->streams };
}

/* Progress counts bytes. The last run is left for the caller to move. */
static enum lgm_outcome copy_pieces(struct lgm_packet *packet, const struct lgm_xdma_transfer *job,
				    struct run *run)
{
	uint64_t row_bytes = (uint64_t)job->width * job->format->bytes;
	uint64_t total = row_bytes * job->height;

	if (job->src.pitch == row_bytes && job->dst.pitch == row_bytes)
		row_bytes = total;
	run->streams = row_bytes >= STREAM_BYTES;

	while (packet->progress < total) {
		uint64_t row = packet->progress / row_bytes, column = packet->progress % row_bytes;
		uint64_t readable, writable, size;
		const void *src;
		void *dst;

		if (packet->cost >= LGM_SLICE_COST)
			return LGM_MORE;
		src = lgm_port_map(packet->port, job->src.vmid,
				   job->src.address + row * job->src.pitch + column, LGM_READ,
				   &readable);
		if (!src)
			return LGM_FAULT;
		dst = lgm_port_map(packet->port, job->dst.vmid,
				   job->dst.address + row * job->dst.pitch + column, LGM_WRITE,
				   &writable);
		if (!dst)
			return LGM_FAULT;

		size = lgm_min(lgm_min(readable, writable), row_bytes - column);
		add_piece(run, dst, src, size);
		packet->progress += size;
		packet->cost += PIECE_COST + size;
	}
	return LGM_DONE;
}

enum lgm_outcome lgm_xdma_copy(struct lgm_packet *packet, const struct lgm_xdma_transfer *job)
{
	struct run run = {};
	enum lgm_outcome outcome = copy_pieces(packet, job, &run);

	move_run(&run);
	return outcome;
}

static uint64_t fill_step(unsigned int submode)
{
	static const uint64_t steps[] = { 4 << 10, 16 << 10, 2 << 20, 32 << 20 };

	if (!(submode & LGPU_XDMA_FILL_STEPPED))
		return 0;
	return steps[LGPU_FIELD_GET(LGPU_XDMA_FILL_STEP, submode)];
}

/* Each store is whole, and its excess is overwritten by the next. */
static void make_elements(uint8_t *block, uint64_t count, unsigned int bytes, uint64_t value,
			  uint64_t step)
{
	for (uint64_t i = 0; i < count; i++, value += step)
		memcpy(block + i * bytes, &value, sizeof(value));
}

/* Progress counts elements. */
enum lgm_outcome lgm_xdma_fill(struct lgm_packet *packet, const struct lgm_xdma_transfer *job)
{
	uint8_t block[FILL_ELEMENTS * sizeof(uint64_t)];
	uint64_t total = (uint64_t)job->width * job->height;
	uint64_t value = job->src.address, step = fill_step(job->submode);
	unsigned int bytes = job->format->bytes;

	if (!step)
		make_elements(block, lgm_min(job->width, FILL_ELEMENTS), bytes, value, 0);
	else if (!packet->progress && job->height > 1)
		lgm_guess(lgm_gpu_log(packet->gpu), "a stepped fill keeps counting across rows");

	while (packet->progress < total) {
		uint64_t row = packet->progress / job->width, x = packet->progress % job->width;
		uint64_t count = lgm_min(job->width - x, FILL_ELEMENTS);

		if (packet->cost >= LGM_SLICE_COST)
			return LGM_MORE;
		if (step)
			make_elements(block, count, bytes, value + packet->progress * step, step);
		if (!lgm_port_write(packet->port, job->dst.vmid,
				    job->dst.address + row * job->dst.pitch + x * bytes, block,
				    count * bytes))
			return LGM_FAULT;
		packet->progress += count;
		packet->cost += PIECE_COST + count * bytes;
	}
	return LGM_DONE;
}
