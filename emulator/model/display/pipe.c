// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A pipe's timing generator. Everything that happens once a frame happens at the
 * start of vertical sync: the count, the interrupt, the change of the enable bit
 * and the sampling of addresses.
 */
#include "state.h"

#define NS_PER_SECOND		1000000000ULL
/* Without a clock and timings that give a rate in this range, a pipe runs at 60 Hz. */
#define MIN_MILLIHERTZ		5000
#define MAX_MILLIHERTZ		1000000
#define FALLBACK_PERIOD_NS	(NS_PER_SECOND / 60)

struct lgm_timing lgm_dc_pipe_timing(struct lgm_dc *dc, unsigned int pipe)
{
	uint32_t hdisplay = DC_WORD(dc, DC_HDISPLAY, pipe), hsync = DC_WORD(dc, DC_HSYNC, pipe);
	uint32_t vdisplay = DC_WORD(dc, DC_VDISPLAY, pipe), vsync = DC_WORD(dc, DC_VSYNC, pipe);

	return (struct lgm_timing){
		.clock_hz = dc->chip->phy->pipe_clock_hz(dc, pipe),
		.h.active = LGPU_FIELD_GET(LGPU_DC_DISPLAY_ACTIVE, hdisplay),
		.h.sync_start = LGPU_FIELD_GET(LGPU_DC_HSYNC_START, hsync),
		.h.sync_end = LGPU_FIELD_GET(LGPU_DC_HSYNC_END, hsync),
		.h.total = LGPU_FIELD_GET(LGPU_DC_DISPLAY_TOTAL, hdisplay),
		.v.active = LGPU_FIELD_GET(LGPU_DC_DISPLAY_ACTIVE, vdisplay),
		.v.sync_start = LGPU_FIELD_GET(LGPU_DC_VSYNC_START, vsync),
		.v.sync_end = LGPU_FIELD_GET(LGPU_DC_VSYNC_END, vsync),
		.v.total = LGPU_FIELD_GET(LGPU_DC_DISPLAY_TOTAL, vdisplay),
	};
}

static uint64_t frame_period_ns(const struct lgm_timing *timing)
{
	uint64_t pixels = (uint64_t)timing->h.total * timing->v.total;
	uint64_t millihertz = pixels ? lgm_timing_millihertz(timing) : 0;

	if (millihertz < MIN_MILLIHERTZ || millihertz > MAX_MILLIHERTZ)
		return FALLBACK_PERIOD_NS;
	return (pixels * NS_PER_SECOND + timing->clock_hz / 2) / timing->clock_hz;
}

static bool in_reset(struct lgm_dc *dc, unsigned int pipe)
{
	return !(DC_WORD(dc, DC_CFG, pipe) & LGPU_DC_CFG_RESET_N);
}

/* The events of a frame other than VSYNC, which are raised only while they are enabled. */
static uint32_t minor_events(const struct lgm_dc_pipe *state, unsigned int pipe)
{
	bool cursor = state->frame.cursors[0].size || state->frame.cursors[1].size;

	return LGPU_DC_INT_HSYNC(pipe) | LGPU_DC_INT_FRAME_FETCHED(pipe) |
	       (cursor ? LGPU_DC_INT_CURSOR_FETCHED : 0) |
	       (state->underflows ? LGPU_DC_INT_UNDERFLOW(pipe) : 0);
}

static void set_enabled(struct lgm_dc_pipe *state, bool enabled)
{
	state->stops += state->enabled && !enabled;
	state->enabled = enabled;
}

/* No register has changed during these frames, so all but the count is done once. */
void lgm_dc_pipe_start_frames(struct lgm_dc *dc, unsigned int pipe, uint64_t count)
{
	struct lgm_dc_pipe *state = &dc->hw.pipes[pipe];
	uint32_t *cfg = &DC_WORD(dc, DC_CFG, pipe);

	state->frame_count += count;
	set_enabled(state, *cfg & LGPU_DC_CFG_ENABLE);
	if (*cfg & LGPU_DC_CFG_SWITCH_SLOT) {
		*cfg &= ~LGPU_DC_CFG_SWITCH_SLOT;
		state->slot = !state->slot;
	}
	if (!state->enabled)
		return;

	if (state->shows_boot_picture)
		lgm_dc_follow_vram_bar(dc, pipe);
	if (state->resample) {
		state->resample = false;
		lgm_dc_sample_frame(dc, pipe);
	}
	lgm_dc_raise(dc, LGPU_DC_INT_VSYNC(pipe) |
			 (minor_events(state, pipe) & lgm_dc_awaited(dc)));
}

void lgm_dc_pipe_catch_up(struct lgm_dc *dc, unsigned int pipe)
{
	struct lgm_dc_pipe *state = &dc->hw.pipes[pipe];
	uint64_t frames;

	if (!state->period_ns || dc->now_ns < state->frame_start_ns + state->period_ns)
		return;
	frames = (dc->now_ns - state->frame_start_ns) / state->period_ns;
	state->frame_start_ns += frames * state->period_ns;
	lgm_dc_pipe_start_frames(dc, pipe, frames);
}

/* A change of rate, or the end of a reset, starts the frame afresh. */
void lgm_dc_pipe_settle(struct lgm_dc *dc, unsigned int pipe)
{
	struct lgm_dc_pipe *state = &dc->hw.pipes[pipe];
	struct lgm_timing timing = lgm_dc_pipe_timing(dc, pipe);
	uint64_t period_ns = in_reset(dc, pipe) ? 0 : frame_period_ns(&timing);

	if (period_ns != state->period_ns) {
		state->period_ns = period_ns;
		state->frame_start_ns = dc->now_ns;
	}
}

uint64_t lgm_dc_pipe_deadline(struct lgm_dc *dc, unsigned int pipe)
{
	const struct lgm_dc_pipe *state = &dc->hw.pipes[pipe];
	uint32_t events = LGPU_DC_INT_VSYNC(pipe) | minor_events(state, pipe);

	/* The frame to come may differ from the last. */
	if (state->resample)
		events |= LGPU_DC_INT_CURSOR_FETCHED | LGPU_DC_INT_UNDERFLOW(pipe);
	if (!state->period_ns || !(DC_WORD(dc, DC_CFG, pipe) & LGPU_DC_CFG_ENABLE) ||
	    !(events & lgm_dc_awaited(dc)))
		return LGM_DC_NEVER;
	return state->frame_start_ns + state->period_ns;
}

const char *lgm_dc_pipe_fault(struct lgm_dc *dc, unsigned int pipe)
{
	const struct lgm_dc_pipe *state = &dc->hw.pipes[pipe];
	struct lgm_timing timing = lgm_dc_pipe_timing(dc, pipe);

	if (in_reset(dc, pipe))
		return "the pipe is in reset";
	if (!state->enabled)
		return "the pipe is disabled";
	if (state->stalled)
		return "the pipe has stalled";
	if (!timing.clock_hz)
		return "the pipe has no pixel clock";
	if (!lgm_axis_valid(&timing.h) ||
	    !(lgm_axis_valid(&timing.v) || lgm_sync_ends_last(&timing.v)))
		return "the pipe's timings are out of order";
	if (!(DC_WORD(dc, DC_HSYNC, pipe) & DC_WORD(dc, DC_VSYNC, pipe) & LGPU_DC_SYNC_ENABLE))
		return "the pipe's sync pulses are off";
	if (!lgm_dc_all_set(DC_WORD(dc, DC_PANEL, pipe), LGPU_DC_PANEL_DE | LGPU_DC_PANEL_CLOCK))
		return "the pipe's data enable or clock output is off";
	if (state->frame.width != timing.h.active || state->frame.height != timing.v.active)
		return "the pipe has not finished a frame of this size";
	return NULL;
}

static uint32_t cfg_read(struct lgm_dc *dc, unsigned int pipe)
{
	const struct lgm_dc_pipe *state = &dc->hw.pipes[pipe];

	return (DC_WORD(dc, DC_CFG, pipe) & ~(LGPU_DC_CFG_ENABLE | LGPU_DC_CFG_SWITCH_SLOT)) |
	       (state->enabled ? LGPU_DC_CFG_ENABLE : 0) | (state->slot ? LGPU_DC_CFG_SLOT : 0) |
	       (state->stalled ? LGPU_DC_CFG_STALLED : 0);
}

static void cfg_write(struct lgm_dc *dc, unsigned int pipe, uint32_t value)
{
	struct lgm_dc_pipe *state = &dc->hw.pipes[pipe];
	uint32_t *cfg = &DC_WORD(dc, DC_CFG, pipe);

	*cfg = value | (*cfg & LGPU_DC_CFG_SWITCH_SLOT);
	if (in_reset(dc, pipe)) {
		set_enabled(state, false);
		/* There will be no frame to wait for. */
		state->enabled = value & LGPU_DC_CFG_ENABLE;
		state->frame_count = 0;
		state->stalled = false;
		state->frame = (struct lgm_dc_frame){};
	}
}

static void fb0_lo_write(struct lgm_dc *dc, unsigned int pipe, uint32_t value)
{
	dc->hw.pipes[pipe].shows_boot_picture = false;
	DC_WORD(dc, DC_FB0_LO, pipe) = value;
}

static uint32_t scan_pos_read(struct lgm_dc *dc, unsigned int pipe)
{
	const struct lgm_dc_pipe *state = &dc->hw.pipes[pipe];
	struct lgm_timing timing = lgm_dc_pipe_timing(dc, pipe);
	uint64_t pixels = (uint64_t)timing.h.total * timing.v.total;
	uint64_t position;

	if (!state->period_ns || !pixels)
		return 0;
	position = (dc->now_ns - state->frame_start_ns) * pixels / state->period_ns;
	return LGPU_FIELD_PREP(LGPU_DC_SCAN_POS_X, position % timing.h.total) |
	       LGPU_FIELD_PREP(LGPU_DC_SCAN_POS_Y, position / timing.h.total + 1);
}

static uint32_t frame_count_read(struct lgm_dc *dc, unsigned int pipe)
{
	return dc->hw.pipes[pipe].frame_count;
}

static uint32_t gamma_read(struct lgm_dc *dc, unsigned int pipe)
{
	return dc->hw.pipes[pipe].gamma[DC_WORD(dc, DC_GAMMA_INDEX, pipe)];
}

static void gamma_write(struct lgm_dc *dc, unsigned int pipe, uint32_t value)
{
	struct lgm_dc_pipe *state = &dc->hw.pipes[pipe];
	uint32_t *index = &DC_WORD(dc, DC_GAMMA_INDEX, pipe);

	if (!*index)
		lgm_guess(lgm_dc_log(dc), "the gamma index advances with each write");
	state->gamma[*index] = value;
	state->gamma_serial++;
	*index = (*index + 1) % LGPU_DC_GAMMA_SIZE;
}

const struct lgm_dc_register lgm_dc_pipe_registers[] = {
	{ LGM_DC_NAMED(DC_CFG), .read_only = LGPU_DC_CFG_SLOT | LGPU_DC_CFG_STALLED,
	  .read = cfg_read, .write = cfg_write },
	{ LGM_DC_NAMED(DC_FB0_LO), .write = fb0_lo_write },
	{ LGM_DC_NAMED(DC_FB0_HI) },
	{ LGM_DC_NAMED(DC_FB1_LO) },
	{ LGM_DC_NAMED(DC_FB1_HI) },
	{ LGM_DC_NAMED(DC_META0_LO) },
	{ LGM_DC_NAMED(DC_META0_HI) },
	{ LGM_DC_NAMED(DC_META1_LO) },
	{ LGM_DC_NAMED(DC_META1_HI) },
	{ LGM_DC_NAMED(DC_STRIDE) },
	{ LGM_DC_NAMED(DC_ORIGIN) },
	{ LGM_DC_NAMED(DC_DITHER) },
	{ LGM_DC_NAMED(DC_DITHER_TABLE_LO) },
	{ LGM_DC_NAMED(DC_DITHER_TABLE_HI) },
	{ LGM_DC_NAMED(DC_PANEL) },
	{ LGM_DC_NAMED(DC_PANEL_TIMING) },
	{ LGM_DC_NAMED(DC_HDISPLAY) },
	{ LGM_DC_NAMED(DC_HSYNC) },
	{ LGM_DC_NAMED(DC_VDISPLAY) },
	{ LGM_DC_NAMED(DC_VSYNC) },
	{ LGM_DC_NAMED(DC_SYNC_DEVIATION) },
	{ LGM_DC_NAMED(DC_SCAN_POS), .read = scan_pos_read },
	{ LGM_DC_NAMED(DC_GAMMA_INDEX), .read_only = ~(LGPU_DC_GAMMA_SIZE - 1U) },
	{ LGM_DC_NAMED(DC_GAMMA_DATA), .read = gamma_read, .write = gamma_write },
	{ LGM_DC_NAMED(DC_FRAME_COUNT), .read = frame_count_read },
	{ LGM_DC_NAMED(DC_CURSOR_CFG) },
	{ LGM_DC_NAMED(DC_CURSOR_ADDR_LO) },
	{ LGM_DC_NAMED(DC_CURSOR_ADDR_HI) },
	{ LGM_DC_NAMED(DC_CURSOR_POS) },
	{ LGM_DC_NAMED(DC_CURSOR_BG) },
	{ LGM_DC_NAMED(DC_CURSOR_FG) },
	{}
};
