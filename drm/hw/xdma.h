/* SPDX-License-Identifier: MIT */
/*
 * XDMA transfers. Both generations share one body:
 *
 *   LG1xx: header with the operation, body, semaphore word
 *   LG2xx: WRITE_STATE of 8 dwords (operation, body), RUN
 */
#ifndef LGPU_HW_XDMA_H
#define LGPU_HW_XDMA_H

#define LGPU_LG1_XDMA_DWORDS		9
#define LGPU_LG1_XDMA_HEADER		0x000800c0U	/* OR the three fields after COUNT */
#define   LGPU_LG1_XDMA_COUNT		0x00ff0000U
#define   LGPU_LG1_XDMA_FORMAT		0x0000ff00U
#define   LGPU_LG1_XDMA_MODE		0x0f000000U
#define   LGPU_LG1_XDMA_SUBMODE		0xf0000000U
/* The semaphore word. */
#define   LGPU_LG1_XDMA_READ_SEMAPHORE	0x0001f000U
#define   LGPU_LG1_XDMA_READ_ON		0x00020000U
#define   LGPU_LG1_XDMA_WRITE_SEMAPHORE	0x01f00000U
#define   LGPU_LG1_XDMA_WRITE_ON	0x02000000U

#define LGPU_LG2_XDMA_DWORDS		10
#define LGPU_LG2_XDMA_HEADER		0x00800001U
#define LGPU_LG2_XDMA_STATE_DWORDS	8
/* The operation dword. Only where MODE and SUBMODE start is known, not their widths. */
#define   LGPU_LG2_XDMA_FORMAT		0x000000ffU
#define   LGPU_LG2_XDMA_MODE		0x00000f00U
#define   LGPU_LG2_XDMA_SUBMODE		0x3c000000U

/* The body, by dword. Sizes are plain counts and pitches are in bytes. */
#define LGPU_XDMA_BODY_DWORDS		7
#define LGPU_XDMA_EXTENT		0
#define   LGPU_XDMA_WIDTH		0x0000ffffU	/* elements */
#define   LGPU_XDMA_HEIGHT		0xffff0000U
#define LGPU_XDMA_SRC_LO		1		/* or the fill value */
#define LGPU_XDMA_SRC_HI		2
#define LGPU_XDMA_DST_LO		3
#define LGPU_XDMA_DST_HI		4
#define LGPU_XDMA_SRC_PITCH		5
#define LGPU_XDMA_DST_PITCH		6

/* The most that the vendor's driver moves with one packet. */
#define LGPU_XDMA_MAX_BYTES		0x3fffc0

/* On LG2xx only COPY and FILL, with RGBA8 and RGBA16, have been seen in use. */
#define LGPU_XDMA_MODE_COPY		1
#define LGPU_XDMA_MODE_TILE		2
#define LGPU_XDMA_MODE_UNTILE		3
#define LGPU_XDMA_MODE_RESOLVE		4
#define LGPU_XDMA_MODE_MIP		5
#define LGPU_XDMA_MODE_FILL		7

/* Sub-modes of TILE to MIP. */
#define LGPU_XDMA_TILE_4X4		0
#define LGPU_XDMA_TILE_8X8		1

/* Sub-modes of FILL. With a step, element i gets value + i * step. */
#define LGPU_XDMA_FILL_STEPPED		0x1U
#define LGPU_XDMA_FILL_STEP		0x6U
#define LGPU_XDMA_FILL_STEP_4K		0x1		/* whole sub-modes, STEPPED included */
#define LGPU_XDMA_FILL_STEP_16K		0x3
#define LGPU_XDMA_FILL_STEP_2M		0x5
#define LGPU_XDMA_FILL_STEP_32M		0x7

/* The two surface formats that plain copies and fills use. encode/ has them all. */
#define LGPU_XDMA_FORMAT_RGBA8		0	/* 4 bytes */
#define LGPU_XDMA_FORMAT_RGBA16		1	/* 8 */

/* The bytes in an element, by format; 0 if there is no such format. */
#define LGPU_XDMA_ELEMENT_BYTES { \
	[0] = 4, [1] = 8, [10] = 2, [11] = 4, [20] = 1, [21] = 2, [30] = 4, [33] = 2, [34] = 2, \
	[36] = 2, [37] = 3, [39] = 4, [41] = 1, \
}

#endif
