/* TEST(name) { ... } defines a Check test and adds it to the suite named after its file. */
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include <check.h>
#include <errno.h>
#include <gamesched.h>

void add_test(const char *file, const TTest *test);

#define TEST(name)                                                                                 \
	static void name##_body(void);                                                             \
	START_TEST(name)                                                                           \
	{                                                                                          \
		name##_body();                                                                     \
	}                                                                                          \
	END_TEST                                                                                   \
	__attribute__((constructor)) static void name##_add(void)                                  \
	{                                                                                          \
		add_test(__FILE__, name);                                                          \
	}                                                                                          \
	static void name##_body(void)

#endif
