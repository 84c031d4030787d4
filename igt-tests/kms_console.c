// SPDX-License-Identifier: MIT
/* The fbdev console: its picture, and its return when a DRM master dies. */

#include <linux/fb.h>
#include <linux/kd.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include "igt.h"
#include "igt_kms.h"

/* The console follows the monitor, so a small one makes for small screenshots. */
#define MONITOR	"640x480"
#define WIDTH	640
#define HEIGHT	480

struct console {
	int fd;
	struct igt_fb picture;
};

static void allow_text(void *tty)
{
	ioctl(*(int *)tty, KDSETMODE, KD_TEXT);
}

/* Keeps the text cursor out of the picture. */
static void stop_text(void)
{
	static int tty;

	tty = open("/dev/tty0", O_RDWR | O_CLOEXEC);
	igt_assert_sys(tty);
	igt_on_exit(allow_text, &tty);
	igt_assert_sys(ioctl(tty, KDSETMODE, KD_GRAPHICS));
}

static void await_console(const struct console *console)
{
	igt_await_picture(0, igt_fb_view(&console->picture, 0, 0, WIDTH, HEIGHT));
}

static struct console open_console(void)
{
	struct console console = { .picture = { .width = WIDTH, .height = HEIGHT } };
	struct fb_fix_screeninfo fixed;
	struct fb_var_screeninfo variable;

	igt_require_display();
	igt_require_root();
	igt_head_plug(0, MONITOR);
	igt_heads_forgive();
	igt_assert(igt_wait_until(!strncmp(igt_head_get(0, "signal"), MONITOR, strlen(MONITOR))));
	stop_text();

	console.fd = open("/dev/fb0", O_RDWR | O_CLOEXEC);
	igt_assert_sys(console.fd);
	igt_assert_sys(ioctl(console.fd, FBIOGET_FSCREENINFO, &fixed));
	igt_assert_sys(ioctl(console.fd, FBIOGET_VSCREENINFO, &variable));
	igt_assert_eq(variable.bits_per_pixel, 32);

	console.picture.pitch = fixed.line_length;
	console.picture.memory = mmap(NULL, fixed.smem_len, PROT_READ | PROT_WRITE, MAP_SHARED,
				      console.fd, 0);
	igt_assert(console.picture.memory != MAP_FAILED);
	igt_fb_paint(&console.picture, console.picture.memory);
	await_console(&console);
	return console;
}

static void test_write_and_blank(void)
{
	struct console console = open_console();
	size_t size = console.picture.pitch * HEIGHT;
	void *pixels = calloc(size, 1);

	igt_assert(pixels);
	console.picture.key++;
	igt_fb_paint(&console.picture, pixels);
	igt_assert_eq(write(console.fd, pixels, size), size);
	free(pixels);
	await_console(&console);

	igt_assert_sys(ioctl(console.fd, FBIOBLANK, FB_BLANK_POWERDOWN));
	igt_assert_signal(0, "none: *");
	igt_assert_sys(ioctl(console.fd, FBIOBLANK, FB_BLANK_UNBLANK));
	await_console(&console);
}

static void IGT_NORETURN be_killed_as_master(void)
{
	struct igt_output *output = igt_output_open();
	struct igt_fb *fb = igt_output_fb(output, .key = 5, .tiled = true);
	struct igt_commit commit = igt_commit_begin(output->fd);

	igt_output_light(output, fb);
	igt_assert_shows(output, fb);
	igt_commit_cursor(commit, output, igt_fb_new_cursor(output->fd, 64), 100, 100);
	igt_assert_ok(igt_commit_try(commit, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT));
	raise(SIGKILL);
	abort();
}

static void test_master_killed(void)
{
	struct console console = open_console();
	int status;

	igt_fork(child, 1)
		be_killed_as_master();
	igt_assert_sys(wait(&status));
	igt_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
	await_console(&console);
}

static uint64_t display_interrupts(void)
{
	char *sysfs = igt_device_sysfs(igt_device());
	char *counts = igt_read("/sys/kernel/irq/%s/per_cpu_count", igt_read("%s/irq", sysfs));
	uint64_t sum = 0;

	while (counts)
		sum += strtoull(strsep(&counts, ","), NULL, 10);
	return sum;
}

/* Of 120 frames, only those around the cursor's ten blinks need to interrupt. */
static void test_idle(void)
{
	uint64_t count;

	igt_require_display();
	igt_head_plug(0, MONITOR);
	igt_assert(igt_wait_until(!strncmp(igt_head_get(0, "signal"), MONITOR, strlen(MONITOR))));

	/* Reading the monitor's EDID interrupts too. */
	igt_assert_f(igt_wait_until((count = display_interrupts(), sleep(2),
				     count = display_interrupts() - count, count < 40)),
		     "%u interrupts in two seconds", (unsigned int)count);
	igt_note("%u interrupts in two seconds", (unsigned int)count);
}

igt_main
{
	igt_subtest("write-and-blank")
		test_write_and_blank();
	igt_subtest("master-killed")
		test_master_killed();
	igt_subtest("idle")
		test_idle();
}
