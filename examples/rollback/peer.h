/* One player's machine.  Frames count from 1, and frame 0 is the game as it was created. */
#ifndef PEER_H
#define PEER_H

#include "game.h"

#define INPUT_DELAY 2 /* frames from pressing a button to its effect */
#define MAX_LAG	    8 /* a packet arrives within this many frames, and in order */

/* The frames that are kept: a checksum is sent MAX_LAG frames late, and may travel as long. */
#define HISTORY (4 * MAX_LAG)

/* What a peer sends in each frame. */
struct packet {
	int frame;
	enum button button; /* for frame + INPUT_DELAY */
	uint64_t checksum;  /* of frame - MAX_LAG, which both peers have confirmed */
};

struct peer {
	struct game game;
	int player;
	int frame;			 /* the last that was played */
	int heard;			 /* the last for which the other's button has come */
	int confirmed;			 /* the last that was played with no guess */
	int faulty_frame, faulty_entity; /* where game_delay_attack() strikes, if not in frame 0 */
	int rollbacks, replayed;
	enum button buttons[HISTORY][PLAYERS];
	struct snapshot
		after[HISTORY]; /* rollback needs only the last; the rest explain a desync */
};

void peer_init(struct peer *peer, int player);
void peer_receive(struct peer *peer, const struct packet *packet);
struct packet peer_frame(struct peer *peer, enum button pressed);
/* For a confirmed frame. */
const struct snapshot *peer_snapshot(const struct peer *peer, int frame);

#endif
