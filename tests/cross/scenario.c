/*
 * One scripted game whose output must be the same on every platform.  The script itself must not
 * depend on the platform either: no expression draws two random numbers, and every double is a
 * literal or an exact product.
 */
#include <gamesched.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

enum { NODES = 4000, OWNERS = 100, CLOCKS = 60, FRAMES = 600, SAVE_EVERY = 75 };

struct world {
	struct sched_loop loop;
	struct sched_queue alone;
	struct sched_clock clocks[CLOCKS];
	struct sched_owner owners[OWNERS];
	struct sched_node nodes[NODES];
};

/* The game goes on in the other world after each save. */
static struct world worlds[2], *world = worlds;
static uint64_t seed = 1, callbacks, callback_digest, record_bytes, record_digest;

static void require(bool holds, const char *what)
{
	if (holds)
		return;
	printf("failed: %s\n", what);
	exit(EXIT_FAILURE);
}

static void fold(uint64_t *digest, int64_t value)
{
	*digest = (*digest + (uint64_t)value + 1) * UINT64_C(0xd6e8feb86659fd93);
	*digest ^= *digest >> 31;
}

static uint32_t draw(size_t bound)
{
	fold(&seed, 0);
	return (uint32_t)((seed >> 32) % bound);
}

/* Each platform numbers its errors in its own way. */
static void note(int64_t result)
{
	fold(&callback_digest, result < 0 ? -1 : result);
}

static double any_scale(void)
{
	static const double scales[] = { 0,   0.001, 0.1, 0.3333333333333333, 0.7, 1, 1,
					 1.5, 2,     3,	  3.141592653589793 };

	return draw(3) ? scales[draw(LENGTH(scales))] : draw(1U << 30) * 0x1p-29;
}

static sched_time any_delay(void)
{
	static const double seconds[] = { 1e-12, 0.001, 0.0166666666666666667, 0.1, 0.3, 1.1 };

	switch (draw(4)) {
	case 0:
		return sched_time_from_seconds(seconds[draw(LENGTH(seconds))]);
	case 1:
		return sched_time_from_seconds(draw(1U << 31) * 0x1p-30);
	case 2:
		return sched_time_from_ns(draw(2000000000));
	default:
		return 250 * SCHED_MS * draw(8); /* ties */
	}
}

static struct sched_clock *any_clock(void)
{
	if (draw(3))
		return &world->clocks[draw(CLOCKS)];
	return draw(4) ? &world->loop.game : &world->loop.real;
}

static struct sched_queue *any_queue(void)
{
	struct sched_clock *clock = any_clock();

	if (!draw(10))
		return &world->alone;
	return draw(3) ? &clock->update : &clock->fixed;
}

static int arm(struct sched_node *node)
{
	struct sched_queue *queue = any_queue();
	sched_time delay = any_delay();

	switch (draw(12)) {
	case 0:
		sched_node_set_late_policy(node, (enum sched_late_policy)draw(3));
		return sched_node_every(node, queue, delay, any_delay() + 5 * SCHED_MS);
	case 1:
		return sched_node_every_n(node, queue, delay, 7 * SCHED_MS, 1 + draw(5));
	case 2:
		return sched_node_after_ticks(node, queue, 1 + draw(30));
	case 3:
		return draw(8) ? sched_node_after_if_earlier(node, queue, delay)
			       : sched_node_each_tick(node, queue);
	case 4:
		return sched_schedule(&world->loop, node, (1 + draw(1U << 20)) * 0x1p-19);
	case 5:
		/* Far enough for the arithmetic of scales to need all of its digits. */
		return sched_node_after(node, queue, draw(8) ? delay : delay * draw(1U << 31));
	default:
		return sched_node_after(node, queue, delay);
	}
}

static int meddle(void)
{
	struct sched_node *node = &world->nodes[draw(NODES)];
	struct sched_owner *owner = &world->owners[draw(OWNERS)];
	struct sched_clock *clock = any_clock();

	switch (draw(12)) {
	case 0:
		return sched_clock_set_scale(clock, clock == &world->loop.game ? 0.9 : any_scale());
	case 1:
		return sched_clock_set_parent(clock, any_clock());
	case 2:
		return draw(12) ? sched_clock_resume(clock) : sched_clock_pause(clock);
	case 3:
		return draw(5) ? sched_owner_resume(owner) : sched_owner_pause(owner);
	case 4:
		return draw(3) ? sched_node_resume(node) : sched_node_pause(node);
	case 5:
		return sched_node_set_remaining(node, any_delay());
	case 6:
		return draw(40) ? sched_node_cancel(node) : (int)sched_owner_cancel(owner);
	default:
		return arm(node);
	}
}

static void fire(struct sched_node *node)
{
	callbacks++;
	note(node - world->nodes);
	note(sched_queue_now(sched_node_queue(node)));
	note(sched_time_to_ns(sched_node_late(node)));
	note((int64_t)sched_node_missed(node));
	if (!sched_node_pending(node) || !draw(20))
		note(arm(node));
	if (!draw(16))
		note(meddle());
}

static void create(struct world *fresh)
{
	sched_loop_init(&fresh->loop);
	sched_queue_init(&fresh->alone, 0);
	for (int i = 0; i < CLOCKS; i++)
		sched_clock_init(&fresh->clocks[i], &fresh->loop.game);
	for (int i = 0; i < OWNERS; i++)
		sched_owner_init(&fresh->owners[i], NULL);
	for (int i = 0; i < NODES; i++) {
		sched_node_init(&fresh->nodes[i], fire);
		sched_node_set_owner(&fresh->nodes[i], i % 3 ? &fresh->owners[i % OWNERS] : NULL);
	}
}

/* What lies in the other world where this lies in the present one. */
static void *twin(const void *object)
{
	char *other = (char *)&worlds[world == worlds];

	return object ? other + ((const char *)object - (const char *)world) : NULL;
}

static unsigned char record[SCHED_RECORD_MAX];

static size_t saved(int size)
{
	require(size > 0, "save");
	for (int i = 0; i < size; i++)
		fold(&record_digest, record[i]);
	record_bytes += (uint64_t)size;
	return (size_t)size;
}

#define SAVE(kind, object) saved(sched_##kind##_save(object, record, sizeof(record)))
#define CARRY(kind, object)                                                                        \
	require(sched_##kind##_load(twin(object), record, SAVE(kind, object)) > 0, "load "         \
										   "a " #kind)

static void carry_containers(void)
{
	for (struct sched_clock *clock = world->clocks; clock < world->clocks + CLOCKS; clock++)
		require(!sched_clock_set_parent(twin(clock), twin(sched_clock_parent(clock))),
			"rebuild the tree of clocks");
	CARRY(loop, &world->loop);
	CARRY(queue, &world->alone);
	for (int i = 0; i < CLOCKS; i++)
		CARRY(clock, &world->clocks[i]);
	for (int i = 0; i < OWNERS; i++)
		CARRY(owner, &world->owners[i]);
}

static void save_and_load(void)
{
	struct world *next = twin(world);

	create(next);
	carry_containers();
	for (int i = 0; i < NODES; i++) {
		struct sched_node *node = &world->nodes[i * 1237 % NODES];
		size_t size = SAVE(node, node);

		require(sched_node_load(twin(node), twin(sched_node_queue(node)), record, size) > 0,
			"load a node");
	}
	require(sched_loop_digest(&next->loop) == sched_loop_digest(&world->loop) &&
			sched_queue_digest(&next->alone) == sched_queue_digest(&world->alone),
		"the loaded world has the digest of the saved one");
	require(!sched_loop_check(&next->loop, NULL), "the consistency check");
	world = next;
}

static void play_frame(void)
{
	sched_time elapsed = draw(50) ? sched_time_from_ns(8000000 + draw(25000000)) : SCHED_SECOND;

	for (int i = 0; i < 20; i++)
		note(meddle());
	if (!draw(4))
		sched_clock_resume(&world->loop.game);
	note(sched_loop_frame(&world->loop, elapsed));
	note(sched_queue_tick(&world->alone, sched_clock_now(&world->loop.real)));
	note(sched_loop_timeout(&world->loop));
	note(sched_node_remaining(&world->nodes[draw(NODES)]));
}

/* Doubles of every size, with all 53 bits in use. */
static void convert_doubles(void)
{
	for (int i = 0; i < 10000; i++) {
		uint64_t high = (uint64_t)(980 + draw(80)) << 20;
		union {
			uint64_t bits;
			double value;
		} number = { (high | draw(1U << 20)) << 32 };

		number.bits |= draw(UINT32_MAX);
		note(sched_time_from_seconds(number.value));
		note(-sched_time_from_seconds(-number.value));
	}
}

int main(void)
{
	convert_doubles();
	create(world);
	for (int i = 0; i < CLOCKS; i++) {
		note(sched_clock_set_parent(&world->clocks[i], &world->clocks[i / 3]));
		note(sched_clock_set_scale(&world->clocks[i], any_scale()));
	}
	for (int i = 0; i < NODES; i++)
		note(arm(&world->nodes[i]));
	for (int frame = 1; frame <= FRAMES; frame++) {
		play_frame();
		if (frame % SAVE_EVERY == 0)
			save_and_load();
	}
	printf("callbacks %" PRIu64 " digest %016" PRIx64 "\n", callbacks, callback_digest);
	printf("record bytes %" PRIu64 " digest %016" PRIx64 "\n", record_bytes, record_digest);
	printf("pending %lu digest %016" PRIx64 "\n", (unsigned long)sched_loop_count(&world->loop),
	       sched_loop_digest(&world->loop));
	return 0;
}
