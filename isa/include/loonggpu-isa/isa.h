/* SPDX-License-Identifier: MIT */
/* The LG200 shader instruction set: its table, decoder, encoder and disassembler. */
#ifndef LOONGGPU_ISA_ISA_H
#define LOONGGPU_ISA_ISA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <loonggpu-isa/operations.h>

#define LGISA_INSN_COUNT	768
#define LGISA_INSN_BYTES	8
#define LGISA_LANES		32
#define LGISA_SGPRS		102
#define LGISA_VGPRS		256
#define LGISA_MASKS		4

/* Operand selectors. Values below LGISA_SGPRS name scalar registers. */
enum {
	LGISA_SEL_ZERO = 0x66,
	LGISA_SEL_P0 = 0x7c,
	LGISA_SEL_SCC = 0x80,
	LGISA_SEL_POSITIVE = 0xa0,	/* 1 to 64 */
	LGISA_SEL_NEGATIVE = 0xe0,	/* -1 to -16 */
	LGISA_SEL_FLOAT = 0xf0,
	LGISA_SEL_FLOAT_END = 0xfb,
	/* Only in the source of a vector ALU instruction: */
	LGISA_SEL_VGPR = 0x100,
	LGISA_SEL_ABS = 0x200,
	LGISA_SEL_NEG = 0x400,
};

/* The classes of memory access that `check` waits for. */
enum {
	LGISA_WAIT_SCALAR = 1 << 0,
	LGISA_WAIT_LOAD = 1 << 1,
	LGISA_WAIT_STORE = 1 << 2,
	LGISA_WAIT_SHARED = 1 << 3,
};

#define LGISA_WAIT_CLASSES 4

static inline const char *lgisa_wait_name(unsigned int bit)
{
	static const char *const names[LGISA_WAIT_CLASSES] = { "k", "vm", "vs", "sm" };

	return names[bit];
}

/* Where an instruction keeps its opcode, and which unit runs it. */
enum lgisa_format {
	LGISA_FORMAT_SCALAR,
	LGISA_FORMAT_VECTOR,
	LGISA_FORMAT_SHARED,
	LGISA_FORMAT_RESOURCE,	/* images and buffers */
	LGISA_FORMAT_SIO,
	LGISA_FORMAT_SIO_IMM,
	LGISA_FORMAT_SCALAR_IMM,	/* and control */
	LGISA_FORMAT_STACK,
	LGISA_FORMAT_VECTOR_IMM,
	LGISA_FORMAT_SCALAR_LOAD,
	LGISA_FORMAT_FLAT,
	LGISA_FORMAT_PREFIX,
	LGISA_FORMAT_COUNT,
};

/* What a field is for. */
enum lgisa_role {
	LGISA_PRED,
	LGISA_DST,
	LGISA_A,
	LGISA_B,
	LGISA_C,
	LGISA_CARRY,
	LGISA_DATA,		/* to store, or an atomic's operand */
	LGISA_EXPECTED,		/* of a shared compare-and-swap */
	LGISA_ADDR,		/* address, offset, index or coordinates */
	LGISA_RESOURCE,		/* buffer or image descriptor */
	LGISA_SAMPLER,
	LGISA_SOFFSET,		/* scalar added to the address */
	LGISA_IMM,		/* offset, displacement or wait mask */
	LGISA_MOD,
	LGISA_CLAMP,
	LGISA_OFFEN,
	LGISA_IDXEN,
	LGISA_BL1,
	LGISA_BL2,
	LGISA_DMASK,
	LGISA_UN,
	LGISA_NA,
	LGISA_RSZ,
	LGISA_STREAM,
	LGISA_CHANNUM,
	LGISA_CHAN,
	LGISA_FLAG,		/* a bit of unknown effect */
	LGISA_ROLE_COUNT,
};

/* What a field holds, and so how it is written. */
enum lgisa_kind {
	LGISA_END,
	/* Operands, separated by commas: */
	LGISA_PREDICATE,
	LGISA_VGPR,
	LGISA_COORDS,		/* VGPRs whose count depends on the image */
	LGISA_OPTIONAL_VGPR,	/* a buffer access's per-lane address */
	LGISA_VSOURCE,		/* VGPR or scalar selector, with abs and neg */
	LGISA_SSOURCE,		/* scalar selector */
	LGISA_SGPR,
	LGISA_SDEST,		/* SGPR, lane mask or SCC */
	LGISA_VCC,		/* the same, written vcc(...) */
	LGISA_IMPLIED_SCC,	/* written, but not encoded */
	LGISA_LITERAL,
	LGISA_UNSIGNED,
	LGISA_OPTIONAL_BIT,
	LGISA_DISPLACEMENT,	/* in instructions, from the next one */
	/* Modifiers, separated by spaces: */
	LGISA_SWITCH,		/* name */
	LGISA_OPTION,		/* name:value, left out when zero */
	LGISA_SETTING,		/* name:value */
	LGISA_WAIT_MASK,	/* any of k vm vs sm */
};

struct lgisa_field {
	uint8_t kind;		/* enum lgisa_kind */
	uint8_t role;		/* enum lgisa_role */
	uint8_t shift;		/* in the 64-bit word */
	uint8_t bits;
	uint8_t regs;		/* consecutive registers named */
	uint8_t high_shift;	/* LGISA_VSOURCE: where selector bits 10:8 are */
	uint8_t absent;		/* LGISA_OPTIONAL_VGPR: the value when left out */
};

#define LGISA_MAX_FIELDS 12

struct lgisa_form {
	enum lgisa_format format;
	/* In assembly order, up to an LGISA_END. */
	struct lgisa_field fields[LGISA_MAX_FIELDS];
};

struct lgisa_desc {
	const char *mnemonic;
	const struct lgisa_form *form;
	uint16_t opcode;
	uint16_t op;		/* enum lgisa_op */
	uint8_t variant;
};

/* An instruction with its operands. Roles that its form lacks are zero. */
struct lgisa_insn {
	const struct lgisa_desc *desc;
	uint32_t value[LGISA_ROLE_COUNT];
};

/* Sorted by format, then by opcode. */
extern const struct lgisa_desc lgisa_table[LGISA_INSN_COUNT];

/* Return NULL if there is no such instruction, or no such field in it. */
const struct lgisa_desc *lgisa_find(const char *mnemonic);
const struct lgisa_field *lgisa_field(const struct lgisa_desc *desc, enum lgisa_role role);

/* Returns false for an unassigned opcode. Bits outside all fields are ignored. */
bool lgisa_decode(uint64_t word, struct lgisa_insn *insn);
uint64_t lgisa_encode(const struct lgisa_insn *insn);

/* Whether the instruction overwrites SCC whatever its destination is. */
bool lgisa_clobbers_scc(const struct lgisa_desc *desc);
/* Whether the destination is a source too. */
bool lgisa_reads_dst(const struct lgisa_desc *desc);

/* The value of a selector that names no register. Unassigned ones read 0. */
uint32_t lgisa_constant_value(unsigned int selector);
/* The selector that supplies @value, or -1. */
int lgisa_constant_selector(uint32_t value);

enum lgisa_file {
	LGISA_FILE_NONE,
	LGISA_FILE_VECTOR,
	LGISA_FILE_SCALAR,	/* by selector: SGPRs, lane masks and SCC */
};

struct lgisa_regs {
	enum lgisa_file file;
	unsigned int first;
	unsigned int count;	/* of coordinates: 1, the least that is read */
};

/* The registers that @field of @insn names, if any. */
struct lgisa_regs lgisa_field_regs(const struct lgisa_insn *insn, const struct lgisa_field *field);
/* Why @field of @insn is not a valid operand, or NULL if it is. */
const char *lgisa_field_problem(const struct lgisa_insn *insn, const struct lgisa_field *field);

/* @desc with valid operands, which are scalar or vector registers that do not overlap. */
struct lgisa_insn lgisa_sample(const struct lgisa_desc *desc);

#define LGISA_TEXT_MAX 160

/* One line that assembles to @word: an instruction, or else a .quad with a comment. */
void lgisa_format_word(uint64_t word, char text[LGISA_TEXT_MAX]);
/* A whole program, with labels on branch targets. Returns 0 or -ENOMEM. */
int lgisa_disassemble(const uint64_t *words, size_t count, FILE *out);

#endif
