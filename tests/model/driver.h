/*
 * The driver applies each step to the library and to the model, side by side.  When the library
 * calls back, the model must name the same node; then further steps are applied from in there.
 * Every object has an allocation of its own, so that a memory checker sees stale use.
 */
#ifndef DRIVER_H
#define DRIVER_H

#include "program.h"

#include <setjmp.h>

enum { SLOTS = 4, SNAPSHOTS = 2, SOURCES = ALONE + 1, MARGIN = 8 };

/* The margins let a range of memory just miss an object. */
struct node_box {
	long id;
	struct sched_node node;
	char margin[MARGIN];
};

struct owner_box {
	long id;
	struct sched_owner owner;
	char margin[MARGIN];
};

struct clock_box {
	long id;
	struct sched_clock clock;
	char margin[MARGIN];
};

struct source_box {
	struct sched_source source;
	int64_t time;
};

struct slot {
	struct m_record model;
	int size;
	unsigned char bytes[SCHED_RECORD_MAX];
};

struct bytes {
	unsigned char *start;
	size_t size;
};

/* Some objects, with the standalone queues and the loop as they were at that moment. */
struct snapshot {
	struct bytes record;
	struct m_objects model;
	struct slot times[ALONE + 1];
	bool can_restore;
};

struct actor {
	struct sched_clock clock[2];
	struct sched_owner owner;
	struct sched_node node, pair[2];
	int id[ROLES];
	void *other[ROLES]; /* of each part's two homes, the one that it is not in */
};

/* A crew while its parts lie side by side, and the arguments of a call on it. */
struct stage {
	struct m_crew crew;
	struct actor *actor;
	struct sched_part parts[ROLES + 1];
	struct sched_directory hooks, *directory;
	struct m_directory model;
	unsigned dropped; /* a bit for each role that the directory was told of */
};

/* A call to the library that may run callbacks, and so may be left by longjmp(). */
struct attempt {
	struct m_call model;
	struct attempt *outer;
	int target; /* a standalone queue, or ALONE for the loop */
	bool catches;
	jmp_buf handler;
};

struct world {
	struct sched_loop *loop;
	struct sched_queue *alone[ALONE];
	struct sched_clock *clock[MAX_CLOCKS];
	struct sched_owner *owner[OWNERS];
	struct source_box source[SOURCES]; /* the last is the loop's */
	struct sched_tracer tracer;
	uint64_t trace;
	struct slot slot[SLOTS];
	struct snapshot snapshot[SNAPSHOTS];
	struct saved_world *saved_world;
	const struct stage *stage;
	struct sched_calendar *calendar[MAX_QUEUES];
	struct attempt *call; /* the innermost under way */
	unsigned left;	      /* a bit for each target that a failure passed through */
	int open_runs;	      /* as the tracer has heard of them */
	bool retraced;	      /* a tracer was changed while a run may have been open */
	struct save *save;    /* made in a callback, and to be loaded once that is left */
	struct sched_node *node[MAX_NODES];
};

enum { REFUSALS = 12 };

struct tally {
	uint64_t calls; /* to the library, each compared with the model */
	uint64_t callbacks;
	uint64_t applied[MAX_OPS][2]; /* outside and inside callbacks */
	uint64_t cuts, skips, overruns, refusals, held_back;
	uint64_t failed_tests, caught_inside, loaded_passes, inherited;
	uint64_t saves[2]; /* of objects, outside and inside callbacks */
	uint64_t loads[2]; /* of one object and of several */
	uint64_t load_attempts, loads_in_callbacks, kept_settings, patched, worlds;
	uint64_t restores[2]; /* of a queue's world and of a loop's */
	uint64_t spoilt_worlds, same_digests;
	uint64_t kept_turns, new_turns; /* loaded nodes, by their place in arming order */
	uint64_t refused[REFUSALS];	/* by the place of the error in refusals[] */
};

extern struct world w;
extern struct tally tally;
extern const int refusals[REFUSALS];

/* driver.c */
void run_program(const struct program *program);
_Noreturn void disagree(const char *what, int64_t got, int64_t want);
void same_double(const char *what, double got, double want);
void count_refusal(int error);
void on_run(struct sched_node *node);
void act_as_callback(struct sched_node *node, bool with_steps);
void begin_call(struct attempt *attempt, const struct step *s, int target);
void end_call(const char *what, long got);

static inline void agree(const char *what, int64_t got, int64_t want)
{
	if (got != want)
		disagree(what, got, want);
}

/* One operation: a call to the library, and what the model says that it returns. */
#define SAME(call, want)	(tally.calls++, agree(#call, (int64_t)(call), (int64_t)(want)))
#define SAME_DOUBLE(call, want) (tally.calls++, same_double(#call, call, want))
#define SAME_RUNS(s, target, call, want)                                                           \
	do {                                                                                       \
		struct attempt attempt;                                                            \
                                                                                                   \
		attempt.model = (want);                                                            \
		begin_call(&attempt, s, target);                                                   \
		if (setjmp(attempt.handler))                                                       \
			caught(s);                                                                 \
		else                                                                               \
			end_call(#call, call);                                                     \
	} while (0)

/* ops-fail.c */
_Noreturn void fail(bool to_the_top);
void caught(const struct step *s);
void recover(int target);
void recover_all(void);
bool in_recovered_pass(void);

/* ops-rebuild.c */
void load_world(void);

/* ops-world.c */
void free_saved_world(struct saved_world *saved);

/* ops-record.c */
bool save_times(struct slot slot[ALONE + 1]);
int load_record(const struct slot *slot, int target, bool game_alone);
void load_time(const struct slot *slot, int target, bool game_alone);

/* ops-object.c */
struct dice dice_for(const struct step *s);
unsigned any_roles(struct dice *dice);

/* crew.c */
void fit_crew(struct m_crew *crew, const int supply[KINDS]);
void enter_stage(struct stage *stage, const struct m_crew *crew, struct m_directory directory);
void leave_stage(struct stage *stage);
void list_parts(struct stage *stage, int first_role);
long save_stage(const struct stage *stage, bool as_object, void *buf, size_t size);
long load_stage(const struct stage *stage, bool as_object, struct sched_loop *loop,
		struct bytes record, unsigned flags);
int digest_stage(const struct stage *stage, uint64_t *digest);
uint64_t digest_of(const struct stage *stage);
struct bytes record_of(const struct stage *stage, bool as_object);
long id_of(const struct sched_node *node);

/* world.c */
void *allocate(size_t size);
struct sched_node *raw_node(int id);
struct sched_owner *raw_owner(int id);
struct sched_clock *raw_clock(int id);
void free_node(struct sched_node *node);
void free_owner(struct sched_owner *owner);
void free_clock(struct sched_clock *clock);
void set_fn(int id, bool silent);
void make_node(int id, bool silent);
void make_owner(int id);
void make_loop(void);
void free_calendar(struct sched_calendar *calendar);
void free_unlent_calendars(void);
void world_create(int nodes, int clocks);
void world_destroy(void);
struct sched_queue *queue_at(long id);

/* A step's operands, in the library and in the model.  Its clock is the one with its queue. */
#define CLOCK_ID(s) ((s)->queue < ALONE ? m.clocks - 1 - (s)->queue : ((s)->queue - ALONE) / 2)
#define NODE(s)	    (w.node[(s)->node])
#define QUEUE(s)    queue_at((s)->queue)
#define OWNER(s)    (w.owner[(s)->other % OWNERS])
#define CLOCK(s)    (w.clock[CLOCK_ID(s)])
#define M_NODE(s)   (&m.node[(s)->node])
#define M_QUEUE(s)  (&m.queue[(s)->queue])
#define M_OWNER(s)  (&m.owner[(s)->other % OWNERS])
#define M_CLOCK(s)  (&m.clock[CLOCK_ID(s)])

static inline int target_of(const struct m_queue *q)
{
	return q && !q->clock ? (int)(q - m.queue) : ALONE;
}

static inline double ratio(const struct step *s)
{
	return s->y ? (double)s->x / (double)s->y : (double)s->x;
}

/* Name, weight, trait and operands of each op.  ops-*.c define a do_NAME() for each. */
/* clang-format off */
#define EACH_OP(X) \
	X(after, 60, PLAIN, TIME)		X(at, 14, PLAIN, TIME) \
	X(if_earlier, 5, PLAIN, TIME)		X(if_later, 5, PLAIN, TIME) \
	X(every, 10, PLAIN, TIME)		X(repeat, 8, PLAIN, TIME) \
	X(each_tick, 3, HEAVY, NONE)		X(next_tick, 4, PLAIN, NONE) \
	X(after_ticks, 8, PLAIN, COUNT)		X(remaining, 6, PLAIN, TIME) \
	X(policy, 6, PLAIN, NONE)		X(catch_up_cap, 3, PLAIN, COUNT) \
	X(cancel, 12, PLAIN, NONE)		X(pause, 5, PLAIN, NONE) \
	X(resume, 8, PLAIN, NONE)		X(free_node, 4, PLAIN, NONE) \
	X(move_node, 6, PLAIN, NONE)		X(set_owner, 6, PLAIN, NONE) \
	X(owner_after, 8, PLAIN, TIME)		X(owner_cancel, 1, HEAVY, NONE) \
	X(owner_pause, 2, HEAVY, NONE)		X(owner_resume, 6, HEAVY, NONE) \
	X(owner_dies, 2, HEAVY, NONE)		X(free_owner, 2, HEAVY, NONE) \
	X(move_owner, 2, HEAVY, NONE)		X(scale, 8, HEAVY, RATIO) \
	X(clock_pause, 2, HEAVY, NONE)		X(clock_resume, 5, HEAVY, NONE) \
	X(set_parent, 6, HEAVY, NONE)		X(clock_fini, 1, HEAVY, NONE) \
	X(free_clock, 2, HEAVY, NONE)		X(move_clock, 3, HEAVY, NONE) \
	X(clear, 1, HEAVY, NONE)		X(queue_init, 1, HEAVY, TIME) \
	X(cancel_range, 2, HEAVY, NONE)		X(loop_fini, 1, HEAVY, NONE) \
	X(tick, 30, RUNS, TIME)			X(frame, 40, RUNS, TIME) \
	X(advance, 6, HEAVY, TIME)		X(run, 12, RUNS, NONE) \
	X(single_step, 3, RUNS, NONE)		X(schedule, 8, PLAIN, TIME) \
	X(set_source, 2, HEAVY, TIME)		X(source_moves, 8, HEAVY, TIME) \
	X(set_step, 2, HEAVY, TIME)		X(frame_cap, 2, HEAVY, TIME) \
	X(limit, 1, HEAVY, COUNT)		X(budget, 2, HEAVY, COUNT) \
	X(enable, 3, HEAVY, NONE)		X(tracer, 3, HEAVY, NONE) \
	X(reset_stats, 1, HEAVY, NONE)		X(ask_node, 6, PLAIN, NONE) \
	X(ask_queue, 8, HEAVY, NONE)		X(ask_owner, 2, HEAVY, NONE) \
	X(ask_clock, 5, PLAIN, NONE)		X(ask_loop, 5, PLAIN, NONE) \
	X(timeout, 10, HEAVY, NONE)		X(stats, 6, HEAVY, NONE) \
	X(walk, 5, HEAVY, COUNT)		X(check, 4, HEAVY, NONE) \
	X(digest, 1, HEAVY, NONE)		X(convert, 1, PLAIN, TIME) \
	X(byte_copy, 2, PLAIN, TIME)		X(save, 2, PLAIN, NONE) \
	X(load, 3, HEAVY, NONE)			X(rebuild, 2, HEAVY, COUNT) \
	X(duration, 7, PLAIN, TIME)		X(stretch, 7, PLAIN, RATIO) \
	X(period, 4, PLAIN, TIME)		X(runs_left, 3, PLAIN, COUNT) \
	X(set_queue, 7, PLAIN, NONE)		X(owner_delay, 3, HEAVY, TIME) \
	X(then, 10, PLAIN, TIME)		X(run_node, 8, PLAIN, NONE) \
	X(priority, 12, PLAIN, COUNT)		X(remaining_on, 5, PLAIN, NONE) \
	X(owner_walk, 3, HEAVY, COUNT)		X(skip, 4, HEAVY, TIME) \
	X(clock_remove, 1, HEAVY, NONE)		X(chain_limit, 4, HEAVY, COUNT) \
	X(stop, 4, HEAVY, NONE)			X(follow, 1, HEAVY, NONE) \
	X(load_game, 2, HEAVY, NONE)		X(calendar, 4, HEAVY, NONE) \
	X(fail, 8, HEAVY, NONE)			X(owner_fails, 2, HEAVY, NONE) \
	X(recover, 4, HEAVY, NONE)		X(clock_hold, 2, HEAVY, NONE) \
	X(clock_release, 8, HEAVY, NONE)	X(take, 20, RUNS, TIME) \
	X(loop_take, 24, RUNS, TIME)		X(set_fn, 3, PLAIN, NONE) \
	X(save_objects, 8, PLAIN, COUNT)	X(load_objects, 16, HEAVY, COUNT) \
	X(restore, 2, HEAVY, COUNT)		X(cooldown, 16, PLAIN, TIME) \
	X(pause_for, 8, HEAVY, TIME)		X(wake, 8, PLAIN, NONE) \
	X(world_save, 4, HEAVY, COUNT)		X(world_restore, 5, HEAVY, COUNT) \
	X(world_digest, 2, HEAVY, COUNT)
/* clang-format on */

#define DECLARE_OP(name, weight, trait, operands) void do_##name(const struct step *s);
EACH_OP(DECLARE_OP)

void have_source_read(int id);
void have_sources_read(void);
bool drop_sources(void);

#endif
