/* The world that the tests of the rules share. */
#include "probe.h"

#include <stdlib.h>
#include <string.h>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_DEFINED(start, size) 0
#endif

struct probe_world probe_world;

static unsigned char remembered[sizeof(probe_world)];
static char letters_run[256];
static size_t logged;

struct probe *probe_of(struct sched_node *node)
{
	return sched_container_of(node, struct probe, node);
}

int probe_visit(struct sched_node *node, void *context)
{
	(void)context;
	if (logged + 1 < sizeof(letters_run)) {
		letters_run[logged++] = (char)('A' + (probe_of(node) - probe_world.probe));
		letters_run[logged] = '\0';
	}
	return 0;
}

static void run(struct sched_node *node)
{
	struct probe *probe = probe_of(node);

	probe_visit(node, NULL);
	probe->runs++;
	probe->now = sched_queue_now(sched_node_queue(node));
	probe->late = sched_node_late(node);
	probe->missed = sched_node_missed(node);
	probe_check("in a callback");
	if (probe->then)
		probe->then(node);
}

static sched_time read_engine(struct sched_source *source)
{
	return sched_container_of(source, struct probe_world, engine)->engine_time;
}

void probe_reset(void)
{
	memset(&probe_world, 0, sizeof(probe_world));
	sched_queue_init(QUEUE, 0);
	sched_queue_init(OTHER, 0);
	sched_loop_init(LOOP);
	sched_loop_init(SPARE);
	sched_owner_init(OWNER, NULL);
	sched_owner_init(RIVAL, NULL);
	ENGINE->now = read_engine;
	for (int i = 0; i < PROBES; i++)
		sched_node_init(NODE(i), run);
	probe_forget();
}

void probe_check(const char *where)
{
	struct sched_fault fault;

	if (sched_queue_check(QUEUE, &fault) || sched_queue_check(OTHER, &fault) ||
	    sched_loop_check(LOOP, &fault) || sched_loop_check(SPARE, &fault))
		ck_abort_msg("%s: %s", where, fault.what);
}

void probe_equal(const char *where, int64_t got, int64_t want)
{
	if (got != want)
		ck_abort_msg("%s is %lld, not %lld", where, (long long)got, (long long)want);
}

void probe_equal_real(const char *where, double got, double want)
{
	/* Stored, so that an x87 rounds both to double. */
	volatile double left = got, right = want;

	if (left != right)
		ck_abort_msg("%s is %.17g, not %.17g", where, got, want);
}

void probe_forget(void)
{
	logged = 0;
	letters_run[0] = '\0';
}

void probe_logged(const char *where, const char *letters)
{
	if (strcmp(letters_run, letters) != 0)
		ck_abort_msg("%s gave \"%s\", not \"%s\"", where, letters_run, letters);
}

void probe_ran(const char *where, long result, const char *letters)
{
	probe_logged(where, letters);
	probe_equal(where, result, (int64_t)strlen(letters));
	probe_check(where);
}

static bool is_counted(int error)
{
	return error == EPERM || error == ENOSPC;
}

/* Padding may be undefined.  Only the copy is declared defined, so the world stays watched. */
static void copy_world(unsigned char *bytes)
{
	memcpy(bytes, &probe_world, sizeof(probe_world));
	(void)VALGRIND_MAKE_MEM_DEFINED(bytes, sizeof(probe_world));
}

void probe_remember(int error)
{
	if (is_counted(error)) {
		/* Reading the counters may sort waiting nodes, which must not pass for a change. */
		probe_loop_stats(SCHED_UPDATE);
		probe_loop_stats(SCHED_FIXED);
		EQ(sched_loop_reset_stats(LOOP), 0);
	}
	copy_world(remembered);
}

void probe_refused(const char *where, long result, int error)
{
	static unsigned char bytes[sizeof(probe_world)];

	probe_equal(where, result, -error);
	if (is_counted(error)) {
		if (probe_loop_stats(SCHED_UPDATE).refusals +
			    probe_loop_stats(SCHED_FIXED).refusals !=
		    1)
			ck_abort_msg("%s was not counted as one refusal", where);
		EQ(sched_loop_reset_stats(LOOP), 0);
	}
	copy_world(bytes);
	if (memcmp(remembered, bytes, sizeof(remembered)) != 0)
		ck_abort_msg("%s was refused, but changed something", where);
}

void probe_calls(struct sched_node *node, sched_fn *then)
{
	probe_of(node)->then = then;
}

static void arm_target(struct sched_node *node)
{
	struct probe *probe = probe_of(node);

	OK(sched_node_after(probe->target, probe->queue, probe->delay));
}

void probe_arms(struct sched_node *node, struct sched_node *target, struct sched_queue *queue,
		sched_time delay)
{
	struct probe *probe = probe_of(node);

	probe->then = arm_target;
	probe->target = target;
	probe->queue = queue;
	probe->delay = delay;
}

static void cancel_target(struct sched_node *node)
{
	GIVES(sched_node_cancel(probe_of(node)->target), true);
}

void probe_cancels(struct sched_node *node, struct sched_node *target)
{
	probe_of(node)->then = cancel_target;
	probe_of(node)->target = target;
}

void probe_arm_row(struct sched_queue *queue, int count, sched_time first, sched_time gap)
{
	for (int i = 0; i < count; i++)
		OK(sched_node_after(NODE(i), queue, first + i * gap));
}

void probe_nest(struct sched_clock *clock, struct sched_clock *parent, double scale)
{
	OK(sched_clock_init(clock, parent));
	OK(sched_clock_set_scale(clock, scale));
}

struct sched_clock *probe_tower(int depth, double scale)
{
	for (int i = 0; i < depth; i++)
		probe_nest(CLOCK(i), i ? CLOCK(i - 1) : GAME, scale);
	return CLOCK(depth - 1);
}

void probe_uncap(void)
{
	OK(sched_loop_set_frame_cap(LOOP, NEVER));
}

struct sched_node *probe_new_node(sched_fn *fn)
{
	struct sched_node *node = malloc(sizeof(*node));

	ck_assert_ptr_nonnull(node);
	sched_node_init(node, fn);
	return node;
}

void probe_free_node(struct sched_node *node)
{
	sched_node_cancel(node);
	free(node);
}

struct sched_stats probe_queue_stats(void)
{
	struct sched_stats stats;

	EQ(sched_queue_stats(QUEUE, &stats), 0);
	return stats;
}

struct sched_stats probe_loop_stats(enum sched_phase phase)
{
	struct sched_stats stats;

	EQ(sched_loop_stats(LOOP, phase, &stats), 0);
	return stats;
}
