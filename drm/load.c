// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * How long the GPU has been busy. Rings and compute queues say when they fill
 * and empty, which costs an idle GPU nothing.
 */

#include <drm/drm_managed.h>

#include "device.h"
#include "load.h"

/* Eight periods of 134 ms make the second over which the load is given. */
#define PERIOD_SHIFT	27
#define PERIODS		8

/**
 * struct loonggpu_load - the busy time
 * @lock: guards what follows; taken inside a ring's lock
 * @engines: how many are busy
 * @time: up to when @busy_ns counts
 * @busy_ns: time for which @engines was not zero
 * @history: @busy_ns at the start of the latest periods
 */
struct loonggpu_load {
	spinlock_t lock; /* see above */
	int engines;
	u64 time;
	u64 busy_ns;
	u64 history[PERIODS];
};

static u64 oldest_period(u64 time)
{
	return max_t(u64, time >> PERIOD_SHIFT, PERIODS - 1) - (PERIODS - 1);
}

static void load_advance(struct loonggpu_load *load, u64 now)
{
	u64 period = max((load->time >> PERIOD_SHIFT) + 1, oldest_period(now));

	/* Callers read the clock before they get the lock. */
	if (now <= load->time)
		return;
	for (; period <= now >> PERIOD_SHIFT; period++)
		load->history[period % PERIODS] =
			load->busy_ns + (load->engines ? (period << PERIOD_SHIFT) - load->time : 0);
	if (load->engines)
		load->busy_ns += now - load->time;
	load->time = now;
}

/* @engines more, or fewer, are busy from @now on. */
void loonggpu_load_change(struct loonggpu_device *ldev, ktime_t now, int engines)
{
	guard(spinlock_irqsave)(&ldev->load->lock);
	load_advance(ldev->load, now);
	ldev->load->engines += engines;
}

u64 loonggpu_load_busy_ns(struct loonggpu_device *ldev, ktime_t now)
{
	guard(spinlock_irq)(&ldev->load->lock);
	load_advance(ldev->load, now);
	return ldev->load->busy_ns;
}

/* The busy share of the last second, from 0 to LOONGGPU_LOAD_FULL. */
unsigned int loonggpu_load_recent(struct loonggpu_device *ldev)
{
	struct loonggpu_load *load = ldev->load;
	u64 first;

	guard(spinlock_irq)(&load->lock);
	load_advance(load, ktime_get());
	first = oldest_period(load->time);
	return div64_u64((load->busy_ns - load->history[first % PERIODS]) * LOONGGPU_LOAD_FULL,
			 load->time - (first << PERIOD_SHIFT));
}

int loonggpu_load_init(struct loonggpu_device *ldev)
{
	struct loonggpu_load *load = drmm_kzalloc(&ldev->drm, sizeof(*load), GFP_KERNEL);

	if (!load)
		return -ENOMEM;
	spin_lock_init(&load->lock);
	ldev->load = load;
	return 0;
}
