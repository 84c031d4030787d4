// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A libFuzzer target. The input is a list of things that happen to a lit
 * display: register accesses, monitors coming and going, time passing and
 * screenshots. The sanitizers see to it that none leaves VRAM or the picture.
 */
#include <stdlib.h>
#include <string.h>

#include "display/state.h"
#include "hw/vbios.h"

#define VRAM_ADDRESS	0x40000000
#define MAX_PIXELS	(1 << 14)

struct machine {
	const uint8_t *input, *end;
	struct lgm_dc *dc;
	uint64_t now, deadline;
};

static uint64_t host_now(void *machine)
{
	return ((struct machine *)machine)->now;
}

static void host_set_timer(void *opaque, uint64_t deadline)
{
	struct machine *machine = opaque;

	/* This would keep a host spinning. */
	if (deadline <= machine->now)
		abort();
	machine->deadline = deadline;
}

static void host_set_irq(void *machine, bool level)
{
}

static uint64_t host_vram_address(void *machine)
{
	return VRAM_ADDRESS;
}

static bool log_enabled(void *machine, enum lgm_log_kind kind)
{
	return false;
}

static uint32_t take(struct machine *machine, unsigned int bytes)
{
	uint32_t value = 0;

	for (unsigned int i = 0; i < bytes && machine->input < machine->end; i++)
		value |= (uint32_t)*machine->input++ << (8 * i);
	return value;
}

/* Through the model's own decoder, since few offsets of the BAR hold a register. */
static uint32_t take_register(struct machine *machine)
{
	const struct lgm_dc_decoded *decoded = &machine->dc->decoded[take(machine, 1)];

	if (!decoded->reg)
		return take(machine, 3);
	return lgpu_dc_offset(machine->dc->chip->layout, decoded->reg->id, decoded->index);
}

static void flip_bits(struct machine *machine, unsigned int size, uint32_t offset)
{
	lgm_dc_write(machine->dc, offset, lgm_dc_read(machine->dc, offset, size) ^ take(machine, 4),
		     size);
}

static void flip_chipcfg_bits(struct machine *machine)
{
	uint32_t offset, size;

	lgm_dc_chipcfg_range(machine->dc, &offset, &size);
	offset += take(machine, 1) * 4 % size;
	lgm_dc_chipcfg_write(machine->dc, offset,
			     lgm_dc_chipcfg_read(machine->dc, offset) ^ take(machine, 4));
}

static void plug(struct machine *machine, unsigned int head)
{
	size_t length = strnlen((const char *)machine->input, machine->end - machine->input);
	char *description = strndup((const char *)machine->input, length);
	struct lgm_dc_text error;

	machine->input += length;
	lgm_dc_set_monitor(machine->dc, head, description, &error);
	free(description);
}

static bool within_vram(void *opaque, uint64_t offset, uint64_t size)
{
	if (offset > LGM_DC_MIN_VRAM || size > LGM_DC_MIN_VRAM - offset)
		abort();
	return true;
}

static void look(struct machine *machine, unsigned int head)
{
	struct lgm_dc_signal signal;
	uint32_t *pixels;

	machine->now += 20000000;
	if (machine->deadline <= machine->now)
		lgm_dc_tick(machine->dc);
	lgm_dc_get_signal(machine->dc, head, &signal);
	if (!signal.width || signal.width * signal.height > MAX_PIXELS)
		return;

	pixels = malloc(sizeof(*pixels) * signal.width * signal.height);
	lgm_dc_draw(machine->dc, head, pixels);
	lgm_dc_vram_changed(machine->dc, within_vram, NULL);
	free(pixels);
}

static void act(struct machine *machine)
{
	unsigned int action = take(machine, 1);
	unsigned int head = action / 16 % lgm_dc_head_count(machine->dc);

	switch (action % 16) {
	case 0:
	case 1:
		look(machine, head);
		break;
	case 2:
		plug(machine, head);
		break;
	case 3:
		flip_chipcfg_bits(machine);
		break;
	case 4:
		flip_bits(machine, 1 << action / 16 % 3, take_register(machine) + action / 64);
		break;
	case 5:
	case 6:
		flip_bits(machine, 1, take_register(machine));
		break;
	default:
		flip_bits(machine, 4, take_register(machine));
	}
}

/* The firmware's timings around a picture that is quick to draw. */
static void shrink_picture(struct lgm_dc *dc)
{
	unsigned int pipe = dc->chip->outputs[0].pipe;

	lgm_dc_write(dc, lgpu_dc_offset(dc->chip->layout, LGPU_DC_HDISPLAY, pipe), 64, 2);
	lgm_dc_write(dc, lgpu_dc_offset(dc->chip->layout, LGPU_DC_VDISPLAY, pipe), 16, 2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const boards[] = { "2k3000", "7a2000", "2k2000" };
	static uint8_t vram[LGM_DC_MIN_VRAM], vbios[LGPU_VBIOS_SIZE];
	struct machine machine = { .input = data, .end = data + size, .deadline = LGM_DC_NEVER };
	struct lgm_dc_config config = {
		.board = lgm_board_find(boards[take(&machine, 1) % ARRAY_SIZE(boards)]),
		.host = { &machine, { .enabled = log_enabled }, host_now, host_set_timer,
			  host_set_irq, host_vram_address },
		.vram = vram,
		.vram_size = sizeof(vram),
	};
	struct lgm_dc_text error;

	machine.dc = lgm_dc_create(&config);
	for (unsigned int head = 0; head < lgm_dc_head_count(machine.dc); head++)
		lgm_dc_set_monitor(machine.dc, head, "1920x1080", &error);
	lgm_dc_reset(machine.dc, &(struct lgm_dc_firmware){ .vbios = vbios });
	shrink_picture(machine.dc);

	while (machine.input < machine.end)
		act(&machine);
	look(&machine, 0);
	lgm_dc_destroy(machine.dc);
	return 0;
}
