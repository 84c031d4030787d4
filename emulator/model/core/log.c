// SPDX-License-Identifier: GPL-2.0-or-later
#include <stdarg.h>
#include <stdio.h>

#include "loonggpu-model/log.h"

#define LINE_BYTES 512

void lgm_log(const struct lgm_log *log, enum lgm_log_kind kind, const char *format, ...)
{
	char text[LINE_BYTES];
	va_list args;

	if (!lgm_log_enabled(log, kind))
		return;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	log->write(log->opaque, kind, text);
}

void lgm_log_event(const struct lgm_log *log, const struct lgm_event *event)
{
	if (log->event && lgm_log_enabled(log, event->kind))
		log->event(log->opaque, event);
}

void lgm_log_access(const struct lgm_log *log, bool write, const char *name, uint32_t offset,
		    uint64_t value)
{
	lgm_log_event(log, &(struct lgm_event){
		.kind = write ? LGM_LOG_WRITE : LGM_LOG_READ,
		.name = name ? name : "?",
		.access = { offset, value },
	});
}

void lgm_log_marked(const struct lgm_log *log, const char *mnemonic, unsigned int vmid,
		    uint64_t pc, uint32_t value)
{
	lgm_log_event(log, &(struct lgm_event){
		.kind = LGM_LOG_MARKED,
		.name = mnemonic,
		.marked = { vmid, pc, value },
	});
}
