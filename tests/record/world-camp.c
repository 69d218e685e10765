#include "world-camp.h"

struct camp camp;

static unsigned char remembered[sizeof(camp)];
static char letters[256];

const struct sched_part squad_parts[] = { SCHED_PART(struct squad, time, 1),
					  SCHED_PART(struct squad, life, 2),
					  SCHED_PART(struct squad, rally, 3), SCHED_PARTS_END };
const struct sched_part unit_parts[] = { SCHED_PART(struct unit, effect, 1),
					 SCHED_PART(struct unit, stun, 2),
					 SCHED_PART(struct unit, life, 3),
					 SCHED_PART(struct unit, time, 4), SCHED_PARTS_END };
const struct sched_callback camp_callbacks[] = { SCHED_CALLBACK(hurt, 1), SCHED_CALLBACK(heal, 2),
						 SCHED_CALLBACKS_END };

static void log_run(const struct sched_node *node, const char *alphabet)
{
	size_t unit = 0, length = strlen(letters);

	while (unit < UNITS && node != EFFECT(unit))
		unit++;
	LT(length + 1, sizeof(letters));
	letters[length] = alphabet[unit];
}

void hurt(struct sched_node *node)
{
	log_run(node, "ABCDs");
}

void heal(struct sched_node *node)
{
	log_run(node, "abcds");
}

const char *camp_letters(void)
{
	static char given[sizeof(letters)];

	memcpy(given, letters, sizeof(letters));
	memset(letters, 0, sizeof(letters));
	return given;
}

static void *unit_at(const struct sched_group *group, size_t index)
{
	return (struct unit *)group->objects + index * 3 % UNITS;
}

void camp_blank(void)
{
	memset(&camp, 0, sizeof(camp));
	camp_letters();
	sched_loop_init(&camp.loop);
	sched_queue_init(&camp.queue, 0);
	camp.groups[0] = (struct sched_group){ 2, unit_parts, camp.units, UNITS, unit_at };
	camp.groups[1] = (struct sched_group){ 1, squad_parts, camp.squads, SQUADS, NULL };
	camp.world = (struct sched_world){ .loop = &camp.loop,
					   .groups = camp.groups,
					   .group_count = 2,
					   .callbacks = camp_callbacks };
	sched_node_init(&camp.stray, hurt);
}

static void init_nodes(void)
{
	for (size_t i = 0; i < SQUADS; i++)
		sched_node_init(&camp.squads[i].rally, hurt);
	for (size_t i = 0; i < UNITS; i++) {
		sched_node_init(&camp.units[i].effect, hurt);
		sched_node_init(&camp.units[i].stun, hurt);
	}
}

void camp_pitch(void)
{
	camp_blank();
	init_nodes();
	for (size_t i = 0; i < SQUADS; i++)
		EQ(sched_clock_init(&camp.squads[i].time, &camp.loop.game), 0);
	for (size_t i = 0; i < UNITS; i++)
		EQ(sched_clock_init(&camp.units[i].time, &camp.squads[i % SQUADS].time), 0);
}

void camp_pitch_busy(void)
{
	camp_pitch();
	EQ(sched_clock_set_scale(&camp.squads[1].time, 0.5), 0);
	for (size_t i = 0; i < UNITS; i++) {
		struct unit *unit = &camp.units[i];
		struct sched_queue *queue = i == 2 ? &camp.loop.game.fixed : &unit->time.update;

		EQ(sched_node_set_owner(&unit->effect, i ? &camp.squads[i % 2].life : &unit->life),
		   0);
		EQ(sched_node_every(&unit->effect, queue, 30 * MS, (sched_time)(i + 3) * 10 * MS),
		   0);
	}
	EQ(sched_node_after_ticks(&camp.squads[0].rally, UPDATE, 5), 0);
	camp_frame(40 * MS);
	EQ(sched_owner_pause_for(&camp.squads[1].life, &camp.units[0].stun, UPDATE, 70 * MS), 0);
}

void camp_pitch_on_queue(void)
{
	camp_blank();
	init_nodes();
	camp.world.loop = NULL;
	camp.world.queue = &camp.queue;
}

void camp_check(void)
{
	SOUND_LOOP(&camp.loop);
	SOUND_QUEUE(&camp.queue);
}

struct save camp_save(void)
{
	struct save save = { 0 };
	long size = sched_world_save(WORLD, save.bytes, sizeof(save.bytes));

	GT(size, 0);
	save.size = (size_t)size;
	return save;
}

void camp_restore(const struct save *save)
{
	EQ(RESTORE(*save), save->size);
	camp_check();
}

uint64_t camp_digest(void)
{
	uint64_t digest = 0;

	EQ(sched_world_digest(WORLD, &digest), 0);
	return digest;
}

const char *camp_frame(sched_time elapsed)
{
	camp_letters();
	GE(sched_loop_frame(&camp.loop, elapsed), 0);
	camp_check();
	return camp_letters();
}

/* A save finds scattered parts by a table in their spare bytes, which mean nothing afterwards. */
static void clear_scratch(void)
{
	const struct sched_bucket_ blank = { 0 };

	for (size_t i = 0; i < SQUADS; i++)
		camp.squads[i].life.bucket = camp.squads[i].time.fixed.bucket = blank;
	for (size_t i = 0; i < UNITS; i++)
		camp.units[i].life.bucket = camp.units[i].time.fixed.bucket = blank;
}

void camp_remember(void)
{
	clear_scratch();
	memcpy(remembered, &camp, sizeof(camp));
}

void camp_refused(const char *where, long result, int error)
{
	expect_equal(where, result, -error);
	clear_scratch();
	expect_bytes(where, &camp, remembered, sizeof(camp));
}
