// SPDX-License-Identifier: GPL-2.0-or-later
#include <stdlib.h>

#include <loonggpu-encode/descriptors.h>
#include <loonggpu-encode/field.h>

#include "sim/flow.h"

/* Larger programs are watched as they run. */
#define MAX_PROOF_WORDS	65536

static unsigned int coordinate_count(const struct lgisa_desc *desc, const uint32_t *descriptor)
{
	unsigned int type = descriptor ? LGPU_FIELD_GET(LGPU_IMG3_TYPE, descriptor[3]) :
					 LGPU_IMAGE_1D;
	unsigned int extras = desc->op == LGISA_OP_ATOMIC32 ? 0 : desc->variant & ~LGISA_TEX_LEVEL0;

	return lgpu_image_axes(type) * (extras & LGISA_TEX_GRAD ? 3 : 1) +
	       lgpu_image_is_layered(type) + __builtin_popcount(extras & ~LGISA_TEX_GRAD);
}

static void add_use(struct step *step, struct lgisa_regs regs, bool write)
{
	if (regs.file == LGISA_FILE_VECTOR && regs.first + regs.count > LGISA_VGPRS)
		regs.count = LGISA_VGPRS - regs.first;
	else if (regs.file == LGISA_FILE_SCALAR && regs.first + regs.count > LGISA_SEL_SCC + 1)
		regs.count = 1;
	if (regs.count)
		step->uses[step->use_count++] = (struct use){
			regs.first + (regs.file == LGISA_FILE_SCALAR ? FIRST_SCALAR : 0),
			regs.count,
			write,
		};
}

static struct lgisa_regs used_regs(const struct step *step, const struct lgisa_insn *insn,
				   const struct lgisa_field *field, const uint32_t *descriptor)
{
	struct lgisa_regs regs = lgisa_field_regs(insn, field);
	enum lgisa_op op = insn->desc->op;

	if (field->kind == LGISA_COORDS)
		regs.count = coordinate_count(insn->desc, descriptor);
	else if (step->is_image && field->kind == LGISA_VGPR && op != LGISA_OP_GATHER &&
		 op != LGISA_OP_ATOMIC32)
		regs.count = __builtin_popcount(insn->value[LGISA_DMASK]);
	return regs;
}

static unsigned int late_class(const struct lgisa_desc *desc)
{
	if (desc->op < LGISA_OP_FIRST_MEMORY || desc->op >= LGISA_OP_FIRST_CROSS_LANE)
		return 0;
	return desc->op == LGISA_OP_LOAD_SCALAR ? LGISA_WAIT_SCALAR :
	       desc->form->format == LGISA_FORMAT_SHARED ? LGISA_WAIT_SHARED : LGISA_WAIT_LOAD;
}

void step_describe(struct step *step, const struct lgisa_insn *insn, const uint32_t *descriptor)
{
	const struct lgisa_desc *desc = insn->desc;
	const struct lgisa_field *address = lgisa_field(desc, LGISA_ADDR);
	bool global = late_class(desc) == LGISA_WAIT_LOAD;
	enum lgisa_op op = desc->op;

	*step = (struct step){
		.late = late_class(desc),
		.waits = op == LGISA_OP_CHECK ? insn->value[LGISA_IMM] : 0,
		.loads = global && (op == LGISA_OP_LOAD || op == LGISA_OP_LOAD_SIGNED),
		.stores = global && op == LGISA_OP_STORE,
		.sees_all_lanes = op == LGISA_OP_READ_LANE || op == LGISA_OP_MMA_8816 ||
				  op == LGISA_OP_MMA_323216 || op == LGISA_OP_LOAD_MATRIX,
		.is_image = address && address->kind == LGISA_COORDS,
	};
	if (op == LGISA_OP_NOP)
		return;
	for (int write = 0; write < 2; write++) {
		for (const struct lgisa_field *field = desc->form->fields; field->kind; field++) {
			bool written = field->role == LGISA_DST || field->role == LGISA_CARRY;
			bool read = field->role == LGISA_DST ? lgisa_reads_dst(desc) :
				    !written || op == LGISA_OP_ADDC || op == LGISA_OP_SUBB;

			if (write ? written : read)
				add_use(step, used_regs(step, insn, field, descriptor), write);
		}
	}
	if (lgisa_clobbers_scc(desc))
		add_use(step, (struct lgisa_regs){ LGISA_FILE_SCALAR, LGISA_SEL_SCC, 1 }, true);
}

static void set_put(struct register_set *set, unsigned int number, bool member)
{
	set->words[number / 64] &= ~(UINT64_C(1) << number % 64);
	set->words[number / 64] |= (uint64_t)member << number % 64;
}

void flow_start(struct flow *flow)
{
	*flow = (struct flow){ 0 };
	for (size_t i = 0; i < sizeof(flow->unwritten.words) / sizeof(uint64_t); i++)
		flow->unwritten.words[i] = UINT64_MAX;
	flow->unwritten.words[0] <<= LGPU_PRESET_VGPRS;
	flow->unwritten.words[FIRST_SCALAR / 64] <<= LGPU_PRESET_SGPRS;
	set_put(&flow->unwritten, FIRST_SCALAR + LGISA_SEL_P0, false);
}

void flow_advance(struct flow *flow, const struct step *step)
{
	for (unsigned int class = 0; step->waits >> class; class++)
		if (step->waits >> class & 1)
			flow->in_flight[class] = (struct register_set){ 0 };
	flow->stores_in_flight = step->stores ||
				 (flow->stores_in_flight && !(step->waits & LGISA_WAIT_STORE));

	for (const struct use *use = step->uses; use < step->uses + step->use_count; use++) {
		for (unsigned int i = 0; use->write && i < use->count; i++) {
			set_put(&flow->unwritten, use->first + i, false);
			if (step->late)
				set_put(&flow->in_flight[__builtin_ctz(step->late)], use->first + i,
					true);
		}
	}
}

unsigned int flow_awaited(const struct flow *flow, unsigned int number)
{
	unsigned int classes = 0;

	for (unsigned int class = 0; class < LGISA_WAIT_CLASSES; class++)
		classes |= set_has(&flow->in_flight[class], number) << class;
	return classes;
}

bool register_is_declared(const struct lgpu_resources *resources, unsigned int number)
{
	if (number < FIRST_SCALAR)
		return number < resources->vgprs;
	return number - FIRST_SCALAR < resources->sgprs || number - FIRST_SCALAR >= LGISA_SGPRS;
}

/* What may hold before an instruction, over all the paths to it that are known so far. */
struct point {
	struct flow flow;
	bool reached, queued;
};

struct proof {
	const struct launch *launch;
	struct point *points;
	size_t *queue, queued;
};

static bool set_merge(struct register_set *set, const struct register_set *other)
{
	bool grew = false;

	for (size_t i = 0; i < sizeof(set->words) / sizeof(uint64_t); i++) {
		grew |= !!(other->words[i] & ~set->words[i]);
		set->words[i] |= other->words[i];
	}
	return grew;
}

static bool reach(struct proof *proof, size_t index, const struct flow *flow)
{
	struct point *point;
	bool grew;

	if (index >= proof->launch->program.count)
		return false;
	point = &proof->points[index];
	grew = !point->reached || flow->stores_in_flight > point->flow.stores_in_flight;
	point->reached = true;
	point->flow.stores_in_flight |= flow->stores_in_flight;
	grew |= set_merge(&point->flow.unwritten, &flow->unwritten);
	for (unsigned int class = 0; class < LGISA_WAIT_CLASSES; class++)
		grew |= set_merge(&point->flow.in_flight[class], &flow->in_flight[class]);
	if (grew && !point->queued) {
		point->queued = true;
		proof->queue[proof->queued++] = index;
	}
	return true;
}

static bool is_safe(const struct flow *flow, const struct step *step,
		    const struct lgpu_resources *resources)
{
	for (const struct use *use = step->uses; use < step->uses + step->use_count; use++)
		for (unsigned int number = use->first; number < use->first + use->count; number++)
			if (!register_is_declared(resources, number) ||
			    (!use->write && (flow_awaited(flow, number) ||
					     set_has(&flow->unwritten, number))))
				return false;
	return !step->is_image && !(step->loads && flow->stores_in_flight);
}

static bool visit(struct proof *proof, size_t index)
{
	struct flow flow = proof->points[index].flow;
	struct lgisa_insn insn;
	struct step step;
	enum lgisa_op op;

	proof->points[index].queued = false;
	if (!lgisa_decode(proof->launch->program.words[index], &insn))
		return false;
	op = insn.desc->op;
	step_describe(&step, &insn, NULL);
	if (op == LGISA_OP_CALL || !is_safe(&flow, &step, &proof->launch->resources))
		return false;
	flow_advance(&flow, &step);

	if ((op == LGISA_OP_JUMP || op == LGISA_OP_BRANCH_ZERO || op == LGISA_OP_BRANCH_NONZERO) &&
	    !reach(proof, index + 1 + (int32_t)insn.value[LGISA_IMM], &flow))
		return false;
	return op == LGISA_OP_EXIT || op == LGISA_OP_JUMP || reach(proof, index + 1, &flow);
}

bool flow_proves_safe(const struct launch *launch)
{
	size_t count = launch->program.count;
	struct proof proof = { .launch = launch };
	struct flow flow;
	bool safe;

	if (count > MAX_PROOF_WORDS)
		return false;
	proof.points = calloc(count, sizeof(*proof.points));
	proof.queue = calloc(count, sizeof(*proof.queue));
	flow_start(&flow);
	safe = proof.points && proof.queue && reach(&proof, 0, &flow);
	/* Ordinary loops settle in a few passes. */
	for (size_t visits = 0; safe && proof.queued; visits++)
		safe = visits < 16 * MAX_PROOF_WORDS && visit(&proof, proof.queue[--proof.queued]);
	free(proof.points);
	free(proof.queue);
	return safe;
}
