/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the uses of memory that a GPU lets pass, but that cannot be what a kernel means. */
#ifndef TOOLS_COMPUTE_SIM_MEMCHECK_H
#define TOOLS_COMPUTE_SIM_MEMCHECK_H

#include <pthread.h>

#include <loonggpu-isa/hazard.h>

#include "launch.h"
#include "loonggpu-model/debug.h"

#define FINDING_BYTES 1024

struct memcheck {
	const struct launch *launch;
	size_t argument_bytes;

	/* private: */
	pthread_mutex_t lock;
	struct group *groups, *idle;
};

/* One wave's. */
struct memcheck_notes {
	struct group *group;
	uint64_t arguments;	/* the block's address */
	uint64_t barriers;
	/* Scalar registers that a wide load filled from beyond its buffer. */
	bool has_strays;
	struct stray {
		uint64_t address;	/* or 0 */
		uint32_t index;
	} strays[LGISA_SGPRS];
};

struct finding {
	size_t index;		/* of the instruction to blame */
	int lane;
	char message[FINDING_BYTES];
};

void memcheck_init(struct memcheck *check, const struct launch *launch, size_t argument_bytes);
void memcheck_free(struct memcheck *check);
/* For all waves of a workgroup in order, on one thread, as the model starts them. */
void memcheck_start(struct memcheck *check, struct memcheck_notes *notes,
		    const struct lgm_wave *wave);
/* Before instruction @index runs. Returns false with a @finding. */
bool memcheck_step(struct memcheck *check, struct memcheck_notes *notes,
		   const struct lgm_wave *wave, const struct lgm_op *op,
		   const struct lgisa_step *step, size_t index, struct finding *finding);
/* After a run: an in: file whose buffer has changed, or NULL. */
const struct argument *memcheck_changed_input(const struct launch *launch);

#endif
