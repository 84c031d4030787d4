// SPDX-License-Identifier: GPL-2.0-or-later
/* Instructions in which lanes see one another. */
#include "fixture.h"

static int element(uint32_t vgpr, unsigned int line, unsigned int k, bool is_signed)
{
	uint8_t byte = before.v[vgpr + line / 8][4 * (line % 8) + k / 4] >> 8 * (k % 4);

	return is_signed && byte > 127 ? byte - 256 : byte;
}

static void expect_product(const struct lgisa_insn *insn, uint32_t lanes)
{
	const char *name = insn->desc->mnemonic;
	unsigned int side = has(name, "8816") ? 8 : 32;

	for (unsigned int row = 0; row < side; row++) {
		for (unsigned int column = 0; column < side; column++) {
			unsigned int offset = 2 * (row / 8 * 4 + column / 8) + column % 2;
			unsigned int lane = 4 * (row % 8) + column % 8 / 2;
			uint32_t sum = insn->value[LGISA_C] == LGISA_SEL_ZERO ? 0 :
				       before.v[(insn->value[LGISA_C] & 0xff) + offset][lane];

			for (unsigned int k = 0; k < 16; k++)
				sum += element(insn->value[LGISA_A] & 0xff, row, k,
					       has(name, "16_i8")) *
				       element(insn->value[LGISA_B] & 0xff, column, k,
					       has(name, "i8_i32"));
			if (lanes >> lane & 1)
				expected.v[insn->value[LGISA_DST] + offset][lane] = sum;
		}
	}
}

static bool expect(struct lgisa_insn *insn, uint32_t lanes, unsigned int trial)
{
	const char *name = insn->desc->mnemonic;
	uint32_t *value = insn->value, *d = expected.v[value[LGISA_DST]];
	const uint32_t *a = before.v[value[LGISA_A] & 0xff], *b = before.v[value[LGISA_B] & 0xff];
	const uint32_t *address = before.v[value[LGISA_ADDR]], *data = before.v[value[LGISA_DATA]];
	unsigned int first = lanes ? __builtin_ctz(lanes) : 0;

	if (has(name, "v_mma")) {
		/* Sums from nothing, in place, and over the first factor. */
		if (trial % 4 == 1)
			value[LGISA_C] = LGISA_SEL_ZERO;
		else if (trial % 4)
			value[trial % 4 == 2 ? LGISA_C : LGISA_A] = LGISA_SEL_VGPR |
								    value[LGISA_DST];
		expect_product(insn, lanes);
	} else if (has(name, "v_threadid")) {
		lgm_for_each_lane(lane, lanes)
			d[lane] = lane;
	} else if (has(name, "v_mbcnt")) {
		lgm_for_each_lane(lane, lanes)
			d[lane] = b[lane] +
				  __builtin_popcountll((uint64_t)a[lane] << 32 << (31 - lane) << 1);
	} else if (has(name, "v2s")) {
		expected.s[value[LGISA_DST]] = a[has(name, "first") ? first : b[first] % 32];
	} else if (has(name, "v_s2v")) {
		if (lanes >> b[first] % 32 & 1)
			d[b[first] % 32] = a[b[first] % 32];
	} else if (has(name, "v_bperm")) {
		lgm_for_each_lane(lane, lanes)
			d[lane] = lanes >> address[lane] / 4 % 32 & 1 ?
					  data[address[lane] / 4 % 32] :
					  0;
	} else if (has(name, "v_perm")) {
		lgm_for_each_lane(lane, lanes) {
			d[lane] = 0;
			lgm_for_each_lane(sender, lanes)
				if (address[sender] / 4 % 32 == lane)
					d[lane] = data[sender];
		}
	} else {
		return false;
	}
	return true;
}

bool test_lanes(const struct lgisa_desc *desc)
{
	for (unsigned int trial = 0; trial < 12; trial++) {
		struct lgisa_insn insn = lgisa_sample(desc);

		scramble(false);
		before.s[LGISA_SEL_P0] = random_lanes();
		expected = before;
		if (!expect(&insn, before.s[LGISA_SEL_P0], trial))
			return false;
		run_insn(&insn);
		assert_expected();
	}
	return true;
}
