/*
 * LoongGPU: the "board" property that all its devices have
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_DISPLAY_LOONGGPU_BOARD_H
#define HW_DISPLAY_LOONGGPU_BOARD_H

#include "loonggpu-model/board.h"

/* A NULL @name means the 2K3000. */
const struct lgm_board *loonggpu_find_board(const char *name, Error **errp);

#endif
