/* Private: a macro over each call that takes a time, so that the wrong unit does not compile. */
#ifndef GAMESCHED_CHECKED_H
#define GAMESCHED_CHECKED_H

/* Each call must be declared before its macro is defined. */
#include <gamesched/loop.h>
#include <gamesched/owner.h>
#include <gamesched/script.h>

/* clang-format off */

/* A shape has a letter for each argument: F for flicks, S for seconds, and X for anything else. */
#ifdef __cplusplus
#define SCHED_CHECK_(shape, call, ...) sched_checked_(call)(__VA_ARGS__)
#else
#define SCHED_CHECK_(shape, call, ...) SCHED_##shape##_(call, __VA_ARGS__)
#define SCHED_F_(call, a) call(SCHED_FLICKS_(a))
#define SCHED_S_(call, a) call(SCHED_SECONDS_(a))
#define SCHED_XF_(call, a, b) call(a, SCHED_FLICKS_(b))
#define SCHED_XFX_(call, a, b, c) call(a, SCHED_FLICKS_(b), c)
#define SCHED_XXF_(call, a, b, c) call(a, b, SCHED_FLICKS_(c))
#define SCHED_XXS_(call, a, b, c) call(a, b, SCHED_SECONDS_(c))
#define SCHED_XXXF_(call, a, b, c, d) call(a, b, c, SCHED_FLICKS_(d))
#define SCHED_XXFF_(call, a, b, c, d) call(a, b, SCHED_FLICKS_(c), SCHED_FLICKS_(d))
#define SCHED_XXFFX_(call, a, b, c, d, e) \
	call(a, b, SCHED_FLICKS_(c), SCHED_FLICKS_(d), e)
#endif

#define sched_time_to_seconds(...) SCHED_CHECK_(F, sched_time_to_seconds, __VA_ARGS__)
#define sched_time_to_ns(...) SCHED_CHECK_(F, sched_time_to_ns, __VA_ARGS__)
#define sched_time_to_poll(...) SCHED_CHECK_(F, sched_time_to_poll, __VA_ARGS__)
#define sched_time_from_seconds(...) SCHED_CHECK_(S, sched_time_from_seconds, __VA_ARGS__)
#define sched_node_then(...) SCHED_CHECK_(XF, sched_node_then, __VA_ARGS__)
#define sched_node_set_remaining(...) SCHED_CHECK_(XF, sched_node_set_remaining, __VA_ARGS__)
#define sched_node_set_duration(...) SCHED_CHECK_(XF, sched_node_set_duration, __VA_ARGS__)
#define sched_node_set_period(...) SCHED_CHECK_(XF, sched_node_set_period, __VA_ARGS__)
#define sched_owner_delay(...) SCHED_CHECK_(XF, sched_owner_delay, __VA_ARGS__)
#define sched_queue_init(...) SCHED_CHECK_(XF, sched_queue_init, __VA_ARGS__)
#define sched_queue_tick(...) SCHED_CHECK_(XF, sched_queue_tick, __VA_ARGS__)
#define sched_clock_skip(...) SCHED_CHECK_(XF, sched_clock_skip, __VA_ARGS__)
#define sched_loop_frame(...) SCHED_CHECK_(XF, sched_loop_frame, __VA_ARGS__)
#define sched_loop_advance(...) SCHED_CHECK_(XF, sched_loop_advance, __VA_ARGS__)
#define sched_loop_set_step(...) SCHED_CHECK_(XF, sched_loop_set_step, __VA_ARGS__)
#define sched_loop_set_frame_cap(...) SCHED_CHECK_(XF, sched_loop_set_frame_cap, __VA_ARGS__)
#define sched_queue_take(...) SCHED_CHECK_(XFX, sched_queue_take, __VA_ARGS__)
#define sched_node_after(...) SCHED_CHECK_(XXF, sched_node_after, __VA_ARGS__)
#define sched_node_at(...) SCHED_CHECK_(XXF, sched_node_at, __VA_ARGS__)
#define sched_node_after_if_earlier(...) \
	SCHED_CHECK_(XXF, sched_node_after_if_earlier, __VA_ARGS__)
#define sched_node_after_if_later(...) \
	SCHED_CHECK_(XXF, sched_node_after_if_later, __VA_ARGS__)
#define sched_node_cooldown(...) SCHED_CHECK_(XXF, sched_node_cooldown, __VA_ARGS__)
#define sched_script_wait_(...) SCHED_CHECK_(XXF, sched_script_wait_, __VA_ARGS__)
#define sched_schedule(...) SCHED_CHECK_(XXS, sched_schedule, __VA_ARGS__)
#define sched_schedule_fixed(...) SCHED_CHECK_(XXS, sched_schedule_fixed, __VA_ARGS__)
#define sched_owner_after(...) SCHED_CHECK_(XXXF, sched_owner_after, __VA_ARGS__)
#define sched_owner_pause_for(...) SCHED_CHECK_(XXXF, sched_owner_pause_for, __VA_ARGS__)
#define sched_node_every(...) SCHED_CHECK_(XXFF, sched_node_every, __VA_ARGS__)
#define sched_node_every_n(...) SCHED_CHECK_(XXFFX, sched_node_every_n, __VA_ARGS__)

/* clang-format on */

#endif
