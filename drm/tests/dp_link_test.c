// SPDX-License-Identifier: GPL-2.0-or-later
/* The choice of a DisplayPort link, against figures worked out from the vendor's rule. */

#include <kunit/test.h>

#include "kms/dp_link.c"

#define MODE(khz, h_total, v_sync_start, v_sync_end, v_total)				\
	(&(struct drm_display_mode){ .clock = khz, .htotal = h_total, .vtotal = v_total,	\
				     .vsync_start = v_sync_start, .vsync_end = v_sync_end })
#define FULL_HD		MODE(148500, 2200, 1084, 1089, 1125)
#define WUXGA		MODE(154000, 2080, 1203, 1209, 1235)
#define CLOCK(khz)	MODE(khz, 4400, 2168, 2178, 2250)

static struct loonggpu_dp_link expect_link(struct kunit *test, const struct drm_display_mode *mode,
					   struct loonggpu_dp_limits limits, unsigned int rate,
					   unsigned int lanes, unsigned int tu_data)
{
	struct loonggpu_dp_link link;

	KUNIT_ASSERT_TRUE(test, loonggpu_dp_link_find(mode, &limits, &link));
	KUNIT_EXPECT_EQ(test, link.rate, rate);
	KUNIT_EXPECT_EQ(test, link.lanes, lanes);
	KUNIT_EXPECT_EQ(test, link.tu_data, tu_data);
	return link;
}

static void slowest_rate_then_fewest_lanes(struct kunit *test)
{
	struct loonggpu_dp_limits limits = { .rate = 540000, .lanes = 4 };

	expect_link(test, CLOCK(25175), limits, 162000, 1, 30);
	expect_link(test, CLOCK(594000), limits, 540000, 4, 53);
	KUNIT_EXPECT_EQ(test, expect_link(test, FULL_HD, limits, 162000, 4, 45).vsync_lines, 5);

	limits.lanes = 2;
	expect_link(test, FULL_HD, limits, 270000, 2, 53);
}

static void failed_links_are_avoided(struct kunit *test)
{
	struct loonggpu_dp_limits limits = { .rate = 540000, .lanes = 4 };

	limits.avoid = BIT(expect_link(test, FULL_HD, limits, 162000, 4, 45).index);
	expect_link(test, FULL_HD, limits, 270000, 2, 53);
}

static void what_no_link_carries_is_refused(struct kunit *test)
{
	const struct loonggpu_dp_limits limits = { .rate = 162000, .lanes = 4 };
	struct loonggpu_dp_link link;

	/* 61/64 of 216 MHz is 205875 kHz, where a transfer unit would need a 62nd symbol. */
	expect_link(test, CLOCK(205874), limits, 162000, 4, 61);
	KUNIT_EXPECT_FALSE(test, loonggpu_dp_link_find(CLOCK(205875), &limits, &link));
	/* The divider's whole part, 2700 MHz over the clock, has eight bits. */
	KUNIT_EXPECT_FALSE(test, loonggpu_dp_link_find(CLOCK(10546), &limits, &link));
	KUNIT_EXPECT_FALSE(test, loonggpu_dp_link_find(CLOCK(0), &limits, &link));
}

static void panels_get_a_long_sync(struct kunit *test)
{
	struct loonggpu_dp_limits limits = { .rate = 270000, .lanes = 4, .panel = true };
	struct loonggpu_dp_link link;

	/* At 1.62 Gbit/s it would last 54 lines, and only 41 are left. */
	link = expect_link(test, FULL_HD, limits, 270000, 2, 53);
	KUNIT_EXPECT_EQ(test, link.vsync_lines, 32);
	KUNIT_EXPECT_EQ(test, link.pixel_khz, 148500);

	/* 32 lines of 2080 pixels are 131072 symbols at 137109.4 kHz. */
	link = expect_link(test, WUXGA, limits, 270000, 2, 49);
	KUNIT_EXPECT_EQ(test, link.pixel_khz, 137109);
	KUNIT_EXPECT_EQ(test, link.vsync_lines, 31);

	limits.rate = 162000;
	KUNIT_EXPECT_FALSE(test, loonggpu_dp_link_find(WUXGA, &limits, &link));
}

static struct kunit_case dp_link_cases[] = {
	KUNIT_CASE(slowest_rate_then_fewest_lanes),
	KUNIT_CASE(failed_links_are_avoided),
	KUNIT_CASE(what_no_link_carries_is_refused),
	KUNIT_CASE(panels_get_a_long_sync),
	{}
};

static struct kunit_suite dp_link_suite = {
	.name = "loonggpu_dp_link",
	.test_cases = dp_link_cases,
};

kunit_test_suite(dp_link_suite);
