/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the ALUs should give for one lane. Shares nothing with the model. */
#ifndef LGM_SHADER_TESTS_ANSWERS_H
#define LGM_SHADER_TESTS_ANSWERS_H

#include "fixture.h"

struct question {
	char name[32];		/* without s_, v_ and imm */
	int line;		/* in answers.def */
	bool literal;
	unsigned int width;	/* of floating-point sources, or of a compare's */
	unsigned int denormals;
};

struct answer {
	uint64_t bits;
	/* Unless 0, any NaN of this width will do. */
	unsigned int nan_width;
	/* A NaN became a half, whose payload is not predicted. */
	bool unpredicted;
};

/* False if @mnemonic is not an ALU instruction that keeps to its lane. */
bool question_init(struct question *question, const char *mnemonic);
/* The third source of a multiply-accumulate is its destination. */
struct answer answer(struct question *question, const uint64_t sources[3], uint32_t d, bool bit);
double number(uint64_t bits, unsigned int width, bool keep_denormals);

#endif
