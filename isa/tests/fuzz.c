// SPDX-License-Identifier: MIT
/*
 * A libFuzzer target. The input is tried as a source file and as instruction
 * words. Whatever words result must come back from their own disassembly.
 * Included files are parts of the input: nothing here reads the file system.
 */
#include <stdlib.h>
#include <string.h>

#include <loonggpu-isa/asm.h>
#include <loonggpu-isa/hazard.h>

#define MAX_WORDS 64

static void round_trip(const void *bytes, size_t count)
{
	uint64_t words[MAX_WORDS];
	struct lgisa_program program;
	struct lgisa_error error;
	size_t size;
	char *text;
	FILE *stream = open_memstream(&text, &size);

	count = count < MAX_WORDS ? count : MAX_WORDS;
	memcpy(words, bytes, count * sizeof(*words));
	if (!stream || lgisa_disassemble(words, count, stream) || fclose(stream) ||
	    !lgisa_assemble(text, size, &program, &error) || program.count != count ||
	    memcmp(program.words, words, count * sizeof(*words)))
		abort();
	lgisa_program_free(&program);
	free(text);
}

/* The longer the name, the less of the input's end it stands for. */
static const char *read_part(void *opaque, const char *path, size_t limit, struct lgisa_text *text)
{
	const struct lgisa_text *input = opaque;
	size_t size = input->size / strlen(path);

	*text = (struct lgisa_text){ malloc(size + 1), size, { size } };
	if (!text->data)
		return "out of memory";
	memcpy(text->data, input->data + input->size - size, size);
	return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
	struct lgisa_program program;
	struct lgisa_error error;
	struct lgisa_register_counts needed;
	struct lgisa_text text = { (char *)input, size, { size } };
	const struct lgisa_options options = { "main", "given=2", read_part, &text };

	if (lgisa_count_registers(input, size / LGISA_INSN_BYTES, &needed) ||
	    needed.sgprs > LGISA_SGPRS || needed.vgprs > LGISA_VGPRS)
		abort();
	if (lgisa_assemble_with(&text, &options, &program, &error)) {
		round_trip(program.words, program.count);
		lgisa_program_free(&program);
	} else if (!error.origin.line || !error.column || error.column > size + 4096 ||
		   !error.message[0]) {
		abort();
	} else if (size && size % LGISA_INSN_BYTES == 0) {
		round_trip(input, size / LGISA_INSN_BYTES);
	}
	return 0;
}
