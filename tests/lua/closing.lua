-- The state is closed with all kinds of timer pending, and its finalizers arm more.
local sched = require "gamesched"
local function nothing() end

local function on_close(name, clock)
	_G[name] = setmetatable({}, { __gc = function()
		print(name, (pcall(clock().after, clock(), 1, error)), (pcall(sched.clock)))
	end })
end

local idle, busy
on_close("after_an_idle_clock", function() return idle end)
on_close("after_a_busy_clock", function() return busy end)
idle, busy = sched.clock(), sched.clock():clock()
on_close("before_its_clock", function() return busy end)

sched.every(10, nothing)
sched.real:after(1000, error)
busy:after(1, error)
busy:pause()
coroutine.wrap(sched.wait)(1000)

-- Not even the module's own clocks are in a script's hands.
package.loaded.gamesched, sched.game, sched.real = nil, nil, nil
collectgarbage()
collectgarbage()
