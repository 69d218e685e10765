/* Runs one program.  The first disagreement is printed, and aborts the process. */
#include "driver.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFINE_OP(name, weight, trait, operands) { #name, do_##name, weight, trait, operands },
const struct op ops[] = { EACH_OP(DEFINE_OP) };
const int op_count = sizeof(ops) / sizeof(ops[0]);
_Static_assert(sizeof(ops) / sizeof(ops[0]) <= MAX_OPS, "the tally is too short");

struct tally tally;

/* What the object and array calls must be seen to give. */
const int refusals[REFUSALS] = { EINVAL, EFAULT, ENXIO, EXDEV, ERANGE,	 ENOBUFS,
				 EBUSY,	 ENOMSG, EDOM,	ELOOP, EMSGSIZE, EBADMSG };

static struct {
	const struct program *program;
	const struct step *current;
	int next;
	int self;
	long fuel; /* callbacks that the step at the top may still cause */
	const struct step *habit[MAX_NODES];
} run;

static _Noreturn void stop(void)
{
	if (run.current)
		fprintf(stderr, "model: in step %d (%s), with %d begun\n",
			(int)(run.current - run.program->step) + 1, ops[run.current->op].name,
			run.next);
	abort();
}

void disagree(const char *what, int64_t got, int64_t want)
{
	fprintf(stderr, "model: %s: library %" PRId64 ", model %" PRId64 "\n", what, got, want);
	stop();
}

void same_double(const char *what, double got, double want)
{
	if (got == want || fabs(got - want) < 1e-13 * fabs(want) || (isnan(got) && isnan(want)))
		return;
	fprintf(stderr, "model: %s: library %.17g, model %.17g\n", what, got, want);
	stop();
}

void count_refusal(int error)
{
	for (int i = 0; i < REFUSALS; i++)
		tally.refused[i] += refusals[i] == -error;
}

/* A cooldown goes on with its node and queue after the callback, which must not free them. */
static bool may_apply(const struct op *op)
{
	if (w.call && w.call->model.cooldown.node)
		return op->apply == do_after || op->apply == do_then || op->apply == do_fail;
	return op->trait == PLAIN || !in_recovered_pass();
}

static void apply(const struct step *step)
{
	const struct step *outer = run.current;
	const struct m_queue *own = m.node[run.self].queue;
	struct step s = *step;
	uint64_t calls = tally.calls;

	if (!may_apply(&ops[s.op]))
		return;
	if (s.node == SELF)
		s.node = run.self;
	if (s.queue == SELF)
		s.queue = own ? (int)(own - m.queue) : 0;
	run.current = step;
	ops[s.op].apply(&s);
	tally.applied[s.op][w.call != NULL] += tally.calls != calls;
	if (run.program->watchful) {
		do_ask_node(&s);
		if (ops[s.op].trait == RUNS && s.other % 4 == 0)
			do_check(&s);
	}
	run.current = outer;
}

static void apply_inner_steps(void)
{
	while (run.next < run.program->length) {
		const struct step *step = &run.program->step[run.next];

		if (step->place != INSIDE && step->place != LAST)
			return;
		run.next++;
		apply(step);
		if (step->place == LAST)
			return;
	}
}

static long next_id(void)
{
	const struct m_node *n = m_next(&w.call->model);

	return n ? n - m.node : -1;
}

void act_as_callback(struct sched_node *node, bool with_steps)
{
	struct step self = { .node = (int)id_of(node) };

	tally.callbacks++;
	run.self = self.node;
	if (run.program->watchful)
		do_ask_node(&self);
	/* Repeaters and habits could keep a frame busy for ever. */
	if (--run.fuel < 0) {
		do_cancel(&self);
		return;
	}
	if (!with_steps)
		return;
	if (run.habit[self.node])
		apply(run.habit[self.node]);
	else
		apply_inner_steps();
}

void on_run(struct sched_node *node)
{
	agree("a callback outside any call that runs them", !w.call, false);
	agree("the node that runs next", id_of(node), next_id());
	agree("a run without a liveness test", w.call->model.fails, false);
	act_as_callback(node, true);
}

void begin_call(struct attempt *attempt, const struct step *s, int target)
{
	attempt->outer = w.call;
	attempt->target = target;
	attempt->catches = s->other % 7 < 4;
	w.call = attempt;
}

void end_call(const char *what, long got)
{
	tally.calls++;
	agree("the node that runs next", -1, next_id());
	agree(what, got, w.call->model.result);
	w.call = w.call->outer;
}

/* Every run that the tracer heard of has ended, but for a taken node's or one that has failed. */
static void compare_traces(void)
{
	int open = 0, traced = 0;

	for (const struct m_runner *r = m.runner; r < m.runner + RUNNERS; r++) {
		open += r->open;
		traced += r->open && r->busy && r->traced;
	}
	agree("the sum of traced events", (int64_t)w.trace, (int64_t)m.trace);
	if (w.left)
		return;
	if (!w.retraced)
		agree("runs left open in the trace", w.open_runs, traced);
	if (!open)
		w.open_runs = w.retraced = 0;
}

static long fuel_for(const struct step *step)
{
	if (step->other == 0 && m.nodes < 4 && m.clocks < 4)
		return SCHED_CHAIN_MAX + 20;
	return (step->other % 4 ? 20 : 320) + m.nodes;
}

static void compare_everything(void)
{
	struct step s = { 0 };

	for (s.node = 0; s.node < m.nodes; s.node++)
		do_ask_node(&s);
	for (s.queue = 0; s.queue < m.queues; s.queue++) {
		do_ask_queue(&s);
		do_ask_clock(&s);
	}
	for (s.queue = 0; s.queue < RUNNERS; s.queue++) {
		const struct sched_stats *stats = &m.runner[s.queue].stats;

		do_stats(&s);
		do_check(&s);
		tally.cuts += stats->cuts;
		tally.skips += stats->skips;
		tally.overruns += stats->overruns;
		tally.refusals += stats->refusals;
	}
	do_ask_loop(&s);
	tally.held_back += m.held_back;
}

void run_program(const struct program *program)
{
	run.program = program;
	run.next = run.self = 0;
	for (int i = 0; i < program->nodes; i++)
		run.habit[i] = NULL;
	world_create(program->nodes, program->clocks);
	while (run.next < program->length) {
		const struct step *step = &program->step[run.next++];

		run.fuel = fuel_for(step);
		if (step->place == HABIT)
			run.habit[step->other % program->nodes] = step;
		else
			apply(step);
		compare_traces();
	}
	compare_everything();
	recover_all();
	compare_traces();
	world_destroy();
}
