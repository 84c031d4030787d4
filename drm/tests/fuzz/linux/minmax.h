/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_FUZZ_LINUX_MINMAX_H
#define LOONGGPU_FUZZ_LINUX_MINMAX_H

#include <sys/param.h>

#define min_t(type, a, b) MIN((type)(a), (type)(b))

#endif
