// SPDX-License-Identifier: MIT
#include "screen.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <drm_fourcc.h>

#include "common.h"

struct screen open_screen(struct lgpu_device *gpu)
{
	char *node = drmGetPrimaryDeviceNameFromFd(lgpu_device_fd(gpu));
	struct screen screen = { .fd = node ? open(node, O_RDWR | O_CLOEXEC) : -1 };
	drmModeRes *resources;

	if (screen.fd < 0)
		err(EXIT_FAILURE, "cannot open %s", node ? node : "the card node");
	resources = drmModeGetResources(screen.fd);
	if (!resources)
		errx(EXIT_FAILURE, "this GPU has no display");
	if (!drmIsMaster(screen.fd))
		errx(EXIT_FAILURE, "another program has the display: switch to a text console");

	for (int i = 0; i < resources->count_connectors; i++) {
		uint32_t crtcs;

		screen.connector = drmModeGetConnector(screen.fd, resources->connectors[i]);
		if (!screen.connector)
			continue;
		crtcs = drmModeConnectorGetPossibleCrtcs(screen.fd, screen.connector);
		if (screen.connector->count_modes && crtcs) {
			screen.mode = &screen.connector->modes[0];
			screen.crtc = resources->crtcs[ffs(crtcs) - 1];
			drmModeFreeResources(resources);
			free(node);
			return screen;
		}
		drmModeFreeConnector(screen.connector);
	}
	errx(EXIT_FAILURE, "no monitor is connected");
}

uint32_t add_framebuffer(const struct screen *screen, struct lgpu_surface frame)
{
	uint32_t handles[4] = {}, pitches[4] = { frame.pitch }, offsets[4] = {}, framebuffer;
	int dmabuf;

	check(lgpu_bo_export(frame.bo, &dmabuf), "export the frame");
	if (drmPrimeFDToHandle(screen->fd, dmabuf, &handles[0]))
		err(EXIT_FAILURE, "cannot import the frame");
	close(dmabuf);
	check(drmModeAddFB2(screen->fd, screen->mode->hdisplay, screen->mode->vdisplay,
			    DRM_FORMAT_XRGB8888, handles, pitches, offsets, &framebuffer, 0),
	      "make a framebuffer");
	return framebuffer;
}

void light_screen(const struct screen *screen, uint32_t framebuffer)
{
	check(drmModeSetCrtc(screen->fd, screen->crtc, framebuffer, 0, 0,
			     &screen->connector->connector_id, 1, screen->mode), "set the mode");
}
