// SPDX-License-Identifier: GPL-2.0-or-later
/* DDC on the 7A2000 and 2K2000, by driving the pins. */

#include <linux/i2c-algo-bit.h>
#include <linux/i2c.h>
#include <linux/module.h>

#include <drm/drm_device.h>
#include <drm/drm_managed.h>

#include "hw/dc_i2c.h"
#include "hw/hdmi.h"
#include "kms/display.h"

#define HALF_PERIOD_US		10
#define CLOCK_STRETCH_US	2200

struct gpio_bus {
	struct i2c_adapter adapter;
	struct i2c_algo_bit_data bits;
	struct loonggpu_kms *kms;
	unsigned int index;
};

/* The lines are open-drain: high is an input, low an output. */
static void ddc_gpio_set_pin(struct loonggpu_kms *kms, u32 pin, bool high)
{
	guard(spinlock_irqsave)(&kms->lock);

	if (high) {
		dc_update(kms, LGPU_DC_GPIO_DIR, 0, 0, pin);
		return;
	}

	/* This copies the other pins' levels to their latches, so a driven pin stays low. */
	dc_update(kms, LGPU_DC_GPIO_DATA, 0, pin, 0);
	dc_update(kms, LGPU_DC_GPIO_DIR, 0, pin, 0);
}

static void ddc_gpio_set_sda(void *data, int high)
{
	struct gpio_bus *bus = data;

	ddc_gpio_set_pin(bus->kms, LGPU_DC_GPIO_SDA(bus->index), high);
}

static void ddc_gpio_set_scl(void *data, int high)
{
	struct gpio_bus *bus = data;

	ddc_gpio_set_pin(bus->kms, LGPU_DC_GPIO_SCL(bus->index), high);
}

static int ddc_gpio_get_sda(void *data)
{
	struct gpio_bus *bus = data;

	return !!(dc_read(bus->kms, LGPU_DC_GPIO_DATA, 0) & LGPU_DC_GPIO_SDA(bus->index));
}

static int ddc_gpio_get_scl(void *data)
{
	struct gpio_bus *bus = data;

	return !!(dc_read(bus->kms, LGPU_DC_GPIO_DATA, 0) & LGPU_DC_GPIO_SCL(bus->index));
}

/* Firmware or a suspend may have left the lines in any state. */
static int ddc_gpio_release_lines(struct i2c_adapter *adapter)
{
	struct gpio_bus *bus = container_of(adapter, struct gpio_bus, adapter);

	ddc_gpio_set_scl(bus, true);
	ddc_gpio_set_sda(bus, true);
	return 0;
}

int loonggpu_ddc_gpio_init(struct loonggpu_kms *kms, unsigned int index)
{
	struct gpio_bus *bus = drmm_kzalloc(kms->drm, sizeof(*bus), GFP_KERNEL);

	if (!bus)
		return -ENOMEM;

	bus->kms = kms;
	bus->index = index;
	bus->bits = (struct i2c_algo_bit_data){
		.data = bus,
		.setsda = ddc_gpio_set_sda,
		.setscl = ddc_gpio_set_scl,
		.getsda = ddc_gpio_get_sda,
		.getscl = ddc_gpio_get_scl,
		.pre_xfer = ddc_gpio_release_lines,
		.udelay = HALF_PERIOD_US,
		.timeout = usecs_to_jiffies(CLOCK_STRETCH_US),
	};
	bus->adapter.owner = THIS_MODULE;
	bus->adapter.dev.parent = kms->drm->dev;
	bus->adapter.algo = &i2c_bit_algo;
	bus->adapter.algo_data = &bus->bits;
	bus->adapter.retries = 3;
	snprintf(bus->adapter.name, sizeof(bus->adapter.name), "loonggpu DDC %u", index);

	kms->ddc[index] = &bus->adapter;
	return 0;
}

/* Takes the pins from the I2C controllers, at load and at resume. */
void loonggpu_ddc_gpio_start(struct loonggpu_kms *kms)
{
	for (unsigned int pipe = 0; pipe < LGPU_DC_PIPES; pipe++)
		dc_update(kms, LGPU_HDMI_CTRL, pipe, LGPU_HDMI_CTRL_I2C_CONTROLLER, 0);
}
