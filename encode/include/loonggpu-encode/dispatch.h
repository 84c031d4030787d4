/* SPDX-License-Identifier: MIT */
/*
 * What the commands of a compute queue carry. The library writes this and the model
 * reads it. It comes from reverse engineering, and the module does not include it.
 */
#ifndef LOONGGPU_ENCODE_DISPATCH_H
#define LOONGGPU_ENCODE_DISPATCH_H

#include <loonggpu-encode/launch.h>

#include "hw/queue.h"

#define LGPU_LAUNCH_LOCAL_SIZE		1
#define   LGPU_LOCAL_SIZE(axis)		(0x3ffU << 10 * (axis))	/* less one */
#define LGPU_LAUNCH_SHARED_APERTURE	2	/* bits 63:32 of flat addresses */
#define   LGPU_SHARED_APERTURE		0x00010000U
#define LGPU_LAUNCH_SCRATCH_APERTURE	3
#define   LGPU_SCRATCH_APERTURE		0x00020000U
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

/* A completion signal, by byte: a 64-bit counter that each dispatch lowers, and four timestamps. */
#define LGPU_SIGNAL_PICKED_UP		0x20
#define LGPU_SIGNAL_RETIRED		0x28
#define LGPU_SIGNAL_STARTED		0x30
#define LGPU_SIGNAL_ENDED		0x38

#endif
