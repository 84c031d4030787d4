// SPDX-License-Identifier: GPL-2.0-or-later
/* The PLL searches, against other drivers' results and against trying every setting. */

#include <kunit/test.h>

#include "kms/pll.c"

/* The sweeps step by a prime, so that they meet no round number twice. */
#define SWEEP_FROM_KHZ	5000
#define SWEEP_STEP_KHZ	3001
#define SWEEP_TO_KHZ	700000

static const unsigned int hdmi_dividers[] = { 1, 2, 4, 8, 3, 5, 6, 10 };

static unsigned int pixel_khz(unsigned int ref, unsigned int loop, unsigned int out)
{
	return DIV_ROUND_CLOSEST(100000 * loop, ref * out);
}

static unsigned int hdmi_khz(unsigned int m, unsigned int d, unsigned int r)
{
	return DIV_ROUND_CLOSEST(2 * 27000 * m, 5 * d * r);
}

static void pixel_pll_agrees_with_other_drivers(struct kunit *test)
{
	static const struct {
		unsigned int khz, ref, loop, out;
	} known[] = {
		{ 25175, 5, 73, 58 },
		{ 65000, 5, 156, 48 },
		{ 148500, 3, 49, 11 },	/* mainline's; the vendor's is 14 kHz further off */
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(known); i++) {
		struct loonggpu_pixel_pll pll;

		KUNIT_ASSERT_NE(test, loonggpu_pixel_pll_find(known[i].khz, &pll), 0);
		KUNIT_EXPECT_EQ(test, pll.ref, known[i].ref);
		KUNIT_EXPECT_EQ(test, pll.loop, known[i].loop);
		KUNIT_EXPECT_EQ(test, pll.out, known[i].out);
	}
}

static void hdmi_pll_agrees_with_the_vendor(struct kunit *test)
{
	static const struct {
		unsigned int khz, m, d, r;
	} known[] = {
		{ 74250, 110, 2, 8 },
		{ 148500, 110, 1, 8 },
		{ 297000, 110, 1, 4 },
		{ 594000, 110, 1, 2 },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(known); i++) {
		struct loonggpu_hdmi_pll pll;

		KUNIT_ASSERT_EQ(test, loonggpu_hdmi_pll_find(known[i].khz, &pll), known[i].khz);
		KUNIT_EXPECT_EQ(test, pll.multiplier, known[i].m);
		KUNIT_EXPECT_EQ(test, hdmi_dividers[pll.divider_code], known[i].d);
		KUNIT_EXPECT_EQ(test, 1U << pll.rate_log2, known[i].r);
	}
}

static void keep_least(unsigned int *least_error, unsigned int made, unsigned int khz)
{
	*least_error = min(*least_error, abs_diff(made, khz));
}

/* Returns whether a setting was found, as it must be if the best is within one in @parts. */
static bool expect_best(struct kunit *test, unsigned int khz, unsigned int made,
			unsigned int least_error, unsigned int parts)
{
	if (least_error * parts > khz) {
		KUNIT_ASSERT_EQ_MSG(test, made, 0, "at %u kHz", khz);
		return false;
	}

	KUNIT_ASSERT_EQ_MSG(test, abs_diff(made, khz), least_error, "at %u kHz", khz);
	return true;
}

static void pixel_pll_is_closest_and_in_range(struct kunit *test)
{
	for (unsigned int khz = SWEEP_FROM_KHZ; khz < SWEEP_TO_KHZ; khz += SWEEP_STEP_KHZ) {
		struct loonggpu_pixel_pll pll;
		unsigned int made = loonggpu_pixel_pll_find(khz, &pll), least = UINT_MAX;

		for (unsigned int ref = 3; ref <= 5; ref++)
			for (unsigned int loop = 12 * ref; loop <= 32 * ref; loop++)
				for (unsigned int out = 6; out <= 63; out++)
					keep_least(&least, pixel_khz(ref, loop, out), khz);

		if (!expect_best(test, khz, made, least, 200))
			continue;

		KUNIT_ASSERT_EQ(test, pixel_khz(pll.ref, pll.loop, pll.out), made);
		KUNIT_ASSERT_TRUE(test, pll.ref >= 3 && pll.ref <= 5);
		KUNIT_ASSERT_TRUE(test, pll.loop >= 12 * pll.ref && pll.loop <= 32 * pll.ref);
	}
}

static void hdmi_pll_is_closest_and_in_range(struct kunit *test)
{
	for (unsigned int khz = SWEEP_FROM_KHZ; khz < SWEEP_TO_KHZ; khz += SWEEP_STEP_KHZ) {
		struct loonggpu_hdmi_pll pll;
		unsigned int made = loonggpu_hdmi_pll_find(khz, &pll), least = UINT_MAX;

		for (unsigned int m = 83; m <= 120; m++)
			for (unsigned int d = 0; d < ARRAY_SIZE(hdmi_dividers); d++)
				for (unsigned int r = 1; r <= 8; r *= 2)
					keep_least(&least, hdmi_khz(m, hdmi_dividers[d], r), khz);

		if (!expect_best(test, khz, made, least, 165))
			continue;

		KUNIT_ASSERT_EQ(test, made,
				hdmi_khz(pll.multiplier, hdmi_dividers[pll.divider_code],
					 1 << pll.rate_log2));
		KUNIT_ASSERT_TRUE(test, pll.multiplier >= 83 && pll.multiplier <= 120);
	}
}

static void absurd_clocks_are_refused(struct kunit *test)
{
	static const unsigned int clocks[] = { 0, 1, 2000000, 1U << 30, INT_MAX, UINT_MAX };
	struct loonggpu_pixel_pll pixel;
	struct loonggpu_hdmi_pll hdmi;

	for (unsigned int i = 0; i < ARRAY_SIZE(clocks); i++) {
		KUNIT_EXPECT_EQ(test, loonggpu_pixel_pll_find(clocks[i], &pixel), 0);
		KUNIT_EXPECT_EQ(test, loonggpu_hdmi_pll_find(clocks[i], &hdmi), 0);
	}
}

static struct kunit_case pll_cases[] = {
	KUNIT_CASE(pixel_pll_agrees_with_other_drivers),
	KUNIT_CASE(hdmi_pll_agrees_with_the_vendor),
	KUNIT_CASE(pixel_pll_is_closest_and_in_range),
	KUNIT_CASE(hdmi_pll_is_closest_and_in_range),
	KUNIT_CASE(absurd_clocks_are_refused),
	{}
};

static struct kunit_suite pll_suite = {
	.name = "loonggpu_pll",
	.test_cases = pll_cases,
};

kunit_test_suite(pll_suite);
