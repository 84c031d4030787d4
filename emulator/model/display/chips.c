// SPDX-License-Identifier: GPL-2.0-or-later
/* What each chip wires to its pipes. Head 0 is the HDMI output that every board has. */
#include "hw/pci.h"
#include "hw/vbios.h"
#include "state.h"

static const struct lgm_dc_chip chip_7a2000 = {
	.layout = LGPU_DC_LAYOUT_A,
	.phy = &lgm_dc_phy_7a2000,
	.head_count = 3,
	.outputs = {
		{ "hdmi1", LGM_CONNECTOR_HDMI, .pipe = 1, .unit = 1, .ddc_bus = 1 },
		{ "vga", LGM_CONNECTOR_VGA, .pipe = 0, .ddc_bus = 0 },
		{ "hdmi0", LGM_CONNECTOR_HDMI, .pipe = 0, .unit = 0, .ddc_bus = 0 },
	},
	.links = {
		{ LGPU_VBIOS_CHIP_INTERNAL_DVO, LGPU_VBIOS_CONNECTOR_VGA, false },
		{ LGPU_VBIOS_CHIP_INTERNAL_HDMI, LGPU_VBIOS_CONNECTOR_HDMI_A, false },
	},
	.hdmi_blocks = 2,
	.gpio_ddc = true,
	.vga_detect = true,
	.vram_offsets = true,
	.address_mask = (1ULL << LGPU_DMA_BITS) - 1,
};

static const struct lgm_dc_chip chip_2k2000 = {
	.layout = LGPU_DC_LAYOUT_A,
	.phy = &lgm_dc_phy_7a2000,
	.head_count = 2,
	.outputs = {
		{ "hdmi0", LGM_CONNECTOR_HDMI, .pipe = 0, .unit = 0, .ddc_bus = 0 },
		{ "dvo", LGM_CONNECTOR_VGA, .pipe = 1, .ddc_bus = 1 },	/* by a passive DAC */
	},
	.links = {
		{ LGPU_VBIOS_CHIP_INTERNAL_HDMI, LGPU_VBIOS_CONNECTOR_HDMI_A, false },
		{ LGPU_VBIOS_CHIP_INTERNAL_DVO, LGPU_VBIOS_CONNECTOR_VGA, false },
	},
	.hdmi_blocks = 1,
	.gpio_ddc = true,
	.address_mask = (1ULL << LGPU_DMA_BITS) - 1,
};

static const struct lgm_dc_chip chip_2k3000 = {
	.layout = LGPU_DC_LAYOUT_B,
	.phy = &lgm_dc_phy_2k3000,
	.head_count = 3,
	.outputs = {
		{ "hdmi0", LGM_CONNECTOR_HDMI, .pipe = 1, .unit = 0, .ddc_bus = 0 },
		{ "dp0", LGM_CONNECTOR_DP, .pipe = 0, .unit = 0 },
		{ "dp1", LGM_CONNECTOR_DP, .pipe = 1, .unit = 1 },
	},
	.links = {
		{ LGPU_VBIOS_CHIP_INTERNAL_EDP, LGPU_VBIOS_CONNECTOR_DP, false },
		{ LGPU_VBIOS_CHIP_INTERNAL_HDMI, LGPU_VBIOS_CONNECTOR_HDMI_A, true },
	},
	.hdmi_blocks = 1,
	.dp_ports = 2,
	.first_i2c_irq = 1,
	.address_mask = UINT64_MAX,
	.boot_irq_enables = LGPU_DC_INT_ENABLE(LGPU_DC_INT_HDMI_HPD(0)),
};

const struct lgm_dc_chip *lgm_dc_chip_of(const struct lgm_board *board)
{
	static const struct lgm_dc_chip *const chips[] = {
		[LGM_DISPLAY_7A2000] = &chip_7a2000,
		[LGM_DISPLAY_2K2000] = &chip_2k2000,
		[LGM_DISPLAY_2K3000] = &chip_2k3000,
	};

	return chips[board->display];
}
