/* The invariants of rbtree.c, calendar.h and order.h.  Numbers cite those of calendar.h. */
#include "order/audit.h"

enum { TALLEST_TREE = 128 };

#define BROKEN_TREE	"a node's links in the tree are broken"
#define BROKEN_RING	"a node's links to its neighbours are broken"
#define BROKEN_CALENDAR "a calendar was overwritten, or is lent to two queues"
#define WRONG_COUNT	"the count of pending nodes is wrong"
#define OUT_OF_ORDER	"nodes are out of order"

struct tree_walk {
	struct audit *audit;
	before_fn *before;
	const struct sched_link_ *last;
};

/* Returns the number of black nodes on each path down, or -1. */
static int audit_subtree(struct tree_walk *walk, const struct sched_link_ *link,
			 const struct sched_link_ *parent, int depth)
{
	struct audit *audit = walk->audit;
	int left, right;

	if (!link)
		return 0;
	if (!audit->vouch(audit, link))
		return -1;
	if (depth == TALLEST_TREE || rb_parent(link) != parent ||
	    (link->side[LEFT] && link->side[LEFT] == link->side[RIGHT]))
		return fault_at(audit, BROKEN_TREE, link) - 1;
	left = audit_subtree(walk, link->side[LEFT], link, depth + 1);
	if (left < 0)
		return -1;
	if (walk->last && walk->before(link, walk->last))
		return fault_at(audit, OUT_OF_ORDER, link) - 1;
	walk->last = link;
	right = audit_subtree(walk, link->side[RIGHT], link, depth + 1);
	if (right < 0)
		return -1;
	if (left != right || (rb_is_red(link) && (!parent || rb_is_red(parent))))
		return fault_at(audit, "the tree is out of balance", link) - 1;
	return left + !rb_is_red(link);
}

bool sched__audit_tree(struct audit *audit, const struct sched_link_ *root, before_fn *before)
{
	struct tree_walk walk = { audit, before, NULL };

	return audit_subtree(&walk, root, NULL, 0) >= 0;
}

struct slot_walk {
	struct audit *audit;
	const struct sched_order_ *order;
	const struct sched_calendar *calendar;
	bool is_bag, met_first;
	const struct sched_link_ *least; /* of those in slots */
};

/* Whether a link's end leads to its slot, through every rung above. */
static bool is_filed_right(const struct sched_link_ *link)
{
	for (const struct sched_slot_ *slot = slot_of(link); slot->index;) {
		const struct sched_rung_ *rung = rung_of(slot);

		if (!rung_covers(rung, key_of(link)) ||
		    slot != &rung->slot[digit_in(rung, key_of(link))])
			return false;
		slot = rung->parent;
	}
	return true;
}

static bool audit_link(struct slot_walk *walk, const struct sched_slot_ *slot,
		       const struct sched_link_ *link)
{
	if (!walk->audit->vouch(walk->audit, link))
		return false;
	if (!is_in_slot(link) || slot_of(link) != slot || !is_filed_right(link))
		return fault_at(walk->audit, "a node is not where it says it is", link);
	if (!walk->least || link_before(link, walk->least))
		walk->least = link;
	walk->met_first |= link == walk->order->first;
	return true;
}

static bool audit_count(struct slot_walk *walk, const struct sched_slot_ *slot, uint32_t count)
{
	if (slot->count != count)
		return fault_at(walk->audit, WRONG_COUNT, NULL);
	return true;
}

/* Goes once round a ring from end: a slot's last link, already audited, or a backlog's marker. */
static bool audit_ring(struct slot_walk *walk, const struct sched_slot_ *slot,
		       const struct sched_link_ *end)
{
	const struct sched_link_ *link = end, *next;
	uint32_t count = slot->state != SPLIT;

	for (;; link = next, count++) {
		if (!(next = link->side[NEXT]))
			return fault_at(walk->audit, BROKEN_RING, count ? link : NULL);
		if (next != end && !audit_link(walk, slot, next))
			return false;
		if (next->side[PREV] != link)
			return fault_at(walk->audit, BROKEN_RING,
					next == end && slot->state == SPLIT ? NULL : next);
		if (link != end && slot_is_sorted(slot) && link_before(next, link))
			return fault_at(walk->audit, OUT_OF_ORDER, next);
		if (next == end)
			return audit_count(walk, slot, count);
	}
}

static bool is_taken(const struct sched_calendar *calendar, const struct sched_rung_ *rung)
{
	for (size_t i = 0; calendar && i < RUNGS; i++)
		if (rung == &calendar->rung[i])
			return calendar->taken >> i & 1;
	return false;
}

/* Whether a split slot leads to a rung that leads back, and the calendar's records agree. */
static bool has_its_rung(const struct sched_calendar *calendar, const struct sched_slot_ *slot)
{
	const struct sched_rung_ *rung = slot->to.rung;

	return is_taken(calendar, rung) && rung->calendar == calendar && rung->parent == slot &&
	       (calendar->unfinished >> (rung - calendar->rung) & 1) == (slot->count > 0);
}

/* The shifts fall on the way down, which bounds the recursion. */
static bool audit_slot(struct slot_walk *walk, const struct sched_slot_ *slot, unsigned shift_above)
{
	const struct sched_rung_ *rung = slot->to.rung;

	if (!slot->to.last)
		return audit_count(walk, slot, 0);
	if (slot->state != SPLIT)
		return audit_link(walk, slot, slot->to.last) &&
		       audit_ring(walk, slot, slot->to.last);
	if (!has_its_rung(walk->calendar, slot) || rung->shift >= shift_above || !rung->used)
		return fault_at(walk->audit, BROKEN_CALENDAR, NULL);
	if (slot->count && !audit_ring(walk, slot, &rung->backlog))
		return false;
	for (unsigned i = 0; i < RUNG_SLOTS; i++) {
		const struct sched_slot_ *below = &rung->slot[i];

		if (below->index != i + 1 || (below->to.last != NULL) != (rung->used >> i & 1))
			return fault_at(walk->audit, BROKEN_CALENDAR, NULL);
		if (slot->count && below->state != SORTED && below->state != UNSORTED) /* (3) */
			return fault_at(walk->audit, BROKEN_CALENDAR, NULL);
		if (below->to.last && !audit_slot(walk, below, rung->shift))
			return false;
	}
	return true;
}

/* Whether a link in a slot or a backlog has an unfinished rung above it. */
static bool is_under_backlog(const struct sched_link_ *link)
{
	for (const struct sched_slot_ *slot = slot_of(link); slot->index;
	     slot = rung_of(slot)->parent)
		if (slot->state == SPLIT && slot->count)
			return true;
	return false;
}

/* Whether order->first is the least link, once the order is known to be whole. */
static bool audit_first(const struct slot_walk *walk)
{
	const struct sched_link_ *first = walk->order->first,
				 *in_tree = rb_least(walk->order->root);
	bool right = walk->met_first || (first == in_tree && (first || !walk->least));

	if (right && first && !walk->is_bag)
		right = !(walk->least && link_before(walk->least, first)) &&
			!(in_tree && link_before(in_tree, first));
	if (walk->met_first && is_under_backlog(first)) /* (4) */
		right = false;
	if (!right)
		return fault_at(walk->audit, "a queue has lost track of its first node", NULL);
	return true;
}

bool sched__audit_order(struct audit *audit, const struct sched_order_ *order,
			const struct sched_calendar *calendar, bool is_bag)
{
	struct slot_walk walk = { audit, order, calendar, is_bag, false, NULL };

	if (calendar && !exists(audit, calendar, sizeof(*calendar)))
		return fault_at(audit, "a calendar was freed while lent", NULL);
	return audit_slot(&walk, &order->top, 64) &&
	       sched__audit_tree(audit, order->root, link_before) && audit_first(&walk);
}

bool sched__looks_linked(const struct sched_link_ *link, const struct sched_link_ *root)
{
	const struct sched_link_ *next = link->side[NEXT], *prev = link->side[PREV], *parent;

	if (is_in_slot(link))
		return slot_of(link)->count && next && prev && next->side[PREV] == link &&
		       prev->side[NEXT] == link && (next != link || slot_of(link)->to.last == link);
	parent = rb_parent(link);
	return parent ? parent->side[LEFT] == link || parent->side[RIGHT] == link : root == link;
}
