/* The tree of nodes set aside.  The address of a queue groups them, and decides nothing else. */
#include "queue/aside.h"

static uintptr_t group_of(const struct sched_link_ *link)
{
	return (uintptr_t)node_of(link)->queue;
}

bool sched__aside_before(const struct sched_link_ *a, const struct sched_link_ *b)
{
	return group_of(a) == group_of(b) ? link_before(a, b) : group_of(a) < group_of(b);
}

void sched__aside_add(struct sched_node *node)
{
	rb_add(&runner_of(node->queue)->aside, &node->link, sched__aside_before);
}

static struct sched_node *if_on(const struct sched_link_ *link, const struct sched_queue *queue)
{
	return link && group_of(link) == (uintptr_t)queue ? node_of(link) : NULL;
}

struct sched_node *sched__aside_first(const struct sched_queue *queue)
{
	const struct sched_link_ *at = runner_of(queue)->aside, *found = NULL;

	while (at) {
		bool before = group_of(at) < (uintptr_t)queue;

		found = before ? found : at;
		at = at->side[before];
	}
	return if_on(found, queue);
}

struct sched_node *sched__aside_next(const struct sched_node *node)
{
	return if_on(sched__rb_next(&node->link), node->queue);
}
