/*
 * The rules of a frame:
 *
 *  1. What a failed callback or a load has left of an earlier frame comes first, at its own times.
 *  2. Then time moves on.
 *  3. Each whole step that is owed gets a fixed pass, at that step's time.
 *  4. Last comes one Update pass, at the frame's time.
 *
 * A single step is a frame that adds one step to the game clock.  sched_loop_run() and a take keep
 * rule 1, and then make only the pass that they were asked for.
 *
 * Every call goes through one machine, from C and from C++.  next_pass() moves it on, and leaves
 * out each pass that has nothing to run.  A call with nothing broken may start at a later stage.
 *
 *	BROKEN_WORK --+-- a frame with steps to run ------> STEPS_AND_UPDATE ---> DONE
 *	              |                                                            ^
 *	              +-- any other frame, or one pass ---> ONLY_PASS -------------+
 *
 * loop->stepping is true from the start of STEPS_AND_UPDATE until its Update begins.  It is in the
 * loop so that it outlasts a call that fails, and is saved.
 */
#include "loop/advance.h"

enum call { WHOLE_FRAME, SINGLE_STEP, ONE_UPDATE_PASS, ONE_FIXED_PASS };
enum stage { BROKEN_WORK, STEPS_AND_UPDATE, ONLY_PASS, DONE };

static HOT_INLINE bool pass_in(struct sched_dispatch_ *work, enum sched_phase phase)
{
	work->phase = phase;
	return true;
}

/* The stage of a call whose only pass has just been set up. */
static HOT_INLINE enum stage end_with(struct sched_dispatch_ *work, enum sched_phase phase,
				      bool has_runs)
{
	if (!has_runs)
		return DONE;
	work->phase = phase;
	return ONLY_PASS;
}

/* Rules 3 and 4: the next pass of the frame that has begun, if it has anything to run. */
static HOT_INLINE bool next_pass_of_frame(struct sched_loop *loop, struct sched_dispatch_ *work)
{
	if (set_up_next_step(loop))
		return pass_in(work, SCHED_FIXED);
	loop->stepping = loop->stalled = false;
	work->phase = SCHED_UPDATE;
	return set_up_pass(loop, SCHED_UPDATE, frame_time(loop));
}

/* Rule 1: a broken pass, and then the rest of its frame. */
static OUT_OF_LINE bool next_broken_pass(struct sched_loop *loop, struct sched_dispatch_ *work)
{
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++)
		if (loop->runner[phase].state == BROKEN)
			return pass_in(work, phase);
	ASSERT(loop->stepping);
	return next_pass_of_frame(loop, work);
}

/* Nothing can poll a real cooldown in steps that have no node, so they do not count for it. */
static HOT_INLINE void pass_over_steps(struct sched_loop *loop)
{
	loop->real_pass[SCHED_FIXED] = loop->real.update.now;
}

/* Rule 2.  The begin functions return the stage that follows. */
static enum stage begin_frame(struct sched_loop *loop, sched_time elapsed)
{
	loop->began = loop->input;
	advance(loop, elapsed, frame_cap(loop));
	if (!loop->runner[SCHED_FIXED].pending)
		pass_over_steps(loop);
	loop->stepping = true;
	return STEPS_AND_UPDATE;
}

static enum stage begin_single_step(struct sched_loop *loop)
{
	sched__set_single_step(loop, true);
	loop->began = loop->input;
	loop->game.pace.rate.local_at = time_add(loop->game.pace.rate.local_at, loop->step);
	loop->stepping = true;
	return STEPS_AND_UPDATE;
}

static HOT_INLINE enum stage begin_one_pass(struct sched_loop *loop, enum sched_phase phase,
					    struct sched_dispatch_ *work)
{
	sched_time now;

	if (phase == SCHED_FIXED)
		loop->loaded_debt = time_between(loop->step, loop->loaded_debt);
	if (phase == SCHED_FIXED && time_owed(loop) >= loop->step)
		return end_with(work, phase, set_up_steps(loop, 1));
	if (phase == SCHED_FIXED && pace_stands(&loop->game.pace))
		return DONE;
	if (loop->engine)
		loop->stepped = sched_clock_now(&loop->game);
	now = phase == SCHED_FIXED ? loop->game.fixed.seen : frame_time(loop);
	return end_with(work, phase, set_up_pass(loop, phase, now));
}

static enum stage begin_own_work(struct sched_loop *loop, struct sched_dispatch_ *work)
{
	sched_time elapsed = loop->waiting;

	add_later_time(loop);
	switch (work->call) {
	case WHOLE_FRAME:
		loop->waiting = 0;
		return begin_frame(loop, elapsed);
	case SINGLE_STEP:
		return begin_single_step(loop);
	default:
		return begin_one_pass(
			loop, work->call == ONE_FIXED_PASS ? SCHED_FIXED : SCHED_UPDATE, work);
	}
}

/* A callback that has called sched_loop_recover() may have done anything to the loop's time. */
static void settle_loop(struct sched_loop *loop)
{
	FOR_EACH_RUNNER(runner, loop)
		if (runner->has_leftovers)
			return;
	if (!loop->engine && time_owed(loop) < loop->step &&
	    loop->game_pass[SCHED_UPDATE] == frame_time(loop) &&
	    loop->real_pass[SCHED_UPDATE] == loop->real.update.now)
		loop->settled = loop;
}

/* Sets up the next pass of a call, and leaves its phase in work.  Returns false at the end. */
static HOT_INLINE bool next_pass(struct sched_loop *loop, struct sched_dispatch_ *work)
{
	/* A callback that has called sched_loop_recover() can leave a take open. */
	if (unlikely(loop->runner[SCHED_UPDATE].taking | loop->runner[SCHED_FIXED].taking))
		sched__loop_end_taking(loop);
	if (unlikely(work->stage == BROKEN_WORK)) {
		if (unlikely(loop_is_broken(loop)) && next_broken_pass(loop, work))
			return true;
		work->stage = begin_own_work(loop, work);
	}
	if (work->stage == ONLY_PASS) {
		work->stage = DONE;
		return true;
	}
	if (work->stage == STEPS_AND_UPDATE && loop->stepping && next_pass_of_frame(loop, work))
		return true;
	if (unlikely(loop->single))
		sched__set_single_step(loop, false);
	if (unlikely(!loop->settled)) {
		add_later_time(loop);
		if (work->call == WHOLE_FRAME)
			settle_loop(loop);
	}
	return false;
}

/* The start functions return a call's error, or else whether passes may follow. */
static OUT_OF_LINE int start(struct sched_loop *loop, enum call call, sched_time elapsed,
			     struct sched_dispatch_ *work)
{
	bool needs_own_time = call == WHOLE_FRAME || call == SINGLE_STEP;
	int err = needs_own_time && is_loop(loop) && loop->engine ? -EINVAL
								  : frame_error(loop, elapsed);

	if (err)
		return err;
	end_taking(loop);
	/* If the broken work breaks again, sched_loop_recover() sees to the frame's time. */
	if (call == WHOLE_FRAME)
		loop->waiting = elapsed;
	work->call = call;
	work->stage = BROKEN_WORK;
	return 1;
}

/*
 * begin_frame(), for a settled loop and a frame under the cap.  If no step has anything to run, it
 * goes on to the times of the Update pass, and returns true.
 */
static HOT_INLINE bool begin_usual_frame(struct sched_loop *loop, sched_time elapsed, bool scaled,
					 bool has_steps)
{
	sched_time was = loop->game_pass[SCHED_UPDATE], now;

	if (has_steps)
		count_idle_steps(loop);
	set_root_time(&loop->real, loop->real_pass[SCHED_UPDATE] + elapsed);
	loop->input += elapsed;
	if (!has_steps)
		pass_over_steps(loop);
	now = scaled ? frame_time(loop) : was + elapsed;
	if (!has_steps || try_to_skip_step(loop, now)) {
		move_to_pass(loop, SCHED_UPDATE, now, now != was);
		return true;
	}
	loop->began = loop->input - elapsed;
	loop->stepping = true;
	return false;
}

static HOT_INLINE bool is_usual_frame(const struct sched_loop *loop, sched_time elapsed)
{
	uint64_t more = (uint64_t)elapsed;

	return is_settled(loop) && likely(more <= (uint64_t)loop->cap) &&
	       likely((((uint64_t)loop->real_pass[SCHED_UPDATE] + more) |
		       ((uint64_t)loop->input + more) |
		       ((uint64_t)loop->game_pass[SCHED_UPDATE] + more)) <= SCHED_NEVER);
}

static HOT_INLINE int resume_frame(enum stage stage, struct sched_dispatch_ *work)
{
	work->call = WHOLE_FRAME;
	work->stage = stage;
	work->phase = SCHED_UPDATE;
	return 1;
}

static HOT_INLINE int start_frame(struct sched_loop *loop, sched_time elapsed,
				  struct sched_dispatch_ *work)
{
	if (!is_usual_frame(loop, elapsed))
		return start(loop, WHOLE_FRAME, elapsed, work);
	if (!begin_usual_frame(loop, elapsed, is_scaled(loop), loop->runner[SCHED_FIXED].pending))
		return resume_frame(STEPS_AND_UPDATE, work);
	return has_due(loop, SCHED_UPDATE, loop->game.update.now, 0) ? resume_frame(ONLY_PASS, work)
								     : 0;
}

static enum call one_pass_in(enum sched_phase phase)
{
	return phase == SCHED_FIXED ? ONE_FIXED_PASS : ONE_UPDATE_PASS;
}

static int start_run(struct sched_loop *loop, enum sched_phase phase, struct sched_dispatch_ *work)
{
	return (unsigned)phase > SCHED_FIXED ? -EINVAL : start(loop, one_pass_in(phase), 0, work);
}

/* From C, the library makes the callbacks. */

static OUT_OF_LINE long run_passes(struct sched_loop *loop, struct sched_dispatch_ *work)
{
	int64_t ran = 0;

	while (next_pass(loop, work))
		ran += sched__pass(queue_in(&loop->real, work->phase),
				   queue_in(&loop->game, work->phase));
	return result_of(ran);
}

static OUT_OF_LINE long run_any_frame(struct sched_loop *loop, sched_time elapsed)
{
	struct sched_dispatch_ work;
	int started = start_frame(loop, elapsed, &work);

	return started > 0 ? run_passes(loop, &work) : started;
}

static OUT_OF_LINE long run_update(struct sched_loop *loop)
{
	long ran = sched__pass(&loop->real.update, &loop->game.update);

	if (unlikely(!loop->settled)) /* as in next_pass() */
		sched__loop_end_taking(loop);
	return ran;
}

static OUT_OF_LINE long run_update_if_due(struct sched_loop *loop)
{
	return has_due(loop, SCHED_UPDATE, loop->game.update.now, 0) ? run_update(loop) : 0;
}

/* The same as run_any_frame(), but each way on is a jump, so that an idle frame needs no stack. */
long sched_loop_frame(struct sched_loop *loop, sched_time elapsed)
{
	const struct sched_queue *game;

	if (!is_usual_frame(loop, elapsed) || is_scaled(loop) || loop->runner[SCHED_FIXED].pending)
		return run_any_frame(loop, elapsed);
	begin_usual_frame(loop, elapsed, false, false);
	game = &loop->game.update;
	if (game->order[TIMED].first && game->order[TIMED].first->end <= game->now)
		return run_update(loop);
	if (unlikely(game->order[TICKS].first || loop->runner[SCHED_UPDATE].pending != game->count))
		return run_update_if_due(loop);
	return 0;
}

long sched_loop_run(struct sched_loop *loop, enum sched_phase phase)
{
	struct sched_dispatch_ work;
	int started = start_run(loop, phase, &work);

	return started > 0 ? run_passes(loop, &work) : started;
}

long sched_loop_single_step(struct sched_loop *loop)
{
	struct sched_dispatch_ work;
	int started = start(loop, SINGLE_STEP, 0, &work);

	return started > 0 ? run_passes(loop, &work) : started;
}

/* From C++, the header makes them.  See dispatch.h. */

static bool dispatch_next_pass(struct sched_dispatch_ *work)
{
	struct sched_loop *loop = work->loop;

	if (!next_pass(loop, work))
		return false;
	return sched__dispatch_pass(queue_in(&loop->real, work->phase),
				    queue_in(&loop->game, work->phase), work);
}

static HOT_INLINE int hand_over(struct sched_loop *loop, struct sched_dispatch_ *work, int started)
{
	if (started > 0) {
		work->loop = loop;
		work->next_pass = dispatch_next_pass;
	}
	return started;
}

int sched_dispatch_frame_(struct sched_loop *loop, sched_time elapsed,
			  struct sched_dispatch_ *dispatch)
{
	return hand_over(loop, dispatch, start_frame(loop, elapsed, dispatch));
}

int sched_dispatch_run_(struct sched_loop *loop, enum sched_phase phase,
			struct sched_dispatch_ *dispatch)
{
	return hand_over(loop, dispatch, start_run(loop, phase, dispatch));
}

int sched_dispatch_single_step_(struct sched_loop *loop, struct sched_dispatch_ *dispatch)
{
	return hand_over(loop, dispatch, start(loop, SINGLE_STEP, 0, dispatch));
}

/* A take is sched_loop_run(), a node at a time.  Between takes, the runner knows the stage. */

static struct sched_node *take_in(struct sched_loop *loop, enum sched_phase phase,
				  enum taking taking)
{
	return sched__take(queue_in(&loop->real, phase), queue_in(&loop->game, phase), taking,
			   &loop->fetched);
}

static FLATTENED OUT_OF_LINE struct sched_node *
take_from_new_pass(struct sched_loop *loop, enum sched_phase phase, enum stage stage)
{
	struct sched_dispatch_ work = { .call = one_pass_in(phase),
					.stage = stage,
					.phase = phase };
	struct sched_node *node = NULL;

	while (!node && next_pass(loop, &work))
		node = take_in(loop, work.phase,
			       work.stage == BROKEN_WORK ? TAKING_BROKEN : TAKING_OWN);
	return node;
}

static struct sched_node *take_from_loop(struct sched_loop *loop, enum sched_phase phase)
{
	enum sched_phase open = loop->runner[SCHED_FIXED].taking ? SCHED_FIXED : SCHED_UPDATE;
	enum taking taking = (enum taking)loop->runner[open].taking;
	struct sched_node *node = taking ? take_in(loop, open, taking) : NULL;

	return node || taking == TAKING_OWN ? node : take_from_new_pass(loop, phase, BROKEN_WORK);
}

static OUT_OF_LINE int take_with_care(struct sched_loop *loop, enum sched_phase phase,
				      struct sched_node **node)
{
	int err = (unsigned)phase > SCHED_FIXED || !node ? -EINVAL : frame_error(loop, 0);

	if (err)
		return err;
	if (phase != loop->taken_phase)
		end_taking(loop);
	unsettle(loop);
	loop->taken_phase = (uint8_t)phase;
	*node = take_from_loop(loop, phase);
	return *node != NULL;
}

static OUT_OF_LINE int take_first(struct sched_loop *loop, enum sched_phase phase,
				  struct sched_node **node)
{
	*node = take_from_new_pass(loop, phase, ONLY_PASS);
	return *node != NULL;
}

/* Most takes begin a pass that has nothing to run.  phase is a constant. */
static HOT_INLINE int take_at_rest(struct sched_loop *loop, enum sched_phase phase,
				   struct sched_node **node)
{
	struct sched_dispatch_ work;

	loop->taken_phase = (uint8_t)phase;
	if (begin_one_pass(loop, phase, &work) != DONE)
		return take_first(loop, phase, node);
	*node = NULL;
	return 0;
}

int sched_loop_take(struct sched_loop *loop, enum sched_phase phase, struct sched_node **node)
{
	if (unlikely(!node || (unsigned)phase > SCHED_FIXED) || !is_at_rest(loop))
		return take_with_care(loop, phase, node);
	return phase == SCHED_FIXED ? take_at_rest(loop, SCHED_FIXED, node)
				    : take_at_rest(loop, SCHED_UPDATE, node);
}
