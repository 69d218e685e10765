-- scenario.c, for both Lua and LuaJIT.
local sched = require "gamesched"

local FRAMES, ACTORS = 400, 200
local game, real = sched.game, sched.real
local fast = sched.clock(2)
local slow, menu = fast:clock(1 / 3), real:clock()
local clocks, timers = { [0] = game, fast, slow }, {}
local frame, sparks, die = 0, 0, 1

local function draw(sides)
	die = die * 16807 % 2147483647
	return die % sides
end

local function say(...) print(table.concat({ frame, ... }, " ")) end
local function says(word) return function() say(word) end end
local function delay() return 50 * (1 + draw(20)) / 1000 end

local function start(word, clock, wait, waits)
	coroutine.wrap(function()
		for done = 1, waits do
			clock:wait(wait)
			say(word, done)
			if done == 5 and waits < 100 then clock:wait(0) end
		end
	end)()
end

local function arm(actor)
	timers[actor] = clocks[actor % 3]:after(delay(), function()
		local other = draw(ACTORS)

		say("actor", actor)
		if draw(2) ~= 0 then arm(actor) end
		if draw(4) == 0 then sched.cancel(timers[other]) end
	end)
end

local function disturb()
	local actor = draw(ACTORS)
	local how = draw(3)

	if how == 0 then
		say("cancel", sched.cancel(timers[actor]) and 1 or 0)
	elseif how == 1 then
		sched.cancel(timers[actor])
		arm(actor)
	elseif not sched.try_restart(timers[actor], delay()) then
		say("ended", die % 20)
	end
end

local function direct(doses)
	if frame == 30 then sched.try_restart(doses, 0.1) end
	if frame == 150 then game:pause() end
	if frame == 170 then game:resume() end
	if frame == 200 then fast:pause() end
	if frame == 230 then fast:resume() end
	if frame == 250 then fast:set_scale(0.7) end
end

local lengths = { [0] = 16, 17, 33, 7, 17 }

sched.every(0.01, says "beat")
real:every(0.01, says "blink")
sched.every(0.01, says "never", 0)
local doses = sched.every(0.4, says "dose", 3)
fast:every(1, says "haste")
sched.every(0.0001, function() sparks = sparks + 1 end)
start("walk", game, 0.02, 100)
start("buzz", game, 0.0005, 400)
start("cast", slow, 0.11, 40)
start("fade", menu, 0.11, 40)
for actor = 0, ACTORS - 1 do arm(actor) end
for _ = 1, FRAMES do
	frame = frame + 1
	direct(doses)
	for _ = 1, 5 do disturb() end
	sched.frame((frame == 120 and 3000 or lengths[frame % 5]) / 1000)
	say("sparks", sparks)
end
