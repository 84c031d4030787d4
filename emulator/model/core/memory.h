/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Physical addresses, in their three forms. */
#ifndef LGM_CORE_MEMORY_H
#define LGM_CORE_MEMORY_H

#include "core/port.h"

/* These three need no lock. */
void lgm_memory_enter(struct lgm_gpu *gpu);
void lgm_memory_leave(struct lgm_gpu *gpu);
void lgm_memory_dirty(struct lgm_gpu *gpu, void *memory, size_t size);

/* Between enter and leave: lowers *@size to what is contiguous. NULL if nothing is there. */
void *lgm_memory_map(struct lgm_gpu *gpu, uint64_t physical, uint64_t *size,
		     enum lgm_access access);

/* Small accesses of the firmware's own. False, with nothing copied, unless all is in one piece. */
bool lgm_memory_read(struct lgm_gpu *gpu, uint64_t physical, void *data, size_t size);
bool lgm_memory_write(struct lgm_gpu *gpu, uint64_t physical, const void *data, size_t size);

#endif
