/* SPDX-License-Identifier: MIT */
/*
 * The commands in a compute queue, which come from reverse engineering, and
 * what they carry. Comments list the dwords that follow a header.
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
#define LGPU_LAUNCH_LOCAL_SIZE		1
#define   LGPU_LOCAL_SIZE(axis)		(0x3ffU << 10 * (axis))	/* less one */
#define LGPU_LAUNCH_SHARED_APERTURE	2	/* bits 63:32 of flat addresses */
#define   LGPU_SHARED_APERTURE		0x00010000U
#define LGPU_LAUNCH_SCRATCH_APERTURE	3
#define   LGPU_SCRATCH_APERTURE		0x00020000U
#define LGPU_LAUNCH_ENTRY_LO		8
#define LGPU_LAUNCH_ENTRY_HI		9
#define LGPU_LAUNCH_RSRC0		10	/* counts of the units below */
#define   LGPU_RSRC0_VGPRS		0x0000003fU
#define   LGPU_RSRC0_SGPRS		0x000003c0U
#define   LGPU_RSRC0_SHARED		0x001ffc00U
#define LGPU_LAUNCH_RSRC1		11
#define   LGPU_RSRC1_PRESET_SGPRS	0x0000001eU	/* the group ids follow them */
#define   LGPU_RSRC1_GROUP_IDS		0x000000e0U
#define   LGPU_RSRC1_LOCAL_IDS		0x00003000U	/* less one */
#define   LGPU_RSRC1_ROUNDING		0x0003c000U	/* 0 is nearest even */
#define   LGPU_RSRC1_DENORMALS32	0x000c0000U	/* 0 flushes, 3 keeps */
#define   LGPU_RSRC1_DENORMALS64	0x00300000U
#define   LGPU_RSRC1_WAVES		0xf8000000U	/* modulo 32 */
#define LGPU_LAUNCH_SGPR0		16
#define LGPU_LAUNCH_REGISTERS		32

/* Dwords 1 and 3 of the buffer descriptor that says there is no scratch memory. */
#define LGPU_NO_SCRATCH1		0x80000000U
#define LGPU_NO_SCRATCH3		0x00ca4facU

#define LGPU_VGPR_UNIT			4
#define LGPU_SGPR_UNIT			8
#define LGPU_SHARED_UNIT		128	/* bytes */

#define LGPU_WAVE_LANES			32

/* The kernel descriptor, by dword. Only kernels read it. */
#define LGPU_KERNEL_FLAGS		0
#define   LGPU_KERNEL_USUAL_FLAGS	0x0fac	/* which registers are preset */
#define LGPU_KERNEL_LOCAL_XY		1	/* 16 bits each */
#define LGPU_KERNEL_LOCAL_Z		2
#define LGPU_KERNEL_GLOBAL		3	/* 3 dwords */
#define LGPU_KERNEL_SHARED_BYTES	7
#define LGPU_KERNEL_ENTRY		8	/* 2 dwords */
#define LGPU_KERNEL_ARGUMENTS		10	/* 2 dwords */
#define LGPU_KERNEL_RSRC0		12
#define LGPU_KERNEL_RSRC1		13

#define LGPU_SIGNAL_BYTES		64

#endif
