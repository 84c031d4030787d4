/* SPDX-License-Identifier: MIT */
/*
 * The assembler's insides.
 *
 * It makes two passes over the source. The first only places labels, since
 * every instruction has the same size; the second reads the operands.
 *
 * Errors are sticky: asm_fail() records the first and moves the cursor to an
 * empty line, so parsers return harmless values and need not check each step.
 */
#ifndef LOONGGPU_ISA_ASSEMBLER_H
#define LOONGGPU_ISA_ASSEMBLER_H

#include <loonggpu-isa/asm.h>
#include <loonggpu-isa/isa.h>

#define ASM_MAX_LINE		4096
#define ASM_MAX_NAME		127
#define ASM_MAX_NESTING		64	/* of blocks and macro calls; and of brackets */
#define ASM_MAX_PARAMS		32
#define ASM_MAX_STEPS		(4u << 20)	/* lines visited in one pass */
#define ASM_MAX_EXPANSION	(128u << 20)	/* characters visited in one pass */

struct asm_value {
	enum { ASM_INTEGER, ASM_FLOAT, ASM_REGISTERS } type;
	int64_t integer;
	double real;
	int labels;	/* labels added less labels subtracted: 1 for an address */
	bool is_bits;	/* written in hex or binary, so it may stand for a float */
	struct lgisa_regs regs;
};

struct asm_symbol {
	struct asm_symbol *next;
	enum { ASM_UNDEFINED, ASM_CONSTANT, ASM_LABEL, ASM_MACRO, ASM_MNEMONIC, ASM_COUNTER } type;
	unsigned int pass;	/* that last defined it */
	bool is_assigned;	/* by a statement, and not by .rept */
	uint32_t line;		/* of the definition */
	struct asm_value value;
	const struct lgisa_desc *desc;
	char name[];
};

struct asm_symbols {
	struct asm_symbol **buckets;
	size_t bucket_count;
	size_t count;
};

/* The source, in lower case, with comments blanked and one string a line. */
struct asm_source {
	char *text;
	char **lines;
	uint32_t line_count;
};

struct assembler {
	struct asm_source source;
	struct asm_symbols values;	/* constants and labels */
	struct asm_symbols operations;	/* mnemonics and macros */
	struct lgisa_program *program;
	struct lgisa_error *error;
	bool failed;

	unsigned int pass;		/* 1 or 2 */
	size_t position;		/* words so far */
	size_t steps;
	size_t expansion;
	unsigned int nesting;
	unsigned int brackets;
	unsigned int macro_calls;
	unsigned int sgprs_named;
	unsigned int vgprs_named;

	struct lgisa_origin origin;
	const char *line;		/* with macro arguments filled in */
	const char *at;			/* the cursor in it */
};

/* asm_source.c */
bool asm_source_read(struct assembler *as, const char *source, size_t size);
void asm_source_free(struct asm_source *source);

/* asm_symbols.c. Both return NULL on failure; a new symbol is ASM_UNDEFINED. */
struct asm_symbol *asm_symbol_find(const struct asm_symbols *table, const char *name);
struct asm_symbol *asm_symbol_get(struct assembler *as, struct asm_symbols *table,
				  const char *name);
void asm_symbols_free(struct asm_symbols *table);

/* asm_scan.c. Each skips the blanks before what it reads. */
__attribute__((format(printf, 3, 4)))
void asm_fail(struct assembler *as, const char *where, const char *format, ...);
void asm_fail_expected(struct assembler *as, const char *what);
const char *asm_skip_blanks(struct assembler *as);
bool asm_accept(struct assembler *as, const char *token);
void asm_expect(struct assembler *as, const char *token);
void asm_expect_end(struct assembler *as);
size_t asm_name_length(const char *text);
bool asm_accept_name(struct assembler *as, char name[ASM_MAX_NAME + 1]);

/* asm_expr.c */
struct asm_value asm_expression(struct assembler *as);
struct asm_value asm_term(struct assembler *as);
int64_t asm_integer(struct assembler *as, int64_t min, int64_t max, const char *what);
uint32_t asm_bits32(struct assembler *as, const char *where, const struct asm_value *value);
bool asm_is_reserved(const char *name);
void asm_define_local_label(struct assembler *as, unsigned long number);

/* asm_insn.c: reads the operands at the cursor. */
uint64_t asm_instruction(struct assembler *as, const struct lgisa_desc *desc);

/* asm_directive.c: runs one line that opens no block. */
void asm_define_labels(struct assembler *as);
void asm_set_counter(struct assembler *as, const char *where, const char *name, int64_t value);
void asm_statement(struct assembler *as, const char *where, const char *name);

#endif
