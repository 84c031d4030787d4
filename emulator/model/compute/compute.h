/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The compute engine, as the command processor and the simulator see it. */
#ifndef LGM_COMPUTE_COMPUTE_H
#define LGM_COMPUTE_COMPUTE_H

#include "core/engine.h"
#include "shader/wave.h"

extern const struct lgm_engine_ops lgm_compute_engine;

#endif
