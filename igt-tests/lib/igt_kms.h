/* SPDX-License-Identifier: MIT */
/* Outputs, atomic commits and events, through libdrm. */
#ifndef IGT_KMS_H
#define IGT_KMS_H

#include <xf86drmMode.h>

#include "igt_fb.h"
#include "igt_head.h"

struct igt_output {
	int fd;
	unsigned int head;		/* on the emulator */
	unsigned int pipe;
	uint32_t connector, connector_type;
	uint32_t crtc, primary, cursor;
	drmModeModeInfo mode;		/* for the next modeset */
};

struct igt_commit {
	int fd;
	drmModeAtomicReq *request;
};

/* Becomes the atomic DRM master and switches everything off. Skips if there is another. */
int igt_kms_open(void);

/* The first connected output, with its smallest mode, or NULL. */
struct igt_output *igt_output_try_first(int fd);
/* igt_kms_open() and the same, but skips. */
struct igt_output *igt_output_open(void);
/* Plugs a monitor into the emulator for this subtest. The mode is its preferred one. */
struct igt_output *igt_output_plug(int fd, unsigned int head, const char *monitor);
/* The same for the monitor that the head has. */
struct igt_output *igt_output_on(int fd, unsigned int head);
/* The head whose monitor's EDID the connector holds, or -1. Does not probe. */
int igt_connector_head(int fd, uint32_t connector);

uint64_t igt_kms_property(int fd, uint32_t object, const char *name);

struct igt_commit igt_commit_begin(int fd);
void igt_commit_set(struct igt_commit commit, uint32_t object, const char *name, uint64_t value);
/* Lights the output in its mode. */
void igt_commit_modeset(struct igt_commit commit, const struct igt_output *output);
/* Fills the screen from @x, @y of @fb. For both planes, NULL is off. */
void igt_commit_primary(struct igt_commit commit, const struct igt_output *output,
			const struct igt_fb *fb, uint32_t x, uint32_t y);
void igt_commit_cursor(struct igt_commit commit, const struct igt_output *output,
		       const struct igt_fb *fb, int x, int y);
/* Frees the commit. Returns 0 or a negative errno. */
int igt_commit_try(struct igt_commit commit, uint32_t flags);

/* Blocking commits of one thing. The first is a modeset, and may have no framebuffer. */
void igt_output_light(const struct igt_output *output, const struct igt_fb *fb);
int igt_output_try_pan(const struct igt_output *output, const struct igt_fb *fb, uint32_t x,
		       uint32_t y);
void igt_output_set_active(const struct igt_output *output, bool active);

/* A description of a framebuffer that fills the screen, and such a framebuffer. */
#define IGT_FB_FOR(output, ...) ((struct igt_fb){ \
	.width = (output)->mode.hdisplay, .height = (output)->mode.vdisplay, __VA_ARGS__ })
#define igt_output_fb(output, ...) igt_fb_create((output)->fd, IGT_FB_FOR(output, __VA_ARGS__))

struct igt_image igt_output_view(const struct igt_output *output, const struct igt_fb *fb,
				 uint32_t x, uint32_t y);
/* The monitor shows @fb from its top left corner, and nothing else. */
#define igt_assert_shows(output, fb) \
	igt_assert_picture((output)->head, igt_output_view(output, fb, 0, 0))
#define igt_await_shows(output, fb) \
	igt_await_picture((output)->head, igt_output_view(output, fb, 0, 0))

struct igt_vblank {
	uint32_t sequence;
	uint64_t time;			/* as igt_now() */
};

struct igt_vblank igt_output_wait_vblanks(const struct igt_output *output, unsigned int count);
/* Waits for the event of a flip on @output. */
struct igt_vblank igt_output_wait_flip(const struct igt_output *output);

#endif
