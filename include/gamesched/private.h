/*
 * The parts that the public structs are built from.  They are visible only so that a caller
 * can embed those structs.  Nothing here is interface, nor is any name that ends in '_'.
 */
#ifndef GAMESCHED_PRIVATE_H
#define GAMESCHED_PRIVATE_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Clang in its MSVC mode has GCC's attributes, but does not say __GNUC__. */
#if defined(__GNUC__) || defined(__clang__)
#define SCHED_GNU_
#endif

/*
 * SCHED_GROUP_ marks an anonymous struct of the fields that start as zeros, so that a static
 * initialiser can say SCHED_ZERO_ for them all and no compiler warns of a missing one.
 */
/* clang-format off */
#ifdef __cplusplus
#define SCHED_BEGIN_ extern "C" {
#define SCHED_END_ }
#define SCHED_NULL_ nullptr
#define SCHED_ZERO_ {}
#else
#define SCHED_BEGIN_
#define SCHED_END_
#define SCHED_NULL_ NULL
#define SCHED_ZERO_ { 0 }
#endif
/* clang-format on */

#if defined(SCHED_GNU_)
#define SCHED_GROUP_ __extension__
#elif defined(_MSC_VER)
#define SCHED_GROUP_ __pragma(warning(suppress : 4201))
#else
#define SCHED_GROUP_
#endif

#if defined(_WIN32) && defined(SCHED_BUILD_) && defined(DLL_EXPORT)
#define SCHED_API_ __declspec(dllexport)
#elif defined(SCHED_GNU_) && !defined(_WIN32)
#define SCHED_API_ __attribute__((visibility("default")))
#else
#define SCHED_API_
#endif

/* A place in an order: in its tree, or in one of its lists. */
struct sched_link_ {
	uintptr_t up;		     /* the parent and colour, or the list's slot */
	struct sched_link_ *side[2]; /* the children, or the neighbours */
	int64_t end;
	int64_t rank; /* breaks ties: a priority in the top byte, and a seq below it */
	/* These are lent to the node. */
	uint16_t flags, place_and_depth;
	uint32_t address_tag;
};

/* A ring of links, or a rung of finer slots that has taken its place. */
struct sched_slot_ {
	union {
		struct sched_link_ *last;
		struct sched_rung_ *rung;
	} to;
	uint32_t count;
	uint8_t index; /* in its rung, from 1; 0 for the top slot of an order */
	uint8_t state;
};

/* Links by (end, priority, seq). */
struct sched_order_ {
	struct sched_link_ *first, *root;
	struct sched_slot_ top;
};

/* A stretch of time, cut into 64 slots of 2^shift. */
struct sched_rung_ {
	struct sched_slot_ slot[64];
	uint64_t used; /* a bit for each slot that is not empty */
	uint64_t prefix;
	uint8_t shift;
	uint8_t fetched; /* the slots up to this index have been prefetched, or need not be */
	struct sched_slot_ *parent;
	struct sched_calendar *calendar;
	struct sched_link_ backlog; /* marks the ends of a ring of links that have yet to move in */
};

/* From parent_at on, time is local_at + fraction / 2^32 + (parent - parent_at) * num / den. */
struct sched_rate_ {
	int64_t parent_at, local_at;
	uint32_t num, den, fraction;
	uint32_t zero; /* as padding, it would carry bytes of the stack into a snapshot */
};

/* How a clock's time follows from its parent's. */
struct sched_pace_ {
	struct sched_rate_ rate, before;
	uint32_t num, den; /* the scale, which a pause keeps */
	uint32_t holds;
	bool paused;
	bool is_marked; /* for a moment, inside a load */
};

/* What the queues under one root share in one phase, so that real timers cannot touch the game. */
struct sched_root_ {
	uint64_t seq;	 /* of the next arming */
	uint64_t oldest; /* no pending node has a lower seq, and records count from here */
	int64_t since;	 /* the root's time in the pass before the last one that began */
	int64_t front;	 /* the latest time at which a node of this pass fell due */
	uint32_t spent;	 /* of the budget, in this pass */
	bool overrun;	 /* the budget has ended the timed nodes' turn in this pass */
};

/* What all the queues of one phase of a loop share.  A standalone queue has its own. */
struct sched_runner_ {
	uint8_t state;
	bool disabled : 1;
	bool in_walk : 1;     /* a visitor has been given a node that pauses its owner */
	bool has_put_off : 1; /* resuming nodes until the end of a walk, which may not have come */
	bool has_leftovers : 1; /* a caller stopped taking early in the pass before */
	bool needs_checks;	/* it is disabled, or has a tracer, a source or a limit */
	bool is_real_time;	/* of the node that is running */
	uint16_t depth;		/* of the node that is running */
	int16_t chain_extra;	/* the chain limit, less the default */
	uint8_t immediate;	/* runs under way outside the order of a pass */
	uint8_t traced;		/* runs whose end the tracer has yet to hear of */
	uint8_t taking;		/* a caller has taken a node of this pass, and may come back */
	bool has_watchers;	/* it is disabled, or has a tracer or a budget: a pass must look */
	uint32_t tags;		/* the exclusive or of those of the pending nodes */
	size_t pending, peak, budget;
	struct sched_tracer *tracer;
	int64_t due;		 /* when the running node fell due on its root */
	struct sched_root_ root; /* the game's, in a loop */
	uint64_t runs;
	int64_t worst_late;
	struct sched_link_ *aside; /* the nodes that must wait for the next pass */
	struct sched_source *source;
	uint64_t skips, cuts, refusals, overruns;
};

/* How a clock's queue hangs in the tree of clocks, for one way of counting. */
struct sched_nest_ {
	struct sched_link_ proxy;
	struct sched_order_ children;
};

/* Only a queue that stands alone needs a runner, and only a clock's needs to nest. */
union sched_role_ {
	/* First, so that an initialiser clears every byte of either, padding too. */
	unsigned char bytes[sizeof(struct sched_runner_) > 2 * sizeof(struct sched_nest_)
				    ? sizeof(struct sched_runner_)
				    : 2 * sizeof(struct sched_nest_)];
	struct sched_runner_ own;
	struct sched_nest_ nest[2];
};

/* Lets a save find a scattered owner or clock by its address: an entry of a hash table. */
struct sched_bucket_ {
	uint32_t first, next;
};

/* What a queue is.  One that is zero-filled, or was started at a bad time, is unusable. */
enum { SCHED_UNUSABLE_, SCHED_ALONE_, SCHED_ROOT_, SCHED_NESTED_, SCHED_DETACHED_ };

/*
 * A pending node's link.address_tag.  It is odd, and a byte copy has the wrong one.  The factor
 * keeps the tags of an array's nodes from cancelling out in a runner's tags.  A copy outside the
 * original's aligned 8 GiB of memory has the right tag once in 2^31.
 */
static inline uint32_t sched_tag_(const void *node)
{
	uint64_t address = (uintptr_t)node;

	return ((uint32_t)(address ^ address >> 31) | 1) * UINT32_C(0x9e3779b1);
}

#endif
