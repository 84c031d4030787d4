/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_DC_CHIP_H
#define LOONGGPU_KMS_DC_CHIP_H

#include <linux/types.h>

#include "hw/dc_reg.h"

#define LOONGGPU_MAX_OUTPUTS	3

struct loonggpu_output_funcs;

/**
 * struct loonggpu_dc_port - an output that a chip has
 * @funcs: its kind
 * @pipe: the pipe that feeds it, and the number of its DDC bus
 * @unit: which of the chip's outputs of that kind it is
 */
struct loonggpu_dc_port {
	const struct loonggpu_output_funcs *funcs;
	unsigned int pipe;
	unsigned int unit;
};

/**
 * struct loonggpu_dc_chip - describes a display controller
 * @layout: where its registers are
 * @has_pixel_pll: each pipe has a PLL; otherwise its output's PHY clocks it
 * @has_dp: it has the DisplayPort interrupt registers
 * @ddc_controller: DDC uses the I2C controller; otherwise the pins are driven directly
 * @tiled_cfg: the bits of CFG for a tiled buffer
 * @max_khz: the fastest pixel clock
 * @max_size: the largest picture of each pipe
 * @output_count: how many outputs it has
 * @outputs: those; the index is the port number in the device tree
 */
struct loonggpu_dc_chip {
	enum lgpu_dc_layout layout;
	bool has_pixel_pll;
	bool has_dp;
	bool ddc_controller;
	u32 tiled_cfg;
	unsigned int max_khz;
	struct {
		unsigned int width;
		unsigned int height;
	} max_size[LGPU_DC_PIPES];
	unsigned int output_count;
	struct loonggpu_dc_port outputs[LOONGGPU_MAX_OUTPUTS];
};

extern const struct loonggpu_dc_chip loonggpu_dc_7a2000;
extern const struct loonggpu_dc_chip loonggpu_dc_2k2000;
extern const struct loonggpu_dc_chip loonggpu_dc_2k3000;

#endif
