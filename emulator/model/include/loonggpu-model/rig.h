/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A GPU with no virtual machine around it: some RAM, and just enough of a driver
 * to boot it, map buffers and feed its rings, all through the real registers.
 * Unit tests and the simulator run on this. One thread uses a rig at a time.
 */
#ifndef LOONGGPU_MODEL_RIG_H
#define LOONGGPU_MODEL_RIG_H

#include "loonggpu-model/gpu.h"
#include "loonggpu-model/pipe-id.h"

/* Where the rig's memories lie on its bus. */
#define LGM_RIG_VRAM_BAR	0x1000000000ULL
#define LGM_RIG_RAM_BASE	0x2000000000ULL

struct lgm_rig;

struct lgm_rig_config {
	const struct lgm_board *board;
	unsigned int threads;
	unsigned int page_shift;	/* 12 or 14; 0 means 14 */
	uint64_t ram_size;		/* 0 means 64 MiB; untouched pages cost nothing */
	uint64_t vram_size;		/* likewise */
	struct lgm_log log;		/* optional; guest errors are counted either way */
};

enum lgm_rig_domain { LGM_RIG_RAM, LGM_RIG_VRAM };

/* Contiguous, zeroed, whole pages. It lasts as long as the rig. */
struct lgm_rig_buffer {
	void *cpu;		/* NULL if memory ran out */
	uint64_t physical;	/* as a page-table entry holds it */
	uint64_t size;
};

/* A vector from the interrupt ring, in either generation's format. */
struct lgm_rig_vector {
	unsigned int source, vmid, pasid;
	uint32_t data[2];
};

/* A GPU at power-on, or NULL if memory ran out. */
struct lgm_rig *lgm_rig_create(const struct lgm_rig_config *config);
void lgm_rig_destroy(struct lgm_rig *rig);
struct lgm_gpu *lgm_rig_gpu(struct lgm_rig *rig);

/* Uploads firmware and starts the MMU, the interrupt ring and every pipe. Also recovers. */
void lgm_rig_boot(struct lgm_rig *rig);

/* Registers of the command block, and its mailbox. */
uint32_t lgm_rig_read(struct lgm_rig *rig, uint32_t reg);
void lgm_rig_write(struct lgm_rig *rig, uint32_t reg, uint32_t value);
/* Returns false if the firmware gives no answer. */
bool lgm_rig_command(struct lgm_rig *rig, uint32_t command, uint64_t arguments);

struct lgm_rig_buffer lgm_rig_alloc(struct lgm_rig *rig, enum lgm_rig_domain domain,
				    uint64_t size);
/* Maps @buffer in VMID 0 and returns its address there, or 0 if the GART is full. */
uint64_t lgm_rig_map_gart(struct lgm_rig *rig, const struct lgm_rig_buffer *buffer);
/* Returns the physical address of an empty client page directory, or 0. */
uint64_t lgm_rig_directory(struct lgm_rig *rig);
/* @flags are LGPU_PTE_* bits; 0 unmaps. Flushes no TLB. False if VRAM for tables ran out. */
bool lgm_rig_map(struct lgm_rig *rig, uint64_t directory, uint64_t address,
		 const struct lgm_rig_buffer *buffer, uint64_t flags);
/* Points @vmid at @directory and flushes it. */
void lgm_rig_bind(struct lgm_rig *rig, unsigned int vmid, uint64_t directory);
void lgm_rig_flush(struct lgm_rig *rig, unsigned int vmid);

/* Appends to a pipe's ring and moves its write cursor. False if there is no room. */
bool lgm_rig_submit(struct lgm_rig *rig, enum lgm_pipe_id pipe, const uint32_t *words,
		    unsigned int count);
/* Lets the GPU work until it can get no further. False if it is still going at the time-out. */
bool lgm_rig_settle(struct lgm_rig *rig, unsigned int timeout_ms);

/* Takes the oldest vector off the interrupt ring. False if it is empty. */
bool lgm_rig_take_vector(struct lgm_rig *rig, struct lgm_rig_vector *vector);

unsigned int lgm_rig_guest_errors(struct lgm_rig *rig);
/* The latest guest error, or "". Valid until the next call. */
const char *lgm_rig_last_error(struct lgm_rig *rig);

#endif
