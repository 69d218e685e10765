/* Steps that save and load the time of the loop or of a standalone queue. */
#include "driver.h"

#define BUFFER(slot) (slot)->bytes, sizeof((slot)->bytes)
#define RECORD(slot) (slot)->bytes, (size_t)(slot)->size

/* A source is not saved, and what it adds to a record's times is left open. */
static bool has_source(int target)
{
	return target < ALONE ? m.queue[target].sourced : m.sourced;
}

static void save_time(struct slot *slot, int target)
{
	slot->size = target < ALONE ? sched_queue_save(w.alone[target], BUFFER(slot))
				    : sched_loop_save(w.loop, BUFFER(slot));
	slot->model = target < ALONE ? m_queue_save(&m.queue[target]) : m_loop_save();
	SAME(slot->size > 0 && slot->size <= SCHED_RECORD_MAX, true);
}

/* Returns false if a source is in the way. */
bool save_times(struct slot slot[ALONE + 1])
{
	for (int target = 0; target <= ALONE; target++) {
		if (has_source(target))
			return false;
		save_time(&slot[target], target);
	}
	return true;
}

int load_record(const struct slot *slot, int target, bool game_alone)
{
	if (target < ALONE)
		return sched_queue_load(w.alone[target], RECORD(slot));
	return (game_alone ? sched_loop_load_game : sched_loop_load)(w.loop, RECORD(slot));
}

void load_time(const struct slot *slot, int target, bool game_alone)
{
	int error = target < ALONE ? m_queue_load(&m.queue[target], &slot->model)
				   : m_loop_load(&slot->model, game_alone);

	SAME(load_record(slot, target, game_alone), error ? error : slot->size);
	w.retraced |= !error; /* a take that is loaded has no run open in the trace */
}

void do_save(const struct step *s)
{
	struct slot *slot = &w.slot[s->other % SLOTS];

	have_source_read(ALONE);
	if (M_QUEUE(s)->clock)
		SAME(sched_queue_save(QUEUE(s), BUFFER(slot)), -EINVAL);
	if (!has_source(target_of(M_QUEUE(s))))
		save_time(slot, target_of(M_QUEUE(s)));
}

/* Mostly into something of the record's kind, since any other is refused. */
void do_load(const struct step *s)
{
	const struct slot *slot = &w.slot[s->other % SLOTS];
	int target = slot->model.kind == LOOP_RECORD ? ALONE : s->queue % ALONE;

	if (s->other % 11 == 10)
		target = target_of(M_QUEUE(s));
	if (!slot->size || has_source(target))
		return;
	have_source_read(ALONE);
	if (M_QUEUE(s)->clock)
		SAME(sched_queue_load(QUEUE(s), RECORD(slot)), -EINVAL);
	load_time(slot, target, false);
}

/* Any slot that holds a loop will do.  Mostly the game's timers are cancelled first, as is due. */
void do_load_game(const struct step *s)
{
	const struct slot *slot = &w.slot[s->other % SLOTS];

	for (int i = 0; i < SLOTS && s->other % 11; i++)
		if (w.slot[i].model.kind == LOOP_RECORD)
			slot = &w.slot[i];
	if (m.sourced)
		return;
	if (!slot->size) {
		save_time(&w.slot[s->other % SLOTS], ALONE);
		return;
	}
	for (struct step each = { .queue = ALONE }; each.queue < m.queues && s->other % 3;
	     each.queue++)
		if (m_under(M_CLOCK(&each), &m.clock[GAME]))
			do_clear(&each);
	load_time(slot, ALONE, true);
}
