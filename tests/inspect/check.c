/* The consistency check, against each kind of damage that it names.  It uses private fields. */
#include "harness.h"
#include "queue/node.h"

#define OVERWRITTEN	  "a node was initialised or overwritten while pending"
#define FREED		  "a node was freed while pending"
#define RING		  "a node's links to its neighbours are broken"
#define MISPLACED	  "a node is not where it says it is"
#define TREE		  "a node's links in the tree are broken"
#define BALANCE		  "the tree is out of balance"
#define COUNT		  "the count of pending nodes is wrong"
#define UNLISTED	  "a node is missing from its owner's list"
#define CLOCK_OVERWRITTEN "a clock was initialised or overwritten while attached"
#define STALE		  "a clock's place under its parent is out of date"

#define CALENDAR   "a calendar was overwritten, or is lent to two queues"
#define LOST_FIRST "a queue has lost track of its first node"

/* The nodes are in the queue's ring, in order, until a test moves them to a tree or calendar. */
static struct scene {
	struct sched_queue queue;
	struct sched_owner owner;
	struct sched_node node[5];
	struct sched_loop loop;
	struct sched_clock clock[SCHED_CLOCK_DEPTH + 1];
	struct sched_node nested[3];
	struct sched_node crowd[SHORT_RING];
	struct sched_node cluster[CROWDING_CHECK_INTERVAL];
	struct sched_calendar calendar;
} s, intact;

/* What the probe takes for freed memory. */
static uintptr_t freed, freed_end;

#define pretend_freed(object) (freed = (uintptr_t) & (object), freed_end = freed + sizeof(object))
#define link(i)		      (s.node[i].link)

static bool probe(const void *start, size_t size)
{
	return (uintptr_t)start >= freed_end || (uintptr_t)start + size <= freed;
}

static void set_up(void)
{
	memset(&s, 0, sizeof(s));
	sched_queue_init(&s.queue, SCHED_SECOND);
	for (int i = 0; i < 5; i++) {
		sched_node_set_owner(&s.node[i], i < 3 ? &s.owner : NULL);
		sched_node_after(&s.node[i], &s.queue, 10 + (i < 2 ? i : 2));
	}
	sched_loop_init(&s.loop);
	sched_clock_init(&s.clock[0], &s.loop.game);
	sched_clock_init(&s.clock[1], &s.loop.game);
	sched_clock_init(&s.clock[2], &s.loop.real);
	sched_node_after(&s.nested[0], &s.clock[0].update, 10);
	sched_node_after(&s.nested[1], &s.clock[1].update, 20);
	sched_node_each_tick(&s.nested[2], &s.clock[2].fixed);
	freed = freed_end = 0;
	memcpy(&intact, &s, sizeof(s));
}

/* Puts a crowd behind nodes 0 to 2, which then go to the tree: a black root between red leaves. */
static void set_up_crowd(struct sched_calendar *calendar)
{
	set_up();
	sched_queue_clear(&s.queue);
	sched_queue_set_calendar(&s.queue, calendar);
	for (int i = 0; i < SHORT_RING; i++)
		sched_node_after(&s.crowd[i], &s.queue, 1000 + 1000 * i);
	for (int i = 0; i < 3; i++)
		sched_node_after(&s.node[i], &s.queue, 10 + i);
	memcpy(&intact, &s, sizeof(s));
}

/* Checks the queue, or the loop for any other place, and then undoes the damage. */
static bool finds(const char *what, const struct sched_node *node, const struct sched_queue *queue)
{
	static struct scene damaged;
	struct sched_fault fault;
	sched_probe_fn *ask = freed ? probe : NULL;

	memcpy(&damaged, &s, sizeof(s));
	EQ(queue == &s.queue ? sched_queue_probe(queue, ask, &fault)
			     : sched_loop_probe(&s.loop, ask, &fault),
	   -EFAULT);
	EQ_MEM(&s, &damaged, sizeof(s));
	EQ_STR(fault.what, what);
	memcpy(&s, &intact, sizeof(s));
	freed = freed_end = 0;
	return fault.node == node && fault.queue == queue;
}

#define found_at(what, i)     YES(finds(what, &s.node[i], &s.queue))
#define found_in(what, queue) YES(finds(what, NULL, queue))

TEST(what_is_sound_passes)
{
	static struct sample world;
	struct sched_fault fault = { "stale", s.node, &s.queue };

	set_up();
	OK(sched_queue_check(&s.queue, &fault));
	YES(!fault.what && !fault.node && !fault.queue);
	sample_populate(&world);
	OK(sched_loop_probe(&world.loop, probe, NULL));
	OK(sched_queue_probe(&world.cast.clock[0].fixed, probe, NULL));
	EQ(sched_queue_check(NULL, &fault), -EINVAL);
	EQ(sched_loop_check(NULL, &fault), -EINVAL);
}

TEST(the_init_or_loss_of_any_pending_node_is_found)
{
	struct sched_fault fault;

	set_up();
	for (int i = 0; i < 5; i++) {
		sched_node_init(&s.node[i], NULL);
		found_at(OVERWRITTEN, i);
		pretend_freed(s.node[i].name);
		found_at(FREED, i);
	}
	sched_node_pause(&s.node[3]);
	sched_node_init(&s.node[3], NULL);
	found_at(OVERWRITTEN, 3);
	sched_node_init(&s.nested[2], NULL);
	EQ(sched_queue_check(&s.clock[2].fixed, &fault), -EFAULT);
	EQ_PTR(fault.node, &s.nested[2]);
	EQ(sched_loop_check(&s.loop, NULL), -EFAULT);
	YES(finds(OVERWRITTEN, &s.nested[2], &s.clock[2].fixed));
}

TEST(a_misplaced_node_is_found)
{
	set_up();
	link(1).place_and_depth = PAUSED;
	found_at(MISPLACED, 1);
	link(1).up &= ~(uintptr_t)IN_SLOT;
	found_at(MISPLACED, 1);
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++) {
		s.loop.runner[phase].aside = &link(0);
		YES(finds(MISPLACED, &s.node[0], phase ? &s.loop.game.fixed : &s.loop.game.update));
	}
	sched_node_init(&s.node[4], NULL);
	sched_node_after(&s.node[4], &s.loop.game.update, 1);
	found_at(MISPLACED, 4);
}

TEST(a_damaged_ring_is_found_and_never_circled)
{
	set_up();
	link(1).side[NEXT] = NULL;
	found_at(RING, 1);
	link(2).side[PREV] = &link(0);
	found_at(RING, 2);
	link(0).side[PREV] = &link(3);
	found_at(RING, 0);
	link(3).side[NEXT] = &link(1);
	found_at(RING, 1);
	link(2).side[NEXT] = &link(2);
	found_at(RING, 2);
	link(1).end = link(0).end - 1;
	found_at("nodes are out of order", 1);
	link(4).rank = 0;
	found_at("nodes are out of order", 4);
}

TEST(a_wrong_first_node_is_found)
{
	set_up();
	s.queue.order[TIMED].first = &link(1);
	found_in(LOST_FIRST, &s.queue);
	s.queue.order[TIMED].first = NULL;
	found_in(LOST_FIRST, &s.queue);
	set_up_crowd(NULL);
	s.queue.order[TIMED].first = &s.crowd[0].link;
	found_in(LOST_FIRST, &s.queue);
	s.crowd[0].link.end = 0;
	found_in(LOST_FIRST, &s.queue);
	set_up_crowd(&s.calendar);
	slot_of(&link(0))->state = UNSORTED;
	SOUND_QUEUE(&s.queue);
	s.queue.order[TIMED].first = &link(1);
	found_in(LOST_FIRST, &s.queue);
}

TEST(a_damaged_tree_is_found_and_never_circled)
{
	set_up_crowd(NULL);
	link(2).up = (uintptr_t)&link(0);
	found_at(TREE, 2);
	link(0).side[LEFT] = &link(1);
	found_at(TREE, 1);
	link(2).side[RIGHT] = &link(2);
	found_at(TREE, 2);
	link(1).side[LEFT] = &link(2);
	found_at(TREE, 1);
	link(2).end = link(0).end;
	found_at("nodes are out of order", 2);
	pretend_freed(s.node[2].name);
	found_at(FREED, 2);
	link(1).side[RIGHT] = NULL;
	found_in(COUNT, &s.queue);
}

TEST(a_tree_too_tall_to_be_real_does_not_exhaust_the_stack)
{
	static struct sched_node spine[200];
	struct sched_link_ *parent = &link(0);

	set_up_crowd(NULL);
	for (size_t i = 0; i < COUNT_OF(spine); i++) {
		spine[i].queue = &s.queue;
		spine[i].link.address_tag = sched_tag_(&spine[i]);
		spine[i].link.up = (uintptr_t)parent;
		parent = parent->side[LEFT] = &spine[i].link;
	}
	YES(finds(TREE, &spine[126], &s.queue));
}

TEST(wrong_colours_are_found)
{
	set_up_crowd(NULL);
	link(0).up ^= RB_RED;
	found_at(BALANCE, 1);
	link(2).up ^= RB_RED;
	found_at(BALANCE, 1);
	link(1).up ^= RB_RED;
	found_at(BALANCE, 0);
	for (int i = 0; i < 3; i++)
		link(i).up ^= RB_RED;
	found_at(BALANCE, 1);
}

TEST(wrong_counts_are_found)
{
	set_up();
	s.queue.count = ++s.queue.as.own.pending;
	found_in(COUNT, &s.queue);
	s.queue.as.own.pending--;
	found_in(COUNT, &s.queue);
	s.clock[1].fixed.count++;
	found_in(COUNT, &s.clock[1].fixed);
	s.loop.runner[SCHED_UPDATE].pending++;
	found_in(COUNT, NULL);
	s.loop.runner[SCHED_FIXED].pending--;
	found_in(COUNT, NULL);
}

TEST(a_damaged_owner_is_found)
{
	set_up();
	pretend_freed(s.owner.pauses);
	found_at("the owner of a pending node was freed", 0);
	sched_owner_init(&s.owner, NULL);
	found_at(UNLISTED, 0);
	s.node[0].owner_next = NULL;
	found_at(UNLISTED, 0);
	s.node[1].owner_next = &s.node[1]; /* a ring that leaves the others out */
	found_at(UNLISTED, 1);
	s.node[0].owner_next = &intact.node[1];
	YES(finds(OVERWRITTEN, &intact.node[1], &s.queue));
	s.owner.pauses++;
	found_at("a node and its owner disagree about a pause", 0);
	sched_owner_pause(&s.owner);
	s.owner.pauses--;
	found_at("a node and its owner disagree about a pause", 0);
}

TEST(an_owner_leads_to_a_damaged_node_on_another_queue)
{
	set_up();
	for (int lost = 0; lost < 2; lost++) {
		sched_node_after(&s.node[0], &s.loop.game.update, 1);
		sched_node_set_owner(&s.node[1], &s.owner); /* puts it in front of node 0 */
		if (lost)
			pretend_freed(s.node[0].name);
		else
			link(0).address_tag = 0;
		found_at(lost ? FREED : OVERWRITTEN, 0);
	}
}

TEST(a_damaged_calendar_is_found_and_never_circled)
{
	struct sched_rung_ *rung;

	set_up_crowd(&s.calendar);
	rung = s.queue.order[TIMED].top.to.rung;
	pretend_freed(s.calendar.rung[RUNGS - 1].used);
	found_in("a calendar was freed while lent", &s.queue);
	sched_queue_set_calendar(OTHER, &s.calendar);
	sched_queue_init(OTHER, 0);
	found_in(CALENDAR, &s.queue);
	s.queue.calendar = NULL;
	found_in(CALENDAR, &s.queue);
	s.queue.calendar = &intact.calendar;
	found_in(CALENDAR, &s.queue);
	rung->parent = NULL;
	found_in(CALENDAR, &s.queue);
	rung->calendar = &intact.calendar;
	found_in(CALENDAR, &s.queue);
	rung->shift = 64;
	found_in(CALENDAR, &s.queue);
	rung->used = 0;
	found_in(CALENDAR, &s.queue);
	rung->used = UINT64_MAX;
	found_in(CALENDAR, &s.queue);
	rung->slot[RUNG_SLOTS - 1].index = 0;
	found_in(CALENDAR, &s.queue);
	slot_of(&link(0))->count++;
	found_in(COUNT, &s.queue);
	link(1).up += sizeof(struct sched_slot_);
	found_at(MISPLACED, 1);
	link(2).end += 2000;
	found_at(MISPLACED, 2);
	link(2).end += INT64_C(1) << 60;
	found_at(MISPLACED, 2);
}

/* Crowds one slot until it is split.  Returns its rung, whose backlog has all but two nodes. */
static struct sched_rung_ *set_up_backlog(void)
{
	struct sched_slot_ *split;

	set_up_crowd(&s.calendar);
	for (size_t i = 0; i < COUNT_OF(s.cluster); i++)
		sched_node_at(&s.cluster[i], &s.queue, SCHED_SECOND + 8448 + (int)i * 37 % 64);
	split = slot_of(&s.cluster[1].link);
	EQ(split->state, SPLIT);
	EQ(split->count, COUNT_OF(s.cluster) - 2);
	SOUND_QUEUE(&s.queue);
	memcpy(&intact, &s, sizeof(s));
	return split->to.rung;
}

TEST(a_damaged_backlog_is_found_and_never_circled)
{
	struct sched_rung_ *rung = set_up_backlog();
	struct sched_node *node = &s.cluster[100];

	sched_node_init(node, NULL);
	YES(finds(OVERWRITTEN, node, &s.queue));
	pretend_freed(node->name);
	YES(finds(FREED, node, &s.queue));
	node->link.side[NEXT] = NULL;
	YES(finds(RING, node, &s.queue));
	node->link.side[NEXT] = &s.cluster[50].link;
	YES(finds(RING, &s.cluster[50], &s.queue));
	node->link.end += 2000;
	YES(finds(MISPLACED, node, &s.queue));
	node->link.up = s.cluster[0].link.up;
	YES(finds(MISPLACED, node, &s.queue));
	rung->backlog.side[NEXT] = NULL; /* the marker is no node to blame */
	found_in(RING, &s.queue);
	rung->backlog.side[PREV] = &node->link;
	found_in(RING, &s.queue);
	rung->parent->count--;
	found_in(COUNT, &s.queue);
	rung->parent->count = 0;
	found_in(CALENDAR, &s.queue);
	s.calendar.unfinished = 0;
	found_in(CALENDAR, &s.queue);
	s.calendar.unfinished = s.calendar.taken;
	found_in(CALENDAR, &s.queue);
}

TEST(a_slot_that_could_refuse_a_node_from_a_backlog_is_found)
{
	set_up_backlog();
	slot_of(&s.cluster[0].link)->state = APPEND_ONLY;
	found_in(CALENDAR, &s.queue);
	slot_of(&s.crowd[0].link)->state = APPEND_ONLY; /* in a finished rung */
	SOUND_QUEUE(&s.queue);
}

/* Nodes are taken out behind the order's back, since it would finish the rung. */
TEST(a_first_node_under_an_unfinished_rung_is_found)
{
	struct sched_order_ *order = &s.queue.order[TIMED];

	for (int in_backlog = 0; in_backlog < 2; in_backlog++) {
		struct sched_link_ *least = &s.cluster[in_backlog ? 64 : 0].link;

		set_up_backlog();
		set_priority(least, -1);
		order->first = least;
		for (int i = 0; i < 3; i++)
			sched_node_cancel(&s.node[i]);
		for (int i = 0; i < SHORT_RING; i++)
			if (s.crowd[i].link.end < least->end)
				sched_node_cancel(&s.crowd[i]);
		EQ(slot_of(least)->state == SPLIT, in_backlog);
		found_in(LOST_FIRST, &s.queue);
	}
}

static void damage_aside(void *context)
{
	struct sched_node *aside = context;
	struct sched_fault fault;

	SOUND_QUEUE(&s.queue);
	aside->link.address_tag ^= 2;
	EQ(sched_queue_check(&s.queue, &fault), -EFAULT);
	EQ_PTR(fault.node, aside);
	aside->link.address_tag ^= 2;
	aside->link.flags ^= OWN_PAUSE;
	EQ(sched_queue_check(&s.queue, &fault), -EFAULT);
	EQ_STR(fault.what, "a node and its owner disagree about a pause");
	EQ_PTR(fault.node, aside);
	aside->link.flags ^= OWN_PAUSE;
}

TEST(a_node_set_aside_by_a_cut_is_checked)
{
	struct sched_node aside;

	set_up();
	during_cut(&s.queue, &aside, damage_aside, &aside);
}

TEST(a_damaged_clock_is_found_and_never_circled)
{
	const struct sched_queue *game = &s.loop.game.update;

	set_up();
	pretend_freed(s.clock[0].name);
	found_in("a clock was freed while attached", game);
	memset(&s.clock[2], 0, sizeof(s.clock[2]));
	found_in(CLOCK_OVERWRITTEN, &s.loop.real.update);
	sched_clock_init(&s.clock[1], &s.loop.game);
	found_in(CLOCK_OVERWRITTEN, game);
	s.clock[0].next = &s.clock[1];
	found_in(CLOCK_OVERWRITTEN, game);
	s.clock[0].children = &s.clock[0];
	found_in(CLOCK_OVERWRITTEN, &s.clock[0].update);
	s.clock[0].loop = NULL;
	found_in(CLOCK_OVERWRITTEN, game);
	s.clock[0].update.parent = &s.loop.real.update;
	found_in(CLOCK_OVERWRITTEN, game);
	s.clock[0].fixed.parent = &s.loop.real.fixed;
	found_in(CLOCK_OVERWRITTEN, game);
	s.loop.game.loop = &intact.loop;
	found_in("the loop was copied, or never initialised", NULL);
}

TEST(a_damaged_place_under_a_parent_is_found)
{
	const struct sched_queue *game = &s.loop.game.update;
	struct sched_link_ *proxy = &s.clock[0].update.as.nest[TIMED].proxy;

	set_up();
	proxy->end--;
	found_in(STALE, game);
	proxy->rank += SEQ_LIMIT;
	found_in(STALE, game);
	proxy->rank++;
	found_in(STALE, game);
	s.clock[0].pace.rate.num = s.clock[0].pace.num = 0;
	found_in(STALE, game);
	s.clock[2].fixed.ticks++;
	found_in(STALE, &s.loop.real.fixed);
	proxy->address_tag = 0;
	found_in(CLOCK_OVERWRITTEN, game);
	proxy->side[NEXT] = NULL;
	found_in(RING, game);
	s.loop.game.update.as.nest[TIMED].children = (struct sched_order_){ .first = NULL };
	found_in("a clock is missing from its parent's queue", game);
	s.loop.game.children = NULL;
	pretend_freed(proxy->flags);
	found_in("a clock was freed while attached", game);
}

TEST(a_rate_that_disagrees_with_the_scale_pause_or_holds_is_found)
{
	static const char what[] = "a clock's rate disagrees with its scale, pause or holds";

	set_up();
	s.clock[0].pace.holds = 1;
	found_in(what, &s.clock[0].update);
	s.loop.game.pace.paused = true;
	found_in(what, &s.loop.game.update);
	s.clock[1].pace.num = 2;
	found_in(what, &s.clock[1].update);
	s.clock[1].pace.den = 2;
	found_in(what, &s.clock[1].update);
	OK(sched_clock_hold(&s.clock[0]));
	SOUND_LOOP(&s.loop);
	s.clock[0].pace.holds = 0;
	found_in(what, &s.clock[0].update);
}

TEST(clocks_nested_too_deeply_are_found)
{
	struct sched_clock *deepest = &s.clock[SCHED_CLOCK_DEPTH - 1], *extra = deepest + 1;

	set_up();
	sched_loop_fini(&s.loop);
	for (int i = 0; i < SCHED_CLOCK_DEPTH; i++)
		sched_clock_init(&s.clock[i], i ? &s.clock[i - 1] : &s.loop.game);
	SOUND_LOOP(&s.loop);
	sched_clock_init(extra, &s.loop.real);
	s.loop.real.children = NULL;
	deepest->children = extra;
	extra->prev = &deepest->children;
	extra->update.parent = &deepest->update;
	extra->fixed.parent = &deepest->fixed;
	found_in("clocks are nested too deeply", &deepest->update);
}
