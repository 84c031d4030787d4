/* SPDX-License-Identifier: MIT */
/* Spellings that the assembler and the disassembler share. */
#ifndef LOONGGPU_ISA_SYNTAX_H
#define LOONGGPU_ISA_SYNTAX_H

#include <loonggpu-isa/isa.h>

static inline bool is_modifier(const struct lgisa_field *field)
{
	return field->kind >= LGISA_SWITCH;
}

static inline const char *modifier_name(const struct lgisa_field *field)
{
	static const char *const names[LGISA_ROLE_COUNT] = {
		[LGISA_IMM] = "offset", [LGISA_MOD] = "mod2", [LGISA_CLAMP] = "clmp1",
		[LGISA_OFFEN] = "offen", [LGISA_IDXEN] = "idxen", [LGISA_BL1] = "bl1",
		[LGISA_BL2] = "bl2", [LGISA_DMASK] = "dmask", [LGISA_UN] = "un", [LGISA_NA] = "na",
		[LGISA_RSZ] = "rsz", [LGISA_STREAM] = "sio", [LGISA_CHANNUM] = "channum",
		[LGISA_CHAN] = "chan",
	};

	return names[field->role];
}

#endif
