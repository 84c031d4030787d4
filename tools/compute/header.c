// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <loonggpu-isa/isa.h>

#include "header.h"
#include "launch.h"

bool header_name_is_valid(const char *name)
{
	size_t length = 0;

	while (isalnum((unsigned char)name[length]) || name[length] == '_')
		length++;
	return length && length <= MAX_HEADER_NAME && !name[length] &&
	       !isdigit((unsigned char)name[0]);
}

char *header_default_name(const char *path)
{
	const char *file = basename(path), *dot = strrchr(file, '.');
	char *name = strndup(file, dot ? (size_t)(dot - file) : strlen(file));

	if (!name)
		errx(EXIT_FAILURE, "out of memory");
	for (char *at = name; *at; at++)
		if (strchr("-. ", *at))
			*at = '_';
	return name;
}

static void print_header(FILE *out, const char *name, const struct lgisa_program *program)
{
	struct lgpu_resources resources = kernel_resources(program);
	char text[LGISA_TEXT_MAX];

	fprintf(out, "/*\n * Made by loonggpu-as. Do not edit. To use it:\n *\n");
	fprintf(out, " *   lgpu_kernel_create(device, %s_code, sizeof(%s_code),\n", name, name);
	fprintf(out, " *                      &%s_resources, &kernel);\n */\n", name);
	fprintf(out, "#ifndef LGPU_KERNEL_%s_H\n#define LGPU_KERNEL_%s_H\n\n", name, name);
	fprintf(out, "#include <lgpu_compute.h>\n\n");
	fprintf(out, "static const uint64_t %s_code[] = {\n", name);
	for (size_t i = 0; i < program->count; i++) {
		lgisa_format_word(program->words[i], text);
		fprintf(out, "\t0x%016" PRIx64 ", /* %s */\n", program->words[i], text);
	}
	/* C++ has designated initialisers only from C++20 on. */
	fprintf(out, "};\n\nstatic const struct lgpu_resources %s_resources = {\n", name);
	fprintf(out, "\t%u, /* sgprs */\n\t%u, /* vgprs */\n\t%u, /* shared_bytes */\n",
		resources.sgprs, resources.vgprs, resources.shared_bytes);
	fprintf(out, "\t%s, /* flags */\n};\n\n#endif\n",
		resources.flags ? "LGPU_KERNEL_FLUSH_DENORMALS" : "0");
}

bool header_write(const char *path, const char *name, const struct lgisa_program *program)
{
	size_t size;
	char *text;
	FILE *stream = open_memstream(&text, &size);
	bool ok;

	if (stream)
		print_header(stream, name, program);
	if (!stream || fclose(stream))
		errx(EXIT_FAILURE, "out of memory");
	ok = write_file(path, text, size);
	free(text);
	return ok;
}
