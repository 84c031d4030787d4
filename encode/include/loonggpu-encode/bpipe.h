/* SPDX-License-Identifier: MIT */
/*
 * The state of the 2D engine of LG2xx, by dword. An operation is RESET_STATE,
 * WRITE_STATE of all of it, RUN and FLUSH. surface.h has the rest of the codes.
 */
#ifndef LOONGGPU_ENCODE_BPIPE_H
#define LOONGGPU_ENCODE_BPIPE_H

#define LGPU_BLIT_STATE_DWORDS		162
#define LGPU_BLIT_RUN_SKIP		0x000fff00U	/* in the RUN packet */

#define LGPU_BLIT_CONTROL		0
#define   LGPU_BLIT_OPERATION		0x00000003U
#define     LGPU_BLIT_FILL		0
#define     LGPU_BLIT_COPY		2
#define   LGPU_BLIT_LAST_ROW_FIRST	0x00000004U
#define   LGPU_BLIT_LAST_COLUMN_FIRST	0x00000008U
#define   LGPU_BLIT_SWAP_AXES		0x00000010U
#define   LGPU_BLIT_CONSTANT		0x00000020U
#define   LGPU_BLIT_MASK		0x000000c0U
#define   LGPU_BLIT_SRC_SWIZZLE		0x000fff00U
#define LGPU_BLIT_CLUSTERS		1
#define LGPU_BLIT_FIRST_PIXEL		2
#define LGPU_BLIT_LAST_PIXEL		3
#define LGPU_BLIT_START			4		/* s, then t; signed */
#define   LGPU_BLIT_START_FRACTION	15
#define LGPU_BLIT_STEP			6		/* likewise */
#define   LGPU_BLIT_STEP_FRACTION	24
#define LGPU_BLIT_SRC_ADDRESS		8		/* 2 dwords */
#define LGPU_BLIT_SRC_SIZE		10
#define LGPU_BLIT_SRC_LAYOUT		11
#define   LGPU_BLIT_SRC_REPEAT		0x00000001U	/* else clamp */
#define   LGPU_BLIT_SRC_LINEAR		0x00000002U	/* else nearest */
#define   LGPU_BLIT_SRC_PATTERN		0x00000004U
#define   LGPU_BLIT_SRC_PADDED		0x00000008U
#define   LGPU_BLIT_SRC_TILING		0x000000f0U
#define   LGPU_BLIT_SRC_FORMAT		0x0000ff00U	/* enum lgpu_data_format */
#define   LGPU_BLIT_SRC_PITCH		0xffff0000U	/* in pixels */
#define LGPU_BLIT_DST			12		/* a surface record */
#define LGPU_BLIT_BLEND			20
#define LGPU_BLIT_MERGE			21
#define LGPU_BLIT_COLOR			22		/* 2 dwords */
#define LGPU_BLIT_PATTERN		34		/* 128 dwords */

#endif
