/* SPDX-License-Identifier: MIT */
/*
 * libloonggpu: compute kernels, on LG200 and later. The conventions are those of
 * lgpu.h, except that one thread uses a queue at a time.
 *
 * A wave starts with the kernel descriptor's address in s[4:5], the arguments'
 * in s[6:7], its workgroup's id in s11 to s13, its local ids in v0 to v2, and its
 * live lanes in p0.
 */
#ifndef LGPU_COMPUTE_H
#define LGPU_COMPUTE_H

#include <stddef.h>
#include <stdint.h>

#include "loonggpu-encode/launch.h"

#ifdef __cplusplus
extern "C" {
#endif

struct lgpu_bo;
struct lgpu_device;
struct lgpu_job;
struct lgpu_kernel;
struct lgpu_queue;

/*
 * Copies flat words, as loonggpu-as writes them; with --header it gives the resources too.
 * Register counts are raised to the presets. -EINVAL if they are too small for the code.
 */
int lgpu_kernel_create(struct lgpu_device *device, const void *code, size_t size,
		       const struct lgpu_resources *resources, struct lgpu_kernel **kernel);
void lgpu_kernel_free(struct lgpu_kernel *kernel);

/*
 * Adds a kernel to a job of LOONGGPU_HW_IP_DISPATCH (else -EINVAL). It starts when
 * the job's earlier ones have ended, and sees their results. @arguments are copied
 * (-E2BIG beyond LGPU_MAX_ARGUMENT_BYTES), and the job keeps the kernel. Name the
 * buffers that it uses with lgpu_job_use(). An empty grid runs nothing.
 */
int lgpu_job_dispatch(struct lgpu_job *job, struct lgpu_kernel *kernel,
		      const struct lgpu_grid *grid, const void *arguments, size_t size);

/*
 * A queue runs kernels without fences, and in no order against jobs.
 *
 * @ring_size is a power of two from 4 KiB to 1 MiB, or 0 for the largest.
 * -ENODEV: the GPU has no compute units. -EOPNOTSUPP: the driver has no user
 * queues. -EBUSY: this device object has a queue.
 */
int lgpu_queue_create(struct lgpu_device *device, uint32_t ring_size, struct lgpu_queue **queue);
/* A running kernel gets the driver's lockup_timeout to end, and then costs a GPU reset. */
void lgpu_queue_free(struct lgpu_queue *queue);

/*
 * Starts a kernel, after waiting for the queue's previous one: silicon has never
 * been tried with two in flight. @arguments are copied. The queue keeps the kernel
 * and @bos, which are the buffers that it uses, until it has ended.
 */
int lgpu_queue_dispatch(struct lgpu_queue *queue, struct lgpu_kernel *kernel,
			const struct lgpu_grid *grid, const void *arguments, size_t size,
			struct lgpu_bo *const *bos, uint32_t count);
/*
 * Waits for the latest kernel. -EBUSY if time runs out. After any other error the
 * queue is of no further use: -EFAULT if its kernel faulted, -ETIME if the driver
 * gave up on it, -ECANCELED if another's failure took it along, -ENODEV if the GPU is lost.
 */
int lgpu_queue_wait(struct lgpu_queue *queue, uint64_t timeout);

/* For callers that keep their own ring: builds the padded stream, and the kernel descriptor. */
int lgpu_dispatch_encode(const struct lgpu_dispatch *dispatch, uint32_t *stream,
			 uint32_t *descriptor);

#ifdef __cplusplus
}
#endif

#endif
