/* The things that the scenes in tests/fixtures speak of.  Their names and lists cannot change. */
#ifndef TESTS_CAST_H
#define TESTS_CAST_H

#include <gamesched.h>

enum { CAST_NAME_SIZE = 24 };

/* What a node's callback does once it has told of its run. */
enum habit { RESTS, ARMS_AFTER, ARMS_THEN, RUNS_SCRIPT };

struct thing {
	char name[CAST_NAME_SIZE];
	int kind; /* a sched_kind, or 0 for an object */
	void *at;
	enum habit habit;
	sched_time delay;
	int step;
};

extern struct sched_loop cast_loop;
extern struct sched_directory cast_directory;

/* Makes everything new.  Nodes are idle, with that callback, and nested clocks are zero-filled. */
void cast_reset(sched_fn *fn);

/* These give NULL if there is none. */
struct thing *cast_at(size_t index);
struct thing *cast_named(const char *name);
struct thing *cast_thing(int kind, const void *at);
void *cast_find(int kind, const char *name);
const struct sched_part *cast_parts(const char *name);

/* Such as "q0", "game.update" or "h1.time.fixed". */
struct sched_queue *cast_queue(const char *name);

#endif
