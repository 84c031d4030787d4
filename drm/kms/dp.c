// SPDX-License-Identifier: GPL-2.0-or-later
/* The DisplayPort and eDP outputs of the 2K3000. */

#include <linux/bitfield.h>
#include <linux/delay.h>

#include <drm/drm_managed.h>
#include <drm/drm_panel.h>
#include <drm/drm_print.h>

#include "kms/dp.h"

#define LINK_RESET_MS	100
#define LINK_ENABLE_MS	50
#define STEP_US		10000

#define for_each_dp_output(kms, output)		\
	loonggpu_for_each_output(kms, output)	\
		for_each_if((output)->funcs->kind == LOONGGPU_OUTPUT_DP)

/**
 * struct loonggpu_dp - a DisplayPort output
 * @aux: its AUX channel
 * @loading: until loonggpu_dp_find_slow_sinks()
 * @present: a sink answered when last asked
 * @limits: what board and sink allow; with no sink, what the last one did
 * @failed_links: the links that did not train with this sink, by index
 * @edid_valid: @edid is this sink's
 * @edid: kept, because reading it takes a third of a second
 *
 * connection_mutex guards what is known about the sink, except @failed_links,
 * which commits change with atomic operations.
 */
struct loonggpu_dp {
	struct loonggpu_aux aux;
	bool loading;
	bool present;
	struct loonggpu_dp_limits limits;
	unsigned long failed_links;
	bool edid_valid;
	u8 edid[LOONGGPU_EDID_COPY_SIZE];
};

static bool read_caps(struct loonggpu_dp *dp, u8 dpcd[DP_RECEIVER_CAP_SIZE])
{
	return drm_dp_dpcd_read(&dp->aux.base, DP_DPCD_REV, dpcd, DP_RECEIVER_CAP_SIZE) > 0;
}

static void read_limits(struct loonggpu_dp *dp, const struct loonggpu_wiring *wiring)
{
	u8 dpcd[DP_RECEIVER_CAP_SIZE];

	if (!read_caps(dp, dpcd))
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

	if (replugged || dp->present != was_present) {
		dp->edid_valid = false;
		WRITE_ONCE(dp->failed_links, 0);
		if (dp->present)
			read_limits(dp, &output->wiring);
	}

	return dp->present;
}

static const struct drm_edid *dp_read_edid(struct loonggpu_output *output)
{
	struct loonggpu_dp *dp = output->dp;
	const struct drm_edid *edid;

	/* A connector that counts as connected anyway has not been through detection. */
	if (atomic_read(&output->replugged))
		dp_detect(output);

	if (!dp->edid_valid && (!dp->present || loonggpu_aux_read_edid(&dp->aux, dp->edid)))
		return NULL;

	edid = loonggpu_edid_from_copy(output, dp->edid);
	dp->edid_valid = edid;
	return edid;
}

static enum drm_mode_status dp_configure(struct loonggpu_output *output,
					 const struct drm_display_mode *mode,
					 struct loonggpu_signal *signal)
{
	struct loonggpu_dp_limits untried = output->dp->limits;

	/* When every link that would do has failed, one of them is still the best hope. */
	untried.avoid = READ_ONCE(output->dp->failed_links);
	if (!loonggpu_dp_link_find(mode, &untried, &signal->dp) &&
	    !loonggpu_dp_link_find(mode, &output->dp->limits, &signal->dp))
		return MODE_CLOCK_RANGE;

	signal->khz = signal->dp.pixel_khz;
	signal->vsync_lines = signal->dp.vsync_lines;
	return MODE_OK;
}

static void write_msa(struct loonggpu_output *output, u64 reg, u32 horizontal, u32 vertical)
{
	dc_write(output->kms, reg, output->unit,
		 FIELD_PREP(LGPU_DP_MSA_H, horizontal) | FIELD_PREP(LGPU_DP_MSA_V, vertical));
}

static void set_stream(struct loonggpu_output *output, const struct drm_display_mode *mode,
		       const struct loonggpu_dp_link *link)
{
	struct loonggpu_kms *kms = output->kms;
	unsigned int port = output->unit;

	dc_update(kms, LGPU_DP_SDP0, port, 0, LGPU_DP_SDP0_STREAM);
	write_msa(output, LGPU_DP_MSA_START, mode->htotal - mode->hsync_start,
		  mode->vtotal - mode->vsync_start);
	write_msa(output, LGPU_DP_MSA_TOTAL, mode->htotal, mode->vtotal);
	write_msa(output, LGPU_DP_MSA_ACTIVE, mode->hdisplay, mode->vdisplay);
	write_msa(output, LGPU_DP_MSA_SYNC_WIDTH, mode->hsync_end - mode->hsync_start,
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

static void train(struct loonggpu_output *output, const struct loonggpu_dp_link *link)
{
	struct loonggpu_dp *dp = output->dp;
	u8 dpcd[DP_RECEIVER_CAP_SIZE];
	int ret;

	/* With no sink the pipe runs all the same, and plugging one in trains the link. */
	if (!loonggpu_aux_probe(&dp->aux, LOONGGPU_AUX_WAIT) || !read_caps(dp, dpcd))
		return;

	ret = loonggpu_dp_train(&dp->aux, link, dpcd);
	if (!ret)
		return;

	drm_notice(output->kms->drm, "%s: link training failed at %u x %u Mbit/s: %pe\n",
		   output->connector.name, link->lanes, link->rate / 100, ERR_PTR(ret));

	/* The recheck repeats the modeset, which then chooses another link. */
	if (!test_and_set_bit(link->index, &dp->failed_links))
		loonggpu_hotplug_recheck(output);
}

static int dp_prepare(struct loonggpu_output *output, const struct drm_display_mode *mode,
		      const struct loonggpu_signal *signal)
{
	const u32 running = LGPU_DP_LINK0_BASE | LGPU_DP_LINK0_ENABLE;
	struct loonggpu_kms *kms = output->kms;
	unsigned int port = output->unit;
	int ret;

	/* The pipe is held in reset while its clock changes. */
	dc_update(kms, LGPU_DP_LINK0, port, LGPU_DP_LINK0_ENABLE, 0);
	dc_write(kms, LGPU_DC_CFG, output->pipe, 0);
	dc_update(kms, LGPU_DP_LINK0, port, 0, LGPU_DP_LINK0_ENABLE);

	ret = loonggpu_dp_phy_start(kms, port, &signal->dp, LOONGGPU_DP_SWING_FULL);
	if (ret)
		return ret;

	set_stream(output, mode, &signal->dp);

	dc_update(kms, LGPU_DP_LINK0, port, 0, LGPU_DP_LINK0_RESET);
	dc_write(kms, LGPU_DP_LINK0, port, running | LGPU_DP_LINK0_PATTERN1);
	train(output, &signal->dp);
	dc_write(kms, LGPU_DP_LINK0, port, running | LGPU_DP_LINK0_VIDEO);
	return 0;
}

/* The PHY stays on, because AUX needs it. */
static void dp_disable(struct loonggpu_output *output)
{
	drm_dp_dpcd_writeb(output->aux, DP_SET_POWER, DP_SET_POWER_D3);
}

static bool dp_in_step(struct loonggpu_output *output, const struct loonggpu_signal *signal)
{
	u8 status[DP_LINK_STATUS_SIZE];

	return drm_dp_dpcd_read_link_status(output->aux, status) >= 0 &&
	       drm_dp_channel_eq_ok(status, signal->dp.lanes);
}

/* Gets AUX going where no firmware has, and wakes the sink. */
static void start_idle_phy(struct loonggpu_output *output)
{
	static const struct loonggpu_dp_link idle = {
		.rate = LOONGGPU_DP_RBR,
		.lanes = 4,
		.pixel_khz = 148500,
	};
	struct loonggpu_aux *aux = &output->dp->aux;

	if (loonggpu_dp_phy_start(output->kms, output->unit, &idle, LOONGGPU_DP_SWING_LEAST)) {
		drm_err(output->kms->drm, "%s: the PHY does not start\n", output->connector.name);
		return;
	}

	if (!loonggpu_aux_probe(aux, LOONGGPU_AUX_GLANCE))
		return;

	drm_dp_dpcd_writeb(&aux->base, DP_SET_POWER, DP_SET_POWER_D3);
	fsleep(STEP_US);
	drm_dp_dpcd_writeb(&aux->base, DP_SET_POWER, DP_SET_POWER_D0);
	fsleep(STEP_US);
}

static void finish_start(struct loonggpu_output *output)
{
	struct drm_panel *panel = output->wiring.panel;
	struct loonggpu_kms *kms = output->kms;
	unsigned int port = output->unit;

	dc_update(kms, LGPU_DP_SDP5, port, LGPU_DP_SDP5_AUDIO, 0);
	dc_update(kms, LGPU_DP_SDP7, port, LGPU_DP_SDP7_AUDIO, 0);

	if (!loonggpu_dp_phy_running(kms, port))
		start_idle_phy(output);

	/* A panel answers only while it has power, so ask it once, before anyone else can. */
	if (panel && output->dp->loading) {
		drm_panel_prepare(panel);
		dp_detect(output);
		drm_panel_unprepare(panel);
	}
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
		dc_update(kms, LGPU_DP_LINK0, output->unit, 0, LGPU_DP_LINK0_ENABLE);
	}
	msleep(LINK_ENABLE_MS);

	for_each_dp_output(kms, output)
		finish_start(output);
}

/* The load does not wait for a slow sink. One that it has missed comes as a hot-plug. */
void loonggpu_dp_find_slow_sinks(struct loonggpu_kms *kms)
{
	struct loonggpu_output *output;

	for_each_dp_output(kms, output) {
		WRITE_ONCE(output->dp->loading, false);
		if (output->connector.polled && !READ_ONCE(output->dp->present))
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
	dp->limits.panel = output->wiring.connector_type == DRM_MODE_CONNECTOR_eDP;
	output->dp = dp;
	output->aux = &dp->aux.base;
	return 0;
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
