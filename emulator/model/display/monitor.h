/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is on the far end of the cable: a monitor, its DDC slaves and its DisplayPort sink. */
#ifndef LGM_DISPLAY_MONITOR_H
#define LGM_DISPLAY_MONITOR_H

#include "screen.h"

/* Above this clock HDMI is scrambled, and its clock lane runs at a quarter of the rate. */
#define LGM_HDMI_SCRAMBLE_HZ	340000000
/* DisplayPort link rates are DPCD codes: multiples of a 27 MHz symbol clock. */
#define LGM_DP_RATE_1_62	0x06
#define LGM_DP_RATE_2_7		0x0a
#define LGM_DP_RATE_5_4		0x14
#define LGM_DP_RATE_UNIT_HZ	27000000
#define LGM_DP_MAX_LANES	4

enum lgm_connector {
	LGM_CONNECTOR_VGA,
	LGM_CONNECTOR_HDMI,
	LGM_CONNECTOR_DP,
};

enum lgm_edid_fault {
	LGM_EDID_GOOD,
	LGM_EDID_NONE,
	LGM_EDID_BAD_CHECKSUM,
	LGM_EDID_BAD_HEADER,
	LGM_EDID_BAD_EXTENSION,
	LGM_EDID_NOISE,
	LGM_EDID_LATE,
};

struct lgm_monitor_spec {
	bool present;
	enum lgm_connector connector;
	unsigned int serial;
	struct lgm_screen screen;
	uint8_t edid[LGM_DC_MAX_EDID];		/* a real screen's; */
	size_t edid_size;			/* if there is none, one is made for @native */
	struct lgm_mode native;
	bool csw;				/* CSW's 2880x1800 panel */
	bool dvi;
	bool fixed_range;			/* the infoframe cannot choose its RGB range */
	enum lgm_edid_fault edid_fault;

	unsigned int dp_lanes, dp_rate;		/* what the sink announces */
	unsigned int dp_cable_rate;		/* the most that really trains */
	unsigned int dp_swing;			/* the least level that it can receive */
	bool dp_defers;				/* puts off every second I2C request */
	bool dp_old;				/* DPCD 1.1: needs full swing, and asks for less */
	bool dp_sleepy;				/* starts asleep, and has no EDID then */
	bool dp_strict;				/* refuses what the later vendor driver avoids */
};

/* What a DisplayPort source puts on the main link. */
struct lgm_dp_lanes {
	bool on;
	unsigned int rate, count;
	unsigned int pattern;			/* 1 to 3, or 0 */
	unsigned int swing;			/* level of the weakest lane, 0 to 3 */
};

struct lgm_monitor {
	struct lgm_monitor_spec spec;
	uint8_t edid[LGM_DC_MAX_EDID];

	struct {
		uint8_t slave;			/* 0 if none is addressed */
		bool offset_next;
		uint8_t edid_segment, edid_offset, scdc_offset;
		unsigned int misses;		/* requests for the EDID still to be refused */
		uint8_t tmds_config;
	} ddc;

	struct {
		uint8_t link_config[0x20];	/* DPCD 0x100 on */
		uint8_t power;
		bool clock_recovered, equalised;
		bool deferred, saw_pattern1;
		unsigned int misses;		/* AUX requests still to go unanswered */
	} dp;
};

/* monitor.c */
bool lgm_monitor_parse(struct lgm_monitor_spec *spec, enum lgm_connector connector,
		       const char *description, struct lgm_dc_text *error);
void lgm_monitor_init(struct lgm_monitor *monitor, const struct lgm_monitor_spec *spec);

/* edid.c */
void lgm_edid_make(uint8_t edid[LGM_DC_MAX_EDID], const struct lgm_monitor_spec *spec);

/* ddc.c: start and write return whether the slave acknowledged. */
bool lgm_ddc_start(struct lgm_monitor *monitor, uint8_t address, bool read);
bool lgm_ddc_write(struct lgm_monitor *monitor, uint8_t byte);
uint8_t lgm_ddc_read(struct lgm_monitor *monitor);
void lgm_ddc_stop(struct lgm_monitor *monitor);
/* The source has announced both scrambling and the slow clock lane; or neither. */
bool lgm_ddc_expects_scrambling(const struct lgm_monitor *monitor);
bool lgm_ddc_expects_plain(const struct lgm_monitor *monitor);

/* dp_sink.c */
uint8_t lgm_dpcd_read(const struct lgm_monitor *monitor, uint32_t address);
bool lgm_dpcd_takes_read(const struct lgm_monitor *monitor, uint32_t address, unsigned int size);
bool lgm_dpcd_write(struct lgm_monitor *monitor, uint32_t address, uint8_t value);
void lgm_dp_sink_receive(struct lgm_monitor *monitor, const struct lgm_dp_lanes *lanes);
bool lgm_dp_sink_awake(const struct lgm_monitor *monitor);
/* Why the sink shows no video, or NULL. */
const char *lgm_dp_sink_fault(const struct lgm_monitor *monitor);

#endif
