// SPDX-License-Identifier: GPL-2.0-or-later
#include <stdlib.h>
#include <string.h>

#include <loonggpu-encode/field.h>

#include "hw/chipcfg.h"
#include "loonggpu-model/chipcfg.h"

/* Real settings are not published; these dividers keep the oscillator in its range. */
#define REF_DIVIDER	4
#define CORE_DIVIDER	5
#define MEM_DIVIDER	6

/* On LG1xx boards one PLL feeds display, memory and GPU: 400, 800 and 533 MHz. */
#define LG1_SHARED_PLL	0x000007840800c104ULL

struct lgm_chipcfg {
	const struct lgm_board *board;
	struct lgm_log log;
	uint8_t page[LGPU_CHIPCFG_SIZE];
};

static uint64_t pll_word(unsigned int mhz, uint64_t out_field, unsigned int out)
{
	return LGPU_FIELD_PREP(LGPU_PLL_REF, REF_DIVIDER) |
	       LGPU_FIELD_PREP(LGPU_PLL_MUL, mhz * REF_DIVIDER * out / LGPU_PLL_INPUT_MHZ) |
	       LGPU_FIELD_PREP(out_field, out);
}

void lgm_chipcfg_reset(struct lgm_chipcfg *cfg)
{
	const struct lgm_board *board = cfg->board;
	uint64_t memory = LG1_SHARED_PLL;
	uint64_t core = 0;

	if (board->family->generation == 2) {
		core = pll_word(board->core_mhz, LGPU_PLL_CORE_OUT, CORE_DIVIDER);
		memory = pll_word(board->memory_mhz / LGPU_MEM_CLOCK_PER_PLL, LGPU_PLL_MEM_OUT,
				  MEM_DIVIDER);
	}
	memset(cfg->page, 0, sizeof(cfg->page));
	memcpy(cfg->page + LGPU_CHIPCFG_CORE_PLL, &core, sizeof(core));
	memcpy(cfg->page + LGPU_CHIPCFG_MEM_PLL, &memory, sizeof(memory));
}

struct lgm_chipcfg *lgm_chipcfg_create(const struct lgm_board *board, const struct lgm_log *log)
{
	struct lgm_chipcfg *cfg = malloc(sizeof(*cfg));

	if (!cfg)
		return NULL;
	cfg->board = board;
	cfg->log = *log;
	lgm_chipcfg_reset(cfg);
	return cfg;
}

void lgm_chipcfg_destroy(struct lgm_chipcfg *cfg)
{
	free(cfg);
}

static const char *register_name(uint32_t offset)
{
	switch (offset) {
	case LGPU_CHIPCFG_MEM_PLL:
		return "MEM_PLL";
	case LGPU_CHIPCFG_MEM_PLL + 4:
		return "MEM_PLL_HI";
	case LGPU_CHIPCFG_CORE_PLL:
		return "CORE_PLL";
	case LGPU_CHIPCFG_CORE_PLL + 4:
		return "CORE_PLL_HI";
	default:
		return NULL;
	}
}

static bool access_fits(struct lgm_chipcfg *cfg, uint32_t offset, unsigned int size)
{
	if (size <= sizeof(uint64_t) && offset <= sizeof(cfg->page) - size)
		return true;
	lgm_guest_error(&cfg->log, "%u-byte access at 0x%x leaves the page", size, offset);
	return false;
}

uint64_t lgm_chipcfg_read(struct lgm_chipcfg *cfg, uint32_t offset, unsigned int size)
{
	uint64_t value = 0;

	if (access_fits(cfg, offset, size))
		memcpy(&value, cfg->page + offset, size);
	lgm_log_access(&cfg->log, false, register_name(offset), offset, value);
	return value;
}

void lgm_chipcfg_write(struct lgm_chipcfg *cfg, uint32_t offset, uint64_t value, unsigned int size)
{
	lgm_log_access(&cfg->log, true, register_name(offset), offset, value);
	if (access_fits(cfg, offset, size))
		memcpy(cfg->page + offset, &value, size);
}
