/* All that rollback needs: a copy out, a copy back, and a checksum for the peers to compare. */
#include "game.h"
#include <string.h>

void game_save(const struct game *game, struct snapshot *to)
{
	const unsigned char *numbers = (const unsigned char *)&game->numbers;

	memcpy(to->bytes, game, sizeof(*game));
	must(sched_world_digest(&game->world, &to->checksum));
	for (size_t i = 0; i < sizeof(game->numbers); i++)
		to->checksum = (to->checksum ^ numbers[i]) * UINT64_C(0x9e3779b97f4a7c15);
}

void game_restore(struct game *game, const struct snapshot *from)
{
	memcpy(game, from->bytes, sizeof(*game));
}
