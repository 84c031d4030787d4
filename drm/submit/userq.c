// SPDX-License-Identifier: GPL-2.0-or-later
/**
 * DOC: User queues
 *
 * A user queue is a compute ring in a file's own address space. It has neither
 * fences nor buffer lists, so while it exists all that the file has mapped
 * stays within the GPU's reach. To move one of those buffers, the queue is
 * unmapped from the firmware and mapped again afterwards.
 *
 * Nothing tells an endless kernel from a long one. A queue is ended only by a
 * fault, or when the firmware does not let go of it; either takes a reset. A
 * queue that the firmware does let go of before a reset carries on after it.
 */

#include <drm/drm_managed.h>
#include <drm/drm_print.h>
#include <drm/drm_util.h>

#include "client.h"
#include "fault.h"
#include "load.h"
#include "loonggpu_drm.h"
#include "mem/mmu.h"
#include "mem/vm.h"
#include "params.h"
#include "recovery.h"
#include "submit/cpipe.h"
#include "submit/userq.h"

#define ENGINE_NAME	"compute"
#define ALIGNMENT	64

/**
 * struct loonggpu_userq - a slot for a queue
 * @client: the owner, or NULL. Changing it takes both locks, and either keeps it.
 * @error: why it will never run again, or 0; likewise, but a fault sets it under the spinlock
 * @hw: what the firmware is told
 * @mapped: the firmware may be running it
 * @rung: it has had a doorbell, so it may have work left whenever it is mapped
 * @wptr: the position given with the last one
 * @refreshing: a doorbell has deferred its resumption, and has yet to succeed; under the
 *	address space's lock
 */
struct loonggpu_userq {
	struct loonggpu_client *client;
	int error;
	struct loonggpu_cpipe_queue hw;
	bool mapped;
	bool rung;
	u64 wptr;
	bool refreshing;
};

/**
 * struct loonggpu_userqs - a device's queues
 * @lock: guards what follows and the management ring; taken inside reservations, and by a reset
 * @fault_lock: lets the interrupt handler look at the slots
 * @usable: the management ring works
 * @queues: by id
 */
struct loonggpu_userqs {
	struct mutex lock; /* see above */
	spinlock_t fault_lock; /* see above */
	bool usable;
	struct loonggpu_userq queues[LOONGGPU_MAX_USERQS];
};

#define for_each_queue(queue, userqs)						\
	for (struct loonggpu_userq *(queue) = (userqs)->queues;			\
	     (queue) < (userqs)->queues + LOONGGPU_MAX_USERQS; (queue)++)	\
		for_each_if((queue)->client)

static void userq_set_error(struct loonggpu_userqs *userqs, struct loonggpu_userq *queue, int error)
{
	guard(spinlock_irq)(&userqs->fault_lock);
	WRITE_ONCE(queue->error, queue->error ?: error);
}

/* Passes on the result of a call to the management ring, and asks for a reset if it failed. */
static int userq_check_ring(struct loonggpu_device *ldev, int ret)
{
	if (ret) {
		ldev->userqs->usable = false;
		loonggpu_recovery_request(ldev);
	}
	return ret;
}

/* The firmware does not say which VMID it has given to whom. */
static int userq_flush_tlbs(struct loonggpu_device *ldev)
{
	int ret = 0;

	for (unsigned int vmid = LGPU_VMID_FIRST_COMPUTE; !ret && vmid < LGPU_LG2_VMIDS; vmid++)
		ret = loonggpu_mmu_flush(ldev, vmid);
	return ret;
}

static void userq_ring_doorbell(struct loonggpu_device *ldev, struct loonggpu_userq *queue)
{
	if (ldev->userqs->usable && queue->mapped && queue->rung)
		userq_check_ring(ldev, loonggpu_cpipe_doorbell(ldev, &queue->hw, queue->wptr));
}

/* Maps the queue, unless something stands in the way. Whoever clears that away comes back here. */
static void userq_try_map(struct loonggpu_device *ldev, struct loonggpu_userq *queue)
{
	lockdep_assert_held(&ldev->userqs->lock);

	if (!ldev->userqs->usable || queue->mapped || READ_ONCE(queue->error) ||
	    atomic_read(&queue->client->userq_pauses))
		return;
	if (userq_check_ring(ldev, userq_flush_tlbs(ldev) ?: loonggpu_cpipe_map(ldev, &queue->hw)))
		return;
	queue->mapped = true;
	userq_ring_doorbell(ldev, queue);
}

/* Returns false if only a reset, which has been asked for, can stop the queue. */
static bool userq_try_unmap(struct loonggpu_device *ldev, struct loonggpu_userq *queue)
{
	int ret;

	lockdep_assert_held(&ldev->userqs->lock);

	if (!queue->mapped)
		return true;
	if (!ldev->userqs->usable || READ_ONCE(queue->error))
		return false;

	ret = loonggpu_cpipe_unmap(ldev, &queue->hw);
	if (ret == -ETIME)
		loonggpu_fault_log_hang(ldev, ENGINE_NAME, queue->client, loonggpu_patience());
	if (ret)
		userq_set_error(ldev->userqs, queue, ret);
	queue->mapped = userq_check_ring(ldev, ret);
	return !ret;
}

/* Keeps the file's queue off the GPU until loonggpu_userq_resume(). Calls nest. */
void loonggpu_userq_pause(struct loonggpu_client *client)
{
	struct loonggpu_device *ldev = client->ldev;
	bool stopped;

	/* Fully ordered, so that a queue made meanwhile sees the count. */
	atomic_inc_return(&client->userq_pauses);
	if (!READ_ONCE(client->userq))
		return;

	scoped_guard(mutex, &ldev->userqs->lock)
		stopped = !client->userq || userq_try_unmap(ldev, client->userq);
	if (!stopped) {
		loonggpu_recovery_request(ldev);
		loonggpu_recovery_wait(ldev);
	}
}

/* Leaves the queue running, but makes any pause last until loonggpu_userq_resume(). */
void loonggpu_userq_defer_resume(struct loonggpu_client *client)
{
	atomic_inc(&client->userq_pauses);
}

void loonggpu_userq_resume(struct loonggpu_client *client)
{
	if (atomic_dec_return(&client->userq_pauses) || !READ_ONCE(client->userq))
		return;

	guard(mutex)(&client->ldev->userqs->lock);
	if (client->userq)
		userq_try_map(client->ldev, client->userq);
}

/* Returns once the file's queue can no longer use what its page tables held before. */
void loonggpu_userq_flush_tlb(struct loonggpu_client *client)
{
	if (READ_ONCE(client->userq) && userq_flush_tlbs(client->ldev))
		loonggpu_recovery_wait(client->ldev);
}

bool loonggpu_userqs_exist(struct loonggpu_device *ldev)
{
	if (!ldev->userqs)
		return false;
	guard(spinlock_irq)(&ldev->userqs->fault_lock);
	for_each_queue(queue, ldev->userqs)
		return true;
	return false;
}

/**
 * loonggpu_userqs_stop() - take all queues from the firmware, which is about to be halted
 * @ldev: the device
 *
 * Return: whether it kept any. Those are ended.
 */
bool loonggpu_userqs_stop(struct loonggpu_device *ldev)
{
	struct loonggpu_userqs *userqs = ldev->userqs;
	bool kept = false;

	if (!userqs)
		return false;

	guard(mutex)(&userqs->lock);
	loonggpu_load_sample(ldev, false);
	for_each_queue(queue, userqs) {
		if (!userq_try_unmap(ldev, queue)) {
			userq_set_error(userqs, queue, -ECANCELED);
			kept = true;
		}
	}
	userqs->usable = false;
	return kept;
}

/* The GPU has started, and has no queues. */
void loonggpu_userqs_start(struct loonggpu_device *ldev)
{
	struct loonggpu_userqs *userqs = ldev->userqs;

	if (!userqs)
		return;

	guard(mutex)(&userqs->lock);
	userqs->usable = true;
	for_each_queue(queue, userqs) {
		queue->mapped = false;
		userq_try_map(ldev, queue);
	}
	loonggpu_load_sample(ldev, loonggpu_userqs_exist(ldev));
}

/* A fault may come without a PASID. Unless only one queue exists, nobody is guilty of that. */
void loonggpu_userqs_fault(struct loonggpu_device *ldev, const struct loonggpu_fault *fault)
{
	struct loonggpu_userq *guilty = NULL;
	unsigned int suspects = 0;

	guard(spinlock_irqsave)(&ldev->userqs->fault_lock);
	for_each_queue(queue, ldev->userqs) {
		if (fault->pasid ? fault->pasid == queue->hw.pasid : READ_ONCE(queue->mapped)) {
			guilty = queue;
			suspects++;
		}
	}

	if (suspects == 1 && guilty->error != -EFAULT) {
		loonggpu_fault_log(ldev, fault, ENGINE_NAME, guilty->client);
		WRITE_ONCE(guilty->error, guilty->error ?: -EFAULT);
	} else if (suspects != 1 && !loonggpu_recovery_is_requested(ldev)) {
		loonggpu_fault_log(ldev, fault, ENGINE_NAME, NULL);
	}
}

void loonggpu_userqs_print(struct loonggpu_device *ldev, struct drm_printer *p)
{
	if (!ldev->userqs)
		return;

	loonggpu_cpipe_print(ldev, p);
	guard(spinlock_irq)(&ldev->userqs->fault_lock);
	for_each_queue(queue, ldev->userqs)
		drm_printf(p, "user queue %u: %s[%d], PASID %u, %u bytes at %#llx, %s, error %d\n",
			   queue->hw.id, queue->client->comm, queue->client->pid, queue->hw.pasid,
			   queue->hw.size, queue->hw.address,
			   READ_ONCE(queue->mapped) ? "mapped" : "not mapped", queue->error);
}

static int claim_slot(struct loonggpu_client *client, const struct drm_loonggpu_userq_in *in)
{
	struct loonggpu_userqs *userqs = client->ldev->userqs;

	guard(mutex)(&userqs->lock);
	for (u32 id = 0; id < LOONGGPU_MAX_USERQS; id++) {
		if (userqs->queues[id].client)
			continue;
		scoped_guard(spinlock_irq, &userqs->fault_lock)
			userqs->queues[id] = (struct loonggpu_userq) {
				.client = client,
				.hw = { .id = id, .pasid = client->pasid,
					.directory = client->directory,
					.address = in->queue_va, .size = in->queue_size },
			};
		WRITE_ONCE(client->userq, &userqs->queues[id]);
		if (userqs->usable)
			loonggpu_load_sample(client->ldev, true);
		return 0;
	}
	return -ENOSPC;
}

/*
 * As at a submission, user pointers are to show what the process has mapped now.
 * The new work is already in the ring, and mapping the queue would start it. So
 * if one of them pauses the queue, it stays paused until end_refresh(), even if
 * a signal or a lack of memory has the doorbell repeated.
 */
static int begin_refresh(struct loonggpu_client *client)
{
	if (!client->vm->userptr_count)
		return 0;
	if (!client->userq->refreshing)
		loonggpu_userq_defer_resume(client);
	client->userq->refreshing = true;
	return loonggpu_vm_make_resident(client->vm);
}

static void end_refresh(struct loonggpu_client *client)
{
	if (client->userq->refreshing)
		loonggpu_userq_resume(client);
	client->userq->refreshing = false;
}

static void userq_destroy(struct loonggpu_client *client)
{
	struct loonggpu_userqs *userqs = client->ldev->userqs;

	lockdep_assert_held(&client->vm->lock);

	loonggpu_userq_pause(client);
	end_refresh(client);
	scoped_guard(mutex, &userqs->lock) {
		scoped_guard(spinlock_irq, &userqs->fault_lock)
			client->userq->client = NULL;
		WRITE_ONCE(client->userq, NULL);
		if (!loonggpu_userqs_exist(client->ldev))
			loonggpu_load_sample(client->ldev, false);
	}
	loonggpu_userq_resume(client);
	loonggpu_vm_release_queue(client->vm);
}

static int userq_create(struct loonggpu_client *client, union drm_loonggpu_userq *args)
{
	const struct drm_loonggpu_userq_in *in = &args->in;
	int ret;

	if (!is_power_of_2(in->queue_size) || in->queue_size < LOONGGPU_USERQ_MIN_SIZE ||
	    in->queue_size > LOONGGPU_USERQ_MAX_SIZE || !IS_ALIGNED(in->queue_va, ALIGNMENT) ||
	    in->queue_va < LOONGGPU_VA_START || in->queue_va > LOONGGPU_VA_END - in->queue_size)
		return -EINVAL;
	if (client->userq)
		return -EBUSY;
	ret = loonggpu_gpu_check(client->ldev) ?:
	      loonggpu_vm_hold_queue(client->vm, in->queue_va - LOONGGPU_USERQ_INDEX_SIZE,
				     in->queue_va + in->queue_size);
	if (ret)
		return ret;

	/* Eviction spares the buffers from the claim on, so they are fetched after it. */
	loonggpu_userq_pause(client);
	ret = claim_slot(client, in) ?: loonggpu_vm_make_resident(client->vm);
	if (!ret)
		args->out = (struct drm_loonggpu_userq_out){ .queue_id = client->userq->hw.id };
	else if (client->userq)
		userq_destroy(client);
	else
		loonggpu_vm_release_queue(client->vm);
	loonggpu_userq_resume(client);
	return ret;
}

static int userq_doorbell(struct loonggpu_client *client, u64 wptr)
{
	struct loonggpu_userq *queue = client->userq;
	struct loonggpu_device *ldev = client->ldev;
	int ret;

	if (!IS_ALIGNED(wptr, ALIGNMENT) || wptr >= queue->hw.size)
		return -EINVAL;
	ret = READ_ONCE(queue->error) ?: loonggpu_gpu_check(ldev) ?: begin_refresh(client) ?:
	      mutex_lock_interruptible(&ldev->userqs->lock);
	if (ret)
		return ret;

	queue->rung = true;
	queue->wptr = wptr;
	userq_ring_doorbell(ldev, queue);
	mutex_unlock(&ldev->userqs->lock);
	end_refresh(client);
	return 0;
}

static int userq_operate(struct loonggpu_client *client, union drm_loonggpu_userq *args)
{
	if (args->in.op == LOONGGPU_USERQ_OP_CREATE)
		return userq_create(client, args);
	if (!client->userq || client->userq->hw.id != args->in.queue_id)
		return -EINVAL;

	switch (args->in.op) {
	case LOONGGPU_USERQ_OP_FREE:
		userq_destroy(client);
		return 0;
	case LOONGGPU_USERQ_OP_DOORBELL:
		return userq_doorbell(client, args->in.wptr);
	default:
		return -EINVAL;
	}
}

int loonggpu_userq_ioctl(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct loonggpu_client *client = to_loonggpu_client(file);
	union drm_loonggpu_userq *args = data;
	int ret;

	if (!client->ldev->accel || !client->ldev->userqs)
		return -ENODEV;
	if (args->in.ip_type != LOONGGPU_HW_IP_COMPUTE)
		return -EINVAL;

	ret = mutex_lock_interruptible(&client->vm->lock);
	if (ret)
		return ret;
	ret = userq_operate(client, args);
	mutex_unlock(&client->vm->lock);
	return ret;
}

void loonggpu_userq_close(struct loonggpu_client *client)
{
	guard(mutex)(&client->vm->lock);
	if (client->userq)
		userq_destroy(client);
}

int loonggpu_userqs_init(struct loonggpu_device *ldev)
{
	struct loonggpu_userqs *userqs = drmm_kzalloc(&ldev->drm, sizeof(*userqs), GFP_KERNEL);

	if (!userqs)
		return -ENOMEM;
	spin_lock_init(&userqs->fault_lock);
	ldev->userqs = userqs;
	return drmm_mutex_init(&ldev->drm, &userqs->lock);
}
