// SPDX-License-Identifier: MIT
/* Assembles and disassembles LG200 shader code. */
#include <endian.h>
#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include <loonggpu-isa/isa.h>

#include "header.h"
#include "launch.h"

static const char usage[] =
	"Usage: loonggpu-as FILE -o OUT       assemble FILE into flat instruction words\n"
	"       loonggpu-as -d FILE [-o OUT]  print such words as text that assembles to them\n"
	"       loonggpu-as --list            print every instruction, with sample operands\n"
	"\n"
	"  -D NAME[=VALUE]  define a name for the source; the default value is 1\n"
	"  --header[=NAME]  write a C header that defines NAME_code and NAME_resources, for\n"
	"                   lgpu_kernel_create(); by default FILE gives the name\n"
	"  --version        print the version\n"
	"\n"
	"A FILE or OUT of - is standard input or output.\n";

struct request {
	const char *input, *output;
	struct defines defines;
	bool backwards, header;
	const char *name;	/* of the header's kernel */
};

static bool write_words(const char *output, struct lgisa_program *program)
{
	for (size_t i = 0; i < program->count; i++)
		program->words[i] = htole64(program->words[i]);
	return write_file(output, program->words, program->count * LGISA_INSN_BYTES);
}

static bool write_header(const struct request *request, const struct lgisa_program *program)
{
	const char *path = strcmp(request->input, "-") ? request->input : "kernel";
	char *own_name = header_default_name(path);
	const char *name = request->name ? request->name : own_name;
	bool ok;

	if (!header_name_is_valid(name))
		errx(EXIT_USAGE,
		     "'%s' is not a C name of at most %d characters; give one with --header=NAME",
		     name, MAX_HEADER_NAME);
	ok = kernel_is_runnable(request->input, program) &&
	     header_write(request->output, name, program);
	free(own_name);
	return ok;
}

static bool assemble(const struct request *request)
{
	struct lgisa_program program;
	bool ok;

	if (!assemble_file(request->input, &request->defines, &program))
		return false;
	protect_source(&program, request->output);
	ok = request->header ? write_header(request, &program) :
			       write_words(request->output, &program);
	lgisa_program_free(&program);
	return ok;
}

static bool write_listing(const uint64_t *words, size_t count, const char *output)
{
	size_t size;
	char *text;
	FILE *stream = open_memstream(&text, &size);
	bool ok;

	if (!stream || lgisa_disassemble(words, count, stream) || fclose(stream))
		errx(EXIT_FAILURE, "out of memory");
	ok = write_file(output, text, size);
	free(text);
	return ok;
}

static bool disassemble(const char *input, const char *output)
{
	size_t size;
	uint64_t *words = read_file(input, (size_t)LGISA_MAX_WORDS * LGISA_INSN_BYTES, &size);
	bool ok = false;

	if (!words)
		return false;
	for (size_t i = 0; i < size / LGISA_INSN_BYTES; i++)
		words[i] = le64toh(words[i]);
	if (size % LGISA_INSN_BYTES)
		warnx("%s has %zu bytes, which is not a whole number of 8-byte instructions",
		      input, size);
	else
		ok = write_listing(words, size / LGISA_INSN_BYTES, output);
	free(words);
	return ok;
}

static bool list_instructions(void)
{
	char text[LGISA_TEXT_MAX];

	for (size_t i = 0; i < LGISA_INSN_COUNT; i++) {
		struct lgisa_insn insn = lgisa_sample(&lgisa_table[i]);

		lgisa_format_word(lgisa_encode(&insn), text);
		puts(text);
	}
	return flush_stdout();
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "disassemble", no_argument, NULL, 'd' },
		{ "output", required_argument, NULL, 'o' },
		{ "header", optional_argument, NULL, 'c' },
		{ "define", required_argument, NULL, 'D' },
		{ "list", no_argument, NULL, 'l' },
		{ "version", no_argument, NULL, 'V' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct request request = { 0 };
	int option;
	bool ok;

	while ((option = getopt_long(argc, argv, "dD:o:h", options, NULL)) != -1) {
		switch (option) {
		case 'd':
			request.backwards = true;
			break;
		case 'D':
			add_define(&request.defines, optarg);
			break;
		case 'o':
			request.output = optarg;
			break;
		case 'c':
			request.header = true;
			request.name = optarg;
			break;
		case 'l':
			return list_instructions() ? EXIT_SUCCESS : EXIT_FAILURE;
		case 'V':
			exit_with_version();
		case 'h':
			fputs(usage, stdout);
			return EXIT_SUCCESS;
		default:
			fputs(usage, stderr);
			return EXIT_USAGE;
		}
	}
	if (optind + 1 != argc)
		errx(EXIT_USAGE, "name one input file; see --help");
	request.input = argv[optind];
	if (request.backwards && (request.header || request.defines.text[0]))
		errx(EXIT_USAGE, "--header and -D are for source, so they cannot go with -d");
	if (!request.output && !request.backwards)
		errx(EXIT_USAGE, "name the output with -o");
	if (request.output && same_file(request.input, request.output))
		errx(EXIT_USAGE, "%s is both the input and the output", request.output);

	if (request.backwards)
		ok = disassemble(request.input, request.output ? request.output : "-");
	else
		ok = assemble(&request);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
