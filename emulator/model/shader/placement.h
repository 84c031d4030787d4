/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The resources of a stream processor (SP), and the workgroups that hold them. */
#ifndef LGM_SHADER_PLACEMENT_H
#define LGM_SHADER_PLACEMENT_H

#include <stdint.h>

#include <loonggpu-encode/dispatch.h>

#include "loonggpu-model/occupancy.h"

#define LGM_MAX_SPS		8
#define LGM_GROUP_MAX_WAVES	(LGPU_MAX_GROUP_ITEMS / LGPU_WAVE_LANES)

/* Registers and shared memory are handed out in the units of a launch, the lowest free first. */
#define LGM_VGPR_SET_WORDS	(LGM_SIMD_VGPRS / LGPU_VGPR_UNIT / 64)
#define LGM_SHARED_SET_WORDS	(LGM_SP_SHARED_BYTES / LGPU_SHARED_UNIT / 64)

/* What is in use, a bit for each slot and each unit. */
struct lgm_sp {
	uint64_t slots[LGM_SP_SIMDS];
	uint64_t vgprs[LGM_SP_SIMDS][LGM_VGPR_SET_WORDS];
	uint64_t shared[LGM_SHARED_SET_WORDS];
};

struct lgm_wave_place {
	unsigned int simd, slot;
	uint64_t vgprs[LGM_VGPR_SET_WORDS];
};

/* Where one workgroup is on its SP. */
struct lgm_place {
	unsigned int wave_count;
	struct lgm_wave_place waves[LGM_GROUP_MAX_WAVES];
	uint64_t shared[LGM_SHARED_SET_WORDS];
};

/* Takes what the group needs, and notes that in @place; or takes nothing. */
enum lgm_shortage lgm_sp_place(struct lgm_sp *sp, const struct lgm_needs *needs,
			       struct lgm_place *place);
void lgm_sp_release(struct lgm_sp *sp, const struct lgm_place *place);

#endif
