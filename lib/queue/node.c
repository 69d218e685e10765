/* The steps of a node's life that node.h draws, and the calls that begin and end it. */
#include "queue/node.h"

#include "queue/aside.h"

_Static_assert(sizeof(struct sched_node) <= 128, "the size of a node is a promise");

void sched_node_init_named(struct sched_node *node, sched_fn *fn, const char *fn_name)
{
	if (node)
		*node = (struct sched_node){ .fn = fn, .fn_name = fn_name };
}

/* The function behind the macro, for a caller that takes its address or binds another language. */
void(sched_node_init)(struct sched_node *node, sched_fn *fn)
{
	sched_node_init_named(node, fn, NULL);
}

sched_fn *sched_node_fn(const struct sched_node *node)
{
	return node ? node->fn : NULL;
}

int sched_node_set_fn(struct sched_node *node, sched_fn *fn, const char *fn_name)
{
	int err = node_error(node);

	if (err)
		return err;
	node->fn = fn;
	node->fn_name = fn_name;
	return 0;
}

static OUT_OF_LINE void put_in_anywhere(struct sched_node *node)
{
	if (place_of(node) == ASIDE)
		sched__aside_add(node);
	else
		put_in_lane(node, place_of(node));
}

static OUT_OF_LINE void put_in_slowly(struct sched_node *node)
{
	struct sched_queue *queue = node->queue;

	sched__order_insert(&queue->order[TIMED], &node->link, queue->calendar, queue->count);
}

/* Each rare way is a jump, so that the usual ones have no registers to save. */
void sched__put_in(struct sched_node *node)
{
	struct sched_queue *queue = node->queue;

	if (place_of(node) == PAUSED)
		bag_insert(&queue->order[PAUSED], &node->link);
	else if (place_of(node) != TIMED || queue->parent)
		put_in_anywhere(node);
	else if (!order_try_to_insert(&queue->order[TIMED], &node->link))
		put_in_slowly(node);
}

static bool armed_before(const struct sched_link_ *a, const struct sched_link_ *b)
{
	return seq_of(a) < seq_of(b);
}

void sched__add_newcomer(struct sched_link_ **newcomers, struct sched_node *node)
{
	node->link.flags |= MARKED;
	rb_add(newcomers, &node->link, armed_before);
}

void sched__put_in_newcomers(struct sched_link_ *newcomers)
{
	for (struct sched_link_ *link = rb_least(newcomers), *next; link; link = next) {
		next = sched__rb_pop(&newcomers, link);
		change_flags(node_of(link), MARKED, 0);
		send_to_back(node_of(link));
		sched__put_in(node_of(link));
	}
}

void sched__take_out(struct sched_node *node)
{
	struct sched_queue *queue = node->queue;
	enum place place = place_of(node);

	ASSERT(is_pending(node));
	if (unlikely(place == ASIDE)) {
		sched__rb_erase(&runner_of(queue)->aside, &node->link);
	} else if (unlikely(place == PAUSED)) {
		bag_remove(&queue->order[PAUSED], &node->link);
	} else if (queue->order[place].first != &node->link) {
		order_remove(&queue->order[place], &node->link);
	} else {
		order_pop(&queue->order[place]);
		if (queue->parent)
			sched__nest_refresh(queue, place);
	}
}
