/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The resources of a stream processor (SP), and how many workgroups they hold. */
#ifndef LOONGGPU_MODEL_OCCUPANCY_H
#define LOONGGPU_MODEL_OCCUPANCY_H

#define LGM_SP_SIMDS		4
#define LGM_SIMD_WAVES		10
#define LGM_SP_SHARED_BYTES	(128 * 1024)
/* Nobody has published this. It is the same 128 KiB, and enough for 32 waves of 128 registers. */
#define LGM_SIMD_VGPRS		1024

/* Of one workgroup, as the launch rounds them up. */
struct lgm_needs {
	unsigned int waves;
	unsigned int vgprs;	/* of each wave */
	unsigned int shared_bytes;
};

enum lgm_shortage { LGM_FITS, LGM_SHORT_OF_WAVES, LGM_SHORT_OF_VGPRS, LGM_SHORT_OF_SHARED };

/* How many such groups fit on one SP, and what stops one more. */
unsigned int lgm_sp_capacity(const struct lgm_needs *needs, enum lgm_shortage *shortage);
const char *lgm_shortage_name(enum lgm_shortage shortage);

#endif
