/* Telling live parts from stale ones, and taking either kind out of a load's way. */
#include "record/present.h"

#include "loop/check.h"
#include "order/audit.h"
#include "queue/pass.h"
#include "queue/walk.h"
#include "record/settle.h"

/* A load checks a whole loop if that has at most so many nodes for each of its own. */
enum { WORTH_CHECKING = 64 };

/* What the objects claim to have. */
struct claims {
	struct tally tally;
	size_t parts, owned;
	bool are_plain; /* all is at its own address, and no clock is real or has a calendar */
};

/* It follows no pointer.  A part that is marked already is listed twice. */
static OUT_OF_LINE struct claims mark(struct plan *plan)
{
	struct claims claims = { .are_plain = true };
	unsigned flags = 0;
	struct sched_clock *clock;
	struct sched_node *node;

	FOR_EACH_ELEMENT(node, &plan->objects, SCHED_KIND_NODE) {
		flags |= node->link.flags;
		node->link.flags |= MARKED;
		claims.parts++;
		if (!node->link.address_tag)
			continue;
		claims.tally.tags[node->link.flags & IN_FIXED] ^= node->link.address_tag;
		claims.tally.pending[node->link.flags & IN_FIXED]++;
		claims.owned += node->owner_next != NULL;
		claims.are_plain &= !is_copy(node);
	}
	FOR_EACH_ELEMENT(clock, &plan->objects, SCHED_KIND_CLOCK) {
		flags |= clock->pace.is_marked ? MARKED : 0;
		clock->pace.is_marked = true;
		claims.parts++;
		if (!clock->loop)
			continue;
		claims.tally.tags[SCHED_UPDATE] ^= clock->update.address_tag;
		claims.are_plain &= clock->update.address_tag == sched_tag_(&clock->update) &&
				    !clock->update.is_real_time && !clock->update.calendar &&
				    !clock->fixed.calendar;
	}
	plan->err = flags & MARKED ? -EEXIST : 0;
	return claims;
}

void sched__unmark(const struct objects *objects)
{
	struct sched_clock *clock;
	struct sched_node *node;

	FOR_EACH_ELEMENT(node, objects, SCHED_KIND_NODE)
		change_flags(node, MARKED, 0);
	FOR_EACH_ELEMENT(clock, objects, SCHED_KIND_CLOCK)
		clock->pace.is_marked = false;
}

/* Whether the objects' owners have all the owned nodes of the objects, and no other. */
static bool own_only_each_other(const struct plan *plan, size_t owned)
{
	const struct sched_owner *owner;

	FOR_EACH_ELEMENT(owner, &plan->objects, SCHED_KIND_OWNER)
		FOR_EACH_OWNED(node, owner)
			if (!owned-- || !(node->link.flags & MARKED))
				return false;
	return !owned;
}

/*
 * Whether the game's timers and clocks are just those that the objects claim.  If so, it does not
 * matter what else the objects hold, since a restore overwrites all of it.
 */
static bool can_forget(const struct plan *plan, const struct claims *claims)
{
	const struct sched_runner_ *runner = plan->loop ? plan->loop->runner : &plan->queue->as.own;
	struct tally real = { 0 };

	if (!claims->are_plain || plan->lacks_parts)
		return false;
	for (unsigned phase = 0; phase <= !!plan->loop; phase++)
		if (runner[phase].tracer || runner[phase].aside)
			return false;
	if (plan->loop ? !sched__check_real_clock(plan->loop, &real) : claims->tally.pending[1])
		return false;
	for (unsigned phase = 0; phase <= !!plan->loop; phase++)
		if ((real.tags[phase] ^ claims->tally.tags[phase]) != runner[phase].tags ||
		    real.pending[phase] + claims->tally.pending[phase] != runner[phase].pending)
			return false;
	return own_only_each_other(plan, claims->owned);
}

static bool is_fresh(const struct sched_queue *root)
{
	const struct sched_clock *clock = clock_of(root);

	return restored_root(root) ||
	       (!root->count && (!clock || (!clock->fixed.count && !clock->children)));
}

/* The parts that seem to be in the plan's loop or queue, and whether any part is stale. */
struct findings {
	size_t placed;
	bool has_stale;
};

/* By its neighbours, in its order and among its owner's nodes. */
static bool looks_live(const struct sched_node *node)
{
	const struct sched_node *next = node->owner_next;
	const struct sched_link_ *root = place_of(node) == ASIDE
						 ? runner_of(node->queue)->aside
						 : node->queue->order[place_of(node)].root;

	return sched__looks_linked(&node->link, root) &&
	       (!next || (is_pending(next) && !is_stale_node(next)));
}

static void look_at_node(struct plan *plan, const struct sched_node *node, struct findings *found)
{
	struct sched_queue *queue = node->queue;

	if (!plan->world && !plan->queue && !is_copy(node) && stands_alone(queue))
		plan->queue = queue;
	if (is_stale_node(node)) {
		found->has_stale = true;
		if (is_copy(node) && !plan->is_fresh)
			plan_fails(plan, -EFAULT);
	} else if (!looks_live(node)) {
		plan_fails(plan, -EFAULT);
	} else if (is_in_callback(queue)) {
		plan_fails(plan, -EBUSY);
	} else {
		found->placed += is_in_loop(queue) ? clock_of(queue)->loop == plan->loop
						   : queue == plan->queue;
	}
}

static void look_at_clock(struct plan *plan, const struct sched_clock *clock,
			  struct findings *found)
{
	bool is_stale = is_stale_clock(plan, clock);

	found->has_stale |= is_stale;
	if (!is_nested(clock))
		plan_fails(plan, -EINVAL);
	else if (is_stale ? clock_error(clock) && !plan->is_fresh : *clock->prev != clock)
		plan_fails(plan, -EFAULT);
	else if (!is_stale && clock->loop == plan->loop)
		found->placed++;
	else if (!is_stale && plan->world)
		plan_fails(plan, -EXDEV);
}

static int count_marked(struct sched_node *node, void *count)
{
	*(size_t *)count += !!(node->link.flags & MARKED);
	return 0;
}

/* Whether the loop and the queue are sound, and hold just so many marked parts: no stale one. */
static bool hold_what_is_claimed(const struct plan *plan, size_t placed)
{
	struct sched_loop *loop = plan->loop;
	size_t marked = 0;

	if ((loop && sched_loop_check(loop, NULL)) ||
	    (plan->queue && sched_queue_check(plan->queue, NULL)))
		return false;
	if (plan->queue)
		sched__sweep(plan->queue, count_marked, &marked);
	for (struct sched_clock *clock = loop ? &loop->real : NULL; clock;
	     clock = sched__loop_next_clock(loop, clock)) {
		marked += clock->pace.is_marked;
		sched__sweep(&clock->update, count_marked, &marked);
		sched__sweep(&clock->fixed, count_marked, &marked);
	}
	return marked == placed;
}

/* The whole check takes time, which the load of one array after another must not spend on each. */
static bool seems_sound(const struct plan *plan, struct findings found, size_t parts)
{
	const struct sched_loop *loop = plan->loop;
	size_t nodes = sched_loop_count(loop) + sched_queue_count(plan->queue);

	if (plan->world || (found.has_stale && !plan->is_fresh))
		return hold_what_is_claimed(plan, found.placed);
	if (loop && restored_root(&loop->game.update) && !found.placed &&
	    !has_any(&loop->real.update) && !has_any(&loop->real.fixed))
		return true;
	return nodes / WORTH_CHECKING > parts || hold_what_is_claimed(plan, found.placed);
}

static void look_at_owner(struct plan *plan, const struct sched_owner *owner,
			  struct findings *found)
{
	if (is_stale_owner(owner)) {
		found->has_stale = true;
		if (is_copied_owner(owner) && !plan->is_fresh)
			plan_fails(plan, -EFAULT);
		return;
	}
	for (const struct sched_node *node = owner->first; node && !plan->err;
	     node = owned_after(owner, node)) {
		if (!is_pending(node) || is_stale_node(node) || owner_of(node) != owner)
			plan_fails(plan, -EFAULT);
		else if (is_in_callback(node->queue))
			plan_fails(plan, -EBUSY);
	}
}

int sched__survey_present(struct plan *plan)
{
	struct claims claims = mark(plan);
	const struct sched_queue *root = plan->loop ? &plan->loop->game.update : plan->queue;
	struct findings found = { 0 };
	const struct sched_clock *clock;
	const struct sched_owner *owner;
	const struct sched_node *node;

	plan->forgets = !plan->err && plan->world && can_forget(plan, &claims);
	if (plan->err || plan->forgets)
		return plan->err;
	plan->is_fresh = root && is_fresh(root);
	FOR_EACH_ELEMENT(clock, &plan->objects, SCHED_KIND_CLOCK)
		if (clock->loop)
			look_at_clock(plan, clock, &found);
	FOR_EACH_ELEMENT(node, &plan->objects, SCHED_KIND_NODE)
		if (node->link.address_tag && !plan->err)
			look_at_node(plan, node, &found);
	FOR_EACH_ELEMENT(owner, &plan->objects, SCHED_KIND_OWNER)
		if (!plan->err)
			look_at_owner(plan, owner, &found);
	if (!plan->err && !seems_sound(plan, found, claims.parts))
		plan_fails(plan, -EFAULT);
	return plan->err;
}

static void forget_queue(struct sched_queue *queue)
{
	for (enum place place = TIMED; place <= PAUSED; place++)
		sched__order_forget(&queue->order[place]);
	for (enum place lane = TIMED; lane <= TICKS && is_in_loop(queue); lane++)
		sched__order_forget(&queue->as.nest[lane].children);
	queue->count = 0;
}

static void forget_game(struct plan *plan)
{
	struct sched_runner_ *runner = plan->loop ? plan->loop->runner : &plan->queue->as.own;
	struct tally real = { 0 };

	if (plan->loop) {
		sched__check_real_clock(plan->loop, &real);
		plan->loop->game.children = NULL;
	}
	for (unsigned phase = 0; phase <= !!plan->loop; phase++) {
		forget_queue(plan->loop ? queue_in(&plan->loop->game, phase) : plan->queue);
		if (plan->loop)
			queue_in(&plan->loop->game, phase)->calendar = &plan->loop->calendar;
		runner[phase].pending = real.pending[phase];
		runner[phase].tags = real.tags[phase];
	}
}

/* Owners come first, since they are judged by their nodes, and clocks last for the same reason. */
static void forget_stale(struct plan *plan)
{
	struct sched_clock *clock;
	struct sched_owner *owner;
	struct sched_node *node;

	FOR_EACH_ELEMENT(owner, &plan->objects, SCHED_KIND_OWNER) {
		if (is_stale_owner(owner))
			forget_nodes_of(owner);
		owner->pausing_nodes = 0; /* which may be stale by itself */
		FOR_EACH_OWNED(owned, owner)
			owner->pausing_nodes += !!(owned->link.flags & PAUSES_OWNER);
	}
	FOR_EACH_ELEMENT(node, &plan->objects, SCHED_KIND_NODE) {
		change_flags(node, MARKED, 0);
		if (!node->link.address_tag || !is_stale_node(node))
			continue;
		node->link.address_tag = 0;
		change_flags(node, ~(SETTINGS | QUEUE_FLAGS), 0);
		bind_idle(node, NULL);
	}
	FOR_EACH_ELEMENT(clock, &plan->objects, SCHED_KIND_CLOCK) {
		clock->pace.is_marked = plan->world; /* until the record gives it a state */
		if (!is_stale_clock(plan, clock))
			continue;
		clock->children = NULL;
		sched__clock_reset(clock, NULL);
	}
}

/*
 * The record may bring a stun back, so its owner's nodes must resume as in a load, and remember
 * their pause.  The stun keeps PAUSES_OWNER until the load replaces its flags.
 */
static void cancel_for_load(struct plan *plan, struct sched_node *node)
{
	if (!node || !node->link.address_tag)
		return;
	sched__end_take_for_load(node->queue);
	if (!(node->link.flags & PAUSES_OWNER)) {
		sched_node_cancel(node);
		return;
	}
	sched__make_idle(node);
	if (!--owner_of(node)->pausing_nodes)
		sched__settle_owned(plan, owner_of(node));
}

/* What the record lacks is left as this leaves it. */
static void end_game(struct plan *plan)
{
	struct sched_owner *owner;
	struct sched_node *node;

	if (plan->loop)
		sched_clock_fini(&plan->loop->game);
	else
		sched_queue_clear(plan->queue);
	FOR_EACH_ELEMENT(node, &plan->objects, SCHED_KIND_NODE) {
		cancel_for_load(plan, node);
		change_flags(node, ~(SETTINGS | QUEUE_FLAGS), 0);
	}
	FOR_EACH_ELEMENT(owner, &plan->objects, SCHED_KIND_OWNER)
		if (plan->lacks_parts && owner->pauses &&
		    !sched__is_loaded(plan, SCHED_KIND_OWNER, owner, &(struct label){ 0 })) {
			owner->pauses = 1;
			sched_owner_resume(owner);
		}
}

void sched__make_way(struct plan *plan)
{
	if (plan->forgets) {
		forget_game(plan);
		return;
	}
	forget_stale(plan);
	if (plan->world) {
		end_game(plan);
		return;
	}
	FOR_EACH_SECTION(section, &plan->body) {
		const struct sched_group *group = plan->objects.groups;
		struct saved_run saved =
			before_saved_runs(&section, group, SCHED_KIND_NODE, section.clocks);

		FOR_EACH_SAVED(saved, &section, group, SCHED_KIND_NODE)
			cancel_for_load(plan, target_of(&saved));
	}
}
