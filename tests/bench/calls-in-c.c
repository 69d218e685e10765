/* A game's calls, in C. */
#include "calls-play.h"

#include <gamesched.h>
#include <stdlib.h>

struct timer {
	struct sched_node node;
	struct sched_queue *queue;
	int step;
};

struct actor {
	struct sched_owner owner;
	struct sched_node stun;
};

static struct sched_loop loop;
static struct timer *timers;
static struct actor *actors;
static struct sched_clock *clocks;

#define GAME (&loop.game.update)

static void check(long result)
{
	stage.errors |= result;
}

static void again(struct sched_node *node)
{
	stage.events++;
	check(sched_node_after(node, sched_container_of(node, struct timer, node)->queue,
			       draw_delay()));
}

static void chain(struct sched_node *node)
{
	stage.events++;
	check(sched_node_then(node, draw_delay()));
}

static void count_frames(struct sched_node *node)
{
	stage.events++;
	check(sched_node_after_ticks(node, GAME, draw_frames()));
}

static void again_next_frame(struct sched_node *node)
{
	stage.events++;
	check(sched_node_next_tick(node, GAME));
}

static void count(struct sched_node *node)
{
	(void)node;
	stage.events++;
}

static void script(struct sched_node *node)
{
	struct timer *timer = sched_container_of(node, struct timer, node);

	SCHED_SCRIPT(node, timer->step) {
		for (;;) {
			stage.events++;
			SCHED_WAIT(1, draw_delay());
			stage.events++;
			SCHED_WAIT(2, draw_delay());
		}
	}
}

INLINED void make_call(enum verb verb, uint32_t timer)
{
	struct sched_node *node = &timers[timer].node;
	struct actor *actor = &actors[timer / ACTOR_TIMERS];
	struct sched_clock *clock = &clocks[timer / ACTOR_TIMERS];
	int fired;

	switch (verb) {
	case AFTER:
		check(sched_node_after(node, GAME, draw_delay()));
		break;
	case AT:
		check(sched_node_at(node, GAME, stage.frames * FRAME + draw_delay()));
		break;
	case IF_EARLIER:
		check(sched_node_after_if_earlier(node, GAME, draw_delay()));
		break;
	case IF_LATER:
		check(sched_node_after_if_later(node, GAME, draw_delay()));
		break;
	case EVERY:
		check(sched_node_every(node, GAME, draw_delay(), SCHED_SECOND));
		break;
	case OWNER_AFTER:
		check(sched_owner_after(&actor->owner, node, GAME, draw_delay()));
		break;
	case CANCEL:
		sched_node_cancel(node);
		check(sched_node_after(node, GAME, draw_delay()));
		break;
	case COOLDOWN:
		fired = sched_node_cooldown(node, GAME, COOLDOWN_TIME);
		check(fired);
		stage.events += fired;
		break;
	case PAUSE:
		check(sched_node_pause(node));
		check(sched_node_resume(node));
		break;
	case OWNER_PAUSE:
		check(sched_owner_pause(&actor->owner));
		check(sched_owner_resume(&actor->owner));
		break;
	case PAUSE_FOR:
		check(sched_owner_pause_for(&actor->owner, &actor->stun, GAME, draw_delay()));
		sched_node_cancel(&actor->stun);
		break;
	case WAKE:
		check(sched_node_wake(node));
		check(sched_node_after(node, GAME, draw_delay()));
		break;
	case SET_REMAINING:
		check(sched_node_set_remaining(node, draw_delay()));
		break;
	case STRETCH:
		check(sched_node_stretch(node, 1.25));
		check(sched_node_stretch(node, 0.8));
		break;
	case SET_SCALE:
		check(sched_clock_set_scale(clock, draw_scale()));
		break;
	case HOLD:
		check(sched_clock_hold(clock));
		check(sched_clock_release(clock));
		break;
	case REMAINING:
		stage.answers += (double)sched_node_remaining(node);
		break;
	case PROGRESS:
		stage.answers += sched_node_progress(node);
		break;
	default:
		stage.answers += (double)sched_loop_timeout(&loop);
	}
}

static void take_pass(enum sched_phase phase)
{
	for (struct sched_node *node; sched_loop_take(&loop, phase, &node) > 0;)
		again(node);
}

static void run_frame(void)
{
	if (stage.call.scene != TAKEN) {
		check(sched_loop_frame(&loop, FRAME));
		return;
	}
	check(sched_loop_advance(&loop, FRAME));
	while (sched_loop_step_due(&loop))
		take_pass(SCHED_FIXED);
	take_pass(SCHED_UPDATE);
}

static int start(struct timer *timer)
{
	sched_time delay = draw_delay();

	switch (stage.call.scene) {
	case REPEATING:
		return sched_node_every(&timer->node, GAME, delay, delay);
	case COUNTING:
		return sched_node_after_ticks(&timer->node, GAME, delay / FRAME);
	case NEXT_FRAME:
		return sched_node_next_tick(&timer->node, GAME);
	case EACH_FRAME:
		return sched_node_each_tick(&timer->node, GAME);
	case DISTANT:
		return sched_node_after(&timer->node, GAME, DISTANT_TIME + delay);
	case UNARMED:
		return 0;
	default:
		return sched_node_after(&timer->node, timer->queue, delay);
	}
}

static void open_scene(void)
{
	static sched_fn *const callbacks[] = {
		[AGAIN] = again,      [OWNED] = again,		 [SCALED] = again,
		[TAKEN] = NULL,	      [CHAINED] = chain,	 [REPEATING] = count,
		[SCRIPTED] = script,  [COUNTING] = count_frames, [NEXT_FRAME] = again_next_frame,
		[EACH_FRAME] = count, [DISTANT] = count,	 [UNARMED] = NULL,
	};
	enum scene scene = stage.call.scene;

	timers = allocate(stage.timers, sizeof(*timers));
	actors = allocate(stage.timers / ACTOR_TIMERS, sizeof(*actors));
	clocks = allocate(stage.timers / ACTOR_TIMERS, sizeof(*clocks));
	sched_loop_init(&loop);
	sched_loop_set_frame_cap(&loop, SCHED_NEVER); /* or it would be the timeout */
	for (uint32_t i = 0; scene == SCALED && i < stage.timers / ACTOR_TIMERS; i++) {
		check(sched_clock_init(&clocks[i], &loop.game));
		check(sched_clock_set_scale(&clocks[i], draw_scale()));
	}
	for (uint32_t i = 0; i < stage.timers; i++) {
		sched_node_init(&timers[i].node, callbacks[scene]);
		timers[i].queue = scene == SCALED ? &clocks[i / ACTOR_TIMERS].update : GAME;
		if (scene == OWNED)
			check(sched_node_set_owner(&timers[i].node,
						   &actors[i / ACTOR_TIMERS].owner));
		check(start(&timers[i]));
	}
}

static void close_scene(void)
{
	sched_loop_fini(&loop);
	free(timers);
	free(actors);
	free(clocks);
}

const struct way in_c = { "c", open_scene, play, close_scene };
