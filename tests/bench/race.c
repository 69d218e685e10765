/* Times contenders on one workload, and checks that they did the same work. */
#include "workload.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 16, TURNS = 5, TURN_OPERATIONS = 40000 };

struct entrant {
	const struct contender *is;
	double *result;
	double ns[TURNS], operations;
	struct tally tally;
};

static void disagree(const struct plan *plan, const struct entrant *a, const struct entrant *b,
		     const char *what)
{
	char message[200];

	snprintf(message, sizeof(message), "in cell %s, %s and %s differ in %s", plan->is.name,
		 a->is->name, b->is->name, what);
	die(message);
}

static void compare(const struct plan *plan, const struct entrant *a, const struct entrant *b)
{
	if (a->is->keeps_order && b->is->keeps_order &&
	    (a->tally.order != b->tally.order || a->tally.expired != b->tally.expired))
		disagree(plan, a, b, "their callbacks");
	if (a->is->exact_next && b->is->exact_next && a->tally.next_ends != b->tally.next_ends)
		disagree(plan, a, b, "their next ends");
	/* Rounding moves a run to another frame now and then, which short delays feel. */
	if (fabs(log(operations(a->tally) / operations(b->tally))) > log(1.5))
		disagree(plan, a, b, "the amount of work");
}

/* A contender has the machine to itself from open to close, so all get the same memory. */
static void play_run(const struct plan *plan, struct entrant *entrant)
{
	double cycles = TURN_OPERATIONS / (plan->per_frame * (double)plan->cycle);
	long frames = (long)ceil(cycles) * plan->cycle * options.longer;
	struct tally warm;

	entrant->is->open(plan);
	warm = entrant->is->play(frames);
	for (int turn = 0; turn < TURNS; turn++) {
		double start = cpu_ns(), ns;

		entrant->tally = entrant->is->play(frames);
		ns = cpu_ns() - start;
		entrant->ns[turn] = entrant->ns[turn] ? fmin(entrant->ns[turn], ns) : ns;
	}
	entrant->operations = operations(entrant->tally) - operations(warm);
	entrant->is->close();
}

/*
 * Every turn counts, so that work which a queue puts off and then does at once is paid for.  Noise
 * is dealt with by repeating the whole run, and taking each turn's least time.  Each round starts
 * with another contender, so that none always pays for going first.
 */
struct tally race(const struct workload *workload, const struct contender *const *all, int count,
		  double *ns)
{
	int rounds = workload->pending <= 20000 ? 5 : workload->pending <= 200000 ? 3 : 2;
	struct entrant entrants[MOST] = { 0 };
	struct plan plan;
	int entered = 0;

	for (int i = 0; i < count; i++) {
		ns[i] = NAN;
		if (all[i] && (!all[i]->can_play || all[i]->can_play(workload)))
			entrants[entered++] = (struct entrant){ .is = all[i], .result = &ns[i] };
	}
	make_plan(&plan, workload);
	make_starts(&plan);
	for (int round = 0; round < rounds; round++)
		for (int i = 0; i < entered; i++)
			play_run(&plan, &entrants[(i + round * entered / rounds) % entered]);
	free(plan.starts);
	for (struct entrant *entrant = entrants; entrant < entrants + entered; entrant++) {
		for (const struct entrant *other = entrants; other < entrant; other++)
			compare(&plan, other, entrant);
		*entrant->result = 0;
		for (int turn = 0; turn < TURNS; turn++)
			*entrant->result += entrant->ns[turn] / entrant->operations;
	}
	return entrants[0].tally;
}
