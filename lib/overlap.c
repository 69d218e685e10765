/*
 * Large orders.  Following one chain of pointers waits for memory at every link, so these follow
 * several side by side, and the waits overlap.
 */
#include "place.h"

struct walker {
	int64_t end;
	struct sched_rb_ *at;
	struct sched_rb_ *turned[2];	 /* where it last went each way */
	const struct sched_link_ *below; /* the link before the place that it found */
};

/* A level at a time.  A walker at the bottom stays there, so the inner loop has no branch. */
static void descend_together(struct walker *walkers, size_t count)
{
	uintptr_t more;

	do {
		more = 0;
		for (struct walker *walker = walkers; walker < walkers + count; walker++) {
			struct sched_rb_ *rb = walker->at;
			size_t side = walker->end >= link_of(rb)->end;
			struct sched_rb_ *child = rb->child[side];

			walker->turned[side] = rb;
			walker->at = child ? child : rb;
			more |= (uintptr_t)child;
		}
	} while (more);
	for (struct walker *walker = walkers; walker < walkers + count; walker++) {
		walker->below = link_of(walker->turned[LEFT])->prev;
		prefetch(&walker->below->end);
	}
}

/*
 * Gives each link its twin, the last earlier link of the batch with the same end, or else a
 * walker.  A twin that the hash table has lost only costs a descent.  Returns how many walk.
 */
static size_t find_twins(const struct sched_order_ *order, struct sched_link_ *const *links,
			 size_t count, const struct sched_link_ **twins, struct walker *walkers)
{
	uint8_t latest[128] = { 0 };
	size_t walking = 0;

	for (size_t i = 0; i < count; i++) {
		int64_t end = links[i]->end;
		uint8_t *slot = &latest[(uint64_t)end * UINT64_C(0x9e3779b97f4a7c15) >> 57];
		bool has_twin = i && links[*slot]->end == end;

		twins[i] = has_twin ? links[*slot] : NULL;
		walkers[walking] =
			(struct walker){ end, order->root, { &order->first->rb, NULL }, links[i] };
		walking += !has_twin;
		*slot = (uint8_t)i;
	}
	return walking;
}

/* Whether the place that a walker found is still there, after the links before its own went in. */
static bool is_still_free(const struct walker *walker, struct descent found)
{
	return found.above->prev == walker->below &&
	       !found.parent->child[walker->end >= link_of(found.parent)->end];
}

void sched__order_insert_batch(struct sched_order_ *order, struct sched_link_ *const *links,
			       size_t count)
{
	struct walker walkers[BATCH_SIZE], *walker = walkers;
	const struct sched_link_ *twins[BATCH_SIZE];
	bool runs_intact = true; /* a link that splits a run may take a place unnoticed */

	descend_together(walkers, find_twins(order, links, count, twins, walkers));
	for (size_t i = 0; i < count; i++) {
		struct descent found;

		if (twins[i]) { /* it went in with no slack, so it ends its run */
			if (!try_to_tie(links[i], twins[i]->next))
				sched__order_insert_newest(order, links[i], 0);
			continue;
		}
		found = (struct descent){ NULL, walker->at, link_of(walker->turned[LEFT]) };
		if (!try_to_tie(links[i], found.above)) {
			runs_intact &= walker->below->end <= walker->end;
			if (runs_intact && is_still_free(walker, found))
				plant(order, links[i], found);
			else
				sched__order_insert_newest(order, links[i], 0);
		}
		walker++;
	}
}

/* A link, and half as much again of what it is embedded in: all that running a node reads. */
static void prefetch_link(const struct sched_link_ *link)
{
	prefetch(link);
	prefetch((const char *)link + sizeof(*link) * 3 / 2 - 1);
}

size_t sched__order_prefetch(const struct sched_order_ *order, int64_t end)
{
	const struct sched_link_ *runs[RUNS_AT_ONCE];
	size_t count = 0, links = 0;

	for (const struct sched_rb_ *rb = &order->first->rb;
	     rb && link_of(rb)->end <= end && count < RUNS_AT_ONCE; rb = sched__rb_next(rb)) {
		prefetch_link(link_of(rb));
		runs[count++] = link_of(rb)->next;
	}
	while (count) {
		size_t unfinished = 0;

		links += count;
		for (size_t i = 0; i < count; i++) {
			if (runs[i]->gap != FOLLOWER)
				continue;
			prefetch_link(runs[i]->next);
			runs[unfinished++] = runs[i]->next;
		}
		count = unfinished;
	}
	return links;
}
