/* All that a suite needs. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "digest.h"
#include "during.h"
#include "escape.h"
#include "parts.h"
#include "sample.h"
#include "stage.h"
#include "watch.h"
#include "world.h"

#include <errno.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void add_test(const char *file, const TTest *test, int rounds);

#define DEFINE_TEST(name, rounds, set_up)                                                          \
	static void name##_body(void);                                                             \
	START_TEST(name)                                                                           \
	{                                                                                          \
		world_reset();                                                                     \
		set_up;                                                                            \
		name##_body();                                                                     \
		world_check(#name);                                                                \
	}                                                                                          \
	END_TEST                                                                                   \
	__attribute__((constructor)) static void name##_add(void)                                  \
	{                                                                                          \
		add_test(__FILE__, name, rounds);                                                  \
	}                                                                                          \
	static void name##_body(void)

/*
 * TEST(name) { ... } defines a Check test and adds it to the suite named after its file.  It
 * starts in a fresh world, and must leave that consistent.
 */
#define TEST(name) DEFINE_TEST(name, 1, (void)0)

/* The same, once on each stage.  A failure gives the stage's number after the name. */
#define TEST_EVERYWHERE(name) DEFINE_TEST(name, STAGES, stage_set((enum stage)_i))

#endif
