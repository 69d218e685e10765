/*
 * Nodes and clocks live in userdata, which Lua never moves.  None is freed while it is linked:
 *
 *  1. The registry holds each timer that is pending or running, under a number.  (Keys that come
 *     and go, such as addresses, would have Lua rebuild the table again and again.)
 *  2. A timer holds its clock, and a clock its parent.
 *  3. A clock's finalizer detaches it.
 *  4. The registry holds the two top clocks.  lua_close() finalizes them before it frees anything,
 *     which unlinks all that is left, and after that nothing can be armed.
 */
#include "module.h"
#include "../text/text.h"
#include <errno.h>
#include <lauxlib.h>
#include <string.h>

#define TIMER "gamesched.timer"
#define CLOCK "gamesched.clock"

/* A timer's user values.  A clock's one is its parent, or for a top clock its calendar. */
enum { TIMER_CLOCK = 1, TIMER_ACTION };

struct clock {
	struct sched_clock time;
	lua_State *main;
	struct clock *parent; /* NULL for a top clock, or once finalized */
	size_t children;
	bool is_real;
	struct timer *running;
	lua_State *thread; /* which that timer has resumed */
};

struct timer {
	struct sched_node node;
	struct clock *clock;
	lua_State *waiter; /* NULL if the action is a function */
	int ref;	   /* in the registry, or LUA_NOREF */
};

/* Not lua_warning(), which says nothing unless the host or a script has turned warnings on. */
static void print_error(lua_State *L, const char *message)
{
	(void)L;
	print_escaped(stderr, message);
	fputc('\n', stderr);
}

static void (*report)(lua_State *L, const char *message) = print_error;

void module_set_report(void (*function)(lua_State *L, const char *message))
{
	report = function ? function : print_error;
}

static void check(lua_State *L, int result)
{
	if (result == -EINVAL) /* the arguments have been checked */
		luaL_error(L, "the clock has been finished");
	if (result == -ENOSPC)
		luaL_error(L, "too many timers");
	if (result == -ELOOP)
		luaL_error(L, "clocks are nested too deeply");
	if (result < 0)
		luaL_error(L, "refused: %s", strerror(-result));
}

static void release(lua_State *L, struct timer *timer)
{
	luaL_unref(L, LUA_REGISTRYINDEX, timer->ref);
	timer->ref = LUA_NOREF;
}

/* Runs the action of the timer on the stack, and raises its error, if any, as a string. */
static int run_action(lua_State *L)
{
	struct timer *timer = lua_touserdata(L, 1);
	lua_State *thread = timer->waiter;
	int status, results;

	if (!thread) {
		thread = lua_newthread(L);
		lua_getiuservalue(L, 1, TIMER_ACTION);
		lua_pushvalue(L, 1);
		lua_xmove(L, thread, 2);
	} else if (lua_status(thread) != LUA_YIELD) {
		return 0;
	}
	timer->clock->thread = thread;
	status = lua_resume(thread, L, timer->waiter ? 0 : 1, &results);
	if (status == LUA_OK || status == LUA_YIELD) {
		lua_pop(thread, results);
		return 0;
	}
	if (lua_resetthread(thread) == LUA_OK) /* which closes its variables */
		return luaL_error(L, "the coroutine could not be resumed");
	lua_xmove(thread, L, 1);
	luaL_tolstring(L, -1, NULL);
	return lua_error(L);
}

/* Whatever can raise is inside lua_pcall(), so no error passes through the loop's frame. */
static void script(struct sched_node *node)
{
	struct timer *timer = sched_container_of(node, struct timer, node);
	lua_State *L = timer->clock->main;
	int top = lua_gettop(L);

	if (!lua_checkstack(L, 4)) {
		report(L, "no stack left to run a timer");
		return;
	}
	lua_rawgeti(L, LUA_REGISTRYINDEX, timer->ref); /* stays here, as it may cancel itself */
	lua_pushcfunction(L, run_action);
	lua_pushvalue(L, -2);
	timer->clock->running = timer;
	if (lua_pcall(L, 1, 0, 0) != LUA_OK)
		report(L, lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "error");
	timer->clock->running = NULL;
	timer->clock->thread = NULL;
	if (!sched_node_pending(node))
		release(L, timer);
	lua_settop(L, top);
}

/* From the arguments (clock, seconds, action), pushes an idle timer, which must be armed next. */
static struct timer *timer_new(lua_State *L)
{
	struct timer *timer = lua_newuserdatauv(L, sizeof(*timer), 2);

	*timer = (struct timer){ .clock = lua_touserdata(L, 1), .waiter = lua_tothread(L, 3) };
	sched_node_init(&timer->node, script);
	luaL_setmetatable(L, TIMER);
	lua_pushvalue(L, 1);
	lua_setiuservalue(L, -2, TIMER_CLOCK);
	lua_pushvalue(L, 3);
	lua_setiuservalue(L, -2, TIMER_ACTION);
	lua_pushvalue(L, -1);
	timer->ref = luaL_ref(L, LUA_REGISTRYINDEX); /* before arming: it may run out of memory */
	return timer;
}

static void check_armed(lua_State *L, struct timer *timer, int result)
{
	if (!sched_node_pending(&timer->node))
		release(L, timer);
	check(L, result);
}

static int timer_cancel(lua_State *L)
{
	struct timer *timer = luaL_checkudata(L, 1, TIMER);
	bool was_pending = sched_node_cancel(&timer->node);

	if (was_pending)
		release(L, timer);
	lua_pushboolean(L, was_pending);
	return 1;
}

static int timer_remaining(lua_State *L)
{
	struct timer *timer = luaL_checkudata(L, 1, TIMER);

	if (sched_node_pending(&timer->node))
		lua_pushnumber(L, sched_time_to_seconds(sched_node_remaining(&timer->node)));
	else
		lua_pushnil(L);
	return 1;
}

/*
 * The module's functions are the clock's methods with sched.game as an upvalue.  This gives the
 * index of the first argument after the clock, if any, so that errors number them rightly.
 */
static int first_argument(lua_State *L)
{
	if (!lua_isnone(L, lua_upvalueindex(1)))
		return 1;
	luaL_checkudata(L, 1, CLOCK);
	return 2;
}

/* Leaves the clock and that many arguments on the stack. */
static struct clock *self(lua_State *L, int arguments)
{
	if (first_argument(L) == 1) {
		lua_pushvalue(L, lua_upvalueindex(1));
		lua_insert(L, 1);
	}
	lua_settop(L, 1 + arguments);
	return lua_touserdata(L, 1);
}

static sched_time check_seconds(lua_State *L, int arg)
{
	lua_Number seconds = luaL_checknumber(L, arg);

	luaL_argcheck(L, seconds >= 0, arg, "seconds must be 0 or more");
	return sched_time_from_seconds(seconds);
}

static double check_scale(lua_State *L, int arg)
{
	lua_Number scale = luaL_checknumber(L, arg);

	luaL_argcheck(L, scale >= 0 && scale <= SCHED_SCALE_LIMIT, arg, "scale out of range");
	return scale;
}

static uint32_t check_runs(lua_State *L, int arg)
{
	lua_Integer runs = luaL_checkinteger(L, arg);

	luaL_argcheck(L, runs >= 0 && runs < SCHED_RUNS_UNLIMITED, arg, "runs out of range");
	return (uint32_t)runs;
}

static int timer_try_restart(lua_State *L)
{
	struct timer *timer = luaL_checkudata(L, 1, TIMER);
	struct sched_node *node = &timer->node;
	struct sched_queue *queue = &timer->clock->time.update;
	sched_time delay = check_seconds(L, 2), period = sched_node_period(node);
	bool is_pending = sched_node_pending(node);

	if (is_pending && period)
		check(L,
		      sched_node_every_n(node, queue, delay, period, sched_node_runs_left(node)));
	else if (is_pending)
		check(L, sched_node_after(node, queue, delay));
	lua_pushboolean(L, is_pending);
	return 1;
}

static int start(lua_State *L, bool repeat)
{
	int arg = first_argument(L);
	sched_time time = check_seconds(L, arg);
	uint32_t runs = repeat ? luaL_opt(L, check_runs, arg + 2, SCHED_RUNS_UNLIMITED) : 1;
	struct sched_queue *queue;
	struct timer *timer;

	luaL_argcheck(L, time > 0 || !repeat, arg, "a period must be more than 0");
	luaL_checktype(L, arg + 1, LUA_TFUNCTION);
	queue = &self(L, 2)->time.update;
	timer = timer_new(L);
	check_armed(L, timer,
		    repeat ? sched_node_every_n(&timer->node, queue, time, time, runs)
			   : sched_node_after(&timer->node, queue, time));
	return 1;
}

static int clock_after(lua_State *L)
{
	return start(L, false);
}

static int clock_every(lua_State *L)
{
	return start(L, true);
}

static int wait_ends(lua_State *L, int status, lua_KContext timer)
{
	(void)status;
	lua_pushboolean(L, !sched_node_pending(&((struct timer *)timer)->node));
	return 1;
}

/* As SCHED_WAIT(): from when this run was due, unless that is a whole wait ago in wall time. */
static sched_time end_of_wait(lua_State *L, struct clock *clock, sched_time time)
{
	sched_time late = clock->thread == L ? sched_node_late(&clock->running->node) : 0;
	sched_time start = sched_clock_now(&clock->time);

	if (!clock->is_real || late < time)
		start -= late;
	return start > SCHED_NEVER - time ? SCHED_NEVER : start + time;
}

static int clock_wait(lua_State *L)
{
	sched_time time = check_seconds(L, first_argument(L));
	struct clock *clock = self(L, 1);
	struct sched_queue *queue = &clock->time.update;
	struct timer *timer = clock->running;
	sched_time end = end_of_wait(L, clock, time);

	if (!lua_isyieldable(L))
		return luaL_error(L, "wait works only where a coroutine can yield");
	lua_pushthread(L);
	if (timer && timer->waiter == L && timer->ref != LUA_NOREF)
		lua_rawgeti(L, LUA_REGISTRYINDEX, timer->ref);
	else
		timer = timer_new(L);
	check_armed(L, timer,
		    time ? sched_node_at(&timer->node, queue, end)
			 : sched_node_next_tick(&timer->node, queue));
	lua_toclose(L, -1); /* cancels it if a script resumes or closes the coroutine first */
	return lua_yieldk(L, 0, (lua_KContext)timer, wait_ends);
}

static struct clock *clock_new(lua_State *L, struct sched_clock *parent)
{
	struct clock *clock = lua_newuserdatauv(L, sizeof(*clock), 1);

	memset(clock, 0, sizeof(*clock));
	lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
	clock->main = lua_tothread(L, -1);
	lua_pop(L, 1);
	luaL_setmetatable(L, CLOCK);
	check(L, sched_clock_init(&clock->time, parent));
	return clock;
}

static int clock_clock(lua_State *L)
{
	int arg = first_argument(L);
	double scale = luaL_opt(L, check_scale, arg, 1);
	struct clock *parent = self(L, 0), *clock;

	/* If that finalizer is one of lua_close()'s, the clock would get none of its own. */
	if (lua_gc(L, LUA_GCISRUNNING) < 0)
		return luaL_error(L, "a finalizer cannot make a clock");
	clock = clock_new(L, &parent->time);
	lua_pushvalue(L, 1);
	lua_setiuservalue(L, -2, 1);
	clock->parent = parent;
	clock->is_real = parent->is_real;
	parent->children++;
	check(L, sched_clock_set_scale(&clock->time, scale));
	return 1;
}

static int clock_gc(lua_State *L)
{
	struct clock *clock = luaL_checkudata(L, 1, CLOCK);

	/* A script's finalizer may just have armed on it, or below.  Then try again next time. */
	if (clock->parent && (clock->children || sched_queue_count(&clock->time.update))) {
		luaL_setmetatable(L, CLOCK);
		return 0;
	}
	if (clock->parent)
		clock->parent->children--;
	clock->parent = NULL;
	sched_clock_fini(&clock->time);
	return 0;
}

static struct sched_clock *check_clock(lua_State *L)
{
	return &((struct clock *)luaL_checkudata(L, 1, CLOCK))->time;
}

static int clock_now(lua_State *L)
{
	lua_pushnumber(L, sched_time_to_seconds(sched_clock_now(check_clock(L))));
	return 1;
}

static int clock_set_scale(lua_State *L)
{
	struct sched_clock *clock = check_clock(L);

	check(L, sched_clock_set_scale(clock, check_scale(L, 2)));
	return 0;
}

static int clock_pause(lua_State *L)
{
	check(L, sched_clock_pause(check_clock(L)));
	return 0;
}

static int clock_resume(lua_State *L)
{
	check(L, sched_clock_resume(check_clock(L)));
	return 0;
}

static const luaL_Reg timer_methods[] = {
	{ "cancel", timer_cancel },
	{ "remaining", timer_remaining },
	{ "try_restart", timer_try_restart },
	{ NULL, NULL },
};

static const luaL_Reg clock_methods[] = {
	{ "after", clock_after }, { "every", clock_every },   { "wait", clock_wait },
	{ "clock", clock_clock }, { "now", clock_now },	      { "set_scale", clock_set_scale },
	{ "pause", clock_pause }, { "resume", clock_resume }, { NULL, NULL },
};

static const luaL_Reg functions[] = {
	{ "after", clock_after }, { "every", clock_every },   { "wait", clock_wait },
	{ "clock", clock_clock }, { "cancel", timer_cancel }, { "try_restart", timer_try_restart },
	{ NULL, NULL },
};

/* The metatable is hidden, so that a script can neither call nor remove the finalizer. */
static void define(lua_State *L, const char *type, const luaL_Reg *methods, const char *event,
		   lua_CFunction handler)
{
	luaL_newmetatable(L, type);
	lua_newtable(L);
	luaL_setfuncs(L, methods, 0);
	lua_setfield(L, -2, "__index");
	lua_pushcfunction(L, handler);
	lua_setfield(L, -2, event);
	lua_pushstring(L, type);
	lua_setfield(L, -2, "__metatable");
	lua_pop(L, 1);
}

static void add_top_clock(lua_State *L, const char *name, struct sched_clock *root, bool is_real)
{
	struct clock *clock = clock_new(L, root);

	clock->is_real = is_real;
	sched_clock_set_name(&clock->time, "lua");
	sched_queue_set_calendar(&clock->time.update,
				 lua_newuserdatauv(L, sizeof(struct sched_calendar), 0));
	lua_setiuservalue(L, -2, 1);
	lua_pushvalue(L, -1);
	lua_rawsetp(L, LUA_REGISTRYINDEX, clock);
	lua_setfield(L, -2, name);
}

void module_open(lua_State *L, struct sched_loop *loop)
{
	define(L, TIMER, timer_methods, "__close", timer_cancel);
	define(L, CLOCK, clock_methods, "__gc", clock_gc);
	luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
	lua_newtable(L);
	add_top_clock(L, "game", &loop->game, false);
	add_top_clock(L, "real", &loop->real, true);
	lua_getfield(L, -1, "game");
	luaL_setfuncs(L, functions, 1);
	lua_setfield(L, -2, "gamesched");
	lua_pop(L, 1);
}
