/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_VM_H
#define LOONGGPU_VM_H

#include <linux/idr.h>
#include <linux/sizes.h>
#include <linux/workqueue.h>

#include <drm/drm_gpuvm.h>
#include <drm/ttm/ttm_resource.h>

#include "chip.h"
#include "mem/page_table.h"

struct dma_fence;
struct drm_file;
struct drm_printer;
struct loonggpu_client;
struct loonggpu_device;

#define LOONGGPU_WINDOW_BYTES	SZ_256M
#define LOONGGPU_VA_START	SZ_1M
/* Where the client's addresses end, and the module's window starts. */
#define LOONGGPU_VA_END		(BIT_ULL(LGPU_VA_BITS) - LOONGGPU_WINDOW_BYTES)

#define LOONGGPU_CLIENT_VMIDS	(LGPU_VMID_FIRST_COMPUTE - LGPU_VMID_FIRST_CLIENT)
#define LOONGGPU_MAX_RUNNING	(LOONGGPU_CLIENT_VMIDS * LOONGGPU_RING_ENGINES)

/**
 * struct loonggpu_vm_ops - what an address space needs of the work that runs in it
 * @running_jobs: stores referenced fences that cover the file's jobs on the
 *	rings, and returns how many
 * @flush_queue_tlb: makes the file's compute kernels see changed page tables
 * @pause_queue: takes its user queue off the GPU, and waits
 * @defer_queue_resume: lets the queue run on, but keeps it off once it is paused
 * @resume_queue: undoes one @pause_queue or @defer_queue_resume
 * @await_jobs: somebody starts (1) or stops (-1) waiting for the file's jobs
 *
 * All are called for a file without a user queue too.
 */
struct loonggpu_vm_ops {
	unsigned int (*running_jobs)(struct loonggpu_client *client,
				     struct dma_fence *running[LOONGGPU_MAX_RUNNING]);
	void (*flush_queue_tlb)(struct loonggpu_client *client);
	void (*pause_queue)(struct loonggpu_client *client);
	void (*defer_queue_resume)(struct loonggpu_client *client);
	void (*resume_queue)(struct loonggpu_client *client);
	void (*await_jobs)(struct loonggpu_client *client, int waiters);
};

/**
 * struct loonggpu_vms - what a device's address spaces share
 * @pasids: the PASIDs in use
 * @lock: guards what follows
 * @lingering: address spaces that have lingering mappings, each with a reference
 * @stopped: the GPU is gone, so nothing need linger any more
 * @reaper: removes the lingering mappings whose jobs have finished
 */
struct loonggpu_vms {
	struct ida pasids;
	spinlock_t lock; /* see above */
	struct list_head lingering;
	bool stopped;
	struct delayed_work reaper;
};

/**
 * struct loonggpu_vm - a file's GPU address space
 * @base: the mappings. Its reservation carries a fence for each job of the file.
 * @client: the file
 * @ops: the way to its jobs and its user queue
 * @tables: the page tables
 * @lru: keeps the always-valid buffers together in TTM's LRU order
 * @lock: serialises changes to the mappings, and guards what follows. It is
 *	taken before mmap_lock and before any reservation.
 * @mapping_count: mappings in @base
 * @userptr_count: handles of user-pointer buffers
 * @lingering: mappings that were removed, but that queued jobs may still use
 * @link: entry in &loonggpu_vms.lingering, under that list's lock
 * @queue_mapping: the mapping that holds the user queue's ring
 */
struct loonggpu_vm {
	struct drm_gpuvm base;
	struct loonggpu_client *client;
	const struct loonggpu_vm_ops *ops;
	struct loonggpu_tables tables;
	struct ttm_lru_bulk_move lru;
	struct mutex lock; /* see above */
	unsigned int mapping_count;
	unsigned int userptr_count;
	struct list_head lingering;
	struct list_head link;
	struct loonggpu_mapping *queue_mapping;
};

/**
 * struct loonggpu_map_args - a change to an address space, already checked
 * @addr: start of the range
 * @end: its end
 * @bo: the buffer, or NULL to claim the range with nothing behind it
 * @offset: where in @bo the range starts
 * @readable: the GPU may read
 * @writable: it may write too
 * @replace: remove what is in the way
 */
struct loonggpu_map_args {
	u64 addr;
	u64 end;
	struct loonggpu_bo *bo;
	u64 offset;
	bool readable;
	bool writable;
	bool replace;
};

int loonggpu_vms_init(struct loonggpu_device *ldev);
void loonggpu_vms_job_done(struct loonggpu_device *ldev);
void loonggpu_vms_stop(struct loonggpu_device *ldev);

struct loonggpu_vm *loonggpu_vm_create(struct loonggpu_client *client,
				       const struct loonggpu_vm_ops *ops);
void loonggpu_vm_close(struct loonggpu_vm *vm);
int loonggpu_vm_validate(struct loonggpu_vm *vm, struct drm_exec *exec);
void loonggpu_vm_print(struct loonggpu_vm *vm, struct drm_printer *p);

int loonggpu_vm_alloc_tables(struct loonggpu_vm *vm, u64 addr, u64 end);
void loonggpu_vm_entries_changed(struct loonggpu_vm *vm);

struct loonggpu_bo *loonggpu_vm_lookup(struct loonggpu_vm *vm, u64 addr, u64 *offset, u64 *size);
int loonggpu_vm_map(struct loonggpu_vm *vm, const struct loonggpu_map_args *args);
int loonggpu_vm_unmap(struct loonggpu_vm *vm, struct loonggpu_bo *bo, u64 addr);
int loonggpu_vm_clear(struct loonggpu_vm *vm, u64 addr, u64 end);

struct loonggpu_bo *loonggpu_vm_hold_queue(struct loonggpu_vm *vm, u64 addr, u64 end, u64 *offset);
void loonggpu_vm_release_queue(struct loonggpu_vm *vm);
int loonggpu_vm_make_resident(struct loonggpu_vm *vm);

int loonggpu_vm_bo_open(struct loonggpu_vm *vm, struct loonggpu_bo *bo);
void loonggpu_vm_bo_close(struct loonggpu_vm *vm, struct loonggpu_bo *bo);
bool loonggpu_vm_bo_in_queue(struct loonggpu_bo *bo);
void loonggpu_vm_bo_revalidate(struct loonggpu_bo *bo);
void loonggpu_vm_add_job(struct loonggpu_vm *vm, struct dma_fence *fence);
void loonggpu_vm_bo_add_job(struct loonggpu_vm *vm, struct loonggpu_bo *bo, struct dma_fence *fence,
			    enum dma_resv_usage usage);
long loonggpu_vm_bo_wait(struct loonggpu_bo *bo, bool interruptible);
void loonggpu_vm_bo_begin_moves(struct loonggpu_bo *bo);
void loonggpu_vm_bo_end_moves(struct loonggpu_bo *bo);
void loonggpu_vm_bo_begin_move(struct loonggpu_bo *bo);
void loonggpu_vm_bo_end_move(struct loonggpu_bo *bo, bool evicted);

int loonggpu_gem_va_ioctl(struct drm_device *drm, void *data, struct drm_file *file);

#endif
