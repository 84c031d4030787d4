// SPDX-License-Identifier: GPL-2.0-or-later
/* The display controllers. */

#include "hw/dc.h"
#include "kms/dc_chip.h"
#include "kms/output.h"

const struct loonggpu_dc_chip loonggpu_dc_7a2000 = {
	.layout = LGPU_DC_LAYOUT_A,
	.has_pixel_pll = true,
	.tiled_cfg = LGPU_DC_CFG_TILE4,
	.max_khz = 340000,
	/* Specified for 1920x1080, reported to work at 1920x1200 and to fail at 4K. */
	.max_size = { { 1920, 1200 }, { 1920, 1200 } },
	.output_count = 3,
	.outputs = {
		{ &loonggpu_hdmi_7a2000_funcs, .pipe = 0, .unit = 0 },
		{ &loonggpu_hdmi_7a2000_funcs, .pipe = 1, .unit = 1 },
		{ &loonggpu_vga_funcs, .pipe = 0 },
	},
};

const struct loonggpu_dc_chip loonggpu_dc_2k2000 = {
	.layout = LGPU_DC_LAYOUT_A,
	.has_pixel_pll = true,
	.tiled_cfg = LGPU_DC_CFG_TILE4 | LGPU_DC_CFG_DECOMPRESS,
	.max_khz = 340000,
	.max_size = { { 4096, 2160 }, { 1920, 1200 } },
	.output_count = 2,
	.outputs = {
		{ &loonggpu_hdmi_7a2000_funcs, .pipe = 0, .unit = 0 },
		{ &loonggpu_vga_funcs, .pipe = 1 },
	},
};

const struct loonggpu_dc_chip loonggpu_dc_2k3000 = {
	.layout = LGPU_DC_LAYOUT_B,
	.has_dp = true,
	.ddc_controller = true,
	.tiled_cfg = LGPU_DC_CFG_TILE4,
	.max_khz = 600000,
	.max_size = { { 4096, 2160 }, { 4096, 2160 } },
	.output_count = 3,
	.outputs = {
		{ &loonggpu_dp_funcs, .pipe = 0, .unit = 0 },
		{ &loonggpu_hdmi_2k3000_funcs, .pipe = 1, .unit = 0 },
		{ &loonggpu_dp_funcs, .pipe = 1, .unit = 1 },
	},
};
