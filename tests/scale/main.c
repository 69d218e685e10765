/*
 * The library at sizes far beyond any game.  Each case runs at a hundredth, a tenth and the whole
 * of its size, on a small stack.  Its cost is the number of basic blocks that the library runs,
 * which run.sh has the compiler count, so the figures do not depend on the machine's load.
 */
#define _POSIX_C_SOURCE 200809L
#include "scale.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

/* Threads cannot have much less on every platform.  STACK_LIMIT is what a case may use of it. */
enum { STACK_SIZE = 128 * 1024, STACK_LIMIT = 8192, PAINT = 0xa5 };

/* What sched_record_dump(3) asks for besides. */
enum { DUMP_STACK = 16384 };

struct trial {
	const struct scale_case *of;
	size_t n;
	size_t stack_used;
};

static _Alignas(4096) unsigned char stack[STACK_SIZE];
uint64_t blocks;

void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void)
{
	blocks++;
}

void *allocate(size_t count, size_t size)
{
	void *memory = calloc(count, size);

	REQUIRE(memory);
	return memory;
}

void die(const char *message)
{
	fprintf(stderr, "scale: %s\n", message);
	exit(EXIT_FAILURE);
}

static void *run_on_stack(void *context)
{
	struct trial *trial = context;
	size_t untouched = 0;

	free(allocate(1, 1)); /* a thread's first allocation is deep, and not the library's doing */
	memset(stack, PAINT, (unsigned char *)__builtin_frame_address(0) - stack - 256);
	trial->of->run(trial->n);
	while (stack[untouched] == PAINT)
		untouched++;
	trial->stack_used = (unsigned char *)__builtin_frame_address(0) - (stack + untouched);
	return NULL;
}

/* Returns the cost over n log2 n. */
static double measure(const struct scale_case *of, size_t n, size_t stack_limit)
{
	struct trial trial = { .of = of, .n = n };
	pthread_attr_t attributes;
	pthread_t thread;
	double cost;

	blocks = 0;
	REQUIRE(!pthread_attr_init(&attributes));
	REQUIRE(!pthread_attr_setstack(&attributes, stack, sizeof(stack)));
	REQUIRE(!pthread_create(&thread, &attributes, run_on_stack, &trial));
	REQUIRE(!pthread_join(thread, NULL));
	pthread_attr_destroy(&attributes);
	cost = (double)blocks / ((double)n * log2((double)n));
	printf("%-18s %9zu %12" PRIu64 " %9.1f %14.2f %6zu\n", of->name, n, blocks,
	       (double)blocks / (double)n, cost, trial.stack_used);
	fflush(stdout);
	REQUIRE(blocks > n);
	REQUIRE(trial.stack_used <= stack_limit);
	return cost;
}

static void measure_all(const struct scale_case *of, size_t stack_limit)
{
	printf("%-18s %9s %12s %9s %14s %6s\n", "case", "n", "blocks", "per n", "per n log2 n",
	       "stack");
	for (; of->name; of++) {
		double smallest = measure(of, of->size / 100, stack_limit);

		REQUIRE(measure(of, of->size / 10, stack_limit) <= smallest * GROWTH_LIMIT);
		REQUIRE(measure(of, of->size, stack_limit) <= smallest * GROWTH_LIMIT);
	}
	putchar('\n');
}

static void check_growth(void)
{
	measure_all(scale_cases, STACK_LIMIT);
}

static void check_records(void)
{
	measure_all(record_cases, STACK_LIMIT + DUMP_STACK);
}

static void check_worlds(void)
{
	measure_all(world_cases, STACK_LIMIT);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*check)(void);
	} parts[] = {
		{ "growth", check_growth },	  { "records", check_records },
		{ "worlds", check_worlds },	  { "dumps", check_long_dumps },
		{ "calls", check_single_calls },  { "stuns", check_large_stuns },
		{ "frames", check_worst_frames }, { "ticks", check_stopped_ticks },
	};
	size_t ran = 0;

	for (size_t i = 0; argc <= 2 && i < COUNT(parts); i++) {
		if (argc == 1 || strcmp(argv[1], parts[i].name) == 0) {
			parts[i].check();
			ran++;
		}
	}
	if (!ran)
		die("give no part, or one of growth, records, worlds, dumps,"
		    " calls, stuns, frames and ticks");
	return 0;
}
