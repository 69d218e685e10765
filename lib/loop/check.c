/* The consistency check: of nodes, owners and clocks, on top of what audit.h does for orders. */
#include "loop/check.h"

#include "order/audit.h"
#include "queue/aside.h"

struct check {
	struct audit audit;
	const struct sched_queue *queue; /* under check */
	enum place place;
	size_t links;	    /* seen in the orders so far */
	struct tally tally; /* of the nodes and clocks that have passed */
};

/* The next node comes first, since the owner is found through it. */
static bool check_owner(struct check *check, const struct sched_node *node)
{
	const struct sched_node *next = node->owner_next;
	const struct sched_owner *owner;
	const char *missing = "a node is missing from its owner's list";

	if (!next)
		return fault_at(&check->audit, missing, &node->link);
	if (!exists(&check->audit, next, sizeof(*next)))
		return fault_at(&check->audit, "a node was freed while pending", &next->link);
	if (!is_pending(next) || !next->owner_next)
		return fault_at(&check->audit,
				"a node was initialised or overwritten while pending", &next->link);
	owner = owner_of(node);
	if (!exists(&check->audit, next->owner_next, sizeof(*next)))
		return fault_at(&check->audit, "a node was freed while pending",
				&next->owner_next->link);
	if (is_pending(next->owner_next) && owner_of(next) != owner)
		return fault_at(&check->audit, missing, &next->link);
	if (!exists(&check->audit, owner, sizeof(*owner)))
		return fault_at(&check->audit, "the owner of a pending node was freed",
				&node->link);
	if (!exists(&check->audit, owner->first, sizeof(*node)) || !is_pending(owner->first) ||
	    !exists(&check->audit, owner->first->owner_next, sizeof(*node)) ||
	    owner_of(owner->first) != owner)
		return fault_at(&check->audit, missing, &node->link);
	return true;
}

static bool vouch_for_node(struct audit *audit, const struct sched_link_ *link)
{
	struct check *check = outer(audit, struct check, audit);
	const struct sched_node *node = node_of(link);

	if (!exists(audit, node, sizeof(*node)))
		return fault_at(audit, "a node was freed while pending", link);
	if (!is_pending(node))
		return fault_at(audit, "a node was initialised or overwritten while pending", link);
	if (place_of(node) != check->place ||
	    (check->place != ASIDE && node->queue != check->queue))
		return fault_at(audit, "a node is not where it says it is", link);
	check->links++;
	check->tally.tags[node->link.flags & IN_FIXED] ^= link->address_tag;
	return true;
}

static bool vouch_for_proxy(struct audit *audit, const struct sched_link_ *link)
{
	if (!exists(audit, link, sizeof(*link)))
		return fault_at(audit, "a clock was freed while attached", NULL);
	if (link->address_tag != PROXY)
		return fault_at(audit, "a clock was initialised or overwritten while attached",
				NULL);
	outer(audit, struct check, audit)->links++;
	return true;
}

static bool check_binding(struct check *check, const struct sched_node *node)
{
	bool is_woken = (node->link.flags & (WITH_CLOCK | BY_TICKS)) == WITH_CLOCK;

	if (has_owner(node) && !check_owner(check, node))
		return false;
	if (is_woken && !is_paused(node) && place_of(node) != PAUSED)
		return true; /* see motion.h */
	if (wants_pause(node) == (place_of(node) == PAUSED))
		return true;
	return fault_at(&check->audit, "a node and its owner disagree about a pause", &node->link);
}

static bool vouch_for_binding(struct audit *audit, const struct sched_link_ *link)
{
	return check_binding(outer(audit, struct check, audit), node_of(link));
}

/* Owners are looked at in a second round, so that a node is never blamed for its neighbour. */
static bool check_place(struct check *check, const struct sched_queue *queue, enum place place)
{
	const struct sched_order_ *order = &queue->order[place];

	check->place = place;
	check->audit.vouch = vouch_for_node;
	if (!sched__audit_order(&check->audit, order, queue->calendar, place == PAUSED))
		return false;
	check->audit.vouch = vouch_for_binding;
	return (!order->first || check_binding(check, node_of(order->first))) &&
	       sched__audit_order(&check->audit, order, queue->calendar, place == PAUSED);
}

/* Once for a runner, before any of its queues. */
static bool check_aside(struct check *check, const struct sched_queue *queue)
{
	check->queue = queue;
	check->place = ASIDE;
	check->audit.vouch = vouch_for_node;
	return sched__audit_tree(&check->audit, runner_of(queue)->aside, sched__aside_before);
}

static bool check_one_queue(struct check *check, const struct sched_queue *queue)
{
	check->queue = queue;
	check->links = 0;
	for (enum place place = TIMED; place <= PAUSED; place++)
		if (!check_place(check, queue, place))
			return false;
	for (struct sched_node *node = sched__aside_first(queue); node;
	     node = sched__aside_next(node)) {
		if (!check_binding(check, node))
			return false;
		check->links++;
	}
	if (check->links != queue->count ||
	    (!is_in_loop(queue) && (queue->as.own.pending != queue->count ||
				    check->tally.tags[SCHED_UPDATE] != queue->as.own.tags)))
		return fault_at(&check->audit, "the count of pending nodes is wrong", NULL);
	return true;
}

/* A lane's proxies, once the queues under it have passed. */
static bool check_nest(struct check *check, const struct sched_clock *clock, enum sched_phase phase,
		       enum place lane)
{
	const struct sched_queue *queue = queue_in(clock, phase);
	size_t expected = 0;

	check->links = 0;
	check->audit.vouch = vouch_for_proxy;
	if (!sched__audit_order(&check->audit, &queue->as.nest[lane].children, queue->calendar,
				false))
		return fault_at(&check->audit, check->audit.what,
				NULL); /* a proxy is no node to blame */
	for (const struct sched_clock *child = clock->children; child; child = child->next) {
		const struct sched_queue *below = queue_in(child, phase);
		const struct sched_link_ *proxy = &below->as.nest[lane].proxy;
		const struct sched_link_ *head = nest_head(below, lane);
		int64_t end = sched__nest_key(below, lane, head);

		if (end == SCHED_NEVER ? proxy->address_tag
				       : proxy->end != end || proxy->rank != head->rank)
			return fault_at(&check->audit,
					"a clock's place under its parent is out of date", NULL);
		expected += end != SCHED_NEVER;
	}
	if (check->links != expected)
		return fault_at(&check->audit, "a clock is missing from its parent's queue", NULL);
	return true;
}

static bool check_child(struct check *check, const struct sched_clock *parent,
			struct sched_clock *const *slot)
{
	const struct sched_clock *child = *slot;

	check->queue = &parent->update;
	if (!exists(&check->audit, child, sizeof(*child)))
		return fault_at(&check->audit, "a clock was freed while attached", NULL);
	if (child->prev != slot || clock_error(child) || child->update.parent != &parent->update ||
	    child->fixed.parent != &parent->fixed)
		return fault_at(&check->audit,
				"a clock was initialised or overwritten while attached", NULL);
	check->tally.tags[SCHED_UPDATE] ^= child->update.address_tag;
	return true;
}

static bool check_pace(struct check *check, const struct sched_clock *clock)
{
	const struct sched_pace_ *pace = &clock->pace;

	check->queue = &clock->update;
	if (is_stopped(pace) ? pace_stands(pace)
			     : pace->rate.num == pace->num && pace->rate.den == pace->den)
		return true;
	return fault_at(&check->audit, "a clock's rate disagrees with its scale, pause or holds",
			NULL);
}

static bool check_clock(struct check *check, const struct sched_clock *clock, int depth)
{
	if (depth > SCHED_CLOCK_DEPTH)
		return fault_at(&check->audit, "clocks are nested too deeply", NULL);
	if (!check_pace(check, clock))
		return false;
	for (struct sched_clock *const *slot = &clock->children; *slot; slot = &(*slot)->next)
		if (!check_child(check, clock, slot) || !check_clock(check, *slot, depth + 1))
			return false;
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++) {
		if (!check_one_queue(check, queue_in(clock, phase)) ||
		    !check_nest(check, clock, phase, TIMED) ||
		    !check_nest(check, clock, phase, TICKS))
			return false;
		check->tally.pending[phase] += queue_in(clock, phase)->count;
	}
	return true;
}

static bool check_loop(struct check *check, const struct sched_loop *loop)
{
	if (!is_loop(loop))
		return fault_at(&check->audit, "the loop was copied, or never initialised", NULL);
	if (!check_aside(check, &loop->game.update) || !check_aside(check, &loop->game.fixed) ||
	    !check_clock(check, &loop->real, 0) || !check_clock(check, &loop->game, 0))
		return false;
	check->queue = NULL;
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++)
		if (check->tally.pending[phase] != loop->runner[phase].pending ||
		    check->tally.tags[phase] != loop->runner[phase].tags)
			return fault_at(&check->audit, "the count of pending nodes is wrong", NULL);
	return true;
}

bool sched__check_real_clock(const struct sched_loop *loop, struct tally *tally)
{
	struct check check = { 0 };
	bool is_sound = check_clock(&check, &loop->real, 0);

	*tally = check.tally;
	return is_sound;
}

static int report(const struct check *check, bool sound, struct sched_fault *fault)
{
	const struct sched_link_ *link = check->audit.blamed;

	if (fault)
		*fault = (struct sched_fault){ check->audit.what, link ? node_of(link) : NULL,
					       sound ? NULL : check->queue };
	return sound ? 0 : -EFAULT;
}

int sched_queue_probe(const struct sched_queue *queue, sched_probe_fn *probe,
		      struct sched_fault *fault)
{
	struct check check = { .audit.probe = probe };

	if (!queue)
		return -EINVAL;
	if (stands_alone(queue) && is_copied_queue(queue))
		return report(&check, fault_at(&check.audit, "the queue was copied", NULL), fault);
	return report(&check, check_aside(&check, queue) && check_one_queue(&check, queue), fault);
}

int sched_loop_probe(const struct sched_loop *loop, sched_probe_fn *probe,
		     struct sched_fault *fault)
{
	struct check check = { .audit.probe = probe };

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
