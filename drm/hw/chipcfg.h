/* SPDX-License-Identifier: MIT */
/*
 * Registers outside the command block: the chip-configuration page of the
 * integrated parts, and the system-control block of the 9A1000.
 */
#ifndef LGPU_HW_CHIPCFG_H
#define LGPU_HW_CHIPCFG_H

/* At a fixed physical address, in no BAR. */
#define LGPU_CHIPCFG_BASE		0x10010000
#define LGPU_CHIPCFG_SIZE		0x1000

/* 2K3000 PLLs, 64-bit: MHz = LGPU_PLL_INPUT_MHZ * MUL / REF / OUT. */
#define LGPU_CHIPCFG_MEM_PLL		0x490
#define LGPU_CHIPCFG_CORE_PLL		0x4a0
#define   LGPU_PLL_CORE_OUT		0x000000000000007fULL
#define   LGPU_PLL_MEM_OUT		0x0000000000003f80ULL
#define   LGPU_PLL_MUL			0x000000003fe00000ULL
#define   LGPU_PLL_REF			0x0000007f00000000ULL
#define LGPU_PLL_INPUT_MHZ		100
#define LGPU_MEM_CLOCK_PER_PLL		2	/* the memory clock is quoted as twice its PLL */

/* 9A1000 system control, from LGPU_LG210_SC_OFFSET. */
#define LGPU_SC_DOORBELL_TABLE		0x08	/* VRAM address >> LGPU_SC_DOORBELL_SHIFT */
#define LGPU_SC_DOORBELL_SHIFT		22

#define LGPU_SC_PIN_MUX			0x10
#define   LGPU_SC_PIN_MUX_UART		0x0000ff00U
#define     LGPU_SC_PIN_MUX_UART_ON	0x55

#define LGPU_SC_MISC			0x40
#define   LGPU_SC_MISC_JTAG_TO_CP	0x00000010U

/* 64-bit: MHz = LGPU_SC_PLL_INPUT_MHZ * MUL / OUT. */
#define LGPU_SC_CORE_PLL		0x8000
#define   LGPU_SC_CORE_PLL_OUT		0x0000007fU
#define   LGPU_SC_CORE_PLL_MUL		0xff000000U

/* MHz = LGPU_SC_PLL_INPUT_MHZ * MUL / REF >> OUT_LOG2, and a third of that with DIV3. */
#define LGPU_SC_MEM_PLL0		0x8008
#define   LGPU_SC_MEM_PLL0_MUL		0x3ff00000U
#define LGPU_SC_MEM_PLL1		0x800c
#define   LGPU_SC_MEM_PLL1_REF		0x0000000fU
#define   LGPU_SC_MEM_PLL1_OUT_LOG2	0x00000030U
#define   LGPU_SC_MEM_PLL1_DIV3		0x04000000U
#define LGPU_SC_PLL_INPUT_MHZ		27

#endif
