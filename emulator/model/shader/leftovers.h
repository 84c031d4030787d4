/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What waves leave in the registers and shared memory of each SP. Nothing but a
 * loss of power clears it, and kernels and draws use the same.
 *
 * Waves run on copies. An engine loads them when it takes a place and stores
 * them when it leaves, so no instruction pays for this, and none needs a lock.
 */
#ifndef LGM_SHADER_LEFTOVERS_H
#define LGM_SHADER_LEFTOVERS_H

#include "shader/placement.h"
#include "shader/wave.h"

/* Nobody clears shared memory on silicon, so it does not start as zero here. */
#define LGM_SHARED_AT_POWER_ON 0xcd

struct lgm_leftovers;

/* NULL if memory ran out. */
struct lgm_leftovers *lgm_leftovers_create(void);
void lgm_leftovers_destroy(struct lgm_leftovers *leftovers);
void lgm_leftovers_lose(struct lgm_leftovers *leftovers);

/*
 * From any thread, under any lock. @waves are as many as @place has, and the
 * shared memory is that of the first.
 */
void lgm_leftovers_load(struct lgm_leftovers *leftovers, unsigned int sp,
			const struct lgm_place *place, struct lgm_wave *const *waves);
void lgm_leftovers_store(struct lgm_leftovers *leftovers, unsigned int sp,
			 const struct lgm_place *place, struct lgm_wave *const *waves);

#endif
