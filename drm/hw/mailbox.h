/* SPDX-License-Identifier: MIT */
/*
 * Mailbox command words. Comments give the arguments: "address" is ARG0 low
 * and ARG1 high, and what is not named is 0.
 */
#ifndef LGPU_HW_MAILBOX_H
#define LGPU_HW_MAILBOX_H

#define LGPU_CMD_CODE			0x0000ffffU
#define   LGPU_CMD_BLOCK		0x000000ffU
#define   LGPU_CMD_OPERATION		0x0000ff00U
#define LGPU_CMD_QUALIFIER		0xffff0000U
#define   LGPU_CMD_VMID			0x000f0000U

/* As ARG1: probably a mask of the bits of ARG0 to leave alone. */
#define LGPU_CMD_ONLY_BIT0		0xfffffffeU

#define LGPU_LG1_CMD_MMU_ENABLE		0x0108	/* LGPU_MMU_ENABLE_ON, ONLY_BIT0 */
#define LGPU_LG1_CMD_MMU_DIRECTORY	0x0208	/* with VMID; physical address */
#define LGPU_LG1_CMD_MMU_SAFE_PAGE	0x0308	/* bus address */
#define LGPU_LG1_CMD_MMU_GEOMETRY	0x0408	/* with VMID; geometry word */
#define LGPU_LG1_CMD_MMU_FAULT_CONTROL	0x0508	/* (INIT, 0), or (REPORT or 0, ONLY_BIT0) */
#define LGPU_LG1_CMD_MMU_FLUSH		0x0608	/* flush word */
#define LGPU_LG1_CMD_PIPELINE_FLUSH	0x010a	/* 1, ONLY_BIT0 */
#define LGPU_LG1_CMD_ZIP_ENABLE		0x010b
#define LGPU_LG1_CMD_ZIP_DISABLE	0x020b
#define LGPU_LG1_CMD_ZIP_TAG_BASE	0x030b	/* physical address */
#define LGPU_LG1_CMD_ZIP_TAG_MASK	0x040b	/* 64-bit mask */
#define LGPU_LG1_CMD_CLOCK_SCALE	0x000c	/* scale code */

/* LG2xx ring commands are an operation OR a pipe's block. */
#define LGPU_LG2_CMD_RING_BIND		0x0100	/* GART address */
#define LGPU_LG2_CMD_RING_SIZE		0x0200	/* dwords */
#define LGPU_LG2_CMD_RING_UNBIND	0x0300	/* GART address */
#define LGPU_LG2_BLOCK_GPIPE		0x01
#define LGPU_LG2_BLOCK_BPIPE		0x02
#define LGPU_LG2_BLOCK_CPIPE		0x03
#define LGPU_LG2_BLOCK_XDMA		0x04
#define LGPU_LG2_BLOCK_DPIPE		0x0c
#define LGPU_LG2_BLOCK_EPIPE		0x0d

#define LGPU_LG2_CMD_GPIPE_RESET	0x0401	/* needs a firmware upload afterwards */
#define LGPU_LG2_CMD_CPIPE_DOORBELL_BIND 0x0403	/* LG210; slot */
#define LGPU_LG2_CMD_CPIPE_DOORBELL_UNBIND 0x0503
#define LGPU_LG2_CMD_PCIE_ATOMICS	0x0603	/* LG210, LG211; 0 or 1 */
#define LGPU_LG2_CMD_DRAIN_GPIPE	0x0105
#define LGPU_LG2_CMD_DRAIN_BPIPE	0x0205
#define LGPU_LG2_CMD_DRAIN_CPIPE	0x0305	/* 1, ONLY_BIT0; comes before binding GPIPE */
#define LGPU_LG2_CMD_MMU_ENABLE		0x0106	/* LGPU_MMU_ENABLE_*, ONLY_BIT0 */
#define LGPU_LG2_CMD_MMU_DIRECTORY	0x0206	/* these five as on LG1xx */
#define LGPU_LG2_CMD_MMU_SAFE_PAGE	0x0306
#define LGPU_LG2_CMD_MMU_GEOMETRY	0x0406
#define LGPU_LG2_CMD_MMU_FAULT_CONTROL	0x0506
#define LGPU_LG2_CMD_MMU_FLUSH		0x0606
#define LGPU_LG2_CMD_MMU_RETRY		0x0906	/* the two fields below */
#define   LGPU_MMU_RETRY_VMID		0x0000ff00U
#define   LGPU_MMU_RETRY_PORT		0x000f0000U
#define LGPU_LG2_CMD_ZIP_ENABLE		0x0107
#define LGPU_LG2_CMD_ZIP_DISABLE	0x0207
#define LGPU_LG2_CMD_ZIP_TAG_BASE	0x0307
#define LGPU_LG2_CMD_ZIP_TAG_MASK	0x0407
#define LGPU_LG2_CMD_MEM_COUNTERS_READ	0x0607	/* byte offset; the result holds two */
#define LGPU_LG2_CMD_MEM_COUNTERS_ON	0x0707
#define LGPU_LG2_CMD_MEM_COUNTERS_OFF	0x0807
#define LGPU_LG2_CMD_CLOCK_SCALE	0x0008	/* LG210; scale code */
#define LGPU_LG2_CMD_POWER_LEVEL	0x0108	/* LG200; TAG OR a divider */
#define LGPU_LG2_CMD_IH_BIND		0x0409	/* qualifier: control word; bus address */
#define LGPU_LG2_CMD_DOORBELL_ENABLE	0x010a	/* LG210; table address */
#define LGPU_LG2_CMD_DOORBELL_DISABLE	0x020a
#define LGPU_LG2_CMD_WAVE_SAVE_ENABLE	0x010b	/* LG210 */
#define LGPU_LG2_CMD_WAVE_SAVE_DISABLE	0x020b
#define LGPU_LG2_CMD_VRAM_SELECT	0x010e	/* physical address */
#define LGPU_LG2_CMD_VRAM_READ		0x020e	/* 4; the data is in RESULT_LO */
#define LGPU_LG2_CMD_VRAM_WRITE		0x030e	/* 4, data */

/* Runs the core at @eighths / 8 of its top clock, for 1 to 8. */
#define LGPU_CLOCK_SCALE_CODE(eighths)	(2 * (eighths) - 1)
#define LGPU_CLOCK_SCALE_STEPS		8

/* Runs the core at BASE / (BASE + divider) of its top clock. Dividers seen: 0, 1, 4 and 9. */
#define LGPU_POWER_LEVEL_TAG		0x51000000U
#define LGPU_POWER_LEVEL_DIVIDER	0x00ffffffU
#define LGPU_POWER_LEVEL_BASE		5

#endif
