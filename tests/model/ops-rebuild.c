/* The step that saves the whole world, throws it away, and goes on in a loaded one. */
#include "driver.h"

#include <stdlib.h>
#include <string.h>

struct item {
	struct m_crew crew;
	struct bytes record;
	uint64_t digest;
};

struct save {
	struct dice dice;
	struct slot times[ALONE + 1];
	int count;
	struct item item[];
};

/* Takes some of the parts that no crew has yet.  It may come out empty. */
static struct m_crew next_crew(int left[KINDS], struct dice *dice)
{
	struct m_crew crew = { .roles = any_roles(dice), .count = 1 };

	if (roll(dice, 2))
		crew.count +=
			(int)roll(dice, roll(dice, 2) ? MAX_OBJECTS : 1 + (uint64_t)m.nodes / 3);
	fit_crew(&crew, left);
	for (enum sched_kind kind = SCHED_KIND_NODE; kind <= SCHED_KIND_CLOCK; kind++) {
		crew.first[kind] = m_supply(kind) - left[kind];
		left[kind] -= crew.count * m_roles_of_kind(crew.roles, kind);
	}
	return crew;
}

static void mark_kept_pasts(const struct m_crew *crew)
{
	for (int place = 0; place < crew->count * ROLES; place++) {
		int id = m_member(crew, place);

		if (m_kind_at(place) == SCHED_KIND_NODE && id != NOBODY)
			m.node[id].marked = m_saves_past(crew, &m.node[id]);
	}
}

/* Every part is in one object or array, which reaches the others through the directory. */
static void save_world(struct save *save)
{
	int left[KINDS] = { 0 };

	for (enum sched_kind kind = SCHED_KIND_NODE; kind <= SCHED_KIND_CLOCK; kind++)
		left[kind] = m_supply(kind);
	save_times(save->times);
	save->count = 0;
	while (left[SCHED_KIND_NODE] || left[SCHED_KIND_OWNER] || left[SCHED_KIND_CLOCK]) {
		struct m_crew crew = next_crew(left, &save->dice);
		struct stage stage;

		if (!crew.roles)
			continue;
		mark_kept_pasts(&crew);
		enter_stage(&stage, &crew, FULL_DIRECTORY);
		save->item[save->count++] =
			(struct item){ crew, record_of(&stage, roll(&save->dice, 3)),
				       digest_of(&stage) };
		leave_stage(&stage);
	}
}

/* The clocks hang right under their roots and the nodes have no owners, for the loads to put right.
 */
static void remake_world(void)
{
	sched_loop_recover(w.loop);
	sched_loop_set_tracer(w.loop, NULL);
	sched_loop_fini(w.loop);
	free(w.loop);
	for (int i = 0; i < ALONE; i++)
		free(w.alone[i]);
	make_loop();
	for (int i = ROOTS; i < m.clocks; i++) {
		free_clock(w.clock[i]);
		w.clock[i] = raw_clock(i);
		SAME(sched_clock_init(w.clock[i], w.clock[m_root_id(&m.clock[i])]), 0);
	}
	for (int i = 0; i < OWNERS; i++) {
		free_owner(w.owner[i]);
		make_owner(i);
	}
	for (int i = 0; i < m.nodes; i++) {
		free_node(w.node[i]);
		make_node(i, m.node[i].silent);
	}
}

/* The first to be loaded has nothing on its clocks yet, so they may be zero-filled. */
static void blank_clocks(const struct stage *stage)
{
	for (struct actor *a = stage->actor; a < stage->actor + stage->crew.count; a++) {
		SAME(sched_object_fini(a, stage->parts), 0);
		memset(a->clock, 0, sizeof(a->clock));
	}
}

static void load_shuffled(struct save *save, bool is_new)
{
	for (int done = 0; done < save->count; done++) {
		struct item *next =
			&save->item[done + (int)roll(&save->dice, (uint64_t)(save->count - done))];
		struct item item = *next;
		struct stage stage;

		*next = save->item[done];
		save->item[done] = item;
		enter_stage(&stage, &item.crew, FULL_DIRECTORY);
		if (is_new && !done)
			blank_clocks(&stage);
		SAME(load_stage(&stage, roll(&save->dice, 2), w.loop, item.record, 0),
		     item.record.size);
		leave_stage(&stage);
	}
}

/* A load adds the real time that is still to add. */
static wide jump_of(const struct m_queue *q)
{
	return q->clock && m_root_id(q->clock) == REAL ? m.loop.later[REAL] : 0;
}

/*
 * Loaded before its owner, a frozen node thaws for a moment, and so its end could saturate.  Loaded
 * before its clock, one that is some 400 years overdue is moved, and a woken one thaws and does not
 * freeze again until a pass comes to it.  A second round mends all three.
 */
static bool order_matters(void)
{
	EACH_NODE(n) {
		if (n->woken && n->frozen)
			return true;
		if (!n->pending || n->by_ticks || n->end == NEVER)
			continue;
		if (n->frozen ? n->end + jump_of(n->queue) + m_now(n->queue) >= NEVER
			      : (wide)n->end - m_now(n->queue) < -NEVER)
			return true;
	}
	return false;
}

/* A load over a pending stun thaws its owner's nodes for a moment, even in a second round. */
static bool has_stun(void)
{
	for (int id = 0; id < OWNERS; id++)
		if (m.owner[id].stuns)
			return true;
	return false;
}

static bool real_end_saturates(void)
{
	EACH_NODE(n)
		if (n->pending && n->end != NEVER && n->end + jump_of(n->queue) >= NEVER)
			return true;
	return false;
}

/* A record has how long ago an endless repeater was last due, and that saturates at 414 years. */
static bool last_run_saturates(void)
{
	EACH_NODE(n)
		if (n->pending && !n->frozen && m_has_past(n) && n->end == NEVER &&
		    (wide)n->due - m_now(n->queue) < -NEVER)
			return true;
	return false;
}

static void compare_with_save(const struct save *save)
{
	struct slot again[ALONE + 1];

	save_times(again);
	for (int i = 0; i <= ALONE; i++)
		SAME(memcmp(again[i].bytes, save->times[i].bytes, (size_t)again[i].size), 0);
	for (const struct item *item = save->item; item < save->item + save->count; item++) {
		struct stage stage;

		enter_stage(&stage, &item->crew, FULL_DIRECTORY);
		SAME(digest_of(&stage), item->digest);
		leave_stage(&stage);
	}
}

/* The model loads nothing here: it goes on as it was, and the new world must keep up with it. */
void load_world(void)
{
	struct save *save = w.save;
	/* Once loaded, a single step moves no stopped clock. */
	bool changes = m.single || real_end_saturates();

	remake_world();
	for (int target = 0; target <= ALONE; target++)
		SAME(load_record(&save->times[target], target, false), save->times[target].size);
	load_shuffled(save, true);
	if (order_matters() || !roll(&save->dice, 8))
		load_shuffled(save, false);
	m_forget_unsaved();
	free_unlent_calendars();
	if (!changes)
		compare_with_save(save);
	tally.worlds++;
	tally.loaded_passes += m_loop_broken();
	for (int i = 0; i < save->count; i++)
		free(save->item[i].record.start);
	free(save);
	w.save = NULL;
	w.left = 0;
	w.retraced = true;
}

/* A callback that saves is then left for good, and the loaded world finishes its pass. */
void do_rebuild(const struct step *s)
{
	size_t parts = OWNERS + (size_t)m.clocks + (size_t)m.nodes;

	if (!drop_sources() || (order_matters() && has_stun()) || last_run_saturates())
		return;
	w.save = allocate(sizeof(*w.save) + sizeof(struct item) * parts);
	w.save->dice = dice_for(s);
	save_world(w.save);
	if (w.call) {
		tally.applied[s->op][true]++;
		fail(true);
	}
	load_world();
}
