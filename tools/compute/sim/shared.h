/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Remembers who touched each byte of a workgroup's shared memory since its last barrier. */
#ifndef TOOLS_COMPUTE_SIM_SHARED_H
#define TOOLS_COMPUTE_SIM_SHARED_H

#include <stdbool.h>
#include <stdint.h>

enum touch_kind { TOUCH_READ, TOUCH_WRITE, TOUCH_ATOMIC, TOUCH_KINDS };

struct touch {
	enum touch_kind kind;
	uint32_t index;		/* of the instruction */
	uint32_t wave;
	uint64_t barriers;	/* that the wave has passed */
	bool needs_value;	/* the byte's old value matters */
	int value;		/* that a write leaves, or -1 if unknown */
};

enum shared_finding { SHARED_FINE, SHARED_UNWRITTEN, SHARED_RACE };

struct shared_history;

/* Exits if memory runs out. Free it with free(). */
struct shared_history *shared_history_create(uint32_t size);
/* Forgets everything, at no cost, for another workgroup. */
void shared_history_restart(struct shared_history *history);
/* After a race, @other has the kind, instruction and wave of the earlier touch. */
enum shared_finding shared_history_add(struct shared_history *history, uint32_t offset,
				       const struct touch *touch, struct touch *other);

#endif
