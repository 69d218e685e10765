/* What the queries say of some parts, to compare a game that was loaded with one played. */
#ifndef TESTS_STATE_H
#define TESTS_STATE_H

#include "hero.h"

struct state {
	int64_t fact[512];
	size_t count;
};

/* Each adds to a state, which starts zero-filled. */
/* Gives a node the policy and the cap that were the defaults in versions 1 to 3. */
void use_old_defaults(struct sched_node *node);
void use_old_defaults_in(struct hero *hero);

void note_node(struct state *state, const struct sched_node *node);
void note_clock(struct state *state, const struct sched_clock *clock);
void note_queue(struct state *state, const struct sched_queue *queue);
void note_loop(struct state *state, const struct sched_loop *loop);
void note_alpha(struct state *state, const struct sched_loop *loop);
void note_hero(struct state *state, const struct hero *hero);

/* The same parts must be at the same addresses in both. */
void expect_state(const struct state *got, const struct state *want);

#endif
