// SPDX-License-Identifier: GPL-2.0-or-later
#include "shader/placement.h"

static unsigned int count_free(const uint64_t *used, unsigned int words)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < words; i++)
		count += __builtin_popcountll(~used[i]);
	return count;
}

/* Marks the lowest @count free units as used, and makes @taken the set of them. */
static void take(uint64_t *used, unsigned int words, unsigned int count, uint64_t *taken)
{
	for (unsigned int i = 0; i < words; i++) {
		uint64_t before = used[i];

		for (; count && ~used[i]; count--)
			used[i] |= used[i] + 1;
		taken[i] = used[i] ^ before;
	}
}

static unsigned int units(unsigned int amount, unsigned int unit)
{
	return (amount + unit - 1) / unit;
}

/* On the SIMD that has the fewest waves, of those with room. */
static enum lgm_shortage place_wave(struct lgm_sp *sp, unsigned int vgpr_units,
				    struct lgm_wave_place *place)
{
	enum lgm_shortage shortage = LGM_SHORT_OF_WAVES;
	int fewest = LGM_SIMD_WAVES;

	for (unsigned int simd = 0; simd < LGM_SP_SIMDS; simd++) {
		int waves = __builtin_popcountll(sp->slots[simd]);

		if (waves >= fewest)
			continue;
		shortage = LGM_SHORT_OF_VGPRS;
		if (count_free(sp->vgprs[simd], LGM_VGPR_SET_WORDS) >= vgpr_units) {
			place->simd = simd;
			fewest = waves;
		}
	}
	if (fewest == LGM_SIMD_WAVES)
		return shortage;

	place->slot = __builtin_ctzll(~sp->slots[place->simd]);
	sp->slots[place->simd] |= 1ULL << place->slot;
	take(sp->vgprs[place->simd], LGM_VGPR_SET_WORDS, vgpr_units, place->vgprs);
	return LGM_FITS;
}

enum lgm_shortage lgm_sp_place(struct lgm_sp *sp, const struct lgm_needs *needs,
			       struct lgm_place *place)
{
	unsigned int shared_units = units(needs->shared_bytes, LGPU_SHARED_UNIT);
	struct lgm_sp after = *sp;

	if (needs->waves > LGM_GROUP_MAX_WAVES)
		return LGM_SHORT_OF_WAVES;
	place->wave_count = needs->waves;
	for (unsigned int i = 0; i < needs->waves; i++) {
		enum lgm_shortage shortage =
			place_wave(&after, units(needs->vgprs, LGPU_VGPR_UNIT), &place->waves[i]);

		if (shortage != LGM_FITS)
			return shortage;
	}
	if (count_free(after.shared, LGM_SHARED_SET_WORDS) < shared_units)
		return LGM_SHORT_OF_SHARED;
	take(after.shared, LGM_SHARED_SET_WORDS, shared_units, place->shared);
	*sp = after;
	return LGM_FITS;
}

void lgm_sp_release(struct lgm_sp *sp, const struct lgm_place *place)
{
	for (unsigned int i = 0; i < place->wave_count; i++) {
		const struct lgm_wave_place *wave = &place->waves[i];

		sp->slots[wave->simd] &= ~(1ULL << wave->slot);
		for (unsigned int word = 0; word < LGM_VGPR_SET_WORDS; word++)
			sp->vgprs[wave->simd][word] &= ~wave->vgprs[word];
	}
	for (unsigned int word = 0; word < LGM_SHARED_SET_WORDS; word++)
		sp->shared[word] &= ~place->shared[word];
}

unsigned int lgm_sp_capacity(const struct lgm_needs *needs, enum lgm_shortage *shortage)
{
	struct lgm_sp sp = { 0 };
	unsigned int groups = 0;
	struct lgm_place place;

	while ((*shortage = lgm_sp_place(&sp, needs, &place)) == LGM_FITS)
		groups++;
	return groups;
}

const char *lgm_shortage_name(enum lgm_shortage shortage)
{
	return shortage == LGM_SHORT_OF_WAVES ? "wave slots" :
	       shortage == LGM_SHORT_OF_VGPRS ? "vector registers" : "shared memory";
}
