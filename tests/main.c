/* Runs every suite.  CK_RUN_SUITE=queue.c picks one, and CK_FORK=no suits a debugger. */
#include "suite.h"

#include <stdlib.h>
#include <string.h>

static SRunner *runner;

void add_test(const char *file, const TTest *test)
{
	static const char *last_file;
	static TCase *tcase;

	if (!runner)
		runner = srunner_create(NULL);
	if (!last_file || strcmp(file, last_file) != 0) {
		const char *slash = strrchr(file, '/');
		Suite *suite = suite_create(slash ? slash + 1 : file);

		tcase = tcase_create("all");
		tcase_set_timeout(tcase, 120); /* only ends a hang */
		suite_add_tcase(suite, tcase);
		srunner_add_suite(runner, suite);
		last_file = file;
	}
	tcase_add_test(tcase, test);
}

int main(void)
{
	bool passed;

	srunner_run_all(runner, CK_ENV);
	passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
	srunner_free(runner);
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
