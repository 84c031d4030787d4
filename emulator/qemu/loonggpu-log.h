/*
 * LoongGPU: the model's log, as QEMU log lines and trace events
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_DISPLAY_LOONGGPU_LOG_H
#define HW_DISPLAY_LOONGGPU_LOG_H

#include "qom/object.h"
#include "loonggpu-model/log.h"

typedef struct LoongGPULog {
    struct lgm_log sink;
    /* private */
    Object *owner;
    const char *block;
    uint64_t guest_errors;
    uint64_t refusals;
} LoongGPULog;

/*
 * For instance_init. Lines name the device by its id, or else as @block.
 * Gives @owner the properties "guest-errors" and "trace-phase".
 */
void loonggpu_log_init(LoongGPULog *log, Object *owner, const char *block);

#endif
