// SPDX-License-Identifier: MIT

#include <poll.h>

#include "igt.h"
#include "igt_kms.h"

#define EDID_SERIAL	12
#define MAX_PROPERTIES	32
#define FIXED(pixels)	((uint64_t)(pixels) << 16)

/* A standard property has one id throughout a device, so each is looked for only once. */
static uint32_t property_id(int fd, uint32_t object, const char *name)
{
	static struct _drmModeProperty *known[MAX_PROPERTIES];
	static size_t count;
	drmModeObjectProperties *listed;

	for (size_t i = 0; i < count; i++)
		if (!strcmp(known[i]->name, name))
			return known[i]->prop_id;

	listed = drmModeObjectGetProperties(fd, object, DRM_MODE_OBJECT_ANY);
	igt_assert(listed && count < MAX_PROPERTIES);
	for (uint32_t i = 0; i < listed->count_props; i++) {
		drmModePropertyRes *property = drmModeGetProperty(fd, listed->props[i]);

		if (property && !strcmp(property->name, name)) {
			drmModeFreeObjectProperties(listed);
			known[count++] = property;
			return property->prop_id;
		}
		drmModeFreeProperty(property);
	}
	igt_fail("object %u has no property %s", object, name);
}

uint64_t igt_kms_property(int fd, uint32_t object, const char *name)
{
	drmModeObjectProperties *listed = drmModeObjectGetProperties(fd, object,
								     DRM_MODE_OBJECT_ANY);
	uint32_t id = property_id(fd, object, name);

	for (uint32_t i = 0; listed && i < listed->count_props; i++) {
		uint64_t value = listed->prop_values[i];

		if (listed->props[i] == id) {
			drmModeFreeObjectProperties(listed);
			return value;
		}
	}
	igt_fail("object %u has no property %s", object, name);
}

struct igt_commit igt_commit_begin(int fd)
{
	struct igt_commit commit = { fd, drmModeAtomicAlloc() };

	igt_assert(commit.request);
	return commit;
}

void igt_commit_set(struct igt_commit commit, uint32_t object, const char *name, uint64_t value)
{
	igt_assert_lt(0, drmModeAtomicAddProperty(commit.request, object,
						  property_id(commit.fd, object, name), value));
}

void igt_commit_modeset(struct igt_commit commit, const struct igt_output *output)
{
	uint32_t mode;

	igt_assert_ok(drmModeCreatePropertyBlob(commit.fd, &output->mode, sizeof(output->mode),
						&mode));
	igt_commit_set(commit, output->crtc, "MODE_ID", mode);
	igt_commit_set(commit, output->crtc, "ACTIVE", true);
	igt_commit_set(commit, output->connector, "CRTC_ID", output->crtc);
}

static void set_plane(struct igt_commit commit, uint32_t plane, uint32_t crtc,
		      const struct igt_fb *fb, uint32_t width, uint32_t height)
{
	igt_commit_set(commit, plane, "FB_ID", fb ? fb->id : 0);
	igt_commit_set(commit, plane, "CRTC_ID", fb ? crtc : 0);
	igt_commit_set(commit, plane, "SRC_W", FIXED(width));
	igt_commit_set(commit, plane, "SRC_H", FIXED(height));
	igt_commit_set(commit, plane, "CRTC_W", width);
	igt_commit_set(commit, plane, "CRTC_H", height);
}

void igt_commit_primary(struct igt_commit commit, const struct igt_output *output,
			const struct igt_fb *fb, uint32_t x, uint32_t y)
{
	set_plane(commit, output->primary, output->crtc, fb, output->mode.hdisplay,
		  output->mode.vdisplay);
	igt_commit_set(commit, output->primary, "SRC_X", FIXED(x));
	igt_commit_set(commit, output->primary, "SRC_Y", FIXED(y));
}

void igt_commit_cursor(struct igt_commit commit, const struct igt_output *output,
		       const struct igt_fb *fb, int x, int y)
{
	set_plane(commit, output->cursor, output->crtc, fb, fb ? fb->width : 0,
		  fb ? fb->height : 0);
	igt_commit_set(commit, output->cursor, "CRTC_X", (int64_t)x);
	igt_commit_set(commit, output->cursor, "CRTC_Y", (int64_t)y);
}

int igt_commit_try(struct igt_commit commit, uint32_t flags)
{
	int result = drmModeAtomicCommit(commit.fd, commit.request, flags, NULL);

	drmModeAtomicFree(commit.request);
	return result;
}

static void switch_everything_off(int fd)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(fd);
	drmModeRes *resources = drmModeGetResources(fd);
	struct igt_commit commit = igt_commit_begin(fd);

	igt_assert(planes && resources);
	for (uint32_t i = 0; i < planes->count_planes; i++)
		set_plane(commit, planes->planes[i], 0, NULL, 0, 0);
	for (int i = 0; i < resources->count_connectors; i++)
		igt_commit_set(commit, resources->connectors[i], "CRTC_ID", 0);
	for (int i = 0; i < resources->count_crtcs; i++) {
		igt_commit_set(commit, resources->crtcs[i], "MODE_ID", 0);
		igt_commit_set(commit, resources->crtcs[i], "ACTIVE", false);
	}
	igt_assert_ok(igt_commit_try(commit, DRM_MODE_ATOMIC_ALLOW_MODESET));
	drmModeFreeResources(resources);
	drmModeFreePlaneResources(planes);
}

int igt_kms_open(void)
{
	int fd;

	igt_require_display();
	fd = igt_open_card();
	igt_require_f(drmIsMaster(fd), "another program is using the display");
	igt_assert_sys(drmSetClientCap(fd, DRM_CLIENT_CAP_ATOMIC, 1));
	switch_everything_off(fd);
	igt_heads_forgive();
	return fd;
}

int igt_connector_head(int fd, uint32_t connector)
{
	drmModePropertyBlobRes *edid =
		drmModeGetPropertyBlob(fd, igt_kms_property(fd, connector, "EDID"));
	/* The emulator's monitors have their head, plus one, as the serial number. */
	int head = edid ? ((uint8_t *)edid->data)[EDID_SERIAL] - 1 : -1;

	drmModeFreePropertyBlob(edid);
	return head;
}

static uint32_t find_plane(int fd, unsigned int pipe, uint64_t type)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(fd);
	uint32_t found = 0;

	for (uint32_t i = 0; planes && i < planes->count_planes && !found; i++) {
		drmModePlane *plane = drmModeGetPlane(fd, planes->planes[i]);

		if (plane && (plane->possible_crtcs & 1U << pipe) &&
		    igt_kms_property(fd, plane->plane_id, "type") == type)
			found = plane->plane_id;
		drmModeFreePlane(plane);
	}
	drmModeFreePlaneResources(planes);
	igt_assert_f(found, "pipe %u lacks a plane", pipe);
	return found;
}

static struct igt_output *describe_output(int fd, const drmModeRes *resources,
					  const drmModeConnector *connector, int head)
{
	struct igt_output *output = calloc(1, sizeof(*output));

	igt_assert(output);
	output->fd = fd;
	/* A probe under way hides the EDID, so a head that has matched is not looked up again. */
	output->head = head < 0 ? igt_connector_head(fd, connector->connector_id) : head;
	output->pipe = ffs(drmModeConnectorGetPossibleCrtcs(fd, connector)) - 1;
	igt_assert_lt(output->pipe, resources->count_crtcs);
	output->connector = connector->connector_id;
	output->connector_type = connector->connector_type;
	output->crtc = resources->crtcs[output->pipe];
	output->primary = find_plane(fd, output->pipe, DRM_PLANE_TYPE_PRIMARY);
	output->cursor = find_plane(fd, output->pipe, DRM_PLANE_TYPE_CURSOR);
	/* The kernel sorts the preferred mode first, and the rest by falling size. */
	output->mode = connector->modes[head < 0 ? connector->count_modes - 1 : 0];
	return output;
}

/* If @head is negative, any head will do, in its smallest mode. */
static struct igt_output *probe_for_output(int fd, int head)
{
	drmModeRes *resources = drmModeGetResources(fd);
	struct igt_output *output = NULL;

	igt_assert(resources);
	for (int i = 0; i < resources->count_connectors && !output; i++) {
		drmModeConnector *connector = drmModeGetConnector(fd, resources->connectors[i]);

		igt_assert(connector);
		if (connector->connection == DRM_MODE_CONNECTED && connector->count_modes &&
		    (head < 0 || igt_connector_head(fd, connector->connector_id) == head))
			output = describe_output(fd, resources, connector, head);
		drmModeFreeConnector(connector);
	}
	drmModeFreeResources(resources);
	return output;
}

struct igt_output *igt_output_try_first(int fd)
{
	struct igt_output *output = probe_for_output(fd, -1);

	if (!output && igt_has_emulator())
		igt_assert_streq(igt_head_get(0, "monitor"), "none");
	return output;
}

struct igt_output *igt_output_open(void)
{
	struct igt_output *output = igt_output_try_first(igt_kms_open());

	igt_require_f(output, "no monitor is connected");
	return output;
}

struct igt_output *igt_output_on(int fd, unsigned int head)
{
	struct igt_output *output;

	/* The kernel probes too at a hot-plug, and may replace the EDID while we read it. */
	igt_assert_f(igt_wait_until((output = probe_for_output(fd, head))),
		     "no connector has a mode for the %.40s monitor on %s",
		     igt_head_get(head, "monitor"), igt_head_get(head, "output"));
	return output;
}

struct igt_output *igt_output_plug(int fd, unsigned int head, const char *monitor)
{
	igt_head_plug(head, monitor);
	return igt_output_on(fd, head);
}

void igt_output_light(const struct igt_output *output, const struct igt_fb *fb)
{
	struct igt_commit commit = igt_commit_begin(output->fd);

	igt_commit_modeset(commit, output);
	igt_commit_primary(commit, output, fb, 0, 0);
	igt_assert_ok(igt_commit_try(commit, DRM_MODE_ATOMIC_ALLOW_MODESET));
}

int igt_output_try_pan(const struct igt_output *output, const struct igt_fb *fb, uint32_t x,
		       uint32_t y)
{
	struct igt_commit commit = igt_commit_begin(output->fd);

	igt_commit_primary(commit, output, fb, x, y);
	return igt_commit_try(commit, 0);
}

void igt_output_set_active(const struct igt_output *output, bool active)
{
	struct igt_commit commit = igt_commit_begin(output->fd);

	igt_commit_set(commit, output->crtc, "ACTIVE", active);
	igt_assert_ok(igt_commit_try(commit, DRM_MODE_ATOMIC_ALLOW_MODESET));
}

struct igt_image igt_output_view(const struct igt_output *output, const struct igt_fb *fb,
				 uint32_t x, uint32_t y)
{
	return igt_fb_view(fb, x, y, output->mode.hdisplay, output->mode.vdisplay);
}

static struct igt_vblank vblank_at(uint32_t sequence, uint64_t seconds, uint64_t microseconds)
{
	return (struct igt_vblank){ sequence, seconds * NSEC_PER_SEC + microseconds * 1000 };
}

struct igt_vblank igt_output_wait_vblanks(const struct igt_output *output, unsigned int count)
{
	union drm_wait_vblank wait = {
		.request.type = _DRM_VBLANK_RELATIVE | output->pipe << _DRM_VBLANK_HIGH_CRTC_SHIFT,
		.request.sequence = count,
	};

	igt_assert_ok(igt_try_ioctl(output->fd, DRM_IOCTL_WAIT_VBLANK, &wait));
	return vblank_at(wait.reply.sequence, wait.reply.tval_sec, wait.reply.tval_usec);
}

struct igt_vblank igt_output_wait_flip(const struct igt_output *output)
{
	struct drm_event_vblank event;

	igt_assert_f(igt_poll(output->fd, POLLIN, IGT_PATIENCE), "the flip did not complete");
	igt_assert_eq(read(output->fd, &event, sizeof(event)), sizeof(event));
	igt_assert_eq(event.base.type, DRM_EVENT_FLIP_COMPLETE);
	igt_assert_eq(event.crtc_id, output->crtc);
	return vblank_at(event.sequence, event.tv_sec, event.tv_usec);
}
