// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Switches a panel's supply, its converter's reset line and its lamp, in the
 * order that the video BIOS gives.
 *
 * Each order is cut in two, so that the link is trained with a powered panel and
 * the lamp shines only on a picture. A step waits only if it changed something,
 * so a panel that the firmware lit stays lit, and one that lost its power in a
 * sleep gets the whole sequence.
 */

#include <linux/delay.h>
#include <linux/iopoll.h>

#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "kms/backlight.h"
#include "kms/bridge.h"
#include "kms/output.h"
#include "kms/panel_power.h"
#include "kms/pins.h"

#define READY_TIMEOUT_MS	3000

/**
 * struct loonggpu_panel_power - what lights a panel
 * @output: the panel's
 * @sequence: the orders and their delays
 * @lines: the GPIO line of each &enum lgpu_vbios_signal, or NULL
 * @ready: the line that says that the lamp may be lit, or NULL
 * @backlight: the PWM, or NULL
 * @platform_lamp: the lamp is the embedded controller's, if there is one
 * @keep_supplies: only the firmware can set the converter up again
 * @switched_off: the lamp has been switched off since it was last lit
 *
 * Only the load, resume and commits of its pipe use this, one at a time.
 */
struct loonggpu_panel_power {
	struct loonggpu_output *output;
	const struct loonggpu_vbios_power *sequence;
	void __iomem *lines[LGPU_VBIOS_SIGNALS];
	void __iomem *ready;
	struct loonggpu_backlight *backlight;
	bool platform_lamp;
	bool keep_supplies;
	bool switched_off;
};

static bool signal_is_supply(enum lgpu_vbios_signal signal)
{
	return signal == LGPU_VBIOS_SIGNAL_POWER || signal == LGPU_VBIOS_SIGNAL_RESET;
}

/* These are least times. msleep() counts ticks, and can end early when some came late. */
static void panel_wait(u32 ms)
{
	if (ms)
		usleep_range(ms * USEC_PER_MSEC, (ms + 1) * USEC_PER_MSEC);
}

/* Takes the steps of the order for @on that are, or are not, @supplies. */
static void panel_take_steps(struct loonggpu_panel_power *panel, bool on, bool supplies)
{
	const struct loonggpu_vbios_order *order = on ? &panel->sequence->on :
							&panel->sequence->off;

	for (unsigned int i = 0; i < order->count; i++) {
		enum lgpu_vbios_signal signal = order->steps[i].signal;
		bool changed;

		if (signal_is_supply(signal) != supplies)
			continue;

		if (signal == LGPU_VBIOS_SIGNAL_PWM)
			changed = panel->backlight &&
				  loonggpu_backlight_switch(panel->backlight, on);
		else
			changed = loonggpu_gpio_drive(panel->lines[signal], on);

		if (changed)
			panel_wait(order->steps[i].delay_ms);
	}
}

/* Also comes at load and at resume, so that DDC and AUX work. */
void loonggpu_panel_power_up(struct loonggpu_output *output)
{
	struct loonggpu_panel_power *panel = output->panel_power;

	if (!panel)
		return;

	/* The table's wait before switching on is what gives a panel its time without power. */
	if (panel->switched_off)
		panel_wait(panel->sequence->on.delay_ms);
	panel->switched_off = false;
	panel_take_steps(panel, true, true);
}

static void panel_wait_until_ready(struct loonggpu_panel_power *panel)
{
	const struct loonggpu_vbios_power *sequence = panel->sequence;
	bool level;

	if (read_poll_timeout(loonggpu_gpio_sense, level, level == sequence->ready_level,
			      sequence->ready_poll_ms * USEC_PER_MSEC,
			      READY_TIMEOUT_MS * USEC_PER_MSEC, false, panel->ready))
		drm_notice(panel->output->kms->drm, "%s: lighting a panel that is not ready\n",
			   panel->output->connector.name);
}

static void panel_switch_lamp(struct loonggpu_panel_power *panel, bool on)
{
	if (panel->platform_lamp)
		loonggpu_backlight_switch_platform(on);
	panel_take_steps(panel, on, false);
}

void loonggpu_panel_lamp_on(struct loonggpu_output *output)
{
	struct loonggpu_panel_power *panel = output->panel_power;

	if (!panel)
		return;

	if (panel->ready)
		panel_wait_until_ready(panel);
	panel_switch_lamp(panel, true);
}

void loonggpu_panel_lamp_off(struct loonggpu_output *output)
{
	struct loonggpu_panel_power *panel = output->panel_power;

	if (!panel)
		return;

	panel_wait(panel->sequence->off.delay_ms);
	panel_switch_lamp(panel, false);
	panel->switched_off = true;
}

void loonggpu_panel_power_down(struct loonggpu_output *output)
{
	struct loonggpu_panel_power *panel = output->panel_power;

	if (panel && !panel->keep_supplies)
		panel_take_steps(panel, false, true);
}

/* The next driver may know nothing of the lamp, as mainline's does not. */
static void panel_hand_back(void *data)
{
	struct loonggpu_panel_power *panel = data;

	if (!panel->output->kms->gone)
		return;

	loonggpu_panel_power_up(panel->output);
	panel_switch_lamp(panel, true);
}

static void __iomem *panel_map_line(struct loonggpu_output *output, u32 number)
{
	struct drm_device *drm = output->kms->drm;
	void __iomem *line = number ? loonggpu_gpio_map(drm->dev, number) : NULL;

	if (number && !line)
		drm_notice(drm, "pipe %u: ACPI has no GPIO %u, which stays as the firmware set it\n",
			   output->pipe, number);
	return line;
}

static int panel_find_lamp(struct loonggpu_panel_power *panel)
{
	const struct loonggpu_vbios_power *sequence = panel->sequence;
	struct loonggpu_output *output = panel->output;
	void __iomem *enable = panel_map_line(output, sequence->enable_gpio);
	bool gated = false;

	for (unsigned int i = 0; i < sequence->off.count; i++)
		gated |= enable && sequence->off.steps[i].signal == LGPU_VBIOS_SIGNAL_ENABLE;

	panel->lines[LGPU_VBIOS_SIGNAL_ENABLE] = enable;
	panel->lines[LGPU_VBIOS_SIGNAL_POWER] = panel_map_line(output, sequence->power_gpio);
	panel->ready = panel_map_line(output, sequence->ready_gpio);
	panel->backlight = loonggpu_backlight_create(output, gated);
	return PTR_ERR_OR_ZERO(panel->backlight);
}

static bool panel_cuts_supply(const struct loonggpu_panel_power *panel)
{
	const struct loonggpu_vbios_order *off = &panel->sequence->off;

	for (unsigned int i = 0; !panel->keep_supplies && i < off->count; i++)
		if (signal_is_supply(off->steps[i].signal) && panel->lines[off->steps[i].signal])
			return true;

	return false;
}

/* Changes nothing in the hardware. */
int loonggpu_panel_power_init(struct loonggpu_output *output)
{
	const struct loonggpu_vbios_link *table = output->wiring.table;
	const struct loonggpu_bridge *bridge = output->wiring.bridge;
	struct drm_device *drm = output->kms->drm;
	struct loonggpu_panel_power *panel;
	int ret = 0;

	if (!table)
		return 0;

	panel = drmm_kzalloc(drm, sizeof(*panel), GFP_KERNEL);
	if (!panel)
		return -ENOMEM;

	panel->output = output;
	panel->sequence = &table->power;
	panel->keep_supplies = bridge && (bridge->needs_firmware || bridge->set_up_by_firmware);
	panel->lines[LGPU_VBIOS_SIGNAL_RESET] = panel_map_line(output, table->reset_gpio);

	if (table->has_backlight) {
		ret = panel_find_lamp(panel);
	} else if (table->connector == LGPU_VBIOS_CONNECTOR_EDP ||
		   table->connector == LGPU_VBIOS_CONNECTOR_LVDS) {
		panel->platform_lamp = true;
		ret = loonggpu_backlight_follow_platform(drm->dev);
	}
	if (ret)
		return ret;

	output->echoes_power = loonggpu_output_is_built_in(output) && panel_cuts_supply(panel);
	output->panel_power = panel;
	return devm_add_action_or_reset(drm->dev, panel_hand_back, panel);
}

int loonggpu_panel_power_register(struct loonggpu_output *output)
{
	struct loonggpu_panel_power *panel = output->panel_power;

	if (!panel || !panel->backlight)
		return 0;

	return loonggpu_backlight_register(panel->backlight, output->connector.kdev);
}

void loonggpu_panel_power_unregister(struct loonggpu_output *output)
{
	struct loonggpu_panel_power *panel = output->panel_power;

	if (panel && panel->backlight)
		loonggpu_backlight_unregister(panel->backlight);
}
