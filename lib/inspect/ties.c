/*
 * A record lists nodes by their place in the array, so finding ties takes a sort, and there is no
 * memory for one.  A block of nodes is sorted instead, and each node of the run around it is then
 * looked up in the block.  That reads a node at most TIE_RUN / TIE_BLOCK times, however long the
 * record is.
 */
#include "inspect/ties.h"

_Static_assert(TIE_RUN % TIE_BLOCK == 0 && TIE_BLOCK <= UINT8_MAX + 1, "see struct ties");

bool sched__next_saved_node(const struct body *body, struct saved_node *node)
{
	struct section *section = &node->section;
	struct saved_run *saved = &node->saved;
	struct context *context;
	struct sched_pace_ pace;

	if (saved->run.left)
		step_run(&saved->run);
	while (!saved->run.left) {
		if (section->end && next_saved_run(section, NULL, SCHED_KIND_NODE, saved)) {
			(void)LANE_OF(node->lanes, saved->run);
		} else if (sched__next_section(body, section)) {
			*saved = before_saved_runs(section, NULL, SCHED_KIND_NODE,
						   sched__first_node(section));
			node->lanes[0] = (struct context){ 0 };
		} else {
			return false;
		}
	}
	context = writable(context_of(node));
	node->count++;
	node->label = label_of_saved(section, saved);
	node->pieces = sched__read_node(section, &saved->at, context, &node->state);
	if (body->version > 3 && (node->pieces & WAITING) && context->on.type == REF_PART &&
	    ends_at_a_time(node->pieces, &node->state)) {
		sched__pace_labelled(body, label_in(context->on, node->label), &pace);
		node->state.end =
			(uint64_t)time_until(pace_time(&pace, 0), (int64_t)node->state.end);
	}
	return true;
}

/* Restates a wait on the parent of a clock.  Returns false if the clock never gets there. */
static bool wait_on_parent(const struct sched_pace_ *pace, unsigned flags, int64_t *wait)
{
	sched_time due;

	if (flags & BY_TICKS)
		return !(flags & IN_FIXED) || !pace_stands(pace);
	due = sched__pace_due(pace, time_plus(pace_time(pace, 0), *wait));
	if (due != SCHED_NEVER)
		*wait = due;
	return due != SCHED_NEVER;
}

/* Returns false for a node that will never run.  A paused one is taken as if resumed now. */
static bool find_turn(const struct body *body, const struct saved_node *node, struct turn *turn)
{
	const struct context *context = context_of(node);
	unsigned flags = (unsigned)node->state.flags & (IN_FIXED | BY_TICKS);
	int64_t due = (int64_t)node->state.end;
	struct label label = node->label;
	struct ref on = context->on, parent;
	struct sched_pace_ pace;

	if (!(node->pieces & WAITING) || due == SCHED_NEVER)
		return false;
	for (; on.type == REF_PART; on = parent) {
		label = label_in(on, label);
		parent = sched__pace_labelled(body, label, &pace);
		if ((node->pieces & FAR_END) || !wait_on_parent(&pace, flags, &due))
			break;
	}
	turn->key[TURN_DUE] = (uint64_t)due;
	turn->key[TURN_KIND] = on.type << 24 | context->priority << 16 | flags |
			       (node->pieces & (FROZEN | FAR_END));
	turn->key[TURN_ID] =
		on.type == REF_PART ? (uint64_t)label.number << 32 | label.index : on.number;
	turn->key[TURN_OBJECT] =
		on.type == REF_PART ? (uint64_t)label.group << 32 | label.object : 0;
	turn->key[TURN_SEQ] = context->count - node->state.age;
	return true;
}

/* The first key that differs, or TURN_SEQ if the turns tie. */
static size_t deciding_key(const struct turn *a, const struct turn *b)
{
	size_t key = 0;

	while (key < TURN_SEQ && a->key[key] == b->key[key])
		key++;
	return key;
}

/* The first place in ties->sorted with a later turn. */
static size_t place_after(const struct ties *ties, const struct turn *turn)
{
	size_t low = 0, high = ties->sorted_count;

	while (low < high) {
		size_t middle = (low + high) / 2;
		const struct turn *other = &ties->block[ties->sorted[middle]].turn;
		size_t key = deciding_key(turn, other);

		if (turn->key[key] < other->key[key])
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

static void sort_block(struct ties *ties)
{
	struct saved_node node = ties->node;

	ties->sorted_count = 0;
	for (size_t i = 0; i < TIE_BLOCK && sched__next_saved_node(ties->body, &node); i++) {
		size_t place;

		ties->block[i].after_seq = 0;
		if (!find_turn(ties->body, &node, &ties->block[i].turn))
			continue;
		place = place_after(ties, &ties->block[i].turn);
		for (size_t at = ties->sorted_count++; at > place; at--)
			ties->sorted[at] = ties->sorted[at - 1];
		ties->sorted[place] = (uint8_t)i;
	}
}

/* A node can come just before only one of the block: the first with a later turn. */
static void search_run(struct ties *ties)
{
	struct saved_node node = ties->run;

	for (size_t i = 0; i < TIE_RUN && sched__next_saved_node(ties->body, &node); i++) {
		struct turn turn;
		struct tie *next;
		size_t place;

		if (!find_turn(ties->body, &node, &turn) ||
		    (place = place_after(ties, &turn)) == ties->sorted_count)
			continue;
		next = &ties->block[ties->sorted[place]];
		if (deciding_key(&turn, &next->turn) == TURN_SEQ &&
		    turn.key[TURN_SEQ] >= next->after_seq) {
			next->after_seq = turn.key[TURN_SEQ] + 1;
			next->after = node.label;
		}
	}
}

void sched__ties_begin(struct ties *ties, const struct body *body)
{
	ties->body = body;
	ties->node = (struct saved_node){ 0 };
}

bool sched__ties_next(struct ties *ties, const struct label **after)
{
	const struct tie *tie = &ties->block[ties->node.count % TIE_BLOCK];

	if (ties->node.count % TIE_RUN == 0)
		ties->run = ties->node;
	if (tie == ties->block) {
		sort_block(ties);
		if (ties->sorted_count)
			search_run(ties);
	}
	if (!sched__next_saved_node(ties->body, &ties->node))
		return false;
	*after = tie->after_seq ? &tie->after : NULL;
	return true;
}
