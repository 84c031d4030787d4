// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the command streams in user queues. */
#include <string.h>

#include <loonggpu-encode/field.h>

#include "compute/state.h"

#define COMMANDS_PER_TURN	256
#define MAX_COMMAND_DWORDS	(1 + LGPU_LAUNCH_REGISTERS)
#define DWORD			sizeof(uint32_t)

/* One queue's turn. The commands answer as packets do. */
struct turn {
	struct lgm_compute *compute;
	struct lgm_queue *queue;
	struct lgm_port *port;
	unsigned int vmid;
	uint32_t words[MAX_COMMAND_DWORDS];
	unsigned int count;
};

struct command {
	const char *name;
	uint8_t opcode;
	uint8_t dwords;
	enum lgm_outcome (*execute)(struct turn *turn);	/* NULL if it is not modelled */
};

static enum lgm_outcome refuse(const struct turn *turn, const char *why)
{
	const struct lgm_queue *queue = turn->queue;

	lgm_guest_error(turn->compute->log, "compute: queue %u of PASID %u, 0x%08x at byte %zu: %s",
			queue->mqd[LGPU_MQD_QUEUE_ID], queue->process.pasid, turn->words[0],
			queue->position * DWORD, why);
	return LGM_STALL;
}

static enum lgm_outcome store(struct turn *turn, uint64_t address, uint64_t value, size_t size)
{
	return lgm_port_store(turn->port, turn->vmid, address, value, size) ? LGM_DONE : LGM_FAULT;
}

/* Also WAIT and CINV: a queue stands still while its kernel runs, and code is decoded anew. */
static enum lgm_outcome nothing(struct turn *turn)
{
	return LGM_DONE;
}

static enum lgm_outcome write_data(struct turn *turn)
{
	bool wide = (turn->words[0] & LGPU_MCS_OPCODE) == LGPU_MCS_WRITE64;

	return store(turn, lgm_join(&turn->words[1]),
		     wide ? lgm_join(&turn->words[3]) : turn->words[3],
		     wide ? sizeof(uint64_t) : DWORD);
}

static uint32_t *launch_registers(const struct turn *turn)
{
	return turn->compute->launch_registers[turn->queue - turn->compute->live.queues];
}

static enum lgm_outcome set_launch(struct turn *turn)
{
	unsigned int first = LGPU_FIELD_GET(LGPU_SET_LAUNCH_FIRST, turn->words[0]);
	struct lgm_queue *queue = turn->queue;

	if (first + turn->count - 1 > LGPU_LAUNCH_REGISTERS)
		return refuse(turn, "there are no such launch registers");
	for (unsigned int i = first; i < first + turn->count - 1; i++)
		if ((i >= 32 || !(LGPU_LAUNCH_KNOWN >> i & 1)) &&
		    !lgm_gpu_trusts_client(turn->compute->gpu))
			return refuse(turn, "the launch register is privileged");
	if (!queue->open)
		queue->picked_up = lgm_gpu_ticks(turn->compute->gpu);
	queue->open = true;
	memcpy(&launch_registers(turn)[first], &turn->words[1], (turn->count - 1) * DWORD);
	return LGM_DONE;
}

static enum lgm_outcome launch(struct turn *turn)
{
	struct lgm_compute *compute = turn->compute;
	struct lgm_kernel *kernel = compute->live.kernels;
	struct lgm_queue *queue = turn->queue;

	if (launch_registers(turn)[LGPU_LAUNCH_RSRC1] & LGPU_RSRC1_ROUNDING) {
		lgm_gpu_unmodelled(compute->gpu, turn->vmid,
				   "compute: the only known rounding mode is 0, nearest even");
		return LGM_STALL;
	}
	while (kernel->serial)
		if (++kernel == compute->live.kernels + LGM_KERNELS)
			return LGM_WAIT;

	kernel->options = &compute->options;
	kernel->config = (struct lgm_program_config){ .log = compute->log, .vmid = turn->vmid };
	if (!lgm_kernel_launch(kernel, launch_registers(turn), turn->words))
		return LGM_STALL;
	kernel->serial = ++compute->launches;
	queue->kernel = kernel;
	queue->open = true;
	queue->launched = true;
	queue->started = lgm_gpu_ticks(compute->gpu);
	compute->live.next_queue = queue - compute->live.queues + 1;
	return LGM_DONE;
}

static enum lgm_outcome signal_completion(struct turn *turn)
{
	uint64_t signal = lgm_join(&turn->words[1]), counter;
	const struct lgm_queue *queue = turn->queue;
	const uint64_t times[] = {
		queue->picked_up, lgm_gpu_ticks(turn->compute->gpu), queue->started, queue->ended,
	};

	if (!queue->launched)
		return refuse(turn, "a stream with no GROUP never signals");
	if (!lgm_port_write(turn->port, turn->vmid, signal + LGPU_SIGNAL_PICKED_UP, times,
			    sizeof(times)) ||
	    !lgm_port_load(turn->port, turn->vmid, signal, &counter, sizeof(counter)))
		return LGM_FAULT;
	return store(turn, signal, counter - 1, sizeof(counter));
}

static enum lgm_outcome end_dispatch(struct turn *turn)
{
	turn->queue->open = false;
	turn->queue->launched = false;
	return LGM_DONE;
}

static const struct command commands[] = {
	{ "NOP", LGPU_MCS_NOP, 1, nothing },
	{ "STSCFG", LGPU_MCS_SET_LAUNCH, 1, set_launch },
	{ "GROUP", LGPU_MCS_GROUP, 4, launch },
	{ "WAIT", LGPU_MCS_WAIT, 1, nothing },
	{ "CINV", LGPU_MCS_INVALIDATE, 1, nothing },
	{ "SBMT", LGPU_MCS_SUBMIT, 3, signal_completion },
	{ "WBDBAR", LGPU_MCS_WRITE_BARRIER, 1, end_dispatch },
	{ "WB32", LGPU_MCS_WRITE32, 4, write_data },
	{ "WB64", LGPU_MCS_WRITE64, 5, write_data },
	{ "POLL", LGPU_MCS_POLL, 1, NULL },
	{ "SIGNAL", LGPU_MCS_SIGNAL, 1, NULL },
	{ "BAR_VAL", LGPU_MCS_BARRIER_VALUE, 1, NULL },
	{ "SYNC", LGPU_MCS_SYNC, 1, NULL },
	{ "DISPATCH", LGPU_MCS_DISPATCH, 1, NULL },
};

static uint32_t ring_dwords(const struct lgm_queue *queue)
{
	return queue->mqd[LGPU_MQD_RING_DWORDS];
}

static bool read_word(struct turn *turn, unsigned int index)
{
	const struct lgm_queue *queue = turn->queue;

	return lgm_port_read(turn->port, turn->vmid, lgm_join(&queue->mqd[LGPU_MQD_RING_LO]) +
			     (queue->position + index) % ring_dwords(queue) * DWORD,
			     &turn->words[index], DWORD);
}

static void trace(const struct turn *turn, const char *name)
{
	if (!turn->words[0])
		return;
	lgm_log_event(turn->compute->log, &(struct lgm_event){
		.kind = LGM_LOG_PACKET,
		.name = name,
		.packet = { "USERQ", false, turn->words, turn->count },
	});
}

static enum lgm_outcome run_command(struct turn *turn)
{
	const struct command *command = commands;
	struct lgm_queue *queue = turn->queue;
	unsigned int type = LGPU_FIELD_GET(LGPU_MQD_TYPE, queue->mqd[LGPU_MQD_FLAGS]);
	uint32_t size = ring_dwords(queue);
	enum lgm_outcome outcome;

	if (type != LGPU_MQD_TYPE_COMPUTE) {
		lgm_gpu_unmodelled(turn->compute->gpu, turn->vmid,
				   "compute: not modelled: a user queue of type %u", type);
		return LGM_STALL;
	}
	if (!read_word(turn, 0))
		return LGM_FAULT;
	while (command->opcode != (turn->words[0] & LGPU_MCS_OPCODE)) {
		if (++command == commands + LGM_ARRAY_SIZE(commands)) {
			lgm_gpu_trusts_client(turn->compute->gpu);
			return refuse(turn, "this is not a command");
		}
	}
	if (!command->execute) {
		lgm_gpu_trusts_client(turn->compute->gpu);
		lgm_gpu_unmodelled(turn->compute->gpu, turn->vmid,
				   "compute: not modelled: the %s command", command->name);
		return LGM_STALL;
	}

	turn->count = command->dwords;
	if (command->opcode == LGPU_MCS_SET_LAUNCH)
		turn->count += LGPU_FIELD_GET(LGPU_SET_LAUNCH_COUNT, turn->words[0]);
	if (turn->count > MAX_COMMAND_DWORDS)
		return refuse(turn, "there are not that many launch registers");
	if (turn->count > (queue->end + size - queue->position) % size) {
		/* The rest comes with a later doorbell. */
		queue->end = queue->position;
		return LGM_DONE;
	}
	for (unsigned int i = 1; i < turn->count; i++)
		if (!read_word(turn, i))
			return LGM_FAULT;

	outcome = command->execute(turn);
	if (outcome != LGM_DONE)
		return outcome;
	trace(turn, command->name);
	queue->position = (queue->position + turn->count) % size;
	if (!queue->open)
		queue->consumed = queue->position;
	return LGM_DONE;
}

static enum lgm_outcome read_position(struct turn *turn, unsigned int field, uint32_t *position)
{
	uint64_t bytes;

	if (!lgm_port_load(turn->port, turn->vmid, lgm_join(&turn->queue->mqd[field]), &bytes,
			   sizeof(bytes)))
		return LGM_FAULT;
	if (bytes % DWORD)
		return refuse(turn, "a position in the index block is not a multiple of 4");
	*position = bytes / DWORD % ring_dwords(turn->queue);
	return LGM_DONE;
}

static enum lgm_outcome read_positions(struct turn *turn)
{
	struct lgm_queue *queue = turn->queue;
	enum lgm_outcome outcome = LGM_DONE;

	if (!queue->positions_known) {
		outcome = read_position(turn, LGPU_MQD_RPTR_ADDR_LO, &queue->position);
		queue->consumed = queue->position;
		queue->published = queue->position;
		queue->positions_known = true;
	}
	if (outcome == LGM_DONE && queue->rung)
		outcome = read_position(turn, LGPU_MQD_WPTR_ADDR_LO, &queue->end);
	queue->rung = false;
	return outcome;
}

/* LGM_DONE if the queue is drained or has launched a kernel. */
static enum lgm_outcome run_commands(struct turn *turn)
{
	struct lgm_queue *queue = turn->queue;
	enum lgm_outcome outcome = read_positions(turn);

	for (unsigned int i = 0; outcome == LGM_DONE && !queue->kernel; i++) {
		bool launched = queue->launched;

		if (queue->position == queue->end || (queue->leaving && !launched)) {
			/* A kernel must not run again, even if its stream is cut short. */
			if (queue->leaving)
				queue->consumed = queue->position;
			break;
		}
		outcome = i < COMMANDS_PER_TURN ? run_command(turn) : LGM_MORE;
		/* Others get a chance at the kernel slot and the VMID between dispatches. */
		if (outcome == LGM_DONE && launched && !queue->launched && !queue->leaving)
			outcome = LGM_MORE;
	}

	if (outcome < LGM_FAULT && queue->consumed != queue->published) {
		queue->published = queue->consumed;
		if (store(turn, lgm_join(&queue->mqd[LGPU_MQD_RPTR_ADDR_LO]),
			  queue->consumed * DWORD, sizeof(uint64_t)) != LGM_DONE)
			return LGM_FAULT;
	}
	return outcome;
}

/* The VMID that the process still has, or else the one that is missed least. */
static bool take_space(struct lgm_compute *compute, struct lgm_queue *queue)
{
	struct lgm_space *spaces = compute->live.spaces, *best = NULL;
	const struct lgm_process *process = &queue->process;

	for (struct lgm_space *space = spaces; space < spaces + LGM_COMPUTE_SPACES; space++) {
		if (space->process.mapped && space->process.pasid == process->pasid &&
		    space->process.directory == process->directory) {
			queue->space = space;
			space->users++;
			return true;
		}
		if (!space->users && (!best || (best->process.mapped && !space->process.mapped)))
			best = space;
	}
	if (!best)
		return false;
	*best = (struct lgm_space){ *process, 1 };
	queue->space = best;
	lgm_gpu_assign_vmid(compute->gpu, LGPU_VMID_FIRST_COMPUTE + (best - spaces),
			    process->directory, process->pasid);
	return true;
}

static void leave_space(struct lgm_queue *queue)
{
	if (queue->space)
		queue->space->users--;
	queue->space = NULL;
}

void lgm_queue_remove(struct lgm_queue *queue)
{
	leave_space(queue);
	*queue = (struct lgm_queue){ 0 };
}

/* False while the queue's kernel runs. */
static bool retire_kernel(struct lgm_compute *compute, struct lgm_queue *queue)
{
	struct lgm_kernel *kernel = queue->kernel;

	if (kernel->seats || lgm_kernel_has_unstarted(kernel))
		return false;
	kernel->serial = 0;
	queue->kernel = NULL;
	queue->ended = lgm_gpu_ticks(compute->gpu);
	return true;
}

/* True if this may let some queue, this one included, get further. */
static bool advance(struct lgm_compute *compute, struct lgm_queue *queue, struct lgm_port *port)
{
	struct turn turn = { .compute = compute, .queue = queue, .port = port };
	bool retired = queue->kernel;
	enum lgm_outcome outcome;

	if (!queue->process.mapped || (queue->kernel && !retire_kernel(compute, queue)))
		return false;
	if (!retired && !queue->rung && queue->position == queue->end)
		return false;
	if (!queue->space && !take_space(compute, queue))
		return false;

	/* The VMID may have been another process's when this port last used it. */
	lgm_port_sync(port);
	turn.vmid = LGPU_VMID_FIRST_COMPUTE + (queue->space - compute->live.spaces);
	outcome = run_commands(&turn);
	if (outcome == LGM_FAULT)
		lgm_port_report_fault(port, "compute: a user queue");
	if (outcome >= LGM_FAULT)
		compute->live.down = true;
	else if (queue->leaving && outcome == LGM_DONE && !queue->kernel)
		lgm_queue_remove(queue);
	else if (!queue->launched)
		leave_space(queue);
	return retired || outcome != LGM_WAIT;
}

bool lgm_queues_advance(struct lgm_compute *compute, struct lgm_port *port)
{
	unsigned int first = compute->live.next_queue;
	bool again = false;

	for (unsigned int i = 0; i < LGPU_CPIPE_QUEUES && !compute->live.down; i++)
		again |= advance(compute, &compute->live.queues[(first + i) % LGPU_CPIPE_QUEUES],
				 port);
	return again && !compute->live.down;
}
