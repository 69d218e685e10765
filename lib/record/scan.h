/*
 * Going over live objects and making their entries, for a save or a digest.
 *
 * A game that rolls back does this to every node many times a frame.  Most nodes are plain: they
 * have the context of the last node in their lane, and nothing rare.  scan_plain() deals with those
 * inline, and sched__scan_node() gives the same entry for any node.
 */
#ifndef SCHED_SCAN_H
#define SCHED_SCAN_H

#include "record/fields.h"
#include "record/parts.h"

struct scan {
	struct objects objects;
	const struct sched_world *world; /* or NULL, and perhaps a directory */
	struct sched_directory *directory;
	const struct sched_loop *loop; /* the world's, or that of the first clock that was met */
	const struct sched_group *group;
	int err;
	const struct sched_node *culprit; /* the first that made err -ENXIO */
};

/* Where a ref leads.  With a mask of all ones, that moves along with the object at hand. */
struct address {
	uintptr_t offset, mask;
};

static HOT_INLINE uintptr_t address_in(struct address address, uintptr_t start)
{
	return (start & address.mask) + address.offset;
}

static inline struct address address_of(struct ref ref, uintptr_t start, uintptr_t thing)
{
	bool is_own = ref.type == REF_PART && ref.object == SAME_OBJECT;

	return (struct address){ is_own ? thing - start : thing, is_own ? UINTPTR_MAX : 0 };
}

/* A context, and how to know a plain node that has it. */
struct lane {
	struct context context;
	sched_fn *fn;
	struct address owner, on, waits_on, ran_on; /* the last two are queues, or match nothing */
	uint64_t base;				    /* the time that ends count from */
	int64_t rank;				    /* of the next arming */
	uint32_t cap;
	uint16_t flags;	   /* its SETTINGS and QUEUE_FLAGS */
	bool in_game_time; /* the nodes on waits_on are, as a world counts them */
	bool forgets_past; /* of the nodes on ran_on */
};

/* These return the pieces of an entry, without WIDE.  A ref that has no name sets scan->err. */
unsigned sched__scan_node(struct scan *scan, struct lane *lane, uintptr_t start,
			  const struct sched_node *node, struct node_state *state);
struct ref sched__ref_to_queue(struct scan *scan, uintptr_t start, const struct sched_queue *queue);

static HOT_INLINE unsigned scan_clock(struct scan *scan, uintptr_t start,
				      const struct sched_clock *clock, struct clock_state *state)
{
	const struct sched_queue *parent = clock->update.parent;
	const struct sched_pace_ *pace = &clock->pace;
	sched_time now = parent ? seen_on(parent) : pace->rate.parent_at;
	unsigned pieces =
		IS_SET_UP | (pace->paused ? IS_PAUSED : 0) | (pace->holds ? HAS_HOLDS : 0);

	*state = (struct clock_state){ .parent.type = parent ? REF_GAME : REF_NONE };
	if (!pace->den)
		return 0;
	if (unlikely(parent != (const void *)scan->loop) && parent) {
		state->parent = sched__ref_to_queue(scan, start, parent);
		pieces |= state->parent.type >= REF_PART ? ON_A_THING : 0;
	}
	state->rate = saved_rate_of(&pace->rate, now);
	state->rate.num = pace->num;
	state->rate.den = pace->den;
	state->holds = pace->holds;
	if (!parent || !has_two_rates(pace, now))
		return pieces;
	state->before = saved_rate_of(&pace->before, now);
	return pieces | TWO_RATES;
}

_Static_assert(!offsetof(struct sched_loop, game) && !offsetof(struct sched_clock, update),
	       "a loop is known by its game clock, and a clock by its Update queue");

enum { NOT_PLAIN = MORE };

/* Whether a node that is no byte copy has a lane's callback and owner. */
static HOT_INLINE bool is_bound_as(const struct lane *lane, uintptr_t start,
				   const struct sched_node *node)
{
	return likely(node->fn == lane->fn) &&
	       (likely(!(node->owner_mix | lane->context.owner.type)) ||
		(uintptr_t)owner_of(node) == address_in(lane->owner, start));
}

static HOT_INLINE bool is_on(struct address queue, const struct lane *lane, uintptr_t start,
			     const struct sched_node *node)
{
	return likely((uintptr_t)node->queue == address_in(queue, start) &&
		      !((node->link.flags ^ lane->flags) & (QUEUE_FLAGS | SETTINGS)));
}

/* What an idle node keeps of its flags. */
enum { PAST_FLAGS = IN_FIXED | REPEATS | HAS_RUN | SPAN_IS_LATE };

static HOT_INLINE unsigned scan_period(const struct sched_node *node, unsigned pieces,
				       struct node_state *state)
{
	state->span = (uint64_t)node->span;
	if (!is_periodic(node))
		return pieces;
	state->period = (uint64_t)node->period;
	state->runs = pieces & WAITING ? node->runs : 0;
	return pieces | HAS_PERIOD;
}

static HOT_INLINE unsigned scan_past(const struct sched_node *node, struct node_state *state)
{
	state->flags = node->link.flags & PAST_FLAGS;
	state->end = (uint64_t)node->due;
	return scan_period(node, HAS_PAST, state);
}

static HOT_INLINE unsigned scan_plain(const struct lane *lane, uintptr_t start,
				      const struct sched_node *node, struct node_state *state)
{
	if (!is_bound_as(lane, start, node) || unlikely(node->cap != lane->cap) ||
	    unlikely((uint64_t)(node->link.rank ^ lane->rank) / SEQ_LIMIT))
		return NOT_PLAIN;
	if (!node->link.address_tag) {
		if (!has_past(node))
			return (node->link.flags ^ lane->flags) & SETTINGS ? NOT_PLAIN : 0;
		if (!is_on(lane->ran_on, lane, start, node))
			return NOT_PLAIN;
		return lane->forgets_past ? 0 : scan_past(node, state);
	}
	state->flags = (uint8_t)node->link.flags;
	state->end = (uint64_t)node->link.end - lane->base;
	state->age = (uint64_t)(lane->rank - node->link.rank);
	if (!is_on(lane->waits_on, lane, start, node) ||
	    unlikely(node->link.place_and_depth != TIMED || state->end >> 61) ||
	    ((node->link.flags & HAS_RUN) &&
	     unlikely((uint64_t)node->link.end - (uint64_t)node->due != (uint64_t)node->period)))
		return NOT_PLAIN;
	return scan_period(node, WAITING, state);
}

/* The error for an owner or a clock that no call may change. */
int sched__scan_parts_error(const struct objects *objects);

/* The error for a world that makes no sense.  If there is none, it begins a scan. */
int sched__world_error(const struct sched_world *world, struct scan *scan);

/* The error, if the nodes that a scan has found pending in game time are not all that are. */
int sched__world_lacks(struct scan *scan, size_t pending);

#endif
