/*
 * The model's driver under libFuzzer: the bytes make the generator's choices.  With
 * MODEL_PRINT set in the environment, each input is first printed as a program for `model -r`.
 */
#include "driver.h"
#include "fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	static struct program program;
	struct dice dice = { .bytes = bytes, .size = size };

	program_generate(&program, &dice, false);
	if (getenv("MODEL_PRINT")) {
		program_print(&program, stdout);
		fflush(stdout);
	}
	run_program(&program);
	return 0;
}
