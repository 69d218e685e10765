/* What happens in the seeded game: its callbacks, its moves, and what it looks at. */
#include "world-game.h"

static unsigned depth; /* of callbacks */

static unsigned roll(size_t sides)
{
	return (unsigned)(next_random(&game->facts.random) % sides);
}

static struct sched_node *node_at(size_t index)
{
	struct actor *actor;

	if (index < ZONES)
		return &game->cast.zones[index].weather;
	actor = game_actor((index - ZONES) / ACTOR_NODES);
	index = (index - ZONES) % ACTOR_NODES;
	if (index < TIMERS)
		return &actor->timer[index];
	return index == TIMERS ? &actor->script : &actor->stun;
}

static struct sched_clock *clock_at(size_t index)
{
	return index < ZONES ? &game->cast.zones[index].time : &game_actor(index - ZONES)->time;
}

static struct sched_owner *owner_at(size_t index)
{
	return index < ZONES ? &game->cast.zones[index].squad : &game_actor(index - ZONES)->life;
}

/* Addresses differ from one game to the next, so the notes hold these numbers. */
static size_t node_number(const struct sched_node *node)
{
	size_t i = 0;

	while (i < GAME_NODES && node_at(i) != node)
		i++;
	return i;
}

static size_t clock_number(const struct sched_clock *clock)
{
	size_t i = 0;

	while (i < GAME_CLOCKS && clock_at(i) != clock)
		i++;
	return clock ? i : GAME_CLOCKS + 1;
}

static size_t owner_number(const struct sched_owner *owner)
{
	size_t i = 0;

	while (i < GAME_OWNERS && owner_at(i) != owner)
		i++;
	return i;
}

static size_t callback_number(sched_fn *fn)
{
	size_t i = 0;

	while (game_callbacks[i].fn && game_callbacks[i].fn != fn)
		i++;
	return i;
}

/* Few lengths, so that many timers tie. */
static sched_time any_delay(void)
{
	static const sched_time delays[] = { 0,	       1,	10 * MS, 10 * MS, STEP,
					     STEP,     20 * MS, 50 * MS, 70 * MS, 33 * MS + 17,
					     200 * MS, SECOND };

	if (roll(50))
		return delays[roll(COUNT_OF(delays))];
	return roll(2) ? NEVER : SECOND << 24;
}

static sched_time any_period(void)
{
	return (sched_time)(1 + roll(8)) * 10 * MS;
}

static double any_scale(void)
{
	static const double scales[] = { 1, 1, 0.5, 2, 1.0 / 3, 1.01, 0.7, 3, 0 };

	return scales[roll(COUNT_OF(scales))];
}

static struct sched_clock *any_clock(void)
{
	struct sched_clock *clock = clock_at(roll(GAME_CLOCKS));

	return roll(3) && sched_clock_parent(clock) ? clock : &game->loop.game;
}

static struct sched_queue *any_queue(void)
{
	struct sched_clock *clock;

	if (!game->has_loop)
		return &game->queue;
	clock = any_clock();
	return roll(2) ? &clock->update : &clock->fixed;
}

static void enter(struct sched_node *node, const char *callback)
{
	depth++;
	note(callback, (int64_t)(node_number(node) * 16 + callback_number(sched_node_fn(node))));
	NOTE(sched_node_late(node));
	NOTE(sched_node_missed(node));
	NOTE(sched_queue_now(game->has_loop ? &game->loop.game.update : &game->queue));
}

static bool is_moving; /* the host is, so a callback is no part of a pass */

static void leave(void)
{
	if (--depth == 0 && !is_moving)
		game_offer_save();
}

static void move(void);

static void count(struct sched_node *node)
{
	enter(node, __func__);
	leave();
}

static void meddle(struct sched_node *node)
{
	enter(node, __func__);
	if (depth < 3)
		move();
	leave();
}

static void follow(struct sched_node *node)
{
	enter(node, __func__);
	if (roll(8))
		NOTE(sched_node_then(node, any_period() / 2));
	leave();
}

/* Makes chains of runs within one pass, some of which reach the limit. */
static void echo(struct sched_node *node)
{
	enter(node, __func__);
	if (roll(6))
		NOTE(sched_node_then(node, 0));
	leave();
}

static void cast_spell(struct sched_node *node, size_t actor)
{
	SCHED_SCRIPT(node, game->facts.inner_step[actor]) {
		note("wind-up", 1);
		SCHED_WAIT(1, any_period());
		move();
		SCHED_WAIT_TICKS(2, 1 + roll(3));
		note("strike", 2);
	}
}

static void fight(struct sched_node *node, size_t actor)
{
	SCHED_SCRIPT(node, game->facts.step[actor]) {
		while (roll(10)) {
			SCHED_WAIT(1, any_period());
			SCHED_CALL(2, game->facts.inner_step[actor], cast_spell(node, actor));
			SCHED_WAIT_UNTIL(3, roll(2));
		}
	}
}

static void think(struct sched_node *node)
{
	size_t actor = (node_number(node) - ZONES) / ACTOR_NODES;

	enter(node, __func__);
	if (depth == 1)
		fight(node, actor);
	NOTE(game->facts.step[actor]);
	leave();
}

static void flicker(struct sched_node *node)
{
	(void)node;
}

const struct sched_callback game_callbacks[] = {
	SCHED_CALLBACK(count, 0),     SCHED_CALLBACK(meddle, 5),
	SCHED_CALLBACK(follow, 3),    SCHED_CALLBACK(echo, UINT32_MAX),
	SCHED_CALLBACK(think, 70000), SCHED_CALLBACK(flicker, 6),
	SCHED_CALLBACKS_END
};

static sched_fn *any_callback(void)
{
	static sched_fn *const callbacks[] = { count, meddle, meddle, follow, echo, NULL };

	return callbacks[roll(COUNT_OF(callbacks))];
}

static void die(size_t index)
{
	NOTE(sched_object_fini(game_actor(index), game->groups[0].parts));
}

static void spawn(size_t index)
{
	struct actor *actor = game_actor(index);

	die(index);
	if (game->has_loop)
		NOTE(sched_clock_init(&actor->time, any_clock()));
	sched_owner_init(&actor->life, NULL);
	sched_node_init(&actor->stun, any_callback());
	sched_node_init(&actor->script, think);
	game->facts.step[index] = 0;
	NOTE(sched_owner_after(&actor->life, &actor->script, any_queue(), 0));
	for (size_t i = 0; i < TIMERS; i++) {
		struct sched_queue *queue = any_queue();
		sched_time period = any_period();

		sched_node_init(&actor->timer[i], any_callback());
		NOTE(sched_node_set_owner(&actor->timer[i], owner_at(roll(GAME_OWNERS))));
		NOTE(sched_node_every(&actor->timer[i], queue, period, period));
	}
}

/* The operands of a move, drawn in a fixed order. */
struct operands {
	struct sched_node *node;
	struct sched_queue *queue;
	struct sched_owner *owner;
	sched_time delay, period;
	double scale;
	unsigned small;
};

static void arm(struct operands o)
{
	switch (roll(12)) {
	case 0:
		NOTE(sched_node_after(o.node, o.queue, o.delay));
		break;
	case 1:
		NOTE(sched_node_at(o.node, o.queue, sched_queue_now(o.queue) - o.period));
		break;
	case 2:
		NOTE(sched_node_every(o.node, o.queue, o.delay, o.period));
		break;
	case 3:
		NOTE(sched_node_every_n(o.node, o.queue, o.delay, o.period, o.small));
		break;
	case 4:
		NOTE(sched_node_each_tick(o.node, o.queue));
		break;
	case 5:
		NOTE(sched_node_next_tick(o.node, o.queue));
		break;
	case 6:
		NOTE(sched_node_after_ticks(o.node, o.queue, 1 + o.small));
		break;
	case 7:
		NOTE(sched_node_then(o.node, o.delay));
		break;
	case 8:
		NOTE(sched_node_cooldown(o.node, o.queue, o.period));
		break;
	case 9:
		NOTE(sched_node_after_if_earlier(o.node, o.queue, o.delay));
		break;
	case 10:
		NOTE(sched_node_after_if_later(o.node, o.queue, o.delay));
		break;
	default:
		NOTE(sched_owner_after(o.owner, o.node, o.queue, o.delay));
		break;
	}
}

static void edit(struct operands o)
{
	switch (roll(12)) {
	case 0:
		NOTE(sched_node_set_remaining(o.node, o.delay));
		break;
	case 1:
		NOTE(sched_node_set_duration(o.node, o.delay));
		break;
	case 2:
		NOTE(sched_node_set_period(o.node, o.period));
		break;
	case 3:
		NOTE(sched_node_set_runs_left(o.node, o.small));
		break;
	case 4:
		NOTE(sched_node_stretch(o.node, o.scale));
		break;
	case 5:
		NOTE(sched_node_set_queue(o.node, o.queue));
		break;
	case 6:
		NOTE(sched_node_set_priority(o.node, (int)o.small - 2));
		break;
	case 7:
		NOTE(sched_node_set_late_policy(o.node, (enum sched_late_policy)(o.small % 3)));
		break;
	case 8:
		NOTE(sched_node_set_catch_up_cap(o.node, o.small));
		break;
	case 9:
		NOTE(sched_node_cancel(o.node));
		break;
	case 10:
		NOTE(sched_node_wake(o.node));
		break;
	default:
		NOTE(sched_node_run(o.node));
		break;
	}
}

static void pause_node(struct operands o)
{
	NOTE(sched_node_pause(o.node));
	for (unsigned i = 0; i < 3 * o.small; i++)
		NOTE(sched_node_resume(node_at(roll(GAME_NODES))));
}

static void stun(struct operands o)
{
	NOTE(sched_owner_pause_for(o.owner, &game_actor(roll(ACTORS))->stun, o.queue, o.period));
}

static void use_owner(struct operands o)
{
	switch (roll(8)) {
	case 0:
		NOTE(sched_owner_pause(o.owner));
		break;
	case 1:
		NOTE(sched_owner_cancel(o.owner));
		break;
	case 2:
		NOTE(sched_owner_delay(o.owner, o.period));
		break;
	case 3:
		NOTE(sched_node_set_owner(o.node, o.small ? o.owner : NULL));
		break;
	default:
		NOTE(sched_owner_resume(o.owner));
		break;
	}
}

static void use_clock(struct operands o)
{
	struct sched_clock *clock = clock_at(roll(GAME_CLOCKS));

	if (!game->has_loop)
		return;
	if (!sched_clock_parent(clock)) {
		NOTE(sched_clock_init(clock, any_clock()));
		return;
	}
	switch (roll(12)) {
	case 0:
		NOTE(sched_clock_pause(clock));
		break;
	case 1:
		NOTE(sched_clock_hold(clock));
		break;
	case 2:
		NOTE(sched_clock_set_scale(clock, o.scale));
		break;
	case 3:
		/* Slowing a frame that is under way could leave it more steps than a record may
		 * owe. */
		NOTE(sched_clock_set_scale(depth ? clock : any_clock(), o.scale + 0.25));
		break;
	case 4:
		NOTE(sched_clock_skip(any_clock(), o.period));
		break;
	case 5:
		NOTE(sched_clock_set_parent(clock, any_clock()));
		break;
	case 6:
		NOTE(sched_clock_remove(clock));
		break;
	default:
		NOTE(sched_clock_resume(clock));
		NOTE(sched_clock_release(clock));
	}
}

static void change_callback(struct operands o)
{
	if (sched_node_fn(o.node) != think)
		NOTE(sched_node_set_fn(o.node, any_callback(), NULL));
}

static void live_and_die(struct operands o)
{
	(o.small ? spawn : die)(roll(ACTORS));
}

static void set_budget(struct operands o)
{
	game->facts.settings.budget = 2 * (size_t)o.small;
	game_apply(game->facts.settings);
}

static void set_chain_limit(struct operands o)
{
	game->facts.settings.chain_limit = 1 + o.small;
	game_apply(game->facts.settings);
}

/* More runs than one pass allows a repeater. */
static void flood(struct operands o)
{
	if (sched_node_fn(o.node) == count && !o.small)
		NOTE(sched_node_every_n(o.node, o.queue, 0, 100, SCHED_CATCH_UP_CAP + 50));
}

/* Each game leaves out some kinds of move, so that the others are not drowned. */
static void move(void)
{
	static void (*const kinds[])(struct operands) = {
		arm,
		arm,
		arm,
		edit,
		edit,
		pause_node,
		stun,
		use_owner,
		use_clock,
		use_clock,
		change_callback,
		live_and_die,
		set_budget,
		set_chain_limit,
		flood,
	};
	uint64_t seed = game->seed, left_out = next_random(&seed) << 1;
	struct operands o;
	unsigned kind;

	do
		kind = roll(COUNT_OF(kinds));
	while ((left_out >> kind) & (left_out >> (kind + 32) | (kind > 11)) & (kind > 0));
	o.node = node_at(roll(GAME_NODES));
	o.queue = any_queue();
	o.owner = owner_at(roll(GAME_OWNERS));
	o.delay = any_delay();
	o.period = any_period();
	o.scale = any_scale();
	o.small = roll(5);
	kinds[kind](o);
}

void game_move(void)
{
	is_moving = true;
	move();
	is_moving = false;
}

void game_populate(void)
{
	game->facts.settings = (struct settings){ .chain_limit = SCHED_CHAIN_DEFAULT,
						  .step = roll(2) ? any_period() : STEP };
	game_apply(game->facts.settings);
	for (size_t i = 0; i < ZONES; i++) {
		sched_node_init(&game->cast.zones[i].weather, meddle);
		if (game->has_loop) {
			NOTE(sched_clock_init(clock_at(i), any_clock()));
			NOTE(sched_clock_set_scale(clock_at(i), any_scale()));
		}
	}
	for (size_t i = 0; i < ACTORS; i++)
		spawn(i);
	sched_node_init(&game->panel.blink, flicker);
	if (game->has_loop)
		NOTE(sched_clock_init(&game->panel.time, &game->loop.real));
}

static void look_at_node(const struct sched_node *node)
{
	NOTE(callback_number(sched_node_fn(node)));
	NOTE(owner_number(sched_node_owner(node)));
	NOTE(sched_node_priority(node));
	NOTE(sched_node_catch_up_cap(node));
	NOTE(sched_node_runs_left(node));
	NOTE(sched_node_remaining(node));
	NOTE(sched_node_late(node));
	if (!sched_node_pending(node))
		return;
	NOTE(clock_number(sched_node_clock(node)));
	NOTE(sched_node_late_policy(node));
	NOTE(sched_node_phase(node));
	NOTE(sched_node_paused(node));
	NOTE(sched_node_end(node));
	NOTE(sched_node_duration(node));
	NOTE(sched_node_period(node));
	NOTE(sched_node_ticks_left(node));
}

void game_look(void)
{
	for (size_t i = 0; i < GAME_NODES; i++)
		look_at_node(node_at(i));
	for (size_t i = 0; i < GAME_OWNERS; i++) {
		NOTE(sched_owner_count(owner_at(i)));
		NOTE(sched_owner_paused(owner_at(i)));
	}
	for (size_t i = 0; i < GAME_CLOCKS; i++) {
		NOTE(clock_number(sched_clock_parent(clock_at(i))));
		if (!sched_clock_parent(clock_at(i)))
			continue;
		NOTE(sched_clock_now(clock_at(i)));
		NOTE(sched_clock_holds(clock_at(i)));
		NOTE(sched_clock_effective_scale(clock_at(i)) * 1e6);
	}
	if (game->has_loop) {
		NOTE(sched_loop_alpha(&game->loop) * 1e6);
		NOTE(sched_loop_lost(&game->loop));
	}
	if (game_hooks.noted)
		game_hooks.noted("the digest", (int64_t)game_digest());
	game->facts.notes++;
}

bool game_is_real(const struct sched_node *node)
{
	return sched_node_fn(node) == flicker;
}

void game_use_real_clock(uint64_t *random)
{
	size_t which = next_random(random) % (MENU_NODES + 1);
	struct sched_node *node = which < MENU_NODES ? &game->menu[which] : &game->panel.blink;
	struct sched_clock *clock = next_random(random) % 2 ? &game->loop.real : &game->panel.time;
	struct sched_queue *queue = next_random(random) % 2 ? &clock->update : &clock->fixed;
	sched_time delay = (sched_time)(next_random(random) % 4) * 10 * MS;

	if (!game->has_loop)
		return;
	if (!sched_node_fn(node))
		sched_node_init(node, flicker);
	switch (next_random(random) % 6) {
	case 0:
		EQ(sched_node_after(node, queue, delay), 0);
		break;
	case 1:
		EQ(sched_node_every(node, queue, delay, 5 * MS), 0);
		break;
	case 2:
		EQ(sched_node_each_tick(node, queue), 0);
		break;
	case 3:
		EQ(sched_clock_set_scale(&game->panel.time, delay ? 2 : 0.5), 0);
		break;
	case 4:
		EQ(sched_node_after_ticks(node, queue, 2), 0);
		break;
	default:
		sched_node_cancel(node);
		break;
	}
}
