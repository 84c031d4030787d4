/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fast paths of loads and stores whose lanes all fall into one piece of host memory. */
#ifndef LGM_SHADER_SIMD_ACCESS_H
#define LGM_SHADER_SIMD_ACCESS_H

#include <string.h>

#include "shader/memory.h"
#include "shader/simd/row.h"

#define ACCESS_COST 2

struct window {
	uint8_t *memory;
	uint32_t lanes;
	unsigned int first;		/* of those lanes */
	const uint32_t *addresses;	/* their low halves */
	uint32_t origin;		/* the one of them that @memory stands for */
};

PRIMITIVE uint32_t lanes_that_differ(const struct row *row, uint32_t first, uint32_t step)
{
	uint32_t bits = 0;

	for_each_part(i)
		bits |= to_bits(row->part[i] != first + step * lane_numbers(i)) << WIDTH * i;
	return bits;
}

/* Gives the size of the memory from the first lane's address on, or 0. */
PRIMITIVE uint64_t map_global(struct lgm_wave *wave, const struct lgm_op *op, bool flat,
			      enum lgm_access access, struct window *window)
{
	const struct lgm_program_config *config = wave->config;
	uint64_t address = window->origin, size;

	if (flat) {
		size_t vgpr = lgm_operand(op, LGISA_ADDR) + 1;
		struct row high = read_vgpr(wave, vgpr);
		uint32_t top = wave->v[vgpr][window->first];

		address += ((uint64_t)top << 32) + lgm_scalar_pair(wave, lgm_operand(op, LGISA_SOFFSET));
		/* An aperture may be anywhere, though in practice it is beyond the address space. */
		if ((lanes_that_differ(&high, top, 0) & window->lanes) ||
		    (address >> 32 && (address >> 32 == config->shared_aperture ||
				       address >> 32 == config->scratch_aperture)))
			return 0;
	} else {
		if (lgm_buffer_is_interleaved(lgm_descriptor(wave, op)))
			return 0;
		address += lgm_buffer_base(wave, op);
	}
	window->memory = lgm_port_map(wave->port, config->vmid, address, access, &size);
	/* An offset below the origin wraps, and must not seem to be inside. */
	return !window->memory ? 0 : size < (1ULL << 32) - window->origin ? size :
	       (1ULL << 32) - window->origin;
}

PRIMITIVE bool open_window(struct lgm_wave *wave, const struct lgm_op *op, enum lgisa_format format,
			   enum lgm_access access, struct window *window)
{
	struct row addresses = read_vgpr(wave, lgm_operand(op, LGISA_ADDR));
	uint32_t outside = 0;
	uint64_t size;

	window->first = __builtin_ctz(window->lanes);
	window->addresses = wave->v[lgm_operand(op, LGISA_ADDR)];
	if (format == LGISA_FORMAT_SHARED) {
		if (op->literal >= wave->shared_size)
			return false;
		window->memory = wave->shared + op->literal;
		window->origin = 0;
		size = wave->shared_size - op->literal;
	} else {
		window->origin = window->addresses[window->first];
		size = map_global(wave, op, format == LGISA_FORMAT_FLAT, access, window);
	}
	if (size < op->variant)
		return false;
	for_each_part(i)
		outside |= to_bits(addresses.part[i] - window->origin > (uint32_t)(size - op->variant))
			   << WIDTH * i;
	wave->cost += ACCESS_COST;
	return !(outside & window->lanes);
}

PRIMITIVE uint8_t *lane_memory(const struct window *window, unsigned int lane)
{
	return window->memory + (window->addresses[lane] - window->origin);
}

/* Whether each lane's word is @step bytes after its neighbour's. */
PRIMITIVE bool is_regular(const struct lgm_wave *wave, const struct lgm_op *op,
			  const struct window *window, uint32_t step)
{
	struct row addresses = read_vgpr(wave, lgm_operand(op, LGISA_ADDR));
	uint32_t start = window->addresses[window->first] - step * window->first;

	return op->variant == 4 && !(lanes_that_differ(&addresses, start, step) & window->lanes);
}

/* Where lane 0 would go, which need not be inside the window. */
PRIMITIVE unaligned_vec *consecutive(const struct window *window)
{
	return (unaligned_vec *)((uintptr_t)lane_memory(window, window->first) - 4 * window->first);
}

PRIMITIVE void move_lanes(struct lgm_wave *wave, const struct window *window, size_t vgpr,
			  size_t size, enum lgm_access access)
{
	lgm_for_each_lane(lane, window->lanes) {
		uint8_t *memory = lane_memory(window, lane);

#pragma GCC unroll 4
		for (size_t i = 0; i < size; i += 4) {
			uint32_t word = access == LGM_WRITE ? wave->v[vgpr + i / 4][lane] : 0;

			if (access == LGM_WRITE) {
				memcpy(memory + i, &word, size < 4 ? size : 4);
			} else {
				memcpy(&word, memory + i, size < 4 ? size : 4);
				wave->v[vgpr + i / 4][lane] = word;
			}
		}
	}
	wave->cost += LGM_LANE_LOOP_COST / 4;
}

PRIMITIVE void move_scattered(struct lgm_wave *wave, const struct window *window, size_t vgpr,
			      size_t size, enum lgm_access access)
{
	if (size == 4)
		move_lanes(wave, window, vgpr, 4, access);
	else if (size == 16)
		move_lanes(wave, window, vgpr, 16, access);
	else if (size == 8)
		move_lanes(wave, window, vgpr, 8, access);
	else
		move_lanes(wave, window, vgpr, 1, access);
}

static TARGET __attribute__((noinline)) void load_scattered(struct lgm_wave *wave,
							    const struct lgm_op *op,
							    struct window window)
{
	move_scattered(wave, &window, op->dst, op->variant, LGM_READ);
}

static TARGET __attribute__((noinline)) void store_scattered(struct lgm_wave *wave,
							     const struct lgm_op *op,
							     struct window window)
{
	move_scattered(wave, &window, lgm_operand(op, LGISA_DATA), op->variant, LGM_WRITE);
}

PRIMITIVE const struct lgm_op *run_load(struct lgm_wave *wave, const struct lgm_op *op,
					enum lgisa_format format)
{
	struct window window = { .lanes = wave->s[op->mask] };
	struct row result;

	if (!window.lanes || !open_window(wave, op, format, LGM_READ, &window))
		return lgm_run_load(wave, op);

	if (is_regular(wave, op, &window, 4)) {
		const unaligned_vec *memory = consecutive(&window);

		for_each_part(i)
			result.part[i] = likely(window.lanes == LGM_ALL_LANES) ? memory[i] :
					 load_some(window.lanes >> WIDTH * i, memory + i);
	} else if (is_regular(wave, op, &window, 0)) {
		uint32_t word;

		memcpy(&word, lane_memory(&window, window.first), sizeof(word));
		for_each_part(i)
			result.part[i] = splat(word);
	} else {
		load_scattered(wave, op, window);
		return op + 1;
	}
	write_vgpr(wave, op->dst, window.lanes, &result);
	return op + 1;
}

PRIMITIVE const struct lgm_op *run_store(struct lgm_wave *wave, const struct lgm_op *op,
					 enum lgisa_format format)
{
	struct row data = read_vgpr(wave, lgm_operand(op, LGISA_DATA));
	struct window window = { .lanes = wave->s[op->mask] };

	if (!window.lanes || !open_window(wave, op, format, LGM_WRITE, &window))
		return lgm_run_store(wave, op);

	if (!is_regular(wave, op, &window, 4)) {
		store_scattered(wave, op, window);
	} else if (likely(window.lanes == LGM_ALL_LANES)) {
		for_each_part(i)
			consecutive(&window)[i] = data.part[i];
	} else {
		for_each_part(i)
			store_some(window.lanes >> WIDTH * i, consecutive(&window) + i, data.part[i]);
	}
	return op + 1;
}

#endif
