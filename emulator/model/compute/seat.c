// SPDX-License-Identifier: GPL-2.0-or-later
/* One workgroup: the launch of its waves, their turns, and its barriers. */
#include <stdlib.h>
#include <string.h>

#include "compute/kernel.h"

#define LOCAL_ID_VGPRS	3
#define TURN_COST	4

struct lgm_seat *lgm_seat_create(struct lgm_kernel *kernel, struct lgm_leftovers *leftovers,
				 unsigned int sp, const struct lgm_place *place)
{
	const struct lgm_needs *needs = &kernel->needs;
	size_t notes_size = kernel->options->notes_size;
	struct lgm_seat *seat = calloc(1, sizeof(*seat));

	if (!seat)
		return NULL;
	seat->kernel = kernel;
	seat->sp = sp;
	seat->place = *place;
	if (needs->shared_bytes) {
		seat->shared = aligned_alloc(LGPU_SHARED_UNIT, needs->shared_bytes);
		if (!seat->shared)
			goto fail;
		if (kernel->options->repeatable)
			memset(seat->shared, LGM_SHARED_AT_POWER_ON, needs->shared_bytes);
	}
	for (unsigned int i = 0; i < needs->waves; i++) {
		struct lgm_wave *wave =
			lgm_wave_create(needs->vgprs ? needs->vgprs : LOCAL_ID_VGPRS);

		seat->waves[i] = wave;
		if (!wave)
			goto fail;
		wave->index = i;
		wave->shared = seat->shared;
		wave->shared_size = needs->shared_bytes;
		wave->owner = notes_size ? malloc(notes_size) : NULL;
		if (notes_size && !wave->owner)
			goto fail;
	}
	if (!kernel->options->repeatable) {
		seat->leftovers = leftovers;
		lgm_leftovers_load(leftovers, sp, place, seat->waves);
	}
	return seat;

fail:
	lgm_seat_destroy(seat);
	return NULL;
}

void lgm_seat_destroy(struct lgm_seat *seat)
{
	if (seat->leftovers)
		lgm_leftovers_store(seat->leftovers, seat->sp, &seat->place, seat->waves);
	for (unsigned int i = 0; i < LGM_GROUP_MAX_WAVES && seat->waves[i]; i++) {
		free(seat->waves[i]->owner);
		free(seat->waves[i]);
	}
	free(seat->shared);
	free(seat);
}

void lgm_seat_start(struct lgm_seat *seat, uint64_t group)
{
	const struct lgm_kernel *kernel = seat->kernel;
	uint64_t row = group / kernel->counts[0];
	const uint32_t id[3] = {
		group % kernel->counts[0], row % kernel->counts[1], row / kernel->counts[1],
	};

	seat->occupied = true;
	seat->turn = 0;
	seat->live = kernel->needs.waves;
	seat->at_barrier = 0;
	for (unsigned int i = 0; i < seat->live; i++) {
		unsigned int lanes = lgm_min(kernel->items - i * LGISA_LANES, LGISA_LANES);
		struct lgm_wave *wave = seat->waves[i];

		lgm_wave_start(wave, kernel->entry, LGM_ALL_LANES >> (LGISA_LANES - lanes));
		if (kernel->options->repeatable)
			lgm_masks_power_on(&wave->s[LGISA_SEL_P0]);
		memcpy(wave->s, kernel->presets, kernel->preset_count * sizeof(*kernel->presets));
		memcpy(wave->v, kernel->local_ids[i], sizeof(kernel->local_ids[i]));
		for (unsigned int axis = 0, sgpr = kernel->preset_count; axis < 3; axis++) {
			wave->group[axis] = id[axis];
			if (kernel->group_id_axes >> axis & 1)
				wave->s[sgpr++] = id[axis];
		}
		if (kernel->options->start)
			kernel->options->start(kernel->options->opaque, wave);
	}
}

/* A wave that has exited counts as having arrived. */
static void open_barrier(struct lgm_seat *seat)
{
	for (unsigned int i = 0; i < seat->kernel->needs.waves; i++)
		if (seat->waves[i]->state == LGM_WAVE_AT_BARRIER)
			seat->waves[i]->state = LGM_WAVE_READY;
	seat->at_barrier = 0;
}

struct lgm_wave *lgm_seat_run(struct lgm_seat *seat, struct lgm_program *program,
			      struct lgm_port *port, long *budget)
{
	while (seat->live && *budget > 0) {
		struct lgm_wave *wave = seat->waves[seat->turn];

		/* One that uses up the budget goes last, in case it waits for another. */
		if (++seat->turn == seat->kernel->needs.waves)
			seat->turn = 0;
		if (wave->state != LGM_WAVE_READY)
			continue;

		switch (lgm_wave_run(wave, program, port, budget)) {
		case LGM_WAVE_READY:
			break;
		case LGM_WAVE_AT_BARRIER:
			seat->at_barrier++;
			break;
		case LGM_WAVE_EXITED:
			seat->live--;
			break;
		default:
			return wave;
		}
		*budget -= TURN_COST;
		if (seat->at_barrier && seat->at_barrier == seat->live)
			open_barrier(seat);
	}
	seat->occupied = seat->live;
	return NULL;
}
