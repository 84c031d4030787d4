/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a laptop has around its panel: a converter chip, a supply and a lamp. */
#ifndef LGM_DISPLAY_LAPTOP_H
#define LGM_DISPLAY_LAPTOP_H

#include "hw/pins.h"
#include "hw/vbios.h"
#include "monitor.h"

#define LGM_PWMS		4
/* The video BIOS's number of the GPIO block's first line, as in dts/emulator/laptop.asl */
#define LGM_GPIO_BASE		16

/* The way from an output to the panel. */
struct lgm_dc_panel_path {
	const char *name;
	enum lgm_display display;
	unsigned int head;
	enum lgpu_vbios_chip chip;
	enum lgpu_vbios_connector_kind connector;
	enum lgpu_vbios_hotplug hotplug;
	uint8_t i2c_address;
};

/* How the panel is powered and lit. GPIOs have the video BIOS's numbers, and 0 is none. */
struct lgm_dc_lamp {
	const char *name;
	bool by_controller;		/* the embedded one; then the rest is zero */
	bool sequenced;			/* the table has a power sequence and a brightness curve */
	unsigned int pwm;
	bool inverted;
	uint32_t period_ns;
	unsigned int power_gpio, enable_gpio, reset_gpio;
	unsigned int ready_gpio;	/* low once the panel has had a picture for @ready_ms */
	unsigned int start_ms;		/* from power until the panel answers */
	unsigned int rest_ms;		/* the least time without power */
	unsigned int pwm_ms;		/* the least from starting the PWM to enabling the lamp */
	unsigned int ready_ms;
};

/* A condition, and when it last changed; 0 if before the guest ran. */
struct lgm_since {
	bool holds;
	uint64_t ns;
};

/* All of it is lost in a sleep. */
struct lgm_laptop_hardware {
	struct {
		uint32_t duty, period, ctrl;
	} pwms[LGM_PWMS];
	struct {
		bool driven, latch;
	} lines[LGPU_GPIO_LINES];
	struct {
		uint8_t percent, on;
	} controller;

	struct lgm_since powered, pulsing, enabled, picture, flashing;

	struct {
		bool set_up;		/* by the firmware, and not reset since */
		bool announced;		/* LINK0 had the converter's bit at its last reset */
		bool addressed, offset_next;
		uint8_t page, offset, core_clocks;
		uint8_t port_clocks;	/* the bits that differ from their reset value */
	} converter;
};

/* laptop.c. These do nothing, or find nothing wrong, on a board that is no laptop. */
void lgm_laptop_boot(struct lgm_dc *dc);
void lgm_laptop_settle(struct lgm_dc *dc);
bool lgm_laptop_is_panel(const struct lgm_dc *dc, const struct lgm_monitor *monitor);
/* Why that monitor, if it is the panel, neither answers nor shows anything; or NULL. */
const char *lgm_laptop_supply_fault(const struct lgm_dc *dc, const struct lgm_monitor *monitor);
bool lgm_laptop_ready(const struct lgm_dc *dc);

/* pins.c */
bool lgm_gpio_high(const struct lgm_dc *dc, unsigned int gpio);
bool lgm_pwm_running(const struct lgm_dc *dc, unsigned int pwm);
/* The share of the time that its output is high, in thousandths. */
unsigned int lgm_pwm_permille(const struct lgm_dc *dc, unsigned int pwm);

/* converter.c */
void lgm_converter_boot(struct lgm_dc *dc);
/* Why that monitor, if it is the panel, does not get the picture; or NULL. */
const char *lgm_converter_fault(const struct lgm_dc *dc, const struct lgm_monitor *monitor,
				const struct lgm_timing *timing);
/* As lgm_ddc_start() and the others, for all that is on the monitor's bus. */
bool lgm_bus_start(struct lgm_dc *dc, struct lgm_monitor *monitor, uint8_t address, bool read);
bool lgm_bus_write(struct lgm_dc *dc, struct lgm_monitor *monitor, uint8_t byte);
uint8_t lgm_bus_read(struct lgm_dc *dc, struct lgm_monitor *monitor);

#endif
