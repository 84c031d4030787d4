// SPDX-License-Identifier: GPL-2.0-or-later
/* A wave's life, and the loop that runs it. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/engine.h"
#include "shader/handlers.h"

#define STEPS		256	/* between looks at the budget */
#define USUAL_CHAIN	32

void lgm_masks_power_on(uint32_t masks[LGISA_MASKS])
{
	for (unsigned int i = 1; i < LGISA_MASKS; i++)
		masks[i] = 0x9e3779b9 * i;
}

struct lgm_wave *lgm_wave_create(unsigned int vgprs)
{
	size_t size = sizeof(struct lgm_wave) + vgprs * sizeof(uint32_t[LGISA_LANES]);
	struct lgm_wave *wave = aligned_alloc(_Alignof(struct lgm_wave), size);

	if (!wave)
		return NULL;
	memset(wave, 0, size);
	for (unsigned int i = LGISA_SEL_POSITIVE; i < LGISA_SEL_FLOAT_END; i++)
		wave->s[i] = lgisa_constant_value(i);
	lgm_masks_power_on(&wave->s[LGISA_SEL_P0]);
	return wave;
}

void lgm_wave_start(struct lgm_wave *wave, uint64_t pc, uint32_t lanes)
{
	wave->pc = pc;
	wave->state = LGM_WAVE_READY;
	wave->quad_lanes = 0;
	wave->s[LGISA_SEL_P0] = lanes;
}

enum lgm_wave_state lgm_wave_run(struct lgm_wave *wave, struct lgm_program *program,
				 struct lgm_port *port, long *budget)
{
	const struct lgm_op *op = NULL;
	long left = *budget;

	wave->port = port;
	while (left > 0 && wave->state == LGM_WAVE_READY) {
		unsigned int steps = 0;

		/* A handler that returns NULL has set the wave's pc. */
		if (!op)
			op = lgm_program_enter(program, wave);
		while (op && steps < STEPS) {
			const struct lgm_op *next = op->run(wave, op);

			/* Where a chain does not lead forward, its length is not known. */
			steps += next && next > op ? next - op : USUAL_CHAIN;
			op = next;
		}
		left -= steps + wave->cost;
		wave->cost = 0;
	}
	if (op)
		wave->pc = op->address;
	*budget = left;
	return wave->state;
}

const struct lgm_op *lgm_wave_stop(struct lgm_wave *wave, const struct lgm_op *op,
				   enum lgm_wave_state state, int lane, const char *format, ...)
{
	va_list arguments;

	if (op)
		wave->pc = op->address;
	wave->state = state;
	wave->lane = lane;
	va_start(arguments, format);
	vsnprintf(wave->reason, sizeof(wave->reason), format, arguments);
	va_end(arguments);
	return NULL;
}

const struct lgm_op *lgm_wave_fault(struct lgm_wave *wave, const struct lgm_op *op, int lane)
{
	const struct lgm_fault *fault = &wave->port->fault;

	wave->fault = *fault;
	return lgm_wave_stop(wave, op, LGM_WAVE_FAULTED, lane, "%s %s the %s address 0x%" PRIx64,
			     op->insn.desc ? op->insn.desc->mnemonic : "instruction fetch",
			     fault->access == LGM_WRITE ? "writes to" : "reads from",
			     fault->kind == LGM_FAULT_PROTECTION ? "read-only" : "unmapped",
			     fault->address);
}

void lgm_wave_report(const struct lgm_wave *wave, struct lgm_port *port, const char *who)
{
	char place[128];
	int length;

	length = snprintf(place, sizeof(place), "%s: pc 0x%" PRIx64 ", group %u,%u,%u, wave %u",
			  who, wave->pc, wave->group[0], wave->group[1], wave->group[2],
			  wave->index);
	if (wave->lane != LGM_NO_LANE && (size_t)length < sizeof(place))
		snprintf(place + length, sizeof(place) - length, ", lane %d", wave->lane);

	if (wave->state == LGM_WAVE_FAULTED) {
		port->fault = wave->fault;
		lgm_port_report_fault(port, place);
	} else if (wave->state == LGM_WAVE_UNKNOWN) {
		lgm_gpu_unmodelled(port->gpu, wave->config->vmid, "%s: %s", place, wave->reason);
	} else {
		lgm_guest_error(wave->config->log, "%s: %s", place, wave->reason);
	}
}

void lgm_wave_carry_on(struct lgm_wave *wave, enum lgm_complaint kind)
{
	if (lgm_program_first_complaint(wave->program, kind))
		lgm_wave_report(wave, wave->port, "shader");
	wave->state = LGM_WAVE_READY;
}

bool lgm_wave_check_declared(struct lgm_wave *wave, const struct lgm_op *op, bool vector,
			     unsigned int last)
{
	const struct lgm_program_config *config = wave->config;

	if (last < (vector ? config->vgprs : config->sgprs))
		return true;
	lgm_wave_stop(wave, op, LGM_WAVE_ILLEGAL, LGM_NO_LANE, "%s uses %c%u, which is undeclared",
		      op->insn.desc->mnemonic, vector ? 'v' : 's', last);
	if (!config->has_all_registers || last >= LGISA_VGPRS)
		return false;
	lgm_wave_carry_on(wave, LGM_UNDECLARED_REGISTER);
	if (vector && config->undeclared)
		config->undeclared(wave);
	return true;
}

const uint32_t *lgm_wave_source(const struct lgm_wave *wave, const struct lgm_op *op,
				unsigned int index, uint32_t spare[LGISA_LANES])
{
	unsigned int selector = op->src[index], number = selector & LGM_SEL_INDEX;
	uint32_t keep = selector & LGISA_SEL_ABS ? ~LGM_SIGN : UINT32_MAX;
	uint32_t flip = selector & LGISA_SEL_NEG ? LGM_SIGN : 0;
	uint32_t scalar = number == LGM_SEL_LITERAL ? op->literal : wave->s[number];

	if (selector == (LGISA_SEL_VGPR | number))
		return wave->v[number];
	for (unsigned int lane = 0; lane < LGISA_LANES; lane++)
		spare[lane] =
			((selector & LGISA_SEL_VGPR ? wave->v[number][lane] : scalar) & keep) ^
			flip;
	return spare;
}

void lgm_wave_write(struct lgm_wave *wave, const struct lgm_op *op, unsigned int vgpr,
		    const uint32_t values[LGISA_LANES])
{
	uint32_t lanes = wave->s[op->mask];

	if (lanes == LGM_ALL_LANES) {
		memmove(wave->v[vgpr], values, sizeof(wave->v[vgpr]));
		return;
	}
	lgm_for_each_lane(lane, lanes)
		wave->v[vgpr][lane] = values[lane];
}
