// SPDX-License-Identifier: GPL-2.0-or-later
/* A laptop's PWMs, its GPIO block, and a stand-in for its embedded controller. */
#include "state.h"

/* Where dts/emulator/laptop.asl and embedded-controller.asl expect them */
#define PWM_STRIDE		0x100
#define GPIO_BLOCK		0x1000
#define CONTROLLER_PERCENT	0x2000
#define CONTROLLER_ON		0x2001

bool lgm_gpio_high(const struct lgm_dc *dc, unsigned int gpio)
{
	unsigned int line = gpio - LGM_GPIO_BASE;

	return dc->hw.laptop.lines[line].driven && dc->hw.laptop.lines[line].latch;
}

bool lgm_pwm_running(const struct lgm_dc *dc, unsigned int pwm)
{
	uint32_t ctrl = dc->hw.laptop.pwms[pwm].ctrl;

	return dc->hw.laptop.pwms[pwm].period && (ctrl & LGPU_PWM_CTRL_RUN) &&
	       !(ctrl & (LGPU_PWM_CTRL_OUTPUT_OFF | LGPU_PWM_CTRL_RESET));
}

unsigned int lgm_pwm_permille(const struct lgm_dc *dc, unsigned int pwm)
{
	uint64_t duty = dc->hw.laptop.pwms[pwm].duty, period = dc->hw.laptop.pwms[pwm].period;
	unsigned int permille;

	if (!lgm_pwm_running(dc, pwm))
		return 0;
	permille = duty < period ? (duty * 1000 + period / 2) / period : 1000;
	return dc->hw.laptop.pwms[pwm].ctrl & LGPU_PWM_CTRL_INVERT ? 1000 - permille : permille;
}

/* NULL if the access reaches no PWM's register. */
static uint32_t *pwm_register(struct lgm_dc *dc, uint32_t offset, unsigned int size)
{
	unsigned int pwm = offset / PWM_STRIDE;

	if (pwm >= LGM_PWMS || size != 4)
		return NULL;

	switch (offset % PWM_STRIDE) {
	case LGPU_PWM_DUTY:
		return &dc->hw.laptop.pwms[pwm].duty;
	case LGPU_PWM_PERIOD:
		return &dc->hw.laptop.pwms[pwm].period;
	case LGPU_PWM_CTRL:
		return &dc->hw.laptop.pwms[pwm].ctrl;
	default:
		return NULL;
	}
}

static bool in_bank(uint32_t offset, unsigned int size, uint32_t bank, unsigned int *line)
{
	*line = offset - GPIO_BLOCK - bank;
	return size == 1 && *line < LGPU_GPIO_LINES;
}

static bool sense_line(const struct lgm_dc *dc, unsigned int line)
{
	unsigned int gpio = line + LGM_GPIO_BASE;

	if (dc->laptop.lamp && gpio == dc->laptop.lamp->ready_gpio &&
	    !dc->hw.laptop.lines[line].driven)
		return !lgm_laptop_ready(dc);
	return lgm_gpio_high(dc, gpio);
}

static void refuse(struct lgm_dc *dc, uint32_t offset, unsigned int size)
{
	lgm_dc_guest_error(dc, "no PWM or GPIO register takes %u bytes at 0x%08x", size,
			   LGM_DC_PINS_BASE + offset);
}

uint32_t lgm_dc_pins_read(struct lgm_dc *dc, uint32_t offset, unsigned int size)
{
	const struct lgm_laptop_hardware *hw = &dc->hw.laptop;
	const uint32_t *word = pwm_register(dc, offset, size);
	unsigned int line;

	lgm_dc_catch_up(dc);
	lgm_dc_settle(dc);

	if (word)
		return *word;
	if (in_bank(offset, size, LGPU_GPIO_DIRECTION, &line))
		return hw->lines[line].driven ? LGPU_GPIO_DIRECTION_OUT : LGPU_GPIO_DIRECTION_IN;
	if (in_bank(offset, size, LGPU_GPIO_OUT, &line))
		return hw->lines[line].latch;
	if (in_bank(offset, size, LGPU_GPIO_IN, &line))
		return sense_line(dc, line);
	if (offset == CONTROLLER_PERCENT && size == 1)
		return hw->controller.percent;
	if (offset == CONTROLLER_ON && size == 1)
		return hw->controller.on;

	refuse(dc, offset, size);
	return 0;
}

static void set_direction(struct lgm_dc *dc, unsigned int line, bool driven)
{
	const struct lgm_dc_lamp *lamp = dc->laptop.lamp;
	unsigned int gpio = line + LGM_GPIO_BASE;

	dc->hw.laptop.lines[line].driven = driven;
	if (driven && (!lamp || (gpio != lamp->power_gpio && gpio != lamp->enable_gpio &&
				 gpio != lamp->reset_gpio)))
		lgm_dc_guest_error(dc, "GPIO line %u is driven, but is not the panel's", line);
}

void lgm_dc_pins_write(struct lgm_dc *dc, uint32_t offset, uint32_t value, unsigned int size)
{
	struct lgm_laptop_hardware *hw = &dc->hw.laptop;
	uint32_t *word = pwm_register(dc, offset, size);
	unsigned int line;

	/* What has come about since the last access must be noted before this one counts. */
	lgm_dc_catch_up(dc);
	lgm_dc_settle(dc);

	if (word)
		*word = value;
	else if (in_bank(offset, size, LGPU_GPIO_DIRECTION, &line))
		set_direction(dc, line, !(value & LGPU_GPIO_DIRECTION_IN));
	else if (in_bank(offset, size, LGPU_GPIO_OUT, &line))
		hw->lines[line].latch = value & 1;
	else if (offset == CONTROLLER_PERCENT && size == 1 && value <= 100)
		hw->controller.percent = value;
	else if (offset == CONTROLLER_ON && size == 1)
		hw->controller.on = value & 1;
	else
		refuse(dc, offset, size);
	lgm_dc_settle(dc);
}
