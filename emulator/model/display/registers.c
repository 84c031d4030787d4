// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes and traces register accesses. Each block brings a table of its registers. */
#include <assert.h>
#include <string.h>

#include "state.h"

static unsigned int register_size(const struct lgm_dc_register *reg)
{
	return reg->size ? reg->size : 4;
}

static unsigned int instances(const struct lgm_dc *dc, const struct lgm_dc_register *reg)
{
	if (lgpu_dc_offset(dc->chip->layout, reg->id, 0) == LGPU_DC_ABSENT)
		return 0;
	return lgpu_dc_step(dc->chip->layout, reg->id) ? 2 : 1;
}

void lgm_dc_build_decoder(struct lgm_dc *dc)
{
	const struct lgm_dc_register *const tables[] = {
		lgm_dc_pipe_registers, lgm_dc_irq_registers, lgm_dc_gpio_registers,
		lgm_dc_i2c_registers, lgm_dc_hdmi_registers, dc->chip->phy->registers,
		lgm_dc_dp_registers, lgm_dc_aux_registers,
	};
	unsigned int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		for (const struct lgm_dc_register *reg = tables[i]; reg->name; reg++) {
			for (unsigned int index = 0; index < instances(dc, reg); index++) {
				uint32_t offset = lgpu_dc_offset(dc->chip->layout, reg->id, index);

				assert(count < LGM_DC_MAX_REGISTERS && !dc->decoder[offset]);
				dc->decoded[++count] = (struct lgm_dc_decoded){ reg, index };
				memset(&dc->decoder[offset], count, register_size(reg));
			}
		}
	}
}

static const struct lgm_dc_decoded *lookup(const struct lgm_dc *dc, uint32_t offset)
{
	return &dc->decoded[offset < LGPU_DC_BAR_SIZE ? dc->decoder[offset] : 0];
}

static void trace_access(struct lgm_dc *dc, bool write, uint32_t offset, uint32_t value)
{
	const struct lgm_dc_decoded *decoded = lookup(dc, offset);
	const char *name = decoded->reg ? decoded->reg->name : NULL;
	struct lgm_dc_text text;

	if (!lgm_log_enabled(lgm_dc_log(dc), write ? LGM_LOG_WRITE : LGM_LOG_READ))
		return;
	if (name && instances(dc, decoded->reg) > 1) {
		lgm_dc_print(&text, "%s[%u]", name, decoded->index);
		name = text.line;
	}
	lgm_log_access(lgm_dc_log(dc), write, name, offset, value);
}

/* NULL if the access reaches no register. */
static const struct lgm_dc_decoded *decode(struct lgm_dc *dc, bool write, uint32_t offset,
					   unsigned int size)
{
	const struct lgm_dc_decoded *decoded = lookup(dc, offset);
	const struct lgm_dc_register *reg = decoded->reg;
	const char *verb = write ? "write" : "read";

	if (!reg) {
		lgm_unimplemented(lgm_dc_log(dc), "%s of unknown register 0x%04x", verb, offset);
		return NULL;
	}
	/* Writing part of a word that has side effects has no known meaning. */
	if (offset % size || size > register_size(reg) ||
	    (write && reg->write && size != register_size(reg) &&
	     !(reg->low_byte && size == 1 && offset % 4 == 0))) {
		lgm_dc_guest_error(dc, "%u-byte %s at 0x%04x does not fit %s", size, verb, offset,
				   reg->name);
		return NULL;
	}
	return decoded;
}

static uint32_t size_mask(unsigned int size)
{
	return UINT32_MAX >> (32 - 8 * size);
}

static uint32_t read_register(struct lgm_dc *dc, const struct lgm_dc_decoded *decoded,
			      uint32_t offset)
{
	const struct lgm_dc_register *reg = decoded->reg;
	uint32_t value = reg->read ? reg->read(dc, decoded->index) : dc->hw.words[offset / 4];

	return register_size(reg) == 1 ? value : value >> (offset % 4 * 8);
}

uint32_t lgm_dc_read(struct lgm_dc *dc, uint32_t offset, unsigned int size)
{
	const struct lgm_dc_decoded *decoded = decode(dc, false, offset, size);
	uint32_t value = 0;

	lgm_dc_catch_up(dc);
	if (decoded)
		value = read_register(dc, decoded, offset) & size_mask(size);
	trace_access(dc, false, offset, value);
	lgm_dc_settle(dc);
	return value;
}

void lgm_dc_write(struct lgm_dc *dc, uint32_t offset, uint32_t value, unsigned int size)
{
	const struct lgm_dc_decoded *decoded;

	value &= size_mask(size);
	trace_access(dc, true, offset, value);
	decoded = decode(dc, true, offset, size);
	if (!decoded)
		return;

	lgm_dc_catch_up(dc);
	if (decoded->reg->write) {
		if (decoded->reg->low_byte)
			value |= dc->hw.words[offset / 4] & ~size_mask(size);
		decoded->reg->write(dc, decoded->index, value & ~decoded->reg->read_only);
	} else {
		unsigned int shift = offset % 4 * 8;
		uint32_t mask = size_mask(size) << shift & ~decoded->reg->read_only;
		uint32_t *word = &dc->hw.words[offset / 4];

		*word = (*word & ~mask) | (value << shift & mask);
	}
	for (unsigned int pipe = 0; pipe < LGPU_DC_PIPES; pipe++)
		dc->hw.pipes[pipe].resample = true;
	lgm_dc_settle(dc);
}

void lgm_dc_chipcfg_range(const struct lgm_dc *dc, uint32_t *offset, uint32_t *size)
{
	*offset = dc->chip->phy->chipcfg_offset;
	*size = dc->chip->phy->chipcfg_size;
}

uint32_t lgm_dc_chipcfg_read(struct lgm_dc *dc, uint32_t offset)
{
	const struct lgm_dc_phy *phy = dc->chip->phy;
	const char *name = phy->chipcfg_name(offset);
	uint32_t value = name ? phy->chipcfg_read(dc, offset) : 0;

	lgm_log_access(lgm_dc_log(dc), false, name, offset, value);
	return value;
}

void lgm_dc_chipcfg_write(struct lgm_dc *dc, uint32_t offset, uint32_t value)
{
	const struct lgm_dc_phy *phy = dc->chip->phy;
	const char *name = phy->chipcfg_name(offset);

	lgm_log_access(lgm_dc_log(dc), true, name, offset, value);
	if (!name)
		return;
	lgm_dc_catch_up(dc);
	phy->chipcfg_write(dc, offset, value);
	lgm_dc_settle(dc);
}
