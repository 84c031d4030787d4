// SPDX-License-Identifier: GPL-2.0-or-later

/**
 * DOC: Display
 *
 * The controller has two pipes. Each is a CRTC with a primary and a cursor
 * plane, and feeds a fixed set of outputs; each output that the board wires up
 * is an encoder and a connector. What a chip has, and what a board makes of
 * it, is in board.c.
 *
 * Checking a modeset works out a &struct loonggpu_signal, which holds all that
 * the commit needs. The commit starts the clock, then the pipe, then the
 * outputs, and stops them in the opposite order.
 *
 * The display needs neither the GPU nor its firmware.
 *
 * Unbinding switches the pipes off by an ordinary commit, after the DRM device
 * has been unplugged, so the hooks cannot use drm_dev_enter(). Instead that
 * commit sets &loonggpu_kms.gone under every modeset lock, and from then on no
 * commit passes its check and no connector is probed.
 */

#include <linux/aperture.h>
#include <linux/bitfield.h>
#include <linux/i2c.h>
#include <linux/pci.h>

#include <drm/drm_atomic_helper.h>
#include <drm/drm_fb_helper.h>
#include <drm/drm_managed.h>
#include <drm/drm_modeset_helper.h>
#include <drm/drm_print.h>
#include <drm/drm_probe_helper.h>
#include <drm/drm_vblank.h>

#include "compat.h"
#include "kms/fb.h"
#include "kms/kms.h"
#include "kms/output.h"
#include "kms/panel_power.h"
#include "kms/pipe.h"
#include "mem/bo.h"

#define MAX_FRAMEBUFFER_SIZE	16384

/* Waits for a frame, here and in the DRM core, give up after 100 ms. */
#define MIN_REFRESH_HZ		20
/* Each frame may interrupt. */
#define MAX_REFRESH_HZ		500

/* What no pipe can time. The limits of each chip are the CRTC's to check. */
static enum drm_mode_status kms_mode_valid(struct drm_device *drm,
					   const struct drm_display_mode *mode)
{
	if (mode->flags & DRM_MODE_FLAG_INTERLACE)
		return MODE_NO_INTERLACE;
	if (mode->flags & DRM_MODE_FLAG_DBLSCAN || mode->vscan > 1)
		return MODE_NO_DBLESCAN;
	if (mode->flags & (DRM_MODE_FLAG_DBLCLK | DRM_MODE_FLAG_CLKDIV2 | DRM_MODE_FLAG_3D_MASK))
		return MODE_BAD;
	if (mode->hsync_start == mode->hsync_end || mode->htotal > FIELD_MAX(LGPU_DC_HSYNC_END))
		return MODE_H_ILLEGAL;
	if (mode->vsync_start == mode->vsync_end || mode->vtotal > FIELD_MAX(LGPU_DC_VSYNC_END))
		return MODE_V_ILLEGAL;
	if (drm_mode_vrefresh(mode) < MIN_REFRESH_HZ || drm_mode_vrefresh(mode) > MAX_REFRESH_HZ)
		return MODE_VSYNC;

	return MODE_OK;
}

static int kms_atomic_check(struct drm_device *drm, struct drm_atomic_commit *state)
{
	return to_loonggpu(drm)->kms->gone ? -ENODEV : drm_atomic_helper_check(drm, state);
}

static const struct drm_mode_config_funcs mode_config_funcs = {
	.fb_create = loonggpu_fb_create,
	.mode_valid = kms_mode_valid,
	.atomic_check = kms_atomic_check,
	.atomic_commit = drm_atomic_helper_commit,
};

/* The default would wait for another vblank, even after a flip that has completed. */
static void kms_commit_tail(struct drm_atomic_commit *state)
{
	struct drm_device *drm = state->dev;

	drm_atomic_helper_commit_modeset_disables(drm, state);
	drm_atomic_helper_commit_planes(drm, state, 0);
	drm_atomic_helper_commit_modeset_enables(drm, state);
	drm_atomic_helper_commit_hw_done(state);
	drm_atomic_helper_wait_for_flip_done(drm, state);
	drm_atomic_helper_cleanup_planes(drm, state);
}

static const struct drm_mode_config_helper_funcs mode_config_helper_funcs = {
	.atomic_commit_tail = kms_commit_tail,
};

static void kms_stop_pipes(struct loonggpu_kms *kms)
{
	for (unsigned int pipe = 0; pipe < LGPU_DC_PIPES; pipe++) {
		loonggpu_pipe_stop(kms, pipe);
		loonggpu_cursor_hide(kms, pipe);
	}
}

static void kms_start_ddc(struct loonggpu_kms *kms)
{
	if (kms->i2c)
		loonggpu_ddc_i2c_start(kms->i2c);
	else
		loonggpu_ddc_gpio_start(kms);
}

/* Brings a controller with stopped pipes and reset links to the state that modesets expect. */
static void kms_start_hardware(struct loonggpu_kms *kms)
{
	struct loonggpu_output *output;

	loonggpu_dc_irq_switch(kms, LGPU_DC_INT_STATUS, false);

	loonggpu_for_each_output(kms, output) {
		loonggpu_panel_power_up(output);
		if (output->funcs->start)
			output->funcs->start(output);
	}
	loonggpu_dp_start(kms);

	kms_start_ddc(kms);

	for (unsigned int pipe = 0; pipe < LGPU_DC_PIPES; pipe++)
		loonggpu_pipe_set_metadata(kms, pipe, loonggpu_bo_gpu_address(kms->metadata));
}

static int kms_init_mode_config(struct loonggpu_kms *kms)
{
	struct drm_mode_config *config = &kms->drm->mode_config;
	int ret;

	ret = drmm_mode_config_init(kms->drm);
	if (ret)
		return ret;

	config->funcs = &mode_config_funcs;
	config->helper_private = &mode_config_helper_funcs;
	config->max_width = MAX_FRAMEBUFFER_SIZE;
	config->max_height = MAX_FRAMEBUFFER_SIZE;
	config->cursor_width = LOONGGPU_CURSOR_SIZE;
	config->cursor_height = LOONGGPU_CURSOR_SIZE;
	config->preferred_depth = 24;
	config->prefer_shadow = true;
	config->async_page_flip = true;

	for (unsigned int pipe = 0; !ret && pipe < LGPU_DC_PIPES; pipe++)
		ret = loonggpu_crtc_init(kms, pipe);

	ret = ret ?: loonggpu_outputs_init(kms) ?: drm_vblank_init(kms->drm, LGPU_DC_PIPES);
	if (ret)
		return ret;

	/* The console waits for a vblank at each blink, so the default 5 s would never run out. */
	kms->drm->vblank_disable_immediate = true;
	drm_mode_config_reset(kms->drm);
	return 0;
}

/* Creates all that probing a connector needs, and disturbs no picture. */
static int kms_init_probing(struct loonggpu_kms *kms)
{
	int ret;

	ret = kms->chip->ddc_controller ? loonggpu_ddc_i2c_init(kms) :
	      loonggpu_ddc_gpio_init(kms, 0) ?: loonggpu_ddc_gpio_init(kms, 1);
	ret = ret ?: kms_init_mode_config(kms) ?: loonggpu_dc_irq_init(kms);
	if (ret)
		return ret;

	kms_start_ddc(kms);

	for (unsigned int pipe = 0; !ret && pipe < LGPU_DC_PIPES; pipe++)
		if (kms->ddc[pipe])
			ret = devm_i2c_add_adapter(kms->drm->dev, kms->ddc[pipe]);
	return ret;
}

/**
 * loonggpu_kms_take_over() - Take the display from the firmware
 * @ldev: the device, whose video BIOS has been read and whose VRAM is still untouched
 *
 * Whatever can be known to stand in the way is found out first, so that the
 * firmware's console survives such a failure. If a built-in panel would go
 * dark, the firmware keeps the display, and &loonggpu_device.kms stays NULL.
 *
 * Return: 0 or a negative errno, -EPROBE_DEFER while a panel's driver is missing.
 */
int loonggpu_kms_take_over(struct loonggpu_device *ldev)
{
	struct loonggpu_kms *kms;
	int ret;

	if (!ldev->dc)
		return 0;

	kms = drmm_kzalloc(&ldev->drm, sizeof(*kms), GFP_KERNEL);
	if (!kms)
		return -ENOMEM;

	kms->ldev = ldev;
	kms->drm = &ldev->drm;
	kms->chipcfg = ldev->chipcfg;
	spin_lock_init(&kms->lock);

	if (pci_resource_len(ldev->dc, 0) < LGPU_DC_BAR_SIZE)
		return dev_err_probe(&ldev->dc->dev, -ENODEV, "BAR 0 is missing or too small\n");
	if (!ldev->dc->irq)
		return dev_err_probe(&ldev->dc->dev, -ENXIO, "the display has no interrupt\n");

	if (!devres_open_group(&ldev->dc->dev, kms, GFP_KERNEL))
		return -ENOMEM;

	kms->regs = devm_ioremap_resource(&ldev->dc->dev, pci_resource_n(ldev->dc, 0));
	if (IS_ERR(kms->regs))
		return PTR_ERR(kms->regs);

	ret = loonggpu_board_read(kms) ?: kms_init_probing(kms);
	if (ret)
		return ret;

	/* Nothing would look after the interrupt and the DDC buses, at suspend for one. */
	if (loonggpu_lit_panel_would_go_dark(kms)) {
		devres_release_group(&ldev->dc->dev, kms);
		return 0;
	}
	devres_remove_group(&ldev->dc->dev, kms);

	/* The firmware's framebuffer lies in VRAM, which is no BAR of this function. */
	ret = aperture_remove_conflicting_devices(ldev->vram.base, ldev->vram.size,
						  KBUILD_MODNAME) ?:
	      aperture_remove_conflicting_pci_devices(ldev->dc, KBUILD_MODNAME);
	if (ret)
		return ret;

	kms_stop_pipes(kms);
	loonggpu_dp_reset(kms);
	ldev->kms = kms;
	return 0;
}

/* The planes are older than the memory manager, and must let go of their buffers before it ends. */
static void kms_drop_states(struct drm_device *drm, void *unused)
{
	drm_mode_config_reset(drm);
}

/* Sets the display up, dark, once buffers are available. Managed resources undo it. */
int loonggpu_kms_init(struct loonggpu_device *ldev)
{
	struct loonggpu_kms *kms = ldev->kms;

	if (!kms)
		return 0;

	kms->metadata = loonggpu_bo_create_managed(ldev, LGPU_DC_META_SIZE, LGPU_DC_META_SIZE);
	if (IS_ERR(kms->metadata))
		return PTR_ERR(kms->metadata);

	kms_start_hardware(kms);
	return drmm_add_action_or_reset(kms->drm, kms_drop_states, NULL);
}

/* Starts watching for monitors and shows the console, once the device is registered. */
void loonggpu_kms_register(struct loonggpu_device *ldev)
{
	if (!ldev->kms)
		return;

	drm_kms_helper_poll_init(&ldev->drm);
	loonggpu_dc_hotplug_on(ldev->kms);
	drm_client_setup(&ldev->drm, NULL);
	loonggpu_dp_find_slow_sinks(ldev->kms);
}

/* A commit's own wait for these ends at a signal, and they would then outlive the registers. */
static void kms_wait_for_commits(struct loonggpu_kms *kms)
{
	for (unsigned int pipe = 0; pipe < LGPU_DC_PIPES; pipe++) {
		struct drm_crtc_commit *commit = kms->pipes[pipe]->crtc.state->commit;

		if (commit)
			wait_for_completion(&commit->cleanup_done);
	}
}

/*
 * Switches the display off for good, at unbind or shutdown, after
 * loonggpu_kms_register(). Waits for pending flips, and so for the fences that
 * they wait for.
 */
void loonggpu_kms_fini(struct loonggpu_device *ldev)
{
	struct loonggpu_kms *kms = ldev->kms;
	struct drm_device *drm = &ldev->drm;
	struct drm_modeset_acquire_ctx ctx;
	int ret;

	if (!kms || kms->gone)
		return;

	loonggpu_dc_hotplug_off(kms);
	drm_kms_helper_poll_fini(drm);

	DRM_MODESET_LOCK_ALL_BEGIN(drm, ctx, 0, ret);
	kms_wait_for_commits(kms);
	ret = drm_atomic_helper_disable_all(drm, &ctx);
	if (ret != -EDEADLK)
		kms->gone = true;
	DRM_MODESET_LOCK_ALL_END(drm, ctx, ret);

	/* Out of memory, say. The pipes must not go on fetching regardless. */
	if (ret) {
		drm_err(drm, "cannot switch the display off in order: %pe\n", ERR_PTR(ret));
		for (unsigned int pipe = 0; pipe < LGPU_DC_PIPES; pipe++) {
			drm_crtc_vblank_off(&kms->pipes[pipe]->crtc);
			loonggpu_pipe_mark_stopped(kms->pipes[pipe]);
		}
		kms_stop_pipes(kms);
	}
}

/*
 * Any monitor may have been swapped while no events were taken. A device tree's
 * panel cannot be, but its link may have failed to train meanwhile.
 */
static void kms_resume_hotplug(struct loonggpu_kms *kms)
{
	struct loonggpu_output *output;

	loonggpu_dc_hotplug_on(kms);
	loonggpu_for_each_output(kms, output) {
		if (output->wiring.panel)
			loonggpu_hotplug_recheck(output);
		else
			loonggpu_hotplug_event(output);
	}
}

/* Comes before VRAM is saved. After a failure the display is still on. */
int loonggpu_kms_suspend(struct loonggpu_device *ldev)
{
	int ret;

	if (!ldev->kms)
		return 0;

	loonggpu_dc_hotplug_off(ldev->kms);

	/* The console's update may be waiting for a vblank, and warns if its pipe stops first. */
#ifdef CONFIG_DRM_FBDEV_EMULATION
	if (ldev->drm.fb_helper) {
		drm_fb_helper_set_suspend_unlocked(ldev->drm.fb_helper, true);
		flush_work(&ldev->drm.fb_helper->damage_work);
	}
#endif

	ret = drm_mode_config_helper_suspend(&ldev->drm);
	if (ret)
		kms_resume_hotplug(ldev->kms);
	else
		loonggpu_dc_irq_switch(ldev->kms, LGPU_DC_INT_STATUS, false);
	return ret;
}

/* Comes after VRAM is restored, and takes the hardware in any state. */
int loonggpu_kms_resume(struct loonggpu_device *ldev)
{
	struct loonggpu_kms *kms = ldev->kms;
	int ret;

	if (!kms)
		return 0;

	kms_stop_pipes(kms);
	loonggpu_dp_reset(kms);
	kms_start_hardware(kms);
	ret = drm_mode_config_helper_resume(&ldev->drm);
	kms_resume_hotplug(kms);
	return ret;
}
