/*
 * A marker appears on the map after a delay.  A callback takes no arguments but its node: what it
 * needs are fields of the object around that node.
 */
#include <gamesched.h>
#include <stdio.h>
#include <stdlib.h>

struct marker {
	const char *label;
	int x, y;
	struct sched_node show;
};

static int shown;

static void marker_show(struct sched_node *node)
{
	struct marker *marker = sched_container_of(node, struct marker, show);

	printf("%4lld ms: %s at (%d, %d)\n", (long long)(sched_node_end(node) / SCHED_MS),
	       marker->label, marker->x, marker->y);
	shown++;
	free(marker); /* the node is idle, and the library does not touch it again */
}

static bool mark_later(struct sched_queue *queue, sched_time delay, const char *label, int x, int y)
{
	struct marker *marker = malloc(sizeof(*marker));

	if (!marker)
		return false;
	*marker = (struct marker){ .label = label, .x = x, .y = y };
	sched_node_init(&marker->show, marker_show);
	if (sched_node_after(&marker->show, queue, delay) < 0) {
		free(marker);
		return false;
	}
	return true;
}

int main(void)
{
	struct sched_queue queue;

	/* A queue needs no loop: tick it with whatever time you have. */
	sched_queue_init(&queue, 0);
	if (!mark_later(&queue, 750 * SCHED_MS, "loot", 12, 40) ||
	    !mark_later(&queue, 250 * SCHED_MS, "danger", 3, 7) ||
	    !mark_later(&queue, 750 * SCHED_MS, "exit", 60, 2))
		return EXIT_FAILURE;

	/* Equal times run in arming order: the loot comes before the exit. */
	for (sched_time now = 0; now <= SCHED_SECOND; now += 50 * SCHED_MS)
		sched_queue_tick(&queue, now);

	return shown == 3 && sched_queue_count(&queue) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
