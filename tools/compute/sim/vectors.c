// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Test vectors: rows of mnemonic, mode, inputs and expected results. Each becomes
 * a small kernel, which is assembled and dispatched to 16 lanes as on the test board.
 */
#include <ctype.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "sim/vectors.h"

#define MAX_FILE_BYTES	(64u << 20)
#define MAX_WORDS	8
#define LANES		16
#define TRUE_MASK	0xffffu

struct words {
	uint32_t values[MAX_WORDS];
	unsigned int count, used;
};

struct row {
	struct lgisa_insn insn;
	bool flush;
	struct words inputs, expected;
	unsigned int stored;
	FILE *source;
};

struct tester {
	const char *path;
	unsigned int line;
	struct machine *machine;
	struct buffer results;
};

static bool parse_words(char *text, struct words *words)
{
	for (char *word; (word = strsep(&text, ","));) {
		char *end;
		unsigned long long value = strtoull(word, &end, 16);

		if (end == word || *end || value > UINT32_MAX || words->count == MAX_WORDS)
			return false;
		words->values[words->count++] = value;
	}
	return true;
}

static const char *parse_row(char **cells, struct row *row)
{
	const struct lgisa_desc *desc = lgisa_find(cells[0]);

	if (!desc)
		return "there is no such instruction";
	if (desc->op < LGISA_OP_FIRST_LANEWISE)
		return "only ALU instructions that keep to their lane can be tested";
	row->insn = lgisa_sample(desc);
	row->flush = !strcmp(cells[1], "-") || !strcmp(cells[1], "rtne|daz|ftz");
	if (!row->flush && strcmp(cells[1], "rtne"))
		return "the mode must be -, rtne|daz|ftz or rtne";
	if (!parse_words(cells[2], &row->inputs) || !parse_words(cells[3], &row->expected))
		return "inputs and results must be one to eight 32-bit hex numbers between commas";
	return NULL;
}

static void load(struct row *row, enum lgisa_role role)
{
	const struct lgisa_field *field = lgisa_field(row->insn.desc, role);
	struct words *inputs = &row->inputs;
	struct lgisa_regs regs;

	if (!field)
		return;
	if (field->kind == LGISA_LITERAL)
		row->insn.value[role] = inputs->values[inputs->used++];
	regs = lgisa_field_regs(&row->insn, field);
	for (unsigned int i = 0; i < regs.count; i++) {
		uint32_t value = inputs->values[inputs->used++];

		/* A move sets SCC, which is loaded last, to whether its value is not zero. */
		if (field->kind == LGISA_IMPLIED_SCC)
			fprintf(row->source, "s_mov_imm_b32 s0, %#x\n", value);
		else
			fprintf(row->source, regs.file == LGISA_FILE_VECTOR ?
				"v_mov_imm_b32 p0, v%u, %#x\n" : "s_mov_imm_b32 s%u, %#x\n",
				regs.first + i, value);
	}
}

static void load_inputs(struct row *row)
{
	enum lgisa_op op = row->insn.desc->op;
	bool has_carry = lgisa_field(row->insn.desc, LGISA_CARRY);

	if (op == LGISA_OP_SELECT)
		row->insn.value[LGISA_C] = 20;
	if (op == LGISA_OP_BITSET0 || op == LGISA_OP_BITSET1)
		load(row, LGISA_DST);
	load(row, LGISA_A);
	load(row, LGISA_B);
	if (op == LGISA_OP_DP4A && row->inputs.count == 2)
		row->insn.value[LGISA_C] = LGISA_SEL_ZERO;
	else
		load(row, LGISA_C);
	if (op == LGISA_OP_MAC_F32)
		load(row, LGISA_DST);
	if (has_carry && (op == LGISA_OP_ADDC || op == LGISA_OP_SUBB))
		load(row, LGISA_CARRY);
	/* The source of the vectors gives these a third input, which they lack. */
	if ((op == LGISA_OP_PACK_I16_I32 || op == LGISA_OP_PACK_U16_U32) && row->inputs.count == 3)
		row->inputs.used++;
}

static void store(struct row *row, char file, unsigned int number)
{
	fprintf(row->source, "v_mov_b32 p0, v1, %c%u\n", file, number);
	fprintf(row->source, "store_v_buff_b32 p0, v1, v0, s[40:43], 0, %u offen\n",
		4 * LANES * row->stored++);
}

static const char *write_kernel(struct row *row, const struct buffer *results)
{
	const struct lgisa_desc *desc = row->insn.desc;
	const struct lgisa_field *field = lgisa_field(desc, LGISA_DST);
	bool sets_scc = desc->mnemonic[0] == 's' && !lgisa_clobbers_scc(desc);
	const uint32_t descriptor[4] = { results->address, results->address >> 32, results->size };
	char text[LGISA_TEXT_MAX];
	struct lgisa_regs dst;

	if (sets_scc)
		row->insn.value[LGISA_DST] = LGISA_SEL_SCC;
	dst = lgisa_field_regs(&row->insn, field);
	load_inputs(row);
	lgisa_format_word(lgisa_encode(&row->insn), text);
	fprintf(row->source, "%s\n", text);
	if (sets_scc) {
		fprintf(row->source, "s_select_b32 s0, p0, 0, scc\n");
		dst.first = 0;
	}

	fprintf(row->source, "v_sll_b32 p0, v0, v0, 2\n");
	for (unsigned int i = 0; i < 4; i++)
		fprintf(row->source, "s_mov_imm_b32 s%u, %#x\n", 40 + i, descriptor[i]);
	for (unsigned int i = 0; i < dst.count; i++)
		store(row, dst.file == LGISA_FILE_VECTOR ? 'v' : 's', dst.first + i);
	/* A row gives one lane's carry. */
	if (lgisa_field(desc, LGISA_CARRY) && row->expected.count == 2) {
		row->expected.values[1] *= TRUE_MASK;
		store(row, 's', row->insn.value[LGISA_CARRY]);
	}
	fprintf(row->source, "check vs\nexit\n");

	if (row->inputs.used != row->inputs.count)
		return "the instruction takes another number of inputs";
	if (row->stored != row->expected.count)
		return "the instruction has another number of results";
	return NULL;
}

static const char *run_row(struct tester *tester, struct row *row)
{
	struct launch launch = {
		.grid = { { LANES, 1, 1 }, { LANES, 1, 1 } },
		.resources = { 48, 32, 0, row->flush ? LGPU_KERNEL_FLUSH_DENORMALS : 0 },
	};
	const char *problem;
	struct lgisa_error error;
	char *source;
	size_t size;

	row->source = open_memstream(&source, &size);
	if (!row->source)
		return "out of memory";
	problem = write_kernel(row, &tester->results);
	fclose(row->source);
	if (!problem && !lgisa_assemble(source, size, &launch.program, &error))
		problem = "the instruction cannot be assembled with these operands";
	free(source);
	if (problem)
		return problem;

	memset(tester->results.cpu, 0xcd, sizeof(uint32_t[MAX_WORDS][LANES]));
	if (machine_run(tester->machine, &launch, "", 0) != MACHINE_DONE)
		errx(EXIT_FAILURE, "%s:%u: %s", tester->path, tester->line,
		     machine_complaint(tester->machine));
	lgisa_program_free(&launch.program);
	return NULL;
}

static bool test_row(struct tester *tester, char **cells, unsigned int count)
{
	const uint32_t *results = (const uint32_t *)tester->results.cpu;
	struct row row = { 0 };
	const char *problem = count == 4 ? parse_row(cells, &row) :
			      "a row has four cells: mnemonic, fp_mode, inputs and expected";

	if (!problem)
		problem = run_row(tester, &row);
	if (problem) {
		printf("%s:%u: %.40s: %s\n", tester->path, tester->line, cells[0], problem);
		return false;
	}
	for (unsigned int i = 0; i < row.expected.count * LANES; i++) {
		if (results[i] != row.expected.values[i / LANES]) {
			printf("%s:%u: %s: result %u is %08x in lane %u, not %08x\n", tester->path,
			       tester->line, cells[0], i / LANES, results[i], i % LANES,
			       row.expected.values[i / LANES]);
			return false;
		}
	}
	return true;
}

/* Returns how many cells there are, counting no further than one too many. */
static unsigned int split_cells(char *line, char *cells[5])
{
	unsigned int count = 0;

	for (char *at = line; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	line[strcspn(line, "#")] = '\0';
	for (char *cell; count < 5 && (cell = strsep(&line, " \t\""));)
		if (*cell)
			cells[count++] = cell;
	return count;
}

bool run_vectors(const char *path, const struct machine_config *config)
{
	struct tester tester = { .path = path };
	unsigned int passed = 0, failed = 0;
	size_t size;
	char *text = read_file(path, MAX_FILE_BYTES, &size), *rest = text;

	if (text && strlen(text) != size)
		warnx("%s is not UTF-8 text; save it as that, with tabs between the cells", path);
	if (!text || strlen(text) != size) {
		free(text);
		return false;
	}
	tester.machine = machine_create(config);
	tester.results = machine_alloc(tester.machine, sizeof(uint32_t[MAX_WORDS][LANES]));

	if (!strncmp(rest, "\xef\xbb\xbf", 3))
		rest += 3;
	while (*rest) {
		char *line = rest, *end = line + strcspn(line, "\r\n"), *cells[5];
		unsigned int count;

		rest = end + (end[0] == '\r' && end[1] == '\n') + (end[0] != '\0');
		*end = '\0';
		tester.line++;
		count = split_cells(line, cells);
		if (!count || !strcmp(cells[0], "mnemonic"))
			continue;
		if (test_row(&tester, cells, count))
			passed++;
		else
			failed++;
	}
	if (!passed && !failed)
		warnx("%s has no vectors", path);
	printf("%u passed, %u failed\n", passed, failed);
	machine_destroy(tester.machine);
	free(text);
	return passed && !failed;
}
