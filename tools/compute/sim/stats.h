/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counts instructions, and estimates how long silicon would take over them. */
#ifndef TOOLS_COMPUTE_SIM_STATS_H
#define TOOLS_COMPUTE_SIM_STATS_H

#include <loonggpu-isa/hazard.h>

#include "launch.h"
#include "loonggpu-model/board.h"

#define CLASS_COUNT 11

struct stats {
	uint64_t instructions[CLASS_COUNT];
	uint64_t waves;
	uint64_t issue_cycles;	/* for which instructions hold a SIMD */
	uint64_t wave_cycles;	/* the same, and the waits for results */
};

struct wave_stats {
	struct stats stats;
	uint64_t ready_at[LGISA_REGISTERS];
};

void stats_count(struct wave_stats *wave, const struct lgisa_desc *desc,
		 const struct lgisa_step *step);
/* From any thread. */
void stats_add_wave(struct stats *total, const struct wave_stats *wave);
void stats_print(const struct stats *total, const struct launch *launch,
		 const struct lgm_board *board);

#endif
