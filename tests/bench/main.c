/* Runs one part of the benchmark.  run.sh runs them all. */
#include "bench.h"

#include <errno.h>
#include <gamesched.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
	"usage: bench PART [OPTION...]\n"
	"  named [NAME [PENDING]]      scenarios with names\n"
	"  drawn [FIRST_SEED [COUNT]]  40 from 1000; tune on seeds from 1\n"
	"  frames [NAME | FIRST_SEED [COUNT]]\n"
	"                              the worst frames of crowded queues\n"
	"  calls [CALL [WAY]]          one way alone (c, c++, hand) is for callgrind\n"
	"  shared MODULE               the shared library against the static one\n"
	"  rollback [ROUTE [ENTITIES]] one route alone is not timed, and is for callgrind\n"
	"  counted [CASE]              plays a case for callgrind, or lists them\n"
	"  emulator, clocks, sizes\n"
	"  --only A,B  --without A,B   which contenders play named and drawn cells\n"
	"  --min N  --max N            only cells, calls and rollbacks of such a size\n"
	"  --longer N                  turns and runs of frames N times as long";

struct options options = { .max = LONG_MAX, .longer = 1 };

static void print_sizes(void)
{
	printf("\nbytes: node %zu, owner %zu, queue %zu, calendar %zu, clock %zu, loop %zu\n",
	       sizeof(struct sched_node), sizeof(struct sched_owner), sizeof(struct sched_queue),
	       sizeof(struct sched_calendar), sizeof(struct sched_clock),
	       sizeof(struct sched_loop));
}

long positive_number(const char *text)
{
	char *end;
	long number;

	errno = 0;
	number = strtol(text, &end, 10);
	if (errno || *end || number < 1)
		die("seeds, counts and sizes are whole numbers from 1");
	return number;
}

static void read_options(int argc, char **argv)
{
	static const struct option known[] = {
		{ "only", required_argument, NULL, 'o' },
		{ "without", required_argument, NULL, 'w' },
		{ "min", required_argument, NULL, 'm' },
		{ "max", required_argument, NULL, 'M' },
		{ "longer", required_argument, NULL, 'l' },
		{ NULL, 0, NULL, 0 },
	};

	for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
		if (letter == 'o')
			options.only = optarg;
		else if (letter == 'w')
			options.without = optarg;
		else if (letter == 'm')
			options.min = positive_number(optarg);
		else if (letter == 'M')
			options.max = positive_number(optarg);
		else if (letter == 'l')
			options.longer = positive_number(optarg);
		else
			die(usage);
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
		int most_words;
	} parts[] = {
		{ "named", bench_named, 2 },	   { "drawn", bench_drawn, 2 },
		{ "shared", bench_shared, 1 },	   { "emulator", bench_emulator, 0 },
		{ "clocks", bench_clocks, 0 },	   { "frames", bench_frames, 2 },
		{ "rollback", bench_rollback, 2 }, { "sizes", print_sizes, 0 },
		{ "counted", bench_counted, 1 },   { "calls", bench_calls, 2 },
	};
	int words;

	setvbuf(stdout, NULL, _IOLBF, 0);
	read_options(argc, argv);
	words = argc - optind - 1;
	for (size_t i = 0; words >= 0 && i < COUNT(parts); i++) {
		if (strcmp(argv[optind], parts[i].name) != 0 || words > parts[i].most_words)
			continue;
		for (int word = 0; word < words; word++)
			options.words[word] = argv[optind + 1 + word];
		parts[i].run();
		return 0;
	}
	die(usage);
}
