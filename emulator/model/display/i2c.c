// SPDX-License-Identifier: GPL-2.0-or-later
/* The I2C controllers of the DDC buses. A command completes at once. */
#include "hw/dc_i2c.h"
#include "state.h"

#define BUS_COMMANDS	(LGPU_I2C_CMD_START | LGPU_I2C_CMD_STOP | LGPU_I2C_CMD_READ | \
			 LGPU_I2C_CMD_WRITE)

uint32_t lgm_dc_i2c_irq_status(struct lgm_dc *dc)
{
	uint32_t status = 0;

	for (unsigned int bus = 0; bus < LGM_DC_I2C_BUSES; bus++) {
		const struct lgm_dc_i2c *i2c = &dc->hw.i2c[bus];

		if ((i2c->ctrl & LGPU_I2C_CTRL_IRQ_ENABLE) && (i2c->status & LGPU_I2C_STATUS_IRQ))
			status |= LGPU_DC_INT_I2C(dc->chip->first_i2c_irq + bus);
	}
	return status;
}

static void send_byte(struct lgm_dc_i2c *i2c, struct lgm_monitor *monitor, bool is_address)
{
	bool acknowledged = is_address ? lgm_ddc_start(monitor, i2c->tx >> 1, i2c->tx & 1) :
					 lgm_ddc_write(monitor, i2c->tx);

	i2c->status &= ~LGPU_I2C_STATUS_NO_ACK;
	if (!acknowledged)
		i2c->status |= LGPU_I2C_STATUS_NO_ACK;
}

static void command_write(struct lgm_dc *dc, unsigned int bus, uint32_t command)
{
	struct lgm_monitor *monitor = lgm_dc_monitor_on_bus(dc, bus);
	struct lgm_dc_i2c *i2c = &dc->hw.i2c[bus];

	if (command & LGPU_I2C_CMD_CLEAR_IRQ)
		i2c->status &= ~LGPU_I2C_STATUS_IRQ;
	if (!(command & BUS_COMMANDS))
		return;
	if (!(i2c->ctrl & LGPU_I2C_CTRL_ENABLE) || !(i2c->prescale[0] | i2c->prescale[1])) {
		lgm_dc_guest_error(dc, "I2C controller %u is disabled or has no prescaler", bus);
		return;
	}

	if (command & LGPU_I2C_CMD_START)
		i2c->status |= LGPU_I2C_STATUS_BUSY;
	if (command & LGPU_I2C_CMD_WRITE)
		send_byte(i2c, monitor, command & LGPU_I2C_CMD_START);
	else if (command & LGPU_I2C_CMD_READ)
		i2c->rx = lgm_ddc_read(monitor);
	if (command & LGPU_I2C_CMD_STOP) {
		lgm_ddc_stop(monitor);
		i2c->status &= ~LGPU_I2C_STATUS_BUSY;
	}
	i2c->status |= LGPU_I2C_STATUS_IRQ;
}

static uint32_t status_read(struct lgm_dc *dc, unsigned int bus)
{
	return dc->hw.i2c[bus].status;
}

static void set_prescaler(struct lgm_dc *dc, unsigned int bus, unsigned int byte, uint32_t value)
{
	if (dc->hw.i2c[bus].ctrl & LGPU_I2C_CTRL_ENABLE)
		lgm_dc_guest_error(dc, "I2C controller %u: prescaler written while enabled", bus);
	else
		dc->hw.i2c[bus].prescale[byte] = value;
}

static uint32_t prescale_lo_read(struct lgm_dc *dc, unsigned int bus)
{
	return dc->hw.i2c[bus].prescale[0];
}

static void prescale_lo_write(struct lgm_dc *dc, unsigned int bus, uint32_t value)
{
	set_prescaler(dc, bus, 0, value);
}

static uint32_t prescale_hi_read(struct lgm_dc *dc, unsigned int bus)
{
	return dc->hw.i2c[bus].prescale[1];
}

static void prescale_hi_write(struct lgm_dc *dc, unsigned int bus, uint32_t value)
{
	set_prescaler(dc, bus, 1, value);
}

static uint32_t ctrl_read(struct lgm_dc *dc, unsigned int bus)
{
	return dc->hw.i2c[bus].ctrl;
}

static void ctrl_write(struct lgm_dc *dc, unsigned int bus, uint32_t value)
{
	dc->hw.i2c[bus].ctrl = value;
}

static uint32_t data_read(struct lgm_dc *dc, unsigned int bus)
{
	return dc->hw.i2c[bus].rx;
}

static void data_write(struct lgm_dc *dc, unsigned int bus, uint32_t value)
{
	dc->hw.i2c[bus].tx = value;
}

const struct lgm_dc_register lgm_dc_i2c_registers[] = {
	{ LGM_DC_NAMED(I2C_PRESCALE_LO), .size = 1, .read = prescale_lo_read,
	  .write = prescale_lo_write },
	{ LGM_DC_NAMED(I2C_PRESCALE_HI), .size = 1, .read = prescale_hi_read,
	  .write = prescale_hi_write },
	{ LGM_DC_NAMED(I2C_CTRL), .size = 1, .read = ctrl_read, .write = ctrl_write },
	{ LGM_DC_NAMED(I2C_DATA), .size = 1, .read = data_read, .write = data_write },
	{ LGM_DC_NAMED(I2C_CMD), .size = 1, .read = status_read, .write = command_write },
	{}
};
