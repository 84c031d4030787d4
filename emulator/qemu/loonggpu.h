/*
 * LoongGPU: the GPU's PCI function
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_DISPLAY_LOONGGPU_H
#define HW_DISPLAY_LOONGGPU_H

#include "hw/pci/pci_device.h"
#include "system/runstate.h"
#include "loonggpu-model/gpu.h"
#include "loonggpu-log.h"

#define TYPE_LOONGGPU "loonggpu"
OBJECT_DECLARE_SIMPLE_TYPE(LoongGPU, LOONGGPU)

struct LoongGPU {
    PCIDevice parent_obj;

    char *board_name;
    uint64_t vram_size;
    uint32_t threads;
    uint64_t bar_base;
    /* Of struct lgm_control to uint64_t: what was set before realize. */
    GHashTable *initial_controls;

    const struct lgm_board *board;
    struct lgm_gpu *model;
    LoongGPULog log;
    MemoryRegion registers;
    MemoryRegion vram;
    MemoryRegion spare;
    QEMUBH *interrupt_bh;
    VMChangeStateEntry *run_state;
    bool paused;
    Error *migration_blocker;
};

/* loonggpu-host.c */
struct lgm_host loonggpu_host(LoongGPU *s);

/* loonggpu-controls.c */
void loonggpu_add_controls(ObjectClass *klass);
void loonggpu_apply_initial_controls(LoongGPU *s);

#endif
