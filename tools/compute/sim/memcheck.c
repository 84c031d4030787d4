// SPDX-License-Identifier: GPL-2.0-or-later
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <sys/param.h>

#include <loonggpu-encode/descriptors.h>

#include "sim/memcheck.h"
#include "sim/shared.h"

#define ARGUMENTS_SGPR 6

struct group {
	struct group *next, *next_idle;
	unsigned int live;	/* waves */
	struct shared_history *history;
};

/* One instruction of one wave. */
struct visit {
	const struct memcheck *check;
	struct memcheck_notes *notes;
	struct lgm_wave_view view;
	const struct lgisa_insn *insn;
	size_t index;
	struct finding *finding;
};

/* A file's buffer or the argument block. The rest of its last page is mapped too. */
struct region {
	uint64_t address, size;
	const char *name;	/* NULL if there is none */
	bool is_input;
};

void memcheck_init(struct memcheck *check, const struct launch *launch, size_t argument_bytes)
{
	*check = (struct memcheck){ .launch = launch, .argument_bytes = argument_bytes };
	pthread_mutex_init(&check->lock, NULL);
}

void memcheck_free(struct memcheck *check)
{
	while (check->groups) {
		struct group *group = check->groups;

		check->groups = group->next;
		free(group->history);
		free(group);
	}
	pthread_mutex_destroy(&check->lock);
}

static struct group *take_group(struct memcheck *check)
{
	struct group *group;

	pthread_mutex_lock(&check->lock);
	group = check->idle;
	if (group) {
		check->idle = group->next_idle;
	} else {
		group = calloc(1, sizeof(*group));
		if (!group)
			errx(EXIT_FAILURE, "out of memory");
		group->history = shared_history_create(LGPU_MAX_SHARED_BYTES);
		group->next = check->groups;
		check->groups = group;
	}
	pthread_mutex_unlock(&check->lock);
	shared_history_restart(group->history);
	return group;
}

static void leave_group(struct memcheck *check, struct group *group)
{
	if (!group || --group->live)
		return;
	pthread_mutex_lock(&check->lock);
	group->next_idle = check->idle;
	check->idle = group;
	pthread_mutex_unlock(&check->lock);
}

static uint64_t scalar_pair(const struct lgm_wave_view *view, unsigned int first)
{
	return view->s[first] | (uint64_t)view->s[first + 1] << 32;
}

void memcheck_start(struct memcheck *check, struct memcheck_notes *notes,
		    const struct lgm_wave *wave)
{
	static _Thread_local struct group *starting;
	const struct lgm_wave_view view = lgm_wave_view(wave);

	if (!view.index)
		starting = check->launch->resources.shared_bytes ? take_group(check) : NULL;
	if (starting)
		starting->live++;
	notes->group = starting;
	notes->arguments = scalar_pair(&view, ARGUMENTS_SGPR);
	notes->barriers = 0;
	notes->has_strays = false;
}

__attribute__((format(printf, 3, 4)))
static bool find(const struct visit *visit, int lane, const char *format, ...)
{
	va_list arguments;

	visit->finding->index = visit->index;
	visit->finding->lane = lane;
	va_start(arguments, format);
	vsnprintf(visit->finding->message, FINDING_BYTES, format, arguments);
	va_end(arguments);
	return false;
}

static struct region region_at(const struct visit *visit, uint64_t address)
{
	const struct launch *launch = visit->check->launch;

	/* Buffers lie far apart, so what is this near belongs to the block. */
	if (address - visit->notes->arguments < MAX_BUFFER_BYTES)
		return (struct region){ visit->notes->arguments, visit->check->argument_bytes,
					"the arguments; is one left out?", false };
	for (const struct argument *file = launch->arguments;
	     file < launch->arguments + launch->count; file++)
		if (address - file->buffer.address < file->buffer.size)
			return (struct region){ file->buffer.address, file->size, file->path,
						!file->is_output };
	return (struct region){ 0 };
}

static bool find_overrun(const struct visit *visit, int lane, uint64_t address, bool writes)
{
	struct region region = region_at(visit, address);

	return find(visit, lane, "%s %s offset %" PRIu64 ", beyond the %" PRIu64 " bytes of %s",
		    visit->insn->desc->mnemonic, writes ? "writes to" : "reads from",
		    address - region.address, region.size, region.name);
}

static bool check_global(const struct visit *visit, int lane, uint64_t address, unsigned int size,
			 bool writes)
{
	struct region region = region_at(visit, address);

	if (region.name && address - region.address + size > region.size)
		return find_overrun(visit, lane, address, writes);
	if (writes && region.is_input)
		return find(visit, lane,
			    "%s writes to offset %" PRIu64
			    " of in:%s, which is not written back; use inout: or out:",
			    visit->insn->desc->mnemonic, address - region.address, region.name);
	return true;
}

/* Widths are powers of two, so a right kernel may load more words than it uses. */
static bool check_scalar_load(const struct visit *visit)
{
	const struct lgisa_insn *insn = visit->insn;
	struct memcheck_notes *notes = visit->notes;
	unsigned int first = insn->value[LGISA_DST];
	unsigned int count = lgisa_field(insn->desc, LGISA_DST)->regs;
	uint64_t address = lgisa_field(insn->desc, LGISA_ADDR) ?
		scalar_pair(&visit->view, insn->value[LGISA_ADDR]) :
		scalar_pair(&visit->view, insn->value[LGISA_RESOURCE]) &
		((uint64_t)LGPU_BUF1_BASE_HI << 32 | UINT32_MAX);
	struct region region;

	address += (uint64_t)insn->value[LGISA_IMM] + visit->view.s[insn->value[LGISA_SOFFSET]];
	if (!check_global(visit, LGM_NO_LANE, address, sizeof(uint32_t), false))
		return false;
	region = region_at(visit, address);
	for (unsigned int i = 1; region.name && i < count && first + i < LGISA_SGPRS; i++) {
		uint64_t word = address + i * sizeof(uint32_t);

		if (word + sizeof(uint32_t) <= region.address + region.size)
			continue;
		if (!notes->has_strays)
			memset(notes->strays, 0, sizeof(notes->strays));
		notes->has_strays = true;
		notes->strays[first + i] = (struct stray){ word, visit->index };
	}
	return true;
}

static bool check_strays(const struct visit *visit, const struct lgisa_step *step)
{
	for (const struct lgisa_use *use = step->uses; use < step->uses + step->use_count; use++) {
		for (unsigned int i = 0; i < use->count; i++) {
			unsigned int sgpr = use->first + i - LGISA_FIRST_SCALAR;
			struct visit load = *visit;
			struct lgisa_insn insn;
			struct stray *stray;

			if (sgpr >= LGISA_SGPRS || !visit->notes->strays[sgpr].address)
				continue;
			stray = &visit->notes->strays[sgpr];
			if (use->write) {
				stray->address = 0;
				continue;
			}
			lgisa_decode(visit->check->launch->program.words[stray->index], &insn);
			load.insn = &insn;
			load.index = stray->index;
			return find_overrun(&load, LGM_NO_LANE, stray->address, false);
		}
	}
	return true;
}

static bool find_race(const struct visit *visit, int lane, uint32_t offset,
		      const struct touch *touch, const struct touch *other)
{
	static const char *const verbs[TOUCH_KINDS] = { "reads", "writes", "updates" };
	char line[LINE_NAME_BYTES];

	return find(visit, lane,
		    "race on shared memory: this %s offset %u, which wave %u %s on %s, with no barrier between",
		    verbs[touch->kind], offset, other->wave, verbs[other->kind],
		    line_name(&visit->check->launch->program, other->index, visit->index, line));
}

static bool check_shared(const struct visit *visit, int lane, uint32_t offset, unsigned int size,
			 enum touch_kind kind)
{
	const struct lgisa_desc *desc = visit->insn->desc;
	const uint32_t *local = visit->check->launch->grid.local;
	struct touch other, touch = {
		.kind = kind, .index = visit->index, .wave = visit->view.index,
		.barriers = visit->notes->barriers, .value = -1,
		.needs_value = kind == TOUCH_READ ||
			       (kind == TOUCH_ATOMIC && desc->variant != LGISA_ATOMIC_SWAP),
	};

	/* The model reports these. */
	if (!visit->notes->group || (uint64_t)offset + size > visit->view.shared_size)
		return true;
	for (unsigned int i = 0; i < size; i++) {
		unsigned int vgpr = visit->insn->value[LGISA_DATA] + i / 4;
		enum shared_finding found;

		if (kind == TOUCH_WRITE)
			touch.value = (uint8_t)(visit->view.v[vgpr][lane] >> i % 4 * 8);
		found = shared_history_add(visit->notes->group->history, offset + i, &touch,
					   &other);
		if (found == SHARED_RACE)
			return find_race(visit, lane, offset + i, &touch, &other);
		if (found == SHARED_UNWRITTEN)
			return find(visit, lane,
				    "%s reads offset %u of shared memory, which nothing has written%s",
				    desc->mnemonic, offset + i,
				    local[0] * local[1] * local[2] <= LGISA_LANES ? "" :
				    "; if another wave is to write it, this is a race and a barrier is missing");
	}
	return true;
}

/* What each lane touches, or 0. Of a formatted access only the first byte is certain. */
static unsigned int access_size(const struct lgisa_desc *desc, enum touch_kind *kind)
{
	*kind = lgisa_field(desc, LGISA_DST) ? TOUCH_READ : TOUCH_WRITE;
	switch (desc->op) {
	case LGISA_OP_LOAD:
	case LGISA_OP_LOAD_SIGNED:
	case LGISA_OP_LOAD_SWIZZLED:
	case LGISA_OP_STORE:
	case LGISA_OP_STORE_SWIZZLED:
		return desc->variant;
	case LGISA_OP_ATOMIC32:
	case LGISA_OP_ATOMIC64:
		*kind = TOUCH_ATOMIC;
		return desc->op == LGISA_OP_ATOMIC32 ? 4 : 8;
	case LGISA_OP_LOAD_FORMAT:
	case LGISA_OP_STORE_FORMAT:
		return 1;
	case LGISA_OP_LOAD_MATRIX:
		return 4;
	default:
		return 0;
	}
}

static bool check_lanes(const struct visit *visit, const struct lgm_wave *wave,
			const struct lgm_op *op)
{
	const struct lgisa_desc *desc = visit->insn->desc;
	uint32_t aperture = lgm_wave_shared_aperture(wave);
	uint64_t addresses[LGISA_LANES];
	enum touch_kind kind;
	unsigned int size = access_size(desc, &kind);
	bool ok = true;

	if (!size)
		return true;
	lgm_wave_addresses(wave, op, addresses);
	lgm_for_each_lane(lane, lgm_wave_lanes(wave, op)) {
		uint64_t address = addresses[lane];

		if (desc->op == LGISA_OP_LOAD_MATRIX)
			for (unsigned int w = 0; ok && w < lgisa_field(desc, LGISA_DST)->regs; w++)
				ok = check_shared(visit, lane,
						  addresses[8 * w + lane / 4] + size * (lane % 4UL),
						  size, kind);
		else if (desc->form->format == LGISA_FORMAT_SHARED ||
			 (desc->form->format == LGISA_FORMAT_FLAT && aperture &&
			  address >> 32 == aperture))
			ok = check_shared(visit, lane, address, size, kind);
		else
			ok = check_global(visit, lane, address, size, kind != TOUCH_READ);
		if (!ok)
			return false;
	}
	return true;
}

bool memcheck_step(struct memcheck *check, struct memcheck_notes *notes,
		   const struct lgm_wave *wave, const struct lgm_op *op,
		   const struct lgisa_step *step, size_t index, struct finding *finding)
{
	enum lgisa_op operation = lgm_op_insn(op)->desc->op;
	struct visit visit;

	notes->barriers += operation == LGISA_OP_BARRIER;
	if (operation == LGISA_OP_EXIT)
		leave_group(check, notes->group);
	if (!notes->has_strays && !step->pending)
		return true;

	visit = (struct visit){
		check, notes, lgm_wave_view(wave), lgm_op_insn(op), index, finding,
	};
	if (notes->has_strays && !check_strays(&visit, step))
		return false;
	if (operation == LGISA_OP_LOAD_SCALAR)
		return check_scalar_load(&visit);
	return !step->pending || step->is_image || check_lanes(&visit, wave, op);
}

const struct argument *memcheck_changed_input(const struct launch *launch)
{
	for (const struct argument *file = launch->arguments;
	     file < launch->arguments + launch->count; file++)
		if (file->contents && !file->is_output &&
		    memcmp(file->contents, file->buffer.cpu, file->size) != 0)
			return file;
	return NULL;
}
