// SPDX-License-Identifier: GPL-2.0-or-later
/* The DisplayPort and eDP outputs of the 2K3000. */

#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/pci.h>

#include <drm/drm_edid.h>
#include <drm/drm_managed.h>
#include <drm/drm_panel.h>
#include <drm/drm_print.h>

#include "device.h"
#include "kms/bridge.h"
#include "kms/dp.h"
#include "params.h"

#define LINK_RESET_MS	100
#define LINK_ENABLE_MS	50
#define STEP_US		10000
#define WAKE_STEP_US	1000

#define LINK0_RUNNING	(LGPU_DP_LINK0_BASE | LGPU_DP_LINK0_ENABLE)

#define for_each_dp_output(kms, output)		\
	loonggpu_for_each_output(kms, output)	\
		for_each_if((output)->funcs->kind == LOONGGPU_OUTPUT_DP)

/**
 * struct loonggpu_dp - a DisplayPort output
 * @aux: its AUX channel
 * @loading: until loonggpu_dp_find_slow_sinks()
 * @present: a sink answered when last asked
 * @answered: one has at some time
 * @limits: what board and sink allow; with no sink, what the last one did
 * @failed_links: the links that did not train with this sink, by index
 * @edid_valid: @aux holds a sound EDID of this sink
 * @link_lock: keeps a read of the EDID and a commit from both working the link
 *
 * connection_mutex guards what is known about the sink, except @failed_links,
 * which commits change with atomic operations.
 */
struct loonggpu_dp {
	struct loonggpu_aux aux;
	bool loading;
	bool present;
	bool answered;
	struct loonggpu_dp_limits limits;
	unsigned long failed_links;
	bool edid_valid;
	struct mutex link_lock; /* see above */
};

static bool dp_read_caps(struct loonggpu_dp *dp, u8 dpcd[DP_RECEIVER_CAP_SIZE])
{
	memset(dpcd, 0, DP_RECEIVER_CAP_SIZE);
	return drm_dp_dpcd_read(&dp->aux.base, DP_DPCD_REV, dpcd, LOONGGPU_DPCD_READ_BYTES) > 0;
}

static void dp_read_limits(struct loonggpu_dp *dp, const struct loonggpu_wiring *wiring)
{
	u8 dpcd[DP_RECEIVER_CAP_SIZE];

	if (!dp_read_caps(dp, dpcd))
		return;

	/* An eDP 1.4 sink may give no rate here; training finds out what works. */
	dp->limits.rate = min_not_zero((unsigned int)drm_dp_max_link_rate(dpcd), wiring->dp_rate);
	dp->limits.lanes = min_not_zero((unsigned int)drm_dp_max_lane_count(dpcd),
					wiring->dp_lanes);
}

static bool dp_detect(struct loonggpu_output *output)
{
	bool replugged = atomic_xchg(&output->replugged, false);
	struct loonggpu_dp *dp = output->dp;
	bool was_present = dp->present;
	/* An empty port is only glanced at, in case an event was lost. */
	enum loonggpu_aux_patience patience = LOONGGPU_AUX_GLANCE;

	if (READ_ONCE(dp->loading) && output->connector.polled && !output->connector.force)
		patience = LOONGGPU_AUX_WAKE;
	else if (replugged || was_present)
		patience = LOONGGPU_AUX_WAIT;
	dp->present = loonggpu_aux_probe(&dp->aux, patience);
	dp->answered |= dp->present;

	if (replugged || dp->present != was_present) {
		dp->edid_valid = false;
		loonggpu_aux_forget_edid(&dp->aux);
		WRITE_ONCE(dp->failed_links, 0);
		if (dp->present)
			dp_read_limits(dp, &output->wiring);
	}

	return dp->present;
}

/* A connector that counts as connected anyway has not been through detection. */
void loonggpu_dp_catch_up(struct loonggpu_output *output)
{
	if (atomic_read(&output->replugged) || !output->dp->present)
		dp_detect(output);
}

/* Tells an empty socket from a panel that has no power just now. */
bool loonggpu_dp_never_answered(struct loonggpu_output *output)
{
	if (!output->dp->answered)
		dp_detect(output);
	return !output->dp->answered;
}

static void dp_send_pattern1(struct loonggpu_output *output)
{
	dc_update(output->kms, LGPU_DP_LINK0, output->unit, 0, LGPU_DP_LINK0_RESET);
	dc_write(output->kms, LGPU_DP_LINK0, output->unit, LINK0_RUNNING | LGPU_DP_LINK0_PATTERN1);
}

static void dp_wake_sink(struct loonggpu_output *output, unsigned int step_us)
{
	drm_dp_dpcd_writeb(output->aux, DP_SET_POWER, DP_SET_POWER_D3);
	fsleep(step_us);
	drm_dp_dpcd_writeb(output->aux, DP_SET_POWER, DP_SET_POWER_D0);
	fsleep(step_us);
}

/* In doubt it does, since what is done to a dark sink would put a picture out. */
static bool dp_sink_may_show_picture(struct loonggpu_output *output)
{
	u8 lanes = DP_LANE_CR_DONE, power = DP_SET_POWER_D0;

	drm_dp_dpcd_readb(output->aux, DP_LANE0_1_STATUS, &lanes);
	drm_dp_dpcd_readb(output->aux, DP_SET_POWER, &power);
	return lanes & DP_LANE_CR_DONE && (power & DP_SET_POWER_MASK) == DP_SET_POWER_D0;
}

/* A sleeping sink may give no EDID, and revision 0x01 reach none before pattern 1. */
static int dp_fetch_edid(struct loonggpu_output *output, u8 *copy)
{
	struct loonggpu_kms *kms = output->kms;
	bool dark, needs_pattern;
	u32 link0;
	int ret;

	guard(mutex)(&output->dp->link_lock);

	link0 = dc_read(kms, LGPU_DP_LINK0, output->unit);
	dark = !(link0 & LGPU_DP_LINK0_VIDEO) || !dp_sink_may_show_picture(output);
	needs_pattern = dark && kms->ldev->dc->revision == LOONGGPU_DP_REVISION_CA;

	if (needs_pattern)
		dp_send_pattern1(output);
	if (dark)
		dp_wake_sink(output, WAKE_STEP_US);

	loonggpu_aux_forget_edid(&output->dp->aux);
	ret = loonggpu_aux_read_edid(&output->dp->aux, copy);

	if (needs_pattern && link0 & LGPU_DP_LINK0_VIDEO)
		dc_write(kms, LGPU_DP_LINK0, output->unit, link0 & ~LGPU_DP_LINK0_RESET);
	return ret;
}

static const struct drm_edid *dp_read_edid(struct loonggpu_output *output)
{
	unsigned int bad_edids = output->connector.bad_edid_counter;
	struct loonggpu_dp *dp = output->dp;
	u8 copy[LOONGGPU_EDID_COPY_SIZE];
	const struct drm_edid *edid;

	loonggpu_dp_catch_up(output);
	if (!dp->present ||
	    (dp->edid_valid ? loonggpu_aux_read_edid(&dp->aux, copy) : dp_fetch_edid(output, copy)))
		return NULL;

	edid = loonggpu_edid_from_copy(output, copy);
	dp->edid_valid = edid && output->connector.bad_edid_counter == bad_edids;
	return edid;
}

static enum drm_mode_status dp_configure(struct loonggpu_output *output,
					 const struct drm_display_mode *mode,
					 struct loonggpu_signal *signal)
{
	struct loonggpu_dp_limits limits = output->dp->limits;
	bool found;

	limits.csw = output->model == drm_edid_encode_panel_id('C', 'S', 'W', 5209) &&
		     mode->hdisplay == 2880 && mode->vdisplay == 1800;
	if (limits.csw || !READ_ONCE(loonggpu_params.dp_hbr2))
		limits.rate = min(limits.rate, LOONGGPU_DP_HBR);

	limits.avoid = READ_ONCE(output->dp->failed_links);
	found = loonggpu_dp_link_find(mode, &limits, &signal->dp);

	/* A panel is never plugged in again and has no other mode, so it must get another try. */
	if (!found && limits.panel) {
		limits.avoid = 0;
		found = loonggpu_dp_link_find(mode, &limits, &signal->dp);
	}
	if (!found)
		return MODE_CLOCK_RANGE;

	signal->khz = signal->dp.pixel_khz;
	signal->vsync_lines = signal->dp.vsync_lines;
	signal->vsync_lead = signal->dp.vsync_lead;
	return MODE_OK;
}

static void dp_write_msa(struct loonggpu_output *output, u64 reg, u32 horizontal, u32 vertical)
{
	dc_write(output->kms, reg, output->unit,
		 FIELD_PREP(LGPU_DP_MSA_H, horizontal) | FIELD_PREP(LGPU_DP_MSA_V, vertical));
}

static void dp_set_stream(struct loonggpu_output *output, const struct drm_display_mode *mode,
			  const struct loonggpu_dp_link *link)
{
	struct loonggpu_kms *kms = output->kms;
	unsigned int port = output->unit;

	dc_update(kms, LGPU_DP_SDP0, port, 0, LGPU_DP_SDP0_STREAM);
	dp_write_msa(output, LGPU_DP_MSA_START, mode->htotal - mode->hsync_start,
		     mode->vtotal - mode->vsync_start);
	dp_write_msa(output, LGPU_DP_MSA_TOTAL, mode->htotal, mode->vtotal);
	dp_write_msa(output, LGPU_DP_MSA_ACTIVE, mode->hdisplay, mode->vdisplay);
	dp_write_msa(output, LGPU_DP_MSA_SYNC_WIDTH, mode->hsync_end - mode->hsync_start,
		     mode->vsync_end - mode->vsync_start);
	dc_write(kms, LGPU_DP_MSA_LOAD, port, LGPU_DP_MSA_LOAD_NOW);

	dc_update(kms, LGPU_DP_LINK1, port,
		  LGPU_DP_LINK1_RATE | LGPU_DP_LINK1_LANES | LGPU_DP_LINK1_DEPTH,
		  FIELD_PREP(LGPU_DP_LINK1_RATE, drm_dp_link_rate_to_bw_code(link->rate)) |
		  FIELD_PREP(LGPU_DP_LINK1_LANES, link->lanes) |
		  FIELD_PREP(LGPU_DP_LINK1_DEPTH, LGPU_DP_DEPTH_8BPC));
	dc_update(kms, LGPU_DP_LINK4, port, LGPU_DP_LINK4_TU_DATA,
		  FIELD_PREP(LGPU_DP_LINK4_TU_DATA, link->tu_data));
}

static void dp_train_link(struct loonggpu_output *output, const struct loonggpu_dp_link *link)
{
	struct loonggpu_dp *dp = output->dp;
	u8 dpcd[DP_RECEIVER_CAP_SIZE];
	int ret;

	/* With no sink the pipe runs all the same, and plugging one in trains the link. */
	if (!loonggpu_aux_probe(&dp->aux, LOONGGPU_AUX_WAIT) || !dp_read_caps(dp, dpcd))
		return;

	ret = loonggpu_dp_train(&dp->aux, link, dpcd);
	if (!ret)
		return;

	drm_notice(output->kms->drm, "%s: link training failed at %u x %u Mbit/s: %pe\n",
		   output->connector.name, link->lanes, link->rate / 100, ERR_PTR(ret));

	/* The recheck repeats the modeset, which chooses another link or finds none left. */
	if (!test_and_set_bit(link->index, &dp->failed_links))
		loonggpu_hotplug_recheck(output);
}

static int dp_prepare(struct loonggpu_output *output, const struct drm_display_mode *mode,
		      const struct loonggpu_signal *signal)
{
	struct loonggpu_kms *kms = output->kms;
	unsigned int port = output->unit;
	int ret;

	guard(mutex)(&output->dp->link_lock);

	/* The pipe is held in reset while its clock changes. */
	dc_update(kms, LGPU_DP_LINK0, port, LGPU_DP_LINK0_ENABLE, 0);
	dc_write(kms, LGPU_DC_CFG, output->pipe, 0);
	dc_update(kms, LGPU_DP_LINK0, port, 0, LGPU_DP_LINK0_ENABLE);

	ret = loonggpu_dp_phy_start(kms, port, &signal->dp, LOONGGPU_DP_SWING_FULL);
	if (ret)
		return ret;

	dp_set_stream(output, mode, &signal->dp);

	loonggpu_bridge_open_training(output);
	dp_send_pattern1(output);
	dp_train_link(output, &signal->dp);
	dc_write(kms, LGPU_DP_LINK0, port, LINK0_RUNNING | LGPU_DP_LINK0_VIDEO);
	return 0;
}

/* The PHY stays on, because AUX needs it. */
static void dp_disable(struct loonggpu_output *output)
{
	guard(mutex)(&output->dp->link_lock);

	drm_dp_dpcd_writeb(output->aux, DP_SET_POWER, DP_SET_POWER_D3);
}

static bool dp_in_step(struct loonggpu_output *output, const struct loonggpu_signal *signal)
{
	u8 status[DP_LINK_STATUS_SIZE];

	return drm_dp_dpcd_read_link_status(output->aux, status) >= 0 &&
	       drm_dp_channel_eq_ok(status, signal->dp.lanes);
}

/* Gets AUX going where no firmware has, and wakes the sink. */
static void dp_start_idle_phy(struct loonggpu_output *output)
{
	const struct loonggpu_dp_link idle = {
		.rate = LOONGGPU_DP_RBR,
		.lanes = 4,
		.divider = loonggpu_dp_divider(148500),
	};
	struct loonggpu_aux *aux = &output->dp->aux;

	if (loonggpu_dp_phy_start(output->kms, output->unit, &idle, LOONGGPU_DP_SWING_LEAST)) {
		drm_err(output->kms->drm, "%s: the PHY does not start\n", output->connector.name);
		return;
	}

	if (loonggpu_aux_probe(aux, LOONGGPU_AUX_GLANCE))
		dp_wake_sink(output, STEP_US);
}

static void dp_finish_start(struct loonggpu_output *output)
{
	struct drm_panel *panel = output->wiring.panel;
	struct loonggpu_kms *kms = output->kms;
	unsigned int port = output->unit;

	dc_update(kms, LGPU_DP_SDP5, port, LGPU_DP_SDP5_AUDIO, 0);
	dc_update(kms, LGPU_DP_SDP7, port, LGPU_DP_SDP7_AUDIO, 0);

	if (!loonggpu_dp_phy_running(kms, port))
		dp_start_idle_phy(output);

	if (kms->ldev->dc->revision == LOONGGPU_DP_REVISION_CA) {
		dp_send_pattern1(output);
		if (loonggpu_aux_probe(&output->dp->aux, LOONGGPU_AUX_GLANCE))
			dp_wake_sink(output, WAKE_STEP_US);
	}

	/* A panel answers only while it has power, so ask it once, before anyone else can. */
	if (panel && output->dp->loading) {
		drm_panel_prepare(panel);
		dp_detect(output);
		drm_panel_unprepare(panel);
	}
}

/* Lets the sink of a link that the firmware still runs be probed. */
void loonggpu_dp_share_with_firmware(struct loonggpu_output *output)
{
	loonggpu_aux_start(&output->dp->aux);
	dp_detect(output);
}

/* With every pipe stopped. Other work can fill the wait, which loonggpu_dp_start() ends. */
void loonggpu_dp_reset(struct loonggpu_kms *kms)
{
	struct loonggpu_output *output;

	for_each_dp_output(kms, output) {
		dc_update(kms, LGPU_DP_LINK0, output->unit, 0, LGPU_DP_LINK0_RESET);
		kms->dp_reset_end = ktime_add_ms(ktime_get(), LINK_RESET_MS);
	}
}

/* The ports go in step, to share the waits. */
void loonggpu_dp_start(struct loonggpu_kms *kms)
{
	s64 left_us = ktime_us_delta(kms->dp_reset_end, ktime_get());
	struct loonggpu_output *output;

	if (!kms->dp_reset_end)
		return;
	if (left_us > 0)
		fsleep(left_us);

	for_each_dp_output(kms, output) {
		loonggpu_aux_start(&output->dp->aux);
		dc_update(kms, LGPU_DP_LINK0, output->unit, LGPU_DP_LINK0_ENABLE, 0);
		dc_update(kms, LGPU_DP_LINK0, output->unit, 0, LGPU_DP_LINK0_ENABLE);
	}
	msleep(LINK_ENABLE_MS);

	for_each_dp_output(kms, output)
		dp_finish_start(output);
}

/* The load does not wait for a slow sink. One that it has missed comes as a hot-plug. */
void loonggpu_dp_find_slow_sinks(struct loonggpu_kms *kms)
{
	struct loonggpu_output *output;

	for_each_dp_output(kms, output) {
		WRITE_ONCE(output->dp->loading, false);
		if (!output->wiring.panel && !READ_ONCE(output->dp->present))
			loonggpu_hotplug_event(output);
	}
}

static int dp_init(struct loonggpu_output *output)
{
	struct loonggpu_dp *dp = drmm_kzalloc(output->kms->drm, sizeof(*dp), GFP_KERNEL);

	if (!dp)
		return -ENOMEM;

	loonggpu_aux_init(&dp->aux, output->kms, output->unit);
	dp->loading = true;
	dp->limits.rate = output->wiring.dp_rate;
	dp->limits.lanes = output->wiring.dp_lanes;
	dp->limits.panel = loonggpu_output_is_built_in(output);
	output->dp = dp;
	output->aux = &dp->aux.base;
	return drmm_mutex_init(output->kms->drm, &dp->link_lock);
}

const struct loonggpu_output_funcs loonggpu_dp_funcs = {
	.kind = LOONGGPU_OUTPUT_DP,
	.init = dp_init,
	.detect = dp_detect,
	.read_edid = dp_read_edid,
	.configure = dp_configure,
	.prepare = dp_prepare,
	.disable = dp_disable,
	.in_step = dp_in_step,
};
