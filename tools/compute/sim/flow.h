/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which registers an instruction uses, and which of them hold nothing usable yet. */
#ifndef TOOLS_COMPUTE_SIM_FLOW_H
#define TOOLS_COMPUTE_SIM_FLOW_H

#include <loonggpu-isa/isa.h>

#include "launch.h"

/* Both files in one numbering: the VGPRs, then the scalar selectors up to SCC. */
#define FIRST_SCALAR	LGISA_VGPRS
#define REGISTERS	(FIRST_SCALAR + LGISA_SEL_SCC + 1)
#define MAX_USES	8

struct use {
	uint16_t first;
	uint8_t count;
	bool write;
};

struct step {
	struct use uses[MAX_USES];	/* the reads come first */
	uint8_t use_count;
	uint8_t late;		/* the LGISA_WAIT_* class that its result needs, or 0 */
	uint8_t waits;		/* the classes that it waits for */
	bool loads, stores;	/* flat or buffer memory */
	bool sees_all_lanes;
	bool is_image;
};

/* @descriptor is that of an image instruction, if it is known. */
void step_describe(struct step *step, const struct lgisa_insn *insn, const uint32_t *descriptor);

struct register_set {
	uint64_t words[(REGISTERS + 63) / 64];
};

struct flow {
	struct register_set in_flight[LGISA_WAIT_CLASSES];	/* by the bit number of the class */
	struct register_set unwritten;
	bool stores_in_flight;
};

static inline bool set_has(const struct register_set *set, unsigned int number)
{
	return set->words[number / 64] >> number % 64 & 1;
}

void flow_start(struct flow *flow);
void flow_advance(struct flow *flow, const struct step *step);
/* The LGISA_WAIT_* classes that must be waited for before the register is read. */
unsigned int flow_awaited(const struct flow *flow, unsigned int number);
bool register_is_declared(const struct lgpu_resources *resources, unsigned int number);

/*
 * Whether no path through the program can meet a hazard or leave it, so that it
 * may run at full speed, unwatched.
 */
bool flow_proves_safe(const struct launch *launch);

#endif
