// SPDX-License-Identifier: GPL-2.0-or-later
#include "shader/leftovers.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct slot {
	uint32_t sgprs[LGISA_SGPRS];
	uint32_t flags[LGISA_SEL_SCC + 1 - LGISA_SEL_P0];	/* the predicates, then SCC */
};

struct storage {
	struct slot slots[LGM_SP_SIMDS][LGM_SIMD_WAVES];
	uint32_t vgprs[LGM_SP_SIMDS][LGM_SIMD_VGPRS][LGISA_LANES];
	uint8_t shared[LGM_SP_SHARED_BYTES];
};

struct lgm_leftovers {
	struct {
		pthread_mutex_t lock;	/* no other is taken inside it */
		bool powered;		/* filled at the first use, which most hosts never make */
	} states[LGM_MAX_SPS];
	struct storage sps[LGM_MAX_SPS];
};

enum direction { LOAD, STORE };

struct lgm_leftovers *lgm_leftovers_create(void)
{
	struct lgm_leftovers *leftovers = malloc(sizeof(*leftovers));

	for (unsigned int sp = 0; leftovers && sp < LGM_MAX_SPS; sp++) {
		pthread_mutex_init(&leftovers->states[sp].lock, NULL);
		leftovers->states[sp].powered = false;
	}
	return leftovers;
}

void lgm_leftovers_destroy(struct lgm_leftovers *leftovers)
{
	for (unsigned int sp = 0; leftovers && sp < LGM_MAX_SPS; sp++)
		pthread_mutex_destroy(&leftovers->states[sp].lock);
	free(leftovers);
}

void lgm_leftovers_lose(struct lgm_leftovers *leftovers)
{
	for (unsigned int sp = 0; sp < LGM_MAX_SPS; sp++) {
		pthread_mutex_lock(&leftovers->states[sp].lock);
		leftovers->states[sp].powered = false;
		pthread_mutex_unlock(&leftovers->states[sp].lock);
	}
}

static void power_on(struct storage *storage)
{
	memset(storage, 0, sizeof(*storage));
	memset(storage->shared, LGM_SHARED_AT_POWER_ON, sizeof(storage->shared));
	for (unsigned int simd = 0; simd < LGM_SP_SIMDS; simd++)
		for (unsigned int slot = 0; slot < LGM_SIMD_WAVES; slot++)
			lgm_masks_power_on(storage->slots[simd][slot].flags);
}

static void copy(enum direction direction, void *kept, void *working, size_t size)
{
	memcpy(direction == STORE ? kept : working, direction == STORE ? working : kept, size);
}

/* The units in @set lie one after another in @working. */
static void copy_units(enum direction direction, void *kept, void *working, size_t unit,
		       const uint64_t *set, size_t words)
{
	uint8_t *next = working;

	for (size_t word = 0; word < words; word++) {
		for (uint64_t left = set[word]; left;) {
			uint64_t run = left & ~(left + (left & -left));
			size_t first = 64 * word + __builtin_ctzll(run);
			size_t size = unit * __builtin_popcountll(run);

			copy(direction, (uint8_t *)kept + first * unit, next, size);
			next += size;
			left ^= run;
		}
	}
}

static void exchange(enum direction direction, struct lgm_leftovers *leftovers, unsigned int sp,
		     const struct lgm_place *place, struct lgm_wave *const *waves)
{
	struct storage *storage = &leftovers->sps[sp];

	pthread_mutex_lock(&leftovers->states[sp].lock);
	if (!leftovers->states[sp].powered)
		power_on(storage);
	leftovers->states[sp].powered = true;

	for (unsigned int i = 0; i < place->wave_count; i++) {
		const struct lgm_wave_place *at = &place->waves[i];
		struct slot *slot = &storage->slots[at->simd][at->slot];

		copy(direction, slot->sgprs, waves[i]->s, sizeof(slot->sgprs));
		copy(direction, slot->flags, &waves[i]->s[LGISA_SEL_P0], sizeof(slot->flags));
		copy_units(direction, storage->vgprs[at->simd], waves[i]->v,
			   LGPU_VGPR_UNIT * sizeof(waves[i]->v[0]), at->vgprs, LGM_VGPR_SET_WORDS);
	}
	copy_units(direction, storage->shared, waves[0]->shared, LGPU_SHARED_UNIT, place->shared,
		   LGM_SHARED_SET_WORDS);
	pthread_mutex_unlock(&leftovers->states[sp].lock);
}

void lgm_leftovers_load(struct lgm_leftovers *leftovers, unsigned int sp,
			const struct lgm_place *place, struct lgm_wave *const *waves)
{
	exchange(LOAD, leftovers, sp, place, waves);
}

void lgm_leftovers_store(struct lgm_leftovers *leftovers, unsigned int sp,
			 const struct lgm_place *place, struct lgm_wave *const *waves)
{
	exchange(STORE, leftovers, sp, place, waves);
}
