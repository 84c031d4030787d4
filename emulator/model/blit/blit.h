/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The 2D engine of LG2xx. */
#ifndef LGM_BLIT_BLIT_H
#define LGM_BLIT_BLIT_H

#include "core/engine.h"

extern const struct lgm_engine_ops lgm_blit_engine;

#endif
