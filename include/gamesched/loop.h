/* Frames: fixed steps, then Update.  See sched_loop_init(3) and sched_loop_frame(3). */
#ifndef GAMESCHED_LOOP_H
#define GAMESCHED_LOOP_H

#include <gamesched/clock.h>

SCHED_BEGIN_

/* A loop points into itself, so it cannot be moved. */
struct sched_loop {
	struct sched_clock game, real;

	/* Private from here on. */
	sched_time step, cap;
	SCHED_GROUP_ struct {
		sched_time
			input; /* what the game clock scales: capped frames, or an engine's time */
		sched_time stepped; /* the game time that fixed steps have covered */
		sched_time lost;
		sched_time waiting; /* the next frame's time, while a broken one is finished */
		sched_time began;   /* input, before the last frame */
		sched_time game_pass[2], real_pass[2]; /* each root's time in a phase's last pass */
		sched_time later_real,
			later_input; /* advanced, while a broken frame has yet to end */
		sched_time
			loaded_debt; /* the time that a record owed steps for, until they begin */
		size_t limit;
		uint8_t last_phase; /* of the last pass */
		bool was_loaded_in_frame;
		bool was_finished;   /* which starts the built-in loop afresh */
		uint8_t taken_phase; /* what the last sched_loop_take() asked for */
		uint8_t fetched;     /* in the pass that it left open */
		bool stepping;	     /* a frame has begun, and its Update has not */
		bool stalled;	     /* it has also taken in the time of a later one */
		bool single;	     /* a single step is under way, so game time moves */
		struct sched_loop
			*settled; /* itself, from the end of a frame until something unusual */
		struct sched_source *engine;
		sched_time offset;	    /* from the engine's time to input */
		struct sched_source scaled; /* the engine's time as the game clock reads it */
		struct sched_runner_ runner[2];
		struct sched_root_ real_root[2];
		struct sched_calendar calendar; /* serves all four queues */
	};
};

/* clang-format off */
#define SCHED_ROOT_QUEUE_(loop, phase, root)                                                       \
	SCHED_QUEUE_INIT_(0, &(loop).calendar, &(loop).runner[phase], SCHED_ROOT_, phase, root)
#define SCHED_EVEN_RATE_ { 0, 0, 1, 1, 0, 0 }
#define SCHED_ROOT_INIT_(loop, name, root)                                                         \
	{ SCHED_ROOT_QUEUE_(loop, SCHED_UPDATE, root), SCHED_ROOT_QUEUE_(loop, SCHED_FIXED, root), \
	  { SCHED_EVEN_RATE_, SCHED_EVEN_RATE_, 1, 1, 0, false, false }, &(loop), name, SCHED_ZERO_ }
#define SCHED_STEP_ (SCHED_SECOND / 60)
#define SCHED_CAP_ (250 * SCHED_MS)
#define SCHED_LOOP_INIT(loop)                                                                      \
	{ SCHED_ROOT_INIT_(loop, "game", 0), SCHED_ROOT_INIT_(loop, "real", 1), SCHED_STEP_,       \
	  SCHED_CAP_, SCHED_ZERO_ }
/* clang-format on */

SCHED_API_ void sched_loop_init(struct sched_loop *loop);
SCHED_API_ void sched_loop_fini(struct sched_loop *loop);
SCHED_API_ int sched_loop_set_source(struct sched_loop *loop, struct sched_source *source);
SCHED_API_ int sched_loop_follow(struct sched_loop *loop, struct sched_source *source);
SCHED_API_ int sched_loop_set_step(struct sched_loop *loop, sched_time step);
SCHED_API_ int sched_loop_set_frame_cap(struct sched_loop *loop, sched_time cap);
SCHED_API_ int sched_loop_set_limit(struct sched_loop *loop, size_t pending_per_phase);
SCHED_API_ int sched_loop_set_budget(struct sched_loop *loop, size_t runs_per_pass);
SCHED_API_ int sched_loop_set_chain_limit(struct sched_loop *loop, size_t runs);
SCHED_API_ void sched_loop_set_enabled(struct sched_loop *loop, bool enabled);
SCHED_API_ bool sched_loop_enabled(const struct sched_loop *loop);
SCHED_API_ sched_time sched_loop_step_size(const struct sched_loop *loop);
SCHED_API_ sched_time sched_loop_frame_cap(const struct sched_loop *loop);
SCHED_API_ size_t sched_loop_limit(const struct sched_loop *loop);
SCHED_API_ size_t sched_loop_budget(const struct sched_loop *loop);
SCHED_API_ size_t sched_loop_chain_limit(const struct sched_loop *loop);
SCHED_API_ size_t sched_loop_count(const struct sched_loop *loop);

SCHED_API_ long sched_loop_frame(struct sched_loop *loop, sched_time elapsed);
SCHED_API_ int sched_loop_advance(struct sched_loop *loop, sched_time elapsed);
SCHED_API_ bool sched_loop_step_due(const struct sched_loop *loop);
SCHED_API_ long sched_loop_run(struct sched_loop *loop, enum sched_phase phase);
SCHED_API_ int sched_loop_take(struct sched_loop *loop, enum sched_phase phase,
			       struct sched_node **node);
SCHED_API_ long sched_loop_single_step(struct sched_loop *loop);
SCHED_API_ int sched_loop_recover(struct sched_loop *loop);
SCHED_API_ double sched_loop_alpha(const struct sched_loop *loop);
SCHED_API_ sched_time sched_loop_lost(const struct sched_loop *loop);
SCHED_API_ sched_time sched_loop_timeout(struct sched_loop *loop);

SCHED_API_ int sched_loop_walk(struct sched_loop *loop, sched_visit_fn *visit, void *context);
SCHED_API_ size_t sched_loop_cancel_range(struct sched_loop *loop, const void *start, size_t size);
SCHED_API_ bool sched_loop_uses_range(struct sched_loop *loop, const void *start, size_t size);

SCHED_API_ struct sched_loop *sched_loop_default(void);
SCHED_API_ void sched_loop_set_default(struct sched_loop *loop);
SCHED_API_ int sched_schedule(struct sched_loop *loop, struct sched_node *node, double seconds);
SCHED_API_ int sched_schedule_fixed(struct sched_loop *loop, struct sched_node *node,
				    double seconds);

SCHED_END_

#endif
