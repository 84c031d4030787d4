// SPDX-License-Identifier: MIT
/* loonggpu-decode: prints a dump, or a raw command buffer, with names. */

#include <endian.h>
#include <getopt.h>

#include <loonggpu-print/print.h>

#include "cli.h"
#include "dump.h"
#include "engines.h"
#include "files.h"

#define MAX_DUMP_BYTES	(4 << 20)
#define MAX_RAW_BYTES	(64 << 20)

static const char usage[] =
	"Usage: loonggpu-decode DUMP\n"
	"       loonggpu-decode --engine ENGINE --family FAMILY COMMANDS\n"
	"Prints the dump of a GPU reset, or a file of little-endian command words, with the\n"
	"names of registers, packets and fields. The file - is standard input.\n\n"
	"  --engine ENGINE  gfx, dma, blit or compute\n"
	"  --family FAMILY  lg100, lg200, lg210 or lg211\n"
	"  --help, --version\n";

static bool print_raw(const char *path, unsigned int reader, uint32_t *words, size_t bytes)
{
	uint32_t count = bytes / sizeof(*words), where;
	const struct lgenc_listing listing = {
		.reader = reader, .words = words, .size = count, .count = count,
	};
	enum lgenc_listed result;

	for (uint32_t i = 0; i < count; i++)
		words[i] = le32toh(words[i]);
	result = lgenc_print_commands(stdout, &listing, &where);
	fflush(stdout);

	if (result == LGENC_LISTED_UNKNOWN)
		warnx("%s: word %u starts no packet that is known for that engine and family",
		      path, where);
	else if (result == LGENC_LISTED_CUT)
		warnx("%s is cut short in the packet at word %u", path, where);
	else if (bytes % sizeof(*words))
		warnx("%s is cut short in word %u", path, count);
	else if (!bytes)
		warnx("%s is empty", path);
	else
		return true;
	return false;
}

static unsigned int choose_reader(const char *engine, const char *family)
{
	unsigned int generation, reader;

	if (!engine || !family)
		errx(EXIT_USAGE, "raw commands need both --engine and --family");
	generation = family_generation(family);
	if (!generation)
		errx(EXIT_USAGE, "there is no family %s; see --help", family);
	reader = engine_reader(generation, engine);
	if (!reader)
		errx(EXIT_USAGE, "%s has no engine %s; see --help", family, engine);
	return reader;
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "engine", required_argument, NULL, 'e' },
		{ "family", required_argument, NULL, 'f' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{ 0 },
	};
	const char *engine = NULL, *family = NULL, *path;
	unsigned int reader;
	size_t size;
	void *data;
	int option;
	bool ok;

	while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1) {
		switch (option) {
		case 'e':
			engine = optarg;
			break;
		case 'f':
			family = optarg;
			break;
		case 'h':
			fputs(usage, stdout);
			return flush_stdout() ? EXIT_SUCCESS : EXIT_FAILURE;
		case 'V':
			exit_with_version();
		default:
			return EXIT_USAGE;
		}
	}
	if (optind != argc - 1)
		errx(EXIT_USAGE, "give one file; see --help");
	path = argv[optind];
	reader = engine || family ? choose_reader(engine, family) : 0;

	data = read_file(path, reader ? MAX_RAW_BYTES : MAX_DUMP_BYTES, &size);
	if (!data)
		return EXIT_FAILURE;
	ok = reader ? print_raw(path, reader, data, size) : print_dump(path, data, size);
	free(data);
	return flush_stdout() && ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
