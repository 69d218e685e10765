/*
 * Rollback: guess that the other player presses nothing.  When real input comes, go back to the
 * last confirmed frame and play on from there.  Only confirmed frames are saved.
 */
#include "peer.h"

void peer_init(struct peer *peer, int player)
{
	game_init(&peer->game);
	game_save(&peer->game, &peer->after[0]);
	peer->player = player;
	peer->heard = INPUT_DELAY;
}

const struct snapshot *peer_snapshot(const struct peer *peer, int frame)
{
	return &peer->after[(frame < 0 ? 0 : frame) % HISTORY];
}

void peer_receive(struct peer *peer, const struct packet *packet)
{
	peer->heard = packet->frame + INPUT_DELAY;
	peer->buttons[peer->heard % HISTORY][!peer->player] = packet->button;
}

static void play(struct peer *peer, int frame)
{
	game_step(&peer->game, peer->buttons[frame % HISTORY]);
	if (frame == peer->faulty_frame)
		game_delay_attack(&peer->game, peer->faulty_entity);
	if (frame <= peer->heard) {
		game_save(&peer->game, &peer->after[frame % HISTORY]);
		peer->confirmed = frame;
	}
}

static void roll_back(struct peer *peer)
{
	game_restore(&peer->game, peer_snapshot(peer, peer->confirmed));
	for (int frame = peer->confirmed + 1; frame <= peer->frame; frame++) {
		play(peer, frame);
		peer->replayed++;
	}
	peer->rollbacks++;
}

struct packet peer_frame(struct peer *peer, enum button pressed)
{
	enum button *later;

	if (peer->confirmed < peer->frame && peer->confirmed < peer->heard)
		roll_back(peer);
	play(peer, ++peer->frame);

	later = peer->buttons[(peer->frame + INPUT_DELAY) % HISTORY];
	later[peer->player] = pressed;
	later[!peer->player] = NOTHING;
	return (struct packet){ peer->frame, pressed,
				peer_snapshot(peer, peer->frame - MAX_LAG)->checksum };
}
