/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How every part of the model reports to its host. Any thread may log. */
#ifndef LOONGGPU_MODEL_LOG_H
#define LOONGGPU_MODEL_LOG_H

#include <stdbool.h>
#include <stdint.h>

enum lgm_log_kind {
	/* Messages, which go to write(). */
	LGM_LOG_GUEST_ERROR,	/* the guest did what silicon would or might punish */
	LGM_LOG_UNIMPLEMENTED,	/* the guest used something real that is not modelled */
	LGM_LOG_REFUSAL,	/* a job needed such a thing, so the model has failed it */
	LGM_LOG_GUESS,		/* no source says what silicon does here */
	/* Events, which go to event(). */
	LGM_LOG_READ,
	LGM_LOG_WRITE,
	LGM_LOG_MAILBOX,
	LGM_LOG_PACKET,
	LGM_LOG_INTERRUPT,
	LGM_LOG_MARKED,		/* an instruction gave a stand-in for an unknown result */
	LGM_LOG_KINDS,
};

/* Names have no spaces. Pointers last only for the call. */
struct lgm_event {
	enum lgm_log_kind kind;
	/* Of the register, command, packet, interrupt source or instruction; "?" if unknown. */
	const char *name;
	union {
		struct {
			uint32_t offset;
			uint64_t value;
		} access;	/* a read or a write */
		struct {
			uint32_t word, arg0, arg1;
		} mailbox;
		struct {
			const char *pipe;
			bool in_ib;
			const uint32_t *words;	/* the header first */
			unsigned int count;
		} packet;
		struct {
			const uint32_t *words;	/* four */
		} interrupt;
		struct {
			unsigned int vmid;
			uint64_t pc;
			uint32_t value;
		} marked;
	};
};

/* Neither write() nor event() may call back into the model. Each gets only what is enabled. */
struct lgm_log {
	void *opaque;
	bool (*enabled)(void *opaque, enum lgm_log_kind kind);
	/* @text is one line with no newline. */
	void (*write)(void *opaque, enum lgm_log_kind kind, const char *text);
	/* Optional. */
	void (*event)(void *opaque, const struct lgm_event *event);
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

void lgm_log_event(const struct lgm_log *log, const struct lgm_event *event);

/* Traces a register access. @name has no spaces, and is NULL if the register is unknown. */
void lgm_log_access(const struct lgm_log *log, bool write, const char *name, uint32_t offset,
		    uint64_t value);
/* The instruction @mnemonic at @pc has given @value in place of a result that nobody knows. */
void lgm_log_marked(const struct lgm_log *log, const char *mnemonic, unsigned int vmid,
		    uint64_t pc, uint32_t value);

#endif
