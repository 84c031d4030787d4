// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns a sampled frame into pixels, redrawing only the lines that can have changed. */
#include <endian.h>
#include <string.h>

#include <loonggpu-encode/tiling.h>

#include "state.h"

static uint32_t load16(const uint8_t *bytes)
{
	return bytes[0] | bytes[1] << 8;
}

static uint32_t load32(const uint8_t *bytes)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return le32toh(word);
}

/* Widens a channel of 4 to 6 bits by repeating its top bits. */
static uint32_t widen(uint32_t pixel, unsigned int shift, unsigned int bits)
{
	uint32_t value = pixel >> shift & ((1U << bits) - 1);

	return value << (8 - bits) | value >> (2 * bits - 8);
}

static uint32_t widen_rgb(uint32_t pixel, unsigned int bits, unsigned int green_bits)
{
	return widen(pixel, bits + green_bits, bits) << 16 | widen(pixel, bits, green_bits) << 8 |
	       widen(pixel, 0, bits);
}

static uint32_t load_pixel(const uint8_t *bytes, unsigned int format)
{
	switch (format) {
	case LGPU_DC_FORMAT_XRGB4444:
		return widen_rgb(load16(bytes), 4, 4);
	case LGPU_DC_FORMAT_XRGB1555:
		return widen_rgb(load16(bytes), 5, 5);
	case LGPU_DC_FORMAT_RGB565:
		return widen_rgb(load16(bytes), 5, 6);
	default:
		return load32(bytes) & 0xffffff;
	}
}

static void draw_primary(const uint8_t *vram, const struct lgm_dc_frame *frame, unsigned int y,
			 uint32_t *line)
{
	unsigned int format = LGPU_FIELD_GET(LGPU_DC_CFG_FORMAT, frame->cfg);
	unsigned int width = frame->width;
	bool tiled = frame->cfg & LGPU_DC_CFG_TILE4;
	const uint8_t *source;
	uint64_t size;

	if (!frame->pixel_size) {
		memset(line, 0, width * sizeof(*line));
		return;
	}

	source = vram + lgm_dc_frame_line(frame, y, &size);
	if (!tiled && format == LGPU_DC_FORMAT_XRGB8888) {
		for (size_t x = 0; x < width; x++)
			line[x] = load_pixel(source + x * 4, LGPU_DC_FORMAT_XRGB8888);
		return;
	}
	for (unsigned int x = 0; x < width; x++) {
		size_t index = tiled ? lgpu_index_in_tile_row(LGPU_TILING_4X4, x, y) : x;

		line[x] = load_pixel(source + index * frame->pixel_size, format);
	}
}

/* @over has premultiplied alpha. */
static uint32_t blend(uint32_t over, uint32_t under)
{
	uint32_t transparency = 255 - (over >> 24), result = 0;

	for (unsigned int shift = 0; shift < 24; shift += 8) {
		uint32_t channel = (over >> shift & 0xff) +
				   ((under >> shift & 0xff) * transparency + 127) / 255;

		result |= (channel > 255 ? 255 : channel) << shift;
	}
	return result;
}

static void draw_cursor(const uint8_t *vram, const struct lgm_dc_cursor *cursor, int y,
			uint32_t *line, int width)
{
	int size = (int)cursor->size;
	const uint8_t *source;

	if (y < cursor->y || y >= cursor->y + size)
		return;
	source = vram + cursor->offset + (y - cursor->y) * cursor->size * 4;
	for (int x = cursor->x; x < cursor->x + size && x < width; x++, source += 4) {
		if (x >= 0)
			line[x] = blend(load32(source), line[x]);
	}
}

static void apply_gamma(const uint32_t *table, uint32_t *line, unsigned int width)
{
	for (unsigned int x = 0; x < width; x++) {
		line[x] = (table[line[x] >> 16 & 0xff] & LGPU_DC_GAMMA_RED) |
			  (table[line[x] >> 8 & 0xff] & LGPU_DC_GAMMA_GREEN) |
			  (table[line[x] & 0xff] & LGPU_DC_GAMMA_BLUE);
	}
}

/* As a TV does: what lies outside 16 to 235 is lost. */
static void stretch_range(uint32_t *line, unsigned int width)
{
	for (unsigned int x = 0; x < width; x++) {
		uint32_t result = 0;

		for (unsigned int shift = 0; shift < 24; shift += 8) {
			uint32_t level = line[x] >> shift & 0xff;

			level = level < 16 ? 0 : level > 235 ? 219 : level - 16;
			result |= (level * 255 + 219 / 2) / 219 << shift;
		}
		line[x] = result;
	}
}

/* A clone of a pipe that is off, or of another size, stays black. */
static const struct lgm_dc_pipe *source_pipe(struct lgm_dc *dc, unsigned int head)
{
	unsigned int pipe = dc->chip->outputs[head].pipe;
	const struct lgm_dc_pipe *own = &dc->hw.pipes[pipe], *other = &dc->hw.pipes[!pipe];

	if ((own->frame.cfg & LGPU_DC_CFG_CLONE) && other->enabled &&
	    other->frame.width == own->frame.width && other->frame.height == own->frame.height)
		return other;
	return own;
}

static void mark_stale(struct lgm_dc_head *head, int first, int end)
{
	struct lgm_dc_lines *stale = &head->stale;

	if (first < 0)
		first = 0;
	if (end > (int)head->drawn.height)
		end = (int)head->drawn.height;
	if (first >= end)
		return;

	if (stale->first == stale->end || (unsigned int)first < stale->first)
		stale->first = first;
	if ((unsigned int)end > stale->end)
		stale->end = end;
}

static void mark_cursor_stale(struct lgm_dc_head *head, const struct lgm_dc_cursor *cursor)
{
	mark_stale(head, cursor->y, cursor->y + (int)cursor->size);
}

static void switch_frame(struct lgm_dc_head *head, const struct lgm_dc_frame *frame)
{
	if (!head->valid ||
	    memcmp(&head->drawn, frame, offsetof(struct lgm_dc_frame, cursors)) != 0) {
		head->stale = (struct lgm_dc_lines){ 0, frame->height };
	} else if (memcmp(head->drawn.cursors, frame->cursors, sizeof(frame->cursors)) != 0) {
		for (unsigned int unit = 0; unit < LGM_DC_CURSORS; unit++) {
			mark_cursor_stale(head, &head->drawn.cursors[unit]);
			mark_cursor_stale(head, &frame->cursors[unit]);
		}
	}
	head->drawn = *frame;
	head->valid = true;
}

struct lgm_dc_lines lgm_dc_draw(struct lgm_dc *dc, unsigned int head, uint32_t *pixels)
{
	const struct lgm_dc_pipe *pipe = source_pipe(dc, head);
	const struct lgm_dc_frame *frame = &pipe->frame;
	bool limited = lgm_dc_expects_limited_range(dc, head);
	struct lgm_dc_lines lines;

	if (limited != dc->heads[head].drawn_limited)
		lgm_dc_invalidate(dc, head);
	dc->heads[head].drawn_limited = limited;
	switch_frame(&dc->heads[head], frame);
	lines = dc->heads[head].stale;
	dc->heads[head].stale = (struct lgm_dc_lines){};

	for (unsigned int y = lines.first; y < lines.end; y++) {
		uint32_t *line = pixels + (size_t)y * frame->width;

		draw_primary(dc->config.vram, frame, y, line);
		for (unsigned int unit = 0; unit < LGM_DC_CURSORS; unit++)
			draw_cursor(dc->config.vram, &frame->cursors[unit], (int)y, line,
				    (int)frame->width);
		if (frame->cfg & LGPU_DC_CFG_GAMMA)
			apply_gamma(pipe->gamma, line, frame->width);
		if (limited)
			stretch_range(line, frame->width);
	}
	return lines;
}

void lgm_dc_invalidate(struct lgm_dc *dc, unsigned int head)
{
	dc->heads[head].valid = false;
}

static void find_changes(struct lgm_dc_head *head, lgm_dc_changed_fn *changed, void *opaque)
{
	const struct lgm_dc_frame *frame = &head->drawn;

	for (unsigned int y = 0; frame->pixel_size && y < frame->height; y++) {
		uint64_t size, offset = lgm_dc_frame_line(frame, y, &size);

		if (changed(opaque, offset, size))
			mark_stale(head, (int)y, (int)y + 1);
	}
	for (unsigned int unit = 0; unit < LGM_DC_CURSORS; unit++) {
		const struct lgm_dc_cursor *cursor = &frame->cursors[unit];
		uint64_t size = cursor->size * cursor->size * 4;

		if (size && changed(opaque, cursor->offset, size))
			mark_cursor_stale(head, cursor);
	}
}

void lgm_dc_vram_changed(struct lgm_dc *dc, lgm_dc_changed_fn *changed, void *opaque)
{
	for (unsigned int head = 0; head < dc->chip->head_count; head++) {
		if (dc->heads[head].valid)
			find_changes(&dc->heads[head], changed, opaque);
	}
}
