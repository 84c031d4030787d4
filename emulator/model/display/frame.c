// SPDX-License-Identifier: GPL-2.0-or-later
/* Samples what a pipe is to show, and checks that all of it lies in video memory. */
#include <inttypes.h>

#include "state.h"

#define TILE_LINES	4
#define PICTURE_BITS	(LGPU_DC_CFG_FORMAT | LGPU_DC_CFG_TILE4 | LGPU_DC_CFG_CLONE | \
			 LGPU_DC_CFG_GAMMA)

static uint64_t join(uint32_t high, uint32_t low)
{
	return (uint64_t)high << 32 | low;
}

/* Finds @size bytes at a scan-out @address in VRAM. */
static bool locate(struct lgm_dc *dc, uint64_t address, uint64_t size, uint64_t *offset)
{
	uint64_t base = dc->config.host.vram_address(dc->config.host.opaque);
	uint64_t vram_size = dc->config.vram_size;

	if (dc->chip->vram_offsets && (address & LGPU_DC_ADDR_VRAM))
		*offset = address & ~LGPU_DC_ADDR_VRAM;
	else if (base == LGM_DC_UNMAPPED)
		return false;
	else if (address - base < vram_size)
		*offset = address - base;
	else
		*offset = address - (base & dc->chip->address_mask);
	return *offset < vram_size && size <= vram_size - *offset;
}

uint64_t lgm_dc_frame_line(const struct lgm_dc_frame *frame, unsigned int y, uint64_t *size)
{
	uint64_t lines = frame->cfg & LGPU_DC_CFG_TILE4 ? TILE_LINES : 1;
	uint64_t columns = (frame->width + lines - 1) / lines * lines;

	*size = columns * lines * frame->pixel_size;
	return frame->offset + y / lines * frame->stride;
}

static unsigned int pixel_size(struct lgm_dc *dc, unsigned int pipe, uint32_t cfg)
{
	unsigned int format = LGPU_FIELD_GET(LGPU_DC_CFG_FORMAT, cfg);

	if (cfg & LGPU_DC_CFG_TILE8) {
		lgm_unimplemented(lgm_dc_log(dc), "pipe %u: tiles of 8 lines", pipe);
		return 0;
	}
	switch (format) {
	case LGPU_DC_FORMAT_NONE:
		return 0;
	case LGPU_DC_FORMAT_XRGB4444:
	case LGPU_DC_FORMAT_XRGB1555:
	case LGPU_DC_FORMAT_RGB565:
		return 2;
	case LGPU_DC_FORMAT_XRGB8888:
		return 4;
	default:
		lgm_dc_guest_error(dc, "pipe %u: there is no pixel format %u", pipe, format);
		return 0;
	}
}

static void sample_primary(struct lgm_dc *dc, unsigned int pipe, uint32_t cfg)
{
	struct lgm_dc_pipe *state = &dc->hw.pipes[pipe];
	struct lgm_dc_frame *frame = &state->frame;
	unsigned int burst = LGPU_DC_BURST_BYTES(LGPU_FIELD_GET(LGPU_DC_CFG_BURST, cfg));
	uint64_t address, last_line, line_size;

	if (state->slot)
		address = join(DC_WORD(dc, DC_FB1_HI, pipe), DC_WORD(dc, DC_FB1_LO, pipe));
	else
		address = join(DC_WORD(dc, DC_FB0_HI, pipe), DC_WORD(dc, DC_FB0_LO, pipe));

	frame->stride = DC_WORD(dc, DC_STRIDE, pipe);
	frame->pixel_size = pixel_size(dc, pipe, cfg);
	if (!frame->pixel_size)
		return;

	last_line = lgm_dc_frame_line(frame, frame->height - 1, &line_size);
	if (state->shows_boot_picture && last_line + line_size <= dc->config.vram_size)
		return;		/* at offset 0, even while the BAR is being moved */
	if (!locate(dc, address, last_line + line_size, &frame->offset)) {
		lgm_dc_guest_error(dc, "pipe %u scans out from 0x%" PRIx64 ", outside video memory",
				   pipe, address);
		frame->pixel_size = 0;
		state->underflows = true;
	} else if ((address | frame->stride | frame->width * 4) % burst) {
		/* Loongson's driver counts four bytes a pixel, whatever the format. */
		lgm_dc_guest_error(dc, "pipe %u: address, stride or line splits a %u-byte burst",
				   pipe, burst);
	}
}

static struct lgm_dc_cursor sample_cursor(struct lgm_dc *dc, unsigned int pipe, unsigned int unit)
{
	uint32_t cfg = DC_WORD(dc, DC_CURSOR_CFG, unit), pos = DC_WORD(dc, DC_CURSOR_POS, unit);
	unsigned int format = LGPU_FIELD_GET(LGPU_DC_CURSOR_FORMAT, cfg);
	uint64_t address = join(DC_WORD(dc, DC_CURSOR_ADDR_HI, unit),
				DC_WORD(dc, DC_CURSOR_ADDR_LO, unit));
	struct lgm_dc_cursor cursor = {
		.x = (int)LGPU_FIELD_GET(LGPU_DC_CURSOR_POS_X, pos) -
		     (int)LGPU_FIELD_GET(LGPU_DC_CURSOR_HOT_X, cfg),
		.y = (int)LGPU_FIELD_GET(LGPU_DC_CURSOR_POS_Y, pos) -
		     (int)LGPU_FIELD_GET(LGPU_DC_CURSOR_HOT_Y, cfg),
		.size = cfg & LGPU_DC_CURSOR_SIZE_64 ? 64 : 32,
	};

	if (format == LGPU_DC_CURSOR_FORMAT_OFF || LGPU_FIELD_GET(LGPU_DC_CURSOR_PIPE, cfg) != pipe)
		return (struct lgm_dc_cursor){};

	if (format != LGPU_DC_CURSOR_FORMAT_ARGB8888)
		lgm_unimplemented(lgm_dc_log(dc), "cursor %u: format %u", unit, format);
	else if (!locate(dc, address, cursor.size * cursor.size * 4, &cursor.offset))
		lgm_dc_guest_error(dc, "cursor %u is at 0x%" PRIx64 ", outside video memory", unit,
				   address);
	else
		return cursor;
	return (struct lgm_dc_cursor){};
}

void lgm_dc_sample_frame(struct lgm_dc *dc, unsigned int pipe)
{
	struct lgm_dc_pipe *state = &dc->hw.pipes[pipe];
	struct lgm_timing timing = lgm_dc_pipe_timing(dc, pipe);
	uint32_t cfg = DC_WORD(dc, DC_CFG, pipe);

	state->underflows = false;
	state->frame = (struct lgm_dc_frame){
		.width = timing.h.active,
		.height = timing.v.active,
		.cfg = cfg & PICTURE_BITS,
		.gamma_serial = state->gamma_serial,
	};
	if (!timing.h.active || !timing.v.active || (cfg & LGPU_DC_CFG_CLONE))
		return;

	sample_primary(dc, pipe, cfg);
	for (unsigned int unit = 0; unit < LGM_DC_CURSORS; unit++)
		state->frame.cursors[unit] = sample_cursor(dc, pipe, unit);
}
