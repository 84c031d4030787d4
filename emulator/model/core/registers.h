/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command block, at aligned offsets below LGPU_CP_SIZE. */
#ifndef LGM_CORE_REGISTERS_H
#define LGM_CORE_REGISTERS_H

#include <stdint.h>

struct lgm_gpu;

uint32_t lgm_registers_read(struct lgm_gpu *gpu, uint32_t offset);
void lgm_registers_write(struct lgm_gpu *gpu, uint32_t offset, uint32_t value);

#endif
