/*
 * The scheduler's rules, written a second time with no thought for speed: flat arrays, linear
 * scans, and integers too wide to overflow.  It shares nothing with lib/.
 */
#ifndef MODEL_H
#define MODEL_H

#include <errno.h>
#include <gamesched.h>

__extension__ typedef __int128 wide;

#define NEVER SCHED_NEVER
#define BAD   SCHED_BAD_TIME

enum { MAX_NODES = 6000, DEEP_CLOCKS = 20, MAX_CLOCKS = 48, OWNERS = 4, ALONE = 2 };
enum { MAX_QUEUES = ALONE + 2 * MAX_CLOCKS, RUNNERS = ALONE + 2 };
enum { GAME, REAL, ROOTS };

struct m_owner {
	uint32_t pauses, stuns;
	bool was_stunned;
	bool dead, marked;
	bool fails; /* its next liveness test does not return */
};

struct m_node {
	struct m_queue *queue;
	int64_t end; /* a time or a pass count; while frozen, what is left of either */
	int64_t due; /* of its last run; while frozen, counted from the moment that it froze */
	int64_t frozen_at;
	int64_t frozen_for; /* when a load thawed it, if it has not been frozen since */
	uint64_t seq;
	bool pending, by_ticks, frozen, aside, own_pause, each_tick, has_run;
	bool in_step;	  /* has run, and its wait is still one period long */
	bool woken;	  /* and has yet to be reached by a pass in which its clock runs */
	bool stuns;	  /* holds a pause of its owner */
	bool wall;	  /* once idle: its last wait was in wall time */
	bool end_is_open; /* once idle: see m_cancel() */
	bool silent;	  /* has no callback */
	bool queue_gone;  /* the storage of its last queue was freed */
	bool marked;	  /* lies in the range of memory that is being asked about */
	int depth, priority;
	struct m_owner *owner;
	int64_t span, period, late;
	uint32_t runs, cap; /* a cap of 0 is none */
	int in_a_row;	    /* runs that left it still due */
	bool has_policy;
	enum sched_late_policy policy;
};

enum m_work { NO_WORK, TICK, FRAME, FIXED_PASS, UPDATE_PASS, SINGLE_STEP };

/* What game time and real time do not share.  A standalone queue has only the first. */
struct m_root {
	uint64_t seq;
	bool restoring; /* a record of its time was loaded, and no pass has begun since */
	uint64_t loaded_seq;
	size_t spent;
	bool overrun;
	int64_t front;
	int64_t since, until; /* the stretch of time that the last pass covered */
};

/* A standalone queue has one, and the loop has one for each phase. */
struct m_runner {
	struct m_root root[ROOTS];
	size_t budget, chain_limit;
	struct sched_stats stats;
	bool busy, stopped, traced;
	bool leftovers; /* the caller stopped taking before the last pass was over */
	bool broken;	/* a pass was recovered or loaded, and has yet to be finished */
	int immediate;	/* runs under way outside the order of a pass */
	bool open;	/* a node of this pass was taken, and the caller has not come back */
	bool inherited; /* that pass is a broken one, which comes before the take's own */
	struct {
		bool by_ticks;
		int root, depth;
		int64_t due;
	} running;
};

struct m_queue {
	struct m_runner *runner;
	struct m_clock *clock; /* NULL when standalone */
	enum sched_phase phase;
	int64_t passes;
	int64_t ticked, now; /* standalone: the last tick, and the latest of that and the source */
	bool sourced;
	bool lent;   /* has a calendar, which changes nothing else */
	bool marked; /* that calendar lies in the range */
};

struct m_rate {
	wide parent_at;
	int64_t local_at, num, den, fraction;
};

struct m_pace {
	struct m_rate rate, before;
	int64_t num, den;
	uint32_t holds;
	bool paused;
};

struct m_clock {
	struct m_clock *parent;
	struct m_pace pace;
	bool marked;
};

struct m_loop {
	int64_t now[ROOTS], input, stepped, lost, step, cap;
	size_t limit;
	bool disabled;
	bool stepping;		/* a frame has steps or its Update to go */
	int64_t pass_at[ROOTS]; /* a source may move on while a pass is under way */
	int64_t later[ROOTS];	/* what was added while a frame was broken */
	enum sched_phase last_phase;
	enum m_work taken; /* what the last take from the loop asked for */
};

struct model {
	int nodes, clocks, queues;
	struct m_loop loop;
	bool sourced;
	wide offset;	      /* from the source's reading to the loop's input */
	int64_t waiting;      /* the time of a frame that is finishing a broken one */
	int64_t began;	      /* the input before the last frame */
	bool stalled;	      /* that frame has taken in the time of a later one */
	bool aligned;	      /* the source has given a reading, so the offset is known */
	bool single;	      /* a single step is under way */
	int64_t loaded_debt;  /* the game time for which a record owed steps */
	bool loaded_in_frame; /* which may have begun at any scale */
	uint64_t held_back;   /* repeaters that had all the runs that one pass allows */
	uint64_t trace;	      /* a sum over events, since the order within a bulk cancel is open */
	struct m_runner runner[RUNNERS];
	struct m_owner owner[OWNERS];
	struct m_clock clock[MAX_CLOCKS];
	struct m_queue queue[MAX_QUEUES];
	struct m_node node[MAX_NODES];
};

extern struct model m;

/* A call that runs callbacks.  m_next() carries it forward to the next callback. */
struct m_call {
	long result;
	struct m_node *immediate;
	struct m_runner *nests; /* counts this call among its immediate runs */
	struct m_queue *top;	/* a root queue of what it makes passes on */
	struct m_queue *pass;	/* a root queue of the pass under way */
	enum m_work work;	/* its own, which waits for whatever was broken */
	int64_t time;		/* of a tick */
	bool takes;		/* hands over each node, even one with no callback */
	bool fails;		/* in the liveness test of the node that it names */
	struct {
		struct m_node *node;
		struct m_queue *queue;
		int64_t delay;
	} cooldown; /* to be started once the node has run */
};

/* The first node of a queue and those below it, and when it is due in that queue's terms. */
struct m_offer {
	struct m_node *node;
	wide key;
};

#define EACH_NODE(n)   for (struct m_node *n = m.node; n < m.node + m.nodes; n++)
#define EACH_NESTED(c) for (struct m_clock *c = m.clock + ROOTS; c < m.clock + m.clocks; c++)

static inline wide most(wide a, wide b)
{
	return a > b ? a : b;
}

static inline wide least(wide a, wide b)
{
	return a < b ? a : b;
}

static inline int64_t clamp(wide value)
{
	return (int64_t)most(least(value, INT64_MAX), -INT64_MAX);
}

static inline int64_t not_negative(wide value)
{
	return clamp(most(value, 0));
}

static inline wide divide_up(wide a, wide b)
{
	return a / b + (a % b > 0);
}

static inline int64_t after(int64_t now, int64_t delay)
{
	return delay == NEVER ? NEVER : clamp(now + most(delay, 0));
}

static inline int64_t shifted(int64_t time, wide by)
{
	return time == NEVER ? NEVER : clamp(time + by);
}

static inline struct m_call returning(long result)
{
	return (struct m_call){ .result = result };
}

static inline struct m_queue *m_queue_of(const struct m_clock *c, enum sched_phase phase)
{
	return &m.queue[ALONE + 2 * (c - m.clock) + phase];
}

/* As an argument, a clock's queue often stands for the loop. */
#define M_LOOP m_queue_of(m.clock, SCHED_UPDATE)

static inline bool m_is_root(const struct m_clock *c)
{
	return c < m.clock + ROOTS;
}

static inline bool m_detached(const struct m_clock *c)
{
	return !m_is_root(c) && !c->parent;
}

static inline int m_root_id(const struct m_clock *c)
{
	while (c && c->parent)
		c = c->parent;
	return c == &m.clock[REAL] ? REAL : GAME;
}

static inline struct m_root *m_root_of(const struct m_queue *q)
{
	return &q->runner->root[m_root_id(q->clock)];
}

/* With no node under it, a root counts its armings afresh. */
static inline void m_empty_root(struct m_root *root)
{
	root->seq = 0;
	root->restoring = false;
}

static inline bool m_is_wall_time(const struct m_queue *q)
{
	return q->clock ? m_root_id(q->clock) == REAL : q->sourced;
}

static inline int64_t m_frame_cap(void)
{
	return clamp(most(m.loop.cap, m.loop.step));
}

static inline bool m_loop_in_pass(void)
{
	return m.runner[ALONE].busy || m.runner[ALONE + 1].busy;
}

/* In a pass, and not between two takes. */
static inline bool m_loop_busy(void)
{
	return m_loop_in_pass() && !m.runner[ALONE].open && !m.runner[ALONE + 1].open;
}

static inline bool m_loop_broken(void)
{
	return m.runner[ALONE].broken || m.runner[ALONE + 1].broken ||
	       (m.loop.stepping && !m_loop_in_pass());
}

static inline bool m_counts_down(const struct m_node *n)
{
	return n->pending && !n->frozen && !n->by_ticks && n->end != NEVER;
}

static inline bool m_is_due(const struct m_node *n, int64_t now)
{
	return m_counts_down(n) && n->end <= now;
}

/* For two nodes that fall due together. */
static inline bool m_wins_tie(const struct m_node *a, const struct m_node *b)
{
	return a->priority != b->priority ? a->priority < b->priority : a->seq < b->seq;
}

static inline size_t m_loop_count(void)
{
	return m.runner[ALONE].stats.pending + m.runner[ALONE + 1].stats.pending;
}

static inline void m_reset_stats(struct m_runner *r)
{
	r->stats = (struct sched_stats){ .pending = r->stats.pending, .peak = r->stats.pending };
}

static inline bool m_busy(const struct m_queue *q)
{
	return q->clock ? m_loop_busy() && !m_detached(q->clock)
			: q->runner->busy && !q->runner->open;
}

static inline uint64_t m_event(enum sched_event event, long node)
{
	uint64_t code = (uint64_t)(node * 4 + event + 5) * UINT64_C(0x9e3779b97f4a7c15);

	return code ^ code >> 29;
}

/* model-clock.c */
int64_t m_from_seconds(double seconds);
int64_t m_earliest(const struct m_rate *rate, int64_t end);
int64_t m_to_parent(const struct m_clock *c, int64_t end);
int64_t m_frame_time(void);
int64_t m_later_frame_time(void);
int64_t m_clock_at(const struct m_clock *c, const int64_t root_time[ROOTS]);
int64_t m_clock_now(const struct m_clock *c);
int64_t m_now(const struct m_queue *q);
bool m_under(const struct m_clock *c, const struct m_clock *top);
bool m_stands_still(const struct m_queue *q);
bool m_is_stopped(const struct m_queue *q);
int64_t m_time_when(const struct m_queue *q, const struct m_queue *other, int64_t time);
bool m_in_last_pass(const struct m_queue *q, int64_t time);
void m_game_jumps(int64_t time);
int m_clock_init(struct m_clock *c, struct m_clock *parent);
size_t m_clock_fini(struct m_clock *c);
int m_set_parent(struct m_clock *c, struct m_clock *parent);
int m_clock_remove(struct m_clock *c);
int m_clock_skip(struct m_clock *c, int64_t time);
void m_to_fraction(double scale, int64_t *num, int64_t *den);
void m_apply_pace(struct m_clock *c);
int m_set_scale(struct m_clock *c, double scale);
int m_clock_pause(struct m_clock *c, bool paused);
int m_clock_hold(struct m_clock *c, bool more);
double m_effective_scale(const struct m_clock *c);

/* model-node.c */
void m_trace(const struct m_queue *q, enum sched_event event, const struct m_node *n);
void m_node_init(struct m_node *n, bool silent);
void m_leave(struct m_node *n);
void m_join(struct m_node *n, struct m_queue *q);
int m_refusal(const struct m_node *n, struct m_queue *q, bool limited);
int m_after(struct m_node *n, struct m_queue *q, int64_t delay);
int m_at(struct m_node *n, struct m_queue *q, int64_t end);
int m_after_if(struct m_node *n, struct m_queue *q, int64_t delay, bool later);
int m_every(struct m_node *n, struct m_queue *q, int64_t first, int64_t period, uint32_t runs);
int m_after_ticks(struct m_node *n, struct m_queue *q, int64_t ticks, bool each);
int m_then(struct m_node *n, int64_t delay);
int m_set_remaining(struct m_node *n, int64_t remaining);
bool m_cancel(struct m_node *n);
size_t m_clear(const struct m_queue *q);
size_t m_owner_cancel(const struct m_owner *o);
int m_wake(struct m_node *n);
struct m_call m_cooldown(struct m_node *n, struct m_queue *q, int64_t delay);
int m_start_cooldown(struct m_node *n, struct m_queue *q, int64_t delay);

/* model-wait.c */
void m_enter_chain(struct m_node *n);
int64_t m_left(const struct m_node *n);
int64_t m_last_due(const struct m_node *n);
void m_start_wait(struct m_node *n, struct m_queue *q, int64_t left);
void m_change_wait(struct m_node *n, int64_t left);
void m_carry_waits(const struct m_queue *q, wide jump);
void m_send_to_back(struct m_node **nodes, int count);

/* model-pause.c */
bool m_owner_holds(const struct m_node *n);
bool m_is_paused(const struct m_node *n);
bool m_must_freeze(const struct m_node *n);
void m_match_pauses(struct m_node *n);
void m_match_clocks(void);
int m_pause(struct m_node *n, bool paused);
int m_set_owner(struct m_node *n, struct m_owner *o);
int m_owner_pause(struct m_owner *o, bool more);
void m_end_stun(struct m_node *stun, bool fell_due);
int m_pause_for(struct m_owner *o, struct m_node *n, struct m_queue *q, int64_t delay);

/* model-edit.c */
int m_set_duration(struct m_node *n, int64_t duration);
int m_stretch(struct m_node *n, double factor);
int m_set_period(struct m_node *n, int64_t period);
int m_set_runs_left(struct m_node *n, uint32_t runs);
int m_set_queue(struct m_node *n, struct m_queue *q);
int m_owner_delay(const struct m_owner *o, int64_t delay);

/* model-pass.c */
void m_init(int nodes, int clocks);
void m_queue_init(struct m_queue *q, int64_t start);
void m_offers(const struct m_queue *root, struct m_offer offer[ROOTS][2]);
void m_count_passes(const struct m_runner *r, int64_t passes);
void m_cover(const struct m_queue *top);
void m_begin_pass(struct m_call *call, struct m_queue *root);
void m_end_pass(struct m_runner *r);
struct m_node *m_next_in_pass(struct m_call *call);
int m_stop(const struct m_queue *q);
struct m_call m_schedule(struct m_node *n, enum sched_phase phase, double seconds);
struct m_call m_node_run(struct m_node *n);

/* model-frame.c */
struct m_node *m_next(struct m_call *call);
int m_tick_refusal(const struct m_queue *q, int64_t now);
struct m_call m_tick(struct m_queue *q, int64_t now);
int m_advance(int64_t elapsed);
void m_add_later_time(void);
void m_give_up(void);
int64_t m_owed_to_caller(void);
struct m_call m_frame(int64_t elapsed);
struct m_call m_run(enum sched_phase phase);
struct m_call m_single_step(void);
void m_break(struct m_runner *r);
void m_recover(const struct m_queue *q);
void m_loop_fini(void);

/* model-source.c */
int m_queue_set_source(struct m_queue *q, bool sourced, int64_t reading);
wide m_queue_meets(struct m_queue *q, int64_t reading);
void m_loop_reads(int64_t reading);
int m_loop_set_source(bool sourced, int64_t reading);
int m_loop_follow(int64_t reading);

/* model-take.c */
struct m_call m_queue_take(struct m_queue *q, int64_t now);
struct m_call m_loop_take(enum sched_phase phase);
struct m_node *m_take_next(struct m_call *call);
void m_end_taking(const struct m_queue *q);

/* model-query.c */
int64_t m_end(const struct m_node *n);
int64_t m_remaining(const struct m_node *n);
int64_t m_remaining_on(const struct m_node *n, const struct m_clock *top);
int64_t m_ticks_left(const struct m_node *n);
int64_t m_elapsed(const struct m_node *n);
double m_progress(const struct m_node *n);
enum sched_late_policy m_policy(const struct m_node *n);
uint32_t m_runs_left(const struct m_node *n);
wide m_missed(const struct m_node *n, wide late);
size_t m_count(const struct m_queue *q);
size_t m_owner_count(const struct m_owner *o);
int64_t m_queue_next(const struct m_queue *q);
struct sched_stats m_stats(const struct m_runner *r);
bool m_walks_before(const struct m_node *a, const struct m_node *b);
int64_t m_timeout(void);

/* model-record.c */
enum m_kind { NO_RECORD, QUEUE_RECORD, LOOP_RECORD };

struct m_record {
	enum m_kind kind;
	struct m_pace pace;
	struct m_loop loop;
	struct m_runner runner[2];
	int64_t time;
	bool of_world; /* has nothing of the real clock, and no settings */
};

struct m_record m_queue_save(const struct m_queue *q);
struct m_record m_loop_save(void);
int m_queue_load(struct m_queue *q, const struct m_record *record);
int m_loop_load(const struct m_record *record, bool game_alone);
void m_shift(struct m_pace *pace, int64_t was, wide now);
void m_forget_unsaved(void);

/* model-part.c */
struct m_saved_node {
	struct m_node node;
	int64_t then;	  /* the time or count of passes of its queue */
	uint64_t counter; /* of armings */
};

struct m_saved_clock {
	struct m_pace pace;
	int64_t time, then; /* its own, and its parent's */
};

bool m_has_past(const struct m_node *n);
struct m_saved_node m_save_node(const struct m_node *n);
struct m_saved_clock m_save_clock(const struct m_clock *c);
void m_load_clocks(const struct m_saved_clock *const saved[], struct m_clock *const parent[]);
bool m_has_far_end(const struct m_saved_node *saved);
void m_forget_past(struct m_node *n);
void m_load_node(struct m_node *n, const struct m_saved_node *saved, struct m_queue *q,
		 struct m_owner *o, bool keeps_settings);
void m_settle_loaded(struct m_node *n);
void m_cancel_for_load(struct m_node *n);

/* model-world.c */
enum m_group { UNLISTED, OLD_GROUP, NEW_GROUP };

/* It lists every owner, and a loop's lists every nested clock. */
struct m_world {
	struct m_queue *top; /* a standalone queue, or M_LOOP */
	bool has_new_group, has_callbacks, excuses, keeps_settings;
	const uint8_t *group; /* of each node */
};

struct m_world_record {
	struct m_world world;
	struct m_record time;
	struct m_saved_clock clock[MAX_CLOCKS];
	struct m_clock *parent[MAX_CLOCKS];
	uint32_t pauses[OWNERS];
	struct m_saved_node node[];
};

bool m_lists(const struct m_world *world, const struct m_node *n);
bool m_in_game(const struct m_world *world, const struct m_queue *q);
bool m_spoils_save(const struct m_world *world, const struct m_node *n);
int m_world_refusal(const struct m_world *world);
void m_world_save(const struct m_world *world, struct m_world_record *record);
int m_restore_refusal(const struct m_world *world, const struct m_world_record *record);
void m_world_restore(const struct m_world *world, const struct m_world_record *record,
		     int64_t reading);

/* model-object.c */
enum { FIRST_CLOCK, SECOND_CLOCK, OWNER_ROLE, LONE_NODE, FIRST_OF_PAIR, SECOND_OF_PAIR, ROLES };
enum { ALL_ROLES = (1 << ROLES) - 1, MAX_OBJECTS = 4, MAX_PLACES = MAX_OBJECTS * ROLES };
enum { KINDS = SCHED_KIND_QUEUE + 1, NOBODY = -1 };

/*
 * Parts that stand in for an array of objects.  Those of each kind are dealt out in order, from the
 * first on.  A place is an object's index times ROLES, plus a role.
 */
struct m_crew {
	unsigned roles; /* a bit for each that the list of parts has */
	int count;
	int first[KINDS];
};

struct m_directory {
	unsigned knows; /* a bit for each kind; with none, there is no directory */
	int shift;	/* from the thing that was named to the one that is found */
};

#define FULL_DIRECTORY ((struct m_directory){ .knows = (1U << KINDS) - 1 })

struct m_ref {
	enum { TO_NOTHING, TO_ROOT, TO_PART, TO_OUTSIDE } to;
	enum sched_kind kind;
	int id; /* for a part, its place */
};

struct m_entry {
	struct m_ref on, owner;
	struct m_saved_node saved;
	struct m_saved_clock clock;
	uint32_t pauses;
};

struct m_objects {
	struct m_crew crew;
	struct m_entry entry[MAX_PLACES];
};

struct m_load {
	const struct m_objects *record;
	struct m_crew crew;
	struct m_directory directory;
	bool without_loop, keeps_settings;
	/* From m_plan_load(): every error that applies, and where everything would go. */
	int errors, error[8];
	struct m_clock *parent[MAX_CLOCKS];
	struct m_queue *queue[MAX_PLACES];
	struct m_owner *owner[MAX_PLACES];
	bool touched[ALONE + 1]; /* the standalone queues, and the loop */
	/* From m_carry_out(): the nodes that kept their places in arming order, and the rest. */
	int kept_turns, new_turns;
};

static inline enum sched_kind m_kind_at(int place)
{
	if (place % ROLES == OWNER_ROLE)
		return SCHED_KIND_OWNER;
	return place % ROLES < OWNER_ROLE ? SCHED_KIND_CLOCK : SCHED_KIND_NODE;
}

static inline bool m_knows(const struct m_directory *directory, enum sched_kind kind)
{
	return directory->knows >> kind & 1;
}

int m_supply(enum sched_kind kind);
int m_roles_of_kind(unsigned roles, enum sched_kind kind);
int m_member(const struct m_crew *crew, int place);
int m_find(const struct m_directory *directory, enum sched_kind kind, int id);
int m_objects_save(const struct m_crew *crew, const struct m_directory *directory,
		   struct m_objects *record);
bool m_saves_past(const struct m_crew *crew, const struct m_node *n);
void m_plan_load(struct m_load *load);
bool m_may_give(const struct m_load *load, long error);
bool m_can_follow(const struct m_load *load);
void m_carry_out(struct m_load *load);

#endif
