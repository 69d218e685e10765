/*
 * A save file, which is also what a late joiner would be sent.  A copy of the struct is no use to
 * another process, so this is the game's numbers, in this machine's byte order, and then its world.
 */
#include "game.h"
#include <stdio.h>

static struct {
	struct numbers numbers;
	unsigned char world[ENTITIES * 1024];
} save;

bool game_write(const struct game *game, const char *path)
{
	long size = sched_world_save(&game->world, save.world, sizeof(save.world));
	FILE *file;
	bool written;

	must(size);
	save.numbers = game->numbers;
	file = fopen(path, "wb");
	written = file && fwrite(&save, sizeof(save.numbers) + (size_t)size, 1, file) == 1;
	if (file && fclose(file) == 0 && written)
		return true;
	perror("rollback: cannot write the save");
	return false;
}

bool game_read(struct game *game, const char *path)
{
	FILE *file = fopen(path, "rb");
	size_t size;
	long result;

	if (!file) {
		perror("rollback: cannot open the save");
		return false;
	}
	size = fread(&save, 1, sizeof(save), file);
	fclose(file);
	size = size > sizeof(save.numbers) ? size - sizeof(save.numbers) : 0;
	result = sched_world_restore(&game->world, save.world, size);
	if (result < 0) {
		fprintf(stderr, "rollback: cannot restore the save: %s\n", sched_strerror(result));
		return false;
	}
	game->numbers = save.numbers;
	return true;
}
