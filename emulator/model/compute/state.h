/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The compute engine's insides.
 *
 * CPIPE packets (cpipe.c) say which user queues exist. Runners (runner.c), one for
 * each worker thread, read the queues (queue.c) and run workgroups. One lock guards
 * everything here; a runner drops it only while the workgroup in its hands runs.
 */
#ifndef LGM_COMPUTE_STATE_H
#define LGM_COMPUTE_STATE_H

#include <pthread.h>

#include "compute/kernel.h"
#include "hw/cpipe.h"
#include "hw/mmu.h"

#define LGM_KERNELS		4
#define LGM_PROCESSES		64
#define LGM_COMPUTE_SPACES	(LGPU_LG2_VMIDS - LGPU_VMID_FIRST_COMPUTE)

struct lgm_process {
	bool mapped;
	unsigned int pasid;
	uint64_t directory;
};

/* A compute VMID. It keeps its process, and so its TLB, until another needs it. */
struct lgm_space {
	struct lgm_process process;
	unsigned int users;
};

struct lgm_queue {
	bool mapped;
	uint32_t mqd[LGPU_MQD_DWORDS];
	struct lgm_process process;	/* not mapped if the queue is never to run */
	bool rung;			/* the write position is to be read */
	bool leaving;			/* to be unmapped at the end of its dispatch */
	struct lgm_space *space;	/* while it has work */

	/* In dwords. @consumed moves only between dispatches, where work can resume. */
	bool positions_known;
	uint32_t position, end, consumed, published;

	/* The dispatch that is being read. */
	bool open, launched;
	struct lgm_kernel *kernel;	/* while it runs */
	uint64_t picked_up, started, ended;
};

struct lgm_runner {
	struct lgm_task task;
	struct lgm_compute *compute;
	/* Its own decoded code for each kernel slot, and the launch that it belongs to. */
	struct lgm_program *programs[LGM_KERNELS];
	uint64_t serials[LGM_KERNELS];
};

struct lgm_compute {
	struct lgm_gpu *gpu;
	const struct lgm_log *log;
	pthread_mutex_t lock;
	struct lgm_compute_options options;
	uint64_t launches;
	/* By queue slot. Each stays as the slot's last stream left it, whoever wrote that. */
	uint32_t launch_registers[LGPU_CPIPE_QUEUES][LGPU_LAUNCH_REGISTERS];

	/* A reset clears this much. */
	struct {
		bool down;		/* after a fault nothing runs, as on silicon */
		struct lgm_process processes[LGM_PROCESSES];
		struct lgm_space spaces[LGM_COMPUTE_SPACES];
		struct lgm_queue queues[LGPU_CPIPE_QUEUES];
		struct lgm_kernel kernels[LGM_KERNELS];
		struct lgm_sp sps[LGM_MAX_SPS];
		struct lgm_seat *waiting, *last_waiting;
		/* Whose turn it is. */
		unsigned int next_queue, next_kernel, next_sp;
		bool admit_first;
	} live;

	unsigned int runner_count;
	struct lgm_runner runners[];
};

/* cpipe.c */
extern const struct lgm_packet_type lgm_cpipe_packets[];
void lgm_cpipe_doorbell(void *engine, uint32_t slot, uint64_t value);

/* queue.c. Takes each queue as far as it can go for now. True if calling again would do more. */
bool lgm_queues_advance(struct lgm_compute *compute, struct lgm_port *port);
void lgm_queue_remove(struct lgm_queue *queue);

/* runner.c */
enum lgm_slice lgm_runner_slice(struct lgm_task *task, struct lgm_port *port);

#endif
