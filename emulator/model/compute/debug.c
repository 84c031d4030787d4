// SPDX-License-Identifier: GPL-2.0-or-later
/* What a host that debugs kernels may see of a wave. */
#include "loonggpu-model/debug.h"
#include "shader/wave.h"

/* An observed instruction takes about this many times as long, and slices must end in time. */
#define OBSERVER_COST 16

struct lgm_wave_view lgm_wave_view(const struct lgm_wave *wave)
{
	return (struct lgm_wave_view){
		.s = wave->s,
		.v = wave->v,
		.group = wave->group,
		.index = wave->index,
		.shared_size = wave->shared_size,
		.state = wave->state,
		.pc = wave->pc,
		.lane = wave->lane,
		.reason = wave->reason,
	};
}

void *lgm_wave_notes(const struct lgm_wave *wave)
{
	return wave->owner;
}

const struct lgisa_insn *lgm_op_insn(const struct lgm_op *op)
{
	return &op->insn;
}

uint64_t lgm_op_address(const struct lgm_op *op)
{
	return op->address;
}

uint32_t lgm_wave_lanes(const struct lgm_wave *wave, const struct lgm_op *op)
{
	bool predicated = op->insn.desc->form->fields[0].kind == LGISA_PREDICATE;

	return predicated ? wave->s[op->mask] : LGM_ALL_LANES;
}

uint32_t lgm_wave_shared_aperture(const struct lgm_wave *wave)
{
	return wave->config->shared_aperture;
}

const struct lgm_op *lgm_wave_execute(struct lgm_wave *wave, const struct lgm_op *op)
{
	const struct lgm_op *next = op->execute(wave, op);

	wave->cost += OBSERVER_COST;
	return next;
}
