/* The least that a microcontroller would link: one queue, and a node that re-arms itself. */
#include <gamesched/queue.h>

static struct sched_queue queue = SCHED_QUEUE_INIT(0);
static struct sched_node blink;

static void toggle(struct sched_node *node)
{
	sched_node_after(node, &queue, 500 * SCHED_MS);
}

int main(void)
{
	sched_queue_init(&queue, 0);
	sched_node_init(&blink, toggle);
	toggle(&blink);
	for (sched_time now = 0; now < 10 * SCHED_SECOND; now += SCHED_MS)
		sched_queue_tick(&queue, now);
	return !sched_node_cancel(&blink);
}
