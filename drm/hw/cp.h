/* SPDX-License-Identifier: MIT */
/*
 * The command block: 32-bit registers through which the host uploads the
 * command processor's firmware, talks to it and moves the ring cursors.
 * LG1 marks what only LG1xx has, LG2 what only LG2xx has.
 */
#ifndef LGPU_HW_CP_H
#define LGPU_HW_CP_H

#define LGPU_CP_SIZE			0x100

/* The mailbox; commands are in mailbox.h. */
#define LGPU_CP_COMMAND			0x00
#define LGPU_CP_STATUS			0x04
#define   LGPU_CP_STATUS_CLEAR		0x00000000U
#define   LGPU_CP_STATUS_BOOTING	0xb007b007U
#define   LGPU_CP_STATUS_RUNNING	0xffff0000U	/* with a command count below */
#define   LGPU_CP_STATUS_DONE		0xd02ed02eU
#define LGPU_CP_ARG0			0x08
#define LGPU_CP_ARG1			0x0c
#define LGPU_CP_RESULT_LO		0x10
#define LGPU_CP_RESULT_HI		0x14

/* Ring cursors are dword indices. LG1xx takes ring addresses here too. */
#define LGPU_LG1_GFX_BASE_LO		0x18
#define LGPU_LG1_GFX_BASE_HI		0x1c
#define LGPU_LG1_GFX_SIZE		0x20
#define LGPU_LG1_GFX_WPTR		0x24
#define LGPU_LG1_GFX_RPTR		0x28
#define LGPU_LG1_XDMA_BASE_LO		0x2c
#define LGPU_LG1_XDMA_BASE_HI		0x30
#define LGPU_LG1_XDMA_SIZE		0x34
#define LGPU_LG1_XDMA_WPTR		0x38
#define LGPU_LG1_XDMA_RPTR		0x3c
#define LGPU_LG1_IH_BASE_LO		0x40	/* a bus address */
#define LGPU_LG1_IH_BASE_HI		0x44
#define LGPU_LG1_IH_SIZE		0x48	/* these three count dwords */
#define LGPU_LG1_IH_WPTR		0x4c
#define LGPU_LG1_IH_RPTR		0x50
#define LGPU_LG1_FW_VERSION		0x78
#define LGPU_LG1_FEATURES		0x7c
#define LGPU_LG1_INTX_ACK		0x88	/* write 0 to drop the line */

#define LGPU_LG2_GPIPE_WPTR		0x18
#define LGPU_LG2_GPIPE_RPTR		0x1c
#define LGPU_LG2_XDMA_WPTR		0x20
#define LGPU_LG2_XDMA_RPTR		0x24
#define LGPU_LG2_BPIPE_WPTR		0x30
#define LGPU_LG2_BPIPE_RPTR		0x34
#define LGPU_LG2_CPIPE_WPTR		0x38
#define LGPU_LG2_CPIPE_RPTR		0x3c
#define LGPU_LG2_FW_VERSION		0x40
#define LGPU_LG2_BUSY			0x44	/* 0 when idle */
#define LGPU_LG2_DPIPE_WPTR		0x48	/* LG210 */
#define LGPU_LG2_DPIPE_RPTR		0x4c
#define LGPU_LG2_EPIPE_WPTR		0x50	/* LG210 */
#define LGPU_LG2_EPIPE_RPTR		0x54

/*
 * Interrupt ring cursors, in vectors. The register is asymmetric: INDEX reads
 * as the device's write index, but a write to it sets the host's read index,
 * which then shows in RPTR.
 */
#define LGPU_LG2_IH_CURSORS		0x88
#define   LGPU_LG2_IH_INDEX		0x00000fffU
#define   LGPU_LG2_IH_RPTR		0x0fff0000U
#define   LGPU_LG2_IH_ALMOST_FULL	0x20000000U
#define   LGPU_LG2_IH_RESET		0x80000000U	/* clears itself when done */

#define LGPU_LG2_PLATFORM		0xe8	/* set by the system firmware */
#define   LGPU_LG2_PLATFORM_DVFS	0x80000000U

/* Fields of either generation's FW_VERSION. */
#define LGPU_FW_VERSION_MAJOR		0x000000ffU
#define LGPU_FW_VERSION_MINOR		0x0000ff00U
#define LGPU_FW_VERSION_REVISION	0x00ff0000U

#define LGPU_CP_CONTROL			0x80
#define   LGPU_CP_CONTROL_RUN		0x00000001U
#define LGPU_CP_TRIGGER			0x84
#define   LGPU_CP_TRIGGER_GO		0x00000001U
#define LGPU_CP_ID			0x8c
#define   LGPU_CP_ID_MODEL		0x00000fffU
#define     LGPU_MODEL_LG110		0x110	/* 7A2000 */
#define     LGPU_MODEL_LG120		0x120	/* 2K2000 */
#define     LGPU_MODEL_LG200		0x200
#define     LGPU_MODEL_LG210		0x210
#define     LGPU_MODEL_LG211		0x211
#define   LGPU_CP_ID_GENERATION		0x00000f00U
#define LGPU_CP_COUNTER_LO		0x90	/* free-running; no latch is known */
#define LGPU_CP_COUNTER_HI		0x94
#define LGPU_CP_CLOCK_SCALE		0x9c	/* the last LGPU_CLOCK_SCALE_CODE() */
#define LGPU_CP_FW_DATA			0xf0
#define LGPU_CP_FW_BYTES		0xf4
#define LGPU_CP_FW_CHECKSUM		0xf8

#define LGPU_FW_MAX_BYTES		65536
#define LGPU_COUNTER_KHZ		750000	/* as measured on one LG200 */

/* LG1xx is never told a ring's size, so this is the only one known to work. */
#define LGPU_RING_DWORDS		512
#define LGPU_RING_ALIGN_DWORDS		16	/* a submission is padded to this */
#define LGPU_IB_ALIGN_BYTES		256
#define LGPU_IB_ALIGN_DWORDS		8

#endif
