// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "launch.h"

#define MAX_TIMEOUT	(24 * 3600)
#define SLACK_BYTE	0xa5	/* fills a buffer from the file's end to the page's */

uint64_t parse_number(const char *text, uint64_t min, uint64_t max, const char *what)
{
	bool hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
	uint64_t value;
	char *end;

	errno = 0;
	value = strtoull(text, &end, hex ? 16 : 10);
	if (!isdigit((unsigned char)text[0]) || *end || errno || value < min || value > max)
		errx(EXIT_USAGE, "%s: '%s' is not a whole number from %" PRIu64 " to %" PRIu64,
		     what, text, min, max);
	return value;
}

static char *duplicate(const char *text, size_t length)
{
	char *copy = strndup(text, length);

	if (!copy)
		errx(EXIT_FAILURE, "out of memory");
	return copy;
}

void parse_triple(const char *text, uint32_t min, uint32_t missing, const char *what,
		  uint32_t values[3])
{
	char *copy = duplicate(text, strlen(text)), *rest = copy;

	for (int axis = 0; axis < 3; axis++) {
		char *number = strsep(&rest, ",");

		values[axis] = !number ? missing :
			       parse_number(number + strspn(number, " "), min, UINT32_MAX, what);
	}
	if (rest)
		errx(EXIT_USAGE, "%s: '%s' has more than three numbers", what, text);
	free(copy);
}

bool launch_option(struct launch *launch, int option, const char *text)
{
	switch (option) {
	case 'D':
		add_define(&launch->defines, text);
		return true;
	case 'g':
		parse_triple(text, 1, 1, "--global", launch->grid.global);
		return true;
	case 'l':
		parse_triple(text, 1, 1, "--local", launch->grid.local);
		return true;
	case 's':
		launch->resources.shared_bytes =
			parse_number(text, 0, LGPU_MAX_SHARED_BYTES, "--shared");
		launch->has_shared = true;
		return true;
	case 't':
		launch->timeout = parse_number(text, 0, MAX_TIMEOUT, "--timeout");
		return true;
	default:
		return false;
	}
}

static void check_grid(const struct lgpu_grid *grid)
{
	double items = (double)grid->local[0] * grid->local[1] * grid->local[2];

	if (!grid->global[0] || !grid->local[0])
		errx(EXIT_USAGE, "give the size of the grid with --global and --local; see --help");
	if (items > LGPU_MAX_GROUP_ITEMS)
		errx(EXIT_USAGE, "--local: a workgroup has at most %d work-items, not %.0f",
		     LGPU_MAX_GROUP_ITEMS, items);
	for (int axis = 0; axis < 3; axis++) {
		uint64_t global = grid->global[axis], local = grid->local[axis];

		if (global % local)
			errx(EXIT_USAGE,
			     "--global: %c is %" PRIu64
			     ", which is not a multiple of the workgroup's %" PRIu64
			     "; use %" PRIu64 " and test bounds in the kernel",
			     'X' + axis, global, local, global + local - global % local);
		if (global / local > LGPU_MAX_GROUPS)
			errx(EXIT_USAGE,
			     "--global: %c makes %" PRIu64
			     " workgroups, but the GPU takes at most %d along an axis",
			     'X' + axis, global / local, LGPU_MAX_GROUPS);
	}
}

static uint64_t parse_real(const char *text, unsigned int width, const char *word)
{
	union {
		float narrow;
		double wide;
		uint64_t bits;
	} value = { .bits = 0 };
	char *end;

	errno = 0;
	if (width == sizeof(float))
		value.narrow = strtof(text, &end);
	else
		value.wide = strtod(text, &end);
	if (end == text || *end)
		errx(EXIT_USAGE, "%s: '%s' is not a number such as 2, -0.5 or 1e-3", word, text);
	if (errno && isinf(width == sizeof(float) ? value.narrow : value.wide))
		errx(EXIT_USAGE, "%s: the number is too large", word);
	return value.bits;
}

static struct argument parse_file(const char *word, const char *path, bool sized, bool is_output)
{
	const char *end = sized ? strrchr(path, ':') : path + strlen(path);
	struct argument argument = { .width = sizeof(uint64_t), .is_output = is_output };

	if (!end)
		errx(EXIT_USAGE, "%s: an output needs a size, as in out:FILE:BYTES", word);
	if (end == path)
		errx(EXIT_USAGE, "%s: the file has no name", word);
	if (sized)
		argument.size = parse_number(end + 1, 1, MAX_BUFFER_BYTES, word);
	argument.path = duplicate(path, end - path);
	return argument;
}

static struct argument parse_argument(const char *word)
{
	const char *text = strchr(word, ':') ? strchr(word, ':') + 1 : word;
	struct argument number = { .width = text - word == 4 && word[1] == '6' ? 8 : 4 };

	if (!strncasecmp(word, "in:", 3))
		return parse_file(word, text, false, false);
	if (!strncasecmp(word, "inout:", 6))
		return parse_file(word, text, false, true);
	if (!strncasecmp(word, "out:", 4))
		return parse_file(word, text, true, true);

	if (!strncasecmp(word, "u32:", 4) || !strncasecmp(word, "u64:", 4))
		number.value = parse_number(text, 0, UINT64_MAX >> (64 - 8 * number.width), word);
	else if (!strncasecmp(word, "i32:", 4))
		number.value = *text == '-' ? -parse_number(text + 1, 0, 1U << 31, word) :
					      parse_number(text, 0, INT32_MAX, word);
	else if (!strncasecmp(word, "f32:", 4) || !strncasecmp(word, "f64:", 4))
		number.value = parse_real(text, number.width, word);
	else
		errx(EXIT_USAGE,
		     "'%s' is not an argument: use in:FILE, out:FILE:BYTES, inout:FILE, u32:N or f32:X",
		     word);
	return number;
}

static void check_output(const struct launch *launch, const struct argument *output)
{
	if (same_file(output->path, launch->path))
		errx(EXIT_USAGE, "%s is both the kernel and an output", output->path);
	for (const struct argument *other = launch->arguments; other < output; other++)
		if (other->is_output && strcmp(other->path, "/dev/null") &&
		    (!strcmp(other->path, output->path) || same_file(other->path, output->path)))
			errx(EXIT_USAGE, "%s is named as an output twice", output->path);
}

void launch_operands(struct launch *launch, char **words, int count)
{
	if (!count)
		errx(EXIT_USAGE, "name a kernel's source file; see --help");
	if (count - 1 > MAX_ARGUMENTS)
		errx(EXIT_USAGE, "a kernel takes at most %d arguments", MAX_ARGUMENTS);
	launch->path = words[0];
	for (int i = 1; i < count; i++) {
		struct argument *argument = &launch->arguments[launch->count++];

		*argument = parse_argument(words[i]);
		if (argument->is_output)
			check_output(launch, argument);
	}
	check_grid(&launch->grid);
}

bool kernel_is_runnable(const char *path, const struct lgisa_program *program)
{
	if (!program->count)
		warnx("%s has no instructions", path);
	else if (program->vgprs > LGPU_MAX_VGPRS)
		warnx("%s uses a register beyond v251, the last that a launch can have", path);
	else
		return true;
	return false;
}

struct lgpu_resources kernel_resources(const struct lgisa_program *program)
{
	return (struct lgpu_resources){
		.sgprs = program->sgprs > LGPU_PRESET_SGPRS ? program->sgprs : LGPU_PRESET_SGPRS,
		.vgprs = program->vgprs > LGPU_PRESET_VGPRS ? program->vgprs : LGPU_PRESET_VGPRS,
		.shared_bytes = program->shared_bytes,
		.flags = program->flush_denormals ? LGPU_KERNEL_FLUSH_DENORMALS : 0,
	};
}

bool launch_load(struct launch *launch)
{
	struct lgpu_resources resources;

	if (!assemble_file(launch->path, &launch->defines, &launch->program) ||
	    !kernel_is_runnable(launch->path, &launch->program))
		return false;
	resources = kernel_resources(&launch->program);
	if (launch->has_shared)
		resources.shared_bytes = launch->resources.shared_bytes;
	launch->resources = resources;

	for (unsigned int i = 0; i < launch->count; i++) {
		struct argument *argument = &launch->arguments[i];

		if (argument->is_output)
			protect_source(&launch->program, argument->path);
		if (argument->path && !argument->size) {
			argument->contents =
				read_file(argument->path, MAX_BUFFER_BYTES, &argument->size);
			if (!argument->contents)
				return false;
		}
	}
	return true;
}

size_t launch_fill(const struct launch *launch, uint8_t block[LGPU_MAX_ARGUMENT_BYTES])
{
	size_t used = 0;

	memset(block, 0, LGPU_MAX_ARGUMENT_BYTES);
	for (unsigned int i = 0; i < launch->count; i++) {
		const struct argument *argument = &launch->arguments[i];
		const struct buffer *buffer = &argument->buffer;

		if (argument->contents)
			memcpy(buffer->cpu, argument->contents, argument->size);
		if (argument->path)
			memset(buffer->cpu + argument->size, SLACK_BYTE,
			       buffer->size - argument->size);
		used += used % argument->width;
		memcpy(block + used, argument->path ? &buffer->address : &argument->value,
		       argument->width);
		used += argument->width;
	}
	return used;
}

const struct argument *launch_overrun(const struct launch *launch)
{
	for (unsigned int i = 0; i < launch->count; i++) {
		const struct argument *argument = &launch->arguments[i];

		for (size_t at = argument->size; at < argument->buffer.size; at++)
			if (argument->buffer.cpu[at] != SLACK_BYTE)
				return argument;
	}
	return NULL;
}

bool launch_save(const struct launch *launch)
{
	bool ok = true;

	for (unsigned int i = 0; i < launch->count; i++) {
		const struct argument *argument = &launch->arguments[i];

		if (argument->is_output)
			ok &= write_file(argument->path, argument->buffer.cpu, argument->size);
	}
	return ok;
}

void launch_free(struct launch *launch)
{
	for (unsigned int i = 0; i < launch->count; i++) {
		free(launch->arguments[i].path);
		free(launch->arguments[i].contents);
	}
	lgisa_program_free(&launch->program);
}
