// SPDX-License-Identifier: GPL-2.0-or-later
/* Branches and the like, and instructions that the core refuses. */
#include "fixture.h"

#define SKIPPED "\nv_mov_b32 p0, v0, 0\n"

static void test_branch(const char *name)
{
	for (unsigned int trial = 0; trial < 4; trial++) {
		/* Within a block of decoded code, and far beyond it. */
		g_autofree char *source =
			g_strdup_printf("%s %s 1f\n.rept %u" SKIPPED ".endr\n1:", name,
					name[1] ? "p2," : "", trial / 2 ? 300 : 1);

		before.s[LGISA_SEL_P0 + 2] = trial % 2 << 31;
		expected = before;
		if (name[1] && trial % 2 == (name[1] == 'z'))
			memset(expected.v[0], 0, sizeof(expected.v[0]));
		run_text(source);
		assert_expected();
	}
}

static void test_call(void)
{
	before.s[0] = (uint32_t)CODE_ADDRESS + 16;
	before.s[1] = CODE_ADDRESS >> 32;
	expected = before;
	expected.s[0] -= 8;
	run_text("jirl s[0:1], s[0:1], 0" SKIPPED);
	assert_expected();
}

bool test_control(const struct lgisa_desc *desc)
{
	const char *name = desc->mnemonic;
	struct lgisa_insn insn = lgisa_sample(desc);

	expected = before;
	if (!strcmp(name, "b") || !strcmp(name, "cb") || !strcmp(name, "czb")) {
		test_branch(name);
	} else if (!strcmp(name, "jirl")) {
		test_call();
	} else if (!strcmp(name, "getpc")) {
		expected.s[2] = (uint32_t)CODE_ADDRESS + 16;
		expected.s[3] = CODE_ADDRESS >> 32;
		run_text("nop\ngetpc s[2:3]");
		assert_expected();
	} else if (!strcmp(name, "exit")) {
		run_text("exit" SKIPPED);
		assert_expected();
	} else if (!strcmp(name, "barrier")) {
		run_insn(&insn);
		g_assert_cmpint(wave->state, ==, LGM_WAVE_AT_BARRIER);
		g_assert_cmphex(wave->pc, ==, CODE_ADDRESS + 8);
	} else if (!strcmp(name, "prefix_tp4")) {
		each_lane(lane) {
			expected.v[1][lane] = before.v[1][lane ^ 3];
			expected.v[2][lane] = before.v[3][lane];
		}
		run_text("prefix_tp4 0x1fe1b\nv_mov_b32 p0, v1, v1\nv_mov_b32 p0, v2, v3");
		assert_expected();
	} else if (!strcmp(name, "nop") || !strcmp(name, "check") || !strcmp(name, "flag") ||
		   g_pattern_match_simple("v_fcvt_?16_?16", name)) {
		run_insn(&insn);
		assert_expected();
	} else {
		return false;
	}
	return true;
}

/* The loop is larger than the cache of decoded code, and runs through it three times. */
static void test_long_loop(void)
{
	randomise("loop");
	run_text("s_mov_b32 s0, 0\ns_mov_b32 s1, 3\n"
		 "1:\n.rept 40000, i\ns_add_imm_u32 s0, s0, i\n.endr\ns_sub_u32 s1, s1, 1\ncb s1, 1b");
	g_assert_cmpuint(after.s[0], ==, 3u * 20000 * 39999);
}

static void test_refusals(void)
{
	static const struct {
		const char *source;
		enum lgm_wave_state state;
		const char *reason;
	} cases[] = {
		{ ".quad 0x68000000deadbeef", LGM_WAVE_ILLEGAL,
		  "0x68000000deadbeef is not an instruction" },
		{ "v_mov_b32 p0, v8, 0", LGM_WAVE_ILLEGAL,
		  "v_mov_b32 uses v8, which is undeclared" },
		{ "load_s_flat_w16 s[16:31], s[6:7], 0, 0", LGM_WAVE_ILLEGAL,
		  "*s31, which is undeclared" },
		{ ".quad 0x40176600deadbeef", LGM_WAVE_ILLEGAL, "*a register is needed*" },
		{ ".quad 0x1060000901000200", LGM_WAVE_ILLEGAL, "v_add_f64*even register" },
		{ "v_add_f32 p0, v0, v0, v0 clmp1", LGM_WAVE_UNKNOWN,
		  "*v_add_f32 does with clmp1" },
		{ "jirl s[0:1], s[2:3], 8", LGM_WAVE_UNKNOWN, "*offset of jirl" },
		{ "s_mov_b32 s2, 4\njirl s[0:1], s[2:3], 0", LGM_WAVE_ILLEGAL,
		  "*not a multiple of 8" },
		{ "b -2", LGM_WAVE_FAULTED,
		  "instruction fetch reads from the unmapped address 0xfffffff8" },
	};

	randomise("refusals");
	config.sgprs = 24;
	config.vgprs = 8;
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		run_text(cases[i].source);
		assert_stopped(cases[i].state, cases[i].reason);
	}
}

void add_control_tests(void)
{
	g_test_add_func("/shader/long-loop", test_long_loop);
	g_test_add_func("/shader/refusals", test_refusals);
}
