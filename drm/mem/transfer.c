// SPDX-License-Identifier: GPL-2.0-or-later
/* Clears and copies of VRAM for the memory manager: by XDMA if possible, else by the CPU. */

#include <linux/highmem.h>
#include <linux/io.h>
#include <linux/iosys-map.h>

#include <drm/drm_cache.h>
#include <drm/drm_drv.h>
#include <drm/ttm/ttm_tt.h>

#include "device.h"
#include "mem/transfer.h"

/* Up to here the CPU clears faster than a job makes its round trip. */
#define CPU_CLEAR_BYTES		SZ_64K

static void copy_page_by_cpu(void __iomem *vram, struct ttm_tt *tt, size_t offset, bool to_vram)
{
	struct iosys_map io = IOSYS_MAP_INIT_VADDR_IOMEM(vram);
	void *page = kmap_local_page(tt->pages[offset >> PAGE_SHIFT]);
	struct iosys_map ram = IOSYS_MAP_INIT_VADDR(page);

	drm_memcpy_from_wc(to_vram ? &io : &ram, to_vram ? &ram : &io, PAGE_SIZE);
	kunmap_local(page);
}

static int transfer_by_cpu(struct loonggpu_device *ldev, enum loonggpu_transfer_kind kind,
			   u64 vram_offset, struct ttm_tt *tt, size_t offset, size_t size)
{
	void __iomem *vram = ldev->vram.map + vram_offset;
	int idx;

	if (!drm_dev_enter(&ldev->drm, &idx))
		return -ENODEV;
	for (size_t end = offset + size; offset < end; offset += PAGE_SIZE) {
		if (kind == LOONGGPU_TRANSFER_CLEAR)
			memset_io(vram + offset, 0, PAGE_SIZE);
		else
			copy_page_by_cpu(vram + offset, tt, offset,
					 kind == LOONGGPU_TRANSFER_TO_VRAM);
		cond_resched();
	}
	/* Nothing stays in the write-combining buffers once the GPU may look. */
	wmb();
	drm_dev_exit(idx);
	return 0;
}

/**
 * loonggpu_transfer() - clear VRAM, or copy between it and system pages, and wait
 * @ldev: the device
 * @kind: which
 * @vram_offset: the VRAM side
 * @tt: the system side, populated; NULL for a clear
 * @size: bytes, a multiple of the page size
 *
 * What XDMA fails to do, as when a reset cuts its job short, the CPU does.
 *
 * Return: 0, or -ENODEV after an unbind.
 */
int loonggpu_transfer(struct loonggpu_device *ldev, enum loonggpu_transfer_kind kind,
		      u64 vram_offset, struct ttm_tt *tt, size_t size)
{
	bool small_clear = kind == LOONGGPU_TRANSFER_CLEAR && size <= CPU_CLEAR_BYTES;

	for (size_t offset = 0; offset < size; offset += LOONGGPU_TRANSFER_MAX_BYTES) {
		size_t part = min_t(size_t, size - offset, LOONGGPU_TRANSFER_MAX_BYTES);
		int ret;

		if (!small_clear && ldev->transfer_ops &&
		    !ldev->transfer_ops->transfer(ldev, kind, vram_offset, tt, offset, part))
			continue;
		ret = transfer_by_cpu(ldev, kind, vram_offset, tt, offset, part);
		if (ret)
			return ret;
	}
	return 0;
}
