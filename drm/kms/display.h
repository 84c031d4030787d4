/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the files of the display driver share. The rest of the module uses kms.h. */
#ifndef LOONGGPU_KMS_DISPLAY_H
#define LOONGGPU_KMS_DISPLAY_H

#include <linux/io.h>
#include <linux/ktime.h>
#include <linux/spinlock.h>

#include "hw/dc.h"

#define LOONGGPU_MAX_OUTPUTS	3
/* A mode's width is a multiple of this. */
#define LOONGGPU_WIDTH_STEP	8

struct drm_device;
struct i2c_adapter;
struct loonggpu_bo;
struct loonggpu_device;
struct loonggpu_i2c;
struct loonggpu_output;
struct loonggpu_output_funcs;
struct loonggpu_pipe;

/**
 * struct loonggpu_dc_port - an output that a chip has
 * @funcs: its kind, or NULL after the last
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
 * @max_size: the largest picture of each pipe, unless its screen is built in
 * @outputs: the index is the port number in the device tree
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
	struct loonggpu_dc_port outputs[LOONGGPU_MAX_OUTPUTS];
};

/**
 * struct loonggpu_kms - the display controller
 * @ldev: the device it is part of
 * @drm: its DRM device
 * @chip: what this controller has and can do
 * @regs: its registers
 * @chipcfg: the chip configuration block, or NULL if that could not be mapped
 * @audio_jack: the audio function's byte for the HDMI hot-plug level, or NULL
 * @metadata: zeros, which tell the pipes that nothing is compressed
 * @pipes: the CRTCs
 * @outputs: in the order of &loonggpu_dc_chip.outputs; NULL where the board has none
 * @ddc: the DDC buses
 * @i2c: the I2C controller, if one drives the DDC pins
 * @dp_reset_end: when the DisplayPort links are out of reset; 0 if the board has none
 * @lock: guards @irq_sources, @hotplug_on and the registers that pipes or outputs
 *	share: INT, DP_INT_EN and, where they are DDC pins, the GPIOs
 * @irq_sources: the enabled interrupts, as status bits
 * @hotplug_on: hot-plug events are being taken
 * @gone: the hardware is no longer ours. Set under all modeset locks.
 */
struct loonggpu_kms {
	struct loonggpu_device *ldev;
	struct drm_device *drm;
	const struct loonggpu_dc_chip *chip;
	void __iomem *regs;
	void __iomem *chipcfg;
	void __iomem *audio_jack;
	struct loonggpu_bo *metadata;
	struct loonggpu_pipe *pipes[LGPU_DC_PIPES];
	struct loonggpu_output *outputs[LOONGGPU_MAX_OUTPUTS];
	struct i2c_adapter *ddc[LGPU_DC_PIPES];
	struct loonggpu_i2c *i2c;
	ktime_t dp_reset_end;
	spinlock_t lock; /* see above */
	u32 irq_sources;
	bool hotplug_on;
	bool gone;
};

/* @reg is a register of hw/dc.h and its companions; @index picks the pipe, port or bus. */
static inline void __iomem *dc_reg(const struct loonggpu_kms *kms, u64 reg, unsigned int index)
{
	return kms->regs + lgpu_dc_offset(kms->chip->layout, reg, index);
}

static inline u32 dc_read(const struct loonggpu_kms *kms, u64 reg, unsigned int index)
{
	return readl(dc_reg(kms, reg, index));
}

static inline void dc_write(const struct loonggpu_kms *kms, u64 reg, unsigned int index, u32 value)
{
	writel(value, dc_reg(kms, reg, index));
}

static inline void dc_update(const struct loonggpu_kms *kms, u64 reg, unsigned int index,
			     u32 clear, u32 set)
{
	dc_write(kms, reg, index, (dc_read(kms, reg, index) & ~clear) | set);
}

/* board.c */
int loonggpu_board_read(struct loonggpu_kms *kms);

/* ddc_gpio.c, ddc_i2c.c */
int loonggpu_ddc_gpio_init(struct loonggpu_kms *kms, unsigned int index);
void loonggpu_ddc_gpio_start(struct loonggpu_kms *kms);
int loonggpu_ddc_i2c_init(struct loonggpu_kms *kms);
void loonggpu_ddc_i2c_start(struct loonggpu_i2c *i2c);
void loonggpu_ddc_i2c_clear_irq(struct loonggpu_i2c *i2c);
void loonggpu_ddc_i2c_complete(struct loonggpu_i2c *i2c);

/* The one I2C controller of layout B interrupts as bus 1. */
#define LOONGGPU_DC_INT_DDC	LGPU_DC_INT_I2C(1)

/* irq.c */
int loonggpu_dc_irq_init(struct loonggpu_kms *kms);
void loonggpu_dc_irq_switch(struct loonggpu_kms *kms, u32 sources, bool on);
void loonggpu_dc_hotplug_on(struct loonggpu_kms *kms);
void loonggpu_dc_hotplug_off(struct loonggpu_kms *kms);

#endif
