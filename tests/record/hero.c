#include "hero.h"

#include <stdio.h>
#include <stdlib.h>

const struct sched_part hero_parts[] = {
	SCHED_PART(struct hero, time, 1), SCHED_PART(struct hero, life, 2),
	SCHED_PART(struct hero, cast, 3), SCHED_PART_ARRAY(struct hero, cooldown, 4),
	SCHED_PART(struct hero, pet, 5),  SCHED_PARTS_END,
};

static struct hero heroes[3];

static bool name(struct sched_directory *directory, enum sched_kind kind, const void *thing,
		 uint64_t *id)
{
	EQ_PTR(directory, &book.directory);
	for (*id = 0; *id < IDS; ++*id)
		if (book.entry[*id].thing == thing && book.entry[*id].kind == kind)
			return true;
	return false;
}

static void *find(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	EQ_PTR(directory, &book.directory);
	book.finds++;
	return id < IDS && book.entry[id].kind == kind ? book.entry[id].thing : NULL;
}

static void dropped(struct sched_directory *directory, enum sched_kind kind, uint32_t number,
		    size_t index)
{
	size_t used = strlen(book.dropped);

	EQ_PTR(directory, &book.directory);
	world_check("when told of a dropped part");
	snprintf(book.dropped + used, sizeof(book.dropped) - used, "%c%u.%zu ", "?nocq"[kind],
		 (unsigned)number, index);
}

struct book book;

void book_enter(int id, enum sched_kind kind, void *thing)
{
	book.entry[id].kind = kind;
	book.entry[id].thing = thing;
}

struct hero *hero_blank(int slot)
{
	struct hero *hero = &heroes[slot];

	book = (struct book){ .directory = { name, find, dropped } };
	book_enter(ZONE_ID, SCHED_KIND_CLOCK, ZONE);
	book_enter(OWNER_ID, SCHED_KIND_OWNER, OWNER);
	book_enter(QUEUE_ID, SCHED_KIND_QUEUE, QUEUE);
	memset(hero, 0, sizeof(*hero));
	log_nodes(&hero->cast, "x");
	log_nodes(hero->cooldown, "yz");
	return hero;
}

struct hero *hero_born(int slot, struct sched_clock *parent)
{
	struct hero *hero = hero_blank(slot);

	OK(sched_clock_init(&hero->time, parent));
	OK(sched_clock_init(&hero->pet, &hero->time));
	OK(sched_node_set_owner(&hero->cast, &hero->life));
	OK(sched_node_set_owner(&hero->cooldown[0], &hero->life));
	OK(sched_node_set_owner(&hero->cooldown[1], &hero->life));
	return hero;
}

struct hero *hero_busy(int slot)
{
	struct hero *hero = hero_born(slot, GAME);

	OK(sched_clock_set_scale(&hero->time, 0.5));
	OK(sched_clock_set_scale(&hero->pet, 3));
	OK(sched_node_after(&hero->cast, &hero->time.update, 100 * MS));
	OK(sched_node_every_n(&hero->cooldown[0], &hero->pet.fixed, 140 * MS, SECOND, 2));
	OK(sched_node_after(&hero->cooldown[1], &REAL->update, 120 * MS));
	FRAME(40 * MS, "");
	return hero;
}

static size_t length(long result)
{
	GT(result, 0);
	return (size_t)result;
}

struct saved save_parts(const void *object, const struct sched_part *parts)
{
	struct saved saved = { .size = 0 };

	saved.size = length(sched_object_save_with(object, parts, saved.bytes, sizeof(saved.bytes),
						   &book.directory));
	return saved;
}

struct saved save_hero(const struct hero *hero)
{
	return save_parts(hero, hero_parts);
}

void load_parts(void *object, const struct sched_part *parts, struct sched_loop *loop,
		struct saved saved)
{
	GIVES(sched_object_load_with(object, parts, loop, saved.bytes, saved.size, &book.directory),
	      saved.size);
}

void load_hero(struct hero *hero, struct sched_loop *loop, struct saved saved)
{
	load_parts(hero, hero_parts, loop, saved);
}

long try_hero(struct hero *hero, struct sched_loop *loop, struct saved saved)
{
	uint8_t before[sizeof(heroes)], *block = malloc(saved.size + 1);
	long result;

	memcpy(block + 1, saved.bytes, saved.size);
	memcpy(before, heroes, sizeof(before));
	book.dropped[0] = '\0';
	world_remember(0);
	result = sched_object_load_with(hero, hero_parts, loop, block + 1, saved.size,
					&book.directory);
	free(block);
	if (result >= 0) {
		world_check("after a load");
		return result;
	}
	world_refused("a load", result, (int)-result);
	EQ_MEM(heroes, before, sizeof(before));
	EQ_STR(book.dropped, "");
	return result;
}

struct saved save_loop(const struct sched_loop *loop)
{
	struct saved saved = { .size = 0 };

	saved.size = length(sched_loop_save(loop, saved.bytes, SCHED_RECORD_MAX));
	return saved;
}

struct saved save_queue(const struct sched_queue *queue)
{
	struct saved saved = { .size = 0 };

	saved.size = length(sched_queue_save(queue, saved.bytes, SCHED_RECORD_MAX));
	return saved;
}

struct lone {
	struct sched_node node;
};

static const struct sched_part lone_parts[] = { SCHED_PART(struct lone, node, 1), SCHED_PARTS_END };

static bool name_by_place(struct sched_directory *directory, enum sched_kind kind,
			  const void *thing, uint64_t *id)
{
	(void)directory;
	(void)kind;
	*id = (uintptr_t)thing - (uintptr_t)&test_world;
	return *id < sizeof(test_world);
}

static void *find_by_place(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	(void)directory;
	(void)kind;
	return (char *)&test_world + id;
}

struct sched_directory places = { name_by_place, find_by_place, NULL };

struct saved save_node(const struct sched_node *node)
{
	struct saved saved = { .size = 0 };

	saved.size = length(sched_object_save_with(node, lone_parts, saved.bytes,
						   sizeof(saved.bytes), &places));
	return saved;
}

void load_node(struct sched_node *node, struct saved saved)
{
	GIVES(sched_object_load_with(node, lone_parts, LOOP, saved.bytes, saved.size, &places),
	      saved.size);
}

struct saved old_born_hero(void)
{
	return read_fixture(2, "object-born");
}

struct saved old_busy_hero(void)
{
	return read_fixture(2, "object-armed");
}

struct saved array_by_hand(int version, const char *body)
{
	struct saved saved = { { 'G', 'S', 'J', (uint8_t)version, HEAD_SIZE, 255 - HEAD_SIZE },
			       HEAD_SIZE };

	for (; *body; body += *body == ' ' ? 1 : 2)
		if (*body != ' ')
			saved.bytes[saved.size++] =
				(uint8_t)strtoul((char[]){ body[0], body[1], 0 }, NULL, 16);
	forge_seal(saved.bytes, saved.size);
	return saved;
}

struct saved read_fixture(int version, const char *name)
{
	struct saved saved = { .size = 0 };
	char line[4096];
	FILE *file;

	snprintf(line, sizeof(line), "%s/tests/fixtures/v%d/%s.hex", TOP_SRCDIR, version, name);
	file = fopen(line, "r");
	if (!file)
		FAIL("cannot open %s", line);
	while (fgets(line, sizeof(line), file)) {
		for (char *at = line, *end; saved.size < sizeof(saved.bytes); at = end) {
			unsigned long byte = strtoul(at, &end, 16);

			if (end == at)
				break;
			saved.bytes[saved.size++] = (uint8_t)byte;
		}
	}
	fclose(file);
	return saved;
}

void restore_loop(struct sched_loop *loop, struct saved saved)
{
	sched_clock_fini(&loop->game);
	sched_clock_fini(&loop->real);
	GIVES(sched_loop_load(loop, saved.bytes, saved.size), saved.size);
}

void restore_loop_with_armings(struct saved loop, int64_t armings)
{
	enum { COUNT_AT = 22, COUNT_SIZE = 7 }; /* of the game's Update phase */

	forge_put(loop.bytes + COUNT_AT, COUNT_SIZE, (uint64_t)armings);
	seal(loop.bytes, loop.size);
	restore_loop(LOOP, loop);
}

void restore_queue(struct sched_queue *queue, struct saved saved)
{
	sched_queue_clear(queue);
	GIVES(sched_queue_load(queue, saved.bytes, saved.size), saved.size);
}

struct saved forged(struct saved saved, size_t offset, size_t size, int64_t value)
{
	forge_put(saved.bytes + offset, size, (uint64_t)value);
	forge_seal(saved.bytes, saved.size);
	return saved;
}

struct saved forged_ref(struct saved saved, size_t offset, enum ref type, uint64_t id)
{
	return forged(forged(saved, offset, 1, type), offset + 1, 8, (int64_t)id);
}
