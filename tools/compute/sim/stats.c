// SPDX-License-Identifier: GPL-2.0-or-later
#include <inttypes.h>

#include <loonggpu-encode/dispatch.h>

#include "loonggpu-model/occupancy.h"
#include "sim/stats.h"

/* Measured from the start of a one-instruction kernel's wave to its end. */
#define LAUNCH_CYCLES 1095

enum class {
	SCALAR, VECTOR, SPECIAL, FP64, MATRIX, SCALAR_LOAD, GLOBAL, SHARED, ATOMIC, IMAGE, CONTROL,
};

static const char *const class_names[CLASS_COUNT] = {
	"scalar ALU", "vector ALU", "special function", "FP64", "matrix", "scalar load",
	"flat and buffer", "shared memory", "atomic", "image", "control",
};

struct cost {
	enum class class;
	unsigned int issue, latency;
};

/* docs/compute.md says which of these are measured. */
static struct cost cost_of(const struct lgisa_desc *desc, const struct lgisa_step *step)
{
	enum lgisa_format format = desc->form->format;
	enum lgisa_op op = desc->op;

	if (op < LGISA_OP_FIRST_MEMORY)
		return (struct cost){ CONTROL, 2, 2 };
	if (format == LGISA_FORMAT_SCALAR || format == LGISA_FORMAT_SCALAR_IMM)
		return (struct cost){ SCALAR, 2, 2 };
	if (op == LGISA_OP_LOAD_SCALAR)
		return (struct cost){ SCALAR_LOAD, 2, 2 };
	if (op == LGISA_OP_ATOMIC32 || op == LGISA_OP_ATOMIC64)
		return (struct cost){ ATOMIC, op == LGISA_OP_ATOMIC32 ? 9 : 15, 0 };
	if (format == LGISA_FORMAT_SHARED && op == LGISA_OP_STORE)
		return (struct cost){ SHARED, desc->variant == 8 ? 7 : 5, 0 };
	if (format == LGISA_FORMAT_SHARED)
		return (struct cost){ SHARED, 4, 0 };
	if (op < LGISA_OP_FIRST_CROSS_LANE)
		return (struct cost){ step->is_image ? IMAGE : GLOBAL, 4, 0 };
	if (op == LGISA_OP_MMA_323216)
		return (struct cost){ MATRIX, 32, 41 };
	if (op == LGISA_OP_MMA_8816)
		return (struct cost){ MATRIX, 2, 11 };
	if (op >= LGISA_OP_RCP_F32 && op <= LGISA_OP_EXP2_F32)
		return (struct cost){ SPECIAL, 4, 17 };
	if (op >= LGISA_OP_FIRST_F64)
		return (struct cost){ FP64, 32, 41 };
	return (struct cost){ VECTOR, 2, 9 };
}

void stats_count(struct wave_stats *wave, const struct lgisa_desc *desc,
		 const struct lgisa_step *step)
{
	struct cost cost = cost_of(desc, step);
	uint64_t start = wave->stats.wave_cycles;

	for (const struct lgisa_use *use = step->uses; use < step->uses + step->use_count; use++) {
		for (uint64_t *ready = &wave->ready_at[use->first];
		     ready < &wave->ready_at[use->first + use->count]; ready++) {
			if (use->write)
				*ready = start + cost.latency;
			else if (*ready > start)
				start = *ready;
		}
	}
	wave->stats.instructions[cost.class]++;
	wave->stats.issue_cycles += cost.issue;
	wave->stats.wave_cycles = start + cost.issue;
}

void stats_add_wave(struct stats *total, const struct wave_stats *wave)
{
	for (int i = 0; i < CLASS_COUNT; i++)
		__atomic_fetch_add(&total->instructions[i], wave->stats.instructions[i],
				   __ATOMIC_RELAXED);
	__atomic_fetch_add(&total->waves, 1, __ATOMIC_RELAXED);
	__atomic_fetch_add(&total->issue_cycles, wave->stats.issue_cycles, __ATOMIC_RELAXED);
	__atomic_fetch_add(&total->wave_cycles, wave->stats.wave_cycles, __ATOMIC_RELAXED);
}

static unsigned int round_up(unsigned int value, unsigned int unit)
{
	return (value + unit - 1) / unit * unit;
}

/* The time of @cycles of work, shared by as many of @places as there are waves for. */
static uint64_t spread(uint64_t cycles, uint64_t waves, uint64_t places)
{
	return cycles / (waves < places ? waves : places);
}

void stats_print(const struct stats *total, const struct launch *launch,
		 const struct lgm_board *board)
{
	const uint32_t *local = launch->grid.local;
	const struct lgm_needs needs = {
		.waves = round_up(local[0] * local[1] * local[2], LGISA_LANES) / LGISA_LANES,
		.vgprs = round_up(launch->resources.vgprs, LGPU_VGPR_UNIT),
		.shared_bytes = round_up(launch->resources.shared_bytes, LGPU_SHARED_UNIT),
	};
	unsigned int sps = board->family->stream_processors, slots = LGM_SP_SIMDS * LGM_SIMD_WAVES;
	enum lgm_shortage shortage;
	unsigned int groups = lgm_sp_capacity(&needs, &shortage), resident = groups * needs.waves;
	uint64_t issuing = spread(total->issue_cycles, total->waves, sps * LGM_SP_SIMDS);
	uint64_t waiting = spread(total->wave_cycles, total->waves, sps * resident);
	uint64_t cycles = LAUNCH_CYCLES + (issuing > waiting ? issuing : waiting), sum = 0;

	printf("Board: %s (%s, %u stream processors, %u MHz)\n", board->name, board->family->name,
	       sps, board->core_mhz);
	printf("Workgroups: %" PRIu64 "\nWaves: %" PRIu64 "\n", total->waves / needs.waves,
	       total->waves);
	printf("Instructions by class, counted once for a wave:\n");
	for (int i = 0; i < CLASS_COUNT; i++) {
		sum += total->instructions[i];
		if (total->instructions[i])
			printf("  %-18s %" PRIu64 "\n", class_names[i], total->instructions[i]);
	}
	printf("  %-18s %" PRIu64 "\n", "total", sum);
	printf("Resources: %u scalar and %u vector registers, %u bytes of shared memory\n",
	       launch->resources.sgprs, launch->resources.vgprs, launch->resources.shared_bytes);
	printf("Occupancy: %u%% (%u of %u waves on a stream processor), limited by %s\n",
	       100 * resident / slots, resident, slots, lgm_shortage_name(shortage));
	printf("Estimated cycles: %" PRIu64 " (%.1f us); an estimate, without waits for memory\n",
	       cycles, (double)cycles / board->core_mhz);
}
