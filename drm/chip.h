/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_CHIP_H
#define LOONGGPU_CHIP_H

#include <linux/types.h>

struct pci_dev;

enum loonggpu_chip_id {
	LOONGGPU_CHIP_7A2000,
	LOONGGPU_CHIP_2K2000,
	LOONGGPU_CHIP_2K3000,	/* and the 3B6000M */
	LOONGGPU_CHIP_9A1000,
};

/* The two generations differ in registers, mailbox commands and packets. */
enum loonggpu_gen {
	LOONGGPU_GEN_LG1XX,
	LOONGGPU_GEN_LG2XX,
};

/* What the scheduler feeds. All but the last have a ring of the kernel's. */
enum loonggpu_engine {
	LOONGGPU_ENGINE_GFX,
	LOONGGPU_ENGINE_DMA,
	LOONGGPU_ENGINE_BLIT,
	LOONGGPU_ENGINE_COMPUTE,
	LOONGGPU_MAX_ENGINES,
};

#define LOONGGPU_RING_ENGINES		LOONGGPU_ENGINE_COMPUTE

/* Shader figures that all families share. No register reports them. */
#define LOONGGPU_SIMD_PER_CU		4
#define LOONGGPU_WAVES_PER_SIMD		10
#define LOONGGPU_WAVE_LANES		32
#define LOONGGPU_SCRATCH_SLOTS_PER_CU	40
#define LOONGGPU_LDS_KB			128

/**
 * struct loonggpu_family - what a GPU core has and needs
 * @name: as sysfs shows it
 * @number: a LOONGGPU_GPU_FAMILY_* value
 * @ordinal: its number for user space that counts families from 1
 * @firmware: the command processor's firmware file
 * @gen: register and packet generation
 * @cu_count: compute units
 * @num_engines: how many of the engines with a ring exist
 * @num_vmids: address spaces, the kernel's included
 * @ih_size_code: how the interrupt ring's size is spelt (LG2xx)
 * @scale_command: mailbox command that runs the clock at so many eighths, or 0
 * @has_compute: has the CPIPE ring and compute queues
 * @has_counter: has a free-running time counter
 * @has_doorbells: has a doorbell aperture
 * @has_atomics_command: wants to be told whether PCIe atomics work
 * @has_gpipe_reset: has a mailbox command that resets the graphics pipe
 * @has_power_levels: has power levels, if the system firmware allows them
 * @has_sensors: its PLLs are in the chip-configuration page, and INFO reports clocks
 * @stalls_on_fault: an engine is known to stop at a page fault
 */
struct loonggpu_family {
	const char *name;
	u32 number;
	u32 ordinal;
	const char *firmware;
	enum loonggpu_gen gen;
	u8 cu_count;
	u8 num_engines;
	u8 num_vmids;
	u8 ih_size_code;
	u16 scale_command;
	bool has_compute;
	bool has_counter;
	bool has_doorbells;
	bool has_atomics_command;
	bool has_gpipe_reset;
	bool has_power_levels;
	bool has_sensors;
	bool stalls_on_fault;
};

/**
 * struct loonggpu_chip - how a chip wraps its GPU core
 * @name: product name
 * @id: index for tables that other blocks keep by chip
 * @family: the GPU core, which a board may hide
 * @regs_bar: the GPU function's register BAR
 * @regs_offset: where the command block starts in @regs_bar
 * @vram_bar: the GPU function's VRAM BAR
 * @vram_by_cpu_address: the GPU addresses VRAM as the CPU does
 * @discrete: a card: no chip-configuration page, but a system-control block
 */
struct loonggpu_chip {
	const char *name;
	enum loonggpu_chip_id id;
	const struct loonggpu_family *family;
	u8 regs_bar;
	u32 regs_offset;
	u8 vram_bar;
	bool vram_by_cpu_address;
	bool discrete;
};

const struct loonggpu_chip *loonggpu_chip_identify(struct pci_dev *gpu, struct pci_dev *dc);

#endif
