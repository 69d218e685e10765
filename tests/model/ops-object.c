/* Steps that save, load and digest a few objects in a running game. */
#include "driver.h"

#include <stdlib.h>
#include <string.h>

/* Those of one step.  It has more to choose than it has operands. */
struct dice dice_for(const struct step *s)
{
	return (struct dice){ .seed = (uint64_t)s->x +
				      (uint64_t)((s->node * MAX_QUEUES + s->queue) * 240L +
						 s->other) };
}

static bool one_in(struct dice *dice, uint64_t times)
{
	return !roll(dice, times);
}

/* Often all that fits, and often one part alone. */
unsigned any_roles(struct dice *dice)
{
	if (one_in(dice, 4))
		return 1U << roll(dice, SECOND_OF_PAIR);
	return one_in(dice, 2) ? ALL_ROLES : (unsigned)roll(dice, ALL_ROLES + 1);
}

static void fit_to_world(struct m_crew *crew)
{
	int supply[KINDS] = { 0 };

	for (int role = 0; role < ROLES; role++)
		supply[m_kind_at(role)] = m_supply(m_kind_at(role));
	fit_crew(crew, supply);
}

static void choose_members(struct m_crew *crew, const struct step *s, struct dice *dice)
{
	crew->first[SCHED_KIND_NODE] = s->node;
	crew->first[SCHED_KIND_OWNER] = (int)roll(dice, OWNERS);
	crew->first[SCHED_KIND_CLOCK] = (int)most(CLOCK_ID(s) - ROOTS, 0);
}

static struct m_crew any_crew(const struct step *s, struct dice *dice)
{
	struct m_crew crew = { .roles = any_roles(dice) };

	crew.count = one_in(dice, 2) ? 1 : 1 + (int)roll(dice, MAX_OBJECTS);
	choose_members(&crew, s, dice);
	fit_to_world(&crew);
	if (!crew.roles)
		crew.roles = 1U << OWNER_ROLE;
	return crew;
}

static struct m_directory any_directory(struct dice *dice)
{
	if (one_in(dice, 8))
		return (struct m_directory){ 0 };
	if (one_in(dice, 8))
		return (struct m_directory){ .knows = (unsigned)roll(dice, 1U << KINDS) };
	return FULL_DIRECTORY;
}

static void refused(long got, int error)
{
	SAME(got, error);
	count_refusal(error);
}

static bool has_member(const struct m_crew *crew, enum sched_kind kind, bool (*test)(int id))
{
	for (int place = 0; place < crew->count * ROLES; place++)
		if (m_kind_at(place) == kind && m_member(crew, place) != NOBODY &&
		    test(m_member(crew, place)))
			return true;
	return false;
}

static bool is_pending(int id)
{
	return m.node[id].pending;
}

static bool is_attached(int id)
{
	return m.clock[id].parent;
}

/* Only in a game that is being restored may a load take copied bytes for ones that are done with.
 */
static bool is_under_way(void)
{
	bool has_parts = m_count(M_LOOP) || m_count(m_queue_of(m.clock, SCHED_FIXED));

	EACH_NESTED(c)
		has_parts |= c->parent == m.clock;
	return has_parts && !m_root_of(M_LOOP)->restoring;
}

static void misuse_copy(const struct stage *stage, bool as_object, struct bytes record)
{
	size_t size = sizeof(struct actor) * (size_t)stage->crew.count;
	struct stage copy = *stage;

	copy.actor = memcpy(allocate(size), stage->actor, size);
	refused(load_stage(&copy, as_object, w.loop, record, 0), -EFAULT);
	free(copy.actor);
}

/* None of these may change anything, so the model hears of none. */
static void misuse(const struct stage *stage, bool as_object, struct bytes record,
		   struct dice *dice)
{
	static struct sched_loop other = SCHED_LOOP_INIT(other);
	struct bytes cut = { record.start, roll(dice, record.size) };
	unsigned char bit = (unsigned char)(1U << roll(dice, 8));

	refused(save_stage(stage, as_object, cut.start, cut.size), -ENOBUFS);
	if (m_loop_busy())
		return;
	refused(load_stage(stage, as_object, w.loop, cut, 0), -EMSGSIZE);
	record.start[cut.size] ^= bit;
	refused(load_stage(stage, as_object, w.loop, record, 0), -EBADMSG);
	record.start[cut.size] ^= bit;
	refused(load_stage(stage, false, w.loop, record, 2U << roll(dice, 31)), -EINVAL);
	refused(sched_loop_load(w.loop, record.start, record.size), -ENOMSG);
	for (int id = 0; id < ALONE; id++)
		if (m_busy(&m.queue[id]))
			return;
	if (has_member(&stage->crew, SCHED_KIND_CLOCK, is_attached))
		refused(load_stage(stage, as_object, &other, record, 0), -EXDEV);
	if (has_member(&stage->crew, SCHED_KIND_NODE, is_pending) && is_under_way())
		misuse_copy(stage, as_object, record);
}

static void save_unnamed(const struct stage *stage, bool as_object, int error)
{
	unsigned char room[4096];
	uint64_t digest;

	refused(save_stage(stage, as_object, room, sizeof(room)), error);
	SAME(digest_stage(stage, &digest), error);
}

/* With the loop and the queues of the same moment, for do_restore(). */
void do_save_objects(const struct step *s)
{
	struct snapshot *snapshot = &w.snapshot[s->other % SNAPSHOTS];
	struct dice dice = dice_for(s);
	struct m_crew crew = any_crew(s, &dice);
	bool as_object = !one_in(&dice, 3);
	struct m_objects model;
	struct stage stage;
	int error;

	enter_stage(&stage, &crew, any_directory(&dice));
	error = m_objects_save(&crew, &stage.model, &model);
	if (error) {
		save_unnamed(&stage, as_object, error);
	} else {
		free(snapshot->record.start);
		snapshot->record = record_of(&stage, as_object);
		snapshot->model = model;
		snapshot->can_restore = save_times(snapshot->times);
		tally.saves[w.call != NULL]++;
		if (one_in(&dice, 8))
			misuse(&stage, as_object, snapshot->record, &dice);
	}
	leave_stage(&stage);
}

static void ask_members(const struct m_crew *crew)
{
	for (int place = 0; place < crew->count * ROLES; place++) {
		int id = m_member(crew, place);

		if (id == NOBODY)
			continue;
		if (m_kind_at(place) == SCHED_KIND_NODE)
			do_ask_node(&(struct step){ .node = id });
		else if (m_kind_at(place) == SCHED_KIND_OWNER)
			do_ask_owner(&(struct step){ .other = id });
		else
			do_ask_clock(&(struct step){ .queue = ALONE + 2 * id });
	}
}

static void count_load(const struct m_load *load, const struct stage *stage)
{
	tally.loads[load->crew.count > 1]++;
	tally.loads_in_callbacks += w.call != NULL;
	tally.kept_settings += load->keeps_settings;
	tally.patched += stage->dropped != 0;
	tally.kept_turns += (uint64_t)load->kept_turns;
	tally.new_turns += (uint64_t)load->new_turns;
}

static void load_objects(struct m_load *load, struct bytes record, bool as_object)
{
	unsigned lost = load->record->crew.roles & ~load->crew.roles;
	struct stage stage;
	long got;

	m_plan_load(load);
	if (!load->errors && !m_can_follow(load))
		return;
	enter_stage(&stage, &load->crew, load->directory);
	got = load_stage(&stage, as_object, load->without_loop ? NULL : w.loop, record,
			 load->keeps_settings ? SCHED_LOAD_KEEP_SETTINGS : 0);
	leave_stage(&stage);
	tally.load_attempts++;
	agree("the dropped parts", stage.dropped, got > 0 && stage.directory ? lost : 0);
	if (load->errors) { /* which of them it gives is left open */
		refused(got, m_may_give(load, got) ? (int)got : load->error[0]);
	} else {
		SAME(got, record.size);
		m_carry_out(load);
		free_unlent_calendars();
		count_load(load, &stage);
	}
	ask_members(&load->crew);
}

/* Into the objects that were saved or into others, perhaps of a patched game, or in another zone.
 */
void do_load_objects(const struct step *s)
{
	const struct snapshot *snapshot = &w.snapshot[s->other % SNAPSHOTS];
	struct m_load load = { .record = &snapshot->model, .crew = snapshot->model.crew };
	struct dice dice = dice_for(s);

	if (!snapshot->record.start) {
		do_save_objects(s);
		return;
	}
	if (one_in(&dice, 2))
		choose_members(&load.crew, s, &dice);
	if (one_in(&dice, 4))
		load.crew.roles = any_roles(&dice);
	if (one_in(&dice, 32))
		load.crew.count = 1 + (int)roll(&dice, MAX_OBJECTS);
	fit_to_world(&load.crew);
	if (!load.crew.roles)
		return;
	load.directory = any_directory(&dice);
	load.directory.shift = one_in(&dice, 4) ? (int)roll(&dice, MAX_CLOCKS) : 0;
	load.keeps_settings = one_in(&dice, 4);
	load.without_loop = one_in(&dice, m_loop_busy() ? 2 : 8);
	load_objects(&load, snapshot->record, one_in(&dice, 2));
}

/* Loads time and then objects, in the game as it now is.  Some timers are not in the save. */
void do_restore(const struct step *s)
{
	const struct snapshot *snapshot = &w.snapshot[s->other % SNAPSHOTS];
	struct m_load load = { .record = &snapshot->model,
			       .crew = snapshot->model.crew,
			       .directory = FULL_DIRECTORY };
	struct dice dice = dice_for(s);
	bool game_alone = one_in(&dice, 2);

	if (!snapshot->can_restore || !drop_sources()) {
		do_save_objects(s);
		return;
	}
	for (int root = GAME; root <= (game_alone ? GAME : REAL); root++)
		do_clock_fini(&(struct step){ .queue = ALONE + 2 * root });
	load_time(&snapshot->times[ALONE], ALONE, game_alone);
	for (int id = 0; id < ALONE; id++) {
		do_clear(&(struct step){ .queue = id });
		load_time(&snapshot->times[id], id, false);
	}
	for (int id = ROOTS; id < m.clocks; id++)
		if (!m.clock[id].parent && !one_in(&dice, 8))
			do_set_parent(&(struct step){ .queue = ALONE + 2 * id,
						      .other = (int)roll(&dice, (uint64_t)id) });
	load.keeps_settings = one_in(&dice, 4);
	load_objects(&load, snapshot->record, one_in(&dice, 2));
}

static uint64_t digest_in_order(const struct m_crew *crew, int first_role)
{
	struct stage stage;
	uint64_t digest;

	enter_stage(&stage, crew, FULL_DIRECTORY);
	list_parts(&stage, first_role);
	digest = digest_of(&stage);
	leave_stage(&stage);
	return digest;
}

/*
 * A digest is blind to where a node lies, to the order of the list and to arming order.  It sees a
 * node's priority, and that it is gone.
 */
void do_digest(const struct step *s)
{
	struct dice dice = dice_for(s);
	struct m_crew crew = any_crew(s, &dice);
	struct m_node *n = M_NODE(s);
	uint64_t before;

	if (!n->pending || !m_roles_of_kind(crew.roles, SCHED_KIND_NODE))
		return;
	/* Any edit shows a woken node that its clock has stopped. */
	SAME(sched_node_set_priority(NODE(s), n->priority), 0);
	m_match_pauses(n);
	before = digest_in_order(&crew, 0);
	do_move_node(s);
	SAME(sched_node_set_priority(NODE(s), n->priority ^ 1), 0);
	SAME(digest_in_order(&crew, 0) != before, true);
	SAME(sched_node_set_priority(NODE(s), n->priority), 0);
	do_set_queue(&(struct step){ .node = s->node, .queue = (int)(n->queue - m.queue) });
	SAME(digest_in_order(&crew, s->other), before);
	do_cancel(s);
	SAME(digest_in_order(&crew, 0) != before, true);
}
