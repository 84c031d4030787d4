// SPDX-License-Identifier: MIT
/* loonggpu-show, as a user runs it. */

#include <signal.h>
#include <sys/wait.h>

#include "igt.h"
#include "igt_kms.h"

#define WIDTH		640
#define HEIGHT		480
#define BACKGROUND	0x202830
#define OWN_SIDE	256

static char *path;

static void remove_file(void *unused)
{
	unlink(path);
}

static void make_file(void)
{
	path = igt_format("/tmp/picture-XXXXXX");
	igt_assert_sys(close(mkstemp(path)));
	igt_on_exit(remove_file, NULL);
}

static void assert_shown(const char *argument, const struct igt_image *picture)
{
	struct igt_image expected = igt_fb_view(NULL, 0, 0, WIDTH, HEIGHT);
	int left = (WIDTH - (int)picture->width) / 2, top = (HEIGHT - (int)picture->height) / 2;
	char line[128] = "";
	int output[2];
	pid_t pid;

	for (uint32_t y = 0; y < HEIGHT; y++) {
		for (uint32_t x = 0; x < WIDTH; x++) {
			uint32_t column = x - left, row = y - top;
			uint32_t colour = BACKGROUND;

			if (column < picture->width && row < picture->height)
				colour = picture->pixels[row * picture->width + column];
			expected.pixels[y * WIDTH + x] = colour;
		}
	}

	igt_require_display();
	igt_require_program("loonggpu-show");
	igt_export_device();
	igt_head_plug(0, "640x480");
	igt_heads_forgive();
	igt_assert_sys(pipe2(output, O_CLOEXEC));
	pid = igt_fork_child();
	if (!pid) {
		dup2(output[1], STDOUT_FILENO);
		dup2(output[1], STDERR_FILENO);
		execlp("loonggpu-show", "loonggpu-show", argument, NULL);
		igt_fail("loonggpu-show: %s", strerror(errno));
	}
	close(output[1]);
	igt_assert_sys(read(output[0], line, sizeof(line) - 1));
	igt_assert_f(strstr(line, "640x480 screen on HDMI-A"), "it said: %s", line);
	igt_assert_picture(0, expected);
	kill(pid, SIGKILL);
	waitpid(pid, NULL, 0);
}

static void test_own_picture(void)
{
	struct igt_image picture = igt_fb_view(NULL, 0, 0, OWN_SIDE, OWN_SIDE);

	for (uint32_t i = 0; i < OWN_SIDE * OWN_SIDE; i++)
		picture.pixels[i] = (i & 0xff) << 16 | (i & 0xff00) | ((i ^ i >> 8) & 0xff);
	assert_shown(NULL, &picture);
}

static void test_wider_than_the_screen(void)
{
	struct igt_image picture = igt_fb_view(&(struct igt_fb){}, 0, 0, WIDTH + 61, 33);

	make_file();
	igt_image_save(&picture, path);
	assert_shown(path, &picture);
}

static void test_bad_files(void)
{
	static const char *const cases[][2] = {
		{ "P3 1 1 255 ", "not a binary PPM" },
		{ "P6 4097 1 255 ", "size is not" },
		{ "P6 4294967297 1 255 abc", "size is not" },
		{ "P6 1 1 65535 abcdef", "8 bits" },
		{ "P6 # a comment\n2 1 255 abcde", "end early" },
	};

	igt_require_program("loonggpu-show");
	make_file();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *message;

		igt_assert_sys(truncate(path, 0));
		igt_assert_ok(igt_write(cases[i][0], "%s", path));
		igt_assert_eq(igt_run(&message, "loonggpu-show", path), 2);
		igt_assert_f(strstr(message, cases[i][1]), "it said: %s", message);
	}
}

igt_main
{
	igt_subtest("own-picture")
		test_own_picture();
	igt_subtest("wider-than-the-screen")
		test_wider_than_the_screen();
	igt_subtest("bad-files")
		test_bad_files();
}
