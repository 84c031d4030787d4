// SPDX-License-Identifier: GPL-2.0-or-later
/* The outputs: which monitor is plugged into each, and what it receives. */
#include <inttypes.h>

#include "state.h"

unsigned int lgm_dc_head_count(const struct lgm_dc *dc)
{
	return dc->chip->head_count;
}

const char *lgm_dc_head_name(const struct lgm_dc *dc, unsigned int head)
{
	return dc->chip->outputs[head].name;
}

struct lgm_monitor *lgm_dc_monitor_on(struct lgm_dc *dc, enum lgm_connector connector,
				      unsigned int unit)
{
	for (unsigned int head = 0; head < dc->chip->head_count; head++) {
		const struct lgm_dc_output *output = &dc->chip->outputs[head];

		if (output->connector == connector && output->unit == unit)
			return &dc->heads[head].monitor;
	}
	return NULL;
}

/* Where two monitors share a bus, the one on the later head answers. */
struct lgm_monitor *lgm_dc_monitor_on_bus(struct lgm_dc *dc, unsigned int bus)
{
	struct lgm_monitor *found = NULL;

	for (unsigned int head = 0; head < dc->chip->head_count; head++) {
		const struct lgm_dc_output *output = &dc->chip->outputs[head];
		struct lgm_monitor *monitor = &dc->heads[head].monitor;

		if (output->connector != LGM_CONNECTOR_DP && output->ddc_bus == bus &&
		    (!found || monitor->spec.present))
			found = monitor;
	}
	return found;
}

bool lgm_dc_set_monitor(struct lgm_dc *dc, unsigned int head, const char *description,
			struct lgm_dc_text *error)
{
	struct lgm_monitor_spec spec;
	struct lgm_monitor *monitor;

	if (head >= dc->chip->head_count)
		return lgm_dc_refuse(error, "the %s has only %u heads", dc->config.board->name,
				     dc->chip->head_count);
	if (!lgm_monitor_parse(&spec, dc->chip->outputs[head].connector, description, error))
		return false;
	spec.serial = head + 1;

	lgm_dc_catch_up(dc);
	monitor = &dc->heads[head].monitor;
	if (monitor->spec.present)
		lgm_dc_hotplug(dc, head, false);
	lgm_monitor_init(monitor, &spec);
	if (spec.present)
		lgm_dc_hotplug(dc, head, true);
	lgm_dc_settle(dc);
	return true;
}

static const char *signal_fault(struct lgm_dc *dc, unsigned int head,
				const struct lgm_timing *timing)
{
	const struct lgm_monitor *monitor = &dc->heads[head].monitor;
	const struct lgm_monitor_spec *spec = &monitor->spec;
	const struct lgm_dc_output *output = &dc->chip->outputs[head];
	const char *fault;

	if (!spec->present)
		return "no monitor is plugged in";

	fault = lgm_laptop_supply_fault(dc, monitor);
	if (!fault)
		fault = lgm_dc_pipe_fault(dc, output->pipe);
	if (!fault && output->connector == LGM_CONNECTOR_VGA && dc->vga_needs_hdmi &&
	    output->pipe < dc->chip->hdmi_blocks)
		fault = dc->chip->phy->fault(dc, output->pipe, timing->clock_hz);
	if (!fault && output->connector == LGM_CONNECTOR_HDMI)
		fault = lgm_dc_hdmi_fault(dc, output->unit, timing);
	if (!fault && output->connector == LGM_CONNECTOR_DP)
		fault = lgm_dc_dp_fault(dc, output->unit, timing);
	if (!fault && output->connector != LGM_CONNECTOR_DP && !lgm_axis_valid(&timing->v))
		fault = "vertical sync starts inside the picture";
	if (!fault)
		fault = lgm_converter_fault(dc, monitor, timing);
	if (!fault && !lgm_screen_shows(&spec->screen, timing))
		fault = "the mode is out of the monitor's range";
	return fault;
}

const char *lgm_dc_head_fault(struct lgm_dc *dc, unsigned int head)
{
	struct lgm_timing timing = lgm_dc_pipe_timing(dc, dc->chip->outputs[head].pipe);

	return signal_fault(dc, head, &timing);
}

static void describe_link(struct lgm_dc *dc, const struct lgm_dc_output *output,
			  struct lgm_dc_text *text)
{
	struct lgm_dp_lanes lanes;

	switch (output->connector) {
	case LGM_CONNECTOR_VGA:
		lgm_dc_print(text, "vga");
		break;
	case LGM_CONNECTOR_HDMI:
		lgm_dc_print(text, lgm_dc_hdmi_sends_packets(dc, output->unit) ? "hdmi" : "dvi");
		break;
	case LGM_CONNECTOR_DP:
		lanes = lgm_dc_dp_lanes(dc, output->unit);
		lgm_dc_print(text, "dp %ux%u Mbit/s", lanes.count,
			     lanes.rate * (LGM_DP_RATE_UNIT_HZ / 100000));
		break;
	}
}

void lgm_dc_get_signal(struct lgm_dc *dc, unsigned int head, struct lgm_dc_signal *signal)
{
	const struct lgm_dc_output *output = &dc->chip->outputs[head];
	struct lgm_timing timing;
	struct lgm_dc_text link;
	uint64_t millihertz;
	const char *fault;

	lgm_dc_catch_up(dc);
	lgm_dc_settle(dc);

	*signal = (struct lgm_dc_signal){ .dropouts = dc->hw.pipes[output->pipe].stops };
	timing = lgm_dc_pipe_timing(dc, output->pipe);
	fault = signal_fault(dc, head, &timing);
	if (fault) {
		lgm_dc_print(&signal->text, "none: %s", fault);
		return;
	}

	signal->width = timing.h.active;
	signal->height = timing.v.active;
	signal->has_avi = output->connector == LGM_CONNECTOR_HDMI &&
			  lgm_dc_hdmi_avi(dc, output->unit, signal->avi);
	millihertz = lgm_timing_millihertz(&timing);
	describe_link(dc, output, &link);
	lgm_dc_print(&signal->text, "%ux%u %" PRIu64 " kHz %" PRIu64 ".%03" PRIu64 " Hz %.32s",
		     signal->width, signal->height, (timing.clock_hz + 500) / 1000,
		     millihertz / 1000, millihertz % 1000, link.line);
}
