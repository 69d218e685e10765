/* The consistency check, against each kind of damage that it names.  This suite uses private
 * fields. */
#include "harness.h"
#include "node.h"

#define OVERWRITTEN	  "a node was initialised or overwritten while pending"
#define FREED		  "a node was freed while pending"
#define RING		  "a node's links to its neighbours are broken"
#define OUTSIDE		  "too many nodes are outside the tree"
#define MISPLACED	  "a node is not where it says it is"
#define TREE		  "a node's links in the tree are broken"
#define BALANCE		  "the tree is out of balance"
#define COUNT		  "the count of pending nodes is wrong"
#define UNLISTED	  "a node is missing from its owner's list"
#define CLOCK_OVERWRITTEN "a clock was initialised or overwritten while attached"
#define STALE		  "a clock's place under its parent is out of date"

/* Nodes 0 to 2 are a black root between red leaves.  Nodes 3 and 4 tie with node 2, and follow it.
 */
static struct scene {
	struct sched_queue queue;
	struct sched_owner owner;
	struct sched_node node[5];
	struct sched_loop loop;
	struct sched_clock clock[SCHED_CLOCK_DEPTH + 1];
	struct sched_node nested[3];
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
		sched_node_after(&s.node[i], &s.queue, 100);
		/* Unlike an arming, this makes followers of ties alone. */
		sched_node_set_remaining(&s.node[i], 10 + (i < 2 ? i : 2));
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
	link(1).place = PAUSED;
	found_at(MISPLACED, 1);
	sched_node_init(&s.node[4], NULL);
	sched_node_after(&s.node[4], &s.loop.game.update, 1);
	found_at(MISPLACED, 4);
}

TEST(a_damaged_ring_is_found_and_never_circled)
{
	set_up();
	link(1).next = NULL;
	found_at(RING, 1);
	link(2).prev = &link(0);
	found_at(RING, 2);
	link(0).prev = &link(3);
	found_at(RING, 0);
	link(3).next = &link(1);
	found_at(RING, 1);
	link(2).next = &link(2);
	found_at(RING, 2);
	link(1).end = link(0).end - 1;
	found_at("nodes are out of order", 1);
	link(4).seq = 0;
	found_at("nodes are out of order", 4);
}

TEST(a_damaged_run_of_followers_is_found)
{
	set_up();
	link(0).gap = 1;
	found_at(OUTSIDE, 0);
	link(0).gap = FOLLOWER;
	found_at(OUTSIDE, 0);
	link(1).gap = GAP_LIMIT;
	SOUND_QUEUE(&s.queue);
	link(1).gap++;
	found_at(OUTSIDE, 1);
}

TEST(a_damaged_tree_is_found_and_never_circled)
{
	static struct sched_link_ stray;

	set_up();
	link(2).rb.parent = (uintptr_t)&link(0).rb;
	found_at(TREE, 2);
	link(0).rb.child[LEFT] = &link(1).rb;
	found_at(TREE, 1);
	link(2).rb.child[RIGHT] = &link(2).rb;
	found_at(TREE, 2);
	link(1).rb.child[LEFT] = NULL;
	found_at(TREE, 1);
	link(2).rb.child[RIGHT] = &stray.rb;
	pretend_freed(stray.self);
	found_at(TREE, 2);
	link(1).rb.child[RIGHT] = NULL;
	found_at("a node is missing from the tree", 2);
	s.queue.order[TIMED].root = NULL;
	found_at("a node is missing from the tree", 0);
}

TEST(a_tree_too_tall_to_be_real_does_not_exhaust_the_stack)
{
	static struct sched_node spine[200];
	struct sched_rb_ *parent = &link(0).rb;

	set_up();
	for (size_t i = 0; i < COUNT_OF(spine); i++) {
		spine[i].link.rb.parent = (uintptr_t)parent;
		parent->child[LEFT] = &spine[i].link.rb;
		parent = &spine[i].link.rb;
	}
	YES(finds(TREE, &spine[125], &s.queue));
}

TEST(wrong_colours_are_found)
{
	set_up();
	link(0).rb.parent ^= RB_RED;
	found_at(BALANCE, 1);
	link(2).rb.parent ^= RB_RED;
	found_at(BALANCE, 1);
	link(1).rb.parent ^= RB_RED;
	found_at(BALANCE, 0);
	for (int i = 0; i < 3; i++)
		link(i).rb.parent ^= RB_RED;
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
	found_at(UNLISTED, 2);
	s.node[1].owner_prev = NULL;
	found_at(UNLISTED, 1);
	s.node[0].owner_next = &s.node[2]; /* a cycle */
	found_at(UNLISTED, 2);
	s.node[0].owner = &intact.owner;
	found_at(OVERWRITTEN, 0);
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
			link(0).self = 0;
		found_at(lost ? FREED : OVERWRITTEN, 0);
	}
}

static void park(void)
{
	for (int i = 2; i < 5; i++)
		sched_node_after(&s.node[i], &s.queue, (9 - i) * SCHED_SECOND);
	EQ_PTR(s.queue.intake.ring[PARKED], &link(2));
	SOUND_QUEUE(&s.queue);
}

TEST(a_damaged_intake_is_found)
{
	set_up();
	park();
	link(2).gap = RING_HEAD + BATCH;
	found_at(MISPLACED, 2);
	park();
	link(3).gap = 0;
	found_at(MISPLACED, 3);
	park();
	link(4).next = &link(3);
	found_at(RING, 3);
	park();
	s.node[2].owner_prev = NULL;
	found_at(UNLISTED, 2);
	park();
	s.queue.intake.ring[BATCH] = &link(2);
	found_at(MISPLACED, 2);
}

static void damage_held(void *context)
{
	struct sched_node *held = context;
	struct sched_fault fault;

	SOUND_QUEUE(&s.queue);
	held->link.self ^= 2;
	EQ(sched_queue_check(&s.queue, &fault), -EFAULT);
	EQ_PTR(fault.node, held);
	held->link.self ^= 2;
}

TEST(a_node_set_aside_by_a_cut_is_checked)
{
	struct sched_node held;

	set_up();
	during_cut(&s.queue, &held, damage_held, &held);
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
	proxy->seq++;
	found_in(STALE, game);
	s.clock[0].pace.rate.num = 0;
	found_in(STALE, game);
	s.clock[2].fixed.ticks++;
	found_in(STALE, &s.loop.real.fixed);
	proxy->place = TIMED;
	found_in(CLOCK_OVERWRITTEN, game);
	proxy->next = NULL;
	found_in(RING, game);
	s.loop.game.update.as.nest[TIMED].children = (struct sched_order_){ NULL, NULL };
	found_in("a clock is missing from its parent's queue", game);
	s.loop.game.children = NULL;
	pretend_freed(proxy->self);
	found_in("a clock was freed while attached", game);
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
