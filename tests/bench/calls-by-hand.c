/*
 * A game's calls, as one would write them with no library, checking nothing.  Most use a heap,
 * because a store into a countdown is only cheap at the price of visiting it in every frame.
 */
#include "calls-play.h"

#include <stdlib.h>

typedef struct timer {
	size_t index;
	sched_time end, length, period, left;
	void (*fn)(struct timer *node);
	int step;
} timer;
#include "heap.h"

struct actor {
	timer stun;
	double scale;
};

/* The same timers, counted down inside an object. */
struct countdowns {
	float scale, left[ACTOR_TIMERS];
	char rest[OBJECT_SIZE - (1 + ACTOR_TIMERS) * sizeof(float)];
};

static timer *timers;
static struct actor *actors;
static struct countdowns *countdowns;
static sched_time now;

static void start(timer *node, sched_time delay)
{
	node->length = delay;
	node->period = 0;
	heap_insert(node, now + delay);
}

static void restart(timer *node, sched_time delay)
{
	node->length = delay;
	node->period = 0;
	heap_move(node, now + delay);
}

static void pause_timers(timer *first, int count)
{
	for (timer *node = first; node < first + count; node++) {
		node->left = node->end - now;
		heap_erase(node);
	}
}

static void resume_timers(timer *first, int count)
{
	for (timer *node = first; node < first + count; node++)
		heap_insert(node, now + node->left);
}

static void stretch(timer *node, double factor)
{
	node->length = (sched_time)((double)node->length * factor);
	heap_move(node, now + (sched_time)((double)(node->end - now) * factor));
}

static void set_scale(struct actor *actor, timer *own, double scale)
{
	for (int i = 0; i < ACTOR_TIMERS; i++)
		stretch(&own[i], actor->scale / scale);
	actor->scale = scale;
}

/* A timer stays in the heap while it is called, so every callback moves it. */
static void again(timer *node)
{
	stage.events++;
	restart(node, draw_delay());
}

static void again_scaled(timer *node)
{
	stage.events++;
	restart(node,
		(sched_time)((double)draw_delay() / actors[(node - timers) / ACTOR_TIMERS].scale));
}

static void chain(timer *node)
{
	stage.events++;
	heap_move(node, node->end + draw_delay());
}

static void repeat(timer *node)
{
	stage.events++;
	heap_move(node, node->end + node->period);
}

static void script(timer *node)
{
	node->step = !node->step;
	chain(node);
}

static void count_frames(timer *node)
{
	stage.events++;
	restart(node, draw_frames() * FRAME);
}

static void count(timer *node)
{
	(void)node;
	stage.events++;
}

INLINED void make_call(enum verb verb, uint32_t index)
{
	timer *node = &timers[index], *own = node - index % ACTOR_TIMERS;
	struct actor *actor = &actors[index / ACTOR_TIMERS];
	sched_time delay;

	switch (verb) {
	case AFTER:
	case AT:
	case OWNER_AFTER:
	case SET_REMAINING:
		restart(node, draw_delay());
		break;
	case IF_EARLIER:
	case IF_LATER:
		delay = draw_delay();
		if (verb == IF_EARLIER ? now + delay < node->end : now + delay > node->end)
			restart(node, delay);
		break;
	case EVERY:
		restart(node, draw_delay());
		node->period = SCHED_SECOND;
		break;
	case CANCEL:
		heap_erase(node);
		start(node, draw_delay());
		break;
	case COOLDOWN:
		if (node->end <= now) {
			node->end = now + COOLDOWN_TIME;
			stage.events++;
		}
		break;
	case PAUSE:
		pause_timers(node, 1);
		resume_timers(node, 1);
		break;
	case OWNER_PAUSE:
	case HOLD:
		pause_timers(own, ACTOR_TIMERS);
		resume_timers(own, ACTOR_TIMERS);
		break;
	case PAUSE_FOR:
		pause_timers(own, ACTOR_TIMERS);
		start(&actor->stun, draw_delay());
		heap_erase(&actor->stun);
		resume_timers(own, ACTOR_TIMERS);
		break;
	case WAKE:
		heap_move(node, now);
		restart(node, draw_delay());
		break;
	case STRETCH:
		stretch(node, 1.25);
		stretch(node, 0.8);
		break;
	case SET_SCALE:
		set_scale(actor, own, draw_scale());
		break;
	case REMAINING:
		stage.answers += (double)(node->end - now);
		break;
	case PROGRESS:
		stage.answers += 1 - (double)(node->end - now) / (double)node->length;
		break;
	default:
		stage.answers += (double)(heap->end - now);
	}
}

static void count_down(void)
{
	for (uint32_t i = 0; i < stage.timers / ACTOR_TIMERS; i++) {
		struct countdowns *actor = &countdowns[i];
		float passed = (float)FRAME * actor->scale;

		for (int j = 0; j < ACTOR_TIMERS; j++) {
			if ((actor->left[j] -= passed) <= 0) {
				actor->left[j] = (float)draw_delay();
				stage.events++;
			}
		}
	}
}

static void run_frame(void)
{
	now += FRAME;
	if (stage.call.scene == SCALED && stage.call.verb == EVENTS)
		count_down();
	else if (stage.call.scene == NEXT_FRAME || stage.call.scene == EACH_FRAME)
		for (timer *node = timers, *end = node + stage.timers; node < end; node++)
			node->fn(node);
	else
		while (heap->end <= now)
			heap->node->fn(heap->node);
}

static void open_scene(void)
{
	static void (*const callbacks[])(timer * node) = {
		[AGAIN] = again,      [OWNED] = again,		 [SCALED] = again_scaled,
		[TAKEN] = again,      [CHAINED] = chain,	 [REPEATING] = repeat,
		[SCRIPTED] = script,  [COUNTING] = count_frames, [NEXT_FRAME] = count,
		[EACH_FRAME] = count, [DISTANT] = again,	 [UNARMED] = NULL,
	};
	enum scene scene = stage.call.scene;

	now = 0;
	timers = allocate(stage.timers, sizeof(*timers));
	actors = allocate(stage.timers / ACTOR_TIMERS, sizeof(*actors));
	countdowns = allocate(stage.timers / ACTOR_TIMERS, sizeof(*countdowns));
	heap_open(stage.timers);
	for (uint32_t i = 0; i < stage.timers / ACTOR_TIMERS; i++) {
		actors[i].scale = scene == SCALED ? draw_scale() : 1;
		countdowns[i].scale = (float)actors[i].scale;
	}
	for (uint32_t i = 0; i < stage.timers; i++) {
		sched_time delay = draw_delay();

		timers[i].fn = callbacks[scene];
		countdowns[i / ACTOR_TIMERS].left[i % ACTOR_TIMERS] = (float)delay;
		if (scene == COUNTING)
			delay -= delay % FRAME;
		if (scene == DISTANT)
			delay += DISTANT_TIME;
		if (scene != UNARMED)
			start(&timers[i],
			      (sched_time)((double)delay / actors[i / ACTOR_TIMERS].scale));
		timers[i].period = scene == REPEATING ? delay : 0;
	}
}

static void close_scene(void)
{
	heap_close();
	free(timers);
	free(actors);
	free(countdowns);
}

const struct way by_hand = { "hand", open_scene, play, close_scene };
