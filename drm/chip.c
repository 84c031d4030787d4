// SPDX-License-Identifier: GPL-2.0-or-later
/* What each chip and GPU family has. Nothing else in the driver asks for a chip by name. */

#include <linux/bitfield.h>
#include <linux/io.h>
#include <linux/module.h>
#include <linux/pci.h>

#include "chip.h"
#include "hw/cp.h"
#include "hw/ih.h"
#include "hw/mailbox.h"
#include "hw/mmu.h"
#include "hw/pci.h"
#include "loonggpu_drm.h"

#define LG100_FIRMWARE "loonggpu/lg100_cp.bin"
#define LG200_FIRMWARE "loonggpu/lg200_cp.bin"
#define LG210_FIRMWARE "loonggpu/lg210_cp.bin"
#define LG211_FIRMWARE "loonggpu/lg211_cp.bin"

MODULE_FIRMWARE(LG100_FIRMWARE);
MODULE_FIRMWARE(LG200_FIRMWARE);
MODULE_FIRMWARE(LG210_FIRMWARE);
MODULE_FIRMWARE(LG211_FIRMWARE);

static const struct loonggpu_family lg100 = {
	.name = "LG100",
	.number = LOONGGPU_GPU_FAMILY_LG100,
	.ordinal = 1,
	.firmware = LG100_FIRMWARE,
	.gen = LOONGGPU_GEN_LG1XX,
	.cu_count = 1,
	.num_engines = LOONGGPU_ENGINE_DMA + 1,
	.num_vmids = LGPU_LG1_VMIDS,
	.scale_command = LGPU_LG1_CMD_CLOCK_SCALE,
};

#define LG2XX_COMMON				\
	.gen = LOONGGPU_GEN_LG2XX,		\
	.num_engines = LOONGGPU_RING_ENGINES,	\
	.num_vmids = LGPU_LG2_VMIDS,		\
	.has_compute = true,			\
	.has_counter = true,			\
	.stalls_on_fault = true

static const struct loonggpu_family lg200 = {
	LG2XX_COMMON,
	.name = "LG200",
	.number = LOONGGPU_GPU_FAMILY_LG200,
	.ordinal = 2,
	.firmware = LG200_FIRMWARE,
	.cu_count = 2,
	.ih_size_code = LGPU_LG200_IH_SIZE_2048,
	.has_gpipe_reset = true,
	.has_power_levels = true,
	.has_sensors = true,
};

static const struct loonggpu_family lg210 = {
	LG2XX_COMMON,
	.name = "LG210",
	.number = LOONGGPU_GPU_FAMILY_LG210,
	.ordinal = 3,
	.firmware = LG210_FIRMWARE,
	.cu_count = 8,
	.ih_size_code = LGPU_LG210_IH_SIZE_2048,
	.scale_command = LGPU_LG2_CMD_CLOCK_SCALE,
	.has_doorbells = true,
	.has_atomics_command = true,
};

/* An LG200 to user space, with some of LG210's firmware interface. */
static const struct loonggpu_family lg211 = {
	LG2XX_COMMON,
	.name = "LG211",
	.number = LOONGGPU_GPU_FAMILY_LG200,
	.ordinal = 2,
	.firmware = LG211_FIRMWARE,
	.cu_count = 2,
	.ih_size_code = LGPU_LG210_IH_SIZE_2048,
	.has_atomics_command = true,
	.has_sensors = true,
};

#define INTEGRATED(_name, _family, _by_cpu_address) {	\
	.name = #_name,					\
	.id = LOONGGPU_CHIP_##_name,			\
	.family = &(_family),				\
	.regs_bar = LGPU_BAR_REGS,			\
	.vram_bar = LGPU_BAR_VRAM,			\
	.vram_by_cpu_address = (_by_cpu_address),	\
}

static const struct loonggpu_chip ls7a2000 = INTEGRATED(7A2000, lg100, false);
static const struct loonggpu_chip ls2k2000 = INTEGRATED(2K2000, lg100, true);
static const struct loonggpu_chip ls2k3000 = INTEGRATED(2K3000, lg200, true);
static const struct loonggpu_chip ls2k3000_lg211 = INTEGRATED(2K3000, lg211, true);

static const struct loonggpu_chip ls9a1000 = {
	.name = "9A1000",
	.id = LOONGGPU_CHIP_9A1000,
	.family = &lg210,
	.regs_bar = LGPU_LG210_BAR_REGS,
	.regs_offset = LGPU_LG210_CP_OFFSET,
	.vram_bar = LGPU_LG210_BAR_VRAM,
	.discrete = true,
};

/* The id register of an integrated GPU, which answers without firmware. 0 if unreadable. */
static u32 read_model(struct pci_dev *gpu)
{
	void __iomem *regs;
	u32 id;

	if (!gpu || pci_resource_len(gpu, LGPU_BAR_REGS) < LGPU_CP_SIZE)
		return 0;
	regs = pci_iomap(gpu, LGPU_BAR_REGS, LGPU_CP_SIZE);
	if (!regs)
		return 0;
	id = readl(regs + LGPU_CP_ID);
	pci_iounmap(gpu, regs);
	return FIELD_GET(LGPU_CP_ID_MODEL, id);
}

/**
 * loonggpu_chip_identify() - find the descriptor of a slot's chip
 * @gpu: its GPU function, enabled, or NULL
 * @dc: its display function, or NULL
 *
 * Return: the descriptor. At least one function must be given.
 */
const struct loonggpu_chip *loonggpu_chip_identify(struct pci_dev *gpu, struct pci_dev *dc)
{
	switch ((gpu ?: dc)->device) {
	case LGPU_PCI_DEVICE_LG210:
		return &ls9a1000;
	case LGPU_PCI_DEVICE_LG200:
	case LGPU_PCI_DEVICE_DC_2K3000:
		return read_model(gpu) == LGPU_MODEL_LG211 ? &ls2k3000_lg211 : &ls2k3000;
	default:
		if (dc)
			return dc->revision >= LGPU_PCI_DC_REVISION_2K2000 ? &ls2k2000 : &ls7a2000;
		return read_model(gpu) == LGPU_MODEL_LG120 ? &ls2k2000 : &ls7a2000;
	}
}
