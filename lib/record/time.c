/* Saving and restoring what makes passes. */
#include "record/time.h"

#include "queue/carry.h"
#include "queue/motion.h"
#include "queue/pass.h"
#include "record/old.h"

static struct kind kind_of_time(int letter)
{
	const unsigned frame = HEADER_SIZE + CHECKSUM_SIZE;

	if (letter == 'Q')
		return (struct kind){
			'Q', { 42, 65, 0, (uint8_t)(frame + size_of_time_state(QUEUE_RECORD)) }
		};
	ASSERT(frame + size_of_time_state(LOOP_RECORD) <= SCHED_RECORD_MAX);
	return (struct kind){
		'L', { 128, 183, 187, (uint8_t)(frame + size_of_time_state(LOOP_RECORD)) }
	};
}

static void save_root_pass(const struct sched_root_ *root, struct saved_root *saved)
{
	saved->front = (uint64_t)root->front;
	saved->spent = root->spent;
	saved->overrun = root->overrun;
}

static bool save_pass(const struct sched_runner_ *runner, struct time_state *time)
{
	if (!has_pass_to_finish(runner))
		return false;
	time->state = runner->taking ? runner->state : BROKEN;
	time->taking = runner->taking;
	time->due = (uint64_t)(runner->taking ? runner->due : NOT_TIMED);
	time->depth = (int64_t)time->due != NOT_TIMED ? runner->depth : 0;
	time->in_real_time = (int64_t)time->due != NOT_TIMED && runner->is_real_time;
	save_root_pass(&runner->root, &time->game);
	return true;
}

static void save_runner(const struct sched_runner_ *runner, unsigned phase, struct time_state *time)
{
	time->game.count[phase] = armings_of(&runner->root);
	time->game.since[phase] = (uint64_t)runner->root.since;
	time->leftovers |= (unsigned)runner->has_leftovers << phase;
	time->budget = runner->budget;
	time->chain_limit = chain_limit(runner);
}

static struct time_state time_of_queue(const struct sched_queue *queue)
{
	struct time_state time = { .time = (uint64_t)queue->seen,
				   .pass_time = (uint64_t)queue->now };

	save_runner(&queue->as.own, SCHED_UPDATE, &time);
	save_pass(&queue->as.own, &time);
	return time;
}

static struct time_state time_as_counted(const struct sched_loop *loop)
{
	const struct sched_pace_ *pace = &loop->game.pace;
	struct time_state time = {
		.time = (uint64_t)loop->game.update.seen,
		.pass_time = (uint64_t)loop->game.update.now,
		.real_time = (uint64_t)time_add(loop->real.update.now, loop->later_real),
		.stepped = (uint64_t)loop->stepped,
		.input = (uint64_t)loop->input,
		.later_input = (uint64_t)loop->later_input,
		.lost = (uint64_t)loop->lost,
		.rate = saved_rate_of(&pace->rate, loop->input),
		.paused = pace->paused,
		.holds = pace->holds,
		.stepping = loop->stepping,
		.last_phase = loop->last_phase,
		.limit = loop->limit,
		.step = (uint64_t)loop->step,
		.cap = (uint64_t)loop->cap,
		.enabled = sched_loop_enabled(loop),
	};

	time.rate.num = pace->num;
	time.rate.den = pace->den;
	for (unsigned phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++) {
		save_runner(&loop->runner[phase], phase, &time);
		time.game.pass[phase] = (uint64_t)loop->game_pass[phase];
		time.real.count[phase] = armings_of(&loop->real_root[phase]);
		time.real.since[phase] = (uint64_t)loop->real_root[phase].since;
		time.real.pass[phase] = (uint64_t)loop->real_pass[phase];
		if (!save_pass(&loop->runner[phase], &time))
			continue;
		time.phase = phase;
		save_root_pass(&loop->real_root[phase], &time.real);
	}
	time.taken_phase = time.taking ? loop->taken_phase : 0;
	return time;
}

static struct time_state time_of_loop(const struct sched_loop *loop)
{
	count_idle_steps(loop);
	return time_as_counted(loop);
}

static struct time_state time_of_world(const struct sched_world *world)
{
	return world->loop ? time_of_loop(world->loop) : time_of_queue(world->queue);
}

static bool has_sound_counts(const struct time_state *t)
{
	return is_sound_seq(t->game.count[0] | t->game.count[1] | t->real.count[0] |
			    t->real.count[1]);
}

int sched__world_time_error(const struct sched_world *world)
{
	struct time_state time = time_of_world(world);

	return has_sound_counts(&time) ? 0 : -ERANGE;
}

void sched__put_world_time(uint8_t **at, const struct sched_world *world)
{
	struct time_state time = time_of_world(world);

	put(at, world->loop != NULL, 1);
	put_time_state(at, world->loop ? GAME_TIME : QUEUE_TIME, &time);
}

/* Two games have one future if only their counts of armings differ, or the time spent in menus. */
uint64_t sched__weigh_world_time(const struct sched_world *world)
{
	struct time_state time = time_of_world(world);

	time.game.count[SCHED_UPDATE] = time.game.count[SCHED_FIXED] = 0;
	time.input = time.lost = time.paused = time.holds = time.rate.age = 0;
	if (world->loop) {
		struct sched_rate_ now =
			sched__pace_rebase(&world->loop->game.pace, world->loop->input);

		time.rate.time = (uint64_t)now.local_at;
		time.rate.fraction = now.fraction;
	}
	return weigh_time_state(LOOP_RECORD & ~OF_REAL, &time);
}

static int write_time(int letter, struct time_state time, void *buf, size_t size)
{
	uint8_t fields[SCHED_RECORD_MAX + PADDING], *at = fields;

	if (!has_sound_counts(&time))
		return -ERANGE;
	put_time_state(&at, letter == 'L' ? LOOP_RECORD : QUEUE_RECORD, &time);
	return sched__record_write(kind_of_time(letter), fields, buf, size);
}

int sched_queue_save(const struct sched_queue *queue, void *buf, size_t size)
{
	return stands_alone(queue) ? write_time('Q', time_of_queue(queue), buf, size) : -EINVAL;
}

int sched_loop_save(const struct sched_loop *loop, void *buf, size_t size)
{
	return is_loop(loop) ? write_time('L', time_of_loop(loop), buf, size) : -EINVAL;
}

static struct clock_state game_clock_of(const struct time_state *time)
{
	return (struct clock_state){ .rate = time->rate, .holds = time->holds };
}

static bool is_possible_pass(const struct time_state *t)
{
	if (t->state == RESTING && !t->taking)
		return !(t->due | t->depth | t->phase | t->in_real_time | t->game.front |
			 t->game.spent | t->game.overrun | t->real.front | t->real.spent |
			 t->real.overrun);
	return t->state <= STOPPING && t->taking <= TAKING_BROKEN &&
	       (t->taking || t->state == BROKEN) && t->depth <= SCHED_CHAIN_MAX &&
	       (t->phase == SCHED_FIXED || !t->stepping) &&
	       (t->phase | t->in_real_time | t->game.overrun | t->real.overrun) <= 1;
}

static bool is_possible_loop(const struct time_state *t)
{
	struct clock_state clock = game_clock_of(t);
	struct sched_pace_ pace;

	if ((int64_t)(t->time | t->pass_time | t->real_time | t->stepped | t->input |
		      t->later_input | t->lost) < 0 ||
	    (t->paused | t->stepping | t->last_phase | t->taken_phase) > 1 ||
	    t->stepped > t->time || !is_possible_rate(&t->rate))
		return false;
	set_pace(&pace, t->paused ? IS_PAUSED : 0, &clock, (int64_t)t->input);
	return (int64_t)t->time <= pace_time(&pace, (int64_t)t->input);
}

static int judge_time(const struct time_state *t, unsigned parts)
{
	bool is_possible =
		(int64_t)t->pass_time != SCHED_BAD_TIME &&
		(int64_t)t->pass_time <= (int64_t)t->time && has_sound_counts(t) &&
		t->leftovers <= (parts & OF_LOOP ? 3U : 1U) &&
		t->chain_limit <= SCHED_CHAIN_MAX + 1 && is_possible_pass(t) &&
		(!(parts & OF_LOOP) || is_possible_loop(t)) &&
		(!(parts & OF_LOOP_SETTINGS) ||
		 ((int64_t)t->step >= SHORTEST_STEP && (int64_t)t->cap > 0 && t->enabled <= 1));

	return is_possible ? 0 : -EDOM;
}

int sched__read_world_time(struct body *body, struct time_state *time)
{
	unsigned has_loop = *body->first++, parts = has_loop ? GAME_TIME : QUEUE_TIME;

	if (has_loop > 1 || body->end - body->first < (ptrdiff_t)size_of_time_state(parts))
		return -EDOM;
	body->has_queue = !has_loop;
	take_time_state(&body->first, parts, time);
	return judge_time(time, parts);
}

int sched__read_time(int letter, const void *buf, size_t size, struct time_state *time)
{
	unsigned parts = letter == 'L' ? LOOP_RECORD : QUEUE_RECORD;
	uint8_t fields[SCHED_RECORD_MAX + PADDING] = { 0 };
	const uint8_t *saved, *at = fields;
	int version = sched__record_open(kind_of_time(letter), buf, size, &saved);

	if (version < 0)
		return version;
	for (int i = 0; i < record_size(buf) - HEADER_SIZE; i++)
		fields[i] = saved[i];
	if (version == NEWEST_VERSION)
		take_time_state(&at, parts, time);
	else if (!sched__old_time(letter, version, at, time))
		return -EDOM;
	time->real.since[SCHED_FIXED] = time->real.since[SCHED_UPDATE];
	time->real.pass[SCHED_FIXED] = time->real.pass[SCHED_UPDATE];
	return judge_time(time, parts);
}

static void restore_root_pass(struct sched_root_ *root, const struct saved_root *saved)
{
	root->front = (int64_t)saved->front;
	root->spent = (uint32_t)saved->spent;
	root->overrun = saved->overrun;
}

/* Its count of passes starts again, by which restored_root() can tell that none has been made. */
static void restore_root(struct sched_queue *queue, const struct saved_root *saved)
{
	struct sched_root_ *root = root_of(queue);

	renew_root(root, saved->count[queue->phase]);
	root->since = (int64_t)saved->since[queue->phase];
	restore_root_pass(root, saved);
	queue->restored = mark_of_count(saved->count[queue->phase]);
	queue->ticks = 0;
}

static void restore_runner(struct sched_runner_ *runner, unsigned phase,
			   const struct time_state *time, unsigned parts)
{
	runner->state = time->phase == phase ? (uint8_t)time->state : RESTING;
	runner->taking = time->phase == phase ? (uint8_t)time->taking : NOT_TAKING;
	runner->due = (int64_t)time->due;
	runner->depth = (uint16_t)time->depth;
	runner->is_real_time = time->in_real_time;
	runner->has_leftovers = time->leftovers >> phase & 1;
	if (parts & OF_SETTINGS) {
		runner->budget = as_size(time->budget);
		runner->chain_extra = (int16_t)((int)time->chain_limit - SCHED_CHAIN_DEFAULT);
	}
	runner->has_watchers |= runner->budget || runner->root.overrun;
}

uint64_t sched__restore_queue(struct sched_queue *queue, const struct time_state *time,
			      unsigned parts)
{
	sched__end_taking(&queue->as.own);
	queue->now = (int64_t)time->pass_time;
	queue->seen = (int64_t)time->time;
	restore_root(queue, &time->game);
	restore_runner(&queue->as.own, SCHED_UPDATE, time, parts);
	sched__catch_up_with_source(queue);
	return (uint64_t)queue->seen - time->time;
}

static void restore_root_clock(struct sched_clock *root, sched_time now,
			       const struct saved_root *saved, sched_time pass[2])
{
	sched_time was = root->update.seen;

	set_root_time(root, now);
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++) {
		restore_root(queue_in(root, phase), saved);
		pass[phase] = (int64_t)saved->pass[phase];
	}
	sched__carry_clock(root, now - was);
	FOR_EACH_CLOCK(clock, root)
		if (clock != root)
			note_attached(clock);
}

/* What stops the game clock is outside the game, such as a menu, unless all is loaded. */
static void restore_game_pace(struct sched_loop *loop, const struct time_state *time, bool is_whole)
{
	struct sched_pace_ *pace = &loop->game.pace, was = *pace;
	struct clock_state clock = game_clock_of(time);

	set_pace(pace, time->paused ? IS_PAUSED : 0, &clock, loop->input);
	if (!is_whole) {
		pace->paused = was.paused;
		pace->holds = was.holds;
		sched__pace_apply(pace, loop->input);
	}
	refresh_motion(&loop->game);
}

void sched__restore_loop(struct sched_loop *loop, const struct time_state *time, unsigned parts)
{
	sched__loop_give_up(loop);
	restore_root_clock(&loop->game, (int64_t)time->time, &time->game, loop->game_pass);
	loop->game.update.now = loop->game.fixed.now = (int64_t)time->pass_time;
	if (parts & OF_REAL) {
		restore_root_clock(&loop->real, (int64_t)time->real_time, &time->real,
				   loop->real_pass);
	} else { /* a cooldown on the real clock still counts from the pass that was last */
		loop->real.update.restored = loop->real.fixed.restored = 0;
		loop->real_root[time->last_phase].since = loop->real_root[loop->last_phase].since;
	}
	for (unsigned phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++) {
		restore_runner(&loop->runner[phase], phase, time, parts);
		restore_root_pass(&loop->real_root[phase], &time->real);
	}
	loop->input = loop->began = (int64_t)time->input;
	restore_game_pace(loop, time, parts & OF_REAL);
	loop->later_input = (int64_t)time->later_input;
	loop->stepped = (int64_t)time->stepped;
	loop->loaded_debt = pace_time(&loop->game.pace, time_add(loop->input, loop->later_input)) -
			    loop->stepped;
	loop->lost = (int64_t)time->lost;
	loop->stepping = loop->was_loaded_in_frame = time->stepping;
	loop->last_phase = (uint8_t)time->last_phase;
	loop->taken_phase = (uint8_t)time->taken_phase;
	sched__loop_align(loop);
	if (!(parts & OF_LOOP_SETTINGS))
		return;
	loop->step = (int64_t)time->step;
	loop->cap = (int64_t)time->cap;
	sched_loop_set_limit(loop, as_size(time->limit));
	sched_loop_set_enabled(loop, time->enabled);
}

int sched_queue_load(struct sched_queue *queue, const void *buf, size_t size)
{
	struct time_state time = { 0 };
	int err;

	if (!stands_alone(queue) || !buf)
		return -EINVAL;
	err = is_calling_back(&queue->as.own) ? -EBUSY : sched__read_time('Q', buf, size, &time);
	if (err || queue->count)
		return err ? err : -ENOTEMPTY;
	sched__restore_queue(queue, &time, QUEUE_RECORD);
	return record_size(buf);
}

static bool has_nodes(const struct sched_clock *root)
{
	FOR_EACH_CLOCK(clock, root)
		if (clock->update.count || clock->fixed.count)
			return true;
	return false;
}

static int load_loop(struct sched_loop *loop, const void *buf, size_t size, unsigned parts)
{
	struct time_state time = { 0 };
	int err;

	if (!is_loop(loop) || !buf)
		return -EINVAL;
	err = loop_is_calling_back(loop) ? -EBUSY : sched__read_time('L', buf, size, &time);
	if (err)
		return err;
	if (sched_loop_count(loop) && ((parts & OF_REAL) || has_nodes(&loop->game)))
		return -ENOTEMPTY;
	sched__restore_loop(loop, &time, parts);
	return record_size(buf);
}

int sched_loop_load(struct sched_loop *loop, const void *buf, size_t size)
{
	return load_loop(loop, buf, size, LOOP_RECORD);
}

int sched_loop_load_game(struct sched_loop *loop, const void *buf, size_t size)
{
	return load_loop(loop, buf, size, GAME_TIME);
}
