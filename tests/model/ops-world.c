/* Steps that save, restore and digest a world.  Its objects are the boxes, where they lie. */
#include "driver.h"

#include <stdlib.h>
#include <string.h>

enum { GROUPS = 4 };

struct saved_world {
	struct bytes record;
	uint64_t digest;
	bool in_single_step; /* in which a stopped clock runs, as it does not after a restore */
	uint8_t group[MAX_NODES];
	struct m_world_record *model;
};

/* The arguments of a call. */
struct listing {
	struct sched_world world;
	struct sched_group group[GROUPS];
	int id[NEW_GROUP + 1][MAX_NODES];
};

static const struct sched_part node_parts[] = { SCHED_PART(struct node_box, node, 1),
						SCHED_PARTS_END };
static const struct sched_part owner_parts[] = { SCHED_PART(struct owner_box, owner, 1),
						 SCHED_PARTS_END };
static const struct sched_part clock_parts[] = { SCHED_PART(struct clock_box, clock, 1),
						 SCHED_PARTS_END };
static const struct sched_callback callbacks[] = { SCHED_CALLBACK(on_run, 7), SCHED_CALLBACKS_END };

static void *node_at(const struct sched_group *group, size_t index)
{
	const int *id = group->objects;

	return sched_container_of(w.node[id[index]], struct node_box, node);
}

static void *owner_at(const struct sched_group *group, size_t index)
{
	(void)group;
	return sched_container_of(w.owner[index], struct owner_box, owner);
}

static void *clock_at(const struct sched_group *group, size_t index)
{
	(void)group;
	return sched_container_of(w.clock[ROOTS + index], struct clock_box, clock);
}

static bool excuse(const struct sched_world *world, const struct sched_node *node)
{
	(void)world;
	agree("only a pending node needs an excuse", m.node[id_of(node)].pending, true);
	return true;
}

static struct sched_group group_of_nodes(const struct m_world *model, enum m_group number, int *id)
{
	struct sched_group group = { number, node_parts, id, 0, node_at };

	for (int i = 0; i < m.nodes; i++)
		if (model->group[i] == number)
			id[group.count++] = i;
	return group;
}

/* Groups are matched by number, so they come in any order.  The next call overwrites the result. */
static const struct sched_world *world_for(const struct m_world *model, struct dice *dice)
{
	static struct listing list;
	struct sched_group *group = list.group;
	size_t count = 0;

	group[count++] = (struct sched_group){ 8, owner_parts, NULL, OWNERS, owner_at };
	group[count++] = group_of_nodes(model, OLD_GROUP, list.id[OLD_GROUP]);
	if (model->has_new_group)
		group[count++] = group_of_nodes(model, NEW_GROUP, list.id[NEW_GROUP]);
	if (model->top->clock)
		group[count++] = (struct sched_group){ 9, clock_parts, NULL,
						       (size_t)m.clocks - ROOTS, clock_at };
	for (size_t i = 1; i < count; i++) {
		size_t other = (size_t)roll(dice, i + 1);
		struct sched_group moved = group[i];

		group[i] = group[other];
		group[other] = moved;
	}
	list.world = (struct sched_world){
		.loop = model->top->clock ? w.loop : NULL,
		.queue = model->top->clock ? NULL : w.alone[target_of(model->top)],
		.groups = group,
		.group_count = count,
		.callbacks = model->has_callbacks ? callbacks : NULL,
		.unsaved = model->excuses ? excuse : NULL,
		.flags = model->keeps_settings ? SCHED_LOAD_KEEP_SETTINGS : 0,
	};
	return &list.world;
}

/* Mostly one that can be saved.  A queue's never lists a node of the loop. */
static struct m_world any_world(const struct step *s, uint8_t *group, struct dice *dice)
{
	struct m_world world = { .top = M_QUEUE(s)->clock ? M_LOOP : M_QUEUE(s), .group = group };
	bool is_careless = !roll(dice, 6);

	world.has_new_group = roll(dice, 4);
	world.has_callbacks = roll(dice, 16);
	world.excuses = roll(dice, 2);
	EACH_NODE(n) {
		bool may_omit =
			is_careless || world.excuses || !n->pending || !m_in_game(&world, n->queue);

		group[n - m.node] =
			(may_omit || world.has_new_group) && !roll(dice, 4) ? NEW_GROUP : OLD_GROUP;
		if ((may_omit && !roll(dice, 8)) ||
		    (n->pending && target_of(n->queue) != target_of(world.top) &&
		     (!is_careless || n->queue->clock)))
			group[n - m.node] = UNLISTED;
	}
	return world;
}

/* Returns whether the world can be saved.  If not, every call must say so. */
static bool is_whole(const struct m_world *model, const struct sched_world *world)
{
	const struct sched_node *culprit = sched_world_unlisted(world);
	int error = m_world_refusal(model);
	unsigned char room[1];
	uint64_t digest;

	SAME(culprit && m_spoils_save(model, &m.node[id_of(culprit)]), error != 0);
	SAME(!culprit, !error);
	SAME(sched_world_digest(world, &digest), error);
	SAME(sched_world_save(world, room, sizeof(room)), error ? error : -ENOBUFS);
	tally.spoilt_worlds += error != 0;
	return !error;
}

static uint64_t digest_of_world(const struct m_world *model, struct dice *dice)
{
	uint64_t digest = 0;

	SAME(sched_world_digest(world_for(model, dice), &digest), 0);
	return digest;
}

static struct bytes record_of_world(const struct sched_world *world)
{
	long room = sched_world_save(world, NULL, 0), size;
	unsigned char *start;

	SAME(room > 0, true);
	start = allocate((size_t)room);
	size = sched_world_save(world, start, (size_t)room);
	SAME(size, most(least(size, room), 1));
	SAME(sched_record_check(start, (size_t)size), size);
	return (struct bytes){ start, (size_t)size };
}

void free_saved_world(struct saved_world *saved)
{
	if (!saved)
		return;
	free(saved->record.start);
	free(saved->model);
	free(saved);
}

void do_world_save(const struct step *s)
{
	struct saved_world *saved;
	struct dice dice = dice_for(s);
	struct m_world model;

	if (!drop_sources())
		return;
	saved = malloc(sizeof(*saved));
	agree("there is memory for a world", !saved, false);
	model = any_world(s, saved->group, &dice);
	if (!is_whole(&model, world_for(&model, &dice))) {
		free(saved);
		return;
	}
	saved->record = record_of_world(world_for(&model, &dice));
	saved->digest = digest_of_world(&model, &dice);
	saved->in_single_step = m.single;
	saved->model =
		allocate(sizeof(*saved->model) + sizeof(struct m_saved_node) * (size_t)m.nodes);
	m_world_save(&model, saved->model);
	free_saved_world(w.saved_world);
	w.saved_world = saved;
}

/* What a restore does to a pass of another loop or queue is left open. */
static bool another_is_in_pass(int target)
{
	for (int id = 0; id < RUNNERS; id++)
		if (least(id, ALONE) != target && (m.runner[id].busy || m.runner[id].open))
			return true;
	return false;
}

static bool is_saved_as_real(const struct m_world_record *record, const struct m_clock *c)
{
	while (c && !m_is_root(c))
		c = record->parent[c - m.clock];
	return c == &m.clock[REAL];
}

/* So is what becomes of a real timer that is in no group, if its clock goes to another root. */
static void clear_the_way(const struct m_world *model, const struct m_world_record *record)
{
	bool roots_change = false;

	EACH_NESTED(c)
		roots_change |= (m_root_id(c) == REAL) != is_saved_as_real(record, c);
	EACH_NODE(n)
		if (roots_change && n->pending && !m_lists(model, n) && n->queue->clock &&
		    n->queue->clock->parent && m_is_wall_time(n->queue))
			do_cancel(&(struct step){ .node = (int)(n - m.node) });
}

/* A digest has the settings, which a restore leaves as they are. */
static bool has_settings_of(const struct m_world *model, const struct m_record *time)
{
	const struct m_runner *r = model->top->runner;

	if (r->budget != time->runner[0].budget || r->chain_limit != time->runner[0].chain_limit)
		return false;
	if (!model->top->clock)
		return !model->top->sourced;
	return !m.sourced && m.loop.step == time->loop.step && m.loop.cap == time->loop.cap &&
	       m.loop.limit == time->loop.limit && m.loop.disabled == time->loop.disabled &&
	       !m.clock[GAME].pace.rate.num == !time->pace.rate.num;
}

/* A stun that is in no group may have come or gone. */
static bool is_same_game(const struct m_world *model, const struct m_world_record *record)
{
	EACH_NODE(n)
		if (!m_lists(model, n) && (n->stuns || record->node[n - m.node].node.stuns))
			return false;
	return model->has_new_group == record->world.has_new_group && model->has_callbacks &&
	       !model->keeps_settings && has_settings_of(model, &record->time);
}

/* Perhaps into a patched game, or into another queue. */
static struct m_world patched(const struct step *s, struct m_world model, struct dice *dice)
{
	if (!roll(dice, 8))
		model.top = M_QUEUE(s)->clock ? M_LOOP : M_QUEUE(s);
	if (!roll(dice, 4))
		model.has_new_group = !model.has_new_group;
	model.has_callbacks = roll(dice, 16);
	model.keeps_settings = !roll(dice, 4);
	return model;
}

void do_world_restore(const struct step *s)
{
	const struct saved_world *saved = w.saved_world;
	struct dice dice = dice_for(s);
	struct m_world model;
	int error;

	if (!saved) {
		do_world_save(s);
		return;
	}
	model = patched(s, saved->model->world, &dice);
	if (another_is_in_pass(target_of(model.top)))
		return;
	have_sources_read();
	error = m_restore_refusal(&model, saved->model);
	if (model.top->clock && error != -EBUSY && error != -ENOMSG)
		clear_the_way(&model, saved->model);
	SAME(sched_world_restore(world_for(&model, &dice), saved->record.start, saved->record.size),
	     error ? error : (long)saved->record.size);
	if (error)
		return;
	m_world_restore(&model, saved->model, w.source[target_of(model.top)].time);
	free_unlent_calendars();
	w.retraced = true;
	tally.restores[model.top->clock != NULL]++;
	do_check(&(struct step){ .queue = (int)(model.top - m.queue) });
	if (saved->in_single_step || !is_same_game(&model, saved->model))
		return;
	tally.same_digests++;
	SAME(digest_of_world(&model, &dice), saved->digest);
}

/* A digest is blind to where a node lies and to the real clock.  It sees a game timer go. */
void do_world_digest(const struct step *s)
{
	static uint8_t group[MAX_NODES];
	struct dice dice = dice_for(s);
	struct m_world model = any_world(s, group, &dice);
	struct m_node *n = M_NODE(s);
	uint64_t before;

	have_sources_read();
	if (!is_whole(&model, world_for(&model, &dice)))
		return;
	before = digest_of_world(&model, &dice);
	do_move_node(s);
	if (model.top->clock && !n->pending && !m_has_past(n))
		do_after(&(struct step){ .node = s->node, .queue = ALONE + 2 * REAL, .x = s->x });
	SAME(digest_of_world(&model, &dice), before);
	if (!n->pending || !m_lists(&model, n) || !m_in_game(&model, n->queue))
		return;
	do_cancel(s);
	SAME(digest_of_world(&model, &dice) != before, true);
}
