#include "stage.h"

static char letters_run[256];
static size_t runs;
static uint64_t trail;

static void add_to_trail(int64_t value)
{
	trail = (trail ^ trail >> 31) * 1000003 + (uint64_t)value;
}

void stage_note(struct sched_node *node)
{
	char letter = *sched_node_name(node);

	if (runs < sizeof(letters_run) - 1)
		letters_run[runs++] = letter;
	add_to_trail(letter);
	add_to_trail(sched_queue_now(sched_node_queue(node)));
	add_to_trail(sched_node_late(node));
	add_to_trail((int64_t)sched_node_missed(node));
}

void stage_nodes(struct sched_node *nodes, const char *letters)
{
	for (size_t i = 0; letters[i]; i++) {
		sched_node_init(&nodes[i], stage_note);
		sched_node_set_name(&nodes[i], &letters[i]);
	}
	runs = 0;
}

const char *stage_ran(void)
{
	letters_run[runs] = '\0';
	runs = 0;
	return letters_run;
}

void stage_again(struct sched_node *node)
{
	sched_node_after(node, sched_node_queue(node), 0);
}

bool stage_dead(struct sched_owner *owner)
{
	return !owner;
}

struct cue {
	struct sched_node node;
	void (*act)(void *);
	void *context;
	bool done;
};

static void take_cue(struct sched_node *node)
{
	struct cue *cue = sched_container_of(node, struct cue, node);

	cue->act(cue->context);
	cue->done = true;
}

static void spin(struct sched_node *node)
{
	sched_node_at(node, sched_node_queue(node), sched_node_end(node));
}

void stage_during_cut(struct sched_queue *queue, struct sched_node *held, void (*act)(void *),
		      void *context)
{
	struct cue cue = { SCHED_NODE_INIT(take_cue), act, context, false };
	sched_time now = sched_queue_now(queue);

	sched_node_init(held, spin);
	sched_node_at(held, queue, now - 1);
	sched_node_at(&cue.node, queue, now);
	ck_assert_int_ge(sched_queue_tick(queue, now), 101);
	ck_assert(cue.done);
}

void stage_during_frame(struct sched_loop *loop, struct sched_queue *queue, void (*act)(void *),
			void *context)
{
	struct cue cue = { SCHED_NODE_INIT(take_cue), act, context, false };

	sched_node_next_tick(&cue.node, queue);
	ck_assert_int_ge(sched_loop_frame(loop, sched_loop_step_size(loop)), 1);
	ck_assert(cue.done);
}

static sched_time read_dial(struct sched_source *source)
{
	return sched_container_of(source, struct stage_dial, source)->now;
}

struct stage_dial stage_dial(sched_time now)
{
	return (struct stage_dial){ { read_dial }, now };
}

int stage_write(void *text, const char *bytes, size_t size)
{
	struct stage_text *to = text;

	if (++to->calls == to->fail_at)
		return to->result;
	if (!size || size >= sizeof(to->bytes) - to->size)
		ck_abort_msg("a write of %zu bytes after %zu", size, to->size);
	memcpy(to->bytes + to->size, bytes, size);
	to->size += size;
	to->bytes[to->size] = '\0';
	return 0;
}

void stage_blank(struct stage_world *world)
{
	struct sched_clock *clock = world->cast.clock;

	memset(world, 0, sizeof(*world));
	sched_loop_init(&world->loop);
	sched_clock_init(&clock[0], &world->loop.game);
	sched_clock_init(&clock[1], &clock[0]);
	sched_clock_init(&clock[2], &clock[0]);
	sched_clock_init(&clock[3], &world->loop.real);
	stage_nodes(world->cast.node, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUV");
}

struct sched_queue *stage_queue_of(struct stage_world *world, size_t node)
{
	size_t which = node % (STAGE_CLOCKS + 2);
	struct sched_clock *root = which % 2 ? &world->loop.real : &world->loop.game;
	struct sched_clock *clock = which < STAGE_CLOCKS ? &world->cast.clock[which] : root;

	return node / 6 % 2 ? &clock->fixed : &clock->update;
}

struct sched_owner *stage_owner_of(struct stage_cast *cast, size_t node)
{
	return node % 5 < STAGE_OWNERS ? &cast->owner[node % 5] : NULL;
}

/* Few distinct delays, so that many nodes tie. */
static void arm(struct sched_node *node, struct sched_queue *queue, size_t i)
{
	sched_node_set_late_policy(node, (enum sched_late_policy)(i / 7 % 3));
	sched_node_set_catch_up_cap(node, 2 + i % 2);
	if (i % 7 == 0)
		sched_node_every(node, queue, SCHED_MS, 3 * SCHED_MS);
	else if (i % 7 == 1)
		sched_node_every_n(node, queue, 5 * SCHED_MS, 30 * SCHED_MS, 6);
	else if (i % 7 == 2)
		sched_node_each_tick(node, queue);
	else if (i % 7 == 3)
		sched_node_after_ticks(node, queue, 9);
	else
		sched_node_after(node, queue, i == 4 ? 0 : 100 * SCHED_MS);
}

void stage_populate(struct stage_world *world)
{
	struct stage_cast *cast = &world->cast;

	stage_blank(world);
	sched_loop_set_step(&world->loop, 7 * SCHED_MS);
	sched_clock_set_scale(&world->loop.game, 12.0 / 13);
	sched_clock_set_scale(&cast->clock[0], 10.0 / 11);
	sched_clock_set_scale(&cast->clock[3], 1.0 / 3);
	sched_loop_frame(&world->loop, 20 * SCHED_MS + 1);
	for (size_t i = 0; i < STAGE_NODES; i++) {
		sched_node_set_owner(&cast->node[i], stage_owner_of(cast, i));
		arm(&cast->node[i], stage_queue_of(world, i), i);
	}
	sched_loop_frame(&world->loop, 17 * SCHED_MS + 1);
	sched_clock_set_scale(&world->loop.game, 16.0 / 17);
	sched_clock_set_scale(&cast->clock[0], 18.0 / 19);
	sched_clock_pause(&cast->clock[2]);
	sched_owner_pause(&cast->owner[1]);
	sched_owner_pause(&cast->owner[1]);
	for (size_t i = 1; i < STAGE_NODES; i += 11)
		sched_node_pause(&cast->node[i]);
	sched_loop_frame(&world->loop, 9 * SCHED_MS + 1);
}

uint64_t stage_future(struct sched_loop *loop, struct stage_cast *cast)
{
	trail = 0;
	for (size_t frame = 0; frame < 20; frame++) {
		if (frame == 2 || frame == 4)
			sched_owner_resume(&cast->owner[1]);
		if (frame == 3)
			sched_clock_resume(&cast->clock[2]);
		if (frame < 5)
			sched_node_resume(&cast->node[1 + 11 * frame]);
		add_to_trail(sched_loop_frame(loop, 16 * SCHED_MS + 1));
	}
	runs = 0;
	return trail;
}

void stage_shuffle(size_t *order, size_t count, uint32_t seed)
{
	for (size_t i = 0; i < count; i++) {
		size_t other;

		seed = seed * 1664525 + 1013904223;
		other = (seed >> 16) % (i + 1);
		order[i] = i;
		order[i] = order[other];
		order[other] = i;
	}
}
