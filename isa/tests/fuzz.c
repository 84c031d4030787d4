// SPDX-License-Identifier: MIT
/*
 * A libFuzzer target. The input is tried as a source file and as instruction
 * words. Whatever words result must come back from their own disassembly.
 */
#include <stdlib.h>
#include <string.h>

#include <loonggpu-isa/asm.h>
#include <loonggpu-isa/isa.h>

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

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
	struct lgisa_program program;
	struct lgisa_error error;

	if (lgisa_assemble((const char *)input, size, &program, &error)) {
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
