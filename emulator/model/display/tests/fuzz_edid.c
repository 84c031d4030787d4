// SPDX-License-Identifier: GPL-2.0-or-later
/* Any EDID is refused, or gives a screen that shows its own timings. */
#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "../screen.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct lgm_screen screen;
	struct lgm_dc_text error;
	uint8_t *edid;

	size -= size % LGM_EDID_BLOCK;
	edid = size ? malloc(size) : NULL;
	if (!edid)
		return 0;
	memcpy(edid, data, size);
	memcpy(edid, (const uint8_t[]){ 0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0 }, 8);

	if (lgm_screen_from_edid(&screen, edid, size, &error)) {
		for (unsigned int i = 0; i < screen.count; i++)
			assert(lgm_screen_shows(&screen, &screen.timings[i]));
	}
	free(edid);
	return 0;
}
