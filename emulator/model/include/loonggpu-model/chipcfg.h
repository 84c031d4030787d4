/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The chip-configuration page of the integrated parts. It reads back what was
 * written and starts with the board's PLL settings; the display overlays the
 * words that belong to it. The host serialises all calls.
 */
#ifndef LOONGGPU_MODEL_CHIPCFG_H
#define LOONGGPU_MODEL_CHIPCFG_H

#include "loonggpu-model/board.h"
#include "loonggpu-model/log.h"

struct lgm_chipcfg;

struct lgm_chipcfg *lgm_chipcfg_create(const struct lgm_board *board, const struct lgm_log *log);
void lgm_chipcfg_destroy(struct lgm_chipcfg *cfg);
void lgm_chipcfg_reset(struct lgm_chipcfg *cfg);

/* @size is 4 or 8. */
uint64_t lgm_chipcfg_read(struct lgm_chipcfg *cfg, uint32_t offset, unsigned int size);
void lgm_chipcfg_write(struct lgm_chipcfg *cfg, uint32_t offset, uint64_t value,
		       unsigned int size);

#endif
