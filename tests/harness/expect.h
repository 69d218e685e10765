/* Assertions on values.  Unlike Check's own, they make no system call when they pass. */
#ifndef TESTS_EXPECT_H
#define TESTS_EXPECT_H

#include <check.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPECT_TEXT(x)	  #x
#define EXPECT_LINE(line) EXPECT_TEXT(line)
#define WHERE(text)	  __FILE__ ":" EXPECT_LINE(__LINE__) ": " text

#define FAIL(...) ck_abort_msg(__VA_ARGS__)

/* The left side is evaluated first, so the right may read what a call on the left has changed. */
#define COMPARE(text, got, relation, want)                                                         \
	__extension__({                                                                            \
		int64_t got_ = (int64_t)(got), want_ = (int64_t)(want);                            \
		expect_that(WHERE(text), got_ relation want_, got_, #relation, want_);             \
	})

#define EQ(got, want)		COMPARE(#got, got, ==, want)
#define NE(got, other)		COMPARE(#got, got, !=, other)
#define LT(got, bound)		COMPARE(#got, got, <, bound)
#define GT(got, bound)		COMPARE(#got, got, >, bound)
#define GE(got, bound)		COMPARE(#got, got, >=, bound)
#define YES(truth)		expect_equal(WHERE(#truth), !!(truth), 1)
#define NO(truth)		expect_equal(WHERE(#truth), !!(truth), 0)
#define EQ_REAL(got, want)	expect_real(WHERE(#got), (got), (want))
#define EQ_PTR(got, want)	expect_pointer(WHERE(#got), (got), (want))
#define EQ_STR(got, want)	expect_string(WHERE(#got), (got), (want))
#define EQ_MEM(got, want, size) expect_bytes(WHERE(#got), (got), (want), (size))

void expect_that(const char *where, bool holds, int64_t got, const char *relation, int64_t want);
void expect_equal(const char *where, int64_t got, int64_t want);
void expect_real(const char *where, double got, double want);
void expect_pointer(const char *where, const void *got, const void *want);
void expect_string(const char *where, const char *got, const char *want);
void expect_bytes(const char *where, const void *got, const void *want, size_t size);

#endif
