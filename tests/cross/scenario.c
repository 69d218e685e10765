/*
 * One scripted game whose output must be the same on every platform.  The script itself must not
 * depend on the platform either: no expression draws two random numbers, and every double is a
 * literal or an exact product.  The first part arms and scales, the second edits and fails, the
 * third holds clocks and saves arrays, and the fourth runs scripts and saves worlds.
 */
#include <gamesched.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

enum { NODES = 4000, OWNERS = 100, CLOCKS = 60, FRAMES = 600, SAVE_EVERY = 75 };

enum { HEROES = 40, SPELLS = 3, CALENDARS = 4 };

struct hero {
	struct sched_clock time;
	struct sched_owner life;
	struct sched_node spells[SPELLS];
	int step, inner_step; /* for the fourth part, where the first spell is a script */
};

static const struct sched_part hero_parts[] = { SCHED_PART(struct hero, time, 1),
						SCHED_PART(struct hero, life, 2),
						SCHED_PART_ARRAY(struct hero, spells, 3),
						SCHED_PARTS_END };

struct world {
	struct sched_loop loop;
	struct sched_queue alone;
	struct sched_clock clocks[CLOCKS];
	struct sched_owner owners[OWNERS];
	struct sched_node nodes[NODES];
	struct hero heroes[HEROES];
	struct sched_calendar calendars[CALENDARS];
};

/* The clocks, owners and nodes that are no hero's are saved as one object. */
static const struct sched_part loose_parts[] = { SCHED_PART_ARRAY(struct world, clocks, 1),
						 SCHED_PART_ARRAY(struct world, owners, 2),
						 SCHED_PART_ARRAY(struct world, nodes, 3),
						 SCHED_PARTS_END };

/* The game goes on in the other world after each save. */
static struct world worlds[2], *world = worlds;
static uint64_t seed = 1, callbacks, callback_digest, record_bytes, record_digest, array_digest;
static bool second_part, only_the_loop;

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

	if (!draw(10) && !only_the_loop)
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

static void improvise(struct sched_node *node);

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
	if (second_part)
		improvise(node);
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

static unsigned char record[NODES * 128];

static size_t saved(long size)
{
	require(size > 0 && sched_record_check(record, sizeof(record)) == size, "save");
	for (int i = 0; i < size; i++)
		fold(&record_digest, record[i]);
	record_bytes += (uint64_t)size;
	return (size_t)size;
}

#define SAVE(kind, object) saved(sched_##kind##_save(object, record, sizeof(record)))
#define CARRY(kind, object)                                                                        \
	require(sched_##kind##_load(twin(object), record, SAVE(kind, object)) > 0, "load "         \
										   "a " #kind)

static void *thing_numbered(enum sched_kind kind, uint64_t id)
{
	if (kind == SCHED_KIND_QUEUE)
		return &world->alone;
	if (kind == SCHED_KIND_CLOCK)
		return id < HEROES ? &world->heroes[id].time : &world->clocks[id - HEROES];
	return id < HEROES ? &world->heroes[id].life : &world->owners[id - HEROES];
}

static bool name_anything(struct sched_directory *directory, enum sched_kind kind,
			  const void *thing, uint64_t *id)
{
	(void)directory;
	for (*id = 0; thing_numbered(kind, *id) != thing; ++*id)
		continue;
	return true;
}

static void *find_twin(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	(void)directory;
	return twin(thing_numbered(kind, id));
}

static struct sched_directory everything = { name_anything, find_twin, NULL };

static uint64_t digest_of(const void *array, size_t count, const struct sched_part *parts)
{
	uint64_t digest;

	require(!sched_array_digest(array, count, parts, &everything, &digest), "digest an array");
	fold(&array_digest, (int64_t)digest);
	return digest;
}

static void save_and_load(void (*carry_more)(void))
{
	struct world *next = twin(world);
	uint64_t digest = digest_of(world, 1, loose_parts);
	size_t size;

	create(next);
	CARRY(loop, &world->loop);
	CARRY(queue, &world->alone);
	size = saved(
		sched_object_save_with(world, loose_parts, record, sizeof(record), &everything));
	require(sched_object_load_with(next, loose_parts, &next->loop, record, size, &everything) >
			0,
		"load the loose parts");
	if (carry_more)
		carry_more();
	require(!sched_loop_check(&next->loop, NULL), "the consistency check");
	world = next;
	require(digest_of(world, 1, loose_parts) == digest,
		"the loaded parts have the digest of the saved");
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

static void report(void)
{
	printf("callbacks %" PRIu64 " digest %016" PRIx64 "\n", callbacks, callback_digest);
	printf("record bytes %" PRIu64 " digest %016" PRIx64 "\n", record_bytes, record_digest);
	printf("pending %lu digest %016" PRIx64 "\n", (unsigned long)sched_loop_count(&world->loop),
	       digest_of(world, 1, loose_parts));
}

static void play_first_part(void)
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
			save_and_load(NULL);
	}
}

/* The second part. */

static jmp_buf handler;
static bool may_fail, must_save;
static unsigned long failures, saves_in_callbacks;

static void carry_heroes(void);

static int edit(struct sched_node *node)
{
	switch (draw(8)) {
	case 0:
		return sched_node_set_duration(node, any_delay());
	case 1:
		return sched_node_stretch(node, any_scale());
	case 2:
		return sched_node_set_period(node, any_delay() + 50 * SCHED_MS);
	case 3:
		return sched_node_set_runs_left(node, draw(4));
	case 4:
		return sched_node_set_queue(node, any_queue());
	case 5:
		return sched_node_then(node, any_delay());
	default:
		return sched_node_set_priority(node,
					       draw(4) ? (int)draw(3) - 1 : (int)draw(256) - 128);
	}
}

static void ask(const struct sched_node *node)
{
	note(sched_node_duration(node));
	note(sched_node_priority(node) + 128);
	note(sched_node_remaining_on(node, &world->loop.game));
}

/* A sum, since the order of an owner's walk is open. */
static int add_duration(struct sched_node *node, void *sum)
{
	*(uint64_t *)sum += (uint64_t)sched_node_duration(node);
	return 0;
}

static int64_t sum_of_durations(struct sched_owner *owner)
{
	uint64_t sum = 0;

	note(sched_owner_walk(owner, add_duration, &sum));
	return (int64_t)(sum >> 1);
}

static int lend_or_take_back(size_t which)
{
	struct sched_queue *queues[CALENDARS] = { &world->alone, &world->loop.game.update,
						  &world->clocks[0].update,
						  &world->clocks[1].fixed };

	return sched_queue_set_calendar(queues[which], draw(4) ? &world->calendars[which] : NULL);
}

static void change_settings(void)
{
	static const size_t links[] = { 0, 1, 3, SCHED_CHAIN_DEFAULT, 300, SCHED_CHAIN_UNLIMITED };
	struct sched_loop *loop = &world->loop;

	note(sched_loop_set_chain_limit(loop, links[draw(LENGTH(links))]));
	note(sched_queue_set_chain_limit(&world->alone, links[draw(LENGTH(links))]));
	note(sched_loop_set_budget(loop, draw(4) ? 0 : 50));
	note((uint16_t)sched_loop_chain_limit(loop));
	note((uint16_t)sched_queue_chain_limit(&world->alone));
	note((int64_t)sched_loop_budget(loop));
	note((int64_t)sched_queue_budget(&loop->game.fixed));
	note((int64_t)sched_loop_limit(loop));
	note(sched_loop_frame_cap(loop));
}

static void change_much(void)
{
	struct sched_owner *owner = &world->owners[draw(OWNERS)];
	struct sched_clock *clock = any_clock();

	switch (draw(8)) {
	case 0:
		note(sched_owner_delay(owner, any_delay()));
		break;
	case 1:
		note(sched_clock_skip(clock, any_delay()));
		break;
	case 2:
		if (!draw(4) && !sched_clock_remove(clock))
			note(sched_clock_init(clock, &world->loop.game));
		break;
	case 3:
		note(lend_or_take_back(draw(CALENDARS)));
		break;
	case 4:
		change_settings();
		break;
	default:
		note(sum_of_durations(owner));
	}
}

/* What a callback does besides.  One that saves is abandoned with its world. */
static void improvise(struct sched_node *node)
{
	ask(node);
	if (!draw(4))
		note(edit(node));
	if (!draw(300))
		note(sched_queue_stop(sched_node_queue(node)));
	if (!draw(100))
		change_much();
	if (!draw(30))
		note(sched_node_run(&world->nodes[draw(NODES)]));
	if (!may_fail || draw(200))
		return;
	if (must_save) {
		save_and_load(carry_heroes);
		saves_in_callbacks++;
		must_save = false;
	}
	longjmp(handler, 1);
}

static void cast(struct sched_node *node)
{
	callbacks++;
	note(sched_node_late(node));
	note(sched_node_then(node, any_delay() + SCHED_MS));
	ask(node);
}

/* A hero's clock is a zone's child, and a zone is known by its number. */
static bool name_zone(struct sched_directory *directory, enum sched_kind kind, const void *thing,
		      uint64_t *id)
{
	(void)directory;
	*id = (uint64_t)((const struct sched_clock *)thing - world->clocks);
	return kind == SCHED_KIND_CLOCK;
}

static void *find_twin_zone(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	(void)directory;
	return kind == SCHED_KIND_CLOCK ? twin(&world->clocks[id]) : NULL;
}

static void create_hero(struct hero *hero, struct sched_clock *parent)
{
	require(!sched_clock_init(&hero->time, parent), "give a hero a clock");
	sched_owner_init(&hero->life, NULL);
	for (int i = 0; i < SPELLS; i++)
		sched_node_init(&hero->spells[i], cast);
}

static void carry_heroes(void)
{
	struct sched_directory zones = { name_zone, find_twin_zone, NULL };
	struct world *next = twin(world);

	for (struct hero *hero = world->heroes; hero < world->heroes + HEROES; hero++) {
		size_t size = saved(
			sched_object_save_with(hero, hero_parts, record, sizeof(record), &zones));

		create_hero(twin(hero), &next->loop.game);
		require(sched_object_load_with(twin(hero), hero_parts, &next->loop, record, size,
					       &zones) > 0,
			"load a hero");
	}
}

static void spawn(struct hero *hero)
{
	create_hero(hero, &world->loop.game);
	note(sched_clock_set_parent(&hero->time, any_clock()));
	note(sched_clock_set_scale(&hero->time, any_scale()));
	for (int i = 0; i < SPELLS; i++) {
		struct sched_queue *queue = i ? &hero->time.update : &hero->time.fixed;

		note(sched_owner_after(&hero->life, &hero->spells[i], queue, any_delay()));
	}
}

/* One hero dies, another takes the place, and a third is born in that one's. */
static void replace_hero(void)
{
	struct hero *dead = &world->heroes[draw(HEROES - 1)], *last = &world->heroes[HEROES - 1];

	require(!sched_object_fini(dead, hero_parts), "finish a hero");
	*dead = *last;
	require(!sched_object_move(dead, last, hero_parts), "move a hero");
	spawn(last);
}

static void play_frame_and_recover(void)
{
	may_fail = true;
	if (!setjmp(handler)) {
		play_frame();
	} else {
		failures++;
		note(sched_loop_recover(&world->loop));
		note(sched_queue_recover(&world->alone));
	}
	may_fail = false;
}

static sched_time engine_time = 600 * SCHED_SECOND;

static sched_time read_engine(struct sched_source *source)
{
	(void)source;
	return engine_time;
}

/* From a menu, whose timers go on, into a game that keeps one hero and follows an engine. */
static void load_from_menu(void)
{
	static struct sched_source engine = { read_engine };
	static unsigned char loop_record[SCHED_RECORD_MAX];
	struct sched_loop *loop = &world->loop;
	struct hero *hero = world->heroes;
	size_t size;

	note(sched_clock_set_parent(&hero->time, &loop->game));
	size = saved(sched_object_save(hero, hero_parts, record, sizeof(record)));
	require(sched_loop_save(loop, loop_record, sizeof(loop_record)) > 0, "save the loop");
	note(sched_loop_frame(loop, 100 * SCHED_MS));
	sched_clock_fini(&loop->game);
	require(sched_loop_load_game(loop, loop_record, sizeof(loop_record)) > 0, "load the game");
	require(!sched_loop_follow(loop, &engine), "follow an engine");
	require(sched_object_load(hero, hero_parts, loop, record, size) > 0, "load one hero");
	for (int i = 0; i < 100; i++) {
		engine_time += any_delay() / 16;
		note(sched_loop_advance(loop, 20 * SCHED_MS));
		note(sched_loop_run(loop, i % 2 ? SCHED_UPDATE : SCHED_FIXED));
	}
}

static void play_second_part(void)
{
	second_part = true;
	for (int i = 0; i < HEROES; i++)
		spawn(&world->heroes[i]);
	for (int frame = 1; frame <= FRAMES; frame++) {
		for (int i = 0; i < 20; i++)
			note(edit(&world->nodes[draw(NODES)]));
		change_much();
		replace_hero();
		must_save |= frame % SAVE_EVERY == SAVE_EVERY / 2;
		play_frame_and_recover();
		if (frame % SAVE_EVERY == 0)
			save_and_load(carry_heroes);
	}
	require(saves_in_callbacks && failures > saves_in_callbacks, "callbacks save and fail");
}

/* The third part. */

static uint64_t dump_bytes, dump_digest;

static int fold_text(void *context, const char *bytes, size_t size)
{
	(void)context;
	for (size_t i = 0; i < size; i++)
		fold(&dump_digest, (unsigned char)bytes[i]);
	dump_bytes += size;
	return 0;
}

static size_t dumped(long size)
{
	require(!sched_record_dump(record, saved(size), SCHED_DUMP_TABLE, fold_text, NULL) &&
			!sched_record_dump(record, (size_t)size, SCHED_DUMP_JSON, fold_text, NULL),
		"dump a record");
	return (size_t)size;
}

#define SAVE_ARRAY(array, parts)                                                                   \
	dumped(sched_array_save(array, LENGTH(array), parts, record, sizeof(record), &everything))

static void carry_array(void)
{
	struct world *next = twin(world);
	size_t size = SAVE_ARRAY(world->heroes, hero_parts);

	for (int i = 0; i < HEROES; i++)
		create_hero(&next->heroes[i], &next->loop.game);
	require(sched_array_load(next->heroes, HEROES, hero_parts, &next->loop, record, size,
				 &everything, 0) == (long)size,
		"load an array");
}

static void meddle_with(struct hero *hero, struct hero *other)
{
	struct sched_node *spell = &hero->spells[draw(SPELLS)];

	switch (draw(10)) {
	case 0:
		note(draw(4) ? sched_clock_release(&hero->time) : sched_clock_hold(&hero->time));
		break;
	case 1:
		note(sched_clock_set_parent(&hero->time, draw(2) ? &other->time : any_clock()));
		break;
	case 2:
		note(sched_clock_set_scale(&hero->time, any_scale()));
		break;
	case 3:
		note(sched_owner_after(&other->life, spell, &other->time.fixed, any_delay()));
		break;
	case 4:
		note(sched_node_set_owner(spell, draw(2) ? &world->owners[draw(OWNERS)] : NULL));
		break;
	case 5:
		note(draw(4) ? sched_owner_resume(&hero->life) : sched_owner_pause(&hero->life));
		break;
	case 6:
		note(edit(spell));
		break;
	default:
		note(arm(spell));
	}
}

/* It has a finished hero and a zero-filled one, and every other time its game clock is held. */
static void save_third_part(bool held)
{
	struct hero *hero = &world->heroes[draw(HEROES - 2)], *unused = &world->heroes[HEROES - 2];
	uint64_t digest;

	require(!sched_object_fini(unused, hero_parts) &&
			!sched_object_fini(unused + 1, hero_parts),
		"finish two heroes");
	memset(unused, 0, sizeof(*unused));
	note(sched_clock_hold(&hero->time));
	note(held ? sched_clock_hold(&world->loop.game) : 0);
	dumped(sched_loop_save(&world->loop, record, sizeof(record)));
	dumped(sched_object_save_with(hero, hero_parts, record, sizeof(record), &everything));
	dumped(sched_array_save(world, 1, loose_parts, record, sizeof(record), &everything));
	digest_of(hero, 1, hero_parts);
	digest = digest_of(world->heroes, HEROES, hero_parts);
	save_and_load(carry_array);
	require(digest_of(world->heroes, HEROES, hero_parts) == digest,
		"the loaded array has the digest of the saved one");
	spawn(&world->heroes[HEROES - 2]);
	spawn(&world->heroes[HEROES - 1]);
}

static void play_third_part(void)
{
	memset(world, 0, sizeof(*world));
	create(world);
	for (int i = 0; i < HEROES; i++)
		spawn(&world->heroes[i]);
	for (int frame = 1; frame <= FRAMES; frame++) {
		struct sched_clock *clock = any_clock();

		note(draw(4) ? sched_clock_release(clock) : sched_clock_hold(clock));
		note(sched_clock_holds(clock));
		for (int i = 0; i < 10; i++) {
			struct hero *hero = &world->heroes[draw(HEROES)];

			meddle_with(hero, &world->heroes[draw(HEROES)]);
		}
		play_frame();
		digest_of(world->heroes, HEROES, hero_parts);
		if (frame % SAVE_EVERY == 0)
			save_third_part(frame / SAVE_EVERY % 2);
	}
}

/* The fourth part. */

static uint64_t world_digest;
static unsigned long flurries, shots;

static void flurry(struct hero *hero)
{
	SCHED_SCRIPT(&hero->spells[0], hero->inner_step) {
		SCHED_WAIT(1, any_delay() / 4);
		note(sched_node_late(&hero->spells[0]));
		SCHED_WAIT_TICKS(2, 1 + draw(3));
		flurries++;
	}
}

static void fight(struct sched_node *node)
{
	struct hero *hero = sched_container_of(node, struct hero, spells[0]);

	callbacks++;
	note(hero - world->heroes);
	note(sched_queue_now(sched_node_queue(node)));
	SCHED_SCRIPT(node, hero->step) {
		for (;;) {
			SCHED_CALL(1, hero->inner_step, flurry(hero));
			SCHED_WAIT_UNTIL(2, draw(2));
			SCHED_WAIT(3, draw(2) ? any_delay() : SCHED_NEVER);
		}
	}
}

/* Its second spell is a gun's cooldown, and its third a stun. */
static void spawn_fighter(struct hero *hero)
{
	require(!sched_clock_init(&hero->time, &world->loop.game), "give a fighter a clock");
	note(sched_clock_set_scale(&hero->time, any_scale()));
	sched_node_init(&hero->spells[0], fight);
	note(sched_owner_after(&hero->life, &hero->spells[0],
			       draw(2) ? &hero->time.update : &hero->time.fixed, 0));
}

static void command(struct hero *hero)
{
	int fired;

	if (!draw(20))
		note(sched_node_wake(&hero->spells[0]));
	if (!draw(100)) {
		struct sched_queue *queue = any_queue();

		note(sched_owner_pause_for(&hero->life, &hero->spells[2], queue, any_delay() / 4));
	}
	while ((fired = sched_node_cooldown(&hero->spells[1], &hero->time.update, 7 * SCHED_MS)) >
	       0)
		shots++;
	note(fired);
	note(sched_node_remaining(&hero->spells[1]));
	note(sched_owner_paused(&hero->life));
}

static const struct sched_world *listed(struct world *which)
{
	static const struct sched_callback numbered[] = { SCHED_CALLBACK(fire, 1),
							  SCHED_CALLBACK(fight, 2),
							  SCHED_CALLBACKS_END };
	static struct sched_group groups[] = {
		{ .number = 1, .parts = loose_parts, .count = 1 },
		{ .number = 2, .parts = hero_parts, .count = HEROES }
	};
	static struct sched_world list = { .groups = groups,
					   .group_count = LENGTH(groups),
					   .callbacks = numbered };

	list.loop = &which->loop;
	groups[0].objects = which;
	groups[1].objects = which->heroes;
	return &list;
}

static uint64_t digest_world(void)
{
	uint64_t digest;

	require(!sched_world_digest(listed(world), &digest), "digest a world");
	fold(&world_digest, (int64_t)digest);
	return digest;
}

/* Into objects that are all zeros. */
static void save_and_restore(void)
{
	struct world *next = twin(world);
	uint64_t digest = digest_world();
	size_t size = dumped(sched_world_save(listed(world), record, sizeof(record)));

	memset(next, 0, sizeof(*next));
	sched_loop_init(&next->loop);
	sched_queue_init(&next->alone, 0);
	require(sched_world_restore(listed(next), record, size) == (long)size, "restore a world");
	for (int i = 0; i < HEROES; i++) {
		next->heroes[i].step = world->heroes[i].step;
		next->heroes[i].inner_step = world->heroes[i].inner_step;
	}
	world = next;
	require(digest_world() == digest, "the restored world has the digest of the saved one");
	require(!sched_loop_check(&world->loop, NULL), "the consistency check");
}

static void play_fourth_part(void)
{
	second_part = false;
	only_the_loop = true;
	memset(world, 0, sizeof(*world));
	create(world);
	for (int i = 0; i < HEROES; i++)
		spawn_fighter(&world->heroes[i]);
	for (int frame = 1; frame <= FRAMES; frame++) {
		play_frame();
		for (int i = 0; i < HEROES; i++)
			command(&world->heroes[i]);
		if (frame % 5 == 0)
			digest_world();
		if (frame % SAVE_EVERY == 0)
			save_and_restore();
	}
	require(flurries > HEROES && shots > FRAMES, "scripts end, and guns fire");
}

int main(void)
{
	play_first_part();
	report();
	play_second_part();
	report();
	load_from_menu();
	require(!sched_loop_check(&world->loop, NULL), "the consistency check");
	report();
	play_third_part();
	report();
	play_fourth_part();
	report();
	printf("worlds digest %016" PRIx64 "\n", world_digest);
	printf("arrays digest %016" PRIx64 "\n", array_digest);
	printf("dump bytes %" PRIu64 " digest %016" PRIx64 "\n", dump_bytes, dump_digest);
	return 0;
}
