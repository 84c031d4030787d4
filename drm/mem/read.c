// SPDX-License-Identifier: GPL-2.0-or-later
/* The CPU's own access to clients' buffers. None is moved for it, and no job waited for. */

#include <linux/dma-buf.h>
#include <linux/highmem.h>

#include <drm/drm_cache.h>

#include "compat.h"
#include "mem/bo.h"
#include "mem/read.h"
#include "mem/userptr.h"
#include "mem/vm.h"
#include "refuse.h"

static int read_vram(struct loonggpu_bo *bo, u64 offset, void *to, size_t size)
{
	struct iosys_map src = IOSYS_MAP_INIT_VADDR_IOMEM(loonggpu_bo_vram_map(bo) + offset);
	struct iosys_map dst = IOSYS_MAP_INIT_VADDR(to);
	int idx;

	if (!drm_dev_enter(bo->tbo.base.dev, &idx))
		return loonggpu_refuse(bo->tbo.base.dev, -ENODEV, "the device is gone");
	drm_memcpy_from_wc(&dst, &src, size);
	drm_dev_exit(idx);
	return 0;
}

static int read_system_pages(struct loonggpu_bo *bo, u64 offset, void *to, size_t size)
{
	struct ttm_operation_ctx ctx = { .interruptible = true, .gfp_retry_mayfail = true };
	int ret = ttm_bo_populate(&bo->tbo, &ctx);

	while (!ret && size) {
		size_t part = min_t(size_t, size, PAGE_SIZE - offset_in_page(offset));

		memcpy_from_page(to, bo->tbo.ttm->pages[offset >> PAGE_SHIFT],
				 offset_in_page(offset), part);
		offset += part;
		to += part;
		size -= part;
	}
	return ret;
}

static int read_import(struct dma_buf *dma_buf, u64 offset, void *to, size_t size)
{
	struct iosys_map map;
	long ret = dma_resv_wait_timeout(dma_buf->resv, DMA_RESV_USAGE_KERNEL, true,
					 MAX_SCHEDULE_TIMEOUT);

	if (ret >= 0)
		ret = dma_buf_vmap(dma_buf, &map);
	if (ret)
		return ret;
	iosys_map_memcpy_from(to, &map, offset, size);
	dma_buf_vunmap(dma_buf, &map);
	return 0;
}

/* As loonggpu_vm_read(), for one buffer. */
int loonggpu_bo_read(struct loonggpu_bo *bo, u64 offset, void *to, size_t size)
{
	int ret;

	if (bo->userptr)
		return loonggpu_userptr_read(bo, offset, to, size);
	/* The CPU would see other words than the GPU. */
	if (loonggpu_bo_compression(bo))
		return loonggpu_refuse(bo->tbo.base.dev, -EINVAL,
				       "an IB is in a compressed buffer");

	ret = ttm_bo_reserve(&bo->tbo, true, false, NULL);
	if (ret)
		return ret;
	if (bo->tbo.base.import_attach)
		ret = read_import(bo->tbo.base.import_attach->dmabuf, offset, to, size);
	else if (loonggpu_bo_in_vram(bo))
		ret = read_vram(bo, offset, to, size);
	else
		ret = read_system_pages(bo, offset, to, size);
	ttm_bo_unreserve(&bo->tbo);
	return ret;
}

/* Stores an aligned word, as the GPU would, if that can reach the buffer. It is not reserved. */
void loonggpu_bo_store64(struct loonggpu_bo *bo, u64 offset, u64 value)
{
	struct drm_gem_object *obj = &bo->tbo.base;
	pgoff_t index = offset >> PAGE_SHIFT;
	struct iosys_map map;
	int idx;

	dma_resv_lock(obj->resv, NULL);
	if (loonggpu_bo_is_resident(bo) && drm_dev_enter(obj->dev, &idx)) {
		if (loonggpu_bo_in_vram(bo)) {
			writeq(value, loonggpu_bo_vram_map(bo) + offset);
		} else if (!obj->import_attach) {
			struct page *page = bo->userptr ? loonggpu_userptr_page(bo, index) :
							  bo->tbo.ttm->pages[index];
			__le64 *word = kmap_local_page(page) + offset_in_page(offset);

			WRITE_ONCE(*word, cpu_to_le64(value));
			kunmap_local(word);
		} else if (!dma_buf_vmap(obj->import_attach->dmabuf, &map)) {
			iosys_map_wr(&map, offset, u64, value);
			dma_buf_vunmap(obj->import_attach->dmabuf, &map);
		}
		drm_dev_exit(idx);
	}
	dma_resv_unlock(obj->resv);
}

/**
 * loonggpu_vm_read() - copy what a range of an address space holds now
 * @vm: the address space
 * @addr: start of the range, which may cover several mappings
 * @to: where to
 * @size: its length
 *
 * Context: the file's process, with no reservation held.
 *
 * Return: 0; -EINVAL if part of the range is not mapped readable, or is
 * compressed; or another error.
 */
int loonggpu_vm_read(struct loonggpu_vm *vm, u64 addr, void *to, size_t size)
{
	while (size) {
		u64 offset, part;
		struct loonggpu_bo *bo = loonggpu_vm_lookup(vm, addr, &offset, &part);
		int ret;

		if (IS_ERR(bo))
			return PTR_ERR(bo);
		/* VRAM is slow to read, so others get a turn at the buffer and the CPU. */
		part = min3(part, (u64)size, (u64)SZ_256K);
		ret = loonggpu_bo_read(bo, offset, to, part);
		loonggpu_bo_put(bo);
		if (ret)
			return ret;
		addr += part;
		to += part;
		size -= part;
		cond_resched();
	}
	return 0;
}
