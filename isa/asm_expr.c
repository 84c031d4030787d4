// SPDX-License-Identifier: MIT
/* Expressions: numbers, names and registers, joined by C's operators. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "assembler.h"

static struct asm_value integer_value(int64_t integer)
{
	return (struct asm_value){ .type = ASM_INTEGER, .integer = integer };
}

static struct asm_value register_value(enum lgisa_file file, unsigned int first, unsigned int count)
{
	return (struct asm_value){ .type = ASM_REGISTERS, .regs = { file, first, count } };
}

static struct asm_value address_here(const struct assembler *as)
{
	struct asm_value value = integer_value((int64_t)as->position * LGISA_INSN_BYTES);

	value.labels = 1;
	return value;
}

static bool is_numbered_register(const char *name)
{
	return strchr("vsp", name[0]) && name[1] && !name[1 + strspn(name + 1, "0123456789")];
}

bool asm_is_reserved(const char *name)
{
	return is_numbered_register(name) || !strcmp(name, "scc") || !strcmp(name, "zero") ||
	       !strcmp(name, ".");
}

/* Each definition of a numbered label is a symbol of its own: "1:0", "1:1"... */
static struct asm_symbol *local_label(struct assembler *as, unsigned long number, int step)
{
	struct asm_symbol *counter;
	char name[48];

	snprintf(name, sizeof(name), "%lu", number);
	counter = asm_symbol_get(as, &as->values, name);
	if (!counter)
		return NULL;
	if (counter->pass != as->pass)
		counter->value.integer = 0;
	counter->type = ASM_COUNTER;
	counter->pass = as->pass;

	/* Step -1 looks back, 0 looks ahead, and 1 defines the one ahead. */
	snprintf(name, sizeof(name), "%lu:%" PRId64, number, counter->value.integer - (step < 0));
	counter->value.integer += step > 0;
	return asm_symbol_get(as, &as->values, name);
}

void asm_define_local_label(struct assembler *as, unsigned long number)
{
	struct asm_symbol *label = local_label(as, number, 1);

	if (label) {
		label->type = ASM_LABEL;
		label->value = address_here(as);
	}
}

static struct asm_value parse_local_label(struct assembler *as, const char *start, size_t digits)
{
	bool back = start[digits] == 'b';
	struct asm_symbol *label = local_label(as, strtoul(start, NULL, 10), back ? -1 : 0);

	if (!label || label->type != ASM_LABEL) {
		asm_fail(as, start, "there is no label '%.*s:' %s", (int)digits, start,
			 back ? "before this line" : "after this line");
		return integer_value(0);
	}
	as->at = start + digits + 1;
	return label->value;
}

static struct asm_value parse_number(struct assembler *as)
{
	const char *start = as->at;
	size_t digits = strspn(start, "0123456789");
	struct asm_value value = integer_value(0);
	char next = start[digits];
	char *end;

	if ((next == 'b' || next == 'f') && !isalnum((unsigned char)start[digits + 1]))
		return parse_local_label(as, start, digits);

	errno = 0;
	if (next == '.' || next == 'e') {
		value.type = ASM_FLOAT;
		value.real = strtod(start, &end);
		end += *end == 'f';
	} else if (digits == 1 && start[0] == '0' && (next == 'x' || next == 'b') &&
		   isxdigit((unsigned char)start[2])) {
		value.is_bits = true;
		value.integer = (int64_t)strtoull(start + 2, &end, next == 'x' ? 16 : 2);
	} else {
		value.integer = strtoll(start, &end, 10);
		/* C would read it as octal, and a person as decimal. */
		if (start[0] == '0' && value.integer > 7)
			asm_fail(as, start, "a leading zero makes '%.*s' ambiguous; remove it",
				 (int)digits, start);
	}
	if (errno == ERANGE)
		asm_fail(as, start, "the number is out of range");
	else if (isalnum((unsigned char)*end) || *end == '_' || *end == '.')
		asm_fail(as, start, "'%.*s' is not a number", (int)strcspn(start, " ,)]"), start);
	if (!as->failed)
		as->at = end;
	return value;
}

/* [i] or [i:j], counted from the first of @regs. */
static struct asm_value parse_subrange(struct assembler *as, struct lgisa_regs regs)
{
	int64_t first = asm_integer(as, 0, regs.count - 1, "the register index");
	int64_t last = first;

	if (asm_accept(as, ":"))
		last = asm_integer(as, first, regs.count - 1, "the end of the register range");
	asm_expect(as, "]");
	return register_value(regs.file, regs.first + first, last - first + 1);
}

static struct lgisa_regs register_file(char letter)
{
	if (letter == 'v')
		return (struct lgisa_regs){ LGISA_FILE_VECTOR, 0, LGISA_VGPRS };
	if (letter == 's')
		return (struct lgisa_regs){ LGISA_FILE_SCALAR, 0, LGISA_SGPRS };
	return (struct lgisa_regs){ LGISA_FILE_SCALAR, LGISA_SEL_P0, LGISA_MASKS };
}

/* v4, or the vendor's v4-v7. */
static struct asm_value parse_register(struct assembler *as, const char *where, const char *name)
{
	struct lgisa_regs file = register_file(name[0]);
	unsigned long first = strtoul(name + 1, NULL, 10);
	unsigned long last = first;
	char *end;

	if (as->at[0] == '-' && as->at[1] == name[0] && isdigit((unsigned char)as->at[2])) {
		last = strtoul(as->at + 2, &end, 10);
		as->at = end;
	}
	if (last < first)
		asm_fail(as, where, "the register range runs backwards");
	else if (last >= file.count)
		asm_fail(as, where, "there is no such register; the last is %c%u", name[0],
			 file.count - 1);
	if (as->failed)
		return integer_value(0);
	return register_value(file.file, file.first + first, last - first + 1);
}

/* i(5), f(1.0) and f(0x40490fdb) say that the bit pattern is meant. */
static struct asm_value parse_typed_constant(struct assembler *as, const char *where, char type)
{
	struct asm_value value = asm_expression(as);

	asm_expect(as, ")");
	if (type == 'i' && value.type != ASM_INTEGER)
		asm_fail(as, where, "i() needs an integer");
	if (type == 'f' && value.type == ASM_INTEGER && !value.is_bits) {
		value.type = ASM_FLOAT;
		value.real = (double)value.integer;
	}
	if (type == 'f')
		value = integer_value(asm_bits32(as, where, &value));
	value.is_bits = true;
	return value;
}

static struct asm_value parse_name(struct assembler *as, const char *where, const char *name)
{
	struct asm_symbol *symbol;

	if (!name[1] && strchr("vsp", name[0]) && asm_accept(as, "["))
		return parse_subrange(as, register_file(name[0]));
	if (!name[1] && strchr("if", name[0]) && asm_accept(as, "("))
		return parse_typed_constant(as, where, name[0]);
	if (is_numbered_register(name))
		return parse_register(as, where, name);
	if (!strcmp(name, "scc"))
		return register_value(LGISA_FILE_SCALAR, LGISA_SEL_SCC, 1);
	if (!strcmp(name, "zero"))
		return integer_value(0);
	if (!strcmp(name, "."))
		return address_here(as);

	symbol = asm_symbol_find(&as->values, name);
	if (!symbol || (symbol->type != ASM_LABEL && symbol->pass != as->pass)) {
		asm_fail(as, where, "'%s' is not defined%s", name,
			 symbol || as->pass == 1 ? " before this line" : "");
		return integer_value(0);
	}
	if (symbol->value.type == ASM_REGISTERS && asm_accept(as, "["))
		return parse_subrange(as, symbol->value.regs);
	return symbol->value;
}

static struct asm_value apply_unary(struct assembler *as, const char *op, struct asm_value value)
{
	if (value.type == ASM_REGISTERS || (value.type == ASM_FLOAT && strchr("~!", *op))) {
		asm_fail(as, op, "'%c' cannot be applied to %s here", *op,
			 value.type == ASM_FLOAT ? "a floating-point number" : "a register");
	} else if (*op == '-') {
		value.integer = (int64_t)-(uint64_t)value.integer;
		value.real = -value.real;
		value.labels = -value.labels;
	} else if (*op != '+') {
		value.integer = *op == '~' ? ~value.integer : !value.integer;
		value.labels = 0;
	}
	return value;
}

static struct asm_value parse_term(struct assembler *as)
{
	const char *where = asm_skip_blanks(as);
	char name[ASM_MAX_NAME + 1];
	struct asm_value value;

	if (*where && strchr("+-~!", *where)) {
		as->at++;
		return apply_unary(as, where, asm_term(as));
	}
	if (asm_accept(as, "(")) {
		value = asm_expression(as);
		asm_expect(as, ")");
		return value;
	}
	if (isdigit((unsigned char)where[*where == '.']))
		return parse_number(as);
	if (asm_accept_name(as, name))
		return parse_name(as, where, name);
	asm_fail_expected(as, "a register, a number or a name");
	return integer_value(0);
}

/* An expression without binary operators outside brackets. */
struct asm_value asm_term(struct assembler *as)
{
	struct asm_value value = integer_value(0);

	if (++as->brackets > ASM_MAX_NESTING)
		asm_fail(as, as->at, "the expression is nested more than %d deep", ASM_MAX_NESTING);
	else
		value = parse_term(as);
	as->brackets--;
	return value;
}

enum binary_op {
	OR_ELSE, AND_THEN, SHIFT_LEFT, SHIFT_RIGHT, EQUAL, UNEQUAL, AT_MOST, AT_LEAST,
	LESS, GREATER, OR, XOR, AND, ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, BINARY_OP_COUNT,
};

/* Longer spellings come before those that they start with. */
static const struct {
	const char *text;
	int precedence;
} binary_ops[BINARY_OP_COUNT] = {
	{ "||", 1 }, { "&&", 2 }, { "<<", 8 }, { ">>", 8 }, { "==", 6 }, { "!=", 6 }, { "<=", 7 },
	{ ">=", 7 }, { "<", 7 }, { ">", 7 }, { "|", 3 }, { "^", 4 }, { "&", 5 }, { "+", 9 },
	{ "-", 9 }, { "*", 10 }, { "/", 10 }, { "%", 10 },
};

static int64_t apply_integer(enum binary_op op, int64_t a, int64_t b)
{
	switch (op) {
	case OR_ELSE:
		return a || b;
	case AND_THEN:
		return a && b;
	case SHIFT_LEFT:
		return (int64_t)((uint64_t)a << b);
	case SHIFT_RIGHT:
		return a >> b;
	case EQUAL:
		return a == b;
	case UNEQUAL:
		return a != b;
	case AT_MOST:
		return a <= b;
	case AT_LEAST:
		return a >= b;
	case LESS:
		return a < b;
	case GREATER:
		return a > b;
	case OR:
		return a | b;
	case XOR:
		return a ^ b;
	case AND:
		return a & b;
	case ADD:
		return (int64_t)((uint64_t)a + b);
	case SUBTRACT:
		return (int64_t)((uint64_t)a - b);
	case MULTIPLY:
		return (int64_t)((uint64_t)a * b);
	case DIVIDE:
		return b == -1 ? (int64_t)-(uint64_t)a : a / b;
	default:
		return b == -1 ? 0 : a % b;
	}
}

static double as_real(const struct asm_value *value)
{
	return value->type == ASM_FLOAT ? value->real : (double)value->integer;
}

static struct asm_value apply_binary(struct assembler *as, const char *where, enum binary_op op,
				     struct asm_value a, struct asm_value b)
{
	bool is_float = a.type == ASM_FLOAT || b.type == ASM_FLOAT;
	double x = as_real(&a), y = as_real(&b);
	struct asm_value result = integer_value(0);

	if (a.type == ASM_REGISTERS || b.type == ASM_REGISTERS)
		asm_fail(as, where, "registers take no arithmetic; index them, as in v[4 + 1]");
	else if (is_float && (op < ADD || op == REMAINDER))
		asm_fail(as, where, "'%s' needs integers", binary_ops[op].text);
	else if ((op == DIVIDE || op == REMAINDER) && y == 0)
		asm_fail(as, where, "division by zero");
	else if ((op == SHIFT_LEFT || op == SHIFT_RIGHT) && (b.integer < 0 || b.integer > 63))
		asm_fail(as, where, "the shift count must be 0 to 63");
	if (as->failed)
		return result;

	if (is_float) {
		result.type = ASM_FLOAT;
		result.real = op == ADD ? x + y : op == SUBTRACT ? x - y :
			      op == MULTIPLY ? x * y : x / y;
		return result;
	}
	result.integer = apply_integer(op, a.integer, b.integer);
	result.is_bits = a.is_bits || b.is_bits;
	if (op == ADD || op == SUBTRACT)
		result.labels = op == ADD ? a.labels + b.labels : a.labels - b.labels;
	if (abs(result.labels) > ASM_MAX_NESTING)
		asm_fail(as, where, "too many labels are added together");
	return result;
}

static struct asm_value parse_binary(struct assembler *as, int min_precedence)
{
	struct asm_value value = asm_term(as);

	for (;;) {
		const char *where = asm_skip_blanks(as);
		enum binary_op op = OR_ELSE;

		if (!*where || !strchr("|&<>=!^+-*/%", *where))
			return value;
		while (op < BINARY_OP_COUNT && !asm_accept(as, binary_ops[op].text))
			op++;
		if (op == BINARY_OP_COUNT || binary_ops[op].precedence < min_precedence) {
			as->at = where;
			return value;
		}
		value = apply_binary(as, where, op, value,
				     parse_binary(as, binary_ops[op].precedence + 1));
	}
}

struct asm_value asm_expression(struct assembler *as)
{
	return parse_binary(as, 0);
}

int64_t asm_integer(struct assembler *as, int64_t min, int64_t max, const char *what)
{
	const char *where = asm_skip_blanks(as);
	struct asm_value value = asm_expression(as);

	if (value.type != ASM_INTEGER)
		asm_fail(as, where, "%s must be an integer", what);
	else if (value.integer < min || value.integer > max)
		asm_fail(as, where, "%s is %" PRId64 ", but must be %" PRId64 " to %" PRId64, what,
			 value.integer, min, max);
	return as->failed ? min : value.integer;
}

/* An integer of either signedness, or a float rounded to FP32. */
uint32_t asm_bits32(struct assembler *as, const char *where, const struct asm_value *value)
{
	union {
		float real;
		uint32_t bits;
	} single;

	switch (value->type) {
	case ASM_REGISTERS:
		asm_fail(as, where, "expected a number, found a register");
		return 0;
	case ASM_FLOAT:
		single.real = (float)value->real;
		if (!isfinite(single.real))
			asm_fail(as, where, "%g is too large for FP32", value->real);
		return single.bits;
	default:
		if (value->integer < INT32_MIN || value->integer > UINT32_MAX)
			asm_fail(as, where, "%" PRId64 " does not fit in 32 bits", value->integer);
		return (uint32_t)value->integer;
	}
}
