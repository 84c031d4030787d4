/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pieces of a memory access that the fast paths and the texture unit need too. */
#ifndef LGM_SHADER_MEMORY_H
#define LGM_SHADER_MEMORY_H

#include <loonggpu-encode/descriptors.h>
#include <loonggpu-encode/field.h>

#include "shader/handlers.h"

#define LGM_MAX_ACCESS_BYTES 16

static inline const uint32_t *lgm_descriptor(const struct lgm_wave *wave, const struct lgm_op *op)
{
	return &wave->s[lgm_operand(op, LGISA_RESOURCE)];
}

/* All of a buffer access's address but the part that differs between lanes. */
static inline uint64_t lgm_buffer_base(const struct lgm_wave *wave, const struct lgm_op *op)
{
	const uint32_t *descriptor = lgm_descriptor(wave, op);

	return (descriptor[0] | (uint64_t)(descriptor[1] & LGPU_BUF1_BASE_HI) << 32) +
	       op->literal + wave->s[lgm_operand(op, LGISA_SOFFSET)];
}

/* Cache swizzle; then address translation, hash, heap and type. Nobody knows what they do. */
#define LGM_BUF1_UNKNOWN	0x40000000u
#define LGM_BUF3_UNKNOWN	0xc7000000u

/* Whether addresses have an unknown rule, as those of private memory do. */
static inline bool lgm_buffer_is_interleaved(const uint32_t *descriptor)
{
	return (descriptor[1] & (LGPU_BUF1_SWIZZLE | LGM_BUF1_UNKNOWN)) ||
	       (descriptor[3] & (LGPU_BUF3_ADD_THREAD_ID | LGM_BUF3_UNKNOWN));
}

/* What the lanes of one store write. */
struct lgm_stores {
	uint32_t lanes;
	unsigned int size;
	const uint64_t *addresses;
	uint8_t bytes[LGISA_LANES][LGM_MAX_ACCESS_BYTES];
};

/* Writes them. A byte that several lanes name gets the OR of their values, as on silicon. */
const struct lgm_op *lgm_store_lanes(struct lgm_wave *wave, const struct lgm_op *op,
				     struct lgm_stores *stores);

/* Runs an atomic instruction at @addresses, for @lanes. */
const struct lgm_op *lgm_run_atomic_at(struct lgm_wave *wave, const struct lgm_op *op,
				       const uint64_t addresses[LGISA_LANES], uint32_t lanes);

/*
 * The memory of one lane's access, or NULL if the wave stopped. *@contiguous,
 * if it comes back below @size, says that the access crosses a page.
 */
uint8_t *lgm_locate(struct lgm_wave *wave, const struct lgm_op *op, int lane, uint64_t address,
		    unsigned int size, enum lgm_access access, uint64_t *contiguous);

#endif
