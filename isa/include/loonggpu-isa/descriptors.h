/* SPDX-License-Identifier: MIT */
/* The resource descriptors that instructions take in scalar registers, as masks by word. */
#ifndef LOONGGPU_ISA_DESCRIPTORS_H
#define LOONGGPU_ISA_DESCRIPTORS_H

#include <stdbool.h>

/* Buffers: word 0 is the low half of the base, and word 2 the size in bytes. */
#define LGISA_BUF1_BASE_HI		0x0000ffffu
#define LGISA_BUF1_STRIDE		0x3fff0000u
#define LGISA_BUF1_SWIZZLE		0x80000000u
#define LGISA_BUF3_SELECTS		0x00000fffu
#define LGISA_BUF3_NUMBER		0x00007000u
#define LGISA_BUF3_DATA			0x00078000u
#define LGISA_BUF3_ADD_THREAD_ID	0x00800000u

/* Images: word 0 is the low half of the base. Sizes are true counts. */
#define LGISA_IMG1_BASE_HI		0x000000ffu
#define LGISA_IMG1_DATA			0x03f00000u
#define LGISA_IMG1_NUMBER		0x3c000000u
#define LGISA_IMG2_WIDTH		0x00003fffu
#define LGISA_IMG2_HEIGHT		0x0fffc000u
#define LGISA_IMG3_SELECTS		0x00000fffu
#define LGISA_IMG3_BASE_LEVEL		0x0000f000u
#define LGISA_IMG3_LAST_LEVEL		0x000f0000u
#define LGISA_IMG3_TILING		0x01f00000u
#define   LGISA_TILING_LINEAR		0
#define   LGISA_TILING_4X4		2
#define LGISA_IMG3_PADDED		0x02000000u
#define LGISA_IMG3_TYPE			0xf0000000u
#define LGISA_IMG4_DEPTH		0x00001fffu
#define LGISA_IMG4_PITCH		0x07ffe000u
#define LGISA_IMG5_FIRST_LAYER		0x00001fffu

enum lgisa_image_type {
	LGISA_IMAGE_1D = 8,
	LGISA_IMAGE_2D,
	LGISA_IMAGE_3D,
	LGISA_IMAGE_CUBE,
	LGISA_IMAGE_1D_ARRAY,
	LGISA_IMAGE_2D_ARRAY,
};

/* The coordinates that are filtered. */
static inline unsigned int lgisa_image_axes(enum lgisa_image_type type)
{
	if (type == LGISA_IMAGE_1D || type == LGISA_IMAGE_1D_ARRAY)
		return 1;
	return type == LGISA_IMAGE_3D ? 3 : 2;
}

/* Whether one more picks a layer or a cube face. */
static inline bool lgisa_image_is_layered(enum lgisa_image_type type)
{
	return type >= LGISA_IMAGE_CUBE;
}

/* Samplers. Levels of detail have 8 fraction bits. */
#define LGISA_SMP0_WRAP(axis)		(7u << 3 * (axis))
#define LGISA_SMP0_COMPARE		0x00007000u	/* LGISA_LT, _EQ and _GT; 0 for none */
#define LGISA_SMP0_IN_TEXELS		0x00008000u
#define LGISA_SMP1_MIN_LOD		0x00000fffu
#define LGISA_SMP1_MAX_LOD		0x00fff000u
#define LGISA_SMP2_BIAS			0x00003fffu	/* signed */
#define LGISA_SMP2_MAG_LINEAR		0x00300000u
#define LGISA_SMP2_MIN_LINEAR		0x00c00000u
#define LGISA_SMP2_MIP			0x0c000000u
#define LGISA_SMP3_BORDER		0x00000fffu

enum lgisa_wrap {
	LGISA_WRAP_REPEAT,
	LGISA_WRAP_MIRROR,
	LGISA_WRAP_EDGE,
	LGISA_WRAP_MIRROR_ONCE,
	LGISA_WRAP_BORDER = 6,
};

enum lgisa_mip_filter { LGISA_MIP_NONE, LGISA_MIP_NEAREST, LGISA_MIP_LINEAR };

/* Each of the four selects has 3 bits: these, or a stored component from 4 up. */
enum { LGISA_SELECT_ZERO, LGISA_SELECT_ONE, LGISA_SELECT_X = 4 };

enum lgisa_data_format {
	LGISA_DATA_R8 = 1,
	LGISA_DATA_R16,
	LGISA_DATA_RG8,
	LGISA_DATA_R32,
	LGISA_DATA_RG16,
	LGISA_DATA_R11G11B10,
	LGISA_DATA_RGB10A2 = 9,
	LGISA_DATA_RGBA8,
	LGISA_DATA_RG32,
	LGISA_DATA_RGBA16,
	LGISA_DATA_RGB32,
	LGISA_DATA_RGBA32,
	LGISA_DATA_DEPTH = 21,
	LGISA_DATA_RGB9E5 = 34,
	LGISA_DATA_RGTC1 = 38,
	LGISA_DATA_RGTC2,
};

enum lgisa_number_format {
	LGISA_NUMBER_UNORM,
	LGISA_NUMBER_SNORM,
	LGISA_NUMBER_USCALED,
	LGISA_NUMBER_SSCALED,
	LGISA_NUMBER_UINT,
	LGISA_NUMBER_SINT,
	LGISA_NUMBER_FLOAT = 7,
	LGISA_NUMBER_SRGB = 9,
};

#endif
