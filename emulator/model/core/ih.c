// SPDX-License-Identifier: GPL-2.0-or-later
#include <inttypes.h>

#include "core/device.h"
#include "core/memory.h"
#include "hw/ih.h"

static const char *source_name(unsigned int source)
{
	/* The generations' numbers do not overlap. */
	static const char *const names[LGPU_IH_DW0_SOURCE + 1] = {
		[LGPU_LG1_IH_PAGE_ABSENT] = "PAGE_ABSENT",
		[LGPU_LG1_IH_PROTECTION] = "PROTECTION",
		[LGPU_LG1_IH_GFX_FENCE] = "GFX_FENCE",
		[LGPU_LG1_IH_XDMA_FENCE] = "XDMA_FENCE",
		[LGPU_LG2_IH_GPIPE_FENCE] = "GPIPE_FENCE",
		[LGPU_LG2_IH_BPIPE_FENCE] = "BPIPE_FENCE",
		[LGPU_LG2_IH_DPIPE_FENCE] = "DPIPE_FENCE",
		[LGPU_LG2_IH_EPIPE_FENCE] = "EPIPE_FENCE",
		[LGPU_LG2_IH_PAGE_ABSENT] = "PAGE_ABSENT",
		[LGPU_LG2_IH_PROTECTION] = "PROTECTION",
		[LGPU_LG2_IH_COMPUTE_EVENT] = "COMPUTE_EVENT",
		[LGPU_LG2_IH_XDMA_FENCE] = "XDMA_FENCE",
		[LGPU_LG2_IH_SHADER_TRAP] = "SHADER_TRAP",
	};
	const char *name = names[source & LGPU_IH_DW0_SOURCE];

	return name ? name : "?";
}

static void encode(struct lgm_gpu *gpu, const struct lgm_vector *vector, uint32_t *words)
{
	uint32_t pasid = gpu->mmu.spaces[vector->vmid % LGPU_LG2_VMIDS].pasid;

	words[0] = LGPU_FIELD_PREP(LGPU_IH_DW0_SOURCE, vector->source);
	if (lgm_is_lg1(gpu)) {
		words[LGPU_LG1_IH_DATA0] = vector->data[0];
		words[2] = LGPU_FIELD_PREP(LGPU_LG1_IH_DW2_VMID, vector->vmid) |
			   LGPU_FIELD_PREP(LGPU_LG1_IH_DW2_PASID, pasid);
		words[LGPU_LG1_IH_DATA1] = vector->data[1];
	} else {
		words[0] |= LGPU_FIELD_PREP(LGPU_LG2_IH_DW0_VMID, vector->vmid) |
			    LGPU_FIELD_PREP(LGPU_LG2_IH_DW0_PASID, pasid);
		words[1] = LGPU_FIELD_PREP(LGPU_LG2_IH_DW1_QUEUE, vector->queue);
		words[LGPU_LG2_IH_DATA0] = vector->data[0];
		words[LGPU_LG2_IH_DATA1] = vector->data[1];
	}
}

static bool append(struct lgm_gpu *gpu, struct lgm_ih_ring *ring, const uint32_t *words)
{
	uint32_t index, next;
	uint64_t address;

	if (!ring->vectors) {
		lgm_guest_error(gpu->log, "an interrupt is lost: no interrupt ring is bound");
		return false;
	}

	index = ring->write_index % ring->vectors;
	next = (index + 1) % ring->vectors;
	if (next == ring->read_index) {
		lgm_guess(gpu->log, "a full interrupt ring drops new vectors");
		return false;
	}

	address = ring->base + (uint64_t)index * LGPU_IH_VECTOR_BYTES;
	if (!lgm_memory_write(gpu, address, words, LGPU_IH_VECTOR_BYTES)) {
		lgm_guest_error(gpu->log, "an interrupt is lost: 0x%" PRIx64
				" is not RAM, or bus mastering is off", address);
		return false;
	}
	ring->write_index = next;
	return true;
}

static bool append_lg1(struct lgm_gpu *gpu, const uint32_t *words)
{
	struct lgm_ih_ring ring = {
		.base = lgm_join(lgm_register(gpu, LGPU_LG1_IH_BASE_LO)),
		.vectors = *lgm_register(gpu, LGPU_LG1_IH_SIZE) / LGPU_IH_VECTOR_DWORDS,
		.write_index = *lgm_register(gpu, LGPU_LG1_IH_WPTR) / LGPU_IH_VECTOR_DWORDS,
		.read_index = *lgm_register(gpu, LGPU_LG1_IH_RPTR) / LGPU_IH_VECTOR_DWORDS,
	};

	if (!append(gpu, &ring, words))
		return false;
	*lgm_register(gpu, LGPU_LG1_IH_WPTR) = ring.write_index * LGPU_IH_VECTOR_DWORDS;
	gpu->ih.unacknowledged = true;
	return true;
}

void lgm_ih_post(struct lgm_gpu *gpu, const struct lgm_vector *vector)
{
	uint32_t words[LGPU_IH_VECTOR_DWORDS];

	if (gpu->options.lose_interrupts) {
		gpu->options.lose_interrupts--;
		return;
	}

	encode(gpu, vector, words);
	if (!(lgm_is_lg1(gpu) ? append_lg1(gpu, words) : append(gpu, &gpu->ih.ring, words)))
		return;

	lgm_log_event(gpu->log, &(struct lgm_event){
		.kind = LGM_LOG_INTERRUPT,
		.name = source_name(vector->source),
		.interrupt = { words },
	});
	gpu->counters.interrupts++;
	gpu->ih.message = true;
	gpu->host.interrupt(gpu->host.opaque);
}

void lgm_gpu_post(struct lgm_gpu *gpu, const struct lgm_vector *vector)
{
	lgm_lock(gpu);
	lgm_ih_post(gpu, vector);
	lgm_unlock(gpu);
}

struct lgm_interrupt lgm_gpu_take_interrupt(struct lgm_gpu *gpu)
{
	struct lgm_ih *ih = &gpu->ih;
	struct lgm_interrupt interrupt = {};

	lgm_lock(gpu);
	if (!gpu->options.all_ones) {
		interrupt.level = ih->unacknowledged || ih->ring.write_index != ih->ring.read_index;
		interrupt.message = ih->message;
	}
	ih->message = false;
	lgm_unlock(gpu);
	return interrupt;
}

static uint32_t ring_vectors(const struct lgm_gpu *gpu, uint32_t size_code)
{
	switch (size_code) {
	case LGPU_LG200_IH_SIZE_256:
		return 256;
	case LGPU_LG210_IH_SIZE_1024:
		return gpu->family->discrete ? 1024 : 0;
	case LGPU_LG200_IH_SIZE_1024:
		return gpu->family->discrete ? 2048 : 1024;
	case LGPU_LG200_IH_SIZE_2048:
		/* One vendor release sends LG200's code to LG210 as well. */
		return 2048;
	default:
		return 0;
	}
}

void lgm_ih_bind(struct lgm_gpu *gpu, uint32_t control, uint64_t base)
{
	uint32_t size_code = LGPU_FIELD_GET(LGPU_IH_CONTROL_SIZE, control);
	struct lgm_ih_ring *ring = &gpu->ih.ring;

	ring->base = base;
	ring->vectors = 0;
	if (!(control & LGPU_IH_CONTROL_ENABLE))
		return;
	if (!(control & LGPU_IH_CONTROL_BUS_ADDRESS)) {
		lgm_unimplemented(gpu->log, "an interrupt ring at a virtual address");
		return;
	}
	ring->vectors = ring_vectors(gpu, size_code);
	if (!ring->vectors)
		lgm_guest_error(gpu->log, "%s has no interrupt ring size code 0x%x",
				gpu->family->name, size_code);
}

static bool almost_full(const struct lgm_ih_ring *ring)
{
	/* Sizes are powers of two, so the difference may wrap. The threshold is a guess. */
	return ring->vectors &&
	       (ring->write_index - ring->read_index) % ring->vectors >= ring->vectors / 4 * 3;
}

uint32_t lgm_ih_read_cursors(struct lgm_gpu *gpu)
{
	const struct lgm_ih_ring *ring = &gpu->ih.ring;

	return LGPU_FIELD_PREP(LGPU_LG2_IH_INDEX, ring->write_index) |
	       LGPU_FIELD_PREP(LGPU_LG2_IH_RPTR, ring->read_index) |
	       (almost_full(ring) ? LGPU_LG2_IH_ALMOST_FULL : 0);
}

void lgm_ih_write_cursors(struct lgm_gpu *gpu, uint32_t value)
{
	struct lgm_ih_ring *ring = &gpu->ih.ring;

	if (value & LGPU_LG2_IH_RESET) {
		ring->write_index = 0;
		ring->read_index = 0;
		return;
	}

	ring->read_index = LGPU_FIELD_GET(LGPU_LG2_IH_INDEX, value);
	if (ring->vectors && ring->read_index >= ring->vectors) {
		lgm_guest_error(gpu->log, "interrupt read index %u is outside a ring of %u",
				ring->read_index, ring->vectors);
		ring->read_index %= ring->vectors;
	}
}
