// SPDX-License-Identifier: MIT
/* The display through a GPU's faults and resets, a suspend, an unbind and a panic. */

#include <linux/fb.h>
#include <sys/ioctl.h>

#include "igt_kms.h"
#include "igt_recovery.h"
#include "igt_screen.h"

#define WHITE 0xffffff

/* A lit output whose flip to @fb waits for @job, which stands at its gate. */
struct pending_flip {
	struct igt_output *output;
	struct igt_fb *fb;
	struct igt_gpu *gpu;
	struct igt_job *job;
};

static struct pending_flip flip_behind_job(bool job_faults)
{
	struct pending_flip flip = { .gpu = igt_gpu_open_for_hangs(), .output = igt_output_open() };
	const struct igt_output *output = flip.output;
	struct igt_buf buf;

	igt_output_light(output, igt_output_fb(output, .key = 0));
	flip.fb = igt_fb_create_shared(output->fd, IGT_FB_FOR(output, .key = 1), flip.gpu, IGT_VRAM,
				       &buf);
	igt_fb_paint(flip.fb, flip.fb->memory);

	flip.job = igt_job_create(flip.gpu, IGT_GFX);
	igt_job_use(flip.job, &buf);
	igt_job_gate(flip.job);
	if (job_faults)
		igt_job_write(flip.job, IGT_UNMAPPED_VA, 0xbad);
	igt_job_submit(flip.job);
	igt_job_wait_at_gate(flip.job);

	igt_assert_ok(drmModePageFlip(output->fd, output->crtc, flip.fb->id,
				      DRM_MODE_PAGE_FLIP_EVENT, NULL));
	return flip;
}

static void assert_flip_outlives_job(struct pending_flip flip, int error)
{
	igt_assert_err(igt_job_try_wait(flip.job), error);
	igt_output_wait_flip(flip.output);
	igt_assert_healthy(igt_gpu_open());
	if (igt_has_emulator())
		igt_assert_shows(flip.output, flip.fb);
}

static void test_flip_behind_fault(void)
{
	struct pending_flip flip;

	igt_set_lockup_timeout(0);
	flip = flip_behind_job(true);
	igt_output_wait_vblanks(flip.output, 3);
	igt_assert_f(!igt_poll(flip.output->fd, POLLIN, 0), "the flip did not wait for the job");

	igt_job_release(flip.job);
	assert_flip_outlives_job(flip, EFAULT);
}

static void test_flip_behind_hang(void)
{
	igt_set_lockup_timeout(IGT_SHORT_TIMEOUT_MS);
	assert_flip_outlives_job(flip_behind_job(false), ETIME);
}

static void hang(struct igt_gpu *gpu)
{
	struct igt_job *job = igt_job_create(gpu, IGT_GFX);

	igt_set_lockup_timeout(IGT_SHORT_TIMEOUT_MS);
	igt_job_gate(job);
	igt_job_submit(job);
	igt_assert_neq(igt_job_try_wait(job), 0);
}

static struct igt_screen *flipping_screen(void)
{
	struct igt_screen *screen = igt_screen_light();

	igt_require_f(screen, "no free display with a monitor");
	igt_screen_start_flipping(screen);
	return screen;
}

static void test_reset(void)
{
	struct igt_gpu *gpu = igt_gpu_open_for_hangs();
	struct igt_screen *screen = flipping_screen();
	uint64_t resets = igt_resets(gpu);

	hang(gpu);
	igt_assert_lt(resets, igt_resets(gpu));
	igt_screen_assert_flipping(screen);
	igt_screen_assert_intact(screen);
}

static void test_wedged(void)
{
	struct igt_screen *screen;
	struct igt_output *output;
	struct igt_fb *fb;
	int uevents;

	igt_require_display();
	igt_require_emulator();
	igt_gpu_close(igt_gpu_open_for_hangs());
	igt_rebind_on_exit();
	screen = flipping_screen();

	uevents = igt_uevents_open();
	igt_emulator_set_for_subtest("gpu0", "reset-fails", "1");
	hang(igt_gpu_open());
	igt_assert(igt_uevents_wait(uevents, "WEDGED=*"));
	igt_screen_assert_flipping(screen);
	igt_screen_assert_intact(screen);
	igt_screen_close(screen);

	/* A new session starts too, although no engine is left to clear its buffers. */
	output = igt_output_open();
	fb = igt_output_fb(output, .key = 3);
	igt_output_light(output, fb);
	igt_assert_shows(output, fb);
}

static void show_with_cursor(const struct igt_output *output, const struct igt_fb *fb,
			     const struct igt_fb *cursor)
{
	struct igt_commit commit = igt_commit_begin(output->fd);

	igt_output_light(output, fb);
	igt_commit_cursor(commit, output, cursor, 100, 50);
	igt_assert_ok(igt_commit_try(commit, 0));
}

static void test_suspend(void)
{
	struct igt_fb *fbs[2], *cursor;
	struct igt_output *outputs[2];
	int fd = igt_kms_open();

	/* On every board the first two heads are on different pipes. */
	cursor = igt_fb_new_cursor(fd, 64);
	for (unsigned int head = 0; head < ARRAY_SIZE(outputs); head++) {
		outputs[head] = igt_output_plug(fd, head, "640x480");
		fbs[head] = igt_output_fb(outputs[head], .key = head, .tiled = head);
		show_with_cursor(outputs[head], fbs[head], cursor);
	}

	igt_suspend();

	for (unsigned int head = 0; head < ARRAY_SIZE(outputs); head++) {
		struct igt_image expected = igt_output_view(outputs[head], fbs[head], 0, 0);

		igt_image_add_cursor(&expected, cursor, 100, 50);
		igt_await_picture(head, expected);
		igt_output_wait_vblanks(outputs[head], 2);
	}
}

static void test_suspend_dark(void)
{
	struct igt_output *output = igt_output_plug(igt_kms_open(), 0, "640x480");
	struct igt_fb *fb = igt_output_fb(output, .key = 4);

	igt_output_light(output, fb);
	igt_output_set_active(output, false);
	igt_suspend();
	igt_assert_signal(output->head, "none: *");

	igt_output_set_active(output, true);
	igt_await_shows(output, fb);
}

static void test_suspend_keeps_vbios(void)
{
	igt_require_display();
	igt_rebind();
	igt_require_f(igt_kmsg_count("*video BIOS * from VRAM*"), "VRAM holds no video BIOS");

	igt_suspend();
	igt_rebind();
	igt_assert_eq(igt_kmsg_count("*video BIOS * from VRAM*"), 2);
}

/* The old device's file is still open while the new device lights the screen. */
static void unbind_and_return(const struct igt_output *old, const struct igt_fb *old_fb,
			      const char *function)
{
	struct igt_output *output;
	struct igt_fb *fb;

	igt_unbind(function);
	igt_assert_err(igt_try_ioctl(old->fd, DRM_IOCTL_MODE_GETRESOURCES,
				     &(struct drm_mode_card_res){ 0 }), ENODEV);
	if (igt_has_emulator())
		igt_assert_signal(old->head, "none: *");

	igt_assert_ok(igt_try_bind(function));
	output = igt_output_open();
	fb = igt_output_fb(output, .key = 5);
	igt_output_light(output, fb);

	/* The old mapping must not reach what the new device shows. */
	memset(old_fb->memory, 0xff, old_fb->size);
	munmap(old_fb->memory, old_fb->size);
	close(old->fd);
	igt_output_wait_vblanks(output, 2);
	if (igt_has_emulator())
		igt_assert_shows(output, fb);
}

static void test_unbind(void)
{
	union drm_wait_vblank distant = { .request.sequence = 100000 };
	struct igt_output *output;
	struct igt_fb *fb;

	igt_require_display();
	igt_rebind_on_exit();
	output = igt_output_open();
	fb = igt_output_fb(output, .key = 0);
	show_with_cursor(output, fb, igt_fb_new_cursor(output->fd, 64));
	distant.request.type = _DRM_VBLANK_RELATIVE | _DRM_VBLANK_EVENT |
			       output->pipe << _DRM_VBLANK_HIGH_CRTC_SHIFT;
	igt_assert_ok(igt_try_ioctl(output->fd, DRM_IOCTL_WAIT_VBLANK, &distant));

	unbind_and_return(output, fb, igt_device()->display);
}

static void test_unbind_behind_job(void)
{
	struct pending_flip flip;

	igt_require_display();
	igt_rebind_on_exit();
	igt_set_lockup_timeout(0);
	flip = flip_behind_job(false);
	unbind_and_return(flip.output, flip.fb, igt_device()->gpu);
}

/* The console's device outlives the unbind too, and drawing on it must do no harm. */
static void test_unbind_console(void)
{
	struct fb_fix_screeninfo info;
	void *pixels;
	int fb;

	igt_require_display();
	igt_rebind_on_exit();
	fb = open("/dev/fb0", O_RDWR | O_CLOEXEC);
	igt_require_f(fb >= 0 && igt_exists("%s/graphics/fb0", igt_device_sysfs(igt_device())),
		      "the first framebuffer is not this device's");
	igt_assert_sys(ioctl(fb, FBIOGET_FSCREENINFO, &info));
	pixels = mmap(NULL, info.line_length, PROT_WRITE, MAP_SHARED, fb, 0);
	igt_assert(pixels != MAP_FAILED);

	igt_unbind(igt_device()->display);
	memset(pixels, 0xff, info.line_length);
	/* Flushes the drawing, which the kernel would otherwise put off. */
	igt_assert_sys(fsync(fb));
	igt_assert_ok(igt_try_bind(igt_device()->display));
}

/* What the monitor shows once the panic screen is drawn on a buffer of that kind. */
static struct igt_image panic_screen(const struct igt_output *output, struct igt_fb kind)
{
	char *trigger = igt_format("%s/drm_panic_plane_%u", igt_debugfs(), output->pipe);

	igt_require_f(igt_exists("%s", trigger), "the kernel lacks DRM_PANIC_DEBUG");
	show_with_cursor(output, igt_fb_create(output->fd, kind),
			 igt_fb_new_cursor(output->fd, 64));
	igt_assert_ok(igt_write("1", "%s", trigger));
	igt_output_wait_vblanks(output, 2);
	return igt_emulator_screenshot(IGT_DISPLAY, output->head);
}

static void test_panic(void)
{
	struct igt_output *output = igt_output_plug(igt_kms_open(), 0, "640x480");
	struct igt_image linear = panic_screen(output, IGT_FB_FOR(output, .key = 0));
	size_t pixels = (size_t)linear.width * linear.height, white = 0;
	const struct igt_fb kinds[] = {
		IGT_FB_FOR(output, .tiled = true),
		IGT_FB_FOR(output, .format = DRM_FORMAT_RGB565),
		IGT_FB_FOR(output, .format = DRM_FORMAT_RGB565, .tiled = true),
	};

	/* Some white text on black, with nothing left of the picture or the cursor. */
	for (size_t i = 0; i < pixels; i++) {
		igt_assert(!linear.pixels[i] || linear.pixels[i] == WHITE);
		white += linear.pixels[i] == WHITE;
	}
	igt_assert(white > 100 && white < pixels / 2);

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		igt_assert_memeq(panic_screen(output, kinds[i]).pixels, linear.pixels,
				 pixels * sizeof(*linear.pixels));
}

igt_main
{
	igt_subtest("flip-behind-fault")
		test_flip_behind_fault();
	igt_slow_subtest("flip-behind-hang")
		test_flip_behind_hang();
	igt_subtest("reset")
		test_reset();
	igt_slow_subtest("wedged")
		test_wedged();
	igt_subtest("suspend")
		test_suspend();
	igt_slow_subtest("suspend-dark")
		test_suspend_dark();
	igt_slow_subtest("suspend-keeps-vbios")
		test_suspend_keeps_vbios();
	igt_subtest("unbind")
		test_unbind();
	igt_slow_subtest("unbind-behind-job")
		test_unbind_behind_job();
	igt_slow_subtest("unbind-console")
		test_unbind_console();
	igt_subtest("panic-screen")
		test_panic();
}
