/*
 * Compares the library with the model on random programs.  The programs run in a child process,
 * so that a crash or a hang is shrunk and reported like any other disagreement.
 */
#define _DEFAULT_SOURCE
#include "driver.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { QUICK_CALLS = 30000000, PROGRESS_CALLS = 50000000 };

static const char usage[] = "usage: model [-s SEED] [-n OPERATIONS] [-t SECONDS_TO_SHRINK]\n"
			    "       model -r FILE     replay a printed program; - is stdin\n";

static struct program program, trial;
static uint64_t first_seed = 1, wanted_calls = QUICK_CALLS, shrink_seconds = 3;
static volatile uint64_t *current_seed; /* shared with the child */

static void generate(uint64_t seed)
{
	struct dice dice = { .seed = seed * UINT64_C(0xd1342543de82ef95) };

	program_generate(&program, &dice, seed % 100 == 50);
}

/* In processor time, which a busy machine does not stretch. */
static void watch_for_hang(const struct program *next)
{
	setitimer(ITIMER_PROF, &(struct itimerval){ .it_value.tv_sec = 2 + next->nodes / 300 },
		  NULL);
}

static bool reached(const char *what, const char *where, uint64_t times)
{
	if (!times)
		fprintf(stderr, "model: the programs never reached %s%s\n", what, where);
	return times;
}

/* A load that is refused compares little, so it must not be the usual kind. */
static bool reached_objects(void)
{
	const struct {
		const char *what;
		uint64_t times;
	} counts[] = {
		{ "saves between callbacks", tally.saves[false] },
		{ "saves in callbacks", tally.saves[true] },
		{ "whole games rebuilt", tally.worlds },
		{ "worlds of a queue restored", tally.restores[false] },
		{ "worlds of a loop restored", tally.restores[true] },
		{ "worlds that cannot be saved", tally.spoilt_worlds },
		{ "digests compared after a restore", tally.same_digests },
		{ "loads of one object", tally.loads[false] },
		{ "loads of several", tally.loads[true] },
		{ "loads in callbacks", tally.loads_in_callbacks },
		{ "loads that keep settings", tally.kept_settings },
		{ "loads that drop parts", tally.patched },
		{ "nodes loaded into their old turns", tally.kept_turns },
		{ "nodes loaded to the back", tally.new_turns },
	};
	uint64_t loads = tally.loads[false] + tally.loads[true];
	bool all = reached("a success", " in half of the loads", 2 * loads >= tally.load_attempts);

	printf("model: %" PRIu64 " of %" PRIu64 " loads succeed\n", loads, tally.load_attempts);
	for (size_t i = 0; i < sizeof(counts) / sizeof(counts[0]); i++) {
		printf("model: %9" PRIu64 " %s\n", counts[i].times, counts[i].what);
		all &= reached(counts[i].what, "", counts[i].times);
	}
	for (int i = 0; i < REFUSALS; i++)
		all &= reached("this error with objects: ", strerror(refusals[i]),
			       tally.refused[i]);
	return all;
}

static bool reached_everything(void)
{
	bool all = reached("a cut", "", tally.cuts) && reached("a dead owner", "", tally.skips) &&
		   reached("the budget", "", tally.overruns) &&
		   reached("the most runs of a repeater", " in one pass", tally.held_back) &&
		   reached("a refusal", "", tally.refusals) &&
		   reached("a liveness test that fails", "", tally.failed_tests) &&
		   reached("a failure caught", " in a callback", tally.caught_inside) &&
		   reached("a loaded pass", "", tally.loaded_passes) &&
		   reached("a take", " from a broken pass", tally.inherited);

	for (int i = 0; i < op_count; i++) {
		all &= reached(ops[i].name, "", tally.applied[i][false]);
		all &= reached(ops[i].name, " in a callback", tally.applied[i][true]);
	}
	return reached_objects() && all;
}

enum { INCOMPLETE = 3 };

static int search(void)
{
	uint64_t report_at = PROGRESS_CALLS;
	time_t start = time(NULL);

	for (*current_seed = first_seed; tally.calls < wanted_calls; ++*current_seed) {
		generate(*current_seed);
		watch_for_hang(&program);
		run_program(&program);
		if (tally.calls < report_at && tally.calls < wanted_calls)
			continue;
		report_at += PROGRESS_CALLS;
		printf("model: %" PRIu64 " operations agree: %" PRIu64 " programs, %" PRIu64
		       " callbacks, %.0f s\n",
		       tally.calls, *current_seed - first_seed + 1, tally.callbacks,
		       difftime(time(NULL), start));
		fflush(stdout);
	}
	return reached_everything() ? 0 : INCOMPLETE;
}

static int replay_trial(void)
{
	watch_for_hang(&trial);
	run_program(&trial);
	return 0;
}

static int replay_trial_quietly(void)
{
	close(STDERR_FILENO);
	return replay_trial();
}

/* Returns the child's wait status. */
static int in_child(int (*work)(void))
{
	pid_t child = fork();
	int status;

	if (!child) {
		setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
		exit(work());
	}
	if (child < 0 || waitpid(child, &status, 0) < 0) {
		perror("model");
		exit(2);
	}
	return status;
}

static void copy_without(struct program *to, const struct program *from, int start, int count)
{
	memcpy(to, from, offsetof(struct program, step) + sizeof(struct step) * (size_t)start);
	to->length -= count;
	memcpy(to->step + start, from->step + start + count,
	       sizeof(struct step) * (size_t)(to->length - start));
}

static bool drop_steps(int count, time_t deadline)
{
	bool dropped = false;

	for (int at = program.length - count; at >= 0 && time(NULL) < deadline; at -= count) {
		copy_without(&trial, &program, at, count);
		if (in_child(replay_trial_quietly)) {
			copy_without(&program, &trial, 0, 0);
			dropped = true;
		}
	}
	return dropped;
}

static void shrink_and_report(int status)
{
	time_t deadline = time(NULL) + (time_t)shrink_seconds;
	int length;

	generate(*current_seed);
	length = program.length;
	if (WIFSIGNALED(status))
		fprintf(stderr, "model: %s\n",
			WTERMSIG(status) == SIGPROF ? "a program hangs"
						    : strsignal(WTERMSIG(status)));
	fprintf(stderr, "model: seed %" PRIu64 " fails; shrinking its %d steps\n", *current_seed,
		program.length);
	for (int count = program.length / 2; count > 1; count /= 2)
		drop_steps(count, deadline);
	while (drop_steps(1, deadline))
		continue;
	copy_without(&trial, &program, 0, 0);
	if (program.length < length)
		in_child(replay_trial);
	printf("model -r - <<EOF\n");
	program_print(&program, stdout);
	printf("EOF\n");
}

static int replay(const char *path)
{
	FILE *file = strcmp(path, "-") != 0 ? fopen(path, "r") : stdin;
	bool valid = file && program_read(&program, file);

	if (file)
		fclose(file);
	if (!valid) {
		fprintf(stderr, "model: %s: cannot read a program\n", path);
		return 2;
	}
	run_program(&program);
	printf("model: %" PRIu64 " operations agree\n", tally.calls);
	return 0;
}

static bool number(const char *text, uint64_t *value)
{
	char *end;

	*value = strtoull(text, &end, 10);
	return *text >= '0' && *text <= '9' && !*end;
}

int main(int argc, char **argv)
{
	bool valid = true;
	int option, status;

	while (valid && (option = getopt(argc, argv, "s:n:t:r:")) != -1) {
		if (option == 'r')
			return replay(optarg);
		valid = (option == 's' && number(optarg, &first_seed)) ||
			(option == 'n' && number(optarg, &wanted_calls)) ||
			(option == 't' && number(optarg, &shrink_seconds));
	}
	if (!valid || optind < argc) {
		fputs(usage, stderr);
		return 2;
	}
	current_seed = mmap(NULL, sizeof(*current_seed), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (current_seed == MAP_FAILED) {
		perror("model");
		return 2;
	}
	status = in_child(search);
	if (status && !(WIFEXITED(status) && WEXITSTATUS(status) == INCOMPLETE))
		shrink_and_report(status);
	return status != 0;
}
