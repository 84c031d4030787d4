// SPDX-License-Identifier: GPL-2.0-or-later
#include "compute/placement.h"

enum lgm_shortage lgm_sp_place(struct lgm_sp *sp, const struct lgm_needs *needs,
			       struct lgm_sp *held)
{
	struct lgm_sp after = *sp;

	*held = (struct lgm_sp){ .shared_bytes = needs->shared_bytes };
	for (unsigned int wave = 0; wave < needs->waves; wave++) {
		enum lgm_shortage shortage = LGM_SHORT_OF_WAVES;
		int best = -1;

		for (int simd = 0; simd < LGM_SP_SIMDS; simd++) {
			if (after.waves[simd] == LGM_SIMD_WAVES)
				continue;
			shortage = LGM_SHORT_OF_VGPRS;
			if (after.vgprs[simd] + needs->vgprs <= LGM_SIMD_VGPRS &&
			    (best < 0 || after.waves[simd] < after.waves[best]))
				best = simd;
		}
		if (best < 0)
			return shortage;
		after.waves[best]++;
		after.vgprs[best] += needs->vgprs;
		held->waves[best]++;
		held->vgprs[best] += needs->vgprs;
	}
	after.shared_bytes += needs->shared_bytes;
	if (after.shared_bytes > LGM_SP_SHARED_BYTES)
		return LGM_SHORT_OF_SHARED;
	*sp = after;
	return LGM_FITS;
}

void lgm_sp_release(struct lgm_sp *sp, const struct lgm_sp *held)
{
	for (int simd = 0; simd < LGM_SP_SIMDS; simd++) {
		sp->waves[simd] -= held->waves[simd];
		sp->vgprs[simd] -= held->vgprs[simd];
	}
	sp->shared_bytes -= held->shared_bytes;
}

unsigned int lgm_sp_capacity(const struct lgm_needs *needs, enum lgm_shortage *shortage)
{
	struct lgm_sp sp = { 0 }, held;
	unsigned int groups = 0;

	while ((*shortage = lgm_sp_place(&sp, needs, &held)) == LGM_FITS)
		groups++;
	return groups;
}

const char *lgm_shortage_name(enum lgm_shortage shortage)
{
	return shortage == LGM_SHORT_OF_WAVES ? "wave slots" :
	       shortage == LGM_SHORT_OF_VGPRS ? "vector registers" : "shared memory";
}
