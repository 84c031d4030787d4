/* SPDX-License-Identifier: MIT */
#ifndef LOONGGPU_BUILDERS_STAGES_H
#define LOONGGPU_BUILDERS_STAGES_H

#include <loonggpu-builders/program.h>

static inline uint32_t *shader_record(uint32_t *state, enum lgenc_stage stage)
{
	static const uint8_t slots[LGENC_STAGES] = {
		LGPU_SLOT_VERTEX, LGPU_SLOT_GEOMETRY, LGPU_SLOT_FRAGMENT
	};

	return &state[LGPU_GFX_SHADER(slots[stage])];
}

#endif
