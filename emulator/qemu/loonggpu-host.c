/*
 * LoongGPU: memory, interrupts and time for the model's worker threads
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "qemu/rcu.h"
#include "qemu/timer.h"
#include "system/memory.h"
#include "loonggpu.h"

/*
 * None of this takes the BQL.  RAM is freed only after an RCU grace period, so
 * a read-side section around each slice of work keeps its pointers valid.
 */
static void loonggpu_host_enter(void *opaque)
{
    rcu_read_lock();
}

static void loonggpu_host_leave(void *opaque)
{
    rcu_read_unlock();
}

static void loonggpu_host_thread_start(void *opaque)
{
    rcu_register_thread();
}

static void loonggpu_host_thread_end(void *opaque)
{
    rcu_unregister_thread();
}

static void *loonggpu_host_map(void *opaque, uint64_t address, uint64_t *size,
                               bool write)
{
    MemTxAttrs attrs = MEMTXATTRS_UNSPECIFIED;
    hwaddr offset, length = *size;
    MemoryRegion *mr = address_space_translate(pci_get_address_space(opaque),
                                               address, &offset, &length,
                                               write, attrs);

    if (!memory_region_is_ram(mr) ||
        !memory_access_is_direct(mr, write, attrs)) {
        return NULL;
    }
    *size = length;
    return qemu_map_ram_ptr(mr->ram_block, offset);
}

static void loonggpu_host_dirty(void *opaque, void *memory, size_t size)
{
    ram_addr_t offset;
    MemoryRegion *mr = memory_region_from_host(memory, &offset);

    /*
     * Unlike memory_region_set_dirty(), this also drops translated code.  It
     * gives back the reference that address_space_map() would have taken.
     */
    if (mr) {
        memory_region_ref(mr);
        address_space_unmap(pci_get_address_space(opaque), memory, size, true,
                            size);
    }
}

static void loonggpu_host_interrupt(void *opaque)
{
    LoongGPU *s = opaque;

    qemu_bh_schedule(s->interrupt_bh);
}

static uint64_t loonggpu_host_now_ns(void *opaque)
{
    return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

struct lgm_host loonggpu_host(LoongGPU *s)
{
    return (struct lgm_host) {
        .opaque = s,
        .log = s->log.sink,
        .map = loonggpu_host_map,
        .dirty = loonggpu_host_dirty,
        .enter = loonggpu_host_enter,
        .leave = loonggpu_host_leave,
        .thread_start = loonggpu_host_thread_start,
        .thread_end = loonggpu_host_thread_end,
        .interrupt = loonggpu_host_interrupt,
        .now_ns = loonggpu_host_now_ns,
    };
}
