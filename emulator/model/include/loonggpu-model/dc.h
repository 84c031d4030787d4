/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The display controller as its host sees it. The host serialises all calls.
 *
 * It has no thread and does no work frame by frame: every call first catches up
 * with the clock, the timer runs only while an interrupt is awaited, and pixels
 * are touched only when the host asks for them.
 *
 * A head is one of the board's outputs, with the monitor that is plugged into it.
 */
#ifndef LOONGGPU_MODEL_DC_H
#define LOONGGPU_MODEL_DC_H

#include <stddef.h>

#include "loonggpu-model/board.h"
#include "loonggpu-model/log.h"

#define LGM_DC_MAX_HEADS	3
#define LGM_DC_MIN_VRAM		(8 << 20)
#define LGM_DC_MAX_EDID		1024	/* bytes */
#define LGM_DC_NEVER		UINT64_MAX
#define LGM_DC_UNMAPPED		UINT64_MAX

struct lgm_dc;

/* A line of text: a report, or the reason for a refusal. */
struct lgm_dc_text {
	char line[160];
};

/* None of these may call back into the model. */
struct lgm_dc_host {
	void *opaque;
	struct lgm_log log;

	uint64_t (*now_ns)(void *opaque);
	/* Asks for one call of lgm_dc_tick() at @deadline_ns, replacing the last request. */
	void (*set_timer)(void *opaque, uint64_t deadline_ns);
	void (*set_irq)(void *opaque, bool level);
	/* The bus address of video memory, or LGM_DC_UNMAPPED. */
	uint64_t (*vram_address)(void *opaque);
};

struct lgm_dc_config {
	const struct lgm_board *board;	/* one that has a display */
	unsigned int revision;		/* of the PCI function */
	struct lgm_dc_host host;
	void *vram;			/* the GPU's memory or a carve-out; the host owns it */
	uint64_t vram_size;		/* at least LGM_DC_MIN_VRAM */
};

/* How a board wires a built-in panel to one of its heads. Zeros if it has none. */
struct lgm_dc_laptop {
	const struct lgm_dc_panel_path *path;
	const struct lgm_dc_lamp *lamp;
};

/* By the names of docs/emulator-display.md. A refusal lists them, and changes nothing. */
bool lgm_dc_find_laptop(const struct lgm_board *board, const char *panel, const char *backlight,
			struct lgm_dc_laptop *laptop, struct lgm_dc_text *error);

/* What the platform's firmware does after a reset, and the board that it runs on. */
struct lgm_dc_firmware {
	bool cold;			/* leaves the hardware as it powers up */
	bool dp_hotplug;		/* reports DisplayPort hot-plug itself, as newer ones do */
	const uint8_t *vbios;		/* LGPU_VBIOS_SIZE bytes to copy into VRAM */
	bool vga_needs_hdmi;		/* VGA works only while its pipe's HDMI PHY runs */
	struct lgm_dc_laptop laptop;
};

/* NULL if memory runs out. Plug the monitors in and reset it before anything else. */
struct lgm_dc *lgm_dc_create(const struct lgm_dc_config *config);
void lgm_dc_destroy(struct lgm_dc *dc);

void lgm_dc_reset(struct lgm_dc *dc, const struct lgm_dc_firmware *firmware);
/* Loses all state, as in a system sleep. No firmware runs afterwards. */
void lgm_dc_cut_power(struct lgm_dc *dc);
void lgm_dc_tick(struct lgm_dc *dc);

/* BAR 0. @size is 1, 2 or 4. */
uint32_t lgm_dc_read(struct lgm_dc *dc, uint32_t offset, unsigned int size);
void lgm_dc_write(struct lgm_dc *dc, uint32_t offset, uint32_t value, unsigned int size);

/* The display's words in the chip configuration page, by offset in that page. */
void lgm_dc_chipcfg_range(const struct lgm_dc *dc, uint32_t *offset, uint32_t *size);
uint32_t lgm_dc_chipcfg_read(struct lgm_dc *dc, uint32_t offset);
void lgm_dc_chipcfg_write(struct lgm_dc *dc, uint32_t offset, uint32_t value);

/* A laptop's PWMs, GPIO block and embedded controller, by offset from the base. */
#define LGM_DC_PINS_BASE	0x100a0000
#define LGM_DC_PINS_SIZE	0x3000
uint32_t lgm_dc_pins_read(struct lgm_dc *dc, uint32_t offset, unsigned int size);
void lgm_dc_pins_write(struct lgm_dc *dc, uint32_t offset, uint32_t value, unsigned int size);

/*
 * Gives the brightness of a laptop's lamp, or "dark: " and the reason. Returns how
 * often it has begun to shine on a panel that had no picture.
 */
uint64_t lgm_dc_get_lamp(struct lgm_dc *dc, struct lgm_dc_text *text);

unsigned int lgm_dc_head_count(const struct lgm_dc *dc);
const char *lgm_dc_head_name(const struct lgm_dc *dc, unsigned int head);

/*
 * Unplugs the head's monitor and plugs in the one described: "none", or one of
 * WIDTHxHEIGHT[@HZ], hex=EDID and "csw" with any [:OPTION]... A refusal changes nothing.
 */
bool lgm_dc_set_monitor(struct lgm_dc *dc, unsigned int head, const char *description,
			struct lgm_dc_text *error);

/* What a monitor receives. */
struct lgm_dc_signal {
	unsigned int width, height;	/* zero if it shows no picture */
	struct lgm_dc_text text;	/* the mode, or "none: " and the reason */
	unsigned int dropouts;		/* how often its pipe has stopped since power-on */
	bool has_avi;
	uint8_t avi[13];		/* the AVI infoframe's payload */
};

void lgm_dc_get_signal(struct lgm_dc *dc, unsigned int head, struct lgm_dc_signal *signal);

/* Lines @first to @end - 1 of a picture. */
struct lgm_dc_lines {
	unsigned int first, end;
};

/*
 * Brings @pixels up to date, and returns the lines that it drew. They are packed
 * XRGB8888, of the size that lgm_dc_get_signal() has just given, and must hold
 * what the last call left there unless the head has been invalidated since.
 */
struct lgm_dc_lines lgm_dc_draw(struct lgm_dc *dc, unsigned int head, uint32_t *pixels);
void lgm_dc_invalidate(struct lgm_dc *dc, unsigned int head);

/* Tells every head which parts of VRAM have changed since the last call. */
typedef bool lgm_dc_changed_fn(void *opaque, uint64_t offset, uint64_t size);
void lgm_dc_vram_changed(struct lgm_dc *dc, lgm_dc_changed_fn *changed, void *opaque);

/* Stalls a pipe, as a lack of memory bandwidth does, until the guest resets it. */
void lgm_dc_stall(struct lgm_dc *dc, unsigned int pipe);

/* Fills @image, LGPU_VBIOS_SIZE bytes, with the named variant of the board's video BIOS. */
bool lgm_dc_make_vbios(const struct lgm_board *board, const struct lgm_dc_laptop *laptop,
		       const char *variant, uint8_t *image, struct lgm_dc_text *error);

#endif
