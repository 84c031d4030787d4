// SPDX-License-Identifier: MIT
/* Families and engines, by the names that the module gives them. */

#include <strings.h>

#include "engines.h"
#include "hw/commands.h"

unsigned int family_generation(const char *family)
{
	if (!strcasecmp(family, "lg100"))
		return 1;
	if (!strcasecmp(family, "lg200") || !strcasecmp(family, "lg210") ||
	    !strcasecmp(family, "lg211"))
		return 2;
	return 0;
}

unsigned int engine_reader(unsigned int generation, const char *engine)
{
	if (!strcasecmp(engine, "gfx"))
		return generation == 1 ? LGPU_READER_LG1_GFX : LGPU_READER_GPIPE;
	if (!strcasecmp(engine, "dma"))
		return generation == 1 ? LGPU_READER_LG1_XDMA : LGPU_READER_XDMA;
	if (generation == 2 && !strcasecmp(engine, "blit"))
		return LGPU_READER_BPIPE;
	if (generation == 2 && !strcasecmp(engine, "compute"))
		return LGPU_READER_QUEUE;
	return 0;
}
