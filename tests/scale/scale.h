/* Between main.c, which measures, and cases.c, which uses the library. */
#ifndef TESTS_SCALE_H
#define TESTS_SCALE_H

#include <stdio.h>
#include <stdlib.h>

struct scale_case {
	const char *name;
	void (*run)(size_t n);
	size_t size;
};

/* Ends with an entry that has no name. */
extern const struct scale_case scale_cases[];

static inline _Noreturn void fail(const char *file, int line, const char *condition)
{
	fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
	exit(EXIT_FAILURE);
}

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

static inline void *allocate(size_t count, size_t size)
{
	void *memory = calloc(count, size);

	REQUIRE(memory);
	return memory;
}

#endif
