// SPDX-License-Identifier: GPL-2.0-or-later
/* The display controller's life cycle, and its dealings with the host's clock and interrupt. */
#include <stdlib.h>
#include <string.h>

#include "hw/vbios.h"
#include "state.h"

/* Silicon's CFG holds garbage after a system sleep. This is some, with the pipe off. */
#define CFG_AFTER_SLEEP	(LGPU_DC_CFG_BURST | LGPU_DC_CFG_GAMMA | LGPU_DC_CFG_CLONE | \
			 LGPU_DC_CFG_TILE4 | LGPU_DC_FORMAT_XRGB4444)

struct lgm_dc *lgm_dc_create(const struct lgm_dc_config *config)
{
	struct lgm_dc *dc = calloc(1, sizeof(*dc));

	if (!dc)
		return NULL;
	dc->config = *config;
	dc->chip = lgm_dc_chip_of(config->board);
	dc->deadline_ns = LGM_DC_NEVER;
	lgm_dc_build_decoder(dc);
	return dc;
}

void lgm_dc_destroy(struct lgm_dc *dc)
{
	free(dc);
}

void lgm_dc_catch_up(struct lgm_dc *dc)
{
	dc->now_ns = dc->config.host.now_ns(dc->config.host.opaque);
	for (unsigned int pipe = 0; pipe < LGPU_DC_PIPES; pipe++)
		lgm_dc_pipe_catch_up(dc, pipe);
}

void lgm_dc_settle(struct lgm_dc *dc)
{
	const struct lgm_dc_host *host = &dc->config.host;
	uint64_t deadline_ns = LGM_DC_NEVER;
	bool level = lgm_dc_irq_level(dc);

	for (unsigned int port = 0; port < dc->chip->dp_ports; port++)
		lgm_dc_dp_settle(dc, port);
	for (unsigned int pipe = 0; pipe < LGPU_DC_PIPES; pipe++) {
		uint64_t pipe_deadline_ns;

		lgm_dc_pipe_settle(dc, pipe);
		pipe_deadline_ns = lgm_dc_pipe_deadline(dc, pipe);
		if (pipe_deadline_ns < deadline_ns)
			deadline_ns = pipe_deadline_ns;
	}

	lgm_laptop_settle(dc);

	if (deadline_ns != dc->deadline_ns) {
		dc->deadline_ns = deadline_ns;
		host->set_timer(host->opaque, deadline_ns);
	}
	if (level != dc->irq_level) {
		dc->irq_level = level;
		host->set_irq(host->opaque, level);
	}
}

void lgm_dc_tick(struct lgm_dc *dc)
{
	dc->deadline_ns = LGM_DC_NEVER;
	lgm_dc_catch_up(dc);
	lgm_dc_settle(dc);
}

static void power_on(struct lgm_dc *dc)
{
	memset(&dc->hw, 0, sizeof(dc->hw));
	lgm_dc_gpio_power_on(dc);
	dc->chip->phy->power_on(dc);
	for (unsigned int head = 0; head < dc->chip->head_count; head++) {
		struct lgm_monitor *monitor = &dc->heads[head].monitor;
		struct lgm_monitor_spec spec = monitor->spec;

		lgm_monitor_init(monitor, &spec);
		lgm_dc_invalidate(dc, head);
	}
	lgm_dc_catch_up(dc);
}

void lgm_dc_reset(struct lgm_dc *dc, const struct lgm_dc_firmware *firmware)
{
	uint8_t *vram_end = (uint8_t *)dc->config.vram + dc->config.vram_size;
	uint8_t *vbios = vram_end - LGPU_VBIOS_BELOW_VRAM_END;

	power_on(dc);
	memcpy(vbios, firmware->vbios, LGPU_VBIOS_SIZE);
	dc->firmware_hotplug = firmware->dp_hotplug;
	dc->vga_needs_hdmi = firmware->vga_needs_hdmi;
	dc->laptop = firmware->laptop;
	if (!firmware->cold)
		lgm_dc_boot(dc);
	lgm_dc_settle(dc);
}

void lgm_dc_cut_power(struct lgm_dc *dc)
{
	power_on(dc);
	for (unsigned int pipe = 0; pipe < LGPU_DC_PIPES; pipe++)
		DC_WORD(dc, DC_CFG, pipe) = CFG_AFTER_SLEEP;
	lgm_dc_settle(dc);
}

void lgm_dc_stall(struct lgm_dc *dc, unsigned int pipe)
{
	lgm_dc_catch_up(dc);
	dc->hw.pipes[pipe].stalled = true;
	lgm_dc_raise(dc, LGPU_DC_INT_FATAL_UNDERFLOW(pipe));
	lgm_dc_settle(dc);
}
