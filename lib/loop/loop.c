/* A loop's start, its end and its settings. */
#include "loop/loop.h"

#include "queue/pass.h"

static void init_root(struct sched_loop *loop, struct sched_clock *root)
{
	bool real = root == &loop->real;

	*root = (struct sched_clock)SCHED_ROOT_INIT_(*loop, real ? "real" : "game", real);
}

/* Piece by piece, since a whole loop is too large for some stacks. */
void sched_loop_init(struct sched_loop *loop)
{
	if (!loop)
		return;
	for (size_t i = 0; i < sizeof(*loop); i++)
		((unsigned char *)loop)[i] = 0;
	init_root(loop, &loop->game);
	init_root(loop, &loop->real);
	loop->step = SCHED_STEP_;
	loop->cap = SCHED_CAP_;
}

/* Counts of passes stay as they are, since a node may have begun to count from them. */
void sched__count_idle_steps(struct sched_loop *loop)
{
	sched_time owed = loop->game.update.now - loop->stepped, taken = owed - owed % loop->step;

	loop->stepped += taken;
	loop->runner[SCHED_FIXED].root.since =
		taken > loop->step ? loop->stepped - loop->step : loop->game_pass[SCHED_FIXED];
	loop->game_pass[SCHED_FIXED] = loop->stepped;
}

void sched__loop_add_later_time(struct sched_loop *loop)
{
	if (!(loop->later_real | loop->later_input) || loop_is_broken(loop))
		return;
	ASSERT(!loop_is_busy(loop));
	add_time(loop, loop->later_real, loop->engine ? 0 : loop->later_input);
	loop->later_real = loop->later_input = 0;
}

void sched__loop_end_taking(struct sched_loop *loop)
{
	unsettle(loop);
	FOR_EACH_RUNNER(runner, loop)
		sched__end_taking(runner);
	sched__loop_add_later_time(loop);
}

void sched__loop_give_up(struct sched_loop *loop)
{
	sched__loop_end_taking(loop);
	FOR_EACH_RUNNER(runner, loop)
		sched__end_pass(runner);
	loop->stepping = loop->stalled = loop->single = false;
	sched__loop_add_later_time(loop);
}

chosen_loop *sched__chosen_loop(void)
{
	static chosen_loop chosen;

	return &chosen;
}

/* It does not name the built-in loop, so that a program which has its own does not link that. */
void sched_loop_fini(struct sched_loop *loop)
{
	if (loop && *sched__chosen_loop() == loop)
		*sched__chosen_loop() = NULL;
	if (!is_loop(loop))
		return;
	sched_clock_fini(&loop->real);
	sched_clock_fini(&loop->game);
	if (!loop_is_calling_back(loop))
		sched__loop_give_up(loop);
	loop->was_finished = true;
}

int sched_loop_set_step(struct sched_loop *loop, sched_time step)
{
	if (!is_loop(loop) || step < SHORTEST_STEP)
		return -EINVAL;
	unsettle(loop);
	loop->step = step;
	return 0;
}

sched_time sched_loop_step_size(const struct sched_loop *loop)
{
	return is_loop(loop) ? loop->step : SCHED_BAD_TIME;
}

int sched_loop_set_frame_cap(struct sched_loop *loop, sched_time cap)
{
	if (!is_loop(loop) || cap <= 0)
		return -EINVAL;
	loop->cap = cap;
	return 0;
}

sched_time sched_loop_frame_cap(const struct sched_loop *loop)
{
	return is_loop(loop) ? loop->cap : SCHED_BAD_TIME;
}

int sched_loop_set_limit(struct sched_loop *loop, size_t pending_per_phase)
{
	if (!is_loop(loop))
		return -EINVAL;
	loop->limit = pending_per_phase;
	FOR_EACH_RUNNER(runner, loop)
		update_needs_checks(runner, loop->limit);
	return 0;
}

size_t sched_loop_limit(const struct sched_loop *loop)
{
	return is_loop(loop) ? loop->limit : 0;
}

int sched_loop_set_budget(struct sched_loop *loop, size_t runs_per_pass)
{
	if (!is_loop(loop))
		return -EINVAL;
	FOR_EACH_RUNNER(runner, loop) {
		runner->budget = runs_per_pass;
		update_needs_checks(runner, loop->limit);
	}
	return 0;
}

size_t sched_loop_budget(const struct sched_loop *loop)
{
	return is_loop(loop) ? loop->runner[SCHED_UPDATE].budget : 0;
}

int sched_loop_set_chain_limit(struct sched_loop *loop, size_t runs)
{
	int err = is_loop(loop) ? set_chain_limit(&loop->runner[SCHED_UPDATE], runs) : -EINVAL;

	return err ? err : set_chain_limit(&loop->runner[SCHED_FIXED], runs);
}

size_t sched_loop_chain_limit(const struct sched_loop *loop)
{
	return is_loop(loop) ? get_chain_limit(&loop->runner[SCHED_UPDATE]) : 0;
}

void sched_loop_set_enabled(struct sched_loop *loop, bool enabled)
{
	if (!is_loop(loop))
		return;
	FOR_EACH_RUNNER(runner, loop) {
		runner->disabled = !enabled;
		update_needs_checks(runner, loop->limit);
	}
}

bool sched_loop_enabled(const struct sched_loop *loop)
{
	return is_loop(loop) && !loop->runner[SCHED_UPDATE].disabled;
}

size_t sched_loop_count(const struct sched_loop *loop)
{
	return is_loop(loop)
		       ? loop->runner[SCHED_UPDATE].pending + loop->runner[SCHED_FIXED].pending
		       : 0;
}

struct sched_clock *sched__loop_next_clock(struct sched_loop *loop, const struct sched_clock *clock)
{
	const struct sched_clock *root = clock;
	struct sched_clock *next;

	while (is_nested(root))
		root = parent_of(root);
	next = sched__clock_next(clock, root);
	return !next && root == &loop->real ? &loop->game : next;
}

int sched_loop_walk(struct sched_loop *loop, sched_visit_fn *visit, void *context)
{
	int result = 0;

	if (!is_loop(loop))
		return -EINVAL;
	for (struct sched_clock *clock = &loop->real; clock && !result;
	     clock = sched__loop_next_clock(loop, clock)) {
		result = sched_queue_walk(&clock->fixed, visit, context);
		if (!result)
			result = sched_queue_walk(&clock->update, visit, context);
	}
	return result;
}
