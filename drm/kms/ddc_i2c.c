// SPDX-License-Identifier: GPL-2.0-or-later
/* DDC of the 2K3000's HDMI output, through its I2C controller. */

#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/i2c.h>
#include <linux/module.h>

#include <drm/drm_device.h>
#include <drm/drm_managed.h>

#include "hw/dc_i2c.h"
#include "hw/hdmi.h"
#include "kms/display.h"

#define HDMI_PIPE		1
#define COMMAND_TIMEOUT_MS	1000
#define ADDRESS_TRIES		6
#define STOP_TRIES		6

/* The E-DDC segment pointer, which a stop condition resets. */
#define SEGMENT_ADDRESS		0x30

/**
 * struct loonggpu_i2c - the controller
 * @adapter: its bus, whose lock guards the registers
 * @kms: the display controller
 * @done: completed by the interrupt that ends each command
 */
struct loonggpu_i2c {
	struct i2c_adapter adapter;
	struct loonggpu_kms *kms;
	struct completion done;
};

static u8 ddc_i2c_read(struct loonggpu_i2c *i2c, u64 reg)
{
	return readb(dc_reg(i2c->kms, reg, 0));
}

static void ddc_i2c_write(struct loonggpu_i2c *i2c, u64 reg, u8 value)
{
	writeb(value, dc_reg(i2c->kms, reg, 0));
}

/* Returns the status after the command, or a negative errno. */
static int ddc_i2c_run_command(struct loonggpu_i2c *i2c, u8 command)
{
	u8 status;

	reinit_completion(&i2c->done);
	ddc_i2c_write(i2c, LGPU_I2C_CMD, command | LGPU_I2C_CMD_CLEAR_IRQ);
	if (!wait_for_completion_timeout(&i2c->done, msecs_to_jiffies(COMMAND_TIMEOUT_MS)))
		return -ETIMEDOUT;

	status = ddc_i2c_read(i2c, LGPU_I2C_STATUS);
	return status & LGPU_I2C_STATUS_ARB_LOST ? -EAGAIN : status;
}

static int ddc_i2c_send_stop(struct loonggpu_i2c *i2c)
{
	for (unsigned int try = 0; try < STOP_TRIES; try++) {
		int status = ddc_i2c_run_command(i2c, LGPU_I2C_CMD_STOP);

		if (status < 0)
			return status;
		if (!(status & LGPU_I2C_STATUS_BUSY))
			return 0;
	}

	return -EBUSY;
}

static int ddc_i2c_send_byte(struct loonggpu_i2c *i2c, u8 byte, u8 command)
{
	int status;

	ddc_i2c_write(i2c, LGPU_I2C_DATA, byte);
	status = ddc_i2c_run_command(i2c, LGPU_I2C_CMD_WRITE | command);
	if (status < 0)
		return status;

	return status & LGPU_I2C_STATUS_NO_ACK ? -ENXIO : 0;
}

static int ddc_i2c_send_address(struct loonggpu_i2c *i2c, const struct i2c_msg *msg)
{
	for (unsigned int try = 1;; try++) {
		int ret;

		fsleep(USEC_PER_MSEC);
		ret = ddc_i2c_send_byte(i2c, i2c_8bit_addr_from_msg(msg), LGPU_I2C_CMD_START);
		if (ret != -ENXIO || try == ADDRESS_TRIES)
			return ret;

		ret = ddc_i2c_send_stop(i2c);
		if (ret)
			return ret;
	}
}

static int ddc_i2c_transfer_message(struct loonggpu_i2c *i2c, const struct i2c_msg *msg)
{
	int ret = ddc_i2c_send_address(i2c, msg);

	for (unsigned int i = 0; ret >= 0 && i < msg->len; i++) {
		if (msg->flags & I2C_M_RD) {
			ret = ddc_i2c_run_command(i2c, LGPU_I2C_CMD_READ |
						       (i + 1 == msg->len ? LGPU_I2C_CMD_NAK : 0));
			msg->buf[i] = ddc_i2c_read(i2c, LGPU_I2C_DATA);
		} else {
			ret = ddc_i2c_send_byte(i2c, msg->buf[i], 0);
		}
	}

	return min(ret, 0);
}

static int ddc_i2c_xfer(struct i2c_adapter *adapter, struct i2c_msg *msgs, int count)
{
	struct loonggpu_i2c *i2c = container_of(adapter, struct loonggpu_i2c, adapter);
	/* No repeated start is known to have been tried, so use one only where a stop must fail. */
	bool stop_between = msgs[0].addr != SEGMENT_ADDRESS;
	int ret = 0, stop_ret;

	for (int i = 0; !ret && i < count; i++) {
		ret = ddc_i2c_transfer_message(i2c, &msgs[i]);
		if (!ret && stop_between)
			ret = ddc_i2c_send_stop(i2c);
	}

	stop_ret = ddc_i2c_send_stop(i2c);
	return ret ?: stop_ret ?: count;
}

static u32 ddc_i2c_functionality(struct i2c_adapter *adapter)
{
	return I2C_FUNC_I2C | (I2C_FUNC_SMBUS_EMUL & ~I2C_FUNC_SMBUS_QUICK);
}

static const struct i2c_algorithm i2c_algorithm = {
	.xfer = ddc_i2c_xfer,
	.functionality = ddc_i2c_functionality,
};

static const struct i2c_adapter_quirks i2c_quirks = {
	.flags = I2C_AQ_NO_ZERO_LEN_READ,
};

/*
 * INT may follow the controller's flag, so this comes before INT is
 * acknowledged, and loonggpu_ddc_i2c_complete(), which lets the next command
 * go, after.
 */
void loonggpu_ddc_i2c_clear_irq(struct loonggpu_i2c *i2c)
{
	ddc_i2c_write(i2c, LGPU_I2C_CMD, LGPU_I2C_CMD_CLEAR_IRQ);
}

void loonggpu_ddc_i2c_complete(struct loonggpu_i2c *i2c)
{
	complete(&i2c->done);
}

/* Takes the pins for the controller, at load and at resume. */
void loonggpu_ddc_i2c_start(struct loonggpu_i2c *i2c)
{
	u8 ctrl = ddc_i2c_read(i2c, LGPU_I2C_CTRL);

	dc_update(i2c->kms, LGPU_HDMI_CTRL, 0, 0, LGPU_HDMI_CTRL_I2C_CONTROLLER);
	ddc_i2c_write(i2c, LGPU_I2C_CTRL, ctrl & ~LGPU_I2C_CTRL_ENABLE);
	ddc_i2c_write(i2c, LGPU_I2C_PRESCALE_LO, LGPU_I2C_PRESCALE_LAYOUT_B & 0xff);
	ddc_i2c_write(i2c, LGPU_I2C_PRESCALE_HI, LGPU_I2C_PRESCALE_LAYOUT_B >> 8);
	ddc_i2c_write(i2c, LGPU_I2C_CTRL, ctrl | LGPU_I2C_CTRL_ENABLE | LGPU_I2C_CTRL_IRQ_ENABLE);
	loonggpu_dc_irq_switch(i2c->kms, LOONGGPU_DC_INT_DDC, true);
}

int loonggpu_ddc_i2c_init(struct loonggpu_kms *kms)
{
	struct loonggpu_i2c *i2c = drmm_kzalloc(kms->drm, sizeof(*i2c), GFP_KERNEL);

	if (!i2c)
		return -ENOMEM;

	i2c->kms = kms;
	init_completion(&i2c->done);
	i2c->adapter.owner = THIS_MODULE;
	i2c->adapter.dev.parent = kms->drm->dev;
	i2c->adapter.algo = &i2c_algorithm;
	i2c->adapter.quirks = &i2c_quirks;
	strscpy(i2c->adapter.name, "loonggpu DDC");

	kms->i2c = i2c;
	kms->ddc[HDMI_PIPE] = &i2c->adapter;
	return 0;
}
