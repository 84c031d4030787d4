// SPDX-License-Identifier: MIT
/* Hazard analysis, on programs whose answers are worked out by hand. */
#include <errno.h>
#include <glib.h>
#include <string.h>

#include <loonggpu-isa/asm.h>
#include <loonggpu-isa/hazard.h>

#define LOAD	"load_v_flat_b32 p0, v4, v[2:3], 0\n"
#define STORE	"store_v_flat_b32 p0, v1, v[2:3], 0\n"
#define OUTPUT	"siowrite_imm p0, v1, 0 sio:0 channum:4 chan:0\n"
#define SAMPLE	"samp_lz p0, v[4:7], v0, s[0:7], s[8:11] dmask:1\n"
#define SET(n)	"v_mov_b32 p0, v" #n ", 0\n"
#define S(n)	(LGISA_FIRST_SCALAR + (n))

static const struct example {
	const char *name, *source;
	struct lgisa_hazard only;	/* all zero for none */
} examples[] = {
	{ "clean", LOAD "check vm\n" SET(2) STORE "check vs\n" SET(1) "exit", { 0 } },
	{ "sources-may-be-read", STORE "v_not_b32 p0, v5, v1\nexit", { 0 } },
	{ "load-over-its-address", "load_v_flat_b32 p0, v2, v[2:3], 0\nexit", { 0 } },
	{ "early-read", LOAD "v_not_b32 p0, v5, v4\nexit",
	  { LGISA_HAZARD_EARLY_READ, 1, 4, LGISA_WAIT_LOAD } },
	{ "early-write", LOAD SET(4) "exit", { LGISA_HAZARD_EARLY_WRITE, 1, 4, LGISA_WAIT_LOAD } },
	{ "address", LOAD SET(3) "exit", { LGISA_HAZARD_REWRITE, 1, 3, LGISA_WAIT_LOAD } },
	{ "data", STORE "check k vm sm\n" SET(1) "exit",
	  { LGISA_HAZARD_REWRITE, 2, 1, LGISA_WAIT_STORE } },
	{ "mask", STORE "s_mov_b32 p0, 1\nexit",
	  { LGISA_HAZARD_REWRITE, 1, S(LGISA_SEL_P0), LGISA_WAIT_STORE } },
	{ "atomic", "atomic_v_flat_add_i32 p0, v4, v[2:3], 0, v1\n" SET(1) "exit",
	  { LGISA_HAZARD_REWRITE, 1, 1, LGISA_WAIT_LOAD } },
	{ "shared", "store_sm_b32 p0, v1, v0\n" SET(0) "exit",
	  { LGISA_HAZARD_REWRITE, 1, 0, LGISA_WAIT_SHARED } },
	{ "scalar", "load_s_flat_w1 s0, s[6:7], 0, 0\ns_mov_b32 s7, 0\nexit",
	  { LGISA_HAZARD_REWRITE, 1, S(7), LGISA_WAIT_SCALAR } },
	{ "output", OUTPUT "check vs\n" SET(1) "exit",
	  { LGISA_HAZARD_REWRITE, 2, 1, LGISA_WAIT_ALL & ~LGISA_WAIT_STORE } },
	{ "coordinate", SAMPLE SET(2) SET(1) "exit",
	  { LGISA_HAZARD_REWRITE, 2, 1, LGISA_WAIT_LOAD } },
	{ "loop", "1: " SET(1) STORE "cb s0, 1b\nexit",
	  { LGISA_HAZARD_REWRITE, 0, 1, LGISA_WAIT_STORE } },
	{ "skipped-check", STORE "cb s0, 1f\ncheck vs\n1: " SET(1) "exit",
	  { LGISA_HAZARD_REWRITE, 3, 1, LGISA_WAIT_STORE } },
	{ "unreachable", STORE "exit\n" SET(1), { 0 } },
	{ "stale-load", STORE LOAD "exit", { LGISA_HAZARD_STALE_LOAD, 1, 0, LGISA_WAIT_STORE } },
	{ "unwritten", "v_not_b32 p0, v5, v4\nexit", { LGISA_HAZARD_UNWRITTEN, 0, 4, 0 } },
	{ "undeclared", SET(8) "exit", { LGISA_HAZARD_UNDECLARED, 0, 8, 0 } },
	{ "no-exit", "nop\nnop", { LGISA_HAZARD_ESCAPE, 1, 0, 0 } },
	{ "branch-before-the-start", "cb s0, -5\nexit", { LGISA_HAZARD_ESCAPE, 0, 0, 0 } },
	{ "call", "jirl s[0:1], s[2:3], 0", { LGISA_HAZARD_UNFOLLOWED, 0, 0, 0 } },
};

static struct lgisa_program assemble(const char *source)
{
	struct lgisa_program program;
	struct lgisa_error error;

	if (!lgisa_assemble(source, strlen(source), &program, &error))
		g_error("line %u: %s", error.origin.line, error.message);
	return program;
}

static struct lgisa_image_shape flat_image(void *opaque, size_t index)
{
	return (struct lgisa_image_shape){ .axes = 2 };
}

static void keep(void *opaque, const struct lgisa_hazard *hazard)
{
	struct lgisa_hazard *kept = opaque;

	g_assert_cmpuint(kept->kind, ==, 0);
	*kept = *hazard;
}

static int verify(const uint64_t *words, size_t count, struct lgisa_hazard *found)
{
	return lgisa_verify(&(struct lgisa_verification){
		.words = words, .count = count,
		.sgprs = 16, .vgprs = 8, .preset_sgprs = 12, .preset_vgprs = 4,
		.opaque = found, .image = flat_image, .report = found ? keep : NULL,
	});
}

static void test_example(const void *data)
{
	const struct example *example = data;
	struct lgisa_program program = assemble(example->source);
	struct lgisa_hazard found = { 0 };

	g_assert_cmpint(verify(program.words, program.count, &found), ==, example->only.kind);
	g_assert_cmpuint(found.kind, ==, example->only.kind);
	g_assert_cmpuint(found.index, ==, example->only.index);
	g_assert_cmpuint(found.number, ==, example->only.number);
	g_assert_cmpuint(found.waits, ==, example->only.waits);
	lgisa_program_free(&program);
}

static void test_placing(void)
{
	struct lgisa_program bare = assemble(STORE SET(5) LOAD SET(2) OUTPUT SET(1) "exit");
	struct lgisa_program wanted = assemble(STORE SET(5) "check vs\n" LOAD "check vm\n" SET(2)
					       OUTPUT "check k vm vs sm\n" SET(1) "exit");
	struct lgisa_insn check = { .desc = lgisa_find("check") }, insn;
	struct lgisa_step step, wait;
	struct lgisa_flow flow;
	uint64_t words[16];
	size_t count = 0;

	lgisa_flow_start(&flow, 12, 4);
	for (size_t i = 0; i < bare.count; i++) {
		g_assert_true(lgisa_decode(bare.words[i], &insn));
		lgisa_step_describe(&step, &insn, NULL);
		check.value[LGISA_IMM] = lgisa_flow_needs(&flow, &step);
		if (check.value[LGISA_IMM]) {
			lgisa_step_describe(&wait, &check, NULL);
			lgisa_flow_advance(&flow, &wait);
			words[count++] = lgisa_encode(&check);
		}
		lgisa_flow_advance(&flow, &step);
		words[count++] = bare.words[i];
	}
	g_assert_cmpmem(words, count * sizeof(*words), wanted.words, wanted.count * sizeof(*words));
	g_assert_cmpint(verify(words, count, NULL), ==, 0);
	lgisa_program_free(&bare);
	lgisa_program_free(&wanted);
}

static void test_limits(void)
{
	g_autofree uint64_t *words = g_new0(uint64_t, LGISA_MAX_VERIFIED_WORDS + 1);

	words[0] = lgisa_encode(&(struct lgisa_insn){ .desc = lgisa_find("exit") });
	g_assert_cmpint(verify(words, 0, NULL), ==, -EINVAL);
	g_assert_cmpint(verify(words, LGISA_MAX_VERIFIED_WORDS, NULL), ==, 0);
	g_assert_cmpint(verify(words, LGISA_MAX_VERIFIED_WORDS + 1, NULL), ==, -E2BIG);
}

static void test_register_counts(void)
{
	/* As an instruction, the data reads s100. */
	static const struct {
		const char *source;
		unsigned int sgprs, vgprs;
	} cases[] = {
		{ "v_add_f64 p3, v[8:9], s[20:21], v[0:1]\ns_mov_b32 p1, scc\nexit", 22, 10 },
		{ "cb p0, 1f\ns_mov_b32 s30, 0\nexit\n1: v_mov_b32 p0, v255, 0\nb 1b", 31, 256 },
		{ ".word 100, 0\nexit", 101, 0 },
		{ "exit\n.word 100, 0", 0, 0 },
		{ "b 1f\n.word 100, 0\n1: b -100", 0, 0 },
		{ "cb 1, 1f\n.word 100, 0\n1: czb 1, 2f\nexit\n2: .word 100, 0", 0, 0 },
		{ "getpc s[2:3]\ncb p0, 1f\n.word 100, 0\n1: exit", 4, 0 },
		{ "jirl s[2:3], s[4:5], 0\n.word 100, 0", 6, 0 },
		{ "samp_lz p0, v[0:3], v[4:11], s[0:7], s[8:11] dmask:1\nexit", 12, 5 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct lgisa_register_counts needed;
		struct lgisa_program program;
		struct lgisa_error error;

		if (!lgisa_assemble(cases[i].source, strlen(cases[i].source), &program, &error))
			g_error("%s: %s", cases[i].source, error.message);
		g_assert_cmpint(lgisa_count_registers(program.words, program.count, &needed), ==,
				0);
		g_assert_cmpuint(needed.sgprs, ==, cases[i].sgprs);
		g_assert_cmpuint(needed.vgprs, ==, cases[i].vgprs);
		lgisa_program_free(&program);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
		g_autofree char *path = g_strconcat("/hazards/", examples[i].name, NULL);

		g_test_add_data_func(path, &examples[i], test_example);
	}
	g_test_add_func("/hazards/placing", test_placing);
	g_test_add_func("/hazards/limits", test_limits);
	g_test_add_func("/hazards/register-counts", test_register_counts);
	return g_test_run();
}
