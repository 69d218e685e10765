/*
 * The consistency check.  Every walk here follows a pointer only after seeing the pointer back, so
 * none can go round a damaged cycle.  Each function returns false once it has recorded a fault.
 */
#include "loop.h"

#include <gamesched/check.h>

enum { TALLEST_TREE = 128 };

struct check {
	sched_probe_fn *probe;
	struct sched_fault fault;
	/* The order under check, and the next of its links that the tree should hold. */
	const struct sched_order_ *order;
	enum place place;
	int head_gap; /* not 0 for a ring of the intake, which has no tree */
	const struct sched_link_ *expected;
	size_t links; /* proxies, and nodes of the queue under check, seen so far */
};

static bool fail(struct check *check, const char *what, const struct sched_link_ *link)
{
	check->fault.what = what;
	check->fault.node = link && check->place != PROXY ? node_of(link) : NULL;
	return false;
}

static bool exists(const struct check *check, const void *start, size_t size)
{
	return start && (!check->probe || check->probe(start, size));
}

static bool check_owner(struct check *check, const struct sched_node *node)
{
	const struct sched_node *next = node->owner_next;

	if (!exists(check, node->owner, sizeof(*node->owner)))
		return fail(check, "the owner of a pending node was freed", &node->link);
	if (!exists(check, node->owner_prev, sizeof(void *)) || *node->owner_prev != node)
		return fail(check, "a node is missing from its owner's list", &node->link);
	if (next && !exists(check, next, sizeof(*next)))
		return fail(check, "a node was freed while pending", &next->link);
	if (next && (!is_pending(next) || next->owner != node->owner))
		return fail(check, "a node was initialised or overwritten while pending",
			    &next->link);
	if (next && next->owner_prev != &node->owner_next)
		return fail(check, "a node is missing from its owner's list", &next->link);
	return true;
}

/* Checks a node by itself, before any of its links is trusted. */
static bool check_node(struct check *check, const struct sched_link_ *link)
{
	const struct sched_node *node = node_of(link);

	if (!exists(check, node, sizeof(*node)))
		return fail(check, "a node was freed while pending", link);
	if (!is_pending(node))
		return fail(check, "a node was initialised or overwritten while pending", link);
	if (link->place != check->place ||
	    (link->place != HELD && node->queue != check->fault.queue))
		return fail(check, "a node is not where it says it is", link);
	check->links += node->queue == check->fault.queue;
	return true;
}

static bool check_proxy(struct check *check, const struct sched_link_ *link)
{
	if (!exists(check, link, sizeof(*link)))
		return fail(check, "a clock was freed while attached", NULL);
	if (link->place != PROXY)
		return fail(check, "a clock was initialised or overwritten while attached", NULL);
	check->links++;
	return true;
}

/* The invariants of order.h, between a link and the next. */
static bool check_neighbours(struct check *check, const struct sched_link_ *link, size_t *followers)
{
	const struct sched_link_ *next = link->next;

	if (next->prev != link)
		return fail(check, "a node's links to its neighbours are broken", next);
	if (check->head_gap) {
		if (next->gap != (next == check->order->first ? check->head_gap : FOLLOWER))
			return fail(check, "a node is not where it says it is", next);
		return true;
	}
	if (next != check->order->first && link_before(next, link))
		return fail(check, "nodes are out of order", next);
	if (next->gap == FOLLOWER ? next == check->order->first
				  : next->gap > GAP_LIMIT || *followers > next->gap)
		return fail(check, "too many nodes are outside the tree", next);
	*followers = next->gap == FOLLOWER ? *followers + 1 : 0;
	return true;
}

static bool check_link(struct check *check, const struct sched_link_ *link)
{
	return check->place == PROXY ? check_proxy(check, link) : check_node(check, link);
}

static bool check_ring(struct check *check)
{
	const struct sched_link_ *first = check->order->first;
	size_t followers = 0;

	if (first && !check_link(check, first))
		return false;
	for (const struct sched_link_ *link = first; link; link = order_next(check->order, link)) {
		if (!link->next)
			return fail(check, "a node's links to its neighbours are broken", link);
		if ((link->next != first && !check_link(check, link->next)) ||
		    !check_neighbours(check, link, &followers))
			return false;
	}
	return true;
}

/* Returns the number of black nodes on each path down, or -1. */
static int check_subtree(struct check *check, const struct sched_rb_ *rb,
			 const struct sched_rb_ *parent, int depth)
{
	const char *what = "a node's links in the tree are broken";
	const struct sched_link_ *link = link_of(rb);
	int left, right;

	if (!rb)
		return 0;
	if (depth == TALLEST_TREE || !exists(check, link, sizeof(*link)))
		return fail(check, what, link_of(parent)) - 1;
	if (rb_parent(rb) != parent)
		return fail(check, what, link) - 1;
	left = check_subtree(check, rb->child[LEFT], rb, depth + 1);
	if (left < 0)
		return -1;
	if (link != check->expected)
		return fail(check, what, link) - 1;
	do
		check->expected = order_next(check->order, check->expected);
	while (check->expected && check->expected->gap == FOLLOWER);
	right = check_subtree(check, rb->child[RIGHT], rb, depth + 1);
	if (right < 0)
		return -1;
	if (left != right || (rb_is_red(rb) && (!parent || rb_is_red(parent))))
		return fail(check, "the tree is out of balance", link) - 1;
	return left + !rb_is_red(rb);
}

static bool check_owners(struct check *check)
{
	for (const struct sched_link_ *link = check->order->first; link;
	     link = order_next(check->order, link)) {
		if (node_of(link)->owner && !check_owner(check, node_of(link)))
			return false;
		if (wants_pause(node_of(link)) != (link->place == PAUSED))
			return fail(check, "a node and its owner disagree about a pause", link);
	}
	return true;
}

static bool check_order(struct check *check, const struct sched_order_ *order, enum place place)
{
	check->order = order;
	check->place = place;
	check->head_gap = 0;
	check->expected = order->first;
	if (!check_ring(check) || check_subtree(check, order->root, NULL, 0) < 0)
		return false;
	if (check->expected)
		return fail(check, "a node is missing from the tree", check->expected);
	return place == PROXY || check_owners(check);
}

static bool check_intake(struct check *check, const struct sched_queue *queue, enum ring ring)
{
	const struct sched_order_ unsorted = { queue->intake.ring[ring], NULL };

	check->order = &unsorted;
	check->place = TIMED;
	check->head_gap = RING_HEAD + (int)ring;
	return check_ring(check) && check_owners(check);
}

static bool check_queue(struct check *check, const struct sched_queue *queue)
{
	size_t before = check->links;

	check->fault.queue = queue;
	for (enum place place = TIMED; place <= PAUSED; place++)
		if (!check_order(check, &queue->order[place], place))
			return false;
	if (!check_order(check, &runner_of(queue)->held, HELD) ||
	    !check_intake(check, queue, BATCH) || !check_intake(check, queue, PARKED))
		return false;
	if (check->links - before != queue->count ||
	    (!queue->runner && queue->as.own.pending != queue->count))
		return fail(check, "the count of pending nodes is wrong", NULL);
	return true;
}

/* A lane's proxies, once the queues under it have passed. */
static bool check_nest(struct check *check, const struct sched_clock *clock, enum sched_phase phase,
		       enum place lane)
{
	const struct sched_queue *queue = queue_in(clock, phase);
	size_t expected = check->links;

	if (!check_order(check, &queue->as.nest[lane].children, PROXY))
		return false;
	for (const struct sched_clock *child = clock->children; child; child = child->next) {
		const struct sched_queue *below = queue_in(child, phase);
		const struct sched_link_ *proxy = &below->as.nest[lane].proxy;
		const struct sched_link_ *head = nest_head(below, lane);
		int64_t end = sched__nest_key(below, lane, head);

		if (end == SCHED_NEVER ? proxy->place == PROXY
				       : proxy->end != end || proxy->seq != head->seq)
			return fail(check, "a clock's place under its parent is out of date", NULL);
		expected += end != SCHED_NEVER;
	}
	if (check->links != expected)
		return fail(check, "a clock is missing from its parent's queue", NULL);
	return true;
}

static bool check_child(struct check *check, const struct sched_clock *parent,
			struct sched_clock *const *slot)
{
	const struct sched_clock *child = *slot;

	check->fault.queue = &parent->update;
	if (!exists(check, child, sizeof(*child)))
		return fail(check, "a clock was freed while attached", NULL);
	if (child->prev != slot || clock_error(child) || child->update.parent != &parent->update ||
	    child->fixed.parent != &parent->fixed)
		return fail(check, "a clock was initialised or overwritten while attached", NULL);
	return true;
}

/* Adds what a clock and those under it hold to pending[], by phase. */
static bool check_clock(struct check *check, const struct sched_clock *clock, int depth,
			size_t pending[2])
{
	if (depth > SCHED_CLOCK_DEPTH)
		return fail(check, "clocks are nested too deeply", NULL);
	for (struct sched_clock *const *slot = &clock->children; *slot; slot = &(*slot)->next)
		if (!check_child(check, clock, slot) ||
		    !check_clock(check, *slot, depth + 1, pending))
			return false;
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++) {
		if (!check_queue(check, queue_in(clock, phase)) ||
		    !check_nest(check, clock, phase, TIMED) ||
		    !check_nest(check, clock, phase, TICKS))
			return false;
		pending[phase] += queue_in(clock, phase)->count;
	}
	return true;
}

static bool check_loop(struct check *check, const struct sched_loop *loop)
{
	size_t pending[2] = { 0, 0 };

	if (!is_loop(loop))
		return fail(check, "the loop was copied, or never initialised", NULL);
	if (!check_clock(check, &loop->real, 0, pending) ||
	    !check_clock(check, &loop->game, 0, pending))
		return false;
	check->fault.queue = NULL;
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++)
		if (pending[phase] != loop->runner[phase].pending)
			return fail(check, "the count of pending nodes is wrong", NULL);
	return true;
}

static int report(const struct check *check, bool sound, struct sched_fault *fault)
{
	if (fault)
		*fault = sound ? (struct sched_fault){ NULL, NULL, NULL } : check->fault;
	return sound ? 0 : -EFAULT;
}

int sched_queue_probe(const struct sched_queue *queue, sched_probe_fn *probe,
		      struct sched_fault *fault)
{
	struct check check = { .probe = probe };

	return queue ? report(&check, check_queue(&check, queue), fault) : -EINVAL;
}

int sched_loop_probe(const struct sched_loop *loop, sched_probe_fn *probe,
		     struct sched_fault *fault)
{
	struct check check = { .probe = probe };

	return loop ? report(&check, check_loop(&check, loop), fault) : -EINVAL;
}

int sched_queue_check(const struct sched_queue *queue, struct sched_fault *fault)
{
	return sched_queue_probe(queue, NULL, fault);
}

int sched_loop_check(const struct sched_loop *loop, struct sched_fault *fault)
{
	return sched_loop_probe(loop, NULL, fault);
}
