/*
 * LoongGPU: the "board" property that all its devices have
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qapi/error.h"
#include "loonggpu-board.h"

const struct lgm_board *loonggpu_find_board(const char *name, Error **errp)
{
    const struct lgm_board *board = lgm_board_find(name ?: "2k3000");

    if (!board) {
        error_setg(errp, "there is no board '%s': choose from " LGM_BOARD_NAMES,
                   name);
    }
    return board;
}
