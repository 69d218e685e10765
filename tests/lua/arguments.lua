-- A bad call says what is wrong, and arms nothing.
local sched = require "gamesched"
local game, nan = sched.game, 0 / 0
local count = 0

local function refused(text, fn, ...)
	local ok, message = pcall(fn, ...)
	assert(not ok and message:find(text), ("wanted %s, got %s"):format(text, message))
	count = count + 1
end

for _, name in ipairs { "after", "every", "wait" } do
	for _, seconds in ipairs { -1, -1e-300, -math.huge, nan } do
		refused("#1 .*0 or more", sched[name], seconds, print)
		refused("#2 .*0 or more", game[name], game, seconds, print)
	end
	refused("#1 .*number expected, got no value", sched[name])
	refused("#1 .*number expected, got function", sched[name], print, 1)
	refused("#1 .*number expected, got string", sched[name], "soon", print)
	refused("#1 .*number expected, got table", sched[name], sched, 1, print)
	refused("#1 .*gamesched.clock expected, got number", game[name], 1, print)
end
refused("#2 .*function expected", sched.after, 1)
refused("#2 .*function expected", sched.every, 1, coroutine.create(print))
refused("more than 0", sched.every, 0, print)
refused("#3 .*out of range", sched.every, 1, print, -1)
refused("#3 .*no integer", sched.every, 1, print, 1.5)

refused("coroutine can yield", sched.wait, 1)
refused("coroutine can yield", coroutine.wrap(table.sort), { 1, 2 }, sched.wait)

local timer = sched.after(1, print, "extra", "arguments")
refused("#2 .*0 or more", timer.try_restart, timer, -1)
refused("timer expected", sched.cancel)
refused("timer expected", sched.cancel, game)
refused("timer expected", timer.remaining, io.stdout)
for _, name in ipairs { "clock", "now", "set_scale", "pause", "resume" } do
	refused("clock expected", game[name], timer, 1)
end
assert(timer:cancel())
assert(getmetatable(timer) == "gamesched.timer" and getmetatable(game) == "gamesched.clock")

for _, scale in ipairs { -1, 1e300, math.huge, nan } do
	refused("#1 .*out of range", sched.clock, scale)
	refused("#2 .*out of range", game.set_scale, game, scale)
end

local deepest = game
for _ = 2, 16 do
	deepest = deepest:clock()
end
refused("too deeply", deepest.clock, deepest)

local all = {}
for i = 1, 10000 do
	all[i] = sched.after(1, error)
end
refused("too many timers", sched.after, 1, print)
refused("too many timers", coroutine.wrap(sched.wait), 1)
for _, each in ipairs(all) do
	assert(each:cancel())
end

sched.after(1, function() print(count .. " refused, at " .. sched.real:now()) end)
