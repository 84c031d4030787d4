// SPDX-License-Identifier: MIT

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "igt_core.h"
#include "igt_emulator.h"
#include "igt_file.h"
#include "igt_util.h"

#define CONTROL_NODE	"/dev/loonggpu-emulator"
#define MAX_IMAGE_SIDE	16384

/* The node takes one opener at a time, so it is held for one request only. */
static FILE *send_request(const char *request)
{
	FILE *port;
	int fd;

	igt_wait_until((fd = open(CONTROL_NODE, O_RDWR | O_CLOEXEC)) >= 0 || errno != EBUSY);
	if (fd < 0)
		return NULL;
	port = dprintf(fd, "%s\n", request) < 0 ? NULL : fdopen(fd, "r");
	if (!port)
		close(fd);
	return port;
}

static char *read_answer(FILE *port)
{
	char *line = NULL;
	size_t size;

	if (!port || getline(&line, &size, port) < 0) {
		free(line);
		return igt_format("error no answer from " CONTROL_NODE ": %s", strerror(errno));
	}
	line[strcspn(line, "\n")] = '\0';
	return line;
}

static char *ask(const char *request)
{
	FILE *port = send_request(request);
	char *answer = read_answer(port);

	if (port)
		fclose(port);
	return answer;
}

/* Returns what follows the "ok" of @answer, in the same allocation. */
static char *expect_ok(const char *request, char *answer)
{
	size_t prefix = strlen(answer) > 2 ? 3 : 2;

	igt_assert_f(!strncmp(answer, "ok", 2), "emulator: %s: %s", request, answer);
	return memmove(answer, answer + prefix, strlen(answer) - prefix + 1);
}

bool igt_has_emulator(void)
{
	return igt_exists(CONTROL_NODE);
}

void igt_require_emulator(void)
{
	igt_require_f(igt_has_emulator(), "needs the emulator's controls");
}

const char *igt_emulator_try_set(const char *device, const char *property, const char *value)
{
	char *request, *answer;

	igt_require_emulator();
	request = igt_format("set %s %s %s", device, property, value);
	answer = ask(request);
	free(request);
	if (strcmp(answer, "ok") != 0)
		return answer;
	free(answer);
	return NULL;
}

void igt_emulator_set(const char *device, const char *property, const char *value)
{
	const char *refusal = igt_emulator_try_set(device, property, value);

	igt_assert_f(!refusal, "emulator: %s.%s=%s: %s", device, property, value, refusal);
}

static void ask_at_exit(void *request)
{
	free(ask(request));
}

void igt_emulator_set_for_subtest(const char *device, const char *property, const char *value)
{
	char *old = igt_emulator_get(device, property);

	igt_on_exit(ask_at_exit, igt_format("set %s %s %s", device, property, old));
	free(old);
	igt_emulator_set(device, property, value);
}

char *igt_emulator_get(const char *device, const char *property)
{
	char request[256];

	igt_require_emulator();
	snprintf(request, sizeof(request), "get %s %s", device, property);
	return expect_ok(request, ask(request));
}

uint64_t igt_emulator_get_u64(const char *device, const char *property)
{
	char *text = igt_emulator_get(device, property), *end;
	uint64_t value = strtoull(text, &end, 0);

	igt_assert_f(end > text && !*end, "%s.%s is \"%s\", not a number", device, property, text);
	free(text);
	return value;
}

static struct igt_image parse_ppm(const char *data, size_t size)
{
	struct igt_image image;
	const uint8_t *rgb;
	size_t count;
	char *end;

	igt_assert_f(!strncmp(data, "P6", 2), "the screenshot is not a binary PPM");
	image.width = strtoul(data + 2, &end, 10);
	image.height = strtoul(end, &end, 10);
	igt_assert_eq(strtoul(end, &end, 10), 255);
	igt_assert(image.width && image.width <= MAX_IMAGE_SIDE);
	igt_assert(image.height && image.height <= MAX_IMAGE_SIDE);
	count = (size_t)image.width * image.height;
	igt_assert_eq(end + 1 - data + 3 * count, size);

	image.pixels = calloc(count, sizeof(*image.pixels));
	igt_assert(image.pixels);
	rgb = (const uint8_t *)end + 1;
	for (size_t i = 0; i < count; i++, rgb += 3)
		image.pixels[i] = rgb[0] << 16 | rgb[1] << 8 | rgb[2];
	return image;
}

struct igt_image igt_emulator_screenshot(const char *device, unsigned int head)
{
	char request[256], *answer, *data;
	struct igt_image image;
	size_t size;
	FILE *port;

	igt_require_emulator();
	snprintf(request, sizeof(request), "screenshot %s %u", device, head);
	port = send_request(request);
	answer = read_answer(port);
	/* Exit handlers may need the node, so let go of it before any assertion. */
	size = strncmp(answer, "ok ", 3) ? 0 : strtoul(answer + 3, NULL, 10);
	data = calloc(size + 1, 1);
	if (data && size && !ferror(port) && !feof(port))
		size = fread(data, 1, size, port);
	if (port)
		fclose(port);

	free(expect_ok(request, answer));
	igt_assert(data);
	image = parse_ppm(data, size);
	free(data);
	return image;
}
