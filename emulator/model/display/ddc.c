// SPDX-License-Identifier: GPL-2.0-or-later
/* A monitor's I2C slaves: the EDID memory and HDMI's status and control channel (SCDC). */
#include "monitor.h"

#define DDC_SEGMENT		0x30
#define DDC_EDID		0x50
#define DDC_SCDC		0x54

#define SEGMENT_SIZE		256

#define SCDC_SINK_VERSION	0x01
#define SCDC_TMDS_CONFIG	0x20
#define   SCDC_SCRAMBLE		0x01
#define   SCDC_CLOCK_BY_40	0x02
#define SCDC_SCRAMBLER_STATUS	0x21

static bool has_slave(const struct lgm_monitor_spec *spec, uint8_t address)
{
	if (!spec->present)
		return false;
	if (address == DDC_EDID)
		return spec->edid_fault != LGM_EDID_NONE;
	if (address == DDC_SEGMENT)
		return spec->edid_size > SEGMENT_SIZE;
	return address == DDC_SCDC && spec->connector == LGM_CONNECTOR_HDMI && !spec->dvi &&
	       spec->screen.scdc;
}

bool lgm_ddc_start(struct lgm_monitor *monitor, uint8_t address, bool read)
{
	monitor->ddc.slave = has_slave(&monitor->spec, address) ? address : 0;
	if (address == DDC_EDID && monitor->ddc.misses) {
		monitor->ddc.misses--;
		monitor->ddc.slave = 0;
	}
	monitor->ddc.offset_next = !read;
	return monitor->ddc.slave;
}

bool lgm_ddc_write(struct lgm_monitor *monitor, uint8_t byte)
{
	bool is_offset = monitor->ddc.offset_next;

	monitor->ddc.offset_next = false;
	switch (monitor->ddc.slave) {
	case DDC_SEGMENT:
		if (byte >= LGM_DC_MAX_EDID / SEGMENT_SIZE)
			return false;
		monitor->ddc.edid_segment = byte;
		return true;
	case DDC_EDID:
		if (is_offset)
			monitor->ddc.edid_offset = byte;
		return is_offset;	/* the memory is write-protected */
	case DDC_SCDC:
		if (is_offset)
			monitor->ddc.scdc_offset = byte;
		else if (monitor->ddc.scdc_offset++ == SCDC_TMDS_CONFIG)
			monitor->ddc.tmds_config = byte & (SCDC_SCRAMBLE | SCDC_CLOCK_BY_40);
		return true;
	default:
		return false;
	}
}

static uint8_t scdc_read(const struct lgm_monitor *monitor, uint8_t offset)
{
	switch (offset) {
	case SCDC_SINK_VERSION:
		return 1;
	case SCDC_TMDS_CONFIG:
		return monitor->ddc.tmds_config;
	case SCDC_SCRAMBLER_STATUS:
		return monitor->ddc.tmds_config & SCDC_SCRAMBLE;
	default:
		return 0;
	}
}

uint8_t lgm_ddc_read(struct lgm_monitor *monitor)
{
	switch (monitor->ddc.slave) {
	case DDC_EDID:
		return monitor->edid[monitor->ddc.edid_segment * SEGMENT_SIZE +
				     monitor->ddc.edid_offset++];
	case DDC_SCDC:
		return scdc_read(monitor, monitor->ddc.scdc_offset++);
	default:
		return 0xff;
	}
}

void lgm_ddc_stop(struct lgm_monitor *monitor)
{
	monitor->ddc.slave = 0;
	monitor->ddc.edid_segment = 0;
}

bool lgm_ddc_expects_scrambling(const struct lgm_monitor *monitor)
{
	return monitor->ddc.tmds_config == (SCDC_SCRAMBLE | SCDC_CLOCK_BY_40);
}

bool lgm_ddc_expects_plain(const struct lgm_monitor *monitor)
{
	return !monitor->ddc.tmds_config;
}
