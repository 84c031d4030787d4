// SPDX-License-Identifier: MIT
/* The table, the codec and the disassembler. */
#include <glib.h>

#include <loonggpu-isa/asm.h>
#include <loonggpu-isa/isa.h>

static uint64_t assemble_one(const char *text)
{
	struct lgisa_program program;
	struct lgisa_error error;
	uint64_t word;

	if (!lgisa_assemble(text, strlen(text), &program, &error))
		g_error("%s: %s", text, error.message);
	g_assert_cmpuint(program.count, ==, 1);
	word = program.words[0];
	lgisa_program_free(&program);
	return word;
}

/* Words that the community manual records with their text, or that ran on silicon. */
static void test_recorded_words(void)
{
	static const struct {
		uint64_t word;
		const char *text;
	} records[] = {
		{ 0x0000000001000201, "s_add_u32 (scc) s1, s1, s2" },
		{ 0x0000002500a3ab03, "s_bfe_u32 (scc) s0, s3, i(12), i(4)" },
		{ 0x00000036028066e0, "s_select_b32 (scc) s2, i(-1), zero, SCC" },
		{ 0x0000003c8000a001, "s_cmp_lt_i32 SCC, s1, i(1)" },
		{ 0x0000004402000604, "s_cmp_eq_u64 s2, s[4:5], s[6:7]" },
		{ 0x40170c0044800000, "s_mov_imm_b32 (scc) s12, 0x44800000" },
		{ 0x404280017fffffff, "s_cmp_imm_lt_u32 SCC, s1, 0x7fffffff" },
		{ 0x4027000500000002, "cb s5, 0x00000002" },
		{ 0x403200000000000f, "check k vm vs sm" },
		{ 0x402e000000000000, "exit" },
		{ 0x100980010100000e, "v_mov_b32 p0, v1, v14" },
		{ 0x1000000900000006, "v_add_u32 p0, v0, v6, v0, vcc(s0)" },
		{ 0x1028c04014010710, "v_max3_f32 p0, v20, s16, s7, v1" },
		{ 0x1029800800f500f4, "v_med3_f32 p0, v0, f(2.0), v0, f(-2.0)" },
		{ 0x1055800806000602, "v_cmp_ge_i64 p0, s6, s[2:3], v[6:7]" },
		{ 0x5084010140300000, "v_subrev_imm_f32 p0, v1, v1, 0x40300000" },
		{ 0x5468000091234567, "v_cmp_imm_eq_u32 p0, s0, v0, 0x91234567" },
		{ 0x29c0500008060066,
		  "load_v_buff_b64 p0, v[8:9], v6, s[0:3], zero, 0x000 offen bl1" },
		{ 0x294c400007660c06, "atomic_v_buff_add_i32 p0, v7, s[12:15], s6, 0x000 bl1" },
		{ 0x2920040f00000000, "load_v_tex_mip p0, v[0:3], v[0:7], s[0:7] un dmask:0xf" },
		{ 0x20c0000000090000, "load_sm_interp p0, v0, s9, 0x00" },
		{ 0x3a80400400000000, "siowrrot_imm_c4 p0, v[4:7], 0x0000 sio:0 channum:4 chan:0" },
		{ 0x3300000800000000, "sioexport p0 sio:0 channum:8" },
	};
	char text[LGISA_TEXT_MAX];

	for (size_t i = 0; i < G_N_ELEMENTS(records); i++) {
		g_assert_cmphex(assemble_one(records[i].text), ==, records[i].word);
		lgisa_format_word(records[i].word, text);
		g_assert_cmpstr(text, ==, records[i].text);
	}
}

static void test_leftover_bits(void)
{
	char text[LGISA_TEXT_MAX];

	lgisa_format_word(0x100b800900000004, text);
	g_assert_cmpstr(text, ==, ".quad 0x100b800900000004 ; v_clo_u32 p0, v0, v4");
	lgisa_format_word(0x68000000deadbeef, text);
	g_assert_cmpstr(text, ==, ".quad 0x68000000deadbeef ; unassigned opcode");
}

static void test_table(void)
{
	for (size_t i = 0; i < LGISA_INSN_COUNT; i++) {
		const struct lgisa_desc *desc = &lgisa_table[i];
		struct lgisa_insn sample, decoded;

		g_assert_nonnull(desc->mnemonic);
		g_assert_true(lgisa_find(desc->mnemonic) == desc);
		sample = lgisa_sample(desc);
		g_assert_true(lgisa_decode(lgisa_encode(&sample), &decoded));
		g_assert_true(decoded.desc == desc);
		g_assert_cmpmem(decoded.value, sizeof(decoded.value), sample.value,
				sizeof(sample.value));
		for (const struct lgisa_field *field = desc->form->fields; field->kind; field++)
			g_assert_null(lgisa_field_problem(&sample, field));
	}
}

/* A word of @desc in which every field is random, and valid if @valid. */
static uint64_t random_word(GRand *rand, const struct lgisa_desc *desc, bool valid)
{
	struct lgisa_insn insn = lgisa_sample(desc);

	/* Backwards, since modifiers decide what is valid for the operands before them. */
	for (int i = LGISA_MAX_FIELDS - 1; i >= 0; i--) {
		const struct lgisa_field *field = &desc->form->fields[i];

		while (field->kind) {
			insn.value[field->role] = g_rand_int(rand);
			if (field->kind == LGISA_DISPLACEMENT && g_rand_boolean(rand))
				insn.value[field->role] = g_rand_int_range(rand, -20, 20);
			lgisa_decode(lgisa_encode(&insn), &insn);
			if (!valid || !lgisa_field_problem(&insn, field))
				break;
		}
	}
	return lgisa_encode(&insn);
}

static void assert_round_trip(const uint64_t *words, size_t count, bool all_spelled)
{
	struct lgisa_program program;
	struct lgisa_error error;
	size_t size;
	char *text;
	FILE *stream = open_memstream(&text, &size);

	g_assert_cmpint(lgisa_disassemble(words, count, stream), ==, 0);
	fclose(stream);
	g_assert_cmpint(!strstr(text, ".quad"), ==, all_spelled);
	if (!lgisa_assemble(text, size, &program, &error))
		g_error("%s: %s", g_strsplit(text, "\n", -1)[error.origin.line - 1], error.message);
	g_assert_cmpuint(program.count, ==, count);
	for (size_t i = 0; i < count; i++)
		g_assert_cmphex(program.words[i], ==, words[i]);
	lgisa_program_free(&program);
	free(text);
}

static void test_round_trip(void)
{
	enum { COUNT = 16 * LGISA_INSN_COUNT };
	static uint64_t words[COUNT];
	GRand *rand = g_rand_new_with_seed(1);

	for (int valid = 0; valid < 2; valid++) {
		for (size_t i = 0; i < COUNT; i++)
			words[i] = random_word(rand, &lgisa_table[i % LGISA_INSN_COUNT], valid);
		assert_round_trip(words, COUNT, valid);
	}
	for (size_t i = 0; i < COUNT; i++)
		words[i] = (uint64_t)g_rand_int(rand) << 32 | g_rand_int(rand);
	assert_round_trip(words, COUNT, false);
	g_rand_free(rand);
}

/* The bits of "NAME@LO[7:0]+HI[2:0]". */
static uint64_t listed_bits(const char *operand)
{
	uint64_t bits = 0;

	for (const char *at = strchr(operand, '['); at; at = strchr(at + 1, '[')) {
		char *end;
		unsigned long high = strtoul(at + 1, &end, 10);
		unsigned long low = *end == ':' ? strtoul(end + 1, NULL, 10) : high;

		bits |= ((2ull << high) - (1ull << low)) << (at[-1] == 'I' ? 32 : 0);
	}
	return bits;
}

static uint64_t field_bits(const struct lgisa_desc *desc, const struct lgisa_field *field)
{
	struct lgisa_insn zeros = { .desc = desc }, ones = zeros;

	ones.value[field->role] = UINT32_MAX;
	return lgisa_encode(&ones) ^ lgisa_encode(&zeros);
}

static void assert_operands_match(const struct lgisa_desc *desc, const char *list)
{
	g_auto(GStrv) operands = g_strsplit(list, ";", -1);
	const struct lgisa_field *field = desc->form->fields;
	uint64_t listed = 0, ours = 0;

	for (const struct lgisa_field *each = field; each->kind; each++)
		if (each->kind != LGISA_OPTIONAL_VGPR || strstr(list, "VQ8"))
			ours |= field_bits(desc, each);

	for (char **operand = operands; *operand; operand++) {
		const char *times = strchr(*operand, 'x');

		listed |= listed_bits(*operand);
		if (!strchr("PVGRIU", **operand))
			continue;
		if (field->kind == LGISA_IMPLIED_SCC ||
		    (field->kind == LGISA_OPTIONAL_VGPR && !strstr(list, "VQ8")))
			field++;
		/* We read the ninth descriptor bit of load_v_tex_mip as rsz. */
		if (!g_str_has_prefix(*operand, "RK9"))
			g_assert_cmphex(field_bits(desc, field), ==, listed_bits(*operand));
		g_assert_cmpuint(MAX(field->regs, 1), ==, times ? strtoul(times + 1, NULL, 10) : 1);
		field++;
	}
	g_assert_cmphex(ours, ==, listed);
}

static void test_reference_table(void)
{
	g_auto(GStrv) rows = NULL;
	g_autofree char *text = NULL;

	if (!g_file_get_contents(REFERENCE_DIR "/opcodes.tsv", &text, NULL, NULL)) {
		g_test_skip("the reference opcode table is absent");
		return;
	}
	rows = g_strsplit(g_strchomp(text), "\n", -1);
	g_assert_cmpuint(g_strv_length(rows), ==, LGISA_INSN_COUNT + 1);
	for (char **row = rows + 1; *row; row++) {
		g_auto(GStrv) cells = g_strsplit(*row, "\t", -1);
		uint64_t base = strtoull(cells[2], NULL, 16) << 32;
		uint64_t fixed = strtoull(cells[4], NULL, 16) << 32;
		struct lgisa_insn insn = { .desc = lgisa_find(cells[0]) }, decoded;

		g_assert_nonnull(insn.desc);
		g_assert_cmphex(lgisa_encode(&insn), ==, base);
		assert_operands_match(insn.desc, cells[6]);
		for (int bit = 0; bit < 64; bit++) {
			lgisa_decode(base ^ 1ull << bit, &decoded);
			g_assert_cmpint(decoded.desc != insn.desc, ==, fixed >> bit & 1);
		}
		g_assert_cmphex(assemble_one(cells[7]) & fixed, ==, base);
		g_assert_cmpint(lgisa_clobbers_scc(insn.desc), ==, !!strstr(cells[7], "(scc)"));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/encoding/recorded-words", test_recorded_words);
	g_test_add_func("/encoding/leftover-bits", test_leftover_bits);
	g_test_add_func("/encoding/table", test_table);
	g_test_add_func("/encoding/round-trip", test_round_trip);
	g_test_add_func("/encoding/reference-table", test_reference_table);
	return g_test_run();
}
