/*
 * Two peers play one game over a network that lags, with input delay and rollback.
 *
 *	rollback [FILE]		they agree with a run that never rolls back; saves the end to FILE
 *	rollback --resume FILE	plays on from there, and agrees with a run that never saved
 *	rollback --desync	one of them has a bug: prints its frame, entity and part, and fails
 *
 *	snapshot.c	saving, restoring and the checksum
 *	game.c		the rules
 *	peer.c		guessing input, and rolling back
 *	desync.c	the search for what differs
 *	file.c		save files
 */
#include "peer.h"
#include <stdio.h>
#include <string.h>

#define FRAMES 3600

/* The packets on their way to one peer. */
struct wire {
	struct packet packets[HISTORY];
	int received;
};

static struct peer peers[PLAYERS];
static struct wire wires[PLAYERS];

static enum button pressed(int player, int frame)
{
	uint32_t button = scramble(~(uint32_t)(frame * PLAYERS + player)) % 24;

	return frame > 0 && button < BUTTONS ? (enum button)button : NOTHING;
}

static int arrival(int player, int sent)
{
	return sent + 1 + (int)(scramble((uint32_t)(sent * PLAYERS + player)) % MAX_LAG);
}

/* Takes a peer's game back to a confirmed frame, once its play is over. */
static const struct game *rewound(struct peer *peer, int frame)
{
	game_restore(&peer->game, peer_snapshot(peer, frame));
	return &peer->game;
}

/* Hands a peer the packets that have come by `now`.  False if one shows a desync. */
static bool deliver(int player, int now)
{
	struct wire *wire = &wires[player];

	while (arrival(player, wire->received + 1) <= now) {
		const struct packet *packet = &wire->packets[++wire->received % HISTORY];
		int frame = packet->frame - MAX_LAG;

		if (packet->checksum != peer_snapshot(&peers[player], frame)->checksum) {
			printf("desync in frame %d, noticed by peer %d in frame %d\n", frame,
			       player, now);
			/* A real game would ask the other peer to send its world's record. */
			explain_desync(rewound(&peers[player], frame),
				       rewound(&peers[!player], frame));
			return false;
		}
		peer_receive(&peers[player], packet);
	}
	return true;
}

/* It goes on for MAX_LAG frames more, so that all the input of the last one has come. */
static bool play_over_network(void)
{
	for (int now = 1; now <= FRAMES + MAX_LAG; now++) {
		for (int player = 0; player < PLAYERS; player++) {
			if (!deliver(player, now))
				return false;
			wires[!player].packets[now % HISTORY] =
				peer_frame(&peers[player], pressed(player, now));
		}
	}
	return true;
}

static void play_without_network(struct game *game, int first, int last)
{
	for (int frame = first; frame <= last; frame++)
		game_step(game, (enum button[]){ pressed(0, frame - INPUT_DELAY),
						 pressed(1, frame - INPUT_DELAY) });
}

static bool matches_straight_run(const struct game *game, int frame)
{
	static struct game straight;
	static struct snapshot ours, right;

	game_init(&straight);
	play_without_network(&straight, 1, frame);
	game_save(&straight, &right);
	game_save(game, &ours);
	printf("frame %d: %lu spawns, %lu deaths, %s\n", frame, (unsigned long)game->numbers.spawns,
	       (unsigned long)game->numbers.deaths,
	       ours.checksum == right.checksum ? "as in a straight run"
					       : "but a straight run differs");
	return ours.checksum == right.checksum;
}

static bool resume(const char *path)
{
	static struct game game;

	game_init(&game);
	if (!game_read(&game, path))
		return false;
	play_without_network(&game, FRAMES + 1, 2 * FRAMES);
	return matches_straight_run(&game, 2 * FRAMES);
}

static bool play(bool desync, const char *path)
{
	bool good;

	for (int player = 0; player < PLAYERS; player++)
		peer_init(&peers[player], player);
	if (desync) {
		peers[1].faulty_frame = 1000;
		peers[1].faulty_entity = 1;
	}
	good = play_over_network();
	for (struct peer *peer = peers; good && peer < peers + PLAYERS; peer++) {
		printf("peer %d: %d rollbacks, %d frames played again\n", peer->player,
		       peer->rollbacks, peer->replayed);
		good = matches_straight_run(rewound(peer, FRAMES), FRAMES);
	}
	return good && (!path || game_write(&peers[0].game, path));
}

int main(int argc, char **argv)
{
	if (argc == 1)
		return !play(false, NULL);
	if (argc == 2 && argv[1][0] != '-')
		return !play(false, argv[1]);
	if (argc == 2 && strcmp(argv[1], "--desync") == 0)
		return !play(true, NULL);
	if (argc == 3 && strcmp(argv[1], "--resume") == 0)
		return !resume(argv[2]);
	fputs("usage: rollback [FILE | --resume FILE | --desync]\n", stderr);
	return 2;
}
