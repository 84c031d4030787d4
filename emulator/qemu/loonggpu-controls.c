/*
 * LoongGPU: the model's counters and faults to order, as QOM properties
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qapi/visitor.h"
#include "loonggpu.h"

static bool loonggpu_visit_control(const struct lgm_control *control,
                                   Visitor *v, const char *name,
                                   uint64_t *value, Error **errp)
{
    bool on = *value;

    if (control->max != 1) {
        return visit_type_uint64(v, name, value, errp);
    }
    if (!visit_type_bool(v, name, &on, errp)) {
        return false;
    }
    *value = on;
    return true;
}

static void loonggpu_get_control(Object *obj, Visitor *v, const char *name,
                                 void *opaque, Error **errp)
{
    LoongGPU *s = LOONGGPU(obj);
    const uint64_t *initial = g_hash_table_lookup(s->initial_controls, opaque);
    uint64_t value = initial ? *initial : 0;

    if (s->model) {
        value = lgm_gpu_get(s->model, opaque);
    }
    loonggpu_visit_control(opaque, v, name, &value, errp);
}

static void loonggpu_set_control(Object *obj, Visitor *v, const char *name,
                                 void *opaque, Error **errp)
{
    const struct lgm_control *control = opaque;
    LoongGPU *s = LOONGGPU(obj);
    uint64_t value = 0;

    if (!loonggpu_visit_control(control, v, name, &value, errp)) {
        return;
    }
    if (value > control->max) {
        error_setg(errp, "%s is at most %" PRIu64, name, control->max);
    } else if (s->model) {
        lgm_gpu_set(s->model, control, value);
    } else {
        g_hash_table_insert(s->initial_controls, opaque,
                            g_memdup2(&value, sizeof(value)));
    }
}

void loonggpu_apply_initial_controls(LoongGPU *s)
{
    const struct lgm_control *control;

    for (unsigned i = 0; (control = lgm_control_at(i)); i++) {
        uint64_t *value = g_hash_table_lookup(s->initial_controls, control);

        if (value) {
            lgm_gpu_set(s->model, control, *value);
        }
    }
}

void loonggpu_add_controls(ObjectClass *klass)
{
    const struct lgm_control *control;

    for (unsigned i = 0; (control = lgm_control_at(i)); i++) {
        object_class_property_add(klass, control->name,
                                  control->max == 1 ? "bool" : "uint64",
                                  loonggpu_get_control,
                                  control->writable ? loonggpu_set_control
                                                    : NULL,
                                  NULL, (void *)control);
        object_class_property_set_description(klass, control->name,
                                              control->description);
    }
}
