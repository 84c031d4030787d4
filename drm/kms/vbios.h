/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_KMS_VBIOS_H
#define LOONGGPU_KMS_VBIOS_H

#include <linux/types.h>

#include "hw/dc_reg.h"
#include "hw/vbios.h"

struct loonggpu_device;

/* A mode as the panel record names it, in Hz and pixels. */
struct loonggpu_vbios_mode {
	u32 refresh;
	u32 width;
	u32 height;
};

/**
 * struct loonggpu_vbios_link - what the board wires to a pipe
 * @present: the table has an encoder and a connector for it; if not, the rest is zero
 * @chip: &enum lgpu_vbios_chip, or the number of an external bridge
 * @connector: which connector the board has
 * @hotplug: how to tell that a monitor is attached
 * @edid_source: where its EDID comes from
 * @edid: for %LGPU_VBIOS_EDID_RECORD
 * @has_backlight: the table describes a backlight
 * @max_khz: the fastest pixel clock of a built-in panel, or 0
 * @largest: the largest mode of a built-in panel, or zeros
 * @rejected: modes that the panel cannot show
 * @rejected_count: how many
 */
struct loonggpu_vbios_link {
	bool present;
	u32 chip;
	enum lgpu_vbios_connector_kind connector;
	enum lgpu_vbios_hotplug hotplug;
	enum lgpu_vbios_edid_source edid_source;
	u8 edid[LGPU_VBIOS_CONNECTOR_EDID_SIZE];
	bool has_backlight;
	u32 max_khz;
	struct loonggpu_vbios_mode largest;
	struct loonggpu_vbios_mode rejected[LGPU_VBIOS_PANEL_REJECT_MAX];
	unsigned int rejected_count;
};

/**
 * struct loonggpu_vbios_gpu - the GPU record, or zeros
 * @clock_steps: how many of the fixed clock scales to offer, 1 to 8
 * @shader_mhz: the top clock
 * @memory_mhz: the memory clock
 */
struct loonggpu_vbios_gpu {
	u32 clock_steps;
	u32 shader_mhz;
	u32 memory_mhz;
};

/**
 * struct loonggpu_vbios - what the driver uses of the video BIOS; zeros without one
 * @major: version
 * @minor: version
 * @links: by pipe
 * @gpu: clocks
 * @vram_image: the image, if it came from VRAM
 */
struct loonggpu_vbios {
	u32 major;
	u32 minor;
	struct loonggpu_vbios_link links[LGPU_DC_PIPES];
	struct loonggpu_vbios_gpu gpu;
	u8 *vram_image;
};

int loonggpu_vbios_parse(const u8 *image, size_t size, struct loonggpu_vbios *vbios,
			 const char **fault);
bool loonggpu_vbios_allows_mode(const struct loonggpu_vbios_link *link,
				const struct loonggpu_vbios_mode *mode, u32 khz);
int loonggpu_vbios_init(struct loonggpu_device *ldev);
void loonggpu_vbios_restore(struct loonggpu_device *ldev);

#endif
