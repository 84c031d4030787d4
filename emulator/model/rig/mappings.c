// SPDX-License-Identifier: GPL-2.0-or-later
/* The rig's page tables, all in VRAM. */
#include <loonggpu-encode/field.h>

#include "hw/mmu.h"
#include "rig/state.h"

#define SMALL_PAGE_SHIFT 12

uint32_t lgm_rig_gart_geometry(const struct lgm_rig *rig)
{
	return rig->page_shift == SMALL_PAGE_SHIFT ? LGPU_GEOMETRY_GART_4K : LGPU_GEOMETRY_GART_16K;
}

uint32_t lgm_rig_client_geometry(const struct lgm_rig *rig)
{
	return rig->page_shift == SMALL_PAGE_SHIFT ? LGPU_GEOMETRY_CLIENT_4K :
						     LGPU_GEOMETRY_CLIENT_16K;
}

static struct lgm_rig_buffer new_table(struct lgm_rig *rig, uint32_t geometry, uint32_t width_field)
{
	return lgm_rig_alloc(rig, LGM_RIG_VRAM,
			     (uint64_t)LGPU_PTE_BYTES << LGPU_FIELD_GET(width_field, geometry));
}

bool lgm_rig_init_mappings(struct lgm_rig *rig)
{
	rig->gart = new_table(rig, lgm_rig_gart_geometry(rig), LGPU_GEOMETRY_LEAF_WIDTH);
	/* Address 0 stays unmapped. */
	rig->gart_used = 1;
	return rig->gart.cpu;
}

uint64_t lgm_rig_map_gart(struct lgm_rig *rig, const struct lgm_rig_buffer *buffer)
{
	uint64_t pages = buffer->size >> rig->page_shift;
	uint64_t *entries = rig->gart.cpu;
	uint64_t first = rig->gart_used;

	if (!buffer->cpu || pages > rig->gart.size / LGPU_PTE_BYTES - first)
		return 0;
	for (uint64_t i = 0; i < pages; i++)
		__atomic_store_n(&entries[first + i], (buffer->physical + (i << rig->page_shift)) |
				 LGPU_PTE_PRESENT | LGPU_PTE_WRITABLE, __ATOMIC_RELEASE);
	rig->gart_used += pages;
	return first << rig->page_shift;
}

uint64_t lgm_rig_directory(struct lgm_rig *rig)
{
	return new_table(rig, lgm_rig_client_geometry(rig), LGPU_GEOMETRY_ROOT_WIDTH).physical;
}

static uint64_t *entry_for(struct lgm_rig *rig, uint64_t table, uint64_t address,
			   uint32_t shift_field, uint32_t width_field)
{
	uint32_t geometry = lgm_rig_client_geometry(rig);
	uint64_t index = (address >> LGPU_FIELD_GET(shift_field, geometry)) %
			 (1ULL << LGPU_FIELD_GET(width_field, geometry));

	return (uint64_t *)(rig->memory[LGM_RIG_VRAM].cpu + (table & LGPU_PTE_ADDRESS)) + index;
}

/* Makes sure that the directory entry leads to a table. */
static bool populate(struct lgm_rig *rig, uint64_t *entry, uint32_t width_field)
{
	struct lgm_rig_buffer table;

	if (*entry & LGPU_PTE_PRESENT)
		return true;
	table = new_table(rig, lgm_rig_client_geometry(rig), width_field);
	if (table.cpu)
		__atomic_store_n(entry, table.physical | LGPU_PTE_PRESENT, __ATOMIC_RELEASE);
	return table.cpu;
}

static uint64_t *leaf_for(struct lgm_rig *rig, uint64_t directory, uint64_t address)
{
	uint64_t *entry = entry_for(rig, directory, address, LGPU_GEOMETRY_ROOT_SHIFT,
				    LGPU_GEOMETRY_ROOT_WIDTH);

	if (!populate(rig, entry, LGPU_GEOMETRY_MIDDLE_WIDTH))
		return NULL;
	entry = entry_for(rig, *entry, address, LGPU_GEOMETRY_MIDDLE_SHIFT,
			  LGPU_GEOMETRY_MIDDLE_WIDTH);
	if (!populate(rig, entry, LGPU_GEOMETRY_LEAF_WIDTH))
		return NULL;
	return entry_for(rig, *entry, address, LGPU_GEOMETRY_LEAF_SHIFT, LGPU_GEOMETRY_LEAF_WIDTH);
}

bool lgm_rig_map(struct lgm_rig *rig, uint64_t directory, uint64_t address,
		 const struct lgm_rig_buffer *buffer, uint64_t flags)
{
	for (uint64_t offset = 0; offset < buffer->size; offset += 1ULL << rig->page_shift) {
		uint64_t *entry = leaf_for(rig, directory, address + offset);

		if (!entry)
			return false;
		__atomic_store_n(entry, (buffer->physical + offset) | flags, __ATOMIC_RELEASE);
	}
	return true;
}
