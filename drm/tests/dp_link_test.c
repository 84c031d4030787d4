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

	/* 53/64 of 216 MHz is 178875 kHz, where a transfer unit would need a 54th symbol. */
	expect_link(test, CLOCK(178874), limits, 162000, 4, 53);
	KUNIT_EXPECT_FALSE(test, loonggpu_dp_link_find(CLOCK(178875), &limits, &link));
	/* The divider's whole part, 2700 MHz over the clock, has eight bits. */
	KUNIT_EXPECT_FALSE(test, loonggpu_dp_link_find(CLOCK(10546), &limits, &link));
	KUNIT_EXPECT_FALSE(test, loonggpu_dp_link_find(CLOCK(0), &limits, &link));
}

static void panels_get_a_long_sync(struct kunit *test)
{
	struct loonggpu_dp_limits limits = { .rate = 270000, .lanes = 4, .panel = true };
	struct loonggpu_dp_link link;

	/* At 1.62 Gbit/s it would last 54 lines, and only 41 are left. */
	link = expect_link(test, FULL_HD, limits, 270000, 4, 27);
	KUNIT_EXPECT_EQ(test, link.vsync_lines, 32);
	KUNIT_EXPECT_EQ(test, link.vsync_lead, 0);
	KUNIT_EXPECT_EQ(test, link.pixel_khz, 148500);

	/* 35 lines that end at line 1234 start at 1199, inside the picture. */
	link = expect_link(test, WUXGA, limits, 270000, 4, 28);
	KUNIT_EXPECT_EQ(test, link.pixel_khz, 154000);
	KUNIT_EXPECT_EQ(test, link.vsync_lines, 35);
	KUNIT_EXPECT_EQ(test, link.vsync_lead, 4);
}

static void panels_slow_down_for_capacity(struct kunit *test)
{
	struct loonggpu_dp_limits limits = { .rate = 270000, .lanes = 2, .panel = true };
	struct loonggpu_dp_link link;

	/* 52/64 of 180 MHz is 146250 kHz. */
	KUNIT_EXPECT_EQ(test, expect_link(test, WUXGA, limits, 270000, 2, 52).pixel_khz, 146249);

	limits.rate = 162000;
	KUNIT_EXPECT_FALSE(test, loonggpu_dp_link_find(WUXGA, &limits, &link));
}

static void csw_panel_gets_a_coarse_divider(struct kunit *test)
{
	const struct loonggpu_dp_limits limits = { 270000, 4, .panel = true, .csw = true };
	struct loonggpu_dp_link link;

	/* 2700 MHz over 278.708 is 9 + 45059/65536, and over 292.5 it is 9 + 15123/65536. */
	link = expect_link(test, MODE(278708, 3040, 1803, 1809, 1910), limits, 270000, 4, 50);
	KUNIT_EXPECT_EQ(test, link.divider, 9 * 65536 + 40000);
	link = expect_link(test, MODE(348390, 3040, 1803, 1809, 1910), limits, 270000, 4, 53);
	KUNIT_EXPECT_EQ(test, link.divider, 9 * 65536 + 10000);
}

static struct kunit_case dp_link_cases[] = {
	KUNIT_CASE(slowest_rate_then_fewest_lanes),
	KUNIT_CASE(failed_links_are_avoided),
	KUNIT_CASE(what_no_link_carries_is_refused),
	KUNIT_CASE(panels_get_a_long_sync),
	KUNIT_CASE(panels_slow_down_for_capacity),
	KUNIT_CASE(csw_panel_gets_a_coarse_divider),
	{}
};

static struct kunit_suite dp_link_suite = {
	.name = "loonggpu_dp_link",
	.test_cases = dp_link_cases,
};

kunit_test_suite(dp_link_suite);
