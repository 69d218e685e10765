/* The order from inside: its ring, its tree, and the followers that are in the ring alone. */
#include "order.h"

#include "trees.h"

#include <string.h>

enum { MOST = 4 * GAP_LIMIT };

static struct state {
	struct sched_order_ order;
	struct sched_link_ links[MOST]; /* zeros when not in the order */
} state;

static uint8_t slack;
static int used;       /* how many of the links a test draws on */
static unsigned rises; /* in a search, bit i says that link i + 1 ends later than link i */

static bool is_linked(int i)
{
	return state.links[i].next;
}

static int count_linked(void)
{
	int count = 0;

	for (int i = 0; i < used; i++)
		count += is_linked(i);
	return count;
}

static void verify_neighbours(const struct sched_link_ *link)
{
	const struct sched_link_ *prev = link->prev;

	if (!link->next || link->next->prev != link)
		FAIL("the ring is broken");
	if (link->gap == FOLLOWER && link == state.order.first)
		FAIL("a follower has nothing to follow");
	if (link != state.order.first &&
	    (prev->end == link->end ? prev->seq > link->seq : prev->end > link->end))
		FAIL("the ring is not sorted");
}

static void verify_gap(const struct sched_link_ *link)
{
	int followers = 0;

	for (const struct sched_link_ *at = link->prev; at->gap == FOLLOWER; at = at->prev)
		followers++;
	if (followers > link->gap || link->gap > GAP_LIMIT)
		FAIL("%d followers stand before a gap of %d", followers, link->gap);
}

/* Returns how many links are in the tree. */
static int verify(void)
{
	const struct sched_link_ *link = state.order.first;
	const struct sched_rb_ *nodes[MOST];
	int in_tree = 0;

	for (int left = count_linked(); left; left--) {
		if (!link)
			FAIL("a link is missing from the ring");
		verify_neighbours(link);
		if (link->gap != FOLLOWER) {
			verify_gap(link);
			nodes[in_tree++] = &link->rb;
		}
		link = order_next(&state.order, link);
	}
	if (link)
		FAIL("the ring holds a link too many");
	expect_tree(state.order.root, nodes, in_tree);
	return in_tree;
}

static void start(int count)
{
	memset(&state, 0, sizeof(state));
	used = count;
	slack = 0;
}

static void add(int i, int64_t end, uint64_t seq, bool newest)
{
	state.links[i].end = end;
	state.links[i].seq = seq;
	if (newest)
		sched__order_insert_newest(&state.order, &state.links[i], slack);
	else
		sched__order_insert(&state.order, &state.links[i]);
	verify();
}

static void forget(int i)
{
	memset(&state.links[i], 0, sizeof(state.links[i]));
	verify();
}

static void drop(int i)
{
	order_remove(&state.order, &state.links[i]);
	forget(i);
}

static void drop_by_quickest_call(int i)
{
	if (&state.links[i] != state.order.first) {
		drop(i);
		return;
	}
	sched__order_remove_first(&state.order);
	forget(i);
}

static void move(int to, int from)
{
	state.links[to] = state.links[from];
	sched__order_move(&state.order, &state.links[to], &state.links[from]);
	forget(from);
}

static int end_of(int i)
{
	return __builtin_popcount(rises & ((1U << i) - 1));
}

static void add_with_old_seq(int i)
{
	add(i, end_of(i), (uint64_t)i, false);
}

/*
 * Links with one end are alike until they get a seq.  Taking the first that is free, and numbering
 * it by its index afterwards, keeps their order and lets the search see that two states are one.
 */
static void add_as_newest(int like)
{
	int i = 0;

	while (end_of(i) != end_of(like) || is_linked(i))
		i++;
	add(i, end_of(i), EXPLORE_MOST, true);
	state.links[i].seq = (uint64_t)i;
}

static void explore_every_pattern_of_ties(void (*insert)(int), void (*remove)(int),
					  uint8_t with_slack)
{
	for (int count = 1; count <= EXPLORE_MOST; count++) {
		size_t size = offsetof(struct state, links) + count * sizeof(state.links[0]);

		start(count);
		slack = with_slack;
		for (rises = 0; rises < 1U << (count - 1); rises++)
			explore(&(struct subject){ &state, size, insert, remove }, count);
	}
}

TEST(every_order_of_new_links_with_every_pattern_of_ties)
{
	explore_every_pattern_of_ties(add_as_newest, drop, 0);
	explore_every_pattern_of_ties(add_as_newest, drop_by_quickest_call, 2);
}

TEST(every_order_of_old_links_with_every_pattern_of_ties)
{
	explore_every_pattern_of_ties(add_with_old_seq, drop, 0);
}

TEST(a_long_run_of_ties_puts_few_links_in_the_tree)
{
	for (int later = 0; later <= 1; later++) {
		start(MOST);
		if (later)
			add(MOST - 1, 6, 0, true);
		for (int i = 0; i < MOST - 1; i++) {
			add(i, 5, (uint64_t)i + 1, true);
			EQ(verify(), later + 1 + i / (GAP_LIMIT + 1));
		}
	}
}

TEST(slack_lets_a_few_links_with_other_ends_follow)
{
	start(MOST);
	slack = 7;
	for (int i = 0; i < MOST; i++) {
		add(i, i, (uint64_t)i, true);
		EQ(verify(), 1 + i / 8);
	}
}

TEST(prefetch_counts_the_first_runs_up_to_an_end)
{
	start(MOST);
	for (int i = 0; i < MOST; i++)
		add(i, i / 3, (uint64_t)i, true);
	for (int runs = 0; runs < 2 * RUNS_AT_ONCE; runs++)
		EQ(sched__order_prefetch(&state.order, runs - 1), 3 * min_of(runs, RUNS_AT_ONCE));
}

TEST(a_link_goes_after_those_with_an_equal_key)
{
	start(MOST);
	add(0, 9, 0, false);
	for (int i = 1; i < MOST; i++) {
		add(i, 5, 7, false);
		EQ_PTR(state.links[i].next, &state.links[0]);
	}
}

TEST(the_first_end_of_an_empty_order_is_never)
{
	start(1);
	EQ(order_first_end(&state.order), SCHED_NEVER);
	add(0, -3, 0, true);
	EQ(order_first_end(&state.order), -3);
}

/* Mostly full, so that with few ends the runs of ties outgrow GAP_LIMIT. */
static void shuffle(uint64_t seed, int count, int ends, uint8_t with_slack)
{
	start(count);
	slack = with_slack;
	for (int step = 1; step <= 2500; step++) {
		int i = draw_below(&seed, count), other = draw_below(&seed, count);
		int64_t end = draw_below(&seed, ends) - ends / 2;

		if (!is_linked(i) && !draw_below(&seed, 4))
			add(i, end, (uint64_t)draw_below(&seed, step), false);
		else if (!is_linked(i))
			add(i, end, (uint64_t)step, true);
		else if (!is_linked(other))
			move(other, i);
		else if (!draw_below(&seed, 4))
			drop(i);
	}
	while (state.order.first)
		drop_by_quickest_call((int)(state.order.first - state.links));
}

TEST(random_insertion_removal_and_moves)
{
	static const int ends[] = { 1, 2, 9, 1000 };

	for (int i = 0; i < 4; i++) {
		shuffle(i, 3, ends[i], 0);
		shuffle(i, 24, ends[i], 3);
		shuffle(i, MOST, ends[i], 0);
		shuffle(i, MOST, ends[i], 7);
	}
}

static void add_batch(uint64_t *seed, uint64_t *seq, int ends)
{
	struct sched_link_ *links[BATCH_SIZE];
	int count = 0, wanted = 1 + draw_below(seed, BATCH_SIZE);

	for (int i = 0; i < used && count < wanted; i++) {
		if (is_linked(i))
			continue;
		state.links[i].end = draw_below(seed, ends);
		state.links[i].seq = ++*seq;
		links[count++] = &state.links[i];
	}
	sched__order_insert_batch(&state.order, links, (size_t)count);
	verify();
}

/* Links added with slack leave runs of mixed ends for a batch to split. */
static void shuffle_batches(uint64_t seed, int count, int ends)
{
	uint64_t seq = 0;

	start(count);
	for (int step = 0; step < 2000; step++) {
		int i = draw_below(&seed, count);

		slack = step & 256 ? 7 : 0;
		if (is_linked(i))
			drop_by_quickest_call(i);
		else if (state.order.first && !draw_below(&seed, 3))
			add_batch(&seed, &seq, ends);
		else
			add(i, draw_below(&seed, ends), ++seq, true);
	}
}

TEST(random_batches)
{
	for (int ends = 1; ends <= 1000; ends *= 3) {
		shuffle_batches(1, 8, ends);
		shuffle_batches(2, 40, ends);
		shuffle_batches(3, MOST, ends);
	}
}
