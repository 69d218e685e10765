/* Moving an object, and ending it. */
#include "record/parts.h"

static int object_error(const void *object, const struct sched_part *parts)
{
	struct sched_group one = array_as_group(object, 1, parts);
	int err = sched__groups_error(&(struct objects){ &one, 1, false });

	if (err)
		return err;
	FOR_EACH_IN_LIST(part, index, parts) {
		const void *element = element_of((uintptr_t)object, part, index);

		err = part->kind == SCHED_KIND_NODE    ? node_error(element)
		      : part->kind == SCHED_KIND_OWNER ? owner_error(element)
						       : clock_part_error(element);
		if (err)
			return err;
	}
	return 0;
}

struct move {
	uintptr_t to, from;
	size_t size;
};

/* Where a pointer should lead after the move. */
static void *moved(struct move move, const void *pointer)
{
	uintptr_t into = (uintptr_t)pointer - move.from;

	return into < move.size ? (void *)(move.to + into) : writable(pointer);
}

/* No list leads to an idle node, so only its object can tell it of a move. */
static void move_node(struct move move, struct sched_node *to, struct sched_node *from)
{
	sched_node_move(to, from);
	to->name = moved(move, to->name);
	to->fn_name = moved(move, to->fn_name);
	if (to->link.address_tag)
		return;
	bind_idle(to, moved(move, owner_of(to)));
	to->queue = moved(move, to->queue);
}

static void move_owner(struct move move, struct sched_owner *to, struct sched_owner *from)
{
	sched_owner_move(to, from);
	to->name = moved(move, to->name);
}

static void move_clock(struct move move, struct sched_clock *to, struct sched_clock *from)
{
	if (!from->pace.den)
		*to = *from; /* it was never initialised */
	else
		sched_clock_move(to, from);
	to->name = moved(move, to->name);
	if (!to->loop)
		return;
	sched_queue_set_calendar(&to->update, moved(move, to->update.calendar));
	sched_queue_set_calendar(&to->fixed, moved(move, to->fixed.calendar));
}

int sched_object_move(void *to, void *from, const struct sched_part *parts)
{
	int err = to ? object_error(from, parts) : -EINVAL;
	struct move move;

	if (err || to == from)
		return err;
	move = (struct move){ (uintptr_t)to, (uintptr_t)from, parts->object_size };
	if (move.to - move.from < move.size || move.from - move.to < move.size)
		return -EINVAL;
	FOR_EACH_IN_LIST(part, index, parts) {
		void *element = element_of(move.from, part, index);

		if (part->kind == SCHED_KIND_NODE)
			move_node(move, moved(move, element), element);
		else if (part->kind == SCHED_KIND_OWNER)
			move_owner(move, moved(move, element), element);
		else
			move_clock(move, moved(move, element), element);
	}
	return 0;
}

int sched_object_fini(void *object, const struct sched_part *parts)
{
	int err = object_error(object, parts);

	if (err)
		return err;
	FOR_EACH_IN_LIST(part, index, parts) {
		void *element = element_of((uintptr_t)object, part, index);

		if (part->kind == SCHED_KIND_NODE)
			sched_node_cancel(element);
		else if (part->kind == SCHED_KIND_OWNER)
			sched_owner_cancel(element);
		else
			sched_clock_fini(element);
	}
	return 0;
}
