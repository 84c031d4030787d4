/*
 * LoongGPU: the model's log, as QEMU log lines and trace events
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/core/qdev.h"
#include "qapi/error.h"
#include "qapi/visitor.h"
#include "qemu/error-report.h"
#include "qemu/id.h"
#include "qemu/log.h"
#include "loonggpu-log.h"
#include "trace.h"

#define TRACED_DWORDS 16
#define REPORTED_REFUSALS 20

static bool loonggpu_log_enabled(void *opaque, enum lgm_log_kind kind)
{
    switch (kind) {
    case LGM_LOG_GUEST_ERROR:
        return true; /* to be counted */
    case LGM_LOG_REFUSAL:
        return true;
    case LGM_LOG_UNIMPLEMENTED:
        return qemu_loglevel_mask(LOG_UNIMP) ||
               trace_event_get_state_backends(TRACE_LOONGGPU_UNIMPLEMENTED);
    case LGM_LOG_GUESS:
        return trace_event_get_state_backends(TRACE_LOONGGPU_GUESS);
    case LGM_LOG_READ:
        return trace_event_get_state_backends(TRACE_LOONGGPU_READ);
    case LGM_LOG_WRITE:
        return trace_event_get_state_backends(TRACE_LOONGGPU_WRITE);
    case LGM_LOG_MAILBOX:
        return trace_event_get_state_backends(TRACE_LOONGGPU_MAILBOX);
    case LGM_LOG_PACKET:
        return trace_event_get_state_backends(TRACE_LOONGGPU_PACKET);
    case LGM_LOG_INTERRUPT:
        return trace_event_get_state_backends(TRACE_LOONGGPU_INTERRUPT);
    case LGM_LOG_MARKED:
        return trace_event_get_state_backends(TRACE_LOONGGPU_MARKED);
    default:
        g_assert_not_reached();
    }
}

static const char *loonggpu_log_device(LoongGPULog *log)
{
    return DEVICE(log->owner)->id ?: log->block;
}

/*
 * The guest sees only a fault, so the user is told why without asking. A guest
 * can cause any number of these, so the rest go to the log. The text is the
 * model's own, and holds nothing of the guest's but numbers.
 */
static void loonggpu_report_refusal(LoongGPULog *log, const char *text)
{
    uint64_t earlier = qatomic_fetch_inc(&log->refusals);
    const char *device = loonggpu_log_device(log);

    if (earlier < REPORTED_REFUSALS) {
        warn_report("loonggpu: %s: job refused: %s", device, text);
        return;
    }
    if (earlier == REPORTED_REFUSALS) {
        warn_report("loonggpu: %s: further refusals show only with -d unimp",
                    device);
    }
    qemu_log_mask(LOG_UNIMP, "loonggpu: %s: job refused: %s\n", device, text);
}

static void loonggpu_log_write(void *opaque, enum lgm_log_kind kind,
                               const char *text)
{
    LoongGPULog *log = opaque;
    const char *device = loonggpu_log_device(log);

    switch (kind) {
    case LGM_LOG_GUEST_ERROR:
        qatomic_inc(&log->guest_errors);
        qemu_log_mask(LOG_GUEST_ERROR, "loonggpu: %s: %s\n", device, text);
        trace_loonggpu_guest_error(device, text);
        break;
    case LGM_LOG_UNIMPLEMENTED:
        qemu_log_mask(LOG_UNIMP, "loonggpu: %s: not modelled: %s\n",
                      device, text);
        trace_loonggpu_unimplemented(device, text);
        break;
    case LGM_LOG_REFUSAL:
        loonggpu_report_refusal(log, text);
        trace_loonggpu_refusal(device, text);
        break;
    case LGM_LOG_GUESS:
        trace_loonggpu_guess(device, text);
        break;
    default:
        g_assert_not_reached();
    }
}

/* A trace event has a fixed number of fields, so the body goes as text. */
static void loonggpu_trace_packet(const char *device,
                                  const struct lgm_event *event)
{
    g_autoptr(GString) body = g_string_new(NULL);

    for (unsigned i = 1; i < MIN(event->packet.count, TRACED_DWORDS); i++) {
        g_string_append_printf(body, " 0x%08x", event->packet.words[i]);
    }
    trace_loonggpu_packet(device, event->packet.pipe, event->name,
                          event->packet.in_ib ? "ib" : "ring",
                          event->packet.words[0], body->str);
}

static void loonggpu_log_event(void *opaque, const struct lgm_event *event)
{
    const char *device = loonggpu_log_device(opaque);

    switch (event->kind) {
    case LGM_LOG_READ:
        trace_loonggpu_read(device, event->name, event->access.offset,
                            event->access.value);
        break;
    case LGM_LOG_WRITE:
        trace_loonggpu_write(device, event->name, event->access.offset,
                             event->access.value);
        break;
    case LGM_LOG_MAILBOX:
        trace_loonggpu_mailbox(device, event->name, event->mailbox.word,
                               event->mailbox.arg0, event->mailbox.arg1);
        break;
    case LGM_LOG_PACKET:
        loonggpu_trace_packet(device, event);
        break;
    case LGM_LOG_INTERRUPT:
        trace_loonggpu_interrupt(device, event->name,
                                 event->interrupt.words[0],
                                 event->interrupt.words[1],
                                 event->interrupt.words[2],
                                 event->interrupt.words[3]);
        break;
    case LGM_LOG_MARKED:
        trace_loonggpu_marked(device, event->name, event->marked.vmid,
                              event->marked.pc, event->marked.value);
        break;
    default:
        g_assert_not_reached();
    }
}

static void loonggpu_log_get_errors(Object *obj, Visitor *v, const char *name,
                                    void *opaque, Error **errp)
{
    LoongGPULog *log = opaque;
    uint64_t errors = qatomic_read(&log->guest_errors);

    visit_type_uint64(v, name, &errors, errp);
}

static void loonggpu_log_set_phase(Object *obj, Visitor *v, const char *name,
                                   void *opaque, Error **errp)
{
    g_autofree char *phase = NULL;

    if (!visit_type_str(v, name, &phase, errp)) {
        return;
    }
    if (!id_wellformed(phase)) {
        error_setg(errp, "a phase is named by a letter, then letters, digits, "
                   "'-', '.' or '_'");
        return;
    }
    trace_loonggpu_phase(loonggpu_log_device(opaque), phase);
}

void loonggpu_log_init(LoongGPULog *log, Object *owner, const char *block)
{
    *log = (LoongGPULog) {
        .sink = {
            .opaque = log,
            .enabled = loonggpu_log_enabled,
            .write = loonggpu_log_write,
            .event = loonggpu_log_event,
        },
        .owner = owner,
        .block = block,
    };
    object_property_add(owner, "guest-errors", "uint64",
                        loonggpu_log_get_errors, NULL, NULL, log);
    object_property_set_description(owner, "guest-errors",
                                    "Mistakes that the guest has made");
    object_property_add(owner, "trace-phase", "str", NULL,
                        loonggpu_log_set_phase, NULL, log);
    object_property_set_description(owner, "trace-phase",
                                    "Start a phase of this name in the trace");
}
