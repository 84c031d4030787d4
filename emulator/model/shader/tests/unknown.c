// SPDX-License-Identifier: GPL-2.0-or-later
/* Instructions that silicon finishes, with results that nobody has compared. */
#include "fixture.h"

#define MARK 0x7fc0dead

static unsigned int events;
static const char *event_name;

static bool is_marked(void *opaque, enum lgm_log_kind kind)
{
	return kind == LGM_LOG_MARKED;
}

static void count_event(void *opaque, const struct lgm_event *event)
{
	g_assert_cmphex(event->marked.pc, ==, CODE_ADDRESS);
	event_name = event->name;
	events++;
}

static void watch_events(void)
{
	static const struct lgm_log log = { .enabled = is_marked, .event = count_event };

	config.log = &log;
	config.strict = false;
	events = 0;
	expected = before;
}

/* The simulator's mode must stop at it. Otherwise it gives @expected, and says so. */
static void assert_marked(const char *name, const char *source)
{
	g_autofree char *reason = g_strdup_printf("nobody knows what %s does*", name);

	events = 0;
	config.strict = true;
	run_text(source);
	assert_stopped(LGM_WAVE_UNKNOWN, reason);
	g_assert_cmphex(wave->pc, ==, CODE_ADDRESS);
	g_assert_cmpuint(events, ==, 0);

	config.strict = false;
	run_text(source);
	assert_expected();
	g_assert_cmpuint(events, >, 0);
	g_assert_cmpstr(event_name, ==, name);
}

static void assert_known(const char *source)
{
	events = 0;
	config.strict = true;
	run_text(source);
	assert_expected();
	g_assert_cmpuint(events, ==, 0);
}

static void expect_marks(unsigned int first, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		lgm_for_each_lane(lane, before.s[LGISA_SEL_P0])
			expected.v[first + i][lane] = MARK;
}

static void test_prefix(const char *name)
{
	g_autofree char *vector = g_strconcat(name, " 0\nv_add_f64 p0, v[2:3], v[4:5], 0\n",
					      "v_mov_b32 p0, v6, v7", NULL);
	g_autofree char *compare = g_strconcat(name, " 0\nv_cmp_imm_eq_u32 p0, s2, v0, 0", NULL);
	g_autofree char *scalar = g_strconcat(name, " 0\ns_mov_b32 s2, 0", NULL);

	expect_marks(2, 2);
	lgm_for_each_lane(lane, before.s[LGISA_SEL_P0])
		expected.v[6][lane] = before.v[7][lane];
	assert_marked(name, vector);

	expected = before;
	expected.s[2] = MARK;
	assert_marked(name, compare);
	expected.s[2] = 0;
	expected.s[LGISA_SEL_SCC] = 0;
	assert_marked(name, scalar);
}

/* With its other sources 0, it was measured to give its first. */
static void test_move_index(void)
{
	expected.s[1] = before.s[2];
	expected.s[LGISA_SEL_SCC] = 1;
	assert_known("s_movindex_b32 s1, s2, 0, 0");
	expected.s[1] = MARK;
	assert_marked("s_movindex_b32", "s_movindex_b32 s1, s2, 1, 0");
	assert_marked("s_movindex_b32", "s_movindex_b32 s1, s2, 0, 1");
}

/* With every lane at one address, each was measured to act as the plain form. */
static void test_swizzle(const char *name)
{
	g_autofree char *source = g_strconcat(name, " p0, v[2:3], v0", NULL);
	const uint32_t data[2] = { 0x1234, 0x5678 }, marks[2] = { MARK, MARK };
	bool load = has(name, "load");

	each_lane(lane) {
		before.v[0][lane] = before.s[LGISA_SEL_P0] >> lane & 1 ? 16 : 0;
		before.v[2][lane] = load ? 0 : data[0];
		before.v[3][lane] = load ? 0 : data[1];
	}
	memcpy(before.shared + 16, load ? data : marks, sizeof(data));
	expected = before;
	memcpy(expected.shared + 16, data, sizeof(data));
	lgm_for_each_lane(lane, before.s[LGISA_SEL_P0]) {
		expected.v[2][lane] = data[0];
		expected.v[3][lane] = data[1];
	}
	assert_known(source);

	each_lane(lane)
		before.v[0][lane] = 8 * lane;
	expected = before;
	expect_marks(2, load ? 2 : 0);
	lgm_for_each_lane(lane, load ? 0 : before.s[LGISA_SEL_P0])
		memcpy(expected.shared + 8 * lane, marks, sizeof(marks));
	assert_marked(name, source);
}

static void test_sample_form(const struct lgisa_desc *desc)
{
	struct lgisa_insn insn = lgisa_sample(desc);
	const char *name = desc->mnemonic;
	uint32_t dst = insn.value[LGISA_DST];
	char text[LGISA_TEXT_MAX];

	insn.value[LGISA_DMASK] = 0xd;
	insn.value[LGISA_FLAG] = 1;
	before.s[insn.value[LGISA_RESOURCE] + 3] = 0;
	expected = before;
	if (has(name, "getreg"))
		expected.s[dst] = MARK;
	else if (has(name, "load_v_buff"))
		expect_marks(dst, name[strlen(name) - 1] - '0');
	else if (has(name, "load") || has(name, "get"))
		expect_marks(dst, 3);
	lgisa_format_word(lgisa_encode(&insn), text);
	assert_marked(name, text);
}

bool test_unknown(const struct lgisa_desc *desc)
{
	const char *name = desc->mnemonic;
	bool prefix = has(name, "prefix_") && !has(name, "tp4");

	if (!prefix &&
	    !g_regex_match_simple("^get(reg|lod|res)|^jp|^copy_|_pck|fmtinst|swizzle|s_movindex",
				  name, 0, 0))
		return false;
	before.s[LGISA_SEL_P0] = random_word();
	watch_events();
	if (prefix)
		test_prefix(name);
	else if (has(name, "movindex"))
		test_move_index();
	else if (has(name, "swizzle"))
		test_swizzle(name);
	else
		test_sample_form(desc);
	return true;
}

static void test_format_zero(void)
{
	randomise("format 0");
	watch_events();
	for (size_t i = 0; i < LGISA_INSN_COUNT; i++)
		if (has(lgisa_table[i].mnemonic, "fmtdesc"))
			test_sample_form(&lgisa_table[i]);
}

static void test_quad_prefix(void)
{
	randomise("quad prefix");
	watch_events();
	test_prefix("prefix_tp4");
}

void add_unknown_tests(void)
{
	g_test_add_func("/shader/format-0", test_format_zero);
	g_test_add_func("/shader/quad-prefix-elsewhere", test_quad_prefix);
}
