/* Runs every suite.  CK_RUN_SUITE=queue/node.c picks one, and CK_FORK=no suits a debugger. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

static SRunner *runner;

/* A suite is named after its file and the folder that holds it. */
static const char *suite_name(const char *file)
{
	const char *name = file, *last = file;

	for (const char *slash = strchr(file, '/'); slash; slash = strchr(last, '/')) {
		name = last;
		last = slash + 1;
	}
	return name;
}

void add_test(const char *file, const TTest *test, int rounds)
{
	static const char *last_file;
	static TCase *tcase;

	if (!runner)
		runner = srunner_create(NULL);
	if (!last_file || strcmp(file, last_file) != 0) {
		Suite *suite = suite_create(suite_name(file));

		tcase = tcase_create("all");
		tcase_set_timeout(tcase, 120); /* only ends a hang */
		suite_add_tcase(suite, tcase);
		srunner_add_suite(runner, suite);
		last_file = file;
	}
	tcase_add_loop_test(tcase, test, 0, rounds);
}

int main(void)
{
	bool passed;

	srunner_run_all(runner, CK_ENV);
	passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
	srunner_free(runner);
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
