#include "state.h"

static void note(struct state *state, const int64_t *facts, size_t count)
{
	GE(COUNT_OF(state->fact), state->count + count);
	memcpy(state->fact + state->count, facts, count * sizeof(*facts));
	state->count += count;
}

#define NOTE(state, ...)                                                                           \
	do {                                                                                       \
		const int64_t facts[] = { __VA_ARGS__ };                                           \
		note(state, facts, COUNT_OF(facts));                                               \
	} while (0)

void use_old_defaults(struct sched_node *node)
{
	EQ(sched_node_set_late_policy(node, SCHED_LATE_SKIP), 0);
	EQ(sched_node_set_catch_up_cap(node, SCHED_CATCH_UP_CAP), 0);
}

void use_old_defaults_in(struct hero *hero)
{
	use_old_defaults(&hero->cast);
	use_old_defaults(&hero->cooldown[0]);
	use_old_defaults(&hero->cooldown[1]);
}

void note_node(struct state *state, const struct sched_node *node)
{
	NOTE(state, sched_node_pending(node), sched_node_priority(node),
	     sched_node_late_policy(node), sched_node_catch_up_cap(node),
	     (intptr_t)sched_node_owner(node));
	if (sched_node_pending(node))
		NOTE(state, (intptr_t)sched_node_queue(node), sched_node_paused(node),
		     sched_node_remaining(node), sched_node_duration(node),
		     sched_node_ticks_left(node), sched_node_period(node),
		     sched_node_runs_left(node), sched_node_late(node));
}

void note_clock(struct state *state, const struct sched_clock *clock)
{
	NOTE(state, (intptr_t)sched_clock_parent(clock), sched_clock_now(clock),
	     (int64_t)(sched_clock_scale(clock) * 0x1p40), sched_clock_paused(clock),
	     sched_clock_holds(clock));
}

void note_queue(struct state *state, const struct sched_queue *queue)
{
	NOTE(state, sched_queue_now(queue), (int64_t)sched_queue_count(queue),
	     (int64_t)sched_queue_budget(queue), (int64_t)sched_queue_chain_limit(queue));
}

void note_loop(struct state *state, const struct sched_loop *loop)
{
	note_clock(state, &loop->game);
	note_clock(state, &loop->real);
	NOTE(state, sched_loop_step_size(loop), sched_loop_frame_cap(loop), sched_loop_lost(loop),
	     (int64_t)sched_loop_limit(loop), (int64_t)sched_loop_budget(loop),
	     (int64_t)sched_loop_chain_limit(loop), sched_loop_enabled(loop),
	     (int64_t)sched_loop_count(loop));
}

void note_alpha(struct state *state, const struct sched_loop *loop)
{
	NOTE(state, (int64_t)(sched_loop_alpha(loop) * 0x1p40));
}

void note_hero(struct state *state, const struct hero *hero)
{
	note_clock(state, &hero->time);
	note_clock(state, &hero->pet);
	NOTE(state, sched_owner_paused(&hero->life));
	note_node(state, &hero->cast);
	note_node(state, &hero->cooldown[0]);
	note_node(state, &hero->cooldown[1]);
}

void expect_state(const struct state *got, const struct state *want)
{
	GT(want->count, 0);
	for (size_t i = 0; i < want->count; i++)
		if (got->fact[i] != want->fact[i])
			FAIL("fact %zu is %lld, not %lld", i, (long long)got->fact[i],
			     (long long)want->fact[i]);
	EQ(got->count, want->count);
}
