-- One side of the race of Lua or LuaJIT against a scanned list.  run.sh describes it.
-- Each side has a process of its own, so that neither pays for the other's garbage or traces.
local side, kind = ...
local numbers = { select(3, ...) }
for i, word in ipairs(numbers) do numbers[i] = tonumber(word) end
local count, shortest, longest, rate = numbers[1], numbers[2], numbers[3], numbers[4]
local settling, turns, turn = numbers[5], numbers[6], numbers[7]

local has_ffi, ffi = pcall(require, "ffi")
local floor, huge = math.floor, math.huge

local function array(value)
	local made = has_ffi and ffi.new("double[?]", count + 2) or {}

	for i = 1, count + 1 do made[i] = value end
	return made
end

-- The deadlines lie side by side, a timer is an index, and nothing is allocated.
local function scanned_list()
	local list, ends, periods, functions, free = {}, array(huge), array(0), {}, {}
	local now, free_count = 0.0, count

	for i = 1, count do functions[i], free[i] = false, count + 1 - i end

	local function add(delay, period, fn)
		local timer = free[free_count]

		free_count = free_count - 1
		ends[timer], periods[timer], functions[timer] = now + delay, period, fn
		return timer
	end

	local function cancel(timer)
		free_count = free_count + 1
		ends[timer], functions[timer], free[free_count] = huge, false, timer
	end

	list.cancel = cancel
	function list.after(delay, fn) return add(delay, 0, fn) end
	function list.every(period, fn) return add(period, period, fn) end
	function list.try_restart(timer, delay) ends[timer] = now + delay end

	function list.frame(dt)
		local all, time = ends, now + dt

		now = time
		for timer = 1, count do
			if all[timer] <= time then
				local fn, period = functions[timer], periods[timer]

				if period > 0 then
					all[timer] = all[timer] + period
				else
					cancel(timer)
				end
				fn(timer)
			end
		end
	end
	return list
end

local sched = side == "list" and scanned_list() or require "gamesched"
local after, cancel, try_restart = sched.after, sched.cancel, sched.try_restart
local timers, actions, dice = {}, {}, array(0)
local operations, owed = 0, 0.0

-- One die for each actor, so that the order within a frame is no matter, and one to choose them.
local function draw(die)
	local value = dice[die] * 1664525 + 1013904223

	value = value - floor(value / 2 ^ 32) * 2 ^ 32
	dice[die] = value
	return value / 2 ^ 32
end

local function delay(actor) return shortest + (longest - shortest) * draw(actor) end

local function begin(actor)
	dice[actor] = actor * 2654435761 % 2 ^ 32
	if kind == "repeaters" then
		sched.every(delay(actor), function() operations = operations + 1 end)
		return
	end
	actions[actor] = function()
		operations = operations + 1
		timers[actor] = after(delay(actor), actions[actor])
	end
	timers[actor] = after(delay(actor), actions[actor])
end

local function play(frames)
	for _ = 1, frames do
		owed = owed + rate * count / 60
		local disturbed = floor(owed)

		for _ = 1, disturbed do
			local actor = 1 + floor(draw(count + 1) * count)

			if kind == "restarts" then
				try_restart(timers[actor], delay(actor))
			else
				cancel(timers[actor])
				timers[actor] = after(delay(actor), actions[actor])
			end
		end
		owed, operations = owed - disturbed, operations + disturbed
		sched.frame(1 / 60)
	end
end

for actor = 1, count do begin(actor) end
play(settling)
print(("operations %s %d"):format(side, operations))

local batch = math.max(30, floor(50000 / count)) -- enough for the collector to show
for _ = 1, turns do
	local start, played = os.clock(), 0

	repeat
		play(batch)
		played = played + batch
	until os.clock() - start >= turn
	print(("turn %s %.0f"):format(side, (os.clock() - start) * 1e9 / played))
end
