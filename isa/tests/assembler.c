// SPDX-License-Identifier: MIT
/* The assembly language, and what it refuses. */
#include <glib.h>

#include <loonggpu-isa/asm.h>
#include <loonggpu-isa/isa.h>

/* The instructions of @source as the disassembler spells them, joined by "; ". */
static char *listing(const char *source, size_t size)
{
	GString *all = g_string_new(NULL);
	struct lgisa_program program;
	struct lgisa_error error;
	char text[LGISA_TEXT_MAX];

	if (!lgisa_assemble(source, size, &program, &error))
		g_error("%s\n%u:%u: %s", source, error.origin.line, error.column, error.message);
	for (size_t i = 0; i < program.count; i++) {
		lgisa_format_word(program.words[i], text);
		g_string_append_printf(all, "%s%s", i ? "; " : "", text);
	}
	lgisa_program_free(&program);
	return g_string_free(all, false);
}

static void test_language(void)
{
	static const char *const cases[][2] = {
		{ "", "" },
		{ "top: nop\ncb p1, top\nb end\nnop\nend:",
		  "nop; cb p1, 0xfffffffe; b 0x00000001; nop" },
		{ "b .\nb -1\nb . + 16", "b 0xffffffff; b 0xffffffff; b 0x00000001" },
		{ ".rept 2\n1: b 1f\nb 1b\n.endr\n1:",
		  "b 0x00000001; b 0xfffffffe; b 0x00000001; b 0xfffffffe" },
		{ "n = 2 + 3 * 4\n.set n, (n << 4 | 1) - 7 / 2 % 2\ns_mov_imm_b32 s0, n",
		  "s_mov_imm_b32 (scc) s0, 0x000000e0" },
		{ "a: nop\nz: s_mov_imm_b32 s0, z - a", "nop; s_mov_imm_b32 (scc) s0, 0x00000008" },
		{ "v_mul_imm_f32 p0, v0, v0, -1.0 / 8", "v_mul_imm_f32 p0, v0, v0, 0xbe000000" },
		{ "v_fma_f32 p3, v1, -|v2|, -0.5, -s3", "v_fma_f32 p3, v1, -|v2|, f(-0.5), -s3" },
		{ "v_mad_u32 p0, v0, -1, -i(1), 0", "v_mad_u32 p0, v0, i(-1), -i(1), zero" },
		{ "n = 3\nv_mad_u32 p0, v0, -n + 1, 64, 0b11",
		  "v_mad_u32 p0, v0, i(-2), i(64), i(3)" },
		{ "v_ldexp_f32 p0, v0, f(2), 2", "v_ldexp_f32 p0, v0, f(2.0), i(2)" },
		{ "acc = v[8:15]\nlive = p2\nv_add_f64 live, acc[2:3], -acc[0:1], v0-v1",
		  "v_add_f64 p2, v[10:11], -v[8:9], v[0:1]" },
		{ ".rept 2, i\n.rept 2, j\nb 10 * i + j\n.endr\n.endr",
		  "b 0x00000000; b 0x00000001; b 0x0000000a; b 0x0000000b" },
		{ ".macro c to, from=v[1]\nl\\@: v_mov_b32 p0, \\to, \\from\n.endm\nc v0\nc v2, s3",
		  "v_mov_b32 p0, v0, v1; v_mov_b32 p0, v2, s3" },
		{ ".macro op t\ns_min_\\t\\()32 s0, s1, s2\n.endm\nop i",
		  "s_min_i32 (scc) s0, s1, s2" },
		{ ".macro d n\n.if \\n > 0\nnop\nd \\n - 1\n.else\nexit\n.endif\n.endm\nd 2",
		  "nop; nop; exit" },
		{ ".if 0\n.if 1\nnop\n.else\nnop\n.endif\n.else\nexit\n.endif", "exit" },
		{ "check k|vm\ncheck 0xc\ncheck", "check k vm; check vs sm; check" },
		{ "load.v.buff.u8 p0, v1, v2, s0-s3, 0, 4 offen",
		  "load_v_buff_u8 p0, v1, v2, s[0:3], zero, 0x004 offen" },
		{ "store_sm_b32 p0, v1, v2 offset:4 * 8", "store_sm_b32 p0, v1, v2 offset:32" },
		{ ".word 0, 0x402e0000\n.quad 0x4030000000000000", "exit; nop" },
		{ "nop ; a\nnop // b /*\n/* c\n; */ nop # d\n", "nop; nop; nop" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *got = listing(cases[i][0], strlen(cases[i][0]));

		g_assert_cmpstr(got, ==, cases[i][1]);
	}
}

static void test_file_variants(void)
{
	static const char *const variants[] = {
		"top: v_mov_b32 p0, v1, 1.0\r\ncb scc, top\r\n",
		"top: v_mov_b32 p0, v1, 1.0\rcb scc, top\r",
		"\xef\xbb\xbftop: v_mov_b32 p0, v1, 1.0\ncb scc, top",
		"TOP:\tV_MOV_B32\tP0,V1 ,\t1.0F\x20\n\n\tCB SCC, Top\n",
		"top:\xc2\xa0v_mov_b32 p0, v1, 1e0 ; \xe9\x87\x8d\xff\ncb scc, top ; caf\xe9\n",
	};
	const char *expected = "v_mov_b32 p0, v1, f(1.0); cb SCC, 0xfffffffe";

	for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
		g_autofree char *got = listing(variants[i], strlen(variants[i]));

		g_assert_cmpstr(got, ==, expected);
	}
	for (int big = 0; big < 2; big++) {
		size_t size;
		g_autofree char *wide = g_convert(variants[2], -1, big ? "UTF-16BE" : "UTF-16LE",
						  "UTF-8", NULL, &size, NULL);
		g_autofree char *got = listing(wide, size);

		g_assert_cmpstr(got, ==, expected);
	}
}

static void assert_refused(const char *source, const char *pattern)
{
	struct lgisa_program program;
	struct lgisa_error error;
	g_autofree char *got = NULL;

	if (lgisa_assemble(source, strlen(source), &program, &error))
		g_error("accepted: %.200s", source);
	got = g_strdup_printf("%u:%u: %s", error.origin.line, error.column, error.message);
	if (!g_pattern_match_simple(pattern, got))
		g_error("%.200s\ngave '%s', not '%s'", source, got, pattern);
}

static void test_errors(void)
{
	static const char *const cases[][2] = {
		{ "nop\r\n  v_ad_f32 p0, v0, v1, v2", "2:3: unknown instruction*v_add_f32?" },
		{ "v_add_f32 v0, v1, v2", "1:11: expected the lane mask*" },
		{ "v_add_f32 p0, v0, v1", "1:21: v_add_f32 lacks its second source" },
		{ "v_add_f32 p0, v0, v1, v2, v3", "1:25: *no more operands" },
		{ "v_add_f32 p0, v0, v1 v2", "1:22: expected ','*" },
		{ "v_add_f32 p0, v256, v1, v2", "1:15: *the last is v255" },
		{ "v_add_f32 p0, s0, v1, v2", "1:15: expected a vector register" },
		{ "v_add_f32 p0, v0, v1, 2", "1:23: this operand is FP32: write 2.0*" },
		{ "v_add_f32 p0, v0, v1, 3.0", "1:23: not an inline constant*" },
		{ "v_add_f64 p0, v[0:1], v[2:3], 1.0", "1:31: *both halves*" },
		{ "v_add_f64 p0, v[1:2], v[2:3], zero", "1:15: *even register" },
		{ "v_add_f64 p0, v0, v[2:3], zero", "1:15: *takes 2 registers, not 1" },
		{ "s_mov_b32 s102, s0", "1:11: *the last is s101" },
		{ "s_mov_b32 s0, v0", "1:15: *must be scalar*" },
		{ "s_mov_b32 1, s0", "1:11: expected a scalar register*" },
		{ "s_mov_imm_b32 s0, 0x100000000", "1:19: *does not fit in 32 bits" },
		{ "s_mov_imm_b32 s0, 010", "1:19: a leading zero*" },
		{ "s_mov_imm_b32 s0, 12ab", "1:19: '12ab' is not a number" },
		{ "s_mov_imm_b32 s0, 1e39", "1:19: *too large for FP32" },
		{ "s_mov_imm_b32 s0, 1 / 0", "1:21: division by zero" },
		{ "s_mov_imm_b32 s0, n\nn = 1", "1:19: 'n' is not defined before this line" },
		{ "load_v_buff_b32 p0, v0, s[0:3], 0, 0 offen", "1:25: offen and idxen need*" },
		{ "load_v_buff_b32 p0, v0, s[0:3], 0, 4096", "1:36: *must be 0 to 4095" },
		{ "load_sm_b32 p0, v0, v1 bl1", "1:24: *no modifier 'bl1'" },
		{ "check vm lds", "1:10: expected k, vm, vs or sm*" },
		{ "b nowhere", "1:3: 'nowhere' is not defined" },
		{ "b 1f", "1:3: there is no label '1:' after*" },
		{ "a: nop\na: nop", "2:1: 'a' is already defined on line 1" },
		{ "v1 = 3", "1:1: 'v1' names a register*" },
		{ "STEP = 2\n.rept STEP, step\n.endr",
		  "2:13: the counter 'step' is also set on line 1*" },
		{ ".rept 2\nnop", "1:1: .rept has no .endr" },
		{ ".rept 2\nx: .endr", "2:4: .endr must stand alone*" },
		{ ".if 1\n.else\n.else\n.endif", "3:1: *second .else" },
		{ ".macro m a\n.endm\nm", "3:1: macro 'm' lacks its argument 'a'" },
		{ ".macro m\n.endm\nm 1", "3:3: macro 'm' takes only 0 arguments" },
		{ ".macro m\nb \\x\n.endm\nm", "2:3: the macro has no parameter 'x'" },
		{ "m\n.macro m\n.endm", "1:1: macro 'm' is used before*" },
		{ ".text", "1:1: unknown directive '.text'" },
		{ ".word 1", "1:8: *to fill 8 bytes*" },
		{ "nop /* open", "1:5: this comment is never closed" },
		{ "/* \xe9\x87\x8d */ b \342\210\2221", "1:11: *not printable ASCII" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		assert_refused(cases[i][0], cases[i][1]);
}

static void test_limits(void)
{
	g_autofree char *brackets = g_strnfill(1000, '(');
	g_autofree char *deep = g_strconcat("n = ", brackets, NULL);
	g_autofree char *wide = g_strnfill(5000, 'x');

	assert_refused(deep, "*nested more than 64 deep");
	assert_refused(wide, "1:1: the line is longer*");
	assert_refused(".macro m\nm\n.endm\nm", "*nested more than 64 deep");
	assert_refused(".macro m a\nm \\a\\a\n.endm\nm x", "*the line grows*");
	assert_refused(".rept 1000000\n.rept 1000000\n.endr\n.endr", "*expand to more than*");
	assert_refused(".rept 600000\nnop\nnop\n.endr", "*more than 1048576 instructions");
}

static void test_program_facts(void)
{
	static const char counted[] =
		".macro m\nload_s_flat_w4 s[20:23], s0-s1, 0, 0\n.endm\n\nm\nv_not_b32 p3, v9, scc";
	static const char declared[] = ".vgprs 5\n.sgprs 30\n.shared 4096\n.denormals flush\n";
	struct lgisa_program program;
	struct lgisa_error error;

	g_assert_true(lgisa_assemble(counted, strlen(counted), &program, &error));
	g_assert_cmpuint(program.sgprs, ==, 24);
	g_assert_cmpuint(program.vgprs, ==, 10);
	g_assert_false(program.flush_denormals);
	g_assert_cmpuint(program.origins[0].line, ==, 2);
	g_assert_cmpuint(program.origins[0].call_line, ==, 5);
	g_assert_cmpuint(program.origins[1].line, ==, 6);
	g_assert_cmpuint(program.origins[1].call_line, ==, 0);
	lgisa_program_free(&program);

	g_assert_true(lgisa_assemble(declared, strlen(declared), &program, &error));
	g_assert_cmpuint(program.sgprs, ==, 30);
	g_assert_cmpuint(program.vgprs, ==, 5);
	g_assert_cmpuint(program.shared_bytes, ==, 4096);
	g_assert_true(program.flush_denormals);
	lgisa_program_free(&program);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/assembler/language", test_language);
	g_test_add_func("/assembler/file-variants", test_file_variants);
	g_test_add_func("/assembler/errors", test_errors);
	g_test_add_func("/assembler/limits", test_limits);
	g_test_add_func("/assembler/program-facts", test_program_facts);
	return g_test_run();
}
