/* SPDX-License-Identifier: MIT */
/* How the kernel in scrub.asm is launched. The model's tests include this too. */
#ifndef LOONGGPU_SCRUB_KERNEL_H
#define LOONGGPU_SCRUB_KERNEL_H

#include <linux/types.h>

#define LOONGGPU_SCRUB_SGPRS	102

/**
 * struct loonggpu_scrub_arguments - what one pass reads and writes
 * @arrived: counts the groups that have started; 0 at the launch
 * @gave_up: counts those that stopped waiting for the rest; likewise
 * @groups: in the grid
 * @wide: the pass has shared memory, and the larger number of vector registers
 */
struct loonggpu_scrub_arguments {
	__le32 arrived;
	__le32 gave_up;
	__le32 groups;
	__le32 wide;
};

/**
 * struct loonggpu_scrub_pass - a grid whose groups, of one wave each, fill every compute unit
 * @groups_per_cu: how many that takes
 * @vgprs: of each group
 * @shared_bytes: of each group
 */
struct loonggpu_scrub_pass {
	unsigned int groups_per_cu;
	unsigned int vgprs;
	unsigned int shared_bytes;
};

/*
 * No one shape that silicon has run fills everything. The first covers the
 * shared memory and 1024 vector registers of each SIMD, but only eight of its
 * ten wave slots. The second covers the scalar registers and predicates of all.
 */
#define LOONGGPU_SCRUB_PASSES { { 32, 128, 4096 }, { 40, 8, 0 } }

#endif
