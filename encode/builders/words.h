/* SPDX-License-Identifier: MIT */
/* How the builders put values into dwords. */
#ifndef LOONGGPU_BUILDERS_WORDS_H
#define LOONGGPU_BUILDERS_WORDS_H

#include <errno.h>
#include <stdint.h>
#include <string.h>

#include <loonggpu-encode/field.h>

#define PREP(field, value)	LGPU_FIELD_PREP(LGPU_##field, value)
#define FITS(field, value)	((uint64_t)(value) <= LGPU_FIELD_MAX(LGPU_##field))

static inline void put_address(uint32_t *words, uint64_t address)
{
	words[0] = address;
	words[1] = address >> 32;
}

static inline void put_float(uint32_t *word, float value)
{
	memcpy(word, &value, sizeof(value));
}

#endif
