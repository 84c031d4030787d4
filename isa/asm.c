// SPDX-License-Identifier: MIT
/* The assembler's passes, and the statements that span lines: .macro, .rept, .if, .include. */
#include <stdlib.h>
#include <string.h>

#include "assembler.h"

struct span {
	const char *text;
	size_t length;
};

/* A macro call in progress. The spans point into lines that outlive it. */
struct call {
	struct span names[ASM_MAX_PARAMS];
	struct span values[ASM_MAX_PARAMS];
	unsigned int count;
	unsigned int serial;
};

/* The lines first to end - 1, with the arguments that they see. */
struct block {
	uint32_t first;
	uint32_t end;
	const struct call *call;
};

static void run_block(struct assembler *as, struct block block);

/* Bounds the work that a short source can ask for. */
static void spend(struct assembler *as, const char *line)
{
	as->expansion += strlen(line);
	if (++as->steps > ASM_MAX_STEPS || as->expansion > ASM_MAX_EXPANSION)
		asm_fail(as, NULL, "macros and repeats expand to more than %u lines or %u MiB",
			 ASM_MAX_STEPS, ASM_MAX_EXPANSION >> 20);
}

static bool span_is(struct span span, const char *text)
{
	return span.length == strlen(text) && !memcmp(span.text, text, span.length);
}

/* The word that follows a line's labels. Those may hold macro parameters. */
static struct span first_word(const char *line)
{
	for (;;) {
		size_t length;

		line += strspn(line, " ");
		length = strcspn(line, " :");
		if (line[length] != ':')
			return (struct span){ line, asm_name_length(line) };
		line += length + 1;
	}
}

static bool is_condition(struct span word)
{
	return span_is(word, ".if") || span_is(word, ".ifdef") || span_is(word, ".ifndef");
}

/*
 * Finds the line that ends the block whose body starts at @from: @closer, or
 * for .if also .else. On failure returns the end of the enclosing block.
 */
static uint32_t find_closer(struct assembler *as, const struct block *outer, uint32_t from,
			    const char *opener, const char *closer)
{
	unsigned int depth = 0;

	for (uint32_t i = from; i < outer->end && !as->failed; i++) {
		struct span word = first_word(as->source.lines[i]);

		spend(as, as->source.lines[i]);
		if (strcmp(opener, ".if") ? span_is(word, opener) : is_condition(word)) {
			depth++;
		} else if (span_is(word, closer)) {
			if (!depth--)
				return i;
		} else if (!depth && !strcmp(opener, ".if") && span_is(word, ".else")) {
			return i;
		}
	}
	asm_fail(as, as->line + strspn(as->line, " "), "%s has no %s", opener, closer);
	return outer->end;
}

/* A line that ends a block is never run, so anything else on it would be lost. */
static void check_closer(struct assembler *as, uint32_t index)
{
	const char *line = as->failed ? "" : as->source.lines[index];
	struct span word = first_word(line);

	if (word.text == line + strspn(line, " ") && !word.text[word.length])
		return;
	as->origin.line = index + 1;
	as->line = line;
	asm_fail(as, word.text, "%.*s must stand alone on its line", (int)word.length, word.text);
}

static void run_nested(struct assembler *as, struct block block)
{
	if (++as->nesting > ASM_MAX_NESTING)
		asm_fail(as, NULL, "blocks and macro calls are nested more than %d deep",
			 ASM_MAX_NESTING);
	run_block(as, block);
	as->nesting--;
}

/* By an earlier line, so that both passes agree. */
static bool parse_defined(struct assembler *as)
{
	char name[ASM_MAX_NAME + 1];
	const struct asm_symbol *symbol;

	if (!asm_accept_name(as, name))
		asm_fail_expected(as, "a name");
	symbol = asm_symbol_find(&as->values, name);
	return symbol && symbol->pass == as->pass;
}

static void run_include(struct assembler *as)
{
	const struct asm_file *file = asm_include(as);

	if (file)
		run_nested(as, (struct block){ file->first, file->end, NULL });
}

/* Each of these returns the index of the last line that it consumed. */
static uint32_t run_if(struct assembler *as, const struct block *outer, uint32_t at, bool taken)
{
	uint32_t middle, end;

	asm_expect_end(as);
	middle = find_closer(as, outer, at + 1, ".if", ".endif");
	end = middle;
	if (!as->failed && span_is(first_word(as->source.lines[middle]), ".else"))
		end = find_closer(as, outer, middle + 1, ".if", ".endif");
	check_closer(as, middle);
	check_closer(as, end);
	if (!as->failed && span_is(first_word(as->source.lines[end]), ".else")) {
		as->origin.line = end + 1;
		asm_fail(as, NULL, "the .if on %s has a second .else", asm_line_name(as, at + 1));
	}
	if (taken)
		run_nested(as, (struct block){ at + 1, middle, outer->call });
	else
		run_nested(as, (struct block){ middle + 1, end, outer->call });
	return end;
}

static uint32_t run_rept(struct assembler *as, const struct block *outer, uint32_t at)
{
	int64_t count = asm_integer(as, 0, LGISA_MAX_WORDS, "the repeat count");
	char counter[ASM_MAX_NAME + 1] = "";
	uint32_t end;

	if (asm_accept(as, ",")) {
		const char *where = asm_skip_blanks(as);

		if (!asm_accept_name(as, counter))
			asm_fail_expected(as, "a name for the counter");
		asm_set_counter(as, where, counter, 0);
	}
	asm_expect_end(as);
	end = find_closer(as, outer, at + 1, ".rept", ".endr");
	check_closer(as, end);

	for (int64_t i = 0; i < count && !as->failed; i++) {
		spend(as, counter);
		if (counter[0])
			asm_set_counter(as, NULL, counter, i);
		run_nested(as, (struct block){ at + 1, end, outer->call });
	}
	return end;
}

/* The text up to the next comma outside brackets, without blanks around it. */
static struct span parse_argument(struct assembler *as)
{
	struct span span = { asm_skip_blanks(as), 0 };
	int depth = 0;

	for (; *as->at && (depth > 0 || *as->at != ','); as->at++) {
		depth += (*as->at == '(' || *as->at == '[') - (*as->at == ')' || *as->at == ']');
		if (*as->at != ' ')
			span.length = as->at + 1 - span.text;
	}
	return span;
}

/* "a, b=1": the parameters and their defaults. */
static void parse_parameters(struct assembler *as, struct call *call)
{
	call->count = 0;
	while (*asm_skip_blanks(as)) {
		struct span name = { as->at, asm_name_length(as->at) };

		if (!name.length)
			asm_fail_expected(as, "a parameter name");
		if (call->count == ASM_MAX_PARAMS)
			asm_fail(as, as->at, "a macro takes at most %d parameters", ASM_MAX_PARAMS);
		if (as->failed)
			return;
		as->at += name.length;
		call->names[call->count] = name;
		call->values[call->count++] = asm_accept(as, "=") ? parse_argument(as) :
								    (struct span){ NULL, 0 };
		asm_accept(as, ",");
	}
}

static uint32_t define_macro(struct assembler *as, const struct block *outer, uint32_t at)
{
	const char *where = asm_skip_blanks(as);
	char name[ASM_MAX_NAME + 1];
	struct asm_symbol *macro;
	struct call call;
	uint32_t end;

	if (outer->call)
		asm_fail(as, NULL, "a macro cannot define a macro");
	if (!asm_accept_name(as, name))
		asm_fail_expected(as, "the macro's name");
	asm_accept(as, ",");
	parse_parameters(as, &call);
	end = find_closer(as, outer, at + 1, ".macro", ".endm");
	check_closer(as, end);

	macro = as->failed ? NULL : asm_symbol_get(as, &as->operations, name);
	if (!macro)
		return end;
	if (macro->type == ASM_MNEMONIC) {
		asm_fail(as, where, "'%s' is an instruction", name);
	} else if (macro->pass == as->pass) {
		asm_fail(as, where, "macro '%s' is already defined on %s", name,
			 asm_line_name(as, macro->line));
	} else {
		macro->type = ASM_MACRO;
		macro->pass = as->pass;
		macro->line = at + 1;
		macro->value.integer = end;
	}
	return end;
}

static void call_macro(struct assembler *as, const char *where, const struct asm_symbol *macro)
{
	const char *header = as->source.lines[macro->line - 1];
	struct call call = { .serial = as->macro_calls++ };
	uint32_t call_line = as->origin.call_line;
	struct span keyword = first_word(header);
	const char *arguments = as->at;

	/* The header was checked when the macro was defined. */
	as->at = keyword.text + keyword.length;
	as->at += asm_name_length(asm_skip_blanks(as));
	asm_accept(as, ",");
	parse_parameters(as, &call);
	as->at = arguments;

	for (unsigned int i = 0; i < call.count; i++) {
		struct span value = parse_argument(as);

		if (value.length)
			call.values[i] = value;
		else if (!call.values[i].text)
			asm_fail(as, where, "macro '%s' lacks its argument '%.*s'", macro->name,
				 (int)call.names[i].length, call.names[i].text);
		if (i + 1 < call.count)
			asm_accept(as, ",");
	}
	if (*asm_skip_blanks(as))
		asm_fail(as, as->at, "macro '%s' takes only %u argument%s", macro->name, call.count,
			 call.count == 1 ? "" : "s");
	spend(as, header);

	if (!call_line)
		as->origin.call_line = as->origin.line;
	run_nested(as, (struct block){ macro->line, macro->value.integer, &call });
	as->origin.call_line = call_line;
}

/* What the backslash sequence at the cursor stands for. @serial has room for \@. */
static struct span parse_escape(struct assembler *as, const struct call *call, char serial[16])
{
	const char *start = as->at++;
	size_t length = asm_name_length(as->at);

	if (asm_accept(as, "@"))
		return (struct span){ serial, snprintf(serial, 16, "%u", call->serial) };
	if (asm_accept(as, "()"))
		return (struct span){ "", 0 };
	for (unsigned int i = 0; i < call->count; i++) {
		if (call->names[i].length == length &&
		    !memcmp(call->names[i].text, start + 1, length)) {
			as->at += length;
			return call->values[i];
		}
	}
	asm_fail(as, start, "the macro has no parameter '%.*s'", (int)length, start + 1);
	return (struct span){ "", 0 };
}

static void fill_in_arguments(struct assembler *as, const struct call *call, char *line)
{
	size_t used = 0;
	char serial[16];

	while (*as->at) {
		struct span piece = { as->at, strcspn(as->at, "\\") };

		if (piece.length)
			as->at += piece.length;
		else
			piece = parse_escape(as, call, serial);
		if (used + piece.length > ASM_MAX_LINE) {
			asm_fail(as, NULL, "the line grows to more than %d characters",
				 ASM_MAX_LINE);
			return;
		}
		memcpy(line + used, piece.text, piece.length);
		used += piece.length;
	}
	line[used] = '\0';
	if (!as->failed) {
		as->line = line;
		as->at = line;
	}
}

static uint32_t run_line(struct assembler *as, const struct block *block, uint32_t at)
{
	char name[ASM_MAX_NAME + 1];
	struct asm_symbol *macro;
	const char *where;

	asm_define_labels(as);
	where = asm_skip_blanks(as);
	if (!asm_accept_name(as, name)) {
		if (*as->at)
			asm_fail_expected(as, "an instruction, a directive or a label");
		return at;
	}
	if (!strcmp(name, ".if"))
		return run_if(as, block, at,
			      asm_integer(as, INT64_MIN, INT64_MAX, "the condition"));
	if (!strcmp(name, ".ifdef") || !strcmp(name, ".ifndef"))
		return run_if(as, block, at, parse_defined(as) == !strcmp(name, ".ifdef"));
	if (!strcmp(name, ".rept"))
		return run_rept(as, block, at);
	if (!strcmp(name, ".macro")) {
		if (first_word(as->line).text != where)
			asm_fail(as, where, ".macro must start its line");
		return define_macro(as, block, at);
	}

	macro = asm_symbol_find(&as->operations, name);
	if (!strcmp(name, ".else") || !strcmp(name, ".endif") || !strcmp(name, ".endr") ||
	    !strcmp(name, ".endm"))
		asm_fail(as, where, "%s closes nothing", name);
	else if (!strcmp(name, ".include"))
		run_include(as);
	else if (macro && macro->pass == as->pass && *asm_skip_blanks(as) != '=')
		call_macro(as, where, macro);
	else
		asm_statement(as, where, name);
	return at;
}

static void run_block(struct assembler *as, struct block block)
{
	char expanded[ASM_MAX_LINE + 1];

	for (uint32_t i = block.first; i < block.end && !as->failed; i++) {
		as->origin.line = i + 1;
		as->line = as->source.lines[i];
		as->at = as->line;
		if (block.call && strchr(as->line, '\\')) {
			spend(as, as->line);
			fill_in_arguments(as, block.call, expanded);
		}
		spend(as, as->line);
		i = run_line(as, &block, i);
	}
	/* Leave no pointer to this frame. */
	as->line = "";
	as->at = as->line;
}

static void run_defines(struct assembler *as, const struct asm_file *file)
{
	for (uint32_t i = file->first; i < file->end && !as->failed; i++) {
		as->origin.line = i + 1;
		as->line = as->source.lines[i];
		as->at = as->line;
		asm_define_fixed(as);
	}
}

static void run_pass(struct assembler *as, unsigned int pass)
{
	as->pass = pass;
	as->position = 0;
	as->steps = 0;
	as->expansion = 0;
	as->macro_calls = 0;
	if (as->defines_file)
		run_defines(as, &as->source.files[as->defines_file]);
	run_block(as, (struct block){ 0, as->source.files[0].end, NULL });
}

static void assemble(struct assembler *as)
{
	struct lgisa_program *program = as->program;

	for (size_t i = 0; i < LGISA_INSN_COUNT; i++) {
		struct asm_symbol *symbol = asm_symbol_get(as, &as->operations,
							   lgisa_table[i].mnemonic);

		if (!symbol)
			return;
		symbol->type = ASM_MNEMONIC;
		symbol->desc = &lgisa_table[i];
	}

	run_pass(as, 1);
	if (as->failed)
		return;
	program->count = as->position;
	program->words = calloc(program->count + 1, sizeof(*program->words));
	program->origins = calloc(program->count + 1, sizeof(*program->origins));
	if (!program->words || !program->origins)
		asm_fail(as, NULL, "out of memory");
	run_pass(as, 2);

	if (!program->sgprs)
		program->sgprs = as->sgprs_named;
	if (!program->vgprs)
		program->vgprs = as->vgprs_named;
}

static bool read_source(struct assembler *as, const struct lgisa_text *text)
{
	const struct asm_file file = { .identity = { text->identity[0], text->identity[1] } };
	const char *path = as->options->path, *defines = as->options->defines;

	if (!asm_source_add(as, file, path ? path : "", text->data, text->size))
		return false;
	if (!defines || !*defines)
		return true;
	as->defines_file = as->source.file_count;
	return asm_source_add(as, (struct asm_file){ 0 }, "<command line>", defines,
			      strlen(defines));
}

static void hand_over_paths(struct assembler *as)
{
	struct lgisa_program *program = as->program;

	program->paths = calloc(as->source.file_count, sizeof(*program->paths));
	if (!program->paths) {
		asm_fail(as, NULL, "out of memory");
		return;
	}
	program->file_count = as->source.file_count;
	for (unsigned int i = 0; i < program->file_count; i++) {
		program->paths[i] = as->source.files[i].path;
		as->source.files[i].path = NULL;
	}
}

bool lgisa_assemble(const char *source, size_t size, struct lgisa_program *program,
		    struct lgisa_error *error)
{
	return lgisa_assemble_with(&(struct lgisa_text){ .data = (char *)source, .size = size },
				   &(struct lgisa_options){ 0 }, program, error);
}

bool lgisa_assemble_with(const struct lgisa_text *source, const struct lgisa_options *options,
			 struct lgisa_program *program, struct lgisa_error *error)
{
	struct assembler as = {
		.options = options, .program = program, .error = error, .origin.line = 1,
	};

	*program = (struct lgisa_program){ 0 };
	if (read_source(&as, source))
		assemble(&as);
	if (!as.failed)
		hand_over_paths(&as);
	asm_symbols_free(&as.values);
	asm_symbols_free(&as.operations);
	asm_source_free(&as.source);
	if (as.failed)
		lgisa_program_free(program);
	return !as.failed;
}

void lgisa_program_free(struct lgisa_program *program)
{
	for (unsigned int i = 0; i < program->file_count; i++)
		free(program->paths[i]);
	free(program->paths);
	free(program->words);
	free(program->origins);
	*program = (struct lgisa_program){ 0 };
}
