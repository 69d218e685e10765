/*
 * The library's side of a crew.  Each part has an allocation of its own, so for one call the parts
 * are moved into an array of actors, and then back to where they were.
 */
#include "driver.h"

#include <stdlib.h>
#include <string.h>

/* Of a directory.  Every byte of an id counts. */
#define FIRST_ID UINT64_C(0xfedcba9876543210)

/* By role.  A list that has the last role has the last two as one array. */
static const struct sched_part rows[ROLES] = {
	SCHED_PART(struct actor, clock[0], 1), SCHED_PART(struct actor, clock[1], 2),
	SCHED_PART(struct actor, owner, 3),    SCHED_PART(struct actor, node, 4),
	SCHED_PART(struct actor, pair[0], 5),  SCHED_PART_ARRAY(struct actor, pair, 5),
};

static void *part_at(const struct stage *stage, int place)
{
	struct actor *actor = &stage->actor[place / ROLES];
	void *parts[ROLES] = { &actor->clock[0], &actor->clock[1], &actor->owner,
			       &actor->node,	 &actor->pair[0],  &actor->pair[1] };

	return parts[place % ROLES];
}

void list_parts(struct stage *stage, int first_role)
{
	unsigned roles = stage->crew.roles;
	int count = 0;

	if (roles & 1U << SECOND_OF_PAIR)
		roles &= ~(1U << FIRST_OF_PAIR);
	for (int role = first_role; role < first_role + ROLES; role++)
		if (roles & 1U << role % ROLES)
			stage->parts[count++] = rows[role % ROLES];
	stage->parts[count] = (struct sched_part)SCHED_PARTS_END;
}

void fit_crew(struct m_crew *crew, const int supply[KINDS])
{
	unsigned wanted = crew->roles;

	crew->roles = 0;
	for (int role = 0; role < ROLES; role++) {
		enum sched_kind kind = m_kind_at(role);

		if (role == SECOND_OF_PAIR && !(crew->roles & 1U << FIRST_OF_PAIR))
			continue;
		if (crew->count * (m_roles_of_kind(crew->roles, kind) + 1) <= supply[kind])
			crew->roles |= wanted & 1U << role;
	}
}

static void *thing_with_id(enum sched_kind kind, int id)
{
	if (kind == SCHED_KIND_QUEUE)
		return queue_at(id);
	return kind == SCHED_KIND_CLOCK ? (void *)w.clock[id] : (void *)w.owner[id];
}

static bool name(struct sched_directory *directory, enum sched_kind kind, const void *thing,
		 uint64_t *id)
{
	const struct stage *stage = sched_container_of(directory, struct stage, hooks);
	int count = kind == SCHED_KIND_CLOCK ? m.clocks : kind == SCHED_KIND_OWNER ? OWNERS : ALONE;
	int found = kind == SCHED_KIND_CLOCK ? ROOTS : 0;

	while (found < count && thing_with_id(kind, found) != thing)
		found++;
	agree("a directory is asked about a thing that exists, and no root", found < count, true);
	*id = (uint64_t)found + FIRST_ID;
	return m_knows(&stage->model, kind);
}

static void *find(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	const struct stage *stage = sched_container_of(directory, struct stage, hooks);
	int found;

	agree("a directory is asked for an id that it gave", id - FIRST_ID < MAX_CLOCKS, true);
	found = m_find(&stage->model, kind, (int)(id - FIRST_ID));
	return found == NOBODY ? NULL : thing_with_id(kind, found);
}

static void dropped(struct sched_directory *directory, enum sched_kind kind, uint32_t number,
		    size_t index)
{
	struct stage *stage = sched_container_of(directory, struct stage, hooks);
	int role = (int)(number - 1 + index);

	agree("the kind of a dropped part", kind, m_kind_at(role));
	agree("a dropped part is told of once", stage->dropped >> role & 1, 0);
	stage->dropped |= 1U << role;
}

/* Returns where the part was. */
static void *move_part(enum sched_kind kind, int id, void *to)
{
	void *from = kind == SCHED_KIND_NODE ? w.node[id] : thing_with_id(kind, id);
	int error;

	if (kind == SCHED_KIND_NODE)
		error = sched_node_move(w.node[id] = to, from);
	else if (kind == SCHED_KIND_OWNER)
		error = sched_owner_move(w.owner[id] = to, from);
	else
		error = sched_clock_move(w.clock[id] = to, from);
	agree("moving a part of a crew", error, 0);
	return from;
}

/* No list leads to an idle node, so it is told of its clock's move as sched_object_move() would. */
static void follow_clock(const struct sched_clock *from, struct sched_clock *to)
{
	for (int id = 0; id < m.nodes; id++) {
		struct sched_queue **queue = &w.node[id]->queue;

		if (*queue == &from->update || *queue == &from->fixed)
			*queue = *queue == &from->update ? &to->update : &to->fixed;
	}
}

/* Each part changes places with its other home.  Nodes come last, to follow their owners. */
static void change_places(struct stage *stage)
{
	struct sched_owner *was[OWNERS];

	memcpy(was, w.owner, sizeof(was));
	for (int role = 0; role < ROLES; role++) {
		for (int i = 0; i < stage->crew.count && stage->crew.roles & 1U << role; i++) {
			int id = stage->actor[i].id[role];
			void **other = &stage->actor[i].other[role];

			*other = move_part(m_kind_at(role), id, *other);
			if (m_kind_at(role) == SCHED_KIND_CLOCK)
				follow_clock(*other, w.clock[id]);
			if (m_kind_at(role) != SCHED_KIND_NODE || sched_node_pending(w.node[id]))
				continue;
			for (int o = 0; o < OWNERS; o++)
				if (sched_node_owner(w.node[id]) == was[o] && was[o] != w.owner[o])
					sched_node_set_owner(w.node[id], w.owner[o]);
		}
	}
}

void enter_stage(struct stage *stage, const struct m_crew *crew, struct m_directory directory)
{
	*stage = (struct stage){ .crew = *crew,
				 .actor = allocate(sizeof(struct actor) * (size_t)crew->count),
				 .hooks = { name, find, dropped },
				 .directory = directory.knows ? &stage->hooks : NULL,
				 .model = directory };
	list_parts(stage, crew->first[SCHED_KIND_NODE]);
	for (int place = 0; place < crew->count * ROLES; place++) {
		stage->actor[place / ROLES].id[place % ROLES] = m_member(crew, place);
		stage->actor[place / ROLES].other[place % ROLES] = part_at(stage, place);
	}
	change_places(stage);
	w.stage = stage;
}

void leave_stage(struct stage *stage)
{
	w.stage = NULL;
	change_places(stage);
	free(stage->actor);
}

long id_of(const struct sched_node *node)
{
	const struct stage *stage = w.stage;
	size_t object =
		stage ? ((uintptr_t)node - (uintptr_t)stage->actor) / sizeof(struct actor) : 0;

	if (stage && object < (size_t)stage->crew.count)
		for (int role = LONE_NODE; role < ROLES; role++)
			if (part_at(stage, (int)object * ROLES + role) == node)
				return stage->actor[object].id[role];
	return sched_container_of(node, const struct node_box, node)->id;
}

/* A save reads no source, so the model could not tell which reading it goes by. */
long save_stage(const struct stage *stage, bool as_object, void *buf, size_t size)
{
	have_sources_read();
	if (!as_object || stage->crew.count != 1)
		return sched_array_save(stage->actor, (size_t)stage->crew.count, stage->parts, buf,
					size, stage->directory);
	if (stage->directory)
		return sched_object_save_with(stage->actor, stage->parts, buf, size,
					      stage->directory);
	return sched_object_save(stage->actor, stage->parts, buf, size);
}

/* Nor does a load into a game that is being restored. */
long load_stage(const struct stage *stage, bool as_object, struct sched_loop *loop,
		struct bytes record, unsigned flags)
{
	for (int id = 0; id < RUNNERS; id++)
		if (m.runner[id].root[GAME].restoring)
			have_source_read((int)least(id, ALONE));
	if (!as_object || stage->crew.count != 1 || flags)
		return sched_array_load(stage->actor, (size_t)stage->crew.count, stage->parts, loop,
					record.start, record.size, stage->directory, flags);
	if (stage->directory)
		return sched_object_load_with(stage->actor, stage->parts, loop, record.start,
					      record.size, stage->directory);
	return sched_object_load(stage->actor, stage->parts, loop, record.start, record.size);
}

int digest_stage(const struct stage *stage, uint64_t *digest)
{
	have_sources_read();
	return sched_array_digest(stage->actor, (size_t)stage->crew.count, stage->parts,
				  stage->directory, digest);
}

uint64_t digest_of(const struct stage *stage)
{
	uint64_t digest = 0;

	SAME(digest_stage(stage, &digest), 0);
	return digest;
}

/* Into a buffer of the length that is said to be enough.  The caller frees it. */
struct bytes record_of(const struct stage *stage, bool as_object)
{
	long room = save_stage(stage, as_object, NULL, 0), size;
	unsigned char *start;

	SAME(room > 0, true);
	start = allocate((size_t)room);
	size = save_stage(stage, as_object, start, (size_t)room);
	SAME(size, most(least(size, room), 1));
	return (struct bytes){ start, (size_t)size };
}
