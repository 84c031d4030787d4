/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A display controller with a clock that the test winds, and the register
 * sequences of a small driver. The tests give offsets and values as plain
 * numbers, so that they check the headers in drm/hw too.
 */
#ifndef LGM_DISPLAY_TESTS_BENCH_H
#define LGM_DISPLAY_TESTS_BENCH_H

#include <glib.h>

#include "loonggpu-model/dc.h"

#define VRAM_BASE	0xe0020000000ULL
#define VRAM_SIZE	(16U << 20)
#define MS		1000000ULL

/* Layout B offsets of pipe 0; pipe_reg() translates. */
enum pipe_reg {
	CFG = 0x00, FB0_LO = 0x04, FB1_LO = 0x08, FB0_HI = 0x0c, FB1_HI = 0x10, STRIDE = 0x24,
	PANEL = 0x4c, HDISPLAY = 0x54, HSYNC = 0x58, VDISPLAY = 0x68, VSYNC = 0x6c,
	SCAN_POS = 0x70, GAMMA_INDEX = 0x74, GAMMA_DATA = 0x78, FRAME_COUNT = 0xd8,
};

struct bench {
	struct lgm_dc *dc;
	bool layout_a;
	uint8_t *vram, *vbios;
	uint64_t now, deadline;
	unsigned int ticks, errors;
	bool irq;
	char last_access[128];

	/* Every write to this offset, in the BAR or the configuration page, loses these bits. */
	uint32_t lose_offset;
	uint32_t lose_bits;
};

enum bench_flags { COLD = 1, FIRMWARE_HOTPLUG = 2 };

struct bench *bench_new(const char *board, unsigned int flags);
/* Fails if there were guest errors that bench_take_errors() has not taken. */
void bench_free(struct bench *b);
unsigned int bench_take_errors(struct bench *b);

void plug(struct bench *b, unsigned int head, const char *monitor);
void wait_ns(struct bench *b, uint64_t ns);

uint32_t rd(struct bench *b, uint32_t offset);
void wr(struct bench *b, uint32_t offset, uint32_t value);
uint32_t pipe_reg(const struct bench *b, unsigned int pipe, enum pipe_reg reg);
uint32_t int_reg(const struct bench *b);

/* 1920x1080 at 148.5 MHz, showing XRGB8888 from the start of VRAM. */
void start_pipe(struct bench *b, unsigned int pipe);
void set_address(struct bench *b, unsigned int pipe, uint64_t address);
void start_pixel_pll(struct bench *b, unsigned int pipe, unsigned int ref, unsigned int loop,
		     unsigned int out);
void start_hdmi_7a2000(struct bench *b, unsigned int hdmi);
void start_hdmi_2k3000(struct bench *b, unsigned int m, unsigned int d_code, unsigned int r_code,
		       bool fast);
/* On 1.62 Gbit/s and four lanes. */
void start_dp(struct bench *b, unsigned int port);
/* All that head 0 needs. */
void light_head0(struct bench *b);

/* These return the AUX status register. */
uint32_t aux(struct bench *b, unsigned int port, bool write, uint32_t address, uint8_t *data,
	     unsigned int size);
uint32_t dpcd_write(struct bench *b, unsigned int port, uint32_t address, uint8_t value);

/* Through the I2C controller at @base. False if there is no acknowledgment. */
bool i2c_write(struct bench *b, uint32_t base, uint8_t slave, const uint8_t *data, size_t size);
bool i2c_read(struct bench *b, uint32_t base, uint8_t slave, uint8_t *data, size_t size);

/* After two more frames. Valid until the next call. */
const char *signal_of(struct bench *b, unsigned int head);

void assert_contains(const char *text, const char *part);

#endif
