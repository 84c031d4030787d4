// SPDX-License-Identifier: GPL-2.0-or-later
/* Scalar loads, and flat, buffer and shared-memory accesses, one lane at a time. */
#include <string.h>

#include "shader/format.h"
#include "shader/memory.h"

void lgm_wave_addresses(const struct lgm_wave *wave, const struct lgm_op *op,
			uint64_t addresses[LGISA_LANES])
{
	unsigned int vgpr = lgm_operand(op, LGISA_ADDR);
	uint64_t base = op->literal, scale = 1;

	if (lgm_op_format(op) == LGISA_FORMAT_FLAT) {
		base = lgm_scalar_pair(wave, lgm_operand(op, LGISA_SOFFSET));
		for (unsigned int lane = 0; lane < LGISA_LANES; lane++)
			addresses[lane] = base + wave->v[vgpr][lane] +
					  ((uint64_t)wave->v[vgpr + 1][lane] << 32);
		return;
	}
	if (lgm_op_format(op) == LGISA_FORMAT_RESOURCE) {
		base = lgm_buffer_base(wave, op);
		scale = lgm_operand(op, LGISA_OFFEN) + lgm_operand(op, LGISA_IDXEN) *
			LGPU_FIELD_GET(LGPU_BUF1_STRIDE, lgm_descriptor(wave, op)[1]);
	}
	for (unsigned int lane = 0; lane < LGISA_LANES; lane++)
		addresses[lane] = base + (scale ? scale * wave->v[vgpr][lane] : 0);
}

static uint8_t *locate_shared(struct lgm_wave *wave, const struct lgm_op *op, int lane,
			      uint32_t offset, unsigned int size)
{
	if ((uint64_t)offset + size <= wave->shared_size)
		return wave->shared + offset;

	lgm_wave_stop(wave, op, LGM_WAVE_ILLEGAL, lane,
		      "%s reaches offset %u of shared memory, but the workgroup has %u bytes",
		      op->insn.desc->mnemonic, offset, wave->shared_size);
	if (wave->config->strict || wave->shared_size < LGM_MAX_ACCESS_BYTES)
		return NULL;
	/* Silicon was seen to wrap and carry on. */
	lgm_wave_carry_on(wave, LGM_SHARED_OVERRUN);
	offset %= wave->shared_size;
	return wave->shared + (offset + size <= wave->shared_size ? offset : 0);
}

static __always_inline uint8_t *locate(struct lgm_wave *wave, const struct lgm_op *op, int lane,
				       uint64_t address, unsigned int size, enum lgm_access access,
				       uint64_t *contiguous)
{
	const struct lgm_program_config *config = wave->config;
	enum lgisa_format format = lgm_op_format(op);
	uint32_t aperture = format == LGISA_FORMAT_FLAT ? address >> 32 : 0;
	uint8_t *memory;

	*contiguous = size;
	if (format == LGISA_FORMAT_SHARED || (aperture && aperture == config->shared_aperture))
		return locate_shared(wave, op, lane, (uint32_t)address, size);
	if (aperture && aperture == config->scratch_aperture) {
		lgm_wave_stop(wave, op, LGM_WAVE_UNKNOWN, lane,
			      "%s reaches scratch memory, whose layout nobody knows",
			      op->insn.desc->mnemonic);
		return NULL;
	}
	memory = lgm_port_map(wave->port, config->vmid, address, access, contiguous);
	if (!memory)
		lgm_wave_fault(wave, op, lane);
	return memory;
}

uint8_t *lgm_locate(struct lgm_wave *wave, const struct lgm_op *op, int lane, uint64_t address,
		    unsigned int size, enum lgm_access access, uint64_t *contiguous)
{
	return locate(wave, op, lane, address, size, access, contiguous);
}

/* A copy of a size that is known only at run time would be a call for each lane. */
static __always_inline void copy(void *to, const void *from, unsigned int size)
{
	if (size == 4)
		memcpy(to, from, 4);
	else if (size == 16)
		memcpy(to, from, 16);
	else
		memcpy(to, from, size);
}

static __always_inline bool transfer(struct lgm_wave *wave, const struct lgm_op *op, int lane,
				     uint64_t address, void *data, unsigned int size,
				     enum lgm_access access)
{
	unsigned int vmid = wave->config->vmid;
	uint64_t contiguous;
	uint8_t *memory = locate(wave, op, lane, address, size, access, &contiguous);

	if (!memory)
		return false;
	if (contiguous >= size)
		copy(access == LGM_WRITE ? memory : data, access == LGM_WRITE ? data : memory,
		     size);
	else if (!(access == LGM_WRITE ? lgm_port_write(wave->port, vmid, address, data, size) :
					 lgm_port_read(wave->port, vmid, address, data, size)))
		return lgm_wave_fault(wave, op, lane);
	return true;
}

static bool prepare(struct lgm_wave *wave, const struct lgm_op *op, uint64_t *addresses)
{
	if (lgm_op_format(op) == LGISA_FORMAT_RESOURCE &&
	    lgm_buffer_is_interleaved(lgm_descriptor(wave, op)))
		return lgm_wave_stop(wave, op, LGM_WAVE_UNKNOWN, LGM_NO_LANE,
				     "%s has a swizzled descriptor, or one with unknown bits",
				     op->insn.desc->mnemonic);
	lgm_wave_addresses(wave, op, addresses);
	wave->cost += LGM_LANE_LOOP_COST;
	return true;
}

static unsigned int register_count(const struct lgm_op *op, enum lgisa_role role)
{
	return lgisa_field(op->insn.desc, role)->regs;
}

const struct lgm_op *lgm_run_load(struct lgm_wave *wave, const struct lgm_op *op)
{
	unsigned int size = op->variant;
	uint32_t sign = op->insn.desc->op == LGISA_OP_LOAD_SIGNED ? 1u << (8 * size - 1) : 0;
	uint64_t addresses[LGISA_LANES];

	if (!prepare(wave, op, addresses))
		return NULL;
	lgm_for_each_lane(lane, wave->s[op->mask]) {
		uint32_t words[LGM_MAX_ACCESS_BYTES / 4] = { 0 };

		if (!transfer(wave, op, lane, addresses[lane], words, size, LGM_READ))
			return NULL;
		wave->v[op->dst][lane] = (words[0] ^ sign) - sign;
		for (unsigned int i = 1; i < size / 4; i++)
			wave->v[op->dst + i][lane] = words[i];
	}
	return op + 1;
}

/* The bytes of @upper begin @skew bytes into those of @lower. Both get the OR where they meet. */
static void merge_bytes(uint8_t *lower, uint8_t *upper, unsigned int skew, unsigned int size)
{
	for (unsigned int i = skew; i < size; i++) {
		lower[i] |= upper[i - skew];
		upper[i - skew] = lower[i];
	}
}

/* Done ahead of the writes, so that no other thread sees a value that is only partly merged. */
static void merge_collisions(struct lgm_stores *stores)
{
	uint64_t size = stores->size, low = UINT64_MAX, high = 0;
	uint32_t kept = 0;

	lgm_for_each_lane(lane, stores->lanes) {
		uint64_t address = stores->addresses[lane];
		uint32_t suspects = address < high && address + size > low ? kept : 0;

		kept |= 1u << lane;
		low = address < low ? address : low;
		high = address + size > high ? address + size : high;
		lgm_for_each_lane(other, suspects) {
			uint64_t skew = address - stores->addresses[other];

			if (skew < size)
				merge_bytes(stores->bytes[other], stores->bytes[lane], skew, size);
			else if (-skew < size)
				merge_bytes(stores->bytes[lane], stores->bytes[other], -skew, size);
			if (!skew)
				kept &= ~(1u << lane);
		}
	}
	stores->lanes = kept;
}

const struct lgm_op *lgm_store_lanes(struct lgm_wave *wave, const struct lgm_op *op,
				     struct lgm_stores *stores)
{
	merge_collisions(stores);
	lgm_for_each_lane(lane, stores->lanes)
		if (!transfer(wave, op, lane, stores->addresses[lane], stores->bytes[lane],
			      stores->size, LGM_WRITE))
			return NULL;
	return op + 1;
}

const struct lgm_op *lgm_run_store(struct lgm_wave *wave, const struct lgm_op *op)
{
	unsigned int data = lgm_operand(op, LGISA_DATA);
	uint64_t addresses[LGISA_LANES];
	struct lgm_stores stores;

	if (!prepare(wave, op, addresses))
		return NULL;
	stores.lanes = wave->s[op->mask];
	stores.size = op->variant;
	stores.addresses = addresses;
	for (size_t i = 0; 4 * i < stores.size; i++)
		for (unsigned int lane = 0; lane < LGISA_LANES; lane++)
			memcpy(&stores.bytes[lane][4 * i], &wave->v[data + i][lane], 4);
	return lgm_store_lanes(wave, op, &stores);
}

static const struct lgm_op *run_atomic(struct lgm_wave *wave, const struct lgm_op *op)
{
	uint64_t addresses[LGISA_LANES];

	if (!prepare(wave, op, addresses))
		return NULL;
	return lgm_run_atomic_at(wave, op, addresses, wave->s[op->mask]);
}

/* Lanes 8w to 8w + 7 point at the 16-byte rows of the tile that register w takes. */
static const struct lgm_op *run_load_matrix(struct lgm_wave *wave, const struct lgm_op *op)
{
	uint64_t addresses[LGISA_LANES];

	if (!prepare(wave, op, addresses))
		return NULL;
	for (unsigned int w = 0, count = register_count(op, LGISA_DST); w < count; w++)
		lgm_for_each_lane(lane, wave->s[op->mask])
			if (!transfer(wave, op, lane, addresses[8 * w + lane / 4] + 4 * (lane % 4),
				      &wave->v[op->dst + w][lane], 4, LGM_READ))
				return NULL;
	return op + 1;
}

static const struct lgm_op *load_formatted(struct lgm_wave *wave, const struct lgm_op *op,
					   const struct lgm_format *format,
					   const uint64_t *addresses)
{
	unsigned int count = register_count(op, LGISA_DST);

	lgm_for_each_lane(lane, wave->s[op->mask]) {
		uint8_t bytes[LGM_MAX_TEXEL_BYTES];
		uint32_t texel[4];

		if (!transfer(wave, op, lane, addresses[lane], bytes, format->bytes, LGM_READ))
			return NULL;
		lgm_format_decode(format, bytes, 0, texel);
		lgm_format_select(format, texel);
		for (unsigned int i = 0; i < count; i++)
			wave->v[op->dst + i][lane] = texel[i];
	}
	return op + 1;
}

static const struct lgm_op *store_formatted(struct lgm_wave *wave, const struct lgm_op *op,
					    const struct lgm_format *format,
					    const uint64_t *addresses)
{
	unsigned int first = lgm_operand(op, LGISA_DATA), count = register_count(op, LGISA_DATA);
	struct lgm_stores stores = {
		.lanes = wave->s[op->mask], .size = format->bytes, .addresses = addresses,
	};

	lgm_for_each_lane(lane, stores.lanes) {
		uint32_t texel[4] = { 0 };

		for (unsigned int i = 0; i < count; i++)
			texel[i] = wave->v[first + i][lane];
		lgm_format_encode(format, texel, stores.bytes[lane]);
	}
	return lgm_store_lanes(wave, op, &stores);
}

static const struct lgm_op *run_formatted(struct lgm_wave *wave, const struct lgm_op *op)
{
	uint32_t word = lgm_descriptor(wave, op)[3];
	uint64_t addresses[LGISA_LANES];
	struct lgm_format format = {
		.data = LGPU_FIELD_GET(LGPU_BUF3_DATA, word),
		.number = LGPU_FIELD_GET(LGPU_BUF3_NUMBER, word),
		.selects = LGPU_FIELD_GET(LGPU_BUF3_SELECTS, word),
	};

	if (!format.data)
		return lgm_run_marked(wave, op, " with format 0");
	if (!lgm_format_complete(&format, wave, op) || !prepare(wave, op, addresses))
		return NULL;
	wave->cost += 4 * LGM_LANE_LOOP_COST;
	if (op->insn.desc->op == LGISA_OP_LOAD_FORMAT)
		return load_formatted(wave, op, &format, addresses);
	return store_formatted(wave, op, &format, addresses);
}

static __attribute__((noinline)) const struct lgm_op *load_scalars_slowly(struct lgm_wave *wave,
									  const struct lgm_op *op,
									  uint64_t address,
									  unsigned int size)
{
	if (!lgm_port_read(wave->port, wave->config->vmid, address, &wave->s[op->dst], size))
		return lgm_wave_fault(wave, op, LGM_NO_LANE);
	return op + 1;
}

static __always_inline const struct lgm_op *load_scalars(struct lgm_wave *wave,
							 const struct lgm_op *op, bool flat,
							 unsigned int size)
{
	uint64_t address = !flat ? lgm_buffer_base(wave, op) :
		lgm_scalar_pair(wave, lgm_operand(op, LGISA_ADDR)) + op->literal +
		wave->s[lgm_operand(op, LGISA_SOFFSET)];
	uint64_t contiguous;
	const void *memory = lgm_port_cached(wave->port, wave->config->vmid, address, LGM_READ,
					     &contiguous);

	if (!memory || contiguous < size)
		return load_scalars_slowly(wave, op, address, size);
	memcpy(&wave->s[op->dst], memory, size);
	return lgm_next(wave, op);
}

#define SCALAR_LOADS(words)                                                     \
	static const struct lgm_op *run_buffer_##words(struct lgm_wave *wave,   \
						       const struct lgm_op *op) \
	{                                                                       \
		return load_scalars(wave, op, false, 4 * (words));              \
	}                                                                       \
	static const struct lgm_op *run_flat_##words(struct lgm_wave *wave,     \
						     const struct lgm_op *op)   \
	{                                                                       \
		return load_scalars(wave, op, true, 4 * (words));               \
	}

SCALAR_LOADS(1)
SCALAR_LOADS(2)
SCALAR_LOADS(4)
SCALAR_LOADS(8)
SCALAR_LOADS(16)

lgm_handler *lgm_memory_handler(const struct lgm_op *op)
{
	static lgm_handler *const scalar_loads[][2] = {
		{ run_buffer_1, run_flat_1 }, { run_buffer_2, run_flat_2 },
		{ run_buffer_4, run_flat_4 }, { run_buffer_8, run_flat_8 },
		{ run_buffer_16, run_flat_16 },
	};
	const struct lgisa_field *address = lgisa_field(op->insn.desc, LGISA_ADDR);

	switch (op->insn.desc->op) {
	case LGISA_OP_LOAD_SCALAR:
		return scalar_loads[__builtin_ctz(register_count(op, LGISA_DST))][!!address];
	case LGISA_OP_LOAD:
	case LGISA_OP_LOAD_SIGNED:
		return lgm_run_load;
	case LGISA_OP_STORE:
		return lgm_run_store;
	case LGISA_OP_ATOMIC32:
	case LGISA_OP_ATOMIC64:
		return address->kind == LGISA_COORDS ? lgm_run_image_atomic : run_atomic;
	case LGISA_OP_LOAD_MATRIX:
		return run_load_matrix;
	case LGISA_OP_LOAD_FORMAT:
	case LGISA_OP_STORE_FORMAT:
		return run_formatted;
	case LGISA_OP_LOAD_IMAGE:
		return lgm_run_image_load;
	case LGISA_OP_STORE_IMAGE:
		return lgm_run_image_store;
	default:
		return lgm_run_sample;
	}
}
