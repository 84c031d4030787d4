/* SPDX-License-Identifier: MIT */
/* PCI identity and BAR layout. */
#ifndef LGPU_HW_PCI_H
#define LGPU_HW_PCI_H

#define LGPU_PCI_VENDOR			0x0014

#define LGPU_PCI_DEVICE_LG100		0x7a25	/* GPU of 7A2000 and 2K2000 */
#define LGPU_PCI_DEVICE_LG200		0x7a35	/* GPU of 2K3000 and 3B6000M */
#define LGPU_PCI_DEVICE_LG210		0x9a10	/* 9A1000: GPU and display in one function */
#define LGPU_PCI_DEVICE_DC_7A2000	0x7a36	/* display of 7A2000 and 2K2000 */
#define LGPU_PCI_DEVICE_DC_2K3000	0x7a46	/* display of 2K3000 and 3B6000M */
#define LGPU_PCI_DEVICE_AUDIO		0x7a37	/* HD Audio for HDMI */

/* Only the display function's revision tells a 2K2000 from a 7A2000, which has a lower one. */
#define LGPU_PCI_DC_REVISION_2K2000	0x10

#define LGPU_PCI_CLASS_GPU		0x040000
#define LGPU_PCI_CLASS_DC		0x030000
#define LGPU_PCI_CLASS_AUDIO		0x040300

/* The integrated parts: functions of one slot. All BARs are 64-bit. */
#define LGPU_PCI_FUNCTION_GPU		0
#define LGPU_PCI_FUNCTION_DC		1
#define LGPU_PCI_FUNCTION_AUDIO		2

#define LGPU_BAR_REGS			0	/* the command block */
#define LGPU_BAR_REGS_SIZE		0x100
#define LGPU_BAR_VRAM			2
#define LGPU_BAR_SPARE			4	/* contents unknown */
#define LGPU_BAR_SPARE_SIZE		0x10000

#define LGPU_DC_BAR_REGS		0
#define LGPU_DC_BAR_REGS_SIZE		0x10000

#define LGPU_AUDIO_BAR_REGS		0
#define LGPU_AUDIO_BAR_REGS_SIZE	0x10000
#define LGPU_AUDIO_HDMI_PLUGGED		0x2254	/* a byte, 1 or 0, on the 2K3000 */

/* The 9A1000: VRAM first, and several blocks in one register BAR. */
#define LGPU_LG210_BAR_VRAM		0
#define LGPU_LG210_BAR_REGS		2
#define LGPU_LG210_BAR_REGS_SIZE	0x1000000

#define LGPU_LG210_SC_OFFSET		0x000000
#define LGPU_LG210_CP_OFFSET		0x100000
#define LGPU_LG210_DC_OFFSET		0x300000
#define LGPU_LG210_DOORBELL_OFFSET	0x800000
#define LGPU_LG210_DOORBELL_SIZE	0x400000

#define LGPU_DMA_BITS			40

#endif
