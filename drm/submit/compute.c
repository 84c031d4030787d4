// SPDX-License-Identifier: GPL-2.0-or-later
/**
 * DOC: Sharing the compute queues
 *
 * Compute jobs and user queues both come here as work in a lane, and lanes take
 * turns on the four hardware queues. The firmware removes queues by PASID, so a
 * file has one turn at a time.
 *
 * A turn fills the file's ring with whole dispatches, maps it, and ends with an
 * unmap that the firmware acknowledges in memory that no client can reach. Only
 * that shows that the work has left the cores. The firmware's read position,
 * which a kernel can overwrite, says when to ask, and how much of its own work
 * the file is not to run again.
 *
 * No wave can be pre-empted, so an unmap holds up the management ring until the
 * running kernel ends. Nothing else is sent meanwhile, which keeps it clear who
 * is to blame. A turn has no time limit until somebody waits for it.
 *
 * A turn also needs the shader cores, and is ended when another user waits for them.
 * It begins only while none of its file's draws and blits runs; see gate.c.
 *
 * No interrupt is known for any of this, so a worker polls while a turn lasts.
 * Fences wait for it: nothing here allocates memory or takes a reservation.
 */

#include <linux/dma-fence.h>

#include <drm/drm_managed.h>
#include <drm/drm_print.h>
#include <drm/drm_util.h>

#include "client.h"
#include "coredump.h"
#include "fault.h"
#include "irq.h"
#include "load.h"
#include "mem/mmu.h"
#include "params.h"
#include "recovery.h"
#include "scrub/scrub.h"
#include "submit/compute.h"
#include "submit/cpipe.h"
#include "submit/gate.h"

#define ENGINE_NAME	"compute"
#define POLL_MIN_NS	(20 * NSEC_PER_USEC)
#define POLL_MAX_NS	(10 * NSEC_PER_MSEC)
/* How long a lane waits before a turn is cut short for it. Also the worth of a priority level. */
#define SLICE_MS	50
/* The least time that the firmware gets for an unmap. */
#define UNMAP_MS	500
/* How long new draws are held back for older ones to end, which may be polling for them. */
#define DRAIN_MS	500
#define NEVER		KTIME_MAX

/**
 * struct turn - a hardware queue, and the work that holds it
 * @lane: whose turn it is, or NULL. Changing it takes both locks, and either keeps it.
 * @work: the lane's oldest
 * @error: what the work will end with at the reset, or 0; set under the spinlock
 * @hw: what the firmware is told
 * @span: the part of the work that is in the ring
 * @reached: the furthest end of a dispatch that the read position has shown
 * @mapped: the firmware may be running it
 * @evicted: it is to leave at the end of the running dispatch
 * @token: the answer that it waits for from the firmware, or 0
 * @began: when it got the queue
 * @charged: up to when its file has been charged; under &loonggpu_compute.fault_lock
 * @awaited: since when others may have been waiting for its file's fences, or NEVER.
 *	It is set back by &loonggpu_work.awaited_ns.
 * @wanted: since when it has kept anybody waiting, or NEVER
 */
struct turn {
	struct loonggpu_lane *lane;
	struct loonggpu_work *work;
	int error;
	struct loonggpu_cpipe_queue hw;
	struct loonggpu_span span;
	u32 reached;
	bool mapped;
	bool evicted;
	u64 token;
	ktime_t began;
	ktime_t charged;
	ktime_t awaited;
	ktime_t wanted;
};

/**
 * struct loonggpu_compute - the compute engine
 * @ldev: the device
 * @queue: runs @poller
 * @poller: looks after the turns for as long as there are any
 * @events: woken for @kicked, and when a turn ends
 * @kicked: there is news for @poller
 * @fault_lock: lets the interrupt handler and fdinfo look at @turns
 * @down: the firmware will answer nothing before a reset
 * @lock: guards what follows and the management ring; taken inside reservations, and by a reset
 * @running: the GPU has started, and is not being stopped
 * @lost: it never will again
 * @waiting: lanes that have work and no turn
 * @turns: by hardware queue
 * @pause_ns: the time until the next poll
 * @answered: when the firmware last gave an answer, or was asked with none outstanding
 * @last_client: &loonggpu_client.id of the last to be mapped, or 0
 * @last_tlb_seq: its &loonggpu_client.tlb_seq then
 */
struct loonggpu_compute {
	struct loonggpu_device *ldev;
	struct workqueue_struct *queue;
	struct work_struct poller;
	wait_queue_head_t events;
	bool kicked;
	spinlock_t fault_lock; /* see above */
	bool down;

	struct mutex lock; /* see above */
	bool running;
	bool lost;
	struct list_head waiting;
	struct turn turns[LOONGGPU_HW_QUEUES];
	u64 pause_ns;
	ktime_t answered;
	u64 last_client;
	s64 last_tlb_seq;
};

#define for_each_hw_queue(pos, compute)					\
	for (struct turn *(pos) = (compute)->turns;			\
	     (pos) < (compute)->turns + LOONGGPU_HW_QUEUES; (pos)++)
#define for_each_turn(pos, compute) for_each_hw_queue(pos, compute) for_each_if((pos)->lane)

/* Has the worker look at things now. From any context. */
void loonggpu_compute_wake(struct loonggpu_device *ldev)
{
	struct loonggpu_compute *compute = ldev->compute;

	WRITE_ONCE(compute->kicked, true);
	wake_up_all(&compute->events);
	queue_work(compute->queue, &compute->poller);
}

static void compute_kick(struct loonggpu_compute *compute)
{
	lockdep_assert_held(&compute->lock);

	if (!compute->running)
		return;
	compute->pause_ns = POLL_MIN_NS;
	loonggpu_compute_wake(compute->ldev);
}

/* Passes on the result of a call to the firmware, and asks for a reset if it failed. */
static int compute_check(struct loonggpu_compute *compute, int ret)
{
	if (ret < 0) {
		WRITE_ONCE(compute->down, true);
		loonggpu_recovery_request(compute->ldev);
	}
	return ret;
}

/* The firmware does not say which VMID it has given to whom. */
static int compute_flush_tlbs(struct loonggpu_device *ldev)
{
	int ret = 0;

	for (unsigned int vmid = LGPU_VMID_FIRST_COMPUTE; !ret && vmid < LGPU_LG2_VMIDS; vmid++)
		ret = loonggpu_mmu_flush(ldev, vmid);
	return ret;
}

/* Returns once the file's kernels can no longer use what its page tables held before. */
void loonggpu_compute_flush_tlb(struct loonggpu_client *client)
{
	/* Either this sees the turn, or turn_map() sees the new tlb_seq. */
	smp_mb();
	if (READ_ONCE(client->computing) && compute_flush_tlbs(client->ldev))
		loonggpu_recovery_wait(client->ldev);
}

static struct loonggpu_work *lane_oldest(struct loonggpu_lane *lane)
{
	return list_first_entry_or_null(&lane->works, struct loonggpu_work, link);
}

/* Puts the lane at the back of the line if it has work, and else takes it out. */
static void lane_line_up(struct loonggpu_compute *compute, struct loonggpu_lane *lane)
{
	if (!lane->client->starting)
		loonggpu_gate_open(&lane->client->gate);
	list_del_init(&lane->link);
	if (!lane_oldest(lane))
		return;
	loonggpu_cores_release(compute->ldev, &lane_oldest(lane)->claim);
	lane->since = ktime_get();
	list_add_tail(&lane->link, &compute->waiting);
}

/* The lane may be gone afterwards, if that was its last work. */
static void lane_end_oldest(struct loonggpu_compute *compute, struct loonggpu_lane *lane, int error)
{
	struct loonggpu_work *work = lane_oldest(lane);

	loonggpu_cores_release(compute->ldev, &work->claim);
	list_del(&work->link);
	lane_line_up(compute, lane);
	work->ops->end(work, error);
}

static void turn_blame(struct turn *turn, int error)
{
	WRITE_ONCE(turn->error, turn->error ?: error);
	turn->work->ops->blame(turn->work, turn->error);
}

static void turn_hang(struct loonggpu_compute *compute, struct turn *turn, long limit)
{
	loonggpu_fault_log_hang(compute->ldev, ENGINE_NAME, turn->lane->client, limit);
	if (turn->token)
		WRITE_ONCE(compute->down, true);
	scoped_guard(spinlock_irq, &compute->fault_lock)
		turn_blame(turn, -ETIME);
	loonggpu_recovery_request(compute->ldev);
}

static void turn_charge(struct loonggpu_compute *compute, struct turn *turn)
{
	ktime_t now = ktime_get();

	lockdep_assert_held(&compute->fault_lock);
	atomic64_add(ktime_sub(now, turn->charged),
		     &turn->lane->client->busy_ns[LOONGGPU_ENGINE_COMPUTE]);
	turn->charged = now;
}

/* A job's clock goes on from where it stopped, since a client can have it run again and again. */
static void turn_set_awaited(struct turn *turn, bool awaited, ktime_t now)
{
	if (turn->awaited != NEVER && turn->lane == &turn->lane->client->job_lane)
		turn->work->awaited_ns = ktime_sub(now, turn->awaited);
	if (!awaited)
		turn->awaited = NEVER;
	else if (turn->awaited == NEVER)
		turn->awaited = ktime_sub(now, turn->work->awaited_ns);
}

/* Returns whether a dispatch is newly seen to have ended. None is ever taken back. */
static bool turn_look(struct turn *turn)
{
	u32 before = turn->reached;

	if (turn->mapped)
		turn->reached = loonggpu_compute_ring_reached(turn->lane->client->compute_ring,
							      &turn->span, before);
	return turn->reached != before;
}

static int turn_map(struct loonggpu_compute *compute, struct turn *turn)
{
	struct loonggpu_client *client = turn->lane->client;
	s64 tlb_seq;
	int ret = 0;

	WRITE_ONCE(turn->mapped, true);
	/* Pairs with loonggpu_compute_flush_tlb(). */
	smp_mb();
	tlb_seq = atomic64_read(&client->tlb_seq);
	if (compute->last_client != client->id || compute->last_tlb_seq != tlb_seq)
		ret = compute_flush_tlbs(compute->ldev);
	compute->last_client = client->id;
	compute->last_tlb_seq = tlb_seq;

	return ret ?: loonggpu_cpipe_map(compute->ldev, &turn->hw) ?:
	       loonggpu_cpipe_doorbell(compute->ldev, &turn->hw, turn->span.ring_bytes);
}

/* The one place where work is admitted to the cores. */
static void turn_begin(struct loonggpu_compute *compute, struct turn *turn,
		       struct loonggpu_lane *lane)
{
	struct loonggpu_work *work = lane_oldest(lane);
	struct loonggpu_client *client = lane->client;
	ktime_t now = ktime_get();

	list_del_init(&lane->link);
	WRITE_ONCE(lane->has_turn, true);
	WRITE_ONCE(client->computing, true);
	client->starting = true;
	scoped_guard(spinlock_irq, &compute->fault_lock) {
		*turn = (struct turn) {
			.lane = lane, .work = work, .reached = work->done,
			.hw = { .id = turn - compute->turns, .pasid = client->pasid,
				.directory = client->directory },
			.began = now, .charged = now, .awaited = NEVER, .wanted = NEVER,
		};
	}
	loonggpu_load_change(compute->ldev, now, 1);
	compute->pause_ns = POLL_MIN_NS;

	turn->span = loonggpu_compute_ring_fill(client->compute_ring, &work->stream, work->done,
						&turn->hw);
	if (turn->span.start == turn->span.end)
		turn->reached = turn->span.end;
	else
		compute_check(compute, turn_map(compute, turn));
}

/* The one place where work is known to have left them: the firmware has let go, or is halted. */
static void turn_end(struct loonggpu_compute *compute, struct turn *turn, bool finished)
{
	struct loonggpu_lane *lane = turn->lane;
	struct loonggpu_work *work = turn->work;
	ktime_t now = ktime_get();
	int error;

	turn_set_awaited(turn, false, now);
	loonggpu_load_change(compute->ldev, now, -1);
	scoped_guard(spinlock_irq, &compute->fault_lock) {
		turn_charge(compute, turn);
		error = turn->error;
		turn->lane = NULL;
	}
	lane->client->starting = false;
	WRITE_ONCE(lane->client->computing, false);
	WRITE_ONCE(lane->has_turn, false);
	wake_up_all(&compute->events);

	if (!error) {
		work->done = turn->reached;
		if (work->ops->advance)
			work->ops->advance(work);
	}
	if (error || finished)
		lane_end_oldest(compute, lane, error);
	else
		lane_line_up(compute, lane);
}

/* The turn whose answer is the next to come, or NULL. */
static struct turn *compute_first_asked(struct loonggpu_compute *compute)
{
	struct turn *first = NULL;

	for_each_turn(turn, compute)
		if (turn->token && (!first || turn->token < first->token))
			first = turn;
	return first;
}

static int turn_ask(struct loonggpu_compute *compute, struct turn *turn)
{
	ktime_t now = ktime_get();

	if (!compute_first_asked(compute))
		compute->answered = now;
	turn->wanted = min(turn->wanted, now);
	compute->pause_ns = POLL_MIN_NS;
	return loonggpu_cpipe_ask(compute->ldev, &turn->token);
}

/* Nothing of the turn is on the cores. */
static void turn_conclude(struct loonggpu_compute *compute, struct turn *turn)
{
	struct loonggpu_work *work = turn->work;
	bool finished = turn->reached == work->stream.dwords;
	int ret = finished && work->ops->conclude ? work->ops->conclude(work) : 0;

	if (ret)
		compute_check(compute, ret < 0 ? ret : turn_ask(compute, turn));
	else
		turn_end(compute, turn, finished);
}

static void turn_leave(struct loonggpu_compute *compute, struct turn *turn)
{
	if (turn->mapped)
		compute_check(compute, loonggpu_cpipe_unmap(compute->ldev, &turn->hw) ?:
				       turn_ask(compute, turn));
	else
		turn_conclude(compute, turn);
}

/* Acts on the firmware's answers, and returns the turn that still waits for one, or NULL. */
static struct turn *compute_take_answers(struct loonggpu_compute *compute)
{
	struct turn *turn;

	while ((turn = compute_first_asked(compute)) &&
	       loonggpu_cpipe_has_answered(compute->ldev, turn->token)) {
		/* No work is seen to finish ahead of the report of its fault. */
		loonggpu_irq_poll(compute->ldev);
		if (READ_ONCE(compute->down))
			break;

		compute->answered = ktime_get();
		turn->token = 0;
		if (turn->mapped) {
			turn_look(turn);
			WRITE_ONCE(turn->mapped, false);
			turn_conclude(compute, turn);
		} else {
			turn_end(compute, turn, true);
		}
	}
	return turn;
}

/*
 * Whether only the lack of a hardware queue holds a waiting lane up. Asks for the
 * cores, and closes the gate until compute_review_gates().
 */
static bool lane_is_ready(struct loonggpu_lane *lane)
{
	struct loonggpu_work *work = lane_oldest(lane);

	if (lane->client->computing || atomic_read(&lane->pauses))
		return false;
	if (work->is_scrub)
		return true;
	return loonggpu_cores_ask(lane->client->ldev, &work->claim, work->user) &&
	       loonggpu_gate_close(&lane->client->gate);
}

/* Only this thread lets offers lapse, so a lane that was ready does not have to wait. */
static int lane_begin(struct loonggpu_lane *lane)
{
	struct loonggpu_work *work = lane_oldest(lane);

	if (work->is_scrub)
		return 0;
	return loonggpu_cores_take(lane->client->ldev, &work->claim, work->user, NULL) ?:
	       work->ops->begin(work);
}

static ktime_t lane_due(struct loonggpu_lane *lane)
{
	return ktime_add_ms(lane->since, lane_oldest(lane)->level * SLICE_MS);
}

static struct loonggpu_lane *compute_next_lane(struct loonggpu_compute *compute)
{
	struct loonggpu_lane *lane, *next = NULL;

	list_for_each_entry(lane, &compute->waiting, link) {
		/* The list is in order of arrival, so no later one is due sooner. */
		if (next && lane->since >= lane_due(next))
			break;
		if (lane_is_ready(lane) && (!next || lane_due(lane) < lane_due(next)))
			next = lane;
	}
	return next;
}

static bool compute_is_healthy(struct loonggpu_compute *compute)
{
	return !READ_ONCE(compute->down) && !loonggpu_recovery_is_requested(compute->ldev);
}

static void compute_add_scrub(struct loonggpu_compute *compute)
{
	struct loonggpu_lane *lane;
	struct loonggpu_work *work = loonggpu_scrub_prepare(compute->ldev, &lane);

	list_add_tail(&work->link, &lane->works);
	lane_line_up(compute, lane);
}

static void compute_admit(struct loonggpu_compute *compute)
{
	for_each_hw_queue(turn, compute) {
		while (!turn->lane && compute_is_healthy(compute)) {
			struct loonggpu_lane *lane = compute_next_lane(compute);
			int error;

			if (!lane)
				return;
			error = lane_begin(lane);
			if (error)
				lane_end_oldest(compute, lane, error);
			else
				turn_begin(compute, turn, lane);
		}
	}
}

/* Whether anybody but the file itself may be waiting for its jobs. */
static bool jobs_are_awaited(struct loonggpu_client *client)
{
	return lane_oldest(&client->job_lane) &&
	       (READ_ONCE(client->fences_public) || READ_ONCE(client->jobs_hold_memory) ||
		atomic_read(&client->job_waiters));
}

/* Works out since when the turn has kept anybody waiting. @next is left without a queue. */
static void turn_weigh(struct turn *turn, struct loonggpu_lane *next, ktime_t now)
{
	turn_set_awaited(turn, jobs_are_awaited(turn->lane->client), now);
	turn->wanted = min(turn->awaited, next ? max(next->since, turn->began) : NEVER);
	if (turn->work->is_scrub)
		turn->wanted = turn->began;
}

/* Ends the turn as hung if it has kept somebody waiting for too long. */
static void turn_check_time(struct loonggpu_compute *compute, struct turn *turn, ktime_t now)
{
	long limit = msecs_to_jiffies(READ_ONCE(loonggpu_params.lockup_timeout));

	/* Whoever evicts a turn has to get an answer. */
	for_each_turn(other, compute)
		if (other->evicted && turn->token)
			limit = loonggpu_patience();

	if (turn->work->is_scrub)
		limit = msecs_to_jiffies(LOONGGPU_DEFAULT_TIMEOUT_MS);

	if (limit && turn->wanted != NEVER &&
	    ktime_ms_delta(now, turn->wanted) >= jiffies_to_msecs(limit))
		turn_hang(compute, turn, limit);
}

/* Whether another user has waited long enough for the cores, and the turn has had a chance. */
static bool turn_must_hand_over(struct loonggpu_compute *compute, struct turn *turn, ktime_t now)
{
	ktime_t since = max(loonggpu_cores_wanted_since(compute->ldev), turn->began);

	return !turn->work->is_scrub && since <= ktime_sub_ms(now, SLICE_MS);
}

/* With no answer outstanding: asks for the queues that are done with, or are needed. */
static void compute_review(struct loonggpu_compute *compute, ktime_t now)
{
	struct loonggpu_lane *next = compute_next_lane(compute);
	bool cut = next && ktime_ms_delta(now, next->since) >= SLICE_MS;
	struct turn *longest = NULL;
	bool leaving = false;

	for_each_turn(turn, compute) {
		/* If one of its kernels has just ended, the next may be short too. */
		bool yields = turn_look(turn) && cut && !leaving &&
			      ktime_ms_delta(now, turn->began) >= SLICE_MS;

		turn_weigh(turn, next, now);
		if (turn->reached == turn->span.end || turn->evicted || yields ||
		    turn_must_hand_over(compute, turn, now)) {
			turn_leave(compute, turn);
			leaving = true;
		}
	}

	for_each_turn(turn, compute) {
		if (turn->token)
			continue;
		/* A queue that is being given up serves whoever waits for one. */
		if (leaving)
			turn_weigh(turn, NULL, now);
		if (!longest || turn->wanted < longest->wanted ||
		    (turn->wanted == longest->wanted && turn->began < longest->began))
			longest = turn;
	}
	if (longest)
		turn_check_time(compute, longest, now);
}

/* Opens the gates that need not stay closed. Returns whether any held a waiting lane up. */
static bool compute_review_gates(struct loonggpu_compute *compute, ktime_t now)
{
	struct loonggpu_lane *lane;
	bool any = false;

	for_each_turn(turn, compute) {
		struct loonggpu_client *client = turn->lane->client;

		if (!client->starting)
			continue;
		if (loonggpu_compute_ring_has_begun(client->compute_ring)) {
			client->starting = false;
			loonggpu_gate_open(&client->gate);
		} else if (!compute_first_asked(compute) && compute_is_healthy(compute) &&
			   ktime_ms_delta(now, turn->began) >= LOONGGPU_DEFAULT_TIMEOUT_MS) {
			turn_hang(compute, turn, msecs_to_jiffies(LOONGGPU_DEFAULT_TIMEOUT_MS));
		}
	}

	list_for_each_entry(lane, &compute->waiting, link) {
		struct loonggpu_gate *gate = &lane->client->gate;

		if (!gate->closed || lane->client->starting)
			continue;
		any = true;
		/* If it has had its chance, it waits for something else. */
		if (lane->drained || ktime_ms_delta(now, gate->closed_at) >= DRAIN_MS)
			loonggpu_gate_open(gate);
	}
	return any;
}

/* Returns the time until the next poll, or 0 if there is no need for one. */
static u64 compute_poll(struct loonggpu_compute *compute)
{
	struct loonggpu_lane *lane;
	struct turn *asked;
	bool busy = false;
	ktime_t now;

	guard(mutex)(&compute->lock);
	WRITE_ONCE(compute->kicked, false);
	/* Before the answers are read, so that a delay of this thread is held against nobody. */
	now = ktime_get();
	if (!compute->running || READ_ONCE(compute->down))
		return 0;
	compute->pause_ns = min_t(u64, compute->pause_ns + compute->pause_ns / 4, POLL_MAX_NS);

	asked = compute_take_answers(compute);
	/* The reset sees to the rest, and then starts the polling again. */
	if (!compute_is_healthy(compute))
		return 0;
	if (loonggpu_cores_review(compute->ldev))
		compute_add_scrub(compute);
	list_for_each_entry(lane, &compute->waiting, link)
		lane->drained = !READ_ONCE(lane->client->gate.inside);
	if (!asked) {
		compute_admit(compute);
		compute_review(compute, now);
	} else if (ktime_ms_delta(now, compute->answered) >= UNMAP_MS) {
		turn_check_time(compute, asked, now);
	}

	for_each_turn(turn, compute)
		busy = true;
	busy = busy || compute_next_lane(compute) ||
	       loonggpu_cores_wanted_since(compute->ldev) != NEVER;
	busy |= compute_review_gates(compute, now);
	return busy ? compute->pause_ns : 0;
}

static void compute_poller(struct work_struct *work)
{
	struct loonggpu_compute *compute = container_of(work, struct loonggpu_compute, poller);

	for (;;) {
		bool cookie = dma_fence_begin_signalling();
		u64 pause_ns = compute_poll(compute);

		dma_fence_end_signalling(cookie);
		if (!pause_ns)
			return;
		/* Interruptible only so as not to count as load. */
		wait_event_interruptible_hrtimeout(compute->events, READ_ONCE(compute->kicked),
						   ns_to_ktime(pause_ns));
	}
}

void loonggpu_lane_init(struct loonggpu_lane *lane, struct loonggpu_client *client)
{
	lane->client = client;
	INIT_LIST_HEAD(&lane->works);
	INIT_LIST_HEAD(&lane->link);
}

/* Queues @work behind the lane's other work. Its end is always reported, perhaps at once. */
void loonggpu_lane_add(struct loonggpu_lane *lane, struct loonggpu_work *work)
{
	struct loonggpu_compute *compute = lane->client->ldev->compute;

	guard(mutex)(&compute->lock);
	list_add_tail(&work->link, &lane->works);
	if (compute->lost) {
		lane_end_oldest(compute, lane, -ENODEV);
	} else if (list_is_singular(&lane->works)) {
		lane_line_up(compute, lane);
		compute_kick(compute);
	}
}

/* Lets a turn run on, but begins no other until loonggpu_lane_resume(). Calls nest. */
void loonggpu_lane_defer(struct loonggpu_lane *lane)
{
	atomic_inc(&lane->pauses);
}

/* The same, but returns with the lane off the cores. A kernel that will not end costs a reset. */
void loonggpu_lane_pause(struct loonggpu_lane *lane)
{
	struct loonggpu_compute *compute = lane->client->ldev->compute;

	loonggpu_lane_defer(lane);
	if (!compute)
		return;
	scoped_guard(mutex, &compute->lock) {
		for_each_turn(turn, compute) {
			if (turn->lane == lane) {
				turn->evicted = true;
				compute_kick(compute);
			}
		}
	}
	wait_event(compute->events, !READ_ONCE(lane->has_turn));
}

void loonggpu_lane_resume(struct loonggpu_lane *lane)
{
	struct loonggpu_compute *compute = lane->client->ldev->compute;

	if (atomic_dec_return(&lane->pauses) || !compute)
		return;

	guard(mutex)(&compute->lock);
	if (!list_empty(&lane->link)) {
		lane_line_up(compute, lane);
		compute_kick(compute);
	}
}

/* Ends the work of a paused lane with -ECANCELED. */
void loonggpu_lane_cancel(struct loonggpu_lane *lane)
{
	struct loonggpu_compute *compute = lane->client->ldev->compute;

	guard(mutex)(&compute->lock);
	while (lane_oldest(lane))
		lane_end_oldest(compute, lane, -ECANCELED);
}

/* A fault may come without a PASID. Unless only one queue is mapped, nobody is guilty of that. */
void loonggpu_compute_fault(struct loonggpu_device *ldev, const struct loonggpu_fault *fault)
{
	struct loonggpu_compute *compute = ldev->compute;
	struct turn *guilty = NULL;
	unsigned int suspects = 0;

	guard(spinlock_irqsave)(&compute->fault_lock);
	WRITE_ONCE(compute->down, true);
	for_each_turn(turn, compute) {
		if (fault->pasid ? fault->pasid == turn->hw.pasid : READ_ONCE(turn->mapped)) {
			guilty = turn;
			suspects++;
		}
	}

	if (suspects == 1 && guilty->error != -EFAULT) {
		loonggpu_fault_log(ldev, fault, ENGINE_NAME, guilty->lane->client);
		turn_blame(guilty, -EFAULT);
	} else if (suspects != 1 && !loonggpu_recovery_is_requested(ldev)) {
		loonggpu_fault_log(ldev, fault, ENGINE_NAME, NULL);
	}
}

bool loonggpu_compute_is_busy(struct loonggpu_device *ldev)
{
	if (!ldev->compute)
		return false;
	guard(spinlock_irq)(&ldev->compute->fault_lock);
	for_each_turn(turn, ldev->compute)
		return true;
	return false;
}

/* Brings &loonggpu_client.busy_ns up to date for the files that hold a hardware queue. */
void loonggpu_compute_charge(struct loonggpu_device *ldev)
{
	if (!ldev->compute)
		return;
	guard(spinlock_irq)(&ldev->compute->fault_lock);
	for_each_turn(turn, ldev->compute)
		turn_charge(ldev->compute, turn);
}

/**
 * loonggpu_compute_stop() - take all queues from the firmware, which is about to be halted
 * @ldev: the device
 *
 * Work that the firmware lets go of carries on from its next dispatch afterwards.
 *
 * Return: whether it kept any, which takes a reset and loonggpu_compute_fail_started().
 */
bool loonggpu_compute_stop(struct loonggpu_device *ldev)
{
	struct loonggpu_compute *compute = ldev->compute;
	struct turn *asked;

	if (!compute)
		return false;

	guard(mutex)(&compute->lock);
	compute->running = false;
	for_each_turn(turn, compute)
		if (!READ_ONCE(compute->down) && !turn->token && !READ_ONCE(turn->error))
			turn_leave(compute, turn);

	while (!READ_ONCE(compute->down) && (asked = compute_first_asked(compute))) {
		int ret = loonggpu_cpipe_wait(ldev, asked->token, loonggpu_patience());

		if (ret == -ETIME)
			turn_hang(compute, asked, loonggpu_patience());
		if (!compute_check(compute, ret))
			compute_take_answers(compute);
	}
	return READ_ONCE(compute->down) || loonggpu_compute_is_busy(ldev);
}

/* Ends the turns that the halt cut short. No kernel of theirs runs a second time. */
void loonggpu_compute_fail_started(struct loonggpu_device *ldev)
{
	struct loonggpu_compute *compute = ldev->compute;

	if (!compute)
		return;

	guard(mutex)(&compute->lock);
	for_each_turn(turn, compute) {
		/* One that was only waiting for its answer has lost nothing. */
		if (turn->mapped && turn->reached != turn->span.end) {
			guard(spinlock_irq)(&compute->fault_lock);
			turn->error = turn->error ?: -ECANCELED;
		}
		turn_end(compute, turn, false);
	}
}

/* The GPU has started, and has no queues. */
void loonggpu_compute_start(struct loonggpu_device *ldev)
{
	struct loonggpu_compute *compute = ldev->compute;
	struct loonggpu_lane *lane;
	ktime_t now = ktime_get();

	if (!compute)
		return;

	guard(mutex)(&compute->lock);
	list_for_each_entry(lane, &compute->waiting, link)
		lane->since = now;
	compute->last_client = 0;
	compute->running = true;
	WRITE_ONCE(compute->down, false);
	compute_kick(compute);
}

/* Fails all work, present and future. The GPU must be halted. */
void loonggpu_compute_abandon(struct loonggpu_device *ldev)
{
	struct loonggpu_compute *compute = ldev->compute;
	struct loonggpu_lane *lane;

	if (!compute)
		return;
	loonggpu_compute_fail_started(ldev);

	guard(mutex)(&compute->lock);
	compute->lost = true;
	while ((lane = list_first_entry_or_null(&compute->waiting, struct loonggpu_lane, link)))
		lane_end_oldest(compute, lane, -ENODEV);
}

void loonggpu_compute_print(struct loonggpu_device *ldev, struct drm_printer *p)
{
	if (!ldev->compute)
		return;

	loonggpu_cpipe_print(ldev, p);
	loonggpu_cores_print(ldev, p);
	guard(spinlock_irq)(&ldev->compute->fault_lock);
	for_each_turn(turn, ldev->compute) {
		struct loonggpu_client *client = turn->lane->client;

		drm_printf(p, "compute queue %u: %s of %*pE[%d], PASID %u, %s, error %d\n",
			   turn->hw.id, turn->lane == &client->job_lane ? "job" : "user queue",
			   (int)strlen(client->comm), client->comm, client->pid, turn->hw.pasid,
			   READ_ONCE(turn->token) ? "leaving" : "running", turn->error);
		drm_printf(p, "  word %u of %u, read position at %#llx\n", READ_ONCE(turn->reached),
			   turn->work->stream.dwords, turn->hw.rptr_address);
	}
}

/* Prints the dispatches in the rings of guilty turns, taking their words from @room. */
void loonggpu_compute_print_guilty(struct loonggpu_device *ldev, u32 *room, struct drm_printer *p)
{
	if (!ldev->compute)
		return;

	guard(mutex)(&ldev->compute->lock);
	for_each_turn(turn, ldev->compute) {
		const u32 *words = &turn->work->stream.words[turn->span.start];
		u32 dwords = turn->span.end - turn->span.start, count = min(dwords, *room);
		u32 reached;

		if (!READ_ONCE(turn->error))
			continue;
		reached = max(turn->reached, turn->span.start);
		reached = loonggpu_compute_ring_reached(turn->lane->client->compute_ring,
							&turn->span, reached);
		drm_printf(p, "commands compute: queue %u, %u of %u words, reached %u\n",
			   turn->hw.id, count, dwords, reached - turn->span.start);
		loonggpu_coredump_print_words((__force const __le32 *)words, count, p);
		*room -= count;
	}
}

static void compute_destroy_queue(struct drm_device *drm, void *queue)
{
	destroy_workqueue(queue);
}

int loonggpu_compute_init(struct loonggpu_device *ldev)
{
	struct loonggpu_compute *compute = drmm_kzalloc(&ldev->drm, sizeof(*compute), GFP_KERNEL);
	int ret;

	if (!compute)
		return -ENOMEM;
	compute->ldev = ldev;
	INIT_WORK(&compute->poller, compute_poller);
	init_waitqueue_head(&compute->events);
	spin_lock_init(&compute->fault_lock);
	INIT_LIST_HEAD(&compute->waiting);
	ret = drmm_mutex_init(&ldev->drm, &compute->lock);
	if (ret)
		return ret;

	compute->queue = alloc_ordered_workqueue("loonggpu-compute", WQ_MEM_RECLAIM);
	if (!compute->queue)
		return -ENOMEM;
	ret = drmm_add_action_or_reset(&ldev->drm, compute_destroy_queue, compute->queue);
	if (!ret)
		ldev->compute = compute;
	return ret;
}
