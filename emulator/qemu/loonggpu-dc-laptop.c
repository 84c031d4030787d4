/*
 * LoongGPU display controller: a laptop's PWMs, GPIO block and lamp
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qapi/visitor.h"
#include "system/address-spaces.h"
#include "loonggpu-dc.h"

static uint64_t pins_read(void *opaque, hwaddr addr, unsigned size)
{
    LoongGPUDCState *s = opaque;

    return lgm_dc_pins_read(s->model, addr, size);
}

static void pins_write(void *opaque, hwaddr addr, uint64_t value, unsigned size)
{
    LoongGPUDCState *s = opaque;

    lgm_dc_pins_write(s->model, addr, value, size);
}

static const MemoryRegionOps pins_ops = {
    .read = pins_read,
    .write = pins_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = { .min_access_size = 1, .max_access_size = 4 },
};

static uint64_t look_at_lamp(Object *obj, struct lgm_dc_text *text)
{
    LoongGPUDCState *s = LOONGGPU_DC(obj);

    *text = (struct lgm_dc_text) { "dark: the device does not exist yet" };
    return s->model ? lgm_dc_get_lamp(s->model, text) : 0;
}

static char *get_lamp(Object *obj, Error **errp)
{
    struct lgm_dc_text text;

    look_at_lamp(obj, &text);
    return g_strdup(text.line);
}

static void get_lamp_flashes(Object *obj, Visitor *v, const char *name,
                             void *opaque, Error **errp)
{
    struct lgm_dc_text text;
    uint64_t flashes = look_at_lamp(obj, &text);

    visit_type_uint64(v, name, &flashes, errp);
}

void loonggpu_dc_laptop_init(LoongGPUDCState *s)
{
    Object *obj = OBJECT(s);

    object_property_add_str(obj, "lamp", get_lamp, NULL);
    object_property_set_description(obj, "lamp",
                                    "The panel's brightness, or why it is dark");
    object_property_add(obj, "lamp-flashes", "uint64", get_lamp_flashes, NULL,
                        NULL, NULL);
    object_property_set_description(obj, "lamp-flashes",
                                    "How often it has shone on no picture");
}

/* Only for a laptop, since a PC has RAM at this address. */
void loonggpu_dc_laptop_map(LoongGPUDCState *s)
{
    if (s->firmware.laptop.path) {
        memory_region_init_io(&s->pins, OBJECT(s), &pins_ops, s,
                              "loonggpu-dc.pins", LGM_DC_PINS_SIZE);
        memory_region_add_subregion_overlap(get_system_memory(),
                                            LGM_DC_PINS_BASE, &s->pins, 1);
        s->has_pins = true;
    }
}

void loonggpu_dc_laptop_unmap(LoongGPUDCState *s)
{
    if (s->has_pins) {
        memory_region_del_subregion(get_system_memory(), &s->pins);
    }
}
