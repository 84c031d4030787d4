// SPDX-License-Identifier: MIT
/* Looks for hazards along every path through a program. */
#include <errno.h>
#include <stdlib.h>

#include <loonggpu-isa/hazard.h>

/* Ordinary loops settle in a few passes. */
#define MAX_VISITS (16 * (size_t)LGISA_MAX_VERIFIED_WORDS)

/* What may hold before an instruction, over all the paths to it that are known so far. */
struct point {
	struct lgisa_flow flow;
	bool reached, queued;
};

struct search {
	const struct lgisa_verification *program;
	struct point *points;
	size_t *queue, queued;
};

struct node {
	struct lgisa_step step;
	size_t next[2];		/* may lie outside the program */
	unsigned int next_count;
	bool unfollowed;
};

static struct node node_at(const struct lgisa_verification *program, size_t index)
{
	struct node node = { .unfollowed = true };
	struct lgisa_insn insn;
	enum lgisa_op op;

	if (!lgisa_decode(program->words[index], &insn))
		return node;
	lgisa_step_describe(&node.step, &insn, NULL);
	if (node.step.is_image && program->image) {
		struct lgisa_image_shape image = program->image(program->opaque, index);

		lgisa_step_describe(&node.step, &insn, &image);
	}

	op = insn.desc->op;
	node.unfollowed = op == LGISA_OP_CALL;
	if (op == LGISA_OP_JUMP || op == LGISA_OP_BRANCH_ZERO || op == LGISA_OP_BRANCH_NONZERO)
		node.next[node.next_count++] = index + 1 + (int32_t)insn.value[LGISA_IMM];
	if (op != LGISA_OP_JUMP && op != LGISA_OP_EXIT && op != LGISA_OP_CALL)
		node.next[node.next_count++] = index + 1;
	return node;
}

static void reach(struct search *search, size_t index, const struct lgisa_flow *flow)
{
	struct point *point = &search->points[index];
	bool grew = lgisa_flow_merge(&point->flow, flow) || !point->reached;

	point->reached = true;
	if (grew && !point->queued) {
		point->queued = true;
		search->queue[search->queued++] = index;
	}
}

static bool settle(struct search *search)
{
	const struct lgisa_verification *program = search->program;
	struct lgisa_flow flow;

	lgisa_flow_start(&flow, program->preset_sgprs, program->preset_vgprs);
	reach(search, 0, &flow);
	for (size_t visits = 0; search->queued && visits < MAX_VISITS; visits++) {
		size_t index = search->queue[--search->queued];
		struct node node = node_at(program, index);

		search->points[index].queued = false;
		flow = search->points[index].flow;
		lgisa_flow_advance(&flow, &node.step);
		for (unsigned int i = 0; i < node.next_count; i++)
			if (node.next[i] < program->count)
				reach(search, node.next[i], &flow);
	}
	return !search->queued;
}

/* One instruction's. */
struct findings {
	const struct lgisa_verification *program;
	size_t index;
	unsigned int kinds;
};

static void note(struct findings *found, enum lgisa_hazard_kind kind, unsigned int number,
		 unsigned int waits)
{
	const struct lgisa_hazard hazard = { kind, found->index, number, waits };

	if (!(found->kinds & kind) && found->program->report)
		found->program->report(found->program->opaque, &hazard);
	found->kinds |= kind;
}

static void judge_register(struct findings *found, const struct lgisa_flow *flow,
			   unsigned int number, bool write)
{
	unsigned int awaited = lgisa_flow_awaited(flow, number);
	unsigned int held = lgisa_flow_held(flow, number);

	if (!lgisa_register_is_declared(number, found->program->sgprs, found->program->vgprs))
		note(found, LGISA_HAZARD_UNDECLARED, number, 0);
	if (awaited)
		note(found, write ? LGISA_HAZARD_EARLY_WRITE : LGISA_HAZARD_EARLY_READ, number,
		     awaited);
	if (write && held)
		note(found, LGISA_HAZARD_REWRITE, number, held);
	if (!write && lgisa_flow_unwritten(flow, number))
		note(found, LGISA_HAZARD_UNWRITTEN, number, 0);
}

static unsigned int judge(const struct lgisa_verification *program, size_t index,
			  const struct lgisa_flow *flow)
{
	struct findings found = { program, index, 0 };
	struct node node = node_at(program, index);

	for (unsigned int i = 0; i < node.step.use_count; i++) {
		const struct lgisa_use *use = &node.step.uses[i];

		for (unsigned int offset = 0; offset < use->count; offset++)
			judge_register(&found, flow, use->first + offset, use->write);
	}
	if (node.step.loads && flow->stores_pending)
		note(&found, LGISA_HAZARD_STALE_LOAD, 0, LGISA_WAIT_STORE);
	for (unsigned int i = 0; i < node.next_count; i++)
		if (node.next[i] >= program->count)
			note(&found, LGISA_HAZARD_ESCAPE, 0, 0);
	if (node.unfollowed)
		note(&found, LGISA_HAZARD_UNFOLLOWED, 0, 0);
	return found.kinds;
}

int lgisa_verify(const struct lgisa_verification *program)
{
	struct search search = { .program = program };
	int result = 0;

	if (!program->count)
		return -EINVAL;
	if (program->count > LGISA_MAX_VERIFIED_WORDS)
		return -E2BIG;
	search.points = calloc(program->count, sizeof(*search.points));
	search.queue = calloc(program->count, sizeof(*search.queue));
	if (!search.points || !search.queue)
		result = -ENOMEM;
	else if (!settle(&search))
		result = -E2BIG;
	for (size_t i = 0; result >= 0 && i < program->count; i++)
		if (search.points[i].reached)
			result |= (int)judge(program, i, &search.points[i].flow);
	free(search.points);
	free(search.queue);
	return result;
}
