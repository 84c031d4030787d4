// SPDX-License-Identifier: GPL-2.0-or-later
/* The DDC pins as open-drain GPIOs, and a monitor's side of a bit-banged I2C transfer. */
#include "hw/dc_i2c.h"
#include "hw/hdmi.h"
#include "state.h"

#define ALL_PINS	(LGPU_DC_GPIO_SDA(0) | LGPU_DC_GPIO_SCL(0) | \
			 LGPU_DC_GPIO_SDA(1) | LGPU_DC_GPIO_SCL(1))

static void clock_rises(struct lgm_dc_i2c *i2c)
{
	if (++i2c->clocks <= 8) {
		if (i2c->phase != LGM_I2C_READ)
			i2c->shift = i2c->shift << 1 | i2c->sda;
	} else if (i2c->phase == LGM_I2C_READ) {
		i2c->acknowledged = !i2c->sda;
	}
}

static void end_byte(struct lgm_dc *dc, struct lgm_dc_i2c *i2c, struct lgm_monitor *monitor)
{
	if (i2c->phase == LGM_I2C_ADDRESS)
		i2c->acknowledged = lgm_bus_start(dc, monitor, i2c->shift >> 1, i2c->shift & 1);
	else if (i2c->phase == LGM_I2C_WRITE)
		i2c->acknowledged = lgm_bus_write(dc, monitor, i2c->shift);
	i2c->slave_pulls_sda = i2c->phase != LGM_I2C_READ && i2c->acknowledged;
}

static void begin_byte(struct lgm_dc *dc, struct lgm_dc_i2c *i2c, struct lgm_monitor *monitor)
{
	i2c->clocks = 0;
	if (!i2c->acknowledged)
		i2c->phase = LGM_I2C_IDLE;
	else if (i2c->phase == LGM_I2C_ADDRESS)
		i2c->phase = i2c->shift & 1 ? LGM_I2C_READ : LGM_I2C_WRITE;
	if (i2c->phase == LGM_I2C_READ)
		i2c->shift = lgm_bus_read(dc, monitor);
}

static void clock_falls(struct lgm_dc *dc, struct lgm_dc_i2c *i2c, struct lgm_monitor *monitor)
{
	if (i2c->clocks == 8) {
		end_byte(dc, i2c, monitor);
		return;
	}
	if (i2c->clocks == 9)
		begin_byte(dc, i2c, monitor);
	i2c->slave_pulls_sda = i2c->phase == LGM_I2C_READ && !(i2c->shift << i2c->clocks & 0x80);
}

static void drive_bus(struct lgm_dc *dc, unsigned int bus, bool scl, bool sda)
{
	struct lgm_monitor *monitor = lgm_dc_monitor_on_bus(dc, bus);
	struct lgm_dc_i2c *i2c = &dc->hw.i2c[bus];
	bool scl_changed = scl != i2c->scl, sda_changed = sda != i2c->sda;

	i2c->scl = scl;
	i2c->sda = sda;
	if (scl_changed && i2c->phase != LGM_I2C_IDLE) {
		if (scl)
			clock_rises(i2c);
		else
			clock_falls(dc, i2c, monitor);
	} else if (!scl_changed && scl && sda_changed && !i2c->slave_pulls_sda) {
		/* A stop if SDA rose, else a start. */
		if (sda)
			lgm_ddc_stop(monitor);
		i2c->phase = sda ? LGM_I2C_IDLE : LGM_I2C_ADDRESS;
		i2c->clocks = 0;
	}
}

static bool is_gpio(struct lgm_dc *dc, unsigned int bus)
{
	return dc->chip->gpio_ddc &&
	       !(DC_WORD(dc, HDMI_CTRL, bus) & LGPU_HDMI_CTRL_I2C_CONTROLLER);
}

/* A pin is high unless it is an output whose latch is 0. */
static uint32_t driven_levels(struct lgm_dc *dc)
{
	return (DC_WORD(dc, DC_GPIO_DIR, 0) | DC_WORD(dc, DC_GPIO_DATA, 0)) & ALL_PINS;
}

static void drive_pins(struct lgm_dc *dc)
{
	uint32_t levels = driven_levels(dc);

	for (unsigned int bus = 0; bus < LGM_DC_I2C_BUSES; bus++) {
		if (is_gpio(dc, bus))
			drive_bus(dc, bus, levels & LGPU_DC_GPIO_SCL(bus),
				  levels & LGPU_DC_GPIO_SDA(bus));
	}
}

static uint32_t data_read(struct lgm_dc *dc, unsigned int index)
{
	uint32_t levels = driven_levels(dc);

	for (unsigned int bus = 0; bus < LGM_DC_I2C_BUSES; bus++) {
		if (is_gpio(dc, bus) && dc->hw.i2c[bus].slave_pulls_sda)
			levels &= ~LGPU_DC_GPIO_SDA(bus);
	}
	return levels;
}

static void data_write(struct lgm_dc *dc, unsigned int index, uint32_t value)
{
	DC_WORD(dc, DC_GPIO_DATA, 0) = value;
	drive_pins(dc);
}

static void dir_write(struct lgm_dc *dc, unsigned int index, uint32_t value)
{
	DC_WORD(dc, DC_GPIO_DIR, 0) = value;
	drive_pins(dc);
}

void lgm_dc_gpio_power_on(struct lgm_dc *dc)
{
	dir_write(dc, 0, ALL_PINS);
}

const struct lgm_dc_register lgm_dc_gpio_registers[] = {
	/* Mainline's driver works them by bytes. */
	{ LGM_DC_NAMED(DC_GPIO_DATA), .low_byte = true, .read = data_read, .write = data_write },
	{ LGM_DC_NAMED(DC_GPIO_DIR), .low_byte = true, .write = dir_write },
	{}
};
