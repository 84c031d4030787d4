// SPDX-License-Identifier: GPL-2.0-or-later
/* The brightness of a panel that the video BIOS describes. panel_power.c says when it shines. */

#include <linux/acpi.h>
#include <linux/backlight.h>
#include <linux/math64.h>

#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "hw/pins.h"
#include "kms/backlight.h"
#include "kms/output.h"
#include "kms/pins.h"

#define DEFAULT_LEVEL	60

/* The backlight of the kernel's loongson-laptop driver, and the ACPI node that it binds to */
#define PLATFORM_BACKLIGHT	"loongson_laptop"
#define PLATFORM_ACPI_ID	"LOON0000"

/**
 * struct loonggpu_backlight - a lamp that a PWM dims
 * @pwm: what the video BIOS says about it
 * @regs: the PWM's registers
 * @pipe: the panel's
 * @gated: a GPIO line switches the lamp as well
 * @device: as user space sees it, while the connector is registered
 * @lock: guards @regs and what follows
 * @level: the brightness, from 1 to %LOONGGPU_VBIOS_MAX_LEVEL
 * @blanked: user space has switched it off
 * @on: the power sequence has switched it on
 */
struct loonggpu_backlight {
	const struct loonggpu_vbios_pwm *pwm;
	void __iomem *regs;
	unsigned int pipe;
	bool gated;
	struct backlight_device *device;
	struct mutex lock; /* see above */
	unsigned int level;
	bool blanked;
	bool on;
};

static u32 backlight_duty_ticks(const struct loonggpu_backlight *backlight, unsigned int level,
				u32 period)
{
	return DIV_ROUND_UP_ULL((u64)period * loonggpu_vbios_duty(backlight->pwm, level),
				LOONGGPU_VBIOS_FULL_DUTY);
}

static void backlight_program(struct loonggpu_backlight *backlight)
{
	const struct loonggpu_vbios_pwm *pwm = backlight->pwm;
	u32 period = pwm->period_ns / LGPU_PWM_TICK_NS;
	u32 duty = backlight_duty_ticks(backlight, backlight->level, period);
	/* Stopped, the PWM drives low, which is full brightness to an inverted lamp. */
	bool stop = !backlight->on && (backlight->gated || !pwm->inverted);

	lockdep_assert_held(&backlight->lock);

	/* A stopped PWM keeps its duty, for the next load to read. */
	if (!stop && (!backlight->on || backlight->blanked))
		duty = 0;

	writel(duty, backlight->regs + LGPU_PWM_DUTY);
	writel(period, backlight->regs + LGPU_PWM_PERIOD);
	writel((stop ? LGPU_PWM_CTRL_RESET : LGPU_PWM_CTRL_RUN) |
	       (pwm->inverted ? LGPU_PWM_CTRL_INVERT : 0), backlight->regs + LGPU_PWM_CTRL);
}

static bool backlight_running(const struct loonggpu_backlight *backlight)
{
	return (readl(backlight->regs + LGPU_PWM_CTRL) &
		(LGPU_PWM_CTRL_RUN | LGPU_PWM_CTRL_OUTPUT_OFF | LGPU_PWM_CTRL_RESET)) ==
	       LGPU_PWM_CTRL_RUN;
}

/* Returns whether that started or stopped the PWM. */
bool loonggpu_backlight_switch(struct loonggpu_backlight *backlight, bool on)
{
	bool was_running;

	guard(mutex)(&backlight->lock);
	was_running = backlight_running(backlight);
	backlight->on = on;
	backlight_program(backlight);
	return was_running != backlight_running(backlight);
}

/* The level that the firmware left, so that loading the driver does not change the brightness. */
static unsigned int backlight_read_level(const struct loonggpu_backlight *backlight)
{
	bool inverted = readl(backlight->regs + LGPU_PWM_CTRL) & LGPU_PWM_CTRL_INVERT;
	u32 period = readl(backlight->regs + LGPU_PWM_PERIOD);
	u32 duty = min(readl(backlight->regs + LGPU_PWM_DUTY), period);
	unsigned int level = 1;

	if (inverted != backlight->pwm->inverted)
		duty = period - duty;
	if (!duty)
		return DEFAULT_LEVEL;

	while (level < LOONGGPU_VBIOS_MAX_LEVEL &&
	       backlight_duty_ticks(backlight, level, period) < duty)
		level++;
	return level;
}

/* Touches no register but to read it. Returns NULL, and logs why, if the PWM is not to be had. */
struct loonggpu_backlight *loonggpu_backlight_create(struct loonggpu_output *output, bool gated)
{
	const struct loonggpu_vbios_pwm *pwm = &output->wiring.table->pwm;
	struct drm_device *drm = output->kms->drm;
	struct loonggpu_backlight *backlight;
	void __iomem *regs;
	int ret;

	regs = loonggpu_pwm_map(drm->dev, pwm->number);
	if (!regs) {
		drm_notice(drm, "pipe %u: ACPI has no PWM %u, so the backlight stays as the firmware set it\n",
			   output->pipe, pwm->number);
		return NULL;
	}

	backlight = drmm_kzalloc(drm, sizeof(*backlight), GFP_KERNEL);
	if (!backlight)
		return ERR_PTR(-ENOMEM);

	ret = drmm_mutex_init(drm, &backlight->lock);
	if (ret)
		return ERR_PTR(ret);

	backlight->pwm = pwm;
	backlight->regs = regs;
	backlight->pipe = output->pipe;
	backlight->gated = gated;
	backlight->level = backlight_read_level(backlight);
	backlight->on = backlight_running(backlight);
	return backlight;
}

#ifdef CONFIG_ACPI
static void backlight_unlink(void *link)
{
	device_link_del(link);
}

/* Once suspended, that driver takes the lamp for off and leaves it on. So @dev suspends first. */
int loonggpu_backlight_follow_platform(struct device *dev)
{
	struct acpi_device *node = acpi_dev_get_first_match_dev(PLATFORM_ACPI_ID, NULL, -1);
	struct device *platform = node ? acpi_get_first_physical_node(node) : NULL;
	struct device_link *link = platform ? device_link_add(dev, platform, DL_FLAG_STATELESS) :
					      NULL;

	acpi_dev_put(node);
	return link ? devm_add_action_or_reset(dev, backlight_unlink, link) : 0;
}
#else
int loonggpu_backlight_follow_platform(struct device *dev)
{
	return 0;
}
#endif

#if IS_ENABLED(CONFIG_BACKLIGHT_CLASS_DEVICE)
static int backlight_update(struct backlight_device *device)
{
	struct loonggpu_backlight *backlight = bl_get_data(device);

	guard(mutex)(&backlight->lock);
	/* Whoever slides the brightness to 0 must still see the way back. */
	backlight->level = max(device->props.brightness, 1);
	/* Not backlight_is_blank(): a blanked console must not darken another client's picture. */
	backlight->blanked = device->props.power != BACKLIGHT_POWER_ON;
	if (backlight->on)
		backlight_program(backlight);
	return 0;
}

static const struct backlight_ops backlight_ops = {
	.update_status = backlight_update,
};

/* Desktops tell which screen a backlight belongs to by its @parent, the connector. */
int loonggpu_backlight_register(struct loonggpu_backlight *backlight, struct device *parent)
{
	const struct backlight_properties properties = {
		.type = BACKLIGHT_RAW,
		.brightness = backlight->level,
		.max_brightness = LOONGGPU_VBIOS_MAX_LEVEL,
	};
	char name[sizeof("loonggpu_bl4294967295")];
	struct backlight_device *device;

	snprintf(name, sizeof(name), "loonggpu_bl%u", backlight->pipe);
	device = backlight_device_register(name, parent, backlight, &backlight_ops, &properties);
	if (IS_ERR(device))
		return PTR_ERR(device);

	backlight->device = device;
	return 0;
}

void loonggpu_backlight_unregister(struct loonggpu_backlight *backlight)
{
	backlight_device_unregister(backlight->device);
	backlight->device = NULL;
}

/* Switches the lamp of a laptop that dims through its embedded controller, if this is one. */
void loonggpu_backlight_switch_platform(bool on)
{
	/* Asked for each time, since that driver may come later. */
	struct backlight_device *device = backlight_device_get_by_name(PLATFORM_BACKLIGHT);

	if (!device)
		return;

	if (on)
		backlight_enable(device);
	else
		backlight_disable(device);
	put_device(&device->dev);
}
#else
int loonggpu_backlight_register(struct loonggpu_backlight *backlight, struct device *parent)
{
	return 0;
}

void loonggpu_backlight_unregister(struct loonggpu_backlight *backlight)
{
}

void loonggpu_backlight_switch_platform(bool on)
{
}
#endif
