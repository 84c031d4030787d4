// SPDX-License-Identifier: GPL-2.0-or-later
#include <string.h>

#include "core/engine.h"
#include "hw/cp.h"
#include "hw/mmu.h"
#include "hw/pci.h"

static const struct lgm_family lg100 = {
	.name = "LG100",
	.generation = 1,
	.pci_device = LGPU_PCI_DEVICE_LG100,
	.vmids = LGPU_LG1_VMIDS,
	.stream_processors = 1,
};

static const struct lgm_family lg200 = {
	.name = "LG200",
	.generation = 2,
	.pci_device = LGPU_PCI_DEVICE_LG200,
	.vmids = LGPU_LG2_VMIDS,
	.stream_processors = 2,
	.power_levels = true,
};

static const struct lgm_family lg210 = {
	.name = "LG210",
	.generation = 2,
	.pci_device = LGPU_PCI_DEVICE_LG210,
	.vmids = LGPU_LG2_VMIDS,
	.stream_processors = 8,
	.discrete = true,
};

static const struct lgm_board boards[] = {
	{
		.name = "2k3000",
		.family = &lg200,
		.model = LGPU_MODEL_LG200,
		.pci_revision = 0x01,
		.vram_at_bar = true,
		.core_mhz = 800,
		.memory_mhz = 1200,
		.display = LGM_DISPLAY_2K3000,
		.display_pci_device = LGPU_PCI_DEVICE_DC_2K3000,
		.display_pci_revision = 0x10,
	}, {
		.name = "3b6000m",
		.family = &lg200,
		.model = LGPU_MODEL_LG200,
		.pci_revision = 0x01,
		.vram_at_bar = true,
		.core_mhz = 900,
		.memory_mhz = 1200,
		.display = LGM_DISPLAY_2K3000,
		.display_pci_device = LGPU_PCI_DEVICE_DC_2K3000,
		.display_pci_revision = 0x10,
	}, {
		.name = "7a2000",
		.family = &lg100,
		.model = LGPU_MODEL_LG110,
		.pci_revision = 0x01,
		.core_mhz = 480,
		.memory_mhz = 2400,
		.display = LGM_DISPLAY_7A2000,
		.display_pci_device = LGPU_PCI_DEVICE_DC_7A2000,
		.display_pci_revision = 0x02,
	}, {
		.name = "2k2000",
		.family = &lg100,
		.model = LGPU_MODEL_LG120,
		.pci_revision = 0x01,
		.vram_at_bar = true,
		.core_mhz = 480,
		.memory_mhz = 2400,
		.display = LGM_DISPLAY_2K2000,
		.display_pci_device = LGPU_PCI_DEVICE_DC_7A2000,
		.display_pci_revision = LGPU_PCI_DC_REVISION_2K2000,
	}, {
		.name = "9a1000",
		.family = &lg210,
		.model = LGPU_MODEL_LG210,
		.pci_revision = 0x01,
		/* Not published: these are multiples of the PLLs' input. */
		.core_mhz = 1080,
		.memory_mhz = 2160,
	},
};

const struct lgm_board *lgm_board_find(const char *name)
{
	for (size_t i = 0; i < LGM_ARRAY_SIZE(boards); i++)
		if (strcmp(boards[i].name, name) == 0)
			return &boards[i];
	return NULL;
}
