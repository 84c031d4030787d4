// SPDX-License-Identifier: GPL-2.0-or-later
/* Atomics of every address space. Lanes go in ascending order. */
#include <inttypes.h>

#include "shader/memory.h"
#include "shader/real.h"

struct update {
	enum lgisa_atomic kind;
	bool wide;
	uint64_t value, expected;
};

static uint64_t updated(const struct update *update, uint64_t old)
{
	uint64_t value = update->value, sign = UINT64_C(1) << (update->wide ? 63 : 31);

	switch (update->kind) {
	case LGISA_ATOMIC_SWAP:
		return value;
	case LGISA_ATOMIC_CAS:
		return old == update->expected ? value : old;
	case LGISA_ATOMIC_ADD:
		return old + value;
	case LGISA_ATOMIC_SUB:
		return old - value;
	case LGISA_ATOMIC_SMIN:
		return (value ^ sign) < (old ^ sign) ? value : old;
	case LGISA_ATOMIC_UMIN:
		return value < old ? value : old;
	case LGISA_ATOMIC_SMAX:
		return (value ^ sign) > (old ^ sign) ? value : old;
	case LGISA_ATOMIC_UMAX:
		return value > old ? value : old;
	case LGISA_ATOMIC_AND:
		return old & value;
	case LGISA_ATOMIC_OR:
		return old | value;
	case LGISA_ATOMIC_XOR:
		return old ^ value;
	case LGISA_ATOMIC_INC:
		return old >= value ? 0 : old + 1;
	case LGISA_ATOMIC_DEC:
		return !old || old > value ? value : old - 1;
	case LGISA_ATOMIC_FMIN:
		return lgm_float(old) > lgm_float(value) ? value : old;
	case LGISA_ATOMIC_FMAX:
		return lgm_float(old) < lgm_float(value) ? value : old;
	default:
		return old;
	}
}

/* A workgroup runs on one thread at a time, so its shared memory needs no host atomics. */
static uint64_t apply(const struct update *update, void *memory, bool contended)
{
	uint64_t old = 0;
	uint32_t narrow;

	if (!contended) {
		size_t size = update->wide ? sizeof(old) : sizeof(narrow);
		uint64_t value;

		memcpy(&old, memory, size);
		value = updated(update, old);
		memcpy(memory, &value, size);
		return old;
	}
	if (update->wide) {
		old = __atomic_load_n((uint64_t *)memory, __ATOMIC_RELAXED);
		while (!__atomic_compare_exchange_n((uint64_t *)memory, &old, updated(update, old),
						    true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
			;
		return old;
	}
	narrow = __atomic_load_n((uint32_t *)memory, __ATOMIC_RELAXED);
	while (!__atomic_compare_exchange_n((uint32_t *)memory, &narrow, updated(update, narrow),
					    true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
		;
	return narrow;
}

static uint64_t read_value(const struct lgm_wave *wave, unsigned int vgpr, unsigned int lane,
			   bool wide)
{
	return wave->v[vgpr][lane] | (wide ? (uint64_t)wave->v[vgpr + 1][lane] << 32 : 0);
}

const struct lgm_op *lgm_run_atomic_at(struct lgm_wave *wave, const struct lgm_op *op,
				       const uint64_t addresses[LGISA_LANES], uint32_t lanes)
{
	struct update update = { .kind = op->variant,
				 .wide = op->insn.desc->op == LGISA_OP_ATOMIC64 };
	bool shared = lgm_op_format(op) == LGISA_FORMAT_SHARED;
	unsigned int size = update.wide ? 8 : 4;
	unsigned int data = lgisa_reads_dst(op->insn.desc) ? op->dst : lgm_operand(op, LGISA_DATA);
	unsigned int expected = shared ? lgm_operand(op, LGISA_EXPECTED) : data;

	/* In a tuple the expected value comes first, and the new one second. */
	if (update.kind == LGISA_ATOMIC_CAS && !shared)
		data += size / 4;
	lgm_for_each_lane(lane, lanes) {
		uint64_t contiguous, old;
		void *memory;

		if (addresses[lane] % size)
			return lgm_wave_stop(wave, op, LGM_WAVE_ILLEGAL, lane,
					     "%s needs a multiple of %u, not 0x%" PRIx64,
					     op->insn.desc->mnemonic, size, addresses[lane]);
		memory = lgm_locate(wave, op, lane, addresses[lane], size, LGM_WRITE, &contiguous);
		if (!memory)
			return NULL;

		update.value = read_value(wave, data, lane, update.wide);
		if (update.kind == LGISA_ATOMIC_CAS)
			update.expected = read_value(wave, expected, lane, update.wide);
		old = apply(&update, memory, !shared);
		wave->v[op->dst][lane] = (uint32_t)old;
		if (update.wide)
			wave->v[op->dst + 1][lane] = old >> 32;
	}
	wave->cost += 2 * LGM_LANE_LOOP_COST;
	return op + 1;
}
