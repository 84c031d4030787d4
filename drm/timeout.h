/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_TIMEOUT_H
#define LOONGGPU_TIMEOUT_H

#include <linux/sched.h>

#include <drm/drm_utils.h>

/* The time left until an ioctl's deadline; 0 polls. */
static inline long loonggpu_timeout_jiffies(u64 deadline_ns)
{
	return deadline_ns > S64_MAX ? MAX_SCHEDULE_TIMEOUT :
				       drm_timeout_abs_to_jiffies(deadline_ns);
}

#endif
