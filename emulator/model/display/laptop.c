// SPDX-License-Identifier: GPL-2.0-or-later
/* The laptops that can be emulated, and their panel's supply and lamp. */
#include <string.h>

#include "state.h"

#define NS_PER_MS		1000000ULL
#define FIRMWARE_PERCENT	80

#define PATH(name, display, head, chip, connector, hotplug, ...) \
	{ name, LGM_DISPLAY_##display, head, LGPU_VBIOS_CHIP_##chip, \
	  LGPU_VBIOS_CONNECTOR_##connector, LGPU_VBIOS_HOTPLUG_##hotplug, __VA_ARGS__ }

static const struct lgm_dc_panel_path paths[] = {
	PATH("lt6711", 7A2000, 2, LT6711, EDP, ALWAYS_CONNECTED, 0),
	PATH("lt6711-pipe1", 7A2000, 0, LT6711, EDP, INTERRUPT, 0),
	PATH("lt8619", 7A2000, 0, LT8619, LVDS, ALWAYS_CONNECTED, 0x32),
	PATH("lt9721", 7A2000, 2, LT9721, EDP, ALWAYS_CONNECTED, 0x29),
	PATH("passive", 7A2000, 2, PASSIVE_EDP, EDP, ALWAYS_CONNECTED, 0),
	PATH("edp", 2K3000, 1, INTERNAL_EDP, EDP, ALWAYS_CONNECTED, 0),
	PATH("icnm7601", 2K3000, 1, ICNM7601, EDP, ALWAYS_CONNECTED, 0),
	PATH("cs5611aq", 2K3000, 1, CS5611AQ, EDP, ALWAYS_CONNECTED, 0),
};

static const struct lgm_dc_lamp lamps[] = {
	{
		.name = "pwm", .pwm = 3, .period_ns = 50000,
		.power_gpio = LGPU_VBIOS_DEFAULT_POWER_GPIO,
		.enable_gpio = LGPU_VBIOS_DEFAULT_ENABLE_GPIO,
		.start_ms = 100, .pwm_ms = 10,
	}, {
		.name = "sequenced", .sequenced = true,
		.pwm = 1, .inverted = true, .period_ns = 1000000,
		.power_gpio = 40, .enable_gpio = 41, .ready_gpio = 42, .reset_gpio = 43,
		.start_ms = 250, .rest_ms = 500, .pwm_ms = 60, .ready_ms = 400,
	}, {
		.name = "ec", .by_controller = true,
	},
};

static void add_choice(struct lgm_dc_text *error, const char *name)
{
	size_t length = strlen(error->line);

	snprintf(error->line + length, sizeof(error->line) - length, " %s", name);
}

bool lgm_dc_find_laptop(const struct lgm_board *board, const char *panel, const char *backlight,
			struct lgm_dc_laptop *laptop, struct lgm_dc_text *error)
{
	struct lgm_dc_laptop found = {};

	lgm_dc_print(error, "the backlight must be one of:");
	for (size_t i = 0; i < ARRAY_SIZE(lamps); i++) {
		add_choice(error, lamps[i].name);
		if (!strcmp(lamps[i].name, backlight))
			found.lamp = &lamps[i];
	}
	if (!found.lamp)
		return false;

	lgm_dc_print(error, "the panel of a %s must be one of: none", board->name);
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		if (paths[i].display != board->display)
			continue;
		add_choice(error, paths[i].name);
		if (!strcmp(paths[i].name, panel))
			found.path = &paths[i];
	}
	if (!found.path && strcmp(panel, "none") != 0)
		return false;

	*laptop = found.path ? found : (struct lgm_dc_laptop){};
	return true;
}

bool lgm_laptop_is_panel(const struct lgm_dc *dc, const struct lgm_monitor *monitor)
{
	return dc->laptop.path && monitor == &dc->heads[dc->laptop.path->head].monitor;
}

static bool lasted(const struct lgm_dc *dc, const struct lgm_since *since, unsigned int ms)
{
	return !since->ns || dc->now_ns - since->ns >= ms * NS_PER_MS;
}

/* Returns whether the condition has changed. */
static bool follow(const struct lgm_dc *dc, struct lgm_since *since, bool holds)
{
	if (since->holds == holds)
		return false;
	*since = (struct lgm_since){ holds, dc->now_ns };
	return true;
}

/* A line that the board lacks holds nothing back. */
static bool line_allows(const struct lgm_dc *dc, unsigned int gpio)
{
	return !gpio || lgm_gpio_high(dc, gpio);
}

const char *lgm_laptop_supply_fault(const struct lgm_dc *dc, const struct lgm_monitor *monitor)
{
	const struct lgm_dc_lamp *lamp = dc->laptop.lamp;

	if (!lgm_laptop_is_panel(dc, monitor))
		return NULL;
	if (!line_allows(dc, lamp->power_gpio))
		return "the panel has no power";
	if (!line_allows(dc, lamp->reset_gpio))
		return "the panel's converter is in reset";
	return lasted(dc, &dc->hw.laptop.powered, lamp->start_ms) ? NULL : "the panel is starting";
}

bool lgm_laptop_ready(const struct lgm_dc *dc)
{
	const struct lgm_since *picture = &dc->hw.laptop.picture;

	return picture->holds && lasted(dc, picture, dc->laptop.lamp->ready_ms);
}

/* Why the lamp is dark; or NULL, and its brightness. */
static const char *lamp_fault(const struct lgm_dc *dc, unsigned int *permille)
{
	const struct lgm_laptop_hardware *hw = &dc->hw.laptop;
	const struct lgm_dc_lamp *lamp = dc->laptop.lamp;

	if (lamp->by_controller) {
		*permille = hw->controller.percent * 10;
		if (!hw->controller.on)
			return "the embedded controller has switched it off";
	} else {
		*permille = lgm_pwm_permille(dc, lamp->pwm);
		if (lamp->inverted)
			*permille = 1000 - *permille;

		if (!lgm_gpio_high(dc, lamp->power_gpio))
			return "the panel has no power";
		if (!lgm_gpio_high(dc, lamp->enable_gpio))
			return "the enable line is low";
		/* An inverted lamp takes a stopped PWM for full brightness. */
		if (!lgm_pwm_running(dc, lamp->pwm))
			return lamp->inverted ? NULL : "the PWM is stopped";
		if (hw->pwms[lamp->pwm].period != lamp->period_ns / LGPU_PWM_TICK_NS)
			return "the PWM's period is not the lamp's";
	}
	return *permille ? NULL : "the duty is zero";
}

static void settle_supply(struct lgm_dc *dc)
{
	unsigned int head = dc->laptop.path->head;
	struct lgm_monitor *panel = &dc->heads[head].monitor;
	const struct lgm_dc_lamp *lamp = dc->laptop.lamp;
	struct lgm_laptop_hardware *hw = &dc->hw.laptop;
	bool powered = line_allows(dc, lamp->power_gpio);
	bool rested = lasted(dc, &hw->powered, lamp->rest_ms);

	if (!powered || !line_allows(dc, lamp->reset_gpio))
		memset(&hw->converter, 0, sizeof(hw->converter));
	if (!follow(dc, &hw->powered, powered))
		return;

	/* A DisplayPort panel drives the hot-plug line from its own supply. */
	if (panel->spec.present && dc->chip->outputs[head].connector == LGM_CONNECTOR_DP)
		lgm_dc_hotplug(dc, head, powered);

	if (!powered) {
		struct lgm_monitor_spec spec = panel->spec;

		lgm_monitor_init(panel, &spec);
	} else if (!rested) {
		lgm_dc_guest_error(dc, "the panel was without power for less than %u ms",
				   lamp->rest_ms);
	}
}

static void settle_lamp(struct lgm_dc *dc)
{
	const struct lgm_dc_lamp *lamp = dc->laptop.lamp;
	struct lgm_laptop_hardware *hw = &dc->hw.laptop;

	follow(dc, &hw->pulsing, lgm_pwm_running(dc, lamp->pwm));
	if (!follow(dc, &hw->enabled, lgm_gpio_high(dc, lamp->enable_gpio)) || !hw->enabled.holds)
		return;

	if (!hw->pulsing.holds || !lasted(dc, &hw->pulsing, lamp->pwm_ms))
		lgm_dc_guest_error(dc, "the lamp was enabled before its PWM had run for %u ms",
				   lamp->pwm_ms);
	if (hw->picture.holds && !lgm_laptop_ready(dc))
		lgm_dc_guest_error(dc, "the lamp was enabled before the panel was ready");
}

void lgm_laptop_settle(struct lgm_dc *dc)
{
	struct lgm_laptop_hardware *hw = &dc->hw.laptop;
	unsigned int permille;

	if (!dc->laptop.path)
		return;

	settle_supply(dc);
	follow(dc, &hw->picture, !lgm_dc_head_fault(dc, dc->laptop.path->head));
	if (!dc->laptop.lamp->by_controller)
		settle_lamp(dc);
	if (follow(dc, &hw->flashing, !hw->picture.holds && !lamp_fault(dc, &permille)))
		dc->lamp_flashes += hw->flashing.holds;
}

static void raise_line(struct lgm_laptop_hardware *hw, unsigned int gpio)
{
	if (gpio) {
		hw->lines[gpio - LGM_GPIO_BASE].driven = true;
		hw->lines[gpio - LGM_GPIO_BASE].latch = true;
	}
}

void lgm_laptop_boot(struct lgm_dc *dc)
{
	const struct lgm_dc_lamp *lamp = dc->laptop.lamp;
	struct lgm_laptop_hardware *hw = &dc->hw.laptop;
	uint32_t period;

	if (!dc->laptop.path)
		return;

	lgm_converter_boot(dc);
	hw->powered.holds = true;
	if (lamp->by_controller) {
		hw->controller.percent = FIRMWARE_PERCENT;
		hw->controller.on = true;
		return;
	}

	period = lamp->period_ns / LGPU_PWM_TICK_NS;
	hw->pwms[lamp->pwm].period = period;
	hw->pwms[lamp->pwm].duty = period * FIRMWARE_PERCENT / 100;
	hw->pwms[lamp->pwm].ctrl = LGPU_PWM_CTRL_RUN | (lamp->inverted ? LGPU_PWM_CTRL_INVERT : 0);
	raise_line(hw, lamp->power_gpio);
	raise_line(hw, lamp->reset_gpio);
	raise_line(hw, lamp->enable_gpio);
	hw->pulsing.holds = true;
	hw->enabled.holds = true;
}

uint64_t lgm_dc_get_lamp(struct lgm_dc *dc, struct lgm_dc_text *text)
{
	unsigned int permille = 0;
	const char *fault;

	lgm_dc_catch_up(dc);
	lgm_dc_settle(dc);

	fault = dc->laptop.path ? lamp_fault(dc, &permille) : "the board has no panel";
	if (fault)
		lgm_dc_print(text, "dark: %s", fault);
	else
		lgm_dc_print(text, "%u.%u %%", permille / 10, permille % 10);
	return dc->lamp_flashes;
}
