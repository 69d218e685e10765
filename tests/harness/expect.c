#include "expect.h"

#include <string.h>

void expect_that(const char *where, bool holds, int64_t got, const char *relation, int64_t want)
{
	if (!holds)
		FAIL("%s is %lld, and should be %s %lld", where, (long long)got, relation,
		     (long long)want);
}

void expect_equal(const char *where, int64_t got, int64_t want)
{
	expect_that(where, got == want, got, "==", want);
}

void expect_real(const char *where, double got, double want)
{
	/* Stored, so that an x87 rounds both to double. */
	volatile double left = got, right = want;

	if (left != right)
		FAIL("%s is %.17g, not %.17g", where, got, want);
}

void expect_pointer(const char *where, const void *got, const void *want)
{
	if (got != want)
		FAIL("%s is %p, not %p", where, got, want);
}

void expect_string(const char *where, const char *got, const char *want)
{
	if (!got)
		FAIL("%s is NULL, not \"%s\"", where, want);
	if (strcmp(got, want) != 0)
		FAIL("%s gave \"%s\", not \"%s\"", where, got, want);
}

void expect_bytes(const char *where, const void *got, const void *want, size_t size)
{
	const unsigned char *left = got, *right = want;

	for (size_t i = 0; i < size; i++)
		if (left[i] != right[i])
			FAIL("%s has %#x at byte %zu, not %#x", where, left[i], i, right[i]);
}
