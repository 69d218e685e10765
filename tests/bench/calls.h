/* The calls that a game makes in a frame, and the three ways in which they are written. */
#ifndef BENCH_CALLS_H
#define BENCH_CALLS_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { ACTOR_TIMERS = 4 };

/* What the timers do when they are left alone. */
enum scene {
	AGAIN,	   /* each callback arms its timer again */
	OWNED,	   /* the same, and each actor owns its timers */
	SCALED,	   /* the same, and each actor has a clock */
	TAKEN,	   /* the same, but the game takes what is due */
	CHAINED,   /* armed again from when it was due */
	REPEATING, /* each has a period */
	SCRIPTED,  /* each is a sequence of two waits, over and over */
	COUNTING,  /* armed again for some frames */
	NEXT_FRAME,
	EACH_FRAME,
	DISTANT, /* none falls due */
	UNARMED, /* and with no callback */
};

/* What is done to a timer that is picked at random, or to its actor. */
/* clang-format off */
#define EACH_VERB(X) \
	X(AFTER) X(AT) X(IF_EARLIER) X(IF_LATER) X(EVERY) X(OWNER_AFTER) X(CANCEL) X(COOLDOWN) \
	X(PAUSE) X(OWNER_PAUSE) X(PAUSE_FOR) X(WAKE) X(SET_REMAINING) X(STRETCH) X(SET_SCALE) \
	X(HOLD) X(REMAINING) X(PROGRESS) X(TIMEOUT)
/* clang-format on */

/* The last two only play frames, and count the events or the frames. */
#define LISTED(verb) verb,
enum verb { EACH_VERB(LISTED) EVENTS, FRAMES };

struct call {
	const char *name;
	enum verb verb;
	enum scene scene;
	const char *by_hand; /* what calls-by-hand.c uses for it */
	const char *what;
};

/* One way plays at a time. */
extern struct stage {
	struct call call;
	uint32_t timers;
	uint64_t random;
	long events, frames;
	long errors;	/* negative once a call has been refused */
	double answers; /* the sum of what was asked for */
} stage;

struct way {
	const char *name;
	void (*open)(void);
	long (*play)(long times); /* returns how many it made, which may be more */
	void (*close)(void);
};

extern const struct way in_c, in_cxx, by_hand;

#ifdef __cplusplus
}
#endif

#endif
