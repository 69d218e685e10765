/* The policies for lateness. */
#include "queue/repeat.h"

int sched_node_set_late_policy(struct sched_node *node, enum sched_late_policy policy)
{
	int err = (unsigned)policy > SCHED_LATE_RESTART ? -EINVAL : node_error(node);

	if (!err)
		change_flags(node, POLICY, ((int)policy + 1) << POLICY_SHIFT);
	return err;
}

int sched_node_set_catch_up_cap(struct sched_node *node, uint32_t cap)
{
	int err = cap ? node_error(node) : -EINVAL;

	if (err)
		return err;
	node->cap = cap;
	node->link.flags |= HAS_CAP;
	return 0;
}

enum sched_late_policy sched_node_late_policy(const struct sched_node *node)
{
	return node ? policy_of(node) : SCHED_LATE_SKIP;
}

uint32_t sched_node_catch_up_cap(const struct sched_node *node)
{
	if (!node)
		return 0;
	return node->link.flags & HAS_CAP ? node->cap : SCHED_CATCH_UP_CAP;
}

sched_time sched_node_period(const struct sched_node *node)
{
	return is_pending(node) && is_periodic(node) ? node->period : 0;
}

uint32_t sched_node_runs_left(const struct sched_node *node)
{
	if (!is_pending(node))
		return 0;
	if (!(node->link.flags & REPEATS))
		return 1;
	return is_periodic(node) && node->runs ? node->runs : SCHED_RUNS_UNLIMITED;
}

/* How many of the periods within a lateness get no run.  A cap drops the oldest. */
static uint64_t dropped(const struct sched_node *node, uint64_t late)
{
	bool catches_up = policy_of(node) == SCHED_LATE_CATCH_UP;
	uint64_t behind, kept;

	if (late < (uint64_t)node->period || (catches_up && !(node->link.flags & HAS_CAP)))
		return 0;
	behind = late / (uint64_t)node->period;
	kept = catches_up ? node->cap - 1 : 0;
	return behind > kept ? behind - kept : 0;
}

sched_time sched_node_late(const struct sched_node *node)
{
	return node && (node->link.flags & SPAN_IS_LATE) ? node->span : 0;
}

uint64_t sched_node_missed(const struct sched_node *node)
{
	return sched_node_late(node) && is_periodic(node) ? dropped(node, (uint64_t)node->span) : 0;
}

bool sched__move_to_next_beat(struct sched_node *node, sched_time now)
{
	/* Unsigned, since an end far below zero can be more than INT64_MAX behind. */
	uint64_t late = (uint64_t)now - (uint64_t)node->link.end;
	uint64_t last = (uint64_t)node->link.end + dropped(node, late) * (uint64_t)node->period;
	bool is_still_due;

	node->link.end = time_add(policy_of(node) == SCHED_LATE_RESTART ? now : (sched_time)last,
				  node->period);
	if (node->link.flags & HAS_CAP)
		return false;
	is_still_due = node->link.end <= now && node->link.end != SCHED_NEVER;
	node->runs_behind = is_still_due ? (node->runs_behind + 1) % SCHED_CATCH_UP_CAP : 0;
	return is_still_due && !node->runs_behind;
}
