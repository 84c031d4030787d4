/* SPDX-License-Identifier: MIT */
/* What loonggpu-run and loonggpu-sim are both asked to do. Each function prints why it failed. */
#ifndef TOOLS_COMPUTE_LAUNCH_H
#define TOOLS_COMPUTE_LAUNCH_H

#include <getopt.h>

#include <loonggpu-encode/launch.h>

#include "cli.h"
#include "files.h"
#include "source.h"

#define MAX_ARGUMENTS		128
#define MAX_BUFFER_BYTES	(1UL << 30)

#define LAUNCH_SYNOPSIS "KERNEL.s --global X[,Y,Z] --local X[,Y,Z] [OPTION...] [ARG...]"
#define LAUNCH_HELP \
	"  --global X[,Y,Z]   work-items in all; a multiple of --local\n" \
	"  --local X[,Y,Z]    work-items of a workgroup; at most 1024\n" \
	"  --shared BYTES     shared memory of a workgroup, in place of the kernel's .shared\n" \
	"  --timeout SECONDS  give up after this long; default 60, and 0 for never\n" \
	"  -D NAME[=VALUE]    define a name for the source; the default value is 1\n" \
	"  --version          print the version\n"
#define ARGUMENT_HELP \
	"Each ARG is laid into the argument block in order, at its natural alignment:\n" \
	"  in:FILE, inout:FILE  the 64-bit address of a copy of FILE; inout: is written back\n" \
	"  out:FILE:BYTES       that of a zeroed buffer, which becomes FILE\n" \
	"  u32:N, i32:N, u64:N, f32:X, f64:X\n"

/* The start of a table for getopt_long(). */
#define LAUNCH_OPTIONS \
	[0] = { "global", required_argument, NULL, 'g' }, \
	[1] = { "local", required_argument, NULL, 'l' }, \
	[2] = { "shared", required_argument, NULL, 's' }, \
	[3] = { "timeout", required_argument, NULL, 't' }, \
	[4] = { "define", required_argument, NULL, 'D' }
#define LAUNCH_LETTERS "D:"

/* Memory that both the CPU and the GPU reach. It may be larger than was asked for. */
struct buffer {
	uint8_t *cpu;
	uint64_t address;
	uint64_t size;
};

struct argument {
	unsigned int width;	/* in the argument block */
	uint64_t value;
	/* Of a file: */
	char *path;
	bool is_output;
	size_t size;
	void *contents;		/* NULL for out: */
	struct buffer buffer;
};

struct launch {
	const char *path;
	struct defines defines;
	struct lgisa_program program;
	struct lgpu_grid grid;
	struct lgpu_resources resources;
	bool has_shared;
	unsigned int timeout;	/* seconds */
	struct argument arguments[MAX_ARGUMENTS];
	unsigned int count;
};

#define LAUNCH_DEFAULTS { .timeout = 60 }

/* These exit with EXIT_USAGE. Numbers are decimal, or hex after 0x. */
uint64_t parse_number(const char *text, uint64_t min, uint64_t max, const char *what);
/* One to three numbers between commas; the rest become @missing. */
void parse_triple(const char *text, uint32_t min, uint32_t missing, const char *what,
		  uint32_t values[3]);
/* False if @option is not one of LAUNCH_OPTIONS. */
bool launch_option(struct launch *launch, int option, const char *text);
/* Takes the words that are not options: the kernel, then its arguments. */
void launch_operands(struct launch *launch, char **words, int count);

/* Whether a launch can run the program that @path holds. */
bool kernel_is_runnable(const char *path, const struct lgisa_program *program);
struct lgpu_resources kernel_resources(const struct lgisa_program *program);

/* Assembles the kernel and reads the inputs. */
bool launch_load(struct launch *launch);
/* Fills the arguments' buffers, which the caller has provided. Returns the size of @block. */
size_t launch_fill(const struct launch *launch, uint8_t block[LGPU_MAX_ARGUMENT_BYTES]);
/* An argument beyond whose end the kernel has stored, or NULL. */
const struct argument *launch_overrun(const struct launch *launch);
bool launch_save(const struct launch *launch);
void launch_free(struct launch *launch);

#endif
