// SPDX-License-Identifier: GPL-2.0-or-later
#include <inttypes.h>
#include <string.h>

#include "core/device.h"
#include "core/memory.h"
#include "hw/chipcfg.h"
#include "hw/cpipe.h"
#include "hw/pci.h"

static void set_pll(struct lgm_card *card, uint32_t offset, uint32_t value)
{
	memcpy(card->plls + (offset - LGPU_SC_CORE_PLL), &value, sizeof(value));
}

void lgm_card_reset(struct lgm_gpu *gpu)
{
	uint32_t core = gpu->board->core_mhz / LGPU_SC_PLL_INPUT_MHZ;
	uint32_t memory = gpu->board->memory_mhz / LGPU_MEM_CLOCK_PER_PLL / LGPU_SC_PLL_INPUT_MHZ;
	struct lgm_card *card = &gpu->card;

	memset(card, 0, sizeof(*card));
	set_pll(card, LGPU_SC_CORE_PLL, LGPU_FIELD_PREP(LGPU_SC_CORE_PLL_MUL, 2 * core) |
					LGPU_FIELD_PREP(LGPU_SC_CORE_PLL_OUT, 2));
	set_pll(card, LGPU_SC_MEM_PLL0, LGPU_FIELD_PREP(LGPU_SC_MEM_PLL0_MUL, 2 * memory));
	set_pll(card, LGPU_SC_MEM_PLL1, LGPU_FIELD_PREP(LGPU_SC_MEM_PLL1_REF, 1) |
					LGPU_FIELD_PREP(LGPU_SC_MEM_PLL1_OUT_LOG2, 1));
}

void lgm_card_switch_doorbells(struct lgm_gpu *gpu, bool on, uint64_t table)
{
	if (!gpu->family->discrete) {
		lgm_guest_error(gpu->log, "%s has no doorbell aperture", gpu->family->name);
		return;
	}
	gpu->card.doorbells_on = on;
	/* The vendor's driver enables twice, the second time with no address. */
	if (table || !on)
		gpu->card.doorbell_table = table;
}

static bool within(uint64_t offset, unsigned int size, uint64_t start, uint64_t length)
{
	return offset >= start && offset - start <= length - size;
}

static bool is_doorbell(uint64_t offset, unsigned int size)
{
	return within(offset, size, LGPU_LG210_DOORBELL_OFFSET, LGPU_LG210_DOORBELL_SIZE);
}

static uint8_t *system_control(struct lgm_card *card, uint64_t offset, unsigned int size)
{
	if (within(offset, size, LGPU_LG210_SC_OFFSET, sizeof(card->control)))
		return card->control + offset;
	if (within(offset, size, LGPU_SC_CORE_PLL, sizeof(card->plls)))
		return card->plls + (offset - LGPU_SC_CORE_PLL);
	return NULL;
}

static const char *register_name(uint64_t offset, unsigned int size)
{
	switch (offset) {
	case LGPU_SC_DOORBELL_TABLE:
		return "SC_DOORBELL_TABLE";
	case LGPU_SC_PIN_MUX:
		return "SC_PIN_MUX";
	case LGPU_SC_MISC:
		return "SC_MISC";
	case LGPU_SC_CORE_PLL:
		return "SC_CORE_PLL";
	case LGPU_SC_MEM_PLL0:
		return "SC_MEM_PLL0";
	case LGPU_SC_MEM_PLL1:
		return "SC_MEM_PLL1";
	default:
		return is_doorbell(offset, size) ? "DOORBELL" : NULL;
	}
}

static void unassigned(struct lgm_gpu *gpu, uint64_t offset)
{
	bool display = offset >= LGPU_LG210_DC_OFFSET && offset < LGPU_LG210_DOORBELL_OFFSET;

	lgm_unimplemented(gpu->log, "%s register at 0x%" PRIx64, display ? "display" : "unknown",
			  offset);
}

uint64_t lgm_card_read(struct lgm_gpu *gpu, uint64_t offset, unsigned int size)
{
	const uint8_t *backing = system_control(&gpu->card, offset, size);
	uint64_t table = gpu->card.doorbell_table;
	uint64_t value = 0;

	if (backing)
		memcpy(&value, backing, size);
	else if (!is_doorbell(offset, size))
		unassigned(gpu, offset);
	else if (table)
		lgm_memory_read(gpu, table + (offset - LGPU_LG210_DOORBELL_OFFSET), &value, size);

	lgm_log_access(gpu->log, false, register_name(offset, size), offset, value);
	return value;
}

static void ring_doorbell(struct lgm_gpu *gpu, uint32_t offset, uint64_t value, unsigned int size)
{
	const struct lgm_pipe *pipe = &gpu->pipes[LGM_PIPE_COMPUTE];
	uint64_t table = gpu->card.doorbell_table;

	if (!gpu->card.doorbells_on || !gpu->firmware.running)
		return;
	if (table && !lgm_memory_write(gpu, table + offset, &value, size))
		lgm_guest_error(gpu->log, "the doorbell table at 0x%" PRIx64 " is not in memory",
				table);
	if (offset % LGPU_DOORBELL_SLOT_BYTES || !pipe->info->ops->doorbell)
		return;

	lgm_unlock(gpu);
	pipe->info->ops->doorbell(pipe->engine, offset / LGPU_DOORBELL_SLOT_BYTES, value);
	lgm_lock(gpu);
}

void lgm_card_write(struct lgm_gpu *gpu, uint64_t offset, uint64_t value, unsigned int size)
{
	uint8_t *backing = system_control(&gpu->card, offset, size);

	lgm_log_access(gpu->log, true, register_name(offset, size), offset, value);
	if (backing)
		memcpy(backing, &value, size);
	else if (is_doorbell(offset, size))
		ring_doorbell(gpu, offset - LGPU_LG210_DOORBELL_OFFSET, value, size);
	else
		unassigned(gpu, offset);

	if (offset == LGPU_SC_DOORBELL_TABLE)
		gpu->card.doorbell_table = (uint64_t)(uint32_t)value << LGPU_SC_DOORBELL_SHIFT;
}
