/* SPDX-License-Identifier: MIT */
/* For tests of libloonggpu: the device under test, and shorthand that asserts success. */
#ifndef IGT_LGPU_H
#define IGT_LGPU_H

#include <lgpu.h>

#include "igt.h"

struct lgpu_device *igt_lgpu_open(void);
struct lgpu_context *igt_lgpu_context(struct lgpu_device *device);
struct lgpu_job *igt_lgpu_job(struct lgpu_context *context, uint32_t engine);
/* Maps the buffer too, if there is a @memory. */
struct lgpu_bo *igt_lgpu_bo(struct lgpu_device *device, uint64_t size, uint32_t domains,
			    uint32_t **memory);
/* Submits, waits, and resets the job whatever the outcome. */
int igt_lgpu_try_run(struct lgpu_job *job);
#define igt_lgpu_run(job) igt_assert_ok(igt_lgpu_try_run(job))

#endif
