/*
 * A pooled effect goes back to its pool when its lifetime ends.  Disabling it early cancels the
 * timer, so the first life's timer cannot cut the second life short.
 */
#include <gamesched.h>
#include <stdio.h>
#include <stdlib.h>

struct effect {
	const char *name;
	struct effect *next_free;
	struct sched_node expire;
};

static struct effect *pool;
static long long last_return_ms;

static void effect_disable(struct effect *effect)
{
	sched_node_cancel(&effect->expire); /* harmless if it has already run */
	effect->next_free = pool;
	pool = effect;

	last_return_ms = sched_clock_now(&sched_loop_default()->game) / SCHED_MS;
	printf("%4lld ms: %s is back in the pool\n", last_return_ms, effect->name);
}

static void effect_expire(struct sched_node *node)
{
	effect_disable(sched_container_of(node, struct effect, expire));
}

/* Returns NULL if the pool is empty or the lifetime is refused. */
static struct effect *effect_play(const char *name, double seconds)
{
	struct effect *effect = pool;

	if (!effect)
		return NULL;
	pool = effect->next_free;
	effect->name = name;
	if (sched_schedule(NULL, &effect->expire, seconds) < 0) {
		effect_disable(effect);
		return NULL;
	}
	return effect;
}

static void play_frames(int frames)
{
	while (frames--)
		sched_loop_frame(sched_loop_default(), SCHED_SECOND / 60);
}

int main(void)
{
	static struct effect only = { .expire = SCHED_NODE_INIT(effect_expire) };
	struct effect *smoke;

	pool = &only;
	smoke = effect_play("smoke", 1.0);
	if (!smoke)
		return EXIT_FAILURE;
	play_frames(30);
	effect_disable(smoke);

	/* The same object again.  Nothing happens at 1 s, when the smoke would have ended. */
	if (!effect_play("sparks", 2.0))
		return EXIT_FAILURE;
	play_frames(180);

	return last_return_ms == 2500 ? EXIT_SUCCESS : EXIT_FAILURE;
}
