/* SPDX-License-Identifier: MIT */
/* The interrupt ring: 16-byte vectors in system memory. Its cursors are in cp.h. */
#ifndef LGPU_HW_IH_H
#define LGPU_HW_IH_H

#define LGPU_IH_VECTOR_DWORDS		4
#define LGPU_IH_VECTOR_BYTES		16
#define LGPU_LG1_IH_VECTORS		256
#define LGPU_LG2_IH_VECTORS		2048

/* The control word: the qualifier of LGPU_LG2_CMD_IH_BIND. */
#define LGPU_IH_CONTROL_ENABLE		0x0001U
#define LGPU_IH_CONTROL_SIZE		0x00f0U
#define   LGPU_LG200_IH_SIZE_256	0x8
#define   LGPU_LG200_IH_SIZE_1024	0xa
#define   LGPU_LG200_IH_SIZE_2048	0xb
#define   LGPU_LG210_IH_SIZE_256	0x8	/* LG211 takes LG210's codes */
#define   LGPU_LG210_IH_SIZE_1024	0x9
#define   LGPU_LG210_IH_SIZE_2048	0xa
#define LGPU_IH_CONTROL_BUS_ADDRESS	0x0100U	/* else a GPU virtual address */
#define LGPU_IH_CONTROL_VMID		0xfe00U

#define LGPU_IH_DW0_SOURCE		0x000000ffU

/* LG1xx: source, data 0, these fields, data 1. */
#define LGPU_LG1_IH_DW2_RING		0x000000ffU
#define LGPU_LG1_IH_DW2_VMID		0x0000ff00U
#define LGPU_LG1_IH_DW2_PASID		0xffff0000U
#define LGPU_LG1_IH_DATA0		1
#define LGPU_LG1_IH_DATA1		3

#define LGPU_LG1_IH_PAGE_ABSENT		0x92
#define LGPU_LG1_IH_PROTECTION		0x93
#define LGPU_LG1_IH_GFX_FENCE		0xb5
#define LGPU_LG1_IH_XDMA_FENCE		0xe0

/* LG2xx: source and these fields, a dword that only traps use, data 0, data 1. */
#define LGPU_LG2_IH_DW0_PASID		0x00ffff00U	/* can be 0 in a fault: go by the VMID */
#define LGPU_LG2_IH_DW0_VMID		0xf0000000U
#define LGPU_LG2_IH_DW1_QUEUE		0x0000ffffU
#define LGPU_LG2_IH_DATA0		2
#define LGPU_LG2_IH_DATA1		3

#define LGPU_LG2_IH_GPIPE_FENCE		0x01
#define LGPU_LG2_IH_BPIPE_FENCE		0x02
#define LGPU_LG2_IH_DPIPE_FENCE		0x03
#define LGPU_LG2_IH_EPIPE_FENCE		0x04
#define LGPU_LG2_IH_DISPLAY		0x05
#define LGPU_LG2_IH_PAGE_ABSENT		0x20
#define LGPU_LG2_IH_PROTECTION		0x21
#define LGPU_LG2_IH_COMPUTE_EVENT	0x22
#define   LGPU_IH_EVENT_ID		0x0fffffffU	/* in data 0 */
#define LGPU_LG2_IH_XDMA_FENCE		0x23
#define LGPU_LG2_IH_SHADER_TRAP		0x24		/* data 0 is the trap mask */

/* A fault's data 0 is the low half of the address. Data 1: */
#define LGPU_IH_FAULT_ADDR_HI		0x0000ffffU
#define LGPU_IH_FAULT_STATUS		0xffff0000U	/* meaning unknown */
#define LGPU_LG2_IH_FAULT_PORT		0xf0000000U	/* to be named in a retry */

#endif
