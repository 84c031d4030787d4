/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The resources of a stream processor (SP), and the workgroups that hold them. */
#ifndef LGM_COMPUTE_PLACEMENT_H
#define LGM_COMPUTE_PLACEMENT_H

#include <stdint.h>

#define LGM_MAX_SPS		8
#define LGM_SP_SIMDS		4
#define LGM_SIMD_WAVES		10
#define LGM_SP_SHARED_BYTES	(128 * 1024)
/* Nobody has published this. It is the same 128 KiB, and enough for 32 waves of 128 registers. */
#define LGM_SIMD_VGPRS		1024

/* What is in use. */
struct lgm_sp {
	unsigned int waves[LGM_SP_SIMDS];
	unsigned int vgprs[LGM_SP_SIMDS];
	unsigned int shared_bytes;
};

/* Of one workgroup, as the launch rounds them up. */
struct lgm_needs {
	unsigned int waves;
	unsigned int vgprs;	/* of each wave */
	unsigned int shared_bytes;
};

enum lgm_shortage { LGM_FITS, LGM_SHORT_OF_WAVES, LGM_SHORT_OF_VGPRS, LGM_SHORT_OF_SHARED };

/* Takes what the group needs, and notes that in @held; or takes nothing. */
enum lgm_shortage lgm_sp_place(struct lgm_sp *sp, const struct lgm_needs *needs,
			       struct lgm_sp *held);
void lgm_sp_release(struct lgm_sp *sp, const struct lgm_sp *held);
/* How many such groups fit on one SP, and what stops one more. */
unsigned int lgm_sp_capacity(const struct lgm_needs *needs, enum lgm_shortage *shortage);
const char *lgm_shortage_name(enum lgm_shortage shortage);

#endif
