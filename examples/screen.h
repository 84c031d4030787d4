/* SPDX-License-Identifier: MIT */
/* For the examples that use the display. All these exit with a message on failure. */
#ifndef SCREEN_H
#define SCREEN_H

#include <lgpu.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

struct screen {
	int fd;
	drmModeConnector *connector;
	drmModeModeInfo *mode;
	uint32_t crtc;
};

/* The first monitor on the GPU's own display, in its preferred mode. */
struct screen open_screen(struct lgpu_device *gpu);
/* Shares @frame, which fills the screen, with the display. */
uint32_t add_framebuffer(const struct screen *screen, struct lgpu_surface frame);
void light_screen(const struct screen *screen, uint32_t framebuffer);

#endif
