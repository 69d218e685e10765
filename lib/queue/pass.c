/*
 * The dispatch loop.  It looks for the next node afresh after every callback and keeps no pointer
 * to a node or a nested queue across one.  That is why a callback may do as it likes, and why a
 * pass can be taken up again after a callback that never came back.
 *
 * take_next() is all of it.  A tick calls back each node that it gives.  A take hands one over,
 * and so does a dispatch, whose caller is bound to come back.
 */
#include "queue/pass.h"

#include "queue/ahead.h"
#include "queue/pause.h"
#include "queue/repeat.h"

struct pass {
	struct sched_runner_ *runner;
	struct sched_queue *real, *game; /* the roots; a standalone queue is the second */
	bool nested;	 /* a constant, so that a standalone queue pays nothing for clocks */
	bool is_plain;	 /* the same, for a budget and a tracer */
	size_t *fetched; /* clocks that are on their way into the cache */
};

static OUT_OF_LINE void open_traced_run(struct sched_runner_ *runner, const struct sched_node *node)
{
	runner->traced++;
	trace(runner, SCHED_EVENT_RUN, node);
}

static OUT_OF_LINE void close_traced_run(struct sched_runner_ *runner)
{
	runner->traced--;
	trace(runner, SCHED_EVENT_DONE, NULL);
}

/* Returns whether the owner is alive. */
static OUT_OF_LINE bool ask_owner(struct sched_runner_ *runner, struct sched_node *node)
{
	struct sched_owner *owner = owner_of(node);

	if ((node->link.flags & PAUSES_OWNER) && !node->link.address_tag)
		sched__end_owner_pause(node, was_due(node));
	if (!owner->alive || owner->alive(owner))
		return true;
	runner->runs--;
	runner->skips++;
	sched_node_cancel(node);
	return false;
}

/* Asks the owner, and counts and reports the run.  Returns whether the node is to run. */
static HOT_INLINE bool begin_run(struct sched_runner_ *runner, struct sched_node *node,
				 sched_time late, bool is_plain)
{
	bool asks = has_owner(node);

	runner->runs++; /* before asking, since alive() may throw or longjmp */
	if (asks && unlikely(owner_of(node)->alive || (node->link.flags & PAUSES_OWNER)) &&
	    !ask_owner(runner, node))
		return false;
	if (unlikely(late > runner->worst_late))
		runner->worst_late = late;
	if ((asks || !is_plain) && unlikely(runner->tracer))
		open_traced_run(runner, node);
	return true;
}

static HOT_INLINE void end_run(struct sched_runner_ *runner)
{
	if (unlikely(runner->traced))
		close_traced_run(runner);
}

/* The node may be gone afterwards. */
static HOT_INLINE void call_back(struct sched_runner_ *runner, struct sched_node *node)
{
	if (likely(node->fn))
		node->fn(node);
	end_run(runner);
}

static HOT_INLINE bool begin_immediate(struct sched_runner_ *runner, struct sched_node *node)
{
	runner->immediate++;
	return begin_run(runner, node, 0, false);
}

static HOT_INLINE void end_immediate(struct sched_runner_ *runner)
{
	if (runner->immediate) /* unless the callback has recovered from a deeper one */
		runner->immediate--;
}

bool sched__run_now(struct sched_runner_ *runner, struct sched_node *node)
{
	bool ran = begin_immediate(runner, node);

	if (ran)
		call_back(runner, node);
	end_immediate(runner);
	return ran;
}

bool sched__dispatch_now(struct sched_runner_ *runner, struct sched_node *node)
{
	if (begin_immediate(runner, node))
		return true;
	end_immediate(runner);
	return false;
}

void sched_dispatch_done_(struct sched_runner_ *runner)
{
	end_run(runner);
	end_immediate(runner);
}

static HOT_INLINE struct sched_root_ *state_of_root(const struct pass *pass,
						    const struct sched_queue *root)
{
	return pass->nested && root != pass->game ? real_root_of(root) : &pass->runner->root;
}

static HOT_INLINE struct sched_link_ *first_due(const struct pass *pass,
						const struct sched_queue *root, enum place lane)
{
	struct sched_link_ *head = pass->nested ? nest_head(root, lane) : root->order[lane].first;

	if (lane == TICKS)
		return unlikely(head) && is_due(head, root->ticks) ? head : NULL;
	return is_due(head, root->now) &&
			       likely(pass->is_plain || !state_of_root(pass, root)->overrun)
		       ? head
		       : NULL;
}

/* Follows proxies down the tree of clocks to the node that a link stands for. */
static HOT_INLINE struct sched_node *node_behind(const struct pass *pass, struct sched_link_ *link,
						 enum place lane)
{
	while (pass->nested && link->address_tag == PROXY)
		link = nest_head(proxy_queue(link, lane), lane);
	return node_of(link);
}

/* This and take_timed() return the node, or NULL if it is not to run after all. */
static HOT_INLINE struct sched_node *take_ticked(const struct pass *pass, struct sched_link_ *head)
{
	struct sched_node *node = node_behind(pass, head, TICKS);

	struct sched_queue *queue = pass->nested ? node->queue : pass->game;
	bool on_clock = pass->nested && queue->parent;

	pass->runner->due = NOT_TIMED;
	if (likely(node->link.flags & REPEATS)) {
		order_renew_first(&queue->order[TICKS],
				  (on_clock ? sched__nest_ticks(queue) : queue->ticks) + 1,
				  queue->calendar, queue->count);
	} else {
		order_pop(&queue->order[TICKS]);
		node->link.end = known_time(queue, AT_PASS);
		delist(node, pass->runner);
	}
	if (on_clock)
		sched__nest_refresh(queue, TICKS);
	return begin_run(pass->runner, node, 0, pass->is_plain) ? node : NULL;
}

static OUT_OF_LINE void start_late_period(struct sched_node *node, sched_time now)
{
	struct sched_queue *queue = node->queue;

	if (sched__move_to_next_beat(node, now)) {
		set_place(node, ASIDE, 0);
		sched__put_in(node);
	} else {
		order_insert(&queue->order[TIMED], &node->link, queue->calendar, queue->count);
	}
}

static OUT_OF_LINE void start_next_period(struct sched_root_ *root, struct sched_node *node,
					  sched_time now)
{
	struct sched_queue *queue = node->queue;

	set_seq(&node->link, root->seq++);
	if (!is_on_its_beat(node)) {
		start_late_period(node, now);
		return;
	}
	node->link.end = time_add(node->link.end, node->period);
	order_insert(&queue->order[TIMED], &node->link, queue->calendar, queue->count);
}

/* Out of line, so that the test for this stays a branch. */
static OUT_OF_LINE void clamp_lateness(struct sched_node *node)
{
	node->span = SCHED_NEVER;
}

/* Takes a queue's first node off it, or moves it on to its next period.  Proxies are left stale. */
static HOT_INLINE void retire(struct sched_runner_ *runner, struct sched_root_ *root,
			      struct sched_queue *queue, struct sched_node *node, sched_time end,
			      sched_time now)
{
	ASSERT(queue->order[TIMED].first == &node->link && node->link.end == end && end <= now);
	node->span = (sched_time)((uint64_t)now - (uint64_t)end);
	if (unlikely(node->span < 0))
		clamp_lateness(node);
	order_pop(&queue->order[TIMED]);
	node->due = end;
	node->link.flags |= HAS_RUN | SPAN_IS_LATE;
	if (likely(!(node->link.flags & REPEATS)) || spend_last_run(node))
		delist(node, runner);
	else
		start_next_period(root, node, now);
}

/* Notes what wait.c needs in order to judge the chains that this node starts. */
static HOT_INLINE void note_running(const struct pass *pass, const struct sched_queue *root,
				    sched_time due, unsigned depth)
{
	struct sched_runner_ *runner = pass->runner;
	sched_time *front = &state_of_root(pass, root)->front;

	if (pass->nested)
		runner->is_real_time = root->is_real_time;
	runner->due = due;
	runner->depth = (uint16_t)depth;
	if (likely(due > *front))
		*front = due;
}

static inline bool has_overrun(const struct pass *pass)
{
	return pass->runner->root.overrun || (pass->nested && real_root_of(pass->real)->overrun);
}

/* A woken node waits for its clock.  Once it can run, it is like any other. */
static OUT_OF_LINE bool waits_for_clock(struct sched_node *node)
{
	sched__settle_pause(node, AT_SEEN);
	if (place_of(node) == PAUSED)
		return true;
	change_flags(node, WITH_CLOCK, 0);
	return false;
}

static HOT_INLINE struct sched_node *take_timed(struct pass *pass, struct sched_queue *root,
						struct sched_link_ *head)
{
	struct sched_runner_ *runner = pass->runner;
	struct sched_root_ *state = state_of_root(pass, root);
	bool on_clock = pass->nested && head->address_tag == PROXY;
	sched_time due = head->end, now = root->now;
	struct sched_node *node;
	unsigned depth = 0;

	if (on_clock && runner->pending > WORTH_FETCHING)
		*pass->fetched = (*pass->fetched ? *pass->fetched : sched__fetch_clocks(root)) - 1;
	node = node_behind(pass, head, TIMED);
	if (pass->nested && unlikely(stops_with_clock(node)) && waits_for_clock(node))
		return NULL;
	if (!pass->is_plain && unlikely(runner->budget) && state->spent >= runner->budget) {
		runner->overruns += !has_overrun(pass);
		state->overrun = true;
		return NULL;
	}
	if (!pass->is_plain && unlikely(node->link.place_and_depth != TIMED) &&
	    (depth = depth_of(node)) >= chain_limit(runner)) {
		runner->cuts++;
		set_aside(node);
		return NULL;
	}
	note_running(pass, root, due, depth);
	retire(runner, state, on_clock ? node->queue : root, node, on_clock ? node->link.end : due,
	       on_clock ? known_time(node->queue, AT_PASS) : now);
	if (on_clock)
		sched__nest_refresh(node->queue, TIMED);
	state->spent++;
	if (likely(begin_run(runner, node, node->span, pass->is_plain)))
		return node;
	state->spent--;
	return NULL;
}

/*
 * Whether to look for another node.  If the state is BROKEN here, a callback called recover and
 * then returned after all, so the pass simply continues.
 */
static HOT_INLINE bool goes_on(const struct pass *pass)
{
	struct sched_runner_ *runner = pass->runner;

	if (unlikely(runner->state != RUNNING)) {
		if (runner->state != BROKEN)
			return false;
		runner->state = RUNNING;
	}
	return !(pass->nested && runner->disabled);
}

/* A root, and its first tick node or, if that is NULL, its first timed node. */
struct choice {
	struct sched_queue *root;
	struct sched_link_ *ticked;
};

/* What the last pass left comes before the turn that is next by the usual order. */
static OUT_OF_LINE struct choice leftover_or(struct pass pass, struct choice usual)
{
	for (struct sched_queue *root = pass.nested ? pass.real : pass.game;; root = pass.game) {
		struct sched_link_ *ticked = first_due(&pass, root, TICKS);
		const struct sched_link_ *timed = first_due(&pass, root, TIMED);

		if (ticked && ticked->end < root->ticks)
			return (struct choice){ root, ticked };
		if (timed && timed->end <= state_of_root(&pass, root)->since)
			return (struct choice){ root, NULL };
		if (root == pass.game)
			return usual;
	}
}

/* The next node to run, or NULL if the pass is over. */
static HOT_INLINE struct sched_node *take_any(struct pass *pass)
{
	while (goes_on(pass)) {
		struct choice turn = { pass->game, NULL };
		struct sched_link_ *head;
		struct sched_node *node;

		if (pass->nested && unlikely(has_any(pass->real)) &&
		    (first_due(pass, pass->real, TICKS) || first_due(pass, pass->real, TIMED)))
			turn.root = pass->real;
		turn.ticked = first_due(pass, turn.root, TICKS);
		if (unlikely(turn.ticked || turn.root != pass->game) &&
		    unlikely(pass->runner->has_leftovers))
			turn = leftover_or(*pass, turn);
		if (unlikely(turn.ticked))
			node = take_ticked(pass, turn.ticked);
		else if ((head = first_due(pass, turn.root, TIMED)))
			node = take_timed(pass, turn.root, head);
		else
			break;
		if (likely(node))
			return node;
	}
	return NULL;
}

static OUT_OF_LINE struct sched_node *take_any_in_loop(struct sched_queue *real,
						       struct sched_queue *game, size_t *fetched)
{
	return take_any(&(struct pass){ game->runner, real, game, true, false, fetched });
}

static OUT_OF_LINE struct sched_node *take_any_alone(struct sched_queue *queue)
{
	return take_any(&(struct pass){ .runner = &queue->as.own, .game = queue });
}

/*
 * take_any(), with the usual case inline: all the nodes are on the game's root, nothing watches the
 * pass, and the next node is in no chain.
 */
static HOT_INLINE struct sched_node *take_next(struct pass *pass)
{
	struct sched_runner_ *runner = pass->runner;
	struct sched_queue *game = pass->game;
	struct pass plain = { .runner = runner, .game = game, .is_plain = true };
	struct sched_node *node = NULL;
	struct sched_link_ *head;

	if (likely(runner->state == RUNNING && !runner->has_watchers) &&
	    likely(!pass->nested || runner->pending == game->count)) {
		if (unlikely(head = first_due(&plain, game, TICKS))) {
			if (likely(!runner->has_leftovers))
				node = take_ticked(&plain, head);
		} else if (!(head = first_due(&plain, game, TIMED))) {
			return NULL;
		} else if (likely(head->place_and_depth == TIMED &&
				  !(pass->nested && stops_with_clock(node_of(head))))) {
			if (pass->nested)
				runner->is_real_time = false;
			node = take_timed(&plain, game, head);
		}
	}
	if (likely(node))
		return node;
	return pass->nested ? take_any_in_loop(pass->real, game, pass->fetched)
			    : take_any_alone(game);
}

static HOT_INLINE void begin_root(struct sched_root_ *root)
{
	root->front = NOT_TIMED;
	root->spent = 0;
	root->overrun = false;
}

/* Begins a pass, or takes up a broken one.  real is NULL for a standalone queue. */
static HOT_INLINE void begin_pass(struct sched_runner_ *runner, const struct sched_queue *real)
{
	ASSERT(!is_busy(runner));
	if (likely(runner->state == RESTING)) {
		begin_root(&runner->root);
		if (real)
			begin_root(real_root_of(real));
	}
	runner->state = RUNNING;
}

void sched__end_pass(struct sched_runner_ *runner)
{
	while (runner->aside)
		bring_back(node_of(runner->aside));
	runner->state = RESTING;
	runner->has_leftovers = false;
}

static HOT_INLINE void end_pass(struct sched_runner_ *runner)
{
	if (unlikely(runner->aside || runner->has_leftovers))
		sched__end_pass(runner);
	runner->state = RESTING;
}

static HOT_INLINE long run_pass(struct pass pass)
{
	int64_t ran = 0;

	begin_pass(pass.runner, pass.real);
	for (struct sched_node *node; (node = take_next(&pass)); ran++)
		call_back(pass.runner, node);
	end_pass(pass.runner);
	return result_of(ran);
}

/* One turn of run_pass()'s loop.  If it gives a node, the pass stays open, marked with taking. */
static HOT_INLINE struct sched_node *take_one(struct pass *pass, enum taking taking)
{
	struct sched_runner_ *runner = pass->runner;
	struct sched_node *node;

	if (runner->taking) {
		runner->taking = NOT_TAKING;
		end_run(runner);
	} else {
		begin_pass(runner, pass->real);
	}
	node = take_next(pass);
	if (node)
		runner->taking = (uint8_t)taking;
	else
		end_pass(runner);
	return node;
}

static HOT_INLINE void begin_dispatch(struct sched_runner_ *runner, const struct sched_queue *real,
				      struct sched_dispatch_ *dispatch)
{
	dispatch->runner = runner;
	dispatch->outer_run = runner->traced;
	begin_pass(runner, real);
}

static OUT_OF_LINE void end_traced_dispatch(struct sched_dispatch_ *dispatch)
{
	if (!dispatch->outer_run)
		end_run(dispatch->runner);
	dispatch->outer_run = false;
}

/* One turn for a dispatch, which the runner cannot tell from run_pass(). */
static HOT_INLINE struct sched_node *dispatch_one(struct sched_dispatch_ *dispatch, bool nested)
{
	struct pass pass = {
		dispatch->runner,  nested ? dispatch->real : NULL, dispatch->game, nested, false,
		&dispatch->fetched
	};
	struct sched_node *node;

	if (unlikely(pass.runner->traced))
		end_traced_dispatch(dispatch);
	node = take_next(&pass);
	if (unlikely(!node))
		end_pass(pass.runner);
	return node;
}

/* The caller's own loop over dispatch_one(), which here saves a call for each node. */
static HOT_INLINE int64_t dispatch_all(struct sched_dispatch_ *dispatch, bool nested)
{
	int64_t ran = 0;

	for (struct sched_node *node; (node = dispatch_one(dispatch, nested)); ran++)
		if (likely(node->fn))
			node->fn(node);
	return ran;
}

/* That is offered only if an exception can cross the library. */
#ifdef __EXCEPTIONS
#define CAN_UNWIND true
#else
#define CAN_UNWIND false
#endif

void sched__end_taking(struct sched_runner_ *runner)
{
	bool stopped_early = runner->state == RUNNING;

	if (!runner->taking)
		return;
	runner->taking = NOT_TAKING;
	end_run(runner);
	if (!is_busy(runner))
		return;
	sched__end_pass(runner);
	runner->has_leftovers = stopped_early;
}

long sched__pass(struct sched_queue *real, struct sched_queue *game)
{
	return run_pass((struct pass){ game->runner, real, game, true, false, &(size_t){ 0 } });
}

struct sched_node *sched__take(struct sched_queue *real, struct sched_queue *game,
			       enum taking taking, uint8_t *fetched)
{
	size_t left = game->runner->taking ? *fetched : 0;
	struct pass pass = { game->runner, real, game, true, false, &left };
	struct sched_node *node = take_one(&pass, taking);

	*fetched = (uint8_t)left;
	return node;
}

static struct sched_node *dispatch_nested(struct sched_dispatch_ *dispatch)
{
	return dispatch_one(dispatch, true);
}

static int64_t dispatch_all_nested(struct sched_dispatch_ *dispatch)
{
	return dispatch_all(dispatch, true);
}

bool sched__dispatch_pass(struct sched_queue *real, struct sched_queue *game,
			  struct sched_dispatch_ *dispatch)
{
	dispatch->next_node = dispatch_nested;
	dispatch->run_nodes = CAN_UNWIND ? dispatch_all_nested : NULL;
	dispatch->real = real;
	dispatch->game = game;
	dispatch->fetched = 0;
	begin_dispatch(game->runner, real, dispatch);
	return true;
}

/* Out of line, so that a tick with nothing due does not save the registers that this needs. */
static OUT_OF_LINE long run_alone(struct sched_queue *queue)
{
	return run_pass((struct pass){ .runner = &queue->as.own, .game = queue });
}

static OUT_OF_LINE struct sched_node *take_alone(struct sched_queue *queue, enum taking taking)
{
	return take_one(&(struct pass){ .runner = &queue->as.own, .game = queue }, taking);
}

/* Brings a queue to the time of its next pass.  Returns whether anything may be due. */
static HOT_INLINE bool move_on(struct sched_queue *queue, sched_time now)
{
	const struct sched_link_ *first = queue->order[TIMED].first;

	queue->as.own.root.since = queue->now;
	queue->now = now;
	queue->seen = max_of(queue->seen, now);
	queue->ticks++;
	return (first && first->end <= now) || queue->order[TICKS].first;
}

/* A pass that follows an early stop is made in any case, since its end clears has_leftovers. */
static bool move_on_with_care(struct sched_queue *queue, sched_time now)
{
	return move_on(queue, now) || queue->as.own.has_leftovers;
}

static HOT_INLINE int tick_error(const struct sched_queue *queue, sched_time now)
{
	if (!stands_alone(queue) || now == SCHED_BAD_TIME)
		return -EINVAL;
	if (is_copied_queue(queue))
		return -EFAULT;
	if (is_calling_back(&queue->as.own))
		return -EBUSY;
	return now < queue->now ? -ERANGE : 0;
}

/* Whether a tick is valid, and has nothing to end or finish first. */
static HOT_INLINE bool is_plain_tick(const struct sched_queue *queue, sched_time now)
{
	return !unlikely(!queue || !is_at_home(queue) || is_unsettled(&queue->as.own) ||
			 queue->as.own.has_leftovers || now < queue->now);
}

static OUT_OF_LINE long tick_with_care(struct sched_queue *queue, sched_time now)
{
	int err = tick_error(queue, now);
	int64_t ran = 0;

	if (err)
		return err;
	make_home(queue);
	sched__end_taking(&queue->as.own);
	if (queue->as.own.state == BROKEN)
		ran = run_alone(queue);
	return result_of(ran + (move_on_with_care(queue, now) ? run_alone(queue) : 0));
}

long sched_queue_tick(struct sched_queue *queue, sched_time now)
{
	if (!is_plain_tick(queue, now))
		return tick_with_care(queue, now);
	return move_on(queue, now) ? run_alone(queue) : 0;
}

/* The stages of a tick, in the order in which they come. */
enum { BROKEN_TICK, WAITING_TICK, OWN_TICK, NO_TICK };

static struct sched_node *dispatch_alone(struct sched_dispatch_ *dispatch)
{
	return dispatch_one(dispatch, false);
}

static int64_t dispatch_all_alone(struct sched_dispatch_ *dispatch)
{
	return dispatch_all(dispatch, false);
}

static bool dispatch_queue_pass(struct sched_dispatch_ *dispatch)
{
	if (dispatch->stage == WAITING_TICK)
		dispatch->stage =
			move_on_with_care(dispatch->game, dispatch->now) ? OWN_TICK : NO_TICK;
	if (dispatch->stage == NO_TICK)
		return false;
	dispatch->stage++;
	begin_dispatch(&dispatch->game->as.own, NULL, dispatch);
	return true;
}

static HOT_INLINE int dispatch_tick(struct sched_queue *queue, unsigned stage,
				    struct sched_dispatch_ *dispatch)
{
	dispatch->next_pass = dispatch_queue_pass;
	dispatch->next_node = dispatch_alone;
	dispatch->run_nodes = CAN_UNWIND ? dispatch_all_alone : NULL;
	dispatch->game = queue;
	dispatch->stage = stage;
	return 1;
}

static OUT_OF_LINE int dispatch_tick_with_care(struct sched_queue *queue, sched_time now,
					       struct sched_dispatch_ *dispatch)
{
	int err = tick_error(queue, now);

	if (err)
		return err;
	make_home(queue);
	sched__end_taking(&queue->as.own);
	dispatch->now = now;
	return dispatch_tick(queue, queue->as.own.state == BROKEN ? BROKEN_TICK : WAITING_TICK,
			     dispatch);
}

int sched_dispatch_tick_(struct sched_queue *queue, sched_time now,
			 struct sched_dispatch_ *dispatch)
{
	if (!is_plain_tick(queue, now))
		return dispatch_tick_with_care(queue, now, dispatch);
	return move_on(queue, now) ? dispatch_tick(queue, OWN_TICK, dispatch) : 0;
}

int sched_queue_take(struct sched_queue *queue, sched_time now, struct sched_node **node)
{
	int err = node ? tick_error(queue, now) : -EINVAL;
	struct sched_runner_ *runner;
	struct sched_node *taken = NULL;

	if (err)
		return err;
	runner = &queue->as.own;
	if (runner->taking == TAKING_OWN && now == queue->now) {
		taken = take_alone(queue, TAKING_OWN);
	} else {
		if (runner->taking == TAKING_OWN)
			sched__end_taking(runner);
		if (runner->taking || runner->state == BROKEN)
			taken = take_alone(queue, TAKING_BROKEN);
		if (!taken && move_on_with_care(queue, now))
			taken = take_alone(queue, TAKING_OWN);
	}
	*node = taken;
	return taken != NULL;
}

int sched_queue_stop(struct sched_queue *queue)
{
	int err = queue_error(queue);

	if (err || !is_busy(runner_of(queue)))
		return err ? err : -ENOENT;
	runner_of(queue)->state = STOPPING;
	return 0;
}

bool sched__recover(struct sched_runner_ *runner)
{
	bool has_put_off = runner->has_put_off;

	runner->immediate = 0;
	runner->in_walk = runner->has_put_off = false;
	if (runner->state == STOPPING)
		sched__end_pass(runner);
	if (runner->state == RUNNING)
		runner->state = BROKEN;
	while (runner->traced)
		close_traced_run(runner);
	return has_put_off;
}

int sched_queue_recover(struct sched_queue *queue)
{
	if (!stands_alone(queue))
		return -EINVAL;
	if (sched__recover(&queue->as.own))
		sched__settle_order(&queue->order[PAUSED], 0);
	return 0;
}
