/* The save file: the game's own numbers, and one record for each loop, clock, owner and node. */
#include "world.h"
#include <errno.h>
#include <stdio.h>

#define NUMBERS (3 + FIGHTERS)
#define RECORDS (2 + FIGHTERS * (2 + TIMERS))

struct tape {
	size_t at, size;
	int error; /* the first one */
	unsigned char bytes[4 * NUMBERS + RECORDS * SCHED_RECORD_MAX];
};

/* The last two arguments of every save and load. */
#define REST(tape) ((tape)->bytes + (tape)->at), ((tape)->size - (tape)->at)

/* Takes the result of a save or a load: the bytes used, or an error. */
static void wind(struct tape *tape, int result)
{
	if (result >= 0)
		tape->at += (size_t)result;
	else if (!tape->error)
		tape->error = result;
}

static int number_save(uint32_t number, unsigned char *buf, size_t size)
{
	if (size < 4)
		return -ENOBUFS;
	for (int i = 0; i < 4; i++)
		buf[i] = (unsigned char)(number >> 8 * i);
	return 4;
}

static int number_load(uint32_t *number, const unsigned char *buf, size_t size)
{
	if (size < 4)
		return -EMSGSIZE;
	*number = 0;
	for (int i = 0; i < 4; i++)
		*number |= (uint32_t)buf[i] << 8 * i;
	return 4;
}

static void fighter_save(struct fighter *fighter, struct tape *tape)
{
	wind(tape, number_save(sched_clock_parent(&fighter->clock) == &world.swamp, REST(tape)));
	wind(tape, sched_clock_save(&fighter->clock, REST(tape)));
	wind(tape, sched_owner_save(&fighter->owner, REST(tape)));
	for (int i = 0; i < TIMERS; i++)
		wind(tape, sched_node_save(&fighter->timer[i], REST(tape)));
}

/* A clock gets its parent before its record, and nodes come after their clock and owner. */
static void fighter_load(struct fighter *fighter, struct tape *tape)
{
	uint32_t in_swamp = 0;

	wind(tape, number_load(&in_swamp, REST(tape)));
	if (in_swamp)
		sched_clock_set_parent(&fighter->clock, &world.swamp);
	wind(tape, sched_clock_load(&fighter->clock, REST(tape)));
	wind(tape, sched_owner_load(&fighter->owner, REST(tape)));
	for (enum timer i = 0; i < TIMERS; i++)
		wind(tape,
		     sched_node_load(&fighter->timer[i], timer_queue(fighter, i), REST(tape)));
}

int world_save(const char *path)
{
	struct tape tape = { .size = sizeof(tape.bytes) };
	size_t written;
	FILE *file;

	wind(&tape, number_save(world.frame, REST(&tape)));
	wind(&tape, number_save(world.dice, REST(&tape)));
	wind(&tape, number_save(world.calls, REST(&tape)));
	wind(&tape, sched_loop_save(&world.loop, REST(&tape)));
	wind(&tape, sched_clock_save(&world.swamp, REST(&tape)));
	for (int i = 0; i < FIGHTERS; i++)
		fighter_save(&world.fighter[i], &tape);
	if (tape.error)
		return tape.error;

	file = fopen(path, "wb");
	if (!file)
		return -errno;
	written = fwrite(tape.bytes, 1, tape.at, file);
	return fclose(file) == 0 && written == tape.at ? 0 : -EIO;
}

int world_load(const char *path)
{
	struct tape tape = { 0 };
	FILE *file = fopen(path, "rb");

	if (!file)
		return -errno;
	tape.size = fread(tape.bytes, 1, sizeof(tape.bytes), file);
	fclose(file);

	world_init();
	wind(&tape, number_load(&world.frame, REST(&tape)));
	wind(&tape, number_load(&world.dice, REST(&tape)));
	wind(&tape, number_load(&world.calls, REST(&tape)));
	wind(&tape, sched_loop_load(&world.loop, REST(&tape)));
	wind(&tape, sched_clock_load(&world.swamp, REST(&tape)));
	for (int i = 0; i < FIGHTERS; i++)
		fighter_load(&world.fighter[i], &tape);
	return tape.error;
}
