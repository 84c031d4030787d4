/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The resources of a stream processor (SP), and the workgroups that hold them. */
#ifndef LGM_COMPUTE_PLACEMENT_H
#define LGM_COMPUTE_PLACEMENT_H

#include "loonggpu-model/occupancy.h"

#define LGM_MAX_SPS		8

/* What is in use. */
struct lgm_sp {
	unsigned int waves[LGM_SP_SIMDS];
	unsigned int vgprs[LGM_SP_SIMDS];
	unsigned int shared_bytes;
};

/* Takes what the group needs, and notes that in @held; or takes nothing. */
enum lgm_shortage lgm_sp_place(struct lgm_sp *sp, const struct lgm_needs *needs,
			       struct lgm_sp *held);
void lgm_sp_release(struct lgm_sp *sp, const struct lgm_sp *held);

#endif
