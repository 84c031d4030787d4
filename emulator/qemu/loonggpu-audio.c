/*
 * LoongGPU: of the 2K3000's HDMI audio function, the byte that says whether a
 * monitor is plugged in. There is no HD Audio controller behind it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/log.h"
#include "hw/pci/pci_device.h"
#include "migration/vmstate.h"
#include "hw/pci.h"

#define TYPE_LOONGGPU_AUDIO "loonggpu-audio"
OBJECT_DECLARE_SIMPLE_TYPE(LoongGPUAudio, LOONGGPU_AUDIO)

struct LoongGPUAudio {
    PCIDevice parent_obj;

    MemoryRegion regs;
    uint8_t plugged;
};

static bool is_modelled(hwaddr addr, unsigned size)
{
    if (addr != LGPU_AUDIO_HDMI_PLUGGED || size != 1) {
        qemu_log_mask(LOG_UNIMP, TYPE_LOONGGPU_AUDIO ": %u bytes at 0x%04"
                      HWADDR_PRIx "\n", size, addr);
        return false;
    }
    return true;
}

static uint64_t regs_read(void *opaque, hwaddr addr, unsigned size)
{
    LoongGPUAudio *s = opaque;

    return is_modelled(addr, size) ? s->plugged : 0;
}

static void regs_write(void *opaque, hwaddr addr, uint64_t value, unsigned size)
{
    LoongGPUAudio *s = opaque;

    if (is_modelled(addr, size)) {
        s->plugged = value;
    }
}

static const MemoryRegionOps regs_ops = {
    .read = regs_read,
    .write = regs_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = { .min_access_size = 1, .max_access_size = 4 },
};

static void loonggpu_audio_realize(PCIDevice *dev, Error **errp)
{
    LoongGPUAudio *s = LOONGGPU_AUDIO(dev);

    memory_region_init_io(&s->regs, OBJECT(s), &regs_ops, s,
                          TYPE_LOONGGPU_AUDIO, LGPU_AUDIO_BAR_REGS_SIZE);
    pci_register_bar(dev, LGPU_AUDIO_BAR_REGS, PCI_BASE_ADDRESS_MEM_TYPE_64,
                     &s->regs);
}

static void loonggpu_audio_reset_hold(Object *obj, ResetType type)
{
    LOONGGPU_AUDIO(obj)->plugged = 0;
}

static void set_power_cut(Object *obj, bool value, Error **errp)
{
    if (value) {
        loonggpu_audio_reset_hold(obj, RESET_TYPE_COLD);
    }
}

static void loonggpu_audio_init(Object *obj)
{
    object_property_add_uint8_ptr(obj, "plugged", &LOONGGPU_AUDIO(obj)->plugged,
                                  OBJ_PROP_FLAG_READ);
    object_property_set_description(obj, "plugged",
                                    "The HDMI hot-plug level that it was told");
    object_property_add_bool(obj, "power-cut", NULL, set_power_cut);
    object_property_set_description(obj, "power-cut",
                                    "Lose all state, as in a system sleep");
}

static const VMStateDescription loonggpu_audio_vmstate = {
    .name = TYPE_LOONGGPU_AUDIO,
    .unmigratable = true,
};

static void loonggpu_audio_class_init(ObjectClass *klass, const void *data)
{
    DeviceClass *dc = DEVICE_CLASS(klass);
    PCIDeviceClass *pc = PCI_DEVICE_CLASS(klass);

    pc->realize = loonggpu_audio_realize;
    pc->vendor_id = LGPU_PCI_VENDOR;
    pc->device_id = LGPU_PCI_DEVICE_AUDIO;
    pc->revision = 1;
    pc->class_id = LGPU_PCI_CLASS_AUDIO >> 8;
    RESETTABLE_CLASS(klass)->phases.hold = loonggpu_audio_reset_hold;
    dc->desc = "Loongson HDMI audio function (hot-plug level only)";
    dc->hotpluggable = false;
    dc->vmsd = &loonggpu_audio_vmstate;
    set_bit(DEVICE_CATEGORY_SOUND, dc->categories);
}

static const TypeInfo loonggpu_audio_types[] = {
    {
        .name = TYPE_LOONGGPU_AUDIO,
        .parent = TYPE_PCI_DEVICE,
        .instance_size = sizeof(LoongGPUAudio),
        .instance_init = loonggpu_audio_init,
        .class_init = loonggpu_audio_class_init,
        .interfaces = (const InterfaceInfo[]) {
            { INTERFACE_CONVENTIONAL_PCI_DEVICE },
            { }
        },
    },
};

DEFINE_TYPES(loonggpu_audio_types)
