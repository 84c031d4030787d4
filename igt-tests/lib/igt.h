/* SPDX-License-Identifier: MIT */
/* Everything that most tests need. */
#ifndef IGT_H
#define IGT_H

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <xf86drm.h>

#include "igt_core.h"
#include "igt_device.h"
#include "igt_emulator.h"
#include "igt_file.h"
#include "igt_gpu.h"
#include "igt_kmsg.h"
#include "igt_util.h"

#endif
