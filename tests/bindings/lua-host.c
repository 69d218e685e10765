/* lua-host SCRIPT [WORD...]: Lua with the module, and with sched.frame(seconds) as in LuaJIT. */
#include "../../examples/lua/module.h"
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

static struct sched_loop loop = SCHED_LOOP_INIT(loop);
static bool failed;

static void report(lua_State *L, const char *message)
{
	(void)L;
	fprintf(stderr, "%s\n", message);
	failed = true;
}

static int frame(lua_State *L)
{
	long result = sched_loop_frame(&loop, sched_time_from_seconds(luaL_checknumber(L, 1)));

	return result < 0 ? luaL_error(L, "%s", sched_strerror(result)) : 0;
}

int main(int argc, char **argv)
{
	lua_State *L = luaL_newstate();
	int status;

	if (!L || argc < 2)
		return EXIT_FAILURE;
	luaL_openlibs(L);
	module_open(L, &loop);
	module_set_report(report);
	luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
	lua_getfield(L, -1, "gamesched");
	lua_pushcfunction(L, frame);
	lua_setfield(L, -2, "frame");

	status = luaL_loadfile(L, argv[1]);
	for (int i = 2; status == LUA_OK && i < argc; i++)
		lua_pushstring(L, argv[i]);
	if (status != LUA_OK || lua_pcall(L, argc - 2, 0, 0) != LUA_OK)
		report(L, lua_tostring(L, -1));
	lua_close(L);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
