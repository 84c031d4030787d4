/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The display controller's state, and what its blocks offer each other. */
#ifndef LGM_DISPLAY_STATE_H
#define LGM_DISPLAY_STATE_H

#include "hw/dc.h"
#include "laptop.h"
#include "monitor.h"
#include "util.h"

#define LGM_DC_DP_PORTS		2
#define LGM_DC_HDMI_BLOCKS	2
#define LGM_DC_I2C_BUSES	2
#define LGM_DC_CURSORS		2
#define LGM_DC_MAX_REGISTERS	255	/* instances; a byte indexes them */

struct lgm_dc_register {
	unsigned long long id;		/* from drm/hw */
	const char *name;
	uint32_t read_only;		/* bits */
	unsigned int size;		/* in bytes; 0 means 4 */
	bool low_byte;			/* takes writes of its first byte alone */
	/* Each replaces the plain access to the stored word. */
	uint32_t (*read)(struct lgm_dc *dc, unsigned int index);
	void (*write)(struct lgm_dc *dc, unsigned int index, uint32_t value);
};

/* Starts an entry of a register table. A table ends with an empty entry. */
#define LGM_DC_NAMED(reg)	.id = LGPU_##reg, .name = #reg

struct lgm_dc_output {
	const char *name;
	enum lgm_connector connector;
	unsigned int pipe;
	unsigned int unit;		/* the HDMI block or DP port */
	unsigned int ddc_bus;		/* unless it is DisplayPort */
};

/* How one link appears in the video BIOS. */
struct lgm_dc_link {
	uint8_t encoder_chip, connector_kind;
	bool both_wired;		/* to HDMI and DisplayPort */
};

/* An HDMI PHY, and the pixel clocks, which go with it. */
struct lgm_dc_phy {
	const struct lgm_dc_register *registers;
	uint32_t chipcfg_offset, chipcfg_size;
	void (*power_on)(struct lgm_dc *dc);
	uint32_t (*chipcfg_read)(struct lgm_dc *dc, uint32_t offset);
	void (*chipcfg_write)(struct lgm_dc *dc, uint32_t offset, uint32_t value);
	const char *(*chipcfg_name)(uint32_t offset);
	uint64_t (*pipe_clock_hz)(struct lgm_dc *dc, unsigned int pipe);
	/* Why the PHY does not transmit a picture with that clock, or NULL. */
	const char *(*fault)(struct lgm_dc *dc, unsigned int hdmi, uint64_t clock_hz);
	/* Starts it the way boot firmware does, for a pixel clock of about 65 MHz. */
	void (*boot)(struct lgm_dc *dc, const struct lgm_dc_output *output);
};

struct lgm_dc_chip {
	enum lgpu_dc_layout layout;
	const struct lgm_dc_phy *phy;
	unsigned int head_count;
	struct lgm_dc_output outputs[LGM_DC_MAX_HEADS];
	struct lgm_dc_link links[LGPU_DC_PIPES];
	unsigned int hdmi_blocks, dp_ports;
	unsigned int first_i2c_irq;	/* the bus whose interrupt bit controller 0 raises */
	bool gpio_ddc;			/* the DDC pins are known to be GPIOs too */
	bool vga_detect;
	bool vram_offsets;		/* understands LGPU_DC_ADDR_VRAM */
	uint64_t address_mask;		/* bus addresses may be cut to this */
	uint32_t boot_irq_enables;
};

struct lgm_dc_cursor {
	uint64_t offset;		/* in VRAM */
	int x, y;			/* of the top left corner */
	uint64_t size;			/* 0 if it is not shown */
};

/* What a pipe samples once a frame. There is no padding, so memcmp() compares two. */
struct lgm_dc_frame {
	uint64_t offset;		/* in VRAM */
	uint32_t stride;
	uint32_t width, height;
	uint32_t pixel_size;		/* in bytes; 0 if nothing is fetched, which shows black */
	uint32_t cfg;			/* the bits that change the picture */
	uint32_t gamma_serial;
	struct lgm_dc_cursor cursors[LGM_DC_CURSORS];
};

struct lgm_dc_pipe {
	uint64_t frame_start_ns;	/* a frame starts with vertical sync */
	uint64_t period_ns;
	uint32_t frame_count;
	uint32_t stops;			/* since power-on; each blanks a monitor for a while */
	bool enabled;			/* follows the CFG bit at the next frame */
	bool stalled;
	bool slot;
	bool shows_boot_picture;	/* the address still follows the VRAM BAR */
	bool resample;			/* a register has changed since the frame was sampled */
	bool underflows;
	struct lgm_dc_frame frame;
	uint32_t gamma[LGPU_DC_GAMMA_SIZE];
	uint32_t gamma_serial;
};

struct lgm_dc_i2c {
	uint8_t prescale[2], ctrl, tx, rx, status;

	/* The slave's side of a bit-banged transfer */
	enum { LGM_I2C_IDLE, LGM_I2C_ADDRESS, LGM_I2C_WRITE, LGM_I2C_READ } phase;
	bool scl, sda;			/* as the master last drove them */
	bool slave_pulls_sda;
	bool acknowledged;
	unsigned int clocks;		/* of this byte; the ninth is the acknowledgment */
	uint8_t shift;
};

struct lgm_dc_hdmi {
	bool avi_loaded;
	uint32_t avi[4];
};

struct lgm_dc_dp {
	uint32_t msa_start, msa_total, msa_active, msa_sync_width;
	uint64_t clock_serial;
};

#define LGM_DC_PHY_FIRST_REG	0x4000
#define LGM_DC_PHY_REGS		0x1400

/* All that a loss of power forgets. */
struct lgm_dc_hardware {
	uint32_t words[LGPU_DC_BAR_SIZE / 4];
	struct lgm_dc_pipe pipes[LGPU_DC_PIPES];
	struct lgm_dc_i2c i2c[LGM_DC_I2C_BUSES];
	struct lgm_dc_hdmi hdmi[LGM_DC_HDMI_BLOCKS];
	struct lgm_dc_dp dp[LGM_DC_DP_PORTS];
	struct lgm_laptop_hardware laptop;
	uint64_t clock_serial;		/* orders the programming of pixel clocks */

	struct {
		uint64_t word;
		uint64_t running;	/* the word as it was at power-up */
	} pixel_plls[LGPU_DC_PIPES];

	struct {
		uint32_t write_data, command, read_data;
		uint16_t internal[LGM_DC_PHY_REGS];
		/* As of the last time that transmission started */
		uint64_t clock_hz;
		const char *setup_fault;
		uint64_t clock_serial;
	} hdmi_phy;
};

struct lgm_dc_head {
	struct lgm_monitor monitor;
	bool valid;			/* the host's pixels show @drawn, but for @stale */
	struct lgm_dc_frame drawn;
	bool drawn_limited;		/* they were stretched from 16-235 */
	struct lgm_dc_lines stale;
};

struct lgm_dc {
	struct lgm_dc_config config;
	const struct lgm_dc_chip *chip;
	struct lgm_dc_hardware hw;
	struct lgm_dc_head heads[LGM_DC_MAX_HEADS];
	bool firmware_hotplug;
	bool vga_needs_hdmi;
	struct lgm_dc_laptop laptop;
	uint64_t lamp_flashes;

	uint64_t now_ns;
	uint64_t deadline_ns;
	bool irq_level;

	/* For each byte of the BAR, an index into @decoded; entry 0 is "no register". */
	uint8_t decoder[LGPU_DC_BAR_SIZE];
	struct lgm_dc_decoded {
		const struct lgm_dc_register *reg;
		unsigned int index;
	} decoded[LGM_DC_MAX_REGISTERS + 1];
};

static inline uint32_t *lgm_dc_word(struct lgm_dc *dc, unsigned long long reg, unsigned int index)
{
	return &dc->hw.words[lgpu_dc_offset(dc->chip->layout, reg, index) / 4];
}

/* The stored value of a register that the chip has. */
#define DC_WORD(dc, reg, index)	(*lgm_dc_word(dc, LGPU_##reg, index))

static inline bool lgm_dc_all_set(uint64_t word, uint64_t bits)
{
	return (word & bits) == bits;
}

static inline const struct lgm_log *lgm_dc_log(const struct lgm_dc *dc)
{
	return &dc->config.host.log;
}

#define lgm_dc_guest_error(dc, ...)	lgm_guest_error(lgm_dc_log(dc), __VA_ARGS__)

/* dc.c: every entry point that looks at or changes the hardware is bracketed by these. */
void lgm_dc_catch_up(struct lgm_dc *dc);
void lgm_dc_settle(struct lgm_dc *dc);

/* registers.c */
void lgm_dc_build_decoder(struct lgm_dc *dc);

/* chips.c */
const struct lgm_dc_chip *lgm_dc_chip_of(const struct lgm_board *board);

/* irq.c */
extern const struct lgm_dc_register lgm_dc_irq_registers[];
void lgm_dc_raise(struct lgm_dc *dc, uint32_t status);
/* The status bits that are enabled and not yet raised. */
uint32_t lgm_dc_awaited(struct lgm_dc *dc);
bool lgm_dc_irq_level(struct lgm_dc *dc);
void lgm_dc_hotplug(struct lgm_dc *dc, unsigned int head, bool plugged);

/* pipe.c */
extern const struct lgm_dc_register lgm_dc_pipe_registers[];
struct lgm_timing lgm_dc_pipe_timing(struct lgm_dc *dc, unsigned int pipe);
void lgm_dc_pipe_catch_up(struct lgm_dc *dc, unsigned int pipe);
void lgm_dc_pipe_settle(struct lgm_dc *dc, unsigned int pipe);
uint64_t lgm_dc_pipe_deadline(struct lgm_dc *dc, unsigned int pipe);
void lgm_dc_pipe_start_frames(struct lgm_dc *dc, unsigned int pipe, uint64_t count);
/* Why the pipe sends no picture, or NULL. */
const char *lgm_dc_pipe_fault(struct lgm_dc *dc, unsigned int pipe);

/* frame.c */
void lgm_dc_sample_frame(struct lgm_dc *dc, unsigned int pipe);
/* The bytes that line @y is fetched from: returns their offset in VRAM. */
uint64_t lgm_dc_frame_line(const struct lgm_dc_frame *frame, unsigned int y, uint64_t *size);

/* heads.c: the monitor, present or not, on an output or a bus. NULL if the chip lacks that. */
struct lgm_monitor *lgm_dc_monitor_on(struct lgm_dc *dc, enum lgm_connector connector,
				      unsigned int unit);
struct lgm_monitor *lgm_dc_monitor_on_bus(struct lgm_dc *dc, unsigned int bus);
/* Why the head's monitor shows no picture, or NULL. */
const char *lgm_dc_head_fault(struct lgm_dc *dc, unsigned int head);

/* i2c.c, gpio.c */
extern const struct lgm_dc_register lgm_dc_i2c_registers[];
extern const struct lgm_dc_register lgm_dc_gpio_registers[];
uint32_t lgm_dc_i2c_irq_status(struct lgm_dc *dc);
void lgm_dc_gpio_power_on(struct lgm_dc *dc);

/* hdmi.c and its two PHYs */
extern const struct lgm_dc_register lgm_dc_hdmi_registers[];
extern const struct lgm_dc_phy lgm_dc_phy_7a2000;
extern const struct lgm_dc_phy lgm_dc_phy_2k3000;
/* As that PHY's boot(), for any pixel clock. */
void lgm_dc_7a2000_boot_at(struct lgm_dc *dc, const struct lgm_dc_output *output, uint64_t hz);
const char *lgm_dc_hdmi_fault(struct lgm_dc *dc, unsigned int hdmi,
			      const struct lgm_timing *timing);
bool lgm_dc_hdmi_sends_packets(struct lgm_dc *dc, unsigned int hdmi);
bool lgm_dc_hdmi_avi(struct lgm_dc *dc, unsigned int hdmi, uint8_t payload[13]);

/* range.c: whether the monitor takes 16 for black and 235 for white. */
bool lgm_dc_expects_limited_range(struct lgm_dc *dc, unsigned int head);

/* dp.c, dp_aux.c */
extern const struct lgm_dc_register lgm_dc_dp_registers[];
extern const struct lgm_dc_register lgm_dc_aux_registers[];
struct lgm_dp_lanes lgm_dc_dp_lanes(struct lgm_dc *dc, unsigned int port);
uint64_t lgm_dc_dp_clock_hz(struct lgm_dc *dc, unsigned int port);
void lgm_dc_dp_settle(struct lgm_dc *dc, unsigned int port);
const char *lgm_dc_dp_fault(struct lgm_dc *dc, unsigned int port, const struct lgm_timing *timing);
void lgm_dc_dp_boot(struct lgm_dc *dc, unsigned int port);
/* How long a built-in panel needs the pipe's vertical sync to be. */
unsigned int lgm_dp_panel_sync_lines(const struct lgm_timing *timing, unsigned int rate);

/* boot_panel.c: if the port has a built-in panel, starts its link and gives its pipe's timing. */
bool lgm_dc_boot_dp_panel(struct lgm_dc *dc, unsigned int port, struct lgm_timing *timing);

/* boot.c */
void lgm_dc_boot(struct lgm_dc *dc);
void lgm_dc_follow_vram_bar(struct lgm_dc *dc, unsigned int pipe);

#endif
