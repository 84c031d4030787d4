/*
 * LoongGPU display controller: properties that stand for the boot firmware
 *
 * They may be set at any time, and count from the next reset.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/units.h"
#include "qapi/error.h"
#include "hw/vbios.h"
#include "loonggpu-dc.h"

#define DEFAULT_VBIOS "default"

static void parse_choice(const char *name, const char *value, const char *no,
                         const char *yes, bool *choice, Error **errp)
{
    if (strcmp(value, no) && strcmp(value, yes)) {
        error_setg(errp, "'%s' must be '%s' or '%s'", name, no, yes);
        return;
    }
    *choice = !strcmp(value, yes);
}

static char *get_start(Object *obj, Error **errp)
{
    return g_strdup(LOONGGPU_DC(obj)->firmware.cold ? "cold" : "firmware");
}

static void set_start(Object *obj, const char *value, Error **errp)
{
    parse_choice("start", value, "firmware", "cold",
                 &LOONGGPU_DC(obj)->firmware.cold, errp);
}

static char *get_dp_hotplug(Object *obj, Error **errp)
{
    return g_strdup(LOONGGPU_DC(obj)->firmware.dp_hotplug ? "firmware" :
                                                            "hardware");
}

static void set_dp_hotplug(Object *obj, const char *value, Error **errp)
{
    parse_choice("dp-hotplug", value, "hardware", "firmware",
                 &LOONGGPU_DC(obj)->firmware.dp_hotplug, errp);
}

static bool read_vbios_file(LoongGPUDCState *s, Error **errp)
{
    int fd = qemu_open(s->vbios_file, O_RDONLY | O_NONBLOCK, errp);
    struct stat st;
    bool ok = false;

    if (fd < 0) {
        return false;
    }
    if (fstat(fd, &st) || !S_ISREG(st.st_mode) ||
        st.st_size > LGPU_VBIOS_SIZE) {
        error_setg(errp, "the video BIOS '%s' must be a file of at most %d KiB",
                   s->vbios_file, (int)(LGPU_VBIOS_SIZE / KiB));
    } else if (read(fd, s->vbios_image, st.st_size) != st.st_size) {
        error_setg(errp, "cannot read the video BIOS '%s'", s->vbios_file);
    } else {
        ok = true;
    }
    qemu_close(fd);
    return ok;
}

static bool make_vbios(LoongGPUDCState *s, const char *variant, Error **errp)
{
    struct lgm_dc_text error;

    if (s->vbios_file) {
        error_setg(errp, "give either 'vbios' or 'vbios-file'");
        return false;
    }
    if (!lgm_dc_make_vbios(s->board, variant, s->vbios_image, &error)) {
        error_setg(errp, "%s", error.line);
        return false;
    }
    return true;
}

static char *get_vbios(Object *obj, Error **errp)
{
    return g_strdup(LOONGGPU_DC(obj)->vbios ?: DEFAULT_VBIOS);
}

static void set_vbios(Object *obj, const char *value, Error **errp)
{
    LoongGPUDCState *s = LOONGGPU_DC(obj);

    if (!s->model || make_vbios(s, value, errp)) {
        g_free(s->vbios);
        s->vbios = g_strdup(value);
    }
}

void loonggpu_dc_firmware_init(LoongGPUDCState *s)
{
    Object *obj = OBJECT(s);

    s->vbios_image = g_malloc0(LGPU_VBIOS_SIZE);
    s->firmware.vbios = s->vbios_image;

    object_property_add_str(obj, "start", get_start, set_start);
    object_property_set_description(obj, "start",
                                    "firmware (with a picture) or cold");
    object_property_add_str(obj, "dp-hotplug", get_dp_hotplug, set_dp_hotplug);
    object_property_set_description(obj, "dp-hotplug",
                                    "Who reports it: hardware or firmware");
    object_property_add_str(obj, "vbios", get_vbios, set_vbios);
    object_property_set_description(obj, "vbios",
                                    "Which video BIOS to generate");
}

bool loonggpu_dc_firmware_realize(LoongGPUDCState *s, Error **errp)
{
    if (s->vbios_file && !s->vbios) {
        return read_vbios_file(s, errp);
    }
    return make_vbios(s, s->vbios ?: DEFAULT_VBIOS, errp);
}

void loonggpu_dc_firmware_finalize(LoongGPUDCState *s)
{
    g_free(s->vbios);
    g_free(s->vbios_image);
}
