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
	bool is_fixed;		/* by the caller's definitions */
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

struct asm_file {
	char *path;
	char *text;
	uint32_t first, end;		/* its lines */
	unsigned int parent, depth;	/* of an included file */
	uint64_t identity[2];
};

struct asm_include {
	unsigned int file;	/* or 0 until it is read */
	char name[];		/* as it was written */
};

/*
 * The source, in lower case, with comments blanked and one string a line. Each file's lines
 * follow those of the file read before it, and asm_locate() tells them apart.
 */
struct asm_source {
	char **lines;
	struct asm_include **includes_by_line;
	uint32_t line_count, line_room;
	struct asm_file *files;
	unsigned int file_count, includes;
	size_t bytes;
};

struct assembler {
	const struct lgisa_options *options;
	struct asm_source source;
	unsigned int defines_file;	/* or 0 */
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
	char line_name[200];
};

/* asm_source.c */
bool asm_source_add(struct assembler *as, struct asm_file file, const char *path, const char *text,
		    size_t size);
void asm_source_free(struct asm_source *source);

/* asm_files.c */
struct lgisa_origin asm_locate(const struct assembler *as, struct lgisa_origin origin);
/* "line 3", or "line 3 of FILE" if that is not the current one. Lasts until the next call. */
const char *asm_line_name(struct assembler *as, uint32_t line);
/* The file that the operand of .include names, until another is read; or NULL on failure. */
const struct asm_file *asm_include(struct assembler *as);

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
/* Runs NAME or NAME=VALUE, which the source may then not change. */
void asm_define_fixed(struct assembler *as);
void asm_statement(struct assembler *as, const char *where, const char *name);

#endif
