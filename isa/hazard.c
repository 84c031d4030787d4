// SPDX-License-Identifier: MIT
/* Which registers an instruction uses, and which of them a pending access still has. */
#include <string.h>

#include <loonggpu-isa/hazard.h>

static unsigned int coordinate_count(const struct lgisa_desc *desc,
				     const struct lgisa_image_shape *image)
{
	unsigned int extras = desc->op == LGISA_OP_ATOMIC32 ? 0 : desc->variant & ~LGISA_TEX_LEVEL0;

	return (image ? image->axes : 3) * (extras & LGISA_TEX_GRAD ? 3 : 1) +
	       (image && image->layered) + __builtin_popcount(extras & ~LGISA_TEX_GRAD);
}

static void add_use(struct lgisa_step *step, struct lgisa_regs regs, bool write)
{
	if (regs.file == LGISA_FILE_VECTOR && regs.first + regs.count > LGISA_VGPRS)
		regs.count = LGISA_VGPRS - regs.first;
	else if (regs.file == LGISA_FILE_SCALAR && regs.first + regs.count > LGISA_SEL_SCC + 1)
		regs.count = 1;
	if (regs.count)
		step->uses[step->use_count++] = (struct lgisa_use){
			regs.first + (regs.file == LGISA_FILE_SCALAR ? LGISA_FIRST_SCALAR : 0),
			regs.count,
			write,
		};
}

static struct lgisa_regs used_regs(const struct lgisa_step *step, const struct lgisa_insn *insn,
				   const struct lgisa_field *field,
				   const struct lgisa_image_shape *image)
{
	struct lgisa_regs regs = lgisa_field_regs(insn, field);
	enum lgisa_op op = insn->desc->op;

	if (field->kind == LGISA_COORDS)
		regs.count = coordinate_count(insn->desc, image);
	else if (step->is_image && field->kind == LGISA_VGPR && op != LGISA_OP_GATHER &&
		 op != LGISA_OP_ATOMIC32)
		regs.count = __builtin_popcount(insn->value[LGISA_DMASK]);
	return regs;
}

static bool is_stage_op(const struct lgisa_desc *desc, enum lgisa_stage_op op)
{
	return desc->op == LGISA_OP_GRAPHICS && desc->variant == op;
}

static unsigned int pending_classes(const struct lgisa_desc *desc)
{
	enum lgisa_op op = desc->op;

	/* Nobody knows the class of these, so all four are waited for. */
	if (is_stage_op(desc, LGISA_STAGE_READ) || is_stage_op(desc, LGISA_STAGE_WRITE))
		return LGISA_WAIT_ALL;
	if (is_stage_op(desc, LGISA_STAGE_LOAD_INTERP))
		return LGISA_WAIT_SHARED;
	if (op < LGISA_OP_FIRST_MEMORY || op >= LGISA_OP_FIRST_CROSS_LANE)
		return 0;
	if (op == LGISA_OP_LOAD_SCALAR)
		return LGISA_WAIT_SCALAR;
	if (desc->form->format == LGISA_FORMAT_SHARED)
		return LGISA_WAIT_SHARED;
	return lgisa_field(desc, LGISA_DST) ? LGISA_WAIT_LOAD : LGISA_WAIT_STORE;
}

static bool is_written(const struct lgisa_desc *desc, enum lgisa_role role)
{
	return role == LGISA_DST || role == LGISA_CARRY ||
	       (role == LGISA_DATA && is_stage_op(desc, LGISA_STAGE_READ));
}

static bool is_read(const struct lgisa_desc *desc, enum lgisa_role role)
{
	if (role == LGISA_DST)
		return lgisa_reads_dst(desc) || is_stage_op(desc, LGISA_STAGE_INTERP_2);
	return !is_written(desc, role) || desc->op == LGISA_OP_ADDC || desc->op == LGISA_OP_SUBB;
}

void lgisa_step_describe(struct lgisa_step *step, const struct lgisa_insn *insn,
			 const struct lgisa_image_shape *image)
{
	const struct lgisa_desc *desc = insn->desc;
	const struct lgisa_field *address = lgisa_field(desc, LGISA_ADDR);
	bool global = desc->form->format != LGISA_FORMAT_SHARED;
	enum lgisa_op op = desc->op;

	*step = (struct lgisa_step){
		.pending = pending_classes(desc),
		.waits = op == LGISA_OP_CHECK ? insn->value[LGISA_IMM] & LGISA_WAIT_ALL : 0,
		.loads = global && (op == LGISA_OP_LOAD || op == LGISA_OP_LOAD_SIGNED),
		.stores = global && op == LGISA_OP_STORE,
		.sees_all_lanes = op == LGISA_OP_READ_LANE || op == LGISA_OP_MMA_8816 ||
				  op == LGISA_OP_MMA_323216 || op == LGISA_OP_LOAD_MATRIX,
		.is_image = address && address->kind == LGISA_COORDS,
	};
	if (op == LGISA_OP_NOP)
		return;
	for (int write = 0; write < 2; write++)
		for (const struct lgisa_field *field = desc->form->fields; field->kind; field++)
			if (write ? is_written(desc, field->role) : is_read(desc, field->role))
				add_use(step, used_regs(step, insn, field, image), write);
	if (lgisa_clobbers_scc(desc))
		add_use(step, (struct lgisa_regs){ LGISA_FILE_SCALAR, LGISA_SEL_SCC, 1 }, true);
}

static bool set_has(const struct lgisa_register_set *set, unsigned int number)
{
	return set->words[number / 64] >> number % 64 & 1;
}

static void set_put(struct lgisa_register_set *set, unsigned int first, unsigned int count,
		    bool member)
{
	for (unsigned int number = first; number < first + count; number++) {
		set->words[number / 64] &= ~(UINT64_C(1) << number % 64);
		set->words[number / 64] |= (uint64_t)member << number % 64;
	}
}

static bool set_merge(struct lgisa_register_set *set, const struct lgisa_register_set *other)
{
	bool grew = false;

	for (size_t i = 0; i < sizeof(set->words) / sizeof(uint64_t); i++) {
		grew |= !!(other->words[i] & ~set->words[i]);
		set->words[i] |= other->words[i];
	}
	return grew;
}

void lgisa_flow_start(struct lgisa_flow *flow, unsigned int preset_sgprs,
		      unsigned int preset_vgprs)
{
	*flow = (struct lgisa_flow){ 0 };
	memset(&flow->unwritten, 0xff, sizeof(flow->unwritten));
	set_put(&flow->unwritten, 0, preset_vgprs < LGISA_VGPRS ? preset_vgprs : LGISA_VGPRS,
		false);
	set_put(&flow->unwritten, LGISA_FIRST_SCALAR,
		preset_sgprs < LGISA_SGPRS ? preset_sgprs : LGISA_SGPRS, false);
	set_put(&flow->unwritten, LGISA_FIRST_SCALAR + LGISA_SEL_P0, 1, false);
}

void lgisa_flow_advance(struct lgisa_flow *flow, const struct lgisa_step *step)
{
	for (unsigned int bit = 0; step->waits >> bit; bit++) {
		if (!(step->waits >> bit & 1))
			continue;
		flow->awaited[bit] = (struct lgisa_register_set){ 0 };
		flow->held[bit] = (struct lgisa_register_set){ 0 };
	}
	flow->stores_pending = step->stores ||
			       (flow->stores_pending && !(step->waits & LGISA_WAIT_STORE));

	for (const struct lgisa_use *use = step->uses; use < step->uses + step->use_count; use++) {
		struct lgisa_register_set *sets = use->write ? flow->awaited : flow->held;

		if (use->write)
			set_put(&flow->unwritten, use->first, use->count, false);
		for (unsigned int bit = 0; step->pending >> bit; bit++)
			if (step->pending >> bit & 1)
				set_put(&sets[bit], use->first, use->count, true);
	}
}

bool lgisa_flow_merge(struct lgisa_flow *flow, const struct lgisa_flow *other)
{
	bool grew = other->stores_pending && !flow->stores_pending;

	flow->stores_pending |= other->stores_pending;
	grew |= set_merge(&flow->unwritten, &other->unwritten);
	for (unsigned int bit = 0; bit < LGISA_WAIT_CLASSES; bit++) {
		grew |= set_merge(&flow->awaited[bit], &other->awaited[bit]);
		grew |= set_merge(&flow->held[bit], &other->held[bit]);
	}
	return grew;
}

static unsigned int classes_of(const struct lgisa_register_set *sets, unsigned int number)
{
	unsigned int classes = 0;

	for (unsigned int bit = 0; bit < LGISA_WAIT_CLASSES; bit++)
		classes |= set_has(&sets[bit], number) << bit;
	return classes;
}

unsigned int lgisa_flow_awaited(const struct lgisa_flow *flow, unsigned int number)
{
	return classes_of(flow->awaited, number);
}

unsigned int lgisa_flow_held(const struct lgisa_flow *flow, unsigned int number)
{
	return classes_of(flow->held, number);
}

bool lgisa_flow_unwritten(const struct lgisa_flow *flow, unsigned int number)
{
	return set_has(&flow->unwritten, number);
}

unsigned int lgisa_flow_needs(const struct lgisa_flow *flow, const struct lgisa_step *step)
{
	unsigned int classes = step->loads && flow->stores_pending ? LGISA_WAIT_STORE : 0;

	for (const struct lgisa_use *use = step->uses; use < step->uses + step->use_count; use++)
		for (unsigned int number = use->first; number < use->first + use->count; number++)
			classes |= lgisa_flow_awaited(flow, number) |
				   (use->write ? lgisa_flow_held(flow, number) : 0);
	return classes;
}

bool lgisa_register_is_declared(unsigned int number, unsigned int sgprs, unsigned int vgprs)
{
	if (number < LGISA_FIRST_SCALAR)
		return number < vgprs;
	return number - LGISA_FIRST_SCALAR < sgprs || number - LGISA_FIRST_SCALAR >= LGISA_SGPRS;
}
