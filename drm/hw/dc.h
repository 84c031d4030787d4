/* SPDX-License-Identifier: MIT */
/* Display controller: pipes, cursors, interrupts and hot-plug. */
#ifndef LGPU_HW_DC_H
#define LGPU_HW_DC_H

#include "dc_reg.h"

/* Pipes. The index is the pipe. */
#define LGPU_DC_PIPE_REG(a, b)			LGPU_DC_REG(a, 0x10, b, 0x400)

#define LGPU_DC_CFG				LGPU_DC_PIPE_REG(0x1240, 0x00)
#define   LGPU_DC_CFG_FORMAT			0x00000007U
#define     LGPU_DC_FORMAT_NONE			0
#define     LGPU_DC_FORMAT_XRGB4444		1
#define     LGPU_DC_FORMAT_XRGB1555		2
#define     LGPU_DC_FORMAT_RGB565		3
#define     LGPU_DC_FORMAT_XRGB8888		4
#define   LGPU_DC_CFG_TILE4			0x00000010U /* 4x4 tiles */
#define   LGPU_DC_CFG_TILE8			0x00000020U /* tiles of 8 lines */
#define   LGPU_DC_CFG_DECOMPRESS		0x00000040U
#define   LGPU_DC_CFG_SWITCH_SLOT		0x00000080U /* at the next vblank */
#define   LGPU_DC_CFG_ENABLE			0x00000100U /* reads back up to a frame late */
#define   LGPU_DC_CFG_CLONE			0x00000200U /* show the other pipe's picture */
#define   LGPU_DC_CFG_SLOT			0x00000800U /* read-only */
#define   LGPU_DC_CFG_GAMMA			0x00001000U
#define   LGPU_DC_CFG_BURST			0x00030000U
#define     LGPU_DC_BURST_BYTES(code)		(256U >> (code))
#define   LGPU_DC_CFG_RESET_N			0x00100000U /* 0 holds the pipe in reset */
#define   LGPU_DC_CFG_STALLED			0x01000000U /* read-only; a reset clears it */

#define LGPU_DC_FB0_LO				LGPU_DC_PIPE_REG(0x1260, 0x04)
#define LGPU_DC_FB1_LO				LGPU_DC_PIPE_REG(0x1580, 0x08)
#define LGPU_DC_FB0_HI				LGPU_DC_PIPE_REG(0x15a0, 0x0c)
#define LGPU_DC_FB1_HI				LGPU_DC_PIPE_REG(0x15c0, 0x10)
/* 7A2000: the rest of an address with this bit set is an offset into VRAM. */
#define   LGPU_DC_ADDR_VRAM			0x0001000000000000ULL

/* Compression metadata; all zero means that nothing is compressed. */
#define LGPU_DC_META0_LO			LGPU_DC_PIPE_REG(0x1b00, 0x14)
#define LGPU_DC_META1_LO			LGPU_DC_PIPE_REG(0x1b40, 0x18)
#define LGPU_DC_META0_HI			LGPU_DC_PIPE_REG(0x1b20, 0x1c)
#define LGPU_DC_META1_HI			LGPU_DC_PIPE_REG(0x1b60, 0x20)
#define   LGPU_DC_META_SIZE			0x200000

/* Bytes from one line, or one row of tiles, to the next. */
#define LGPU_DC_STRIDE				LGPU_DC_PIPE_REG(0x1280, 0x24)
#define LGPU_DC_ORIGIN				LGPU_DC_PIPE_REG(0x1300, 0x28)
#define LGPU_DC_DITHER				LGPU_DC_PIPE_REG(0x1360, 0x40)
#define   LGPU_DC_DITHER_ENABLE			0x80000000U
#define LGPU_DC_DITHER_TABLE_LO			LGPU_DC_PIPE_REG(0x1380, 0x44)
#define LGPU_DC_DITHER_TABLE_HI			LGPU_DC_PIPE_REG(0x13a0, 0x48)

#define LGPU_DC_PANEL				LGPU_DC_PIPE_REG(0x13c0, 0x4c)
#define   LGPU_DC_PANEL_DE			0x00000001U
#define   LGPU_DC_PANEL_DE_INVERT		0x00000002U
#define   LGPU_DC_PANEL_CLOCK			0x00000100U
#define   LGPU_DC_PANEL_CLOCK_INVERT		0x00000200U
#define   LGPU_DC_PANEL_UNKNOWN			0x80001010U /* set by the vendor driver */
#define LGPU_DC_PANEL_TIMING			LGPU_DC_PIPE_REG(0x13e0, 0x50)

/* Timings are a DRM mode's values as they are, with no minus one. */
#define LGPU_DC_HDISPLAY			LGPU_DC_PIPE_REG(0x1400, 0x54)
#define LGPU_DC_VDISPLAY			LGPU_DC_PIPE_REG(0x1480, 0x68)
#define   LGPU_DC_DISPLAY_ACTIVE		0x0000ffffU
#define   LGPU_DC_DISPLAY_TOTAL			0xffff0000U
#define LGPU_DC_HSYNC				LGPU_DC_PIPE_REG(0x1420, 0x58)
#define   LGPU_DC_HSYNC_START			0x00001fffU
#define   LGPU_DC_HSYNC_END			0x1fff0000U
#define LGPU_DC_VSYNC				LGPU_DC_PIPE_REG(0x14a0, 0x6c)
#define   LGPU_DC_VSYNC_START			0x00000fffU
#define   LGPU_DC_VSYNC_END			0x0fff0000U
#define   LGPU_DC_SYNC_ENABLE			0x40000000U /* in both registers */
#define   LGPU_DC_SYNC_INVERT			0x80000000U
#define LGPU_DC_SYNC_DEVIATION			LGPU_DC_PIPE_REG(0x1b80, 0x5c)

/* Read-only. Y counts from the start of vertical sync. */
#define LGPU_DC_SCAN_POS			LGPU_DC_PIPE_REG(0x14c0, 0x70)
#define   LGPU_DC_SCAN_POS_Y			0x0000ffffU
#define   LGPU_DC_SCAN_POS_X			0xffff0000U

#define LGPU_DC_GAMMA_INDEX			LGPU_DC_PIPE_REG(0x14e0, 0x74)
#define   LGPU_DC_GAMMA_SIZE			256
#define LGPU_DC_GAMMA_DATA			LGPU_DC_PIPE_REG(0x1500, 0x78)
#define   LGPU_DC_GAMMA_BLUE			0x000000ffU
#define   LGPU_DC_GAMMA_GREEN			0x0000ff00U
#define   LGPU_DC_GAMMA_RED			0x00ff0000U

/* Read-only. Counts while the pipe is disabled too; a reset zeroes it. */
#define LGPU_DC_FRAME_COUNT			LGPU_DC_PIPE_REG(0x1a00, 0xd8)

/* Cursors. The index is the cursor unit. */
#define LGPU_DC_CURSOR_REG(a, b)		LGPU_DC_REG(a, 0x150, b, 0x18)

#define LGPU_DC_CURSOR_CFG			LGPU_DC_CURSOR_REG(0x1520, 0xa0)
#define   LGPU_DC_CURSOR_FORMAT			0x00000003U
#define     LGPU_DC_CURSOR_FORMAT_OFF		0
#define     LGPU_DC_CURSOR_FORMAT_MONO		1
#define     LGPU_DC_CURSOR_FORMAT_ARGB8888	2
#define   LGPU_DC_CURSOR_SIZE_64		0x00000004U /* otherwise 32x32 */
#define   LGPU_DC_CURSOR_PIPE			0x00000010U
#define   LGPU_DC_CURSOR_HOT_Y			0x00003f00U
#define   LGPU_DC_CURSOR_HOT_X			0x003f0000U
#define LGPU_DC_CURSOR_ADDR_LO			LGPU_DC_CURSOR_REG(0x1530, 0xa4)
#define LGPU_DC_CURSOR_ADDR_HI			LGPU_DC_REG(0x15e0, 0x100, 0xa8, 0x18)
/* Where the hot spot is on the screen. */
#define LGPU_DC_CURSOR_POS			LGPU_DC_CURSOR_REG(0x1540, 0xac)
#define   LGPU_DC_CURSOR_POS_X			0x00000fffU
#define   LGPU_DC_CURSOR_POS_Y			0x0fff0000U
#define LGPU_DC_CURSOR_BG			LGPU_DC_CURSOR_REG(0x1550, 0xb0)
#define LGPU_DC_CURSOR_FG			LGPU_DC_CURSOR_REG(0x1560, 0xb4)

/*
 * Status bits are cleared by writing 1, so changing an enable by
 * read-modify-write loses whatever is pending.
 */
#define LGPU_DC_INT				LGPU_DC_SHARED_REG(0x1570, 0x7c)
#define   LGPU_DC_INT_STATUS			0x0000ffffU
#define   LGPU_DC_INT_ENABLES			0xffff0000U
#define   LGPU_DC_INT_ENABLE(status)		((status) << 16)
#define   LGPU_DC_INT_VSYNC(pipe)		((pipe) ? 0x0001U : 0x0004U)
#define   LGPU_DC_INT_HSYNC(pipe)		((pipe) ? 0x0002U : 0x0008U)
#define   LGPU_DC_INT_CURSOR_FETCHED		0x0010U
#define   LGPU_DC_INT_FRAME_FETCHED(pipe)	((pipe) ? 0x0020U : 0x0040U)
#define   LGPU_DC_INT_UNDERFLOW(pipe)		((pipe) ? 0x0080U : 0x0100U)
#define   LGPU_DC_INT_FATAL_UNDERFLOW(pipe)	((pipe) ? 0x0200U : 0x0400U)
#define   LGPU_DC_INT_I2C(bus)			((bus) ? 0x1000U : 0x0800U) /* layout B: bus 1 */
#define   LGPU_DC_INT_HDMI_HPD(hdmi)		((hdmi) ? 0x4000U : 0x2000U) /* layout B: HDMI 0 */
#define   LGPU_DC_INT_VGA_HPD			0x8000U

#define LGPU_DC_HDMI_HPD			LGPU_DC_SHARED_REG(0x1ba0, 0xd0)
#define   LGPU_DC_HDMI_HPD_LEVEL(hdmi)		((hdmi) ? 0x2U : 0x1U)

/* LGPU_DC_INT_VGA_HPD stays set for as long as the awaited state holds. */
#define LGPU_DC_VGA_DETECT			LGPU_DC_SHARED_REG(0x1bb0, 0xd4)
#define   LGPU_DC_VGA_DETECT_MODE		0x00000003U
#define     LGPU_DC_VGA_DETECT_OFF		0
#define     LGPU_DC_VGA_DETECT_PLUG		1
#define     LGPU_DC_VGA_DETECT_UNPLUG		2

/* DisplayPort hot-plug events, cleared by writing 1. No level bit is known. */
#define LGPU_DC_DP_INT				LGPU_DC_LAYOUT_B_REG(0xdc)
#define   LGPU_DC_DP_INT_PLUG(port)		((port) ? 0x2U : 0x1U)
#define   LGPU_DC_DP_INT_UNPLUG(port)		((port) ? 0x8U : 0x4U)
#define   LGPU_DC_DP_INT_ALL			0x0000000fU
/* The same bits as enables, and a mailbox that newer platform firmware shares. */
#define LGPU_DC_DP_INT_EN			LGPU_DC_LAYOUT_B_REG(0xe0)
#define   LGPU_DC_DP_FW_PLUG(port)		((port) ? 0x01000000U : 0x10000000U)
#define   LGPU_DC_DP_FW_UNPLUG(port)		((port) ? 0x02000000U : 0x20000000U)
#define   LGPU_DC_DP_FW_AUX_LOCK(port)		((port) ? 0x04000000U : 0x40000000U)
#define   LGPU_DC_DP_FW_AUX_OWNER_OS(port)	((port) ? 0x08000000U : 0x80000000U)

#endif
