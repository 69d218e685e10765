#include "cast.h"

#include <stdio.h>
#include <string.h>

enum { CLOCKS = 16, OWNERS = 4, QUEUES = 4, NODES = 40, HEROES = 6, LONERS = 300, THINGS = 1024 };

struct actor {
	struct sched_clock time, pet[2];
	struct sched_owner life, team[2];
	struct sched_node cast, timer[3], extra[32];
};

struct loner {
	struct sched_node node;
};

#define ONE(member, number)  SCHED_PART(struct actor, member, number)
#define MANY(member, number) SCHED_PART_ARRAY(struct actor, member, number)

static const struct {
	const char *name;
	struct sched_part parts[7];
} lists[] = {
	{ "hero",
	  { ONE(time, 1), ONE(life, 2), ONE(cast, 3), MANY(timer, 4), MANY(pet, 5),
	    MANY(team, 6) } },
	{ "shuffled",
	  { MANY(team, UINT32_MAX), MANY(pet, 9), MANY(timer, 0), ONE(life, 70000), ONE(time, 8),
	    ONE(cast, 3) } },
	{ "patched", { MANY(pet, 5), MANY(team, 6), MANY(timer, 4), ONE(cast, 7) } },
	{ "wide", { ONE(time, 1), ONE(life, 2), MANY(extra, 7) } },
	{ "timers", { MANY(timer, 4) } },
	{ "clocks", { ONE(time, 1), MANY(pet, 5) } },
	{ "lone", { SCHED_PART(struct loner, node, 1) } },
	{ "none", { SCHED_PARTS_END } },
};

static struct {
	struct sched_clock clock[CLOCKS];
	struct sched_owner owner[OWNERS];
	struct sched_queue queue[QUEUES];
	struct sched_node node[NODES];
	struct actor hero[HEROES];
	struct loner loner[LONERS];
	struct thing thing[THINGS];
	size_t things;
} cast;

struct sched_loop cast_loop;

static void add(int kind, void *at, const char *prefix, const char *name, int index)
{
	struct thing *thing = &cast.thing[cast.things++];

	snprintf(thing->name, sizeof(thing->name), index < 0 ? "%s%s" : "%s%s%d", prefix, name,
		 index);
	thing->kind = kind;
	thing->at = at;
}

#define ADD_EACH(kind, array, prefix, name)                                                        \
	for (int i = 0; i < (int)(sizeof(array) / sizeof((array)[0])); i++)                        \
	add(kind, &(array)[i], prefix, name, i)

static void add_hero(struct actor *hero, const char *prefix)
{
	add(SCHED_KIND_CLOCK, &hero->time, prefix, "time", -1);
	ADD_EACH(SCHED_KIND_CLOCK, hero->pet, prefix, "pet");
	add(SCHED_KIND_OWNER, &hero->life, prefix, "life", -1);
	ADD_EACH(SCHED_KIND_OWNER, hero->team, prefix, "team");
	add(SCHED_KIND_NODE, &hero->cast, prefix, "cast", -1);
	ADD_EACH(SCHED_KIND_NODE, hero->timer, prefix, "timer");
	ADD_EACH(SCHED_KIND_NODE, hero->extra, prefix, "extra");
}

void cast_reset(sched_fn *fn)
{
	memset(&cast, 0, sizeof(cast));
	sched_loop_init(&cast_loop);
	add(SCHED_KIND_LOOP, &cast_loop, "", "loop", -1);
	add(SCHED_KIND_CLOCK, &cast_loop.game, "", "game", -1);
	add(SCHED_KIND_CLOCK, &cast_loop.real, "", "real", -1);
	ADD_EACH(SCHED_KIND_CLOCK, cast.clock, "", "c");
	ADD_EACH(SCHED_KIND_OWNER, cast.owner, "", "o");
	ADD_EACH(SCHED_KIND_QUEUE, cast.queue, "", "q");
	ADD_EACH(SCHED_KIND_NODE, cast.node, "", "n");
	ADD_EACH(0, cast.hero, "", "h");
	for (int i = 0; i < HEROES; i++)
		add_hero(&cast.hero[i], (const char[]){ 'h', (char)('0' + i), '.', '\0' });
	ADD_EACH(SCHED_KIND_NODE, cast.loner, "", "l");

	for (struct thing *thing = cast.thing; thing->at; thing++) {
		if (thing->kind == SCHED_KIND_NODE)
			sched_node_init(thing->at, fn);
		else if (thing->kind == SCHED_KIND_OWNER)
			sched_owner_init(thing->at, NULL);
		else if (thing->kind == SCHED_KIND_QUEUE)
			sched_queue_init(thing->at, 0);
	}
}

struct thing *cast_at(size_t index)
{
	return index < cast.things ? &cast.thing[index] : NULL;
}

struct thing *cast_named(const char *name)
{
	for (struct thing *thing = cast.thing; thing->at; thing++)
		if (!strcmp(thing->name, name))
			return thing;
	return NULL;
}

struct thing *cast_thing(int kind, const void *at)
{
	for (struct thing *thing = cast.thing; thing->at; thing++)
		if (thing->kind == kind && thing->at == at)
			return thing;
	return NULL;
}

void *cast_find(int kind, const char *name)
{
	const struct thing *thing = cast_named(name);

	return thing && thing->kind == kind ? thing->at : NULL;
}

const struct sched_part *cast_parts(const char *name)
{
	for (size_t i = 0; i < sizeof(lists) / sizeof(lists[0]); i++)
		if (!strcmp(lists[i].name, name))
			return lists[i].parts;
	return NULL;
}

struct sched_queue *cast_queue(const char *name)
{
	const char *phase = strrchr(name, '.');
	char clock_name[CAST_NAME_SIZE];
	struct sched_clock *clock;

	if (!phase)
		return cast_find(SCHED_KIND_QUEUE, name);
	snprintf(clock_name, sizeof(clock_name), "%.*s", (int)(phase - name), name);
	clock = cast_find(SCHED_KIND_CLOCK, clock_name);
	if (!clock)
		return NULL;
	return strcmp(phase, ".fixed") ? &clock->update : &clock->fixed;
}

/* An id is the index in c0, o0 or q0 times this, so that it has bits in both halves. */
#define ID_STRIDE UINT64_C(0x1000000000000001)

static void *find(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	char name[CAST_NAME_SIZE];

	(void)directory;
	snprintf(name, sizeof(name), "%c%u", "??ocq??"[kind], (unsigned)(id / ID_STRIDE));
	return id % ID_STRIDE ? NULL : cast_find((int)kind, name);
}

struct sched_directory cast_directory = { .find = find };
