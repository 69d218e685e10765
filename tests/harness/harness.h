/* All that a suite needs. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "during.h"
#include "sample.h"
#include "world.h"

#include <errno.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void add_test(const char *file, const TTest *test);

/*
 * TEST(name) { ... } defines a Check test and adds it to the suite named after its file.  It
 * starts in a fresh world, and must leave that consistent.
 */
#define TEST(name)                                                                                 \
	static void name##_body(void);                                                             \
	START_TEST(name)                                                                           \
	{                                                                                          \
		world_reset();                                                                     \
		name##_body();                                                                     \
		world_check(#name);                                                                \
	}                                                                                          \
	END_TEST                                                                                   \
	__attribute__((constructor)) static void name##_add(void)                                  \
	{                                                                                          \
		add_test(__FILE__, name);                                                          \
	}                                                                                          \
	static void name##_body(void)

#endif
