// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Fields of descriptors that could change a result, and whose effect nobody has published. Those
 * left out name a cache policy, a counter or anisotropy, of which silicon showed no effect.
 */
#include "shader/image.h"
#include "shader/memory.h"

#define BORDER_TYPE	0xc0000000u
#define BORDER_TABLE	1

static bool check_words(struct lgm_wave *wave, const struct lgm_op *op, const char *kind,
			const uint32_t *words, const uint32_t *unknown, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		if (words[i] & unknown[i])
			return lgm_wave_stop(wave, op, LGM_WAVE_UNKNOWN, LGM_NO_LANE,
					     "%s: nobody knows what bits 0x%08x of %s word %u do",
					     op->insn.desc->mnemonic, words[i] & unknown[i], kind,
					     i);
	return true;
}

bool lgm_image_is_modelled(struct lgm_wave *wave, const struct lgm_op *op, const uint32_t *words)
{
	static const uint32_t unknown[] = {
		0, 0x000fff00, 0x80000000, 0x08000000, 0xf8000000, 0xfc000000, 0xffe00000,
		0xffffffff,
	};

	return check_words(wave, op, "image", words, unknown, 8);
}

bool lgm_sampler_is_modelled(struct lgm_wave *wave, const struct lgm_op *op, const uint32_t *words,
			     bool has_border)
{
	static const uint32_t unknown[] = { 0xe8180000, 0xff000000, 0x73afc000, 0x3ffff000 };
	unsigned int border = LGPU_FIELD_GET(BORDER_TYPE, words[3]);

	if (LGPU_FIELD_GET(LGPU_SMP2_MIP, words[2]) > LGPU_MIP_LINEAR)
		return lgm_wave_stop(wave, op, LGM_WAVE_UNKNOWN, LGM_NO_LANE,
				     "%s: nobody knows what mip filter 3 does",
				     op->insn.desc->mnemonic);
	if (has_border && border != BORDER_TABLE)
		return lgm_wave_stop(wave, op, LGM_WAVE_UNKNOWN, LGM_NO_LANE,
				     "%s: nobody knows what border type %u does",
				     op->insn.desc->mnemonic, border);
	return check_words(wave, op, "sampler", words, unknown, 4);
}
