// SPDX-License-Identifier: GPL-2.0-or-later
/* Page-table arithmetic for both page sizes, against figures worked out from the table layouts. */

#include <kunit/test.h>
#include <linux/prandom.h>
#include <linux/sizes.h>

#include "mem/geometry.h"

#define ROOT	LOONGGPU_LEVEL_ROOT
#define MIDDLE	LOONGGPU_LEVEL_MIDDLE
#define LEAF	LOONGGPU_LEVEL_LEAF
#define VA_END	BIT_ULL(LGPU_VA_BITS)

static const struct layout {
	const char *name;
	u32 geometry;
	u64 page;
	u32 entries[LOONGGPU_LEVELS];
} layouts[] = {
	{ "4K", LGPU_GEOMETRY_CLIENT_4K, SZ_4K, { 1024, 512, 512 } },
	{ "16K", LGPU_GEOMETRY_CLIENT_16K, SZ_16K, { 16, 2048, 2048 } },
};

KUNIT_ARRAY_PARAM_DESC(layout, layouts, name);

static void levels_cover_the_address_space(struct kunit *test)
{
	const struct layout *layout = test->param_value;
	u32 geometry = layout->geometry;
	u64 covered = layout->page;

	for (int level = LEAF; level >= ROOT; level--) {
		KUNIT_EXPECT_EQ(test, BIT_ULL(loonggpu_level_shift(geometry, level)), covered);
		KUNIT_EXPECT_EQ(test, loonggpu_table_bytes(geometry, level),
				layout->entries[level] * sizeof(u64));
		covered *= layout->entries[level];
		KUNIT_EXPECT_EQ(test, BIT_ULL(loonggpu_table_shift(geometry, level)), covered);
	}
	KUNIT_EXPECT_EQ(test, covered, VA_END);
}

/* A page's three indices are the digits of its number. */
static void expect_digits(struct kunit *test, const struct layout *layout, u64 addr)
{
	u64 number = addr / layout->page;

	for (int level = LEAF; level >= ROOT; level--) {
		KUNIT_ASSERT_EQ_MSG(test, loonggpu_entry_offset(layout->geometry, level, addr),
				    number % layout->entries[level] * sizeof(u64),
				    "level %d of %#llx", level, addr);
		number /= layout->entries[level];
	}
}

static void entries_follow_the_address(struct kunit *test)
{
	struct rnd_state random;

	prandom_seed_state(&random, 1);
	for (int bit = 0; bit < LGPU_VA_BITS; bit++) {
		expect_digits(test, test->param_value, BIT_ULL(bit));
		expect_digits(test, test->param_value, BIT_ULL(bit + 1) - 1);
	}
	for (int i = 0; i < 1000; i++)
		expect_digits(test, test->param_value, (u64)prandom_u32_state(&random) << 8);
}

static void ranges_split_at_table_ends(struct kunit *test)
{
	const struct layout *layout = test->param_value;
	u64 page = layout->page, leaf = page * layout->entries[LEAF];
	u64 middle = leaf * layout->entries[MIDDLE];
	const struct { enum loonggpu_level level; u64 addr, end, stop; } cases[] = {
		{ LEAF, 0, page, page },
		{ LEAF, 0, leaf, leaf },
		{ LEAF, 0, leaf + page, leaf },
		{ LEAF, leaf - page, VA_END, leaf },
		{ LEAF, leaf, VA_END, 2 * leaf },
		{ LEAF, VA_END - page, VA_END, VA_END },
		{ MIDDLE, leaf, VA_END, middle },
		{ MIDDLE, middle, middle + leaf, middle + leaf },
		{ ROOT, page, VA_END, VA_END },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++)
		KUNIT_EXPECT_EQ_MSG(test, loonggpu_table_end(layout->geometry, cases[i].level,
							     cases[i].addr, cases[i].end),
				    cases[i].stop, "case %d", i);
}

static void gart_is_one_table(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, BIT_ULL(loonggpu_table_shift(LGPU_GEOMETRY_GART_4K, LEAF)), SZ_128M);
	KUNIT_EXPECT_EQ(test, BIT_ULL(loonggpu_table_shift(LGPU_GEOMETRY_GART_16K, LEAF)), SZ_256M);
	KUNIT_EXPECT_EQ(test, loonggpu_level_shift(LOONGGPU_GART_GEOMETRY, LEAF), PAGE_SHIFT);
	KUNIT_EXPECT_EQ(test, loonggpu_level_shift(LOONGGPU_CLIENT_GEOMETRY, LEAF), PAGE_SHIFT);
}

static void flags_are_the_hardware_bits(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, loonggpu_pte_flags(true, false, 0), 0x01);
	KUNIT_EXPECT_EQ(test, loonggpu_pte_flags(true, true, 0), 0x09);
	KUNIT_EXPECT_EQ(test, loonggpu_pte_flags(true, true, 5), 0x59);
	KUNIT_EXPECT_EQ(test, loonggpu_pte_flags(false, true, 5), 0);
}

static struct kunit_case geometry_cases[] = {
	KUNIT_CASE_PARAM(levels_cover_the_address_space, layout_gen_params),
	KUNIT_CASE_PARAM(entries_follow_the_address, layout_gen_params),
	KUNIT_CASE_PARAM(ranges_split_at_table_ends, layout_gen_params),
	KUNIT_CASE(gart_is_one_table),
	KUNIT_CASE(flags_are_the_hardware_bits),
	{}
};

static struct kunit_suite geometry_suite = {
	.name = "loonggpu-geometry",
	.test_cases = geometry_cases,
};

kunit_test_suite(geometry_suite);
