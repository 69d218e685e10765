/* The digest of an array: what must show in it, and what must not. */
#include "party.h"

/* Of a hero, whose outside queue has the same name wherever it is. */
static uint64_t digest_on(const struct hero *hero, struct sched_queue *queue)
{
	book_enter(QUEUE_ID, SCHED_KIND_QUEUE, queue);
	return digest_array(hero, 1, hero_parts);
}

static void expect_distinct(const uint64_t *digests, size_t count)
{
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < i; j++)
			if (digests[i] == digests[j])
				FAIL("states %zu and %zu have the same digest", j, i);
}

/* Each differs from some other in one respect alone. */
static const struct variant {
	sched_time first, remaining, period;
	uint32_t runs, cap, pauses;
	enum sched_late_policy policy;
	int priority;
	bool paused;
} variants[] = {
	{ .remaining = 0 },
	{ .remaining = 1 },
	{ .first = 1 },
	{ .period = 1 },
	{ .period = 2 },
	{ .period = 1, .runs = 2 },
	{ .period = 1, .runs = 3 },
	{ .cap = 1 },
	{ .policy = SCHED_LATE_RESTART },
	{ .paused = true },
	{ .priority = 1 },
	{ .priority = -1 },
	{ .priority = -128 },
	{ .priority = 1, .paused = true },
	{ .pauses = 1 },
	{ .pauses = 2 },
};

static uint64_t digest_of(const struct variant *v)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct hero *hero = hero_blank(0);
	struct sched_node *node = &hero->cast;
	uint64_t digest;

	OK(sched_node_set_late_policy(node, v->policy));
	OK(sched_node_set_catch_up_cap(node, v->cap ? v->cap : SCHED_CATCH_UP_CAP));
	OK(sched_node_set_priority(node, v->priority));
	if (v->runs)
		OK(sched_node_every_n(node, &queue, v->first, v->period, v->runs));
	else if (v->period)
		OK(sched_node_every(node, &queue, v->first, v->period));
	else
		OK(sched_node_after(node, &queue, v->first));
	OK(sched_node_set_remaining(node, v->remaining));
	if (v->paused)
		OK(sched_node_pause(node));
	OK(sched_node_set_owner(node, &hero->life));
	for (uint32_t i = 0; i < v->pauses; i++)
		OK(sched_owner_pause(&hero->life));
	digest = digest_on(hero, &queue);
	sched_queue_clear(&queue);
	return digest;
}

TEST(every_part_of_a_node_shows)
{
	uint64_t digests[COUNT_OF(variants)];

	for (size_t i = 0; i < COUNT_OF(variants); i++)
		digests[i] = digest_of(&variants[i]);
	expect_distinct(digests, COUNT_OF(digests));
}

TEST(every_change_to_a_clock_or_to_where_a_node_waits_shows)
{
	struct hero *hero = hero_blank(0);
	uint64_t digests[16], *next = digests;

#define after(change) (OK(change), *next++ = digest_on(hero, QUEUE))
	after(sched_clock_init(&hero->time, GAME));
	after(sched_clock_init(&hero->pet, GAME));
	after(sched_clock_set_parent(&hero->pet, &hero->time));
	after(sched_clock_set_scale(&hero->time, 2));
	after(sched_clock_set_scale(&hero->time, 2.0 / 3));
	after(sched_clock_pause(&hero->time));
	after(sched_clock_hold(&hero->time));
	after(sched_node_after(&hero->cast, &hero->pet.update, SECOND));
	after(sched_node_after(&hero->cast, &hero->pet.fixed, SECOND));
	after(sched_node_after(&hero->cast, &REAL->fixed, SECOND));
	after(sched_node_after(&hero->cast, &GAME->fixed, SECOND));
	after(sched_owner_after(&hero->life, &hero->cast, &GAME->fixed, SECOND));
	after(sched_owner_pause_for(&hero->life, &hero->cast, &GAME->fixed, SECOND));
#undef after
	expect_distinct(digests, (size_t)(next - digests));
}

/* A third of a flick or two thirds: the time is 0 either way. */
static uint64_t with_thirds(sched_time thirds)
{
	struct hero *hero = hero_blank(0);

	world_reset();
	OK(sched_clock_init(&hero->time, GAME));
	OK(sched_clock_set_scale(&hero->time, 1.0 / 3));
	FRAME(thirds, "");
	EQ(sched_clock_now(&hero->time), 0);
	return digest_on(hero, QUEUE);
}

TEST(part_of_a_flick_shows)
{
	NE(with_thirds(1), with_thirds(2));
}

TEST(the_shape_of_the_tree_does_not_show)
{
	static struct probe probes[100];
	const struct sched_part *parts = LIST(SCHED_PART(struct probe, node, 1));
	uint64_t first = 0;
	size_t order[100];

	hero_blank(0);
	for (uint32_t seed = 0; seed < 10; seed++) {
		sample_shuffle(order, 100, seed);
		for (size_t i = 0; i < 100; i++)
			EQ(sched_node_after(&probes[order[i]].node, QUEUE,
					    (sched_time)order[i] / 2),
			   0);
		first = seed ? first : digest_array(probes, 100, parts);
		EQ(digest_array(probes, 100, parts), first);
		sched_queue_clear(QUEUE);
	}
}

TEST(ticks_to_come_show_and_ticks_gone_by_do_not)
{
	struct hero *young = hero_blank(0), *old = hero_blank(1);

	TICK(0, "");
	OK(sched_node_after_ticks(&young->cast, OTHER, 3));
	OK(sched_node_after_ticks(&old->cast, QUEUE, 3));
	EQ(digest_on(young, OTHER), digest_on(old, QUEUE));
	TICK(0, "");
	NE(digest_on(young, OTHER), digest_on(old, QUEUE));
}

TEST(a_chain_limit_is_a_setting_of_the_loop_and_does_not_show)
{
	struct hero *hero = hero_busy(0);
	uint64_t digest = digest_on(hero, QUEUE);

	OK(sched_loop_set_chain_limit(LOOP, 0));
	EQ(digest_on(hero, QUEUE), digest);
}

static uint64_t after_pausing_for(sched_time time)
{
	struct hero *hero = hero_blank(0);

	world_reset();
	OK(sched_node_after(&hero->cast, QUEUE, 10));
	OK(sched_node_pause(&hero->cast));
	TICK(time, "");
	return digest_on(hero, QUEUE);
}

TEST(what_is_past_does_not_show)
{
	struct hero *hero = hero_blank(0);
	uint64_t never_run = digest_on(hero, QUEUE);

	OK(sched_node_after(&hero->cast, &GAME->update, 1));
	FRAME(1, "x");
	EQ(digest_on(hero, QUEUE), never_run);
	EQ(after_pausing_for(1), after_pausing_for(2));
}

TEST(two_nodes_cannot_trade_states_unseen)
{
	uint64_t digests[64];

	party_blank();
	for (size_t i = 0; i < COUNT_OF(digests); i++) {
		OK(sched_node_after(&party[0].cast, QUEUE, (sched_time)i));
		OK(sched_node_after(&party[1].cast, QUEUE, (sched_time)(COUNT_OF(digests) - i)));
		digests[i] = digest_party();
	}
	expect_distinct(digests, COUNT_OF(digests));
}

/* With more parts than a record has lanes, the order decides which node follows on which. */
TEST(the_order_of_a_long_list_does_not_show_where_objects_share_a_clock_and_an_owner)
{
	enum { NODES = 9 };
	static struct crew {
		struct sched_node node[NODES];
		struct sched_owner life;
		struct sched_clock time;
	} crews[2];
	struct sched_part parts[NODES + 3] = { SCHED_PART(struct crew, life, NODES),
					       SCHED_PART(struct crew, time, NODES + 1) };
	struct sched_group group = { .number = 7, .parts = parts, .objects = crews, .count = 2 };
	struct sched_world world = { .loop = LOOP, .groups = &group, .group_count = 1 };
	uint64_t first = 0, digest;

	memset(crews, 0, sizeof(crews));
	OK(sched_clock_init(&crews[1].time, GAME));
	for (size_t i = 0; i < 2; i++)
		OK(sched_owner_after(&crews[1].life, crews[i].node, &crews[1].time.update, 1));
	for (size_t turn = 0; turn < NODES; turn++) {
		for (uint32_t i = 0; i < NODES; i++) {
			struct sched_part *part = &parts[2 + (i + turn) % NODES];

			*part = (struct sched_part)SCHED_PART(struct crew, node[0], 0);
			part->number = i;
			part->offset += i * sizeof(struct sched_node);
		}
		OK(sched_world_digest(&world, &digest));
		first = turn ? first : digest;
		EQ(digest, first);
	}
}
