// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes both generations' transfer packets. */
#include <loonggpu-encode/field.h>

#include "xdma/xdma.h"

#include "hw/mmu.h"
#include "hw/packets.h"
#include "hw/xdma.h"
#include "xdma/transfer.h"

/* False, with port->fault set, if a client that is not trusted names a physical address. */
static bool locate(struct lgm_packet *packet, struct lgm_xdma_operand *operand,
		   enum lgm_access access)
{
	operand->vmid = packet->vmid;
	if (!(operand->address & LGPU_ADDR_PHYSICAL))
		return true;

	if (packet->from_client && !packet->progress && !lgm_gpu_trusts_client(packet->gpu)) {
		lgm_guess(lgm_gpu_log(packet->gpu), "physical addresses are refused from clients");
		packet->port->fault = (struct lgm_fault){
			LGM_FAULT_PROTECTION, access, packet->vmid, operand->address
		};
		return false;
	}
	operand->vmid = LGM_VMID_PHYSICAL;
	operand->address &= ~LGPU_ADDR_PHYSICAL;
	return true;
}

static unsigned int submodes_of(unsigned int mode)
{
	switch (mode) {
	case LGPU_XDMA_MODE_COPY:
		return 1;
	case LGPU_XDMA_MODE_TILE:
	case LGPU_XDMA_MODE_UNTILE:
	case LGPU_XDMA_MODE_RESOLVE:
	case LGPU_XDMA_MODE_MIP:
		return LGPU_XDMA_TILE_8X8 + 1;
	case LGPU_XDMA_MODE_FILL:
		return LGPU_XDMA_FILL_STEP_32M + 1;
	default:
		return 0;
	}
}

static enum lgm_outcome execute(struct lgm_packet *packet, unsigned int format, unsigned int mode,
				unsigned int submode, const uint32_t *body)
{
	struct lgm_xdma_transfer job = {
		.format = lgpu_pixel_packing(LGPU_FOR_XDMA, format),
		.mode = mode,
		.submode = submode,
		.width = LGPU_FIELD_GET(LGPU_XDMA_WIDTH, body[LGPU_XDMA_EXTENT]),
		.height = LGPU_FIELD_GET(LGPU_XDMA_HEIGHT, body[LGPU_XDMA_EXTENT]),
		.src.address = lgm_join(&body[LGPU_XDMA_SRC_LO]),
		.src.pitch = body[LGPU_XDMA_SRC_PITCH],
		.dst.address = lgm_join(&body[LGPU_XDMA_DST_LO]),
		.dst.pitch = body[LGPU_XDMA_DST_PITCH],
	};

	if (!job.format->bytes)
		return lgm_packet_refuse(packet, "there is no format %u", format);
	if (submode >= submodes_of(mode))
		return lgm_packet_refuse(packet, "there is no mode %u.%u", mode, submode);
	if (!job.width || !job.height) {
		lgm_guess(lgm_gpu_log(packet->gpu), "an empty transfer does nothing");
		return LGM_DONE;
	}

	if (!locate(packet, &job.dst, LGM_WRITE))
		return LGM_FAULT;
	if (mode == LGPU_XDMA_MODE_FILL)
		return lgm_xdma_fill(packet, &job);
	if (!locate(packet, &job.src, LGM_READ))
		return LGM_FAULT;
	return mode == LGPU_XDMA_MODE_COPY ? lgm_xdma_copy(packet, &job) :
					     lgm_xdma_tiled(packet, &job);
}

/* The last dword names hardware semaphores, whose meaning is unknown. */
static enum lgm_outcome lg1_transfer(struct lgm_packet *packet)
{
	uint32_t header = packet->words[0];

	if (!packet->progress && packet->words[LGPU_LG1_XDMA_DWORDS - 1])
		lgm_guess(lgm_gpu_log(packet->gpu), "hardware semaphores never hold a transfer up");
	return execute(packet, LGPU_FIELD_GET(LGPU_LG1_XDMA_FORMAT, header),
		       LGPU_FIELD_GET(LGPU_LG1_XDMA_MODE, header),
		       LGPU_FIELD_GET(LGPU_LG1_XDMA_SUBMODE, header), &packet->words[1]);
}

static enum lgm_outcome lg2_run(struct lgm_packet *packet)
{
	unsigned int format = LGPU_FIELD_GET(LGPU_LG2_XDMA_FORMAT, packet->state[0]);
	unsigned int mode = LGPU_FIELD_GET(LGPU_LG2_XDMA_MODE, packet->state[0]);
	bool attested = format <= LGPU_XDMA_FORMAT_RGBA16 &&
			(mode == LGPU_XDMA_MODE_COPY || mode == LGPU_XDMA_MODE_FILL);
	uint32_t unknown = packet->state[0] &
			   ~(LGPU_LG2_XDMA_FORMAT | LGPU_LG2_XDMA_MODE | LGPU_LG2_XDMA_SUBMODE);

	if (packet->words[0] & LGPU_LG2_PKT_PARAM)
		return lgm_packet_unmodelled(packet, "the skip flag");
	if (unknown)
		return lgm_packet_unmodelled(packet, "bits 0x%08x of the operation", unknown);
	if (!packet->progress && !attested)
		lgm_guess(lgm_gpu_log(packet->gpu), "XDMA mode %u, format %u works as on LG1xx",
			  mode, format);
	return execute(packet, format, mode,
		       LGPU_FIELD_GET(LGPU_LG2_XDMA_SUBMODE, packet->state[0]), &packet->state[1]);
}

const struct lgm_engine_ops lgm_lg1_xdma_engine = {
	.packets = (const struct lgm_packet_type[]){
		{ "TRANSFER", LGPU_LG1_OP_TRANSFER, LGPU_LG1_XDMA_DWORDS, false, lg1_transfer },
		{}
	},
};

const struct lgm_engine_ops lgm_lg2_xdma_engine = {
	.packets = (const struct lgm_packet_type[]){
		{ "RUN", LGPU_LG2_OP_RUN, 1, false, lg2_run },
		{}
	},
};
