/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_TIMEOUT_H
#define LOONGGPU_TIMEOUT_H

#include <linux/ktime.h>
#include <linux/sched.h>

#include "compat.h"

/* The time left until an ioctl's deadline; 0 polls. */
static inline long loonggpu_timeout_jiffies(u64 deadline_ns)
{
	return deadline_ns > S64_MAX ? MAX_SCHEDULE_TIMEOUT :
				       drm_timeout_abs_to_jiffies(deadline_ns);
}

/*
 * Whether a wait that returned @left is to be repeated. Part of the current
 * jiffy is always over, so the jiffies can run out before the deadline.
 */
static inline bool loonggpu_timeout_was_early(long left, u64 deadline_ns)
{
	return !left && ktime_get_ns() < deadline_ns;
}

#endif
