// SPDX-License-Identifier: MIT
#include <endian.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <loonggpu-isa/isa.h>

#include "cli.h"
#include "files.h"
#include "source.h"

void add_define(struct defines *defines, const char *text)
{
	size_t used = strlen(defines->text), room = sizeof(defines->text) - used;

	/* The rest of the value would be dropped without a word. */
	if (!*text || strpbrk(text, "\r\n;#") || strstr(text, "//") || strstr(text, "/*"))
		errx(EXIT_USAGE, "-D: '%s' is not NAME or NAME=VALUE", text);
	if ((size_t)snprintf(defines->text + used, room, "%s%s", used ? "\n" : "", text) >= room)
		errx(EXIT_USAGE, "-D: together they are longer than %d bytes", MAX_DEFINES_BYTES);
}

static const char *read_regular(FILE *file, size_t limit, struct lgisa_text *text)
{
	struct stat status;

	if (fstat(fileno(file), &status))
		return strerror(errno);
	if (!S_ISREG(status.st_mode))
		return "it is not a regular file";
	*text = (struct lgisa_text){ NULL, status.st_size, { status.st_dev, status.st_ino } };
	if (text->size > limit)
		return NULL;
	text->data = read_stream(file, limit, &text->size);
	return !text->data || ferror(file) ? strerror(errno) : NULL;
}

static const char *read_include(void *opaque, const char *path, size_t limit,
				struct lgisa_text *text)
{
	/* Opening a FIFO would otherwise wait for a writer. */
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "rb");
	const char *problem = file ? read_regular(file, limit, text) : strerror(errno);

	if (file)
		fclose(file);
	else if (fd >= 0)
		close(fd);
	return problem;
}

/* Asked only of what does not assemble: it has an exit, or nothing but instructions. */
static bool is_assembled(const char *data, size_t size)
{
	bool all = true;

	if (size % LGISA_INSN_BYTES || !memchr(data, 0, size))
		return false;
	for (size_t at = 0; at < size; at += LGISA_INSN_BYTES) {
		struct lgisa_insn insn;
		uint64_t word;

		memcpy(&word, data + at, sizeof(word));
		if (!lgisa_decode(le64toh(word), &insn) || lgisa_encode(&insn) != le64toh(word))
			all = false;
		else if (insn.desc->op == LGISA_OP_EXIT)
			return true;
	}
	return all;
}

static void print_error(const struct lgisa_error *error)
{
	fprintf(stderr, "%s:%u:%u: error: %s\n", error->path, error->origin.line, error->column,
		error->message);
	if (error->origin.call_line)
		fprintf(stderr, "%s:%u: note: in the macro called here\n", error->call_path,
			error->origin.call_line);
}

bool assemble_file(const char *path, const struct defines *defines, struct lgisa_program *program)
{
	struct lgisa_options options = { path, defines->text, read_include, NULL };
	struct lgisa_error error;
	struct lgisa_text text = { 0 };
	struct stat status;
	bool ok;

	text.data = read_file(path, LGISA_MAX_SOURCE_BYTES, &text.size);
	if (!text.data)
		return false;
	if (!(strcmp(path, "-") ? stat(path, &status) : fstat(STDIN_FILENO, &status))) {
		text.identity[0] = status.st_dev;
		text.identity[1] = status.st_ino;
	}
	ok = lgisa_assemble_with(&text, &options, program, &error);
	/* Words that happen to start with ';' or '#' read as a comment. */
	if (!program->count && is_assembled(text.data, text.size)) {
		warnx("%s holds assembled words, not source; 'loonggpu-as -d' gives their source",
		      path);
		lgisa_program_free(program);
		ok = false;
	} else if (!ok) {
		print_error(&error);
	}
	free(text.data);
	return ok;
}

void protect_source(const struct lgisa_program *program, const char *output)
{
	for (unsigned int i = 0; i < program->file_count; i++)
		if (same_file(program->paths[i], output))
			errx(EXIT_USAGE, "%s is both part of the source and an output", output);
}

const char *line_name(const struct lgisa_program *program, size_t index, size_t from,
		      char name[LINE_NAME_BYTES])
{
	struct lgisa_origin origin = program->origins[index];
	bool here = origin.file == program->origins[from].file;

	snprintf(name, LINE_NAME_BYTES, "line %u%s%s", origin.line, here ? "" : " of ",
		 here ? "" : program->paths[origin.file]);
	return name;
}
