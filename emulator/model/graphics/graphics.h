/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The 3D pipeline of LG2xx. */
#ifndef LGM_GRAPHICS_GRAPHICS_H
#define LGM_GRAPHICS_GRAPHICS_H

#include "core/engine.h"

extern const struct lgm_engine_ops lgm_graphics_engine;

#endif
