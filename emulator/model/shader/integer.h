/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The integer operations on one lane, for the scalar and the vector ALU alike. */
#ifndef LGM_SHADER_INTEGER_H
#define LGM_SHADER_INTEGER_H

#include "shader/handlers.h"

/*
 * Sources of 32 bits are zero-extended. The result of an operation that has a
 * carry or borrow holds it in bit 32; a compare gives 0 or 1. For a carry in
 * or a selection, @c is true if it is not zero.
 */
uint64_t lgm_integer_op(enum lgisa_op op, unsigned int variant, uint64_t a, uint64_t b, uint32_t c);

/* Byte @index of @word, as the matrix and dot-product instructions read it. */
static inline int32_t lgm_byte(uint32_t word, unsigned int index, bool is_signed)
{
	uint8_t byte = word >> 8 * index;

	return is_signed ? (int32_t)(byte ^ 0x80) - 0x80 : byte;
}

static inline uint32_t lgm_dot4(uint32_t a, uint32_t b, unsigned int variant)
{
	int32_t sum = 0;

	for (unsigned int i = 0; i < 4; i++)
		sum += lgm_byte(a, i, variant & LGISA_SIGNED_A) *
		       lgm_byte(b, i, variant & LGISA_SIGNED_B);
	return sum;
}

static inline bool lgm_compare(unsigned int outcomes, int64_t a, int64_t b)
{
	return outcomes & (a < b ? LGISA_LT : a == b ? LGISA_EQ : LGISA_GT);
}

/* @word with byte @index & 3 replaced. */
static inline uint32_t lgm_insert_byte(uint32_t word, uint32_t index, uint8_t byte)
{
	unsigned int shift = 8 * (index & 3);

	return (word & ~(0xffu << shift)) | (uint32_t)byte << shift;
}

/* The operations of address and loop arithmetic, which the scalar ALU compiles in place. */
static __always_inline uint64_t lgm_basic_op(enum lgisa_op op, unsigned int variant, uint32_t a,
					     uint32_t b, uint32_t c)
{
	switch (op) {
	case LGISA_OP_ADD:
		return (uint64_t)a + b;
	case LGISA_OP_ADDC:
		return (uint64_t)a + b + !!c;
	case LGISA_OP_SUB:
		return (uint64_t)a - b;
	case LGISA_OP_MUL:
		return (uint32_t)((uint64_t)a * b);
	case LGISA_OP_AND:
		return a & b;
	case LGISA_OP_SLL:
		return (uint32_t)((uint64_t)a << (b & 31));
	case LGISA_OP_SRL:
		return a >> (b & 31);
	case LGISA_OP_CMP_U32:
		return lgm_compare(variant, a, b);
	case LGISA_OP_CMP_I32:
		return lgm_compare(variant, (int32_t)a, (int32_t)b);
	default:
		return a;	/* a move */
	}
}

#endif
