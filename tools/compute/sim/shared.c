// SPDX-License-Identifier: GPL-2.0-or-later
#include <err.h>
#include <stdlib.h>

#include "sim/shared.h"

/* The touches of one kind in a phase, which is the time between two barriers. */
struct record {
	uint64_t phase;
	/* Of any two waves, one is not the wave that asks. */
	uint32_t indices[2];
	uint8_t waves[2], count;
	int16_t value;		/* that all of them wrote, or -1 */
};

struct shared_history {
	uint64_t first_phase, last_phase;	/* of this workgroup */
	struct record bytes[][TOUCH_KINDS];
};

struct shared_history *shared_history_create(uint32_t size)
{
	struct shared_history *history =
		calloc(1, sizeof(*history) + size * sizeof(history->bytes[0]));

	if (!history)
		errx(EXIT_FAILURE, "out of memory");
	return history;
}

void shared_history_restart(struct shared_history *history)
{
	history->first_phase = ++history->last_phase;
}

/* Reads commute, as do atomics, and writes of one value. */
static bool commutes(const struct touch *touch, enum touch_kind kind, const struct record *record)
{
	return kind == touch->kind &&
	       (kind != TOUCH_WRITE || (touch->value >= 0 && touch->value == record->value));
}

enum shared_finding shared_history_add(struct shared_history *history, uint32_t offset,
				       const struct touch *touch, struct touch *other)
{
	struct record *records = history->bytes[offset], *own = &records[touch->kind];
	uint64_t phase = history->first_phase + touch->barriers;

	if (phase > history->last_phase)
		history->last_phase = phase;
	for (enum touch_kind kind = 0; kind < TOUCH_KINDS; kind++) {
		const struct record *record = &records[kind];
		unsigned int i = record->waves[0] == touch->wave;

		if (record->phase == phase && i < record->count && !commutes(touch, kind, record)) {
			*other = (struct touch){
				.kind = kind, .index = record->indices[i], .wave = record->waves[i],
			};
			return SHARED_RACE;
		}
	}
	if (touch->needs_value && records[TOUCH_WRITE].phase < history->first_phase &&
	    records[TOUCH_ATOMIC].phase < history->first_phase)
		return SHARED_UNWRITTEN;

	if (own->phase != phase)
		*own = (struct record){ .phase = phase, .value = (int16_t)touch->value };
	if (own->value != touch->value)
		own->value = -1;
	if (!own->count || (own->count == 1 && own->waves[0] != touch->wave)) {
		own->indices[own->count] = touch->index;
		own->waves[own->count++] = touch->wave;
	}
	return SHARED_FINE;
}
