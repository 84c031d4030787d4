/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_BO_H
#define LOONGGPU_BO_H

#include <linux/cleanup.h>
#include <linux/sizes.h>

#include <drm/ttm/ttm_bo.h>
#include <drm/ttm/ttm_placement.h>

#include "device.h"

/* Loongson's library rounds mappings up to this, whatever the page size. */
#define LOONGGPU_BO_GRANULE	SZ_16K

/**
 * struct loonggpu_bo - a buffer object
 * @tbo: the TTM and GEM object, whose reservation lock guards what follows
 * @domains: preferred LOONGGPU_GEM_DOMAIN_* bits
 * @flags: LOONGGPU_GEM_CREATE_* bits; constant
 * @alignment: physical alignment in bytes; constant
 * @tiling_info: layout, as user space stored it
 * @metadata: the rest of what user space stored, or NULL
 * @foreign_pins: attachments by other devices
 * @scanned_out: the display has used it, so it belongs in VRAM from now on
 * @resv_obj: the address space's object, if the buffer shares its lock; constant
 * @userptr: the user memory behind the buffer, or NULL; constant
 * @saved_tags: a compressed buffer's tags while it is out of VRAM
 * @vram_link: entry in the list of what is in VRAM, under that list's lock
 * @unlinked: for a page table, entry in a list of those about to be freed
 * @backup: its contents in VRAM during system suspend; after an unplug, what a vmap gets
 *
 * A buffer in VRAM is always contiguous.
 */
struct loonggpu_bo {
	struct ttm_buffer_object tbo;
	u32 domains;
	u64 flags;
	u64 alignment;
	u64 tiling_info;
	struct loonggpu_bo_metadata *metadata;
	unsigned int foreign_pins;
	bool scanned_out;
	struct drm_gem_object *resv_obj;
	struct loonggpu_userptr *userptr;
	void *saved_tags;
	struct list_head vram_link;
	struct list_head unlinked;
	void *backup;
};

/**
 * struct loonggpu_bo_args - what to create
 * @size: bytes; rounded up
 * @alignment: physical alignment in bytes, 0 for a page
 * @domains: LOONGGPU_GEM_DOMAIN_* bits
 * @flags: LOONGGPU_GEM_CREATE_* bits
 * @resv_obj: share this object's reservation, which the caller holds
 * @kernel: the driver's own: pinned at the top of VRAM, never given to a client
 * @external: the pages belong to a process or to another driver
 * @import: the other driver's pages
 * @import_resv: the other driver's reservation, which the caller holds
 */
struct loonggpu_bo_args {
	u64 size;
	u64 alignment;
	u32 domains;
	u64 flags;
	struct drm_gem_object *resv_obj;
	bool kernel;
	bool external;
	struct sg_table *import;
	struct dma_resv *import_resv;
};

static inline struct loonggpu_bo *gem_to_loonggpu_bo(struct drm_gem_object *obj)
{
	return container_of(obj, struct loonggpu_bo, tbo.base);
}

static inline struct loonggpu_bo *ttm_to_loonggpu_bo(struct ttm_buffer_object *tbo)
{
	return container_of(tbo, struct loonggpu_bo, tbo);
}

static inline struct loonggpu_device *loonggpu_bo_device(const struct loonggpu_bo *bo)
{
	return to_loonggpu(bo->tbo.base.dev);
}

/* Takes NULL too. */
static inline void loonggpu_bo_put(struct loonggpu_bo *bo)
{
	if (bo)
		drm_gem_object_put(&bo->tbo.base);
}

DEFINE_FREE(loonggpu_bo, struct loonggpu_bo *, loonggpu_bo_put(_T))

/* A reference to the buffer with that handle, or NULL. */
static inline struct loonggpu_bo *loonggpu_bo_lookup(struct drm_file *file, u32 handle)
{
	struct drm_gem_object *obj = drm_gem_object_lookup(file, handle);

	return obj ? gem_to_loonggpu_bo(obj) : NULL;
}

static inline bool loonggpu_bo_in_vram(const struct loonggpu_bo *bo)
{
	return bo->tbo.resource && bo->tbo.resource->mem_type == TTM_PL_VRAM;
}

/* The next three hold for a buffer in VRAM, while it is pinned or reserved. */
static inline u64 loonggpu_bo_vram_offset(const struct loonggpu_bo *bo)
{
	return (u64)bo->tbo.resource->start << PAGE_SHIFT;
}

static inline u64 loonggpu_bo_gpu_address(const struct loonggpu_bo *bo)
{
	return loonggpu_bo_device(bo)->vram.gpu_base + loonggpu_bo_vram_offset(bo);
}

static inline void __iomem *loonggpu_bo_vram_map(const struct loonggpu_bo *bo)
{
	return loonggpu_bo_device(bo)->vram.map + loonggpu_bo_vram_offset(bo);
}

/* Needs no lock: user space may change the layout at any time. */
static inline u64 loonggpu_bo_tiling_info(const struct loonggpu_bo *bo)
{
	return READ_ONCE(bo->tiling_info);
}

struct loonggpu_bo *loonggpu_bo_create(struct loonggpu_device *ldev,
				       const struct loonggpu_bo_args *args);
struct loonggpu_bo *loonggpu_bo_create_managed(struct loonggpu_device *ldev, u64 size,
					       u64 alignment);

int loonggpu_bo_pin_vram(struct loonggpu_bo *bo);
void loonggpu_bo_unpin(struct loonggpu_bo *bo);
void loonggpu_bo_pin_locked(struct loonggpu_bo *bo);
void loonggpu_bo_unpin_locked(struct loonggpu_bo *bo);

int loonggpu_bo_place(struct loonggpu_bo *bo, u32 domains);
int loonggpu_bo_validate(struct loonggpu_bo *bo);
int loonggpu_bo_make_resident(struct loonggpu_bo *bo);
bool loonggpu_bo_is_resident(const struct loonggpu_bo *bo);
unsigned int loonggpu_bo_compression(const struct loonggpu_bo *bo);
u64 loonggpu_bo_page_address(const struct loonggpu_bo *bo, pgoff_t page);

#endif
