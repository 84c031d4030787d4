// SPDX-License-Identifier: MIT
/* Counts the registers that flat words need, though data may lie among them. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <loonggpu-isa/hazard.h>

struct walk {
	const uint8_t *code;
	size_t count;
	uint8_t *seen;		/* a bit for each word */
	size_t *targets;	/* of branches, still to be followed */
	size_t target_count, target_room;
	bool follows_conditions, takes_own_address;
	struct lgisa_register_counts needed;
};

static void count_uses(struct lgisa_register_counts *needed, const struct lgisa_insn *insn)
{
	static const struct lgisa_image_shape least_image = { .axes = 1 };
	struct lgisa_step step;

	lgisa_step_describe(&step, insn, &least_image);
	for (const struct lgisa_use *use = step.uses; use < step.uses + step.use_count; use++) {
		unsigned int end = use->first + use->count;

		if (use->first < LGISA_FIRST_SCALAR && end > needed->vgprs)
			needed->vgprs = end;
		else if (end > LGISA_FIRST_SCALAR + needed->sgprs &&
			 end <= LGISA_FIRST_SCALAR + LGISA_SGPRS)
			needed->sgprs = end - LGISA_FIRST_SCALAR;
	}
}

static bool remember(struct walk *walk, size_t target)
{
	if (walk->target_count == walk->target_room) {
		size_t room = 2 * walk->target_room + 64;
		size_t *larger = realloc(walk->targets, room * sizeof(*larger));

		if (!larger)
			return false;
		walk->targets = larger;
		walk->target_room = room;
	}
	walk->targets[walk->target_count++] = target;
	return true;
}

/* False if memory ran out. */
static bool follow(struct walk *walk, size_t index)
{
	while (index < walk->count && !(walk->seen[index / 8] >> index % 8 & 1)) {
		struct lgisa_insn insn;
		enum lgisa_op op;
		uint64_t word;
		size_t target;

		walk->seen[index / 8] |= 1 << index % 8;
		memcpy(&word, walk->code + index++ * LGISA_INSN_BYTES, sizeof(word));
		if (!lgisa_decode(word, &insn))
			break;
		count_uses(&walk->needed, &insn);
		op = insn.desc->op;
		target = index + (int32_t)insn.value[LGISA_IMM];
		walk->takes_own_address |= op == LGISA_OP_GETPC || op == LGISA_OP_CALL;
		if (op == LGISA_OP_EXIT || op == LGISA_OP_CALL)
			break;
		if (op == LGISA_OP_JUMP)
			index = target;
		if (op != LGISA_OP_BRANCH_ZERO && op != LGISA_OP_BRANCH_NONZERO)
			continue;

		if (!lgisa_field_regs(&insn, lgisa_field(insn.desc, LGISA_A)).count) {
			bool is_zero = !lgisa_constant_value(insn.value[LGISA_A]);

			index = is_zero == (op == LGISA_OP_BRANCH_ZERO) ? target : index;
		} else if (!walk->follows_conditions) {
			break;
		} else if (!remember(walk, target)) {
			return false;
		}
	}
	return true;
}

static bool follow_all(struct walk *walk)
{
	bool ok;

	walk->seen = calloc(walk->count / 8 + 1, 1);
	ok = walk->seen && follow(walk, 0);
	while (ok && walk->target_count)
		ok = follow(walk, walk->targets[--walk->target_count]);
	free(walk->seen);
	free(walk->targets);
	return ok;
}

int lgisa_count_registers(const void *code, size_t count, struct lgisa_register_counts *needed)
{
	struct walk walk = { .code = code, .count = count, .follows_conditions = true };
	bool ok = follow_all(&walk);

	if (ok && walk.takes_own_address) {
		walk = (struct walk){ .code = code, .count = count };
		ok = follow_all(&walk);
	}
	*needed = walk.needed;
	return ok ? 0 : -ENOMEM;
}
