// SPDX-License-Identifier: GPL-2.0-or-later
/* The management ring's packets, and the doorbells. */
#include <string.h>

#include <loonggpu-encode/field.h>

#include "compute/state.h"

#define MAX_RING_DWORDS (1u << 28)

#define for_each_queue(queue, compute) \
	for (struct lgm_queue *(queue) = (compute)->live.queues; \
	     (queue) < (compute)->live.queues + LGPU_CPIPE_QUEUES; (queue)++)

static void ring(struct lgm_compute *compute, struct lgm_queue *queue)
{
	queue->rung = true;
	lgm_task_wake(&compute->runners[0].task);
}

/* The process, or else a free entry, or NULL. */
static struct lgm_process *find_process(struct lgm_compute *compute, unsigned int pasid)
{
	struct lgm_process *unused = NULL;

	for (size_t i = 0; i < LGM_PROCESSES; i++) {
		struct lgm_process *process = &compute->live.processes[i];

		if (!process->mapped)
			unused = process;
		else if (process->pasid == pasid)
			return process;
	}
	return unused;
}

static struct lgm_queue *find_queue(struct lgm_compute *compute, uint32_t pasid, uint32_t id)
{
	for_each_queue(queue, compute)
		if (queue->mapped && queue->mqd[LGPU_MQD_PASID] == pasid &&
		    queue->mqd[LGPU_MQD_QUEUE_ID] == id)
			return queue;
	return NULL;
}

static enum lgm_outcome map_process(struct lgm_compute *compute, struct lgm_packet *packet)
{
	unsigned int pasid = packet->words[LGPU_MAP_PROCESS_PASID];
	struct lgm_process *process = find_process(compute, pasid);

	if (!process)
		return lgm_packet_refuse(packet, "%u processes are mapped already", LGM_PROCESSES);
	if (packet->words[LGPU_MAP_PROCESS_DEBUG])
		lgm_unimplemented(compute->log, "compute: the debugger and its trap handler");
	*process = (struct lgm_process){
		.mapped = true,
		.pasid = pasid,
		.directory = lgm_join(&packet->words[LGPU_MAP_PROCESS_DIRECTORY_LO]),
	};
	return LGM_DONE;
}

static enum lgm_outcome map_queue(struct lgm_compute *compute, struct lgm_packet *packet)
{
	const uint32_t *mqd = packet->words + 1;
	uint32_t pasid = mqd[LGPU_MQD_PASID], id = mqd[LGPU_MQD_QUEUE_ID];
	const struct lgm_process *process = find_process(compute, pasid);
	struct lgm_queue *queue = NULL;

	if (!mqd[LGPU_MQD_RING_DWORDS] || mqd[LGPU_MQD_RING_DWORDS] > MAX_RING_DWORDS)
		return lgm_packet_refuse(packet, "a ring has 1 to %u dwords, not %u",
					 MAX_RING_DWORDS, mqd[LGPU_MQD_RING_DWORDS]);
	if (find_queue(compute, pasid, id))
		return lgm_packet_refuse(packet, "queue %u of PASID %u is mapped already", id,
					 pasid);
	for_each_queue(each, compute)
		if (!queue && !each->mapped)
			queue = each;
	if (!queue)
		return lgm_packet_refuse(packet, "%u queues are mapped already", LGPU_CPIPE_QUEUES);

	*queue = (struct lgm_queue){ .mapped = true };
	memcpy(queue->mqd, mqd, sizeof(queue->mqd));
	if (!process || !process->mapped)
		lgm_guest_error(compute->log,
				"compute: queue %u will stall, since PASID %u is not mapped", id,
				pasid);
	else if (mqd[LGPU_MQD_FLAGS] & LGPU_MQD_ACTIVE)
		queue->process = *process;
	/* A queue that was unmapped with work left gets no second doorbell. */
	ring(compute, queue);
	return LGM_DONE;
}

static bool unmap_names(const struct lgm_packet *packet, unsigned int pasid)
{
	return packet->words[LGPU_UNMAP_QUEUES_FILTER] != LGPU_UNMAP_BY_PASID ||
	       packet->words[LGPU_UNMAP_QUEUES_PASID] == pasid;
}

/* No wave is pre-empted, so this waits for running kernels, for ever if need be. */
static enum lgm_outcome unmap_queues(struct lgm_compute *compute, struct lgm_packet *packet)
{
	uint32_t filter = packet->words[LGPU_UNMAP_QUEUES_FILTER];
	bool busy = false;

	if (filter < LGPU_UNMAP_ALL || filter > LGPU_UNMAP_BY_PASID)
		return lgm_packet_refuse(packet, "filter %u is unknown", filter);
	if (compute->live.down)
		return lgm_packet_refuse(packet, "the compute pipe is down until a reset");

	for_each_queue(queue, compute) {
		if (!queue->mapped || !unmap_names(packet, queue->mqd[LGPU_MQD_PASID]))
			continue;
		if (!queue->launched) {
			lgm_queue_remove(queue);
		} else if (!queue->leaving) {
			queue->leaving = true;
			ring(compute, queue);
		}
		busy |= queue->mapped;
	}
	if (busy)
		return LGM_WAIT;

	for (size_t i = 0; i < LGM_PROCESSES; i++)
		if (unmap_names(packet, compute->live.processes[i].pasid))
			compute->live.processes[i].mapped = false;
	for (size_t i = 0; i < LGM_COMPUTE_SPACES; i++)
		if (unmap_names(packet, compute->live.spaces[i].process.pasid))
			compute->live.spaces[i].process.mapped = false;
	return LGM_DONE;
}

static enum lgm_outcome ring_by_packet(struct lgm_compute *compute, struct lgm_packet *packet)
{
	uint32_t pasid = packet->words[LGPU_DOORBELL_PASID],
		 id = packet->words[LGPU_DOORBELL_QUEUE_ID];
	struct lgm_queue *queue = find_queue(compute, pasid, id);

	if (queue)
		ring(compute, queue);
	else
		lgm_guess(compute->log,
			  "compute: a doorbell for a queue that is not mapped is lost");
	return LGM_DONE;
}

static enum lgm_outcome execute(struct lgm_packet *packet)
{
	struct lgm_compute *compute = packet->engine;
	enum lgm_outcome outcome;

	pthread_mutex_lock(&compute->lock);
	switch (packet->words[0] & LGPU_MCS_OPCODE) {
	case LGPU_CPIPE_OP_MAP_PROCESS:
		outcome = map_process(compute, packet);
		break;
	case LGPU_CPIPE_OP_MAP_QUEUE:
		outcome = map_queue(compute, packet);
		break;
	case LGPU_CPIPE_OP_UNMAP_QUEUES:
		outcome = unmap_queues(compute, packet);
		break;
	default:
		outcome = ring_by_packet(compute, packet);
	}
	pthread_mutex_unlock(&compute->lock);
	return outcome;
}

const struct lgm_packet_type lgm_cpipe_packets[] = {
	{ "MAP_PROCESS", LGPU_CPIPE_OP_MAP_PROCESS, LGPU_CPIPE_MAP_PROCESS_DWORDS, true, execute },
	{ "MAP_QUEUE", LGPU_CPIPE_OP_MAP_QUEUE, LGPU_CPIPE_MAP_QUEUE_DWORDS, true, execute },
	{ "UNMAP_QUEUES", LGPU_CPIPE_OP_UNMAP_QUEUES, LGPU_CPIPE_UNMAP_QUEUES_DWORDS, true,
	  execute },
	{ "DOORBELL", LGPU_CPIPE_OP_DOORBELL, LGPU_CPIPE_DOORBELL_DWORDS, true, execute },
	{ 0 },
};

void lgm_cpipe_doorbell(void *engine, uint32_t slot, uint64_t value)
{
	struct lgm_compute *compute = engine;

	pthread_mutex_lock(&compute->lock);
	for_each_queue(queue, compute)
		if (queue->mapped && queue->mqd[LGPU_MQD_DOORBELL_SLOT] == slot)
			ring(compute, queue);
	pthread_mutex_unlock(&compute->lock);
}
