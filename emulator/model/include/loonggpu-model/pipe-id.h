/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_MODEL_PIPE_ID_H
#define LOONGGPU_MODEL_PIPE_ID_H

/* A pipe is a ring and the engine that it feeds. */
enum lgm_pipe_id {
	LGM_PIPE_GFX,		/* GPIPE on LG2xx */
	LGM_PIPE_XDMA,
	LGM_PIPE_BLIT,		/* BPIPE; LG2xx from here on */
	LGM_PIPE_COMPUTE,	/* CPIPE */
	LGM_PIPE_DECODE,	/* DPIPE; LG210 from here on */
	LGM_PIPE_ENCODE,	/* EPIPE */
	LGM_PIPES,
};

#endif
