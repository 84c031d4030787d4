/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Stands between a kernel and each of its instructions, to check, trace and count them. */
#ifndef TOOLS_COMPUTE_SIM_WATCH_H
#define TOOLS_COMPUTE_SIM_WATCH_H

#include "loonggpu-model/debug.h"
#include "sim/memcheck.h"
#include "sim/stats.h"

struct watch {
	const struct launch *launch;
	bool counting;
	bool tracing;
	uint32_t traced_group[3], traced_wave;
	/* The memory checks cover this many instructions of all waves together. */
	uint64_t check_budget;
	bool ends_with_checks;	/* the run stops, in silence, when that is spent */
	struct memcheck memcheck;

	struct stats stats;
	bool reported;		/* an error has been printed */
	bool checks_ended;	/* before the kernel did */

	/* private: */
	uint64_t checked;
	struct watched *instructions;
	struct lgisa_origin last_rewrite;
};

/*
 * Follows every path through the loaded kernel, and warns of rewritten registers.
 * Returns whether watching it closely would find nothing more.
 */
bool watch_prepare(struct watch *watch);
/*
 * Fills in the model's options. Unless @closely, the kernel runs at full speed
 * and only what stops it is reported.
 */
void watch_attach(struct watch *watch, bool closely, struct lgm_compute_options *options);
void watch_free(struct watch *watch);
/* Prints @message with the source line, workgroup and lane that the wave is at. */
void watch_report(const struct watch *watch, const struct lgm_wave *wave, uint64_t pc, int lane,
		  const char *severity, const char *message);

#endif
