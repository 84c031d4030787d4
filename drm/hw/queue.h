/* SPDX-License-Identifier: MIT */
/*
 * The commands in a compute queue, which come from reverse engineering. What
 * the launch registers mean is in encode/. Comments list the dwords that follow
 * a header.
 */
#ifndef LGPU_HW_QUEUE_H
#define LGPU_HW_QUEUE_H

#define LGPU_MCS_OPCODE			0x000000ffU

#define LGPU_MCS_NOP			0x00
#define LGPU_MCS_WRITE32		0x10	/* address (2), data */
#define LGPU_MCS_WRITE64		0x11	/* address (2), data (2) */
#define LGPU_MCS_WRITE_BARRIER		0x16	/* ends a dispatch */
#define LGPU_MCS_POLL			0x83
#define LGPU_MCS_SIGNAL			0x86
#define LGPU_MCS_GROUP			0x87	/* workgroups along X, Y and Z; said to wrap */
#define   LGPU_GROUP_ID_ENABLES		0x00000700U
#define LGPU_MCS_BARRIER_VALUE		0x88
#define LGPU_MCS_SET_LAUNCH		0x89	/* COUNT launch registers */
#define   LGPU_SET_LAUNCH_FIRST		0x000fff00U
#define   LGPU_SET_LAUNCH_COUNT		0xfff00000U
#define LGPU_MCS_SUBMIT			0x8a	/* address of a signal (2) */
#define LGPU_MCS_INVALIDATE		0x8b
#define   LGPU_INVALIDATE_CACHES	0x00000f00U
#define LGPU_MCS_SYNC			0x8c
#define LGPU_MCS_WAIT			0x8d
#define LGPU_MCS_DISPATCH		0x8e	/* LG210 only */

/* The launch registers that silicon is known to take, a bit each: 1 to 3, 8 to 11 and 16 to 30. */
#define LGPU_LAUNCH_KNOWN		0x7fff0f0eU
#define LGPU_LAUNCH_ENTRY_LO		8
#define LGPU_LAUNCH_ENTRY_HI		9

#define LGPU_SIGNAL_BYTES		64

#endif
