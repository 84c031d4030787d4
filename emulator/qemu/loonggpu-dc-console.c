/*
 * LoongGPU display controller: one console for each head
 *
 * Nothing is drawn until a viewer or a screendump asks, and then only the
 * lines that have changed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "system/ramlist.h"
#include "loonggpu-dc.h"

#define MESSAGE_WIDTH 640
#define MESSAGE_HEIGHT 480

typedef struct VRAMSnapshot {
    MemoryRegion *vram;
    DirtyBitmapSnapshot *dirty;
} VRAMSnapshot;

static bool vram_changed(void *opaque, uint64_t offset, uint64_t size)
{
    VRAMSnapshot *snapshot = opaque;

    return memory_region_snapshot_get_dirty(snapshot->vram, snapshot->dirty,
                                            offset, size);
}

/* Heads may share pages, so whichever asks first tells them all. */
static void collect_vram_changes(LoongGPUDCState *s)
{
    g_autofree DirtyBitmapSnapshot *dirty =
        memory_region_snapshot_and_clear_dirty(s->vram, 0,
                                               memory_region_size(s->vram),
                                               DIRTY_MEMORY_VGA);

    /* That has dropped the BQL for a moment. */
    if (s->model) {
        lgm_dc_vram_changed(s->model, vram_changed,
                            &(VRAMSnapshot) { s->vram, dirty });
    }
}

static void show_message(LoongGPUHead *head, const struct lgm_dc_text *text)
{
    if (strcmp(head->message.line, text->line)) {
        head->message = *text;
        qemu_console_set_surface(head->console,
                                 qemu_create_placeholder_surface(MESSAGE_WIDTH,
                                                                 MESSAGE_HEIGHT,
                                                                 text->line));
    }
}

static void show_picture(LoongGPUHead *head, int width, int height)
{
    DisplaySurface *surface = qemu_console_surface(head->console);
    struct lgm_dc_lines lines;

    if (surface_is_placeholder(surface) || surface_width(surface) != width ||
        surface_height(surface) != height) {
        surface = qemu_create_displaysurface(width, height);
        qemu_console_set_surface(head->console, surface);
        lgm_dc_invalidate(head->dc->model, head->index);
        head->message = (struct lgm_dc_text) {};
    }

    lines = lgm_dc_draw(head->dc->model, head->index, surface_data(surface));
    if (lines.first < lines.end) {
        qemu_console_update(head->console, 0, lines.first, width,
                            lines.end - lines.first);
    }
}

static bool head_update(void *opaque)
{
    LoongGPUHead *head = opaque;
    LoongGPUDCState *s = head->dc;
    struct lgm_dc_signal signal;

    collect_vram_changes(s);
    if (!s->model) {
        return true;
    }

    lgm_dc_get_signal(s->model, head->index, &signal);
    if (signal.width) {
        show_picture(head, signal.width, signal.height);
    } else {
        show_message(head, &signal.text);
    }
    return true;
}

static void head_invalidate(void *opaque)
{
    LoongGPUHead *head = opaque;

    lgm_dc_invalidate(head->dc->model, head->index);
}

static const GraphicHwOps head_ops = {
    .invalidate = head_invalidate,
    .gfx_update = head_update,
};

void loonggpu_dc_consoles_create(LoongGPUDCState *s)
{
    memory_region_set_log(s->vram, true, DIRTY_MEMORY_VGA);
    for (unsigned int i = 0; i < lgm_dc_head_count(s->model); i++) {
        s->heads[i].console = qemu_graphic_console_create(DEVICE(s), i,
                                                          &head_ops,
                                                          &s->heads[i]);
    }
}

void loonggpu_dc_consoles_close(LoongGPUDCState *s)
{
    for (unsigned int i = 0; i < lgm_dc_head_count(s->model); i++) {
        qemu_graphic_console_close(s->heads[i].console);
    }
    memory_region_set_log(s->vram, false, DIRTY_MEMORY_VGA);
}
