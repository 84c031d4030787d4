// SPDX-License-Identifier: MIT
/* The names of the command block's registers. These tables count bytes, not dwords. */

#include <loonggpu-print/print.h>

#include "hw/cp.h"
#include "names.h"

static const struct lgenc_field version[] = {
	FIELD(FW_VERSION, MAJOR), FIELD(FW_VERSION, MINOR), FIELD(FW_VERSION, REVISION), { 0 },
};

static const struct lgenc_field ih_cursors[] = {
	FIELD(LG2_IH, INDEX), FIELD(LG2_IH, RPTR), FIELD(LG2_IH, ALMOST_FULL), FIELD(LG2_IH, RESET),
	{ 0 },
};

static const struct lgenc_word common[] = {
	WORD(CP, COMMAND), WORD(CP, STATUS), WORD(CP, ARG0), WORD(CP, ARG1), WORD(CP, RESULT_LO),
	WORD(CP, RESULT_HI), WORD(CP, CONTROL, .fields = FIELDS(FIELD(CP_CONTROL, RUN))),
	WORD(CP, TRIGGER), WORD(CP, ID), WORD(CP, COUNTER_LO), WORD(CP, COUNTER_HI),
	WORD(CP, CLOCK_SCALE), { 0 },
};

static const struct lgenc_word lg1_only[] = {
	WORD(LG1, GFX_BASE_LO), WORD(LG1, GFX_BASE_HI), WORD(LG1, GFX_SIZE), WORD(LG1, GFX_WPTR),
	WORD(LG1, GFX_RPTR), WORD(LG1, XDMA_BASE_LO), WORD(LG1, XDMA_BASE_HI), WORD(LG1, XDMA_SIZE),
	WORD(LG1, XDMA_WPTR), WORD(LG1, XDMA_RPTR), WORD(LG1, IH_BASE_LO), WORD(LG1, IH_BASE_HI),
	WORD(LG1, IH_SIZE), WORD(LG1, IH_WPTR), WORD(LG1, IH_RPTR),
	WORD(LG1, FW_VERSION, .fields = version), WORD(LG1, FEATURES), WORD(LG1, INTX_ACK), { 0 },
};

static const struct lgenc_word lg2_only[] = {
	WORD(LG2, GPIPE_WPTR), WORD(LG2, GPIPE_RPTR), WORD(LG2, XDMA_WPTR), WORD(LG2, XDMA_RPTR),
	WORD(LG2, BPIPE_WPTR), WORD(LG2, BPIPE_RPTR), WORD(LG2, CPIPE_WPTR), WORD(LG2, CPIPE_RPTR),
	WORD(LG2, FW_VERSION, .fields = version), WORD(LG2, BUSY), WORD(LG2, DPIPE_WPTR),
	WORD(LG2, DPIPE_RPTR), WORD(LG2, EPIPE_WPTR), WORD(LG2, EPIPE_RPTR),
	WORD(LG2, IH_CURSORS, .fields = ih_cursors),
	{ 0 },
};

void lgenc_print_register(FILE *out, bool lg2, uint32_t offset, uint32_t value)
{
	if (!lgenc_print_word(out, "  ", common, offset, value))
		lgenc_print_word(out, "  ", lg2 ? lg2_only : lg1_only, offset, value);
}
