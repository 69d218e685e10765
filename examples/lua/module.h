/*
 * Timers for Lua 5.4 scripts, on the Update phase of the game's loop.  Times are in seconds.
 *
 *	local sched = require "gamesched"
 *
 *	sched.game, sched.real	the scripts' own clocks, under the loop's two roots
 *	clock:after(s, fn)	calls fn(timer) once, and returns the timer
 *	clock:every(s, fn [, runs])	calls it so many times, or until the timer is cancelled
 *	clock:wait(s)		suspends a coroutine; gives false if a script resumed it early
 *	clock:clock([scale])	a new clock under this one
 *	clock:now(), :set_scale(scale), :pause(), :resume()
 *	timer:cancel()		says whether it was pending; so a <close> variable ends, too
 *	timer:try_restart(s)	makes its next run come after s; gives false if it has ended
 *	timer:remaining()	nil if it is not pending
 *
 * sched.after(), every(), wait() and clock() use sched.game.  sched.cancel() and try_restart()
 * take a timer.
 *
 * Each call of fn is a coroutine, so it may wait.  Waits in a row on one clock do not drift, and
 * one of 0 lasts until the next frame.  An error ends only its own coroutine, and is written to
 * standard error; see module_set_report().  A repeater then runs again.
 */
#ifndef MODULE_H
#define MODULE_H

#include <gamesched.h>
#include <lua.h>

/*
 * Lets the state's scripts require the module.  It may raise a Lua error.  The loop must outlive
 * the state, and lua_close(), called between frames, takes everything off it.
 */
void module_open(lua_State *L, struct sched_loop *loop);

/* Sends the errors of every state's timers there instead.  The function must return. */
void module_set_report(void (*function)(lua_State *L, const char *message));

#endif
