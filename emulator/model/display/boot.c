// SPDX-License-Identifier: GPL-2.0-or-later
/* The state that boot firmware leaves: PHYs running, and colour bars on head 0 and a panel. */
#include <string.h>

#include "hw/hdmi.h"
#include "hw/pixel_pll.h"
#include "state.h"

#define BOOT_WIDTH	1024
#define BOOT_HEIGHT	768
#define BOOT_STRIDE	(BOOT_WIDTH * 4UL)

static void paint_colour_bars(uint8_t *vram)
{
	static const uint32_t colours[] = {
		0xc0c0c0, 0xc0c000, 0x00c0c0, 0x00c000, 0xc000c0, 0xc00000, 0x0000c0, 0x000000,
	};

	for (size_t x = 0; x < BOOT_WIDTH; x++)
		lgm_dc_put_le(vram + x * 4, 4, colours[x * ARRAY_SIZE(colours) / BOOT_WIDTH]);
	for (size_t y = 1; y < BOOT_HEIGHT; y++)
		memcpy(vram + y * BOOT_STRIDE, vram, BOOT_STRIDE);
}

/* Firmware runs after the BARs are assigned; the model is reset before. */
void lgm_dc_follow_vram_bar(struct lgm_dc *dc, unsigned int pipe)
{
	uint64_t address = dc->config.host.vram_address(dc->config.host.opaque);

	if (dc->chip->vram_offsets)
		address = LGPU_DC_ADDR_VRAM;
	else if (address == LGM_DC_UNMAPPED)
		return;
	DC_WORD(dc, DC_FB0_LO, pipe) = address;
	DC_WORD(dc, DC_FB0_HI, pipe) = address >> 32;
}

static uint32_t display_word(const struct lgm_axis *axis)
{
	return LGPU_FIELD_PREP(LGPU_DC_DISPLAY_ACTIVE, axis->active) |
	       LGPU_FIELD_PREP(LGPU_DC_DISPLAY_TOTAL, axis->total);
}

static void start_pipe(struct lgm_dc *dc, unsigned int pipe, struct lgm_timing t)
{
	/* A picture of another size repeats the first line. */
	bool boot_size = t.h.active == BOOT_WIDTH && t.v.active == BOOT_HEIGHT;

	DC_WORD(dc, DC_HDISPLAY, pipe) = display_word(&t.h);
	DC_WORD(dc, DC_VDISPLAY, pipe) = display_word(&t.v);
	DC_WORD(dc, DC_HSYNC, pipe) = LGPU_FIELD_PREP(LGPU_DC_HSYNC_START, t.h.sync_start) |
				      LGPU_FIELD_PREP(LGPU_DC_HSYNC_END, t.h.sync_end) |
				      LGPU_DC_SYNC_ENABLE;
	DC_WORD(dc, DC_VSYNC, pipe) = LGPU_FIELD_PREP(LGPU_DC_VSYNC_START, t.v.sync_start) |
				      LGPU_FIELD_PREP(LGPU_DC_VSYNC_END, t.v.sync_end) |
				      LGPU_DC_SYNC_ENABLE;
	DC_WORD(dc, DC_PANEL, pipe) = LGPU_DC_PANEL_DE | LGPU_DC_PANEL_CLOCK |
				      LGPU_DC_PANEL_CLOCK_INVERT | LGPU_DC_PANEL_UNKNOWN;
	DC_WORD(dc, DC_STRIDE, pipe) = boot_size ? BOOT_STRIDE : 0;
	DC_WORD(dc, DC_CFG, pipe) = LGPU_DC_CFG_RESET_N | LGPU_DC_CFG_ENABLE |
				    LGPU_DC_FORMAT_XRGB8888 | (boot_size ? 0 : LGPU_DC_CFG_BURST);

	dc->hw.pipes[pipe].shows_boot_picture = true;
	dc->hw.pipes[pipe].resample = true;
	lgm_dc_pipe_start_frames(dc, pipe, 1);
}

static void start_hdmi_link(struct lgm_dc *dc, const struct lgm_dc_output *output)
{
	DC_WORD(dc, HDMI_ZONE, output->unit) =
		LGPU_FIELD_PREP(LGPU_HDMI_ZONE_H, LGPU_HDMI_ZONE_DEFAULT) |
		LGPU_FIELD_PREP(LGPU_HDMI_ZONE_V, LGPU_HDMI_ZONE_DEFAULT);
	DC_WORD(dc, HDMI_CTRL, output->unit) =
		LGPU_HDMI_CTRL_ENABLE | LGPU_HDMI_CTRL_PACKETS | LGPU_HDMI_CTRL_CONTROL_PERIOD |
		LGPU_FIELD_PREP(LGPU_HDMI_CTRL_PREAMBLE, LGPU_HDMI_PREAMBLE_DEFAULT);
}

static void start_converted_panel(struct lgm_dc *dc, unsigned int head)
{
	const struct lgm_monitor_spec *panel = &dc->heads[head].monitor.spec;
	const struct lgm_dc_output *output = &dc->chip->outputs[head];
	struct lgm_timing timing = panel->screen.timings[0];

	if (output->connector != LGM_CONNECTOR_HDMI || !panel->screen.count)
		return;

	timing.h.active &= ~7U;
	/* The PLL takes new dividers only as it powers up. */
	dc->hw.pixel_plls[output->pipe].word = LGPU_PIXEL_PLL_POWER_DOWN;
	lgm_dc_7a2000_boot_at(dc, output, timing.clock_hz);
	start_hdmi_link(dc, output);
	start_pipe(dc, output->pipe, timing);
}

void lgm_dc_boot(struct lgm_dc *dc)
{
	const struct lgm_dc_output *output = &dc->chip->outputs[0];
	struct lgm_timing panel;

	for (unsigned int pipe = 0; pipe < LGPU_DC_PIPES; pipe++)
		DC_WORD(dc, DC_CFG, pipe) = LGPU_DC_CFG_RESET_N;
	for (unsigned int port = 0; port < dc->chip->dp_ports; port++)
		lgm_dc_dp_boot(dc, port);
	DC_WORD(dc, DC_INT, 0) = dc->chip->boot_irq_enables;

	dc->chip->phy->boot(dc, output);
	start_hdmi_link(dc, output);

	paint_colour_bars(dc->config.vram);
	start_pipe(dc, output->pipe, lgm_mode_for(BOOT_WIDTH, BOOT_HEIGHT, 60).timing);
	if (dc->chip->dp_ports && lgm_dc_boot_dp_panel(dc, 0, &panel))
		start_pipe(dc, 0, panel);
	if (dc->laptop.path)
		start_converted_panel(dc, dc->laptop.path->head);
	lgm_laptop_boot(dc);
}
