/* SPDX-License-Identifier: MIT */
/* A dispatch: hw/queue.h, and the parts that the module has no use for. */
#ifndef LOONGGPU_ENCODE_DISPATCH_H
#define LOONGGPU_ENCODE_DISPATCH_H

#include <loonggpu-encode/launch.h>

#include "hw/queue.h"

/* A completion signal, by byte: a 64-bit counter that each dispatch lowers, and four timestamps. */
#define LGPU_SIGNAL_PICKED_UP		0x20
#define LGPU_SIGNAL_RETIRED		0x28
#define LGPU_SIGNAL_STARTED		0x30
#define LGPU_SIGNAL_ENDED		0x38

#endif
