/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the rig's machine, mappings and driver share. */
#ifndef LGM_RIG_STATE_H
#define LGM_RIG_STATE_H

#include <pthread.h>

#include "loonggpu-model/rig.h"

#define LGM_RIG_ERROR_BYTES 512

struct lgm_rig_memory {
	uint8_t *cpu;
	uint64_t physical;
	uint64_t size;
	uint64_t used;
};

struct lgm_rig_ring {
	struct lgm_rig_buffer buffer;
	uint64_t address;
};

struct lgm_rig {
	const struct lgm_board *board;
	struct lgm_gpu *gpu;
	unsigned int page_shift;
	struct lgm_rig_memory memory[LGM_RIG_VRAM + 1];

	struct lgm_rig_buffer gart;
	uint64_t gart_used;
	struct lgm_rig_buffer interrupt_ring;
	struct lgm_rig_ring rings[LGM_PIPES];

	struct lgm_log log;
	pthread_mutex_t error_lock;	/* workers log too */
	unsigned int errors;
	char last_error[LGM_RIG_ERROR_BYTES];
	char returned_error[LGM_RIG_ERROR_BYTES];
};

uint64_t lgm_rig_now_ns(void);

/* Allocates the GART. The other two give the geometry words for the rig's page size. */
bool lgm_rig_init_mappings(struct lgm_rig *rig);
uint32_t lgm_rig_gart_geometry(const struct lgm_rig *rig);
uint32_t lgm_rig_client_geometry(const struct lgm_rig *rig);

/* Allocates the rings. */
bool lgm_rig_init_driver(struct lgm_rig *rig);

#endif
