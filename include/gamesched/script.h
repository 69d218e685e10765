/*
 * Callbacks that read from top to bottom.  See SCHED_SCRIPT(3).
 *
 * A script is a switch on its step, and a wait is a return followed by a case label.  The step is
 * set to SCHED_SCRIPT_DONE before the body runs, and only a wait changes that.  So nothing has to
 * be written when the body is left in any other way, and it may have freed its object.
 */
#ifndef GAMESCHED_SCRIPT_H
#define GAMESCHED_SCRIPT_H

#include <gamesched/node.h>

/* Saves hold it, so it never changes.  No errno value is as large. */
#define SCHED_SCRIPT_DONE (-10000)

/* One run of a script, on the stack. */
struct sched_script_ {
	struct sched_node *node;
	int *step;
	bool left;
	SCHED_GROUP_ struct {
		const struct sched_script_ *caller; /* or NULL */
		/* As they were when the run began.  A change means a cancel. */
		const struct sched_owner *owner;
		const struct sched_queue *queue;
		uint32_t owner_cancels, queue_clears;
	};
};

SCHED_BEGIN_

SCHED_API_ int sched_script_enter_(struct sched_script_ *run);
SCHED_API_ void sched_script_wait_(struct sched_script_ *run, int number, sched_time delay);
SCHED_API_ void sched_script_wait_ticks_(struct sched_script_ *run, int number, int64_t ticks);
SCHED_API_ void sched_script_count_from_now_(struct sched_script_ *run);
SCHED_API_ void sched_script_call_(struct sched_script_ *run);
/* Returns whether the caller is to go on. */
SCHED_API_ bool sched_script_called_(struct sched_script_ *run, int number, int inner_step);

SCHED_END_

/* clang-format off */
#ifdef __cplusplus
#define SCHED_STATIC_ASSERT_ static_assert
#define SCHED_INT_ADDRESS_(step) &(step)
#else
#define SCHED_STATIC_ASSERT_ _Static_assert
#define SCHED_INT_ADDRESS_(step) _Generic(&(step), int *: &(step))
#endif

/* Far from any value that a switch of the program's own is likely to be given. */
#define SCHED_CASE_(number) (INT64_C(0x5c00000000000000) + (number))

/*
 * A wait returns, so a local variable would lose its value there.  The compiler is asked to refuse
 * the jump to a label that is in the scope of one.  C++ does so by itself.
 *
 * GCC notes a declaration only once its warning has been named, so that is done here.
 * Clang blames a label if a use of the variable must follow it.  It looks only under -Wall or
 * -Wuninitialized, only if no path leads from the body back to the switch, and only if some
 * other path to that use sets the variable.  So its return has a condition, which always holds.
 */
#if defined(__cplusplus) || !defined(SCHED_GNU_)
#define SCHED_NO_LOCALS_
#define SCHED_NO_LOCALS_END_
#define SCHED_ONCE_ !sched_run_.left; sched_run_.left = true
#define SCHED_RETURN_ return
#elif defined(__clang__)
#define SCHED_NO_LOCALS_                                                                           \
	_Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wsometimes-uninitialized\"")
#define SCHED_NO_LOCALS_END_ _Pragma("GCC diagnostic pop")
#define SCHED_ONCE_                                                                                \
	; _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wgcc-compat\"")        \
	__extension__({ break; }) _Pragma("GCC diagnostic pop")
#define SCHED_RETURN_ if (!sched_run_.left) return
#else
#define SCHED_NO_LOCALS_                                                                           \
	_Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wjump-misses-init\"")
#define SCHED_NO_LOCALS_END_ _Pragma("GCC diagnostic pop")
#define SCHED_ONCE_ !sched_run_.left; sched_run_.left = true
#define SCHED_RETURN_ return
SCHED_NO_LOCALS_ SCHED_NO_LOCALS_END_
#endif

/*
 * The second label is never jumped to.  It differs from the first only above bit 31, so the two
 * collide if they land in a switch of the program's own, which could not be resumed.
 */
#define SCHED_RESUME_(number)                                                                      \
	if (0) {                                                                                   \
		SCHED_NO_LOCALS_                                                                   \
		case SCHED_CASE_(number):                                                          \
		case SCHED_CASE_(number) + SCHED_NO_WAIT_INSIDE_A_SWITCH_:                         \
		*sched_run_.step = SCHED_SCRIPT_DONE;                                              \
		SCHED_NO_LOCALS_END_                                                               \
	}
#define SCHED_NO_WAIT_INSIDE_A_SWITCH_ INT64_C(0x100000000)

#define SCHED_CHECK_NUMBER_(number)                                                                \
	SCHED_STATIC_ASSERT_((number) > 0 && (number) <= INT32_MAX,                                \
			     "the number of a wait must be a positive int")

/* A label for clang to blame, at the end of a wait that may return again.  Nothing jumps to it. */
#define SCHED_AFTER_WAIT_(number)                                                                  \
	if (0) {                                                                                   \
		SCHED_NO_LOCALS_                                                                   \
		case SCHED_CASE_(number) + 2 * SCHED_NO_WAIT_INSIDE_A_SWITCH_:;                    \
		SCHED_NO_LOCALS_END_                                                               \
	}

#define SCHED_SCRIPT(node, step)                                                                   \
	for (struct sched_script_ sched_run_ =                                                     \
		     { (node), SCHED_INT_ADDRESS_(step), false, SCHED_ZERO_ }; SCHED_ONCE_)        \
		switch (SCHED_CASE_(sched_script_enter_(&sched_run_)))                             \
		case SCHED_CASE_(0):

/* Variadic, since a C++ expression may contain commas. */
#define SCHED_WAIT(number, ...)                                                                    \
	do {                                                                                       \
		SCHED_CHECK_NUMBER_(number);                                                       \
		sched_script_wait_(&sched_run_, (number), (__VA_ARGS__));                          \
		SCHED_RETURN_;                                                                     \
		SCHED_RESUME_(number)                                                              \
	} while (0)

#define SCHED_WAIT_TICKS(number, ...)                                                              \
	do {                                                                                       \
		SCHED_CHECK_NUMBER_(number);                                                       \
		sched_script_wait_ticks_(&sched_run_, (number), (__VA_ARGS__));                    \
		SCHED_RETURN_;                                                                     \
		SCHED_RESUME_(number)                                                              \
	} while (0)

#define SCHED_WAIT_UNTIL(number, ...)                                                              \
	do {                                                                                       \
		while (!(__VA_ARGS__))                                                             \
			SCHED_WAIT_TICKS(number, 1);                                               \
		sched_script_count_from_now_(&sched_run_);                                         \
		SCHED_AFTER_WAIT_(number)                                                          \
	} while (0)

#define SCHED_CALL(number, inner_step, ...)                                                        \
	do {                                                                                       \
		SCHED_CHECK_NUMBER_(number);                                                       \
		*SCHED_INT_ADDRESS_(inner_step) = 0;                                               \
		SCHED_RESUME_(number)                                                              \
		sched_script_call_(&sched_run_);                                                   \
		__VA_ARGS__;                                                                       \
		if (!sched_script_called_(&sched_run_, (number), (inner_step)))                    \
			return;                                                                    \
		SCHED_AFTER_WAIT_(number)                                                          \
	} while (0)
/* clang-format on */

#endif
