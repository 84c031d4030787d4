// SPDX-License-Identifier: GPL-2.0-or-later
#include "shader/integer.h"

static int64_t least(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

static int64_t median(int64_t a, int64_t b, int64_t c)
{
	return most(least(a, b), least(most(a, b), c));
}

/* The low @bits of @value, 1 to 32 of them, as a signed number. */
static int64_t extend(uint32_t value, unsigned int bits)
{
	return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

static uint32_t ones(uint32_t count)
{
	return (1u << (count & 31)) - 1;
}

static uint32_t magnitude(uint32_t value)
{
	return value & LGM_SIGN ? -value : value;
}

static uint32_t leading_zeros(uint32_t value)
{
	return value ? __builtin_clz(value) : 32;
}

static uint32_t trailing_zeros(uint32_t value)
{
	return value ? __builtin_ctz(value) : 32;
}

static uint32_t reverse(uint32_t value)
{
	value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
	value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
	return __builtin_bswap32((value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f));
}

static uint32_t permute_bytes(uint64_t bytes, uint32_t selectors)
{
	uint32_t result = 0;

	for (unsigned int i = 0; i < 4; i++) {
		uint8_t selector = selectors >> 8 * i;

		result = lgm_insert_byte(result, i, selector < 8 ? bytes >> 8 * selector :
						    selector < 13 ? 0 : 0xff);
	}
	return result;
}

/* Gives @pattern, shifted by @step each time, for each quad that has a bit set. */
static uint32_t mark_quads(uint32_t mask, uint32_t pattern, unsigned int step)
{
	uint32_t result = 0;

	for (unsigned int quad = 0; quad < LGISA_LANES / 4; quad++)
		if (mask >> 4 * quad & 0xf)
			result |= pattern << step * quad;
	return result;
}

static uint32_t arithmetic(enum lgisa_op op, unsigned int variant, uint32_t a, uint32_t b,
			   uint32_t c)
{
	int64_t x = (int32_t)a, y = (int32_t)b, z = (int32_t)c;
	uint64_t unsigned24 = (uint64_t)(a & 0xffffff) * (b & 0xffffff);
	int64_t signed24 = extend(a, 24) * extend(b, 24);

	switch (op) {
	case LGISA_OP_INEG:
		return -a;
	case LGISA_OP_ABS_I32:
		return magnitude(a);
	case LGISA_OP_MUL_HI_U32:
		return (uint64_t)a * b >> 32;
	case LGISA_OP_MUL_HI_I32:
		return x * y >> 32;
	case LGISA_OP_MUL24_U32:
		return unsigned24;
	case LGISA_OP_MUL24_I32:
		return signed24;
	case LGISA_OP_MUL24_HI_U32:
		return unsigned24 >> 32;
	case LGISA_OP_MUL24_HI_I32:
		return signed24 >> 32;
	case LGISA_OP_MAD:
		return a * b + c;
	case LGISA_OP_MAD24_U32:
		return unsigned24 + c;
	case LGISA_OP_MAD24_I32:
		return signed24 + c;
	case LGISA_OP_MIN_U32:
		return least(a, b);
	case LGISA_OP_MIN_I32:
		return least(x, y);
	case LGISA_OP_MAX_U32:
		return most(a, b);
	case LGISA_OP_MAX_I32:
		return most(x, y);
	case LGISA_OP_MIN3_U32:
		return least(least(a, b), c);
	case LGISA_OP_MIN3_I32:
		return least(least(x, y), z);
	case LGISA_OP_MAX3_U32:
		return most(most(a, b), c);
	case LGISA_OP_MAX3_I32:
		return most(most(x, y), z);
	case LGISA_OP_MED3_U32:
		return median(a, b, c);
	case LGISA_OP_MED3_I32:
		return median(x, y, z);
	case LGISA_OP_DP4A:
		return lgm_dot4(a, b, variant) + c;
	case LGISA_OP_PACK_I16_I32:
		return (uint16_t)median(INT16_MIN, x, INT16_MAX) |
		       (uint32_t)median(INT16_MIN, y, INT16_MAX) << 16;
	case LGISA_OP_PACK_U16_U32:
		return least(a, UINT16_MAX) | least(b, UINT16_MAX) << 16;
	case LGISA_OP_PACK_I8_I32:
		return lgm_insert_byte(c, b, median(INT8_MIN, x, INT8_MAX));
	case LGISA_OP_PACK_U8_U32:
	default:
		return lgm_insert_byte(c, b, least(a, UINT8_MAX));
	}
}

static uint32_t bitwise(enum lgisa_op op, uint32_t a, uint32_t b, uint32_t c)
{
	uint64_t both = (uint64_t)b << 32 | a;

	switch (op) {
	case LGISA_OP_SELECT:
		return c ? a : b;
	case LGISA_OP_NOT:
		return ~a;
	case LGISA_OP_OR:
		return a | b;
	case LGISA_OP_XOR:
		return a ^ b;
	case LGISA_OP_NAND:
		return ~(a & b);
	case LGISA_OP_NOR:
		return ~(a | b);
	case LGISA_OP_XNOR:
		return ~(a ^ b);
	case LGISA_OP_ANDN1:
		return ~a & b;
	case LGISA_OP_ANDN2:
		return a & ~b;
	case LGISA_OP_ORN1:
		return ~a | b;
	case LGISA_OP_ORN2:
		return a | ~b;
	case LGISA_OP_SRA:
		return (int32_t)a >> (b & 31);
	case LGISA_OP_ROTR:
		return a >> (b & 31) | a << (-b & 31);
	case LGISA_OP_SEXT_I8:
		return extend(a, 8);
	case LGISA_OP_SEXT_I16:
		return extend(a, 16);
	case LGISA_OP_BFE_U32:
		return a >> (b & 31) & ones(c);
	case LGISA_OP_BFE_I32:
		return c & 31 ? extend((int32_t)a >> (b & 31), c & 31) : 0;
	case LGISA_OP_BFM:
		return ones(a) << (b & 31);
	case LGISA_OP_BFI:
		return (a & b) | (~a & c);
	case LGISA_OP_BFREV:
		return reverse(a);
	case LGISA_OP_BITALIGN:
		return both >> (c & 31);
	case LGISA_OP_BYTEALIGN:
		return both >> 8 * (c & 3);
	case LGISA_OP_BYTEPERM:
		return permute_bytes(both, c);
	case LGISA_OP_BCNT0:
		return __builtin_popcount(~a);
	case LGISA_OP_BCNT1:
		return __builtin_popcount(a);
	case LGISA_OP_CLO:
		return leading_zeros(~a);
	case LGISA_OP_CLZ:
		return leading_zeros(a);
	case LGISA_OP_CLB:
		return leading_zeros(a & LGM_SIGN ? ~a : a);
	case LGISA_OP_CTO:
		return trailing_zeros(~a);
	case LGISA_OP_CTZ:
		return trailing_zeros(a);
	case LGISA_OP_WQM:
		return mark_quads(a, 0xf, 4);
	case LGISA_OP_QUADMASK:
		return mark_quads(a, 1, 1);
	case LGISA_OP_BITSET0:
		return b & ~(1u << (a & 31));
	case LGISA_OP_BITSET1:
		return b | 1u << (a & 31);
	case LGISA_OP_BITCMP0:
		return ~a >> (b & 31) & 1;
	case LGISA_OP_BITCMP1:
	default:
		return a >> (b & 31) & 1;
	}
}

uint64_t lgm_integer_op(enum lgisa_op op, unsigned int variant, uint64_t a, uint64_t b, uint32_t c)
{
	const uint64_t top = UINT64_C(1) << 63;
	uint64_t borrow = (uint64_t)(a < b) << 32;

	switch (op) {
	case LGISA_OP_ADD:
	case LGISA_OP_ADDC:
	case LGISA_OP_SUB:
	case LGISA_OP_MUL:
	case LGISA_OP_MOV:
	case LGISA_OP_AND:
	case LGISA_OP_SLL:
	case LGISA_OP_SRL:
	case LGISA_OP_CMP_U32:
	case LGISA_OP_CMP_I32:
		return lgm_basic_op(op, variant, a, b, c);
	case LGISA_OP_SUBB:
		return a - b - !!c;
	case LGISA_OP_ABSDIFF_U32:
		return borrow | (a < b ? b - a : a - b);
	case LGISA_OP_ABSDIFF_I32:
		return borrow | magnitude(a - b);
	case LGISA_OP_SLL_B64:
		return a << (b & 63);
	case LGISA_OP_SRL_B64:
		return a >> (b & 63);
	case LGISA_OP_SRA_B64:
		return (int64_t)a >> (b & 63);
	case LGISA_OP_CMP_I16:
		return lgm_compare(variant, extend(a, 16), extend(b, 16));
	case LGISA_OP_CMP_U16:
		return lgm_compare(variant, (uint16_t)a, (uint16_t)b);
	case LGISA_OP_CMP_I64:
		return lgm_compare(variant, a, b);
	case LGISA_OP_CMP_U64:
		return lgm_compare(variant, a ^ top, b ^ top);
	default:
		return op < LGISA_OP_MOV ? arithmetic(op, variant, a, b, c) : bitwise(op, a, b, c);
	}
}
