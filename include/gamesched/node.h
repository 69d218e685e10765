/* The timer itself.  See sched_node_init(3) and sched_node_after(3). */
#ifndef GAMESCHED_NODE_H
#define GAMESCHED_NODE_H

#include <gamesched/time.h>

/* sched_container_of(node, type, member): the object whose member is *node. */
#ifdef __cplusplus
template <typename T, typename M, typename P> inline T *sched_outer_(P *inner, size_t offset, M *)
{
	M *member = inner;
	const P *same = member; /* rules out a pointer that merely converts */
	static_assert(sizeof(P) == sizeof(M), "the member has another type");
	const char *bytes = reinterpret_cast<const char *>(same) - offset;

	return static_cast<T *>(const_cast<void *>(static_cast<const void *>(bytes)));
}
#define sched_container_of(node, type, member)                                                     \
	sched_outer_<type>((node), offsetof(type, member),                                         \
			   decltype (&static_cast<type *>(nullptr)->member)())
#else
/* clang-format off */
#define SCHED_AS_(tag, pointer)                                                                    \
	struct tag *: _Generic((pointer), struct tag *: 1, default: 0),                            \
	const struct tag *: _Generic((pointer), struct tag *: 1, const struct tag *: 1, default: 0)
#define SCHED_MATCHES_(pointer, address)                                                           \
	_Generic((address), SCHED_AS_(sched_node, pointer), SCHED_AS_(sched_owner, pointer),       \
		 SCHED_AS_(sched_queue, pointer), SCHED_AS_(sched_clock, pointer),                 \
		 SCHED_AS_(sched_loop, pointer), SCHED_AS_(sched_source, pointer),                 \
		 SCHED_AS_(sched_tracer, pointer), SCHED_AS_(sched_directory, pointer),            \
		 SCHED_AS_(sched_world, pointer), SCHED_AS_(sched_group, pointer), default: 0)
/* A mismatch makes an array of negative size.  Microsoft's C warns of a struct defined here. */
#define sched_container_of(node, type, member)                                                     \
	((type *)sched_outer_((node), offsetof(type, member) +                                     \
		0 * sizeof(char[SCHED_MATCHES_(node, &((type *)0)->member) ? 1 : -1])))
/* clang-format on */

static inline void *sched_outer_(const void *inner, size_t offset)
{
	union {
		const void *constant;
		char *bytes;
	} pointer = { inner };

	return pointer.bytes - offset;
}
#endif

SCHED_BEGIN_

struct sched_clock;
struct sched_directory;
struct sched_group;
struct sched_loop;
struct sched_node;
struct sched_owner;
struct sched_queue;
struct sched_world;

typedef void sched_fn(struct sched_node *node);

/*
 * Visits a node in a walk; anything but 0 ends the walk and is its result.  It may cancel, and
 * then free, the node that it was given.  It must not arm, cancel, pause or move any other.
 */
typedef int sched_visit_fn(struct sched_node *node, void *context);

enum sched_phase { SCHED_UPDATE, SCHED_FIXED };

/* What a periodic node does about periods that passed before it could run. */
enum sched_late_policy { SCHED_LATE_SKIP, SCHED_LATE_CATCH_UP, SCHED_LATE_RESTART };

#define SCHED_CATCH_UP_CAP   1000
#define SCHED_RUNS_UNLIMITED UINT32_MAX

/*
 * Embed a node in the object that it acts on.  The object's fields are the callback's arguments:
 *
 *	struct spark {
 *		struct vec2 pos;
 *		struct sched_node expire;
 *	};
 *
 *	static void spark_expire(struct sched_node *node)
 *	{
 *		free(sched_container_of(node, struct spark, expire));
 *	}
 *
 * While it is pending, a node must stay where it is: cancel it before freeing the object, and use
 * sched_node_move() when the object moves.  All fields are private.
 */
struct sched_node {
	struct sched_link_ link;
	sched_fn *fn;
	SCHED_GROUP_ struct {
		struct sched_queue *queue;
		uintptr_t owner_mix; /* these two hold its owner, and its place among that one's
					nodes */
		struct sched_node *owner_next;
		sched_time span; /* the length of the wait; after a run, how late that was */
		union {
			sched_time due;	      /* when its last run was due */
			sched_time paused_at; /* if it has not run: about its last pause */
		};
		sched_time period;
		uint32_t runs;
		union {
			uint32_t cap;
			uint32_t runs_behind; /* with no cap: those in a row that left it still due
					       */
		};
		const char *name;
	};
	const char *fn_name;
};

/* clang-format off */
#define SCHED_NODE_INIT(...) { SCHED_ZERO_, (__VA_ARGS__), SCHED_ZERO_, #__VA_ARGS__ }
/* clang-format on */

SCHED_API_ void sched_node_init(struct sched_node *node, sched_fn *fn);
SCHED_API_ void sched_node_init_named(struct sched_node *node, sched_fn *fn, const char *fn_name);
SCHED_API_ sched_fn *sched_node_fn(const struct sched_node *node);
SCHED_API_ int sched_node_set_fn(struct sched_node *node, sched_fn *fn, const char *fn_name);
/* Variadic, since a lambda may contain commas. */
#define sched_node_init(node, ...) sched_node_init_named((node), (__VA_ARGS__), #__VA_ARGS__)

SCHED_API_ int sched_node_after(struct sched_node *node, struct sched_queue *queue,
				sched_time delay);
SCHED_API_ int sched_node_at(struct sched_node *node, struct sched_queue *queue, sched_time end);
SCHED_API_ int sched_node_after_if_earlier(struct sched_node *node, struct sched_queue *queue,
					   sched_time delay);
SCHED_API_ int sched_node_after_if_later(struct sched_node *node, struct sched_queue *queue,
					 sched_time delay);
SCHED_API_ int sched_node_then(struct sched_node *node, sched_time delay);
SCHED_API_ int sched_node_cooldown(struct sched_node *node, struct sched_queue *queue,
				   sched_time delay);
SCHED_API_ int sched_node_run(struct sched_node *node);
SCHED_API_ int sched_node_wake(struct sched_node *node);
SCHED_API_ bool sched_node_cancel(struct sched_node *node);

SCHED_API_ int sched_node_each_tick(struct sched_node *node, struct sched_queue *queue);
SCHED_API_ int sched_node_next_tick(struct sched_node *node, struct sched_queue *queue);
SCHED_API_ int sched_node_after_ticks(struct sched_node *node, struct sched_queue *queue,
				      int64_t ticks);
SCHED_API_ int64_t sched_node_ticks_left(const struct sched_node *node);

/* Private, for scripts and tasks: each_tick, but only in passes in which the clock runs. */
SCHED_API_ int sched_node_poll_(struct sched_node *node, struct sched_queue *queue);
/* The same: a wait that began at start, unless that is a whole wait ago in wall time. */
SCHED_API_ int sched_node_wait_from_(struct sched_node *node, struct sched_queue *queue,
				     sched_time start, sched_time delay);

SCHED_API_ int sched_node_every(struct sched_node *node, struct sched_queue *queue,
				sched_time first, sched_time period);
SCHED_API_ int sched_node_every_n(struct sched_node *node, struct sched_queue *queue,
				  sched_time first, sched_time period, uint32_t runs);
SCHED_API_ int sched_node_set_late_policy(struct sched_node *node, enum sched_late_policy policy);
SCHED_API_ int sched_node_set_catch_up_cap(struct sched_node *node, uint32_t cap);
SCHED_API_ sched_time sched_node_period(const struct sched_node *node);
SCHED_API_ enum sched_late_policy sched_node_late_policy(const struct sched_node *node);
SCHED_API_ uint32_t sched_node_catch_up_cap(const struct sched_node *node);
SCHED_API_ uint32_t sched_node_runs_left(const struct sched_node *node);
SCHED_API_ uint64_t sched_node_missed(const struct sched_node *node);
SCHED_API_ sched_time sched_node_late(const struct sched_node *node);

SCHED_API_ bool sched_node_pending(const struct sched_node *node);
SCHED_API_ sched_time sched_node_end(const struct sched_node *node);
SCHED_API_ struct sched_queue *sched_node_queue(const struct sched_node *node);
SCHED_API_ struct sched_clock *sched_node_clock(const struct sched_node *node);
SCHED_API_ enum sched_phase sched_node_phase(const struct sched_node *node);
SCHED_API_ sched_time sched_node_remaining(const struct sched_node *node);
SCHED_API_ sched_time sched_node_remaining_on(const struct sched_node *node,
					      const struct sched_clock *clock);
SCHED_API_ sched_time sched_node_duration(const struct sched_node *node);
SCHED_API_ sched_time sched_node_elapsed(const struct sched_node *node);
SCHED_API_ double sched_node_progress(const struct sched_node *node);

SCHED_API_ int sched_node_set_remaining(struct sched_node *node, sched_time remaining);
SCHED_API_ int sched_node_set_duration(struct sched_node *node, sched_time duration);
SCHED_API_ int sched_node_set_period(struct sched_node *node, sched_time period);
SCHED_API_ int sched_node_set_runs_left(struct sched_node *node, uint32_t runs);
SCHED_API_ int sched_node_stretch(struct sched_node *node, double factor);
SCHED_API_ int sched_node_set_queue(struct sched_node *node, struct sched_queue *queue);
SCHED_API_ int sched_node_set_priority(struct sched_node *node, int priority);
SCHED_API_ int sched_node_priority(const struct sched_node *node);

SCHED_API_ int sched_node_pause(struct sched_node *node);
SCHED_API_ int sched_node_resume(struct sched_node *node);
SCHED_API_ bool sched_node_paused(const struct sched_node *node);

SCHED_API_ int sched_node_move(struct sched_node *to, struct sched_node *from);

#ifdef SCHED_GNU_
static inline void sched_node_leave_(struct sched_node *node)
{
	sched_node_cancel(node);
}

/* Declares a local node that is cancelled when it goes out of scope. */
#define SCHED_SCOPED_NODE(name, ...)                                                               \
	struct sched_node name __attribute__((cleanup(sched_node_leave_))) =                       \
		SCHED_NODE_INIT(__VA_ARGS__)
#endif

SCHED_END_

#endif
