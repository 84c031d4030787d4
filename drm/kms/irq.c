// SPDX-License-Identifier: GPL-2.0-or-later
/* The display controller's interrupt: vblank, DDC and hot-plug. */

#include <linux/interrupt.h>
#include <linux/pci.h>

#include <drm/drm_vblank.h>

#include "kms/output.h"
#include "kms/pipe.h"

#define DP_FW_EVENTS(port)	(LGPU_DC_DP_FW_PLUG(port) | LGPU_DC_DP_FW_UNPLUG(port))
#define DP_FW_ALL_EVENTS	(DP_FW_EVENTS(0) | DP_FW_EVENTS(1))

/* Enables come from the shadow: writing back what INT reads would lose pending events. */
static void dc_write_int(struct loonggpu_kms *kms, u32 acknowledge)
{
	lockdep_assert_held(&kms->lock);

	dc_write(kms, LGPU_DC_INT, 0, LGPU_DC_INT_ENABLE(kms->irq_sources) | acknowledge);
}

/* Switches @sources, status bits of INT, and forgets their past events. Works in any context. */
void loonggpu_dc_irq_switch(struct loonggpu_kms *kms, u32 sources, bool on)
{
	guard(spinlock_irqsave)(&kms->lock);

	kms->irq_sources = on ? kms->irq_sources | sources : kms->irq_sources & ~sources;
	dc_write_int(kms, sources);
}

static u32 dc_hdmi_hotplug_source(const struct loonggpu_output *output)
{
	if (output->funcs->kind != LOONGGPU_OUTPUT_HDMI || output->echoes_power ||
	    output->wiring.hotplug != LGPU_VBIOS_HOTPLUG_INTERRUPT)
		return 0;

	return LGPU_DC_INT_HDMI_HPD(output->unit);
}

/* Events come from the hardware in DP_INT or, with newer platform firmware, in DP_INT_EN. */
static u32 dc_take_dp_events(struct loonggpu_kms *kms)
{
	u32 events, mailbox;

	lockdep_assert_held(&kms->lock);

	if (!kms->chip->has_dp || !kms->hotplug_on)
		return 0;

	events = dc_read(kms, LGPU_DC_DP_INT, 0) & LGPU_DC_DP_INT_ALL;
	if (events)
		dc_write(kms, LGPU_DC_DP_INT, 0, events);

	mailbox = dc_read(kms, LGPU_DC_DP_INT_EN, 0);
	if (mailbox & DP_FW_ALL_EVENTS)
		dc_write(kms, LGPU_DC_DP_INT_EN, 0, mailbox & ~DP_FW_ALL_EVENTS);

	return events | (mailbox & DP_FW_ALL_EVENTS);
}

static u32 dc_dp_hotplug_events(const struct loonggpu_output *output)
{
	if (output->funcs->kind != LOONGGPU_OUTPUT_DP || output->echoes_power)
		return 0;

	return LGPU_DC_DP_INT_PLUG(output->unit) | LGPU_DC_DP_INT_UNPLUG(output->unit) |
	       DP_FW_EVENTS(output->unit);
}

static irqreturn_t dc_irq(int irq, void *data)
{
	struct loonggpu_kms *kms = data;
	struct loonggpu_output *output;
	u32 status = 0, dp_events;

	spin_lock(&kms->lock);
	/* The line may be shared, and the controller powered down. */
	if (kms->irq_sources)
		status = dc_read(kms, LGPU_DC_INT, 0) & kms->irq_sources;
	if (status & LOONGGPU_DC_INT_DDC)
		loonggpu_ddc_i2c_clear_irq(kms->i2c);
	if (status)
		dc_write_int(kms, status);
	dp_events = dc_take_dp_events(kms);
	spin_unlock(&kms->lock);

	if (status & LOONGGPU_DC_INT_DDC)
		loonggpu_ddc_i2c_complete(kms->i2c);

	for (unsigned int pipe = 0; pipe < LGPU_DC_PIPES; pipe++) {
		if (status & LGPU_DC_INT_VSYNC(pipe)) {
			drm_crtc_handle_vblank(&kms->pipes[pipe]->crtc);
			loonggpu_crc_vblank(kms->pipes[pipe]);
		}
	}

	loonggpu_for_each_output(kms, output)
		if (status & dc_hdmi_hotplug_source(output) ||
		    dp_events & dc_dp_hotplug_events(output))
			loonggpu_hotplug_event(output);

	return IRQ_RETVAL(status || dp_events);
}

static void dc_switch_hotplug(struct loonggpu_kms *kms, bool on)
{
	struct loonggpu_output *output;
	u32 sources = 0;

	loonggpu_for_each_output(kms, output)
		sources |= dc_hdmi_hotplug_source(output);
	loonggpu_dc_irq_switch(kms, sources, on);

	guard(spinlock_irqsave)(&kms->lock);

	kms->hotplug_on = on;
	if (!kms->chip->has_dp)
		return;

	dc_write(kms, LGPU_DC_DP_INT, 0, LGPU_DC_DP_INT_ALL);
	dc_update(kms, LGPU_DC_DP_INT_EN, 0, LGPU_DC_DP_INT_ALL | DP_FW_ALL_EVENTS,
		  on ? LGPU_DC_DP_INT_ALL : 0);
}

/* Starts taking hot-plug events, which must be off. Earlier ones are dropped. */
void loonggpu_dc_hotplug_on(struct loonggpu_kms *kms)
{
	struct loonggpu_output *output;

	loonggpu_for_each_output(kms, output)
		enable_delayed_work(&output->hotplug_work);
	dc_switch_hotplug(kms, true);
}

/* Stops taking hot-plug events, and waits for those under way. */
void loonggpu_dc_hotplug_off(struct loonggpu_kms *kms)
{
	struct loonggpu_output *output;

	if (!kms->hotplug_on)
		return;

	dc_switch_hotplug(kms, false);
	loonggpu_for_each_output(kms, output)
		disable_delayed_work_sync(&output->hotplug_work);
}

static void dc_irq_mask_all(void *kms)
{
	loonggpu_dc_irq_switch(kms, LGPU_DC_INT_STATUS, false);
}

/* Requests the interrupt, with every source disabled. Pipes and outputs must exist. */
int loonggpu_dc_irq_init(struct loonggpu_kms *kms)
{
	struct device *dev = kms->drm->dev;
	unsigned int irq = to_pci_dev(dev)->irq;
	int ret;

	dc_irq_mask_all(kms);
	dc_switch_hotplug(kms, false);

	ret = devm_request_irq(dev, irq, dc_irq, IRQF_SHARED, "loonggpu-dc", kms);
	if (ret)
		return dev_err_probe(dev, ret, "cannot have the display interrupt %u\n", irq);

	return devm_add_action_or_reset(dev, dc_irq_mask_all, kms);
}
