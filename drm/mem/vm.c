// SPDX-License-Identifier: GPL-2.0-or-later
/**
 * DOC: Address spaces
 *
 * A mapping's entries always mirror its buffer: they point at it while the GPU
 * can reach it and are absent otherwise. They change when the mapping does or
 * the buffer moves, never at submission. Each change counts in
 * &loonggpu_client.tlb_seq, and the next job to start flushes the TLB.
 *
 * Jobs that are already on a ring may hold stale translations, whether or not
 * they listed the buffer. Its memory is not reused until they have finished.
 *
 * A mapping that is removed while jobs that listed its buffer are unfinished
 * lingers: user space no longer sees it, but it stays in the tables until
 * those jobs are done. Neither unmapping nor closing ever waits for the GPU.
 */

#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "client.h"
#include "compat.h"
#include "mem/bo.h"
#include "mem/heaps.h"
#include "mem/userptr.h"
#include "mem/vm.h"
#include "refuse.h"

#define MAX_MAPPINGS		BIT(20)
#define REAPER_RETRY		msecs_to_jiffies(10)

/**
 * struct loonggpu_mapping - a range of an address space
 * @base: the range and its buffer
 * @pte_flags: all of its leaf entries but the address
 * @linger_until: if it lingers for jobs, their fence
 * @link: entry in &loonggpu_vm.lingering; empty while user space sees the mapping
 */
struct loonggpu_mapping {
	struct drm_gpuva base;
	u64 pte_flags;
	struct dma_fence *linger_until;
	struct list_head link;
};

/**
 * struct vm_bo - a buffer in one address space
 * @base: its mappings there
 * @handles: the file's handles of it, under &loonggpu_vm.lock
 * @paused: a move of it has paused the file's user queue, under its reservation
 */
struct vm_bo {
	struct drm_gpuvm_bo base;
	unsigned int handles;
	bool paused;
};

#define to_vm(gpuvm)		container_of(gpuvm, struct loonggpu_vm, base)
#define to_vm_bo(gpuvm_bo)	container_of(gpuvm_bo, struct vm_bo, base)
#define to_mapping(va)		container_of(va, struct loonggpu_mapping, base)

static u64 end_of(const struct drm_gpuva *va)
{
	return va->va.addr + va->va.range;
}

static bool mapping_lingers(struct drm_gpuva *va)
{
	return !list_empty(&to_mapping(va)->link);
}

/* Locks the address space and, unless it is NULL, one buffer. Unlike drm_exec, cannot fail. */
static void vm_lock_with(struct loonggpu_vm *vm, struct drm_gem_object *obj,
			 struct ww_acquire_ctx *ticket)
{
	struct dma_resv *first = drm_gpuvm_resv(&vm->base), *second = obj ? obj->resv : first;

	if (obj)
		drm_gem_object_get(obj);
	ww_acquire_init(ticket, &reservation_ww_class);
	/* Holding nothing yet, it cannot be told to back off. */
	drm_WARN_ON(vm->base.drm, dma_resv_lock(first, ticket));
	while (second != first && dma_resv_lock(second, ticket) == -EDEADLK) {
		dma_resv_unlock(first);
		dma_resv_lock_slow(second, ticket);
		swap(first, second);
	}
}

static void vm_unlock_with(struct loonggpu_vm *vm, struct drm_gem_object *obj,
			   struct ww_acquire_ctx *ticket)
{
	if (drm_gpuvm_is_extobj(&vm->base, obj))
		dma_resv_unlock(obj->resv);
	dma_resv_unlock(drm_gpuvm_resv(&vm->base));
	ww_acquire_fini(ticket);
	drm_gem_object_put(obj);
}

static void write_entries(struct loonggpu_vm *vm, struct drm_gpuva *va, bool present)
{
	struct loonggpu_bo *bo = gem_to_loonggpu_bo(va->gem.obj);
	u64 flags = to_mapping(va)->pte_flags;

	loonggpu_tables_write(&vm->tables, va->va.addr, end_of(va), present && flags ? bo : NULL,
			      va->gem.offset, flags);
}

/* Has the next job and the user queue see the page tables as they are now. */
void loonggpu_vm_entries_changed(struct loonggpu_vm *vm)
{
	atomic64_inc(&vm->client->tlb_seq);
	vm->ops->flush_queue_tlb(vm->client);
}

/* Keeps the memory of @obj, or with NULL the caller, until no stale translation is in use. */
static void outlast_running_jobs(struct loonggpu_vm *vm, struct drm_gem_object *obj)
{
	struct dma_fence *running[LOONGGPU_MAX_RUNNING];
	unsigned int count = vm->ops->running_jobs(vm->client, running);
	bool attach = obj && count && !dma_resv_reserve_fences(obj->resv, count);

	while (count--) {
		if (attach)
			dma_resv_add_fence(obj->resv, running[count], DMA_RESV_USAGE_BOOKKEEP);
		else
			dma_fence_wait(running[count], false);
		dma_fence_put(running[count]);
	}
}

static struct loonggpu_mapping *alloc_mapping(struct loonggpu_vm *vm)
{
	struct loonggpu_mapping *mapping;

	if (vm->mapping_count >= MAX_MAPPINGS)
		return ERR_PTR(loonggpu_refuse(vm->base.drm, -ENOSPC, "too many mappings"));
	mapping = kzalloc(sizeof(*mapping), GFP_KERNEL_ACCOUNT);
	if (!mapping)
		return ERR_PTR(-ENOMEM);
	INIT_LIST_HEAD(&mapping->link);
	return mapping;
}

static void insert_range(struct loonggpu_vm *vm, struct drm_gpuva *va, u64 addr, u64 end,
			 struct drm_gem_object *obj, u64 offset)
{
	va->va.addr = addr;
	va->va.range = end - addr;
	va->gem.obj = obj;
	va->gem.offset = offset;
	drm_WARN_ON(vm->base.drm, drm_gpuva_insert(&vm->base, va));
}

/**
 * cut_mapping() - take a range out of one mapping
 * @vm: the address space
 * @va: the mapping, freed if nothing is left of it
 * @addr: start of the range, which may reach beyond @va
 * @end: its end
 * @spare: used up if the range splits @va in two
 *
 * Leaves the tables for prune_tables().
 */
static void cut_mapping(struct loonggpu_vm *vm, struct drm_gpuva *va, u64 addr, u64 end,
			struct loonggpu_mapping **spare)
{
	u64 first = va->va.addr, last = end_of(va), offset = va->gem.offset;
	struct loonggpu_mapping *mapping = to_mapping(va), *tail = mapping;
	struct drm_gem_object *obj = va->gem.obj;
	struct ww_acquire_ctx ticket;

	lockdep_assert_held(&vm->lock);

	vm_lock_with(vm, obj, &ticket);
	if (obj) {
		loonggpu_tables_write(&vm->tables, max(addr, first), min(end, last), NULL, 0, 0);
		loonggpu_vm_entries_changed(vm);
		if (drm_gpuvm_is_extobj(&vm->base, obj))
			outlast_running_jobs(vm, obj);
	}

	drm_gpuva_remove(va);
	if (first < addr)
		insert_range(vm, va, first, addr, obj, offset);
	if (first < addr && end < last) {
		tail = *spare;
		*spare = NULL;
		tail->pte_flags = mapping->pte_flags;
		vm->mapping_count++;
	}
	if (end < last)
		insert_range(vm, &tail->base, end, last, obj, offset + (end - first));

	if (tail != mapping) {
		drm_gpuva_link(&tail->base, va->vm_bo);
	} else if (addr <= first && last <= end) {
		drm_gpuva_unlink(va);
		list_del(&mapping->link);
		dma_fence_put(mapping->linger_until);
		kfree(mapping);
		vm->mapping_count--;
	}
	vm_unlock_with(vm, obj, &ticket);
}

static void prune_tables(struct loonggpu_vm *vm, u64 addr, u64 end)
{
	LIST_HEAD(unlinked);

	dma_resv_lock(drm_gpuvm_resv(&vm->base), NULL);
	loonggpu_tables_prune(&vm->tables, addr, end, &unlinked);
	if (!list_empty(&unlinked)) {
		loonggpu_vm_entries_changed(vm);
		if (!dma_resv_test_signaled(drm_gpuvm_resv(&vm->base), DMA_RESV_USAGE_BOOKKEEP))
			WRITE_ONCE(vm->client->jobs_hold_memory, true);
	}
	loonggpu_tables_free(&unlinked);
	dma_resv_unlock(drm_gpuvm_resv(&vm->base));
}

static void vm_remove_now(struct loonggpu_vm *vm, struct drm_gpuva *va)
{
	u64 addr = va->va.addr, end = end_of(va);

	cut_mapping(vm, va, addr, end, NULL);
	prune_tables(vm, addr, end);
}

/* Whether a job of this file may have listed the mapping's buffer and not yet finished. */
static bool vm_is_busy(struct loonggpu_vm *vm, struct drm_gpuva *va)
{
	return va->gem.obj && !READ_ONCE(vm->client->ldev->vms->stopped) &&
	       !dma_resv_test_signaled(drm_gpuvm_resv(&vm->base), DMA_RESV_USAGE_BOOKKEEP) &&
	       (!drm_gpuvm_is_extobj(&vm->base, va->gem.obj) ||
		!dma_resv_test_signaled(va->gem.obj->resv, DMA_RESV_USAGE_READ));
}

static int vm_wait_for_jobs(struct loonggpu_vm *vm, bool interruptible)
{
	return min(dma_resv_wait_timeout(drm_gpuvm_resv(&vm->base), DMA_RESV_USAGE_BOOKKEEP,
					 interruptible, MAX_SCHEDULE_TIMEOUT), 0L);
}

/* Hands the address space to the reaper, unless that has stopped. */
static bool vm_enlist(struct loonggpu_vm *vm)
{
	struct loonggpu_vms *vms = vm->client->ldev->vms;

	guard(spinlock)(&vms->lock);
	if (vms->stopped)
		return false;
	if (list_empty(&vm->link)) {
		drm_gpuvm_get(&vm->base);
		list_add_tail(&vm->link, &vms->lingering);
	}
	return true;
}

static void remove_when_idle(struct loonggpu_vm *vm, struct drm_gpuva *va)
{
	struct loonggpu_mapping *mapping = to_mapping(va);

	if (mapping == vm->queue_mapping) {
		/* loonggpu_vm_release_queue() comes back to it. */
		list_add_tail(&mapping->link, &vm->lingering);
		return;
	}

	if (vm_is_busy(vm, va)) {
		if (dma_resv_get_singleton(drm_gpuvm_resv(&vm->base), DMA_RESV_USAGE_BOOKKEEP,
					   &mapping->linger_until))
			vm_wait_for_jobs(vm, false);
		/* An array of fences may never be seen to finish unless it is told to watch. */
		if (mapping->linger_until)
			dma_fence_enable_signaling(mapping->linger_until);
		/* Jobs that finish from here on find the address space on the list. */
		if (mapping->linger_until && vm_enlist(vm) &&
		    !dma_fence_is_signaled(mapping->linger_until)) {
			list_add_tail(&mapping->link, &vm->lingering);
			return;
		}
	}
	vm_remove_now(vm, va);
}

/* Removes the lingering mappings that are due, and returns whether others remain. */
static bool vm_reap(struct loonggpu_vm *vm, bool all)
{
	struct loonggpu_mapping *mapping, *next;

	list_for_each_entry_safe(mapping, next, &vm->lingering, link) {
		if (mapping == vm->queue_mapping)
			continue;
		/* Later ones wait for the same jobs and more. */
		if (!all && !dma_fence_is_signaled(mapping->linger_until))
			return true;
		vm_remove_now(vm, &mapping->base);
	}
	return false;
}

static void vm_reap_listed(struct loonggpu_vms *vms, bool all)
{
	struct loonggpu_vm *vm;
	size_t count;

	scoped_guard(spinlock, &vms->lock)
		count = list_count_nodes(&vms->lingering);

	/* Only the reaper takes entries off, so the first stays valid. */
	while (count--) {
		bool locked = true, remains = true;

		scoped_guard(spinlock, &vms->lock)
			vm = list_first_entry(&vms->lingering, struct loonggpu_vm, link);
		/* The holder may be waiting for the GPU; other files should not. */
		if (all)
			mutex_lock(&vm->lock);
		else
			locked = mutex_trylock(&vm->lock);

		if (locked)
			remains = vm_reap(vm, all);
		else
			schedule_delayed_work(&vms->reaper, REAPER_RETRY);
		scoped_guard(spinlock, &vms->lock) {
			list_del_init(&vm->link);
			if (remains)
				list_add_tail(&vm->link, &vms->lingering);
		}
		if (locked)
			mutex_unlock(&vm->lock);
		if (!remains)
			drm_gpuvm_put(&vm->base);
	}
}

static void vm_reaper_work(struct work_struct *work)
{
	vm_reap_listed(container_of(work, struct loonggpu_vms, reaper.work), false);
}

/* Called after each job's fence has signalled. */
void loonggpu_vms_job_done(struct loonggpu_device *ldev)
{
	struct loonggpu_vms *vms = ldev->vms;

	guard(spinlock)(&vms->lock);
	if (!list_empty(&vms->lingering))
		schedule_delayed_work(&vms->reaper, 0);
}

/* Call once the GPU is halted for good. */
void loonggpu_vms_stop(struct loonggpu_device *ldev)
{
	struct loonggpu_vms *vms = ldev->vms;

	scoped_guard(spinlock, &vms->lock)
		WRITE_ONCE(vms->stopped, true);
	disable_delayed_work_sync(&vms->reaper);
	vm_reap_listed(vms, true);
}

static void vms_fini(struct drm_device *drm, void *pasids)
{
	ida_destroy(pasids);
}

int loonggpu_vms_init(struct loonggpu_device *ldev)
{
	struct loonggpu_vms *vms = drmm_kzalloc(&ldev->drm, sizeof(*vms), GFP_KERNEL);

	if (!vms)
		return -ENOMEM;
	ida_init(&vms->pasids);
	spin_lock_init(&vms->lock);
	INIT_LIST_HEAD(&vms->lingering);
	INIT_DELAYED_WORK(&vms->reaper, vm_reaper_work);
	ldev->vms = vms;
	return drmm_add_action_or_reset(&ldev->drm, vms_fini, &vms->pasids);
}

/* Does all that can fail before a range is emptied, and changes nothing that shows. */
static int prepare_range(struct loonggpu_vm *vm, u64 addr, u64 end, bool may_remove,
			 struct loonggpu_mapping **spare)
{
	struct drm_gpuva *va, *next;
	bool busy = false;
	int ret;

	drm_gpuvm_for_each_va_range(va, &vm->base, addr, end) {
		if (!may_remove && !mapping_lingers(va))
			return loonggpu_refuse(vm->base.drm, -EINVAL,
					       "the range is mapped already");
		if (to_mapping(va) == vm->queue_mapping)
			return loonggpu_refuse(vm->base.drm, -EBUSY,
					       "the range holds a user queue");
	}

	drm_gpuvm_for_each_va_range_safe(va, next, &vm->base, addr, end) {
		if (mapping_lingers(va)) {
			ret = dma_fence_wait(to_mapping(va)->linger_until, true);
			if (ret)
				return ret;
			vm_remove_now(vm, va);
			continue;
		}
		busy = busy || vm_is_busy(vm, va);
		if (va->va.addr < addr && end < end_of(va)) {
			*spare = alloc_mapping(vm);
			if (IS_ERR(*spare))
				return PTR_ERR(*spare);
		}
	}
	return busy ? vm_wait_for_jobs(vm, true) : 0;
}

static void empty_range(struct loonggpu_vm *vm, u64 addr, u64 end, struct loonggpu_mapping **spare)
{
	struct drm_gpuva *va;

	while ((va = drm_gpuva_find_first(&vm->base, addr, end - addr)))
		cut_mapping(vm, va, addr, end, spare);
}

/* The buffer's entry for this file if that has a handle of it, without a reference. */
static struct drm_gpuvm_bo *find_open(struct loonggpu_vm *vm, struct loonggpu_bo *bo)
{
	struct drm_gpuvm_bo *vm_bo, *found = NULL;

	lockdep_assert_held(&vm->lock);

	dma_resv_lock(bo->tbo.base.resv, NULL);
	drm_gem_for_each_gpuvm_bo(vm_bo, &bo->tbo.base)
		if (vm_bo->vm == &vm->base && to_vm_bo(vm_bo)->handles)
			found = vm_bo;
	dma_resv_unlock(bo->tbo.base.resv);
	return found;
}

/*
 * With the buffer unlocked, so that it can make room for its own tables. Under a
 * ticket, so that eviction may wait for buffers that others have locked.
 */
int loonggpu_vm_alloc_tables(struct loonggpu_vm *vm, u64 addr, u64 end)
{
	struct ww_acquire_ctx ticket;
	int ret;

	vm_lock_with(vm, NULL, &ticket);
	ret = loonggpu_tables_root(&vm->tables, &vm->client->directory) ?:
	      loonggpu_tables_alloc(&vm->tables, addr, end);
	vm_unlock_with(vm, NULL, &ticket);
	return ret;
}

static void add_mapping(struct loonggpu_vm *vm, struct loonggpu_mapping *mapping,
			const struct loonggpu_map_args *args, struct drm_gpuvm_bo *vm_bo)
{
	struct drm_gem_object *obj = vm_bo ? vm_bo->obj : NULL;
	struct loonggpu_bo *bo = args->bo;
	struct ww_acquire_ctx ticket;

	vm_lock_with(vm, obj, &ticket);
	insert_range(vm, &mapping->base, args->addr, args->end, obj, args->offset);
	vm->mapping_count++;
	if (bo) {
		bool writable = args->writable && !loonggpu_userptr_is_read_only(bo);

		mapping->pte_flags = loonggpu_pte_flags(args->readable, writable,
							loonggpu_bo_compression(bo));
		drm_gpuva_link(&mapping->base, vm_bo);
		if (loonggpu_bo_is_resident(bo)) {
			write_entries(vm, &mapping->base, true);
			loonggpu_vm_entries_changed(vm);
		}
	}
	vm_unlock_with(vm, obj, &ticket);
}

/**
 * loonggpu_vm_lookup() - find what the GPU would read at an address
 * @vm: the address space, whose lock is not needed: its holder may be waiting for the GPU
 * @addr: the address
 * @offset: receives where in the buffer that is
 * @size: receives how many bytes of the mapping are left from there
 *
 * Return: a reference to the buffer, -EINVAL if there is none, or -ERESTARTSYS.
 */
struct loonggpu_bo *loonggpu_vm_lookup(struct loonggpu_vm *vm, u64 addr, u64 *offset, u64 *size)
{
	struct loonggpu_bo *bo = ERR_PTR(-EINVAL);
	struct drm_gpuva *va;

	if (dma_resv_lock_interruptible(drm_gpuvm_resv(&vm->base), NULL))
		return ERR_PTR(-ERESTARTSYS);
	va = drm_gpuva_find_first(&vm->base, addr, 1);
	if (va && to_mapping(va)->pte_flags && !mapping_lingers(va)) {
		drm_gem_object_get(va->gem.obj);
		bo = gem_to_loonggpu_bo(va->gem.obj);
		*offset = va->gem.offset + (addr - va->va.addr);
		*size = end_of(va) - addr;
	}
	dma_resv_unlock(drm_gpuvm_resv(&vm->base));
	return bo;
}

/* Adds a mapping. A failure changes nothing. */
int loonggpu_vm_map(struct loonggpu_vm *vm, const struct loonggpu_map_args *args)
{
	struct loonggpu_mapping *mapping __free(kfree) = NULL, *spare __free(kfree) = NULL;
	struct drm_gpuvm_bo *vm_bo = NULL;
	int ret;

	lockdep_assert_held(&vm->lock);

	if (args->bo) {
		vm_bo = find_open(vm, args->bo);
		if (!vm_bo)
			return loonggpu_refuse(vm->base.drm, -ENOENT,
					       "the file has no handle of the buffer");
	}
	mapping = alloc_mapping(vm);
	if (IS_ERR(mapping))
		return PTR_ERR(mapping);
	ret = prepare_range(vm, args->addr, args->end, args->replace, &spare);
	if (ret)
		return ret;

	if (args->bo) {
		ret = loonggpu_vm_alloc_tables(vm, args->addr, args->end);
		/* No submission will do this for a user queue. */
		if (!ret && vm->client->userq)
			ret = loonggpu_bo_make_resident(args->bo);
		if (ret) {
			prune_tables(vm, args->addr, args->end);
			return ret;
		}
	}

	empty_range(vm, args->addr, args->end, &spare);
	add_mapping(vm, no_free_ptr(mapping), args, vm_bo);
	return 0;
}

/* Removes the mapping of @bo, or of no buffer, that starts at @addr. */
int loonggpu_vm_unmap(struct loonggpu_vm *vm, struct loonggpu_bo *bo, u64 addr)
{
	struct drm_gpuva *va = drm_gpuva_find_first(&vm->base, addr, 1);

	lockdep_assert_held(&vm->lock);

	if (!va || va->va.addr != addr || va->gem.obj != (bo ? &bo->tbo.base : NULL) ||
	    mapping_lingers(va))
		return loonggpu_refuse(vm->base.drm, -ENOENT,
				       "no mapping of that buffer starts there");
	if (to_mapping(va) == vm->queue_mapping)
		return loonggpu_refuse(vm->base.drm, -EBUSY, "the mapping holds a user queue");
	remove_when_idle(vm, va);
	return 0;
}

/* Empties a range, splitting mappings. Waits for jobs that may be using it. */
int loonggpu_vm_clear(struct loonggpu_vm *vm, u64 addr, u64 end)
{
	struct loonggpu_mapping *spare __free(kfree) = NULL;
	int ret;

	lockdep_assert_held(&vm->lock);

	ret = prepare_range(vm, addr, end, true, &spare);
	if (ret)
		return ret;
	empty_range(vm, addr, end, &spare);
	prune_tables(vm, addr, end);
	return 0;
}

/*
 * Keeps the mapping that holds a user queue's ring, and returns its buffer and where
 * in that @addr is. NULL unless one mapping lets the GPU write all of the range.
 */
struct loonggpu_bo *loonggpu_vm_hold_queue(struct loonggpu_vm *vm, u64 addr, u64 end, u64 *offset)
{
	struct drm_gpuva *va = drm_gpuva_find_first(&vm->base, addr, 1);

	lockdep_assert_held(&vm->lock);

	if (!va || end > end_of(va) || mapping_lingers(va) ||
	    !(to_mapping(va)->pte_flags & LGPU_PTE_WRITABLE))
		return NULL;
	vm->queue_mapping = to_mapping(va);
	*offset = va->gem.offset + (addr - va->va.addr);
	return gem_to_loonggpu_bo(va->gem.obj);
}

void loonggpu_vm_release_queue(struct loonggpu_vm *vm)
{
	struct loonggpu_mapping *mapping = vm->queue_mapping;

	lockdep_assert_held(&vm->lock);

	vm->queue_mapping = NULL;
	if (mapping_lingers(&mapping->base)) {
		list_del_init(&mapping->link);
		remove_when_idle(vm, &mapping->base);
	}
}

/* Brings every mapped buffer within reach of the file's user queue, which keeps it there. */
int loonggpu_vm_make_resident(struct loonggpu_vm *vm)
{
	struct drm_gpuva *va;
	int ret;

	lockdep_assert_held(&vm->lock);

	drm_gpuvm_for_each_va(va, &vm->base) {
		struct loonggpu_bo *bo;

		if (!va->gem.obj || mapping_lingers(va))
			continue;
		bo = gem_to_loonggpu_bo(va->gem.obj);
		ret = loonggpu_bo_make_resident(bo);
		/* Memory that is gone only matters if the queue touches it, which must fault. */
		if (ret == -EFAULT && bo->userptr)
			ret = loonggpu_userptr_withdraw(bo);
		if (ret)
			return ret;
	}
	return 0;
}

/* The file gains a handle of @bo. */
int loonggpu_vm_bo_open(struct loonggpu_vm *vm, struct loonggpu_bo *bo)
{
	struct drm_gem_object *obj = &bo->tbo.base;
	struct ww_acquire_ctx ticket;
	struct drm_gpuvm_bo *vm_bo;

	if (bo->resv_obj && bo->resv_obj != drm_gpuvm_resv_obj(&vm->base))
		return loonggpu_refuse(vm->base.drm, -EPERM, "the buffer is another file's alone");
	if (bo->userptr && !loonggpu_userptr_is_callers(bo))
		return loonggpu_refuse(vm->base.drm, -EPERM,
				       "the user pointer is another process's");

	guard(mutex)(&vm->lock);
	vm_lock_with(vm, obj, &ticket);
	vm_bo = drm_gpuvm_bo_obtain_locked(&vm->base, obj);
	if (!IS_ERR(vm_bo)) {
		to_vm_bo(vm_bo)->handles++;
		vm->userptr_count += !!bo->userptr;
		if (bo->resv_obj) {
			ttm_bo_set_bulk_move(&bo->tbo, &vm->lru);
			drm_gpuvm_bo_evict(vm_bo, !loonggpu_bo_is_resident(bo));
		}
	}
	vm_unlock_with(vm, obj, &ticket);
	return PTR_ERR_OR_ZERO(vm_bo);
}

/* The file loses a handle of @bo, and with the last its mappings. */
void loonggpu_vm_bo_close(struct loonggpu_vm *vm, struct loonggpu_bo *bo)
{
	struct drm_gem_object *obj = &bo->tbo.base;
	struct ww_acquire_ctx ticket;
	struct drm_gpuva *va, *next;
	struct drm_gpuvm_bo *vm_bo;
	bool last;

	guard(mutex)(&vm->lock);
	vm_bo = find_open(vm, bo);
	vm->userptr_count -= !!bo->userptr;
	last = !--to_vm_bo(vm_bo)->handles;
	if (last)
		drm_gpuvm_bo_for_each_va_safe(va, next, vm_bo)
			if (!mapping_lingers(va))
				remove_when_idle(vm, va);

	vm_lock_with(vm, obj, &ticket);
	if (last && bo->resv_obj) {
		ttm_bo_set_bulk_move(&bo->tbo, NULL);
		drm_gpuvm_bo_evict(vm_bo, false);
	}
	drm_gpuvm_bo_put(vm_bo);
	vm_unlock_with(vm, obj, &ticket);
}

/* Whether a file with a user queue has the reserved buffer mapped. */
bool loonggpu_vm_bo_in_queue(struct loonggpu_bo *bo)
{
	struct drm_gpuvm_bo *vm_bo;

	drm_gem_for_each_gpuvm_bo(vm_bo, &bo->tbo.base)
		if (READ_ONCE(to_vm(vm_bo->vm)->client->userq) && !list_empty(&vm_bo->list.gpuva))
			return true;
	return false;
}

/* Has the next submission look at a reserved always-valid buffer, which it would skip. */
void loonggpu_vm_bo_revalidate(struct loonggpu_bo *bo)
{
	struct drm_gpuvm_bo *vm_bo;

	if (!bo->resv_obj)
		return;
	drm_gem_for_each_gpuvm_bo(vm_bo, &bo->tbo.base)
		drm_gpuvm_bo_evict(vm_bo, true);
}

static void set_present(struct drm_gpuvm_bo *vm_bo, bool present)
{
	struct loonggpu_vm *vm = to_vm(vm_bo->vm);
	struct drm_gpuva *va;

	drm_gpuvm_bo_for_each_va(va, vm_bo)
		write_entries(vm, va, present);
	loonggpu_vm_entries_changed(vm);
}

static void await_jobs(struct loonggpu_bo *bo, int waiters)
{
	struct drm_gpuvm_bo *vm_bo;

	drm_gem_for_each_gpuvm_bo(vm_bo, &bo->tbo.base)
		to_vm(vm_bo->vm)->ops->await_jobs(to_vm(vm_bo->vm)->client, waiters);
}

/* Puts a new job's fence on the locked address space. Comes before loonggpu_vm_bo_add_job(). */
void loonggpu_vm_add_job(struct loonggpu_vm *vm, struct dma_fence *fence)
{
	struct dma_resv *resv = drm_gpuvm_resv(&vm->base);

	if (vm->client->jobs_hold_memory && dma_resv_test_signaled(resv, DMA_RESV_USAGE_BOOKKEEP))
		WRITE_ONCE(vm->client->jobs_hold_memory, false);
	dma_resv_add_fence(resv, fence, DMA_RESV_USAGE_BOOKKEEP);
}

/* The same for a reserved buffer that the job uses. A list may have outlived its handle. */
void loonggpu_vm_bo_add_job(struct loonggpu_vm *vm, struct loonggpu_bo *bo, struct dma_fence *fence,
			    enum dma_resv_usage usage)
{
	struct drm_gpuvm_bo *vm_bo;

	if (bo->resv_obj)
		return;
	dma_resv_add_fence(bo->tbo.base.resv, fence, usage);
	drm_gem_for_each_gpuvm_bo(vm_bo, &bo->tbo.base)
		if (vm_bo->vm == &vm->base)
			return;
	WRITE_ONCE(vm->client->jobs_hold_memory, true);
}

/* Waits for a reserved buffer's jobs, which puts a time limit on compute kernels among them. */
long loonggpu_vm_bo_wait(struct loonggpu_bo *bo, bool interruptible)
{
	long ret;

	await_jobs(bo, 1);
	ret = dma_resv_wait_timeout(bo->tbo.base.resv, DMA_RESV_USAGE_BOOKKEEP, interruptible,
				    MAX_SCHEDULE_TIMEOUT);
	await_jobs(bo, -1);
	return ret;
}

/* Until loonggpu_vm_bo_end_moves(), no user queue runs between the reserved buffer's moves. */
void loonggpu_vm_bo_begin_moves(struct loonggpu_bo *bo)
{
	struct drm_gpuvm_bo *vm_bo;

	drm_gem_for_each_gpuvm_bo(vm_bo, &bo->tbo.base) {
		struct loonggpu_vm *vm = to_vm(vm_bo->vm);

		vm->ops->defer_queue_resume(vm->client);
	}
}

void loonggpu_vm_bo_end_moves(struct loonggpu_bo *bo)
{
	struct drm_gpuvm_bo *vm_bo;

	drm_gem_for_each_gpuvm_bo(vm_bo, &bo->tbo.base) {
		struct loonggpu_vm *vm = to_vm(vm_bo->vm);

		vm->ops->resume_queue(vm->client);
	}
}

/* Puts a reserved, idle buffer out of the GPU's reach, and waits until that has taken effect. */
void loonggpu_vm_bo_begin_move(struct loonggpu_bo *bo)
{
	struct drm_gpuvm_bo *vm_bo;

	if (!loonggpu_bo_is_resident(bo))
		return;
	drm_gem_for_each_gpuvm_bo(vm_bo, &bo->tbo.base) {
		struct loonggpu_vm *vm = to_vm(vm_bo->vm);

		if (list_empty(&vm_bo->list.gpuva))
			continue;
		vm->ops->pause_queue(vm->client);
		to_vm_bo(vm_bo)->paused = true;
		set_present(vm_bo, false);
		outlast_running_jobs(vm, NULL);
	}
}

/* Enters the buffer again, wherever it is now. */
void loonggpu_vm_bo_end_move(struct loonggpu_bo *bo, bool evicted)
{
	struct drm_gpuvm_bo *vm_bo;

	drm_gem_for_each_gpuvm_bo(vm_bo, &bo->tbo.base) {
		struct loonggpu_vm *vm = to_vm(vm_bo->vm);

		if (loonggpu_bo_is_resident(bo) && !list_empty(&vm_bo->list.gpuva))
			set_present(vm_bo, true);
		if (to_vm_bo(vm_bo)->paused)
			vm->ops->resume_queue(vm->client);
		to_vm_bo(vm_bo)->paused = false;
	}
	if (evicted)
		loonggpu_vm_bo_revalidate(bo);
}

static int vm_bo_validate(struct drm_gpuvm_bo *vm_bo, struct drm_exec *exec)
{
	int ret = loonggpu_bo_validate(gem_to_loonggpu_bo(vm_bo->obj));

	if (!ret)
		drm_gpuvm_bo_evict(vm_bo, false);
	return ret;
}

/* Readies the locked address space for a job. Costs nothing unless a buffer was evicted. */
int loonggpu_vm_validate(struct loonggpu_vm *vm, struct drm_exec *exec)
{
	struct ttm_device *ttm = &vm->client->ldev->mem->ttm;

	scoped_guard(spinlock, &ttm->lru_lock)
		ttm_lru_bulk_move_tail(&vm->lru);
	return loonggpu_tables_root(&vm->tables, &vm->client->directory) ?:
	       drm_gpuvm_validate(&vm->base, exec);
}

static struct drm_gpuvm_bo *vm_bo_alloc(void)
{
	struct vm_bo *vm_bo = kzalloc(sizeof(*vm_bo), GFP_KERNEL_ACCOUNT);

	return vm_bo ? &vm_bo->base : NULL;
}

/* From here on await_jobs() does not find the file, though the buffer may carry its fences. */
static void vm_bo_free(struct drm_gpuvm_bo *vm_bo)
{
	struct loonggpu_client *client = to_vm(vm_bo->vm)->client;

	/* An always-valid one gets those of later jobs too, while a list or an mmap keeps it. */
	if (!drm_gpuvm_is_extobj(vm_bo->vm, vm_bo->obj))
		WRITE_ONCE(client->fences_public, true);
	else if (!dma_resv_test_signaled(vm_bo->obj->resv, DMA_RESV_USAGE_READ))
		WRITE_ONCE(client->jobs_hold_memory, true);
	kfree(to_vm_bo(vm_bo));
}

static void vm_free(struct drm_gpuvm *gpuvm)
{
	struct loonggpu_vm *vm = to_vm(gpuvm);

	loonggpu_tables_fini(&vm->tables);
	ttm_lru_bulk_move_fini(&vm->client->ldev->mem->ttm, &vm->lru);
	loonggpu_client_put(vm->client);
	mutex_destroy(&vm->lock);
	kfree(vm);
}

static const struct drm_gpuvm_ops gpuvm_ops = {
	.vm_free = vm_free,
	.vm_bo_alloc = vm_bo_alloc,
	.vm_bo_free = vm_bo_free,
	.vm_bo_validate = vm_bo_validate,
};

/* An empty address space, which takes no VRAM until it is used. NULL without memory. */
struct loonggpu_vm *loonggpu_vm_create(struct loonggpu_client *client,
				       const struct loonggpu_vm_ops *ops)
{
	struct loonggpu_vm *vm = kzalloc(sizeof(*vm), GFP_KERNEL_ACCOUNT);
	struct drm_gem_object *resv_obj = drm_gpuvm_resv_object_alloc(&client->ldev->drm);

	if (!vm || !resv_obj) {
		drm_gem_object_put(resv_obj);
		kfree(vm);
		return NULL;
	}

	drm_gpuvm_init(&vm->base, "loonggpu", DRM_GPUVM_RESV_PROTECTED, &client->ldev->drm,
		       resv_obj, 0, LOONGGPU_VA_END, 0, 0, &gpuvm_ops);
	drm_gem_object_put(resv_obj);
	vm->ops = ops;
	vm->client = loonggpu_client_get(client);
	loonggpu_tables_init(&vm->tables, &vm->base);
	ttm_lru_bulk_move_init(&vm->lru);
	mutex_init(&vm->lock);
	INIT_LIST_HEAD(&vm->lingering);
	INIT_LIST_HEAD(&vm->link);
	return vm;
}

/* The file is closed and its handles are gone, which leaves ranges without a buffer. */
void loonggpu_vm_close(struct loonggpu_vm *vm)
{
	struct drm_gpuva *va, *next;

	scoped_guard(mutex, &vm->lock)
		drm_gpuvm_for_each_va_safe(va, next, &vm->base)
			if (!mapping_lingers(va))
				vm_remove_now(vm, va);
	drm_gpuvm_put(&vm->base);
}

void loonggpu_vm_print(struct loonggpu_vm *vm, struct drm_printer *p)
{
	struct drm_gpuva *va;

	guard(mutex)(&vm->lock);
	drm_printf(p, "%s[%d]: PASID %u, %u mappings, %llu KiB of tables\n", vm->client->comm,
		   vm->client->pid, vm->client->pasid, vm->mapping_count,
		   READ_ONCE(vm->tables.bytes) / SZ_1K);
	drm_gpuvm_for_each_va(va, &vm->base) {
		u64 flags = to_mapping(va)->pte_flags;

		drm_printf(p, "  %#012llx-%#012llx %c%c offset %#llx%s%s\n", va->va.addr,
			   end_of(va), flags & LGPU_PTE_PRESENT ? 'r' : '-',
			   flags & LGPU_PTE_WRITABLE ? 'w' : '-', va->gem.offset,
			   va->gem.obj ? "" : " unbacked", mapping_lingers(va) ? " lingering" : "");
	}
}
