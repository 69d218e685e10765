-- What is pending survives the collector, in either mode, and the rest does not.
local sched = require "gamesched"
local seen = setmetatable({}, { __mode = "k" })

local function watch(object)
	seen[object] = true
	return object
end

local function collect()
	for _ = 1, 6 do collectgarbage() end
end

local function survivors()
	local count = 0
	collect()
	for _ in pairs(seen) do count = count + 1 end
	return count
end

local function start(ran)
	watch(sched.after(1, function() collect() ran "timer" end))
	watch(watch(watch(sched.clock()):clock()):after(1, function() ran "clocks" end))
	watch(sched.every(1, function(timer)
		timer:cancel()
		timer = nil
		collect()
		ran "repeater"
	end))
	coroutine.resume(watch(coroutine.create(function()
		sched.wait(0.5)
		collect()
		sched.wait(0.75)
		ran "coroutine"
	end)))
	watch(sched.after(1, error)):cancel()
	watch(sched.every(1, error, 0))
	watch(sched.every(0.25, function() end, 2))
	watch(watch(sched.clock()):clock())

	-- Finalizers run newest first: this one arms under two clocks that are next in line.
	local doomed = watch(watch(sched.clock()):clock())
	setmetatable({}, { __gc = function()
		doomed:after(1.5, function() ran "revived" end)
	end })

	-- And this one comes after its clock's.
	local late = setmetatable({}, { __gc = function(self)
		ran(select(2, pcall(self.clock.after, self.clock, 1, error)))
		ran(select(2, pcall(sched.clock)))
	end })
	late.clock = watch(sched.clock())
end

coroutine.wrap(function()
	for _, mode in ipairs { "incremental", "generational" } do
		local log = {}
		collectgarbage(mode)
		collectgarbage "stop"
		start(function(what) log[#log + 1] = what end)
		collectgarbage "restart"
		collect()
		sched.wait(2)
		print(mode, table.concat(log, "; "))
		print("survivors", survivors())
	end
end)()

-- Clocks and timers come and go in every order, with the collector always at work.
sched.after(5, function()
	local clocks, timers, armed, ended = {}, {}, 0, 0
	collectgarbage("incremental", 1, 400, 1)
	math.randomseed(1)
	for _ = 1, 2000 do
		local parent = clocks[math.random(16)] or sched.game
		local made, clock = pcall(parent.clock, parent)
		local slot = math.random(16)
		clocks[math.random(8)] = made and clock or nil
		if timers[slot] and math.random(2) == 1 and timers[slot]:cancel() then
			ended = ended + 1
		end
		timers[slot] = parent:after(math.random(), function() ended = ended + 1 end)
		armed = armed + 1
		sched.wait(0.002)
	end
	sched.wait(2)
	print(armed, "armed", ended, "ended")
end)
