/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_MOVE_H
#define LOONGGPU_MOVE_H

extern const struct ttm_device_funcs loonggpu_ttm_funcs;

#endif
