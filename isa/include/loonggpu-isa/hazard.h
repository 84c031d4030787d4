/* SPDX-License-Identifier: MIT */
/*
 * Hazards: the uses of registers and memory that need a `check` first.
 *
 * To place checks, a compiler keeps a flow for each block, and merges those of
 * its predecessors until nothing grows. Before each instruction it emits a
 * check for lgisa_flow_needs(), and advances the flow over both. To verify the
 * final words, it calls lgisa_verify().
 *
 * Lanes and addresses are not told apart, so a hazard is one that may happen.
 */
#ifndef LOONGGPU_ISA_HAZARD_H
#define LOONGGPU_ISA_HAZARD_H

#include <loonggpu-isa/isa.h>

/* Both files in one numbering: the VGPRs, then the scalar selectors up to SCC. */
#define LGISA_FIRST_SCALAR	LGISA_VGPRS
#define LGISA_REGISTERS		(LGISA_FIRST_SCALAR + LGISA_SEL_SCC + 1)
#define LGISA_MAX_USES		8
#define LGISA_WAIT_ALL		((1 << LGISA_WAIT_CLASSES) - 1)

struct lgisa_use {
	uint16_t first;
	uint8_t count;
	bool write;
};

/* What one instruction does to registers and to pending accesses. */
struct lgisa_step {
	struct lgisa_use uses[LGISA_MAX_USES];	/* the reads come first */
	uint8_t use_count;
	/* Of an access: the LGISA_WAIT_* classes until which it may still use its registers. */
	uint8_t pending;
	uint8_t waits;		/* the classes that it waits for */
	bool loads, stores;	/* flat or buffer memory */
	bool sees_all_lanes;
	bool is_image;
};

/* An image's descriptor, not the instruction, says how many coordinates are read. */
struct lgisa_image_shape {
	unsigned int axes;	/* 1 to 3 */
	bool layered;		/* one more picks a layer or a cube face */
};

/* Without @image, an image instruction is taken to read the most that it can. */
void lgisa_step_describe(struct lgisa_step *step, const struct lgisa_insn *insn,
			 const struct lgisa_image_shape *image);

struct lgisa_register_set {
	uint64_t words[(LGISA_REGISTERS + 63) / 64];
};

/* What may hold between two instructions. All zero is a place that nothing reaches yet. */
struct lgisa_flow {
	/* By the bit number of the class: what pending accesses write, and what they read. */
	struct lgisa_register_set awaited[LGISA_WAIT_CLASSES], held[LGISA_WAIT_CLASSES];
	struct lgisa_register_set unwritten;
	bool stores_pending;
};

/* At the entry: nothing is pending, and p0 and the first registers of each file are set. */
void lgisa_flow_start(struct lgisa_flow *flow, unsigned int preset_sgprs,
		      unsigned int preset_vgprs);
void lgisa_flow_advance(struct lgisa_flow *flow, const struct lgisa_step *step);
/* Joins another path into @flow. Returns whether that changed it. */
bool lgisa_flow_merge(struct lgisa_flow *flow, const struct lgisa_flow *other);
/* The LGISA_WAIT_* classes of the check that must come before @step, or 0. */
unsigned int lgisa_flow_needs(const struct lgisa_flow *flow, const struct lgisa_step *step);

/* The classes of the pending accesses that write register @number, and of those that read it. */
unsigned int lgisa_flow_awaited(const struct lgisa_flow *flow, unsigned int number);
unsigned int lgisa_flow_held(const struct lgisa_flow *flow, unsigned int number);
bool lgisa_flow_unwritten(const struct lgisa_flow *flow, unsigned int number);

/* Lane masks and SCC always are. */
bool lgisa_register_is_declared(unsigned int number, unsigned int sgprs, unsigned int vgprs);

enum lgisa_hazard_kind {
	/* A check cures these: */
	LGISA_HAZARD_EARLY_READ = 1 << 0,	/* of a register that a pending access writes */
	LGISA_HAZARD_EARLY_WRITE = 1 << 1,	/* likewise */
	LGISA_HAZARD_REWRITE = 1 << 2,		/* of a register that a pending access reads */
	LGISA_HAZARD_STALE_LOAD = 1 << 3,	/* a load while a store is pending */
	/* But not these: */
	LGISA_HAZARD_UNWRITTEN = 1 << 4,	/* a read of what nothing has written */
	LGISA_HAZARD_UNDECLARED = 1 << 5,
	LGISA_HAZARD_ESCAPE = 1 << 6,		/* the next instruction is outside the program */
	LGISA_HAZARD_UNFOLLOWED = 1 << 7,	/* jirl, or no instruction: the path ends here */
};

struct lgisa_hazard {
	enum lgisa_hazard_kind kind;
	size_t index;		/* of the instruction */
	unsigned int number;	/* the first register concerned, if the kind has one */
	unsigned int waits;	/* the classes of the check that cures it, or 0 */
};

#define LGISA_MAX_VERIFIED_WORDS 65536

struct lgisa_verification {
	const uint64_t *words;
	size_t count;
	unsigned int sgprs, vgprs;	/* as declared */
	unsigned int preset_sgprs, preset_vgprs;

	void *opaque;
	/* Optional: the image that the instruction at @index uses. */
	struct lgisa_image_shape (*image)(void *opaque, size_t index);
	/* Optional: called in program order, once for each kind that an instruction meets. */
	void (*report)(void *opaque, const struct lgisa_hazard *hazard);
};

/*
 * Follows every path from the first word. Returns the kinds of hazard met, ORed,
 * so 0 for a clean program. Or, with nothing reported: -EINVAL for an empty one,
 * -ENOMEM, or -E2BIG for one that is too long or whose loops take over a million
 * steps to settle.
 */
int lgisa_verify(const struct lgisa_verification *program);

struct lgisa_register_counts {
	unsigned int sgprs, vgprs;
};

/*
 * The registers used by the instructions that the first of @count words leads to. Code that
 * takes its own address may keep data behind a branch that it always takes, so such code
 * is followed only up to its first condition. Returns 0 or -ENOMEM.
 */
int lgisa_count_registers(const void *code, size_t count, struct lgisa_register_counts *needed);

#endif
