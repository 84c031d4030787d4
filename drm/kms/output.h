/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_OUTPUT_H
#define LOONGGPU_KMS_OUTPUT_H

#include <linux/workqueue.h>

#include <drm/drm_connector.h>
#include <drm/drm_encoder.h>
#include <drm/drm_modes.h>

#include "compat.h"
#include "kms/display.h"
#include "kms/signal.h"
#include "kms/vbios.h"

/* As much of an EDID as the video BIOS holds, and as can be read over AUX. */
#define LOONGGPU_EDID_COPY_SIZE	LGPU_VBIOS_CONNECTOR_EDID_SIZE

struct drm_crtc_state;
struct drm_dp_aux;
struct drm_panel;
struct loonggpu_bridge;
struct loonggpu_dp;
struct loonggpu_panel_power;

enum loonggpu_output_kind {
	LOONGGPU_OUTPUT_VGA,
	LOONGGPU_OUTPUT_HDMI,
	LOONGGPU_OUTPUT_DP,
};

/**
 * struct loonggpu_output_funcs - a kind of output. Only @detect is mandatory.
 * @kind: which signal it sends
 * @needs_chipcfg: its clock is set through the chip configuration block
 * @init: allocates its software state
 * @start: sets the hardware up, at load and at resume, with every pipe stopped
 * @detect: whether a monitor is attached
 * @read_edid: reads that monitor's EDID, if not over the pipe's DDC bus
 * @configure: fills in its part of a signal, or says why it cannot send the mode
 * @prepare: starts its clock; the pipe is still stopped
 * @enable: starts sending; the pipe runs
 * @disable: undoes @prepare, even a failed one, and @enable; the pipe is stopped
 * @in_step: after a hot-plug event, whether the monitor takes the running signal as it is
 */
struct loonggpu_output_funcs {
	enum loonggpu_output_kind kind;
	bool needs_chipcfg;
	int (*init)(struct loonggpu_output *output);
	void (*start)(struct loonggpu_output *output);
	bool (*detect)(struct loonggpu_output *output);
	const struct drm_edid *(*read_edid)(struct loonggpu_output *output);
	enum drm_mode_status (*configure)(struct loonggpu_output *output,
					  const struct drm_display_mode *mode,
					  struct loonggpu_signal *signal);
	int (*prepare)(struct loonggpu_output *output, const struct drm_display_mode *mode,
		       const struct loonggpu_signal *signal);
	void (*enable)(struct loonggpu_output *output);
	void (*disable)(struct loonggpu_output *output);
	bool (*in_step)(struct loonggpu_output *output, const struct loonggpu_signal *signal);
};

/**
 * struct loonggpu_wiring - what the board attaches to an output
 * @connector_type: a DRM connector type
 * @hotplug: how to tell that a monitor is attached
 * @table: the video BIOS's description, if that is where this came from
 * @bridge: the external chip that @table names, or NULL
 * @panel: the device tree's panel, if it has one
 * @dp_lanes: how many DisplayPort lanes are wired
 * @dp_rate: the fastest symbol clock they bear, in kHz
 */
struct loonggpu_wiring {
	int connector_type;
	enum lgpu_vbios_hotplug hotplug;
	const struct loonggpu_vbios_link *table;
	const struct loonggpu_bridge *bridge;
	struct drm_panel *panel;
	unsigned int dp_lanes;
	unsigned int dp_rate;
};

/**
 * struct loonggpu_native_mode - the mode that a screen prefers, or zeros
 * @width: in pixels
 * @height: in lines
 * @khz: its pixel clock
 */
struct loonggpu_native_mode {
	unsigned int width;
	unsigned int height;
	unsigned int khz;
};

/**
 * struct loonggpu_output - one physical output
 * @connector: as user space sees it
 * @encoder: likewise
 * @kms: the controller
 * @funcs: its kind
 * @pipe: the pipe that feeds it
 * @unit: the index of its registers
 * @wiring: what the board attaches to it
 * @panel_power: switches what the video BIOS describes on it
 * @dp: state of a DisplayPort output
 * @aux: its AUX channel
 * @late_vsync: the monitor needs &loonggpu_signal.late_vsync. Under connection_mutex.
 * @own_mode: what the monitor prefers when it is alone, or zeros. Under mode_config.mutex.
 * @model: its EDID's maker and product, as drm_edid_encode_panel_id(). Under connection_mutex.
 * @native: its own mode, whether or not that can be sent. Under mode_config.mutex.
 * @timing_unknown: it is built in, and nothing gives its mode. Under connection_mutex.
 * @kept_edid: what a built-in panel last gave, or NULL. Under connection_mutex.
 * @kept_edid_sound: that was undamaged, so the panel is not asked again. Under connection_mutex.
 * @echoes_power: it is built in, and its hot-plug line follows a supply that this driver switches
 * @replugged: what is known about the monitor is out of date
 * @hotplug_work: looks at the monitor again and tells user space
 */
struct loonggpu_output {
	struct drm_connector connector;
	struct drm_encoder encoder;
	struct loonggpu_kms *kms;
	const struct loonggpu_output_funcs *funcs;
	unsigned int pipe;
	unsigned int unit;
	struct loonggpu_wiring wiring;
	struct loonggpu_panel_power *panel_power;
	struct loonggpu_dp *dp;
	struct drm_dp_aux *aux;
	bool late_vsync;
	struct drm_display_mode own_mode;
	u32 model;
	struct loonggpu_native_mode native;
	bool timing_unknown;
	const struct drm_edid *kept_edid;
	bool kept_edid_sound;
	bool echoes_power;
	atomic_t replugged;
	struct delayed_work hotplug_work;
};

static inline struct loonggpu_output *to_loonggpu_output(struct drm_connector *connector)
{
	return container_of(connector, struct loonggpu_output, connector);
}

/* Whether its screen is part of the machine, with or without a converter in between. */
static inline bool loonggpu_output_is_built_in(const struct loonggpu_output *output)
{
	return output->wiring.panel || output->wiring.connector_type == DRM_MODE_CONNECTOR_eDP ||
	       output->wiring.connector_type == DRM_MODE_CONNECTOR_LVDS;
}

/* Visits the outputs that the board has, in the chip's order. */
#define loonggpu_for_each_output(kms, output)						\
	for (unsigned int __i = 0; __i < LOONGGPU_MAX_OUTPUTS; __i++)			\
		for_each_if(((output) = (kms)->outputs[__i]))

extern const struct loonggpu_output_funcs loonggpu_dp_funcs;
extern const struct loonggpu_output_funcs loonggpu_hdmi_2k3000_funcs;
extern const struct loonggpu_output_funcs loonggpu_hdmi_7a2000_funcs;
extern const struct loonggpu_output_funcs loonggpu_vga_7a2000_funcs;
extern const struct loonggpu_output_funcs loonggpu_vga_funcs;

/* output.c */
int loonggpu_outputs_init(struct loonggpu_kms *kms);
bool loonggpu_vga_detect(struct loonggpu_output *output);
enum drm_mode_status loonggpu_output_configure(struct loonggpu_output *output,
					       const struct drm_display_mode *mode,
					       struct loonggpu_signal *signal);

/* audio_jack.c */
int loonggpu_audio_jack_init(struct loonggpu_output *output);
void loonggpu_audio_jack_update(struct loonggpu_output *output);

/* hdmi.c, for the two PHYs */
void loonggpu_hdmi_reset_link(struct loonggpu_output *output);
void loonggpu_hdmi_set_zone(struct loonggpu_output *output);
bool loonggpu_hdmi_detect(struct loonggpu_output *output);
int loonggpu_hdmi_check_range(struct drm_connector *connector, struct drm_atomic_commit *state);
bool loonggpu_hdmi_wants_limited_range(const struct drm_crtc_state *crtc_state);
enum drm_mode_status loonggpu_hdmi_configure(struct loonggpu_output *output,
					     const struct drm_display_mode *mode,
					     struct loonggpu_signal *signal);
void loonggpu_hdmi_set_packets(struct loonggpu_output *output,
			       const struct loonggpu_hdmi_signal *hdmi);
bool loonggpu_hdmi_in_step(struct loonggpu_output *output, const struct loonggpu_signal *signal);

/* lit_panel.c */
bool loonggpu_lit_panel_would_go_dark(struct loonggpu_kms *kms);

/* modes.c */
int loonggpu_modes_init(struct loonggpu_output *output);
const struct drm_edid *loonggpu_edid_from_copy(struct loonggpu_output *output, const u8 *copy);
int loonggpu_modes_get(struct drm_connector *connector);
int loonggpu_modes_fill(struct drm_connector *connector, u32 max_width, u32 max_height);

/* hotplug.c */
void loonggpu_hotplug_init(struct loonggpu_output *output);
void loonggpu_hotplug_recheck(struct loonggpu_output *output);
void loonggpu_hotplug_event(struct loonggpu_output *output);

/* mirror.c */
int loonggpu_mirror_init(struct loonggpu_pipe *pipe);
struct loonggpu_output *loonggpu_mirror_partner(const struct loonggpu_output *output);
void loonggpu_mirror_probed(struct loonggpu_output *output);
u32 loonggpu_mirror_choose(const struct drm_crtc_state *crtc_state);

/* dp.c */
void loonggpu_dp_catch_up(struct loonggpu_output *output);
bool loonggpu_dp_never_answered(struct loonggpu_output *output);
void loonggpu_dp_share_with_firmware(struct loonggpu_output *output);
void loonggpu_dp_reset(struct loonggpu_kms *kms);
void loonggpu_dp_start(struct loonggpu_kms *kms);
void loonggpu_dp_find_slow_sinks(struct loonggpu_kms *kms);

#endif
