/*
 * Checking an order that may be damaged.  A pointer is followed only after the memory behind it has
 * been vouched for, and onward only after seeing the pointer back, so no walk can go round a cycle.
 * Each function returns false once it has recorded a fault.
 */
#ifndef SCHED_AUDIT_H
#define SCHED_AUDIT_H

#include "order/order.h"

#include <gamesched/check.h>

struct audit {
	sched_probe_fn *probe;
	/* Judges a link by itself, before any of its pointers is trusted. */
	bool (*vouch)(struct audit *audit, const struct sched_link_ *link);
	const char *what;
	const struct sched_link_ *blamed; /* or NULL */
};

static inline bool fault_at(struct audit *audit, const char *what, const struct sched_link_ *link)
{
	audit->what = what;
	audit->blamed = link;
	return false;
}

static inline bool exists(const struct audit *audit, const void *start, size_t size)
{
	return start && (!audit->probe || audit->probe(start, size));
}

/* A quick test of one link, by its neighbours and its slot, or by its parent in a tree. */
bool sched__looks_linked(const struct sched_link_ *link, const struct sched_link_ *root);

bool sched__audit_tree(struct audit *audit, const struct sched_link_ *root, before_fn *before);

/* The calendar is the one that the order was given, or NULL. */
bool sched__audit_order(struct audit *audit, const struct sched_order_ *order,
			const struct sched_calendar *calendar, bool is_bag);

#endif
