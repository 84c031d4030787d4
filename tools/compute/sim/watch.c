// SPDX-License-Identifier: GPL-2.0-or-later
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/machine.h"
#include "sim/watch.h"

#define REMEMBERED_STORES	8
#define NAME_BYTES		8

struct watched {
	struct step step;
	bool warned;
};

struct store {
	size_t index;
	uint32_t lanes, size;
	uint64_t low, high;
	uint64_t addresses[LGISA_LANES];
};

/* One wave's. */
struct notes {
	struct watch *watch;
	size_t previous;
	struct flow flow;
	/* Of the registers in flight: which lanes, and from which instruction. */
	uint32_t lanes[REGISTERS], loaded_at[REGISTERS];
	unsigned int store_count;
	struct store stores[REMEMBERED_STORES];
	struct wave_stats stats;
};

static size_t index_of(uint64_t pc)
{
	return (pc - MACHINE_CODE_ADDRESS) / LGISA_INSN_BYTES;
}

static uint32_t line_of(const struct watch *watch, size_t index)
{
	return watch->launch->program.origins[index].line;
}

static const char *register_name(unsigned int number, char name[NAME_BYTES])
{
	uint8_t selector = number - FIRST_SCALAR;

	if (number == FIRST_SCALAR + LGISA_SEL_SCC)
		return "SCC";
	if (number < FIRST_SCALAR || selector < LGISA_SGPRS)
		snprintf(name, NAME_BYTES, "%c%u", number < FIRST_SCALAR ? 'v' : 's', selector);
	else
		snprintf(name, NAME_BYTES, "p%u", selector % LGISA_MASKS);
	return name;
}

void watch_report(const struct watch *watch, const struct lgm_wave *wave, uint64_t pc, int lane,
		  const char *severity, const char *message)
{
	const struct launch *launch = watch->launch;
	size_t index = lgm_min(index_of(pc), launch->program.count - 1);
	struct lgisa_origin origin = launch->program.origins[index];
	uint32_t live = wave->s[LGISA_SEL_P0];
	const uint32_t *size = launch->grid.local;
	unsigned int item;

	/* What befalls the whole wave is told of its first lane. */
	if (lane == LGM_NO_LANE)
		lane = live ? __builtin_ctz(live) : 0;
	item = wave->index * LGISA_LANES + lane;
	fflush(stdout);
	fprintf(stderr,
		"%s:%u: %s: %s\n  in workgroup %u,%u,%u, wave %u, lane %d (local id %u,%u,%u)\n",
		launch->path, origin.line, severity, message, wave->group[0], wave->group[1],
		wave->group[2], wave->index, lane, item % size[0], item / size[0] % size[1],
		item / size[0] / size[1]);
	if (origin.call_line)
		fprintf(stderr, "%s:%u: note: in the macro called here\n", launch->path,
			origin.call_line);
}

static void report_stop(void *opaque, const struct lgm_wave *wave)
{
	struct watch *watch = opaque;
	const struct notes *notes = wave->owner;
	size_t count = watch->launch->program.count, index = index_of(wave->pc);
	char message[sizeof(wave->reason)];

	watch->reported = true;
	if (!notes || (index < count && !(wave->pc % LGISA_INSN_BYTES))) {
		watch_report(watch, wave, wave->pc, wave->lane, "error", wave->reason);
		return;
	}
	if (wave->pc == MACHINE_CODE_ADDRESS + count * LGISA_INSN_BYTES)
		snprintf(message, sizeof(message),
			 "the kernel runs past its end: an exit is missing");
	else
		snprintf(message, sizeof(message),
			 "the kernel jumps to 0x%" PRIx64 ", where it has no instruction",
			 wave->pc);
	watch_report(watch, wave, MACHINE_CODE_ADDRESS + notes->previous * LGISA_INSN_BYTES,
		     LGM_NO_LANE, "error", message);
}

static bool check_read(struct lgm_wave *wave, const struct lgm_op *op, unsigned int number,
		       uint32_t lanes)
{
	struct notes *notes = wave->owner;
	struct watched *watched = &notes->watch->instructions[index_of(op->address)];
	unsigned int awaited = flow_awaited(&notes->flow, number);
	char name[NAME_BYTES], message[100];

	if (awaited && (lanes & notes->lanes[number]))
		return lgm_wave_stop(wave, op, LGM_WAVE_ILLEGAL,
				     __builtin_ctz(lanes & notes->lanes[number]),
				     "%s is used before its check: line %u loads it, and 'check %s' must come between",
				     register_name(number, name),
				     line_of(notes->watch, notes->loaded_at[number]),
				     lgisa_wait_name(__builtin_ctz(awaited)));
	if (lanes && set_has(&notes->flow.unwritten, number) &&
	    !__atomic_exchange_n(&watched->warned, true, __ATOMIC_RELAXED)) {
		snprintf(message, sizeof(message), "%s is read, but nothing has written it",
			 register_name(number, name));
		watch_report(notes->watch, wave, op->address, __builtin_ctz(lanes), "warning",
			     message);
	}
	return true;
}

static bool check_registers(struct lgm_wave *wave, const struct lgm_op *op, const struct step *step,
			    uint32_t lanes)
{
	struct notes *notes = wave->owner;
	const struct lgpu_resources *declared = &notes->watch->launch->resources;
	char name[NAME_BYTES];

	for (const struct use *use = step->uses; use < step->uses + step->use_count; use++) {
		for (unsigned int number = use->first; number < use->first + use->count; number++) {
			if (!register_is_declared(declared, number))
				return lgm_wave_stop(wave, op, LGM_WAVE_ILLEGAL, LGM_NO_LANE,
						     "%s uses %s, which is undeclared",
						     op->insn.desc->mnemonic,
						     register_name(number, name));
			if (!use->write &&
			    !check_read(wave, op, number,
					step->sees_all_lanes ? LGM_ALL_LANES : lanes))
				return false;
			if (use->write && step->late) {
				if (!flow_awaited(&notes->flow, number))
					notes->lanes[number] = 0;
				notes->lanes[number] |= lanes;
				notes->loaded_at[number] = index_of(op->address);
			}
		}
	}
	return true;
}

/* Silicon was measured to return the old data. */
static bool check_load(struct lgm_wave *wave, const struct lgm_op *op, uint32_t lanes)
{
	struct notes *notes = wave->owner;
	uint64_t addresses[LGISA_LANES];

	lgm_wave_addresses(wave, op, addresses);
	for (unsigned int i = 0; i < lgm_min(notes->store_count, REMEMBERED_STORES); i++) {
		const struct store *store = &notes->stores[i];

		lgm_for_each_lane(lane, lanes) {
			uint64_t start = addresses[lane], end = start + op->variant;

			if (start >= store->high || end <= store->low)
				continue;
			lgm_for_each_lane(other, store->lanes)
				if (start < store->addresses[other] + store->size &&
				    end > store->addresses[other])
					return lgm_wave_stop(wave, op, LGM_WAVE_ILLEGAL, lane,
							     "this loads what line %u stores, and 'check vs' must come between",
							     line_of(notes->watch, store->index));
		}
	}
	return true;
}

/* Whole pages are mapped, so a store just beyond a buffer does not fault. */
static bool check_bounds(struct lgm_wave *wave, const struct lgm_op *op, const struct store *store)
{
	const struct launch *launch = ((struct notes *)wave->owner)->watch->launch;

	for (const struct argument *file = launch->arguments;
	     file < launch->arguments + launch->count; file++) {
		const struct buffer *buffer = &file->buffer;

		if (store->high <= buffer->address + file->size ||
		    store->low >= buffer->address + buffer->size)
			continue;
		lgm_for_each_lane(lane, store->lanes) {
			uint64_t offset = store->addresses[lane] - buffer->address;

			if (offset < buffer->size && offset + store->size > file->size)
				return lgm_wave_stop(wave, op, LGM_WAVE_ILLEGAL, lane,
						     "%s writes to offset %" PRIu64
						     ", beyond the %zu bytes of %s",
						     op->insn.desc->mnemonic, offset, file->size,
						     file->path);
		}
	}
	return true;
}

static bool note_store(struct lgm_wave *wave, const struct lgm_op *op, uint32_t lanes)
{
	struct notes *notes = wave->owner;
	struct store *store = &notes->stores[notes->store_count++ % REMEMBERED_STORES];

	store->index = index_of(op->address);
	store->lanes = lanes;
	store->size = op->variant;
	store->low = UINT64_MAX;
	store->high = 0;
	lgm_wave_addresses(wave, op, store->addresses);
	lgm_for_each_lane(lane, lanes) {
		store->low = lgm_min(store->low, store->addresses[lane]);
		if (store->addresses[lane] + store->size > store->high)
			store->high = store->addresses[lane] + store->size;
	}
	return check_bounds(wave, op, store);
}

static void trace_register(const struct lgm_wave *wave, unsigned int number, uint32_t lanes)
{
	char name[NAME_BYTES];
	bool uniform = true;

	printf("%8s %s =", "", register_name(number, name));
	if (number >= FIRST_SCALAR) {
		printf(" %08x\n", wave->s[number - FIRST_SCALAR]);
		return;
	}
	lgm_for_each_lane(lane, lanes)
		uniform &= wave->v[number][lane] == wave->v[number][__builtin_ctz(lanes)];
	if (lanes && uniform) {
		printf(" %08x in lanes %08x\n", wave->v[number][__builtin_ctz(lanes)], lanes);
		return;
	}
	for (unsigned int lane = 0; lane < LGISA_LANES; lane++) {
		if (lane && !(lane % 8))
			printf("\n%*s", 11 + (int)strlen(name), "");
		printf(lanes >> lane & 1 ? " %08x" : " --------", wave->v[number][lane]);
	}
	putchar('\n');
}

static void trace(const struct lgm_wave *wave, const struct lgm_op *op, const struct step *step,
		  uint32_t lanes)
{
	const struct watch *watch = ((const struct notes *)wave->owner)->watch;
	size_t index = index_of(op->address);
	char text[LGISA_TEXT_MAX];

	if (memcmp(wave->group, watch->traced_group, sizeof(wave->group)) ||
	    wave->index != watch->traced_wave)
		return;
	lgisa_format_word(watch->launch->program.words[index], text);
	printf("%4u: %s\n", line_of(watch, index), text);
	for (const struct use *use = step->uses; use < step->uses + step->use_count; use++)
		for (unsigned int i = 0; use->write && i < use->count; i++)
			trace_register(wave, use->first + i, lanes);
}

static const struct lgm_op *observe(struct lgm_wave *wave, const struct lgm_op *op)
{
	const struct lgisa_desc *desc = op->insn.desc;
	bool predicated = desc->form->fields[0].kind == LGISA_PREDICATE;
	uint32_t lanes = predicated ? wave->s[op->mask] : LGM_ALL_LANES;
	struct notes *notes = wave->owner;
	struct watch *watch = notes->watch;
	size_t index = index_of(op->address);
	const struct lgm_op *next;
	const struct step *step;
	struct step image;

	if (index >= watch->launch->program.count)
		return lgm_wave_stop(wave, op, LGM_WAVE_ILLEGAL, LGM_NO_LANE, "outside the kernel");
	notes->previous = index;
	step = &watch->instructions[index].step;
	if (step->is_image) {
		step_describe(&image, &op->insn, &wave->s[op->insn.value[LGISA_RESOURCE]]);
		step = &image;
	}
	if (!notes->flow.stores_in_flight)
		notes->store_count = 0;
	if (!check_registers(wave, op, step, lanes) ||
	    (step->loads && notes->store_count && !check_load(wave, op, lanes)) ||
	    (step->stores && !note_store(wave, op, lanes)))
		return NULL;
	flow_advance(&notes->flow, step);

	next = op->execute(wave, op);
	wave->cost += 16;
	if (watch->counting) {
		stats_count(&notes->stats, desc, step);
		if (wave->state == LGM_WAVE_EXITED)
			stats_add_wave(&watch->stats, &notes->stats);
	}
	if (watch->tracing && wave->state < LGM_WAVE_FAULTED)
		trace(wave, op, step, lanes);
	return next;
}

static void start_wave(void *opaque, struct lgm_wave *wave)
{
	struct notes *notes = wave->owner;

	notes->watch = opaque;
	notes->previous = 0;
	flow_start(&notes->flow);
	if (notes->watch->counting)
		memset(&notes->stats, 0, sizeof(notes->stats));
}

void watch_attach(struct watch *watch, bool closely, struct lgm_compute_options *options)
{
	const struct lgisa_program *program = &watch->launch->program;

	options->strict = true;
	options->opaque = watch;
	options->stopped = report_stop;
	if (!closely)
		return;

	options->observer = observe;
	options->notes_size = sizeof(struct notes);
	options->start = start_wave;
	watch->instructions = calloc(program->count, sizeof(*watch->instructions));
	if (!watch->instructions)
		errx(EXIT_FAILURE, "out of memory");
	for (size_t i = 0; i < program->count; i++) {
		struct lgisa_insn insn;

		if (lgisa_decode(program->words[i], &insn))
			step_describe(&watch->instructions[i].step, &insn, NULL);
	}
}

void watch_detach(struct watch *watch)
{
	free(watch->instructions);
	watch->instructions = NULL;
}
