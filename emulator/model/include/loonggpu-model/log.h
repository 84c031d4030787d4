/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How every part of the model reports to its host. Any thread may log. */
#ifndef LOONGGPU_MODEL_LOG_H
#define LOONGGPU_MODEL_LOG_H

#include <stdbool.h>
#include <stdint.h>

enum lgm_log_kind {
	LGM_LOG_GUEST_ERROR,	/* the guest did what silicon would or might punish */
	LGM_LOG_UNIMPLEMENTED,	/* the guest asked for something real that is not modelled */
	LGM_LOG_GUESS,		/* no source says what silicon does here */
	LGM_LOG_READ,		/* "NAME OFFSET VALUE" */
	LGM_LOG_WRITE,		/* "NAME OFFSET VALUE" */
	LGM_LOG_MAILBOX,	/* "NAME WORD ARG0 ARG1" */
	LGM_LOG_PACKET,		/* "PIPE.NAME ring|ib WORD..." */
	LGM_LOG_INTERRUPT,	/* "NAME WORD..." */
	LGM_LOG_KINDS,
};

struct lgm_log {
	void *opaque;
	bool (*enabled)(void *opaque, enum lgm_log_kind kind);
	/* @text is one line with no newline. Must not call back into the model. */
	void (*write)(void *opaque, enum lgm_log_kind kind, const char *text);
};

static inline bool lgm_log_enabled(const struct lgm_log *log, enum lgm_log_kind kind)
{
	return log->enabled(log->opaque, kind);
}

void lgm_log(const struct lgm_log *log, enum lgm_log_kind kind, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

#define lgm_guest_error(log, ...)	lgm_log(log, LGM_LOG_GUEST_ERROR, __VA_ARGS__)
#define lgm_unimplemented(log, ...)	lgm_log(log, LGM_LOG_UNIMPLEMENTED, __VA_ARGS__)
#define lgm_guess(log, ...)		lgm_log(log, LGM_LOG_GUESS, __VA_ARGS__)

/* Traces a register access. @name has no spaces, and is NULL if the register is unknown. */
void lgm_log_access(const struct lgm_log *log, bool write, const char *name, uint32_t offset,
		    uint64_t value);

#endif
