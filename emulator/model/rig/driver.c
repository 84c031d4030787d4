// SPDX-License-Identifier: GPL-2.0-or-later
/* The rig's use of the registers. */
#include <sched.h>
#include <string.h>

#include <loonggpu-encode/field.h>

#include "core/pipe.h"
#include "hw/cp.h"
#include "hw/ih.h"
#include "hw/mailbox.h"
#include "hw/mmu.h"
#include "hw/pci.h"
#include "rig/state.h"

#define NS_PER_MS		1000000ULL
#define SLICES_PER_CLOCK_READ	16

#define MMU_COMMAND(rig, name) (is_lg1(rig) ? LGPU_LG1_CMD_MMU_##name : LGPU_LG2_CMD_MMU_##name)

static bool is_lg1(const struct lgm_rig *rig)
{
	return rig->board->family->generation == 1;
}

static uint32_t command_block(const struct lgm_rig *rig)
{
	return rig->board->family->discrete ? LGPU_LG210_CP_OFFSET : 0;
}

uint32_t lgm_rig_read(struct lgm_rig *rig, uint32_t reg)
{
	return lgm_gpu_read(rig->gpu, command_block(rig) + reg, sizeof(uint32_t));
}

void lgm_rig_write(struct lgm_rig *rig, uint32_t reg, uint32_t value)
{
	lgm_gpu_write(rig->gpu, command_block(rig) + reg, value, sizeof(value));
}

static void write_pair(struct lgm_rig *rig, uint32_t reg, uint64_t value)
{
	lgm_rig_write(rig, reg, (uint32_t)value);
	lgm_rig_write(rig, reg + sizeof(uint32_t), value >> 32);
}

bool lgm_rig_command(struct lgm_rig *rig, uint32_t command, uint64_t arguments)
{
	uint32_t status;

	lgm_rig_write(rig, LGPU_CP_STATUS, LGPU_CP_STATUS_CLEAR);
	lgm_rig_write(rig, LGPU_CP_COMMAND, command);
	write_pair(rig, LGPU_CP_ARG0, arguments);
	lgm_rig_write(rig, LGPU_CP_TRIGGER, LGPU_CP_TRIGGER_GO);

	for (;;) {
		status = lgm_rig_read(rig, LGPU_CP_STATUS);
		/* A device that is off the bus seems to be running too. */
		if ((status & LGPU_CP_STATUS_RUNNING) != LGPU_CP_STATUS_RUNNING ||
		    lgm_rig_read(rig, LGPU_CP_ID) == UINT32_MAX)
			return status == LGPU_CP_STATUS_DONE;
		sched_yield();
	}
}

static void vmid_command(struct lgm_rig *rig, uint32_t command, unsigned int vmid,
			 uint64_t arguments)
{
	lgm_rig_command(rig, command | LGPU_FIELD_PREP(LGPU_CMD_VMID, vmid), arguments);
}

void lgm_rig_flush(struct lgm_rig *rig, unsigned int vmid)
{
	lgm_rig_command(rig, MMU_COMMAND(rig, FLUSH),
			LGPU_MMU_FLUSH_GO | LGPU_FIELD_PREP(LGPU_MMU_FLUSH_VMID, vmid));
}

void lgm_rig_bind(struct lgm_rig *rig, unsigned int vmid, uint64_t directory)
{
	vmid_command(rig, MMU_COMMAND(rig, DIRECTORY), vmid, directory);
	lgm_rig_flush(rig, vmid);
}

static uint32_t interrupt_vectors(const struct lgm_rig *rig)
{
	return is_lg1(rig) ? LGPU_LG1_IH_VECTORS : LGPU_LG2_IH_VECTORS;
}

bool lgm_rig_init_driver(struct lgm_rig *rig)
{
	uint64_t vectors = interrupt_vectors(rig);

	for (enum lgm_pipe_id id = 0; id < LGM_PIPES; id++) {
		struct lgm_rig_ring *ring = &rig->rings[id];

		ring->buffer = lgm_rig_alloc(rig, LGM_RIG_RAM, LGPU_RING_DWORDS * sizeof(uint32_t));
		ring->address = lgm_rig_map_gart(rig, &ring->buffer);
		if (!ring->address)
			return false;
	}
	rig->interrupt_ring = lgm_rig_alloc(rig, LGM_RIG_RAM, vectors * LGPU_IH_VECTOR_BYTES);
	return rig->interrupt_ring.cpu;
}

static void start_mmu(struct lgm_rig *rig)
{
	const uint64_t only_bit0 = (uint64_t)LGPU_CMD_ONLY_BIT0 << 32;

	lgm_rig_command(rig, MMU_COMMAND(rig, FAULT_CONTROL), LGPU_MMU_FAULT_INIT);
	for (unsigned int vmid = 0; vmid < rig->board->family->vmids; vmid++)
		vmid_command(rig, MMU_COMMAND(rig, GEOMETRY), vmid,
			     vmid ? lgm_rig_client_geometry(rig) : lgm_rig_gart_geometry(rig));
	lgm_rig_command(rig, MMU_COMMAND(rig, ENABLE), only_bit0 | LGPU_MMU_ENABLE_ON |
			(is_lg1(rig) ? 0 : LGPU_MMU_ENABLE_NO_RETRY));
	lgm_rig_bind(rig, LGPU_VMID_KERNEL, rig->gart.physical);
}

static void start_interrupts(struct lgm_rig *rig)
{
	uint32_t size = rig->board->family->discrete ? LGPU_LG210_IH_SIZE_2048 :
						       LGPU_LG200_IH_SIZE_2048;
	uint32_t control = LGPU_IH_CONTROL_ENABLE | LGPU_IH_CONTROL_BUS_ADDRESS |
			   LGPU_FIELD_PREP(LGPU_IH_CONTROL_SIZE, size);

	if (is_lg1(rig)) {
		lgm_rig_write(rig, LGPU_LG1_IH_SIZE, LGPU_LG1_IH_VECTORS * LGPU_IH_VECTOR_DWORDS);
		write_pair(rig, LGPU_LG1_IH_BASE_LO, rig->interrupt_ring.physical);
		write_pair(rig, LGPU_LG1_IH_WPTR, 0);
		return;
	}
	lgm_rig_command(rig, LGPU_LG2_CMD_IH_BIND | LGPU_FIELD_PREP(LGPU_CMD_QUALIFIER, control),
			rig->interrupt_ring.physical);
	lgm_rig_write(rig, LGPU_LG2_IH_CURSORS, LGPU_LG2_IH_RESET);
}

static void start_pipe(struct lgm_rig *rig, const struct lgm_pipe_info *info, uint64_t address)
{
	lgm_rig_write(rig, info->wptr, 0);
	lgm_rig_write(rig, info->rptr, 0);
	if (is_lg1(rig)) {
		write_pair(rig, info->base, address);
		return;
	}
	lgm_rig_command(rig, LGPU_LG2_CMD_RING_BIND | info->block, address);
	lgm_rig_command(rig, LGPU_LG2_CMD_RING_SIZE | info->block, LGPU_RING_DWORDS);
}

void lgm_rig_boot(struct lgm_rig *rig)
{
	lgm_rig_write(rig, LGPU_CP_CONTROL, 0);
	lgm_rig_write(rig, LGPU_CP_FW_DATA, 0);
	lgm_rig_write(rig, LGPU_CP_CONTROL, LGPU_CP_CONTROL_RUN);

	start_mmu(rig);
	start_interrupts(rig);
	for (enum lgm_pipe_id id = 0; id < LGM_PIPES; id++) {
		const struct lgm_pipe_info *info = lgm_pipe_info(rig->board->family, id);

		if (info)
			start_pipe(rig, info, rig->rings[id].address);
	}
}

bool lgm_rig_submit(struct lgm_rig *rig, enum lgm_pipe_id pipe, const uint32_t *words,
		    unsigned int count)
{
	const struct lgm_pipe_info *info = lgm_pipe_info(rig->board->family, pipe);
	uint32_t *ring = rig->rings[pipe].buffer.cpu;
	uint32_t wptr, room, padding = 0;

	if (!info || count >= LGPU_RING_DWORDS)
		return false;
	wptr = lgm_rig_read(rig, info->wptr) % LGPU_RING_DWORDS;
	room = (lgm_rig_read(rig, info->rptr) - wptr - 1) % LGPU_RING_DWORDS;
	if (info->packets_never_wrap && wptr + count > LGPU_RING_DWORDS)
		padding = LGPU_RING_DWORDS - wptr;
	if (padding + count > room)
		return false;

	memset(ring + wptr, 0, padding * sizeof(*ring));
	wptr += padding;
	for (unsigned int i = 0; i < count; i++)
		ring[(wptr + i) % LGPU_RING_DWORDS] = words[i];
	lgm_rig_write(rig, info->wptr, (wptr + count) % LGPU_RING_DWORDS);
	return true;
}

bool lgm_rig_settle(struct lgm_rig *rig, unsigned int timeout_ms)
{
	uint64_t deadline = lgm_rig_now_ns() + timeout_ms * NS_PER_MS;

	while (!lgm_gpu_run(rig->gpu, SLICES_PER_CLOCK_READ))
		if (lgm_rig_now_ns() >= deadline)
			return false;
	return true;
}

static bool take_words(struct lgm_rig *rig, uint32_t *words)
{
	const uint32_t *ring = rig->interrupt_ring.cpu;
	uint32_t read, written, next;

	if (is_lg1(rig)) {
		lgm_rig_write(rig, LGPU_LG1_INTX_ACK, 0);
		written = lgm_rig_read(rig, LGPU_LG1_IH_WPTR) / LGPU_IH_VECTOR_DWORDS;
		read = lgm_rig_read(rig, LGPU_LG1_IH_RPTR) / LGPU_IH_VECTOR_DWORDS;
	} else {
		uint32_t cursors = lgm_rig_read(rig, LGPU_LG2_IH_CURSORS);

		written = LGPU_FIELD_GET(LGPU_LG2_IH_INDEX, cursors);
		read = LGPU_FIELD_GET(LGPU_LG2_IH_RPTR, cursors);
	}
	if (read == written || read >= interrupt_vectors(rig))
		return false;

	memcpy(words, ring + (size_t)read * LGPU_IH_VECTOR_DWORDS, LGPU_IH_VECTOR_BYTES);
	next = (read + 1) % interrupt_vectors(rig);
	if (is_lg1(rig))
		lgm_rig_write(rig, LGPU_LG1_IH_RPTR, next * LGPU_IH_VECTOR_DWORDS);
	else
		lgm_rig_write(rig, LGPU_LG2_IH_CURSORS, next);
	return true;
}

bool lgm_rig_take_vector(struct lgm_rig *rig, struct lgm_rig_vector *vector)
{
	uint32_t words[LGPU_IH_VECTOR_DWORDS];

	if (!take_words(rig, words))
		return false;

	vector->source = LGPU_FIELD_GET(LGPU_IH_DW0_SOURCE, words[0]);
	if (is_lg1(rig)) {
		vector->vmid = LGPU_FIELD_GET(LGPU_LG1_IH_DW2_VMID, words[2]);
		vector->pasid = LGPU_FIELD_GET(LGPU_LG1_IH_DW2_PASID, words[2]);
		vector->data[0] = words[LGPU_LG1_IH_DATA0];
		vector->data[1] = words[LGPU_LG1_IH_DATA1];
	} else {
		vector->vmid = LGPU_FIELD_GET(LGPU_LG2_IH_DW0_VMID, words[0]);
		vector->pasid = LGPU_FIELD_GET(LGPU_LG2_IH_DW0_PASID, words[0]);
		vector->data[0] = words[LGPU_LG2_IH_DATA0];
		vector->data[1] = words[LGPU_LG2_IH_DATA1];
	}
	return true;
}
