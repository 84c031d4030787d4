/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_GEOMETRY_H
#define LOONGGPU_GEOMETRY_H

/* Page-table arithmetic, with no hardware behind it. */

#include <linux/bitfield.h>
#include <linux/bits.h>
#include <linux/minmax.h>

#include "hw/mmu.h"

/* The GPU's page is the CPU's, and the geometries for two sizes are known. */
#if defined(CONFIG_PAGE_SIZE_4KB)
#define LOONGGPU_GART_GEOMETRY		LGPU_GEOMETRY_GART_4K
#define LOONGGPU_CLIENT_GEOMETRY	LGPU_GEOMETRY_CLIENT_4K
#elif defined(CONFIG_PAGE_SIZE_16KB)
#define LOONGGPU_GART_GEOMETRY		LGPU_GEOMETRY_GART_16K
#define LOONGGPU_CLIENT_GEOMETRY	LGPU_GEOMETRY_CLIENT_16K
#else
#error "loonggpu needs pages of 4 KiB or 16 KiB"
#endif

enum loonggpu_level {
	LOONGGPU_LEVEL_ROOT,
	LOONGGPU_LEVEL_MIDDLE,
	LOONGGPU_LEVEL_LEAF,
	LOONGGPU_LEVELS,
};

/* log2 of the bytes that one entry of @level covers. */
static inline unsigned int loonggpu_level_shift(u32 geometry, enum loonggpu_level level)
{
	return level == LOONGGPU_LEVEL_ROOT ? FIELD_GET(LGPU_GEOMETRY_ROOT_SHIFT, geometry) :
	       level == LOONGGPU_LEVEL_MIDDLE ? FIELD_GET(LGPU_GEOMETRY_MIDDLE_SHIFT, geometry) :
	       FIELD_GET(LGPU_GEOMETRY_LEAF_SHIFT, geometry);
}

/* log2 of the entries in a table of @level. */
static inline unsigned int loonggpu_level_width(u32 geometry, enum loonggpu_level level)
{
	return level == LOONGGPU_LEVEL_ROOT ? FIELD_GET(LGPU_GEOMETRY_ROOT_WIDTH, geometry) :
	       level == LOONGGPU_LEVEL_MIDDLE ? FIELD_GET(LGPU_GEOMETRY_MIDDLE_WIDTH, geometry) :
	       FIELD_GET(LGPU_GEOMETRY_LEAF_WIDTH, geometry);
}

static inline u64 loonggpu_table_bytes(u32 geometry, enum loonggpu_level level)
{
	return (u64)LGPU_PTE_BYTES << loonggpu_level_width(geometry, level);
}

/* log2 of the bytes that a whole table of @level covers. */
static inline unsigned int loonggpu_table_shift(u32 geometry, enum loonggpu_level level)
{
	return loonggpu_level_shift(geometry, level) + loonggpu_level_width(geometry, level);
}

/* Byte offset of the entry for @addr in its table of @level. */
static inline u32 loonggpu_entry_offset(u32 geometry, enum loonggpu_level level, u64 addr)
{
	u64 index = addr >> loonggpu_level_shift(geometry, level);

	return (index & (BIT(loonggpu_level_width(geometry, level)) - 1)) * LGPU_PTE_BYTES;
}

/* Where the table of @level that holds @addr stops covering, or @end if that comes first. */
static inline u64 loonggpu_table_end(u32 geometry, enum loonggpu_level level, u64 addr, u64 end)
{
	return min(end, (addr | (BIT_ULL(loonggpu_table_shift(geometry, level)) - 1)) + 1);
}

/* All of a leaf entry but its address. The hardware has no write-only pages. */
static inline u64 loonggpu_pte_flags(bool readable, bool writable, unsigned int compression)
{
	if (!readable)
		return 0;
	return LGPU_PTE_PRESENT | (writable ? LGPU_PTE_WRITABLE : 0) |
	       FIELD_PREP(LGPU_PTE_COMPRESSION, compression);
}

#endif
