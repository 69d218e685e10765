/*
 * The parts that the public structs are built from.  They are visible only so that a caller
 * can embed those structs.  Nothing here is interface, nor is any name that ends in '_'.
 */
#ifndef GAMESCHED_PRIVATE_H
#define GAMESCHED_PRIVATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#ifdef __cplusplus
#define SCHED_BEGIN_ extern "C" {
#define SCHED_END_ }
#define SCHED_NULL_ nullptr
#else
#define SCHED_BEGIN_
#define SCHED_END_
#define SCHED_NULL_ NULL
#endif
/* clang-format on */

#if defined(_WIN32) && defined(SCHED_BUILD_) && defined(DLL_EXPORT)
#define SCHED_API_ __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SCHED_API_ __attribute__((visibility("default")))
#else
#define SCHED_API_
#endif

struct sched_rb_ {
	uintptr_t parent; /* with the colour in bit 0 */
	struct sched_rb_ *child[2];
};

/* A place in an order.  A descent reads the first 32 bytes and no more. */
struct sched_link_ {
	struct sched_rb_ rb;
	int64_t end;
	struct sched_link_ *prev, *next;
	uint64_t seq;
	uint8_t gap;
	/* What would be padding is lent to the node. */
	uint8_t place, flags, depth;
	uint32_t self;
};

/* Links sorted by (end, seq). */
struct sched_order_ {
	struct sched_link_ *first;
	struct sched_rb_ *root;
};

/* Links on their way into an order. */
struct sched_intake_ {
	struct sched_link_ *ring[2];
	int64_t due;	/* no later than when a link must go in */
	int64_t window; /* when the quota was granted */
	uint32_t quota, batched;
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
	bool paused;
};

/* What all the queues of one phase of a loop share.  A standalone queue has its own. */
struct sched_runner_ {
	bool disabled, busy;
	uint8_t depth, root; /* of the node that is running */
	struct sched_tracer *tracer;
	uint64_t seq;
	size_t pending, peak, limit, budget;
	int64_t due;	  /* when the running node fell due on its root */
	int64_t front[2]; /* the latest such time in this pass, for each root */
	struct sched_order_ held;
	uint64_t runs, skips, cuts, refusals, overruns;
	int64_t worst_late;
};

/* How a clock's queue hangs in the tree of clocks, for one way of counting. */
struct sched_nest_ {
	struct sched_order_ children;
	struct sched_link_ proxy;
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

/* For the static initialisers, which name every field so that no compiler warns, in C or C++. */
/* clang-format off */
#define SCHED_PAIR_ { SCHED_NULL_, SCHED_NULL_ }
#define SCHED_LINK_INIT_ { { 0, SCHED_PAIR_ }, 0, SCHED_NULL_, SCHED_NULL_, 0, 0, 0, 0, 0, 0 }
#define SCHED_RUNNER_INIT_                                                                         \
	{ false, false, 0, 0, SCHED_NULL_, 0, 0, 0, 0, 0, 0, { 0, 0 }, SCHED_PAIR_,                \
	  0, 0, 0, 0, 0, 0 }
/* clang-format on */

/* What a pending node holds in link.self.  It is never 0, and a byte copy holds the wrong one. */
static inline uint32_t sched_tag_(const void *node)
{
	uint64_t address = (uintptr_t)node;

	return (uint32_t)(address >> 2 ^ address >> 33) | 1;
}

#endif
