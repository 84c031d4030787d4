// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Ends a job that needs what the model lacks. The hardware has no way to say "not supported", so
 * the guest gets a protection fault, which drivers answer at once, and the host gets the reason.
 */
#include <stdarg.h>
#include <stdio.h>

#include "core/device.h"

#define REASON_BYTES 384

void lgm_gpu_unmodelled(struct lgm_gpu *gpu, unsigned int vmid, const char *format, ...)
{
	const struct lgm_fault fault = { .kind = LGM_FAULT_PROTECTION, .vmid = vmid };
	char reason[REASON_BYTES];
	va_list args;

	va_start(args, format);
	vsnprintf(reason, sizeof(reason), format, args);
	va_end(args);
	lgm_lock(gpu);
	lgm_mmu_refuse_job(gpu, &fault, reason);
	lgm_unlock(gpu);
}

enum lgm_outcome lgm_packet_unmodelled(const struct lgm_packet *packet, const char *format, ...)
{
	char feature[REASON_BYTES];
	va_list args;

	va_start(args, format);
	vsnprintf(feature, sizeof(feature), format, args);
	va_end(args);
	lgm_gpu_unmodelled(packet->gpu, packet->vmid, "%s: not modelled: %s",
			   packet->pipe->info->name, feature);
	return LGM_STALL;
}

bool lgm_gpu_trusts_client(struct lgm_gpu *gpu)
{
	bool trusts;

	lgm_lock(gpu);
	gpu->counters.privileged_packets++;
	trusts = gpu->options.trusts_clients;
	lgm_unlock(gpu);
	if (trusts)
		lgm_guess(gpu->log, "privileged packets are obeyed from clients");
	return trusts;
}
