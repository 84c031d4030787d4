// SPDX-License-Identifier: GPL-2.0-or-later

#ifndef __CHECKER__
#define CREATE_TRACE_POINTS
#include "mem/trace.h"
#endif
