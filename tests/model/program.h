/*
 * A program is a list of steps.  Any list is valid, whatever is left out of it, so a failing one
 * can be shrunk by dropping steps.
 */
#ifndef PROGRAM_H
#define PROGRAM_H

#include "model.h"

#include <stdio.h>

enum { MAX_STEPS = 40000 };
enum { SELF = -1 }; /* the node that ran last, or that node's queue */

enum place {
	TOP,	/* outside any callback */
	INSIDE, /* in the next callback, if one comes before the next step at the top */
	LAST,	/* the same, and then that callback returns */
	HABIT,	/* is all that the node `other` does in its later callbacks */
	PLACES
};

struct step {
	enum place place;
	int op, node, queue;
	int other; /* an owner, a parent clock, a record slot or a variant, as the op needs */
	int64_t x, y;
};

struct program {
	int nodes, clocks;
	bool watchful; /* ask about each node that a step touched, and check after each pass */
	int length;
	struct step step[MAX_STEPS];
};

enum operand { NONE, TIME, COUNT, RATIO };

enum trait {
	PLAIN,
	RUNS,  /* may run callbacks */
	HEAVY, /* costs or undoes so much that a crowded program has it seldom */
};

struct op {
	const char *name;
	void (*apply)(const struct step *step);
	unsigned weight;
	enum trait trait;
	enum operand operands;
};

extern const struct op ops[];
extern const int op_count;
enum { MAX_OPS = 128 };

/* Choices come from the bytes while there are any, and otherwise from the seed. */
struct dice {
	uint64_t seed;
	const uint8_t *bytes;
	size_t size;
};

uint64_t roll(struct dice *dice, uint64_t sides);
int op_named(const char *name);
void program_generate(struct program *program, struct dice *dice, bool crowded);
void program_print(const struct program *program, FILE *file);
bool program_read(struct program *program, FILE *file);

#endif
