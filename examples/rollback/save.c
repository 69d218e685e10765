/* The save file: the game's own numbers, and a record each for the loop, swamp and fighters. */
#include "world.h"
#include <errno.h>
#include <stdio.h>

static const struct sched_part parts[] = {
	SCHED_PART(struct fighter, clock, 1),
	SCHED_PART(struct fighter, owner, 2),
	SCHED_PART_ARRAY(struct fighter, timer, 3),
	SCHED_PARTS_END,
};

/* The swamp is the one thing outside a fighter that it may hang on, so it is number 0. */
static bool name(struct sched_directory *self, enum sched_kind kind, const void *thing,
		 uint64_t *id)
{
	(void)self;
	*id = 0;
	return kind == SCHED_KIND_CLOCK && thing == &world.swamp;
}

static void *find(struct sched_directory *self, enum sched_kind kind, uint64_t id)
{
	(void)self;
	return kind == SCHED_KIND_CLOCK && id == 0 ? &world.swamp : NULL;
}

static struct sched_directory places = { .name = name, .find = find };

struct tape {
	size_t at, size;
	int error; /* the first one */
	unsigned char bytes[1024 * (1 + FIGHTERS)];
};

/* The buffer and the size of every save and load. */
#define REST(tape) ((tape)->bytes + (tape)->at), ((tape)->size - (tape)->at)

/* Takes the result of a save or a load: the bytes used, or an error. */
static void wind(struct tape *tape, long result)
{
	if (result >= 0)
		tape->at += (size_t)result;
	else if (!tape->error)
		tape->error = (int)result;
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
	for (struct fighter *f = world.fighter; f < world.fighter + FIGHTERS; f++)
		wind(&tape, sched_object_save_with(f, parts, REST(&tape), &places));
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
	for (struct fighter *f = world.fighter; f < world.fighter + FIGHTERS; f++)
		wind(&tape, sched_object_load_with(f, parts, &world.loop, REST(&tape), &places));
	return tape.error;
}
