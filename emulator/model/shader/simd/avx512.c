// SPDX-License-Identifier: GPL-2.0-or-later
#include <immintrin.h>

#define WIDTH		16
#define real_vec	__m512
#define TARGET		__attribute__((target("avx512f,avx512bw,avx512dq,fma,f16c,bmi,bmi2")))

#include "shader/simd/row.h"

static inline EXPANDED TARGET uint32_t test(enum test kind, vec a, vec b)
{
	switch (kind) {
	case BELOW:
		return _mm512_cmplt_epu32_mask((__m512i)a, (__m512i)b);
	case BELOW_SIGNED:
		return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
	case SAME:
		return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
	case REAL_LESS:
		return _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_LT_OQ);
	case REAL_EQUAL:
		return _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_EQ_OQ);
	default:
		return _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_UNORD_Q);
	}
}

static inline EXPANDED TARGET vec choose(uint32_t lanes, size_t part, vec a, vec b)
{
	return (vec)_mm512_mask_blend_epi32(lanes >> WIDTH * part, (__m512i)b, (__m512i)a);
}

static inline EXPANDED TARGET vec load_some(uint32_t lanes, size_t part, const void *memory)
{
	return (vec)_mm512_maskz_loadu_epi32(lanes >> WIDTH * part, memory);
}

static inline EXPANDED TARGET void store_some(uint32_t lanes, size_t part, void *memory, vec value)
{
	_mm512_mask_storeu_epi32(memory, lanes >> WIDTH * part, (__m512i)value);
}

static inline EXPANDED TARGET vec permute(const struct row *row, vec lanes)
{
	return (vec)_mm512_permutex2var_epi32((__m512i)row->part[0], (__m512i)lanes,
					      (__m512i)row->part[1]);
}

static inline EXPANDED TARGET vec quad_lane(vec value, unsigned int index)
{
	return (vec)_mm512_permutevar_ps((__m512)value, (__m512i)splat(index));
}

static inline EXPANDED TARGET vec repeat_quad(const struct row *row, size_t index)
{
	return (vec)_mm512_broadcast_i32x4(((const __m128i *)row)[index]);
}

static inline EXPANDED TARGET vec multiply_halves(vec a, vec b)
{
	return (vec)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}

static inline EXPANDED TARGET real_vec fused(real_vec a, real_vec b, real_vec c)
{
	return _mm512_fmadd_ps(a, b, c);
}

static inline EXPANDED TARGET real_vec square_root(real_vec a)
{
	return _mm512_sqrt_ps(a);
}

static inline EXPANDED TARGET real_vec integral(enum lgisa_op op, real_vec a)
{
	return op == LGISA_OP_FLOOR_F32 ? _mm512_roundscale_ps(a, _MM_FROUND_TO_NEG_INF) :
					  _mm512_roundscale_ps(a, _MM_FROUND_TO_NEAREST_INT);
}

static inline EXPANDED TARGET vec to_half(real_vec a)
{
	return (vec)_mm512_cvtepu16_epi32(_mm512_cvtps_ph(a,
							  _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC));
}

#include "shader/simd/table.h"

lgm_handler *lgm_avx512_handler(const struct lgm_op *op)
{
	return fast_handler(op);
}
