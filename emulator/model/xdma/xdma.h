/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The transfer engine. */
#ifndef LGM_XDMA_XDMA_H
#define LGM_XDMA_XDMA_H

#include "core/engine.h"

extern const struct lgm_engine_ops lgm_lg1_xdma_engine;
extern const struct lgm_engine_ops lgm_lg2_xdma_engine;

#endif
