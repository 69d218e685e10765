/* The invariants of rbtree.c, calendar.h and order.h. */
#include "inspect/audit.h"

enum { TALLEST_TREE = 128 };

#define BROKEN_TREE	"a node's links in the tree are broken"
#define BROKEN_RING	"a node's links to its neighbours are broken"
#define BROKEN_CALENDAR "a calendar was overwritten, or is lent to two queues"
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
	bool met_first;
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

static bool audit_listed(struct slot_walk *walk, const struct sched_slot_ *slot,
			 const struct sched_link_ *link)
{
	struct audit *audit = walk->audit;
	const struct sched_link_ *next = link->side[NEXT], *first = slot_first(slot);

	if (!is_listed(link) || slot_of(link) != slot ||
	    !((link->up & STRAY) || is_filed_right(link)))
		return fault_at(audit, "a node is not where it says it is", link);
	if (!next)
		return fault_at(audit, BROKEN_RING, link);
	if (next != slot->to.last && !audit->vouch(audit, next))
		return false;
	if (next->side[PREV] != link)
		return fault_at(audit, BROKEN_RING, next);
	if (next != first && slot_is_sorted(slot) && link_before(next, link))
		return fault_at(audit, OUT_OF_ORDER, next);
	walk->met_first |= link == walk->order->first && !(link->up & STRAY) &&
			   (link == first || !slot_is_sorted(slot));
	return true;
}

static bool audit_ring(struct slot_walk *walk, const struct sched_slot_ *slot)
{
	const struct sched_link_ *last = slot->to.last, *link;
	uint32_t count = 0, strays = 0;

	if (last && !walk->audit->vouch(walk->audit, last))
		return false;
	for (link = last; link && (link != last || !count); link = link->side[NEXT], count++) {
		if (!audit_listed(walk, slot, link))
			return false;
		strays += link->up & STRAY;
	}
	if (count != slot->count || strays != slot->strays || (strays && strays == count))
		return fault_at(walk->audit, "the count of pending nodes is wrong", NULL);
	return true;
}

static bool is_taken(const struct sched_calendar *calendar, const struct sched_rung_ *rung)
{
	for (size_t i = 0; calendar && i < RUNGS; i++)
		if (rung == &calendar->rung[i])
			return calendar->taken >> i & 1;
	return false;
}

/* The shifts fall on the way down, which bounds the recursion. */
static bool audit_slot(struct slot_walk *walk, const struct sched_slot_ *slot, unsigned shift_above)
{
	const struct sched_rung_ *rung = slot->to.rung;

	if (slot->state != SPLIT)
		return audit_ring(walk, slot);
	if (!is_taken(walk->calendar, rung) || rung->parent != slot || rung->shift >= shift_above ||
	    !rung->used)
		return fault_at(walk->audit, BROKEN_CALENDAR, NULL);
	for (unsigned i = 0; i < RUNG_SLOTS; i++) {
		const struct sched_slot_ *below = &rung->slot[i];

		if (below->index != i + 1 || (below->to.last != NULL) != (rung->used >> i & 1))
			return fault_at(walk->audit, BROKEN_CALENDAR, NULL);
		if (below->to.last && !audit_slot(walk, below, rung->shift))
			return false;
	}
	return true;
}

/* Whether anything is earlier than the first, once the order is known to be whole. */
static bool audit_first(struct slot_walk *walk)
{
	const struct sched_link_ *first = walk->order->first, *least = rb_least(walk->order->root);
	const struct sched_link_ *link = slot_first(calendar_first(&walk->order->top));
	bool right = walk->met_first || (first == least && (first || !link));

	for (; right && link; link = slot_next(link))
		right = !link_before(link, first);
	return (right && !(least && link_before(least, first))) ||
	       fault_at(walk->audit, "a queue has lost track of its first node", NULL);
}

bool sched__audit_order(struct audit *audit, const struct sched_order_ *order,
			const struct sched_calendar *calendar)
{
	struct slot_walk walk = { audit, order, calendar, false };

	if (calendar && !exists(audit, calendar, sizeof(*calendar)))
		return fault_at(audit, "a calendar was freed while lent", NULL);
	return audit_slot(&walk, &order->top, 64) &&
	       sched__audit_tree(audit, order->root, link_before) && audit_first(&walk);
}
