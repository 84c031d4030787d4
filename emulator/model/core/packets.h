/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The two packet formats, and the packets that every pipe runs. No lock is held. */
#ifndef LGM_CORE_PACKETS_H
#define LGM_CORE_PACKETS_H

#include "core/engine.h"

/* From the header alone, sets packet->count. NULL, with the reason logged, if it cannot run. */
const struct lgm_packet_type *lgm_packet_decode(struct lgm_packet *packet);

#endif
