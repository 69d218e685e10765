/*
 * Each walk counts the next SUMMARY_SIZE callbacks in the order of their names, and the largest
 * counts are kept.  Most programs need one or two walks.
 */
#include "inspect/summary.h"

struct window {
	struct summary counts;
	const struct sched_node *after; /* the last callback of the walk before */
};

/* By name, and then by address, since a wrapper may give many callbacks the same name. */
static int compare(const struct sched_node *a, const struct sched_node *b)
{
	const char *x = a->fn_name ? a->fn_name : "", *y = b->fn_name ? b->fn_name : "";

	for (; *x && *x == *y; x++)
		y++;
	if (*x != *y)
		return (unsigned char)*x - (unsigned char)*y;
	return ((uintptr_t)a->fn > (uintptr_t)b->fn) - ((uintptr_t)a->fn < (uintptr_t)b->fn);
}

/* What falls off the end is lost. */
static void insert_at(struct summary *summary, size_t at, struct group group)
{
	if (at == SUMMARY_SIZE)
		return;
	summary->size += summary->size < SUMMARY_SIZE;
	for (size_t i = summary->size - 1; i > at; i--)
		summary->group[i] = summary->group[i - 1];
	summary->group[at] = group;
}

static int count_node(struct sched_node *node, void *context)
{
	struct window *window = context;
	struct summary *counts = &window->counts;
	size_t at = counts->size;

	if (window->after && compare(node, window->after) <= 0)
		return 0;
	for (int order; at && (order = compare(node, counts->group[at - 1].sample)) <= 0; at--) {
		if (!order) {
			counts->group[at - 1].count++;
			return 0;
		}
	}
	insert_at(counts, at, (struct group){ node, 1 });
	return 0;
}

void sched__summarise(struct subject subject, struct summary *top)
{
	struct window window = { .after = NULL };

	top->size = 0;
	do {
		window.counts.size = 0;
		walk_subject(subject, count_node, &window);
		for (size_t i = 0; i < window.counts.size; i++) {
			struct group group = window.counts.group[i];
			size_t at = top->size;

			while (at && top->group[at - 1].count < group.count)
				at--;
			insert_at(top, at, group);
			window.after = group.sample;
		}
	} while (window.counts.size == SUMMARY_SIZE);
}
