// SPDX-License-Identifier: GPL-2.0-or-later
/* A pipe's registers: clock, timings, scan-out, gamma and cursor. */

#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/iopoll.h>

#include <drm/drm_print.h>
#include <drm/drm_vblank.h>

#include "hw/pixel_pll.h"
#include "kms/pipe.h"
#include "mem/bo.h"

/* The bits of CFG that are known to read back as written. */
#define CFG_CHECKED	(LGPU_DC_CFG_FORMAT | LGPU_DC_CFG_TILE4 | LGPU_DC_CFG_ENABLE |	\
			 LGPU_DC_CFG_CLONE | LGPU_DC_CFG_GAMMA | LGPU_DC_CFG_BURST |	\
			 LGPU_DC_CFG_RESET_N)
#define CFG_RUNNING	(LGPU_DC_CFG_ENABLE | LGPU_DC_CFG_RESET_N)

#define PANEL_ON	(LGPU_DC_PANEL_DE | LGPU_DC_PANEL_CLOCK)

/* Two frames at 20 Hz. */
#define CFG_TIMEOUT_US		100000
#define PLL_LOCK_TIMEOUT_US	100000

#define STALL_RESETS		25
#define STALL_RESET_MS		10
#define STALL_RESTART_MS	30

#define LATE_VSYNC_MS		300

/* CFG takes effect at the end of a frame. Without a clock that never comes, which is no error. */
static void pipe_write_cfg(struct loonggpu_kms *kms, unsigned int index, u32 cfg)
{
	u32 now;

	dc_write(kms, LGPU_DC_CFG, index, cfg);
	if (read_poll_timeout(dc_read, now, !((now ^ cfg) & CFG_CHECKED), USEC_PER_MSEC,
			      CFG_TIMEOUT_US, true, kms, LGPU_DC_CFG, index))
		drm_dbg_kms(kms->drm, "pipe %u: CFG is %#x, not %#x\n", index, now, cfg);
}

/* Stops a pipe, whoever started it. */
void loonggpu_pipe_stop(struct loonggpu_kms *kms, unsigned int index)
{
	/* The frame under way still needs its format; the rest may be garbage after a suspend. */
	u32 kept = LGPU_DC_CFG_FORMAT | LGPU_DC_CFG_TILE4 | LGPU_DC_CFG_DECOMPRESS |
		   LGPU_DC_CFG_BURST | LGPU_DC_CFG_RESET_N;

	pipe_write_cfg(kms, index, dc_read(kms, LGPU_DC_CFG, index) & kept);
	dc_update(kms, LGPU_DC_PANEL, index, PANEL_ON, 0);
	dc_update(kms, LGPU_DC_HSYNC, index, LGPU_DC_SYNC_ENABLE, 0);
	dc_update(kms, LGPU_DC_VSYNC, index, LGPU_DC_SYNC_ENABLE, 0);
}

void loonggpu_pipe_set_metadata(struct loonggpu_kms *kms, unsigned int index, u64 address)
{
	dc_write(kms, LGPU_DC_META0_LO, index, lower_32_bits(address));
	dc_write(kms, LGPU_DC_META0_HI, index, upper_32_bits(address));
	dc_write(kms, LGPU_DC_META1_LO, index, lower_32_bits(address));
	dc_write(kms, LGPU_DC_META1_HI, index, upper_32_bits(address));
}

/* The PLL is a 64-bit word, of which each step changes one half. */
static void pipe_update_pll(void __iomem *reg, u64 clear, u64 set)
{
	if (upper_32_bits(clear | set))
		writel((readl(reg + 4) & ~upper_32_bits(clear)) | upper_32_bits(set), reg + 4);
	if (lower_32_bits(clear | set))
		writel((readl(reg) & ~lower_32_bits(clear)) | lower_32_bits(set), reg);
}

/* Programs a stopped pipe's own PLL. Returns -ETIMEDOUT if it does not lock. */
int loonggpu_pipe_set_clock(struct loonggpu_pipe *pipe, const struct loonggpu_pixel_pll *pll)
{
	void __iomem *reg = pipe->kms->chipcfg + LGPU_PIXEL_PLL(pipe->index);
	u32 high;
	int ret;

	pipe_update_pll(reg, LGPU_PIXEL_PLL_SELECT, 0);
	pipe_update_pll(reg, 0, LGPU_PIXEL_PLL_POWER_DOWN);
	pipe_update_pll(reg, LGPU_PIXEL_PLL_APPLY, 0);
	pipe_update_pll(reg, LGPU_PIXEL_PLL_REF | LGPU_PIXEL_PLL_LOOP | LGPU_PIXEL_PLL_OUT,
			FIELD_PREP(LGPU_PIXEL_PLL_REF, pll->ref) |
			FIELD_PREP(LGPU_PIXEL_PLL_LOOP, pll->loop) |
			FIELD_PREP(LGPU_PIXEL_PLL_OUT, pll->out));
	pipe_update_pll(reg, 0, LGPU_PIXEL_PLL_APPLY);
	pipe_update_pll(reg, LGPU_PIXEL_PLL_POWER_DOWN, 0);

	ret = readl_poll_timeout(reg + 4, high, high & upper_32_bits(LGPU_PIXEL_PLL_LOCKED), 10,
				 PLL_LOCK_TIMEOUT_US);
	if (!ret)
		pipe_update_pll(reg, LGPU_PIXEL_PLL_BYPASS, LGPU_PIXEL_PLL_SELECT);
	return ret;
}

/* A pipe without a format may fetch all the same, so keep it inside VRAM. */
static u64 pipe_fetch_address(struct loonggpu_pipe *pipe, const struct loonggpu_scanout *scanout)
{
	return scanout->address ?: loonggpu_bo_gpu_address(pipe->kms->metadata);
}

/* With both slots alike it does not matter which is in use. The next frame takes the address. */
static void pipe_write_address(struct loonggpu_pipe *pipe, const struct loonggpu_scanout *scanout)
{
	u64 address = pipe_fetch_address(pipe, scanout);

	dc_write(pipe->kms, LGPU_DC_FB0_LO, pipe->index, lower_32_bits(address));
	dc_write(pipe->kms, LGPU_DC_FB1_LO, pipe->index, lower_32_bits(address));
	dc_write(pipe->kms, LGPU_DC_FB0_HI, pipe->index, upper_32_bits(address));
	dc_write(pipe->kms, LGPU_DC_FB1_HI, pipe->index, upper_32_bits(address));
}

static u32 pipe_running_cfg(const struct loonggpu_pipe *pipe, u32 scanout_cfg)
{
	return scanout_cfg | CFG_RUNNING | (pipe->gamma_on ? LGPU_DC_CFG_GAMMA : 0);
}

/* The index is not known to advance by itself. */
static void pipe_load_gamma(struct loonggpu_pipe *pipe)
{
	for (unsigned int i = 0; pipe->gamma_on && i < LGPU_DC_GAMMA_SIZE; i++) {
		dc_write(pipe->kms, LGPU_DC_GAMMA_INDEX, pipe->index, i);
		dc_write(pipe->kms, LGPU_DC_GAMMA_DATA, pipe->index, pipe->gamma[i]);
	}
}

static void pipe_start_scanout(struct loonggpu_pipe *pipe)
{
	dc_write(pipe->kms, LGPU_DC_STRIDE, pipe->index, pipe->scanout.stride);
	pipe_write_address(pipe, &pipe->scanout);
	pipe_write_cfg(pipe->kms, pipe->index, pipe_running_cfg(pipe, pipe->scanout.cfg));
}

static bool pipe_stalled(struct loonggpu_pipe *pipe)
{
	return dc_read(pipe->kms, LGPU_DC_CFG, pipe->index) & LGPU_DC_CFG_STALLED;
}

/* A reset zeroes the frame counter, so vblank must be off. */
static void pipe_clear_stall(struct loonggpu_pipe *pipe)
{
	for (unsigned int resets = 0; pipe_stalled(pipe); resets++) {
		if (resets == STALL_RESETS) {
			drm_err(pipe->kms->drm, "pipe %u stays stalled\n", pipe->index);
			return;
		}

		pipe_write_cfg(pipe->kms, pipe->index, pipe->scanout.cfg);
		msleep(STALL_RESET_MS);
		pipe_write_cfg(pipe->kms, pipe->index, pipe_running_cfg(pipe, pipe->scanout.cfg));
		msleep(STALL_RESTART_MS);
	}
}

/* Starts a stopped pipe whose clock runs. */
void loonggpu_pipe_start(struct loonggpu_pipe *pipe, const struct drm_display_mode *mode,
			 const struct loonggpu_signal *signal)
{
	struct loonggpu_kms *kms = pipe->kms;
	unsigned int vsync_start = mode->vsync_start - signal->vsync_lead;
	unsigned int index = pipe->index;

	dc_write(kms, LGPU_DC_HDISPLAY, index,
		 FIELD_PREP(LGPU_DC_DISPLAY_ACTIVE, mode->hdisplay) |
		 FIELD_PREP(LGPU_DC_DISPLAY_TOTAL, mode->htotal));
	dc_write(kms, LGPU_DC_HSYNC, index, LGPU_DC_SYNC_ENABLE |
		 FIELD_PREP(LGPU_DC_HSYNC_START, mode->hsync_start) |
		 FIELD_PREP(LGPU_DC_HSYNC_END, mode->hsync_end));
	dc_write(kms, LGPU_DC_VDISPLAY, index,
		 FIELD_PREP(LGPU_DC_DISPLAY_ACTIVE, mode->vdisplay) |
		 FIELD_PREP(LGPU_DC_DISPLAY_TOTAL, mode->vtotal));
	dc_write(kms, LGPU_DC_VSYNC, index, LGPU_DC_SYNC_ENABLE |
		 FIELD_PREP(LGPU_DC_VSYNC_START, vsync_start) |
		 FIELD_PREP(LGPU_DC_VSYNC_END, vsync_start + signal->vsync_lines));
	dc_write(kms, LGPU_DC_PANEL, index,
		 PANEL_ON | LGPU_DC_PANEL_CLOCK_INVERT | LGPU_DC_PANEL_UNKNOWN);
	dc_write(kms, LGPU_DC_PANEL_TIMING, index, 0);

	pipe_load_gamma(pipe);
	pipe_start_scanout(pipe);
	pipe_clear_stall(pipe);

	guard(mutex)(&pipe->lock);
	pipe->width = mode->hdisplay;
	pipe->height = mode->vdisplay;
	pipe->running = true;
}

void loonggpu_pipe_mark_stopped(struct loonggpu_pipe *pipe)
{
	guard(mutex)(&pipe->lock);
	pipe->running = false;
}

/* Starts a running pipe's vertical sync a line later, once the monitor has locked. */
void loonggpu_pipe_shift_vsync(struct loonggpu_pipe *pipe)
{
	msleep(LATE_VSYNC_MS);
	dc_write(pipe->kms, LGPU_DC_VSYNC, pipe->index,
		 dc_read(pipe->kms, LGPU_DC_VSYNC, pipe->index) +
		 FIELD_PREP(LGPU_DC_VSYNC_START, 1));
}

/*
 * A frame may start between any two of these writes. So that it stays within
 * one of the two buffers, the shorter stride and the shorter burst hold while
 * the address changes.
 */
static void pipe_change_layout(struct loonggpu_pipe *pipe, const struct loonggpu_scanout *old)
{
	const struct loonggpu_scanout *new = &pipe->scanout;
	u32 burst = max(old->cfg & LGPU_DC_CFG_BURST, new->cfg & LGPU_DC_CFG_BURST);
	bool widens = new->stride > old->stride;
	u32 meanwhile = ((widens ? new : old)->cfg & ~LGPU_DC_CFG_BURST) | burst;

	dc_write(pipe->kms, LGPU_DC_CFG, pipe->index, pipe_running_cfg(pipe, meanwhile));
	if (!widens)
		dc_write(pipe->kms, LGPU_DC_STRIDE, pipe->index, new->stride);
	pipe_write_address(pipe, new);
	if (widens)
		dc_write(pipe->kms, LGPU_DC_STRIDE, pipe->index, new->stride);
	dc_write(pipe->kms, LGPU_DC_CFG, pipe->index, pipe_running_cfg(pipe, new->cfg));
}

/* The halves of an address are not known to take effect together, so stop meanwhile. */
static void pipe_cross_4g(struct loonggpu_pipe *pipe, const struct loonggpu_scanout *old)
{
	pipe_write_cfg(pipe->kms, pipe->index, old->cfg | LGPU_DC_CFG_RESET_N);
	pipe_start_scanout(pipe);

	if (pipe_stalled(pipe)) {
		drm_crtc_vblank_off(&pipe->crtc);
		pipe_clear_stall(pipe);
		drm_crtc_vblank_on(&pipe->crtc);
	}
}

/* Changes what a pipe shows, or will show once started. */
void loonggpu_pipe_set_scanout(struct loonggpu_pipe *pipe, struct loonggpu_scanout scanout)
{
	struct loonggpu_scanout old = pipe->scanout;

	scoped_guard(mutex, &pipe->lock)
		pipe->scanout = scanout;
	if (!pipe->running)
		return;

	if (upper_32_bits(pipe_fetch_address(pipe, &scanout) ^ pipe_fetch_address(pipe, &old)))
		pipe_cross_4g(pipe, &old);
	else if (scanout.cfg != old.cfg || scanout.stride != old.stride)
		pipe_change_layout(pipe, &old);
	else
		pipe_write_address(pipe, &scanout);
}

/* After a change of &loonggpu_pipe.gamma. There is one table, so a frame may show two. */
void loonggpu_pipe_update_gamma(struct loonggpu_pipe *pipe)
{
	if (!pipe->running)
		return;

	pipe_load_gamma(pipe);
	dc_write(pipe->kms, LGPU_DC_CFG, pipe->index, pipe_running_cfg(pipe, pipe->scanout.cfg));
}

void loonggpu_pipe_set_cursor(struct loonggpu_pipe *pipe, struct loonggpu_cursor cursor)
{
	struct loonggpu_kms *kms = pipe->kms;
	unsigned int index = pipe->index;

	guard(mutex)(&pipe->lock);
	pipe->cursor = cursor;
	if (!cursor.size) {
		loonggpu_cursor_hide(kms, index);
		return;
	}

	dc_write(kms, LGPU_DC_CURSOR_ADDR_LO, index, lower_32_bits(cursor.address));
	dc_write(kms, LGPU_DC_CURSOR_ADDR_HI, index, upper_32_bits(cursor.address));

	/* The position is unsigned, so the hot spot takes up what hangs over the top or left. */
	dc_write(kms, LGPU_DC_CURSOR_POS, index,
		 FIELD_PREP(LGPU_DC_CURSOR_POS_X, max(cursor.x, 0)) |
		 FIELD_PREP(LGPU_DC_CURSOR_POS_Y, max(cursor.y, 0)));
	dc_write(kms, LGPU_DC_CURSOR_CFG, index,
		 FIELD_PREP(LGPU_DC_CURSOR_FORMAT, LGPU_DC_CURSOR_FORMAT_ARGB8888) |
		 FIELD_PREP(LGPU_DC_CURSOR_SIZE_64, cursor.size == LOONGGPU_CURSOR_SIZE) |
		 FIELD_PREP(LGPU_DC_CURSOR_PIPE, index) |
		 FIELD_PREP(LGPU_DC_CURSOR_HOT_X, max(-cursor.x, 0)) |
		 FIELD_PREP(LGPU_DC_CURSOR_HOT_Y, max(-cursor.y, 0)));
}

void loonggpu_cursor_hide(struct loonggpu_kms *kms, unsigned int index)
{
	dc_write(kms, LGPU_DC_CURSOR_CFG, index, FIELD_PREP(LGPU_DC_CURSOR_PIPE, index));
}

/*
 * For the panic screen, which a gamma table must not hide. Takes no lock and
 * does not wait, so one frame may be garbled.
 */
void loonggpu_pipe_show_now(struct loonggpu_pipe *pipe, struct loonggpu_scanout scanout)
{
	if (pipe->running) {
		dc_write(pipe->kms, LGPU_DC_STRIDE, pipe->index, scanout.stride);
		pipe_write_address(pipe, &scanout);
		dc_write(pipe->kms, LGPU_DC_CFG, pipe->index, scanout.cfg | CFG_RUNNING);
	}
	loonggpu_cursor_hide(pipe->kms, pipe->index);
}
