// SPDX-License-Identifier: GPL-2.0-or-later
#include <inttypes.h>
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

void lgm_log_access(const struct lgm_log *log, bool write, const char *name, uint32_t offset,
		    uint64_t value)
{
	lgm_log(log, write ? LGM_LOG_WRITE : LGM_LOG_READ, "%s 0x%x 0x%08" PRIx64,
		name ? name : "?", offset, value);
}
