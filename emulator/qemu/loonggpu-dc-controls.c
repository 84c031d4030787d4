/*
 * LoongGPU display controller: monitors, reports and faults as QOM properties
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/cutils.h"
#include "qapi/error.h"
#include "qapi/visitor.h"
#include "hw/dc_reg.h"
#include "loonggpu-dc.h"

#define DEFAULT_MONITOR "1920x1080"

static bool check_running(LoongGPUDCState *s, const char *name, Error **errp)
{
    if (!s->model) {
        error_setg(errp, "'%s' works only once the device exists", name);
    }
    return s->model;
}

static bool plug_monitor(LoongGPUHead *head, const char *description,
                         Error **errp)
{
    struct lgm_dc_text error;

    if (!lgm_dc_set_monitor(head->dc->model, head->index, description,
                            &error)) {
        error_setg(errp, "head%u-monitor: %s", head->index, error.line);
        return false;
    }
    return true;
}

/* Afterwards the description holds the EDID itself, and names no file. */
static bool take_edid_file(LoongGPUHead *head, Error **errp)
{
    const char *options = "";
    char *description;

    if (head->monitor_given && !strstart(head->monitor, "file", &options)) {
        error_setg(errp, "with head%u-edid-file, head%u-monitor must be "
                   "file[:OPTION]...", head->index, head->index);
        return false;
    }
    description = loonggpu_dc_describe_edid_file(head->edid_file, options,
                                                 errp);
    if (description) {
        g_free(head->monitor);
        head->monitor = description;
    }
    return description;
}

bool loonggpu_dc_plug_monitors(LoongGPUDCState *s, Error **errp)
{
    for (unsigned int i = 0; i < LGM_DC_MAX_HEADS; i++) {
        LoongGPUHead *head = &s->heads[i];

        if (head->edid_file && !take_edid_file(head, errp)) {
            return false;
        }
        if (strcmp(head->monitor, "none") &&
            !plug_monitor(head, head->monitor, errp)) {
            return false;
        }
    }
    return true;
}

static void get_monitor(Object *obj, Visitor *v, const char *name,
                        void *opaque, Error **errp)
{
    LoongGPUHead *head = opaque;

    visit_type_str(v, name, &head->monitor, errp);
}

static void set_monitor(Object *obj, Visitor *v, const char *name,
                        void *opaque, Error **errp)
{
    LoongGPUHead *head = opaque;
    g_autofree char *description = NULL;

    if (!visit_type_str(v, name, &description, errp) ||
        (head->dc->model && !plug_monitor(head, description, errp))) {
        return;
    }
    g_free(head->monitor);
    head->monitor = g_steal_pointer(&description);
    head->monitor_given = true;
}

static bool head_exists(LoongGPUHead *head)
{
    return head->dc->model && head->index < lgm_dc_head_count(head->dc->model);
}

static void visit_text(Visitor *v, const char *name, const char *text,
                       Error **errp)
{
    g_autofree char *copy = g_strdup(text);

    visit_type_str(v, name, &copy, errp);
}

static void get_output(Object *obj, Visitor *v, const char *name,
                       void *opaque, Error **errp)
{
    LoongGPUHead *head = opaque;

    visit_text(v, name, head_exists(head) ?
               lgm_dc_head_name(head->dc->model, head->index) : "none", errp);
}

static struct lgm_dc_signal head_signal(LoongGPUHead *head)
{
    struct lgm_dc_signal signal = { .text = { "none: there is no such head" } };

    if (head_exists(head)) {
        lgm_dc_get_signal(head->dc->model, head->index, &signal);
    }
    return signal;
}

static void get_signal(Object *obj, Visitor *v, const char *name,
                       void *opaque, Error **errp)
{
    struct lgm_dc_signal signal = head_signal(opaque);

    visit_text(v, name, signal.text.line, errp);
}

static void get_avi(Object *obj, Visitor *v, const char *name,
                    void *opaque, Error **errp)
{
    struct lgm_dc_signal signal = head_signal(opaque);
    g_autoptr(GString) text = g_string_new(signal.has_avi ? "" : "none");

    for (size_t i = 0; signal.has_avi && i < sizeof(signal.avi); i++) {
        g_string_append_printf(text, "%02x", signal.avi[i]);
    }
    visit_text(v, name, text->str, errp);
}

static void get_dropouts(Object *obj, Visitor *v, const char *name,
                         void *opaque, Error **errp)
{
    g_autofree char *text = g_strdup_printf("%u", head_signal(opaque).dropouts);

    visit_text(v, name, text, errp);
}

static void set_power_cut(Object *obj, bool value, Error **errp)
{
    LoongGPUDCState *s = LOONGGPU_DC(obj);

    if (value && check_running(s, "power-cut", errp)) {
        lgm_dc_cut_power(s->model);
    }
}

static void set_restart(Object *obj, bool value, Error **errp)
{
    LoongGPUDCState *s = LOONGGPU_DC(obj);

    if (value && check_running(s, "restart", errp)) {
        lgm_dc_reset(s->model, &s->firmware);
    }
}

static void set_stall_pipe(Object *obj, Visitor *v, const char *name,
                           void *opaque, Error **errp)
{
    LoongGPUDCState *s = LOONGGPU_DC(obj);
    uint32_t pipe;

    if (!visit_type_uint32(v, name, &pipe, errp) ||
        !check_running(s, name, errp)) {
        return;
    }
    if (pipe >= LGPU_DC_PIPES) {
        error_setg(errp, "'%s' must be below %d", name, LGPU_DC_PIPES);
        return;
    }
    lgm_dc_stall(s->model, pipe);
}

static const struct {
    const char *name;
    const char *description;
    ObjectPropertyAccessor *get, *set;
} head_properties[] = {
    { "monitor", "none, or WIDTHxHEIGHT[@HZ] or hex=EDID, with [:OPTION]...",
      get_monitor, set_monitor },
    { "output", "The board's name for the output", get_output },
    { "signal", "The mode that the monitor shows, or why it shows none",
      get_signal },
    { "avi", "The payload of the AVI infoframe that the monitor receives",
      get_avi },
    { "dropouts", "How often the pipe has stopped, blanking the monitor",
      get_dropouts },
};

static void head_init(LoongGPUDCState *s, unsigned int index)
{
    LoongGPUHead *head = &s->heads[index];

    head->dc = s;
    head->index = index;
    head->monitor = g_strdup(index ? "none" : DEFAULT_MONITOR);

    for (size_t i = 0; i < ARRAY_SIZE(head_properties); i++) {
        g_autofree char *name = g_strdup_printf("head%u-%s", index,
                                                head_properties[i].name);

        object_property_add(OBJECT(s), name, "str", head_properties[i].get,
                            head_properties[i].set, NULL, head);
        object_property_set_description(OBJECT(s), name,
                                        head_properties[i].description);
    }
}

void loonggpu_dc_controls_init(LoongGPUDCState *s)
{
    Object *obj = OBJECT(s);

    for (unsigned int i = 0; i < LGM_DC_MAX_HEADS; i++) {
        head_init(s, i);
    }

    object_property_add_bool(obj, "power-cut", NULL, set_power_cut);
    object_property_set_description(obj, "power-cut",
                                    "Lose all state, as in a system sleep");
    object_property_add_bool(obj, "restart", NULL, set_restart);
    object_property_set_description(obj, "restart",
                                    "Lose all state, and run the firmware");
    object_property_add(obj, "stall-pipe", "uint32", NULL, set_stall_pipe,
                        NULL, NULL);
    object_property_set_description(obj, "stall-pipe",
                                    "Stall this pipe until it is reset");
}

void loonggpu_dc_controls_finalize(LoongGPUDCState *s)
{
    for (unsigned int i = 0; i < LGM_DC_MAX_HEADS; i++) {
        g_free(s->heads[i].monitor);
    }
}
