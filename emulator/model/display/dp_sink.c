// SPDX-License-Identifier: GPL-2.0-or-later
/* A DisplayPort 1.2 or 1.1 sink: its configuration data (DPCD) and its half of link training. */
#include "monitor.h"

#define DPCD_REVISION		0x000
#define DPCD_MAX_RATE		0x001
#define DPCD_MAX_LANES		0x002
#define   DPCD_TPS3		0x40
#define   DPCD_ENHANCED		0x80
#define DPCD_MAX_DOWNSPREAD	0x003
#define DPCD_CODING		0x006
#define DPCD_LINK_CONFIG	0x100
#define DPCD_RATE		0x100
#define DPCD_LANES		0x101
#define   DPCD_LANE_COUNT	0x1f
#define   DPCD_POST_ADJUST	0x20
#define DPCD_PATTERN		0x102
#define   DPCD_PATTERN_NUMBER	0x03
#define DPCD_LANE0_LEVELS	0x103
#define   DPCD_SWING		0x03
#define DPCD_MST_CONTROL	0x111
#define DPCD_SINK_COUNT		0x200
#define DPCD_IRQ_VECTOR		0x201
#define DPCD_LANE01_STATUS	0x202
#define DPCD_LANE23_STATUS	0x203
#define   DPCD_CLOCK_RECOVERED	0x1
#define   DPCD_EQUALISED_LOCKED	0x6
#define DPCD_ALIGN_STATUS	0x204
#define DPCD_LANE01_REQUEST	0x206
#define DPCD_LANE23_REQUEST	0x207
#define DPCD_POWER		0x600
#define   DPCD_POWER_STATE	0x07
#define   DPCD_POWER_ON		0x01

#define FULL_SWING		3
#define STRICT_READ_BYTES	6
#define STRICT_STATUS_BYTES	2

static uint8_t config(const struct lgm_monitor *monitor, uint32_t address)
{
	return monitor->dp.link_config[address - DPCD_LINK_CONFIG];
}

static bool is_config(const struct lgm_monitor *monitor, uint32_t address)
{
	return address - DPCD_LINK_CONFIG < sizeof(monitor->dp.link_config);
}

static unsigned int lane_count(const struct lgm_monitor *monitor)
{
	return config(monitor, DPCD_LANES) & DPCD_LANE_COUNT;
}

static uint8_t lane_status(const struct lgm_monitor *monitor, unsigned int lane)
{
	if (lane >= lane_count(monitor))
		return 0;
	return (monitor->dp.clock_recovered ? DPCD_CLOCK_RECOVERED : 0) |
	       (monitor->dp.equalised ? DPCD_EQUALISED_LOCKED : 0);
}

uint8_t lgm_dpcd_read(const struct lgm_monitor *monitor, uint32_t address)
{
	if (is_config(monitor, address))
		return config(monitor, address);

	switch (address) {
	case DPCD_REVISION:
		return monitor->spec.dp_old ? 0x11 : 0x12;
	case DPCD_MAX_RATE:
		return monitor->spec.dp_rate;
	case DPCD_MAX_LANES:
		return monitor->spec.dp_lanes | DPCD_ENHANCED |
		       (monitor->spec.dp_old ? 0 : DPCD_TPS3);
	case DPCD_MAX_DOWNSPREAD:
	case DPCD_CODING:
	case DPCD_SINK_COUNT:
		return 1;
	case DPCD_LANE01_STATUS:
		return lane_status(monitor, 0) | lane_status(monitor, 1) << 4;
	case DPCD_LANE23_STATUS:
		return lane_status(monitor, 2) | lane_status(monitor, 3) << 4;
	case DPCD_ALIGN_STATUS:
		return monitor->dp.equalised;
	case DPCD_LANE01_REQUEST:
	case DPCD_LANE23_REQUEST:
		return monitor->spec.dp_swing | monitor->spec.dp_swing << 4;
	case DPCD_POWER:
		return monitor->dp.power;
	default:
		return 0;
	}
}

bool lgm_dpcd_takes_read(const struct lgm_monitor *monitor, uint32_t address, unsigned int size)
{
	bool status = address >= DPCD_LANE01_STATUS && address <= DPCD_LANE23_REQUEST;

	return !monitor->spec.dp_strict ||
	       size <= (status ? STRICT_STATUS_BYTES : STRICT_READ_BYTES);
}

bool lgm_dpcd_write(struct lgm_monitor *monitor, uint32_t address, uint8_t value)
{
	if (address == DPCD_MST_CONTROL && (monitor->spec.dp_strict || monitor->spec.dp_old))
		return false;

	if (is_config(monitor, address))
		monitor->dp.link_config[address - DPCD_LINK_CONFIG] = value;
	else if (address == DPCD_POWER)
		monitor->dp.power = value & DPCD_POWER_STATE;
	else
		return address == DPCD_IRQ_VECTOR;
	return true;
}

static bool can_receive(const struct lgm_monitor *monitor, const struct lgm_dp_lanes *lanes)
{
	const struct lgm_monitor_spec *spec = &monitor->spec;

	return lanes->on && lanes->swing >= (spec->dp_old ? FULL_SWING : spec->dp_swing) &&
	       lanes->rate == config(monitor, DPCD_RATE) && lanes->count == lane_count(monitor) &&
	       lanes->rate <= spec->dp_rate && lanes->rate <= spec->dp_cable_rate &&
	       lanes->count <= spec->dp_lanes;
}

static bool levels_announced(const struct lgm_monitor *monitor, unsigned int lanes)
{
	for (unsigned int lane = 0; lane < lanes; lane++) {
		uint8_t levels = config(monitor, DPCD_LANE0_LEVELS + lane);

		if ((levels & DPCD_SWING) < monitor->spec.dp_swing)
			return false;
	}
	return true;
}

/* A lock is gained only while both ends agree on the pattern, and lasts while the signal does. */
void lgm_dp_sink_receive(struct lgm_monitor *monitor, const struct lgm_dp_lanes *lanes)
{
	unsigned int pattern = config(monitor, DPCD_PATTERN) & DPCD_PATTERN_NUMBER;

	monitor->dp.saw_pattern1 |= lanes->on && lanes->pattern == 1;
	if (!can_receive(monitor, lanes)) {
		monitor->dp.clock_recovered = false;
		monitor->dp.equalised = false;
		return;
	}
	if (!pattern || pattern != lanes->pattern || !lgm_dp_sink_awake(monitor))
		return;

	if (pattern == 1) {
		monitor->dp.clock_recovered = levels_announced(monitor, lanes->count);
		monitor->dp.equalised = false;
	} else {
		monitor->dp.equalised = monitor->dp.clock_recovered;
	}
}

bool lgm_dp_sink_awake(const struct lgm_monitor *monitor)
{
	return monitor->dp.power == DPCD_POWER_ON;
}

const char *lgm_dp_sink_fault(const struct lgm_monitor *monitor)
{
	if (!lgm_dp_sink_awake(monitor))
		return "the DP sink is powered down";
	if (!monitor->dp.clock_recovered)
		return "the DP sink has not recovered the clock";
	if (!monitor->dp.equalised)
		return "the DP link is not equalised";
	if (config(monitor, DPCD_PATTERN) & DPCD_PATTERN_NUMBER)
		return "the DP sink is still in training";
	if (monitor->spec.dp_strict && (config(monitor, DPCD_LANES) & DPCD_POST_ADJUST))
		return "the DP sink waits for the adjustment that it was promised";
	return NULL;
}
