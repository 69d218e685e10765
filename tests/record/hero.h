/* An object with parts of every kind, and a directory of the test world, for the object suites. */
#ifndef TESTS_HERO_H
#define TESTS_HERO_H

#include "forge.h"
#include "harness.h"

/* Its nodes log x, y and z. */
struct hero {
	struct sched_clock time;
	struct sched_owner life;
	struct sched_node cast, cooldown[2];
	struct sched_clock pet;
};

/* Where the entries of a hero lie in a record of version 2. */
enum {
	TIME_AT = ROWS_AT + 5 * ROW_SIZE,
	LIFE_AT = TIME_AT + CLOCK_ENTRY,
	CAST_AT = LIFE_AT + OWNER_ENTRY,
	COOLDOWN_AT = CAST_AT + NODE_ENTRY,
	PET_AT = COOLDOWN_AT + 2 * NODE_ENTRY,
	OLD_HERO_SIZE = PET_AT + CLOCK_ENTRY
};

struct saved {
	uint8_t bytes[1024];
	size_t size;
};

/* A thing's id is its index.  It starts with ZONE, OWNER and QUEUE. */
enum { ZONE_ID = 1, OWNER_ID, QUEUE_ID, FREE_ID, IDS = 8 };

struct book {
	struct sched_directory directory;
	struct {
		enum sched_kind kind;
		void *thing;
	} entry[IDS];
	int finds;	   /* how often the directory was asked for a thing */
	char dropped[128]; /* such as "n4.1 ": the kind, the number and the index */
};

extern const struct sched_part hero_parts[];
extern struct book book;
extern struct sched_directory places; /* names anything in the test world by where it lies */

/* Empties the book too.  The nodes have their callbacks, and all else is zero-filled. */
struct hero *hero_blank(int slot);

/* With time under the parent, pet under time, and every node idle and bound to life. */
struct hero *hero_born(int slot, struct sched_clock *parent);

/*
 * Born under the game clock and 40 ms old, with time at scale 0.5 and pet at 3.  Each node has
 * 80 ms left: x on time.update, y, which repeats, on pet.fixed, and z on the real clock.
 */
struct hero *hero_busy(int slot);

void book_enter(int id, enum sched_kind kind, void *thing);

/* These use the book, and must succeed. */
struct saved save_parts(const void *object, const struct sched_part *parts);
struct saved save_hero(const struct hero *hero);
void load_parts(void *object, const struct sched_part *parts, struct sched_loop *loop,
		struct saved saved);
void load_hero(struct hero *hero, struct sched_loop *loop, struct saved saved);

/* Loads from a block of exactly that size.  A refusal must change no hero, nor the world. */
long try_hero(struct hero *hero, struct sched_loop *loop, struct saved saved);

struct saved save_loop(const struct sched_loop *loop);
struct saved save_queue(const struct sched_queue *queue);

/* A node as an object of its own.  It comes back to the same queue and owner of the test world. */
struct saved save_node(const struct sched_node *node);
void load_node(struct sched_node *node, struct saved saved);

/* What hero_born(0, GAME) and hero_busy(0) gave in version 2, whose fields have fixed places. */
struct saved old_born_hero(void);
struct saved old_busy_hero(void);

/* A fixture is bytes in hex, with comments from '#' to the end of the line. */
struct saved read_fixture(int version, const char *name);

/* Bytes in hex, with spaces anywhere between them, as the body of an array's record. */
struct saved array_by_hand(int version, const char *body);

/* Empties a loop or a queue, and loads its record. */
void restore_loop(struct sched_loop *loop, struct saved saved);
void restore_loop_with_armings(struct saved loop, int64_t armings); /* into LOOP */
void restore_queue(struct sched_queue *queue, struct saved saved);

/* Overwrites a field of an object's record, and seals it again. */
struct saved forged(struct saved saved, size_t offset, size_t size, int64_t value);
struct saved forged_ref(struct saved saved, size_t offset, enum ref type, uint64_t id);

#define PART_ID(number, index) ((uint64_t)(number) << 32 | (index))

#endif
